use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use effects::{Preset, share};
use export::{Settings, Target};
use shader::Shader;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_time::Instant;

use super::Answer;
use crate::input::Input;
use crate::play::{self, Playlist};
use crate::work::Opening;
use crate::workbench::{Options, Workbench};

pub const HAS_FILES: bool = false;
/// A tab can close at any moment, and storage is quick.
pub const AUTOSAVE_DELAY: Duration = Duration::from_millis(30);

/// Sites on one host share their storage.
const KEY_PREFIX: &str = "demolab/";

fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

fn failure(error: JsValue) -> io::Error {
    io::Error::other(error.dyn_ref::<js_sys::Error>().map_or(format!("{error:?}"), |error| error.message().into()))
}

/// Runs a task between the page's frames.
pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F + Send + 'static) {
    spawn_local(task());
}

pub async fn sleep(time: Duration) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, time.as_millis() as i32);
    });
    _ = JsFuture::from(timer).await;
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
    let location = window().location();
    Some(location.origin().ok()? + &location.pathname().ok()?)
}

/// Named texts in the browser's local storage, each after a line with the time of writing.
#[derive(Clone)]
pub struct Store;

pub struct Claim;

impl Store {
    fn storage() -> io::Result<web_sys::Storage> {
        window()
            .local_storage()
            .map_err(failure)?
            .ok_or_else(|| io::Error::other("this browser has storage turned off"))
    }

    fn dated(key: &str) -> io::Result<(u64, String)> {
        let item = Self::storage()?
            .get_item(&format!("{KEY_PREFIX}{key}"))
            .map_err(failure)?
            .ok_or(io::ErrorKind::NotFound)?;
        let (time, text) = item.split_once('\n').unwrap_or(("", &item));
        Ok((time.parse().unwrap_or(0), text.into()))
    }

    pub fn describe(&self, key: &str) -> String {
        format!("{KEY_PREFIX}{key} in this browser's storage")
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let Ok(storage) = Self::storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0))
            .filter_map(|i| Some(storage.key(i).ok()??.strip_prefix(KEY_PREFIX)?.to_owned()));
        let mut keys: Vec<_> =
            keys.filter(|key| key.split_once('/').is_some_and(|(first, _)| first == folder)).collect();
        keys.sort_by_cached_key(|key| std::cmp::Reverse(Self::dated(key).map_or(0, |(time, _)| time)));
        keys
    }

    pub fn read(&self, key: &str) -> io::Result<Vec<u8>> {
        Self::dated(key).map(|(_, text)| text.into_bytes())
    }

    pub fn write(&self, key: &str, text: &str) -> io::Result<()> {
        Self::storage()?
            .set_item(&format!("{KEY_PREFIX}{key}"), &format!("{}\n{text}", js_sys::Date::now() as u64))
            .map_err(failure)
    }

    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.write(to, &Self::dated(from)?.1).map(|()| self.remove(from))
    }

    pub fn remove(&self, key: &str) {
        _ = Self::storage().map(|storage| storage.remove_item(&format!("{KEY_PREFIX}{key}")));
    }

    pub fn claim_new(&self, key: &str) -> Option<Claim> {
        window().session_storage().ok()??.set_item(&format!("{KEY_PREFIX}{key}"), "").ok().map(|()| Claim)
    }

    /// Tabs cannot tell which of them are alive, so each writes only to keys that it made itself.
    pub fn claim(&self, key: &str) -> Option<Claim> {
        window().session_storage().ok()??.get_item(&format!("{KEY_PREFIX}{key}")).ok()?.map(|_| Claim)
    }
}

pub async fn ask_to_open(title: &str) -> Answer<Result<Input>> {
    match rfd::AsyncFileDialog::new().set_title(title).pick_file().await {
        Some(file) => Answer::Chosen(Ok(Input::new(&file.file_name(), file.read().await))),
        None => Answer::Cancelled,
    }
}

/// The browser does its own asking, once there is something to download.
pub async fn ask_to_save(_title: &str, suggestion: &Path) -> Answer<PathBuf> {
    Answer::Chosen(suggestion.into())
}

pub fn read_dropped(file: egui::DroppedFileHandle, deliver: impl FnOnce(Result<Input>) + Send + 'static) {
    spawn_local(async move {
        let name = file.path().to_string_lossy();
        deliver(
            file.bytes_async()
                .await
                .map(|bytes| Input::new(&name, bytes))
                .map_err(|error| anyhow!("cannot read {name}: {error}")),
        );
    });
}

pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let download = || {
        let blob = web_sys::Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)))?;
        let address = web_sys::Url::create_object_url_with_blob(&blob)?;
        let link: web_sys::HtmlAnchorElement =
            window().document().ok_or(JsValue::NULL)?.create_element("a")?.unchecked_into();
        link.set_href(&address);
        link.set_download(&path.to_string_lossy());
        link.click();
        spawn_local(async move {
            sleep(Duration::from_secs(60)).await;
            _ = web_sys::Url::revoke_object_url(&address);
        });
        Ok(())
    };
    download().map_err(failure)
}

pub async fn export(
    preset: &Preset,
    settings: &Settings,
    path: &Path,
    progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), export::Error> {
    let mut bytes = Vec::new();
    export::render(preset, settings, Target::Stream(&mut bytes), Shader::default, progress).await?;
    Ok(save(path, &bytes)?)
}

/// A page cannot watch files.
pub struct Watch;

impl Watch {
    pub fn new(_: &Path, _: impl Fn() + Send + 'static) -> Result<Self> {
        Ok(Self)
    }
}

/// Starts the workbench, or with `?play` the picture alone, in the page's canvas.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        tell(&format!("demolab stopped: {panic}. Reload the page, and your work comes back."))
    }));
    spawn_local(async {
        match run().await {
            Ok(()) => tell(""),
            Err(error) => tell(&format!("{error:#}")),
        }
    });
}

/// Puts words over the page. No words clear it.
fn tell(message: &str) {
    if let Some(status) = window().document().and_then(|page| page.get_element_by_id("status")) {
        status.set_text_content(Some(message));
    }
}

async fn run() -> Result<()> {
    let location = window().location();
    let (query, fragment) = (location.search().map_err(failure)?, location.hash().map_err(failure)?);
    let linked = (fragment.len() > 1)
        .then(|| share::decode(&fragment).map_err(|error| anyhow!("The link does not open: {error}")));
    let create: eframe::AppCreator = if query.split(['?', '&', '=']).any(|word| word == "play") {
        let presets = linked.transpose()?.map_or_else(play::whole_gallery, |preset| vec![preset]);
        let playlist = Playlist { presets, is_embedded: true, report: |problem| tell(&problem), ..Playlist::default() };
        Box::new(|context| Ok(Box::new(play::Show::new(&context.egui_ctx, playlist))))
    } else {
        // A reload must bring back the visitor's edits, and not the link again.
        _ = window()
            .history()
            .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", site().as_deref()));
        let opening = linked.map(|linked| linked.map(Opening::unsaved));
        Box::new(|context| {
            Ok(Box::new(Workbench::new(&context.egui_ctx, Options { store: Store, opening, has_system_dialogs: true })))
        })
    };
    let canvas = window()
        .document()
        .and_then(|page| page.get_element_by_id("demolab"))
        .ok_or_else(|| anyhow!("the page has no canvas"))?;
    let options = eframe::WebOptions { dithering: false, ..Default::default() };
    let started = eframe::WebRunner::new().start(canvas.unchecked_into(), options, create).await;
    started.map_err(|_| anyhow!("demolab needs WebGL, which is missing or turned off in this browser."))
}
