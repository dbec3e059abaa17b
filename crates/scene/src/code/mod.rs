//! Live code as far as it needs no GPU: its tokens, its sliders, and what runs it.

mod error;
mod sliders;
mod stage;
mod tokens;

use effects::Param;
pub use error::CodeError;
pub use sliders::{MAX_SLIDERS, SLIDER_PREFIX, Slider, sliders};
pub use stage::{Moment, NoCode, Stage};
pub use tokens::{Kind, Token, tokens};

use crate::PresetError;

pub const MAX_CODE_BYTES: usize = 256 << 10;
/// What code calls the parts of the sound, in the order of [`effects::Signal`].
pub const SIGNAL_NAMES: [&str; 5] = ["level", "bass", "mid", "treble", "beat"];
const DECLARERS: [&str; 5] = ["let", "var", "const", "override", "fn"];
/// Code that changes nothing yet.
pub const STARTER: &str = "fn pixel(p: vec2f) -> f32 {\n    return source(p);\n}\n";

/// A layer's WGSL, which may be broken, and the sliders that it declares.
#[derive(Debug, PartialEq)]
pub struct Code {
    text: String,
    sliders: Vec<Param>,
}

impl Code {
    pub fn new(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_CODE_BYTES {
            return Err(PresetError("the code is too long: it can be at most 256 KB".into()));
        }
        let text = text.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n");
        Ok(Self { sliders: sliders(&text).into_iter().take(MAX_SLIDERS).map(|slider| slider.param).collect(), text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn sliders(&self) -> &[Param] {
        &self.sliders
    }

    /// Whether it uses one of the sound's names without declaring that.
    pub fn listens(&self) -> bool {
        let words: Vec<_> = tokens(&self.text).filter(Token::is_code).map(|token| token.text).collect();
        let is_declared =
            |name| words.windows(2).any(|pair| pair == [name, ":"] || pair[1] == name && DECLARERS.contains(&pair[0]));
        SIGNAL_NAMES.into_iter().chain(["spectrum"]).any(|name| words.contains(&name) && !is_declared(name))
    }

    /// Whether there is nothing to run.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}
