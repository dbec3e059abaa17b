//! The window: it holds the work and the panels, and passes between them.

mod commands;
mod files;
mod layout;

use std::sync::Arc;

use anyhow::Result;
use effects::{Preset, Size};
use egui::{Context, Event, Ui, ViewportCommand};

use self::files::Files;
use self::layout::Layout;
use crate::builtin;
use crate::live::{Frame, Live, Scene};
use crate::platform::Store;
use crate::ui::editor::Editor;
use crate::ui::export::Exporter;
use crate::ui::gallery::Gallery;
use crate::ui::stats::Stats;
use crate::ui::studio::{Studio, Wishes};
use crate::ui::{Command, dialogs, notices, pressed_actions, theme};
use crate::work::{Autosave, Disk, Document, Library, Opening, Preferences};

/// A pause this long, in seconds, ends a run of typing or nudging as one step of the history.
const KEY_PAUSE: f64 = 0.7;
/// Exists from restoring work with code until that code has run. If it is found, the code ended the last start.
const STARTING_CODE: &str = "starting-code";

pub struct Options {
    pub store: Store,
    /// What to open in place of the latest work, or why that cannot be opened.
    pub opening: Option<Result<Opening>>,
    pub has_system_dialogs: bool,
}

pub struct Workbench {
    pub document: Document,
    store: Store,
    autosave: Autosave,
    disk: Disk,
    library: Library,
    files: Files,
    preferences: Preferences,
    kept_preferences: Preferences,
    /// Code that is not run until it is edited, because it may have crashed the graphics driver.
    held_code: Option<String>,
    is_starting_code: bool,
    last_key_time: f64,
    title: String,

    live: Live,
    canvas_size: Size,
    /// The index that the pointer is on in the picture.
    pointed: Option<u8>,
    wishes: Wishes,

    layout: Layout,
    gallery: Gallery,
    studio: Studio,
    editor: Editor,
    exporter: Exporter,
    stats: Stats,
    commands: Vec<Command>,
}

impl Workbench {
    pub fn new(ctx: &Context, Options { store, opening, has_system_dialogs }: Options) -> Self {
        theme::install(ctx);
        let mut autosave = Autosave::new(store.clone(), ctx.clone());
        let mut problems = Vec::new();
        let asked = opening.and_then(|opening| opening.map_err(|error| problems.push(format!("{error:#}"))).ok());
        let restored = asked.is_none().then(|| autosave.restore(&mut problems)).flatten();
        let restored_code = restored.as_ref().and_then(|opening| opening.preset.code()).map(str::to_owned);
        let held_code = restored_code.clone().filter(|_| store.read(STARTING_CODE).is_ok());
        problems.extend(
            held_code
                .as_ref()
                .map(|_| "The last start ended while running this code, so it waits until you edit it.".into()),
        );
        problems.into_iter().for_each(|problem| notices::error(ctx, problem));
        let is_starting_code = restored_code.is_some() && store.write(STARTING_CODE, "").is_ok();

        let first = || Opening::untouched(builtin::preset("fire").expect("fire is built in"));
        let is_only_copy = asked.as_ref().is_some_and(|asked| asked.preset != *asked.origin.saved);
        let opening = asked.or(restored).unwrap_or_else(first);
        let has_code = opening.preset.code().is_some();
        let mut document = Document::new(opening);
        if !is_only_copy {
            autosave.skip(&mut document);
        }
        let preferences = Preferences::load(&store);
        Self {
            document,
            library: Library::new(store.clone(), autosave.writer(), ctx.clone()),
            store,
            autosave,
            disk: Disk::default(),
            files: Files::new(has_system_dialogs),
            kept_preferences: preferences.clone(),
            preferences,
            held_code,
            is_starting_code,
            last_key_time: f64::NEG_INFINITY,
            title: String::new(),
            live: Live::default(),
            canvas_size: Size::default(),
            pointed: None,
            wishes: Wishes::default(),
            layout: Layout::new(has_code),
            gallery: Gallery::new(ctx),
            studio: Studio::default(),
            editor: Editor::default(),
            exporter: Exporter::default(),
            stats: Stats::default(),
            commands: Vec::new(),
        }
    }

    /// The picture on screen.
    pub fn frame(&self) -> Option<&Frame> {
        self.live.frame.as_ref()
    }

