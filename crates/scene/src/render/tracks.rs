//! A layer's parameters and palette as time goes by.

use effects::{Clock, Heard, Param, fall};
use palette::{Cycling, Table};

use super::ear::{Ear, Signals, follow};
use crate::{Knob, Layer, Motion, Period, Shape};

/// A parameter and its motion.
#[derive(Clone)]
struct Track {
    param: Param,
    knob: Knob,
    /// Counted up tick by tick, so that a new period does not make the value jump.
    turns: f64,
    /// The part of the sound that it follows, from 0 to 1.
    signal: f32,
    noise_key: u64,
}

impl Track {
    /// At a tick of the piece.
    fn value(&self, tick: u64) -> f32 {
        let added = |motion: Motion| match motion.shape.signal() {
            Some(_) => motion.depth * f64::from(self.signal),
            None => motion.depth * motion.shape.at(self.turns + motion.phase, self.noise_key),
        };
        let value =
            (self.knob.at(tick) + self.knob.motion.map_or(0.0, added)).clamp(self.param.min, self.param.max) as f32;
        if self.param.is_whole { value.round() } else { value }
    }

    fn turn(&mut self, clock: &Clock, tempo: f64) {
        let Some(Motion { shape, period, .. }) = self.knob.motion else { return };
        let rate = match period {
            Period::Seconds(seconds) => seconds.recip(),
            Period::Beats(beats) => tempo / 60.0 / beats,
        };
        // Noise never comes round again, however many turns it makes.
        self.turns += if shape == Shape::Noise { clock.sway(rate, 0.0) } else { clock.turn(rate, rate, 0.0) };
    }

    /// A wave in beats keeps to the music's count of them, if it is given one.
    fn keep_time(&mut self, count: Option<f64>) {
        if let Some((count, Motion { period: Period::Beats(beats), .. })) = count.zip(self.knob.motion) {
            self.turns = count / beats;
        }
    }

    fn hear(&mut self, levels: &[f32; 5]) {
        if let Some((motion, signal)) = self.knob.motion.and_then(|motion| Some((motion, motion.shape.signal()?))) {
            self.signal = follow(self.signal, levels[signal as usize], fall(motion.release));
        }
    }
}

#[derive(Clone)]
pub struct Tracks {
    /// The piece's ticks, and the layer's own clock, which waits for `start`.
    now: u64,
    clock: Clock,
    start: u64,
    tracks: Vec<Track>,
    values: Vec<f32>,
    table: Table,
    bands: usize,
    cycling: Cycling,
    /// In turns.
    cycled: f64,
    ear: Ear,
    heard: Heard,
    signals: Signals,
    /// In a loop, the steady tempo that its waves in beats go by.
    loop_tempo: Option<f64>,
}

impl Tracks {
    pub fn new(layer: &Layer, ear: Ear) -> Self {
        let mut tracks = Self {
            now: 0,
            clock: Clock::default(),
            start: 0,
            tracks: Vec::new(),
            values: Vec::new(),
            table: Table([palette::Color::BLACK; 256]),
            bands: 256,
            cycling: Cycling::default(),
            cycled: 0.0,
            heard: ear.at(-1),
            ear,
            signals: Signals::default(),
            loop_tempo: None,
        };
        tracks.follow(layer);
        tracks.listen();
        tracks
    }

    pub fn ear(&self) -> &Ear {
        &self.ear
    }

    /// As it would be at a tick, had it always had this layer's settings.
    pub fn replayed(&self, layer: &Layer, tick: u64) -> Self {
        let mut tracks = Self::new(layer, self.ear.clone());
        (0..tick).for_each(|_| tracks.advance());
        tracks
    }

    /// Carries on with other music, or another tempo.
    pub fn set_ear(&mut self, ear: Ear) {
        (self.heard, self.signals, self.ear) = (ear.at(self.now() as i64 - 1), Signals::default(), ear);
        self.tracks.iter_mut().for_each(|track| track.signal = 0.0);
        self.listen();
    }

    /// Takes in the present tick's sound, and brings the values up to date.
    fn listen(&mut self) {
        let heard = self.ear.at(self.now() as i64);
        let [level, bass, mid, treble] = heard.bands;
        let levels = [level, bass, mid, treble, f32::from(heard.pulses > self.heard.pulses)];
        self.signals.follow(levels, &heard);
        self.heard = heard;
        let (count, tick) = (self.count(), self.ear.piece_tick(self.now));
        for (track, value) in self.tracks.iter_mut().zip(&mut self.values).filter(|(track, _)| !track.knob.is_still()) {
            track.keep_time(count);
            track.hear(&levels);
            *value = track.value(tick);
        }
    }

    /// The music's count of beats, unless a loop has taken that over.
    fn count(&self) -> Option<f64> {
        self.loop_tempo.is_none().then_some(self.heard.beats)
    }

    /// Carries on with edited settings.
    pub fn follow(&mut self, layer: &Layer) {
        let track = |param: &Param| {
            let old = self.tracks.iter().find(|old| old.param.name == param.name && old.knob.motion.is_some());
            let (turns, signal) = old.map_or((0.0, 0.0), |old| (old.turns, old.signal));
            let noise_key =
                param.name.bytes().fold(layer.seed.into(), |key: u64, byte| key.rotate_left(7) ^ u64::from(byte));
            let mut track = Track { param: param.clone(), knob: layer.knob(param), turns, signal, noise_key };
            track.keep_time(self.count());
            track
        };
        self.tracks = layer.params().map(track).collect();
        self.values = self.tracks.iter().map(|track| track.value(self.ear.piece_tick(self.now))).collect();
        // A layer that is there all through a loop has been going since before it.
        self.start = if self.ear.lap.is_some() { 0 } else { layer.span.ticks().start };
        (self.table, self.bands, self.cycling) = (layer.palette.table(), layer.palette.bands(), layer.palette.cycling);
        // A palette at rest shows its own colours, as an export of it does.
        if !self.cycling.is_on() {
            self.cycled = 0.0;
        }
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Those of them since the layer started.
    pub fn own_ticks(&self) -> u64 {
        self.clock.tick
    }

    pub fn has_started(&self) -> bool {
        self.now >= self.start
    }

    pub fn advance(&mut self) {
        if self.has_started() {
            let tempo = self.loop_tempo.unwrap_or(self.heard.tempo);
            self.tracks.iter_mut().for_each(|track| track.turn(&self.clock, tempo));
            self.cycled += self.clock.turn(self.cycling.speed, self.cycling.speed, 0.0);
            self.clock.advance();
        }
        self.now += 1;
        self.listen();
    }

    pub fn heard(&self) -> Heard {
        self.heard
    }

    pub fn signals(&self) -> Signals {
        self.signals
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
        self.loop_tempo = Some(self.heard.tempo);
        let (mut ahead, mut sums) = (self.clone(), vec![0.0; self.values.len()]);
        let ticks = if self.tracks.iter().any(|track| !track.knob.is_still()) { length.max(1) } else { 1 };
        for _ in 0..ticks {
            sums.iter_mut().zip(&ahead.values).for_each(|(sum, &value)| *sum += f64::from(value));
            ahead.advance();
        }
        sums.into_iter().map(|sum| (sum / ticks as f64) as f32).collect()
    }
}
