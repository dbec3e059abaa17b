use crate::Cpu;
use crate::kernel::Fit;

/// How much of each pixel a shape covers, from 0 to 255.
#[derive(Clone, Default)]
pub struct Bitmap {
    pub width: usize,
    pub coverage: Vec<u8>,
    /// Kept only so that blurring again allocates nothing.
    column_sums: Vec<u16>,
}

impl Bitmap {
    pub fn clear(&mut self, width: usize, height: usize) {
        self.width = width;
        self.coverage.clear();
        self.coverage.resize(width * height, 0);
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.coverage[y * self.width..][..self.width]
    }

    pub fn height(&self) -> usize {
        self.coverage.len() / self.width.max(1)
    }

    /// Fills its middle with `other` at another size. Enlarged edges are made crisp again.
    pub fn draw_scaled(&mut self, other: &Self, zoom: f32, cpu: Cpu) {
        let fit = Fit { centre: [self.width, self.height()].map(|side| side as f32 / 2.0), zoom, is_sharp: false };
        fit.draw::<1>((other.coverage.as_chunks().0, other.width), (self.coverage.as_chunks_mut().0, self.width), cpu);
        let is_two_tone =
            || other.coverage.iter().filter(|level| (32..224).contains(*level)).count() < other.coverage.len() / 8;
        if zoom > 1.0 && is_two_tone() {
            let gain = (zoom.min(4.0) * 16.0) as i16;
            self.coverage
                .iter_mut()
                .for_each(|level| *level = (128 + (((i16::from(*level) - 128) * gain) >> 4)).clamp(0, 255) as u8);
        }
    }

    /// Becomes `sharp` averaged over squares that reach `radius` pixels, at most 127, each way.
    pub fn blur(&mut self, sharp: &Self, radius: usize) {
        let (width, height, side) = (sharp.width, sharp.height(), 2 * radius + 1);
        self.clear(width, height);
        let scale = (1 << 24) / (side * side) as u32;
        // Each column's sum over the square's rows, between blank margins.
        let columns = &mut self.column_sums;
        columns.clear();
        columns.resize(width + side, 0);
        for y in 0..height + radius {
            let rows = [Some(y).filter(|&y| y < height), y.checked_sub(side)];
            for (row, sign) in
                rows.into_iter().zip([1, u16::MAX]).filter_map(|(row, sign)| Some((sharp.row(row?), sign)))
            {
                let sums = columns[radius + 1..].iter_mut().zip(row);
                sums.for_each(|(sum, &pixel)| *sum = sum.wrapping_add(sign.wrapping_mul(pixel.into())));
            }
            let Some(y) = y.checked_sub(radius) else { continue };
            let mut sum: u32 = columns[..side].iter().copied().map(u32::from).sum();
            for (pixel, (&left, &entered)) in
                self.coverage[y * width..].iter_mut().zip(columns.iter().zip(&columns[side..]))
            {
                sum = sum + u32::from(entered) - u32::from(left);
                *pixel = ((sum * scale) >> 24) as u8;
            }
        }
    }
}
