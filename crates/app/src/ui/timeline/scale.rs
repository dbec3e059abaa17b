//! Where a tick is on the screen, and which ticks things snap to.

use egui::{Rangef, Ui};

/// In points.
const WIDEST_TICK: f64 = 24.0;
const CLOSEST_LINES: f32 = 9.0;
const PULL: f32 = 7.0;

/// The part of the piece that is in view, as shares of it.
#[derive(Clone, Copy)]
pub struct Zoom {
    pub left: f64,
    pub width: f64,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { left: 0.0, width: 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Scale {
    pub across: Rangef,
    /// The ticks in the piece.
    pub extent: u64,
    pub zoom: Zoom,
}

impl Scale {
    pub fn points_a_tick(&self) -> f64 {
        f64::from(self.across.span()) / (self.zoom.width * self.extent as f64)
    }

    pub fn x(&self, tick: u64) -> f32 {
        self.across.min + ((tick as f64 - self.zoom.left * self.extent as f64) * self.points_a_tick()) as f32
    }

    /// The nearest within the piece.
    pub fn tick(&self, x: f32) -> u64 {
        let tick = self.zoom.left * self.extent as f64 + f64::from(x - self.across.min) / self.points_a_tick();
        (tick.round() as u64).min(self.extent)
    }

    pub fn shows(&self, tick: u64) -> bool {
        self.across.expand(1.0).contains(self.x(tick))
    }

    /// Closer by a `factor`, with what is at `x` staying there.
    pub fn zoom_by(&mut self, factor: f64, x: f32) {
        let share = f64::from(((x - self.across.min) / self.across.span()).clamp(0.0, 1.0));
        let width = (self.zoom.width / factor.min(WIDEST_TICK / self.points_a_tick())).min(1.0);
        self.zoom = Zoom { left: self.zoom.left + share * (self.zoom.width - width), width };
        self.scroll_by(0.0);
    }

    pub fn scroll_by(&mut self, points: f32) {
        let by = f64::from(points / self.across.span()) * self.zoom.width;
        self.zoom.left = (self.zoom.left + by).clamp(0.0, 1.0 - self.zoom.width);
    }
}

pub struct Line {
    pub tick: u64,
    /// Whether it is one of every four beats or more.
    pub is_strong: bool,
}

/// The beats in view: only some where they are close, and their halves and quarters where there is room.
pub struct Grid {
    pub lines: Vec<Line>,
    pub snaps: bool,
}

impl Grid {
    pub fn new(scale: &Scale, beats: &[u64], snaps: bool) -> Self {
        let gap = if let [first, .., last] = *beats {
            (scale.x(last) - scale.x(first)) / (beats.len() - 1) as f32
        } else {
            0.0
        };
        let stride = ((CLOSEST_LINES / gap.max(0.01)).ceil() as usize).next_power_of_two();
        let parts = [4, 2].into_iter().find(|&parts| gap >= 3.0 * CLOSEST_LINES * parts as f32).unwrap_or(1);
        let lines = beats.iter().enumerate().step_by(stride).flat_map(|(number, &beat)| {
            let length = beats.get(number + 1).map_or(0, |next| next - beat);
            (0..parts).map(move |part| Line {
                tick: beat + (length * part + parts / 2) / parts,
                is_strong: part == 0 && number % (4 * stride) == 0,
            })
        });
        Self { lines: lines.filter(|line| scale.shows(line.tick)).collect(), snaps }
    }

    /// The tick at `x`, or a line's if one is near and Alt is not held.
    pub fn snapped(&self, ui: &Ui, scale: &Scale, x: f32) -> u64 {
        let distance = |tick: &u64| (scale.x(*tick) - x).abs();
        let nearest = self.lines.iter().map(|line| line.tick).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let snaps = self.snaps && !ui.input(|input| input.modifiers.alt);
        nearest.filter(|tick| snaps && distance(tick) <= PULL).unwrap_or(scale.tick(x))
    }
}
