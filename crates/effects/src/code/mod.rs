//! Live code as far as it needs no GPU: its tokens, its sliders, and its place in the picture's path.

mod pipeline;
mod sliders;
mod tokens;

pub use pipeline::{CodeError, Moment, Pipeline, Stage};
pub use sliders::{MAX_SLIDERS, SLIDER_PREFIX, Slider, sliders};
pub use tokens::{Kind, Token, tokens};

/// Code that changes nothing yet.
pub const STARTER: &str = "fn pixel(p: vec2f) -> f32 {\n    return source(p);\n}\n";
