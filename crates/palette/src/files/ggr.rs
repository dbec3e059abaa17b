//! GIMP gradients.

use color::{Hwb, Srgb};

use super::found::{Notes, ReadError, check_count, lines, stops_if_faithful};
use super::models::{self, Channels, mix};
use crate::palette::spread;
use crate::simplify::{fewest_stops, follows};
use crate::{Color, Ease, Palette, Ramp, Space, Stop, Table};

struct Segment {
    left: f64,
    middle: f64,
    right: f64,
    ends: [Channels; 2],
    /// 0 linear, 1 curved, 2 sine, 3 and 4 spheres, 5 step.
    blend: u8,
    /// 0 sRGB, 1 hue rising, 2 hue falling.
    coloring: u8,
    /// Whether an end follows GIMP's foreground or background colour.
    has_variable_end: bool,
}

impl Segment {
    fn parse(line: &str) -> Option<Self> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        let numbers: Vec<f64> = line.split_whitespace().map(number).collect::<Option<_>>()?;
        let (&[left, middle, right, ref colors @ .., blend, coloring], end_types) =
            numbers.split_first_chunk::<13>()?;
        let is_valid = (0.0..f64::INFINITY).contains(&(right - left))
            && (0.0..=5.0).contains(&blend)
            && (0.0..=2.0).contains(&coloring);
        let ends = [0, 4].map(|start| std::array::from_fn(|i| colors[start + i] as f32));
        let (blend, coloring, has_variable_end) =
            (blend as u8, coloring as u8, end_types.iter().any(|&end| end != 0.0));
        is_valid.then_some(Self { left, middle, right, ends, blend, coloring, has_variable_end })
    }

    /// Where a position lies within the segment, from 0 to 1.
    fn relative(&self, at: f64) -> f64 {
        let width = self.right - self.left;
        if width < 1e-10 { 0.5 } else { ((at - self.left) / width).clamp(0.0, 1.0) }
    }

    fn stops(&self) -> [Stop; 2] {
        let stop = |at: f64, end| Stop::new(at.clamp(0.0, 1.0), Color::from_unit(end));
        let ease = match self.blend {
            2 => Ease::Smooth,
            5 => Ease::Step,
            _ => Ease::Linear,
        };
        let mid = (self.relative(self.middle) * 1e4).round() / 1e4;
        [Stop { ease, mid, ..stop(self.left, self.ends[0]) }, stop(self.right, self.ends[1])]
    }

    fn color_at(&self, at: f64) -> Color {
        let (way, mid) = (self.relative(at), self.relative(self.middle));
        let eased = Stop { mid, ..self.stops()[0] }.mix(way);
        let factor = match self.blend {
            1 => way.powf(0.5_f64.ln() / mid.clamp(1e-10, 1.0 - 1e-10).ln()),
            3 => (1.0 - (1.0 - eased).powi(2)).sqrt(),
            4 => 1.0 - (1.0 - eased.powi(2)).sqrt(),
            _ => eased,
        } as f32;
        if self.coloring == 0 {
            return Color::from_unit(mix(self.ends, factor));
        }
        let [from, mut to] = self.ends.map(to_hsv);
        match self.coloring {
            1 if to[0] <= from[0] => to[0] += 360.0,
            2 if to[0] >= from[0] => to[0] -= 360.0,
            _ => {}
        }
        let [hue, saturation, value, alpha] = mix([from, to], factor);
        Color::from_unit(models::hsb([hue / 360.0, saturation, value], alpha))
    }
}

fn to_hsv([r, g, b, alpha]: Channels) -> Channels {
    let (value, least) = (r.max(g).max(b), r.min(g).min(b));
    if value - least < 1e-4 {
        return [0.0, 0.0, value, alpha];
    }
    let [hue, ..] = <Srgb as color::ColorSpace>::convert::<Hwb>([r, g, b]);
    [hue, (value - least) / value, value, alpha]
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Palette, ReadError> {
    let mut rows = lines(text).skip(1).skip_while(|(_, line)| line.to_ascii_lowercase().starts_with("name:"));
    let (number, count) = rows.next().ok_or_else(|| ReadError::at(2, "the number of segments is missing"))?;
    let count: u64 = count.parse().map_err(|_| ReadError::at(number, "expected the number of segments"))?;
    let mut segments: Vec<Segment> = Vec::new();
    for (number, line) in rows {
        let segment = Segment::parse(line).filter(|next| segments.last().is_none_or(|last| last.left <= next.left));
        let problem = "expected a segment: three rising positions, two RGBA colours, a blend and a colouring";
        segments.push(segment.ok_or_else(|| ReadError::at(number, problem))?);
    }
    if segments.len() as u64 != count {
        return Err(ReadError::at(number, format!("it promises {count} segments, but has {}", segments.len())));
    }
    check_count(segments.len())?;
    if segments.iter().any(|segment| segment.has_variable_end) {
        notes.add("in GIMP some of its colours follow the foreground or background; the stored ones were used");
    }
    let exact = Table(std::array::from_fn(|i| {
        let at = spread(i, 256);
        segments[segments.partition_point(|segment| segment.left <= at).saturating_sub(1)].color_at(at)
    }));
    let mut stops: Vec<Stop> = Vec::new();
    for [left, right] in segments.iter().map(Segment::stops) {
        stops.pop_if(|last| last.color == left.color || last.at > left.at);
        stops.extend([left, right]);
    }
    check_count(stops.len())?;
    Ok(stops_if_faithful(Palette { space: Space::Srgb, ..Ramp::Stops(stops).into() }, &exact))
}

/// GIMP knows no OKLab, so the table is traced with straight sRGB segments, to within one level.
pub fn write(palette: &Palette, name: &str) -> Vec<u8> {
    let stops = fewest_stops(&palette.table(), |span| {
        let ends = [span[0], span[span.len() - 1]].map(Color::to_unit);
        let fits = follows(span, |t| Color::from_unit(mix(ends, t)), |a, b| a.levels_from(b) <= 1);
        fits.then_some((Ease::Linear, 0.5))
    });
    let mut text = format!("GIMP Gradient\nName: {name}\n{}\n", stops.len() - 1);
    for [from, to] in stops.array_windows() {
        let channels = [from, to].map(|stop| stop.color.to_unit().map(f64::from));
        for number in [from.at, from.at.midpoint(to.at), to.at].iter().chain(channels.as_flattened()) {
            text += &format!("{number:.6} ");
        }
        text += "0 0\n";
    }
    text.into_bytes()
}
