mod reaction;
mod source;
mod timing;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use effects::{Lettering, Param, did_you_mean};
use indexmap::IndexMap;
use palette::Palette;

use crate::code::{Code, Output, SLIDER_PREFIX, Traits};
use crate::{ArtworkFile, BLEND, Blend, Keys, Kind, Motion, OPACITY, PresetError, Span};

pub const MAX_TEXT_BYTES: usize = 64 << 10;
/// In characters, for a preset's name and a layer's.
pub const MAX_NAME_LENGTH: usize = 200;
pub(crate) const TEXT: &str = "text";

pub(crate) fn is_too_long(name: &str) -> bool {
    name.chars().nth(MAX_NAME_LENGTH).is_some()
}

/// A parameter's setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub value: f64,
    /// They take the place of the value, and the motion rides on top.
    pub keys: Keys,
    pub motion: Option<Motion>,
}

/// Follows a layer through edits and reordering, while the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(u64);

/// An id that is no part of what a layer is, so that equal settings make equal layers.
#[derive(Clone, Debug)]
struct Identity(LayerId);

impl Identity {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(LayerId(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A parameter's value as a person gives it.
pub(crate) enum Given<'a> {
    Number(f64),
    Text(&'a str),
}

/// An effect or a filter, with its settings, its code and its palette.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    identity: Identity,
    name: Option<String>,
    pub is_hidden: bool,
    pub span: Span,
    kind: Kind,
    pub seed: u32,
    /// Every parameter's, and perhaps `code.` ones that the code has no slider for just now.
    pub(crate) knobs: IndexMap<String, Knob>,
    text: String,
    font: Option<Arc<Lettering>>,
    artwork: Option<Arc<ArtworkFile>>,
    code: Option<Arc<Code>>,
    pub palette: Palette,
}

impl Layer {
    /// At its defaults.
    pub fn new(kind: Kind) -> Self {
        let mut layer = Self {
            identity: Identity::new(),
            name: None,
            is_hidden: false,
            span: Span::default(),
            kind,
            seed: 1,
            knobs: IndexMap::new(),
            text: kind.text().map_or("", |text| text.default).into(),
            font: None,
            artwork: None,
            code: None,
            palette: kind.palette(),
        };
        layer.complete();
        layer
    }

    /// Gives the parameters that have no knob their defaults.
    fn complete(&mut self) {
        for (name, value) in self.params().map(|param| (param.name.to_string(), param.default)).collect::<Vec<_>>() {
            self.knobs.entry(name).or_insert(Knob::still(value));
        }
    }

    pub fn id(&self) -> LayerId {
        self.identity.0
    }

    /// The same settings, as another layer.
    pub fn duplicate(&self) -> Self {
        Self { identity: Identity::new(), ..self.clone() }
    }

    pub(crate) fn take_id_from(&mut self, other: &Self) {
        self.identity = other.identity.clone();
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Takes another layer's effect with its settings, source and palette. The name, the seed, the span, the code and the
    /// opacity stay, and so does a blend that someone chose.
    pub fn take_effect_from(&mut self, other: &Self) {
        let blend = self.param(&BLEND.name).filter(|param| self.number(param) != param.default).map(|_| &*BLEND.name);
        let stays = |name: &str| name.starts_with(SLIDER_PREFIX) || name == OPACITY.name || Some(name) == blend;
        let mut knobs = other.knobs.clone();
        knobs.retain(|name, _| !name.starts_with(SLIDER_PREFIX));
        knobs.extend(self.knobs.drain(..).filter(|(name, _)| stays(name)));
        (self.kind, self.knobs, self.text, self.palette) =
            (other.kind, knobs, other.text.clone(), other.palette.clone());
        self.font = other.font.clone();
        // The picture that the code reads stays with that.
        let own = self.artwork.take().filter(|_| self.code_does(|code| code.reads_picture));
        self.artwork = other.artwork.clone().or(own);
    }

    /// Takes another layer's code, with its sliders as they are set there.
    pub fn take_code_from(&mut self, other: &Self) {
        self.knobs.retain(|name, _| !name.starts_with(SLIDER_PREFIX));
        self.knobs.extend(other.knobs.clone().into_iter().filter(|(name, _)| name.starts_with(SLIDER_PREFIX)));
        self.code = other.code.clone();
        self.set_artwork(self.artwork.clone());
    }

    /// The name that someone gave it. [`crate::Preset::layer_names`] has the ones to show.
    pub fn given_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// An empty name gives it back its effect's.
    pub fn rename(&mut self, name: &str) -> Result<(), PresetError> {
        let name = name.trim();
        if name.contains(['/', '=']) || is_too_long(name) {
            return Err(PresetError(format!(
                "a layer cannot be called \"{name:.40}\": a name has at most 200 characters, and no / or ="
            )));
        }
        self.name = (!name.is_empty()).then(|| name.into());
        Ok(())
    }

    /// The kind's parameters, then the code's sliders.
    pub fn params(&self) -> impl Iterator<Item = &Param> + Clone {
        self.kind.params().map(|param| param as &Param).chain(self.code.iter().flat_map(|code| code.sliders()))
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params().find(|param| param.name == name)
    }

    pub fn knob(&self, param: &Param) -> Knob {
        self.knobs.get(&*param.name).cloned().unwrap_or_else(|| Knob::still(param.default))
    }

    pub fn set_knob(&mut self, param: &Param, knob: Knob) {
        self.knobs.insert(param.name.to_string(), knob);
    }

    pub fn number(&self, param: &Param) -> f64 {
        self.knob(param).value
    }

    pub fn set_number(&mut self, param: &Param, number: f64) {
        self.set_knob(param, Knob { value: number.clamp(param.min, param.max), ..self.knob(param) });
    }

    /// As it is set. [`crate::Preset::blend`] has the one in force.
    pub fn blend(&self) -> Blend {
        Blend::ALL[self.number(&BLEND) as usize]
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a parameter of this name, be that a number, a choice or its text.
    pub fn takes(&self, name: &str) -> bool {
        self.param(name).is_some() || name == TEXT && self.kind.text().is_some()
    }

    pub(crate) fn param_names(&self) -> impl Iterator<Item = &str> {
        self.params().map(|param| &*param.name).chain(self.kind.text().map(|_| TEXT))
    }

    /// Sets a parameter from what a person typed, in place of any keys.
    pub fn set(&mut self, name: &str, typed: &str) -> Result<(), PresetError> {
        let number = typed.trim().parse().ok().filter(|_| name != TEXT);
        self.give(name, number.map_or(Given::Text(typed), Given::Number))?;
        self.knobs.get_mut(name).into_iter().for_each(|knob| knob.keys = Keys::default());
        Ok(())
    }

    pub(crate) fn give(&mut self, name: &str, given: Given) -> Result<(), PresetError> {
        if !self.takes(name) {
            let known = did_you_mean(name, self.param_names());
            return Err(PresetError(format!("{} has no parameter \"{name:.40}\"{known}", self.kind.name())));
        }
        let result = match (self.param(name).cloned(), given) {
            (Some(param), given) => value_of(&param, &given).map(|value| self.set_number(&param, value)),
            (None, Given::Number(number)) => Err(format!("is {number}, but must be in quotes")),
            (None, Given::Text(text)) if text.len() > MAX_TEXT_BYTES => {
                Err("is too long: it can be at most 64 KB".into())
            }
            (None, Given::Text(text)) => {
                self.text = text.into();
                self.drop_stale_letters();
                Ok(())
            }
        };
        result.map_err(|problem| PresetError(format!("the parameter \"{name}\" {problem}")))
    }

    pub fn code(&self) -> Option<&Arc<Code>> {
        self.code.as_ref()
    }

    /// Whether it has code, and that is true of it.
    pub fn code_does(&self, is_true: impl Fn(&Traits) -> bool) -> bool {
        self.code().is_some_and(|code| !code.is_blank() && is_true(code.traits()))
    }

    /// Whether its picture is places on its palette.
    pub fn makes_field(&self) -> bool {
        self.kind.has_palette() && !self.code_does(|code| code.output != Output::Field)
    }

    /// Whether its palette makes any difference.
    pub fn uses_palette(&self) -> bool {
        self.kind.has_palette() && !self.code_does(|code| !code.reads_palette)
    }

    /// Whether it takes the place of all that is beneath it.
    pub fn is_filter(&self) -> bool {
        self.kind.effect().is_none() || self.code_does(|code| code.output == Output::Filtered)
    }

    pub fn code_text(&self) -> Option<&str> {
        self.code().map(|code| code.text())
    }

    /// Replaces the code. Sliders that someone moved keep their values, and the rest follow the code's defaults.
    pub fn set_code(&mut self, text: Option<&str>) -> Result<(), PresetError> {
        if text.is_some() && !self.kind.takes_code() {
            let what = if self.kind.effect().is_some() { "has its own colours" } else { "is a filter" };
            return Err(PresetError(format!(
                "{} {what}, and code goes over an effect with a palette",
                self.kind.name()
            )));
        }
        let old = std::mem::replace(&mut self.code, text.map(Code::new).transpose()?.map(Arc::new));
        for param in old.iter().flat_map(|code| code.sliders()) {
            if self.knob(param) == Knob::still(param.default) {
                self.knobs.shift_remove(&*param.name);
            }
        }
        if text.is_none() {
            self.knobs.retain(|name, _| !name.starts_with(SLIDER_PREFIX));
            self.set_artwork(self.artwork.clone());
        }
        self.complete();
        Ok(())
    }

    /// The settings that are kept for sliders which the code does not have just now.
    pub fn lost_sliders(&self) -> impl Iterator<Item = &str> {
        self.knobs.keys().map(String::as_str).filter(|name| name.starts_with(SLIDER_PREFIX) && !self.takes(name))
    }

    pub fn forget_lost_sliders(&mut self) {
        let present: Vec<_> = self.params().map(|param| param.name.clone()).collect();
        self.knobs.retain(|name, _| present.iter().any(|known| known == name));
    }

    /// What works about the code and its sliders, but may not be what its author meant.
    pub fn code_warnings(&self) -> Vec<String> {
        let lost = |name| format!("the code has no slider for \"{name:.40}\" now; its setting is kept");
        let outside = |Param { name, .. }: &Param| {
            format!("\"{name}\" is outside its slider's range; it is kept, and the nearest end is used")
        };
        let strays = self.params().filter(|param| !param.allows(self.number(param)));
        let notes = self.code.iter().flat_map(|code| code.traits().notes.clone());
        self.lost_sliders().map(lost).chain(strays.map(outside)).take(8).chain(notes).collect()
    }
}

fn value_of(param: &Param, given: &Given) -> Result<f64, String> {
    let Param { min, max, choices, name, .. } = param;
    match *given {
        Given::Text(text) if param.is_choice() => {
            let place = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text.trim()));
            let unknown = || format!("cannot be \"{text:.40}\"{}", did_you_mean(text, choices.iter().copied()));
            place.map(|place| place as f64).ok_or_else(unknown)
        }
        Given::Number(number) if param.is_choice() => {
            Err(format!("is {number}, but must be one of {}", choices.join(", ")))
        }
        Given::Text(text) => Err(format!("is \"{text:.40}\", but must be a number from {min} to {max}")),
        Given::Number(number) if !param.allows(number) => {
            Err(format!("is {number:?}, but must be from {min} to {max}"))
        }
        // A slider of the code may have been a float when it was set.
        Given::Number(number) if param.is_whole && number.fract() != 0.0 && !name.starts_with(SLIDER_PREFIX) => {
            Err(format!("is {number}, but must be a whole number"))
        }
        Given::Number(number) => Ok(number),
    }
}
