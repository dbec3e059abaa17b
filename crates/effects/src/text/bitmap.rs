/// How much of each pixel the letters cover, from 0 to 255.
#[derive(Default)]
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

    /// Fills itself with the middle of `large`, of which `ratio` pixels, from 1 to 250, go to one.
    pub fn shrink(&mut self, large: &Self, ratio: f32) {
        let span = |at: usize, side: usize, large_side: usize| {
            let edge = |at: usize| (large_side as f32 / 2.0 + (at as f32 - side as f32 / 2.0) * ratio + 0.5) as usize;
            edge(at).min(large_side)..edge(at + 1).min(large_side)
        };
        let (width, height, columns) = (self.width, self.height(), &mut self.column_sums);
        for (y, row) in self.coverage.chunks_mut(width).enumerate() {
            let rows = span(y, height, large.height());
            columns.clear();
            columns.resize(large.width, 0);
            for y in rows.clone() {
                columns.iter_mut().zip(large.row(y)).for_each(|(sum, &pixel)| *sum += u16::from(pixel));
            }
            for (x, pixel) in row.iter_mut().enumerate() {
                let sums = &columns[span(x, width, large.width)];
                *pixel =
                    (sums.iter().copied().map(u32::from).sum::<u32>() / (sums.len() * rows.len()).max(1) as u32) as u8;
            }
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
