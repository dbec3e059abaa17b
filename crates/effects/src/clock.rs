//! The fixed tick, and how things that turn are bent to close a loop.

use std::f64::consts::TAU;

pub const TICKS_PER_SECOND: f64 = 60.0;
/// One tick, in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The tick that shows a time.
pub fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND).round() as u64
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND
}

/// The whole number of turns that can stand in for `turns`, changing their speed by at most a quarter.
pub(crate) fn whole_turns(turns: f64) -> Option<f64> {
    Some(turns.round()).filter(|whole| (whole - turns).abs() <= turns.abs() / 4.0)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lap {
    /// Ticks since this lap of the loop began.
    pub position: u64,
    pub length: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub tick: u64,
    pub(crate) lap: Option<Lap>,
}

impl Clock {
    /// From now on, bends every rate so that it comes round in `length` ticks.
    pub fn close_loop(&mut self, length: u64) {
        self.lap = Some(Lap { position: 0, length: length.max(1) });
    }

    pub fn advance(&mut self) {
        self.tick += 1;
        if let Some(lap) = &mut self.lap {
            lap.position = (lap.position + 1) % lap.length;
        }
    }

    /// A key for this tick's random numbers, which comes round again in a loop.
    pub(crate) fn random_key(&self) -> u64 {
        self.lap.map_or(self.tick, |lap| lap.position)
    }

    /// How far a phase turns in this tick at `rate` turns a second. In a loop, over which the rate
    /// averages `mean_rate`, it makes whole turns if it can and sways if it cannot.
    pub fn turn(&self, rate: f64, mean_rate: f64, stagger: f64) -> f64 {
        let Some(lap) = self.lap else { return rate / TICKS_PER_SECOND };
        let steady = whole_turns(mean_rate * seconds(lap.length)).map(|turns| turns / lap.length as f64);
        (rate - mean_rate) / TICKS_PER_SECOND + steady.unwrap_or_else(|| self.sway(mean_rate, stagger))
    }

    /// Like [`Self::turn`], but in a loop it goes there and back at the same average speed. Phases
    /// with different `stagger` turn round at different moments, so the picture never stands still.
    pub fn sway(&self, rate: f64, stagger: f64) -> f64 {
        let Some(lap) = self.lap else { return rate / TICKS_PER_SECOND };
        let at = |position: u64| libm::sin(TAU * (position as f64 / lap.length as f64 + stagger));
        rate * seconds(lap.length) / 4.0 * (at(lap.position + 1) - at(lap.position))
    }
}
