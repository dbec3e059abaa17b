//! The pointer's path, and the soft brush that follows it.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::kernel::{FULL, Plane, round_wrapping};
use crate::{Cpu, Size};

/// A place on the picture, in picture heights from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// A round brush swept along one straight piece of a path.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    from: Point,
    along: Point,
    radius: f32,
}

impl Sweep {
    /// The pieces of a path. A single point is one piece of no length.
    pub fn along(path: &[Point], radius: f32) -> impl Iterator<Item = Self> {
        let piece = move |(from, to): (&Point, &Point)| Self {
            from: *from,
            along: Point { x: to.x - from.x, y: to.y - from.y },
            radius,
        };
        path.iter().zip(&path[usize::from(path.len() > 1)..]).map(piece)
    }

    pub fn travel(&self) -> Point {
        self.along
    }

    /// The columns and rows that it touches on a grid with so many cells to a picture height.
    pub fn bounds(&self, cells_per_height: [f32; 2], [columns, rows]: [usize; 2]) -> [Range<usize>; 2] {
        let span = |from: f32, along: f32, scale: f32, end: usize| {
            let last = (((from + along.max(0.0) + self.radius) * scale + 1.0) as usize).min(end);
            (((from + along.min(0.0) - self.radius) * scale) as usize).min(last)..last
        };
        [
            span(self.from.x, self.along.x, cells_per_height[0], columns),
            span(self.from.y, self.along.y, cells_per_height[1], rows),
        ]
    }

    /// 1 on the path, falling smoothly to 0 at the radius. More `focus` gives it a tighter core.
    #[inline(always)]
    pub fn strength(&self, x: f32, y: f32, focus: f32) -> f32 {
        let Point { x: along_x, y: along_y } = self.along;
        let (x, y) = (x - self.from.x, y - self.from.y);
        let way =
            ((x * along_x + y * along_y) * (along_x * along_x + along_y * along_y + 1e-12).recip()).clamp(0.0, 1.0);
        let (x, y) = (x - way * along_x, y - way * along_y);
        let squared = (x * x + y * y) * (self.radius * self.radius).recip();
        let inside = (1.0 - squared).max(0.0);
        inside * inside / (1.0 + focus * squared)
    }

    /// Raises the cells of a picture-sized plane to the brush's strength.
    pub fn paint(&self, plane: &mut Plane, size: Size, focus: f32, cpu: Cpu) {
        dispatch!(cpu.0, simd => paint(simd, self, plane, size, focus));
    }
}

#[simd]
fn paint<S: Simd>(_: S, sweep: &Sweep, plane: &mut Plane, size: Size, focus: f32) {
    let (sweep, pixel) = (*sweep, 1.0 / size.height() as f32);
    let [columns, rows] = sweep.bounds([size.height() as f32; 2], [size.width(), size.height()]);
    for y in rows {
        for (x, cell) in (columns.start as i32..).zip(&mut plane.cells_mut(y)[columns.clone()]) {
            let strength = sweep.strength((x as f32 + 0.5) * pixel, (y as f32 + 0.5) * pixel, focus);
            *cell = (*cell).max(round_wrapping(strength * f32::from(FULL)) as i16);
        }
    }
}
