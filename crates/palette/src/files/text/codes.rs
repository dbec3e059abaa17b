//! Hex codes and CSS colours, wherever they stand in a text.

use std::ops::Range;

use super::scan::{Line, Token, is_hex, looks_like_code};
use crate::Color;
use crate::files::found::{Notes, ReadError};

/// English that is also hex.
const HEX_WORDS: [&str; 8] = ["accede", "beaded", "bedded", "dabbed", "decade", "deface", "efface", "facade"];

#[derive(Clone, Copy, PartialEq)]
enum Code {
    Known(Color),
    /// Eight digits, with alpha at one end or the other.
    Eight([u8; 4]),
}

/// The codes of a text.
pub struct Codes {
    /// With the number of each one's line.
    found: Vec<(usize, Code)>,
    /// Whether they have a `#` or the like, which says that they are colours even among other words.
    pub are_marked: bool,
    /// The first line in which a function changes one.
    worked_line: Option<usize>,
}

fn bare(digits: &str) -> Option<Code> {
    let bytes @ [_, r, g, b] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex(digits))?.to_be_bytes();
    match digits.len() {
        6 => Some(Code::Known(Color::rgb([r, g, b]))),
        8 => Some(Code::Eight(bytes)),
        _ => None,
    }
}

fn marked(tokens: &[Token], at: usize, is_android: bool) -> Option<Code> {
    let word = match tokens[at] {
        Token::Function(color) => return Some(Code::Known(color)),
        Token::Word(word) => word,
        Token::Sign(_) => return None,
    };
    let next = tokens.get(at + 1);
    if let Some(digits) = word.strip_prefix('#') {
        let is_selector = next == Some(&Token::Sign('{'));
        // As in "see #123".
        let is_reference = digits.len() <= 4
            && matches!(tokens[..at].last(), Some(Token::Word(before)) if !before.starts_with('#'))
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && digits.bytes().any(|byte| byte != digits.as_bytes()[0]);
        return match digits.len() {
            _ if is_selector || is_reference => None,
            8 if is_android => format!("#{}{}", digits.get(2..)?, digits.get(..2)?).parse().ok().map(Code::Known),
            _ => word.parse().ok().map(Code::Known),
        };
    }
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X"));
    // The Amiga's colours have one digit for each channel.
    if let Some(digits) = digits.filter(|digits| digits.len() == 3) {
        return format!("#{digits}").parse().ok().map(Code::Known);
    }
    // The dollar is Pascal's and assembly's, but before a colon it names a Sass variable.
    let digits = digits.or(word.strip_prefix('$').filter(|_| next != Some(&Token::Sign(':'))))?;
    bare(&digits.trim_end_matches("u32").trim_end_matches(['u', 'U', 'l', 'L']).replace('_', ""))
}

/// Where the line has three or more quoted colours in a row. Among those, a name is a colour and not a remark.
fn quoted_list(line: &Line) -> Range<usize> {
    let quoted: Vec<_> = (line.tokens.windows(3).zip(1..))
        .filter_map(|(three, at)| match three {
            [Token::Sign('"' | '\''), Token::Word(word), Token::Sign('"' | '\'')] => Some((at, word.parse::<Color>())),
            _ => None,
        })
        .skip_while(|(_, color)| color.is_err())
        .collect();
    let [(first, _), _, .., (last, _)] = quoted[..] else { return 0..0 };
    let is_flat =
        !line.tokens[first..last].iter().any(|token| matches!(token, Token::Sign(':' | '=' | '(' | '[' | '{')));
    if is_flat && quoted.iter().all(|(_, color)| color.is_ok()) { first..last + 1 } else { 0..0 }
}

/// Whether a function of Sass or Less is about to change the colour that follows these tokens.
fn is_worked_on(before: &[Token]) -> bool {
    const CHANGES: [&str; 10] =
        ["rgba", "lighten", "darken", "mix", "saturate", "desaturate", "fade", "transparentize", "opacify", "hue"];
    matches!(before, [.., Token::Word(name), Token::Sign('(')] if CHANGES.contains(name))
}

