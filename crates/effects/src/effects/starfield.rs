//! Stars that fly at the viewer.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rand::RngExt;

use crate::effect::{Input, Simulation};
use crate::kernel::{rng, round_wrapping, sin_turns, smoothstep};
use crate::{Effect, Field, Reaction, Signal, params};

pub const EFFECT: Effect = Effect {
    name: "starfield",
    title: "Starfield",
    place: Some(["x", "y"]),
    shines: true,
    params: Settings::PARAMS,
    reactions: &[Reaction::follow("speed", Signal::Beat, 0.7, 0.4), Reaction::follow("size", Signal::Treble, 0.6, 0.2)],
    palette: Some("starlight"),
    start: |_, seed| Box::new(Starfield::new(seed)),
    ..Effect::PLAIN
};

params!(Settings {
    "Flight" {
        speed: -1.0..3.0 = 0.25, "Speed", "depths/s", "How fast the stars come; each starts one depth away";
        spin: -0.5..0.5 = 0.0, "Spin", "turns/s", "Rolls the view";
        x: 0.0..1.0 = 0.5, "Across", "widths", "Where they come from, from the left";
        y: 0.0..1.0 = 0.5, "Down", "heights", "Where they come from, from the top";
    }
    "Stars" {
        stars: 0.0..1.0 = 0.75, "Stars", "", "How many there are";
        size: 0.3..3.0 = 1.25, "Size", "times", "How large they are";
        streak: 0.0..1.0 = 0.4, "Streak", "", "How long a trail they leave, at a given speed";
    }
});

const MOST_STARS: usize = 4096;
/// In depths: how near a star comes, and how far from the line of flight it can be.
const NEAREST: f32 = 0.02;
const WIDEST: f32 = 0.9;
/// How many pixels of a trail are worked out at once.
const LANES: usize = 16;

#[derive(Clone)]
struct Starfield {
    /// Each one's way round, distance from the line of flight, depth and brightness, from 0 to 1.
    stars: Vec<[f32; 4]>,
    /// In depths and in turns.
    travel: f64,
    roll: f64,
}

/// In pixels.
struct Trail {
    tail: [f32; 2],
    head: [f32; 2],
    radius: f32,
    peak: f32,
}

impl Starfield {
    fn new(seed: u32) -> Self {
        let mut rng = rng([seed.into()]);
        Self { stars: (0..MOST_STARS).map(|_| rng.random()).collect(), travel: 0.0, roll: 0.0 }
    }
}

impl Simulation for Starfield {
    fn tick(&mut self, input: &Input) {
        let [now, mean] = [input.values, input.means].map(Settings::read);
        self.travel = (self.travel + input.clock.turn(now.speed.into(), mean.speed.into(), 0.0)).rem_euclid(1.0);
        self.roll = (self.roll + input.clock.turn(now.spin.into(), mean.spin.into(), 0.25)).rem_euclid(1.0);
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, width, height) =
            (Settings::read(input.values), field.size().width(), field.size().height() as f32);
        let (count, exposure) = (settings.stars * MOST_STARS as f32, 0.15 * settings.streak);
        field.indices_mut().fill(0);
        for (number, &[way, aside, depth, brightness]) in self.stars.iter().take(count.ceil() as usize).enumerate() {
            let depth = NEAREST + (depth - self.travel as f32).rem_euclid(1.0);
            let at = |ago: f32| {
                let way = way + self.roll as f32 - settings.spin * ago;
                let far = height * WIDEST * (0.002 + aside).sqrt() / (depth + settings.speed * ago).max(NEAREST);
                [settings.x * width as f32 + far * sin_turns(way + 0.25), settings.y * height + far * sin_turns(way)]
            };
            let radius = height * settings.size * (0.0007 + 0.0009 * brightness) / depth.sqrt().max(0.3);
            // They come out of the dark. Of those that are smaller than a pixel, only a share shows, so those stay bright.
            let shown = (5.0 * (radius * radius / 0.36) - 4.0 * (way * 97.0).fract()).clamp(0.0, 1.0);
            let light = smoothstep(((1.0 + NEAREST - depth) * 2.5).min(1.0))
                * (0.55 + 0.45 * brightness)
                * (1.25 - 0.5 * depth);
            let peak = (255.0 * light).min(255.0) * shown * (count - number as f32).min(1.0);
            let trail = Trail { tail: at(exposure), head: at(0.0), radius: radius.max(0.6), peak };
            dispatch!(input.cpu.0, simd => draw_trail(simd, &trail, width, field.indices_mut()));
        }
    }
}

/// A line with round ends that thins and dims towards its tail.
#[simd]
fn draw_trail<S: Simd>(_: S, &Trail { tail, head, radius, peak }: &Trail, width: usize, indices: &mut [u8]) {
    let ([across, down], reach) = ([head[0] - tail[0], head[1] - tail[1]], radius + 1.0);
    let per_square = (across * across + down * down + 1e-3).recip();
    // So short a trail is only a dot, and has no tail to dim.
    let dimming = (0.25 / (radius * per_square.sqrt())).min(1.0);
    let rows = (tail[1].min(head[1]) - reach) as usize
        ..((tail[1].max(head[1]) + reach + 1.0) as usize).min(indices.len() / width);
    for y in rows {
        let below = y as f32 + 0.5 - tail[1];
        let [one, other] = [-reach, reach]
            .map(|margin| tail[0] + across * ((below + margin) / (down + 1e-4_f32.copysign(down))).clamp(0.0, 1.0));
        let end = ((one.max(other) + reach + 1.0) as usize).min(width);
        let first = ((one.min(other) - reach) as usize).min(end);
        for (left, indices) in (first as i32..).step_by(LANES).zip(indices[y * width..][first..end].chunks_mut(LANES)) {
            let mut shades = [0; LANES];
            for (lane, shade) in (left..).zip(&mut shades) {
                let right = lane as f32 + 0.5 - tail[0];
                let way = ((right * across + below * down) * per_square).clamp(0.0, 1.0);
                let (off_x, off_y, left_over) = (right - way * across, below - way * down, 1.0 - dimming * (1.0 - way));
                let cover =
                    (radius * (0.4 + 0.6 * left_over) + 0.5 - (off_x * off_x + off_y * off_y).sqrt()).clamp(0.0, 1.0);
                *shade = round_wrapping(peak * cover * left_over) as u8;
            }
            indices.iter_mut().zip(shades).for_each(|(index, shade)| *index = (*index).max(shade));
        }
    }
}
