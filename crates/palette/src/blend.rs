use color::{LinearSrgb, Oklab, Oklch, Srgb};
use serde::{Deserialize, Serialize};

use crate::Color;

/// The colour space in which a gradient blends. OKLab and OKLCH are Björn Ottosson's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    #[default]
    Oklab,
    Oklch,
    Srgb,
    Linear,
}

/// Which way OKLCH goes round the hue circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hue {
    #[default]
    Shorter,
    Longer,
}

/// Below this chroma a colour is grey, and its hue means nothing.
const GREY_CHROMA: f32 = 2e-3;

/// The way from one colour to another.
pub(crate) struct Blend {
    ends: [Color; 2],
    components: [[f32; 3]; 2],
    space: Space,
}

impl Blend {
    pub fn new(ends: [Color; 2], space: Space, hue: Hue) -> Self {
        let components = match space {
            Space::Oklab => ends.map(Color::components::<Oklab>),
            Space::Oklch => unwrap_hues(ends.map(Color::components::<Oklch>), hue),
            Space::Srgb => ends.map(Color::components::<Srgb>),
            Space::Linear => ends.map(Color::components::<LinearSrgb>),
        };
        Self { ends, components, space }
    }

    pub fn at(&self, t: f32) -> Color {
        if t <= 0.0 || t >= 1.0 {
            return self.ends[usize::from(t >= 1.0)];
        }
        let [from_alpha, to_alpha] = self.ends.map(|end| f32::from(end.alpha()) / 255.0);
        let alpha = from_alpha + (to_alpha - from_alpha) * t;
        // Weighting by alpha, as CSS does, keeps a transparent end's colour from darkening the blend.
        let weight = if alpha > 0.0 { t * to_alpha / alpha } else { t };
        let weights = [weight, weight, if self.space == Space::Oklch { t } else { weight }];
        let [from, to] = self.components;
        let mixed = [0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * weights[i]);
        match self.space {
            Space::Oklab => Color::from_components::<Oklab>(mixed, alpha),
            Space::Oklch => Color::from_components::<Oklch>(mixed, alpha),
            Space::Srgb => Color::from_components::<Srgb>(mixed, alpha),
            Space::Linear => Color::from_components::<LinearSrgb>(mixed, alpha),
        }
    }
}

/// Moves the second hue by whole turns, so that a straight line between the two goes the wanted way round.
fn unwrap_hues([mut from, mut to]: [[f32; 3]; 2], way: Hue) -> [[f32; 3]; 2] {
    if from[1] < GREY_CHROMA {
        from[2] = to[2];
    } else if to[1] < GREY_CHROMA {
        to[2] = from[2];
    }
    let shorter = (to[2] - from[2] + 180.0).rem_euclid(360.0) - 180.0;
    to[2] = from[2]
        + match way {
            Hue::Shorter => shorter,
            Hue::Longer if shorter > 0.0 => shorter - 360.0,
            Hue::Longer => shorter + 360.0,
        };
    [from, to]
}
