//! A numbered PNG for each frame.

use std::fs;
use std::path::{Path, PathBuf};

use effects::Field;
use palette::Table;

use crate::ordered::Ordered;
use crate::png::encode;
use crate::whole_file::{DRAFT_PREFIX, folder_of};
use crate::{Error, Sink};

/// A file name with `%d` or `%04d` in it.
pub struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    pub fn of(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { before: before.into(), digits, after: after.into() })
    }

    fn matches(&self, name: &str) -> bool {
        let digits = name.strip_prefix(&self.before).and_then(|rest| rest.strip_suffix(&self.after));
        digits.and_then(|digits| digits.parse().ok()).is_some_and(|number| self.name(number) == name)
    }

    fn name(&self, number: usize) -> String {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits)
    }
}

/// Whether a file has this name, or for a name with `%04d` in it, any of its numbered forms.
pub fn is_taken(path: &Path) -> bool {
    let Some(numbering) = Numbering::of(path) else { return path.exists() };
    let mut neighbours = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    path.exists() || neighbours.any(|entry| numbering.matches(&entry.file_name().to_string_lossy()))
}

/// The files gather in a hidden folder, and move into place once all are there.
pub struct Sequence {
    folder: PathBuf,
    drafts: tempfile::TempDir,
    numbering: Numbering,
    code: Option<String>,
    encoding: Ordered<Result<(), Error>>,
    added: usize,
}

impl Sequence {
    pub fn new(pattern: &Path, code: Option<String>) -> Result<Self, Error> {
        let numbering = Numbering::of(pattern)
            .ok_or_else(|| Error::Settings("the name needs %04d for the frame's number".into()))?;
        let folder = folder_of(&std::path::absolute(pattern)?)?.to_owned();
        let drafts = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(&folder)?;
        Ok(Self { folder, drafts, numbering, code, encoding: Ordered::new(), added: 0 })
    }
}

impl Sink for Sequence {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        let (field, table, code) = (field.clone(), table.clone(), self.code.clone());
        let path = self.drafts.path().join(self.numbering.name(self.added));
        self.added += 1;
        self.encoding.push(move || Ok(fs::write(path, encode(&field, &table, true, code)?)?)).unwrap_or(Ok(()))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        std::iter::from_fn(|| self.encoding.pop()).try_for_each(|written| written)?;
        let mut names = (0..self.added).map(|number| self.numbering.name(number));
        Ok(names.try_for_each(|name| fs::rename(self.drafts.path().join(&name), self.folder.join(&name)))?)
    }
}

impl Drop for Sequence {
    /// A job that is still writing would keep the hidden folder from being removed.
    fn drop(&mut self) {
        while self.encoding.pop().is_some() {}
    }
}
