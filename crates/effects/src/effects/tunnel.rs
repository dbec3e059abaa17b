//! A flight down a tube. A pixel's angle says where it is round the wall, and one over its radius how far along.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::effect::{Input, Simulation};
use crate::kernel::{CHUNK, each_band, half_turns, rng, round_wrapping, sin_turns};
use crate::{Effect, Field, Reaction, Signal, Size, params};

pub const EFFECT: Effect = Effect {
    name: "tunnel",
    title: "Tunnel",
    place: Some(["x", "y"]),
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("speed", Signal::Beat, 3.0, 0.4), Reaction::follow("light", Signal::Bass, 0.3, 0.25)],
    palette: Some("nebula"),
    start: |_, seed| {
        Box::new(Tunnel { phases: [0.0, 0.0, rng([seed.into()]).random(), rng([seed.into(), 1]).random()] })
    },
    ..Effect::PLAIN
};

params!(Settings {
    "Flight" {
        speed: -8.0..8.0 = 1.5, "Speed", "tiles/s", "How fast the wall comes";
        spin: -4.0..4.0 = 0.25, "Spin", "tiles/s", "How fast the wall turns";
        wander: 0.0..1.0 = 0.5, "Wander", "", "How far the far end swings about";
        x: 0.0..1.0 = 0.5, "Across", "widths", "Its middle, from the left";
        y: 0.0..1.0 = 0.5, "Down", "heights", "Its middle, from the top";
    }
    "Wall" {
        pattern: ["waves", "checks", "grid"] = 0, "Pattern", "", "Soft waves, a chessboard, or bright lines";
        around: 1..24 = 7, "Around", "tiles", "How many tiles go round the wall";
        along: 0.2..4.0 = 1.0, "Along", "times", "How closely the tiles follow each other";
        twist: -2.0..2.0 = 0.35, "Twist", "", "Winds the pattern into a spiral";
        light: 0.2..1.5 = 1.0, "Light", "times", "How bright the nearest wall is";
        fog: 0.0..1.0 = 0.5, "Fog", "", "How soon the distance goes dark";
    }
});

const CHECKS: f32 = 1.0;
const GRID: f32 = 2.0;
/// In turns a second.
const WANDER_RATES: [f64; 2] = [0.25, 0.125];

#[derive(Clone)]
struct Tunnel {
    /// The travel and the spin in tiles, and the two swings of the far end in turns.
    phases: [f64; 4],
}

impl Simulation for Tunnel {
    fn tick(&mut self, input: &Input) {
        let rates = |values| {
            let Settings { speed, spin, .. } = Settings::read(values);
            [speed.into(), spin.into(), WANDER_RATES[0], WANDER_RATES[1]]
        };
        for (i, ((phase, now), mean)) in
            self.phases.iter_mut().zip(rates(input.values)).zip(rates(input.means)).enumerate()
        {
            *phase = (*phase + input.clock.turn(now, mean, 0.21 * i as f64)).rem_euclid(1.0);
        }
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, size, phases) =
            (Settings::read(input.values), field.size(), self.phases.map(|phase| phase as f32));
        each_band(field.indices_mut(), size.width(), 1.5, |top, band| {
            dispatch!(input.cpu.0, simd => draw_band(simd, &settings, phases, size, top, band));
        });
    }
}

/// The wall at a run of pixels.
struct Wall {
    /// Sines of the way round and along, which are 0 between tiles.
    waves: [[f32; CHUNK]; 2],
    /// How many tiles a pixel spans, each way.
    spans: [[f32; CHUNK]; 2],
}

