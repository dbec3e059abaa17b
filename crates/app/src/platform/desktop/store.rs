use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::platform::Listed;

/// Named texts in the user's data folder. Keys are `folder/name`. The calls are async as a browser's must be.
#[derive(Clone)]
pub struct Store(Option<PathBuf>);

/// Marks a key as in use by this window, until dropped or the process dies.
pub struct Claim {
    _lock: File,
    path: PathBuf,
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Store {
    pub fn usual() -> Self {
        Self(directories::ProjectDirs::from("", "", "demolab").map(|folders| folders.data_dir().into()))
    }

    pub fn at(folder: &Path) -> Self {
        Self(Some(folder.into()))
    }

    fn path(&self, key: &str) -> io::Result<PathBuf> {
        Ok(self.0.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?.join(key))
    }

    fn path_with_folder(&self, key: &str) -> io::Result<PathBuf> {
        let path = self.path(key)?;
        path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
    }

    /// Where a person would look for it.
    pub fn describe(&self, key: &str) -> String {
        self.path(key).map_or(key.into(), |path| path.display().to_string())
    }

    /// A folder's JSON files, in any order.
    pub async fn list(&self, folder: &str) -> Vec<Listed> {
        let listed = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.to_lowercase().ends_with(".json"))?;
            let time = entry.metadata().ok()?.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            Some(Listed { time: time.unwrap_or_default(), key: format!("{folder}/{name}") })
        };
        self.path(folder).and_then(fs::read_dir).into_iter().flatten().flatten().filter_map(listed).collect()
    }

    /// Nothing, if there is no such key.
    pub async fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        fs::read(self.path(key)?)
            .map(Some)
            .or_else(|error| (error.kind() == io::ErrorKind::NotFound).then_some(None).ok_or(error))
    }

    pub async fn write(&self, key: &str, text: &str) -> io::Result<()> {
        export::write_whole(&self.path_with_folder(key)?, text.as_bytes())
    }

    pub async fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.path(from)?, self.path_with_folder(to)?)
    }

    pub async fn remove(&self, key: &str) -> io::Result<()> {
        fs::remove_file(self.path(key)?)
    }

    /// Claims a key, unless another window has it. Where there are no locks, every claim is granted.
    pub async fn claim(&self, key: &str) -> io::Result<Option<Claim>> {
        let path = self.path_with_folder(&format!("{key}.lock"))?;
        let lock = File::create(&path)?;
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Claim { _lock: lock, path }))
    }
}
