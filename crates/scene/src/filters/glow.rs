//! Bloom: what is bright is blurred at several sizes by a pyramid, after Burt and Adelson, and screened
//! over the picture. Light is taken as the square of an sRGB value, which is near enough and costs one multiply.

use effects::kernel::{each_band, lerp, mul_high, round_wrapping};
use effects::{Cpu, Reaction, Signal, params};
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::{Filter, Input, Pass};
use crate::Image;
use crate::image::{BLOCK, in_blocks};

pub const FILTER: Filter = Filter {
    name: "glow",
    title: "Glow",
    help: "Makes bright things give off light",
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("strength", Signal::Bass, 1.2, 0.25)],
    palette: None,
    start: || Box::new(Glow::default()),
};

params!(Settings {
    "Glow" {
        strength: 0.0..3.0 = 1.0, "Strength", "times", "How much light spills out";
        threshold: 0.0..0.95 = 0.4, "Threshold", "", "How bright something must be to glow";
        radius: 0.02..0.3 = 0.08, "Radius", "heights", "How far the light reaches";
    }
});

/// The finest level has at most this many rows, whatever the picture's size.
const MOST_ROWS: usize = 200;
/// The finished glow at full brightness. Two bits are spare, for sums of four.
const FULL: f32 = 16383.0;

type Light = [f32; 4];
/// A row with 16 bits for each channel: red and blue in one half, green and alpha in the other. That is
/// how a vector of pixels comes apart with no shuffle.
type Split = [Vec<[u16; 2]>; 2];

#[derive(Default)]
struct Level {
    width: usize,
    cells: Vec<Light>,
}

impl Level {
    fn reshape(&mut self, width: usize, height: usize) {
        self.width = width;
        self.cells.resize(width * height, [0.0; 4]);
    }

    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The edges go on for ever.
    #[inline(always)]
    fn row(&self, y: isize) -> &[Light] {
        &self.cells[y.clamp(0, self.height() as isize - 1) as usize * self.width..][..self.width]
    }
}

#[derive(Default)]
struct Glow {
    /// Each half the size of the one before.
    levels: Vec<Level>,
    /// The finest level as sRGB.
    halo: Vec<[u16; 4]>,
}

impl Pass for Glow {
    fn apply(&mut self, input: &Input, image: &mut Image) {
        let (settings, cpu) = (Settings::read(input.values), input.cpu);
        let side = image.size().height().div_ceil(MOST_ROWS).next_power_of_two();
        let weights = weights(image.size().height() as f32 / side as f32, settings.radius);
        self.levels.resize_with(weights.len(), Level::default);
        gather_light(&mut self.levels[0], image, side, settings.threshold, cpu);
        dispatch!(cpu.0, simd => blur(simd, &mut self.levels, &weights));
        dispatch!(cpu.0, simd => shade(simd, &self.levels[0], settings.strength, &mut self.halo));
        let (width, columns) = (image.size().width(), self.levels[0].width);
        each_band(&mut image.pixels, width, 0.3, |top, band| {
            screen(&self.halo, [columns, side, width], top, band, cpu)
        });
    }
}

/// Each level's share of the light. Every octave from the finest to the radius gets the same, so the
/// glow is alike whatever sizes the levels happen to have.
fn weights(rows: f32, radius: f32) -> Vec<f32> {
    let (finest, coarsest) = (libm::log2f(MOST_ROWS as f32), libm::log2f(radius.recip()) - 0.5);
    let share_below = |octave: f32| ((octave - coarsest) / (finest - coarsest)).clamp(0.0, 1.0);
    let (mut weights, mut left, mut octave) = (Vec::new(), 1.0, libm::log2f(rows));
    while left > 0.0 {
        let coarser = share_below(octave - 0.5);
        weights.push(left - coarser);
        (left, octave) = (coarser, octave - 1.0);
    }
    weights
}

