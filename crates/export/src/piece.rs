use std::sync::Arc;

use effects::Music;
use scene::Preset;
use sound::Tune;

/// What is exported: a preset, and the tune that it moves to.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub preset: &'a Preset,
    pub tune: Option<&'a Arc<Tune>>,
}

impl<'a> From<&'a Preset> for Piece<'a> {
    fn from(preset: &'a Preset) -> Self {
        Self { preset, tune: None }
    }
}

impl Piece<'_> {
    pub(crate) fn music(&self) -> Option<Arc<dyn Music>> {
        self.tune.map(|tune| tune.clone() as _)
    }
}
