//! Live code as far as it needs no GPU: its language, its passes and sliders, and what runs it.

mod error;
mod formula;
mod inputs;
pub mod isf;
mod language;
mod passes;
pub mod shadertoy;
mod sliders;
mod stage;
mod tokens;

use effects::Param;
pub use error::CodeError;
pub use formula::Formula;
pub use inputs::{Feed, Uniform};
pub use language::Language;
pub use passes::{CHANNELS, Channel, Filtering, Pass, Section, sections};
pub use sliders::{MAX_SLIDERS, SLIDER_PREFIX, Slider, sliders};
pub use stage::{Coded, Moment, Mouse, NoCode, Stage};
pub use tokens::{Token, TokenKind};

use crate::PresetError;

pub const MAX_CODE_BYTES: usize = 256 << 10;
/// What code calls the parts of the sound, in the order of [`effects::Signal`].
pub const SIGNAL_NAMES: [&str; 5] = ["level", "bass", "mid", "treble", "beat"];
/// Code that changes nothing yet.
pub const STARTER: &str = "fn pixel(p: vec2f) -> f32 {\n    return source(p);\n}\n";

/// What code makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// Places on the palette.
    #[default]
    Field,
    Colors,
    OpaqueColors,
    /// Colours that take the place of all that is beneath.
    Filtered,
}

/// What can be told of code from its words.
#[derive(Debug, Default, PartialEq)]
pub struct Traits {
    pub output: Output,
    pub listens: bool,
    pub reads_below: bool,
    pub reads_picture: bool,
    pub reads_palette: bool,
    /// Whether it has the time or its own past from anything but `phase`.
    pub keeps_time: bool,
    /// What it asks for and does not get.
    pub notes: Vec<String>,
}

/// A layer's code, which may be broken, and the sliders that it declares.
#[derive(Debug, PartialEq)]
pub struct Code {
    text: String,
    language: Language,
    sliders: Vec<Slider>,
    traits: Traits,
}

impl Code {
    pub fn new(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_CODE_BYTES {
            return Err(PresetError("the code is too long: it can be at most 256 KB".into()));
        }
        let text = text.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n");
        let language = Language::of(&text).unwrap_or_default();
        let sliders = sliders(&text, language).into_iter().take(MAX_SLIDERS).collect();
        Ok(Self { traits: language.traits(&text), language, sliders, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    pub fn sliders(&self) -> impl Iterator<Item = &Param> + Clone {
        self.sliders.iter().map(|slider| &slider.param)
    }

    /// The names of a slider's values, if it is better shown as a menu.
    pub fn menu(&self, param: &Param) -> &[(f64, String)] {
        self.sliders.iter().find(|slider| slider.param.name == param.name).map_or(&[], |slider| &slider.menu)
    }

    /// Whether there is nothing to run.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}
