//! Gradients, the 256-colour table that they fill, and the palette files that artists have.
//!
//! ```
//! use palette::{Color, Palette};
//!
//! let dusk = Palette::even([Color::BLACK, "orange".parse().unwrap()]);
//! assert_eq!(dusk.table()[255].to_string(), "#ffa500");
//! ```
//!
//! Colours are 8-bit sRGB with straight alpha. There are no colour profiles, and no quantising of
//! pictures. Palette files need the `files` feature.

mod blend;
mod color;
mod cosine;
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

pub use self::blend::{Hue, Space};
pub use self::color::Color;
pub use self::cosine::Cosine;
pub use self::palette::{MAX_COLORS, MAX_CYCLE, Palette, Ramp};
pub use self::stop::{Ease, Stop};
pub use self::table::Table;
pub use self::text::{MAX_TEXT_BYTES, decode_text};
pub use self::tools::Grade;
