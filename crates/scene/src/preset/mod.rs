//! The whole document: a stack of layers.

mod json;
mod json_text;
pub mod share;
mod stack;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use effects::{Size, did_you_mean};

use crate::{ArtworkFile, Kind, Layer, LayerId, MAX_KEYS, PresetError};

pub const MAX_LAYERS: usize = 32;
pub const MAX_PRESET_BYTES: usize = 16 << 20;
/// The pictures together leave this much of that for the rest.
const SPARE_BYTES: usize = 1 << 20;
/// In seconds.
pub const LENGTHS: RangeInclusive<f64> = 0.1..=3600.0;
/// In beats a minute.
pub const TEMPOS: RangeInclusive<f64> = 20.0..=400.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: String,
    pub author: String,
    /// Without one, the canvas follows the window.
    pub size: Option<Size>,
    /// In seconds. With one, it plays from 0, and the window starts it again at its end.
    pub length: Option<f64>,
    /// In beats a minute. Without one, it is the music's own, or else 120.
    pub tempo: Option<f64>,
    /// Bottom first. There is always one.
    layers: Vec<Layer>,
}

impl From<Layer> for Preset {
    fn from(layer: Layer) -> Self {
        Self {
            name: layer.kind().title().into(),
            author: String::new(),
            size: None,
            length: None,
            tempo: None,
            layers: vec![layer],
        }
    }
}

impl Preset {
    /// One layer at its defaults.
    pub fn new(kind: Kind) -> Self {
        Layer::new(kind).into()
    }

