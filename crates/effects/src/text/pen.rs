use ab_glyph_rasterizer::{Point, Rasterizer, point};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{GlyphId, MetadataProvider};

use super::layout::{Glyph, Layout};
use super::{Bitmap, UNITS_PER_EM, font};

/// From the top of a line to its baseline.
const ASCENT: f32 = 1.01;

/// Draws glyphs with exact area coverage, reusing its memory.
pub struct Pen {
    rasterizer: Rasterizer,
    outline: Outline,
}

impl Default for Pen {
    fn default() -> Self {
        Self { rasterizer: Rasterizer::new(0, 0), outline: Outline::default() }
    }
}

impl Pen {
    /// Draws a line centred across the bitmap, with its top at row `top`, and `em` pixels to an em.
    pub fn draw_line(&mut self, bitmap: &mut Bitmap, glyphs: &[Glyph], top: f32, em: f32) {
        let outlines = font().outline_glyphs();
        let mut x = (bitmap.width as f32 - Layout::width(glyphs) * em) / 2.0;
        for glyph in glyphs {
            self.outline.curves.clear();
            self.outline.origin = point(x + glyph.offset[0] * em, top + (ASCENT - glyph.offset[1]) * em);
            self.outline.scale = em / UNITS_PER_EM;
            if let Some(outline) = outlines.get(GlyphId::new(glyph.id))
                && outline.draw((Size::unscaled(), LocationRef::default()), &mut self.outline).is_ok()
                && !self.outline.curves.is_empty()
            {
                self.fill(bitmap);
            }
            x += glyph.advance * em;
        }
    }

    fn fill(&mut self, bitmap: &mut Bitmap) {
        let points = || self.outline.curves.as_flattened().iter();
        let corner = |pick: fn(f32, f32) -> f32| {
            points().fold(self.outline.start, |corner, p| point(pick(corner.x, p.x), pick(corner.y, p.y)))
        };
        let (least, most) = (corner(f32::min), corner(f32::max));
        let (left, top) = (least.x.floor(), least.y.floor());
        let width = (most.x - left) as usize + 2;
        self.rasterizer.reset(width, (most.y - top) as usize + 2);
        for curve in &self.outline.curves {
            let [a, b, c, d] = curve.map(|p| point(p.x - left, p.y - top));
            self.rasterizer.draw_cubic(a, b, c, d);
        }
        let (left, mut x, mut y) = (left as isize, 0, top as isize);
        self.rasterizer.for_each_pixel(|_, coverage| {
            if coverage > 0.002
                && (0..bitmap.width as isize).contains(&(left + x))
                && let Some(pixel) = bitmap.coverage.get_mut((y * bitmap.width as isize + left + x) as usize)
            {
                *pixel = pixel.saturating_add((coverage * 255.0 + 0.5) as u8);
            }
            (x, y) = if x + 1 == width as isize { (0, y + 1) } else { (x + 1, y) };
        });
    }
}

/// A glyph as cubic curves, in pixels with y down.
#[derive(Default)]
struct Outline {
    curves: Vec<[Point; 4]>,
    origin: Point,
    scale: f32,
    start: Point,
    at: Point,
}

impl Outline {
    fn place(&self, x: f32, y: f32) -> Point {
        point(self.origin.x + x * self.scale, self.origin.y - y * self.scale)
    }

    fn push(&mut self, [b, c, d]: [Point; 3]) {
        self.curves.push([self.at, b, c, d]);
        self.at = d;
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.place(x, y);
        self.at = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push([self.place(x, y); 3]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, end) = (self.place(control_x, control_y), self.place(x, y));
        let raised = |p: Point| point((p.x + 2.0 * control.x) / 3.0, (p.y + 2.0 * control.y) / 3.0);
        self.push([raised(self.at), raised(end), end]);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.push([self.place(x0, y0), self.place(x1, y1), self.place(x, y)]);
    }

    fn close(&mut self) {
        self.push([self.start; 3]);
    }
}
