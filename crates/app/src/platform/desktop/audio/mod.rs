//! Speakers, microphones and tunes' files.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod devices;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sound::Source;

pub use self::devices::{Output, inputs, listen};
use crate::input::Input;

/// It stays on the disk, and is read again for each playing.
pub async fn recording(input: &Input) -> Result<Source> {
    let path = input.path.clone().filter(|path| path.is_file());
    Ok(Source::Recording(path.context("a tune must be a file, and cannot come through a pipe")?))
}

/// Where [`kept_tune`] will find it again.
pub fn keep_tune(input: &Input) -> Option<PathBuf> {
    input.path.clone()
}

pub async fn kept_tune(path: &Path) -> Result<Input> {
    Input::file(path)
}

/// A desktop may make sound at any time.
pub fn waits_for_click() -> bool {
    false
}
