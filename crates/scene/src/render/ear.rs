//! What the layers hear.

use std::sync::Arc;

use effects::{Heard, Music, USUAL_TEMPO, fall, seconds, ticks};

use crate::motion::USUAL_RELEASE;

/// The stretch of the music that a loop plays over and over, in ticks.
#[derive(Clone, Copy, PartialEq)]
pub struct Lap {
    /// Where it starts in the music, and a tick of the picture at which it starts.
    pub first: u64,
    pub start: u64,
    pub length: u64,
}

#[derive(Clone, Default)]
pub struct Ear {
    pub music: Option<Arc<dyn Music>>,
    /// The preset's.
    pub tempo: Option<f64>,
    pub length: Option<f64>,
    pub lap: Option<Lap>,
}

impl Ear {
    /// Where in the piece a tick is. A loop goes over its stretch of the keys again and again, as of the music.
    pub fn piece_tick(&self, tick: u64) -> u64 {
        self.lap.map_or(tick, |Lap { first, start, length }| {
            first + (tick as i64 - start as i64).rem_euclid(length as i64) as u64
        })
    }

    /// From 0 to 1, over a loop or the piece. With neither it takes as long as an export usually does.
    pub fn phase(&self, tick: u64) -> f32 {
        let (first, length) = self.lap.map_or((0, ticks(self.length.unwrap_or(4.0))), |lap| (lap.first, lap.length));
        ((self.piece_tick(tick) - first) % length) as f32 / length as f32
    }

    pub fn at(&self, tick: i64) -> Heard {
        let tempo = self.tempo.unwrap_or(USUAL_TEMPO);
        let Some(Lap { first, start, length }) = self.lap else {
            return self
                .music
                .as_ref()
                .map_or_else(|| Heard::silence(tick as f64, tempo), |music| music.at(tick, self.tempo));
        };
        let (first, since, ticks) = (first as i64, tick - start as i64, length as i64);
        let in_lap = |tick: i64| match &self.music {
            Some(music) => music.at(first + tick, self.tempo),
            // The tempo is bent, so that a whole number of beats fits.
            None => Heard::silence(
                (first + tick) as f64,
                (tempo * seconds(length) / 60.0).round().max(1.0) * 60.0 / seconds(length),
            ),
        };
        let (mut heard, [before, last]) = (in_lap(since.rem_euclid(ticks)), [-1, ticks - 1].map(in_lap));
        heard.pulses += since.div_euclid(ticks) * (last.pulses - before.pulses);
        heard
    }
}

/// The sound as code and meters have it: each part rises at once, and falls in the usual time.
#[derive(Clone, Copy, Debug)]
pub struct Signals {
    /// In the order of [`effects::Signal`].
    pub levels: [f32; 5],
    pub spectrum: [f32; effects::SPECTRUM_BANDS],
    /// Each band's amplitude, added up over all the ticks so far.
    pub spectrum_sum: [f32; effects::SPECTRUM_BANDS],
}

impl Default for Signals {
    fn default() -> Self {
        Self { levels: [0.0; 5], spectrum: [0.0; _], spectrum_sum: [0.0; _] }
    }
}

impl Signals {
    /// About what a band's level, which is in decibels, is as a share of full scale.
    pub fn amplitude(level: f32) -> f32 {
        0.25 * (level * level) * (level * level)
    }

    pub(super) fn follow(&mut self, levels: [f32; 5], heard: &Heard) {
        let fall = fall(USUAL_RELEASE);
        let all = self.levels.iter_mut().zip(levels).chain(self.spectrum.iter_mut().zip(heard.spectrum));
        all.for_each(|(signal, now)| *signal = follow(*signal, now, fall));
        self.spectrum_sum.iter_mut().zip(heard.spectrum).for_each(|(sum, level)| *sum += Self::amplitude(level));
    }
}

/// A signal one tick on.
pub fn follow(signal: f32, now: f32, fall: f32) -> f32 {
    // Very small floats are slow.
    now.max(if signal > 1e-4 { signal * fall } else { 0.0 })
}
