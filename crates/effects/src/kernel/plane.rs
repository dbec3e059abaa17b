use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::each_band;
use super::lanes::{ROUNDER, load, within};
use crate::Size;

/// Full heat or density. Two bits are spare, for sums of four and doubled differences.
pub const FULL: i16 = 16383;
/// Spare cells before each row. Twice as many follow it, so vectors need no special case at the edges.
pub const MARGIN: usize = 32;

/// How many places are sampled at once.
pub const CHUNK: usize = 64;

/// Levels from 0 to 255 as bytes. The compiler's own way takes three times the steps.
#[inline(always)]
pub fn packed<S: Simd>(simd: S, levels: &[i16; CHUNK]) -> [u8; CHUNK] {
    let mut bytes = [0; CHUNK];
    for at in (0..CHUNK).step_by(S::u8s::LEN) {
        let (low, high) = (load(simd, levels, at), load(simd, levels, at + S::i16s::LEN));
        low.cast_unsigned().relaxed_narrow(high.cast_unsigned()).store_slice(&mut bytes[at..][..S::u8s::LEN]);
    }
    bytes
}

/// Packs as many of the levels as there is room for. A whole chunk then needs no call.
#[inline(always)]
pub fn put_chunk<S: Simd>(simd: S, levels: &[i16; CHUNK], indices: &mut [u8]) {
    // In line, the compiler would make one call serve for both.
    #[inline(never)]
    fn put_part(bytes: [u8; CHUNK], indices: &mut [u8]) {
        indices.copy_from_slice(&bytes[..indices.len()]);
    }
    match indices.first_chunk_mut() {
        Some(whole) => *whole = packed(simd, levels),
        None => put_part(packed(simd, levels), indices),
    }
}

/// The widest vector, aligned so that loads do not straddle cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([i16; MARGIN]);

/// Rows of 16-bit cells with margins.
#[derive(Clone, Default)]
pub struct Plane {
    width: usize,
    height: usize,
    stride: usize,
    /// The rows, and one more that stays blank.
    blocks: Vec<Block>,
}

impl Plane {
    pub fn new(width: usize, height: usize) -> Self {
        let stride = width.next_multiple_of(MARGIN) + 3 * MARGIN;
        Self { width, height, stride, blocks: bytemuck::zeroed_vec(stride / MARGIN * (height + 1)) }
    }

    pub fn of_size(size: Size) -> Self {
        Self::new(size.width(), size.height())
    }

