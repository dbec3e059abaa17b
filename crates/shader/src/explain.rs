//! naga's errors in plain words, placed in the user's code and never in the prelude.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{CallError, ExpressionError, FunctionError, ValidationError};
use naga::{Module, Span, Statement, WithSpan};
use scene::code::{CodeError, Token, tokens};

use crate::guard::walk;

const BAD_FIT: &str =
    "`pixel` must be `fn pixel(p: vec2f) -> f32`, and `floor`, `select` and WGSL's types keep their meaning";

/// An error at the first of `spans` that is in the user's code, or else at their `pixel`.
pub fn in_code(code: &str, spans: impl IntoIterator<Item = Span>, message: impl Into<String>) -> CodeError {
    let span = spans.into_iter().filter_map(Span::to_range).find(|span| span.end <= code.len());
    let pixel = || tokens(code).find(|token| token.text == "pixel").as_ref().map_or(0..0, Token::span);
    CodeError::at(code, span.unwrap_or_else(pixel), message)
}

fn is_in_code(code: &str, span: Span) -> bool {
    span.to_range().is_some_and(|span| span.end <= code.len())
}

pub fn parse_error(code: &str, error: &ParseError) -> CodeError {
    let spans = || error.labels().map(|(span, _)| span);
    let message =
        if spans().len() == 0 || spans().any(|span| is_in_code(code, span)) { error.message() } else { BAD_FIT };
    let message = match message.strip_prefix("no definition in scope for identifier: ") {
        Some(name) => format!("{name} is not defined"),
        None => without_handles(message),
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
fn without_handles(message: &str) -> String {
    let is_handle =
        |word: &&str| word.split_once('[').is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()));
    let message = message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).take(400).collect()
}
