//! Other programs' colour models, and their way of blending.

use color::{ColorSpace, Hwb, Lab, Srgb};

use super::found::{Notes, ReadError, check_count, stops_if_faithful};
use crate::palette::spread;
use crate::stop::tidy;
use crate::{Color, Palette, Ramp, Space, Stop, Table};

/// sRGB and alpha, from 0 to 1.
pub type Channels = [f32; 4];

pub const APPROXIMATE: &str =
    "colours that are not sRGB were converted without a colour profile, so they are approximate";

pub fn opaque([r, g, b]: [f32; 3]) -> Channels {
    [r, g, b, 1.0]
}

/// Hue in turns.
pub fn hsb([hue, saturation, brightness]: [f32; 3], alpha: f32) -> Channels {
    let [r, g, b] =
        Hwb::convert::<Srgb>([hue * 360.0, 100.0 * (1.0 - saturation) * brightness, 100.0 * (1.0 - brightness)]);
    [r, g, b, alpha]
}

/// From the share of each ink.
pub fn cmyk([cyan, magenta, yellow, black]: [f32; 4], notes: &mut Notes) -> Channels {
    notes.add(APPROXIMATE);
    opaque([cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black)))
}

/// Lightness from 0 to 100.
pub fn lab(components: [f32; 3], notes: &mut Notes) -> Channels {
    notes.add(APPROXIMATE);
    opaque(Lab::convert::<Srgb>(components))
}

/// Alpha is mixed like any other channel, without premultiplying.
pub fn mix([from, to]: [Channels; 2], factor: f32) -> Channels {
    std::array::from_fn(|i| from[i] + (to[i] - from[i]) * factor)
}

/// A gradient of straight lines in sRGB, as SVG and Photoshop have them.
pub struct Straight(Vec<Stop>);

impl Straight {
    /// A stop that lies before an earlier one moves up to it.
    pub fn new(mut stops: Vec<Stop>) -> Result<Self, ReadError> {
        check_count(stops.len())?;
        let mut furthest = 0.0;
        for stop in &mut stops {
            furthest = tidy(stop.at).max(furthest);
            (stop.at, stop.mid) = (furthest, if stop.mid.is_nan() { 0.5 } else { tidy(stop.mid) });
        }
        Ok(Self(stops))
    }

    fn at(&self, at: f64) -> Color {
        let next = self.0.partition_point(|stop| stop.at <= at);
        let [from, to] = [next.saturating_sub(1), next.min(self.0.len() - 1)].map(|i| self.0[i]);
        let factor = if to.at > from.at { from.mix((at - from.at) / (to.at - from.at)) } else { 0.0 };
        Color::from_unit(mix([from.color.to_unit(), to.color.to_unit()], factor as f32))
    }

    /// With the alpha of `opacity`, if that has stops of its own.
    pub fn palette(&self, opacity: Option<&Self>) -> Palette {
        let color_at = |at| self.at(at).with_alpha(opacity.unwrap_or(self).at(at).alpha());
        let mut stops = self.0.clone();
        if let Some(opacity) = opacity.filter(|opacity| opacity.0.iter().any(|stop| !stop.color.is_opaque())) {
            stops.iter_mut().for_each(|stop| stop.color = stop.color.with_alpha(opacity.at(stop.at).alpha()));
            let is_new = |stop: &&Stop| self.0.binary_search_by(|own| own.at.total_cmp(&stop.at)).is_err();
            stops.extend(opacity.0.iter().filter(is_new).map(|stop| Stop { color: color_at(stop.at), ..*stop }));
            stops.sort_by(|a, b| a.at.total_cmp(&b.at));
            stops.truncate(crate::MAX_COLORS);
        }
        let exact = Table(std::array::from_fn(|i| color_at(spread(i, 256))));
        stops_if_faithful(Palette { space: Space::Srgb, ..Ramp::Stops(stops).into() }, &exact)
    }
}
