//! Text that recedes over a star field, like the opening crawl that Dan Perri designed for Star Wars.
//! Stars use the lower half of the palette, and text the upper.

mod camera;
mod strips;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;

use self::camera::{Camera, RowView};
use self::strips::Strips;
use crate::clock::{seconds, whole_turns};
use crate::effect::{Input, Simulation, Source};
use crate::kernel::{CHUNK, Gather, MARGIN, ScratchRow, each_band, lerp, load, mul_high, packed, rng, slots};
use crate::{Effect, Field, Material, Need, Reaction, Seam, Signal, Size, TextParam, params};

pub const EFFECT: Effect = Effect {
    name: "scroller",
    title: "Scroller",
    source: Source {
        text: Some(TextParam { default: DEFAULT_TEXT, help: "Type the text that scrolls" }),
        takes_artwork: false,
        params: &[(Need::Text, Settings::PARAMS.split_at(3).1)],
    },
    shines: true,
    poster_time: 7.0,
    shades: &[(0.0, 0.0), (0.498, 0.98), (0.5, 0.0), (0.75, 0.55), (1.0, 0.8)],
    params: Settings::PARAMS.split_at(3).0,
    reactions: &[
        Reaction::follow("speed", Signal::Beat, 1.2, 0.4),
        Reaction::follow("stars", Signal::Treble, 0.4, 0.3),
    ],
    palette: Some("starfield"),
    start: |size, seed| Box::new(Scroller::new(size, seed)),
    ..Effect::PLAIN
};

const DEFAULT_TEXT: &str = "EPISODE 256\nTHE LAST PALETTE\n\n\
    The frame budget is nearly spent. Sixteen milliseconds stand between the scene and the vertical blank.\n\n\
    Armed with one sine table and a handful of colours, a small band of coders sets out to fill the screen \
    before the beam returns.\n\n\
    Greetings to everyone still counting cycles…";

params!(Settings {
    "Crawl" {
        speed: 0.0..6.0 = 0.9, "Speed", "lines/s", "How fast the text moves";
        tilt: 0.0..75.0 = 55.0, "Tilt", "degrees", "How far the text leans back; 0 is a plain credits roll";
        stars: 0.0..1.0 = 0.4, "Stars", "", "How many stars there are; 0 for none";
    }
    "Text" {
        text_size: 0.03..0.3 = 0.11, "Size", "heights", "The size of the nearest letters, if a line fits the picture";
        line_width: 6.0..40.0 = 14.0, "Line width", "ems", "Where lines wrap";
    }
});

const FIRST_TEXT_INDEX: u8 = 128;
/// For each picture height of width, when `stars` is 1.
const STARS: f32 = 700.0;
const MOST_STARS: usize = 4096;

#[derive(Clone)]
struct Scroller {
    size: Size,
    /// How many lines have come in at the bottom.
    position: f64,
    /// Across, down and brightness, each from 0 to 1.
    stars: Vec<[f32; 3]>,
    strips: Strips,
    views: Vec<Option<RowView>>,
}

impl Scroller {
    fn new(size: Size, seed: u32) -> Self {
        let mut rng = rng([seed.into()]);
        let stars = (0..MOST_STARS).map(|_| rng.random()).collect();
        Self { size, position: 0.0, stars, strips: Strips::default(), views: Vec::new() }
    }

    /// The lines from the first one coming in to the last one having gone.
    fn lines_per_pass(&mut self, settings: &Settings, material: &Material) -> f64 {
        self.strips.set_text(material, settings.line_width);
        self.strips.line_count() as f64 + Camera::new(settings, self.size).lines_in_view()
    }

    /// The lines in one pass, and in a loop the whole passes that fit it, if any do.
    fn passes(&mut self, input: &Input, loop_seconds: f64) -> (f64, Option<f64>) {
        let means = Settings::read(input.means);
        let lines = self
            .lines_per_pass(&Settings { line_width: Settings::read(input.values).line_width, ..means }, input.material);
        (lines, whole_turns(f64::from(means.speed) * loop_seconds / lines))
    }

    fn draw_stars(&self, amount: f32, field: &mut Field) {
        let (width, height) = (self.size.width() as f32, self.size.height() as f32);
        let count = amount * STARS * self.size.aspect();
        for (number, &[across, down, brightness]) in self.stars.iter().take(count.ceil() as usize).enumerate() {
            let brightness = 0.35 + 0.65 * brightness * brightness * brightness;
            let radius = height * 0.0032 * brightness.sqrt();
            // A star smaller than a pixel is dimmer instead.
            let peak = 127.0 * brightness * radius.min(1.0).sqrt() * (count - number as f32).min(1.0);
            field.glow([(across * width).floor() + 0.5, (down * height).floor() + 0.5], [radius.max(0.9); 2], peak);
        }
    }
}

