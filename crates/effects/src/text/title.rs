//! Text as the source of fire and smoke.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{Bitmap, LINE_HEIGHT, Layout, Pen};
use crate::kernel::{FULL, Plane, ScratchRow, round_wrapping};
use crate::param::params;
use crate::{Cpu, Field, Size};

params!(Placement {
    "Text" {
        text_size: 0.1..1.0 = 0.88, "Size", "", "How much of the picture the text may fill";
        text_x: 0.0..1.0 = 0.5, "Across", "widths", "The middle of the text, from the left";
        text_y: 0.0..1.0 = 0.66, "Down", "heights", "The middle of the text, from the top";
    }
});

/// A short title stays on the lines it was typed on, up to this many ems.
const LEAST_WRAP: f32 = 16.0;
/// The share of the height that full-size text may take. The rest is for its flames.
const TALLEST: f32 = 0.66;

#[derive(Default)]
pub struct Title {
    layout: Layout,
    pen: Pen,
    bitmap: Bitmap,
    /// The same, blurred. Sharp edges, stamped anew on each tick, would leave saw teeth in the flames.
    soft: Bitmap,
    /// The canvas and `text_size` that the bitmap was drawn for.
    drawn_for: Option<(Size, f32)>,
    /// The bitmap's top left corner on the canvas.
    corner: [isize; 2],
}

impl Title {
    pub fn is_empty(&self) -> bool {
        self.layout.line_count() == 0
    }

    pub(crate) fn update(&mut self, text: &str, placement: Placement, canvas: Size) {
        if self.layout.set_text(text) {
            // Long text wraps into a block about three times as wide as it is tall.
            self.layout.wrap((self.layout.length() * LINE_HEIGHT * 3.0).sqrt().max(LEAST_WRAP));
            self.drawn_for = None;
        }
        let wanted = (canvas, placement.text_size);
        if self.drawn_for.replace(wanted) != Some(wanted) {
            self.draw_bitmap(canvas, placement.text_size);
        }
        let corner =
            |share: f32, side: usize, length: usize| (share * side as f32 - length as f32 / 2.0).round() as isize;
        self.corner = [
            corner(placement.text_x, canvas.width(), self.bitmap.width),
            corner(placement.text_y, canvas.height(), self.height()),
        ];
    }

    fn draw_bitmap(&mut self, canvas: Size, share: f32) {
        let lines = || (0..self.layout.line_count()).map(|number| self.layout.line(number));
        let (width, height) = (lines().map(Layout::width).fold(0.5, f32::max), lines().len() as f32 * LINE_HEIGHT);
        let em = share * (canvas.width() as f32 / width).min(TALLEST * canvas.height() as f32 / height.max(1.0));
        // Even sides keep the middle still as the size changes.
        let side = |ems: f32| ((ems * em / 2.0).ceil() as usize + 1) * 2;
        let rows = if self.is_empty() { 0 } else { side(height) };
        self.bitmap.clear(side(width + 0.3), rows);
        for (number, line) in lines().enumerate() {
            let top = rows as f32 / 2.0 + (number as f32 * LINE_HEIGHT - height / 2.0) * em;
            self.pen.draw_line(&mut self.bitmap, line, top, em);
        }
        self.soft.blur(&self.bitmap, (canvas.height() as f32 * 0.011).min(em * 0.05) as usize);
    }

    fn height(&self) -> usize {
        self.bitmap.coverage.len() / self.bitmap.width.max(1)
    }

    /// The parts of the bitmap's rows that lie on the canvas, each with its row and columns there.
    #[inline(always)]
    fn rows<'a>(&self, bitmap: &'a Bitmap) -> impl Iterator<Item = (usize, Range<usize>, &'a [u8])> + use<'a> {
        let canvas = self.drawn_for.map_or_else(Size::default, |(canvas, _)| canvas);
        let [left, top] = self.corner;
        let clip = |start: isize, length: usize, end: usize| {
            start.clamp(0, end as isize) as usize..(start + length as isize).clamp(0, end as isize) as usize
        };
        let columns = clip(left, self.bitmap.width, canvas.width());
        let hidden = ((-left).max(0) as usize).min(self.bitmap.width);
        let row = move |y| (y, columns.clone(), &bitmap.row((y as isize - top) as usize)[hidden..]);
        clip(top, self.height(), canvas.height()).map(row)
    }

    /// Raises the plane under the letters to `strength` (0..1), which is given the place across in heights.
    pub fn emit(&self, plane: &mut Plane, cpu: Cpu, strength: impl Fn(f32) -> f32) {
        let Some((canvas, _)) = self.drawn_for.filter(|_| !self.is_empty()) else { return };
        let (mut gains, pixel) = (ScratchRow::default(), 1.0 / canvas.height() as f32);
        dispatch!(cpu.0, _simd => {
            for (x, gain) in (0_i32..).zip(&mut gains[..canvas.width()]) {
                *gain = round_wrapping(strength(x as f32 * pixel).clamp(0.0, 1.0) * f32::from(FULL / 255)) as i16;
            }
            for (y, columns, coverage) in self.rows(&self.soft) {
                let cells = plane.cells_mut(y)[columns.clone()].iter_mut().zip(&gains[columns]);
                for ((cell, &gain), &coverage) in cells.zip(coverage) {
                    *cell = (*cell).max(i16::from(coverage).wrapping_mul(gain));
                }
            }
        });
    }

    /// Lays the letters over the picture at the top index.
    pub fn draw(&self, field: &mut Field, cpu: Cpu) {
        let width = field.size().width();
        dispatch!(cpu.0, _simd => {
            for (y, columns, coverage) in self.rows(&self.bitmap) {
                for (index, &coverage) in field.indices_mut()[y * width..][columns].iter_mut().zip(coverage) {
                    *index = !((u16::from(!*index) * (256 - u16::from(coverage))) >> 8) as u8;
                }
            }
        });
    }
}
