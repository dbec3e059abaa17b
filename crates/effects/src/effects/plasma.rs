//! A sum of sine waves, wrapped into 0..255, as in the demos and screen savers of the 1990s.

use std::f64::consts::TAU;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::effect::{Input, Simulation};
use crate::kernel::{BAND_ROWS, CHUNK, ScratchRow, each_band, load, put_chunk, rng, round_wrapping, sin_turns};
use crate::{Effect, Field, Reaction, Signal, Size, params};

pub const EFFECT: Effect = Effect {
    name: "plasma",
    title: "Plasma",
    poster_time: 4.0,
    shades: &[(0.0, 0.16), (0.22, 0.38), (0.42, 0.62), (0.58, 0.8), (0.7, 0.96), (0.85, 0.62), (1.0, 0.16)],
    params: Settings::PARAMS,
    reactions: &[
        Reaction::follow("speed", Signal::Bass, 3.0, 0.3),
        Reaction::follow("level", Signal::Beat, 36.0, 0.35),
        Reaction::follow("ring_amplitude", Signal::Mid, 36.0, 0.25),
    ],
    palette: Some("neon"),
    start: |_, seed| Box::new(Plasma::new(seed)),
    ..Effect::PLAIN
};

params!(Settings {
    "Frequency" {
        x1_frequency: 0.0..16.0 = 1.0, "↔ X1", "per tile", "How often the first wave repeats from left to right";
        x2_frequency: 0.0..16.0 = 2.0, "↔ X2", "per tile", "How often the second wave repeats from left to right";
        x3_frequency: 0.0..16.0 = 4.0, "↔ X3", "per tile", "How often the third wave repeats from left to right";
        y1_frequency: 0.0..16.0 = 1.0, "↕ Y1", "per tile", "How often the first wave repeats from top to bottom";
        y2_frequency: 0.0..16.0 = 2.0, "↕ Y2", "per tile", "How often the second wave repeats from top to bottom";
        diagonal_frequency: 0.0..16.0 = 1.5, "↗ Diagonal", "per tile", "How often the slanted wave repeats";
        ring_frequency: 0.0..16.0 = 2.5, "○ Ring", "per tile", "How many rings spread from the wandering centre";
    }
    "Picture" {
        speed: 0.0..12.0 = 1.0, "Speed", "times", "How fast the waves move against each other";
        drift: -4.0..4.0 = 0.2, "Drift", "rad/s", "How fast all the waves slide together";
        tile: 0.1..4.0 = 1.6, "Tile", "heights", "The size of the whole pattern";
        level: 0.0..255.0 = 117.0, "Level", "indices", "The palette index that the waves swing around";
    }
    "Amplitude" {
        x1_amplitude: 0.0..128.0 = 32.0, "↔ X1", "indices", "The strength of the first left-to-right wave";
        x2_amplitude: 0.0..128.0 = 16.0, "↔ X2", "indices", "The strength of the second left-to-right wave";
        x3_amplitude: 0.0..128.0 = 8.0, "↔ X3", "indices", "The strength of the third left-to-right wave";
        y1_amplitude: 0.0..128.0 = 32.0, "↕ Y1", "indices", "The strength of the first top-to-bottom wave";
        y2_amplitude: 0.0..128.0 = 16.0, "↕ Y2", "indices", "The strength of the second top-to-bottom wave";
        diagonal_amplitude: 0.0..128.0 = 30.0, "↗ Diagonal", "indices", "The strength of the slanted wave";
        ring_amplitude: 0.0..128.0 = 44.0, "○ Ring", "indices", "The strength of the rings";
    }
});

/// For x1, x2, x3, y1, y2, diagonal and ring: turns in 32 seconds at speed 1, and the first phase in radians.
const RATES: [f64; 7] = [-1.0, 3.0, 2.0, -1.0, 3.0, 2.0, -3.0];
const FIRST_PHASES: [f64; 7] = [0.0, 0.0, 0.0, 0.322, 0.161, 0.0, 0.0];
/// The same rates for the ring's centre, across and down.
const WANDER_RATES: [f64; 2] = [0.83, 0.61];
/// Sums are in 256ths of an index, so that 16 bits wrap just where the palette does.
const INDEX: f32 = 256.0;

