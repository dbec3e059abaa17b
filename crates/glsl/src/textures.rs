//! GLSL's functions on textures. Whatever its shape, each sampler has a 2D texture behind it.

use crate::lex::Token;
use crate::translator::Translator;
use crate::types::{Scalar, Shape, Type};
use crate::value::Value;

const PANORAMA: &str =
    "(d: vec3f) -> vec2f { return vec2f(atan2(d.x, d.z), 2f * atan2(d.y, length(d.xz))) * 0.15915494 + 0.5; }";
/// How many slices a 3D texture has, and how many texels it is shifted by from each to the next.
const SLICES: f64 = 32.0;
const SLICE_SHIFT: &str = "vec2f(37f, 17f)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lookup {
    Sample,
    Bias,
    Level,
    Gradient,
    Fetch,
    Size,
}

impl Lookup {
    /// Its parameters, its result, and its WGSL for the texture `$t` and the sampler `$s`.
    pub fn parts(self) -> (&'static [&'static str], &'static str, &'static str) {
        match self {
            Self::Sample => (&["a: vec2f"], "vec4f", "textureSample($t, $s, a)"),
            Self::Bias => (&["a: vec2f", "b: f32"], "vec4f", "textureSampleBias($t, $s, a, b)"),
            Self::Level => (&["a: vec2f", "b: f32"], "vec4f", "textureSampleLevel($t, $s, a, b)"),
            Self::Gradient => (&["a: vec2f", "b: vec2f", "c: vec2f"], "vec4f", "textureSampleGrad($t, $s, a, b, c)"),
            Self::Fetch => (
                &["a: vec2i", "b: i32"],
                "vec4f",
                "select(vec4f(), textureLoad($t, a, b), all(vec2u(a) < textureDimensions($t, b)))",
            ),
            Self::Size => (&["a: i32"], "vec2i", "vec2i(textureDimensions($t, a))"),
        }
    }

    /// With no sampler, it is the function that takes the sampler's number first.
    pub fn function(self, sampler: Option<usize>) -> String {
        format!("glsl_{self:?}{}", sampler.map_or(String::new(), |number| number.to_string()))
    }
}

