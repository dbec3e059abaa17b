//! Coarse grids of floats with a border of ghost cells, and stencils over them.

use crate::Size;
use crate::kernel::{CHUNK, round_wrapping, within};

const ROWS: f32 = 108.0;
/// A canvas wider than this gives up rows, so that it stays cheap, and 16 bits can number its cells.
const MOST_COLUMNS: f32 = 432.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub columns: usize,
    pub rows: usize,
    /// Cells to a picture height, across and down. They differ only on extreme canvases.
    pub scale: [f32; 2],
}

impl Shape {
    pub fn of(size: Size) -> Self {
        let rows = (MOST_COLUMNS / size.aspect()).clamp(16.0, ROWS).round();
        let columns = (rows * size.aspect()).clamp(8.0, MOST_COLUMNS).round();
        Self { columns: columns as usize, rows: rows as usize, scale: [columns / size.aspect(), rows] }
    }

    #[inline(always)]
    pub fn stride(self) -> usize {
        self.columns + 2
    }
}

#[derive(Clone)]
pub struct Grid {
    shape: Shape,
    cells: Vec<f32>,
}

/// A grid's [`Grid::inner`] cells, shifted to line up with each of their neighbours.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub here: &'a [f32],
    pub left: &'a [f32],
    pub right: &'a [f32],
    pub above: &'a [f32],
    pub below: &'a [f32],
}

impl Around<'_> {
    #[inline(always)]
    pub fn dx(&self, i: usize) -> f32 {
        0.5 * (self.right[i] - self.left[i])
    }

    #[inline(always)]
    pub fn dy(&self, i: usize) -> f32 {
        0.5 * (self.below[i] - self.above[i])
    }
}

impl Grid {
    pub fn new(shape: Shape) -> Self {
        Self { shape, cells: vec![0.0; shape.stride() * (shape.rows + 2)] }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.cells[(y + 1) * self.shape.stride() + 1..][..self.shape.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        &mut self.cells[(y + 1) * self.shape.stride() + 1..][..self.shape.columns]
    }

    /// From the first real cell to the last as one run, so that a stencil is one flat loop. The ghosts
    /// between rows get nonsense, until one of the border methods sets them.
    #[inline(always)]
    pub fn inner(&mut self) -> &mut [f32] {
        let skip = self.shape.stride() + 1;
        let end = self.cells.len() - skip;
        &mut self.cells[skip..end]
    }

    /// `length` is that of [`Self::inner`]. Passing it in lets the compiler drop the bounds checks.
    #[inline(always)]
    pub fn around(&self, length: usize) -> Around<'_> {
        let stride = self.shape.stride();
        let from = |start: usize| &self.cells[start..][..length];
        Around {
            here: from(stride + 1),
            left: from(stride),
            right: from(stride + 2),
            above: from(1),
            below: from(2 * stride + 1),
        }
    }

    /// Ghosts copy the nearest cell.
    pub fn clamp_border(&mut self) {
        self.set_border(|nearest| nearest);
    }

    /// Ghosts are 0, which lets air out, except that the floor mirrors the cell above it.
    pub fn open_border(&mut self) {
        self.set_border(|_| 0.0);
    }

    #[inline(always)]
    fn set_border(&mut self, ghost: impl Fn(f32) -> f32) {
        let (stride, length) = (self.shape.stride(), self.cells.len());
        for row in self.cells.chunks_exact_mut(stride) {
            (row[0], row[stride - 1]) = (ghost(row[1]), ghost(row[stride - 2]));
        }
        let (ceiling, rest) = self.cells.split_at_mut(stride);
        ceiling.iter_mut().zip(rest).for_each(|(cell, nearest)| *cell = ghost(*nearest));
        self.cells.copy_within(length - 2 * stride..length - stride, length - stride);
    }

    /// 1-2-1 both ways.
    #[inline(always)]
    pub fn blur(&mut self, scratch: &mut Self) {
        self.clamp_border();
        let across = scratch.inner();
        let cells = self.around(across.len());
        across
            .iter_mut()
            .enumerate()
            .for_each(|(i, cell)| *cell = cells.left[i] + 2.0 * cells.here[i] + cells.right[i]);
        scratch.clamp_border();
        let both = self.inner();
        let cells = scratch.around(both.len());
        for (i, cell) in both.iter_mut().enumerate() {
            *cell = (cells.above[i] + 2.0 * cells.here[i] + cells.below[i]) / 16.0;
        }
        self.clamp_border();
    }

    /// Bilinear, at places in cells, clamped at the edges.
    #[inline(always)]
    pub fn sample<const N: usize>(grids: [&Self; N], xs: &[f32; CHUNK], ys: &[f32; CHUNK]) -> [[f32; CHUNK]; N] {
        let (shape, mut starts, [mut across, mut down]) = (grids[0].shape, [0; CHUNK], [[0.0; CHUNK]; 2]);
        for i in 0..CHUNK {
            let (x, y) = (within(xs[i], 0.0, (shape.columns - 1) as f32), within(ys[i], 0.0, (shape.rows - 1) as f32));
            (across[i], down[i]) = (x - x.floor(), y - y.floor());
            starts[i] = round_wrapping((y.floor() + 1.0) * shape.stride() as f32 + x.floor() + 1.0);
        }
        let mut values = [[0.0; CHUNK]; N];
        for (grid, values) in grids.iter().zip(&mut values) {
            let (next, [mut upper, mut lower]) = (&grid.cells[shape.stride()..], [[[0.0; 2]; CHUNK]; 2]);
            let cells = &grid.cells[..next.len()];
            for (i, &start) in starts.iter().enumerate() {
                let start = usize::from(start);
                upper[i].copy_from_slice(&cells[start..start + 2]);
                lower[i].copy_from_slice(&next[start..start + 2]);
            }
            for i in 0..CHUNK {
                let [upper, lower] = [upper[i], lower[i]].map(|[left, right]| left + (right - left) * across[i]);
                values[i] = upper + (lower - upper) * down[i];
            }
        }
        values
    }

    /// Fills this grid with another of any shape, stretched.
    pub fn stretch(&mut self, source: &Self) {
        let place = |at: usize, to: usize, from: usize| (at as f32 + 0.5) * from as f32 / to as f32 - 0.5;
        let (to, from) = (self.shape, source.shape);
        for y in 0..to.rows {
            for (left, cells) in (0..).step_by(CHUNK).zip(self.row_mut(y).chunks_mut(CHUNK)) {
                let xs = std::array::from_fn(|i| place(left + i, to.columns, from.columns));
                let [values] = Self::sample([source], &xs, &[place(y, to.rows, from.rows); CHUNK]);
                cells.copy_from_slice(&values[..cells.len()]);
            }
        }
        self.clamp_border();
    }
}
