use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use effects::Preset;
use export::{Settings, Target};
use notify::Watcher;
use shader::Shader;

use super::Answer;
use crate::input::Input;

/// Whether there are paths to save to, and programs such as ffmpeg.
pub const HAS_FILES: bool = true;
/// How long changes gather before the autosave is written.
pub const AUTOSAVE_DELAY: Duration = Duration::from_millis(400);

/// Runs a task on a thread of its own.
pub fn spawn<F: Future<Output = ()>>(task: impl FnOnce() -> F + Send + 'static) {
    // As large as a main thread's stack, for the shader compiler's recursion.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || pollster::block_on(task())).expect("the system can start a thread");
}

pub async fn sleep(time: Duration) {
    std::thread::sleep(time);
}

/// Lets the window have its turn during long work, which threads do by themselves.
pub async fn breathe() {}

/// The address of the web version, if that is what is running.
pub fn site() -> Option<String> {
    None
}

/// Named texts in the user's data folder. Keys are `folder/name`.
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

    /// The keys of a folder's JSON files, newest first.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let dated = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.to_lowercase().ends_with(".json"))?;
            Some((entry.metadata().ok()?.modified().ok(), format!("{folder}/{name}")))
        };
        let mut keys: Vec<_> =
            self.path(folder).and_then(fs::read_dir).into_iter().flatten().flatten().filter_map(dated).collect();
        keys.sort_by(|a, b| b.cmp(a));
        keys.into_iter().map(|(_, key)| key).collect()
    }

    pub fn read(&self, key: &str) -> io::Result<Vec<u8>> {
        fs::read(self.path(key)?)
    }

    pub fn write(&self, key: &str, text: &str) -> io::Result<()> {
        export::write_whole(&self.path_with_folder(key)?, text.as_bytes())
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.path(from)?, self.path_with_folder(to)?)
    }

    pub fn remove(&self, key: &str) {
        _ = self.path(key).and_then(fs::remove_file);
    }

    /// Claims a key that no window has used yet.
    pub fn claim_new(&self, key: &str) -> Option<Claim> {
        self.claim(key)
    }

    /// Claims a key, unless another window has it.
    pub fn claim(&self, key: &str) -> Option<Claim> {
        let path = self.path_with_folder(&format!("{key}.lock")).ok()?;
        let lock = File::create(&path).ok()?;
        lock.try_lock().ok().map(|()| Claim { _lock: lock, path })
    }
}

/// rfd answers "none" both for Cancel and when there is no dialog. Nobody cancels this quickly.
async fn ask(dialog: impl Future<Output = Option<rfd::FileHandle>>) -> Answer<PathBuf> {
    let asked = Instant::now();
    match dialog.await {
        Some(file) => Answer::Chosen(file.path().into()),
        None if asked.elapsed() < Duration::from_millis(700) => Answer::NoDialog,
        None => Answer::Cancelled,
    }
}

pub async fn ask_to_open(title: &str) -> Answer<Result<Input>> {
    match ask(rfd::AsyncFileDialog::new().set_title(title).pick_file()).await {
        Answer::Chosen(path) => Answer::Chosen(Input::file(&path)),
        Answer::Cancelled => Answer::Cancelled,
        Answer::NoDialog => Answer::NoDialog,
    }
}

pub async fn ask_to_save(title: &str, suggestion: &Path) -> Answer<PathBuf> {
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    let dialog = rfd::AsyncFileDialog::new().set_title(title).set_file_name(name);
    ask(dialog.set_directory(suggestion.parent().unwrap_or(suggestion)).save_file()).await
}

pub fn read_dropped(file: egui::DroppedFileHandle, deliver: impl FnOnce(Result<Input>) + Send + 'static) {
    spawn(async move || deliver(Input::file(file.path())));
}

pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    export::write_whole(path, bytes)
}

pub async fn export(
    preset: &Preset,
    settings: &Settings,
    path: &Path,
    progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), export::Error> {
    export::render(preset, settings, Target::File(path), Shader::default, progress).await
}

/// Tells of changes to a file for as long as it is kept.
pub struct Watch {
    _watcher: notify::RecommendedWatcher,
}

impl Watch {
    /// It is the folder that is watched, because many editors save by renaming a new file over the old.
    pub fn new(path: &Path, changed: impl Fn() + Send + 'static) -> Result<Self> {
        // The file itself may not be there just now.
        let in_folder = |_| {
            fs::canonicalize(path.parent().unwrap_or(path))
                .map(|folder| folder.join(path.file_name().unwrap_or_default()))
        };
        let path = fs::canonicalize(path).or_else(in_folder)?;
        let folder = path.parent().unwrap_or(&path).to_owned();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&path)) {
                changed();
            }
        })?;
        watcher.watch(&folder, notify::RecursiveMode::NonRecursive)?;
        Ok(Self { _watcher: watcher })
    }
}
