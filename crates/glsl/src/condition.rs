//! The arithmetic of `#if`.

use crate::Result;
use crate::fold::whole;
use crate::lex::{Kind, Token, whole_number};
use crate::operators::precedence;

const DEEPEST: usize = 100;

/// `tokens` have their macros expanded. Any name that is left is 0.
pub fn evaluate(directive: &Token, mut tokens: &[Token]) -> Result<bool> {
    let value = binary(&mut tokens, 1, 0).filter(|_| tokens.is_empty());
    value.map(|value| value != 0).ok_or_else(|| directive.error("this condition is not arithmetic on whole numbers"))
}

fn binary(tokens: &mut &[Token], least: u8, depth: usize) -> Option<i64> {
    let mut left = unary(tokens, depth)?;
    while let Some(rank) = tokens.first().and_then(|token| precedence(&token.text)).filter(|&rank| rank >= least) {
        let operator = tokens.split_off_first()?;
        left = whole(&operator.text, left, binary(tokens, rank + 1, depth + 1)?).unwrap_or(0);
    }
    Some(left)
}

fn unary(tokens: &mut &[Token], depth: usize) -> Option<i64> {
    let token = tokens.split_off_first().filter(|_| depth < DEEPEST)?;
    match (token.kind, &*token.text) {
        (Kind::Word, word) => Some((word == "true").into()),
        (Kind::Number, text) => whole_number(text.trim_end_matches(['u', 'U'])).map(i64::from),
        (_, "(") => binary(tokens, 1, depth + 1).filter(|_| tokens.split_off_first().is_some_and(|end| end.is(")"))),
        (_, "+") => unary(tokens, depth + 1),
        (_, "-") => unary(tokens, depth + 1).map(i64::wrapping_neg),
        (_, "~") => unary(tokens, depth + 1).map(|value| !value),
        (_, "!") => unary(tokens, depth + 1).map(|value| (value == 0).into()),
        _ => None,
    }
}
