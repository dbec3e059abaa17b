//! A flight down a tube. A pixel's angle says where it is round the wall, and one over its radius how far along.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::effect::{Input, Simulation};
use crate::kernel::{
    BAND_ROWS, CHUNK, each_band, half_turns, nearest_turn, put_chunk, rng, round_wrapping, sin_turns, within,
};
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
        each_band(field.indices_mut(), size.width(), 0.6, |top, band| {
            dispatch!(input.cpu.0, simd => draw_band(simd, &settings, phases, size, top, band));
        });
    }
}

/// The wall is smooth, so it is worked out on at least this many rows, and blended in between.
const LEAST_EXACT_ROWS: usize = 128;

type Run = [f32; CHUNK];

/// The wall at a run of pixels.
#[derive(bytemuck::Zeroable)]
struct Wall {
    /// The angle, in turns.
    turn: Run,
    /// How many tiles along it is.
    along: Run,
    /// How many tiles a pixel spans, round and along.
    spans: [Run; 2],
    light: Run,
}

/// The tiles' sine, round the wall or along it, as it goes from row to row. It swings as a spring does, which takes
/// far less than working it out.
#[derive(bytemuck::Zeroable)]
struct Way {
    wave: Run,
    slope: Run,
    stiffness: Run,
    blur: Run,
    /// With its change for each row.
    clarity: [Run; 2],
}

impl Way {
    /// Until then, the wave is its phase and the slope is that phase's change for each row.
    #[inline(always)]
    fn start(&mut self, [upper, lower]: [&Run; 2], per_row: f32) {
        // Whatever is finer than the pixels fades to its average, so the distance does not shimmer.
        let clarity = |span: f32| within(1.4 - 4.5 * span, 0.0, 1.0);
        for i in 0..CHUNK {
            let (phase, half_step) = (self.wave[i], 0.5 * self.slope[i]);
            let chord = 2.0 * sin_turns(half_step);
            (self.wave[i], self.stiffness[i]) = (sin_turns(phase), chord * chord);
            self.slope[i] = chord * sin_turns(phase + half_step + 0.25);
            (self.blur[i], self.clarity[0][i]) = (2.0 * (upper[i] + lower[i]), clarity(upper[i]));
            self.clarity[1][i] = (clarity(lower[i]) - self.clarity[0][i]) * per_row;
        }
    }

    #[inline(always)]
    fn next(&mut self, i: usize, down: f32) -> [f32; 3] {
        let wave = self.wave[i];
        self.wave[i] += self.slope[i];
        self.slope[i] -= self.stiffness[i] * self.wave[i];
        [wave, self.blur[i], self.clarity[0][i] + self.clarity[1][i] * down]
    }
}

struct View {
    settings: Settings,
    /// In tiles.
    travel: f32,
    spin: f32,
    /// In picture heights: where the far end has swung to, a pixel, and the middle from the left.
    bend: [f32; 2],
    pixel: f32,
    middle: f32,
}

impl View {
    #[inline(always)]
    fn wall(&self, left: usize, y: usize, wall: &mut Wall) {
        let &Self { settings: Settings { around, along, twist, fog, light, y: down, .. }, bend, pixel, middle, .. } =
            self;
        let (mist, up) = (0.03 + 0.3 * fog * fog + 0.1 * fog, down - (y as f32 + 0.5) * pixel - bend[1]);
        // One long loop would keep the processor waiting on each root and quotient in turn.
        let [mut xs, mut ys, mut depths] = [[0.0; CHUNK]; 3];
        for i in 0..CHUNK {
            let across = ((left + i) as i32 as f32 + 0.5) * pixel - middle - bend[0];
            // The nearer a ring of the wall is, the less it has swung.
            let from_end = (across * across + up * up).sqrt();
            let straightened = 1.3 * from_end / (from_end + 0.6);
            (xs[i], ys[i]) = (across + bend[0] * straightened, up + bend[1] * straightened);
        }
        for i in 0..CHUNK {
            depths[i] = ((xs[i] * xs[i] + ys[i] * ys[i]).sqrt() + 1e-3).recip();
            wall.turn[i] = 0.5 * half_turns(xs[i].abs(), ys[i]).copysign(xs[i]);
        }
        for (i, &depth) in depths.iter().enumerate() {
            wall.along[i] = 0.75 * along * depth;
            wall.spans[1][i] = wall.along[i] * depth * pixel;
            wall.spans[0][i] = around.floor() / std::f32::consts::TAU * depth * pixel + twist.abs() * wall.spans[1][i];
            wall.light[i] = 285.0 * light / (1.0 + mist * depth * (0.3 + 2.0 * mist * depth));
        }
    }

