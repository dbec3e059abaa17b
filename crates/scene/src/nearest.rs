use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use palette::Color;

/// Colours are looked up by this many bits of each channel.
const BITS: u32 = 6;

/// Finds the nearest of some colours to any other. Each answer is worked out once, by any thread.
pub struct Nearest {
    /// Each candidate's index and its place in `space`.
    points: Vec<(u8, [f32; 3])>,
    space: fn(Color) -> [f32; 3],
    /// For each cell of the RGB cube, one more than its index, or 0 until that is known.
    cells: Vec<AtomicU16>,
}

#[inline(always)]
fn cell_of([r, g, b, _]: [u8; 4]) -> usize {
    let [r, g, b] = [r, g, b].map(|level| usize::from(level) >> (8 - BITS));
    (r << BITS | g) << BITS | b
}

impl Nearest {
    /// Clear colours are never chosen, unless all are. Distances are measured in `space`.
    pub fn new(colors: &[Color], space: fn(Color) -> [f32; 3]) -> Self {
        let candidates = || (0..=255).zip(colors).filter(|(_, color)| color.alpha() > 0);
        let cells: Vec<_> = (0..1 << (3 * BITS)).map(|_| AtomicU16::new(0)).collect();
        // A colour that is there must find itself.
        candidates().for_each(|(index, color)| {
            _ = cells[cell_of(color.0)].compare_exchange(0, u16::from(index) + 1, Relaxed, Relaxed)
        });
        Self { points: candidates().map(|(index, &color)| (index, space(color))).collect(), space, cells }
    }

    /// The pixel's alpha is ignored.
    #[inline(always)]
    pub fn index(&self, pixel: [u8; 4]) -> u8 {
        let cell = cell_of(pixel);
        match self.cells[cell].load(Relaxed) {
            0 => self.search(cell),
            known => (known - 1) as u8,
        }
    }

    #[cold]
    fn search(&self, cell: usize) -> u8 {
        const TOP: usize = (1 << BITS) - 1;
        let target =
            (self.space)(Color::rgb([2, 1, 0].map(|place| ((cell >> (place * BITS) & TOP) * 255 / TOP) as u8)));
        let distance = |point: &[f32; 3]| (0..3).map(|axis| (point[axis] - target[axis]).powi(2)).sum::<f32>();
        // The bits of positive floats sort as the floats do.
        let nearest = self
            .points
            .iter()
            .map(|(index, point)| u64::from(distance(point).to_bits()) << 8 | u64::from(*index))
            .min();
        let index = nearest.unwrap_or(0) as u8;
        self.cells[cell].store(u16::from(index) + 1, Relaxed);
        index
    }
}
