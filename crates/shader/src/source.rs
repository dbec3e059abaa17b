//! Joins the user's code to the prelude. Theirs comes first and keeps its length, so places need no mapping.

use std::collections::HashSet;

use effects::code::{CodeError, Kind, MAX_SLIDERS, Slider, Token, sliders, tokens};

use crate::guard::FUEL;

const RESERVED_PREFIX: &str = "demolab_";
/// naga walks expressions by recursion, so their depth is bounded before it sees them.
const DEEPEST_BRACKETS: usize = 48;
const LONGEST_EXPRESSION: usize = 256;

pub struct Source {
    pub text: String,
    pub sliders: Vec<Slider>,
    pub reads_source: bool,
    pub reads_previous: bool,
}

pub fn assemble(code: &str) -> Result<Source, CodeError> {
    let words: Vec<_> = tokens(code).filter(Token::is_code).collect();
    check_comments(code)?;
    check_words(code, &words)?;
    let defined = check_brackets(code, &words)?;
    if !defined.contains("pixel") {
        return Err(CodeError::at(code, 0..0, "the code needs a function `fn pixel(p: vec2f) -> f32`"));
    }
    let sliders = sliders(code);
    if let Some(extra) = sliders.get(MAX_SLIDERS) {
        return Err(CodeError::at(code, extra.span.clone(), "the code can have at most 64 sliders"));
    }

    let mut text = format!("{code}\n{}", include_str!("prelude.wgsl"));
    let has_loops = words.iter().any(|word| matches!(word.text, "for" | "while" | "loop"));
    let mut start = if has_loops {
        format!("demolab_fuel = select({FUEL}, -1, demolab_has_run_out(demolab_at));\n")
    } else {
        String::new()
    };
    // An override would be a pipeline constant, and every move of its slider a recompile.
    for (i, slider @ Slider { scalar, span, .. }) in sliders.iter().enumerate() {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
        text += &format!("var<private> {}: {scalar};\n", slider.variable());
        start += &format!("{} = {scalar}(demolab_inputs.sliders[{}][{}]);\n", slider.variable(), i / 4, i % 4);
    }
    for (name, kind) in [("time", "f32"), ("resolution", "vec2f"), ("pointer", "vec3f")] {
        if !defined.contains(name) {
            text += &format!("var<private> {name}: {kind};\n");
            start += &format!("{name} = demolab_inputs.{name};\n");
        }
    }
    for name in ["source", "previous", "noise", "random"].into_iter().filter(|name| !defined.contains(name)) {
        text += &format!("fn {name}(p: vec2f) -> f32 {{ return demolab_{name}(p); }}\n");
    }
    text += &format!("fn demolab_start(demolab_at: vec2f) {{\n{start}}}\n");
    let calls =
        |name| !defined.contains(name) && words.windows(2).any(|pair| (pair[0].text, pair[1].text) == (name, "("));
    Ok(Source { text, sliders, reads_source: calls("source"), reads_previous: calls("previous") })
}

/// An open comment would swallow the prelude.
fn check_comments(code: &str) -> Result<(), CodeError> {
    match tokens(&format!("{code}\n")).last().filter(|last| last.kind == Kind::Comment) {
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
            (_, "@", "vertex" | "fragment" | "compute") => "the code cannot have entry points; demolab calls `pixel`",
            (_, _, "discard") => "every pixel needs an index; return one whose colour is transparent",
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
            _ => length += usize::from(word.kind == Kind::Mark),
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
