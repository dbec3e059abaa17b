use std::f32::consts::TAU;

use crate::palette::spread;
use crate::{Color, Palette, Ramp};

/// Inigo Quilez's palette formula, for red, green and blue: `base + swing · cos(2π (frequency · t + phase))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cosine {
    pub base: [f32; 3],
    pub swing: [f32; 3],
    pub frequency: [f32; 3],
    pub phase: [f32; 3],
}

impl Default for Cosine {
    fn default() -> Self {
        Self { base: [0.55, 0.45, 0.55], swing: [0.45, 0.4, 0.4], frequency: [1.0; 3], phase: [0.5, 0.38, 0.2] }
    }
}

impl Cosine {
    /// The curve as a gradient with few enough stops to edit.
    pub fn palette(&self) -> Palette {
        let color = |i| {
            let t = spread(i, 256) as f32;
            let channel =
                |c: usize| self.base[c] + self.swing[c] * (TAU * (self.frequency[c] * t + self.phase[c])).cos();
            Color::from_unit([channel(0), channel(1), channel(2), 1.0])
        };
        let mut palette = Palette::from(Ramp::Colors((0..256).map(color).collect()));
        palette.simplify();
        palette
    }
}
