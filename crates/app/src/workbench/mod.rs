//! The window. It passes between the work, the panels and the picture, and leaves the rules to them.

mod artwork;
mod closing;
mod code_guard;
mod commands;
mod news;
mod panels;
mod performing;
mod soundtrack;
mod start;
mod transfers;
#[cfg_attr(target_arch = "wasm32", path = "windows/web.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "windows/desktop.rs")]
mod windows;

use std::sync::Arc;

use anyhow::Result;
use egui::{Context, Event, Key, Ui, ViewportCommand, ViewportId};
use scene::{Kind, Preset};

use self::artwork::LoosePicture;
use self::closing::Closing;
use self::code_guard::CodeGuard;
use self::panels::{Desk, Panels};
use self::performing::Output;
use self::soundtrack::Soundtrack;
pub use self::start::Start;
use self::transfers::Transfers;
pub use self::windows::Windows;
use crate::live::{Frame, Live, View};
use crate::music::{Asked, Deck};
use crate::platform;
use crate::remote::Remote;
use crate::show::Show;
use crate::ui::export::{Exporter, Subject};
use crate::ui::music::Taps;
use crate::ui::studio::Chooser;
use crate::ui::{Command, canvas, dialogs, fields, gestures, notices, pressed_actions, show_keys, source, theme};
use crate::work::{Change, Files, Library, PieceId, Preferences, Work};
use crate::worker::Wake;

/// A pause this long, in seconds, ends a run of typing, nudging or turning as one step of the history.
const KEY_PAUSE: f64 = 0.7;

pub struct Workbench {
    pub work: Work,
    library: Library,
    files: Files,
    preferences: Preferences,
    live: Live,
    show: Show,
    output: Output,
    remote: Remote,
    deck: Deck,
    soundtrack: Soundtrack,
    taps: Taps,
    panels: Panels,
    exporter: Exporter,
    transfers: Transfers,
    code_guard: CodeGuard,
    closing: Closing,
    loose_picture: Option<LoosePicture>,
    chooser: Option<Chooser>,
    shows_shortcuts: bool,
    commands: Vec<Command>,
    last: LastFrame,
}

/// How things stood at the end of the frame before.
struct LastFrame {
    piece: PieceId,
    /// To go back to, if an edit makes too many keys.
    within_limits: Arc<Preset>,
    /// The effect, if there was one layer.
    lone_kind: Option<Kind>,
    preferences: Preferences,
    failure: Option<String>,
    title: String,
    was_typing: bool,
    /// Whether a command or a file has changed the work.
    was_replaced: bool,
    /// When typing or a key last changed the work, and when a knob or a message did.
    key_time: f64,
    turn_time: f64,
    /// What the window itself took.
    window_seconds: f64,
}

fn lone_kind(work: &Work) -> Option<Kind> {
    if let [only] = work.preset().layers() { Some(only.kind()) } else { None }
}

/// In the workbench, whichever window is asking.
fn is_dragging(ctx: &Context) -> bool {
    ctx.input_for(ViewportId::ROOT, |input| input.pointer.any_down())
}

fn report(ctx: &Context, result: Result<()>) {
    result.unwrap_or_else(|error| notices::error(ctx, error));
}

