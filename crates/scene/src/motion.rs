use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use effects::Signal;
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
    Level,
    Bass,
    Mid,
    Treble,
    Beat,
}

const SIGNALS: [(Shape, Signal); 5] = [
    (Shape::Level, Signal::Level),
    (Shape::Bass, Signal::Bass),
    (Shape::Mid, Signal::Mid),
    (Shape::Treble, Signal::Treble),
    (Shape::Beat, Signal::Beat),
];

impl From<Signal> for Shape {
    fn from(signal: Signal) -> Self {
        SIGNALS[signal as usize].0
    }
}

impl Shape {
    /// What it follows in the sound, unless it is a wave.
    pub fn signal(self) -> Option<Signal> {
        SIGNALS.into_iter().find(|&(shape, _)| shape == self).map(|(_, signal)| signal)
    }

    /// A wave's value, from -1 to 1. `key` picks the noise.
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
            Self::Level | Self::Bass | Self::Mid | Self::Treble | Self::Beat => 0.0,
        }
    }
}

/// In seconds.
pub(crate) const USUAL_RELEASE: f64 = 0.2;
const USUAL_PERIOD: Period = Period::Seconds(4.0);

/// How long one turn of a wave takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Seconds(f64),
    Beats(f64),
}

/// Swings a parameter around its value, or adds a part of the sound to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "MotionFile", into = "MotionFile")]
pub struct Motion {
    pub shape: Shape,
    /// In the parameter's unit: how far a wave swings each way, or how much the loudest sound adds.
    pub depth: f64,
    /// A wave's, and where it starts, in turns.
    pub period: Period,
    pub phase: f64,
    /// The seconds in which sound falls to a tenth.
    pub release: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a motion, such as {\"period\": 4, \"depth\": 0.5}")]
struct MotionFile {
    #[serde(default)]
    shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beats: Option<f64>,
    depth: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    release: Option<f64>,
}

impl Motion {
    pub const PERIODS: RangeInclusive<f64> = 0.01..=86_400.0;
    pub const RELEASES: RangeInclusive<f64> = 0.01..=60.0;

    pub fn new(depth: f64) -> Self {
        Self { shape: Shape::default(), depth, period: USUAL_PERIOD, phase: 0.0, release: USUAL_RELEASE }
    }

    /// With another shape, and what that has no use for back at its default.
    pub fn with_shape(self, shape: Shape) -> Self {
        match shape.signal() {
            Some(_) => Self { shape, release: self.release, ..Self::new(self.depth) },
            None => Self { shape, depth: self.depth.abs(), release: USUAL_RELEASE, ..self },
        }
    }

    /// The least and the most that it adds.
    pub fn reach(&self) -> [f64; 2] {
        if self.shape.signal().is_some() {
            [self.depth.min(0.0), self.depth.max(0.0)]
        } else {
            [-self.depth, self.depth]
        }
    }
}

impl From<Motion> for MotionFile {
    fn from(Motion { shape, depth, period, phase, release }: Motion) -> Self {
        let (period, beats) = match period {
            _ if shape.signal().is_some() => (None, None),
            Period::Seconds(seconds) => (Some(seconds), None),
            Period::Beats(beats) => (None, Some(beats)),
        };
        Self {
            shape,
            period,
            beats,
            depth,
            phase: period.or(beats).and(Some(phase)),
            release: shape.signal().and(Some(release)),
        }
    }
}

impl TryFrom<MotionFile> for Motion {
    type Error = String;

    fn try_from(MotionFile { shape, period, beats, depth, phase, release }: MotionFile) -> Result<Self, String> {
        let within = |key: &str, value: Option<f64>, range: RangeInclusive<f64>, unit: &str| match value {
            Some(value) if !range.contains(&value) => {
                Err(format!("\"{key}\" is {value}, but must be from {} to {} {unit}", range.start(), range.end()))
            }
            _ => Ok(value),
        };
        let period = match (
            within("period", period, Self::PERIODS, "seconds")?,
            within("beats", beats, Self::PERIODS, "beats")?,
        ) {
            (Some(_), Some(_)) => return Err("a motion has either \"period\" or \"beats\"".into()),
            (seconds, beats) => seconds.map(Period::Seconds).or(beats.map(Period::Beats)).unwrap_or(USUAL_PERIOD),
        };
        let (phase, release) =
            (phase.unwrap_or(0.0), within("release", release, Self::RELEASES, "seconds")?.unwrap_or(USUAL_RELEASE));
        if depth < 0.0 && shape.signal().is_none() {
            Err(format!("\"depth\" is {depth}, but a wave's cannot be negative; a \"phase\" of 0.5 turns it over"))
        } else if phase.abs() > 1e6 {
            Err(format!("\"phase\" is {phase}, but is in turns, usually from 0 to 1"))
        } else {
            Ok(Self { shape, depth, period, phase, release }.with_shape(shape))
        }
    }
}
