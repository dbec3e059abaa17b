//! Splits any text into words, colour functions and brackets, and drops the comments of most languages.

use crate::Color;
use crate::color::parse_css;
use crate::files::found::lines;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// Letters and digits, with a `#` or `$` before them, or the point and signs of a number.
    Word(&'a str),
    /// Such as `rgb(…)`.
    Function(Color),
    /// Any bracket, quote or other mark.
    Sign(char),
}

/// One that has something besides comments.
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Line<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None })
    }
}

pub fn is_hex(digits: &str) -> bool {
    digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn scan(text: &str) -> Vec<Line<'_>> {
    let mut comment_end = None;
    let line = |(number, text)| Line { number, text, tokens: tokens(text, &mut comment_end) };
    lines(text).map(line).filter(|line| !line.tokens.is_empty()).collect()
}

/// `comment_end` is what closes the comment that a line starts or ends in.
fn tokens<'a>(line: &'a str, comment_end: &mut Option<&'static str>) -> Vec<Token<'a>> {
    let (mut tokens, mut rest, mut is_statement) = (Vec::new(), line, false);
    let is_rule = line.contains('{');
    loop {
        if let Some(end) = *comment_end {
            let Some((_, after)) = rest.split_once(end) else { return tokens };
            (rest, *comment_end) = (after, None);
        }
        let is_spaced = tokens.is_empty() || rest.starts_with(char::is_whitespace);
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { return tokens };
        let word = word(rest);
        let is_remark = match first {
            ';' => is_spaced && !(is_statement && rest.contains([':', '='])),
            '/' => rest.starts_with("//") && (is_spaced || tokens.last() != Some(&Token::Sign(':'))),
            '#' => {
                !(word.len() > 3 && is_hex(&word[1..]) || word == "#define" || is_rule || looks_like_code(&word[1..]))
            }
            _ => false,
        };
        let block = [("/*", "*/"), ("<!--", "-->")].into_iter().find(|(start, _)| rest.starts_with(start));
        let (token, length) = match (block, function(rest, word.len())) {
            _ if is_remark => return tokens,
            (Some((start, end)), _) => {
                (rest, *comment_end) = (&rest[start.len()..], Some(end));
                continue;
            }
            (_, Some((color, length))) => (Token::Function(color), length),
            _ if word.is_empty() => (Token::Sign(first), first.len_utf8()),
            _ => (Token::Word(word), word.len()),
        };
        is_statement |= matches!(token, Token::Sign(':' | '='));
        tokens.push(token);
        rest = &rest[length..];
    }
}

/// Whether it is a hex code, or one with a slip of the finger in it.
pub fn looks_like_code(word: &str) -> bool {
    let strays = word.bytes().filter(|byte| !byte.is_ascii_hexdigit()).count();
    (5..=9).contains(&word.len())
        && strays <= 1
        && word.bytes().filter(u8::is_ascii_digit).count() >= 2
        && !word.contains('.')
}

/// The word that the text starts with, which may be empty.
fn word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_number = is_digit(0) || bytes[0] == b'.' && is_digit(1);
    let belongs = |&(at, c): &(usize, char)| match c {
        '#' | '$' => at == 0,
        '.' => is_number,
        // An exponent, but not the dash in a link's `12345e-678901`.
        '-' | '+' => is_number && text[..at].ends_with(['e', 'E']) && (at < 4 || text[..at].contains('.')),
        _ => c.is_alphanumeric() || c == '_',
    };
    &text[..text.char_indices().find(|found| !belongs(found)).map_or(text.len(), |(at, _)| at)]
}

/// The CSS colour function that the text starts with, and its length.
fn function(text: &str, name_length: usize) -> Option<(Color, usize)> {
    const LONGEST: usize = 100;
    (name_length > 0 && text[name_length..].starts_with('(')).then_some(())?;
    let length = text.bytes().take(LONGEST).position(|byte| byte == b')')? + 1;
    // Other languages have `Color(…)` and `rgb(…)` of numbers from 0 to 1. Those are left to the rows.
    let numbers = || text[name_length + 1..length - 1].split(',').take(3).map(|number| number.trim().parse::<f32>());
    let is_unit = numbers().all(|number| number.is_ok_and(|number| number <= 1.0))
        && numbers().flatten().any(|number| number.fract() > 0.0);
    Some((parse_css(&text[..length]).filter(|_| !is_unit)?.into(), length))
}
