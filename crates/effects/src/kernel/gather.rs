use fearless_simd::prelude::*;

use super::{MARGIN, load, ramp};

/// The cells in 128 bits, which is as far as a cheap shuffle reaches.
const BLOCK: usize = 8;

/// Fetches, for each lane, the cell of a row at that lane's column and the cell to its right.
///
/// Flows are smooth, so the columns nearly always lie within two vectors, and shuffles do it.
pub struct Gather<S: Simd> {
    columns: S::i16s,
    /// Where the window starts in a row, unless the columns are too far apart.
    window: Option<usize>,
    /// Within the window, or if each block has its own part of that, within its part.
    offsets: S::u16s,
    is_by_block: bool,
}

impl<S: Simd> Gather<S> {
    /// For columns that rise by about one from lane to lane. They run from -2 to the row's width.
    #[inline(always)]
    pub fn new(columns: S::i16s) -> Self {
        Self::starting_at(columns[0], columns)
    }

    /// For callers that know the first column sooner than a vector can give it up.
    #[inline(always)]
    pub fn starting_at(first_column: i16, columns: S::i16s) -> Self {
        // The widest vectors can shuffle two of themselves in one step.
        Self::with(first_column, columns, S::i16s::LEN < 32)
    }

    /// For columns that rise more slowly.
    #[inline(always)]
    pub fn spreading(columns: S::i16s) -> Self {
        Self::with(columns[0], columns, false)
    }

    #[inline(always)]
    fn with(first_column: i16, columns: S::i16s, is_by_block: bool) -> Self {
        let reach = if is_by_block { BLOCK } else { S::i16s::LEN } as i16;
        let first = first_column - reach * 3 / 8;
        let offsets = (columns - (ramp(columns.token()) & -reach) - first).cast_unsigned();
        let fits = offsets.simd_lt(2 * reach as u16 - u16::from(!is_by_block)).all_true();
        Self { columns, window: fits.then_some((first + MARGIN as i16) as usize), offsets, is_by_block }
    }

    /// `row` includes its margins.
    #[inline(always)]
    pub fn pair(&self, row: &[i16]) -> [S::i16s; 2] {
        let simd = self.columns.token();
        let Some(start) = self.window else { return Self::far_apart(self.columns, row) };
        if self.is_by_block {
            let window = &row[start..start + S::i16s::LEN + BLOCK + 1];
            return [self.by_block(window), self.by_block(&window[1..])];
        }
        let (window, bytes) = (&row[start..start + 2 * S::i16s::LEN], (self.offsets * 0x0202 + 0x0100).to_bytes());
        let (low, high) = (load(simd, window, 0), load(simd, window, S::i16s::LEN));
        [low.concat_swizzle_dyn(high, bytes), low.concat_swizzle_dyn(high, bytes + 2)]
    }

    #[inline(always)]
    fn by_block(&self, window: &[i16]) -> S::i16s {
        let (simd, bytes) = (self.columns.token(), ((self.offsets & 7) * 0x0202 + 0x0100).to_bytes());
        let low = load(simd, window, 0).swizzle_dyn_within_blocks(bytes);
        let high = load(simd, window, BLOCK).swizzle_dyn_within_blocks(bytes);
        self.offsets.cast_signed().simd_lt(BLOCK as i16).select(low, high)
    }

    #[inline(always)]
    fn far_apart(columns: S::i16s, row: &[i16]) -> [S::i16s; 2] {
        std::hint::cold_path();
        let (mut left, mut right) = (columns, columns);
        for lane in 0..S::i16s::LEN {
            let at = (columns[lane] + MARGIN as i16) as usize;
            (left[lane], right[lane]) = (row[at], row[at + 1]);
        }
        [left, right]
    }
}
