//! Copies of a layer's state along the way, so that a seek need not start from the beginning.

use std::collections::BTreeMap;
use std::time::Duration;

use effects::Animation;

/// How much simulating lies between two, until memory runs short.
const SPACING: Duration = Duration::from_millis(90);

pub struct Checkpoint<Memory> {
    pub animation: Animation,
    /// What feedback code drew last.
    pub memory: Option<Memory>,
    pub bytes: u64,
    /// All the simulating that it saves.
    worth: Duration,
}

/// Each is the state that an export has at its tick.
pub struct Checkpoints<Memory> {
    by_tick: BTreeMap<u64, Checkpoint<Memory>>,
    /// The simulating that lies behind the layer's present state.
    pub spent: Duration,
}

impl<Memory> Default for Checkpoints<Memory> {
    fn default() -> Self {
        Self { by_tick: BTreeMap::new(), spent: Duration::ZERO }
    }
}

impl<Memory> Checkpoints<Memory> {
    /// The latest that is not after `tick`.
    pub fn before(&self, tick: u64) -> Option<(u64, &Checkpoint<Memory>)> {
        self.by_tick.range(..=tick).next_back().map(|(&tick, checkpoint)| (tick, checkpoint))
    }

    /// Counts on from the one at `tick`, or from the beginning.
    pub fn resume(&mut self, tick: u64) {
        self.spent = self.before(tick).map_or(Duration::ZERO, |(_, checkpoint)| checkpoint.worth);
    }

    /// Whether one at `tick` would be worth having. It must save more than the `least` that was last given up.
    pub fn is_due(&self, tick: u64, least: Duration) -> bool {
        let gap = SPACING.max(least);
        let since =
            self.spent.saturating_sub(self.before(tick).map_or(Duration::ZERO, |(_, checkpoint)| checkpoint.worth));
        since >= gap && self.by_tick.range(tick..).next().is_none_or(|(_, next)| next.worth > self.spent + gap / 2)
    }

    pub fn add(&mut self, tick: u64, animation: Animation, memory: Option<Memory>, bytes: u64) {
        self.by_tick.insert(tick, Checkpoint { animation, memory, bytes, worth: self.spent });
    }

    /// Drops those that have simulated `tick`.
    pub fn forget_after(&mut self, tick: u64) {
        self.by_tick.retain(|&own, _| own <= tick);
    }

    pub fn remove(&mut self, tick: u64) {
        self.by_tick.remove(&tick);
    }

    pub fn bytes(&self) -> u64 {
        self.by_tick.values().map(|checkpoint| checkpoint.bytes).sum()
    }

    /// Each one's tick, and the longest simulating that a seek would need without it.
    pub fn losses(&self) -> impl Iterator<Item = (u64, Duration)> {
        let worths = || self.by_tick.values().map(|checkpoint| checkpoint.worth);
        let (earlier, later) = ([Duration::ZERO].into_iter().chain(worths()), worths().skip(1).map(Some).chain([None]));
        let gaps = worths().zip(earlier).zip(later).map(|((own, earlier), later)| {
            later.map_or(2 * own.saturating_sub(earlier), |later| later.saturating_sub(earlier))
        });
        self.by_tick.keys().copied().zip(gaps)
    }
}
