//! Slow code is drawn in strips, with a wait after each that is well short of any driver's watchdog.

use std::time::Duration;

use web_time::Instant;

const STRIP_TIME: Duration = Duration::from_millis(400);
/// The most pixels before the first wait, and the fewest before any later one unless the probe was slow.
const FIRST_STRIP_PIXELS: usize = 1 << 14;
/// In a browser a wait costs a whole frame, so this many ticks of feedback may go ahead without one.
const MOST_QUEUED: u32 = 3;

pub struct Pace {
    /// How many pixels may be started between two waits, and the least that this becomes.
    allowed: usize,
    least: usize,
    /// The pixels and the whole ticks that were started since the last wait, and the time that went on them.
    started: usize,
    queued: u32,
    spent: Duration,
    since: Instant,
}

impl Pace {
    /// For a program that drew so many `pixels` in that `time`.
    pub fn new(pixels: usize, time: Duration) -> Self {
        let least = ((pixels as f64 * STRIP_TIME.div_duration_f64(time)) as usize).clamp(1, FIRST_STRIP_PIXELS);
        Self { allowed: least, least, started: 0, queued: 0, spent: Duration::ZERO, since: Instant::now() }
    }

    pub fn begin_tick(&mut self) {
        self.since = Instant::now();
    }

    /// Books as many of the rows that are `left` as may be started now, which is at least one.
    pub fn book(&mut self, width: usize, left: usize) -> usize {
        let rows = self.allowed.saturating_sub(self.started).div_ceil(width).clamp(1, left);
        self.started += rows * width;
        rows
    }

    pub fn is_full(&self) -> bool {
        self.started >= self.allowed
    }

    /// Ends a tick that nobody is waiting for. Returns whether it must be waited for all the same.
    pub fn queue(&mut self) -> bool {
        (self.queued, self.spent) =
            (self.queued + 1, self.spent + std::mem::replace(&mut self.since, Instant::now()).elapsed());
        self.queued > MOST_QUEUED
    }

    /// Whether the wait that has just ended was too long. If so, it is worth finding out how much of it was lag.
    pub fn is_late(&self) -> bool {
        self.spent + self.since.elapsed() > STRIP_TIME
    }

    /// Learns from the last wait. Smaller strips would not shorten its `lag`, and only have it come more often.
    pub fn waited(&mut self, lag: Duration) {
        let room = STRIP_TIME.div_duration_f64((self.spent + self.since.elapsed()).saturating_sub(lag));
        let allowed =
            ((self.started as f64 * room.min(16.0)) as usize).max(if room > 1.0 { self.allowed } else { self.least });
        *self = Self { allowed, started: 0, queued: 0, spent: Duration::ZERO, since: Instant::now(), ..*self };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_shrink_for_slow_work_and_not_for_lag() {
        let rows_after = |lag| {
            let mut pace = Pace::new(256, Duration::from_secs(1));
            (pace.allowed, pace.spent) = (100_000, Duration::from_secs(400));
            assert_eq!(pace.book(100, 9000), 1000);
            assert!(pace.is_late());
            pace.waited(lag);
            pace.book(100, 9000)
        };
        assert_eq!([Duration::ZERO, Duration::from_secs(800)].map(rows_after), [2, 9000]);
    }
}
