//! Splits text into tokens, without comments.

use std::ops::Range;
use std::rc::Rc;

use crate::{Error, Part, Result};

const LONG_MARKS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Mark,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub span: Range<usize>,
    pub line: u32,
    pub starts_line: bool,
    /// Whether it names a macro that was being expanded when it was met, and so stays as it is.
    pub is_spent: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { message: message.into(), span: self.span.clone() }
    }

    /// Another in its place.
    pub fn replaced(&self, kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), ..self.clone() }
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let belongs = |at: usize| match bytes[at] {
        b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
        // As in `1.0.xxx`.
        b'.' => !bytes[..at].contains(&b'.'),
        byte => byte.is_ascii_alphanumeric(),
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}

pub fn lex(Part { text, start }: Part, tokens: &mut Vec<Token>) -> Result<()> {
    let (mut at, mut line, mut starts_line) = (0, 1, true);
    while let Some(first) = text[at..].chars().next() {
        let (rest, span) = (&text[at..], |length: usize| start + at..start + at + length);
        let (kind, length) = match rest.as_bytes() {
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'/', b'/', ..] => {
                let is_end = |&end: &usize| !rest[..end].trim_end_matches('\r').ends_with('\\');
                (None, rest.match_indices('\n').map(|(end, _)| end).find(is_end).unwrap_or(rest.len()))
            }
            [b'/', b'*', ..] => match rest[2..].find("*/") {
                Some(end) => (None, end + 4),
                None => return Err(Error { message: "this comment is never closed with `*/`".into(), span: span(2) }),
            },
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(rest.as_bytes())),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (Some(Kind::Word), rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()))
            }
            _ if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}' | '\0') => (None, first.len_utf8()),
            _ => (
                Some(Kind::Mark),
                LONG_MARKS.iter().find(|&mark| rest.starts_with(mark)).map_or(first.len_utf8(), |mark| mark.len()),
            ),
        };
        match kind {
            Some(kind) => {
                let starts_line = std::mem::take(&mut starts_line);
                tokens.push(Token {
                    kind,
                    text: rest[..length].into(),
                    span: span(length),
                    line,
                    starts_line,
                    is_spent: false,
                });
            }
            None => {
                line += rest[..length].matches('\n').count() as u32;
                starts_line |= first == '\n';
            }
        }
        at += length;
    }
    Ok(())
}

/// A whole number in any base, with no suffix.
pub fn whole_number(text: &str) -> Option<u32> {
    let (digits, base) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, base).ok().map(|number| number as u32)
}
