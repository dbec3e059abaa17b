//! Hot specks that leave the flames, drift up and die.

use rand::{Rng, RngExt};

use super::Settings;
use crate::clock::DT;
use crate::kernel::{FULL, Plane, sin_turns};
use crate::{Field, Point, Size};

/// In seconds.
pub const LONGEST_LIFE: f32 = 1.6;
/// Tries to throw a spark, each tick and picture height of width, when `sparks` is 1.
const TRIES: f32 = 2.5;
/// A wider canvas gets no more sparks.
const WIDEST: f32 = 8.0;

#[derive(Clone)]
struct Spark {
    at: Point,
    /// As a multiple of the flames' speed.
    lift: f32,
    /// The phase of its weaving, in turns.
    weave: f32,
    age: f32,
    life: f32,
    radius: f32,
}

impl Spark {
    /// In picture heights a second.
    fn velocity(&self, settings: &Settings) -> [f32; 2] {
        let weave = sin_turns(self.weave + self.age * self.lift) * (0.1 + 0.4 * settings.turbulence);
        [settings.wind + weave * settings.speed, -(self.lift * settings.speed)]
    }
}

#[derive(Clone)]
pub struct Sparks(Vec<Spark>);

impl Default for Sparks {
    fn default() -> Self {
        Self(Vec::with_capacity((LONGEST_LIFE / DT * TRIES * WIDEST) as usize))
    }
}

impl Sparks {
    pub fn tick(&mut self, settings: &Settings, heat: &Plane, size: Size, mut rng: impl Rng) {
        self.0.retain_mut(|spark| {
            spark.age += DT;
            let [across, down] = spark.velocity(settings);
            spark.at = Point { x: spark.at.x + across * DT, y: spark.at.y + down * DT };
            spark.age < spark.life
        });
        for _ in 0..(settings.sparks * TRIES * size.aspect().min(WIDEST) + rng.random::<f32>()) as u32 {
            let [across, down, lift, weave, life, radius]: [f32; 6] = rng.random();
            let cell = |share: f32, side: usize| ((share * side as f32) as usize).min(side - 1);
            // Only the edges of the flames throw sparks. Deeper in they would not be seen.
            if (FULL / 12..FULL / 2).contains(&heat.cells(cell(down, size.height()))[cell(across, size.width())]) {
                self.0.push(Spark {
                    at: Point { x: across * size.aspect(), y: down },
                    lift: 0.7 + 0.8 * lift,
                    weave,
                    age: 0.0,
                    life: LONGEST_LIFE * (0.3 + 0.7 * life),
                    radius: 0.002 + 0.003 * radius * radius,
                });
            }
        }
    }

    /// With detail they are embers: thin, drawn out along their way, and twinkling as they tumble.
    pub fn draw(&self, settings: &Settings, field: &mut Field) {
        let (height, detail) = (field.size().height() as f32, settings.detail);
        for spark in &self.0 {
            let glow = (spark.age * 10.0).min(1.0) * (1.0 - spark.age / spark.life);
            let (at, radius) =
                ([spark.at.x * height, spark.at.y * height], (spark.radius * (1.0 - 0.55 * detail) * height).max(0.9));
            field.glow(at, [radius, radius * (1.0 + spark.lift * (1.0 - detail))], 250.0 * glow * (1.0 - detail));
            if detail > 0.0 {
                let twinkle = 0.8 + 0.2 * sin_turns(spark.weave * 7.0 + spark.age * 9.0 * spark.lift);
                let from = [0, 1].map(|axis| at[axis] - spark.velocity(settings)[axis] * height * 1.6 * DT * detail);
                field.streak(from, at, radius, 270.0 * glow.sqrt() * twinkle * (2.0 * detail).min(1.0));
            }
        }
    }
}