    /// Becomes a blank plane with these sides, unless it has them already. Returns whether it did.
    pub fn reshape(&mut self, width: usize, height: usize) -> bool {
        let is_new = (self.width, self.height) != (width, height);
        if is_new {
            *self = Self::new(width, height);
        }
        is_new
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// A row with its margins. Rows outside the plane are blank.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[i16] {
        &bytemuck::cast_slice(&self.blocks)[y.min(self.height) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [i16] {
        &mut bytemuck::cast_slice_mut(&mut self.blocks)[y * self.stride..][..self.stride]
    }

    /// A row without its margins.
    #[inline(always)]
    pub fn cells(&self, y: usize) -> &[i16] {
        &self.row(y)[MARGIN..][..self.width]
    }

    #[inline(always)]
    pub fn cells_mut(&mut self, y: usize) -> &mut [i16] {
        let width = self.width;
        &mut self.row_mut(y)[MARGIN..][..width]
    }

    /// A row without its margins, and the one below it.
    #[inline(always)]
    pub fn with_next(&mut self, y: usize) -> (&mut [i16], &[i16]) {
        let (row, next) =
            bytemuck::cast_slice_mut(&mut self.blocks)[y * self.stride + MARGIN..].split_at_mut(self.stride);
        (&mut row[..self.width], &next[..self.width])
    }

    /// The values between cells, at places that may be far apart. They are kept within the first `rows`.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, xs: &[f32; CHUNK], ys: &[f32; CHUNK], rows: usize) -> [f32; CHUNK] {
        let (mut starts, mut across, mut down) = ([0; CHUNK], [0; CHUNK], [0.0; CHUNK]);
        let (last_x, last_y) = ((self.width - 1) as f32, (rows.min(self.height) - 1) as f32);
        // In 256ths of a cell.
        let fixed = |at: f32, last: f32| (within(at, 0.0, last) * 256.0 + ROUNDER).to_bits() & 0x3f_ffff;
        for i in 0..CHUNK {
            let (x, y) = (fixed(xs[i], last_x), fixed(ys[i], last_y));
            starts[i] = (y >> 8).wrapping_mul(self.stride as u32).wrapping_add(x >> 8);
            // The left cell's weight and the right one's, as the two halves.
            (across[i], down[i]) = ((256 - (x & 255)) | (x & 255) << 16, (y & 255) as i32 as f32 / 256.0);
        }
        let cells: &[i16] = &bytemuck::cast_slice(&self.blocks)[MARGIN..];
        let (next, [mut upper, mut lower]) = (&cells[self.stride..], [[0_u32; CHUNK]; 2]);
        let cells = &cells[..next.len()];
        for i in 0..CHUNK {
            let pair = |row: &[i16]| {
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&row[starts[i] as usize..starts[i] as usize + 2]))
            };
            (upper[i], lower[i]) = (pair(cells), pair(next));
        }
        let ([upper, lower, across], mut values) =
            ([&upper, &lower, &across].map(|pairs| bytemuck::cast_slice(pairs)), [0.0; CHUNK]);
        for at in (0..CHUNK).step_by(S::f32s::LEN) {
            let (across, lanes) = (load(simd, across, 2 * at), at..at + S::f32s::LEN);
            let upper: S::f32s = load(simd, upper, 2 * at).pairwise_dot_product(across).to_float();
            let lower: S::f32s = load(simd, lower, 2 * at).pairwise_dot_product(across).to_float();
            let value = upper + (lower - upper) * S::f32s::from_slice(simd, &down[lanes.clone()]);
            (value * (1.0 / 256.0)).store_slice(&mut values[lanes]);
        }
        values
    }

    /// Calls `work` on bands of the first `rows` rows, with the band's first row number and its rows.
    pub fn each_band(&mut self, rows: usize, cost: f32, work: impl Fn(usize, std::slice::ChunksMut<i16>) + Sync) {
        let stride = self.stride;
        let cells = &mut bytemuck::cast_slice_mut(&mut self.blocks)[..rows * stride];
        each_band(cells, stride, cost, |top, band| work(top, band.chunks_mut(stride)));
    }

    /// Fills the top left `to` of this plane with the top left `from` of `source`, stretched.
    pub fn stretch(&mut self, to: Size, source: &Self, from: Size) {
        let taps = |at: usize, to: usize, from: usize| {
            // The product would overflow a browser's 32-bit `usize`.
            let centre = ((2 * at + 1) as u64 * from as u64 * 128 / to as u64) as usize;
            let at = centre.saturating_sub(128).min((from - 1) * 256);
            (at / 256, (at / 256 + 1).min(from - 1), (at % 256) as i32)
        };
        let mix = |a: i32, b: i32, share: i32| a + (((b - a) * share) >> 8);
        let columns: Vec<_> = (0..to.width()).map(|x| taps(x, to.width(), from.width())).collect();
        for y in 0..to.height() {
            let (above, below, down) = taps(y, to.height(), from.height());
            let rows = [source.cells(above), source.cells(below)];
            for (cell, &(left, right, across)) in self.cells_mut(y).iter_mut().zip(&columns) {
                let [upper, lower] = rows.map(|row| mix(row[left].into(), row[right].into(), across));
                *cell = mix(upper, lower, down) as i16;
            }
        }
    }
}

/// A row on the stack, half as long again as the widest canvas.
pub struct ScratchRow([Block; Size::MAX_SIDE * 3 / 2 / MARGIN]);

impl Default for ScratchRow {
    #[inline(always)]
    fn default() -> Self {
        Self([Block::zeroed(); _])
    }
}

impl Deref for ScratchRow {
    type Target = [i16];

    #[inline(always)]
    fn deref(&self) -> &[i16] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for ScratchRow {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i16] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_widest_stretch_keeps_left_and_right_apart() {
        let (from, to) = (Size::clamped(8000, 1), Size::clamped(8192, 1));
        let (mut source, mut plane) = (Plane::of_size(from), Plane::of_size(to));
        source.cells_mut(0).iter_mut().zip(0..).for_each(|(cell, x)| *cell = x);
        plane.stretch(to, &source, from);
        assert!(plane.cells(0).is_sorted() && plane.cells(0)[8191] == 7999);
    }
}
