//! `demolab play`: the picture alone, from one preset or a playlist.

mod playlist;

use std::sync::Arc;

use effects::Param;
use egui::{Context, Key, Pos2, Ui, ViewportCommand};
use scene::{Keys, Knob, Layer, Preset};

pub use self::playlist::{Item, Playlist, whole_gallery};
use crate::live::{Live, View};
use crate::music::{Asked, BEATS_A_BAR, Deck, News};
use crate::platform;
use crate::remote::{Hand, Mappings, Order, Port, Remote};
use crate::show::{Button, Cue, Show, Transition};
use crate::ui::{Command, canvas, show_keys};
use crate::worker::Wake;

/// In seconds.
const USUAL_FADE: f64 = 1.5;
/// The pointer seems to move while the window goes full screen.
const SETTLING: f64 = 0.7;
/// Less than this many points is a nudged desk.
const REAL_MOVEMENT: f32 = 12.0;

pub struct Options {
    /// Seconds for each preset that has no length of its own.
    pub each: f64,
    /// In place of that, and of any length.
    pub bars: Option<u32>,
    pub cue: Cue,
    pub fade: Option<f64>,
    pub fps: f64,
    pub is_screensaver: bool,
    /// In a web page, which shows through where the palette is transparent, and cannot be quit.
    pub is_embedded: bool,
    pub sound: Option<Asked>,
    pub mappings: Mappings,
    pub port: Option<Port>,
    pub report: fn(String),
}

impl Default for Options {
    fn default() -> Self {
        let (bars, cue, fade, is_screensaver, is_embedded, sound, mappings, port) = Default::default();
        Self {
            each: 20.0,
            fps: 60.0,
            report: drop,
            bars,
            cue,
            fade,
            is_screensaver,
            is_embedded,
            sound,
            mappings,
            port,
        }
    }
}

/// The newest preset's turn.
struct Act {
    item: Item,
    /// The item's, with what knobs have done to it.
    preset: Arc<Preset>,
    cue: Cue,
    /// Since it began to show, and not counting pauses.
    seconds: f64,
    beats: f64,
    /// Whether its file has changed during its turn. It then stays, even if its code is broken.
    is_edited: bool,
    /// If nobody chose it, knobs stay with the one before until it shows.
    came_by_itself: bool,
}

/// With no timeline to keep them for, a knob takes the place of keys.
struct Overriding(u64);

impl Hand for Overriding {
    fn value(&self, layer: &Layer, param: &Param) -> f64 {
        layer.knob(param).at(self.0)
    }

    fn set(&mut self, layer: &mut Layer, param: &Param, value: f64) -> anyhow::Result<()> {
        layer.set_knob(param, Knob { value, keys: Keys::default(), ..layer.knob(param) });
        Ok(())
    }
}

pub struct Player {
    playlist: Playlist,
    options: Options,
    deck: Deck,
    remote: Remote,
    show: Show,
    live: Live,
    act: Option<Act>,
    title: String,
    /// So that nothing is reported on every frame.
    last_report: String,
    last_time: f64,
    pointer_at_rest: Option<Pos2>,
    first_frame_time: Option<f64>,
}

impl Player {
    pub fn new(ctx: &Context, playlist: Playlist, mut options: Options) -> Self {
        let repainter = ctx.clone();
        let wake: Wake = Arc::new(move || repainter.request_repaint());
        let (mut deck, mut remote) = (Deck::new(wake.clone(), true), Remote::new(options.mappings.clone(), wake));
        match options.sound.take() {
            Some(Asked::Tune(input)) => deck.open(async || Ok(input)),
            Some(Asked::Live(device)) => deck.listen(device),
            None => {}
        }
        remote.set_port(options.port.take());
        let (show, live, act, title, last_report, last_time, pointer_at_rest, first_frame_time) = Default::default();
        let mut player = Self {
            playlist,
            options,
            deck,
            remote,
            show,
            live,
            act,
            title,
            last_report,
            last_time,
            pointer_at_rest,
            first_frame_time,
        };
        player.live.playback.fps_cap = player.options.fps;
        player.begin(Cue::Now);
        player
    }

