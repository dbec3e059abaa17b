//! One line of text that runs along a wave. It is shaded within the upper half of the palette.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use crate::bitmap::Bitmap;
use crate::clock::{seconds, whole_turns};
use crate::effect::{Input, Simulation, Source};
use crate::kernel::{CHUNK, Plane, Spare, each_band, put_chunk, round_wrapping, sin_turns};
use crate::text::{CAPITALS, LINE_HEIGHT, Layout, Pen};
use crate::{Effect, Field, Material, Need, Reaction, Seam, Signal, Size, TextParam, params};

pub const EFFECT: Effect = Effect {
    name: "sine-scroller",
    title: "Sine scroller",
    source: Source {
        text: Some(TextParam { default: DEFAULT_TEXT, help: "Type the text that scrolls" }),
        takes_artwork: false,
        params: &[(Need::Text, Settings::PARAMS.split_at(4).1)],
    },
    shines: true,
    shades: &[(0.0, 0.0), (0.5, 0.55), (1.0, 0.98)],
    bytes_per_pixel: 3,
    params: Settings::PARAMS.split_at(4).0,
    reactions: &[
        Reaction::follow("swing", Signal::Bass, 0.08, 0.3),
        Reaction::follow("wave_speed", Signal::Beat, 0.8, 0.4),
    ],
    palette: Some("gas"),
    start: |size, _| {
        Box::new(SineScroller { size, position: None, phase: 0.0, line: Line::default(), strip: Strip::default() })
    },
    ..Effect::PLAIN
};

const DEFAULT_TEXT: &str = "Greetings to everyone at the party … stay for the scroller!";

params!(Settings {
    "Wave" {
        speed: 0.0..12.0 = 3.0, "Speed", "ems/s", "How fast the text moves";
        swing: 0.0..0.45 = 0.14, "Swing", "heights", "How far the wave goes up and down";
        waves: 0.1..3.0 = 0.7, "Waves", "per height", "How closely the waves follow each other";
        wave_speed: -2.0..2.0 = 0.5, "Roll", "turns/s", "How fast the wave itself moves";
    }
    "Text" {
        text_size: 0.04..0.6 = 0.24, "Size", "heights", "The size of the letters";
        text_y: 0.0..1.0 = 0.5, "Down", "heights", "The middle of the wave, from the top";
        shading: 0.0..1.0 = 0.9, "Shading", "", "How far down the palette's upper half the foot of a letter goes";
    }
});

/// In ems: what stands for a line break, what comes before the text starts again, and the most that floats can place.
const BREAK: f64 = 0.6;
const GAP: f64 = 3.0;
const LONGEST_PIECE: f32 = 4000.0;

/// The text's lines, end to end.
#[derive(Clone, Default)]
struct Line {
    layout: Layout,
    /// In ems: where each of them starts, and last where the first comes round again.
    starts: Vec<f64>,
}

/// The part of the line that is in view, or soon will be.
#[derive(Clone, Default)]
struct Strip {
    /// Its first column, counted from the start of the text, the pixels to an em, and the canvas's width.
    made_for: Option<(f64, f32, usize)>,
    pen: Spare<Pen>,
    bitmap: Bitmap,
    coverage: Plane,
    /// For each column, its first row with ink and its last.
    inked: Vec<[f32; 2]>,
}

#[derive(Clone)]
struct SineScroller {
    size: Size,
    /// The ems of text that have passed the middle of the picture, once it has started.
    position: Option<f64>,
    /// In turns.
    phase: f64,
    line: Line,
    strip: Strip,
}

impl Line {
    /// Returns whether the text is new.
    fn follow(&mut self, material: &Material) -> bool {
        let is_new = self.layout.set_text(material) || self.starts.is_empty();
        if is_new {
            self.layout.wrap(LONGEST_PIECE);
            self.starts = vec![0.0];
            for piece in 0..self.layout.line_count() {
                self.starts.push(self.starts[piece] + f64::from(self.layout.line_width(piece)) + BREAK);
            }
        }
        is_new
    }

    fn length(&self) -> f64 {
        self.starts[self.starts.len() - 1] + GAP
    }
}

impl Strip {
    /// Makes sure that it has `width` columns from `left` on. Returns where that column is in it.
    fn cover(&mut self, line: &Line, left: f64, em: f32, width: usize) -> f32 {
        let stride = width / 4 + 1;
        let first = (left / stride as f64).floor() * stride as f64 - 1.0;
        if self.made_for.replace((first, em, width)) != Some((first, em, width)) {
            // A blank row above and below is all that samples outside it meet.
            let (columns, rows) = (width + stride + 4, (LINE_HEIGHT * em) as usize + 4);
            self.bitmap.clear(columns, rows);
            let [from, to] = [first, first + columns as f64].map(|column| column / f64::from(em));
            for round in (from / line.length()) as u64..=(to / line.length()) as u64 {
                let starts = line.starts.iter().map(|start| start + round as f64 * line.length());
                for (piece, (start, end)) in starts
                    .clone()
                    .zip(starts.skip(1))
                    .enumerate()
                    .filter(|(_, (start, end))| *start < to + 1.0 && *end > from - 1.0)
                {
                    let shift = (start.midpoint(end - BREAK) - from.midpoint(to)) as f32 * em;
                    self.pen.draw_line(&mut self.bitmap, &line.layout, piece, [shift, 1.0], em);
                }
            }
            self.coverage.reshape(columns, rows);
            self.inked.clear();
            self.inked.resize(columns + CHUNK, [f32::INFINITY, f32::NEG_INFINITY]);
            for y in 1..rows - 1 {
                for (ends, _) in self.inked.iter_mut().zip(self.bitmap.row(y)).filter(|(_, ink)| **ink > 0) {
                    *ends = [ends[0].min(y as f32), y as f32];
                }
                self.coverage
                    .cells_mut(y)
                    .iter_mut()
                    .zip(self.bitmap.row(y))
                    .for_each(|(cell, &ink)| *cell = ink.into());
            }
        }
        (left - first) as f32
    }
}

