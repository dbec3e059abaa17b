//! What must be refused before naga sees the code: what it would misplace in the prelude, and what
//! would exhaust its stack or memory.

use std::collections::{HashMap, HashSet};

use scene::code::{CodeError, Language, Token, TokenKind};

const RESERVED_PREFIX: &str = "demolab_";
/// naga walks expressions by recursion, so their depth is bounded before it sees them.
const DEEPEST_BRACKETS: usize = 48;
const LONGEST_EXPRESSION: usize = 256;
/// In tokens, with each use of a constant array or struct written out.
const MOST_CONSTANT_DATA: usize = 500_000;
const DEEPEST_CONSTANTS: usize = 32;

/// `words` are the code's tokens without spaces and comments. Returns the names that it defines at the top.
pub fn vet<'a>(code: &str, words: &[Token<'a>]) -> Result<HashSet<&'a str>, CodeError> {
    check_comments(code)?;
    check_words(code, words)?;
    let defined = check_brackets(code, words)?;
    check_constant_data(code, words).map(|()| defined)
}

/// An open comment would swallow the prelude.
fn check_comments(code: &str) -> Result<(), CodeError> {
    match Language::Wgsl.tokens(&format!("{code}\n")).last().filter(|last| last.kind == TokenKind::Comment) {
        Some(open) => Err(CodeError::at(code, open.start..open.start + 2, "this comment is never closed with `*/`")),
        None => Ok(()),
    }
}

fn check_words(code: &str, words: &[Token]) -> Result<(), CodeError> {
    for (i, word) in words.iter().enumerate() {
        let before = |back: usize| i.checked_sub(back).map_or("", |i| words[i].text);
        let problem = match (before(2), before(1), word.text) {
            (_, "@", "group" | "binding") | ("var", "<", "uniform" | "storage" | "workgroup" | "immediate") => {
                "the code cannot have bindings or buffers; `override name = 1.0; // 0..2` makes a slider"
            }
            (_, "@", "vertex" | "fragment" | "compute") => {
                "the code cannot have entry points; demolab calls `pixel` or `color`"
            }
            (_, _, "discard") => "every pixel needs a result; return a colour that is transparent",
            (_, _, name) if name.starts_with(RESERVED_PREFIX) => "names that start with `demolab_` are taken",
            _ => continue,
        };
        return Err(CodeError::at(code, word.span(), problem));
    }
    Ok(())
}

/// Checks that brackets pair up, and returns the names that are defined outside all of them.
fn check_brackets<'a>(code: &str, words: &[Token<'a>]) -> Result<HashSet<&'a str>, CodeError> {
    let refuse = |word: &Token, problem: String| Err(CodeError::at(code, word.span(), problem));
    let mut defined = HashSet::new();
    // Each open bracket, with the length that the expression around it had reached.
    let mut open: Vec<(&Token, usize)> = Vec::new();
    let (mut length, mut branches) = (0, 0);
    for (i, word) in words.iter().enumerate() {
        match word.text {
            "(" | "[" | "{" => open.push((word, length)),
            ")" | "]" | "}" => match open.pop() {
                Some((opening, before)) if ["()", "[]", "{}"].contains(&&*[opening.text, word.text].concat()) => {
                    length = if word.text == "}" { before } else { before + 1 };
                }
                Some((opening, _)) if word.text == "}" => {
                    return refuse(opening, format!("this `{}` is never closed", opening.text));
                }
                _ => return refuse(word, format!("this `{}` closes nothing", word.text)),
            },
            ";" | "," => length = open.last().map_or(0, |&(_, before)| before),
            "fn" | "const" | "override" | "var" | "struct" | "alias" if open.is_empty() => {
                let skip = if words.get(i + 1).is_some_and(|next| next.text == "<") { 4 } else { 1 };
                defined.extend(words.get(i + skip).map(|name| name.text));
                (length, branches) = (0, 0);
            }
            "else" => branches += 1,
            "if" | "for" | "while" | "switch" | "case" => length = open.last().map_or(0, |&(_, before)| before),
            _ => length += usize::from(word.kind == TokenKind::Mark),
        }
        if open.len() > DEEPEST_BRACKETS || length.max(branches) > LONGEST_EXPRESSION {
            return refuse(word, "this is nested too deeply or goes on too long; split it up".into());
        }
    }
    match (open.last(), words.last()) {
        (Some((opening, _)), _) => refuse(opening, format!("this `{}` is never closed", opening.text)),
        (_, Some(last)) if !matches!(last.text, ";" | "}") => {
            refuse(last, "the code ends in the middle of something; a `;` may be missing".into())
        }
        _ => Ok(defined),
    }
}

