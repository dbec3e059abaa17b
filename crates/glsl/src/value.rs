//! What an expression comes to.

use crate::types::{Numeric, Scalar, Type};

pub const AXES: [char; 4] = ['x', 'y', 'z', 'w'];

#[derive(Clone, PartialEq)]
pub enum Form {
    /// A constant expression of WGSL's.
    Literal,
    /// A `let`, or a part of one.
    Computed,
    /// A variable or a part of one, which is read only when its value is used.
    Place { swizzle: Vec<usize>, is_writable: bool },
}

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    /// Its WGSL, before any swizzle.
    pub path: String,
    pub form: Form,
    /// Its components, if GLSL counts it as constant.
    pub known: Option<Vec<f64>>,
}

fn literal(scalar: Scalar, number: f64) -> String {
    match scalar {
        Scalar::Bool => (number != 0.0).to_string(),
        Scalar::Uint => format!("{number}u"),
        Scalar::Int if number < 0.0 => format!("i32({number})"),
        Scalar::Int => format!("{}i", number.abs()),
        Scalar::Float if number.is_sign_negative() => format!("({number:?}f)"),
        Scalar::Float => format!("{number:?}f"),
    }
}

impl Value {
    pub fn new(ty: impl Into<Type>, path: String, form: Form) -> Self {
        Self { ty: ty.into(), path, form, known: None }
    }

    pub fn void() -> Self {
        Self::new(Type::Void, String::new(), Form::Computed)
    }

    pub fn variable(ty: impl Into<Type>, path: String, is_writable: bool) -> Self {
        Self::new(ty, path, Form::Place { swizzle: Vec::new(), is_writable })
    }

    pub fn constant(numeric: Numeric, components: Vec<f64>) -> Self {
        let list = components.iter().map(|&number| literal(numeric.scalar, number)).collect::<Vec<_>>().join(", ");
        let path = if numeric.count() == 1 { list } else { format!("{}({list})", numeric.wgsl()) };
        Self { known: Some(components), ..Self::new(numeric, path, Form::Literal) }
    }

    pub fn scalar(scalar: Scalar, number: f64) -> Self {
        Self::constant(scalar.vector(1), vec![number])
    }

    pub fn is_literal(&self) -> bool {
        self.form == Form::Literal
    }

    /// WGSL that reads it now.
    pub fn text(&self) -> String {
        match &self.form {
            Form::Place { swizzle, .. } if !swizzle.is_empty() => {
                format!("{}.{}", self.path, swizzle.iter().map(|&axis| AXES[axis]).collect::<String>())
            }
            _ => self.path.clone(),
        }
    }

    /// A field or an element, by what follows its path. `first` is the place of its first component, if that is known.
    pub fn part(&self, ty: impl Into<Type>, access: &str, first: Option<usize>) -> Self {
        let ty = ty.into();
        let known =
            self.known.as_ref().zip(first).and_then(|(all, first)| Some(all.get(first..first + ty.words())?.to_vec()));
        match (&self.form, ty.numeric(), known) {
            (Form::Literal, Some(numeric), Some(known)) => Self::constant(numeric, known),
            (Form::Literal, ..) if first.is_none() => Self::new(ty, format!("{}{access}", self.path), Form::Computed),
            (Form::Place { swizzle, .. }, _, known) if !swizzle.is_empty() => {
                Self { known, ..Self::variable(ty, format!("{}{access}", self.text()), false) }
            }
            (form, _, known) => Self { known, ..Self::new(ty, format!("{}{access}", self.path), form.clone()) },
        }
    }

    /// Some of a vector's components, which are the axes of a swizzle.
    pub fn swizzled(&self, numeric: Numeric, axes: &[usize]) -> Self {
        let (ty, known) = (
            numeric.scalar.vector(axes.len()),
            self.known.as_ref().map(|all| axes.iter().map(|&axis| all[axis]).collect()),
        );
        let (swizzle, is_writable) = match (&self.form, &known) {
            _ if numeric.count() == 1 => return self.clone(),
            (Form::Literal, Some(known)) => return Self::constant(ty, Vec::clone(known)),
            (Form::Place { swizzle, is_writable }, _) => (&swizzle[..], *is_writable),
            _ => (&[][..], false),
        };
        let swizzle = axes.iter().map(|&axis| swizzle.get(axis).copied().unwrap_or(axis)).collect();
        Self { known, ..Self::new(ty, self.path.clone(), Form::Place { swizzle, is_writable }) }
    }

    /// A matrix's.
    pub fn column(&self, numeric: Numeric, column: usize) -> Self {
        self.part(numeric.scalar.vector(numeric.rows), &format!("[{column}]"), Some(column * numeric.rows))
    }

    /// All of its numbers, a column at a time.
    pub fn components(&self, numeric: Numeric) -> Vec<Self> {
        let vector = numeric.scalar.vector(numeric.rows);
        let columns = (0..numeric.columns)
            .map(|column| if numeric.is_matrix() { self.column(numeric, column) } else { self.clone() });
        columns.flat_map(|column| (0..numeric.rows).map(move |axis| column.swizzled(vector, &[axis]))).collect()
    }
}
