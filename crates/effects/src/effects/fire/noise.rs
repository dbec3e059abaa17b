//! Smooth value noise that rises through the picture and never repeats, unless a loop asks it to.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::kernel::{Between, CHUNK, Plane, Spare, rng, round_wrapping, smoothstep};
use crate::{Cpu, Size};

/// Random values on a lattice, with so many cells to a picture height.
pub struct Octave {
    across: f32,
    up: f64,
    weight: f32,
}

impl Octave {
    pub const fn new(across: f32, up: f64, weight: f32) -> Self {
        Self { across, up, weight }
    }

    /// Whether its cells are at least two pixels wide.
    pub fn shows_in(&self, size: Size) -> bool {
        size.height() as f32 >= 2.0 * self.across
    }
}

/// The noise is worked out on this many lines to a picture height, and blended in between.
const LINES_PER_HEIGHT: usize = 128;
/// Room for the lines that cover the picture at the smallest scale.
const SLOTS: usize = 480;
/// The first slots come again after the last, so that lines a little further down need no wrapping.
const REPEATED: usize = 24;

/// The noise only slides, so a line is made once, as it comes in at the bottom, and kept in a ring.
#[derive(Clone)]
pub struct Noise {
    key: [u64; 2],
    octaves: &'static [Octave],
    /// Its speed, as a multiple of the flames'.
    pace: f64,
    /// In picture heights.
    period: Option<f64>,
    height: f64,
    /// Of its cells.
    scale: f32,
    lines: Spare<Plane>,
    line_in_slot: [Option<u64>; SLOTS],
    sums: Vec<f32>,
}

impl Noise {
    pub fn new(size: Size, key: [u32; 2], octaves: &'static [Octave], pace: f64) -> Self {
        Self {
            key: key.map(u64::from),
            octaves,
            pace,
            period: None,
            height: size.height() as f64,
            scale: 1.0,
            lines: Spare::default(),
            line_in_slot: [None; SLOTS],
            sums: vec![0.0; size.width()],
        }
    }

    /// Makes the noise the same again each time the flames have risen by `travel`.
    pub fn repeat(&mut self, travel: f64) {
        self.period = Some(travel * self.pace);
        self.line_in_slot.fill(None);
    }

    pub fn set_scale(&mut self, scale: f32) {
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.line_in_slot.fill(None);
        }
    }

    /// At scale 1.
    #[inline(always)]
    pub fn lines_per_height(&self) -> f64 {
        self.height.min(LINES_PER_HEIGHT as f64)
    }

    #[inline(always)]
    fn line_at(&self, travel: f64, y: usize) -> f64 {
        (travel * self.pace + y as f64 / (self.height * f64::from(self.scale))).max(0.0) * self.lines_per_height()
    }

    /// Makes the lines that `rows` of the picture need. `shape` turns noise in -1..1 into what is stored.
    pub fn prepare(&mut self, travel: f64, rows: Range<usize>, cpu: Cpu, shape: impl Fn(f32) -> f32) {
        if self.lines.reshape(self.sums.len(), SLOTS + REPEATED) {
            self.line_in_slot.fill(None);
        }
        for line in self.line_at(travel, rows.start) as u64..=self.line_at(travel, rows.end - 1) as u64 + 1 {
            if self.line_in_slot[slot(line)].replace(line) != Some(line) {
                dispatch!(cpu.0, simd => make_line(simd, self, line, &shape));
            }
        }
    }

    /// Where [`Self::sample`] finds row `y` of the picture.
    #[inline(always)]
    pub fn line_in_ring(&self, travel: f64, y: usize) -> f32 {
        let at = self.line_at(travel, y);
        slot(at as u64) as f32 + (at - at as u64 as f64) as f32
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, xs: &[f32; CHUNK], lines: &[f32; CHUNK]) -> [f32; CHUNK] {
        self.lines.sample(simd, xs, lines, SLOTS + REPEATED)
    }

    /// Row `y` of the picture.
    #[inline(always)]
    pub fn row(&self, travel: f64, y: usize) -> Between<'_> {
        let at = self.line_at(travel, y);
        let line = at as u64;
        Between {
            above: self.lines.row(slot(line)),
            below: self.lines.row(slot(line + 1)),
            down: (at - line as f64) as f32,
        }
    }
}

#[inline(always)]
fn slot(line: u64) -> usize {
    (line % SLOTS as u64) as usize
}

#[simd]
fn make_line<S: Simd>(_: S, noise: &mut Noise, line: u64, shape: &impl Fn(f32) -> f32) {
    let depth = line as f64 / noise.lines_per_height();
    let total_weight: f32 = noise.octaves.iter().map(|octave| octave.weight).sum();
    noise.sums.fill(0.0);
    for (number, octave) in (0..).zip(noise.octaves) {
        let cells_in_period = noise.period.map(|period| (period, (period * octave.up).round().max(1.0)));
        let at = cells_in_period.map_or(depth * octave.up, |(period, cells)| depth / period * cells);
        let wrap = cells_in_period.map_or(u64::MAX, |(_, cells)| cells as u64);
        let mut lattice = [0, 1].map(|next| rng([noise.key[0], noise.key[1], number, (at as u64 + next) % wrap]));
        let down = smoothstep(at.fract() as f32);
        let mut next_value = || {
            let [above, below] = lattice.each_mut().map(|row| row.random::<f32>() * 2.0 - 1.0);
            (above + (below - above) * down) * octave.weight / total_weight
        };

        let cell_width = (noise.height as f32 * noise.scale / octave.across).max(1.0);
        let (mut left, mut start, mut cell) = (next_value(), 0, 0.0);
        while start < noise.sums.len() {
            let (right, end) = (next_value(), (((cell + 1.0) * cell_width) as usize + 1).min(noise.sums.len()));
            let (first, step) = (start as f32 / cell_width - cell, cell_width.recip());
            for (x, sum) in (0_i32..).zip(&mut noise.sums[start..end]) {
                *sum += left + (right - left) * smoothstep(first + step * x as f32);
            }
            (left, start, cell) = (right, end, cell + 1.0);
        }
    }
    for slot in (slot(line)..SLOTS + REPEATED).step_by(SLOTS) {
        for (cell, &sum) in noise.lines.cells_mut(slot).iter_mut().zip(&noise.sums) {
            *cell = round_wrapping(shape(sum)) as i16;
        }
    }
}
