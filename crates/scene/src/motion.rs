use std::f64::consts::TAU;

use effects::kernel::rng;
use rand::RngExt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Sine,
    Triangle,
    Saw,
    Square,
    Noise,
}

impl Shape {
    /// From -1 to 1. `key` picks the noise.
    pub(crate) fn at(self, turns: f64, key: u64) -> f64 {
        // A sum of sixtieths can fall just short of the edge that it should land on.
        let turns = turns + 1e-9;
        let within = |offset: f64| (turns + offset).rem_euclid(1.0);
        match self {
            Self::Sine => libm::sin(TAU * within(0.0)),
            Self::Triangle => 1.0 - 4.0 * (within(0.25) - 0.5).abs(),
            Self::Saw => 2.0 * within(0.5) - 1.0,
            Self::Square => 1_f64.copysign(0.5 - within(0.0)),
            Self::Noise => {
                // A new target twice a period, which is the pace of the other shapes.
                let (knot, way) = ((2.0 * turns).floor() as i64, (2.0 * turns).rem_euclid(1.0));
                let [from, to] = [knot, knot + 1].map(|knot| rng([key, knot as u64]).random::<f64>() * 2.0 - 1.0);
                from + (to - from) * way * way * (3.0 - 2.0 * way)
            }
        }
    }
}

/// Swings a parameter around its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a motion, such as {\"period\": 4, \"depth\": 0.5}")]
pub struct Motion {
    #[serde(default)]
    pub shape: Shape,
    /// In seconds.
    #[serde(default = "usual_period")]
    pub period: f64,
    /// How far it swings each way, in the parameter's unit.
    pub depth: f64,
    /// Where it starts, in turns.
    #[serde(default)]
    pub phase: f64,
}

fn usual_period() -> f64 {
    4.0
}

impl Motion {
    pub const PERIODS: std::ops::RangeInclusive<f64> = 0.01..=86_400.0;

    pub fn new(depth: f64) -> Self {
        Self { shape: Shape::default(), period: usual_period(), depth, phase: 0.0 }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !Self::PERIODS.contains(&self.period) {
            Err(format!("\"period\" is {}, but must be from 0.01 to 86400 seconds", self.period))
        } else if self.depth < 0.0 {
            Err(format!("\"depth\" is {}, but cannot be negative; a \"phase\" of 0.5 turns it over", self.depth))
        } else if self.phase.abs() > 1e6 {
            Err(format!("\"phase\" is {}, but is in turns, usually from 0 to 1", self.phase))
        } else {
            Ok(())
        }
    }
}
