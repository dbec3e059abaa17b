//! CSS `linear-gradient(…)`, as CSS Images 4 defines it. The direction is ignored.

use color::{ColorSpaceTag, DynamicColor, HueDirection};

use super::{ReadError, check_count, stops_if_faithful};
use crate::palette::spread;
use crate::simplify::trace;
use crate::stop::tidy;
use crate::{Color, Hue, Palette, Ramp, Space, Stop, Table};

const OPENING: &str = "linear-gradient(";

/// A colour stop, or without a colour the hint between two.
#[derive(Clone, Copy)]
struct Mark {
    color: Option<DynamicColor>,
    at: Option<f64>,
}

/// Where the gradient's arguments start.
pub fn find(text: &str) -> Option<usize> {
    text.to_ascii_lowercase().find(OPENING).map(|at| at + OPENING.len())
}

pub fn read(text: &str, start: usize) -> Result<Palette, ReadError> {
    let text = text.to_ascii_lowercase();
    let line = text[..start].matches('\n').count() + 1;
    if text[..start - OPENING.len()].ends_with("repeating-") {
        return Err(ReadError::at(line, "a repeating gradient has no end; use a plain linear-gradient"));
    }
    parse(&text[start..]).map_err(|message| ReadError::at(line, message))
}

fn parse(text: &str) -> Result<Palette, String> {
    let mut arguments = arguments(text)?;
    let is_header = |first: &&str| matches!(first.split_whitespace().next(), Some(word) if word == "to" || word == "in" || is_angle(word));
    let header = if arguments.first().is_some_and(is_header) { arguments.remove(0) } else { "" };
    let mut marks = Vec::new();
    for argument in arguments {
        parse_marks(argument, &mut marks)?;
    }
    check_count(marks.len()).map_err(|error| error.message)?;
    let is_hint = |mark: &Mark| mark.color.is_none();
    if is_hint(&marks[0]) || is_hint(&marks[marks.len() - 1]) || marks.windows(2).any(|pair| pair.iter().all(is_hint)) {
        return Err("a position without a colour must stand between two colours".into());
    }
    let (space, way) = interpolation(header, &marks)?;
    let stops = place(&marks);
    let exact = Table(std::array::from_fn(|i| color_at(&stops, spread(i, 256), space, way)));
    let stops = stops.iter().map(|stop| Stop::new(tidy(stop.at), stop.color.into())).collect();
    let space = match space {
        ColorSpaceTag::Srgb => Space::Srgb,
        ColorSpaceTag::LinearSrgb => Space::Linear,
        ColorSpaceTag::Oklch => Space::Oklch,
        _ => Space::Oklab,
    };
    let hue = if way == HueDirection::Longer { Hue::Longer } else { Hue::Shorter };
    Ok(stops_if_faithful(Palette { space, hue, ..Ramp::Stops(stops).into() }, &exact))
}

/// The comma-separated parts up to the closing bracket.
fn arguments(text: &str) -> Result<Vec<&str>, String> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (i, byte) in text.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' | b')' if depth == 0 => {
                parts.push(text[start..i].trim());
                start = i + 1;
                if byte == b')' {
                    return Ok(parts);
                }
            }
            _ => {}
        }
    }
    Err("the gradient's closing bracket is missing".into())
}

fn is_angle(word: &str) -> bool {
    let units = ["deg", "grad", "rad", "turn"];
    word == "0" || units.iter().any(|unit| word.strip_suffix(unit).is_some_and(|number| number.parse::<f64>().is_ok()))
}

fn parse_marks(argument: &str, marks: &mut Vec<Mark>) -> Result<(), String> {
    let (length, color) = color::parse_color_prefix(argument).map_or((0, None), |(end, color)| (end, Some(color)));
    let position = |word: &str| {
        let percent = if word == "0" { Some(word) } else { word.strip_suffix('%') };
        percent.and_then(|number| number.parse::<f64>().ok()).filter(|number| number.abs() < 1e9).map(|n| n / 100.0)
    };
    let positions: Option<Vec<f64>> = argument[length..].split_whitespace().map(position).collect();
    match (color, positions.as_deref()) {
        (Some(_), Some([])) => marks.push(Mark { color, at: None }),
        (Some(_), Some(positions @ [_, _])) | (_, Some(positions @ [_])) => {
            marks.extend(positions.iter().map(|&at| Mark { color, at: Some(at) }));
        }
        _ => return Err(format!("expected a colour and up to two percentages, but found \"{argument:.40}\"")),
    }
    Ok(())
}

