//! Plasma, fire, smoke and a scroller, as fields of 8-bit palette indices.
//!
//! ```
//! use effects::{Player, Preset, Size};
//!
//! let preset = Preset::from_json(r#"{ "effect": "fire", "params": { "decay": 2 } }"#)?;
//! let mut player = Player::new(&preset, Size::new(320, 200)?);
//! player.advance_to(effects::ticks(4.0));
//! let mut rgba = vec![[0; 4]; 320 * 200];
//! player.paint(&mut rgba);
//! assert!(rgba.iter().any(|&[red, ..]| red > 200));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A preset, a size and a time give the same indices on any thread count and vector width. There
//! is no window, GPU or file access here: live code runs in whatever implements [`code::Stage`].

mod blank;
mod clock;
pub mod code;
mod effect;
mod field;
mod fire;
mod kernel;
mod motion;
mod param;
mod plasma;
mod player;
mod preset;
mod scroller;
mod size;
mod smoke;
mod stroke;
mod suggest;
pub mod surprise;
mod text;

pub use clock::{TICKS_PER_SECOND, seconds, ticks};
pub use effect::{EFFECTS, Effect, Seam, TextParam};
pub use field::Field;
pub use kernel::{Cpu, Painter};
pub use motion::{Motion, Shape};
pub use param::Param;
pub use player::Player;
pub use preset::{MAX_CODE_BYTES, MAX_TEXT_BYTES, Preset, PresetError, Value, share};
pub use size::Size;
pub use stroke::Point;
pub use suggest::did_you_mean;
