//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

pub const PARTIAL_PREFIX: &str = ".demolab-";

/// A hidden file beside its target. It takes the target's place on commit, and vanishes if dropped.
pub struct WholeFile {
    partial: NamedTempFile,
    target: PathBuf,
}

impl WholeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Through a link, the file that it points to is the one to replace.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        check_replaceable(&target)?;
        // Made as any new file is, since tempfile's own would be private to its owner.
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .make_in(folder_of(&target)?, |path| File::create_new(path))?;
        // Some file systems have no permissions to copy.
        _ = fs::metadata(&target).map(|old| partial.as_file().set_permissions(old.permissions()));
        Ok(Self { partial, target })
    }

    pub fn file(&self) -> &File {
        self.partial.as_file()
    }

    /// An absolute path, for another program to write to.
    pub fn partial_path(&self) -> &Path {
        self.partial.path()
    }

    pub fn commit(self) -> io::Result<()> {
        unless_unsupported(self.file().sync_all())?;
        put_in_place(&self.partial.into_temp_path(), &self.target)
    }

    /// Like [`Self::commit`], but a file that took long to make is kept beside a target that will not give way.
    pub fn commit_or_keep(self) -> io::Result<()> {
        unless_unsupported(self.file().sync_all())?;
        let partial = self.partial.into_temp_path();
        let Err(error) = put_in_place(&partial, &self.target) else { return Ok(()) };
        let [stem, ending] =
            [self.target.file_stem(), self.target.extension()].map(|part| part.unwrap_or_default().display());
        let mut free = (2..).map(|number| self.target.with_file_name(format!("{stem} {number}.{ending}")));
        let beside = free.find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default();
        partial.persist_noclobber(&beside)?;
        Err(io::Error::new(error.kind(), format!("{error}. The finished file is kept as {}", beside.display())))
    }
}

/// Some network shares cannot sync, and still hold the file. Any other failure means that it is not all there.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    /// ENOTTY and ENOTSUP, which macOS gives for SMB shares and Rust has no kind for.
    const ON_MACOS: [i32; 2] = [25, 45];
    synced.or_else(|error| {
        let is_unsupported = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || cfg!(target_os = "macos") && error.raw_os_error().is_some_and(|code| ON_MACOS.contains(&code));
        if is_unsupported { Ok(()) } else { Err(error) }
    })
}

/// Windows cannot replace a file that is open, and indexers and virus scanners hold files for moments.
pub fn put_in_place(from: &Path, to: &Path) -> io::Result<()> {
    let pauses = if cfg!(windows) { &[10, 40, 150, 400, 900][..] } else { &[] };
    pauses.iter().fold(fs::rename(from, to), |result, &milliseconds| {
        result.or_else(|_| {
            std::thread::sleep(Duration::from_millis(milliseconds));
            fs::rename(from, to)
        })
    })
}

pub fn check_replaceable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other("that is a folder or a device, not a file")),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => Ok(()),
    }
}

pub fn folder_of(absolute: &Path) -> io::Result<&Path> {
    let folder = absolute.parent().unwrap_or(absolute);
    let missing = || io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", folder.display()));
    folder.is_dir().then_some(folder).ok_or_else(missing)
}

/// Fails where [`write_whole`] could not even begin, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    WholeFile::create(path).map(drop)
}

/// Replaces or creates a file. If that fails, any older file stays as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let whole = WholeFile::create(path)?;
    whole.file().write_all(bytes)?;
    whole.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_failure_but_a_full_one_is() {
        let after = |kind: ErrorKind| unless_unsupported(Err(kind.into())).is_ok();
        assert_eq!(
            [ErrorKind::Unsupported, ErrorKind::InvalidInput, ErrorKind::StorageFull].map(after),
            [true, true, false]
        );
    }

    #[test]
    fn checking_a_path_finds_what_is_in_the_way_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["new", "old", "locked", "none/a", ""].map(|name| folder.path().join(name));
        paths[1..3].iter().for_each(|path| fs::write(path, "old").unwrap());
        let mut permissions = fs::metadata(&paths[2]).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&paths[2], permissions).unwrap();
        assert_eq!(paths.each_ref().map(|path| check_writable(path).is_ok()), [true, true, false, false, false]);
        assert_eq!((folder.path().read_dir().unwrap().count(), fs::read(&paths[1]).unwrap()), (2, b"old".into()));
    }

    #[test]
    fn a_render_is_kept_beside_a_target_that_will_not_give_way() {
        let folder = tempfile::tempdir().unwrap();
        let whole = WholeFile::create(&folder.path().join("a.gif")).unwrap();
        whole.file().write_all(b"new").unwrap();
        fs::create_dir(folder.path().join("a.gif")).unwrap();
        assert!(whole.commit_or_keep().unwrap_err().to_string().contains("a 2.gif"));
        assert_eq!(fs::read(folder.path().join("a 2.gif")).unwrap(), b"new");
    }
}
