use crate::Frame;

/// Changes the rate of a stream of frames, along Catmull and Rom's curve.
pub struct Resampler {
    /// From the frame before the next one that is due.
    waiting: Vec<Frame>,
    place: f64,
}

impl Default for Resampler {
    fn default() -> Self {
        Self { waiting: vec![[0.0; 2]], place: 0.0 }
    }
}

impl Resampler {
    /// Moves on by `step` frames for each that it returns. A step of 1 changes no sample.
    pub fn convert(&mut self, frames: &[Frame], step: f64) -> Vec<Frame> {
        self.waiting.extend(frames);
        let mut converted = Vec::new();
        while let Some(&[a, b, c, d]) = self.waiting.get(self.place as usize..).and_then(<[Frame]>::first_chunk) {
            let t = self.place.fract() as f32;
            converted.push([0, 1].map(|side| {
                let [a, b, c, d] = [a, b, c, d].map(|frame| frame[side]);
                b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
            }));
            self.place += step;
        }
        let used = (self.place as usize).min(self.waiting.len());
        self.waiting.drain(..used);
        self.place -= used as f64;
        converted
    }
}
