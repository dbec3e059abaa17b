use std::fmt;
use std::rc::Rc;

/// In the order in which one converts to the next by itself, but for `Bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Plane,
    Volume,
    Cube,
    /// One that can be written to.
    Image,
}

#[derive(Debug)]
pub struct Struct {
    pub name: Rc<str>,
    pub wgsl: String,
    pub fields: Vec<(Rc<str>, Type)>,
    pub words: usize,
    pub depth: usize,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.wgsl == other.wgsl
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Numeric(Numeric),
    /// A length of 0 is still to be told by its value.
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    /// It is the number of one of the shader's samplers, so that it can go wherever a number can.
    Sampler(Shape),
}

impl Scalar {
    pub fn vector(self, rows: usize) -> Numeric {
        Numeric { scalar: self, rows, columns: 1 }
    }

    pub fn converts_to(self, other: Self) -> bool {
        self == other || self != Self::Bool && self < other
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }
}

impl Numeric {
    pub fn count(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn wgsl(self) -> String {
        let scalar = ["bool", "i32", "u32", "f32"][self.scalar as usize];
        match (self.columns, self.rows) {
            (1, 1) => scalar.into(),
            (1, rows) => format!("vec{rows}<{scalar}>"),
            (columns, rows) => format!("mat{columns}x{rows}f"),
        }
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        scalar.vector(1).into()
    }
}

impl Type {
    pub fn built_in(name: &str) -> Option<Self> {
        let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| usize::from(digit - b'0'));
        let matrix =
            |columns, rows| Some(Numeric { scalar: Scalar::Float, rows: size(rows)?, columns: size(columns)? }.into());
        Some(match *name.as_bytes() {
            [b'v', b'e', b'c', rows] | [b'd', b'v', b'e', b'c', rows] => Scalar::Float.vector(size(rows)?).into(),
            [b'i', b'v', b'e', b'c', rows] => Scalar::Int.vector(size(rows)?).into(),
            [b'u', b'v', b'e', b'c', rows] => Scalar::Uint.vector(size(rows)?).into(),
            [b'b', b'v', b'e', b'c', rows] => Scalar::Bool.vector(size(rows)?).into(),
            [b'm', b'a', b't', side] => matrix(side, side)?,
            [b'm', b'a', b't', columns, b'x', rows] => matrix(columns, rows)?,
            _ => match name {
                "void" => Self::Void,
                "bool" => Scalar::Bool.into(),
                "int" => Scalar::Int.into(),
                "uint" => Scalar::Uint.into(),
                "float" | "double" => Scalar::Float.into(),
                "sampler1D" => Self::Sampler(Shape::Line),
                "sampler2D" | "sampler2DRect" => Self::Sampler(Shape::Plane),
                "sampler3D" => Self::Sampler(Shape::Volume),
                "samplerCube" => Self::Sampler(Shape::Cube),
                "image2D" | "iimage2D" | "uimage2D" => Self::Sampler(Shape::Image),
                _ => return None,
            },
        })
    }

    pub fn numeric(&self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = *self { Some(numeric) } else { None }
    }

    /// A scalar's or a vector's.
    pub fn vector(&self) -> Option<Numeric> {
        self.numeric().filter(|numeric| !numeric.is_matrix())
    }

    /// Whether a value of it can stand where the other is wanted.
    pub fn converts_to(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numeric(own), Self::Numeric(other)) => {
                own.of(other.scalar) == *other && own.scalar.converts_to(other.scalar)
            }
            (Self::Sampler(_), Self::Sampler(_)) => true,
            _ => self == other,
        }
    }

    pub fn words(&self) -> usize {
        match self {
            Self::Numeric(numeric) => numeric.count(),
            Self::Array(element, length) => element.words().saturating_mul(*length),
            Self::Struct(found) => found.words,
            Self::Void | Self::Sampler(_) => 1,
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => 1 + element.depth(),
            Self::Struct(found) => found.depth,
            _ => 0,
        }
    }

    pub fn wgsl(&self) -> String {
        match self {
            Self::Numeric(numeric) => numeric.wgsl(),
            Self::Array(element, length) => format!("array<{}, {length}>", element.wgsl()),
            Self::Struct(found) => found.wgsl.clone(),
            Self::Void | Self::Sampler(_) => "i32".into(),
        }
    }
}

/// As GLSL has it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Void => f.write_str("void"),
            Self::Numeric(Numeric { scalar, rows: 1, .. }) => {
                f.write_str(["bool", "int", "uint", "float"][scalar as usize])
            }
            Self::Numeric(Numeric { scalar, rows, columns: 1 }) => {
                write!(f, "{}vec{rows}", ["b", "i", "u", ""][scalar as usize])
            }
            Self::Numeric(Numeric { rows, columns, .. }) if rows == columns => write!(f, "mat{rows}"),
            Self::Numeric(Numeric { rows, columns, .. }) => write!(f, "mat{columns}x{rows}"),
            Self::Array(ref element, length) => write!(f, "{element}[{length}]"),
            Self::Struct(ref found) => write!(f, "{:.40}", found.name),
            Self::Sampler(shape) => {
                f.write_str(["sampler1D", "sampler2D", "sampler3D", "samplerCube", "image2D"][shape as usize])
            }
        }
    }
}
