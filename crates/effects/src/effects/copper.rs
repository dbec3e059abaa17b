//! Shaded bars that swing round each other, as the Amiga's Copper drew them by changing a colour on each line.
//! The upright kind, where each line adds a bar to those above, is known by the name of the group Kefrens.

use fearless_simd::dispatch;
use rand::RngExt;

use crate::effect::{Input, Simulation};
use crate::kernel::{rng, round_wrapping, sin_turns};
use crate::{Effect, Field, Reaction, Signal, Size, params};

pub const EFFECT: Effect = Effect {
    name: "copper",
    title: "Copper",
    shines: true,
    shades: &[
        (0.0, 0.0),
        (0.15, 0.6),
        (0.249, 0.97),
        (0.25, 0.0),
        (0.4, 0.6),
        (0.499, 0.97),
        (0.5, 0.0),
        (0.65, 0.6),
        (0.749, 0.97),
        (0.75, 0.0),
        (0.9, 0.6),
        (1.0, 0.97),
    ],
    params: Settings::PARAMS,
    reactions: &[
        Reaction::follow("thickness", Signal::Bass, 0.04, 0.25),
        Reaction::follow("speed", Signal::Beat, 0.4, 0.4),
    ],
    palette: Some("rasters"),
    start: |_, seed| Box::new(Copper { phases: [0.0, rng([seed.into()]).random()] }),
    ..Effect::PLAIN
};

params!(Settings {
    "Bars" {
        style: ["level", "upright"] = 0, "Style", "", "Bars across the picture, or a snake of upright ones";
        bars: 1..32 = 12, "Bars", "", "How many there are; for upright ones, how often their colours change";
        thickness: 0.01..0.3 = 0.1, "Thickness", "heights", "How thick a bar is";
        colors: 1..8 = 4, "Colours", "", "The bars take turns at this many equal parts of the palette, each from dark to light";
        shine: 0.0..1.0 = 0.6, "Shine", "", "How narrow and bright the highlight is";
    }
    "Swing" {
        speed: -2.0..2.0 = 0.25, "Speed", "turns/s", "How fast they swing";
        swing: 0.0..0.6 = 0.38, "Swing", "heights", "How far they go each way";
        spread: 0.0..2.0 = 0.7, "Spread", "turns", "How far the last is behind the first";
        centre: 0.0..1.0 = 0.5, "Middle", "", "What they swing around, from the top or the left";
    }
});

const UPRIGHT: f32 = 1.0;
/// How many upright bars there are from top to bottom.
const UPRIGHT_STEPS: usize = 100;
const MOST_BARS: usize = 32;

#[derive(Clone)]
struct Copper {
    /// In turns.
    phases: [f64; 2],
}

/// In pixels along a line that crosses it.
#[derive(Clone, Copy, Default)]
struct Bar {
    middle: f32,
    half: f32,
    /// From -1 at the back to 1 at the front.
    nearness: f32,
    color: usize,
    /// How light its edges are. Those are most of what stays in view of an upright one.
    rim: f32,
}

impl Bar {
    /// Lays it over a line of indices.
    #[inline(always)]
    fn lay(&self, settings: &Settings, line: &mut [u8]) {
        let part = 256.0 / settings.colors.floor();
        let first_index = (self.color % settings.colors as usize) as f32 * part;
        let (dark, light) = (first_index.ceil(), (first_index + part).ceil() - 1.0);
        let end = ((self.middle + self.half + 0.5) as usize).min(line.len());
        let first = ((self.middle - self.half + 0.5) as usize).min(end);
        for (at, index) in (first as i32..).zip(&mut line[first..end]) {
            let aside = (at as f32 + 0.5 - self.middle) / self.half;
            // As on a tube that is lit from a little above.
            let (round, glint) =
                ((1.0 - (1.0 - self.rim) * aside * aside).max(0.0), (1.0 - (aside + 0.2).abs()).max(0.0));
            let shade = (0.9 - 0.35 * settings.shine) * round + (0.1 + 0.38 * settings.shine) * glint * glint * glint;
            *index = round_wrapping(dark + (light - dark) * (shade * (0.8 + 0.2 * self.nearness)).min(1.0)) as u8;
        }
    }
}

impl Copper {
    #[inline(always)]
    fn draw_level(&self, settings: &Settings, field: &mut Field) {
        let (size, count) = (field.size(), settings.bars as usize);
        let (height, mut bars, mut column) = (size.height() as f32, [Bar::default(); MOST_BARS], [0; Size::MAX_SIDE]);
        for (number, bar) in bars[..count].iter_mut().enumerate() {
            let turn = self.phases[0] as f32 - settings.spread * number as f32 / count as f32;
            let (nearness, middle) =
                (sin_turns(turn + 0.25), (settings.centre + settings.swing * sin_turns(turn)) * height);
            *bar = Bar {
                middle,
                half: settings.thickness * height * (0.42 + 0.08 * nearness),
                nearness,
                color: number,
                rim: 0.0,
            };
        }
        bars[..count].sort_unstable_by(|a, b| a.nearness.total_cmp(&b.nearness).then(a.color.cmp(&b.color)));
        bars[..count].iter().for_each(|bar| bar.lay(settings, &mut column[..size.height()]));
        field.indices_mut().chunks_mut(size.width()).zip(column).for_each(|(row, index)| row.fill(index));
    }

    #[inline(always)]
    fn draw_upright(&self, settings: &Settings, field: &mut Field) {
        let (width, height, mut line) = (field.size().width(), field.size().height() as f32, [0; Size::MAX_SIDE]);
        let [slow, quick] = self.phases.map(|phase| phase as f32);
        let mut rows = field.indices_mut().chunks_mut(width).zip(0..).peekable();
        for step in 0..UPRIGHT_STEPS {
            let down = (step + 1) as f32 / UPRIGHT_STEPS as f32;
            let along = 2.0 * settings.spread * down;
            let swing = 1.1 * sin_turns(slow - along) + 0.7 * sin_turns(quick + 1.9 * along);
            let middle = settings.centre * width as f32 + settings.swing * swing * height * (0.3 + 0.7 * down);
            let (half, color) = (settings.thickness * height * (0.2 + 0.2 * down), (down * settings.bars) as usize);
            Bar { middle, half, nearness: 2.0 * down.sqrt() - 1.0, color, rim: 0.4 }.lay(settings, &mut line[..width]);
            while let Some((row, _)) = rows.next_if(|&(_, y)| y as f32 + 0.5 <= down * height) {
                row.copy_from_slice(&line[..width]);
            }
        }
    }
}

impl Simulation for Copper {
    fn tick(&mut self, input: &Input) {
        let [now, mean] = [input.values, input.means].map(|values| f64::from(Settings::read(values).speed));
        for (phase, times) in self.phases.iter_mut().zip([1.0, 2.0]) {
            *phase = (*phase + input.clock.turn(times * now, times * mean, 0.2 * times)).rem_euclid(1.0);
        }
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let settings = Settings::read(input.values);
        dispatch!(input.cpu.0, _simd => {
            if settings.style == UPRIGHT { self.draw_upright(&settings, field) } else { self.draw_level(&settings, field) }
        });
    }
}
