//! The whole document: an effect, its settings, its code and its palette.

mod json;
pub mod share;

use indexmap::IndexMap;
use palette::Palette;

use crate::code::{self, SLIDER_PREFIX};
use crate::{Effect, Motion, Param, Size, did_you_mean, text};

pub const MAX_CODE_BYTES: usize = 256 << 10;
pub const MAX_TEXT_BYTES: usize = 64 << 10;
const TEXT: &str = "text";

/// Why a preset was refused, in words for its author. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PresetError(pub String);

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: String,
    pub author: String,
    pub effect: &'static Effect,
    pub seed: u32,
    /// Without one, the canvas follows the window.
    pub size: Option<Size>,
    /// Every parameter, and perhaps `code.` values that the code has no slider for just now.
    pub params: IndexMap<String, Value>,
    pub motion: IndexMap<String, Motion>,
    code: Option<String>,
    pub palette: Palette,
}

impl Preset {
    /// An effect at its defaults.
    pub fn new(effect: &'static Effect) -> Self {
        let mut preset = Self {
            name: effect.title.into(),
            author: String::new(),
            effect,
            seed: 1,
            size: None,
            params: IndexMap::new(),
            motion: IndexMap::new(),
            code: None,
            palette: effect.palette(),
        };
        preset.complete();
        preset
    }

    /// The effect for pictures that are pure code.
    pub fn blank() -> Self {
        Self::new(&crate::blank::EFFECT)
    }

    /// Gives the parameters that have no value their defaults.
    fn complete(&mut self) {
        for param in self.declared() {
            self.params.entry(param.name.into()).or_insert(Value::Number(param.default));
        }
        if let Some(text) = &self.effect.text {
            self.params.entry(TEXT.into()).or_insert_with(|| Value::Text(text.default.into()));
        }
    }

    /// The effect's numeric parameters, then the code's sliders.
    pub fn declared(&self) -> Vec<Param> {
        self.effect.params().cloned().chain(self.sliders()).collect()
    }

    fn sliders(&self) -> impl Iterator<Item = Param> + use<> {
        code::sliders(self.code().unwrap_or_default()).into_iter().take(code::MAX_SLIDERS).map(|slider| slider.param)
    }

    pub fn number(&self, param: &Param) -> f64 {
        match self.params.get(&*param.name) {
            Some(Value::Number(number)) => *number,
            _ => param.default,
        }
    }

    pub fn set_number(&mut self, param: &Param, number: f64) {
        self.params.insert(param.name.to_string(), Value::Number(number.clamp(param.min, param.max)));
    }

    pub fn text(&self) -> &str {
        match self.params.get(TEXT) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// Sets a parameter from what a person typed.
    pub fn set(&mut self, name: &str, typed: &str) -> Result<(), PresetError> {
        let number = typed.trim().parse().ok().filter(|_| name != TEXT);
        let value = number.map_or_else(|| Value::Text(typed.into()), Value::Number);
        self.check(&self.declared(), name, &value)?;
        self.params.insert(name.into(), value);
        Ok(())
    }

    fn check(&self, declared: &[Param], name: &str, value: &Value) -> Result<(), PresetError> {
        let problem = match (declared.iter().find(|param| param.name == name), value) {
            (Some(param), Value::Number(number)) if param.allows(*number) => return Ok(()),
            (Some(Param { min, max, .. }), Value::Number(number)) => {
                format!("is {number:?}, but must be from {min} to {max}")
            }
            (Some(Param { min, max, .. }), Value::Text(text)) => {
                format!("is \"{text:.40}\", but must be a number from {min} to {max}")
            }
            (None, _) if name != TEXT || self.effect.text.is_none() => return Err(self.unknown(declared, name)),
            (None, Value::Text(text)) if text.len() <= MAX_TEXT_BYTES => return Ok(()),
            (None, Value::Text(_)) => "is too long: it can be at most 64 KB".into(),
            (None, Value::Number(number)) => format!("is {number}, but must be in quotes"),
        };
        Err(PresetError(format!("the parameter \"{name}\" {problem}")))
    }

    fn unknown(&self, declared: &[Param], name: &str) -> PresetError {
        let known = declared.iter().map(|param| &*param.name).chain(self.effect.text.as_ref().map(|_| TEXT));
        PresetError(format!("{} has no parameter \"{name:.40}\"{}", self.effect.name, did_you_mean(name, known)))
    }

    pub fn code(&self) -> Option<&str> {
        self.code.as_deref()
    }

    /// Replaces the code. Sliders that someone moved keep their values, and the rest follow the code's defaults.
    pub fn set_code(&mut self, code: Option<&str>) -> Result<(), PresetError> {
        if code.is_some_and(|code| code.len() > MAX_CODE_BYTES) {
            return Err(PresetError("the code is too long: it can be at most 256 KB".into()));
        }
        for param in self.sliders() {
            if self.number(&param) == param.default && !self.motion.contains_key(&*param.name) {
                self.params.shift_remove(&*param.name);
            }
        }
        self.code =
            code.map(|code| code.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n"));
        if code.is_none() {
            self.params.retain(|name, _| !name.starts_with(SLIDER_PREFIX));
            self.motion.retain(|name, _| !name.starts_with(SLIDER_PREFIX));
        }
        self.complete();
        Ok(())
    }

    /// What works, but may not be what its author meant.
    pub fn warnings(&self) -> Vec<String> {
        let declared = self.declared();
        let mut warnings = Vec::new();
        let moving = self.motion.keys().filter(|name| !self.params.contains_key(*name));
        for name in self.params.keys().chain(moving).filter(|name| name.starts_with(SLIDER_PREFIX)) {
            match declared.iter().find(|param| param.name == *name) {
                None => warnings.push(format!("the code has no slider for \"{name:.40}\" now; its setting is kept")),
                Some(param) if !param.allows(self.number(param)) => {
                    warnings.push(format!(
                        "\"{name}\" is outside its slider's range; it is kept, and the nearest end is used"
                    ));
                }
                Some(_) => {}
            }
        }
        warnings.truncate(8);
        let missing: Vec<_> =
            text::missing_characters(self.text()).iter().map(|&c| format!("{c:?} (U+{:04X})", u32::from(c))).collect();
        if !missing.is_empty() {
            warnings.push(format!("the font lacks {}; it has Latin, Greek and Cyrillic", missing.join(", ")));
        }
        warnings
    }
}
