//! A cathode-ray tube. Its patterns repeat in whole pixels, so they make no moiré at any size.

use effects::kernel::{each_band, sin_turns};
use effects::{Reaction, Signal, params};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Filter, Input, Pass};
use crate::Image;

pub const FILTER: Filter = Filter {
    name: "crt",
    title: "CRT",
    help: "Scan lines, a slot mask and dark corners",
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("fringe", Signal::Beat, 0.7, 0.25)],
    palette: None,
    start: || Box::new(Tube::default()),
};

params!(Settings {
    "Tube" {
        lines: 60..540 = 240, "Lines", "", "About how many scan lines there are; each is a whole number of pixels";
        scanlines: 0.0..1.0 = 0.55, "Scan lines", "", "How dark it is between the lines";
        mask: 0.0..1.0 = 0.3, "Slot mask", "", "How strongly the red, green and blue slots show";
        fringe: 0.0..1.0 = 0.3, "Fringe", "", "How far red and blue miss each other";
        vignette: 0.0..1.0 = 0.45, "Corners", "", "How dark the corners are";
    }
});

/// A gain of 1.
const UNIT: f32 = 4096.0;
/// At full `fringe`, in picture heights.
const WIDEST_FRINGE: f32 = 0.006;

#[derive(Default)]
struct Tube {
    /// Each column's gains: in a row with no gaps, with gaps in the even slots, and with gaps in the odd ones.
    columns: [Vec<[u16; 4]>; 3],
}

/// How much light gets to pixel `at` of `side`, along one axis.
fn falloff(at: usize, side: usize, vignette: f32) -> f32 {
    let out = (2 * at + 1) as f32 / side as f32 - 1.0;
    1.0 - vignette * out * out * (0.25 + 0.5 * out * out)
}

impl Pass for Tube {
    fn apply(&mut self, input: &Input, image: &mut Image) {
        let (settings, width, height) = (Settings::read(input.values), image.size().width(), image.size().height());
        let pitch = ((height as f32 / settings.lines + 0.5) as usize).max(2);
        self.lay_mask(&settings, width, pitch);
        let fringe = ((settings.fringe * WIDEST_FRINGE * height as f32 + 0.5) as usize).min(width - 1);
        each_band(&mut image.pixels, width, 0.8, |top, band| {
            let mut copy = vec![0; width + 2 * fringe];
            for (y, row) in (top..).zip(band.chunks_mut(width)) {
                let beam = 0.5 - 0.5 * sin_turns((y % pitch) as f32 / pitch as f32 + 0.25);
                // The lines are brighter than the picture, to make up for some of the dark between them.
                let gain = (1.0 + settings.scanlines * (1.3 * beam - 1.0)) * falloff(y, height, settings.vignette);
                let columns = &self.columns[if y % pitch == pitch / 2 && pitch > 2 { 1 + y / pitch % 2 } else { 0 }];
                dispatch!(input.cpu.0, simd => scan(simd, row, &mut copy, columns, (gain * UNIT) as u16));
            }
        });
    }
}

impl Tube {
    fn lay_mask(&mut self, settings: &Settings, width: usize, pitch: usize) {
        let stripe = ((pitch + 1) / 3).max(1);
        for (kind, columns) in self.columns.iter_mut().enumerate() {
            let gains = |x: usize| {
                let gap = if kind == 1 + x / (3 * stripe) % 2 { 1.0 - 0.5 * settings.mask } else { 1.0 };
                let light = gap * falloff(x, width, settings.vignette) * UNIT;
                [0, 1, 2, 3].map(|channel| {
                    (light * (1.0 + settings.mask * if x / stripe % 3 == channel { 0.9 } else { -0.45 })) as u16
                })
            };
            columns.clear();
            columns.extend((0..width).map(gains));
        }
    }
}

/// `copy` is longer than the row by the fringe at each end.
#[simd]
fn scan<S: Simd>(_: S, row: &mut [[u8; 4]], copy: &mut [u32], columns: &[[u16; 4]], gain: u16) {
    let (width, fringe) = (row.len(), (copy.len() - row.len()) / 2);
    copy.fill(u32::from_le_bytes(row[0]));
    copy[width..].fill(u32::from_le_bytes(row[width - 1]));
    copy[fringe..].iter_mut().zip(&*row).for_each(|(word, pixel)| *word = u32::from_le_bytes(*pixel));
    for (pixel, ((red, green), blue)) in row.iter_mut().zip(copy[2 * fringe..].iter().zip(&copy[fringe..]).zip(&*copy))
    {
        *pixel = (red & 0xff | green & 0xff00 | blue & 0xff_0000).to_le_bytes();
    }
    for (level, &column) in row.as_flattened_mut().iter_mut().zip(columns.as_flattened()) {
        // Four times the usual gains make this one 4096 for 1 again.
        let (before, gain) = (u16::from(*level), ((u32::from(column << 2) * u32::from(gain << 2)) >> 16) as u16);
        let after = ((((u32::from(before << 8) * u32::from(gain)) >> 16) as u16 + 8) >> 4).min(255);
        // A bright beam is wider, and fills up to half of the dark around it.
        *level = (after + ((before.saturating_sub(after) * ((before * before) >> 8)) >> 9)) as u8;
    }
    // A fringe that leaves the picture's shape brings its own alpha.
    for (pixel, before) in row.iter_mut().zip(&copy[fringe..]) {
        let word = u32::from_le_bytes(*pixel);
        let alpha = (before >> 24).max(word & 255).max(word >> 8 & 255).max(word >> 16 & 255);
        *pixel = (word | alpha << 24).to_le_bytes();
    }
}