    /// Starts to warm up the playlist's present preset.
    fn begin(&mut self, cue: Cue) {
        let act = |item: &Item| Act {
            item: item.clone(),
            preset: item.preset.clone(),
            cue,
            seconds: 0.0,
            beats: 0.0,
            is_edited: false,
            came_by_itself: false,
        };
        self.act = self.playlist.present().map(act);
        self.show.make_way(&mut self.live);
        // Whoever names a preset on the command line has asked for it. A link has not.
        if !self.options.is_embedded {
            self.live.allowance = u64::MAX;
        }
    }

    fn report(&mut self, problem: String) {
        if problem != self.last_report {
            (self.options.report)(problem.clone());
            self.last_report = problem;
        }
    }

    /// Takes in finished pictures. A preset that cannot run is reported and leaves the list.
    fn receive(&mut self, ctx: &Context) {
        if let Some(News::Trouble(error)) = self.deck.receive() {
            self.report(format!("{error:#}"));
        }
        self.show.receive(ctx);
        let Some(act) = &mut self.act else { return };
        let too_large = self.live.refused.map(|_| "its canvas needs over 1 GB of memory".into());
        let stopped = self.live.has_just_stopped().then(|| "it stopped, through a fault in demolab".into());
        let (beats, frame) = (self.live.frame.as_ref().map(|frame| frame.beats), self.live.receive(ctx));
        let (step, elapsed) =
            (frame.zip(beats).map_or(0.0, |(frame, before)| frame.beats - before), ctx.time() - self.last_time);
        let (trouble, name) = (frame.and_then(|frame| frame.code_trouble()), format!("{:.80}", act.preset.name));
        if self.show.has_begun() && !self.live.playback.is_paused {
            // The count of beats goes back when a tune starts again.
            (act.seconds, act.beats) = (act.seconds + elapsed, act.beats + step.max(0.0));
        }
        self.last_time = ctx.time();
        match (too_large.or(stopped), trouble) {
            (None, None) => {}
            (None, Some(trouble)) if act.is_edited => self.report(format!("{name}: {trouble}")),
            (Some(trouble), _) | (_, Some(trouble)) => {
                let cue = act.cue;
                self.report(format!("passed over: {name}: {trouble}"));
                self.playlist.drop_present();
                self.begin(cue);
            }
        }
    }

    fn follow_files(&mut self) {
        self.playlist.follow_files();
        let Some((act, item)) = self.act.as_mut().zip(self.playlist.present()) else { return };
        if item.key != act.item.key {
            self.begin(self.options.cue);
        } else if !Arc::ptr_eq(&item.preset, &act.item.preset) {
            let mut preset = Preset::clone(&item.preset);
            preset.take_ids_from(&act.preset);
            (act.item, act.preset, act.is_edited) = (item.clone(), preset.into(), true);
        }
    }

    /// Keys, knobs, pads and messages.
    fn obey(&mut self, ctx: &Context) {
        let Some(act) = &mut self.act else { return };
        let (hand, is_idle) = (&mut Overriding(self.live.playhead()), !self.live.is_running());
        let seen =
            self.show.leader().and_then(Live::preset_mut).filter(|_| act.came_by_itself).unwrap_or(&mut act.preset);
        let (mut commands, mut preset) = (show_keys(ctx, true), Preset::clone(seen));
        let orders = self.remote.steer(&mut preset, hand, ctx.time(), is_idle);
        if preset != **seen {
            *seen = preset.into();
        }
        self.deck.clock = self.remote.clock();
        for order in orders {
            match order {
                Order::Pick(name) => match self.playlist.place_of(&name) {
                    Some(place) => commands.push(Command::PickNumber(place)),
                    None => self.report(format!("the playlist has no preset \"{name:.60}\"")),
                },
                Order::Press(button) => commands.push(Command::Press(button)),
                Order::Report(error) => self.report(format!("{error:#}")),
            }
        }
        for command in commands {
            match command {
                Command::PickNumber(place) if self.playlist.go_to(place) => self.begin(self.options.cue),
                Command::Press(button @ (Button::Previous | Button::Next)) if self.playlist.has_several() => {
                    self.playlist.step(if button == Button::Next { 1 } else { -1 });
                    self.begin(self.options.cue);
                }
                Command::Press(Button::Black) => self.show.is_black ^= true,
                Command::Press(Button::Hold) => self.show.is_held ^= true,
                _ => {}
            }
        }
        self.live.playback.is_paused ^= ctx.input(|input| input.key_pressed(Key::Space));
        self.show.leader().into_iter().for_each(|leader| leader.playback = self.live.playback);
    }