/// `array`, and the structs and aliases that may have one in them.
fn holders_of_arrays<'a>(words: &[Token<'a>]) -> HashSet<&'a str> {
    let types: Vec<_> =
        words.split(|word| matches!(word.text, "struct" | "alias")).skip(1).filter_map(<[_]>::split_first).collect();
    let names: HashSet<_> = types.iter().map(|(name, _)| name.text).chain(["array"]).collect();
    let is_simple = |rest: &[Token]| {
        rest.iter().take_while(|word| !matches!(word.text, "}" | ";")).all(|word| !names.contains(word.text))
    };
    types.iter().filter(|(_, rest)| !is_simple(rest)).map(|(name, _)| name.text).chain(["array"]).collect()
}

/// naga writes constant arrays out in full, so a few lines of them could fill all memory.
fn check_constant_data(code: &str, words: &[Token]) -> Result<(), CodeError> {
    let named_by = |keywords: &'static [&str]| (1..words.len()).filter(move |&i| keywords.contains(&words[i - 1].text));
    let composites: HashSet<_> = named_by(&["struct", "alias"]).map(|i| words[i].text).chain(["array"]).collect();
    let has_array_types = words.windows(2).any(|pair| (pair[0].text, pair[1].text) == ("array", "<"));
    let arrays = holders_of_arrays(words);
    for (i, word) in words.iter().enumerate().filter(|(_, word)| has_array_types && arrays.contains(word.text)) {
        // Past the type's <…>, if it has one.
        let mut depth = 0;
        let length = words[i + 1..].iter().take(LONGEST_EXPRESSION).position(|next| {
            let was_inside = depth > 0;
            depth += i32::from(next.text == "<") - i32::from(next.text == ">");
            !was_inside && depth <= 0
        });
        if length.is_none_or(
            |length| matches!(&words[i + 1 + length..], [open, close, ..] if (open.text, close.text) == ("(", ")")),
        ) {
            return Err(CodeError::at(
                code,
                word.span(),
                "for a zeroed array, or a struct with one, declare a `var` of its type with no value",
            ));
        }
    }

    let value = |i: usize| words[i + 1..].split(|word| matches!(word.text, ";" | "const")).next().unwrap_or_default();
    let constants: Vec<_> = named_by(&["const"]).map(|i| (words[i].text, value(i))).collect();
    let written_out = |sizes: &HashMap<&str, usize>, words: &[Token]| {
        words.iter().filter_map(|word| sizes.get(word.text)).fold(0, |sum: usize, &size| sum.saturating_add(size))
    };
    // Constants may come in any order, so their sizes are worked out again until they settle.
    let mut sizes = HashMap::new();
    for _ in 0..DEEPEST_CONSTANTS {
        let mut next = HashMap::new();
        for &(name, value) in &constants {
            let own = if value.iter().any(|word| composites.contains(word.text)) { value.len() } else { 0 };
            let size: &mut usize = next.entry(name).or_default();
            *size = written_out(&sizes, value).saturating_add(own).max(*size);
        }
        if std::mem::replace(&mut sizes, next) == sizes && written_out(&sizes, words) <= MOST_CONSTANT_DATA {
            return Ok(());
        }
    }
    let largest = words.iter().max_by_key(|word| sizes.get(word.text)).map_or(0..0, Token::span);
    Err(CodeError::at(code, largest, "this is too much constant data, or it is defined in terms of itself"))
}
