//! The colours that a picture shows exactly: swatches, a ramp, or a sprite's own.

use std::collections::HashMap;

use crate::Color;
use crate::palette::spread;

/// A picture that is not empty, row by row, as RGBA.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    pub width: usize,
    pub rgba: &'a [[u8; 4]],
}

/// A picture's colours in reading order, without those that are quite clear.
pub(super) struct OwnColors {
    pub colors: Vec<Color>,
    /// What lies between swatches, and is not among the colours.
    pub background: Option<Color>,
}

/// Where a colour is in the picture.
struct Patch {
    color: Color,
    area: usize,
    /// Left, top, right and bottom.
    bounds: [usize; 4],
    fills_a_row: bool,
}

impl Patch {
    fn is_rectangle(&self) -> bool {
        let [left, top, right, bottom] = self.bounds;
        self.area == (right - left) * (bottom - top)
    }
}

impl Pixels<'_> {
    fn height(&self) -> usize {
        self.rgba.len() / self.width
    }

    /// The colours of a row of uniform squares, if the picture is one.
    pub(super) fn strip(&self) -> Option<Vec<Color>> {
        let (top, side) = (&self.rgba[..self.width], self.height());
        let swatch = |square: &[[u8; 4]]| square.iter().all(|pixel| *pixel == square[0]).then(|| Color(square[0]));
        (self.width.is_multiple_of(side) && self.rgba.chunks(self.width).all(|row| row == top)).then_some(())?;
        top.chunks(side).map(swatch).collect()
    }

    /// The colours from left to right or from top to bottom, if they change only that way.
    pub(super) fn ramp(&self) -> Option<Vec<Color>> {
        let (width, height) = (self.width, self.height());
        let across = || line(width, height, |along, aside| Color(self.rgba[aside * width + along]));
        let down = || line(height, width, |along, aside| Color(self.rgba[along * width + aside]));
        let line = if width >= height { across().or_else(down) } else { down().or_else(across) }?;
        let count = line.len().min(256);
        let thinned =
            || (0..count).map(|i| line[(spread(i, count) * (line.len() - 1) as f64).round() as usize]).collect();
        Some(swatches(&line).unwrap_or_else(thinned))
    }

    /// The colours of a drawing's flat areas, if nearly all its others come of soft edges, labels or compression.
    pub(super) fn flat_colors(&self) -> Option<Vec<Color>> {
        const SIDE: usize = 4;
        let rows = || self.rgba.chunks(self.width).map(|row| row.chunk_by(|a, b| a == b));
        (rows().map(Iterator::count).sum::<usize>() <= self.rgba.len() / 4).then_some(())?;
        // For each colour, where it starts, its area, and whether it fills a square.
        let (mut areas, mut at) = (HashMap::<[u8; 4], (usize, usize, bool)>::new(), 0);
        for run in rows().flatten() {
            let square = (0..SIDE).map(|row| self.rgba.get(at + row * self.width..)?.get(..SIDE));
            let (_, area, is_solid) = areas.entry(run[0]).or_insert((at, 0, false));
            *area += run.len();
            *is_solid = *is_solid || run.len() >= SIDE && square.clone().all(|row| row == Some(&run[..SIDE]));
            at += run.len();
            (areas.len() <= 1 << 16).then_some(())?;
        }
        areas.retain(|color, _| color[3] > 0);
        let mut flat: Vec<_> = areas.iter().filter(|(_, (_, area, is_solid))| *is_solid && *area * 500 > at).collect();
        (2..=64).contains(&flat.len()).then_some(())?;
        let all = flat.clone();
        let is_echo = |color, area| {
            all.iter().any(|&(&other, &(_, wide, _))| wide > 4 * area && Color(other).levels_from(Color(color)) <= 6)
        };
        flat.retain(|&(&color, &(_, area, _))| !is_echo(color, area));
        flat.sort_by_key(|(_, (start, ..))| start);
        let flat_areas = || flat.iter().map(|(_, (_, area, _))| *area);
        let (flat_area, whole) = (flat_areas().sum::<usize>(), areas.values().map(|(_, area, _)| area).sum::<usize>());
        // The largest may be only a background.
        let is_drawing = 5 * flat_area >= 4 * whole && flat_area - flat_areas().max()? > 2 * (whole - flat_area);
        (is_drawing && areas.len() > 2 * flat.len()).then(|| flat.iter().map(|(color, _)| Color(**color)).collect())
    }

    /// Nothing if there are more than a sprite has, or than a sheet of swatches.
    pub(super) fn own_colors(&self) -> Option<OwnColors> {
        const MOST_SWATCHES: usize = 4096;
        let (mut patches, mut places) = (Vec::<Patch>::new(), HashMap::new());
        for (y, row) in self.rgba.chunks(self.width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let (color, span) = (Color(run[0]), [x, x + run.len()]);
                x = span[1];
                if color.alpha() == 0 {
                    continue;
                }
                let place = *places.entry(color).or_insert_with(|| {
                    patches.push(Patch { color, area: 0, bounds: [span[0], y, 0, 0], fills_a_row: false });
                    patches.len() - 1
                });
                let Patch { area, bounds: [left, _, right, bottom], fills_a_row, .. } = &mut patches[place];
                (*area, *left, *right, *bottom) = (*area + run.len(), span[0].min(*left), span[1].max(*right), y + 1);
                *fills_a_row |= run.len() == self.width;
            }
            (patches.len() <= MOST_SWATCHES).then_some(())?;
        }
        let ragged: Vec<_> = patches.iter().filter(|patch| !patch.is_rectangle()).collect();
        let is_sheet = ragged.len() * 8 <= patches.len() && self.rgba.len() >= 16 * patches.len();
        let background = match ragged[..] {
            [only] if only.fills_a_row && patches.len() > 2 => Some(only.color),
            _ => None,
        };
        let colors = patches.iter().map(|patch| patch.color).filter(|&color| Some(color) != background).collect();
        (!patches.is_empty() && (patches.len() <= 256 || is_sheet)).then_some(OwnColors { colors, background })
    }
}