impl Simulation for Scroller {
    fn tick(&mut self, input: &Input) {
        let [speed, mean_speed] = [input.values, input.means].map(|values| f64::from(Settings::read(values).speed));
        let loop_seconds = input.clock.lap.map_or(0.0, |lap| seconds(lap.length));
        let (lines, passes) = self.passes(input, loop_seconds);
        let closing =
            passes.filter(|_| loop_seconds > 0.0).map_or(0.0, |passes| passes * lines / loop_seconds - mean_speed);
        self.position = (self.position + (speed + closing) * seconds(1)).rem_euclid(lines);
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let settings = Settings::read(input.values);
        field.indices_mut().fill(0);
        self.draw_stars(settings.stars, field);

        let camera = Camera::new(&settings, self.size);
        self.views.clear();
        self.views.extend((0..self.size.height()).map(|y| camera.view(y, self.position)));
        self.strips.set_text(input.material, settings.line_width);
        self.strips.prepare(self.views.iter().flatten());
        let width = self.size.width();
        each_band(field.indices_mut(), width, 0.1, |top, band| {
            dispatch!(input.cpu.0, simd => draw_text(simd, &self.strips, &self.views[top..], width, band));
        });
    }

    fn resize(&mut self, size: Size) {
        self.size = size;
    }

    fn seam(&mut self, input: &Input, loop_seconds: f64) -> Seam {
        match self.passes(input, loop_seconds) {
            (lines, None) if self.strips.line_count() > 0 => {
                Seam::NeedsLength(lines / f64::from(Settings::read(input.means).speed))
            }
            _ => Seam::RepeatsAfter(0.0),
        }
    }
}

/// In true perspective each row of pixels sees one band of the text, at one scale.
#[simd]
fn draw_text<S: Simd>(simd: S, strips: &Strips, views: &[Option<RowView>], width: usize, band: &mut [u8]) {
    let (mut texels, mut ink) = (ScratchRow::default(), ScratchRow::default());
    let lanes = S::i32s::LEN as i32;
    for (row, view) in band.chunks_mut(width).zip(views) {
        let Some(view) = view else { continue };
        let Some((length, texels_per_pixel)) = strips.average_rows(view, &mut texels[MARGIN..]) else { continue };
        let hidden = ((width as f32 - length as f32 / texels_per_pixel) / 2.0).max(0.0) as usize;
        let row = &mut row[hidden..width - hidden];

        // Places along the texels, with 16 bits of fraction.
        let step = (texels_per_pixel * 65536.0) as i32;
        let first = (((length as i64 - 1) << 15) - i64::from(step) * (row.len() as i64 - 1) / 2) as i32;
        let low = S::i32s::from_fn(simd, |lane| lane as i32) * step + first;
        let (high, stride) = (low + step.wrapping_mul(lanes), step.wrapping_mul(2 * lanes));
        let (mut columns, mut parts) = ((low >> 16).narrow(high >> 16), low.narrow(high).cast_unsigned());
        for slot in slots::<S>(&mut ink, row.len()) {
            let [left, right] = Gather::<S>::new(columns.max(-2).min(length as i16)).pair(&texels);
            lerp::<S>([left, right, (parts >> 1).cast_signed()]).store_slice(slot);
            (columns, parts) = (columns + (stride >> 16) as i16, parts + stride as u16);
            columns = parts.simd_lt(stride as u16).select(columns + 1, columns);
        }

        let gain = S::i16s::splat(simd, (view.brightness * 511.9) as i16);
        for (indices, ink) in row.chunks_mut(CHUNK).zip(ink[MARGIN..].as_chunks_mut::<CHUNK>().0) {
            for at in (0..CHUNK).step_by(S::i16s::LEN) {
                mul_high::<S>(load(simd, ink, at), gain).store_slice(&mut ink[at..][..S::i16s::LEN]);
            }
            // The first arm knows its length, and so has no loop.
            match indices.first_chunk_mut::<CHUNK>() {
                Some(whole) => lay_ink(&packed(simd, ink), whole),
                None => lay_ink(&packed(simd, ink), indices),
            }
        }
    }
}

#[inline(always)]
fn lay_ink(ink: &[u8], indices: &mut [u8]) {
    for (index, &ink) in indices.iter_mut().zip(ink) {
        *index = if ink > 0 { FIRST_TEXT_INDEX | ink } else { *index };
    }
}
