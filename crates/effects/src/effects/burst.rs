//! An explosion or a puff. Each picture follows from the time alone, so it seeks and repeats for free.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::clock::{seconds, whole_turns};
use crate::effect::{Input, Simulation};
use crate::kernel::{CHUNK, Plane, each_band, rng, round_wrapping, sin_turns, smoothstep};
use crate::{Effect, Field, Reaction, Seam, Signal, Size, params};

pub const EFFECT: Effect = Effect {
    name: "burst",
    title: "Burst",
    place: Some(["x", "y"]),
    shines: true,
    params: Settings::PARAMS,
    reactions: &[Reaction::Set { param: "beats", value: 2.0 }, Reaction::follow("radius", Signal::Bass, 0.08, 0.3)],
    palette: Some("fire"),
    start: |_, seed| Box::new(Burst { seed, billows: billows(seed), turns: 0.0, skipped: 0.0 }),
    ..Effect::PLAIN
};

params!(Settings {
    "Timing" {
        life: 0.2..4.0 = 1.3, "Life", "s", "How long one burst lasts";
        every: 0.0..10.0 = 1.8, "Every", "s", "From one burst to the next; 0 fires once";
        beats: 0..16 = 0, "Beats", "beats", "From one burst to the next, in time with the music; 0 leaves that to Every";
        delay: 0.0..60.0 = 0.0, "Delay", "s", "When the first one goes off";
    }
    "Ball" {
        radius: 0.05..1.0 = 0.4, "Radius", "heights", "How large it grows";
        billow: 0.0..1.5 = 1.0, "Billow", "times", "How lumpy it is";
        sparks: 0.0..1.0 = 0.4, "Sparks", "", "How many specks it throws";
        x: 0.0..1.0 = 0.5, "Across", "widths", "Its middle, from the left";
        y: 0.0..1.0 = 0.54, "Down", "heights", "Its middle, from the top";
    }
});

/// In seconds. A shorter `every` counts as this.
const SHORTEST_GAP: f64 = 0.1;
const MOST_AT_ONCE: u64 = 8;
/// Cells to a radius, and weights.
const OCTAVES: [(f32, f32); 4] = [(2.2, 1.0), (5.0, 0.5), (11.0, 0.25), (24.0, 0.12)];
const TEXELS_PER_RADIUS: f32 = 100.0;
const TEXTURE_SIDE: usize = 512;
/// The texture's average.
const USUAL_BILLOW: f32 = 4096.0;
/// No lump reaches further, in radii.
const REACH: f32 = 1.3;

/// The size of noise, whose creases look like the folds of a cloud.
fn billows(seed: u32) -> Plane {
    let (mut rng, mut sums) = (rng([seed.into()]), vec![0.0; TEXTURE_SIDE * TEXTURE_SIDE]);
    for (cells, weight) in OCTAVES {
        let place = |texel: usize| texel as f32 * cells / TEXELS_PER_RADIUS;
        let taps: Vec<_> = (0..TEXTURE_SIDE).map(|at| (place(at) as usize, smoothstep(place(at).fract()))).collect();
        let side = place(TEXTURE_SIDE) as usize + 2;
        let lattice: Vec<f32> = (0..side * side).map(|_| rng.random::<f32>() * 2.0 - 1.0).collect();
        for (row, &(y, down)) in sums.chunks_mut(TEXTURE_SIDE).zip(&taps) {
            let line: Vec<_> = lattice[y * side..][..side]
                .iter()
                .zip(&lattice[(y + 1) * side..])
                .map(|(a, b)| a + (b - a) * down)
                .collect();
            row.iter_mut()
                .zip(&taps)
                .for_each(|(sum, &(x, across))| *sum += weight * (line[x] + (line[x + 1] - line[x]) * across).abs());
        }
    }
    let (gain, mut plane) =
        (USUAL_BILLOW * sums.len() as f32 / sums.iter().sum::<f32>(), Plane::new(TEXTURE_SIDE, TEXTURE_SIDE));
    for (y, row) in sums.chunks(TEXTURE_SIDE).enumerate() {
        plane.cells_mut(y).iter_mut().zip(row).for_each(|(cell, sum)| *cell = (sum * gain) as i16);
    }
    plane
}

