//! A preset is a stack of layers. This crate reads and writes presets, and draws them.
//!
//! ```
//! use scene::{Alpha, Preset, Renderer, code::NoCode};
//!
//! let preset = Preset::from_json(r#"{ "layers": [{ "effect": "plasma" }, { "effect": "fire" }] }"#)?;
//! let mut renderer = Renderer::new(preset.into(), "320x200".parse()?, || NoCode);
//! let rgba = pollster::block_on(async {
//!     renderer.advance_to(effects::ticks(4.0)).await;
//!     renderer.picture().await.to_rgba(Alpha::Straight)
//! });
//! assert!(rgba.iter().any(|&[red, ..]| red > 200));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Built-in layers give the same bytes on any thread count and vector width. There is no window, GPU
//! or file access here: live code runs in whatever implements [`code::Stage`].

mod artwork;
mod blend;
pub mod code;
mod dither;
mod filters;
mod image;
mod keys;
mod kind;
mod layer;
mod motion;
mod nearest;
mod picture;
mod preset;
mod render;
pub mod surprise;

pub use self::image::Image;
pub use artwork::{ArtworkFile, MAX_ARTWORK_SIDE, check_png_table};
pub use blend::{BLEND, Blend, OPACITY};
pub use dither::threshold;
pub use filters::Filter;
pub use keys::{Ease, Key, Keys, LATEST, MAX_KEYS, Span, tidy_time};
pub use kind::Kind;
pub use layer::{Knob, Layer, LayerId, MAX_NAME_LENGTH, MAX_TEXT_BYTES};
pub use motion::{Motion, Period, Shape};
pub use nearest::Nearest;
pub use picture::{Alpha, Picture};
pub use preset::{LENGTHS, MAX_LAYERS, MAX_PRESET_BYTES, Preset, TEMPOS, share};
pub use render::{HEAD_START, LayerView, Loop, Renderer, Signals, WrongLength};

/// Why a preset was refused, in words for its author. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PresetError(pub String);
