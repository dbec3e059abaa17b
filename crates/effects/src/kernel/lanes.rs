//! Fixed-point arithmetic on 16-bit lanes, and float helpers that the compiler can vectorise.

use fearless_simd::prelude::*;

use super::MARGIN;

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &[i16], at: usize) -> S::i16s {
    S::i16s::from_slice(simd, &row[at..at + S::i16s::LEN])
}

/// The vectors that cover the first `width` of `cells`.
#[inline(always)]
pub fn vectors<S: Simd>(simd: S, cells: &[i16], width: usize) -> impl Iterator<Item = S::i16s> {
    let chunks = cells[..width.next_multiple_of(S::i16s::LEN)].chunks_exact(S::i16s::LEN);
    chunks.map(move |chunk| S::i16s::from_slice(simd, chunk))
}

/// Room for the vectors that cover the `width` of a row with margins.
#[inline(always)]
pub fn slots<S: Simd>(row: &mut [i16], width: usize) -> std::slice::ChunksExactMut<'_, i16> {
    row[MARGIN..][..width.next_multiple_of(S::i16s::LEN)].chunks_exact_mut(S::i16s::LEN)
}

/// A row that lies a share `down` of the way between two stored ones, which have margins.
#[derive(Clone, Copy)]
pub struct Between<'a> {
    pub above: &'a [i16],
    pub below: &'a [i16],
    pub down: f32,
}

impl Between<'_> {
    /// The vector at column `x`. A loop over several rows needs this, since a browser's build leaves deep zips out of line.
    #[inline(always)]
    pub fn at<S: Simd>(self, simd: S, x: usize) -> S::i16s {
        lerp::<S>([load(simd, self.above, MARGIN + x), load(simd, self.below, MARGIN + x), self.weight(simd)])
    }

    #[inline(always)]
    fn weight<S: Simd>(self, simd: S) -> S::i16s {
        S::i16s::splat(simd, (self.down * 32768.0) as i16)
    }

    /// The arguments of [`lerp`], which the caller applies: vector instructions inside an iterator are
    /// lost whenever the compiler leaves it out of line.
    #[inline(always)]
    pub fn vectors<S: Simd>(self, simd: S, width: usize) -> impl Iterator<Item = [S::i16s; 3]> {
        let weight = self.weight(simd);
        let pairs = vectors(simd, &self.above[MARGIN..], width).zip(vectors(simd, &self.below[MARGIN..], width));
        pairs.map(move |(above, below)| [above, below, weight])
    }
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S) -> S::i16s {
    S::i16s::from_fn(simd, |lane| lane as i16)
}

/// `a · b / 65536`, rounded down.
#[inline(always)]
pub fn mul_high<S: Simd>(a: S::i16s, b: S::i16s) -> S::i16s {
    let (low, high) = a.widening_mul(b);
    let (low, high): (S::i16s, S::i16s) = (low.bitcast(), high.bitcast());
    low.unzip_high(high)
}

/// From `a` towards `b` by `weight / 32768`, rounded down. The two must differ by less than 16384.
#[inline(always)]
pub fn lerp<S: Simd>([a, b, weight]: [S::i16s; 3]) -> S::i16s {
    let gap = b - a;
    a + mul_high::<S>(gap + gap, weight)
}

/// Distances in fractions of a pixel, as fine as 14 bits allow for the longest of them.
#[derive(Clone, Copy)]
pub struct Subpixel {
    bits: u32,
}

impl Subpixel {
    pub fn reaching(pixels: f32) -> Self {
        Self { bits: ((8191.0 / pixels) as u32).ilog2().min(12) }
    }

    pub fn per_pixel(self) -> f32 {
        (1 << self.bits) as f32
    }

    #[inline(always)]
    pub fn whole(self, distance: i16) -> i16 {
        distance >> self.bits
    }

    /// Whole pixels, and the rest as a weight for [`lerp`].
    #[inline(always)]
    pub fn split<S: Simd>(self, distance: S::i16s) -> (S::i16s, S::i16s) {
        (distance >> self.bits, (distance << (15 - self.bits)) & i16::MAX)
    }
}

/// Adding this leaves a float below 2²² with no bits for its fraction, which rounds it.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// The nearest whole number, modulo 65536. A cast would check for overflow lane by lane.
#[inline(always)]
pub fn round_wrapping(value: f32) -> u16 {
    (value + ROUNDER).to_bits() as u16
}

/// One instruction, where `max` would look out for NaN, and in a browser would be a call.
#[inline(always)]
pub fn larger(value: f32, other: f32) -> f32 {
    if value > other { value } else { other }
}

#[inline(always)]
pub fn smaller(value: f32, other: f32) -> f32 {
    if value < other { value } else { other }
}

/// Like `clamp`, but NaN becomes `least`.
#[inline(always)]
pub fn within(value: f32, least: f32, most: f32) -> f32 {
    smaller(larger(value, least), most)
}

/// Eases in and out between 0 and 1.
#[inline(always)]
pub fn smoothstep(way: f32) -> f32 {
    way * way * (3.0 - 2.0 * way)
}

/// The same angle, from -0.5 to 0.5.
#[inline(always)]
pub fn nearest_turn(turns: f32) -> f32 {
    turns - ((turns + ROUNDER) - ROUNDER)
}

/// The sine of `turns` whole turns, to within 0.0001.
#[inline(always)]
pub fn sin_turns(turns: f32) -> f32 {
    let near = nearest_turn(turns);
    let x = (0.25 - (near.abs() - 0.25).abs()).copysign(near);
    let square = x * x;
    x * (6.281_28 + square * (-41.095_24 + square * 73.585_52))
}

/// The angle from straight up of a place to the right, from 0 to 1, to within 0.0003.
#[inline(always)]
pub fn half_turns(aside: f32, up: f32) -> f32 {
    let slope = (up.abs() - aside) / (up.abs() + aside + 1e-6);
    let square = slope * slope;
    let from_axis = 0.25 - slope * (0.316_831 + square * (-0.091_893 + square * 0.025_254));
    if up < 0.0 { 1.0 - from_axis } else { from_axis }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomial_follows_the_sine() {
        for turns in (-3000..3000).map(|i| i as f32 / 1000.0) {
            assert!((sin_turns(turns) - libm::sinf(turns * std::f32::consts::TAU)).abs() < 1e-4, "{turns}");
        }
    }
}
