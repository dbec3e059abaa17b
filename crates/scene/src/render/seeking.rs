//! Going to any tick, and ending on the very picture that an export has there.

use std::time::Duration;

use super::Renderer;
use crate::code::Stage;

/// What the checkpoints may take.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub bytes: u64,
    /// A tick that is gone back to again and again, and so always has one.
    pub favourite: u64,
    /// Once they have had to be thinned, the gap that is worth closing.
    pub least_gap: Duration,
}

impl<S: Stage> Renderer<S> {
    /// Lets it keep checkpoints of up to so many bytes in all, for [`Self::seek`].
    pub fn keep_checkpoints(&mut self, bytes: u64, favourite: u64) {
        self.budget = Budget { bytes, favourite, ..self.budget };
        self.thin_checkpoints();
    }

    pub fn checkpoint_bytes(&self) -> u64 {
        self.runs.iter().filter_map(|run| run.source()).map(|source| source.checkpoints.bytes()).sum()
    }

    /// Moves the clock, and takes each layer to the latest state before that which is as an export has it.
    /// [`Self::catch_up_exactly`] does the rest. At the present tick, it undoes what edits and the pointer left behind.
    pub fn seek(&mut self, tick: u64) {
        self.now = tick;
        self.runs.iter_mut().for_each(|run| run.go_towards(tick, self.cpu));
    }

    /// Takes one step with each layer that is behind the clock, leaving nothing out.
    pub async fn catch_up_exactly(&mut self) {
        self.step(u64::MAX).await;
    }

    /// Gives up those that are missed least.
    pub(super) fn thin_checkpoints(&mut self) {
        if self.checkpoint_bytes() < self.budget.bytes / 2 {
            self.budget.least_gap = Duration::ZERO;
        }
        while self.checkpoint_bytes() > self.budget.bytes {
            let sources = self.runs.iter().enumerate().filter_map(|(place, run)| Some((place, run.source()?)));
            let losses = sources.flat_map(|(place, source)| source.checkpoints.losses().map(move |loss| (place, loss)));
            let Some((place, (tick, loss))) =
                losses.min_by_key(|&(_, (tick, loss))| (tick == self.budget.favourite, loss))
            else {
                return;
            };
            self.runs[place].sources().for_each(|(source, _)| source.checkpoints.remove(tick));
            self.budget.least_gap = loss / 2;
        }
    }
}
