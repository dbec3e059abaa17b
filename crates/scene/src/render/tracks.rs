//! A layer's parameters and palette as time goes by.

use effects::{Clock, Param};
use palette::{Cycling, Table};

use crate::{Knob, Layer, Motion, Shape};

/// A parameter and its motion.
#[derive(Clone)]
struct Track {
    param: Param,
    knob: Knob,
    /// Counted up tick by tick, so that a new period does not make the value jump.
    turns: f64,
    noise_key: u64,
}

impl Track {
    fn value(&self) -> f32 {
        let swing = self.knob.motion.map_or(0.0, |m| m.depth * m.shape.at(self.turns + m.phase, self.noise_key));
        let value = (self.knob.value + swing).clamp(self.param.min, self.param.max) as f32;
        if self.param.is_whole { value.round() } else { value }
    }

    fn advance(&mut self, clock: &Clock) {
        let Some(Motion { shape, period, .. }) = self.knob.motion else { return };
        // Noise never comes round again, however many turns it makes.
        self.turns += match shape {
            Shape::Noise => clock.sway(period.recip(), 0.0),
            _ => clock.turn(period.recip(), period.recip(), 0.0),
        };
    }
}

pub struct Tracks {
    clock: Clock,
    tracks: Vec<Track>,
    values: Vec<f32>,
    table: Table,
    bands: usize,
    cycling: Cycling,
    /// In turns.
    cycled: f64,
}

impl Tracks {
    pub fn new(layer: &Layer) -> Self {
        let (clock, table) = (Clock::default(), Table([palette::Color::BLACK; 256]));
        let mut tracks = Self {
            clock,
            tracks: Vec::new(),
            values: Vec::new(),
            table,
            bands: 256,
            cycling: Cycling::default(),
            cycled: 0.0,
        };
        tracks.follow(layer);
        tracks
    }

    /// Carries on with edited settings.
    pub fn follow(&mut self, layer: &Layer) {
        let track = |param: &Param| {
            let old = self.tracks.iter().find(|old| old.param.name == param.name && old.knob.motion.is_some());
            let noise_key =
                param.name.bytes().fold(layer.seed.into(), |key: u64, byte| key.rotate_left(7) ^ u64::from(byte));
            Track { param: param.clone(), knob: layer.knob(param), turns: old.map_or(0.0, |old| old.turns), noise_key }
        };
        self.tracks = layer.params().map(track).collect();
        self.values = self.tracks.iter().map(Track::value).collect();
        (self.table, self.bands, self.cycling) = (layer.palette.table(), layer.palette.bands(), layer.palette.cycling);
        // A palette at rest shows its own colours, as an export of it does.
        if !self.cycling.is_on() {
            self.cycled = 0.0;
        }
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.clock.tick
    }

    pub fn advance(&mut self) {
        for (track, value) in
            self.tracks.iter_mut().zip(&mut self.values).filter(|(track, _)| track.knob.motion.is_some())
        {
            track.advance(&self.clock);
            *value = track.value();
        }
        self.cycled += self.clock.turn(self.cycling.speed, self.cycling.speed, 0.0);
        self.clock.advance();
    }

    /// The present values, in the order of [`Layer::params`].
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn named_values(&self) -> impl Iterator<Item = (&Param, f32)> {
        self.tracks.iter().map(|track| &track.param).zip(self.values.iter().copied())
    }

    /// The present colours, cycling included.
    pub fn table(&self) -> Table {
        if self.cycled == 0.0 { self.table.clone() } else { self.cycling.apply(&self.table, self.bands, self.cycled) }
    }

    /// From now on, bends every rate so that it comes round in `length` ticks. Returns each value's mean over those.
    pub fn close_loop(&mut self, length: u64) -> Vec<f32> {
        self.clock.close_loop(length);
        let mean = |track: &Track| {
            let (mut track, mut clock, mut sum) = (track.clone(), self.clock, 0.0);
            let ticks = if track.knob.motion.is_some() { length.max(1) } else { 1 };
            for _ in 0..ticks {
                sum += f64::from(track.value());
                track.advance(&clock);
                clock.advance();
            }
            (sum / ticks as f64) as f32
        };
        self.tracks.iter().map(mean).collect()
    }
}