impl Translator<'_> {
    fn look_up(&mut self, lookup: Lookup, sampler: &Value, arguments: &[String]) -> Value {
        let known = sampler.known.as_ref().map(|known| known[0] as usize);
        let arguments = known.is_none().then(|| sampler.text()).into_iter().chain(arguments.iter().cloned());
        let call = format!("{}({})", lookup.function(known), arguments.collect::<Vec<_>>().join(", "));
        self.body.lookups.insert((lookup, known));
        self.effects += 1;
        self.compute(if lookup == Lookup::Size { Scalar::Int.vector(2) } else { Scalar::Float.vector(4) }, call)
    }

    /// A scalar or a vector as WGSL for so many components. Those that it lacks are `filler`.
    fn sized(&mut self, value: &Value, scalar: Scalar, rows: usize, filler: f64) -> Option<String> {
        let own = value.ty.vector().filter(|own| own.scalar.converts_to(scalar))?;
        let mut parts = self.cast(value, scalar).components(own.of(scalar));
        parts.resize(rows, Value::scalar(scalar, filler));
        Some(self.join(scalar.vector(rows), &parts).text())
    }

    pub fn texture_function(&mut self, token: &Token, arguments: &[Value]) -> Option<Value> {
        let [sampler @ Value { ty: Type::Sampler(shape), .. }, place, rest @ ..] = arguments else {
            return self.image_function(token);
        };
        let (name, rest, offset) = match (token.text.strip_suffix("Offset"), rest) {
            (Some(name), [rest @ .., offset]) => (name, rest, Some(self.sized(offset, Scalar::Int, 2, 0.0)?)),
            _ => (&*token.text, rest, None),
        };
        let rows = place.ty.vector()?.rows;
        if name == "texelFetch" {
            let (at, level) =
                (self.sized(place, Scalar::Int, 2, 0.0)?, self.sized(rest.first()?, Scalar::Int, 1, 0.0)?);
            let at = offset.map_or(at.clone(), |offset| format!("{at} + {offset}"));
            return Some(self.look_up(Lookup::Fetch, sampler, &[at, level]));
        }
        let Some(manner) = name.strip_prefix("texture") else { return self.image_function(token) };
        let manner =
            ["1D", "2D", "3D", "Cube", "Rect"].iter().fold(manner, |manner, shape| manner.trim_start_matches(shape));
        let (manner, is_projected) =
            (manner.trim_start_matches("Proj").trim_end_matches("EXT"), manner.starts_with("Proj"));
        let (lookup, more) = match (manner, rest) {
            ("Size", []) => return self.texture_size(sampler, *shape, place),
            ("", []) => (Lookup::Sample, vec![]),
            ("", [bias]) => (Lookup::Bias, vec![self.sized(bias, Scalar::Float, 1, 0.0)?]),
            ("Lod", [level]) => (Lookup::Level, vec![self.sized(level, Scalar::Float, 1, 0.0)?]),
            ("Grad", [x, y]) => {
                (Lookup::Gradient, vec![self.sized(x, Scalar::Float, 2, 0.0)?, self.sized(y, Scalar::Float, 2, 0.0)?])
            }
            _ => return None,
        };
        let mut at = self.sized(place, Scalar::Float, 2, 0.5)?;
        if is_projected {
            at = format!(
                "{at} / {}",
                self.sized(&place.swizzled(place.ty.vector()?, &[rows - 1]), Scalar::Float, 1, 0.0)?
            );
        } else if rows == 3 && *shape == Shape::Volume {
            return self.look_into(sampler, place);
        } else if rows == 3 {
            let at = format!(
                "{}({})",
                self.helper("panorama", || PANORAMA.into()),
                self.sized(place, Scalar::Float, 3, 0.0)?
            );
            // The panorama's seam would pick the smallest level.
            let level = if lookup == Lookup::Level { more[0].clone() } else { "0f".into() };
            return Some(self.look_up(Lookup::Level, sampler, &[at, level]));
        } else if rows > 3 {
            return None;
        }
        if let Some(offset) = offset {
            at += &format!(" + vec2f({offset}) / vec2f({})", self.look_up(Lookup::Size, sampler, &["0".into()]).path);
        }
        Some(self.look_up(lookup, sampler, &[vec![at], more].concat()))
    }

    fn texture_size(&mut self, sampler: &Value, shape: Shape, level: &Value) -> Option<Value> {
        let level = self.sized(level, Scalar::Int, 1, 0.0)?;
        Some(match shape {
            Shape::Volume => Value::constant(Scalar::Int.vector(3), vec![SLICES; 3]),
            Shape::Line => self.look_up(Lookup::Size, sampler, &[level]).swizzled(Scalar::Int.vector(2), &[0]),
            _ => self.look_up(Lookup::Size, sampler, &[level]),
        })
    }

    /// Between two slices.
    fn look_into(&mut self, sampler: &Value, place: &Value) -> Option<Value> {
        let (place, size) =
            (self.sized(place, Scalar::Float, 3, 0.0)?, self.look_up(Lookup::Size, sampler, &["0".into()]).path);
        let cell = self.compute(Scalar::Float.vector(3), format_args!("{place} * {SLICES}f")).path;
        let [near, far] = [0, 1].map(|next| {
            let at = format!("({cell}.xy + {SLICE_SHIFT} * (floor({cell}.z) + {next}f)) / vec2f({size})");
            self.look_up(Lookup::Level, sampler, &[at, "0f".into()]).path
        });
        Some(self.compute(Scalar::Float.vector(4), format_args!("mix({near}, {far}, fract({cell}.z))")))
    }

    /// Templates often define functions that use images, so those are refused only if they are called.
    fn image_function(&mut self, token: &Token) -> Option<Value> {
        let ty = match token.text.strip_prefix("image")? {
            "Load" => Scalar::Uint.vector(4),
            "Size" => Scalar::Int.vector(2),
            _ => Scalar::Uint.vector(1),
        };
        let problem = format!(
            "`{:.40}` needs an image that can be written to, such as computeTex, and there are none",
            token.text
        );
        self.body.refusal.get_or_insert(token.error(problem));
        Some(Value::constant(ty, vec![0.0; ty.rows]))
    }
}
