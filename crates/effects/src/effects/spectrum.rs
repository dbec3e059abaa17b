//! The sound from low notes to high, as bars, a ring or a wave.

use std::f32::consts::PI;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::clock::DT;
use crate::effect::{Input, Simulation};
use crate::kernel::{CHUNK, each_band, half_turns, larger, round_wrapping, sin_turns, smaller, smoothstep};
use crate::{Effect, Field, Reaction, SPECTRUM_BANDS, Seam, Signal, fall, params};

pub const EFFECT: Effect = Effect {
    name: "spectrum",
    title: "Spectrum",
    place: Some(["x", "y"]),
    shines: true,
    listens: true,
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("height", Signal::Beat, 0.08, 0.3)],
    palette: Some("nebula"),
    start: |_, seed| Box::new(Spectrum::new(seed)),
    ..Effect::PLAIN
};

params!(Settings {
    "Shape" {
        style: ["bars", "ring", "wave"] = 0, "Style", "", "Bars in a row, bars round a ring, or a smooth wave";
        bars: 4..128 = 32, "Bars", "", "How many parts the sound is split into";
        gap: 0.0..0.9 = 0.22, "Gap", "", "The share of each bar's room that stays empty";
        segments: 0..48 = 0, "Segments", "", "Cuts the bars into this many lamps; 0 leaves them whole";
        reflection: 0.0..1.0 = 0.45, "Reflection", "", "How brightly the bars are mirrored at their feet";
    }
    "Movement" {
        gain: 0.5..2.0 = 1.0, "Gain", "times", "How high a sound reaches";
        release: 0.05..2.0 = 0.5, "Release", "s", "How long a bar takes to fall to a tenth";
        peaks: 0.0..1.0 = 0.9, "Peaks", "", "How bright the falling marks are";
        idle: 0.0..1.0 = 0.7, "Idle", "", "How much it moves by itself in a long silence";
    }
    "Place" {
        width: 0.05..1.0 = 0.9, "Width", "widths", "How wide it is, or how wide a ring's hole is";
        height: 0.05..1.5 = 0.66, "Height", "heights", "How tall it is at its loudest";
        x: 0.0..1.0 = 0.5, "Across", "widths", "Its middle, from the left";
        y: 0.0..1.0 = 0.46, "Down", "heights", "Its middle, from the top";
    }
});

const MOST_BARS: usize = 128;
const RING: f32 = 1.0;
const WAVE: f32 = 2.0;
/// In seconds: how long a peak hangs, and how long silence lasts before it moves by itself.
const HANG: f32 = 0.25;
const PATIENCE: f32 = 2.0;

#[derive(Clone, Copy, Default)]
struct Bar {
    level: f32,
    /// Where its peak was, and how many seconds ago.
    peak: f32,
    peak_age: f32,
}

impl Bar {
    fn mark(&self) -> f32 {
        let falling = (self.peak_age - HANG).max(0.0);
        (self.peak - 0.9 * falling * falling).max(0.0)
    }
}

#[derive(Clone, Copy)]
struct Spectrum {
    bars: [Bar; MOST_BARS],
    /// In seconds.
    silence: f32,
    /// The waves and the thump that stand in for sound.
    phases: [f64; 3],
    thump: f32,
    pulses: Option<i64>,
}

impl Spectrum {
    fn new(seed: u32) -> Self {
        let phases = [0.37, 0.61, 0.83].map(|step| (f64::from(seed) * step).fract());
        Self { bars: [Bar::default(); MOST_BARS], silence: 2.0 * PATIENCE, phases, thump: 0.0, pulses: None }
    }

    /// How it stands once it has heard this tick's sound.
    fn hearing(mut self, input: &Input) -> Self {
        let (settings, heard) = (Settings::read(input.values), input.heard);
        self.silence = if heard.bands[0] > 0.0 { 0.0 } else { (self.silence + DT).min(2.0 * PATIENCE) };
        self.thump = if self.pulses.replace(heard.pulses) == Some(heard.pulses) { self.thump * 0.9 } else { 1.0 };
        let (count, fall) = (settings.bars as usize, fall(settings.release.into()));
        let idle = settings.idle * smoothstep((self.silence / PATIENCE - 1.0).clamp(0.0, 1.0));
        let [slow, brisk, quick] = self.phases.map(|phase| phase.fract() as f32);
        for (i, bar) in self.bars[..count].iter_mut().enumerate() {
            let along = (i as f32 + 0.5) / count as f32;
            let hills = 0.5 + 0.2 * sin_turns(1.3 * along - slow) + 0.14 * sin_turns(3.1 * along + brisk);
            let made_up = (hills + 0.1 * sin_turns(8.3 * along - quick)) * (1.0 - 0.3 * along);
            let thump = 0.45 * self.thump * (1.0 - along) * (1.0 - along);
            let sound = part(&heard.spectrum, i, count);
            // Bent down, so that what is loud stands out from the mass.
            let level = (settings.gain * (sound * sound).max(idle * (made_up + thump))).min(1.0);
            (bar.level, bar.peak_age) = (level.max(bar.level * fall), (bar.peak_age + DT).min(2.0));
            if bar.level >= bar.mark() {
                (bar.peak, bar.peak_age) = (bar.level, 0.0);
            }
        }
        self
    }
}

