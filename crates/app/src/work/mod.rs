//! The user's work, with no GUI in it: what is being edited, its drafts and files, and their own gallery.

mod collection;
mod document;
mod draft;
mod files;
mod folders;
mod keeper;
mod library;
mod pictures;
mod preferences;

use std::cell::{Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use scene::Preset;

pub use self::collection::{Change, Collection, Content, Entry, LibraryNews, Section};
pub use self::document::Document;
pub use self::draft::{Draft, Home, Origin};
pub use self::files::{FileJob, FileNews, Files};
pub use self::keeper::{Keeper, Opening, PieceId};
pub use self::library::Library;
pub use self::preferences::Preferences;
use crate::input::Form;

const MOST_STEPS: usize = 1000;

/// One piece of work: all the states that come of opening something and editing it.
struct Piece {
    id: PieceId,
    origin: RefCell<Origin>,
}

#[derive(Clone)]
struct Step {
    document: Arc<Document>,
    piece: Rc<Piece>,
}

impl Step {
    fn draft(&self) -> Draft {
        Draft { document: self.document.clone(), origin: self.piece.origin.borrow().clone() }
    }
}

/// Owns what the user is working on, with its history, and sees that each piece of work has one draft.
pub struct Work {
    /// Panels edit this freely. [`Self::settle`] makes a step of the history of what they did, and
    /// [`Self::keep`] a draft.
    pub document: Document,
    /// What the work's file holds now, while it and the work have both changed.
    conflict: Option<Preset>,
    settled: Step,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// What the keeper was last told.
    kept: (PieceId, Draft),
    shared: Arc<Preset>,
    keeper: Arc<Keeper>,
}

impl Work {
    /// Merely starting writes nothing, unless what is opened exists nowhere else.
    pub fn new(keeper: Arc<Keeper>, opening: Opening) -> Self {
        let settled = Self::first_step(&keeper, &opening);
        let (document, kept) = ((*settled.document).clone(), (settled.piece.id, settled.draft()));
        keeper.show(kept.0, None);
        if opening.is_unkept() {
            keeper.write(kept.0, kept.1.clone());
            keeper.show(kept.0, Some(kept.1.clone()));
        }
        let shared = Arc::new(document.preset.clone());
        Self { document, conflict: None, settled, undo: VecDeque::new(), redo: Vec::new(), kept, shared, keeper }
    }

    fn first_step(keeper: &Keeper, opening: &Opening) -> Step {
        let piece = Piece { id: keeper.add_piece(opening), origin: opening.draft.origin.clone().into() };
        Step { document: opening.draft.document.clone(), piece: Rc::new(piece) }
    }

    pub fn keeper(&self) -> &Arc<Keeper> {
        &self.keeper
    }

    pub fn preset(&self) -> &Preset {
        &self.document.preset
    }

    /// The preset as it is now. It is the same `Arc` until something changes.
    pub fn shared(&mut self) -> Arc<Preset> {
        if !self.shared.is_same(self.preset()) {
            self.shared = Arc::new(self.preset().clone());
        }
        self.shared.clone()
    }

    pub fn piece(&self) -> PieceId {
        self.settled.piece.id
    }

    pub fn origin(&self) -> Ref<'_, Origin> {
        self.settled.piece.origin.borrow()
    }

    pub fn is_edited(&self) -> bool {
        *self.origin().saved != *self.preset()
    }

    /// Ends an edit. All changes since the last call become one step.
    pub fn settle(&mut self) {
        if *self.settled.document != self.document {
            self.push(Step { document: Arc::new(self.document.clone()), piece: self.settled.piece.clone() });
        }
    }

    /// Makes what has changed part of the present step, which keeps what redo would bring back.
    pub fn amend(&mut self) {
        self.settled.document = Arc::new(self.document.clone());
    }

    fn push(&mut self, step: Step) {
        self.undo.push_back(std::mem::replace(&mut self.settled, step));
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS));
        self.redo.clear();
    }

    /// Makes one step of a change.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Document) -> R) -> R {
        self.settle();
        let result = change(&mut self.document);
        self.settle();
        result
    }

    /// Hands any change to the keeper.
    pub fn keep(&mut self) {
        let (piece, is_arrival) = (self.piece(), self.kept.0 != self.piece());
        if !is_arrival && *self.kept.1.document == self.document && self.kept.1.origin == *self.origin() {
            return;
        }
        let draft = Draft { document: Arc::new(self.document.clone()), origin: self.origin().clone() };
        if draft.is_work() {
            self.keeper.write(piece, draft.clone());
        } else if !is_arrival {
            // On arrival its draft may hold what redo would bring back.
            self.keeper.discard(piece);
        }
        self.keeper.show(piece, Some(draft.clone()));
        self.kept = (piece, draft);
    }

    /// Turns to another piece of work, as one step that can be undone.
    pub fn open(&mut self, opening: Opening) {
        self.settle();
        self.keep();
        let step = Self::first_step(&self.keeper, &opening);
        (self.document, self.conflict) = ((*step.document).clone(), None);
        self.push(step);
        if opening.is_unkept() {
            return self.keep();
        }
        self.kept = (self.piece(), opening.draft.clone());
        self.keeper.show(self.piece(), Some(opening.draft));
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || *self.settled.document != self.document
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty() && *self.settled.document == self.document
    }

    pub fn undo(&mut self) {
        self.settle();
        self.keep();
        let Some(step) = self.undo.pop_back() else { return };
        self.redo.push(self.settled.clone());
        if step.piece.id != self.piece() {
            // Undoing back past a piece of work must not leave its draft undone too.
            let own = self.redo.iter().rev().take_while(|later| later.piece.id == self.piece());
            own.map(Step::draft)
                .filter(Draft::is_work)
                .last()
                .into_iter()
                .for_each(|draft| self.keeper.write(self.piece(), draft));
        }
        self.go_to(step);
    }

    pub fn redo(&mut self) {
        self.settle();
        self.keep();
        let Some(step) = self.redo.pop() else { return };
        self.undo.push_back(self.settled.clone());
        self.go_to(step);
    }

    fn go_to(&mut self, step: Step) {
        self.conflict.take_if(|_| step.piece.id != self.settled.piece.id);
        (self.document, self.settled) = ((*step.document).clone(), step);
        self.keep();
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.undo.iter().chain([&self.settled]).chain(&self.redo).map(|step| &*step.piece)
    }

    /// Notes that a piece of work, as it was in `preset`, is now safe in `home`.
    pub fn mark_saved(&mut self, piece: PieceId, preset: Arc<Preset>, home: Home) {
        if let Some(piece) = self.pieces().find(|known| known.id == piece) {
            piece.origin.replace(Origin { saved: preset, home });
        }
    }

    /// Follows a new name in the gallery, if the work came from there.
    pub fn follow_rename(&mut self, key: &str, name: &str) {
        if self.origin().home == Home::Gallery(key.into()) {
            self.edit(|document| document.preset.name = name.into());
            Arc::make_mut(&mut self.settled.piece.origin.borrow_mut().saved).name = name.into();
        }
    }

    pub fn has_conflict(&self) -> bool {
        self.conflict.is_some()
    }

    /// Takes in what the work's file holds now, or holds it as a conflict if that would replace edits.
    pub fn follow_file(&mut self, on_disk: Preset) -> Result<()> {
        let Origin { saved, home: Home::File(_, form) } = self.origin().clone() else { return Ok(()) };
        let code = |preset: &Preset| preset.layers()[document::code_place(preset)].code().cloned();
        let same = |a: &Preset, b: &Preset| if form == Form::Code { code(a) == code(b) } else { a == b };
        let has_edits = !same(self.preset(), &saved) && !same(self.preset(), &on_disk);
        self.conflict = (!same(&on_disk, &saved)).then_some(on_disk);
        if has_edits { Ok(()) } else { self.resolve_conflict(true) }
    }

    /// Ends a conflict in favour of the file or of the edits.
    pub fn resolve_conflict(&mut self, takes_file: bool) -> Result<()> {
        let Some(on_disk) = self.conflict.take() else { return Ok(()) };
        let is_code = matches!(self.origin().home, Home::File(_, Form::Code));
        if takes_file {
            self.edit(|document| document.take_from_file(&on_disk, is_code))?;
        }
        self.settled.piece.origin.borrow_mut().saved = Arc::new(on_disk);
        Ok(())
    }
}
