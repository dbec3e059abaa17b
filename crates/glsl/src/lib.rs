//! Translates a GLSL fragment shader to WGSL.
//!
//! It takes GLSL from 1.20 to 4.60 and GLSL ES alike, and gives it WebGL's meaning: a variable is zero wherever it is
//! declared with no value. Any text ends in a result or an [`Error`], in time and memory that are bounded.
//!
//! ```
//! let text = "uniform float time; out vec4 color; void main() { color = vec4(sin(time)); }";
//! let shader = glsl::translate(&[glsl::Part { text, start: 0 }], &["main"], &|name, _| {
//!     (name == "time").then(|| "vec4f(2.0)".into())
//! })?;
//! assert!(shader.wgsl.contains("fn glsl_main() -> vec4f"));
//! # Ok::<(), glsl::Error>(())
//! ```
//!
//! There is one pass, and no tree. Each operation becomes a `let` of its own as it is read, which keeps GLSL's order
//! of side effects, and keeps WGSL's strict rules for constant expressions out of play.

mod builtins;
mod calls;
mod condition;
mod constructors;
mod declarations;
mod expressions;
mod fold;
mod lex;
mod link;
mod operators;
mod preprocess;
mod products;
mod statements;
mod textures;
mod translator;
mod types;
mod value;

use std::ops::Range;

/// A piece of the source. The pieces are read as if joined by line breaks.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub text: &'a str,
    /// What its first byte counts as, in errors.
    pub start: usize,
}

/// How a global variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Plain,
    Const,
    Uniform,
    /// Also `varying` and `attribute`.
    In,
    Out,
}

/// Is asked about each global number, vector or element of an array, such as `sizes[2]`. It may answer with a WGSL
/// expression of type `vec4f`, whose first components then take the place of the variable's own value.
pub type Provide<'a> = &'a dyn Fn(&str, Storage) -> Option<String>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub span: Range<usize>,
}

type Result<T> = std::result::Result<T, Error>;

pub struct Translation {
    /// Declarations with no entry point. `fn glsl_main() -> vec4f` runs the shader, and returns its colour.
    pub wgsl: String,
    /// The samplers that it uses. Number n is a 2D texture at `@group(1) @binding(2n)`, with its sampler after that.
    /// A 1D sampler reads the first row, a cube map takes it for a panorama, and a 3D one shifts it for each slice.
    pub samplers: Vec<String>,
    /// Whether it can set `glsl_is_discarded`.
    pub discards: bool,
}

impl Translation {
    /// The source of the statement or function that a byte of the WGSL is in.
    pub fn origin(&self, at: usize) -> Option<Range<usize>> {
        let line_end = at + self.wgsl.get(at..)?.find('\n')?;
        let (start, end) = self.wgsl[..line_end].rsplit_once("//@")?.1.lines().next()?.split_once("..")?;
        Some(start.parse().ok()?..end.parse().ok()?)
    }
}

/// It starts from the first of the `entries` that is defined.
pub fn translate(parts: &[Part], entries: &[&str], provide: Provide) -> Result<Translation> {
    let mut translator = translator::Translator::new(preprocess::preprocess(parts)?, provide);
    translator.read_all()?;
    translator.link(entries)
}

/// "; did you mean …?" if one of the `known` names is a slip of the finger away, and otherwise nothing.
pub fn near_miss<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let short = |name: &str| format!("{name:.40}").to_lowercase();
    let nearest = known.map(|known| (strsim::osa_distance(&short(typed), &short(known)), known)).min();
    let near = nearest.filter(|&(distance, _)| 3 * distance <= typed.len().min(12));
    near.map_or(String::new(), |(_, known)| format!("; did you mean `{known:.40}`?"))
}
