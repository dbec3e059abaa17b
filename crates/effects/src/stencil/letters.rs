//! Text as a block that is fitted into a box.

use super::Style;
use crate::Material;
use crate::bitmap::Bitmap;
use crate::kernel::Spare;
use crate::text::{CAPITALS, LINE_HEIGHT, Layout, Pen};

/// A short title stays on the lines it was typed on, up to this many ems.
const LEAST_WRAP: f32 = 16.0;

#[derive(Clone, Default)]
pub struct Letters {
    pub layout: Layout,
    pen: Spare<Pen>,
}

impl Letters {
    /// Returns whether the text or its font is new.
    pub fn follow(&mut self, material: &Material) -> bool {
        let is_new = self.layout.set_text(material);
        if is_new {
            // Long text wraps into a block about three times as wide as it is tall.
            self.layout.wrap((self.layout.length() * LINE_HEIGHT * 3.0).sqrt().max(LEAST_WRAP));
        }
        is_new
    }

    /// The width and height of the lines, in ems.
    fn block(&self, style: &Style) -> [f32; 2] {
        let count = self.layout.line_count();
        let widest = (0..count).map(|number| self.layout.line_width(number)).fold(0.5, f32::max);
        [widest, count as f32 * LINE_HEIGHT + (count as f32 - 1.0) * LINE_HEIGHT * (style.line_spacing - 1.0)]
    }

    /// The same, with any ink that reaches beyond them.
    pub fn extent(&self, style: &Style) -> [f32; 2] {
        let (block, overhang) = (self.block(style), self.layout.overhang());
        [0, 1].map(|axis| block[axis] + 2.0 * overhang[axis])
    }

    /// Draws in the middle of the bitmap, with `em` pixels to an em.
    pub fn draw(&mut self, style: &Style, em: f32, bitmap: &mut Bitmap) {
        let ([width, height], middle) = (self.block(style), bitmap.height() as f32 / 2.0);
        for number in 0..self.layout.line_count() {
            let shift = [0.0, -0.5, 0.5][style.align as usize] * (width - self.layout.line_width(number)) * em;
            let top = middle + (number as f32 * (LINE_HEIGHT * style.line_spacing) - height / 2.0) * em;
            self.pen.draw_line(bitmap, &self.layout, number, [shift, top], em);
        }
    }

    /// How far down its line a place is, from 0 at the top of a capital to 1 at its foot. `down` is in ems from the middle.
    pub fn depth(&self, style: &Style, down: f32) -> f32 {
        let (pitch, count) = (LINE_HEIGHT * style.line_spacing, self.layout.line_count() as f32);
        let lines = down / pitch + count / 2.0;
        let within = (lines - lines.floor().min(count - 1.0).max(0.0) - 0.5) * pitch + LINE_HEIGHT / 2.0;
        (within - CAPITALS[0]) / (CAPITALS[1] - CAPITALS[0])
    }
}
