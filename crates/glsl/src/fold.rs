//! Arithmetic on values that are known beforehand, as the lengths of arrays must be. Each is held as an `f64`.

use crate::types::Scalar;

/// Nothing, for a division by zero.
pub fn whole(operator: &str, a: i64, b: i64) -> Option<i64> {
    Some(match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a << (b & 31),
        ">>" => a >> (b & 31),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        _ => compare(operator, a as f64, b as f64)?.into(),
    })
}

fn compare(operator: &str, a: f64, b: f64) -> Option<bool> {
    Some(match operator {
        "<" => a < b,
        ">" => a > b,
        "<=" => a <= b,
        ">=" => a >= b,
        "==" => a == b,
        "!=" | "^^" => a != b,
        "&&" => a != 0.0 && b != 0.0,
        "||" => a != 0.0 || b != 0.0,
        _ => return None,
    })
}

fn wrapped(scalar: Scalar, number: i64) -> f64 {
    if scalar == Scalar::Int { (number as i32).into() } else { (number as u32).into() }
}

/// WGSL has no way to write the others.
fn finite(number: f32) -> Option<f64> {
    number.is_finite().then_some(number.into())
}

pub fn binary(operator: &str, scalar: Scalar, a: f64, b: f64) -> Option<f64> {
    match (scalar, operator) {
        (Scalar::Float, "+") => finite(a as f32 + b as f32),
        (Scalar::Float, "-") => finite(a as f32 - b as f32),
        (Scalar::Float, "*") => finite(a as f32 * b as f32),
        (Scalar::Float, "/") => finite(a as f32 / b as f32),
        (Scalar::Float, _) => compare(operator, a, b).map(f64::from),
        _ => whole(operator, a as i64, b as i64).map(|number| wrapped(scalar, number)),
    }
}

pub fn unary(operator: &str, scalar: Scalar, a: f64) -> f64 {
    match (operator, scalar) {
        ("!", _) => 1.0 - a,
        ("~", _) => wrapped(scalar, !(a as i64)),
        (_, Scalar::Float) => -a,
        _ => wrapped(scalar, -(a as i64)),
    }
}

pub fn convert(number: f64, from: Scalar, to: Scalar) -> f64 {
    match (from, to) {
        (_, Scalar::Bool) => (number != 0.0).into(),
        (_, Scalar::Float) => (number as f32).into(),
        (Scalar::Float, Scalar::Int) => (number as i32).into(),
        _ => wrapped(to, number as i64),
    }
}

/// One component of a built-in function. The driver works it out again, so that this only ever gives lengths.
pub fn function(name: &str, arguments: &[f64]) -> Option<f64> {
    let result = match (name, arguments) {
        ("abs", &[x]) => x.abs(),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("trunc", &[x]) => x.trunc(),
        ("round", &[x]) => x.round_ties_even(),
        ("sqrt", &[x]) => x.sqrt(),
        ("exp2", &[x]) => x.exp2(),
        ("log2", &[x]) => x.log2(),
        ("log", &[x]) => x.ln(),
        ("pow", &[x, y]) => x.powf(y),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        _ => return None,
    };
    finite(result as f32)
}
