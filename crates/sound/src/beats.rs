//! Where the beats fall, by Daniel Ellis's dynamic programming along a tempo that may change.

use crate::onsets::Onsets;
use crate::tempo::{STRIDE, TICKS_PER_MINUTE, Tempogram};

/// Beats are placed on this many steps to a tick, since a period is seldom a whole number of ticks.
const STEPS: usize = 2;
/// A tempo that is given counts as another if it is within this factor of it.
const NEAR: f64 = 1.045;

/// The beats of a stretch of sound.
#[derive(Clone, Default)]
pub struct Beats {
    /// In ticks, rising. They run on through silence.
    pub times: Vec<f64>,
    /// Whether they are at the tempo that was given, if one was.
    pub are_as_given: bool,
    /// How plainly the sound has them: about 0 for noise, and 3 for a metronome.
    pub clarity: f32,
}

impl Beats {
    /// A `given` tempo halves or doubles them, or has them looked for again near it. If the sound has no such
    /// tempo, they stay its own.
    pub fn find(onsets: &Onsets, tempogram: &Tempogram, given: Option<f64>) -> Self {
        let periods = tempogram.periods(None);
        let own =
            Self { times: follow(&onsets.accents, &periods), are_as_given: true, clarity: tempogram.fit(&periods) };
        let Some((given, found)) = given.zip(own.tempo()) else { return own };
        let doublings = libm::log2(given / found).round();
        if (1.0 / NEAR..NEAR).contains(&(given / found / libm::exp2(doublings))) {
            return own.doubled(doublings as i32, &onsets.accents);
        }
        // The tempogram spans less than two octaves.
        let doublings = libm::log2(given / 120.0).round();
        let periods = tempogram.periods(Some((given / libm::exp2(doublings)) as f32));
        match tempogram.fit(&periods) {
            clarity if clarity > 0.5 * own.clarity => Self { times: follow(&onsets.accents, &periods), clarity, ..own }
                .doubled(doublings as i32, &onsets.accents),
            _ => Self { are_as_given: false, ..own },
        }
    }

    /// In beats a minute: the one that most of them keep.
    pub fn tempo(&self) -> Option<f64> {
        let span = (self.times.len() / 2).clamp(1, 16);
        let mut spans: Vec<_> = self.times.windows(span + 1).map(|beats| beats[span] - beats[0]).collect();
        spans.sort_by(f64::total_cmp);
        Some(TICKS_PER_MINUTE * span as f64 / spans.get(spans.len() / 2)?)
    }

    /// With beats between them, or for negative `doublings` only the strongest of each few.
    fn doubled(self, doublings: i32, accents: &[f32]) -> Self {
        let factor = 1_usize << doublings.unsigned_abs();
        let times = if doublings > 0 {
            let between =
                |&[from, to]: &[f64; 2]| (0..factor).map(move |part| from + (to - from) * part as f64 / factor as f64);
            self.times.array_windows().flat_map(between).chain(self.times.last().copied()).collect()
        } else {
            let every = |first: usize| self.times.iter().copied().skip(first).step_by(factor);
            let weight = |first: usize| {
                every(first).map(|time| strength(accents, time as f32)).sum::<f32>()
                    / every(first).count().max(1) as f32
            };
            every((0..factor).max_by(|&a, &b| weight(a).total_cmp(&weight(b))).unwrap_or(0)).collect()
        };
        Self { times, ..self }
    }

    /// How many have gone by at a tick, counting the first as 0, and the period there. Beyond the ends they go on evenly.
    pub fn count(&self, tick: f64) -> Option<(f64, f64)> {
        let before =
            self.times.partition_point(|&time| time <= tick).saturating_sub(1).min(self.times.len().checked_sub(2)?);
        let period = self.times[before + 1] - self.times[before];
        Some((before as f64 + (tick - self.times[before]) / period, period))
    }
}

/// Blurred over a tick either side.
fn strength(accents: &[f32], tick: f32) -> f32 {
    let weighted =
        |i: usize| accents.get(i).map_or(0.0, |accent| accent * (1.0 - (i as f32 - tick).abs() / 2.0).max(0.0));
    ((tick as usize).saturating_sub(1)..tick as usize + 3).map(weighted).sum()
}

/// The run of moments with the most accents on them and the least change from the periods.
fn follow(accents: &[f32], periods: &[f32]) -> Vec<f64> {
    /// What a gap costs, for the square of its share off the period.
    const TIGHTNESS: f32 = 1500.0;
    let count = accents.len() * STEPS;
    let period_at = |step: usize| periods[((step / STEPS + STRIDE / 2) / STRIDE).min(periods.len() - 1)] * STEPS as f32;
    let (mut totals, mut gaps) = (Vec::<f32>::with_capacity(count), Vec::with_capacity(count));
    for step in 0..count {
        let period = period_at(step);
        let worth = |gap: usize| totals[step - gap] - TIGHTNESS * (gap as f32 / period - 1.0).powi(2);
        let allowed = (0.7 * period) as usize..((1.3 * period) as usize).min(step + 1);
        // The first beat has none before it.
        let start = (if (step as f32) < period { 0.0 } else { f32::MIN }, 0);
        let (total, gap) = allowed.fold(start, |best, gap| if worth(gap) > best.0 { (worth(gap), gap) } else { best });
        totals.push(total + strength(accents, step as f32 / STEPS as f32));
        gaps.push(gap as u8);
    }
    let Some(end) = count.checked_sub(1) else { return Vec::new() };
    let last =
        (end.saturating_sub(period_at(end) as usize - 1)..count).max_by(|&a, &b| totals[a].total_cmp(&totals[b]));
    let backwards = std::iter::successors(last, |&step| (gaps[step] > 0).then(|| step - usize::from(gaps[step])));
    let mut times: Vec<_> = backwards.map(|step| step as f64 / STEPS as f64).collect();
    times.reverse();
    times
}