/// The loudest band of the `i`th of `count` parts, or if that is narrower than a band, the line between two.
fn part(spectrum: &[f32; SPECTRUM_BANDS], i: usize, count: usize) -> f32 {
    if count <= SPECTRUM_BANDS {
        return spectrum[i * SPECTRUM_BANDS / count..(i + 1) * SPECTRUM_BANDS / count]
            .iter()
            .copied()
            .fold(0.0, f32::max);
    }
    let at = (i * (SPECTRUM_BANDS - 1)) as f32 / count as f32;
    spectrum[at as usize] + (spectrum[at as usize + 1] - spectrum[at as usize]) * at.fract()
}

impl Simulation for Spectrum {
    fn tick(&mut self, input: &Input) {
        *self = self.hearing(input);
        for ((phase, rate), stagger) in self.phases.iter_mut().zip([0.25, 0.5, 0.75]).zip([0.0, 0.3, 0.6]) {
            *phase = (*phase + input.clock.turn(rate, rate, stagger)).rem_euclid(1.0);
        }
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, size, now) = (Settings::read(input.values), field.size(), self.hearing(input));
        let (width, height) = (size.width() as f32, size.height() as f32);
        let (centre, tall) = ([settings.x * width, settings.y * height], settings.height * height);
        let (foot, reach) = match settings.style {
            RING => (0.3 * settings.width * tall, (0.5 - 0.3 * settings.width) * tall),
            WAVE => (centre[1], tall / 2.0),
            _ => (centre[1] + tall / 2.0, tall),
        };
        let line = (height / 300.0).max(1.0);
        let tops = now.bars.map(|bar| [bar.level, bar.mark()]);
        let figure = Figure { settings, tops, centre, wide: settings.width * width, foot, reach, line };
        each_band(field.indices_mut(), size.width(), 0.6, |top, band| {
            band.fill(0);
            dispatch!(input.cpu.0, simd => figure.draw(simd, size.width(), top, band));
        });
    }

    fn seam(&mut self, _: &Input, _: f64) -> Seam {
        Seam::RepeatsAfter(4.0)
    }
}

/// One picture of it. Lengths are in pixels.
struct Figure {
    settings: Settings,
    /// Each bar's level and peak.
    tops: [[f32; 2]; MOST_BARS],
    centre: [f32; 2],
    wide: f32,
    /// The row or the radius that the bars stand on, and how far the loudest go from there.
    foot: f32,
    reach: f32,
    /// The thickness of a peak's mark.
    line: f32,
}

/// What stands at each of a run of pixels' places along the figure.
struct Columns {
    /// How much of the pixel is on a bar and not in a gap.
    cover: [f32; CHUNK],
    top: [f32; CHUNK],
    peak: [f32; CHUNK],
    /// For those two, the cosine of their slope, which keeps a wave's steep edges smooth.
    flatness: [[f32; CHUNK]; 2],
}

impl Figure {
    /// `along` runs from 0 to 1 over the bars, a way that is `length` pixels long there.
    #[inline(always)]
    fn columns(&self, along: &[f32; CHUNK], length: &[f32; CHUNK]) -> Columns {
        let (count, mut columns) = (
            self.settings.bars.floor(),
            Columns { cover: [0.0; CHUNK], top: [0.0; CHUNK], peak: [0.0; CHUNK], flatness: [[1.0; CHUNK]; 2] },
        );
        let tops = |bar: f32| self.tops[(smaller(bar, count - 1.0) as usize).min(MOST_BARS - 1)];
        for i in 0..CHUNK {
            let (at, pitch) = (along[i] * count, length[i] / count);
            let inside = (smaller(along[i], 1.0 - along[i]) * length[i] + 0.5).clamp(0.0, 1.0);
            let [top, peak] = if self.settings.style == WAVE {
                let (way, taper) = (
                    smoothstep((at + 0.5).fract()),
                    smoothstep((smaller(along[i], 1.0 - along[i]) * 12.0).clamp(0.0, 1.0)),
                );
                columns.cover[i] = inside;
                for which in 0..2 {
                    let (rise, part) = (tops(at + 0.5)[which] - tops(at - 0.5)[which], (at + 0.5).fract());
                    let slope = 6.0 * part * (1.0 - part) * rise * self.reach / pitch;
                    columns.flatness[which][i] = (1.0 + slope * slope).sqrt().recip();
                }
                [0, 1].map(|which| taper * (tops(at - 0.5)[which] * (1.0 - way) + tops(at + 0.5)[which] * way))
            } else {
                let from_edge = (0.5 * (1.0 - self.settings.gap) - (at.fract() - 0.5).abs()) * pitch;
                // With no gap, two bars that meet must not dim the pixel that they share.
                let cover = (from_edge + 1.0 - 0.5 * (self.settings.gap * pitch).min(1.0)).clamp(0.0, 1.0);
                columns.cover[i] = if self.settings.style == RING { cover } else { cover * inside };
                tops(at)
            };
            (columns.top[i], columns.peak[i]) =
                (larger(top * self.reach, self.line), peak * self.reach + 2.0 * self.line);
        }
        columns
    }

