//! The beat of a MIDI clock.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use effects::{Heard, Music, USUAL_TEMPO};
use web_time::Instant;

const PULSES_A_BEAT: u64 = 24;
const PULSES_A_BAR: u64 = super::BEATS_A_BAR as u64 * PULSES_A_BEAT;
/// After this long without a pulse, it has stopped.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Default)]
struct State {
    /// When the last bar's worth of pulses came.
    times: VecDeque<Instant>,
    /// It never falls, so that no beat comes twice.
    count: u64,
    /// What is heard besides.
    sound: Option<Arc<dyn Music>>,
}

impl State {
    /// The seconds from pulse to pulse, and those since the last.
    fn pace(&self, now: Instant) -> Option<(f64, f64)> {
        let (first, last) = (*self.times.front()?, *self.times.back()?);
        let period = (last - first).as_secs_f64() / (self.times.len() - 1) as f64;
        let is_steady = self.times.len() as u64 > PULSES_A_BEAT / 2 && now - last < LONGEST_GAP;
        (is_steady && scene::TEMPOS.contains(&tempo(period))).then(|| (period, (now - last).as_secs_f64()))
    }
}

/// Beats a minute for the seconds from pulse to pulse. It is its own inverse.
fn tempo(period: f64) -> f64 {
    60.0 / (period * PULSES_A_BEAT as f64)
}

#[derive(Default)]
pub struct Clock(Mutex<State>);

impl Clock {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pulse(&self, now: Instant) {
        let State { times, count, .. } = &mut *self.state();
        let has_stopped = times.back().is_some_and(|&last| now - last >= LONGEST_GAP);
        times.drain(..if has_stopped { times.len() } else { times.len().saturating_sub(PULSES_A_BAR as usize) });
        times.push_back(now);
        *count += 1;
    }

    /// Makes the next pulse the first of a bar.
    pub fn start(&self) {
        let mut state = self.state();
        state.count = (state.count + 1).next_multiple_of(PULSES_A_BAR) - 1;
    }

    /// In beats a minute, while it runs.
    pub fn tempo(&self) -> Option<f64> {
        self.state().pace(Instant::now()).map(|(period, _)| tempo(period))
    }

    pub(super) fn set_sound(&self, sound: Option<Arc<dyn Music>>) {
        self.state().sound = sound;
    }

    fn heard(&self, tick: i64, now: Instant) -> Heard {
        let state = self.state();
        let (period, since) = state.pace(now).unwrap_or((tempo(USUAL_TEMPO), 0.0));
        let beats = (state.count as f64 + (since / period).min(0.99)) / PULSES_A_BEAT as f64;
        let sound = state.sound.as_ref().map_or(Heard::silence(0.0, USUAL_TEMPO), |sound| sound.at(tick, None));
        Heard { beats, pulses: beats as i64, tempo: tempo(period), ..sound }
    }
}

impl Music for Clock {
    /// As it is now, whatever the tick and the preset's tempo.
    fn at(&self, tick: i64, _: Option<f64>) -> Heard {
        self.heard(tick, Instant::now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jittery_pulses_give_the_tempo_and_a_start_gives_the_bar() {
        let (clock, first) = (Clock::default(), Instant::now());
        let time = |pulse: u32| {
            first + Duration::from_secs_f64(f64::from(pulse) * 2.5 / 140.0 + f64::from(pulse * 7 % 4) / 1e3)
        };
        (0..130).for_each(|pulse| clock.pulse(time(pulse)));
        let before = clock.heard(0, time(130));
        assert!((before.tempo - 140.0).abs() < 0.3 && before.pulses == 5, "{before:?}");
        clock.start();
        clock.pulse(time(130));
        assert_eq!(clock.heard(0, time(130)).beats, 8.0);
        assert_eq!(clock.state().pace(time(170)), None);
    }
}
