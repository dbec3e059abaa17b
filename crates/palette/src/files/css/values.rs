//! Colours and positions, with `color-mix()` and `calc()` worked out.

use color::{ColorSpaceTag, DynamicColor, HueDirection};

use super::syntax::{Text, Value, split};
use crate::color::parse_css;

const MATH: [&str; 5] = ["calc", "", "min", "max", "clamp"];

pub fn is_quantity(value: &Value) -> bool {
    matches!(value, Value::Number(..)) || matches!(value, Value::Call { name, .. } if MATH.contains(&&**name))
}

/// How many pixels a unit of length is, at the usual font size.
pub fn pixels(unit: &str) -> Option<f64> {
    let known = [("px", 1.0), ("em", 16.0), ("rem", 16.0), ("pt", 96.0 / 72.0), ("pc", 16.0), ("in", 96.0)];
    known
        .into_iter()
        .chain([("cm", 96.0 / 2.54), ("mm", 96.0 / 25.4)])
        .find(|(name, _)| *name == unit)
        .map(|(_, size)| size)
}

/// The share of a whole turn that a unit of angle is.
pub fn turns(unit: &str) -> Option<f64> {
    let known = [("deg", 360.0), ("grad", 400.0), ("rad", std::f64::consts::TAU), ("turn", 1.0)];
    known.into_iter().find(|(name, _)| *name == unit).map(|(_, whole)| 1.0 / whole)
}

/// A position as a share of a gradient that is `length` pixels long.
pub fn share(value: &Value, length: f64) -> Result<f64, String> {
    let scale = |unit: &str| match unit {
        "" => Some(1.0),
        "%" | "vw" | "vh" => Some(0.01),
        _ => turns(unit).or(pixels(unit).map(|size| size / length)),
    };
    let is_bare = matches!(value, Value::Number(number, unit) if unit.is_empty() && *number != 0.0);
    let share = evaluate(value, &scale).filter(|share| share.abs() < 1e7 && !is_bare);
    share.ok_or_else(|| {
        format!("\"{:.40}\" is not a position, such as 40% or 80px", Text(std::slice::from_ref(value)).to_string())
    })
}

fn evaluate(value: &Value, scale: &dyn Fn(&str) -> Option<f64>) -> Option<f64> {
    let Value::Call { name, arguments, .. } = value else {
        return if let Value::Number(number, unit) = value { Some(number * scale(unit)?) } else { None };
    };
    let sums: Vec<f64> = split(arguments, ',').map(|terms| sum(terms, scale)).collect::<Option<_>>()?;
    match (&**name, &sums[..]) {
        ("calc" | "", &[only]) => Some(only),
        ("min", _) => sums.into_iter().reduce(f64::min),
        ("max", _) => sums.into_iter().reduce(f64::max),
        ("clamp", &[least, wanted, most]) => Some(wanted.min(most).max(least)),
        _ => None,
    }
}

fn sum(terms: &[Value], scale: &dyn Fn(&str) -> Option<f64>) -> Option<f64> {
    let (first, rest) = terms.split_first()?;
    let (mut total, mut product) = (0.0, evaluate(first, scale)?);
    for step in rest.chunks(2) {
        let [Value::Sign(sign), operand] = step else { return None };
        match (sign, evaluate(operand, scale)?) {
            ('*', operand) => product *= operand,
            ('/', operand) => product /= operand,
            ('+', operand) => (total, product) = (total + product, operand),
            ('-', operand) => (total, product) = (total + product, -operand),
            _ => return None,
        }
    }
    Some(total + product)
}

/// The unit of the first number that has one.
fn unit_in(value: &Value) -> Option<&str> {
    match value {
        Value::Number(_, unit) if !unit.is_empty() => Some(unit),
        Value::Call { arguments, .. } => arguments.iter().find_map(unit_in),
        _ => None,
    }
}

pub fn color(value: &Value) -> Result<DynamicColor, String> {
    let text = match value {
        Value::Call { name, arguments, .. } if name == "color-mix" => return mix(arguments),
        Value::Call { name, arguments, .. } if name == "light-dark" && !arguments.is_empty() => {
            return color(&arguments[0]);
        }
        Value::Call { name, arguments, .. } => {
            let worked_out = |argument: &Value| {
                let unit = unit_in(argument).unwrap_or_default();
                let number = evaluate(argument, &|other| (other.is_empty() || other == unit).then_some(1.0));
                number.map_or(argument.clone(), |number| Value::Number(number, unit.into()))
            };
            format!("{name}({})", Text(&arguments.iter().map(worked_out).collect::<Vec<_>>()))
        }
        _ => Text(std::slice::from_ref(value)).to_string(),
    };
    parse_css(&text).ok_or_else(|| format!("\"{text:.40}\" is not a colour that demolab can read"))
}

/// The space after `in`, if there is one, and the way round its hue.
pub fn interpolation(values: &[Value]) -> Result<(Option<ColorSpaceTag>, HueDirection), String> {
    let mut words = values.iter().filter_map(Value::word).skip_while(|&word| word != "in").skip(1);
    let space = words.next().map(|name| match name {
        "hsl" => Ok(ColorSpaceTag::Hsl),
        "hwb" => Ok(ColorSpaceTag::Hwb),
        "rec2020" => Ok(ColorSpaceTag::Rec2020),
        _ => name.parse().map_err(|_| format!("\"{name:.40}\" is not a CSS colour space")),
    });
    let way = match words.next() {
        Some("longer") => HueDirection::Longer,
        Some("increasing") => HueDirection::Increasing,
        Some("decreasing") => HueDirection::Decreasing,
        _ => HueDirection::Shorter,
    };
    Ok((space.transpose()?, way))
}

/// As CSS Color 5 has it: shares that add up to less than the whole leave the mix that much clearer.
fn mix(arguments: &[Value]) -> Result<DynamicColor, String> {
    const WRONG: &str = "color-mix() needs two colours, each with a percentage or none";
    let mut parts = split(arguments, ',').peekable();
    let (space, way) =
        interpolation(parts.next_if(|part| part.first().and_then(Value::word) == Some("in")).unwrap_or_default())?;
    let part = |part: &[Value]| match part {
        [only] => Ok((color(only)?, None)),
        [amount, tint] | [tint, amount] if is_quantity(amount) => Ok((color(tint)?, Some(share(amount, 1.0)?))),
        _ => Err(WRONG.to_owned()),
    };
    let [(from, from_share), (to, to_share)] = parts.map(part).collect::<Result<Vec<_>, _>>()?[..] else {
        return Err(WRONG.into());
    };
    let from_share = from_share.unwrap_or(1.0 - to_share.unwrap_or(0.5));
    let to_share = to_share.unwrap_or(1.0 - from_share);
    let total = from_share + to_share;
    if from_share.min(to_share) < 0.0 || total <= 0.0 {
        return Err(WRONG.into());
    }
    let mut mixed = from.interpolate(to, space.unwrap_or(ColorSpaceTag::Oklab), way).eval((to_share / total) as f32);
    mixed.flags.discard_name();
    Ok(mixed.multiply_alpha(total.min(1.0) as f32))
}
