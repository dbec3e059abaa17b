//! The sources that are neither text nor a picture.

use crate::Size;
use crate::bitmap::Bitmap;

/// Half the thickness of a line, a ring or a frame, in picture heights at full size.
const HALF_WIDTH: f32 = 0.034;

/// In the order of the `shape` parameter's choices.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Usual,
    Point,
    Line,
    Ring,
    Frame,
}

impl Shape {
    pub fn numbered(number: f32) -> Self {
        [Self::Usual, Self::Point, Self::Line, Self::Ring, Self::Frame][number as usize]
    }

    /// Each is a soft band along the edge of a rounded box.
    pub fn draw(self, canvas: Size, share: f32, bitmap: &mut Bitmap) {
        let [width, height] = [canvas.width(), canvas.height()].map(|side| side as f32 * share / 2.0);
        let (least, thin) = (width.min(height), (canvas.height() as f32 * HALF_WIDTH * share.sqrt()).max(1.2));
        let (half_sides, rounding, reach) = match self {
            Self::Usual => return bitmap.clear(0, 0),
            Self::Point => ([0.0; 2], 0.0, (height * 0.34).min(width * 0.6).max(1.5)),
            Self::Line => ([width - thin, 0.0], 0.0, thin),
            Self::Ring => ([0.0; 2], least * 0.64, thin),
            Self::Frame => ([width, height].map(|side| (side - 1.2 * thin).max(0.0)), 0.6 * thin, 0.6 * thin),
        };
        let [columns, rows] = half_sides.map(|side| (side + rounding + reach).ceil() as usize);
        bitmap.clear(2 * columns, 2 * rows);
        for (y, row) in bitmap.coverage.chunks_mut(2 * columns).enumerate() {
            let down = (y as f32 + 0.5 - rows as f32).abs() - half_sides[1];
            let (left, right) = row.split_at_mut(columns);
            for (x, (right, left)) in (0_i32..).zip(right.iter_mut().zip(left.iter_mut().rev())) {
                let across = x as f32 + 0.5 - half_sides[0];
                let [out_x, out_y] = [across.max(0.0), down.max(0.0)];
                let distance = ((out_x * out_x + out_y * out_y).sqrt() + across.max(down).min(0.0) - rounding) / reach;
                let inside = (1.0 - distance * distance).max(0.0);
                *right = crate::kernel::round_wrapping(255.0 * inside) as u8;
                *left = *right;
            }
        }
    }
}
