//! How strongly something starts at each tick.

use effects::SPECTRUM_BANDS;

use crate::analyser::Slice;
use crate::loudness::Loudness;

/// A value for each tick. Each is about 1 where it varies as much as usual, and 0 on average.
pub struct Onsets {
    /// Any note or drum, which tells the tempo.
    pub notes: Vec<f32>,
    /// Mostly the heavy ones, which tell the beat from the off-beat.
    pub accents: Vec<f32>,
    /// Whether there is any sound.
    pub is_sounding: Vec<bool>,
}

/// The mean of the values within `reach` of each.
fn local_means(values: &[f32], reach: usize) -> Vec<f32> {
    let mut sums = vec![0.0];
    values.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    let mean = |i: usize| {
        let (from, to) = (i.saturating_sub(reach), (i + reach + 1).min(values.len()));
        ((sums[to] - sums[from]) / (to - from) as f64) as f32
    };
    (0..values.len()).map(mean).collect()
}

/// Measured against the sound around it, so that quiet passages count too.
fn standardised(values: Vec<f32>) -> Vec<f32> {
    let changes: Vec<_> = values.iter().zip(local_means(&values, 30)).map(|(value, mean)| value - mean).collect();
    let squares: Vec<_> = changes.iter().map(|change| change * change).collect();
    let floor = 0.2 * squares.iter().sum::<f32>() / squares.len() as f32 + 1e-9;
    changes.iter().zip(local_means(&squares, 180)).map(|(change, spread)| change / (spread + floor).sqrt()).collect()
}

impl Onsets {
    pub fn of(slices: &[Slice], loudness: &Loudness) -> Self {
        /// In steps below the loudest. What happens further down is not heard.
        const DEPTH: f32 = 90.0;
        let floor = (loudness.top_step - DEPTH) as u8;
        let earlier = |i: usize, by: usize| i.checked_sub(by).map_or(&Slice::SILENT, |i| &slices[i]);
        // Spectral flux: how much the bands rise. The higher of two earlier slices keeps a wavering note from counting.
        let flux = |bands: std::ops::Range<usize>| {
            let rise = |i: usize| {
                let (now, one, two) = (&slices[i].spectrum, &earlier(i, 1).spectrum, &earlier(i, 2).spectrum);
                bands
                    .clone()
                    .map(|band| u16::from(now[band].saturating_sub(one[band].max(two[band]).max(floor))))
                    .sum::<u16>()
            };
            standardised((0..slices.len()).map(|i| rise(i).into()).collect())
        };
        let swell = |band: usize| {
            let rise =
                |i: usize| (slices[i].bands[band] - earlier(i, 1).bands[band].max(earlier(i, 2).bands[band])).max(0.0);
            standardised((0..slices.len()).map(|i| rise(i) / loudness.bands[band]).collect())
        };
        let parts = [flux(0..20), flux(20..48), flux(48..SPECTRUM_BANDS), swell(0), swell(1)];
        let mix = |weights: [f32; 5]| {
            standardised(
                (0..slices.len())
                    .map(|i| parts.iter().zip(weights).map(|(part, weight)| part[i] * weight).sum())
                    .collect(),
            )
        };
        Self {
            notes: mix([1.0, 1.0, 1.0, 1.0, 0.0]),
            accents: mix([1.5, 1.0, 0.25, 1.5, 1.5]),
            is_sounding: slices
                .iter()
                .map(|slice| slice.bands[0] > loudness.noise.max(0.01 * loudness.bands[0]))
                .collect(),
        }
    }
}