#[derive(Clone)]
struct Plasma {
    /// In turns.
    phases: [f64; 7],
    wander: [f64; 2],
    /// All waves but the ring vary along one line only, so each is worked out once a frame.
    by_column: Vec<u16>,
    by_row: Vec<u16>,
    by_diagonal: Vec<u16>,
}

impl Plasma {
    fn new(seed: u32) -> Self {
        let mut rng = rng([seed.into()]);
        Self {
            phases: FIRST_PHASES.map(|radians| radians / TAU),
            wander: [rng.random(), rng.random()],
            by_column: Vec::new(),
            by_row: Vec::new(),
            by_diagonal: Vec::new(),
        }
    }

    fn waves(&self, s: &Settings, size: Size) -> [Wave; 7] {
        let shapes = [
            (s.x1_frequency, s.x1_amplitude),
            (s.x2_frequency, s.x2_amplitude),
            (s.x3_frequency, s.x3_amplitude),
            (s.y1_frequency, s.y1_amplitude),
            (s.y2_frequency, s.y2_amplitude),
            (s.diagonal_frequency, s.diagonal_amplitude),
            (s.ring_frequency, s.ring_amplitude),
        ];
        std::array::from_fn(|i| Wave {
            turns_per_pixel: shapes[i].0 / (s.tile * size.height() as f32),
            amplitude: shapes[i].1 * INDEX,
            phase: self.phases[i] as f32,
        })
    }
}

impl Simulation for Plasma {
    fn tick(&mut self, input: &Input) {
        let settings = [input.values, input.means].map(Settings::read);
        let phases = self.phases.iter_mut().zip(RATES).map(|(phase, rate)| (phase, rate, 1.0));
        let wander = self.wander.iter_mut().zip(WANDER_RATES).map(|(phase, rate)| (phase, rate, 0.0));
        for (i, (phase, rate, drifts)) in phases.chain(wander).enumerate() {
            let [now, mean] = settings.map(|s| rate * f64::from(s.speed) / 32.0 - drifts * f64::from(s.drift) / TAU);
            *phase = (*phase + input.clock.turn(now, mean, 0.19 * i as f64)).fract();
        }
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, size) = (Settings::read(input.values), field.size());
        let (width, height) = (size.width(), size.height());
        let [x1, x2, x3, y1, y2, diagonal, ring] = self.waves(&settings, size);
        let level = settings.level * INDEX + INDEX / 2.0;
        dispatch!(input.cpu.0, simd => {
            sum_along(simd, &mut self.by_column, width, [x1, x2, x3], (0.0, 1.0), 0.0);
            sum_along(simd, &mut self.by_row, height, [y1, y2], (-1.0, -1.0), level);
            sum_along(simd, &mut self.by_diagonal, width + height + CHUNK, [diagonal], (-(height as f32), 1.0), 0.0);
        });
        let ring = Ring::new(ring, self.wander, size);
        each_band(field.indices_mut(), width, 0.04 + 0.2 / ring.row_step as f32, |top, band| {
            dispatch!(input.cpu.0, simd => draw_band(simd, self, &ring, top, band));
        });
    }
}

#[derive(Clone, Copy)]
struct Wave {
    turns_per_pixel: f32,
    amplitude: f32,
    phase: f32,
}

impl Wave {
    #[inline(always)]
    fn at(self, pixels: f32) -> f32 {
        self.amplitude * sin_turns(self.turns_per_pixel * pixels + self.phase)
    }
}

#[derive(Clone, Copy)]
struct Ring {
    wave: Wave,
    centre: [f32; 2],
    /// Rounds off the sharp point that a plain distance leaves at the centre.
    bluntness: f32,
    /// The ring is worked out on rows this far apart, and blended in between.
    row_step: usize,
}

