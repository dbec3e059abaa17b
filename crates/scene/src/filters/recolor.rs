//! Snaps any picture to a palette, which makes it a field again.

use effects::kernel::each_band;
use effects::{Field, Reaction, Signal, params};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use palette::{Color, Table};

use super::{Filter, Input, Pass};
use crate::image::{luma, straight};
use crate::{Image, Nearest, threshold};

pub const FILTER: Filter = Filter {
    name: "recolor",
    title: "Recolor",
    help: "Snaps the picture to a palette, with dither and coarse pixels",
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("dither", Signal::Bass, 0.7, 0.25)],
    palette: Some("arcade"),
    start: || Box::new(Recolor::default()),
};

params!(Settings {
    "Recolor" {
        matching as "match": ["brightness", "nearest"] = 0, "Match", "", "Takes brightness as a place on the palette, or finds the nearest colour";
        dither: 0.0..1.0 = 0.0, "Dither", "", "Mixes neighbouring colours in a pattern that stands still";
        rows: 0..540 = 0, "Pixel rows", "", "About how many rows of coarse pixels there are; 0 keeps every pixel";
    }
});

#[derive(Default)]
struct Recolor {
    field: Option<Field>,
    colors: Vec<Color>,
    /// The colours that it finds among, and how far apart they are in levels of a channel.
    nearest: Option<(Vec<Color>, Nearest, f32)>,
}

/// How a pixel becomes an index.
struct Rule<'a> {
    /// Without it, brightness decides.
    nearest: Option<&'a Nearest>,
    count: i32,
    /// How far the dither reaches: in 256ths of a band for brightness, and in levels otherwise.
    reach: i32,
    /// The index for transparent pixels, if there can be any.
    clear: Option<(u8, i32)>,
}

/// The first entry of each of `count` bands.
fn bands(table: &Table, count: usize) -> Vec<Color> {
    (0..count).map(|band| table[(band * 256).div_ceil(count)]).collect()
}

/// The mean distance from a colour to its nearest other, in its most different channel.
fn spacing(colors: &[Color]) -> f32 {
    let gap = |color: &Color| colors.iter().map(|other| color.levels_from(*other)).filter(|&gap| gap > 0).min();
    colors.iter().filter_map(gap).map(f32::from).sum::<f32>() / colors.len() as f32
}

impl Pass for Recolor {
    fn apply(&mut self, input: &Input, image: &mut Image) {
        let (settings, size) = (Settings::read(input.values), image.size());
        let listed = input.palette.bands();
        let own_clear = bands(input.table, listed).iter().position(|color| color.alpha() == 0);
        let adds_clear = !image.is_opaque && (own_clear.is_none() || input.palette.cycling.is_on());
        let count = listed.min(256 - usize::from(adds_clear));
        self.colors = bands(input.table, count);
        self.colors.extend(adds_clear.then_some(Color([0; 4])));

        let clear = if adds_clear { Some(count) } else { own_clear.filter(|_| !image.is_opaque) };
        let clear = clear.map(|index| (index as u8, (settings.dither * 254.0) as i32));
        let mut rule = Rule { nearest: None, count: count as i32, reach: (settings.dither * 256.0) as i32, clear };
        if settings.matching > 0.0 {
            // Matching goes by the colours at rest, so that cycling rolls through the picture.
            let still = bands(&input.palette.table(), count);
            self.nearest.take_if(|(colors, ..)| *colors != still);
            let (_, nearest, spacing) = self
                .nearest
                .get_or_insert_with(|| (still.clone(), Nearest::new(&still, Color::to_oklab), spacing(&still)));
            (rule.nearest, rule.reach) = (Some(&*nearest), (settings.dither * *spacing) as i32);
        }

        let side = if settings.rows < 1.0 { 1 } else { ((size.height() as f32 / settings.rows + 0.5) as usize).max(1) };
        self.field.take_if(|field| field.size() != size);
        let indices = self.field.get_or_insert_with(|| Field::new(size)).indices_mut();
        each_band(indices, size.width() * side, 0.8, |top, band| {
            dispatch!(input.cpu.0, simd => snap_band(simd, image, &rule, side, top, band));
        });
    }

    fn indexed(&self) -> Option<(&Field, &[Color])> {
        Some((self.field.as_ref()?, &self.colors))
    }
}

/// `top` counts rows of coarse pixels, which have this `side`.
#[simd]
fn snap_band<S: Simd>(_: S, image: &Image, rule: &Rule, side: usize, top: usize, band: &mut [u8]) {
    let width = image.size().width();
    let columns = width.div_ceil(side);
    let (mut cells, mut indices, mut sums) = (vec![[0; 4]; columns], vec![0; columns], vec![[0; 4]; width]);
    let patterns: [Vec<i32>; 8] = std::array::from_fn(|y| (0..columns).map(|x| threshold(x, y)).collect());
    for (y, rows) in (top..).zip(band.chunks_mut(width * side)) {
        if side == 1 {
            cells.copy_from_slice(image.row(y));
        } else {
            average(&image.pixels[y * side * width..][..rows.len()], side, &mut sums, &mut cells);
        }
        snap(rule, &mut cells, &patterns[y % 8], &mut indices);
        if side == 1 {
            rows.copy_from_slice(&indices);
        } else {
            rows[..width].chunks_mut(side).zip(&indices).for_each(|(square, &index)| square.fill(index));
            (width..rows.len()).step_by(width).for_each(|start| rows.copy_within(..width, start));
        }
    }
}

#[inline(always)]
fn average(rows: &[[u8; 4]], side: usize, sums: &mut [[i32; 4]], cells: &mut [[u8; 4]]) {
    sums.fill([0; 4]);
    for row in rows.chunks(sums.len()) {
        for (sum, &level) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
            *sum += i32::from(level);
        }
    }
    for (cell, square) in cells.iter_mut().zip(sums.chunks(side)) {
        let (mut total, share) = ([0.0; 4], 1.0 / (square.len() * rows.len() / sums.len()) as f32);
        for sum in square {
            total = std::array::from_fn(|channel| total[channel] + sum[channel] as f32);
        }
        *cell = total.map(|total| effects::kernel::round_wrapping(total * share) as u8);
    }
}

#[inline(always)]
fn snap(rule: &Rule, cells: &mut [[u8; 4]], pattern: &[i32], indices: &mut [u8]) {
    let &Rule { nearest, count, reach, clear } = rule;
    if clear.is_some() {
        for cell in cells.iter_mut() {
            *cell = straight(*cell);
        }
    }
    if let Some(nearest) = nearest {
        for (cell, step) in cells.iter_mut().zip(pattern) {
            let word = u32::from_le_bytes(*cell);
            let nudged =
                |shift: u32| (((word >> shift & 255) as i32 + step * reach / 128).clamp(0, 255) as u32) << shift;
            *cell = (nudged(0) | nudged(8) | nudged(16) | word & 0xff00_0000).to_le_bytes();
        }
        indices.iter_mut().zip(&*cells).for_each(|(index, cell)| *index = nearest.index(*cell));
    } else {
        for (index, (cell, step)) in indices.iter_mut().zip(cells.iter().zip(pattern)) {
            *index = (((luma(*cell) as i32 + 128) * count + 2 * step * reach) >> 16).max(0).min(count - 1) as u8;
        }
    }
    if let Some((clear, reach)) = clear {
        for (index, (cell, step)) in indices.iter_mut().zip(cells.iter().zip(pattern)) {
            *index = if i32::from(cell[3]) + step * reach / 128 < 128 { clear } else { *index };
        }
    }
}
