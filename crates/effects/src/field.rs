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

    /// Each pixel as a square of `factor` by `factor`, cut off at the largest size.
    pub fn enlarged(&self, factor: usize) -> Self {
        if factor <= 1 {
            return self.clone();
        }
        let mut large = Self::new(Size::clamped(self.size.width() * factor, self.size.height() * factor));
        let width = large.size.width();
        for (rows, source) in large.indices.chunks_mut(width * factor).zip(self.rows()) {
            rows[..width].chunks_mut(factor).zip(source).for_each(|(square, &index)| square.fill(index));
            (width..rows.len()).step_by(width).for_each(|start| rows.copy_within(..width, start));
        }
        large
    }

    /// Brightens a small soft ellipse up to `peak`. Lengths are in pixels.
    pub(crate) fn glow(&mut self, centre: [f32; 2], radii: [f32; 2], peak: f32) {
        let (width, height) = (self.size.width(), self.size.height());
        let span = |axis: usize, end: usize| {
            (centre[axis] - radii[axis]) as usize..((centre[axis] + radii[axis] + 1.0) as usize).min(end)
        };
        let squared = |axis: usize, pixel: usize| {
            let distance = (pixel as f32 + 0.5 - centre[axis]) / radii[axis];
            distance * distance
        };
        for y in span(1, height) {
            for x in span(0, width) {
                let index = &mut self.indices[y * width + x];
                *index = (*index).max((peak * (1.0 - squared(0, x) - squared(1, y))) as u8);
            }
        }
    }
}