/// Averages the light above the threshold over squares of `side` pixels.
fn gather_light(level: &mut Level, image: &Image, side: usize, threshold: f32, cpu: Cpu) {
    let (width, height) = (image.size().width(), image.size().height());
    level.reshape(width.div_ceil(side), height.div_ceil(side));
    let (floor, columns) = ((threshold * threshold * 65025.0) as u16, level.width);
    let (scale, padded_width) = (1.0 / f32::from(65025 - floor), columns.next_multiple_of(BLOCK) * side);
    each_band(&mut level.cells, columns, 0.2 * (side * side) as f32, |top, band| {
        let mut sums: Split = [vec![[0; 2]; padded_width], vec![[0; 2]; padded_width]];
        for (y, cells) in (top..).zip(band.chunks_mut(columns)) {
            sums.iter_mut().for_each(|half| half.fill([0; 2]));
            for row in (y * side..(y + 1) * side).map(|y| image.row(y.min(height - 1))) {
                // The last pixel goes on to the end of its square.
                let (whole, rest) = row.split_at(width / BLOCK * BLOCK);
                let mut last = [row[width - 1]; 4 * BLOCK];
                last[..rest.len()].copy_from_slice(rest);
                dispatch!(cpu.0, simd => {
                    add_light(simd, whole, floor, side.ilog2(), &mut sums, 0);
                    add_light(simd, &last[..(columns * side - whole.len()).next_multiple_of(BLOCK)], floor, side.ilog2(), &mut sums, whole.len());
                });
            }
            dispatch!(cpu.0, simd => sums.iter_mut().for_each(|half| narrow(simd, half, side)));
            for (cell, (&[r, b], &[g, _])) in cells.iter_mut().zip(sums[0].iter().zip(&sums[1])) {
                *cell = [r, g, b, 0].map(|light| f32::from(light) * scale);
            }
        }
    });
}

/// Adds each pixel's light above the `floor`, shifted down, to the sums from `first` on.
#[simd]
fn add_light<S: Simd>(simd: S, pixels: &[[u8; 4]], floor: u16, shift: u32, sums: &mut Split, first: usize) {
    let [even, odd] = sums.each_mut().map(|half| half[first..].as_flattened_mut().chunks_exact_mut(S::u16s::LEN));
    for (bytes, (even, odd)) in pixels.as_flattened().chunks_exact(S::u8s::LEN).zip(even.zip(odd)) {
        let levels: S::u16s = S::u8s::from_slice(simd, bytes).bitcast();
        for (sums, levels) in [(even, levels & 255), (odd, levels >> 8)] {
            (S::u16s::from_slice(simd, sums) + ((levels * levels).saturating_sub(floor) >> shift)).store_slice(sums);
        }
    }
}

/// Leaves the mean of each `side` pixels at the start of the row.
#[simd]
fn narrow<S: Simd>(simd: S, row: &mut [[u16; 2]], side: usize) {
    let (row, lanes) = (row.as_flattened_mut(), S::u16s::LEN);
    for halvings in 1..=side.ilog2() {
        for at in (0..row.len() >> halvings).step_by(lanes) {
            let one: S::u32s = S::u16s::from_slice(simd, &row[2 * at..][..lanes]).bitcast();
            let (left, right) =
                one.deinterleave(S::u16s::from_slice(simd, &row[2 * at + lanes..][..lanes]).bitcast::<S::u32s>());
            ((left.bitcast::<S::u16s>() >> 1) + (right.bitcast::<S::u16s>() >> 1)).store_slice(&mut row[at..][..lanes]);
        }
    }
}

#[inline(always)]
fn mix(a: Light, b: Light, share_of_b: f32) -> Light {
    std::array::from_fn(|channel| a[channel] + (b[channel] - a[channel]) * share_of_b)
}

