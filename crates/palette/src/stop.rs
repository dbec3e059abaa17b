use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use crate::Color;

/// How a stop's colour gives way to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    #[default]
    Linear,
    Smooth,
    /// A hard edge at the midpoint.
    Step,
}

/// A colour at a place in a gradient.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stop, such as {\"at\": 0.5, \"color\": \"teal\"}")]
pub struct Stop {
    /// From 0 to 1.
    pub at: f64,
    pub color: Color,
    #[serde(default, skip_serializing_if = "is_linear")]
    pub ease: Ease,
    /// How far towards the next stop the two colours are half mixed, from 0 to 1.
    #[serde(default = "halfway", skip_serializing_if = "is_halfway")]
    pub mid: f64,
}

fn halfway() -> f64 {
    0.5
}

fn is_halfway(mid: &f64) -> bool {
    *mid == halfway()
}

fn is_linear(ease: &Ease) -> bool {
    *ease == Ease::Linear
}

impl Stop {
    pub fn new(at: f64, color: Color) -> Self {
        Self { at, color, ease: Ease::Linear, mid: halfway() }
    }

    /// Whether the way to the next stop is a straight line.
    pub fn is_plain(&self) -> bool {
        is_linear(&self.ease) && is_halfway(&self.mid)
    }

    /// The share of the next stop's colour, at `way` (0..1) towards it. The curves are GIMP's.
    pub(crate) fn mix(&self, way: f64) -> f64 {
        let linear = if way < self.mid {
            0.5 * way / self.mid
        } else {
            0.5 + 0.5 * (way - self.mid) / (1.0 - self.mid).max(f64::EPSILON)
        };
        match self.ease {
            Ease::Linear => linear,
            Ease::Smooth => (1.0 - (PI * linear).cos()) / 2.0,
            Ease::Step => f64::from(way >= self.mid),
        }
    }
}

/// Rounds a position to six places, so that saved files stay readable.
pub(crate) fn tidy(position: f64) -> f64 {
    (position.clamp(0.0, 1.0) * 1e6).round() / 1e6
}
