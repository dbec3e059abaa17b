//! Lights the smoke from one side: it is darker behind other smoke, and brighter on the slopes that face the light.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::kernel::{FULL, Plane, ScratchRow, each_band, larger, round_wrapping, sin_turns, smaller};
use crate::{Cpu, Field};

/// How far towards the light the smoke is looked at, in picture heights: for its slope, and for its shadow.
const SLOPE: [f32; 2] = [0.004, 0.009];
const SHADOW: [f32; 8] = [0.014, 0.022, 0.031, 0.042, 0.055, 0.07, 0.088, 0.11];

/// `turns` is where the light is, clockwise from above.
pub fn shade(smoke: &Plane, amount: f32, turns: f32, field: &mut Field, cpu: Cpu) {
    let (width, height) = (field.size().width(), field.size().height() as f32);
    let towards = [sin_turns(turns) * height, -sin_turns(turns + 0.25) * height];
    each_band(
        field.indices_mut(),
        width,
        0.7,
        |top, band| dispatch!(cpu.0, simd => shade_band(simd, smoke, amount, towards, top, band)),
    );
}

/// The mean of the smoke at each of the distances. It goes on past the picture's edges, or they would shine.
#[inline(always)]
fn look<const N: usize>(smoke: &Plane, y: usize, towards: [f32; 2], distances: [f32; N], means: &mut [i16]) {
    means.fill(0);
    for [across, down] in distances.map(|distance| towards.map(|way| (way * distance).round() as isize)) {
        let (width, row) = (smoke.width(), smoke.cells(y.saturating_add_signed(down).min(smoke.height() - 1)));
        let [left, right] = [-across, across].map(|pixels| (pixels.max(0) as usize).min(width));
        let add = |mean: &mut i16, cell: i16| *mean = mean.wrapping_add(cell >> N.ilog2());
        means[..left].iter_mut().for_each(|mean| add(mean, row[0]));
        means[left..].iter_mut().zip(&row[right..]).for_each(|(mean, &cell)| add(mean, cell));
        means[width - right..].iter_mut().for_each(|mean| add(mean, row[width - 1]));
    }
}

#[simd]
fn shade_band<S: Simd>(_: S, smoke: &Plane, amount: f32, towards: [f32; 2], top: usize, band: &mut [u8]) {
    let (width, full, mut near, mut far) =
        (smoke.width(), f32::from(FULL), ScratchRow::default(), ScratchRow::default());
    for (y, row) in (top..).zip(band.chunks_mut(width)) {
        look(smoke, y, towards, SLOPE, &mut near[..width]);
        look(smoke, y, towards, SHADOW, &mut far[..width]);
        for ((index, &own), (&near, &far)) in row.iter_mut().zip(smoke.cells(y)).zip(near.iter().zip(far.iter())) {
            let [own, near, far] = [own, near, far].map(f32::from);
            let lit = 0.3 + 1.35 * full / (full + 9.0 * far) + 0.9 * (own - near) / (own + near + 0.06 * full);
            *index =
                round_wrapping(smaller(f32::from(*index) * (1.0 + amount * (larger(lit, 0.15) - 1.0)), 255.0)) as u8;
        }
    }
}
