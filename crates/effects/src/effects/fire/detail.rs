//! Fine wisps and licking tips. They are added as the heat is drawn, and leave the simulation as it is.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::noise::{Noise, Octave};
use crate::kernel::{Between, CHUNK, FULL, MARGIN, Occupancy, Plane, each_band, put_chunk, round_wrapping, within};
use crate::{Cpu, Field, Size};

const SWIRL: &[Octave] = &[Octave::new(14.0, 14.0, 1.0), Octave::new(30.0, 30.0, 0.5)];
const WISPS: &[Octave] = &[Octave::new(40.0, 11.0, 1.0), Octave::new(90.0, 26.0, 0.6), Octave::new(190.0, 60.0, 0.3)];
/// At full detail, how far across and down heat is fetched from, in picture heights.
const PULL: [f32; 2] = [0.005, 0.045];
/// Wisps are tall, so with this many pixels to a height every second row can be blended from its neighbours.
const PIXELS_TO_SKIP_ROWS: f32 = 480.0;
/// The noises' value for 1.
const UNIT: f32 = 16000.0;

/// Sums of octaves keep near 0, so this spreads them out.
#[inline(always)]
fn spread(noise: f32) -> f32 {
    (1.6 * noise).clamp(-1.0, 1.0) * UNIT
}

#[derive(Clone)]
pub struct Detail {
    pub swirl: Noise,
    /// They rise faster than the flames, which is what makes those flicker.
    pub wisps: Noise,
    hot: Occupancy,
}

struct Job<'a> {
    detail: &'a Detail,
    heat: &'a Plane,
    size: Size,
    travel: f64,
    amount: f32,
    /// Pixels to a picture height, times the flames' scale.
    pixels: f32,
    /// 1 if cold air may fetch from above, or 0. Letters must not drip.
    drip: f32,
}

impl Detail {
    pub fn new(size: Size, seed: u32) -> Self {
        let visible =
            |octaves: &'static [Octave]| &octaves[..octaves.partition_point(|octave| octave.shows_in(size)).max(1)];
        Self {
            swirl: Noise::new(size, [seed, 4], visible(SWIRL), 1.0),
            wisps: Noise::new(size, [seed, 5], visible(WISPS), 1.7),
            hot: Occupancy::new(size),
        }
    }

    pub fn draw(&mut self, heat: &Plane, travel: f64, [amount, scale, drip]: [f32; 3], field: &mut Field, cpu: Cpu) {
        let size = field.size();
        let pixels = size.height() as f32 * scale;
        self.swirl.prepare(travel, 0..size.height(), cpu, spread);
        self.wisps.prepare(travel, 0..size.height() + (0.13 * pixels) as usize + 2, cpu, spread);
        self.hot.survey(heat, cpu);
        let job = Job { detail: self, heat, size, travel, amount, pixels, drip };
        each_band(
            field.indices_mut(),
            size.width(),
            1.5,
            |top, band| dispatch!(cpu.0, simd => draw(simd, &job, top, band)),
        );
    }
}

#[simd]
fn draw<S: Simd>(simd: S, job: &Job, top: usize, band: &mut [u8]) {
    let width = job.size.width();
    if job.pixels < PIXELS_TO_SKIP_ROWS {
        return (top..).zip(band.chunks_mut(width)).for_each(|(y, row)| draw_row(simd, job, y, row));
    }
    let mut next = [0; Size::MAX_SIDE];
    draw_row(simd, job, top, &mut next[..width]);
    for (y, rows) in (top..).step_by(2).zip(band.chunks_mut(2 * width)) {
        let (even, odd) = rows.split_at_mut(width);
        even.copy_from_slice(&next[..width]);
        draw_row(simd, job, (y + 2).min(job.size.height() - 1), &mut next[..width]);
        for (index, (&above, &below)) in odd.iter_mut().zip(even.iter().zip(&next)) {
            *index = ((u16::from(above) + u16::from(below) + 1) >> 1) as u8;
        }
    }
}

#[simd]
fn draw_row<S: Simd>(simd: S, job: &Job, y: usize, row: &mut [u8]) {
    let Job { detail, heat, size, travel, amount, pixels, drip } = *job;
    let ([pull_across, pull_down], lines) =
        (PULL.map(|pull| pull * pixels * amount), detail.wisps.lines_per_height() as f32);
    let hot = detail.hot.near(y, (1.1 * pull_down) as usize + 1, pull_across as usize);
    let (Between { above, below, down }, line) = (detail.swirl.row(travel, y), detail.wisps.line_in_ring(travel, y));
    for (chunk, indices) in row.chunks_mut(CHUNK).enumerate() {
        if hot >> chunk & 1 == 0 {
            indices.fill(0);
            continue;
        }
        let left = chunk * CHUNK;
        let [own, above, below] = [heat.row(y), above, below].map(|row| &row[MARGIN..].as_chunks::<CHUNK>().0[chunk]);
        let [mut heats, mut xs, mut ys] = [[0.0; CHUNK]; 3];
        for i in 0..CHUNK {
            let swirl = f32::from(above[i]) * (1.0 - down) + f32::from(below[i]) * down;
            heats[i] = f32::from(own[i]) * f32::from(FULL).recip();
            xs[i] = (left + i) as i32 as f32 + swirl * (0.015 * pixels / UNIT);
            // The offset by heat is what makes the wisps follow the flames.
            ys[i] = line + 0.12 * lines * heats[i];
        }
        let wisps = detail.wisps.sample(simd, &xs, &ys);
        for i in 0..CHUNK {
            let wisp = wisps[i] * UNIT.recip();
            let lift = within(wisp, 0.0, 2.0) + within(wisp, -2.0, 0.0) * within(drip + 6.0 * heats[i], 0.0, 1.0);
            xs[i] = (left + i) as i32 as f32 + pull_across * wisp;
            ys[i] = y as f32 + pull_down * lift * (1.1 - heats[i]);
        }
        let (fetched, mut shown) = (heat.sample(simd, &xs, &ys, size.height()), [0; CHUNK]);
        for i in 0..CHUNK {
            let (heat, ridge) = (fetched[i] * f32::from(FULL).recip(), 1.0 - (1.6 / UNIT) * wisps[i].abs());
            let fine = heat * 0.3 * (ridge - 0.35) * (1.15 - heat) - 0.04 * (1.0 - ridge) * (1.0 - heat);
            shown[i] = round_wrapping(within(heat + amount * fine, 0.0, 1.0) * 255.0) as i16;
        }
        put_chunk(simd, &shown, indices);
    }
}
