//! What is read before the window opens.

use std::sync::Arc;

use anyhow::Result;

use crate::builtin;
use crate::music::Asked;
use crate::platform::{STARTING_KEY, Store};
use crate::remote::Port;
use crate::work::{Keeper, Opening, Preferences};

pub struct Start {
    /// Whether to use the system's file dialogs, clipboard and speakers.
    pub uses_system: bool,
    /// In place of the tune that went with the work.
    pub sound: Option<Asked>,
    /// For OSC.
    pub port: Option<Port>,
    pub uses_midi: bool,
    pub has_output: bool,
    pub(super) store: Store,
    pub(super) keeper: Arc<Keeper>,
    pub(super) opening: Opening,
    pub(super) preferences: Preferences,
    pub(super) problems: Vec<String>,
    pub(super) restored_code: RestoredCode,
}

/// Code can take a graphics driver down, and with it the program. Restoring it must not do that at every start.
#[derive(Clone, Copy, PartialEq)]
pub enum RestoredCode {
    None,
    /// The store says so until it has run.
    Starting,
    /// The last start ended while it was starting.
    Held,
}

impl Start {
    /// `asked` is what to open in place of the latest work, or why that cannot be opened.
    pub async fn prepare(store: Store, asked: Option<Result<Opening>>) -> Self {
        let (keeper, mut problems) = (Keeper::new(store.clone()), Vec::new());
        let asked = asked.and_then(|asked| asked.map_err(|error| problems.push(format!("{error:#}"))).ok());
        let restored = if asked.is_none() { keeper.restore(&mut problems).await } else { None };
        let restored_code = if !restored.as_ref().is_some_and(|opening| opening.draft.document.preset.has_code()) {
            RestoredCode::None
        } else if store.read(STARTING_KEY).await.is_ok_and(|mark| mark.is_some()) {
            problems.push("The last start ended while running this code, so it waits until you edit it.".into());
            RestoredCode::Held
        } else {
            _ = store.write(STARTING_KEY, "").await;
            RestoredCode::Starting
        };
        let first = || Opening::untouched(builtin::preset(builtin::FIRST).expect("it is built in"));
        let (opening, preferences) = (asked.or(restored).unwrap_or_else(first), Preferences::load(&store).await);
        let (sound, port, uses_midi, has_output) = Default::default();
        Self {
            uses_system: true,
            sound,
            port,
            uses_midi,
            has_output,
            store,
            keeper,
            opening,
            preferences,
            problems,
            restored_code,
        }
    }
}
