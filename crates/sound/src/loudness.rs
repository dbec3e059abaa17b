//! What counts as loud in a stretch of sound, so that quiet and loud recordings move a picture alike.

use effects::Heard;

use crate::analyser::{FULL_SCALE_STEPS, Slice};

/// A band that is hardly there must not be turned up until it shows what leaks in from the others.
const LEAST_SHARES: [f32; 4] = [1.0, 0.15, 0.15, 0.03];
/// How many steps below the loudest the spectrum reaches 0.
const SPECTRUM_DEPTH: f32 = 84.0;

#[derive(Clone, Copy)]
pub struct Loudness {
    /// The amplitudes at which the bands reach 1.
    pub bands: [f32; 4],
    /// The step at which the spectrum does.
    pub top_step: f32,
    /// Below this amplitude is silence.
    pub noise: f32,
}

/// The value that all but a few reach no higher than.
fn nearly_highest(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    let place = values.len() * 49 / 50;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f32::total_cmp).1 }
}

impl Loudness {
    /// Sound within 20 dB of the `noise` is not turned all the way up.
    pub fn of(slices: &[Slice], noise: f32) -> Self {
        let sounding = || slices.iter().filter(|slice| slice.bands[0] > noise);
        let bands = [0, 1, 2, 3].map(|band| nearly_highest(sounding().map(|slice| slice.bands[band])));
        let level = bands[0].max(10.0 * noise);
        let top_step = nearly_highest(sounding().map(|slice| slice.spectrum.iter().copied().max().unwrap_or(0).into()));
        Self {
            bands: [0, 1, 2, 3].map(|band| bands[band].max(level * LEAST_SHARES[band])),
            top_step: top_step.max(FULL_SCALE_STEPS + 40.0 * libm::log10f(10.0 * noise)),
            noise,
        }
    }

    /// The levels and the spectrum of a slice, from 0 to 1.
    pub fn hear(&self, slice: &Slice, heard: &mut Heard) {
        if slice.bands[0] > self.noise {
            // Music is seldom far below its peaks, so the top of the range is stretched.
            heard.bands = [0, 1, 2, 3]
                .map(|band| (slice.bands[band] / self.bands[band]).min(1.0))
                .map(|share| share * share.sqrt());
            heard.spectrum =
                slice.spectrum.map(|step| (1.0 - (self.top_step - f32::from(step)) / SPECTRUM_DEPTH).clamp(0.0, 1.0));
        }
    }
}
