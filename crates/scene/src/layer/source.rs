//! What a layer's effect is made from: its text in a font, or its picture.

use std::sync::Arc;

use effects::{Lettering, Material, Need, Param};

use super::{Layer, is_too_long};
use crate::{ArtworkFile, PresetError};

impl Layer {
    pub fn font(&self) -> Option<&Lettering> {
        self.font.as_deref()
    }

    /// Without one, the text is in the bundled font.
    pub fn set_font(&mut self, font: Option<Lettering>) -> Result<(), PresetError> {
        let check = |font: &Lettering| match self.kind.text() {
            None => Err(format!("{} has no text", self.kind.name())),
            _ if is_too_long(&font.family) => Err("its name is over 200 characters".into()),
            _ => font.check(),
        };
        font.iter()
            .try_for_each(check)
            .map_err(|problem| PresetError(format!("the font cannot be used: {problem}")))?;
        self.font = font.map(Arc::new);
        self.drop_stale_letters();
        Ok(())
    }

    /// They would give away an earlier text. The font's name stays, for whoever can set the new one.
    pub(super) fn drop_stale_letters(&mut self) {
        if let Some(stale) = self.font.take_if(|font| !font.spells(&self.text)).filter(|font| !font.family.is_empty()) {
            self.font = Some(Lettering::named(&stale.family).into());
        }
    }

    pub fn artwork(&self) -> Option<&Arc<ArtworkFile>> {
        self.artwork.as_ref()
    }

    /// Any code may read a picture.
    pub fn takes_artwork(&self) -> bool {
        self.kind.takes_artwork() || self.code.is_some()
    }

    pub fn uses_artwork(&self) -> bool {
        self.kind.takes_artwork() || self.code_does(|code| code.reads_picture)
    }

    /// A layer that takes no picture gets none.
    pub fn set_artwork(&mut self, artwork: Option<Arc<ArtworkFile>>) {
        self.artwork = artwork.filter(|_| self.takes_artwork());
    }

    pub(crate) fn material(&self) -> Material {
        let artwork = self.artwork.as_ref().and_then(|file| file.decoded().ok().cloned());
        Material { text: self.text.clone(), font: self.font.clone(), artwork }
    }

    pub(super) fn differs_in_material(&self, other: &Self) -> bool {
        (&self.text, &self.font, &self.artwork) != (&other.text, &other.font, &other.artwork)
    }

    /// Whether a parameter makes a difference with the source that it has.
    pub fn uses(&self, param: &Param) -> bool {
        let Some(effect) = self.kind.effect() else { return true };
        let has_figure = self.artwork.is_some() || !self.text.is_empty();
        let is_chosen_shape =
            |param| effect.need(param) == Some(Need::NoTextOrArtwork) && self.number(param) != param.default;
        effect.need(param).is_none_or(|need| match need {
            Need::NoTextOrArtwork => !has_figure,
            Need::Text => has_figure && self.artwork.is_none(),
            Need::TextOrArtwork => has_figure,
            Need::AnySource => has_figure || effect.params().any(is_chosen_shape),
        })
    }

    /// The parameters that say where its source is, in widths and heights, if it has one to move.
    pub fn place(&self) -> Option<[&'static Param; 2]> {
        let [across, down] =
            self.kind.effect()?.place?.map(|name| self.kind.own_params().find(|param| param.name == name));
        Some([across?, down?]).filter(|[across, _]| self.uses(across))
    }

    /// Whether the other's source is another, or in another place.
    pub fn differs_in_source(&self, other: &Self) -> bool {
        let is_of_source = |param| self.kind.effect().is_some_and(|effect| effect.need(param).is_some());
        self.differs_in_material(other)
            || self.kind.own_params().any(|param| is_of_source(param) && self.knob(param) != other.knob(param))
    }

    pub fn text_warning(&self) -> Option<String> {
        let missing = match self.font() {
            _ if self.artwork.is_some() => return None,
            Some(font) if font.spells(&self.text) => font.missing().chars().collect(),
            Some(font) => {
                return Some(format!("the font \"{:.60}\" is not here, so the built-in one stands in", font.family));
            }
            None => effects::missing_characters(&self.text),
        };
        let missing: Vec<_> = missing.into_iter().map(|c| format!("{c:?} (U+{:04X})", u32::from(c))).collect();
        (!missing.is_empty()).then(|| format!("the font lacks {}, and no other here has that", missing.join(", ")))
    }
}
