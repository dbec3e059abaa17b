//! Sound, as a picture knows it.

use crate::TICKS_PER_SECOND;

pub const SPECTRUM_BANDS: usize = 64;
/// In beats a minute.
pub const USUAL_TEMPO: f64 = 120.0;

/// The sound at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    /// The level, bass, middle and treble, from 0 to 1.
    pub bands: [f32; 4],
    /// From low notes to high on a log scale, from 0 to 1.
    pub spectrum: [f32; SPECTRUM_BANDS],
    /// It rises by one on the tick of each beat.
    pub pulses: i64,
    /// How many beats have gone by at the tempo, which goes on through silence.
    pub beats: f64,
    /// In beats a minute.
    pub tempo: f64,
}

impl Heard {
    /// With a steady beat from time 0.
    pub fn silence(tick: f64, tempo: f64) -> Self {
        let beats = |tick: f64| tick * tempo / 60.0 / TICKS_PER_SECOND;
        let pulses = beats(tick + 0.499).floor() as i64;
        Self { bands: [0.0; 4], spectrum: [0.0; SPECTRUM_BANDS], pulses, beats: beats(tick), tempo }
    }
}

/// A tune, or live sound.
pub trait Music: Send + Sync {
    /// `tempo` is the preset's, if it has one.
    fn at(&self, tick: i64, tempo: Option<f64>) -> Heard;
}

/// Something in the sound that a parameter can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Level,
    Bass,
    Mid,
    Treble,
    Beat,
}

/// What is left after one tick of a signal that falls to a tenth in `release` seconds.
pub fn fall(release: f64) -> f32 {
    libm::exp10(-1.0 / (release * TICKS_PER_SECOND)) as f32
}

/// A part of how an effect or a filter moves to music, unless someone has other ideas.
#[derive(Clone, Copy, Debug)]
pub enum Reaction {
    /// The signal adds `depth` to the parameter.
    Follow {
        param: &'static str,
        signal: Signal,
        depth: f64,
        release: f64,
    },
    Set {
        param: &'static str,
        value: f64,
    },
}

impl Reaction {
    pub const fn follow(param: &'static str, signal: Signal, depth: f64, release: f64) -> Self {
        Self::Follow { param, signal, depth, release }
    }
}