#[derive(Clone)]
struct Burst {
    seed: u32,
    billows: Plane,
    /// How many have gone off, and how far it is to the next.
    turns: f64,
    /// How many were due on the beat before the delay was over.
    skipped: f64,
}

/// One burst at one moment. Lengths are in pixels.
struct Ball {
    /// From 0 to 1 over its life.
    age: f32,
    centre: [f32; 2],
    radius: f32,
    billow: f32,
    /// Where it lies in the texture, and the cosine and sine of its turn there.
    patch: [f32; 2],
    turn: [f32; 2],
}

/// The seconds between bursts unless there is only one, and in a loop how many there are if they fit it.
fn rhythm(input: &Input, loop_seconds: Option<f64>) -> Option<(f64, Option<f64>)> {
    let Settings { every, beats, .. } = Settings::read(input.means);
    let every = if beats >= 1.0 { f64::from(beats.round()) * 60.0 / input.heard.tempo } else { every.into() };
    let every = Some(every).filter(|&every| every > 0.0)?.max(SHORTEST_GAP);
    let count = loop_seconds.and_then(|length| whole_turns(length / every));
    Some((loop_seconds.zip(count).map_or(every, |(length, count)| length / count), count))
}

fn present_rhythm(input: &Input) -> Option<(f64, Option<f64>)> {
    rhythm(input, input.clock.lap.map(|lap| seconds(lap.length)))
}

impl Burst {
    /// On the beat, the music counts them, from the first that is due after the delay. A loop must bend that count.
    fn turns(&self, input: &Input) -> f64 {
        let Settings { beats, delay, .. } = Settings::read(input.values);
        if beats < 1.0 || input.clock.lap.is_some() || seconds(input.clock.tick) < delay.into() {
            return self.turns;
        }
        (input.heard.beats / f64::from(beats.round()) - self.skipped).max(0.0)
    }

    fn draw_one(&self, input: &Input, number: u64, age: f32, field: &mut Field) {
        let (settings, size, mut rng) = (Settings::read(input.values), field.size(), rng([self.seed.into(), number]));
        let ([across, down, turn], full) = (rng.random::<[f32; 3]>(), settings.radius * size.height() as f32);
        let (start, left) =
            ([settings.x * size.width() as f32, settings.y * size.height() as f32], (1.0 - age) * (1.0 - age));
        let ball = Ball {
            age,
            centre: [start[0], start[1] - 0.19 * full * age * age],
            radius: (full * (1.0 - left * left) * (0.9 + 0.1 * age)).max(0.01),
            billow: settings.billow,
            patch: [across, down].map(|share| TEXTURE_SIDE as f32 / 2.0 + (share - 0.5) * 1.4 * TEXELS_PER_RADIUS),
            turn: [sin_turns(turn + 0.25), sin_turns(turn)],
        };
        let cost = (20.0 * ball.radius * ball.radius / size.area() as f32).min(3.0);
        each_band(field.indices_mut(), size.width(), cost, |top, band| {
            dispatch!(input.cpu.0, simd => draw_ball(simd, &ball, &self.billows, size, top, band));
        });
        for _ in 0..(settings.sparks * 120.0) as u32 {
            let [way, speed, life, bulk]: [f32; 4] = rng.random();
            let at = |age: f32| {
                let far = full * (0.7 + 0.55 * speed) * (1.0 - (1.0 - age) * (1.0 - age) * (1.0 - age) * (1.0 - age));
                [start[0] + far * sin_turns(way + 0.25), start[1] + far * sin_turns(way) + 0.1 * full * age * age]
            };
            let glow = (age * 30.0).min(1.0) * (1.0 - age / (0.45 + 0.5 * life)).max(0.0);
            field.streak(
                at((age - 0.02).max(0.0)),
                at(age),
                (full * (0.006 + 0.008 * bulk * bulk)).max(0.9),
                300.0 * glow,
            );
        }
    }
}

