//! A flight down a tube. A pixel's angle says where it is round the wall, and one over its radius how far along.

use fearless_simd::{dispatch, prelude::*};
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

const WAVES: f32 = 0.0;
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
        // As for the wall, short loops keep the processor from waiting.
        for i in 0..CHUNK {
            self.stiffness[i] = 2.0 * sin_turns(0.5 * self.slope[i]);
        }
        for i in 0..CHUNK {
            self.slope[i] = sin_turns(self.wave[i] + 0.5 * self.slope[i] + 0.25);
        }
        for wave in &mut self.wave {
            *wave = sin_turns(*wave);
        }
        for i in 0..CHUNK {
            let chord = self.stiffness[i];
            (self.slope[i], self.stiffness[i]) = (chord * self.slope[i], chord * chord);
            (self.blur[i], self.clarity[0][i]) = (2.0 * (upper[i] + lower[i]), clarity(upper[i]));
            self.clarity[1][i] = (clarity(lower[i]) - self.clarity[0][i]) * per_row;
        }
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, at: usize) -> Spring<S> {
        Spring {
            wave: lanes(simd, &self.wave, at),
            slope: lanes(simd, &self.slope, at),
            stiffness: lanes(simd, &self.stiffness, at),
            blur: lanes(simd, &self.blur, at),
            clarity: [lanes(simd, &self.clarity[0], at), lanes(simd, &self.clarity[1], at)],
        }
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, run: &Run, at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &run[at..at + S::f32s::LEN])
}

/// One vector of a [`Way`], which stays in registers on its way down.
struct Spring<S: Simd> {
    wave: S::f32s,
    slope: S::f32s,
    stiffness: S::f32s,
    blur: S::f32s,
    clarity: [S::f32s; 2],
}

/// The sine, which is 0 between tiles, how far an edge is blurred, and how clear it is.
type Tiles<S> = [<S as Simd>::f32s; 3];

impl<S: Simd> Spring<S> {
    #[inline(always)]
    fn next(&mut self, down: f32) -> Tiles<S> {
        let wave = self.wave;
        self.wave += self.slope;
        self.slope -= self.stiffness * self.wave;
        [wave, self.blur, self.clarity[0] + self.clarity[1] * down]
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

    /// Starts the ways round and along from one wall down to the next.
    #[inline(always)]
    fn start(&self, [upper, lower]: [&Wall; 2], [round, along]: &mut [Way; 2], per_row: f32) {
        let (around, twist) = (self.settings.around.floor(), self.settings.twist);
        for i in 0..CHUNK {
            let (turned, gone) = (nearest_turn(lower.turn[i] - upper.turn[i]), lower.along[i] - upper.along[i]);
            round.wave[i] = around * upper.turn[i] + twist * upper.along[i] + self.spin;
            round.slope[i] = (around * turned + twist * gone) * per_row;
            (along.wave[i], along.slope[i]) = (upper.along[i] + self.travel, gone * per_row);
        }
        round.start([&upper.spans[0], &lower.spans[0]], per_row);
        along.start([&upper.spans[1], &lower.spans[1]], per_row);
    }
}

/// Fills in each row from one wall down to the next. `downs` are how far down those are, in rows and as a share.
#[inline(always)]
fn shade<S: Simd>(
    simd: S,
    pattern: f32,
    [upper, lower]: [&Wall; 2],
    ways: &[Way; 2],
    downs: &[[f32; 2]],
    rows: &mut [Run],
) {
    for at in (0..CHUNK).step_by(S::f32s::LEN) {
        let (mut round, mut along) = (ways[0].lanes(simd, at), ways[1].lanes(simd, at));
        let (upper, lower) = (lanes(simd, &upper.light, at), lanes(simd, &lower.light, at));
        for (row, &[down, share]) in rows.iter_mut().zip(downs) {
            let (round, along) = (round.next(down), along.next(down));
            let shade = match pattern {
                CHECKS => side::<S>(round) * side::<S>(along) * ((round[0] * along[0]).abs() * 0.12 + 0.26) + 0.58,
                GRID => line::<S>(round).max(line::<S>(along)).min(1.0) * 0.88 + 0.12,
                _ => waves::<S>(round[0] * round[2], along[0] * along[2]),
            };
            let light = upper + (lower - upper) * share;
            (shade * light).store_slice(&mut row[at..at + S::f32s::LEN]);
        }
    }
}

#[inline(always)]
fn waves<S: Simd>(round: S::f32s, along: S::f32s) -> S::f32s {
    round * 0.3 * along + 0.56 + (round + along) * 0.11
}

/// From -1 on a dark square to 1 on a light one.
#[inline(always)]
fn side<S: Simd>([wave, blur, clarity]: Tiles<S>) -> S::f32s {
    (wave / blur).max(-1.0).min(1.0) * clarity
}

#[inline(always)]
fn line<S: Simd>([wave, blur, clarity]: Tiles<S>) -> S::f32s {
    let (narrowness, off) = (S::f32s::splat(wave.token(), 1.0) / (blur + 0.14), -wave.abs() + 1.0);
    ((-(wave.abs() * 1.5 * narrowness) + 1.5).max(0.0).min(1.0) * 0.07 * narrowness + off * 0.5 * off - 0.2) * clarity
        + 0.2
}

#[simd]
fn draw_band<S: Simd>(
    simd: S,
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
    let per_row = (step as f32).recip();
    let downs: [_; BAND_ROWS] = std::array::from_fn(|down| [down as f32, down as f32 * per_row]);
    let levels = &mut [[0.0; CHUNK]; BAND_ROWS][..step];
    for (top, band) in (top..).step_by(4 * BAND_ROWS).zip(band.chunks_mut(4 * BAND_ROWS * width)) {
        for left in (0..width).step_by(CHUNK) {
            view.wall(left, top, lower);
            for (y, rows) in (top..).step_by(step).zip(band.chunks_mut(step * width)) {
                std::mem::swap(&mut upper, &mut lower);
                view.wall(left, y + step, lower);
                view.start([upper, lower], &mut ways, per_row);
                // Each arm is compiled for its one pattern.
                match settings.pattern {
                    CHECKS => shade(simd, CHECKS, [upper, lower], &ways, &downs, levels),
                    GRID => shade(simd, GRID, [upper, lower], &ways, &downs, levels),
                    _ => shade(simd, WAVES, [upper, lower], &ways, &downs, levels),
                }
                for (row, levels) in rows.chunks_mut(width).zip(&*levels) {
                    put_chunk(
                        simd,
                        &levels.map(|level| (round_wrapping(level) as i16).clamp(0, 255)),
                        &mut row[left..],
                    );
                }
            }
        }
    }
}