impl Ring {
    fn new(wave: Wave, wander: [f64; 2], size: Size) -> Self {
        let place = |axis: usize, side: usize| side as f32 * (0.5 + 0.3 * sin_turns(wander[axis] as f32));
        let radians_per_pixel = wave.turns_per_pixel * TAU as f32;
        // A chord strays from a sine by at most amplitude · angle² / 8: here, by a third of an index.
        let longest_step = (8.0 * INDEX / 3.0 / wave.amplitude).sqrt() / radians_per_pixel;
        Self {
            wave,
            centre: [place(0, size.width()), place(1, size.height())],
            bluntness: (0.8 / radians_per_pixel).min(size.height() as f32),
            row_step: 1 << (longest_step as usize).clamp(1, BAND_ROWS / 2).ilog2(),
        }
    }

    /// The ring along row `y`, added to the waves that vary by column.
    #[inline(always)]
    fn row(self, y: usize, by_column: &[u16], sums: &mut [i16]) {
        if self.wave.amplitude == 0.0 {
            return sums.copy_from_slice(bytemuck::cast_slice(by_column));
        }
        let down = y as f32 - self.centre[1];
        let rest = down * down + self.bluntness * self.bluntness;
        for (x, (sum, column)) in (0_i32..).zip(sums.iter_mut().zip(by_column)) {
            let across = x as f32 - self.centre[0];
            *sum = column.wrapping_add(round_wrapping(self.wave.at((across * across + rest).sqrt()))) as i16;
        }
    }
}

/// Fills `sums` with `base` and the waves, at `count` places `step` pixels apart.
#[simd]
fn sum_along<S: Simd, const N: usize>(
    _: S,
    sums: &mut Vec<u16>,
    count: usize,
    waves: [Wave; N],
    line: (f32, f32),
    base: f32,
) {
    let (first, step) = line;
    sums.resize(count, 0);
    for (i, sum) in (0_i32..).zip(sums) {
        let mut total = base;
        for wave in waves {
            total += wave.at(first + step * i as f32);
        }
        *sum = round_wrapping(total);
    }
}

#[simd]
fn draw_band<S: Simd>(simd: S, plasma: &Plasma, ring: &Ring, top: usize, band: &mut [u8]) {
    let (width, height, step) = (plasma.by_column.len(), plasma.by_row.len(), ring.row_step);
    let [mut sums, mut slopes, mut below] = [(); 3].map(|()| ScratchRow::default());
    ring.row(top, &plasma.by_column, &mut below[..width]);
    for (first, rows) in (top..).step_by(step).zip(band.chunks_mut(step * width)) {
        sums[..width].copy_from_slice(&below[..width]);
        ring.row(first + step, &plasma.by_column, &mut below[..width]);
        for ((slope, above), below) in slopes.iter_mut().zip(&sums[..width]).zip(&*below) {
            *slope = below.wrapping_sub(*above) >> (step.ilog2() & 15);
        }
        for (y, row) in (first..).zip(rows.chunks_exact_mut(width)) {
            let (down, by_row, lanes) = ((y - first) as i16, plasma.by_row[y] as i16, S::i16s::LEN);
            let diagonal: &[i16] = bytemuck::cast_slice(&plasma.by_diagonal[height - 1 - y..]);
            let terms = sums.as_chunks().0.iter().zip(slopes.as_chunks().0).zip(diagonal.as_chunks().0);
            for (indices, ((sums, slopes), diagonal)) in row.chunks_mut(CHUNK).zip(terms) {
                let [sums, slopes, diagonal]: [&[i16; CHUNK]; 3] = [sums, slopes, diagonal];
                let mut levels = [0; CHUNK];
                for at in (0..CHUNK).step_by(lanes) {
                    let sum = load(simd, sums, at) + load(simd, slopes, at) * down + load(simd, diagonal, at) + by_row;
                    (sum.cast_unsigned() >> 8).cast_signed().store_slice(&mut levels[at..at + lanes]);
                }
                put_chunk(simd, &levels, indices);
            }
        }
    }
}
