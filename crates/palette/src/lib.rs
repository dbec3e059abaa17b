//! Gradients, the 256-colour table that they fill, and the palette files that artists have.
//!
//! ```
//! use palette::{Color, Palette};
//!
//! let dusk = Palette::even([Color::BLACK, "orange".parse().unwrap()]);
//! assert_eq!(dusk.table()[255].to_string(), "#ffa500");
//! ```
//!
//! Colours are 8-bit sRGB with straight alpha. There are no colour profiles. Palettes from files, text
//! and pictures need the `files` feature.

mod arrange;
mod blend;
mod color;
mod cosine;
mod cycling;
#[cfg(feature = "files")]
pub mod files;
mod json;
mod palette;
pub mod shelf;
mod simplify;
mod stop;
mod table;
mod text;
mod tools;

pub use self::arrange::Order;
pub use self::blend::{Hue, Space};
pub use self::color::Color;
pub use self::cosine::Cosine;
pub use self::cycling::{Cycling, MAX_CYCLE};
pub use self::palette::{MAX_COLORS, Palette, Ramp};
pub use self::stop::{Ease, Stop};
pub use self::table::Table;
pub use self::text::{MAX_TEXT_BYTES, decode_text};
pub use self::tools::Grade;
