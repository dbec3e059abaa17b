use serde::{Deserialize, Serialize};

use crate::platform::Store;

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
}

impl Preferences {
    pub async fn load(store: &Store) -> Self {
        store.read(KEY).await.ok().flatten().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub async fn keep(&self, store: &Store) {
        _ = store.write(KEY, &format!("{:#}", serde_json::json!(self))).await;
    }
}