impl Codes {
    pub fn find(lines: &[Line]) -> Result<Self, ReadError> {
        let is_android = lines.iter().any(|line| line.text.contains("<color "));
        let marked = |line: &Line, at| marked(&line.tokens, at, is_android);
        let are_marked = lines.iter().any(|line| (0..line.tokens.len()).any(|at| marked(line, at).is_some()));
        let is_name =
            |word: &str| word.starts_with(char::is_alphabetic) && word.parse::<Color>().is_ok_and(|_| !is_hex(word));
        let (mut found, mut slip, mut worked_line) = (Vec::new(), None, None);
        let are_all_colors = lines.iter().all(|line| {
            line.tokens.iter().enumerate().all(|(at, token)| match token {
                Token::Word(word) => is_name(word) || bare(word).or(marked(line, at)).is_some(),
                _ => true,
            })
        });
        for line in lines {
            let is_all_codes = line.words().all(|word| bare(word).is_some() || word.starts_with(['#', '0']));
            // In "red #f00" the name is a remark. It is a colour where it stands alone, or in a row of several.
            let has_names = are_all_colors
                && (line.words().all(is_name)
                    || line.tokens.iter().filter(|token| **token == Token::Sign(',')).count() >= 2)
                && !line.tokens.iter().any(|token| matches!(token, Token::Sign(':' | '=')));
            let (mut before, quoted) = (None, quoted_list(line));
            for (at, &token) in line.tokens.iter().enumerate() {
                let word = if let Token::Word(word) = token { word } else { "" };
                let is_prose = are_marked || HEX_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
                let named = || {
                    word.parse().ok().filter(|_| (has_names || quoted.contains(&at)) && is_name(word)).map(Code::Known)
                };
                let Some(code) = marked(line, at).or(bare(word).filter(|_| is_all_codes || !is_prose)).or_else(named)
                else {
                    let is_alone = word.starts_with('#') && !line.text.contains('{') || line.tokens.len() <= 2;
                    if is_alone && looks_like_code(word.trim_start_matches('#')) {
                        slip.get_or_insert((line.number, word));
                    }
                    continue;
                };
                if is_worked_on(&line.tokens[..at]) {
                    worked_line.get_or_insert(line.number);
                }
                // A table may give each colour in two ways.
                if before.replace((code, word.is_empty())) != Some((code, !word.is_empty())) {
                    found.push((line.number, code));
                }
            }
        }
        match slip.filter(|_| !found.is_empty()) {
            Some((line, word)) => Err(ReadError::at(line, format!("\"{word}\" is not a hex colour, such as ff8800"))),
            None => Ok(Self { found, are_marked, worked_line }),
        }
    }

    pub fn lines(&self) -> Vec<usize> {
        self.found.iter().map(|&(line, _)| line).collect()
    }

    /// `is_paint_net` settles where alpha is.
    pub fn colors(&self, is_paint_net: bool, notes: &mut Notes) -> Vec<Color> {
        if let Some(line) = self.worked_line {
            notes.add(format!("functions such as that in line {line} were not applied to their colours"));
        }
        let eights =
            || self.found.iter().filter_map(|(_, code)| if let Code::Eight(bytes) = code { Some(bytes) } else { None });
        let constant = |end: usize| {
            eights().next().map(|first| first[end]).filter(|&first| eights().all(|bytes| bytes[end] == first))
        };
        let arrange: fn([u8; 4]) -> [u8; 4] = match (constant(0), constant(3)) {
            _ if is_paint_net || eights().next().is_none() => |[alpha, r, g, b]| [r, g, b, alpha],
            (first, Some(last)) if last > first.unwrap_or(0) => {
                notes.add("the last two digits are the same in every code, so they were read as alpha");
                |channels| channels
            }
            (Some(0), _) => |[_, r, g, b]| [r, g, b, 255],
            (first, last) => {
                if first.is_none() || first == last {
                    notes.add("eight digits were read with alpha first; put a # before each code for alpha last");
                }
                |[alpha, r, g, b]| [r, g, b, alpha]
            }
        };
        let color = |&(_, code): &(usize, Code)| match code {
            Code::Known(color) => color,
            Code::Eight(bytes) => Color(arrange(bytes)),
        };
        self.found.iter().map(color).collect()
    }
}
