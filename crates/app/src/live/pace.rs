//! When the next picture is due, and how many ticks it is worth.

use effects::TICKS_PER_SECOND;

/// A frame may come this many seconds early. Missing a display's refresh by a hair would cost a whole one.
const EARLY: f64 = 0.004;
/// A longer gap was the window being hidden or stalled, and is not made up for.
const LONGEST_GAP: f64 = 1.25;

#[derive(Default)]
pub struct Pace {
    last: Option<f64>,
    due: f64,
    /// Ticks owed, or taken in advance.
    owed: f64,
}

impl Pace {
    /// The seconds until the next picture.
    pub fn wait(&self, now: f64) -> f64 {
        (self.due - EARLY - now).max(0.0)
    }

    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Books a picture at `now`, and returns its ticks. With a tune, it is the tune that says how many are `owed`.
    pub fn take(&mut self, now: f64, speed: f64, fps_cap: f64, owed: Option<f64>) -> u64 {
        self.due = (self.due + fps_cap.recip()).max(now + EARLY);
        let elapsed =
            self.last.replace(now).map(|last| now - last).filter(|&gap| gap < LONGEST_GAP).unwrap_or(fps_cap.recip());
        self.owed = owed.unwrap_or(self.owed + elapsed * speed * TICKS_PER_SECOND);
        // Keeping to the usual count unless well off it stops jitter from making 1, 1 into 0, 2.
        let usual = (speed * TICKS_PER_SECOND / fps_cap).round();
        let ticks = if usual >= 1.0 && (self.owed - usual).abs() < 0.9 { usual } else { self.owed.round().max(0.0) };
        self.owed -= ticks;
        ticks as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jittery_display_gets_one_tick_a_frame_also_after_a_day() {
        let mut pace = Pace::default();
        for frame in 0..600 {
            let now = 86_400.0 + f64::from(frame) / 60.0 + f64::from(frame * 7 % 5) * 0.0009;
            assert_eq!((pace.wait(now), pace.take(now, 1.0, 60.0, None)), (0.0, 1), "frame {frame}");
        }
    }

    #[test]
    fn time_keeps_pace_at_any_speed_and_cap() {
        for (speed, cap) in [(1.0, 60.0), (0.25, 60.0), (3.0, 24.0), (1.0, 144.0)] {
            let (mut pace, mut now, mut frames, mut ticks) = (Pace::default(), 0.0, 0.0, 0.0);
            while now < 10.0 {
                (frames, ticks) = (frames + 1.0, ticks + pace.take(now, speed, cap, None) as f64);
                now += pace.wait(now) + 1e-6;
            }
            assert!(
                (frames / cap - 10.0_f64).abs() < 0.1 && (ticks / speed / 60.0 - 10.0).abs() < 0.1,
                "{speed} {cap}"
            );
        }
    }
}
