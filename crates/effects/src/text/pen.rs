use ab_glyph_rasterizer::{Point, Rasterizer, point};

use super::lettering::{Outline, Segment};
use super::{ASCENT, Layout, UNITS_PER_EM};
use crate::bitmap::Bitmap;

/// Draws glyphs with exact area coverage, reusing its memory.
pub struct Pen {
    rasterizer: Rasterizer,
    /// A glyph as cubic curves, in pixels with y down.
    curves: Vec<[Point; 4]>,
}

impl Default for Pen {
    fn default() -> Self {
        Self { rasterizer: Rasterizer::new(0, 0), curves: Vec::new() }
    }
}

impl Pen {
    /// Draws a line `shift` pixels right of centred, with its top at row `top`, and `em` pixels to an em.
    pub fn draw_line(&mut self, bitmap: &mut Bitmap, layout: &Layout, line: usize, [shift, top]: [f32; 2], em: f32) {
        let mut x = (bitmap.width as f32 - layout.line_width(line) * em) / 2.0 + shift;
        for (glyph, outline) in layout.line(line) {
            let [right, up] = glyph.offset.map(|units| f32::from(units) / UNITS_PER_EM);
            // An outline's numbers reach no further than this from its origin.
            if (-12.0 * em..bitmap.width as f32 + 12.0 * em).contains(&(x + right * em)) {
                self.trace(outline, point(x + right * em, top + (ASCENT - up) * em), em / UNITS_PER_EM);
                self.fill(bitmap);
            }
            x += glyph.width() * em;
        }
    }

    fn trace(&mut self, outline: &Outline, origin: Point, scale: f32) {
        let place = |x: i16, y: i16| point(origin.x + f32::from(x) * scale, origin.y - f32::from(y) * scale);
        self.curves.clear();
        for contour in outline {
            let Some((&Segment::Line([x, y]), rest)) = contour.split_first() else { continue };
            let mut at = place(x, y);
            for segment in rest.iter().chain(&contour[..1]) {
                let [b, c, d] = match *segment {
                    Segment::Line([x, y]) => [place(x, y); 3],
                    Segment::Quadratic([x0, y0, x, y]) => {
                        let (control, end) = (place(x0, y0), place(x, y));
                        let raised = |p: Point| point((p.x + 2.0 * control.x) / 3.0, (p.y + 2.0 * control.y) / 3.0);
                        [raised(at), raised(end), end]
                    }
                    Segment::Cubic([x0, y0, x1, y1, x, y]) => [place(x0, y0), place(x1, y1), place(x, y)],
                };
                self.curves.push([std::mem::replace(&mut at, d), b, c, d]);
            }
        }
    }

    fn fill(&mut self, bitmap: &mut Bitmap) {
        let corner = |pick: fn(f32, f32) -> f32| {
            self.curves.as_flattened().iter().copied().reduce(|a, b| point(pick(a.x, b.x), pick(a.y, b.y)))
        };
        let Some((least, most)) = corner(f32::min).zip(corner(f32::max)) else { return };
        let (left, top) = (least.x.floor(), least.y.floor());
        let (width, height) = ((most.x - left) as usize + 2, (most.y - top) as usize + 2);
        // No letter is many times the size of its line.
        if most.x < 0.0 || left >= bitmap.width as f32 || width.saturating_mul(height) > 4 * bitmap.coverage.len() + 64
        {
            return;
        }
        self.rasterizer.reset(width, height);
        for curve in &self.curves {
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
