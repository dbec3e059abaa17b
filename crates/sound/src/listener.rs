use std::sync::{Mutex, MutexGuard, PoisonError};

use effects::{Heard, Music, USUAL_TEMPO};

use crate::Frame;
use crate::analyser::{Analyser, Slice};
use crate::beats::Beats;
use crate::loudness::Loudness;
use crate::onsets::Onsets;
use crate::tempo::{TICKS_PER_MINUTE, Tempogram};

/// A quiet room, to a microphone.
const NOISE: f32 = 6e-4;
/// In ticks: how much it remembers, how much it needs to find a beat, and how often it looks again.
const MEMORY: usize = 720;
const LEAST_MEMORY: usize = 150;
const INTERVAL: u64 = 15;
/// Beats that are less plain than this are chance.
const LEAST_CLARITY: f32 = 0.4;
/// A beat is known in advance, so it can come this many ticks early, and be on time when it reaches the screen.
const LEAD: f64 = 2.0;

/// Hears live sound. It keeps a twentieth of a second of samples, and the levels of the last few seconds.
#[derive(Default)]
pub struct Listener(Mutex<State>);

struct State {
    analyser: Option<(u32, Analyser)>,
    slices: Vec<Slice>,
    ticks: u64,
    loudness: Loudness,
    given: Option<f64>,
    /// Its count of beats, which never runs backwards, and the beats that it adds in a tick.
    beats: f64,
    pace: f64,
    tempo: Option<f64>,
    has_beat: bool,
    /// How many looks in a row have found the beats far from its count.
    doubts: u32,
    pulses: i64,
}

impl Default for State {
    fn default() -> Self {
        Self {
            analyser: None,
            slices: Vec::new(),
            ticks: 0,
            loudness: Loudness::of(&[], NOISE),
            given: None,
            beats: 0.0,
            pace: USUAL_TEMPO / TICKS_PER_MINUTE,
            tempo: None,
            has_beat: false,
            doubts: 0,
            pulses: 0,
        }
    }
}

impl Listener {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in the latest frames.
    pub fn hear(&self, rate: u32, frames: &[Frame]) {
        let (mut state, mut slices) = (self.state(), Vec::new());
        state.analyser.take_if(|(known, _)| *known != rate);
        state.analyser.get_or_insert_with(|| (rate, Analyser::new(rate))).1.add(frames, |slice| slices.push(slice));
        slices.into_iter().for_each(|slice| state.advance(slice));
    }

    /// The tempo that it hears, if it hears one.
    pub fn tempo(&self) -> Option<f64> {
        let state = self.state();
        state.tempo.filter(|_| state.has_beat)
    }
}

impl State {
    fn advance(&mut self, slice: Slice) {
        /// A break in the music of this many ticks stops the beat.
        const BREAK: usize = 60;
        self.slices.push(slice);
        self.ticks += 1;
        let before = self.beats;
        self.beats += self.pace;
        let is_sounding = self.slices.iter().rev().take(BREAK).any(|slice| slice.bands[0] > NOISE);
        self.pulses += i64::from(self.has_beat && is_sounding && self.beats.floor() > before.floor());
        if self.ticks.is_multiple_of(INTERVAL) {
            self.slices.drain(..self.slices.len().saturating_sub(MEMORY));
            self.loudness = Loudness::of(&self.slices, NOISE);
            self.steer();
        }
    }

    /// Finds the beats in what it remembers, and sets a pace that brings its count into step with them.
    fn steer(&mut self) {
        /// How many of the last beats say where the next will fall, and in how many ticks the count is to be there.
        const SPAN: usize = 8;
        const SETTLING: f64 = 40.0;
        const MOST_DOUBTS: u32 = 8;
        let heard = &self.slices[self.slices.iter().take_while(|slice| slice.bands[0] <= NOISE).count()..];
        let found = (heard.len() >= LEAST_MEMORY).then(|| {
            let onsets = Onsets::of(heard, &self.loudness);
            // Once it has had time to be sure, it stays with its tempo for as long as that fits.
            let held = self.tempo.filter(|_| self.has_beat && heard.len() >= MEMORY / 2);
            Beats::find(&onsets, &Tempogram::of(&onsets.notes), self.given.or(held))
        });
        // The newest beat may be one whose sound has not come yet.
        let times =
            found.as_ref().filter(|found| found.clarity > LEAST_CLARITY).and_then(|found| found.times.split_last());
        let recent = times.map_or(&[][..], |(_, times)| &times[times.len().saturating_sub(SPAN)..]);
        self.has_beat = recent.len() >= 3;
        self.pace = self.given.or(self.tempo).unwrap_or(USUAL_TEMPO) / TICKS_PER_MINUTE;
        if self.has_beat {
            let (middle, half) = (recent.iter().sum::<f64>() / recent.len() as f64, (recent.len() - 1) as f64 / 2.0);
            let period = (recent[recent.len() - 1] - recent[0]) / (2.0 * half);
            let count = half + ((heard.len() - 1) as f64 + LEAD - middle) / period;
            let behind = count - self.beats - (count - self.beats).round();
            // One look that takes the off-beat for the beat is no reason to leave it.
            self.doubts = if behind.abs() > 0.2 { self.doubts + 1 } else { 0 };
            let is_steering = self.doubts == 0 || self.doubts > MOST_DOUBTS || heard.len() < 2 * LEAST_MEMORY;
            self.pace = period.recip() + if is_steering { behind / SETTLING.max(period) } else { 0.0 };
            self.tempo = Some(TICKS_PER_MINUTE / period);
        }
    }
}

impl Music for Listener {
    /// What it hears now, whatever the tick.
    fn at(&self, _: i64, tempo: Option<f64>) -> Heard {
        let mut state = self.state();
        state.given = tempo;
        let mut heard = Heard::silence(0.0, state.tempo.or(tempo).unwrap_or(USUAL_TEMPO));
        (heard.beats, heard.pulses) = (state.beats, state.pulses);
        if let Some((_, analyser)) = &state.analyser {
            state.loudness.hear(&analyser.latest(), &mut heard);
        }
        heard
    }
}