/// Halves the light down through the levels, and sums them on the way back up into the first.
#[simd]
fn blur<S: Simd>(_: S, levels: &mut [Level], weights: &[f32]) {
    let mut line = Vec::new();
    for i in 1..levels.len() {
        let [fine, coarse] = levels.get_disjoint_mut([i - 1, i]).expect("the two differ");
        halve(fine, coarse, &mut line);
    }
    let last = levels.len() - 1;
    levels[last].cells.as_flattened_mut().iter_mut().for_each(|light| *light *= weights[last]);
    for i in (1..levels.len()).rev() {
        let [fine, coarse] = levels.get_disjoint_mut([i - 1, i]).expect("the two differ");
        add_doubled(fine, weights[i - 1], coarse, &mut line);
    }
}

/// Weights of 1, 3, 3, 1 each way keep small moving lights from flickering.
#[inline(always)]
fn halve(fine: &Level, coarse: &mut Level, line: &mut Vec<Light>) {
    coarse.reshape(fine.width.div_ceil(2), fine.height().div_ceil(2));
    line.resize(fine.width + 3, [0.0; 4]);
    for (y, cells) in (0..).zip(coarse.cells.chunks_mut(coarse.width)) {
        let [a, b, c, d] = [-1, 0, 1, 2].map(|down| fine.row(2 * y + down).as_flattened());
        for (light, (((a, b), c), d)) in line[1..].as_flattened_mut().iter_mut().zip(a.iter().zip(b).zip(c).zip(d)) {
            *light = (a + d) * 0.125 + (b + c) * 0.375;
        }
        (line[0], line[fine.width + 1], line[fine.width + 2]) = (line[1], line[fine.width], line[fine.width]);
        for (cell, four) in cells.iter_mut().zip(line.windows(4).step_by(2)) {
            *cell = mix(mix(four[0], four[3], 0.5), mix(four[1], four[2], 0.5), 0.75);
        }
    }
}

#[inline(always)]
fn add_doubled(fine: &mut Level, weight: f32, coarse: &Level, line: &mut Vec<Light>) {
    line.resize(coarse.width + 2, [0.0; 4]);
    for (y, cells) in (0..).zip(fine.cells.chunks_mut(fine.width)) {
        let [near, far] = [y / 2, y / 2 + 2 * (y % 2) - 1].map(|y| coarse.row(y).as_flattened());
        for (light, (near, far)) in line[1..].as_flattened_mut().iter_mut().zip(near.iter().zip(far)) {
            *light = near * 0.75 + far * 0.25;
        }
        (line[0], line[coarse.width + 1]) = (line[1], line[coarse.width]);
        for (pair, three) in cells.chunks_mut(2).zip(line.windows(3)) {
            for (cell, far) in pair.iter_mut().zip([three[0], three[2]]) {
                let doubled = mix(three[1], far, 0.25);
                *cell = std::array::from_fn(|channel| cell[channel] * weight + doubled[channel]);
            }
        }
    }
}

/// From light back to sRGB. Its alpha is its brightest channel, so that it shows over transparency.
#[simd]
fn shade<S: Simd>(_: S, level: &Level, strength: f32, halo: &mut Vec<[u16; 4]>) {
    /// Below about this much light the curve is straight, as sRGB's is, so faint light fades to black.
    const TOE: f32 = 0.012;
    halo.resize(level.cells.len(), [0; 4]);
    for (out, light) in halo.as_flattened_mut().iter_mut().zip(level.cells.as_flattened()) {
        let light = light * strength * 0.7;
        *out = round_wrapping(light / (light + TOE + light * light).sqrt() * FULL);
    }
    for [r, g, b, alpha] in halo {
        *alpha = (*r).max(*g).max(*b);
    }
}

