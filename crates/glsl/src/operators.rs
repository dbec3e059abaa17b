//! What the operators do to values.

use crate::lex::Token;
use crate::products::product;
use crate::translator::Translator;
use crate::types::{Numeric, Scalar, Type};
use crate::value::{AXES, Form, Value};
use crate::{Result, fold};

/// Of a binary operator. A higher one binds more tightly.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

impl Translator<'_> {
    pub fn unary(&mut self, operator: &Token, value: &Value) -> Result<Value> {
        let fits = |numeric: &Numeric| match &*operator.text {
            "!" => *numeric == Scalar::Bool.vector(1),
            "~" => numeric.scalar.is_whole(),
            _ => numeric.scalar != Scalar::Bool,
        };
        let wrong = || operator.error(format!("`{}` does not work on `{}`", operator.text, value.ty));
        let numeric = value.ty.numeric().filter(fits).ok_or_else(wrong)?;
        if operator.is("+") {
            return Ok(value.clone());
        }
        let known = value
            .known
            .as_ref()
            .map(|all| all.iter().map(|&a| fold::unary(&operator.text, numeric.scalar, a)).collect());
        Ok(self.outcome(numeric, std::slice::from_ref(value), known, |texts| match (&*operator.text, numeric.scalar) {
            ("-", Scalar::Uint) => format!("0u - {}", texts[0]),
            ("-", _) if numeric.is_matrix() => format!("{} * -1f", texts[0]),
            (operator, _) => format!("{operator}{}", texts[0]),
        }))
    }

    /// Any but `&&` and `||`, which may not read their right side.
    pub fn binary(&mut self, operator: &str, left: &Value, right: &Value, at: &Token) -> Result<Value> {
        let result = match operator {
            "==" => self.equal(left, right),
            "!=" => {
                self.equal(left, right).map(|equal| self.by_component("!=", &equal, &Value::scalar(Scalar::Bool, 1.0)))
            }
            _ => left
                .ty
                .numeric()
                .zip(right.ty.numeric())
                .and_then(|shapes| self.arithmetic(operator, [left, right], shapes)),
        };
        result.ok_or_else(|| {
            let hint = match operator {
                "%" => "; for floats there is `mod(x, y)`",
                "<" | ">" | "<=" | ">=" => "; for vectors there are `lessThan` and its kin",
                _ => "",
            };
            at.error(format!("`{operator}` does not work on `{}` and `{}`{hint}", left.ty, right.ty))
        })
    }

    fn arithmetic(&mut self, operator: &str, [left, right]: [&Value; 2], (a, b): (Numeric, Numeric)) -> Option<Value> {
        let (scalar, is_shift) = (a.scalar.max(b.scalar), matches!(operator, "<<" | ">>"));
        let fits = match operator {
            "^^" => scalar == Scalar::Bool && a.count() * b.count() == 1,
            _ if a.scalar.min(b.scalar) == Scalar::Bool => false,
            "<" | ">" | "<=" | ">=" => a.count() * b.count() == 1,
            "+" | "-" | "*" | "/" => true,
            _ => scalar.is_whole(),
        };
        fits.then_some(())?;
        let left = self.cast(left, if is_shift { a.scalar } else { scalar });
        let right = self.cast(right, if is_shift { Scalar::Uint } else { scalar });
        if operator == "*" && (a.is_matrix() || b.is_matrix()) {
            let result = match (a.count(), b.count()) {
                (1, _) => b,
                (_, 1) => a,
                _ if !a.is_matrix() => (a.rows == b.rows).then_some(scalar.vector(b.columns))?,
                _ => (a.columns == b.rows).then_some(Numeric { scalar, rows: a.rows, columns: b.columns })?,
            };
            return Some(
                self.outcome(result, &[left, right], None, |texts| product(&texts[0], &texts[1], [a, b, result])),
            );
        }
        let shape = if a.count() == 1 { b } else { a };
        (a.count().min(b.count()) == 1 || a.of(scalar) == b.of(scalar)).then_some(())?;
        Some(match shape.is_matrix() {
            true => self.by_column(operator, &left, &right, shape),
            false => self.by_component(operator, &left, &right),
        })
    }

    /// Each is a matrix of that shape, or a float.
    pub fn by_column(&mut self, operator: &str, left: &Value, right: &Value, shape: Numeric) -> Value {
        let side =
            |value: &Value, column| if value.ty == shape.into() { value.column(shape, column) } else { value.clone() };
        let columns: Vec<_> =
            (0..shape.columns).map(|at| self.by_component(operator, &side(left, at), &side(right, at))).collect();
        self.join(shape, &columns)
    }

    /// They are scalars or vectors that go together.
    pub fn by_component(&mut self, operator: &str, left: &Value, right: &Value) -> Value {
        let (scalar, rows) =
            (left.ty.numeric().map_or(Scalar::Float, |left| left.scalar), left.ty.words().max(right.ty.words()));
        let (left, mut right) = (self.spread(left, rows), self.spread(right, rows));
        let pairs = left.known.as_ref().zip(right.known.as_ref()).map(|(left, right)| left.iter().zip(right));
        let known = pairs.and_then(|pairs| pairs.map(|(&a, &b)| fold::binary(operator, scalar, a, b)).collect());
        let is_refused = |&b: &f64| match operator {
            "/" | "%" => b == 0.0,
            "<<" | ">>" => b >= 32.0,
            _ => false,
        };
        if right.known.as_ref().is_some_and(|all| all.iter().any(is_refused)) {
            right = Value::new(right.ty.clone(), self.hidden(&right), Form::Computed);
        }
        let is_test = matches!(precedence(operator), Some(7 | 8));
        let written = match operator {
            "^^" => "!=",
            "&&" | "||" => &operator[1..],
            other => other,
        };
        let result = if is_test { Scalar::Bool } else { scalar }.vector(rows);
        self.outcome(result, &[left, right], known, |texts| format!("({} {written} {})", texts[0], texts[1]))
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Option<Value> {
        (left.ty.converts_to(&right.ty) || right.ty.converts_to(&left.ty)).then_some(())?;
        let parts = |value: &Value| -> Option<Vec<Value>> {
            Some(match &value.ty {
                Type::Numeric(numeric) => value.components(*numeric),
                Type::Array(element, length) => {
                    (0..*length).map(|at| value.part(Type::clone(element), &format!("[{at}]"), None)).collect()
                }
                Type::Struct(found) => found
                    .fields
                    .iter()
                    .zip(0..)
                    .map(|((_, ty), at)| value.part(ty.clone(), &format!(".f{at}"), None))
                    .collect(),
                Type::Void | Type::Sampler(_) => return None,
            })
        };
        if let Some((a, b)) = left.ty.numeric().zip(right.ty.numeric()).filter(|(a, _)| a.count() == 1) {
            let [left, right] = [left, right].map(|side| self.cast(side, a.scalar.max(b.scalar)));
            return Some(self.by_component("==", &left, &right));
        }
        let [left, right] = [left, right].map(|side| match side.ty.numeric() {
            Some(_) => side.clone(),
            None => self.compute(side.ty.clone(), side.text()),
        });
        parts(&left)?.iter().zip(parts(&right)?).try_fold(Value::scalar(Scalar::Bool, 1.0), |all, (left, right)| {
            let equal = self.equal(left, &right)?;
            Some(self.by_component("&&", &all, &equal))
        })
    }

    /// Returns the value that was stored.
    pub fn store(&mut self, place: &Value, value: &Value, at: &Token) -> Result<Value> {
        let Form::Place { swizzle, is_writable: true } = &place.form else {
            return Err(at.error("this cannot be changed; only a variable that is neither `const` nor `uniform` can"));
        };
        let value = self.converted(value, &place.ty, at)?;
        let value = Value { known: None, ..self.compute(value.ty.clone(), value.text()) };
        self.effects += 1;
        match swizzle[..] {
            [] | [_] => self.emit(format_args!("{} = {};", place.text(), value.path)),
            _ => swizzle.iter().zip(AXES).for_each(|(&to, from)| {
                self.emit(format_args!("{}.{} = {}.{from};", place.path, AXES[to], value.path))
            }),
        }
        Ok(value)
    }

    pub fn index(&mut self, base: &Value, index: &Value, at: &Token) -> Result<Value> {
        if !index.ty.vector().is_some_and(|index| index.rows == 1 && index.scalar.is_whole()) {
            return Err(at.error(format!("an index is an `int`, and not `{}`", index.ty)));
        }
        let (element, length) = match base.ty {
            Type::Array(ref element, length) => (Type::clone(element), length),
            Type::Numeric(Numeric { scalar, rows, columns: 1 }) if rows > 1 => (scalar.into(), rows),
            Type::Numeric(Numeric { scalar, rows, columns }) if rows > 1 => (scalar.vector(rows).into(), columns),
            _ => return Err(at.error(format!("`{}` has no elements", base.ty))),
        };
        // As in WebGL, an index that is too large gives the last element.
        let known =
            index.known.as_ref().filter(|_| index.is_literal()).map(|known| (known[0] as usize).min(length - 1));
        Ok(match (known, base.ty.vector()) {
            (Some(known), Some(vector)) => base.swizzled(vector, &[known]),
            (Some(known), None) => base.part(element.clone(), &format!("[{known}]"), Some(known * element.words())),
            (None, _) => {
                let index = self.compute(Scalar::Int, format_args!("clamp(i32({}), 0, {})", index.text(), length - 1));
                base.part(element, &format!("[{}]", index.path), None)
            }
        })
    }

    pub fn member(&mut self, base: &Value, name: &Token) -> Result<Value> {
        let missing = || name.error(format!("`{}` has no `.{:.40}`", base.ty, name.text));
        if let Type::Struct(found) = &base.ty {
            let at = found.fields.iter().position(|(field, _)| *field == name.text).ok_or_else(missing)?;
            return Ok(base.part(found.fields[at].1.clone(), &format!(".f{at}"), Some(0)));
        }
        let vector = base.ty.vector().filter(|_| name.text.len() <= 4).ok_or_else(missing)?;
        let axes = |letters: &str| {
            name.text.chars().map(|letter| letters[..vector.rows].find(letter)).collect::<Option<Vec<_>>>()
        };
        let axes = ["xyzw", "rgba", "stpq"].into_iter().find_map(axes).ok_or_else(missing)?;
        Ok(if vector.rows == 1 { self.spread(base, axes.len()) } else { base.swizzled(vector, &axes) })
    }
}
