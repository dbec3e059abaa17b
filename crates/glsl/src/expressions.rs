//! Reads expressions.

use crate::Result;
use crate::lex::{Kind, Token, whole_number};
use crate::operators::precedence;
use crate::translator::{Symbol, Translator};
use crate::types::{Scalar, Type};
use crate::value::Value;

/// In bytes of WGSL. A side that is this short and has no effects is cheaper to work out than to branch around.
const SHORT: usize = 240;

/// One side of `?:`, `&&` or `||`.
struct Side {
    value: Value,
    text: String,
    is_harmless: bool,
}

fn number(token: &Token) -> Option<Value> {
    let text = token.text.to_ascii_lowercase();
    if !text.starts_with("0x") && text.contains(['.', 'e', 'f']) {
        let number: f32 = text.trim_end_matches('f').trim_end_matches('l').parse().ok()?;
        return Some(Value::scalar(Scalar::Float, number.min(f32::MAX).into()));
    }
    Some(match text.strip_suffix('u') {
        Some(digits) => Value::scalar(Scalar::Uint, whole_number(digits)?.into()),
        None => Value::scalar(Scalar::Int, (whole_number(&text)? as i32).into()),
    })
}

impl Translator<'_> {
    /// With commas.
    pub fn expression(&mut self) -> Result<Value> {
        let mut value = self.assignment()?;
        while self.skip(",") {
            value = self.assignment()?;
        }
        Ok(value)
    }

    pub fn assignment(&mut self) -> Result<Value> {
        self.nested(|this| {
            let left = this.conditional()?;
            let operator =
                this.ahead(0).text.strip_suffix('=').filter(|start| start.is_empty() || !"=!<>".contains(start));
            let Some(operator) = operator.map(String::from) else { return Ok(left) };
            let (at, mut right) = (this.take(), this.assignment()?);
            if !operator.is_empty() {
                right = this.binary(&operator, &left, &right, &at)?;
            }
            this.store(&left, &right, &at)
        })
    }

    pub fn truth(&mut self, value: &Value, at: &Token) -> Result<Value> {
        let wrong = || at.error(format!("a condition is one `bool`, such as `x > 0.0`, and not `{}`", value.ty));
        (value.ty == Scalar::Bool.into()).then(|| value.clone()).ok_or_else(wrong)
    }

    fn side(&mut self, read: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Side> {
        let effects = self.effects;
        let (value, text) = self.aside(read)?;
        Ok(Side { is_harmless: effects == self.effects && text.len() <= SHORT, value, text })
    }

    fn conditional(&mut self) -> Result<Value> {
        let condition = self.operation(1)?;
        if !self.sees("?") {
            return Ok(condition);
        }
        let at = self.take();
        let (condition, one) = (self.truth(&condition, &at)?, self.side(Self::expression)?);
        self.expect(":")?;
        let other = self.side(Self::assignment)?;
        self.choose(&condition, [one, other], &at)
    }

    fn choose(&mut self, condition: &Value, sides: [Side; 2], at: &Token) -> Result<Value> {
        let ty = sides[usize::from(sides[0].value.ty.converts_to(&sides[1].value.ty))].value.ty.clone();
        let chosen = condition.known.as_ref().map(|known| &sides[usize::from(known[0] == 0.0)]);
        let known = chosen.filter(|side| side.value.ty == ty).and_then(|side| side.value.known.clone());
        if let Some(side) = chosen.filter(|_| condition.is_literal() && ty != Type::Void) {
            self.paste(&side.text);
            return self.converted(&side.value, &ty, at);
        }
        if ty.vector().is_some() && sides.iter().all(|side| side.is_harmless) {
            sides.iter().for_each(|side| self.paste(&side.text));
            let (one, other) = (self.converted(&sides[0].value, &ty, at)?, self.converted(&sides[1].value, &ty, at)?);
            let text = format!("select({}, {}, {})", other.text(), one.text(), condition.text());
            return Ok(Value { known, ..self.compute(ty, text) });
        }
        let result = self.local("", &ty);
        for (opening, side) in [format!("if ({}) {{", condition.text()), "} else {".into()].into_iter().zip(sides) {
            self.emit(opening);
            self.paste(&side.text);
            if ty != Type::Void {
                self.store(&result, &side.value, at)?;
            }
        }
        self.emit("}");
        Ok(Value { known, ..self.fixed(result) })
    }

    /// Binary operators that bind at `least` this tightly.
    fn operation(&mut self, least: u8) -> Result<Value> {
        let mut left = self.prefixed()?;
        while let Some(rank) = precedence(&self.ahead(0).text).filter(|&rank| rank >= least) {
            let at = self.take();
            self.check_size()?;
            left = match &*at.text {
                "&&" | "||" => {
                    let (left, right) = (self.truth(&left, &at)?, self.side(|this| this.operation(rank + 1))?);
                    self.truth(&right.value, &at)?;
                    let settled = Side {
                        value: Value::scalar(Scalar::Bool, at.is("||").into()),
                        text: String::new(),
                        is_harmless: true,
                    };
                    self.choose(&left, if at.is("&&") { [right, settled] } else { [settled, right] }, &at)?
                }
                operator => {
                    let right = self.operation(rank + 1)?;
                    self.binary(operator, &left, &right, &at)?
                }
            };
        }
        Ok(left)
    }

    /// Adds or takes one, and returns the result.
    fn step(&mut self, place: &Value, at: &Token) -> Result<Value> {
        let result = self.binary(&at.text[1..], place, &Value::scalar(Scalar::Int, 1.0), at)?;
        self.store(place, &result, at)
    }

    fn prefixed(&mut self) -> Result<Value> {
        if !matches!(&*self.ahead(0).text, "+" | "-" | "!" | "~" | "++" | "--") {
            return self.postfixed();
        }
        let (at, value) = (self.take(), self.nested(Self::prefixed)?);
        if at.text.len() == 2 { self.step(&value, &at) } else { self.unary(&at, &value) }
    }

    fn postfixed(&mut self) -> Result<Value> {
        let mut value = self.primary()?;
        while matches!(&*self.ahead(0).text, "[" | "." | "++" | "--") {
            let at = self.take();
            self.check_size()?;
            value = match &*at.text {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    self.index(&value, &index, &at)?
                }
                "." if self.sees("length") && self.ahead(1).is("(") => {
                    ["length", "(", ")"].into_iter().try_for_each(|text| self.expect(text))?;
                    let length = match value.ty {
                        Type::Array(_, length) => length,
                        Type::Numeric(numeric) if numeric.is_matrix() => numeric.columns,
                        _ => value.ty.vector().ok_or_else(|| at.error(format!("`{}` has no length", value.ty)))?.rows,
                    };
                    Value::scalar(Scalar::Int, length as f64)
                }
                "." => {
                    let name = self.name()?;
                    self.member(&value, &name)?
                }
                _ => {
                    let before = self.fixed(value.clone());
                    self.step(&value, &at)?;
                    before
                }
            };
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Value> {
        let token = self.ahead(0).clone();
        match (token.kind, &*token.text) {
            (Kind::Number, text) => {
                number(&self.take()).ok_or_else(|| token.error(format!("`{text:.40}` is not a number")))
            }
            (Kind::Word, "true" | "false") => Ok(Value::scalar(Scalar::Bool, self.take().is("true").into())),
            (Kind::Word, _) if self.sees_type() => {
                let (ty, arguments) = (self.type_specifier()?, self.arguments()?);
                self.construct(&ty, &arguments, &token)
            }
            (Kind::Word, _) if self.ahead(1).is("(") => {
                self.take();
                let arguments = self.arguments()?;
                self.call(&token, &arguments)
            }
            (Kind::Word, name) => match self.find(name).cloned() {
                Some(Symbol::Value(value, shared)) => {
                    self.take();
                    self.body.uses.extend(shared);
                    Ok(value)
                }
                _ => Err(self.undefined(&token, &[])),
            },
            (_, "(") => {
                self.take();
                let value = self.expression()?;
                self.expect(")").map(|()| value)
            }
            _ => Err(self.unexpected("a value")),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Value>> {
        let mut arguments = Vec::new();
        self.expect("(")?;
        if self.sees("void") && self.ahead(1).is(")") {
            self.take();
        }
        while !self.skip(")") {
            if !arguments.is_empty() && !self.skip(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }
}
