use effects::{EFFECTS, Effect, Param, Reaction, TextParam, did_you_mean};
use palette::Palette;

use crate::blend::{BLEND, BLEND_AS_LIGHT, OPACITY};
use crate::filters::{FILTERS, Filter};

/// What a layer is: a picture of its own, or a change to all that lies beneath it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Effect(&'static Effect),
    Filter(&'static Filter),
}

impl Kind {
    pub const BLANK: Self = Self::Effect(Effect::BLANK);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        EFFECTS.map(Self::Effect).into_iter().chain(FILTERS.map(Self::Filter))
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let unknown =
            || format!("there is no effect \"{name:.40}\"{}", did_you_mean(name, Self::all().map(Self::name)));
        Self::all().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }

    pub fn effect(self) -> Option<&'static Effect> {
        if let Self::Effect(effect) = self { Some(effect) } else { None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Effect(effect) => effect.name,
            Self::Filter(filter) => filter.name,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Effect(effect) => effect.title,
            Self::Filter(filter) => filter.title,
        }
    }

    /// The parameters that shape its picture.
    pub fn own_params(self) -> impl Iterator<Item = &'static Param> + Clone {
        let of_filter = if let Self::Filter(filter) = self { filter.params } else { &[] };
        self.effect().into_iter().flat_map(Effect::params).chain(of_filter)
    }

    /// Its own parameters, then those that join it to what is beneath.
    pub fn params(self) -> impl Iterator<Item = &'static Param> + Clone {
        let blend = self.effect().map(|effect| if effect.shines { &BLEND_AS_LIGHT } else { &BLEND });
        self.own_params().chain([&OPACITY]).chain(blend)
    }

    /// How it moves to music.
    pub fn reactions(self) -> &'static [Reaction] {
        match self {
            Self::Effect(effect) => effect.reactions,
            Self::Filter(filter) => filter.reactions,
        }
    }

    pub fn text(self) -> Option<&'static TextParam> {
        self.effect()?.source.text.as_ref()
    }

    pub fn takes_artwork(self) -> bool {
        self.effect().is_some_and(|effect| effect.source.takes_artwork)
    }

    /// Code turns an effect's field into another.
    pub fn takes_code(self) -> bool {
        self.effect().is_some_and(Effect::has_palette)
    }

    /// Whether it makes a field, and so has a palette.
    pub fn has_palette(self) -> bool {
        self.takes_code() || matches!(self, Self::Filter(Filter { palette: Some(_), .. }))
    }

    pub fn palette(self) -> Palette {
        match self {
            Self::Effect(effect) => effect.palette(),
            Self::Filter(filter) => {
                filter.palette.and_then(palette::shelf::get).unwrap_or_else(|| Effect::BLANK.palette())
            }
        }
    }
}
