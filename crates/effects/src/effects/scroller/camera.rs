//! Which part of the tilted text each row of pixels sees.

use super::Settings;
use crate::Size;
use crate::text::LINE_HEIGHT;

/// From the eye to the picture, in picture heights.
const FOCAL_LENGTH: f64 = 0.8;
/// Text starts to fade, and is gone, at these sizes beside the nearest line's.
const FADE: [f64; 2] = [0.45, 0.21];

#[derive(Clone)]
pub struct RowView {
    /// The band of the text that it covers, in lines from the text's top.
    pub lines: [f64; 2],
    /// A line's height at this distance if it faced the eye, in pixels.
    pub line_pixels: f32,
    pub brightness: f32,
}

pub struct Camera {
    height: f64,
    /// The nearest line's height, in picture heights.
    line_height: f64,
    /// How much scale the text loses over one picture height.
    recession: f64,
    /// How much the tilt flattens the nearest line.
    flattening: f64,
}

impl Camera {
    pub fn new(settings: &Settings, size: Size) -> Self {
        let em = settings.text_size.min(0.96 * size.aspect() / settings.line_width);
        let (sin, cos) = libm::sincos(f64::from(settings.tilt).to_radians());
        let slope = sin / cos / FOCAL_LENGTH;
        let nearness = 1.0 + slope / 2.0;
        Self {
            height: size.height() as f64,
            // Without a least size, a sliver of a canvas would show thousands of lines.
            line_height: f64::from(em.max(0.005) * LINE_HEIGHT),
            recession: slope / nearness,
            flattening: cos * nearness,
        }
    }

    /// The text's size at `altitude` picture heights above the bottom, beside its size there.
    fn scale(&self, altitude: f64) -> f64 {
        1.0 - self.recession * altitude
    }

    fn lines_up_to(&self, altitude: f64) -> f64 {
        altitude / (self.scale(altitude) * self.flattening * self.line_height)
    }

    pub fn lines_in_view(&self) -> f64 {
        self.lines_up_to(((1.0 - FADE[1]) / self.recession).min(1.0))
    }

    /// What row `y` sees when `position` lines have come in, unless it is beyond the fade.
    pub fn view(&self, y: usize, position: f64) -> Option<RowView> {
        let [top, middle, bottom] = [0.0, 0.5, 1.0].map(|down| 1.0 - (y as f64 + down) / self.height);
        let visible = ((self.scale(middle) - FADE[1]) / (FADE[0] - FADE[1])).min(1.0);
        (self.scale(top) > FADE[1]).then(|| RowView {
            lines: [top, bottom].map(|altitude| position - self.lines_up_to(altitude)),
            line_pixels: (self.line_height * self.scale(middle) * self.height) as f32,
            brightness: (visible * (2.0 - visible)) as f32,
        })
    }
}