impl SineScroller {
    /// The ems from the middle of the picture to its side.
    fn half_view(&self, settings: &Settings) -> f64 {
        f64::from(self.size.aspect() / 2.0 / settings.text_size)
    }

    /// Takes in the text, and returns the position. At first the text is just out of view.
    fn follow(&mut self, input: &Input) -> f64 {
        if self.line.follow(input.material) {
            self.strip.made_for = None;
        }
        self.position.unwrap_or(-self.half_view(&Settings::read(input.values)))
    }

    fn rounds(&self, input: &Input, loop_seconds: f64) -> Option<f64> {
        whole_turns(f64::from(Settings::read(input.means).speed) * loop_seconds / self.line.length())
    }
}

impl Simulation for SineScroller {
    fn tick(&mut self, input: &Input) {
        let ([now, mean], position) = ([input.values, input.means].map(Settings::read), self.follow(input));
        let closing = |length| Some(self.rounds(input, length)? * self.line.length() / length - f64::from(mean.speed));
        let speed = f64::from(now.speed) + input.clock.lap.and_then(|lap| closing(seconds(lap.length))).unwrap_or(0.0);
        self.position = Some(position + speed * seconds(1));
        self.phase =
            (self.phase + input.clock.turn(now.wave_speed.into(), mean.wave_speed.into(), 0.0)).rem_euclid(1.0);
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, size, position) = (Settings::read(input.values), self.size, self.follow(input));
        let em = settings.text_size * size.height() as f32;
        // To a 64th of a pixel, so that one lap's sum of ticks is the next one's.
        let left = (position * f64::from(em) * 64.0).round() / 64.0 - size.width() as f64 / 2.0;
        let wave =
            Wave { settings, em, left: self.strip.cover(&self.line, left, em, size.width()), phase: self.phase as f32 };
        each_band(field.indices_mut(), size.width(), 2.0 * settings.text_size, |top, band| {
            band.fill(0);
            dispatch!(input.cpu.0, simd => wave.draw(simd, &self.strip, size, top, band));
        });
    }

    fn resize(&mut self, size: Size) {
        self.size = size;
    }

    fn seam(&mut self, input: &Input, loop_seconds: f64) -> Seam {
        let (means, position) = (Settings::read(input.means), self.follow(input));
        match self.rounds(input, loop_seconds) {
            _ if input.material.text.is_empty() || means.speed == 0.0 => Seam::RepeatsAfter(0.0),
            // Its first round comes into an empty picture.
            Some(_) => {
                Seam::RepeatsAfter((1.5 * (self.half_view(&means) - position) / f64::from(means.speed)).max(0.0))
            }
            None => Seam::NeedsLength(self.line.length() / f64::from(means.speed)),
        }
    }
}

struct Wave {
    settings: Settings,
    /// In pixels: an em, and the strip's column at the left of the picture.
    em: f32,
    left: f32,
    phase: f32,
}

impl Wave {
    #[simd]
    fn draw<S: Simd>(&self, simd: S, Strip { coverage, inked, .. }: &Strip, size: Size, top: usize, band: &mut [u8]) {
        let (Settings { swing, waves, text_y, shading, .. }, height) = (self.settings, size.height() as f32);
        let [capital_top, foot] = CAPITALS.map(|ems| 1.0 + ems * self.em);
        for left in (0..size.width()).step_by(CHUNK) {
            let xs: [f32; CHUNK] = std::array::from_fn(|i| (left + i) as f32);
            // For each column, the row of the picture that the strip's first row is on.
            let tops = xs.map(|x| {
                let turns = (x + 0.5 - size.width() as f32 / 2.0) / height * waves + self.phase;
                (text_y + swing * sin_turns(turns)) * height - capital_top.midpoint(foot)
            });
            let (mut highest, mut lowest) = (f32::INFINITY, f32::NEG_INFINITY);
            for (top, around) in tops.iter().zip(inked[left + self.left as usize - 1..].windows(4)) {
                for [first, last] in around {
                    (highest, lowest) = (highest.min(top + first), lowest.max(top + last));
                }
            }
            let (xs, rows) = (xs.map(|x| x + self.left), highest - 1.5..lowest + 1.5);
            for (y, row) in (top..).zip(band.chunks_mut(size.width())).filter(|(y, _)| rows.contains(&(*y as f32))) {
                let (ys, mut shades) = (tops.map(|top| y as f32 - top), [0; CHUNK]);
                for ((shade, ink), down) in
                    shades.iter_mut().zip(coverage.sample(simd, &xs, &ys, coverage.height())).zip(ys)
                {
                    let depth = ((down - capital_top) / (foot - capital_top)).clamp(0.0, 1.0);
                    *shade = round_wrapping(ink * (1.0 - 0.498 * shading * depth)) as i16;
                }
                put_chunk(simd, &shades, &mut row[left..]);
            }
        }
    }
}
