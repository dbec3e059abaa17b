use crate::Size;

/// A picture as palette indices, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    size: Size,
    indices: Vec<u8>,
}

impl Field {
    pub fn new(size: Size) -> Self {
        Self { size, indices: vec![0; size.area()] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn indices(&self) -> &[u8] {
        &self.indices
    }

    pub fn indices_mut(&mut self) -> &mut [u8] {
        &mut self.indices
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.indices.chunks_exact(self.size.width())
    }

    /// Fades towards `other` by `share`, from 0 to 1.
    pub fn cross_fade(&mut self, other: &Self, share: f64) {
        let weight = (share * 256.0).round() as u16;
        for (index, &other) in self.indices.iter_mut().zip(&other.indices) {
            *index = ((u16::from(*index) * (256 - weight) + u16::from(other) * weight + 128) >> 8) as u8;
        }
    }

    /// Brightens a short line that fades towards where it is `from`. Lengths are in pixels.
    pub(crate) fn streak(&mut self, from: [f32; 2], to: [f32; 2], radius: f32, peak: f32) {
        let along = [to[0] - from[0], to[1] - from[1]];
        let steps = (((along[0] * along[0] + along[1] * along[1]).sqrt() / radius * 2.0) as u32 + 1).min(64);
        for way in (1..=steps).map(|step| step as f32 / steps as f32) {
            self.glow([0, 1].map(|axis| from[axis] + along[axis] * way), [radius; 2], peak * (0.3 + 0.7 * way));
        }
    }

    /// Brightens a small soft ellipse up to `peak`. Lengths are in pixels.
    pub(crate) fn glow(&mut self, centre: [f32; 2], radii: [f32; 2], peak: f32) {
        let (width, height) = (self.size.width(), self.size.height());
        let span = |axis: usize, end: usize| {
            (centre[axis] - radii[axis]) as usize..((centre[axis] + radii[axis] + 1.0) as usize).min(end)
        };
        let squared = |axis: usize, pixel: usize| {
            let distance = (pixel as i32 as f32 + 0.5 - centre[axis]) / radii[axis];
            distance * distance
        };
        let (columns, rows) = (span(0, width), span(1, height));
        for left in columns.clone().step_by(8) {
            let (across, right): ([_; 8], _) =
                (std::array::from_fn(|i| 1.0 - squared(0, left + i)), columns.end.min(left + 8));
            for y in rows.clone() {
                let down = squared(1, y);
                for (index, across) in self.indices[y * width..][left..right].iter_mut().zip(across) {
                    *index = (*index).max((peak * (across - down)) as u8);
                }
            }
        }
    }
}
