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
}

impl<S: Simd> Gather<S> {
    /// The widest vectors can shuffle two of themselves in one step. Others go block by block.
    const REACH: usize = if S::i16s::LEN < 32 { BLOCK } else { S::i16s::LEN };

    /// For columns that rise by about one from lane to lane. They run from -2 to the row's width.
    #[inline(always)]
    pub fn new(columns: S::i16s) -> Self {
        Self::with_lead(Self::REACH * 3 / 8, columns)
    }

    /// For columns that rise more slowly.
    #[inline(always)]
    pub fn spreading(columns: S::i16s) -> Self {
        Self::with_lead(S::i16s::LEN - Self::REACH, columns)
    }

    /// The window starts `lead` cells before the first column.
    #[inline(always)]
    fn with_lead(lead: usize, columns: S::i16s) -> Self {
        let (simd, lead) = (columns.token(), lead as i16);
        let first = columns.swizzle_dyn(S::u16s::splat(simd, 0x0100).to_bytes());
        let offsets = (columns - ((ramp(simd) & -(Self::REACH as i16)) - lead) - first).cast_unsigned();
        let fits = offsets.simd_lt(2 * Self::REACH as u16 - u16::from(Self::REACH > BLOCK)).all_true();
        Self { columns, window: fits.then_some(usize::from((first[0] - lead + MARGIN as i16) as u16)), offsets }
    }

    /// Whether shuffles can do it.
    #[inline(always)]
    pub fn is_quick(&self) -> bool {
        self.window.is_some()
    }

    /// `row` includes its margins.
    #[inline(always)]
    pub fn pair(&self, row: &[i16]) -> [S::i16s; 2] {
        let simd = self.columns.token();
        let Some(start) = self.window else { return Self::one_by_one(self.columns, |_| row) };
        if Self::REACH == BLOCK {
            let window = &row[start..start + S::i16s::LEN + BLOCK + 1];
            return [self.by_block(window), self.by_block(&window[1..])];
        }
        let (window, bytes) = (&row[start..start + 2 * S::i16s::LEN], (self.offsets * 0x0202 + 0x0100).to_bytes());
        let (low, high) = (load(simd, window, 0), load(simd, window, S::i16s::LEN));
        [low.concat_swizzle_dyn(high, bytes), low.concat_swizzle_dyn(high, bytes + 2)]
    }

    /// The slow way, in which each lane may have a row of its own. In line, the compiler would get ready for it on the
    /// quick way as well.
    #[cold]
    #[inline(never)]
    pub fn one_by_one<'a>(columns: S::i16s, row_of: impl Fn(usize) -> &'a [i16]) -> [S::i16s; 2] {
        let (mut left, mut right) = (columns, columns);
        for lane in 0..S::i16s::LEN {
            let (row, at) = (row_of(lane), (columns[lane] + MARGIN as i16) as usize);
            (left[lane], right[lane]) = (row[at], row[at + 1]);
        }
        [left, right]
    }

    #[inline(always)]
    fn by_block(&self, window: &[i16]) -> S::i16s {
        let (simd, bytes) = (self.columns.token(), ((self.offsets & 7) * 0x0202 + 0x0100).to_bytes());
        let low = load(simd, window, 0).swizzle_dyn_within_blocks(bytes);
        let high = load(simd, window, BLOCK).swizzle_dyn_within_blocks(bytes);
        self.offsets.cast_signed().simd_lt(BLOCK as i16).select(low, high)
    }
}
