//! Rewrites what people reasonably write, but naga does not take.

use std::collections::HashSet;
use std::ops::Range;

use scene::code::{Language, Token, TokenKind};

/// In tokens. Rewriting a call repeats its arguments.
const LONGEST_CALL: usize = 60;

/// Code with some parts replaced.
pub struct Mended {
    pub text: String,
    /// The bytes of each in the original, and in the text.
    changes: Vec<(Range<usize>, Range<usize>)>,
}

impl Mended {
    pub fn new(code: &str) -> Self {
        let tokens: Vec<_> = Language::Wgsl.tokens(code).collect();
        // Web pages and chat programs put these in.
        let is_odd_space = |token: &&Token| {
            token.kind == TokenKind::Space && !token.text.is_ascii() || matches!(token.text, "\u{200b}" | "\u{feff}")
        };
        let mut edits: Vec<_> = tokens
            .iter()
            .filter(is_odd_space)
            .map(|token| (token.span(), token.text.replace(|c: char| !c.is_ascii(), " ")))
            .collect();
        let words: Vec<_> = tokens.iter().filter(|token| token.is_code() && !is_odd_space(token)).copied().collect();
        edits.extend(swizzle_assignments(&words).chain(constant_calls(&words)));
        edits.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut text, mut changes, mut done) = (String::new(), Vec::new(), 0);
        for (span, new) in edits {
            if span.start >= done {
                text += &code[done..span.start];
                done = span.end;
                changes.push((span, text.len()..text.len() + new.len()));
                text += &new;
            }
        }
        Self { text: text + &code[done..], changes }
    }

    /// Where some bytes of the text are in the original.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        let place = |at: usize, is_end: bool| {
            let change = self.changes.iter().rfind(|(_, new)| new.start + usize::from(is_end) <= at);
            match change {
                Some((old, new)) if at >= new.end => old.end + at - new.end,
                Some((old, _)) if is_end => old.end,
                Some((old, _)) => old.start,
                None => at,
            }
        };
        place(span.start, false)..place(span.end, !span.is_empty())
    }
}

/// Keeps `- -` apart and `<=` together.
fn gap(before: &Token, after: &Token) -> &'static str {
    if before.span().end == after.start { "" } else { " " }
}

fn joined(words: &[Token]) -> String {
    let gaps = words.windows(2).map(|pair| gap(&pair[0], &pair[1]));
    words.iter().zip([""].into_iter().chain(gaps)).flat_map(|(word, gap)| [gap, word.text]).collect()
}

/// `p.xy += v;` assigns each component by itself.
fn swizzle_assignments(words: &[Token]) -> impl Iterator<Item = (Range<usize>, String)> {
    let fields: HashSet<_> = words.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].text).collect();
    let statements = words.split_inclusive(|word| matches!(word.text, ";" | "{" | "}"));
    let mended = statements.filter_map(move |statement| {
        let (equals, end) =
            (statement.iter().position(|word| word.text == "=")?, statement.last().filter(|end| end.text == ";")?);
        let (place, operator) = match statement[..equals].split_last()? {
            (operator, place) if "+-*/%".contains(operator.text) => (place, operator.text),
            _ => (&statement[..equals], ""),
        };
        let [base @ .., point, swizzle] = place else { return None };
        let is_swizzle = ["xyzw", "rgba"].iter().any(|axes| swizzle.text.chars().all(|axis| axes.contains(axis)));
        let is_plain = !base.is_empty()
            && base.len() < LONGEST_CALL
            && !matches!(base[0].text, "for" | "if" | "while" | "return")
            && base.iter().skip(1).all(|word| word.text != "(");
        (point.text == "."
            && is_swizzle
            && is_plain
            && (2..=4).contains(&swizzle.text.len())
            && !fields.contains(swizzle.text))
        .then_some(())?;
        let (base, whole) = (joined(base), joined(place));
        let start = if operator.is_empty() { "(".into() } else { format!("{whole} {operator} (") };
        let stores: String = swizzle
            .text
            .chars()
            .zip("xyzw".chars())
            .map(|(to, from)| format!("{base}.{to} = demolab_new.{from}; "))
            .collect();
        let head = format!("{{ var demolab_new = {whole}; demolab_new = {start}");
        Some([(statement[0].start..statement[equals].span().end, head), (end.span(), format!("); {stores}}}"))])
    });
    mended.flatten()
}

/// naga cannot work out `mix` or `smoothstep` of constants, but it can their formulas.
fn constant_calls(words: &[Token]) -> impl Iterator<Item = (Range<usize>, String)> {
    let named_by =
        |keyword: &'static str| words.windows(2).filter(move |pair| pair[0].text == keyword).map(|pair| pair[1].text);
    let (constants, own): (HashSet<_>, HashSet<_>) = (named_by("const").collect(), named_by("fn").collect());
    (0..words.len()).filter_map(move |at| {
        let (length, formula) = formula(&words[at..], &own)?;
        let call = &words[at..at + length];
        let is_variable = |three: &[Token]| {
            three[1].kind == TokenKind::Word
                && three[0].text != "."
                && three[2].text != "("
                && !constants.contains(three[1].text)
        };
        (!call.windows(3).any(is_variable)).then(|| (call[0].start..call[length - 1].span().end, formula))
    })
}

fn has_formula(words: &[Token], own: &HashSet<&str>) -> bool {
    let [name, open, ..] = words else { return false };
    matches!(name.text, "mix" | "smoothstep") && open.text == "(" && !own.contains(name.text)
}

/// For a call at the start of the words: how many it takes, and its formula.
fn formula(words: &[Token], own: &HashSet<&str>) -> Option<(usize, String)> {
    has_formula(words, own).then_some(())?;
    let (mut arguments, mut depth, mut at, words) =
        (vec![String::new()], 0, 2, &words[..words.len().min(LONGEST_CALL)]);
    loop {
        let (word, rest) = (words.get(at)?, &words[at..]);
        // Reading on past an inner call that failed would double the work with each level.
        let (length, text) = if has_formula(rest, own) { formula(rest, own)? } else { (1, word.text.into()) };
        let gap = gap(&words[at - 1], word);
        (depth, at) = (depth + i32::from(text == "(") - i32::from(text == ")"), at + length);
        match (depth, &*text) {
            (-1, _) => break,
            (0, ",") => arguments.push(String::new()),
            _ => *arguments.last_mut().filter(|last| last.len() + text.len() < 2000)? += &format!("{gap}{text}"),
        }
    }
    let [a, b, c] = &arguments[..] else { return None };
    let way = format!("saturate((({c}) - ({a})) / (({b}) - ({a})))");
    Some((
        at,
        if words[0].text == "mix" {
            format!("(({a}) * (1.0 - ({c})) + ({b}) * ({c}))")
        } else {
            format!("({way} * {way} * (3.0 - 2.0 * {way}))")
        },
    ))
}
