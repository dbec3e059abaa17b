//! naga's errors in plain words, placed in the user's code and never in the prelude.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{CallError, ExpressionError, FunctionError, ValidationError};
use naga::{Module, Span, Statement, WithSpan};
use scene::code::{CodeError, Language, Token, TokenKind};

use crate::guard::walk;
use crate::scope::{built_in_functions, scope};

const BAD_FIT: &str = "it must be `fn pixel(p: vec2f) -> f32` or `fn color(p: vec2f) -> vec4f`, and `floor`, `select` and WGSL's types keep their meaning";

/// What GLSL's habits are in WGSL.
const SLIPS: [(&str, &str); 14] = [
    ("mod", "for GLSL's `mod(x, y)`, write `x - y * floor(x / y)`"),
    ("iTime", "here it is `time`"),
    ("iResolution", "here it is `resolution`"),
    ("iMouse", "here it is `pointer`"),
    ("fragCoord", "`p` is the place, from the middle"),
    ("gl_FragCoord", "`p` is the place, from the middle"),
    ("float", "a variable is `var x = 1.0;`, and the type is `f32`"),
    ("int", "a variable is `var n = 1;`, and the type is `i32`"),
    ("lerp", "here it is `mix`"),
    ("frac", "here it is `fract`"),
    ("dFdx", "here it is `dpdx`"),
    ("dFdy", "here it is `dpdy`"),
    ("texture", "here there are `source(p)`, `below(p)` and `image(p)`"),
    ("?", "for `a ? b : c`, write `select(c, b, a)`"),
];

fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    Language::Wgsl.tokens(code).filter(Token::is_code)
}

/// An error at the first of `spans` that is in the user's code, or else at their `pixel` or `color`.
pub fn in_code(code: &str, spans: impl IntoIterator<Item = Span>, message: impl Into<String>) -> CodeError {
    let span = spans.into_iter().filter_map(Span::to_range).find(|span| span.end <= code.len());
    let entry =
        || tokens(code).find(|token| matches!(token.text, "pixel" | "color")).as_ref().map_or(0..0, Token::span);
    CodeError::at(code, span.unwrap_or_else(entry), message)
}

fn near_miss(code: &str, name: &str) -> String {
    let own = tokens(code).filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
    let known = scope(Language::Wgsl).chain(built_in_functions(Language::Wgsl)).map(|known| known.word());
    glsl::near_miss(name, own.chain(known).filter(|known| *known != name))
}

pub fn parse_error(code: &str, error: &ParseError) -> CodeError {
    let (spans, message) = (|| error.labels().map(|(span, _)| span), error.message());
    let culprit = spans().find_map(|span| code.get(span.to_range()?));
    let before = spans().find_map(|span| tokens(code.get(..span.to_range()?.start)?).last()).map(|token| token.text);
    let slip = SLIPS
        .iter()
        .find(|(word, _)| [culprit, before.filter(|word| matches!(*word, "float" | "int"))].contains(&Some(word)));
    let slip = slip.map(|(_, hint)| format!("; {hint}"));
    let message = match (message.strip_prefix("no definition in scope for identifier: "), culprit) {
        (_, None) if spans().len() > 0 => BAD_FIT.into(),
        (Some(name), _) => {
            format!("{name} is not defined{}", slip.unwrap_or_else(|| near_miss(code, name.trim_matches('`'))))
        }
        _ if message.starts_with("invalid left-hand side") => {
            "only a `var` can be assigned to; change its `let` to `var`, or copy a parameter with `var q = p;`".into()
        }
        _ if message.contains("Not implemented as constant expression") => {
            "this cannot be worked out from constants alone; put one of its numbers in a `let` first".into()
        }
        _ if message.contains("const-expression") || message.contains("constant expression") => {
            format!("{}; what depends on `time` or a slider needs a `let` or an `override`", without_handles(message))
        }
        _ => without_handles(message) + &slip.unwrap_or_default(),
    };
    in_code(code, spans(), message)
}

pub fn validation_error(code: &str, module: &Module, error: &WithSpan<ValidationError>) -> CodeError {
    // The last span is the innermost.
    let mut spans: Vec<_> = error.spans().map(|&(span, _)| span).collect();
    // naga points at where a returned value was made, which may be far from the `return`.
    if let ValidationError::Function { handle, source: FunctionError::InvalidReturnType { expression, .. }, .. } =
        error.as_inner()
    {
        walk(&mut module.functions[*handle].body.clone(), &mut |statement, span| {
            spans.extend(matches!(statement, Statement::Return { value } if value == expression).then_some(span));
        });
    }
    let innermost = std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source()).last();
    let message = match error.as_inner() {
        ValidationError::EntryPoint { .. } => Some(BAD_FIT.into()),
        ValidationError::Function { name, .. } if name.starts_with("demolab_") => Some(BAD_FIT.into()),
        ValidationError::Function { source, .. } => reword(module, source),
        _ => None,
    };
    let message = message.unwrap_or_else(|| without_handles(&innermost.map(ToString::to_string).unwrap_or_default()));
    in_code(code, spans.into_iter().rev(), message)
}

fn reword(module: &Module, error: &FunctionError) -> Option<String> {
    let types = module.to_ctx();
    Some(match error {
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. },
            ..
        } => {
            let [left, right] =
                [lhs_type, rhs_type].map(|ty| types.type_resolution_to_string(&TypeResolution::Value(ty.clone())));
            format!("this cannot combine `{left}` with `{right}`; convert one of them, as in `f32(n)` or `vec2f(x)`")
        }
        FunctionError::InvalidReturnType { expression, expected_ty: Some(ty) } => {
            let problem = if expression.is_some() { "this is not one" } else { "it can end without a `return`" };
            format!("the function must return `{}`, but {problem}", types.type_to_string(*ty))
        }
        FunctionError::InvalidReturnType { .. } => "this function has no `->` type, so it cannot return a value".into(),
        FunctionError::InvalidCall { error: CallError::ArgumentType { index, required, .. }, .. } => {
            format!("argument {} must be `{}`", index + 1, types.type_to_string(*required))
        }
        FunctionError::InvalidStoreTypes { .. } => "this value's type is not the variable's".into(),
        FunctionError::InvalidStorePointer(_) => "only a `var` can be assigned to".into(),
        FunctionError::InvalidIfType(_) => "a condition must be one `bool`, such as `x > 0.0`".into(),
        _ => return None,
    })
}

/// Drops naga's numbers for expressions and types, such as `[12]`, which mean nothing to the user.
pub fn without_handles(message: &str) -> String {
    let is_handle =
        |word: &&str| word.split_once('[').is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
    let message = message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).take(400).collect()
}
