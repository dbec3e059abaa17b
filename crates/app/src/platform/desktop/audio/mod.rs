//! Speakers, microphones and tunes' files.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod devices;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sound::Source;

pub use self::devices::{Output, inputs, listen};
use crate::platform::Handed;

/// It stays on the disk, and is read again for each playing.
pub async fn recording(path: Option<&Path>, _bytes: &[u8]) -> Result<Source> {
    let path = path.filter(|path| path.is_file()).map(PathBuf::from);
    Ok(Source::Recording(path.context("a tune must be a file, and cannot come through a pipe")?))
}

/// Where [`kept_tune`] will find it again.
pub fn keep_tune(path: Option<&Path>, _name: &str, _bytes: &[u8]) -> Option<PathBuf> {
    path.map(PathBuf::from)
}

pub async fn kept_tune(path: &Path) -> Result<Handed> {
    Ok(Handed::Path(path.into()))
}

/// A desktop may make sound at any time.
pub fn waits_for_click() -> bool {
    false
}
