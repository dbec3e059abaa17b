//! A numbered PNG for each frame.

use std::path::{Path, PathBuf};
use std::{fs, io};

use scene::Picture;

use crate::ordered::Ordered;
use crate::png::encode;
use crate::whole_file::{PARTIAL_PREFIX, check_replaceable, folder_of, put_in_place};
use crate::{Error, Sink};

/// A file name with `%d` or `%04d` just before its ending.
pub struct Numbering {
    before: String,
    digits: usize,
    ending: String,
}

impl Numbering {
    pub fn of(path: &Path) -> Option<Self> {
        let (before, width) = path.file_stem()?.to_str()?.strip_suffix('d')?.rsplit_once('%')?;
        let digits = if width.is_empty() { 0 } else { width.strip_prefix('0')?.parse::<u8>().ok()?.into() };
        Some(Self { before: before.into(), digits, ending: path.extension()?.to_str()?.into() })
    }

    /// The frames of this pattern that are in `folder` already.
    fn existing(&self, folder: &Path) -> Vec<usize> {
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let digits = name.strip_prefix(&self.before)?.strip_suffix(&self.ending)?.strip_suffix('.')?;
            digits.parse().ok().filter(|&number| self.name(number) == name)
        };
        folder.read_dir().into_iter().flatten().flatten().filter_map(number).collect()
    }

    fn name(&self, number: usize) -> String {
        format!("{}{number:0digits$}.{}", self.before, self.ending, digits = self.digits)
    }
}

/// The files that exporting to `path` could replace: itself, or with `%04d` in its name, its numbered forms.
pub fn existing_outputs(path: &Path) -> Vec<PathBuf> {
    let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.to_owned())).unwrap_or_default();
    let numbered = |numbering: Numbering| {
        numbering.existing(&folder).into_iter().map(|number| folder.join(numbering.name(number))).collect()
    };
    Numbering::of(path).map_or_else(|| path.exists().then(|| path.into()).into_iter().collect(), numbered)
}

/// The files gather in a hidden folder, and move into place once all are there.
pub struct Sequence {
    folder: PathBuf,
    hidden: tempfile::TempDir,
    numbering: Numbering,
    share_code: Option<String>,
    encoding: Ordered<Result<(), Error>>,
    added: usize,
}

impl Sequence {
    pub fn new(pattern: &Path, frame_count: usize, share_code: Option<String>) -> Result<Self, Error> {
        let numbering = Numbering::of(pattern)
            .ok_or_else(|| Error::Settings("the name needs %04d for the frame's number".into()))?;
        let folder = folder_of(&std::path::absolute(pattern)?)?.to_owned();
        let existing = numbering.existing(&folder);
        if let Some(&after) = existing.iter().filter(|&&number| number >= frame_count).min() {
            return Err(Error::Settings(format!(
                "{} is left from a longer sequence, and would follow these {frame_count} frames; remove the old ones or use another name",
                numbering.name(after)
            )));
        }
        for name in existing.into_iter().map(|number| numbering.name(number)) {
            check_replaceable(&folder.join(&name))
                .map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
        }
        let hidden = tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempdir_in(&folder)?;
        Ok(Self { folder, hidden, numbering, share_code, encoding: Ordered::new(), added: 0 })
    }
}

impl Sink for Sequence {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        let (picture, share_code) = (picture.into_owned(), self.share_code.clone());
        let path = self.hidden.path().join(self.numbering.name(self.added));
        self.added += 1;
        self.encoding.push(move || Ok(fs::write(path, encode(&picture, true, share_code)?)?)).unwrap_or(Ok(()))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        std::iter::from_fn(|| self.encoding.pop()).try_for_each(|written| written)?;
        let mut names = (0..self.added).map(|number| self.numbering.name(number));
        Ok(names.try_for_each(|name| put_in_place(&self.hidden.path().join(&name), &self.folder.join(&name)))?)
    }
}

impl Drop for Sequence {
    /// A job that is still writing would keep the hidden folder from being removed.
    fn drop(&mut self) {
        while self.encoding.pop().is_some() {}
    }
}
