//! Files outside the store: writing them, and following the one that the work came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use scene::Preset;

use super::{PieceId, Work};
use crate::input::Input;
use crate::platform::{self, Watch};
use crate::worker::{Wake, Worker};

/// How long to wait after a change, since an editor may empty a file before it writes.
const SETTLING: Duration = Duration::from_millis(80);

pub enum FileJob {
    /// If the file is `expected` to hold something, it is not written over changes that were never seen.
    Save {
        piece: PieceId,
        preset: Arc<Preset>,
        path: PathBuf,
        expected: Option<Arc<Preset>>,
    },
    Write {
        path: PathBuf,
        make: Box<dyn FnOnce() -> Result<Vec<u8>> + Send>,
    },
    Watch(Option<PathBuf>),
    Read(PieceId, PathBuf),
}

pub enum FileNews {
    Saved(PieceId, Arc<Preset>, PathBuf),
    Written(PathBuf),
    /// What a piece of work's file holds now, or why it does not open.
    Found(PieceId, Result<Preset>),
    /// Saving would replace something that does not open.
    NeedsAnotherName(PieceId),
    Failed(anyhow::Error),
}

pub struct Files {
    worker: Worker<FileJob, Option<FileNews>>,
    watched: Option<(PieceId, PathBuf)>,
    has_changed: Arc<AtomicBool>,
}

/// The worker's side.
struct Disk {
    _watch: Option<Watch>,
    /// A second save may be asked for before the work has heard of the first.
    last_saved: Option<(PathBuf, Arc<Preset>)>,
    changed: Wake,
}

fn read(path: &Path) -> Option<Result<Preset>> {
    path.exists().then(|| Ok(Input::file(path)?.preset()?.0))
}

async fn write(path: &Path, bytes: Result<Vec<u8>>) -> Result<()> {
    async { Ok::<_, anyhow::Error>(platform::save(path, &bytes?).await?) }
        .await
        .with_context(|| format!("cannot save {}", path.display()))
}

impl Disk {
    async fn serve(&mut self, job: FileJob) -> Result<Option<FileNews>> {
        Ok(match job {
            FileJob::Save { piece, preset, path, expected } => {
                let is_ours = |found: &Preset| {
                    self.last_saved.as_ref().is_some_and(|(last, saved)| *last == path && **saved == *found)
                };
                match expected.and_then(|expected| Some((expected, read(&path)?))) {
                    Some((_, Err(_))) => return Ok(Some(FileNews::NeedsAnotherName(piece))),
                    Some((expected, Ok(found))) if found != *expected && !is_ours(&found) => {
                        return Ok(Some(FileNews::Found(piece, Ok(found))));
                    }
                    _ => write(&path, preset.to_file().map(String::into_bytes).map_err(Into::into)).await?,
                }
                self.last_saved = Some((path.clone(), preset.clone()));
                Some(FileNews::Saved(piece, preset, path))
            }
            FileJob::Write { path, make } => write(&path, make()).await.map(|()| Some(FileNews::Written(path)))?,
            FileJob::Watch(path) => {
                let changed = self.changed.clone();
                self._watch = path.and_then(|path| Watch::new(&path, move || changed()).ok());
                None
            }
            FileJob::Read(piece, path) => {
                platform::sleep(SETTLING).await;
                read(&path).map(|found| FileNews::Found(piece, found))
            }
        })
    }
}

impl Files {
    pub fn new(wake: Wake) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let (flag, on_change) = (has_changed.clone(), wake.clone());
        let changed = Arc::new(move || {
            flag.store(true, Ordering::Relaxed);
            on_change();
        });
        let mut disk = Disk { _watch: None, last_saved: None, changed };
        let serve = async move |job| disk.serve(job).await.unwrap_or_else(|error| Some(FileNews::Failed(error)));
        Self { worker: Worker::start(wake, serve), watched: None, has_changed }
    }

    pub fn send(&mut self, job: FileJob) {
        self.worker.send(job);
    }

    /// Watches the work's file, and returns what has come of any job.
    pub fn follow(&mut self, work: &Work) -> Vec<FileNews> {
        let news = std::iter::from_fn(|| self.worker.receive()).flatten().collect();
        let file = work.origin().home.file().map(|path| (work.piece(), path.to_owned()));
        if file != self.watched {
            self.has_changed.store(true, Ordering::Relaxed);
            self.worker.send(FileJob::Watch(file.clone().map(|(_, path)| path)));
            self.watched = file;
        }
        if let Some((piece, path)) = self.watched.clone().filter(|_| !self.worker.is_busy())
            && self.has_changed.swap(false, Ordering::Relaxed)
        {
            self.worker.send(FileJob::Read(piece, path));
        }
        news
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        self.worker.finish();
    }
}
