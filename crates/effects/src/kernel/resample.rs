//! Draws a picture at another size, with a triangle filter that is as wide as the larger pixel.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{Cpu, each_band};

/// The weights of one pixel add up to this.
const WHOLE: f32 = 4096.0;

/// Where a picture goes in another.
#[derive(Clone, Copy, PartialEq)]
pub struct Fit {
    /// Its middle, in the other's pixels.
    pub centre: [f32; 2],
    pub zoom: f32,
    /// Whether each pixel takes only the nearest.
    pub is_sharp: bool,
}

impl Fit {
    /// The first source pixel of target pixel `at`, and the weights from there on. Outside there are none.
    fn taps(&self, axis: usize, at: usize, side: usize) -> (usize, Vec<u32>) {
        let middle = (at as f32 + 0.5 - self.centre[axis]) / self.zoom + side as f32 / 2.0;
        let reach = self.zoom.recip().max(1.0);
        let span: Range<usize> = match self.is_sharp {
            _ if !(0.0..side as f32).contains(&middle) => 0..0,
            true => middle as usize..middle as usize + 1,
            false => (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(side),
        };
        let weight = |pixel: usize| (1.0 - (pixel as f32 + 0.5 - middle).abs() / reach).max(0.0);
        let (total, mut sum, mut given) = (span.clone().map(weight).sum::<f32>(), 0.0, 0);
        let share = |pixel| {
            sum += weight(pixel);
            let so_far = (sum / total * WHOLE + 0.5) as u32;
            so_far - std::mem::replace(&mut given, so_far)
        };
        (span.start, span.map(share).collect())
    }

    /// Each picture is its pixels and its width. What the source does not cover becomes 0.
    pub fn draw<const N: usize>(
        &self,
        (source, from): (&[[u8; N]], usize),
        (target, to): (&mut [[u8; N]], usize),
        cpu: Cpu,
    ) {
        let columns: Vec<_> = (0..to).map(|x| self.taps(0, x, from)).collect();
        each_band(target, to, 4.0 / self.zoom.min(1.0), |top, band| {
            let mut sums = vec![[0_u32; N]; from];
            dispatch!(cpu.0, _simd => {
                for (y, row) in (top..).zip(band.chunks_mut(to)) {
                    let (first, weights) = self.taps(1, y, source.len() / from);
                    if weights.is_empty() {
                        row.fill([0; N]);
                        continue;
                    }
                    sums.fill([0; N]);
                    for (source, weight) in source[first * from..].chunks(from).zip(weights) {
                        for (sum, &level) in sums.as_flattened_mut().iter_mut().zip(source.as_flattened()) {
                            *sum = sum.wrapping_add(u32::from(level).wrapping_mul(weight));
                        }
                    }
                    for (pixel, (first, weights)) in row.iter_mut().zip(&columns) {
                        let mut total = [1_u32 << 23; N];
                        for (sum, &weight) in sums[*first..].iter().zip(weights) {
                            total = std::array::from_fn(|i| total[i].wrapping_add(sum[i].wrapping_mul(weight)));
                        }
                        *pixel = total.map(|total| (total >> 24) as u8);
                    }
                }
            });
        });
    }
}