    /// For each row from one wall down to the next. `pattern` is given the sines of the way round and along, which are 0
    /// between tiles, how far an edge is blurred, and how clear they are.
    #[inline(always)]
    fn shade(
        &self,
        [upper, lower]: [&Wall; 2],
        ways: &mut [Way; 2],
        step: usize,
        (rows, left, width): (&mut [u8], usize, usize),
        pattern: impl Fn([[f32; 3]; 2]) -> f32,
    ) {
        let (around, twist) = (self.settings.around.floor(), self.settings.twist);
        let ([round, along], per_row) = (ways, (step as f32).recip());
        for i in 0..CHUNK {
            let (turned, gone) = (nearest_turn(lower.turn[i] - upper.turn[i]), lower.along[i] - upper.along[i]);
            round.wave[i] = around * upper.turn[i] + twist * upper.along[i] + self.spin;
            round.slope[i] = (around * turned + twist * gone) * per_row;
            (along.wave[i], along.slope[i]) = (upper.along[i] + self.travel, gone * per_row);
        }
        round.start([&upper.spans[0], &lower.spans[0]], per_row);
        along.start([&upper.spans[1], &lower.spans[1]], per_row);
        for (down, row) in rows.chunks_mut(width).take(step).enumerate() {
            let (mut levels, mut shades, down) = ([0; CHUNK], [0; CHUNK], down as f32);
            for (i, level) in levels.iter_mut().enumerate() {
                let light = upper.light[i] + (lower.light[i] - upper.light[i]) * (down * per_row);
                *level =
                    round_wrapping(within(pattern([round.next(i, down), along.next(i, down)]) * light, 0.0, 255.0));
            }
            shades.iter_mut().zip(&levels).for_each(|(shade, &level)| *shade = level as u8);
            put_chunk(&shades, &mut row[left..]);
        }
    }
}

#[inline(always)]
fn waves([[round, _, round_clarity], [along, _, along_clarity]]: [[f32; 3]; 2]) -> f32 {
    let (round, along) = (round * round_clarity, along * along_clarity);
    0.56 + 0.3 * round * along + 0.11 * (round + along)
}

#[inline(always)]
fn checks([round, along]: [[f32; 3]; 2]) -> f32 {
    let side = |[wave, blur, clarity]: [f32; 3]| within(wave / blur, -1.0, 1.0) * clarity;
    0.58 + side(round) * side(along) * (0.26 + 0.12 * (round[0] * along[0]).abs())
}

#[inline(always)]
fn grid([round, along]: [[f32; 3]; 2]) -> f32 {
    let line = |[wave, blur, clarity]: [f32; 3]| {
        let (narrowness, off) = ((0.14 + blur).recip(), 1.0 - wave.abs());
        0.2 + (within(1.5 - 1.5 * wave.abs() * narrowness, 0.0, 1.0) * 0.07 * narrowness + 0.5 * off * off - 0.2)
            * clarity
    };
    0.12 + 0.88 * within(line(round), line(along), 1.0)
}

#[simd]
fn draw_band<S: Simd>(
    _: S,
    &settings: &Settings,
    [travel, spin, sway, heave]: [f32; 4],
    size: Size,
    top: usize,
    band: &mut [u8],
) {
    let (width, pixel) = (size.width(), (size.height() as f32).recip());
    let bend = [0.3 * sin_turns(sway), 0.2 * sin_turns(heave)].map(|swing| swing * settings.wander);
    let view = View { settings, travel, spin, bend, pixel, middle: settings.x * size.aspect() };
    let step = 1 << (size.height() / LEAST_EXACT_ROWS).clamp(1, BAND_ROWS).ilog2();
    let mut walls: [Wall; 2] = bytemuck::Zeroable::zeroed();
    let ([mut upper, mut lower], mut ways) = (walls.each_mut(), bytemuck::Zeroable::zeroed());
    for (top, band) in (top..).step_by(4 * BAND_ROWS).zip(band.chunks_mut(4 * BAND_ROWS * width)) {
        for left in (0..width).step_by(CHUNK) {
            view.wall(left, top, lower);
            for (y, rows) in (top..).step_by(step).zip(band.chunks_mut(step * width)) {
                std::mem::swap(&mut upper, &mut lower);
                view.wall(left, y + step, lower);
                match settings.pattern {
                    CHECKS => view.shade([upper, lower], &mut ways, step, (rows, left, width), checks),
                    GRID => view.shade([upper, lower], &mut ways, step, (rows, left, width), grid),
                    _ => view.shade([upper, lower], &mut ways, step, (rows, left, width), waves),
                }
            }
        }
    }
}