    /// `heights` are above the bars' feet. What is below is their reflection.
    #[inline(always)]
    fn shade(&self, columns: &Columns, heights: &[f32; CHUNK], indices: &mut [u8]) {
        let Settings { segments, reflection, peaks, style, .. } = self.settings;
        let (per_reach, lamp) = (self.reach.recip(), self.reach / segments.max(1.0));
        let (squash, rim) = (if style == RING { 3.0 } else { 2.2 }, f32::from(style == WAVE));
        let mut shades = [0; CHUNK];
        for i in 0..CHUNK {
            let (height, top) = (larger(heights[i], -squash * heights[i]), columns.top[i]);
            let mirrored = reflection
                * (1.0 - 1.2 * height * per_reach).max(0.0)
                * (-heights[i] / self.line - 1.0).clamp(0.0, 1.0);
            let strength = if heights[i] < 0.0 { mirrored } else { (heights[i] + 0.5).min(1.0) };
            let from_seam = (0.5 - ((height / lamp).fract() - 0.5).abs()) * lamp;
            let lit = if segments >= 1.0 { (from_seam - 0.1 * lamp + 0.5).clamp(0.0, 1.0) } else { 1.0 };
            let lamp_top = if segments >= 1.0 { (top / lamp + 0.5).floor().max(1.0) * lamp } else { top };
            let share = height / top;
            let body = 0.26
                + 0.5 * height * per_reach
                + (0.2 + 0.22 * rim) * share.min(1.0) * (1.0 - rim + rim * share * share).min(1.0);
            let bar = body * lit * ((lamp_top - height) * columns.flatness[0][i] + 0.5).clamp(0.0, 1.0);
            let mark = peaks
                * (0.5 * self.line + 0.5 - (height - columns.peak[i]).abs() * columns.flatness[1][i]).clamp(0.0, 1.0);
            shades[i] = round_wrapping(255.0 * (larger(bar, mark) * strength * columns.cover[i]).clamp(0.0, 1.0)) as u8;
        }
        indices.copy_from_slice(&shades[..indices.len()]);
    }

    #[inline(always)]
    fn draw_flat(&self, width: usize, top: usize, band: &mut [u8]) {
        let start = self.centre[0] - self.wide / 2.0;
        let end = ((start + self.wide + 1.0) as usize).min(width);
        for left in ((start - 1.0) as usize..end).step_by(CHUNK) {
            let columns = self
                .columns(&std::array::from_fn(|i| ((left + i) as f32 + 0.5 - start) / self.wide), &[self.wide; CHUNK]);
            let highest = columns.peak.iter().fold(0.0, |highest: f32, &peak| highest.max(peak))
                + self.line
                + self.reach / self.settings.segments.max(1.0) * self.settings.segments.min(1.0);
            for (y, row) in (top..).zip(band.chunks_mut(width)) {
                let height = self.foot - (y as f32 + 0.5);
                let height = if self.settings.style == WAVE { height.abs().max(0.5) } else { height };
                if height.max(-2.0 * height) < highest {
                    self.shade(&columns, &[height; CHUNK], &mut row[left..end.min(left + CHUNK)]);
                }
            }
        }
    }

    /// Low notes are at the top, and the two sides mirror each other.
    #[inline(always)]
    fn draw_ring(&self, width: usize, top: usize, band: &mut [u8]) {
        let outer = self.foot + self.reach + 4.0 * self.line;
        for (y, row) in (top..).zip(band.chunks_mut(width)) {
            let up = self.centre[1] - (y as f32 + 0.5);
            let half_width = (outer * outer - up * up).max(0.0).sqrt();
            let end = ((self.centre[0] + half_width) as usize).min(width);
            let first = ((self.centre[0] - half_width) as usize).min(end);
            for (left, indices) in (first as i32..).step_by(CHUNK).zip(row[first..end].chunks_mut(CHUNK)) {
                let [mut along, mut length, mut heights] = [[0.0; CHUNK]; 3];
                for i in 0..CHUNK {
                    let aside = ((left + i as i32) as f32 + 0.5 - self.centre[0]).abs();
                    let radius = (aside * aside + up * up).sqrt();
                    (along[i], length[i], heights[i]) = (half_turns(aside, up), PI * radius, radius - self.foot);
                }
                self.shade(&self.columns(&along, &length), &heights, indices);
            }
        }
    }

    #[simd]
    fn draw<S: Simd>(&self, _: S, width: usize, top: usize, band: &mut [u8]) {
        if self.settings.style == RING { self.draw_ring(width, top, band) } else { self.draw_flat(width, top, band) }
    }
}
