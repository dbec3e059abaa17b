use anyhow::Result;
use scene::{Kind, Layer, LayerId, Preset};

use crate::builtin;

/// One state of a piece of work: what undo goes back to, and what a draft holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub preset: Preset,
    /// The settings of the effects that a layer was switched away from.
    pub(super) tried: Vec<(LayerId, Layer)>,
}

/// Only what goes with a layer's effect: its settings, its palette and its code.
fn settings_of(layer: &Layer) -> Layer {
    let mut settings = Layer::new(layer.kind());
    settings.take_effect_from(layer);
    settings.take_code_from(layer);
    settings
}

/// The layer that a shader file's code is in: the lowest with code, or else the lowest effect.
pub(super) fn code_place(preset: &Preset) -> usize {
    let lowest = |is_it: fn(&Layer) -> bool| preset.layers().iter().position(is_it);
    lowest(|layer| layer.code().is_some()).or(lowest(|layer| layer.kind().takes_code())).unwrap_or(0)
}

impl From<Preset> for Document {
    fn from(preset: Preset) -> Self {
        Self { preset, tried: Vec::new() }
    }
}

impl Document {
    /// Changes a layer's effect, bringing back all that it had when that effect was left. Code comes along,
    /// unless the effect has code of its own, and so does a picture, the first time.
    pub fn switch_effect(&mut self, id: LayerId, kind: Kind) {
        let Some(place) = self.preset.place_of(id) else { return };
        let layer = &mut self.preset.layers_mut()[place];
        let mut left = settings_of(layer);
        if left.kind() == kind {
            return;
        }
        if self.tried.iter().any(|(owner, tried)| *owner == id && tried.code() == left.code()) && kind.takes_code() {
            _ = left.set_code(None);
        }
        let tried = self.tried.extract_if(.., |(owner, tried)| *owner == id && tried.kind() == kind).next();
        let is_first_try = tried.is_none();
        let back = tried.map_or_else(|| builtin::layer(kind), |(_, tried)| tried);
        layer.take_effect_from(&back);
        if layer.artwork().is_none() && is_first_try {
            layer.set_artwork(left.artwork().cloned());
        }
        if back.code().is_some() || !kind.takes_code() {
            layer.take_code_from(&back);
        }
        if self.preset.name == left.kind().title() && self.preset.layers().len() == 1 {
            self.preset.name = kind.title().into();
        }
        if left != builtin::layer(left.kind()) {
            self.tried.push((id, left));
        }
    }

    /// Whether it is `saved`, or that with other effects merely looked at.
    pub(super) fn is_only_a_look_at(&self, saved: &Preset) -> bool {
        let mut plain = Self::from(saved.clone());
        for (layer, now) in saved.layers().iter().zip(self.preset.layers()) {
            plain.switch_effect(layer.id(), now.kind());
        }
        let is_from_saved = |(_, tried): &(_, Layer)| saved.layers().iter().any(|layer| settings_of(layer) == *tried);
        plain.preset == self.preset && self.tried.iter().all(is_from_saved)
    }

    pub(super) fn take_from_file(&mut self, on_disk: &Preset, is_only_code: bool) -> Result<()> {
        if is_only_code {
            let place = code_place(&self.preset);
            return Ok(self.preset.layers_mut()[place].set_code(on_disk.layers()[0].code_text())?);
        }
        let earlier = std::mem::replace(&mut self.preset, on_disk.clone());
        self.preset.take_ids_from(&earlier);
        Ok(())
    }
}
