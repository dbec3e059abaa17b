//! The user's work, apart from any panel: the document, its autosave, and their own presets and palettes.

mod autosave;
mod disk;
mod document;
mod library;
mod preferences;

pub use autosave::{Autosave, Draft};
pub use disk::{Disk, save};
pub use document::{Document, Opening, Origin};
pub use library::{Entry, Library, Shelf};
pub use preferences::Preferences;
