//! Reads `override zoom = 2.0; // 0.5..8 optional help` as a slider, and in GLSL such a `const` or `uniform`.

use std::collections::HashSet;
use std::ops::Range;

use effects::Param;

use super::isf::Header;
use super::{Language, Token, TokenKind, Uniform};

pub const SLIDER_PREFIX: &str = "code.";
pub const MAX_SLIDERS: usize = 128;
/// The longest declaration, in tokens, that can be a slider's.
const LONGEST: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub param: Param,
    /// `f32`, `i32` or `u32`.
    pub scalar: &'static str,
    /// The declaration's bytes in the code, without its comment.
    pub span: Range<usize>,
    /// Its values by name, if it has names for them.
    pub menu: Vec<(f64, String)>,
}

impl Slider {
    /// The name in the code.
    pub fn variable(&self) -> &str {
        &self.param.name[SLIDER_PREFIX.len()..]
    }
}

pub fn sliders(code: &str, language: Language) -> Vec<Slider> {
    let tokens: Vec<_> = language.tokens(code).collect();
    let (mut seen, mut depth) = (HashSet::new(), 0);
    let declarations = (0..tokens.len()).filter(|&i| {
        depth += i32::from(tokens[i].text == "{") - i32::from(tokens[i].text == "}");
        if language == Language::Wgsl {
            tokens[i].text == "override"
        } else {
            depth == 0 && matches!(tokens[i].text, "const" | "uniform")
        }
    });
    let inputs = (language == Language::Isf).then(|| Header::read(code).ok()).flatten().map(|header| header.sliders());
    let all = inputs.into_iter().flatten().chain(declarations.filter_map(|i| slider(&tokens[i..])));
    all.filter(|slider| seen.insert(slider.param.name.clone())).collect()
}

fn slider(tokens: &[Token]) -> Option<Slider> {
    let end = tokens.iter().take(LONGEST).position(|token| token.text == ";")?;
    let comment = tokens[end + 1..].iter().find(|token| token.kind != TokenKind::Space || token.text.contains('\n'))?;
    let (min, max, help) = range(comment.text.strip_prefix("//")?)?;

    let words: Vec<_> = tokens[1..end].iter().filter(|token| token.is_code()).map(|token| token.text).collect();
    let (name, declared, literal) = match &words[..] {
        [name, ":", scalar, "=", literal @ ..] => (name, Some(*scalar), literal.concat()),
        [name, ":", scalar] => (name, Some(*scalar), min.to_string()),
        [name, "=", literal @ ..] => (name, None, literal.concat()),
        [_, name] if Uniform::named(name).is_some() => return None,
        [ty @ ("float" | "int" | "uint"), name, rest @ ..] => {
            let literal = if let ["=", literal @ ..] = rest {
                literal.concat()
            } else {
                rest.is_empty().then(|| min.to_string())?
            };
            (name, ["f32", "i32", "u32"].into_iter().find(|scalar| scalar[..1] == ty[..1]), literal)
        }
        _ => return None,
    };
    let default = number(literal.trim_end_matches(['f', 'i', 'u']))?;
    let scalar = match declared {
        Some(declared) => ["f32", "i32", "u32"].into_iter().find(|&scalar| scalar == declared)?,
        None if literal.contains(['.', 'e', 'E', 'f']) => "f32",
        None if literal.ends_with('u') => "u32",
        None => "i32",
    };
    name.starts_with(|c: char| c.is_alphabetic() || c == '_').then(|| Slider {
        param: Param {
            name: format!("{SLIDER_PREFIX}{name}").into(),
            label: name.to_string().into(),
            group: "Code",
            // The code's own value must be one that the slider can have.
            min: min.min(default),
            max: max.max(default),
            default,
            is_whole: scalar != "f32",
            choices: &[],
            unit: "",
            help: help.to_owned().into(),
        },
        scalar,
        span: tokens[0].start..tokens[end].span().end,
        menu: Vec::new(),
    })
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= f64::from(f32::MAX))
}

fn range(comment: &str) -> Option<(f64, f64, &str)> {
    let (first, rest) = comment.split_once("..")?;
    let rest = rest.trim_start_matches(['=', ' ']);
    let (second, help) = rest.split_once([' ', '\t', ',', ':', ';']).unwrap_or((rest, ""));
    let (first, second) = (number(first)?, number(second)?);
    (first != second).then_some((first.min(second), first.max(second), help.trim()))
}
