//! One gradient's stops, as CSS Images 4 defines them. Its direction and shape are left out.

use color::{ColorSpaceTag, DynamicColor, HueDirection};

use super::syntax::{Value, split};
use super::values::{color, interpolation, is_quantity, pixels, share, turns};
use crate::files::found::{Notes, check_count, stops_if_faithful};
use crate::palette::spread;
use crate::stop::tidy;
use crate::{Color, Hue, Palette, Ramp, Space, Stop, Table};

/// The words that can open what comes before the stops.
const OPENING_WORDS: &str = "to in at from left right top bottom center circle ellipse cover contain linear radial \
    closest-side closest-corner farthest-side farthest-corner";
/// In pixels, for a gradient that mixes lengths with percentages, in a rule that gives no size.
const USUAL_LENGTH: f64 = 400.0;

pub struct Gradient<'a> {
    /// Of its function.
    pub name: &'a str,
    /// With no variables left.
    pub arguments: &'a [Value],
    /// The width and height in its rule.
    pub size: [Option<Vec<Value>>; 2],
}

/// A colour stop, or without a colour the hint between two.
struct Mark<Position> {
    color: Option<DynamicColor>,
    at: Option<Position>,
}

struct Placed {
    color: DynamicColor,
    at: f64,
    /// Where this colour is half mixed with the next.
    hint: Option<f64>,
}

impl Gradient<'_> {
    pub fn read(&self, notes: &mut Notes) -> Result<Palette, String> {
        let parts: Vec<_> = split(self.arguments, ',').collect();
        let (opening, stops) = parts.split_at(parts.iter().take_while(|part| is_opening(part)).count());
        let opening = opening.concat();
        let marks = stops.iter().map(|part| marks(part)).collect::<Result<Vec<_>, _>>()?;
        let marks: Vec<_> = marks.into_iter().flatten().collect();
        check_count(marks.len()).map_err(|error| error.message)?;
        let is_hint = |mark: &Mark<_>| mark.color.is_none();
        if is_hint(&marks[0])
            || is_hint(&marks[marks.len() - 1])
            || marks.windows(2).any(|pair| pair.iter().all(is_hint))
        {
            return Err("a position without a colour must stand between two colours".into());
        }

        let (space, way) = interpolation(&opening)?;
        // Browsers blend the colours that CSS has always had in sRGB, and newer ones in OKLab.
        let is_legacy = |color: DynamicColor| {
            color.flags.named() && matches!(color.cs, ColorSpaceTag::Srgb | ColorSpaceTag::Hsl | ColorSpaceTag::Hwb)
        };
        let are_legacy = marks.iter().filter_map(|mark| mark.color).all(is_legacy);
        let space = space.unwrap_or(if are_legacy { ColorSpaceTag::Srgb } else { ColorSpaceTag::Oklab });

        let length = self.length(&opening, &marks, notes);
        let measured = |mark: &Mark<Value>| {
            Ok(Mark { color: mark.color, at: mark.at.as_ref().map(|at| share(at, length)).transpose()? })
        };
        let mut stops = place(&marks.iter().map(measured).collect::<Result<Vec<_>, String>>()?);
        if self.name.contains("repeating-") {
            notes.add("the gradient repeats, and the palette is one round of it");
            stretch(&mut stops);
        }
        Ok(palette(&stops, space, way))
    }

    /// How many pixels long it is, which matters if a position is a length.
    fn length(&self, opening: &[Value], marks: &[Mark<Value>], notes: &mut Notes) -> f64 {
        fn longest(value: &Value) -> f64 {
            match value {
                Value::Number(number, unit) => pixels(unit).map_or(0.0, |size| size * number.abs()),
                Value::Call { arguments, .. } => arguments.iter().map(longest).fold(0.0, f64::max),
                _ => 0.0,
            }
        }
        let furthest = marks.iter().flat_map(|mark| &mark.at).map(longest).fold(0.0, f64::max);
        let side = self.side(opening).and_then(|side| self.size[side].as_deref()?.first().map(longest));
        if let Some(side) = side.filter(|&side| side > 0.0) {
            return side;
        }
        let ends_on_length = matches!(&marks[marks.len() - 1].at, Some(at @ Value::Number(..)) if longest(at) > 0.0);
        let length = if ends_on_length { furthest } else { USUAL_LENGTH.max(2.0 * furthest) };
        if furthest > 0.0 && !(ends_on_length && self.name.contains("repeating-")) {
            notes.add(format!("some positions are lengths, and the gradient was taken to be {length:.0}px long"));
        }
        length
    }

    /// 0 if it runs straight across its box, and 1 if straight down or up.
    fn side(&self, opening: &[Value]) -> Option<usize> {
        let has = |words: [&str; 2]| opening.iter().filter_map(Value::word).any(|word| words.contains(&word));
        let angle =
            |value: &Value| if let Value::Number(number, unit) = value { Some(number * turns(unit)?) } else { None };
        // With a prefix, angles count from the right and not from the top.
        let quarters = opening.iter().find_map(angle).map(|turns| 4.0 * turns + f64::from(self.name.starts_with('-')));
        match (quarters, has(["left", "right"]), has(["top", "bottom"])) {
            _ if !self.name.contains("linear") => None,
            (Some(quarters), ..) => {
                ((quarters - quarters.round()).abs() < 1e-6).then(|| usize::from(quarters.round() % 2.0 == 0.0))
            }
            (None, true, true) => None,
            (None, is_across, _) => Some(usize::from(!is_across)),
        }
    }
}