    /// By bars, the next one is warmed up during the last.
    fn move_on_when_due(&mut self) {
        let Some(act) = self.act.as_ref().filter(|_| self.show.has_begun() && self.playlist.has_several()) else {
            return;
        };
        let (is_due, cue) = match (self.options.bars, act.preset.length) {
            (Some(bars), _) => (act.beats >= f64::from(bars - 1) * BEATS_A_BAR + 0.5, Cue::Bar),
            (None, Some(length)) => {
                (act.seconds > 0.1 && self.live.playhead() >= effects::ticks(length), self.options.cue)
            }
            (None, None) => (act.seconds >= self.options.each, self.options.cue),
        };
        if is_due {
            self.playlist.step(1);
            self.begin(cue);
            self.act.iter_mut().for_each(|act| act.came_by_itself = true);
        }
    }

    fn request_pictures(&mut self, ctx: &Context, area: egui::Rect) {
        let Some(Act { preset, cue, .. }) = &self.act else { return };
        let fade = self.options.fade.unwrap_or(USUAL_FADE.min(self.options.each / 2.0));
        self.show.cue(ctx.time(), &mut self.live, &mut self.deck, Transition { cue: *cue, fade });
        // A piece goes round if it is alone. In a list it runs on while it fades, even past the end of the tune.
        let end = |length| effects::ticks(if self.playlist.has_several() { 2.0 * scene::LATEST } else { length });
        // The pointer goes to the top effect that shows.
        let top = preset.shown().into_iter().rfind(|&place| preset.layers()[place].kind().effect().is_some());
        let canvas = |fixed| canvas::canvas_size(ctx, area, fixed);
        let view = View {
            layer: preset.layers()[top.unwrap_or(0)].id(),
            preset: preset.clone(),
            size: canvas(preset.size),
            highlight: None,
            music: self.deck.music(),
            lap: preset.length.map(|length| 0..end(length)),
            scrubs: false,
        };
        self.show.request(ctx, (&mut self.live, view), &mut self.deck, canvas);
        let title = format!("{:.80} - demolab play{}", preset.name, self.deck.title_remark());
        if title != self.title && self.show.has_begun() {
            platform::set_title(ctx, &title.replace(char::is_control, " "));
            self.title = title;
        }
        // While it is paused, nothing else would look at the files, or at a choice that was put off.
        if self.playlist.updates.is_some() || self.remote.is_waiting() {
            ctx.request_repaint_after_secs(if self.remote.is_waiting() { 0.1 } else { 1.0 });
        }
    }

    fn wants_to_quit(&mut self, input: &egui::InputState) -> bool {
        if input.time < *self.first_frame_time.get_or_insert(input.time) + SETTLING || self.pointer_at_rest.is_none() {
            self.pointer_at_rest = input.pointer.latest_pos();
        }
        let has_moved = self
            .pointer_at_rest
            .zip(input.pointer.latest_pos())
            .is_some_and(|(rest, now)| rest.distance(now) > REAL_MOVEMENT);
        let is_touched =
            has_moved || input.pointer.any_pressed() || input.modifiers.any() || input.events.iter().any(is_key);
        self.options.is_screensaver && is_touched || input.key_pressed(Key::Escape) || input.key_pressed(Key::Q)
    }
}

fn is_key(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { pressed: true, .. } | egui::Event::Text(_))
}

impl eframe::App for Player {
    /// Streaming software captures a window that is covered, so it must go on being drawn.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().occluded == Some(true) && input.viewport().minimized != Some(true)) {
            ctx.send_viewport_cmd(ViewportCommand::RequestPaintWhileHidden);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (ctx, area) = (&ui.ctx().clone(), ui.max_rect());
        if ui.input(|input| self.wants_to_quit(input)) && !self.options.is_embedded || self.act.is_none() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.receive(ctx);
        self.follow_files();
        self.obey(ctx);
        self.move_on_when_due();
        let rect = canvas::picture_rect(ui, area, self.act.as_ref().and_then(|act| act.preset.size));
        canvas::pointer_ui(ui, ui.scope_id().with("picture"), rect, &mut self.live);
        self.request_pictures(ctx, area);
        canvas::paint_mix(ui, area, &self.show.mix(&self.live, ctx.time()), !self.options.is_embedded);
        canvas::hide_still_pointer(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, f32::from(u8::from(!self.options.is_embedded))]
    }
}
