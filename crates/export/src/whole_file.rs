//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub const DRAFT_PREFIX: &str = ".demolab-";

/// A draft beside its target. It takes the target's place on commit, and vanishes if dropped.
pub struct WholeFile {
    draft: NamedTempFile,
    target: PathBuf,
}

impl WholeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Through a link, the file that it points to is the one to replace.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("that is a folder or a device, not a file")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            _ => {}
        }
        // Made as any new file is, since tempfile's own would be private to its owner.
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(folder_of(&target)?, |path| File::create_new(path))?;
        // Some file systems have no permissions to copy.
        _ = old.map(|old| draft.as_file().set_permissions(old.permissions()));
        Ok(Self { draft, target })
    }

    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// An absolute path, for another program to write to.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.draft.persist(&self.target)?;
        Ok(())
    }
}

pub fn folder_of(absolute: &Path) -> io::Result<&Path> {
    let folder = absolute.parent().unwrap_or(absolute);
    let missing = || io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", folder.display()));
    folder.is_dir().then_some(folder).ok_or_else(missing)
}

/// Replaces or creates a file. If that fails, any older file stays as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let whole = WholeFile::create(path)?;
    whole.file().write_all(bytes)?;
    whole.commit()
}