fn is_opening(part: &[Value]) -> bool {
    match part.first() {
        Some(Value::Word(first)) => OPENING_WORDS.split_whitespace().any(|word| word == first),
        Some(first) => is_quantity(first) && part.iter().all(|value| color(value).is_err()),
        None => false,
    }
}

fn marks(part: &[Value]) -> Result<Vec<Mark<Value>>, String> {
    let percent = |number| Value::Number(number, "%".into());
    // The three calls are the stops of the old `-webkit-gradient()`.
    let (tint, positions) = match part {
        [Value::Call { name, arguments, .. }] if name == "from" => (arguments.first(), vec![percent(0.0)]),
        [Value::Call { name, arguments, .. }] if name == "to" => (arguments.first(), vec![percent(100.0)]),
        [Value::Call { name, arguments, .. }] if name == "color-stop" => match &arguments[..] {
            [Value::Number(at, unit), _, tint] => {
                (Some(tint), vec![percent(if unit.is_empty() { at * 100.0 } else { *at })])
            }
            _ => (None, Vec::new()),
        },
        [at] if is_quantity(at) => (None, vec![at.clone()]),
        [at, tint] if is_quantity(at) => (Some(tint), vec![at.clone()]),
        [tint, positions @ ..] => (Some(tint), positions.to_vec()),
        [] => (None, Vec::new()),
    };
    let color = tint.map(color).transpose()?;
    match positions.len() {
        0 if color.is_some() => Ok(vec![Mark { color, at: None }]),
        1 | 2 => Ok(positions.into_iter().map(|at| Mark { color, at: Some(at) }).collect()),
        _ => Err("between two commas, expected a colour and up to two positions".into()),
    }
}

/// Gives every stop a position: the ends default to 0 and 1, none goes backwards, and the rest are spread between
/// their neighbours that have one, hints included.
fn place(marks: &[Mark<f64>]) -> Vec<Placed> {
    let (mut places, mut anchor) = (vec![marks[0].at.unwrap_or(0.0)], 0);
    for (i, mark) in marks.iter().enumerate().skip(1) {
        if let Some(at) = mark.at.or((i == marks.len() - 1).then_some(1.0)) {
            let (start, run) = (places[anchor], i - anchor);
            places.extend((1..=run).map(|step| start + (at - start).max(0.0) * spread(step, run + 1)));
            anchor = i;
        }
    }
    let hint = |i: usize| marks.get(i).filter(|mark| mark.color.is_none()).map(|_| places[i]);
    let stop = |(i, mark): (usize, &Mark<f64>)| Some(Placed { color: mark.color?, at: places[i], hint: hint(i + 1) });
    marks.iter().enumerate().filter_map(stop).collect()
}

/// Moves the first stop to 0 and the last to 1.
fn stretch(stops: &mut [Placed]) {
    let (first, last) = (stops[0].at, stops[stops.len() - 1].at);
    for stop in stops.iter_mut().filter(|_| last > first) {
        std::iter::once(&mut stop.at).chain(&mut stop.hint).for_each(|at| *at = (*at - first) / (last - first));
    }
}

fn palette(stops: &[Placed], space: ColorSpaceTag, way: HueDirection) -> Palette {
    let exact = Table(std::array::from_fn(|i| color_at(stops, spread(i, 256), space, way)));
    let stops = stops.iter().map(|stop| Stop::new(tidy(stop.at), stop.color.into())).collect();
    let space = match space {
        ColorSpaceTag::Srgb => Space::Srgb,
        ColorSpaceTag::LinearSrgb => Space::Linear,
        ColorSpaceTag::Oklch => Space::Oklch,
        _ => Space::Oklab,
    };
    let hue = if way == HueDirection::Longer { Hue::Longer } else { Hue::Shorter };
    stops_if_faithful(Palette { space, hue, ..Ramp::Stops(stops).into() }, &exact)
}

fn color_at(stops: &[Placed], at: f64, space: ColorSpaceTag, way: HueDirection) -> Color {
    let next = stops.partition_point(|stop| stop.at <= at);
    if next == 0 || next == stops.len() {
        return stops[next.saturating_sub(1)].color.into();
    }
    let (from, to) = (&stops[next - 1], &stops[next]);
    let relative = |at: f64| (at - from.at) / (to.at - from.at);
    let bend = from.hint.map_or(1.0, |hint| 0.5_f64.ln() / relative(hint).clamp(1e-9, 1.0 - 1e-9).ln());
    from.color.interpolate(to.color, space, way).eval(relative(at).powf(bend) as f32).into()
}
