//! `demolab play`: the picture alone, from one preset or a playlist.

use std::sync::Arc;

use effects::Preset;
use egui::{Key, Pos2, Ui, ViewportCommand};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::live::{Live, Scene};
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
    /// Seconds for each.
    pub each: f64,
    pub shuffles: bool,
    pub fps: f64,
    pub is_screensaver: bool,
    /// In a web page, which shows through where the palette is transparent, and cannot be quit.
    pub is_embedded: bool,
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

pub struct Show {
    playlist: Playlist,
    next: usize,
    /// The one on screen, and perhaps one that is fading in over it.
    acts: Vec<Act>,
    /// From acts that are over. Two take turns, so that no preset has to wait for a new graphics device.
    spare: Vec<Live>,
    pointer_at_rest: Option<Pos2>,
}

impl Show {
    pub fn new(ctx: &egui::Context, playlist: Playlist) -> Self {
        let mut show = Self { playlist, next: 0, acts: Vec::new(), spare: Vec::new(), pointer_at_rest: None };
        show.begin_next(ctx);
        show
    }

    fn begin_next(&mut self, ctx: &egui::Context) {
        let Playlist { presets, shuffles, fps, .. } = &mut self.playlist;
        if presets.is_empty() {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.next %= presets.len();
        if self.next == 0 && *shuffles {
            // The one just shown stays last, so that it does not come twice running.
            let fresh = presets.len() - usize::from(!self.acts.is_empty());
            presets[..fresh].shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(platform::entropy()));
        }
        let mut live = self.spare.pop().unwrap_or_default();
        (live.fps_cap, live.frame) = (*fps, None);
        live.open();
        self.acts.push(Act { preset: Arc::new(presets[self.next].clone()), live, since: None });
        self.next += 1;
    }

    /// Takes in finished pictures. A preset whose code fails is reported and leaves the list.
    fn receive(&mut self, ctx: &egui::Context, now: f64) {
        let failed = self.acts.extract_if(.., |act| {
            let Some(frame) = act.live.receive(ctx) else { return false };
            if !Arc::ptr_eq(&frame.preset, &act.preset) {
                // The last picture of the act that had this engine before.
                act.live.frame = None;
            } else if let Some((error, _)) = &frame.code_error {
                (self.playlist.report)(format!("{}: {error}", act.preset.name));
                self.playlist.presets.retain(|preset| *preset != *act.preset);
                self.next = self.next.saturating_sub(1);
                return true;
            } else if act.since.is_none() {
                act.since = Some(now);
                ctx.send_viewport_cmd(ViewportCommand::Title(format!("{} - demolab play", act.preset.name)));
            }
            false
        });
        self.spare.extend(failed.map(|act| act.live));
    }

    fn wants_to_quit(&mut self, input: &egui::InputState) -> bool {
        if input.time < SETTLING || self.pointer_at_rest.is_none() {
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

impl eframe::App for Show {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (ctx, now, area) = (ui.ctx().clone(), ui.input(|input| input.time), ui.max_rect());
        if ui.input(|input| self.wants_to_quit(input)) && !self.playlist.is_embedded {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.receive(&ctx, now);
        let fade = LONGEST_FADE.min(self.playlist.each / 2.0);
        let age = |act: &Act| act.since.map_or(0.0, |since| now - since);
        if self.acts.get(1).is_some_and(|incoming| age(incoming) >= fade) {
            self.spare.push(self.acts.remove(0).live);
        }
        let is_over = |act| age(act) >= self.playlist.each || ui.input(|input| input.key_pressed(Key::ArrowRight));
        if self.acts.is_empty() || matches!(&self.acts[..], [only] if is_over(only) && self.playlist.presets.len() > 1)
        {
            self.begin_next(&ctx);
        }

        for (layer, act) in self.acts.iter_mut().enumerate() {
            ui.set_opacity(if layer == 0 { 1.0 } else { (age(act) / fade) as f32 });
            if layer > 0 && !self.playlist.is_embedded {
                // Also where the new picture is transparent or smaller, the old one must fade.
                ui.painter().rect_filled(area, 0.0, egui::Color32::BLACK);
            }
            let size =
                canvas::picture_ui(ui, ui.scope_id().with(layer), area, act.preset.size, &mut act.live, false).size;
            act.live.request(&ctx, Scene { preset: act.preset.clone(), size, preview: None, highlight: None });
        }
        canvas::hide_still_pointer(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, f32::from(u8::from(!self.playlist.is_embedded))]
    }
}