/// Widens a row of the halo to `side` times its length, by doubling. The rows have room for that and a block more.
#[simd]
fn widen<S: Simd>(simd: S, cells: &[[u16; 4]], side: usize, wide: &mut Split, spare: &mut Vec<[u16; 2]>) {
    for (channel, half) in wide.iter_mut().enumerate() {
        half.iter_mut().zip(cells).for_each(|(pair, cell)| *pair = [cell[channel], cell[channel + 2]]);
        for length in (0..side.ilog2()).map(|doublings| cells.len() << doublings) {
            std::mem::swap(half, spare);
            (spare[length], half[0]) = (spare[length - 1], spare[0]);
            let [lefts, rights] = [0, 1].map(|first| {
                spare[first..][..length.next_multiple_of(BLOCK)].as_flattened().chunks_exact(S::u16s::LEN)
            });
            for (out, (left, right)) in
                half[1..].as_flattened_mut().chunks_exact_mut(2 * S::u16s::LEN).zip(lefts.zip(rights))
            {
                let (left, right) = (S::u16s::from_slice(simd, left), S::u16s::from_slice(simd, right));
                let (near_left, near_right): (S::u32s, S::u32s) =
                    (((left * 3 + right) >> 2).bitcast(), ((left + right * 3) >> 2).bitcast());
                let ((low, high), (out_low, out_high)) =
                    (near_left.interleave(near_right), out.split_at_mut(S::u16s::LEN));
                low.bitcast::<S::u16s>().store_slice(out_low);
                high.bitcast::<S::u16s>().store_slice(out_high);
            }
        }
    }
}

/// Screens the halo, whose rows have `columns` cells of `side` pixels, over a band of rows.
fn screen(halo: &[[u16; 4]], [columns, side, width]: [usize; 3], top: usize, band: &mut [[u8; 4]], cpu: Cpu) {
    let halo_row = |row: usize| &halo[row.min(halo.len() / columns - 1) * columns..][..columns];
    let mut spare = vec![[0; 2]; columns * side + 3 * BLOCK];
    let (mut rows, mut widened): ([Split; 2], _) = (std::array::from_fn(|_| [spare.clone(), spare.clone()]), None);
    for (y, pixels) in (top..).zip(band.chunks_mut(width)) {
        // In half pixels from the middle of the first row of cells.
        let down = (2 * y + 1).saturating_sub(side);
        let (row, weight) = (down / (2 * side), (down % (2 * side) * 32768 / (2 * side)) as i16);
        for next in widened.replace(row + 2).unwrap_or(row)..row + 2 {
            rows.swap(0, 1);
            dispatch!(cpu.0, simd => widen(simd, halo_row(next), side, &mut rows[1], &mut spare));
        }
        in_blocks(pixels, |first, bytes| dispatch!(cpu.0, simd => screen_row(simd, &rows, weight, first, bytes)));
    }
}

#[simd]
fn screen_row<S: Simd>(simd: S, [above, below]: &[Split; 2], weight: i16, first: usize, bytes: &mut [u8]) {
    let [even_above, odd_above, even_below, odd_below] = [&above[0], &above[1], &below[0], &below[1]]
        .map(|half| bytemuck::cast_slice::<_, i16>(&half[first..]).chunks_exact(S::i16s::LEN));
    let (glows, weight) = (even_above.zip(even_below).zip(odd_above.zip(odd_below)), S::i16s::splat(simd, weight));
    for (slot, (even, odd)) in bytes.chunks_exact_mut(S::u8s::LEN).zip(glows) {
        let even = lerp::<S>([S::i16s::from_slice(simd, even.0), S::i16s::from_slice(simd, even.1), weight]);
        let odd = lerp::<S>([S::i16s::from_slice(simd, odd.0), S::i16s::from_slice(simd, odd.1), weight]);
        let levels = S::u8s::from_slice(simd, slot);
        let room: S::i16s = (!levels).bitcast();
        let added = mul_high::<S>((room << 2) & 0x3fc, even) | mul_high::<S>((room >> 6) & 0x3fc, odd) << 8;
        (levels + added.bitcast::<S::u8s>()).store_slice(slot);
    }
}
