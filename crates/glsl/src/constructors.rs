//! Conversions, and values that are made of others.

use crate::lex::Token;
use crate::translator::Translator;
use crate::types::{Numeric, Scalar, Type};
use crate::value::{Form, Value};
use crate::{Result, fold};

impl Translator<'_> {
    /// A scalar or a vector, with other components.
    pub fn cast(&mut self, value: &Value, scalar: Scalar) -> Value {
        let Some(from) = value.ty.vector().filter(|from| from.scalar != scalar) else { return value.clone() };
        let known = value
            .known
            .as_ref()
            .map(|all| all.iter().map(|&number| fold::convert(number, from.scalar, scalar)).collect());
        let to = from.of(scalar);
        self.outcome(to, std::slice::from_ref(value), known, |texts| format!("{}({})", to.wgsl(), texts[0]))
    }

    /// A scalar in every component. Anything else stays as it is.
    pub fn spread(&mut self, value: &Value, rows: usize) -> Value {
        match value.ty.vector().filter(|from| from.rows == 1 && rows > 1) {
            Some(from) => self.join(from.scalar.vector(rows), &vec![value.clone(); rows]),
            None => value.clone(),
        }
    }

    /// The conversion that GLSL makes by itself.
    pub fn converted(&mut self, value: &Value, ty: &Type, at: &Token) -> Result<Value> {
        if !value.ty.converts_to(ty) || *ty == Type::Void {
            let hint =
                value.ty.numeric().and(ty.numeric()).map(|_| format!("; `{ty}(…)` converts it")).unwrap_or_default();
            return Err(at.error(format!("`{ty}` is wanted here, and not `{}`{hint}", value.ty)));
        }
        Ok(ty.vector().map_or(value.clone(), |to| self.cast(value, to.scalar)))
    }

    /// From just the right parts.
    pub fn join(&mut self, numeric: Numeric, parts: &[Value]) -> Value {
        let known = parts.iter().map(|part| part.known.clone()).collect::<Option<Vec<_>>>().map(|parts| parts.concat());
        self.outcome(numeric, parts, known, |texts| format!("{}({})", numeric.wgsl(), texts.join(", ")))
    }

    pub fn construct(&mut self, ty: &Type, arguments: &[Value], at: &Token) -> Result<Value> {
        let (ty, wanted) = match ty {
            Type::Numeric(numeric) => return self.construct_numeric(*numeric, arguments, at),
            Type::Array(element, length) => {
                let length = if *length == 0 { arguments.len().max(1) } else { *length };
                (self.array_of(element, length, at)?, vec![Type::clone(element); length])
            }
            Type::Struct(found) => (ty.clone(), found.fields.iter().map(|(_, ty)| ty.clone()).collect()),
            Type::Void | Type::Sampler(_) => return Err(at.error(format!("a `{ty}` cannot be made"))),
        };
        if wanted.len() != arguments.len() {
            return Err(at.error(format!("`{ty}` is made of {} values, and not {}", wanted.len(), arguments.len())));
        }
        let parts: Vec<_> =
            arguments.iter().zip(&wanted).map(|(part, ty)| self.converted(part, ty, at)).collect::<Result<_>>()?;
        let text = format!("{}({})", ty.wgsl(), parts.iter().map(Value::text).collect::<Vec<_>>().join(", "));
        Ok(if parts.iter().all(Value::is_literal) {
            Value::new(ty, text, Form::Literal)
        } else {
            self.compute(ty, text)
        })
    }

    fn construct_numeric(&mut self, to: Numeric, arguments: &[Value], at: &Token) -> Result<Value> {
        let shape = |argument: &Value| {
            argument.ty.numeric().ok_or_else(|| at.error(format!("`{}` has no numbers to give", argument.ty)))
        };
        let shapes: Vec<_> = arguments.iter().map(shape).collect::<Result<_>>()?;
        let cells = (0..to.columns).flat_map(|column| (0..to.rows).map(move |row| (column, row)));
        let parts: Vec<_> = match (arguments, &shapes[..]) {
            ([only], &[from]) if from.of(to.scalar) == to || from.count() == 1 && !to.is_matrix() => {
                let cast = self.cast(only, to.scalar);
                let spread = self.spread(&cast, to.rows);
                return Ok(self.fixed(spread));
            }
            ([only], &[from]) if from.count() == 1 => cells
                .map(|(column, row)| if column == row { only.clone() } else { Value::scalar(Scalar::Float, 0.0) })
                .collect(),
            ([only], &[from]) if from.is_matrix() && to.is_matrix() => {
                let own = only.components(from);
                let cell = |(column, row)| match column < from.columns && row < from.rows {
                    true => Value::clone(&own[column * from.rows + row]),
                    false => Value::scalar(Scalar::Float, (column == row).into()),
                };
                cells.map(cell).collect()
            }
            _ => {
                let count: usize = shapes.iter().map(|shape| shape.count()).sum();
                if count < to.count() || shapes.last().is_some_and(|last| count - last.count() >= to.count()) {
                    return Err(at.error(format!(
                        "`{}` is made of {} numbers, and not {count}",
                        Type::from(to),
                        to.count()
                    )));
                }
                arguments
                    .iter()
                    .zip(shapes)
                    .flat_map(|(argument, shape)| argument.components(shape))
                    .take(to.count())
                    .collect()
            }
        };
        let parts: Vec<_> = parts.iter().map(|part| self.cast(part, to.scalar)).collect();
        Ok(self.join(to, &parts))
    }
}
