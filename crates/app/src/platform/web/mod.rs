pub mod audio;
pub mod midi;

use std::cell::Cell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use export::{Piece, Settings, Target};
use scene::Picture;
use shader::Shader;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

use super::{Answer, Handed, Listed};

pub const IS_DESKTOP: bool = false;
/// A tab can close at any moment.
pub const AUTOSAVE_DELAY: Duration = Duration::ZERO;

/// `web/host.js` and `web/store.js`, which say what each does.
mod host {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        pub async fn sleep(milliseconds: f64);
        pub fn site() -> String;
        #[wasm_bindgen(js_name = setTitle)]
        pub fn set_title(title: &str);
        #[wasm_bindgen(js_name = setFullScreen)]
        pub fn set_full_screen(is_full_screen: bool);
        #[wasm_bindgen(js_name = setClosingLosesWork)]
        pub fn set_closing_loses_work(loses_work: bool);
        #[wasm_bindgen(catch, js_name = copyText)]
        pub async fn copy_text(text: &str) -> Result<(), JsValue>;
        #[wasm_bindgen(js_name = showForCopying)]
        pub fn show_for_copying(text: &str);
        #[wasm_bindgen(catch, js_name = copyPng)]
        pub async fn copy_png(png: &[u8]) -> Result<(), JsValue>;

        pub type Download;
        #[wasm_bindgen(constructor)]
        pub fn new() -> Download;
        #[wasm_bindgen(method, catch)]
        pub fn add(this: &Download, bytes: &[u8]) -> Result<(), JsValue>;
        #[wasm_bindgen(method, catch)]
        pub async fn offer(this: &Download, name: &str) -> Result<(), JsValue>;
    }

    #[wasm_bindgen(raw_module = "./store.js")]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub async fn list(folder: &str) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn read(key: &str) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn write(key: &str, text: &str) -> Result<(), JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn rename(from: &str, to: &str) -> Result<(), JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn remove(key: &str) -> Result<(), JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn claim(key: &str) -> Result<JsValue, JsValue>;
        pub fn release(key: &str);
    }
}

pub use host::set_closing_loses_work;

fn failure(error: JsValue) -> io::Error {
    let part =
        |name: &str| js_sys::Reflect::get(&error, &name.into()).ok()?.as_string().filter(|text| !text.is_empty());
    io::Error::other(match part("name").as_deref() {
        Some("QuotaExceededError") => "the browser has no more room for this site".into(),
        name => part("message").or(name.map(String::from)).unwrap_or_else(|| format!("{error:?}")),
    })
}

/// Runs a task between the page's frames.
pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F + Send + 'static) {
    spawn_local(task());
}

/// A page gets no time for a last job, which is why it keeps every change at once.
pub fn before_exit(_: impl Future<Output = ()>) {}

pub async fn sleep(time: Duration) {
    host::sleep(time.as_secs_f64() * 1e3).await;
}

/// Lets the page have its turn, if work has gone on for a good part of a frame.
pub async fn breathe() {
    thread_local!(static LAST_BREATH: Cell<Instant> = Cell::new(Instant::now()));
    if LAST_BREATH.get().elapsed() > Duration::from_millis(8) {
        sleep(Duration::ZERO).await;
        LAST_BREATH.set(Instant::now());
    }
}

pub fn site() -> Option<String> {
    Some(host::site())
}

pub fn set_title(_: &egui::Context, title: &str) {
    host::set_title(title);
}

pub fn set_full_screen(_: &egui::Context, is_full_screen: bool) {
    host::set_full_screen(is_full_screen);
}

pub async fn copy_text(text: &str) -> bool {
    host::copy_text(text).await.is_ok()
}

/// Without a clipboard, nothing can be copied out of the canvas.
pub fn show_for_copying(text: &str) -> bool {
    host::show_for_copying(text);
    true
}

pub async fn copy_picture(picture: &Picture<'_>) -> bool {
    let Ok(png) = export::still(picture, None) else { return false };
    host::copy_png(&png).await.is_ok()
}

/// A download never replaces anything by itself.
pub fn is_same_file(_: &Path, _: &Path) -> bool {
    false
}

/// Named texts in the browser's IndexedDB.
#[derive(Clone)]
pub struct Store;

/// Marks a key as in use by this tab, until dropped or the tab goes.
pub struct Claim(String);

impl Drop for Claim {
    fn drop(&mut self) {
        host::release(&self.0);
    }
}

impl Store {
    pub fn describe(&self, key: &str) -> String {
        format!("{key} in this browser's storage")
    }

    pub async fn list(&self, folder: &str) -> Vec<Listed> {
        let json = host::list(folder).await.ok().and_then(|json| json.as_string()).unwrap_or_default();
        let listed = |(key, milliseconds)| Listed { time: Duration::from_millis(milliseconds), key };
        serde_json::from_str::<Vec<_>>(&json).unwrap_or_default().into_iter().map(listed).collect()
    }

    pub async fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(host::read(key).await.map_err(failure)?.as_string().map(String::into_bytes))
    }

    pub async fn write(&self, key: &str, text: &str) -> io::Result<()> {
        host::write(key, text).await.map_err(failure)
    }

    pub async fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        host::rename(from, to).await.map_err(failure)
    }

    pub async fn remove(&self, key: &str) -> io::Result<()> {
        host::remove(key).await.map_err(failure)
    }

    pub async fn claim(&self, key: &str) -> io::Result<Option<Claim>> {
        Ok(host::claim(key).await.map_err(failure)?.is_truthy().then(|| Claim(key.into())))
    }
}

pub async fn ask_to_open(title: &str) -> Answer<Handed> {
    match rfd::AsyncFileDialog::new().set_title(title).pick_file().await {
        Some(file) => Answer::Chosen(Handed::Bytes(file.file_name(), file.read().await)),
        None => Answer::Cancelled,
    }
}

/// The browser does its own asking, once there is something to download.
pub async fn ask_to_save(_title: &str, suggestion: &Path) -> Answer<PathBuf> {
    Answer::Chosen(suggestion.into())
}

pub fn read_dropped(file: egui::DroppedFileHandle, deliver: impl FnOnce(Result<Handed>) + Send + 'static) {
    spawn_local(async move {
        let name = file.path().to_string_lossy();
        let bytes = file.bytes_async().await.map_err(|error| anyhow!("cannot read {name}: {error}"));
        deliver(bytes.map(|bytes| Handed::Bytes(name.into(), bytes)));
    });
}

impl Write for &host::Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes).map(|()| bytes.len()).map_err(failure)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub async fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let download = host::Download::new();
    (&download).write_all(bytes)?;
    download.offer(&path.to_string_lossy()).await.map_err(failure)
}

/// The file gathers outside the program's memory, of which a browser gives only a few gigabytes.
pub async fn export(
    piece: Piece<'_>,
    settings: &Settings,
    path: &Path,
    progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), export::Error> {
    let download = host::Download::new();
    let mut out = io::BufWriter::with_capacity(8 << 20, &download);
    export::render(piece, settings, Target::Stream(&mut out), Shader::patient, progress).await?;
    out.flush()?;
    Ok(download.offer(&path.to_string_lossy()).await.map_err(failure)?)
}

/// A page cannot watch files.
pub struct Watch;

impl Watch {
    pub fn new(_: &Path, _: impl Fn() + Send + 'static) -> Result<Self> {
        Ok(Self)
    }
}

/// A page cannot read them.
pub fn load_installed_fonts(_: &mut fontdb::Database) {}
