//! The lines in view, each drawn at about the size at which it is seen, and kept while it stays so.

use std::ops::Range;

use super::camera::RowView;
use crate::Material;
use crate::bitmap::Bitmap;
use crate::kernel::Spare;
use crate::text::{LINE_HEIGHT, Layout, Pen};

/// Each level's lines are this much taller than the last's. Text is never shrunk by more, so it stays sharp.
const LEVEL_RATIO: f32 = 1.3;
/// The weights of one pixel's texel rows add up to this, which makes 8 bits of coverage 14.
const WHOLE: f64 = 64.0;

#[derive(Clone, Default)]
struct Strip {
    line: Option<usize>,
    bitmap: Bitmap,
    inked_rows: Range<usize>,
}

#[derive(Clone)]
struct Level {
    /// A line's height in texels.
    rows: usize,
    wanted: Range<usize>,
    /// A ring, by line number.
    strips: Vec<Strip>,
}

#[derive(Clone)]
pub struct Strips {
    layout: Layout,
    line_width: f32,
    pen: Spare<Pen>,
    levels: Vec<Level>,
}

impl Default for Strips {
    fn default() -> Self {
        let heights = std::iter::successors(Some(3), |&rows| Some((rows as f32 * LEVEL_RATIO).ceil() as usize));
        let levels = heights.take(28).map(|rows| Level { rows, wanted: 0..0, strips: Vec::new() }).collect();
        Self { layout: Layout::default(), line_width: 0.0, pen: Spare::default(), levels }
    }
}

impl Strips {
    pub fn set_text(&mut self, material: &Material, line_width: f32) {
        // Whole ems, so that a moving slider does not redraw every line on every tick.
        let line_width = line_width.floor();
        if self.layout.set_text(material) || self.line_width != line_width {
            self.line_width = line_width;
            self.layout.wrap(line_width);
            self.levels.iter_mut().flat_map(|level| &mut level.strips).for_each(|strip| strip.line = None);
        }
    }

    pub fn line_count(&self) -> usize {
        self.layout.line_count()
    }

    #[inline(always)]
    fn level_for(&self, view: &RowView) -> usize {
        self.levels.partition_point(|level| (level.rows as i32 as f32) < view.line_pixels).min(self.levels.len() - 1)
    }

    /// Draws the strips that `views` need and that are not at hand. The views run from top to bottom.
    pub fn prepare<'a>(&mut self, views: impl Iterator<Item = &'a RowView>) {
        self.levels.iter_mut().for_each(|level| level.wanted = 0..0);
        for view in views.filter(|view| view.lines[1] > 0.0) {
            let (level, end) = (self.level_for(view), (view.lines[1] as usize + 1).min(self.line_count()));
            let wanted = &mut self.levels[level].wanted;
            *wanted = if wanted.end == 0 { view.lines[0] as usize } else { wanted.start }..end;
        }
        for Level { rows, wanted, strips } in &mut self.levels {
            if strips.len() < wanted.len() {
                strips.resize_with(wanted.len() + 1, Strip::default);
            }
            let (em, ring) = (*rows as f32 / LINE_HEIGHT, strips.len());
            for line in wanted.clone() {
                let strip = &mut strips[line % ring];
                if strip.line.replace(line) != Some(line) {
                    strip.bitmap.clear(((self.line_width + 0.4) * em) as usize + 2, *rows);
                    self.pen.draw_line(&mut strip.bitmap, &self.layout, line, [0.0; 2], em);
                    let is_inked = |&y: &usize| strip.bitmap.row(y).iter().fold(0, |any, texel| any | texel) > 0;
                    strip.inked_rows =
                        (0..*rows).find(is_inked).unwrap_or(0)..(0..*rows).rfind(is_inked).map_or(0, |y| y + 1);
                }
            }
        }
    }

    /// Averages all the texel rows under a row of pixels, which keeps the distance from shimmering.
    /// Returns how many texels that filled and how many go to a pixel, or nothing if they are blank.
    #[inline(always)]
    pub fn average_rows(&self, view: &RowView, texels: &mut [i16]) -> Option<(usize, f32)> {
        let level = &self.levels[self.level_for(view)];
        let [top, bottom] = view.lines.map(|lines| lines * level.rows as f64);
        let weight_before = |row: usize| (((row as f64 - top) / (bottom - top)).clamp(0.0, 1.0) * WHOLE + 0.5) as i16;
        let mut length = None;
        for row in (top as usize).max(level.wanted.start * level.rows)
            ..(bottom.ceil() as usize).min(level.wanted.end * level.rows)
        {
            let (strip, y) = (&level.strips[row / level.rows % level.strips.len()], row % level.rows);
            if !strip.inked_rows.contains(&y) {
                continue;
            }
            if length.replace(strip.bitmap.width).is_none() {
                // Two more, for samples just past the end.
                texels[..strip.bitmap.width + 2].fill(0);
            }
            let weight = weight_before(row + 1) - weight_before(row);
            for (texel, &coverage) in texels.iter_mut().zip(strip.bitmap.row(y)) {
                *texel = texel.wrapping_add(i16::from(coverage).wrapping_mul(weight));
            }
        }
        Some((length?, level.rows as f32 / view.line_pixels))
    }
}