    /// Takes in what finished in the background since the last frame.
    fn receive(&mut self, ctx: &Context, window_seconds: f64) {
        let is_paused = self.live.is_paused;
        if let Some(frame) = self.live.receive(ctx) {
            self.stats.record(ctx.time(), frame, window_seconds);
            if frame.preset.code() == self.document.preset.code() && std::mem::take(&mut self.is_starting_code) {
                self.store.remove(STARTING_CODE);
            }
        }
        if is_paused {
            self.stats.interrupt();
        }
        self.library.receive();
        // Another window may have changed the gallery meanwhile.
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.library.reload();
        }
        const STALE: &str = "The file changed, but does not open";
        if let Some(reading) = self.disk.follow(ctx, &mut self.document) {
            notices::withdraw(ctx, STALE);
            reading.unwrap_or_else(|error| notices::error(ctx, error.context(STALE)));
        }
    }

    fn dialogs_ui(&mut self, ctx: &Context) {
        self.exporter.ui(ctx, &mut self.preferences.export, &self.document.preset, &mut self.commands);
        self.layout.shows_shortcuts = self.layout.shows_shortcuts && dialogs::shortcuts_ui(ctx);
        if let Some(takes_file) = self.disk.conflict.as_ref().and_then(|_| dialogs::conflict_ui(ctx)) {
            self.disk.resolve(&mut self.document, takes_file).unwrap_or_else(|error| notices::error(ctx, error));
        }
    }

    /// Turns finished gestures into history, and keeps everything that changed.
    fn keep(&mut self, ctx: &Context, was_changed: bool) {
        let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        let (is_dragging, has_keys) = ctx
            .input(|input| (input.pointer.any_down(), input.events.iter().any(is_key) || !input.keys_down.is_empty()));
        if was_changed && has_keys {
            self.last_key_time = ctx.time();
        }
        let pause_left = self.last_key_time + KEY_PAUSE - ctx.time();
        if pause_left > 0.0 {
            ctx.request_repaint_after_secs(pause_left as f32);
        } else if !is_dragging {
            self.document.settle();
        }
        self.autosave.follow(&mut self.document);
        const UNKEPT: &str = "Your work cannot be kept";
        if let Some(news) = self.autosave.news() {
            notices::withdraw(ctx, UNKEPT);
            news.unwrap_or_else(|cause| notices::error(ctx, format!("{UNKEPT} {cause}. Use Save.")));
        }
        if self.preferences != self.kept_preferences && !is_dragging {
            self.preferences.keep(&self.store);
            self.kept_preferences = self.preferences.clone();
        }
        let title =
            format!("{:.80}{} - demolab", self.document.preset.name, if self.document.is_edited() { " *" } else { "" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.replace(char::is_control, " ")));
            self.title = title;
        }
    }

    fn playing_preset(&mut self) -> Arc<Preset> {
        let mut preset = self.document.shared();
        if self.held_code.is_some() && preset.code() == self.held_code.as_deref() {
            _ = Arc::make_mut(&mut preset).set_code(None);
        }
        preset
    }
}

impl eframe::App for Workbench {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.receive(&ctx, frame.info().cpu_usage.unwrap_or(0.0).into());
        // A new gesture is a new step, even hard on the heels of typing.
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.last_key_time = f64::NEG_INFINITY;
            self.document.settle();
        }
        if !self.files.is_asking() && self.disk.conflict.is_none() {
            self.commands.extend(pressed_actions(&ctx).into_iter().map(Command::Do));
        }
        self.take_pasted(&ctx);
        let before = self.document.shared();
        self.panels_ui(ui);
        self.dialogs_ui(&ctx);
        let was_changed = self.document.preset != *before;

        self.follow_files(&ctx);
        for command in std::mem::take(&mut self.commands) {
            self.run(&ctx, command).unwrap_or_else(|error| notices::error(&ctx, error));
            ctx.request_repaint();
        }
        self.keep(&ctx, was_changed);
        if self.document.preset.effect != before.effect || self.document.preset.seed != before.seed {
            self.live.open();
        }
        let Wishes { preview, highlight } = std::mem::take(&mut self.wishes);
        let scene = Scene { preset: self.playing_preset(), size: self.canvas_size, preview, highlight };
        self.live.request(&ctx, scene);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        if self.layout.is_full_screen { egui::Color32::BLACK } else { theme::PANEL }.to_normalized_gamma_f32()
    }
}