impl Simulation for Burst {
    fn tick(&mut self, input: &Input) {
        let Settings { beats, delay, .. } = Settings::read(input.values);
        if seconds(input.clock.tick) >= delay.into() {
            self.turns = self.turns(input) + present_rhythm(input).map_or(0.0, |(every, _)| seconds(1) / every);
        } else {
            self.skipped = (input.heard.beats / f64::from(beats.round().max(1.0))).ceil();
        }
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let Settings { life, delay, .. } = Settings::read(input.values);
        field.indices_mut().fill(0);
        let mut draw = |number: u64, seconds: f64| {
            if (0.0..life.into()).contains(&seconds) && seconds > 0.0 {
                self.draw_one(input, number, seconds as f32 / life, field);
            }
        };
        let Some((every, count)) = present_rhythm(input) else {
            return draw(0, seconds(input.clock.tick) - f64::from(delay));
        };
        let turns = self.turns(input);
        for number in (turns as u64).saturating_sub(MOST_AT_ONCE - 1)..=turns as u64 {
            // Rounded, so that one lap's sum of ticks is the next one's.
            let age = ((turns - number as f64) * every * 4096.0).round() / 4096.0;
            draw(count.map_or(number, |count| number % count as u64), age);
        }
    }

    fn seam(&mut self, input: &Input, loop_seconds: f64) -> Seam {
        let Settings { life, delay, .. } = Settings::read(input.means);
        match rhythm(input, Some(loop_seconds)) {
            None => Seam::RepeatsAfter(0.0),
            Some((every, None)) => Seam::NeedsLength(every),
            Some((every, _)) => {
                Seam::RepeatsAfter(f64::from(delay) + if f64::from(life) > every { life.into() } else { 0.0 })
            }
        }
    }
}

#[simd]
fn draw_ball<S: Simd>(simd: S, ball: &Ball, billows: &Plane, size: Size, top: usize, band: &mut [u8]) {
    let Ball { age, centre, radius, billow, patch, turn } = *ball;
    let (spent, texels) = (1.55 * libm::powf(age, 1.3), TEXELS_PER_RADIUS / (1.0 + 0.35 * age));
    for (y, row) in (top..).zip(band.chunks_mut(size.width())) {
        let down = (y as f32 + 0.5 - centre[1]) / radius;
        let half_width = (REACH * REACH - down * down).max(0.0).sqrt() * radius;
        let end = ((centre[0] + half_width) as usize).min(size.width());
        let first = ((centre[0] - half_width) as usize).min(end);
        for (left, indices) in (first as i32..).step_by(CHUNK).zip(row[first..end].chunks_mut(CHUNK)) {
            let [mut xs, mut ys, mut distances] = [[0.0; CHUNK]; 3];
            for i in 0..CHUNK {
                let across = ((left + i as i32) as f32 + 0.5 - centre[0]) / radius;
                let squared = across * across + down * down;
                // As on a ball, the folds crowd towards the edge.
                let bulge = texels * (0.8 + 0.3 * squared);
                xs[i] = patch[0] + (across * turn[0] - down * turn[1]) * bulge;
                ys[i] = patch[1] + (across * turn[1] + down * turn[0]) * bulge;
                distances[i] = squared.sqrt();
            }
            let lumps = billows.sample(simd, &xs, &ys, TEXTURE_SIDE);
            for ((index, lump), q) in indices.iter_mut().zip(lumps).zip(distances) {
                let lump = 1.0 + billow * (lump / USUAL_BILLOW - 1.0);
                let inside = (0.72 + 0.22 * lump.min(2.0) - q) * radius;
                let heat = (1.25 - 0.55 * q * q) * (0.62 + 0.38 * lump) - spent - 0.25 * age * (1.0 - q);
                // A cooler skin, and then an edge one pixel soft.
                let skin = (0.55 + 4.0 * inside / radius).min(1.0) * (inside + 0.5).clamp(0.0, 1.0);
                *index = (*index).max(round_wrapping((0.92 * heat * skin).clamp(0.0, 1.0) * 255.0) as u8);
            }
        }
    }
}