/// The middle line along a picture, if all others are the same, give or take dither and compression.
fn line(length: usize, breadth: usize, at: impl Fn(usize, usize) -> Color) -> Option<Vec<Color>> {
    const NOISE: u8 = 8;
    let middle: Vec<_> = (0..length).map(|along| at(along, breadth / 2)).collect();
    let change = middle.iter().map(|color| color.levels_from(middle[0])).max()?;
    // Noise is allowed only where the change along the line dwarfs it.
    let allowed = NOISE.min(change / 8);
    let is_alike =
        |aside| middle.iter().enumerate().all(|(along, color)| at(along, aside).levels_from(*color) <= allowed);
    (0..breadth).all(is_alike).then_some(middle)
}

/// One colour for each swatch, if the line is made of swatches and is not a smooth ramp.
fn swatches(line: &[Color]) -> Option<Vec<Color>> {
    let mut runs: Vec<_> = line.chunk_by(Color::eq).collect();
    let is_gap = |runs: &[&[Color]], first: usize| {
        let narrowest = runs.iter().skip(1 - first).step_by(2).map(|run| run.len()).min().unwrap_or(0);
        runs.iter().skip(first).step_by(2).all(|run| run[0] == runs[first][0] && 2 * run.len() < narrowest)
    };
    if let Some(first) = (0..2).find(|&first| runs.len() >= 5 && is_gap(&runs, first)) {
        runs = runs.into_iter().skip(1 - first).step_by(2).collect();
    }
    let narrowest = runs.iter().map(|run| run.len()).min()?;
    let is_smooth = runs.len() > 16 && runs.windows(2).all(|pair| pair[0][0].levels_from(pair[1][0]) <= 4);
    // Equal neighbours look like one wide swatch.
    let copies = |run: &[Color]| (run.len() + narrowest / 2) / narrowest;
    let is_even = runs.iter().all(|run| run.len().abs_diff(copies(run) * narrowest) <= copies(run));
    let repeated = runs.iter().flat_map(|run| std::iter::repeat_n(run[0], if is_even { copies(run) } else { 1 }));
    (narrowest >= 4 && !is_smooth).then(|| repeated.collect())
}