    /// Bottom first, and never empty.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn layers_mut(&mut self) -> &mut [Layer] {
        &mut self.layers
    }

    /// Whether it is equal, and also made of the very same layers.
    pub fn is_same(&self, other: &Self) -> bool {
        self == other && self.layers.iter().zip(&other.layers).all(|(own, other)| own.id() == other.id())
    }

    pub fn place_of(&self, id: LayerId) -> Option<usize> {
        self.layers.iter().position(|layer| layer.id() == id)
    }

    /// Adds copies of `layers`, the lowest of them at `place`.
    pub fn insert(&mut self, place: usize, layers: &[Layer]) -> Result<(), PresetError> {
        check_count(self.layers.len() + layers.len())?;
        check_keys(self.layers.iter().chain(layers))?;
        check_weight(self.layers.iter().chain(layers).filter_map(Layer::artwork))?;
        self.layers.splice(place..place, layers.iter().map(Layer::duplicate));
        Ok(())
    }

    /// Gives the layer at `place` a picture, if it takes one and the preset has room.
    pub fn set_artwork(&mut self, place: usize, artwork: Arc<ArtworkFile>) -> Result<(), PresetError> {
        let (id, kind) = (self.layers[place].id(), self.layers[place].kind());
        if !self.layers[place].takes_artwork() {
            return Err(PresetError(format!("{} takes no picture", kind.name())));
        }
        check_weight(self.layers.iter().filter(|layer| layer.id() != id).filter_map(Layer::artwork).chain([&artwork]))?;
        self.layers[place].set_artwork(Some(artwork));
        Ok(())
    }

    /// The last layer stays.
    pub fn remove(&mut self, place: usize) {
        if self.layers.len() > 1 {
            self.layers.remove(place);
        }
    }

    pub fn move_layer(&mut self, from: usize, to: usize) {
        let layer = self.layers.remove(from);
        self.layers.insert(to, layer);
    }

    /// Lets this preset's layers carry on from those of an earlier state of it, place by place.
    pub fn take_ids_from(&mut self, earlier: &Self) {
        self.layers.iter_mut().zip(&earlier.layers).for_each(|(layer, earlier)| layer.take_id_from(earlier));
    }

    /// A name for each layer, all different: the one it was given or its effect's, and a number if need be.
    pub fn layer_names(&self) -> Vec<String> {
        let (mut names, mut taken) = (vec![String::new(); self.layers.len()], HashSet::new());
        let (given, unnamed): (Vec<_>, Vec<_>) =
            self.layers.iter().enumerate().partition(|(_, layer)| layer.given_name().is_some());
        for (place, layer) in given.into_iter().chain(unnamed) {
            let stem = layer.given_name().unwrap_or(layer.kind().name());
            let mut candidates = std::iter::once(stem.into()).chain((2..).map(|number| format!("{stem}-{number}")));
            names[place] = candidates.find(|name: &String| taken.insert(name.to_lowercase())).unwrap_or_default();
        }
        names
    }

    /// Sets `LAYER/NAME`, or `NAME` in the top layer that has it, from what a person typed.
    pub fn set(&mut self, path: &str, typed: &str) -> Result<(), PresetError> {
        let (place, name) = self.locate(path)?;
        self.layers[place].set(name, typed)
    }

    /// The layer's place and the parameter's name, for what [`Self::set`] takes.
    pub fn locate<'a>(&self, path: &'a str) -> Result<(usize, &'a str), PresetError> {
        Ok(match path.split_once('/') {
            Some((layer, name)) => (self.place_of_name(layer.trim())?, name.trim()),
            None if self.layers.len() == 1 => (0, path),
            None => {
                let known = || did_you_mean(path, self.layers.iter().flat_map(Layer::param_names));
                let unknown = || PresetError(format!("no layer has a parameter \"{path:.40}\"{}", known()));
                (self.layers.iter().rposition(|layer| layer.takes(path)).ok_or_else(unknown)?, path)
            }
        })
    }

    fn place_of_name(&self, name: &str) -> Result<usize, PresetError> {
        let names = self.layer_names();
        let known = || did_you_mean(name, names.iter().map(String::as_str));
        let place = names.iter().position(|known| known.to_lowercase() == name.to_lowercase());
        place.ok_or_else(|| PresetError(format!("there is no layer \"{name:.40}\"{}", known())))
    }

    pub fn has_code(&self) -> bool {
        self.layers.iter().any(|layer| layer.code().is_some())
    }

    /// Whether a layer has keys, or comes and goes.
    pub fn is_timed(&self) -> bool {
        self.layers.iter().any(Layer::is_timed)
    }

    /// Refuses more keys than a preset can have.
    pub fn check_keys(&self) -> Result<(), PresetError> {
        check_keys(&self.layers)
    }

    /// Whether sound makes any difference to what shows.
    pub fn listens(&self) -> bool {
        self.shown().into_iter().any(|place| self.layers[place].listens())
    }

    /// Words to put before a message about a layer, if there is more than one.
    pub fn layer_prefix(&self, place: usize) -> String {
        if self.layers.len() == 1 { String::new() } else { format!("layer \"{}\": ", self.layer_names()[place]) }
    }

    /// What works, but may not be what its author meant.
    pub fn warnings(&self) -> Vec<String> {
        let of_layer = |(place, layer): (usize, &Layer)| {
            let warnings = layer.code_warnings().into_iter().chain(layer.text_warning());
            warnings.map(move |warning| self.layer_prefix(place) + &warning)
        };
        self.layers.iter().enumerate().flat_map(of_layer).collect()
    }
}

fn check_count(layers: usize) -> Result<(), PresetError> {
    let refusal = || PresetError(format!("a preset can have from 1 to 32 layers, and this would have {layers}"));
    (1..=MAX_LAYERS).contains(&layers).then_some(()).ok_or_else(refusal)
}

fn check_keys<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> Result<(), PresetError> {
    let fits = layers.into_iter().map(Layer::key_count).sum::<usize>() <= MAX_KEYS;
    fits.then_some(()).ok_or_else(|| PresetError("a preset can have at most 10,000 keys".into()))
}

fn check_weight<'a>(pictures: impl Iterator<Item = &'a Arc<ArtworkFile>>) -> Result<(), PresetError> {
    let fits = pictures.map(|picture| picture.url().len()).sum::<usize>() <= MAX_PRESET_BYTES - SPARE_BYTES;
    fits.then_some(())
        .ok_or_else(|| PresetError("a preset can be at most 16 MB, and its pictures would be more".into()))
}