fn interpolation(header: &str, marks: &[Mark]) -> Result<(ColorSpaceTag, HueDirection), String> {
    let mut words = header.split_whitespace().skip_while(|&word| word != "in").skip(1);
    // Browsers blend the colours that CSS has always had in sRGB, and newer ones in OKLab.
    let is_legacy = |color: DynamicColor| {
        color.flags.named() && matches!(color.cs, ColorSpaceTag::Srgb | ColorSpaceTag::Hsl | ColorSpaceTag::Hwb)
    };
    let space = match words.next() {
        Some(name) => name.parse().map_err(|_| format!("\"{name:.40}\" is not a CSS colour space"))?,
        None if marks.iter().filter_map(|mark| mark.color).all(is_legacy) => ColorSpaceTag::Srgb,
        None => ColorSpaceTag::Oklab,
    };
    let way = match words.next() {
        Some("longer") => HueDirection::Longer,
        Some("increasing") => HueDirection::Increasing,
        Some("decreasing") => HueDirection::Decreasing,
        _ => HueDirection::Shorter,
    };
    Ok((space, way))
}

struct Placed {
    color: DynamicColor,
    at: f64,
    /// Where this colour is half mixed with the next.
    hint: Option<f64>,
}

/// Gives every stop a position: the ends default to 0 and 1, none goes backwards, and the rest are spread.
fn place(marks: &[Mark]) -> Vec<Placed> {
    let mut stops: Vec<Placed> = Vec::new();
    let (mut furthest, mut anchor) = (f64::NEG_INFINITY, 0);
    for (i, mark) in marks.iter().enumerate() {
        let at = mark.at.or((i == 0).then_some(0.0)).or((i == marks.len() - 1).then_some(1.0));
        furthest = furthest.max(at.unwrap_or(furthest));
        match (mark.color, stops.last_mut()) {
            (Some(color), _) => stops.push(Placed { color, at: furthest, hint: None }),
            (None, Some(last)) => last.hint = Some(furthest),
            (None, None) => {}
        }
        if at.is_some() && mark.color.is_some() {
            let (run, start) = (stops.len() - anchor, stops[anchor].at);
            for (i, stop) in stops[anchor..].iter_mut().enumerate().skip(1) {
                stop.at = start + (furthest - start) * spread(i, run);
            }
            anchor = stops.len() - 1;
        }
    }
    stops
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

pub fn write(palette: &Palette, _: &str) -> Vec<u8> {
    let percent = |at: f64| format!("{}%", (at * 1e6).round() / 1e4);
    let listed = |stops: &[Stop]| stops.iter().map(|stop| format!("{} {}", stop.color, percent(stop.at))).collect();
    let (space, parts): (_, Vec<String>) = match &palette.ramp {
        Ramp::Colors(colors) => {
            // Each edge falls between two of the table's entries.
            let edge = |band: usize| percent(tidy(((band * 256).div_ceil(colors.len()) as f64 - 0.5) / 255.0));
            ("", colors.iter().enumerate().map(|(i, color)| format!("{color} {} {}", edge(i), edge(i + 1))).collect())
        }
        Ramp::Stops(stops) if stops.len() > 1 && stops.iter().all(Stop::is_plain) => {
            let space = match (palette.space, palette.hue) {
                (Space::Srgb, _) => "",
                (Space::Linear, _) => " in srgb-linear",
                (Space::Oklab, _) => " in oklab",
                (Space::Oklch, Hue::Shorter) => " in oklch",
                (Space::Oklch, Hue::Longer) => " in oklch longer hue",
            };
            (space, listed(stops))
        }
        // CSS has no such eases, so the table is traced with straight lines.
        Ramp::Stops(_) => ("", listed(&trace(&palette.table(), |a, b| a.levels_from(b) <= 1))),
    };
    format!("{OPENING}90deg{space}, {})\n", parts.join(", ")).into_bytes()
}
