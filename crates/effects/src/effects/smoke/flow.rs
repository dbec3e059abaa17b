//! The wind as the pixels need it: how far away each finds its smoke of one tick ago.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::grid::Shape;
use super::wind::Wind;
use crate::clock::DT;
use crate::kernel::{Between, Gather, MARGIN, Plane, ScratchRow, Subpixel, lerp, round_wrapping, slots, vectors};
use crate::{Cpu, Size};

/// In picture heights a second, for wind and puff together.
const TOP_SPEED: f32 = 3.0;

#[derive(Clone)]
pub struct Flow {
    size: Size,
    shape: Shape,
    pub subpixel: Subpixel,
    /// Across and down: a row for each of the grid's, widened to the picture.
    offsets: [Plane; 2],
    /// For each pixel column, the grid column to its left, and in a second row how far past that it is.
    columns: Plane,
    /// Across and down, the longest offset in each of the grid's rows.
    longest: [Vec<i16>; 2],
}

/// The cell before pixel `at`, and how far the pixel lies towards the next.
#[inline(always)]
fn between_cells(at: usize, pixels: usize, cells: usize) -> (usize, f32) {
    let place = ((at as f32 + 0.5) * cells as f32 / pixels as f32 - 0.5).clamp(0.0, (cells - 1) as f32);
    (place as usize, place - place as usize as f32)
}

impl Flow {
    pub fn new(size: Size, shape: Shape) -> Self {
        let mut columns = Plane::new(size.width(), 2);
        for x in 0..size.width().next_multiple_of(MARGIN) {
            let (cell, past) = between_cells(x, size.width(), shape.columns);
            (columns.row_mut(0)[MARGIN + x], columns.row_mut(1)[MARGIN + x]) = (cell as i16, (past * 32768.0) as i16);
        }
        let subpixel = Subpixel::reaching(TOP_SPEED * DT * size.height() as f32);
        let (offsets, longest) =
            ([0, 1].map(|_| Plane::new(size.width(), shape.rows)), [0, 1].map(|_| vec![0; shape.rows + 1]));
        Self { size, shape, subpixel, offsets, columns, longest }
    }

    pub fn follow(&mut self, wind: &Wind, cpu: Cpu) {
        dispatch!(cpu.0, simd => follow(simd, self, wind));
    }

    /// How many pixels away a row may find its smoke, across and down.
    #[inline(always)]
    pub fn reach(&self, y: usize) -> [usize; 2] {
        let (row, _) = between_cells(y, self.size.height(), self.shape.rows);
        self.longest.each_ref().map(|longest| self.subpixel.whole(longest[row].max(longest[row + 1])) as usize + 2)
    }

    /// The offsets of a row of pixels, across and down.
    #[inline(always)]
    pub fn row(&self, y: usize) -> [Between<'_>; 2] {
        let (row, down) = between_cells(y, self.size.height(), self.shape.rows);
        self.offsets.each_ref().map(|offsets| Between { above: offsets.row(row), below: offsets.row(row + 1), down })
    }
}

#[simd]
fn follow<S: Simd>(simd: S, flow: &mut Flow, wind: &Wind) {
    let per_speed = -DT * flow.size.height() as f32 * flow.subpixel.per_pixel();
    let mut coarse = ScratchRow::default();
    let (cells, weights, width) = (flow.columns.row(0), flow.columns.row(1), flow.size.width());
    for (((offsets, longest), velocity), puff) in
        flow.offsets.iter_mut().zip(&mut flow.longest).zip(&wind.velocity).zip(&wind.puff)
    {
        for (y, longest) in longest[..flow.shape.rows].iter_mut().enumerate() {
            for (offset, (speed, puff)) in coarse[MARGIN..].iter_mut().zip(velocity.row(y).iter().zip(puff.row(y))) {
                *offset = round_wrapping((speed + puff).clamp(-TOP_SPEED, TOP_SPEED) * per_speed) as i16;
            }
            *longest =
                coarse[MARGIN..][..flow.shape.columns].iter().fold(0, |most, offset| offset.wrapping_abs().max(most));
            let places = vectors(simd, &cells[MARGIN..], width).zip(vectors(simd, &weights[MARGIN..], width));
            for (slot, (cell, weight)) in slots::<S>(offsets.row_mut(y), width).zip(places) {
                let [left, right] = Gather::<S>::spreading(cell).pair(&coarse);
                lerp::<S>([left, right, weight]).store_slice(slot);
            }
        }
    }
}
