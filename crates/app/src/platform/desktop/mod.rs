pub mod audio;
#[cfg_attr(target_os = "linux", path = "midi/raw.rs")]
#[cfg_attr(not(target_os = "linux"), path = "midi/midir.rs")]
pub mod midi;
mod store;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::Result;
use export::{Piece, Settings, Target};
use notify::Watcher;
use scene::{Alpha, Picture};
use shader::Shader;

pub use self::store::{Claim, Store};
use super::{Answer, Handed};

/// Whether there are threads, paths to save to, and programs such as ffmpeg.
pub const IS_DESKTOP: bool = true;
/// How long changes gather before the autosave is written.
pub const AUTOSAVE_DELAY: Duration = Duration::from_millis(400);

/// Runs a task on a thread of its own.
pub fn spawn<F: Future<Output = ()>>(task: impl FnOnce() -> F + Send + 'static) {
    // As large as a main thread's stack, for the shader compiler's recursion.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || pollster::block_on(task())).expect("the system can start a thread");
}

/// Does a last job while the window closes.
pub fn before_exit(task: impl Future<Output = ()>) {
    pollster::block_on(task);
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

pub fn set_title(ctx: &egui::Context, title: &str) {
    ctx.send_viewport_cmd_to(egui::ViewportId::ROOT, egui::ViewportCommand::Title(title.into()));
}

pub fn set_full_screen(ctx: &egui::Context, is_full_screen: bool) {
    ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_full_screen));
}

/// A desktop asks the window before closing it, so it needs no warning beforehand.
pub fn set_closing_loses_work(_: bool) {}

/// Returns whether the clipboard took it.
pub async fn copy_text(text: &str) -> bool {
    arboard::Clipboard::new().and_then(|mut clipboard| clipboard.set_text(text)).is_ok()
}

/// Returns whether the system showed it. A desktop leaves that to the window.
pub fn show_for_copying(_: &str) -> bool {
    false
}

/// Returns whether the clipboard took it.
pub async fn copy_picture(picture: &Picture<'_>) -> bool {
    let (size, bytes) = (picture.size(), picture.to_rgba(Alpha::Straight).into_flattened().into());
    let image = arboard::ImageData { width: size.width(), height: size.height(), bytes };
    arboard::Clipboard::new().and_then(|mut clipboard| clipboard.set_image(image)).is_ok()
}

/// Has the system's requests to stop call `stop`. If the program has not ended soon after, it is ended.
pub fn on_termination(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    let handle = move || {
        stop();
        std::thread::sleep(Duration::from_secs(10));
        std::process::exit(1);
    };
    #[cfg(unix)]
    {
        use std::io::IsTerminal;

        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        // nohup leaves neither of these on the terminal, and wants a hang-up ignored.
        let hang_up = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| handle())).map(drop)
    }
    #[cfg(windows)]
    ctrlc::set_handler(handle).map_err(io::Error::other)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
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

pub async fn ask_to_open(title: &str) -> Answer<Handed> {
    match ask(rfd::AsyncFileDialog::new().set_title(title).pick_file()).await {
        Answer::Chosen(path) => Answer::Chosen(Handed::Path(path)),
        Answer::Cancelled => Answer::Cancelled,
        Answer::NoDialog => Answer::NoDialog,
    }
}

pub async fn ask_to_save(title: &str, suggestion: &Path) -> Answer<PathBuf> {
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    let dialog = rfd::AsyncFileDialog::new().set_title(title).set_file_name(name);
    ask(dialog.set_directory(suggestion.parent().unwrap_or(suggestion)).save_file()).await
}

pub fn read_dropped(file: egui::DroppedFileHandle, deliver: impl FnOnce(Result<Handed>) + Send + 'static) {
    spawn(async move || deliver(Ok(Handed::Path(file.path().into()))));
}

pub async fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    export::write_whole(path, bytes)
}

pub async fn export(
    piece: Piece<'_>,
    settings: &Settings,
    path: &Path,
    progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), export::Error> {
    export::render(piece, settings, Target::File(path), Shader::patient, progress).await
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

pub fn load_installed_fonts(database: &mut fontdb::Database) {
    database.load_system_fonts();
}
