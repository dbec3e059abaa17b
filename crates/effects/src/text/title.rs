//! Text as the source of fire and smoke.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{Bitmap, LINE_HEIGHT, Layout, Pen};
use crate::effect::Input;
use crate::kernel::{FULL, Plane, ScratchRow, round_wrapping};
use crate::{Cpu, Field, Size, params};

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
/// More letters than this take too long to draw on every tick, so a changing size shrinks a copy instead.
const MOST_REDRAWN: usize = 1000;
/// In pixels to an em.
const SMALLEST_READABLE: f32 = 4.0;

#[derive(Default)]
pub struct Title {
    layout: Layout,
    pen: Pen,
    bitmap: Bitmap,
    /// The same, blurred. Sharp edges, stamped anew on each tick, would leave saw teeth in the flames.
    soft: Bitmap,
    /// A long text at full size, once its size has changed.
    full_size: Option<Bitmap>,
    /// The canvas and `text_size` that the bitmap was drawn for.
    drawn_for: Option<(Size, f32)>,
    /// The bitmap's top left corner on the canvas.
    corner: [isize; 2],
}

impl Title {
    pub fn is_empty(&self) -> bool {
        self.layout.line_count() == 0
    }

    /// The placement is the last of the effect's parameters.
    pub(crate) fn update(&mut self, input: &Input, canvas: Size) {
        let placement = Placement::read(&input.values[input.values.len() - Placement::PARAMS.len()..]);
        if self.layout.set_text(input.text) {
            // Long text wraps into a block about three times as wide as it is tall.
            self.layout.wrap((self.layout.length() * LINE_HEIGHT * 3.0).sqrt().max(LEAST_WRAP));
            self.drawn_for = None;
        }
        let wanted = (canvas, placement.text_size);
        match self.drawn_for.replace(wanted) {
            Some(drawn) if drawn == wanted => {}
            Some((old, _)) if old == canvas && self.layout.glyph_count() > MOST_REDRAWN => {
                self.shrink_letters(canvas, placement.text_size);
            }
            _ => {
                self.full_size = None;
                self.draw_letters(canvas, placement.text_size);
            }
        }
        let corner =
            |share: f32, side: usize, length: usize| (share * side as f32 - length as f32 / 2.0).round() as isize;
        self.corner = [
            corner(placement.text_x, canvas.width(), self.bitmap.width),
            corner(placement.text_y, canvas.height(), self.bitmap.height()),
        ];
    }

    /// The text's width and height in ems.
    fn extent(&self) -> [f32; 2] {
        let lines = (0..self.layout.line_count()).map(|number| Layout::width(self.layout.line(number)));
        [lines.fold(0.5, f32::max), self.layout.line_count() as f32 * LINE_HEIGHT]
    }

    fn pixels_per_em(&self, canvas: Size, share: f32) -> f32 {
        let [width, height] = self.extent();
        share * (canvas.width() as f32 / width).min(TALLEST * canvas.height() as f32 / height.max(1.0))
    }

    /// Gives the bitmap its size, has `fill` put the letters in it, and blurs them.
    fn remake(&mut self, canvas: Size, share: f32, fill: impl FnOnce(&mut Self, f32)) {
        let ([width, height], em) = (self.extent(), self.pixels_per_em(canvas, share));
        // Even sides keep the middle still as the size changes.
        let side = |ems: f32| ((ems * em / 2.0).ceil() as usize + 1) * 2;
        self.bitmap.clear(side(width + 0.3), if self.is_empty() { 0 } else { side(height) });
        fill(self, em);
        self.soft.blur(&self.bitmap, (canvas.height() as f32 * 0.011).min(em * 0.05) as usize);
    }

    fn draw_letters(&mut self, canvas: Size, share: f32) {
        self.remake(canvas, share, |title, em| {
            let (middle, height) = (title.bitmap.height() as f32 / 2.0, title.layout.line_count() as f32 * LINE_HEIGHT);
            for number in 0..title.layout.line_count() {
                let top = middle + (number as f32 * LINE_HEIGHT - height / 2.0) * em;
                title.pen.draw_line(&mut title.bitmap, title.layout.line(number), top, em);
            }
        });
    }

    fn shrink_letters(&mut self, canvas: Size, share: f32) {
        let full_size = self.full_size.take().unwrap_or_else(|| {
            self.draw_letters(canvas, 1.0);
            std::mem::take(&mut self.bitmap)
        });
        self.remake(canvas, share, |title, _| title.bitmap.shrink(&full_size, share.recip()));
        self.full_size = Some(full_size);
    }

    pub fn is_all_in_view(&self) -> bool {
        let Some((canvas, share)) = self.drawn_for else { return false };
        let ink = |row: &[u8]| row.iter().filter(|&&coverage| coverage > 0).count();
        let shown: usize = self.rows(&self.bitmap).map(|(_, columns, row)| ink(&row[..columns.len()])).sum();
        shown == ink(&self.bitmap.coverage)
            && self.layout.is_all_visible()
            && self.pixels_per_em(canvas, share) >= SMALLEST_READABLE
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
        clip(top, self.bitmap.height(), canvas.height()).map(row)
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
