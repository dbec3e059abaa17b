//! The preset being edited, where it came from, and its history.

use std::cell::{RefCell, RefMut};
use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use effects::code::SLIDER_PREFIX;
use effects::{Effect, Preset};

use crate::input::Form;

const MOST_STEPS: usize = 1000;

/// What is shared by all the states of one piece of work.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The `.json` or `.wgsl` file that it follows.
    pub file: Option<(PathBuf, Form)>,
    /// The preset as it was opened or last saved.
    pub saved: Arc<Preset>,
    /// Its keys among the autosaves, by effect. So trying another effect does not write over the first.
    pub drafts: HashMap<&'static str, String>,
}

/// A piece of work about to be opened.
#[derive(Clone, Debug)]
pub struct Opening {
    pub preset: Preset,
    pub origin: Origin,
}

impl Opening {
    pub fn untouched(preset: Preset) -> Self {
        Self { origin: Origin { file: None, saved: Arc::new(preset.clone()), drafts: HashMap::new() }, preset }
    }

    /// For a preset that is in no file, such as a pasted one. It counts as edited, and so is kept as a draft.
    pub fn unsaved(preset: Preset) -> Self {
        Self { preset, ..Self::untouched(Preset::blank()) }
    }

    pub fn from_file(preset: Preset, file: Option<(PathBuf, Form)>) -> Self {
        let mut opening = Self::untouched(preset);
        opening.origin.file = file.filter(|(_, form)| *form != Form::Shared);
        opening
    }
}

#[derive(Clone)]
struct State {
    preset: Arc<Preset>,
    origin: Rc<RefCell<Origin>>,
}

pub struct Document {
    /// Panels edit this freely. [`Self::settle`] turns what they did into a step of the history.
    pub preset: Preset,
    shared: Arc<Preset>,
    settled: State,
    undo: VecDeque<State>,
    redo: Vec<State>,
    /// The settings of effects that were left for another.
    set_aside: Vec<Preset>,
}

impl Document {
    pub fn new(Opening { preset, origin, .. }: Opening) -> Self {
        let shared = Arc::new(preset.clone());
        let settled = State { preset: shared.clone(), origin: Rc::new(origin.into()) };
        Self { preset, shared, settled, undo: VecDeque::new(), redo: Vec::new(), set_aside: Vec::new() }
    }

    /// The preset as it is now. It is the same `Arc` until something changes.
    pub fn shared(&mut self) -> Arc<Preset> {
        if *self.shared != self.preset {
            self.shared = Arc::new(self.preset.clone());
        }
        self.shared.clone()
    }

    pub fn origin(&self) -> RefMut<'_, Origin> {
        self.settled.origin.borrow_mut()
    }

    pub fn is_edited(&self) -> bool {
        *self.origin().saved != self.preset
    }

    /// Ends an edit. All changes since the last call become one step.
    pub fn settle(&mut self) {
        if *self.settled.preset != self.preset {
            let state = State { preset: self.shared(), origin: self.settled.origin.clone() };
            self.push(state);
        }
    }

    fn push(&mut self, state: State) {
        self.undo.push_back(std::mem::replace(&mut self.settled, state));
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS));
        self.redo.clear();
    }

    /// Replaces the work, as one step that can be undone.
    pub fn open(&mut self, Opening { preset, origin, .. }: Opening) {
        self.settle();
        self.preset = preset;
        let state = State { preset: self.shared(), origin: Rc::new(origin.into()) };
        self.push(state);
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || *self.settled.preset != self.preset
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty() && *self.settled.preset == self.preset
    }

    /// The furthest that redo could take this piece of work.
    pub fn furthest(&self) -> Arc<Preset> {
        let own = self.redo.iter().rev().take_while(|state| Rc::ptr_eq(&state.origin, &self.settled.origin));
        own.last().unwrap_or(&self.settled).preset.clone()
    }

    /// Returns whether that led to another piece of work.
    pub fn undo(&mut self) -> bool {
        self.settle();
        let Some(state) = self.undo.pop_back() else { return false };
        self.redo.push(self.settled.clone());
        self.go_to(state)
    }

    /// Returns whether that led to another piece of work.
    pub fn redo(&mut self) -> bool {
        self.settle();
        let Some(state) = self.redo.pop() else { return false };
        self.undo.push_back(self.settled.clone());
        self.go_to(state)
    }

    fn go_to(&mut self, state: State) -> bool {
        (self.preset, self.shared) = ((*state.preset).clone(), state.preset.clone());
        let left = std::mem::replace(&mut self.settled, state);
        !Rc::ptr_eq(&left.origin, &self.settled.origin)
    }

    /// Changes the effect, bringing back the settings and palette that it had when it was left.
    pub fn switch_effect(&mut self, effect: &'static Effect) {
        let left = self.preset.clone();
        self.set_aside.retain(|preset| preset.effect != left.effect);
        self.set_aside.push(left.clone());
        let back = self
            .set_aside
            .iter()
            .find(|preset| preset.effect == effect)
            .cloned()
            .unwrap_or_else(|| Preset::new(effect));

        let preset = &mut self.preset;
        preset.params.retain(|name, _| name.starts_with(SLIDER_PREFIX));
        preset.motion.retain(|name, _| name.starts_with(SLIDER_PREFIX));
        preset.params.extend(back.params.into_iter().filter(|(name, _)| !name.starts_with(SLIDER_PREFIX)));
        preset.motion.extend(back.motion.into_iter().filter(|(name, _)| !name.starts_with(SLIDER_PREFIX)));
        (preset.effect, preset.palette) = (effect, back.palette);
        if left.name == left.effect.title {
            preset.name = effect.title.into();
        }
    }
}
