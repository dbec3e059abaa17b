//! `demolab play`: the picture alone, from one preset or a playlist.

use std::sync::Arc;

use egui::{Key, Pos2, Ui, ViewportCommand};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use scene::Preset;

use crate::live::{Live, View};
use crate::music::{Asked, Deck, News};
use crate::ui::canvas;
use crate::{builtin, platform};

/// In seconds.
const LONGEST_FADE: f64 = 1.5;
/// The pointer seems to move while the window goes full screen.
const SETTLING: f64 = 0.7;
/// Less than this many points is a nudged desk.
const REAL_MOVEMENT: f32 = 12.0;

pub struct Playlist {
    pub presets: Vec<Preset>,
    /// Seconds for each that has no length of its own.
    pub each: f64,
    pub shuffles: bool,
    pub fps: f64,
    pub is_screensaver: bool,
    /// In a web page, which shows through where the palette is transparent, and cannot be quit.
    pub is_embedded: bool,
    pub sound: Option<Asked>,
    pub report: fn(String),
}

impl Default for Playlist {
    fn default() -> Self {
        Self {
            presets: Vec::new(),
            each: 20.0,
            shuffles: false,
            fps: 60.0,
            is_screensaver: false,
            is_embedded: false,
            sound: None,
            report: drop,
        }
    }
}

pub fn whole_gallery() -> Vec<Preset> {
    builtin::PRESETS.iter().map(|(_, preset)| preset.clone()).collect()
}

struct Act {
    preset: Arc<Preset>,
    live: Live,
    /// When its first picture came.
    since: Option<f64>,
}

pub struct Player {
    playlist: Playlist,
    deck: Deck,
    title: String,
    next: usize,
    /// The one on screen, and perhaps one that is fading in over it.
    acts: Vec<Act>,
    pointer_at_rest: Option<Pos2>,
    first_frame_time: Option<f64>,
}

impl Player {
    pub fn new(ctx: &egui::Context, mut playlist: Playlist) -> Self {
        let repainter = ctx.clone();
        let mut deck = Deck::new(Arc::new(move || repainter.request_repaint()), true);
        match playlist.sound.take() {
            Some(Asked::Tune(input)) => deck.open(async || Ok(input)),
            Some(Asked::Live(device)) => deck.listen(device),
            None => {}
        }
        let mut player = Self {
            playlist,
            deck,
            title: String::new(),
            next: 0,
            acts: Vec::new(),
            pointer_at_rest: None,
            first_frame_time: None,
        };
        player.begin_next(ctx);
        player
    }

    fn begin_next(&mut self, ctx: &egui::Context) {
        let Playlist { presets, shuffles, fps, is_embedded, .. } = &mut self.playlist;
        if presets.is_empty() {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.next %= presets.len();
        if self.next == 0 && *shuffles {
            // The one just shown stays last, so that it does not come twice running.
            let fresh = presets.len() - usize::from(!self.acts.is_empty());
            presets[..fresh].shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(platform::entropy()));
        }
        let mut live = Live::default();
        live.playback.fps_cap = *fps;
        // Whoever names a preset on the command line has asked for it. A link has not.
        if !*is_embedded {
            live.allowance = u64::MAX;
        }
        // A piece starts with its tune. Anything else joins that where it is.
        presets[self.next].length.inspect(|_| self.deck.seek(0.0));
        self.acts.push(Act { preset: Arc::new(presets[self.next].clone()), live, since: None });
        self.next += 1;
    }

    /// Takes in finished pictures. A preset that cannot run is reported and leaves the list.
    fn receive(&mut self, ctx: &egui::Context, now: f64) {
        self.acts.retain_mut(|act| {
            let too_large = act.live.refused.map(|_| "its canvas needs over 1 GB of memory".into());
            let stopped = act.live.has_just_stopped().then(|| "it stopped, through a fault in demolab".into());
            let frame = act.live.receive(ctx);
            if let Some(trouble) = too_large.or(stopped).or_else(|| frame?.code_trouble()) {
                (self.playlist.report)(format!("passed over: {:.80}: {trouble}", act.preset.name));
                self.playlist.presets.retain(|preset| *preset != *act.preset);
                self.next = self.next.saturating_sub(1);
                return false;
            }
            if act.since.is_none() && frame.is_some_and(|frame| frame.is_ready) {
                act.since = Some(now);
            }
            true
        });
        if let Some(News::Trouble(error)) = self.deck.receive() {
            (self.playlist.report)(format!("{error:#}"));
        }
        let Some(act) = self.acts.iter().rfind(|act| act.since.is_some()) else { return };
        let title = format!("{:.80} - demolab play{}", act.preset.name, self.deck.title_remark());
        if title != self.title {
            platform::set_title(ctx, &title.replace(char::is_control, " "));
            self.title = title;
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
        self.playlist.is_screensaver && is_touched || input.key_pressed(Key::Escape) || input.key_pressed(Key::Q)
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
        let (ctx, now, area) = (ui.ctx().clone(), ui.input(|input| input.time), ui.max_rect());
        if ui.input(|input| self.wants_to_quit(input)) && !self.playlist.is_embedded {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.receive(&ctx, now);
        let fade = LONGEST_FADE.min(self.playlist.each / 2.0);
        let age = |act: &Act| act.since.map_or(0.0, |since| now - since);
        if self.acts.get(1).is_some_and(|incoming| age(incoming) >= fade) {
            self.acts.remove(0);
        }
        let is_over = |act: &Act| {
            let has_ended = act.preset.length.map(|length| act.live.playhead() >= effects::ticks(length));
            has_ended.unwrap_or(age(act) >= self.playlist.each) || ui.input(|input| input.key_pressed(Key::ArrowRight))
        };
        if self.acts.is_empty() || matches!(&self.acts[..], [only] if is_over(only) && self.playlist.presets.len() > 1)
        {
            self.begin_next(&ctx);
        }

        // A piece goes round if it is alone. In a list it runs on while it fades, even past the end of the tune.
        let (length, newest) = (self.acts.last().and_then(|act| act.preset.length), self.acts.len().saturating_sub(1));
        let lap = length.map(|length| {
            0..effects::ticks(if self.playlist.presets.len() > 1 { 2.0 * scene::LATEST } else { length })
        });
        let clock = self.deck.play(Some(1.0), lap.clone());
        for (turn, act) in self.acts.iter_mut().enumerate() {
            ui.set_opacity(if turn == 0 { 1.0 } else { (age(act) / fade) as f32 });
            if turn > 0 && !self.playlist.is_embedded {
                // Also where the new picture is transparent or smaller, the old one must fade.
                ui.painter().rect_filled(area, 0.0, egui::Color32::BLACK);
            }
            canvas::picture_ui(ui, ui.scope_id().with(turn), area, act.preset.size, &mut act.live, false);
            let (preset, size) = (act.preset.clone(), canvas::canvas_size(&ctx, area, act.preset.size));
            // The pointer goes to the top effect that shows.
            let top = preset.shown().into_iter().rfind(|&place| preset.layers()[place].kind().effect().is_some());
            let (layer, is_newest) = (preset.layers()[top.unwrap_or(0)].id(), turn == newest);
            let (music, lap) = (self.deck.music(), lap.clone().filter(|_| is_newest));
            let view = View { layer, preset, size, highlight: None, music, lap, scrubs: false };
            act.live.request(&ctx, view, clock.filter(|_| is_newest));
        }
        canvas::hide_still_pointer(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, f32::from(u8::from(!self.playlist.is_embedded))]
    }
}