impl Workbench {
    pub fn new(ctx: &Context, start: Start) -> Self {
        let Start { uses_system, keeper, preferences, .. } = start;
        theme::install(ctx);
        source::provide_fonts(ctx);
        gestures::install(ctx);
        start.problems.into_iter().for_each(|problem| notices::error(ctx, problem));
        let repainter = ctx.clone();
        let wake: Wake = Arc::new(move || repainter.request_repaint());
        keeper.run(wake.clone());
        let mut work = Work::new(keeper.clone(), start.opening);
        let mut panels = Panels::new(wake.clone());
        panels.turn_to(work.preset());
        panels.is_coding = panels.selected(&mut work).code().is_some();
        let mut deck = Deck::new(wake.clone(), uses_system);
        deck.volume = preferences.volume;
        let mut remote = Remote::new(preferences.midi.clone(), wake.clone());
        remote.mappings.is_on |= start.uses_midi;
        remote.set_port(start.port);
        let mut workbench = Self {
            last: LastFrame {
                piece: work.piece(),
                within_limits: work.shared(),
                lone_kind: lone_kind(&work),
                preferences: preferences.clone(),
                failure: None,
                title: String::new(),
                was_typing: false,
                was_replaced: false,
                key_time: f64::NEG_INFINITY,
                turn_time: f64::NEG_INFINITY,
                window_seconds: 0.0,
            },
            code_guard: CodeGuard::new(start.restored_code, work.preset()),
            work,
            library: Library::new(start.store, keeper, wake.clone()),
            files: Files::new(wake.clone()),
            preferences,
            live: Live::default(),
            show: Show::default(),
            output: Output { is_open: start.has_output, ..Output::default() },
            remote,
            deck,
            soundtrack: Soundtrack::default(),
            taps: Taps::default(),
            panels,
            exporter: Exporter::new(wake),
            transfers: Transfers::new(ctx, uses_system),
            closing: Closing::default(),
            loose_picture: None,
            chooser: None,
            shows_shortcuts: false,
            commands: Vec::new(),
        };
        match start.sound {
            Some(Asked::Tune(input)) => workbench.open_tune(input),
            Some(Asked::Live(device)) => workbench.listen(device),
            None => workbench.recall_tune(),
        }
        workbench
    }

    /// The picture on screen.
    pub fn frame(&self) -> Option<&Frame> {
        self.live.frame.as_ref()
    }

    /// The frames that an audience sees, with their shares.
    pub fn mix(&self, now: f64) -> Vec<(&Frame, f32)> {
        let mix = self.show.mix(&self.live, now).into_iter();
        mix.filter_map(|(live, share)| Some((live.frame.as_ref()?, share))).collect()
    }

    pub fn deck(&self) -> &Deck {
        &self.deck
    }

    /// What closes the window from another thread, with all work kept.
    pub fn terminator(&self, ctx: &Context) -> impl Fn() + Send + use<> {
        self.closing.terminator(ctx)
    }

    fn receive_pictures(&mut self, ctx: &Context) {
        self.show.receive(ctx);
        if let Some(frame) = self.live.receive(ctx) {
            self.panels.stats.record(ctx.time(), frame, self.last.window_seconds);
            self.code_guard.follow(self.work.preset(), Some(frame), &mut self.library);
        }
        if self.live.playback.is_paused {
            self.panels.stats.interrupt();
        }
        if self.live.has_just_stopped() {
            notices::error(
                ctx,
                "The picture stopped, through a fault in demolab. Your work is kept. Restart tries again.",
            );
        }
    }

