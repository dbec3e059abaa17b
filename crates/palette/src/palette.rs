use serde::{Deserialize, Serialize};

use crate::blend::Blend;
use crate::json::PaletteJson;
use crate::stop::tidy;
use crate::{Color, Cycling, Hue, Space, Stop, Table};

/// The most colours or stops in a palette.
pub const MAX_COLORS: usize = 65_536;

/// The colours of a palette, from index 0 to 255. Neither kind is ever empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Ramp {
    /// A gradient, in order of position.
    Stops(Vec<Stop>),
    /// A plain list, shown as equal bands.
    Colors(Vec<Color>),
}

/// A gradient or a list of colours, and how it cycles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "PaletteJson", into = "PaletteJson")]
pub struct Palette {
    pub ramp: Ramp,
    pub space: Space,
    pub hue: Hue,
    pub cycling: Cycling,
}

impl From<Ramp> for Palette {
    fn from(ramp: Ramp) -> Self {
        Self { ramp, space: Space::default(), hue: Hue::default(), cycling: Cycling::default() }
    }
}

impl Palette {
    /// A gradient through evenly spaced colours, of which there must be at least one.
    pub fn even(colors: impl IntoIterator<Item = Color, IntoIter: ExactSizeIterator>) -> Self {
        let colors = colors.into_iter();
        let count = colors.len();
        Ramp::Stops(colors.enumerate().map(|(i, color)| Stop::new(tidy(spread(i, count)), color)).collect()).into()
    }

    /// The colour at a position from 0 to 1.
    pub fn color_at(&self, at: f64) -> Color {
        let stops = match &self.ramp {
            Ramp::Stops(stops) => stops,
            Ramp::Colors(colors) => return colors[(at.clamp(0.0, 1.0) * 255.0).round() as usize * colors.len() / 256],
        };
        let next = stops.partition_point(|stop| stop.at <= at);
        match (next.checked_sub(1).map(|i| &stops[i]), stops.get(next)) {
            (Some(from), Some(to)) => {
                let mix = from.mix((at - from.at) / (to.at - from.at));
                Blend::new([from.color, to.color], self.space, self.hue).at(mix as f32)
            }
            (only, other) => only.or(other).map_or(Color::BLACK, |stop| stop.color),
        }
    }

    pub fn table(&self) -> Table {
        Table(std::array::from_fn(|i| self.color_at(spread(i, 256))))
    }

    /// How many equal bands the table has.
    pub fn bands(&self) -> usize {
        if let Ramp::Colors(colors) = &self.ramp { colors.len().min(256) } else { 256 }
    }

    /// A list as it is, or a gradient's 256 entries.
    pub fn colors(&self) -> Vec<Color> {
        match &self.ramp {
            Ramp::Colors(colors) => colors.clone(),
            Ramp::Stops(_) => self.table().to_vec(),
        }
    }

    /// `count` colours from end to end. A list's colours are picked or repeated, never mixed.
    pub fn resampled(&self, count: usize) -> Vec<Color> {
        let pick = |i| match &self.ramp {
            Ramp::Stops(_) => self.color_at(spread(i, count)),
            Ramp::Colors(colors) if count >= colors.len() => colors[i * colors.len() / count],
            Ramp::Colors(colors) => colors[(spread(i, count) * (colors.len() - 1) as f64).round() as usize],
        };
        (0..count).map(pick).collect()
    }

    pub fn is_opaque(&self) -> bool {
        match &self.ramp {
            Ramp::Colors(colors) => colors.iter().all(|color| color.is_opaque()),
            Ramp::Stops(stops) => stops.iter().all(|stop| stop.color.is_opaque()),
        }
    }

    /// Takes another palette's colours, and its cycling if it has any. Otherwise it goes on cycling as before.
    pub fn recolor(&mut self, other: Self) {
        *self = if other.cycling.is_on() { other } else { Self { cycling: self.cycling, ..other } };
    }
}

/// The position of the `i`th of `count` points spread over 0..1.
pub(crate) fn spread(i: usize, count: usize) -> f64 {
    i as f64 / (count.max(2) - 1) as f64
}