impl Wall {
    /// From 0 to 1. Whatever is finer than the pixels fades to its average, so the distance does not shimmer.
    #[inline(always)]
    fn pattern(&self, pattern: f32) -> [f32; CHUNK] {
        let ([round, along], [round_span, along_span], mut values) = (&self.waves, &self.spans, [0.0; CHUNK]);
        let clarity = |span: f32| (1.4 - 4.5 * span).clamp(0.0, 1.0);
        if pattern == CHECKS {
            let side = |wave: f32, span: f32| (wave / (4.0 * span)).clamp(-1.0, 1.0) * clarity(span);
            (0..CHUNK).for_each(|i| {
                values[i] = 0.58
                    + side(round[i], round_span[i])
                        * side(along[i], along_span[i])
                        * (0.26 + 0.12 * (round[i] * along[i]).abs())
            });
        } else if pattern == GRID {
            let line = |wave: f32, span: f32| {
                let (width, off) = (0.14 + 4.0 * span, 1.0 - wave.abs());
                0.2 + ((1.5 - 1.5 * wave.abs() / width).clamp(0.0, 1.0) * 0.07 / width + 0.5 * off * off - 0.2)
                    * clarity(span)
            };
            (0..CHUNK).for_each(|i| {
                values[i] = 0.12 + 0.88 * line(round[i], round_span[i]).max(line(along[i], along_span[i]))
            });
        } else {
            for i in 0..CHUNK {
                let (round, along) = (round[i] * clarity(round_span[i]), along[i] * clarity(along_span[i]));
                values[i] = 0.56 + 0.3 * round * along + 0.11 * (round + along);
            }
        }
        values
    }
}

#[simd]
fn draw_band<S: Simd>(
    _: S,
    settings: &Settings,
    [travel, spin, sway, heave]: [f32; 4],
    size: Size,
    top: usize,
    band: &mut [u8],
) {
    let (pixel, around, mist) = (
        (size.height() as f32).recip(),
        settings.around.floor(),
        0.03 + 0.3 * settings.fog * settings.fog + 0.1 * settings.fog,
    );
    let bend = [0.3 * sin_turns(sway), 0.2 * sin_turns(heave)].map(|swing| swing * settings.wander);
    let (middle, tiles_along) = (settings.x * size.width() as f32, 0.75 * settings.along);
    for (y, row) in (top..).zip(band.chunks_mut(size.width())) {
        let up = settings.y - (y as f32 + 0.5) * pixel - bend[1];
        for (left, indices) in (0_i32..).step_by(CHUNK).zip(row.chunks_mut(CHUNK)) {
            let (mut wall, mut lights) = (Wall { waves: [[0.0; CHUNK]; 2], spans: [[0.0; CHUNK]; 2] }, [0.0; CHUNK]);
            for (i, light) in lights.iter_mut().enumerate() {
                let across = ((left + i as i32) as f32 + 0.5 - middle) * pixel - bend[0];
                // The nearer a ring of the wall is, the less it has swung.
                let from_end = (across * across + up * up).sqrt();
                let straightened = 1.3 * from_end / (from_end + 0.6);
                let (across, up) = (across + bend[0] * straightened, up + bend[1] * straightened);
                let radius = (across * across + up * up).sqrt() + 1e-3;
                let (depth, turn) = (radius.recip(), 0.5 * half_turns(across.abs(), up).copysign(across));
                wall.waves[0][i] = sin_turns(around * turn + settings.twist * tiles_along * depth + spin);
                wall.waves[1][i] = sin_turns(tiles_along * depth + travel);
                wall.spans[1][i] = tiles_along * depth * depth * pixel;
                wall.spans[0][i] =
                    around / std::f32::consts::TAU * depth * pixel + settings.twist.abs() * wall.spans[1][i];
                *light = 285.0 * settings.light / (1.0 + mist * depth * (0.3 + 2.0 * mist * depth));
            }
            let mut shades = [0; CHUNK];
            for ((shade, value), light) in shades.iter_mut().zip(wall.pattern(settings.pattern)).zip(lights) {
                *shade = round_wrapping((value * light).clamp(0.0, 255.0)) as u8;
            }
            indices.copy_from_slice(&shades[..indices.len()]);
        }
    }
}