    /// Reads the keys, and has fields hand over their values before anything acts on the work.
    fn take_input(&mut self, ctx: &Context) {
        // A new gesture is a new step, even hard on the heels of typing.
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.last.key_time = f64::NEG_INFINITY;
            self.work.settle();
        }
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.library.mark_stale();
        }
        if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        self.exporter.close_on_escape(ctx, self.last.was_typing);
        self.commands.extend(pressed_actions(ctx).into_iter().map(Command::Do));
        self.commands.extend(show_keys(ctx, self.is_performing()));
        if self.remote.learning().is_some() && ctx.input_mut(|input| input.consume_key(Default::default(), Key::Escape))
        {
            self.commands.push(Command::Learn(None));
        }
        report(ctx, self.take_handed(ctx));
        if !self.commands.is_empty() || ctx.input(|input| input.events.contains(&Event::WindowFocused(false))) {
            fields::commit(ctx);
        }
    }

    /// The picture has the output's size, or else while the export dialog is open, the export's.
    fn fixed_size(&self) -> Option<effects::Size> {
        let preset = self.work.preset();
        match self.output.size() {
            None if self.exporter.is_open => Some(self.exporter.size(&self.preferences.export, preset)),
            of_output => preset.size.or(of_output),
        }
    }

    fn export_subject(&mut self) -> Subject {
        Subject { preset: self.work.shared(), tune: self.deck.tune().cloned(), is_listening: self.deck.is_listening() }
    }

    fn controls_ui(&mut self, ui: &mut Ui) {
        let (ctx, fixed_size) = (&ui.ctx().clone(), self.fixed_size());
        let Self { work, live, deck, library, remote, show, commands, .. } = self;
        let (site, has_output) = (&mut self.preferences.site, self.output.is_open);
        self.panels
            .ui(ui, &mut Desk { work, live, deck, library, site, remote, show, has_output, fixed_size, commands });
        self.live_panel_ui(ctx);
        let subject = self.export_subject();
        let kept = (&mut self.preferences.export, &mut self.preferences.has_atlas);
        self.exporter.ui(ctx, kept, &subject, &mut self.commands);
        self.shows_shortcuts = self.shows_shortcuts && dialogs::shortcuts_ui(ctx);
        self.transfers.ui();
        report(ctx, self.loose_picture_ui(ctx));
        report(ctx, self.chooser_ui(ctx));
        if let Some(takes_file) = self.work.has_conflict().then(|| dialogs::conflict_ui(ctx)).flatten() {
            report(ctx, self.work.resolve_conflict(takes_file));
        }
        self.closing.ui(ctx, &self.work, self.exporter.is_running());
        self.last.was_typing = ctx.text_edit_focused();
    }

    /// Carries out commands, and takes in what finished in the background.
    fn act_on_all(&mut self, ctx: &Context) {
        let before = self.work.shared();
        for command in std::mem::take(&mut self.commands) {
            report(ctx, self.run(ctx, command));
            ctx.request_repaint();
        }
        self.transfers
            .receive()
            .into_iter()
            .for_each(|arrival| report(ctx, arrival.and_then(|arrival| self.take_arrival(ctx, arrival))));
        self.library.receive().into_iter().for_each(|news| report(ctx, self.take_library_news(ctx, news)));
        self.files.follow(&self.work).into_iter().for_each(|news| report(ctx, self.take_file_news(ctx, news)));
        if !Arc::ptr_eq(&before, &self.work.shared()) {
            self.last.was_replaced = true;
            ctx.request_repaint();
        }
    }

    /// Ends a step of the history once a drag, or a run of keys, is over.
    fn settle(&mut self, ctx: &Context, was_changed: bool) {
        let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        if was_changed && ctx.input(|input| input.events.iter().any(is_key) || !input.keys_down.is_empty()) {
            self.last.key_time = ctx.time();
        }
        // Messages may come without end, and must not make one step of all that is typed meanwhile.
        let since = if self.last.key_time.is_finite() { self.last.key_time } else { self.last.turn_time };
        let pause_left = since + KEY_PAUSE - ctx.time();
        if pause_left > 0.0 {
            ctx.request_repaint_after_secs(pause_left as f32);
        } else if !is_dragging(ctx) {
            self.last.key_time = f64::NEG_INFINITY;
            self.work.settle();
        }
    }

    /// Keeps everything that changed, and says so if that fails.
    fn keep(&mut self, ctx: &Context) {
        const UNKEPT: &str = "Your work cannot be kept";
        self.work.keep();
        let failure = self.work.keeper().failure();
        if failure != self.last.failure {
            notices::withdraw(ctx, UNKEPT);
            failure.iter().for_each(|cause| notices::error(ctx, format!("{UNKEPT} {cause}. Use Save.")));
            self.last.failure = failure;
        }
        if self.preferences != self.last.preferences && !is_dragging(ctx) {
            self.library.change(Change::KeepPreferences(self.preferences.clone()));
            self.last.preferences = self.preferences.clone();
        }
        let (edited, listening) = (if self.work.is_edited() { " *" } else { "" }, self.deck.title_remark());
        let title = format!("{:.80}{edited} - demolab{listening}", self.work.preset().name);
        if title != self.last.title {
            platform::set_title(ctx, &title.replace(char::is_control, " "));
            self.last.title = title;
        }
    }

    fn request_picture(&mut self, ctx: &Context) {
        let is_other_work = std::mem::replace(&mut self.last.piece, self.work.piece()) != self.work.piece();
        let kinds = std::mem::replace(&mut self.last.lone_kind, lone_kind(&self.work)).zip(self.last.lone_kind);
        if is_other_work {
            self.exporter.turn_to_other_work();
            self.panels.turn_to(self.work.preset());
        }
        if is_other_work && (self.is_performing() || !self.show.has_begun()) {
            self.show.make_way(&mut self.live);
        } else if is_other_work {
            self.recall_tune();
            // A piece with a length has a beginning. Any other joins the tune where it is.
            self.work.preset().length.inspect(|_| self.deck.seek(0.0));
        }
        self.cue_work(ctx);
        report(ctx, self.follow_music(ctx));
        let has_other_effect = !is_other_work && kinds.is_some_and(|(before, now)| before != now);
        if has_other_effect || is_other_work && self.show.has_begun() {
            self.live.open();
        }
        let (place, mut preset) =
            (self.panels.layers.place(self.work.preset()), self.code_guard.safe(self.work.shared()));
        // What is merely pointed at is not for an audience.
        let is_private = !is_other_work && (!self.output.is_open || self.show.is_held);
        if let Some(palette) = self.panels.preview.palette.clone().filter(|_| is_private) {
            Arc::make_mut(&mut preset).layers_mut()[place].palette = palette;
        }
        let size = canvas::canvas_size(ctx, self.panels.picture_area, self.fixed_size());
        let (lap, scrubs) = (self.panels.timeline.lap(&preset), self.panels.timeline.scrubs(&preset));
        let (layer, highlight, music) = (preset.layers()[place].id(), self.panels.preview.highlight, self.deck.music());
        let (view, area) = (View { layer, preset, size, highlight, music, lap, scrubs }, self.panels.picture_area);
        let canvas = |own: Option<_>| canvas::canvas_size(ctx, area, own.or(self.output.size()));
        self.show.request(ctx, (&mut self.live, view), &mut self.deck, canvas);
    }

    /// All that follows from a frame's input. The output calls it too, since the workbench may be hidden.
    fn carry_on(&mut self, ctx: &Context, was_changed: bool) {
        self.steer(ctx);
        if let Err(error) = self.work.preset().check_keys() {
            self.work.document.preset = Preset::clone(&self.last.within_limits);
            notices::error(ctx, error);
        }
        self.act_on_all(ctx);
        self.settle(ctx, was_changed);
        self.keep(ctx);
        self.request_picture(ctx);
        self.last.within_limits = self.work.shared();
    }

    fn window_ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        if ctx.cumulative_pass_nr() == 0 {
            fit_screen(ctx);
        }
        // What a drag had hold of may be gone.
        if std::mem::take(&mut self.last.was_replaced) {
            ctx.stop_dragging();
        }
        self.take_input(ctx);
        let before = self.work.shared();
        self.controls_ui(ui);
        self.carry_on(ctx, *self.work.preset() != *before);
    }
}

/// On a small screen, leaves room for the title bar and the desktop's own panels.
fn fit_screen(ctx: &Context) {
    const MARGIN: f32 = 72.0;
    let (screen, window) = (ctx.input(|input| input.viewport().monitor_size), ctx.content_rect().size());
    if let Some(screen) = screen.filter(|screen| platform::IS_DESKTOP && window.y > screen.y - MARGIN) {
        ctx.send_viewport_cmd(ViewportCommand::InnerSize(egui::vec2(window.x, screen.y - MARGIN)));
    }
}

impl eframe::App for Workbench {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.exporter.receive(ctx);
        self.closing.follow(ctx, &mut self.work, self.exporter.is_running());
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.last.window_seconds = frame.info().cpu_usage.unwrap_or(0.0).into();
        self.receive_pictures(ui.ctx());
        self.window_ui(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        if self.panels.is_full_screen { egui::Color32::BLACK } else { theme::PANEL }.to_normalized_gamma_f32()
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.code_guard.follow(self.work.preset(), None, &mut self.library);
        self.library.finish();
        self.work.keep();
        platform::before_exit(self.work.keeper().close());
    }
}
