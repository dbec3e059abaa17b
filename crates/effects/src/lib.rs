//! Plasma, fire, smoke and more, as fields of 8-bit palette indices.
//!
//! ```
//! use effects::{Animation, Effect, Size};
//!
//! let effect = Effect::named("fire")?;
//! let mut fire = Animation::new(effect, Size::new(320, 200)?, 1);
//! fire.set("decay", 2.0)?;
//! fire.advance_to(effects::ticks(4.0));
//! let mut rgba = vec![[0; 4]; 320 * 200];
//! fire.paint(&effect.palette().table(), &mut rgba);
//! assert!(rgba.iter().any(|&[red, ..]| red > 200));
//! # Ok::<(), String>(())
//! ```
//!
//! The same settings, size and time give the same indices on any thread count and vector width.
//! There is no window, GPU or file access here. Presets, layers and motion are in `demolab-scene`.

mod animation;
mod bitmap;
mod clock;
mod effect;
mod effects;
mod field;
pub mod kernel;
mod material;
mod music;
mod param;
mod size;
mod stencil;
mod stroke;
mod suggest;
mod text;

pub use self::animation::Animation;
pub use self::clock::{Clock, TICKS_PER_SECOND, seconds, ticks};
pub use self::effect::{Effect, Seam, Shades, Source, TextParam};
pub use self::effects::EFFECTS;
pub use self::field::Field;
pub use self::kernel::{Cpu, Painter};
pub use self::material::{Artwork, Material, Need};
pub use self::music::{Heard, Music, Reaction, SPECTRUM_BANDS, Signal, USUAL_TEMPO, fall};
pub use self::param::Param;
pub use self::size::Size;
pub use self::stroke::Point;
pub use self::suggest::{did_you_mean, near_miss};
pub use self::text::{Face, Lettering, missing_characters};
