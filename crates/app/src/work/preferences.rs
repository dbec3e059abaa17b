use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::music::Volume;
use crate::platform::Store;
use crate::remote::Mappings;
use crate::show::Transition;

const KEY: &str = "preferences.json";

/// What the window remembers besides the work. Losing it costs a few clicks, so failures pass quietly.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub export: export::Settings,
    /// Whether a sprite sheet comes with an atlas.
    pub has_atlas: bool,
    /// The address of a web version, for Share to make links to.
    pub site: String,
    pub volume: Volume,
    pub midi: Mappings,
    pub transition: Transition,
    /// The name of the output's monitor, which is empty for a window. Until someone chooses, it is any but the workbench's.
    pub monitor: Option<String>,
    /// Pieces of work, each by what it is known by, with the tunes that went with them. The latest is first.
    tunes: Vec<(String, PathBuf)>,
}

impl Preferences {
    pub fn tune(&self, work: &str) -> Option<&Path> {
        self.tunes.iter().find(|(known, _)| known == work).map(|(_, path)| &**path)
    }

    pub fn set_tune(&mut self, work: &str, path: Option<&Path>) {
        const MOST_TUNES: usize = 200;
        self.tunes.retain(|(known, _)| known != work);
        // JSON cannot hold a path that is not Unicode.
        self.tunes.splice(..0, path.filter(|path| path.to_str().is_some()).map(|path| (work.into(), path.into())));
        self.tunes.truncate(MOST_TUNES);
    }

    pub async fn load(store: &Store) -> Self {
        store.read(KEY).await.ok().flatten().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub async fn keep(&self, store: &Store) {
        _ = store.write(KEY, &format!("{:#}", serde_json::json!(self))).await;
    }
}
