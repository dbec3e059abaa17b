use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    Comment,
    Word,
    Number,
    /// Any other single character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Space | TokenKind::Comment)
    }
}

/// Splits code, however broken, into tokens that cover all of it.
pub(super) fn tokens(code: &str, comments_nest: bool) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &code[start..];
        let run = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let (kind, length) = match (rest.chars().next()?, rest.as_bytes()) {
            (_, [b'/', b'/', ..]) => (TokenKind::Comment, run(|c| !is_line_break(c))),
            (_, [b'/', b'*', ..]) => (TokenKind::Comment, block_comment_length(rest.as_bytes(), comments_nest)),
            (_, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => (TokenKind::Number, number_length(rest.as_bytes())),
            (c, _) if c.is_whitespace() => (TokenKind::Space, run(char::is_whitespace)),
            (c, _) if c.is_alphabetic() || c == '_' => (TokenKind::Word, run(|c| c.is_alphanumeric() || c == '_')),
            (c, _) => (TokenKind::Mark, c.len_utf8()),
        };
        start += length;
        Some(Token { kind, text: &rest[..length], start: start - length })
    })
}

/// As the WGSL specification lists them.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn block_comment_length(bytes: &[u8], nests: bool) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] if nests => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

fn number_length(bytes: &[u8]) -> usize {
    let is_exponent_sign = |at: usize| b"+-".contains(&bytes[at]) && b"eE".contains(&bytes[at - 1]) && bytes[1] != b'x';
    (1..bytes.len())
        .find(|&at| !(bytes[at].is_ascii_alphanumeric() || bytes[at] == b'.' || is_exponent_sign(at)))
        .unwrap_or(bytes.len())
}
