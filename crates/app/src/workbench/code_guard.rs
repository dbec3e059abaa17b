use std::sync::Arc;

use scene::Preset;
use scene::code::Code;

use super::start::RestoredCode;
use crate::live::Frame;
use crate::work::{Change, Library};

/// Holds back restored code that may have ended the last start, until it is edited.
pub struct CodeGuard {
    held: Vec<Arc<Code>>,
    /// Whether the store says that code is starting.
    is_marked: bool,
}

impl CodeGuard {
    pub fn new(restored: RestoredCode, preset: &Preset) -> Self {
        let held =
            preset.layers().iter().filter_map(|layer| layer.code().cloned()).filter(|_| restored == RestoredCode::Held);
        Self { held: held.collect(), is_marked: restored != RestoredCode::None }
    }

    fn holds(&self, layer: &scene::Layer) -> bool {
        layer.code().is_some_and(|code| self.held.contains(code))
    }

    /// The preset without any code that is held back.
    pub fn safe(&self, mut preset: Arc<Preset>) -> Arc<Preset> {
        if preset.layers().iter().any(|layer| self.holds(layer)) {
            Arc::make_mut(&mut preset)
                .layers_mut()
                .iter_mut()
                .filter(|layer| self.holds(layer))
                .for_each(|layer| _ = layer.set_code(None));
        }
        preset
    }

    /// Takes the mark away once a finished `frame`, or an orderly close without one, shows that all is well.
    pub fn follow(&mut self, preset: &Preset, frame: Option<&Frame>, library: &mut Library) {
        let is_well =
            frame.is_none_or(|frame| frame.is_ready) && !preset.layers().iter().any(|layer| self.holds(layer));
        if is_well && std::mem::take(&mut self.is_marked) {
            library.change(Change::ForgetStartingCode);
        }
    }
}
