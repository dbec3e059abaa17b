//! The pictures of drafts. Each is stored once, so that an edit writes only the small rest.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use scene::ArtworkFile;

use super::folders::{DAMAGED, DRAFTS, PICTURES, in_trash};
use crate::platform::{LATEST_KEY, Store};

/// A picture this new may be waiting for its draft to be written.
const GRACE: Duration = Duration::from_secs(10);

pub fn name(picture: &ArtworkFile) -> String {
    format!("{:016x}", picture.fingerprint())
}

fn key(name: &str) -> String {
    format!("{PICTURES}/{}.json", name.replace(|c: char| !c.is_ascii_hexdigit(), ""))
}

/// Writes those that are not there yet.
pub async fn keep(store: &Store, pictures: Vec<Arc<ArtworkFile>>) -> io::Result<()> {
    let mut present = HashSet::new();
    if !pictures.is_empty() {
        present.extend(store.list(PICTURES).await.into_iter().map(|listed| listed.key));
    }
    for picture in pictures {
        if present.insert(key(&name(&picture))) {
            store.write(&key(&name(&picture)), &serde_json::json!(picture.url()).to_string()).await?;
        }
    }
    Ok(())
}

pub async fn read(store: &Store, name: &str) -> Result<ArtworkFile> {
    let lost = || format!("its picture, {}, is missing or damaged", store.describe(&key(name)));
    let bytes = store.read(&key(name)).await?.with_context(lost)?;
    Ok(ArtworkFile::from_url(serde_json::from_slice(&bytes).with_context(lost)?))
}

/// Removes those that no draft names. If any draft cannot be looked at, all stay.
pub async fn sweep(store: &Store) -> io::Result<()> {
    let now = web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).unwrap_or_default();
    let mut unused: Vec<_> =
        store.list(PICTURES).await.into_iter().filter(|listed| listed.time + GRACE < now).collect();
    if unused.is_empty() {
        return Ok(());
    }
    // Everywhere that a draft can be, and twice, for one that was moving between folders.
    for folder in [DRAFTS, &in_trash(DRAFTS), DAMAGED].repeat(2) {
        for draft in store.list(folder).await.into_iter().map(|listed| listed.key).chain([LATEST_KEY.into()]) {
            let text = String::from_utf8_lossy(&store.read(&draft).await?.unwrap_or_default()).into_owned();
            unused.retain(|listed| !text.contains(listed.key[PICTURES.len() + 1..].trim_end_matches(".json")));
        }
    }
    for listed in unused {
        store.remove(&listed.key).await?;
    }
    Ok(())
}
