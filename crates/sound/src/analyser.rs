//! From samples to one slice of their spectrum for each tick.

use std::f32::consts::PI;
use std::ops::Range;

use effects::{SPECTRUM_BANDS, TICKS_PER_SECOND};

use crate::Frame;

const WINDOW: usize = 1024;
/// The window peaks this near its end, so that a note shows at once. Its long start keeps low notes apart.
const WINDOW_FALL: usize = 192;
/// Faster sound is thinned to about this rate.
const WORKING_RATE: f32 = 22_050.0;
/// In hertz: where the bass ends and the treble starts, and the ends of the spectrum.
const CROSSOVERS: [f32; 2] = [250.0, 4000.0];
const SPECTRUM_ENDS: [f32; 2] = [40.0, 11_000.0];
/// A step of the spectrum is half a decibel, and full scale is this many.
pub const FULL_SCALE_STEPS: f32 = 240.0;

/// The sound around one moment.
#[derive(Clone, Copy)]
pub struct Slice {
    /// The amplitudes of all of it, and of its bass, middle and treble.
    pub bands: [f32; 4],
    /// In steps, from low to high on a log scale.
    pub spectrum: [u8; SPECTRUM_BANDS],
}

impl Slice {
    pub const SILENT: Self = Self { bands: [0.0; 4], spectrum: [0; SPECTRUM_BANDS] };
}

pub struct Analyser {
    /// How many frames make one sample, and the frames towards the next.
    thinning: usize,
    pending: Vec<Frame>,
    samples_per_tick: f64,
    /// The latest samples, and where in them the next slice's window starts.
    samples: Vec<f32>,
    next_start: f64,
    window: Box<[f32; WINDOW]>,
    bands: [Range<usize>; 3],
    /// For each band of the spectrum, its first bin and the weights of the bins from there.
    weights: Vec<(usize, Vec<f32>)>,
}

impl Analyser {
    /// Its first slice is of the first sample's moment.
    pub fn new(rate: u32) -> Self {
        let thinning = ((rate as f32 / WORKING_RATE) as usize).max(1);
        let (rate, rise) = (f64::from(rate) / thinning as f64, WINDOW - WINDOW_FALL);
        let bin = |hertz: f32| (hertz * WINDOW as f32 / rate as f32).min(WINDOW as f32 / 2.0 - 1.0);
        let shape = |i: usize| {
            let way = if i < rise { i as f32 / rise as f32 } else { (WINDOW - i) as f32 / WINDOW_FALL as f32 };
            0.5 - 0.5 * libm::cosf(PI * way)
        };
        // So that a sine of full scale has an amplitude of 1.
        let gain = 2.0 / ((0..WINDOW).map(|i| shape(i) * shape(i)).sum::<f32>() * WINDOW as f32).sqrt();
        let [low, high] = CROSSOVERS.map(|hertz| bin(hertz).ceil() as usize);
        let [lowest, highest] = SPECTRUM_ENDS;
        let edge = |i: usize| bin(lowest * libm::powf(highest / lowest, i as f32 / SPECTRUM_BANDS as f32));
        Self {
            thinning,
            pending: Vec::new(),
            samples_per_tick: rate / TICKS_PER_SECOND,
            samples: vec![0.0; rise],
            next_start: 0.0,
            window: Box::new(std::array::from_fn(|i| gain * shape(i))),
            bands: [1..low, low..high, high..WINDOW / 2],
            weights: (0..SPECTRUM_BANDS).map(|i| weights(edge(i), edge(i + 1))).collect(),
        }
    }

    /// Hands over the slices that these frames complete.
    pub fn add(&mut self, frames: &[Frame], mut take: impl FnMut(Slice)) {
        // The two sides count unequally, so that sound which is opposite on them does not vanish.
        let [left, right] = [0.6, 0.4].map(|share| share / self.thinning as f32);
        let mono = |frame: &Frame| left * frame[0] + right * frame[1];
        self.pending.extend(frames);
        match self.thinning {
            // The usual case, spelled out so that it becomes vector code.
            2 => self.samples.extend(self.pending.as_chunks().0.iter().map(|[one, two]| mono(one) + mono(two))),
            thinning => self
                .samples
                .extend(self.pending.chunks_exact(thinning).map(|group| group.iter().map(mono).sum::<f32>())),
        }
        self.pending.drain(..self.pending.len() / self.thinning * self.thinning);
        while let Some(samples) = self.samples.get(self.next_start as usize..).and_then(<[f32]>::first_chunk) {
            take(self.slice(samples));
            self.next_start += self.samples_per_tick;
        }
        let old = self.samples.len().saturating_sub(WINDOW);
        self.samples.drain(..old);
        self.next_start -= old as f64;
    }

    /// The slice that ends with the last sample, which may be later than the last tick's.
    pub fn latest(&self) -> Slice {
        self.samples.last_chunk().map_or(Slice::SILENT, |samples| self.slice(samples))
    }

    fn slice(&self, samples: &[f32; WINDOW]) -> Slice {
        let mut weighted: [f32; WINDOW] = std::array::from_fn(|i| samples[i] * self.window[i]);
        let bins = microfft::real::rfft_1024(&mut weighted);
        let powers: [f32; WINDOW / 2] = std::array::from_fn(|i| bins[i].norm_sqr());
        let [bass, mid, treble] = self.bands.clone().map(|bins| dot(&powers[bins], &[1.0; WINDOW / 2]));
        let band = |i: usize| {
            let power = dot(&powers[self.weights[i].0..], &self.weights[i].1);
            // A float's bits are its logarithm, to within half a step.
            let doublings = power.to_bits() as f32 / (1 << 23) as f32 - 126.94;
            (FULL_SCALE_STEPS + 6.0206 * doublings) as u8
        };
        Slice { bands: [bass + mid + treble, bass, mid, treble].map(f32::sqrt), spectrum: std::array::from_fn(band) }
    }
}

/// Low bands are narrower than a bin, so they lie on a line between two.
fn weights(from: f32, to: f32) -> (usize, Vec<f32>) {
    let (width, middle) = (to - from, from.midpoint(to));
    match width < 1.5 {
        true => (middle as usize, vec![width * (1.0 - middle.fract()), width * middle.fract()]),
        false => ((from + 0.5) as usize, vec![1.0; (to + 0.5) as usize - (from + 0.5) as usize]),
    }
}

/// As far as the shorter goes.
#[inline]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    // Eight sums side by side become vector code, and add up alike at any width.
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>();
    if a.is_empty() { rest } else { rest + sums.iter().sum::<f32>() }
}
