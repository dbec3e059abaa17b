use std::fmt;
use std::ops::Range;

/// What is wrong with some code, or with running it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct CodeError {
    pub message: String,
    /// The bytes of the code that are at fault, if any are.
    pub span: Option<Range<usize>>,
    /// The span's line and column, counted in characters from 1.
    pub place: Option<(usize, usize)>,
}

impl CodeError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, place: None }
    }

    pub fn at(code: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = code.get(..span.start).unwrap_or(code);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { span: Some(span), place: Some((before.matches('\n').count() + 1, column)), ..Self::new(message) }
    }
}

impl fmt::Display for CodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.map_or(Ok(()), |(line, column)| write!(f, "{line}:{column}: "))?;
        f.write_str(&self.message)
    }
}
