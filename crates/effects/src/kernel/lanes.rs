//! Fixed-point arithmetic on 16-bit lanes, and float helpers that the compiler can vectorise.

use fearless_simd::prelude::*;

use super::MARGIN;

#[inline(always)]
pub fn load<S: Simd>(simd: S, row: &[i16], at: usize) -> S::i16s {
    S::i16s::from_slice(simd, &row[at..at + S::i16s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(values: S::i16s, row: &mut [i16], at: usize) {
    values.store_slice(&mut row[at..at + S::i16s::LEN]);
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

/// A share from 0 to 1 as [`lerp`] takes it.
#[inline(always)]
pub fn weight<S: Simd>(simd: S, share: f32) -> S::i16s {
    S::i16s::splat(simd, (share * 32768.0) as i16)
}

/// From `a` towards `b` by `weight / 32768`, rounded down. The two must differ by less than 16384.
#[inline(always)]
pub fn lerp<S: Simd>(a: S::i16s, b: S::i16s, weight: S::i16s) -> S::i16s {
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

    /// Whole pixels, and the rest as a weight for [`lerp`].
    #[inline(always)]
    pub fn split<S: Simd>(self, distance: S::i16s) -> (S::i16s, S::i16s) {
        (distance >> self.bits, (distance << (15 - self.bits)) & i16::MAX)
    }
}

/// Fetches, for each lane, the cell of a row at that lane's column and the cell to its right.
///
/// Flows are smooth, so the columns nearly always lie within two vectors, and a shuffle does it.
pub struct Gather<S: Simd> {
    columns: S::i16s,
    /// Where the two vectors start in a row, unless the columns are too far apart.
    window: Option<usize>,
    bytes: S::u8s,
}

impl<S: Simd> Gather<S> {
    /// Columns run from -2 to the row's width.
    #[inline(always)]
    pub fn new(columns: S::i16s) -> Self {
        let lanes = S::i16s::LEN as i16;
        let first = columns[0] - lanes / 4;
        let offsets = (columns - first).cast_unsigned();
        let fits = offsets.simd_lt(2 * lanes as u16 - 1).all_true();
        let window = fits.then_some((first + MARGIN as i16) as usize);
        Self { columns, window, bytes: (offsets * 0x0202 + 0x0100).to_bytes() }
    }

    /// `row` includes its margins.
    #[inline(always)]
    pub fn pair(&self, row: &[i16]) -> [S::i16s; 2] {
        let simd = self.columns.token();
        let Some(start) = self.window else { return Self::far_apart(self.columns, row) };
        let window = &row[start..start + 2 * S::i16s::LEN];
        let (low, high) = (load(simd, window, 0), load(simd, window, S::i16s::LEN));
        [low.concat_swizzle_dyn(high, self.bytes), low.concat_swizzle_dyn(high, self.bytes + 2)]
    }

    #[cold]
    fn far_apart(columns: S::i16s, row: &[i16]) -> [S::i16s; 2] {
        let cell = |lane: usize, right: usize| row[(columns[lane] + MARGIN as i16) as usize + right];
        [0, 1].map(|right| S::i16s::from_fn(columns.token(), |lane| cell(lane, right)))
    }
}

/// Adding this leaves a float below 2²² with no bits for its fraction, which rounds it.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest whole number, modulo 65536. A cast would check for overflow lane by lane.
#[inline(always)]
pub fn round_wrapping(value: f32) -> u16 {
    (value + ROUNDER).to_bits() as u16
}

/// The sine of `turns` whole turns, to within 0.0001.
#[inline(always)]
pub fn sin_turns(turns: f32) -> f32 {
    let near = turns - ((turns + ROUNDER) - ROUNDER);
    let x = (0.25 - (near.abs() - 0.25).abs()).copysign(near);
    let square = x * x;
    x * (6.281_28 + square * (-41.095_24 + square * 73.585_52))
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
