//! The tempo at each moment, from how the onsets repeat.

use effects::TICKS_PER_SECOND;

use crate::analyser::dot;

pub const TICKS_PER_MINUTE: f64 = 60.0 * TICKS_PER_SECOND;
/// The tempos that are tried rise from this one, in beats a minute, by equal factors.
const SLOWEST: f32 = 60.0;
const PER_OCTAVE: f32 = 120.0;
const TEMPO_COUNT: usize = 210;
/// In ticks: how often the tempo is judged, and from how far either side.
pub const STRIDE: usize = 60;
const REACH: usize = 240;
const LONGEST_LAG: usize = 244;

type Scores = [f32; TEMPO_COUNT];

fn tempo(place: usize) -> f32 {
    SLOWEST * libm::exp2f(place as f32 / PER_OCTAVE)
}

/// In ticks.
fn period(place: usize) -> f32 {
    TICKS_PER_MINUTE as f32 / tempo(place)
}

/// How well each tempo fits each second of sound.
pub struct Tempogram(Vec<Scores>);

impl Tempogram {
    pub fn of(onsets: &[f32]) -> Self {
        let periods: Scores = std::array::from_fn(period);
        let multiples = [(0.25, 0.3), (0.5, 0.5), (1.0, 1.0), (2.0, 1.0), (4.0, 1.0)];
        // A little blur lets a beat that falls between two ticks meet itself.
        let near = |i: usize| onsets.get(i).copied().unwrap_or(0.0);
        let blurred: Vec<_> =
            (0..onsets.len()).map(|i| near(i) + 0.5 * (near(i + 1) + near(i.wrapping_sub(1)))).collect();
        let scores = |middle: usize| {
            let part = &blurred[middle.saturating_sub(REACH)..(middle + REACH).min(blurred.len())];
            let power = dot(part, part) + 0.05 * part.len() as f32;
            let likeness: [f32; LONGEST_LAG] = std::array::from_fn(|lag| {
                let later = part.get(lag..).unwrap_or_default();
                dot(part, later) / power * part.len() as f32 / later.len().max(part.len() / 2).max(1) as f32
            });
            let at =
                |lag: f32| likeness[lag as usize] + (likeness[lag as usize + 1] - likeness[lag as usize]) * lag.fract();
            // Most music repeats in twos and fours, so a true beat's halves and doubles fit too.
            periods.map(|period| multiples.iter().map(|(times, weight)| weight * at(times * period)).sum())
        };
        Self((0..onsets.len()).step_by(STRIDE).map(scores).collect())
    }

    /// The period in ticks for each stride, by Andrew Viterbi's algorithm: the best fits with the fewest changes.
    /// With a `hint`, only tempos near that one are tried.
    pub fn periods(&self, hint: Option<f32>) -> Vec<f32> {
        /// People tap near this tempo, give or take an octave.
        const LIKED: f32 = 130.0;
        /// A tempo that is tried may drift by this many places in a stride. Anything more is a jump.
        const MOST_DRIFT: usize = 3;
        let cost = |from: usize, to: usize| {
            if from.abs_diff(to) <= MOST_DRIFT { 0.05 * from.abs_diff(to) as f32 } else { 5.0 }
        };
        let liking: [Option<f32>; TEMPO_COUNT] = std::array::from_fn(|place| {
            let octaves = libm::log2f(tempo(place) / hint.unwrap_or(LIKED));
            (hint.is_none() || octaves.abs() < 0.06).then(|| libm::expf(-0.6 * octaves * octaves))
        });
        let mut totals = [0.0; TEMPO_COUNT];
        let mut came_from = Vec::with_capacity(self.0.len());
        for scores in &self.0 {
            let (best, before) = (highest(&totals), totals);
            came_from.push(std::array::from_fn::<_, TEMPO_COUNT, _>(|place| {
                let worth = |from: usize| before[from] - cost(from, place);
                let near = place.saturating_sub(MOST_DRIFT)..(place + MOST_DRIFT + 1).min(TEMPO_COUNT);
                let from = near.fold(best, |best, from| if worth(from) > worth(best) { from } else { best });
                totals[place] =
                    worth(from) - before[best] + liking[place].map_or(-9.0, |liking| (scores[place] + 0.1) * liking);
                from as u8
            }));
        }
        let mut place = highest(&totals);
        let mut periods = vec![0.0; came_from.len()];
        for (ticks, origins) in periods.iter_mut().zip(came_from).rev() {
            (*ticks, place) = (period(place), origins[place].into());
        }
        periods
    }

    /// How well a run of periods fits, on average. Noise gets about 0, and a metronome about 3.
    pub fn fit(&self, periods: &[f32]) -> f32 {
        let place = |ticks: f32| (PER_OCTAVE * libm::log2f(period(0) / ticks)).round() as usize;
        self.0.iter().zip(periods).map(|(scores, &ticks)| scores[place(ticks)]).sum::<f32>()
            / periods.len().max(1) as f32
    }
}

fn highest(scores: &Scores) -> usize {
    (0..TEMPO_COUNT).fold(0, |best, place| if scores[place] > scores[best] { place } else { best })
}
