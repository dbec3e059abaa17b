//! The edits that a plain text box lacks. Selections are in bytes.

use std::ops::Range;

use scene::code::{Language, TokenKind};

const INDENT: &str = "    ";
const PAIRS: [&str; 3] = ["()", "[]", "{}"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    NewLine,
    /// A bracket.
    Open(char),
    Close(char),
    Backspace,
    Home,
    Duplicate,
    MoveUp,
    MoveDown,
    Indent,
    Outdent,
    ToggleComment,
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline)
}

/// The whole lines of a selection. One that ends at the start of a line does not include that line.
fn lines_of(text: &str, selection: &Range<usize>) -> Range<usize> {
    let last = selection.end - usize::from(!selection.is_empty() && text[..selection.end].ends_with('\n'));
    line_start(text, selection.start)..line_end(text, last)
}

fn pair_of(bracket: char) -> &'static str {
    PAIRS.into_iter().find(|pair| pair.contains(bracket)).unwrap_or("()")
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn outdented(line: &str) -> &str {
    line.strip_prefix('\t')
        .unwrap_or_else(|| &line[line.bytes().take(INDENT.len()).take_while(|&byte| byte == b' ').count()..])
}

impl Edit {
    /// Returns the new selection.
    pub fn apply(self, text: &mut String, selection: Range<usize>) -> Range<usize> {
        let start = line_start(text, selection.start);
        let before = text[start..selection.start].to_owned();
        let (over, new) = match self {
            Self::NewLine => {
                let (indent, opens) = (indent_of(&before), before.trim_end().ends_with(['{', '(', '[']));
                if opens && text[selection.end..].starts_with(['}', ')', ']']) {
                    text.insert_str(selection.end, &format!("\n{indent}"));
                }
                (selection, format!("\n{indent}{}", if opens { INDENT } else { "" }))
            }
            Self::Open(bracket) => {
                let is_free = text[selection.end..]
                    .chars()
                    .next()
                    .is_none_or(|next| next.is_whitespace() || ")]};,".contains(next));
                if is_free || !selection.is_empty() {
                    text.insert_str(selection.end, &pair_of(bracket)[1..]);
                }
                text.insert(selection.start, bracket);
                return selection.start + 1..selection.end + 1;
            }
            Self::Close(bracket) => {
                let [opened, closed] = [0, 1].map(|at| text.matches(&pair_of(bracket)[at..=at]).count());
                let (gap, is_blank) =
                    (text[selection.end..].len() - text[selection.end..].trim_start().len(), before.trim().is_empty());
                // It is there already, since it came with its partner.
                if selection.is_empty() && opened <= closed && text[selection.end + gap..].starts_with(bracket) {
                    let ahead = text[selection.end..=selection.end + gap].to_owned();
                    let from = if is_blank && ahead.contains('\n') { start.saturating_sub(1) } else { selection.end };
                    (from..selection.end + gap + 1, ahead)
                } else if is_blank {
                    (start..selection.end, format!("{}{bracket}", outdented(&before)))
                } else {
                    (selection, bracket.into())
                }
            }
            Self::Backspace if selection.is_empty() => {
                let from = text.floor_char_boundary(selection.start.saturating_sub(1));
                let is_pair = from < selection.start && PAIRS.iter().any(|pair| text[from..].starts_with(pair));
                (from..selection.end + usize::from(is_pair), String::new())
            }
            Self::Backspace => (selection, String::new()),
            Self::Home => {
                let first = start + indent_of(&text[start..]).len();
                let caret = if selection.start == first { start } else { first };
                return caret..caret;
            }
            Self::Duplicate | Self::MoveUp | Self::MoveDown => return self.shift_lines(text, selection),
            Self::Indent if selection.is_empty() => (selection, INDENT[before.chars().count() % INDENT.len()..].into()),
            Self::Indent | Self::Outdent | Self::ToggleComment => return self.change_lines(text, selection),
        };
        text.replace_range(over.clone(), &new);
        over.start + new.len()..over.start + new.len()
    }

    fn shift_lines(self, text: &mut String, selection: Range<usize>) -> Range<usize> {
        let lines = lines_of(text, &selection);
        let own = text[lines.clone()].to_owned();
        let (over, new, to) = match self {
            Self::MoveUp if lines.start > 0 => {
                let above = line_start(text, lines.start - 1);
                (above..lines.end, format!("{own}\n{}", &text[above..lines.start - 1]), above)
            }
            Self::MoveDown if lines.end < text.len() => {
                let below = lines.end + 1..line_end(text, lines.end + 1);
                (lines.start..below.end, format!("{}\n{own}", &text[below.clone()]), lines.start + below.len() + 1)
            }
            Self::Duplicate => (lines.clone(), format!("{own}\n{own}"), lines.end + 1),
            _ => return selection,
        };
        text.replace_range(over, &new);
        to + selection.start - lines.start..(to + selection.end - lines.start).min(text.len())
    }

    fn change_lines(self, text: &mut String, selection: Range<usize>) -> Range<usize> {
        let Range { start, end } = lines_of(text, &selection);
        let written = || text[start..end].split('\n').filter(|line| !line.trim().is_empty());
        let is_commented = written().all(|line| line.trim_start().starts_with("//"));
        let margin = written().map(|line| indent_of(line).len()).min().unwrap_or(0);
        let change = |line: &str| match self {
            Self::Outdent => outdented(line).into(),
            _ if line.trim().is_empty() => line.into(),
            Self::ToggleComment if is_commented => {
                line.replacen(if line.trim_start().starts_with("// ") { "// " } else { "//" }, "", 1)
            }
            Self::ToggleComment => format!("{}// {}", &line[..margin], &line[margin..]),
            _ => format!("{INDENT}{line}"),
        };
        let lines = text[start..end].split('\n').map(change).collect::<Vec<String>>().join("\n");
        text.replace_range(start..end, &lines);
        let new_end = start + lines.len();
        let caret = text.floor_char_boundary(new_end.saturating_sub(end.saturating_sub(selection.end)).max(start));
        if selection.is_empty() { caret..caret } else { start..new_end }
    }
}

/// The brackets that are open at the end of the text, the innermost last.
pub fn open_brackets(text: &str, language: Language) -> Vec<usize> {
    let mut open = Vec::new();
    for token in language.tokens(text).filter(|token| token.kind == TokenKind::Mark) {
        match token.text {
            "(" | "[" | "{" => open.push(token.start),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
    }
    open
}

/// The places of the bracket beside the caret and of its partner.
pub fn matching_brackets(text: &str, caret: usize, language: Language) -> Option<[usize; 2]> {
    let is_bracket = |at: &usize| text.as_bytes().get(*at).is_some_and(|byte| b"()[]{}".contains(byte));
    let own = [caret.saturating_sub(1), caret].into_iter().find(is_bracket)?;
    if text[own..].starts_with([')', ']', '}']) {
        return Some([open_brackets(&text[..own], language).pop()?, own]);
    }
    let mut depth = 0;
    let partner = language.tokens(&text[own..]).filter(|token| token.kind == TokenKind::Mark).find(|token| {
        depth += i32::from("([{".contains(token.text)) - i32::from(")]}".contains(token.text));
        depth == 0
    });
    Some([own, own + partner?.start])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks the caret, or both ends of the selection.
    fn after(edit: Edit, marked: &str) -> String {
        let (start, end) = (marked.find('|').unwrap(), marked.rfind('|').unwrap());
        let mut text = marked.replace('|', "");
        let selection = edit.apply(&mut text, start..end - usize::from(end > start));
        text.insert(selection.end, '|');
        if !selection.is_empty() {
            text.insert(selection.start, '|');
        }
        text
    }

    #[test]
    fn new_lines_and_braces_keep_the_indent() {
        assert_eq!(after(Edit::NewLine, "  a;|"), "  a;\n  |");
        assert_eq!(after(Edit::NewLine, "if é {|}"), "if é {\n    |\n}");
        assert_eq!(after(Edit::Close('}'), "{\n        |"), "{\n    }|");
        assert_eq!(after(Edit::Close('}'), "    { a |"), "    { a }|");
    }

    #[test]
    fn blocks_are_indented_and_commented_as_whole_lines() {
        assert_eq!(after(Edit::Indent, "ab|"), "ab  |");
        assert_eq!(after(Edit::Indent, "a|a\n\nb\n|c"), "|    aa\n\n    b|\nc");
        assert_eq!(after(Edit::Outdent, "|      a\n\tb\n c|"), "|  a\nb\nc|");
        assert_eq!(after(Edit::ToggleComment, " |a\n   b|"), "| // a\n //   b|");
        assert_eq!(after(Edit::ToggleComment, "  // é|x"), "  é|x");
    }

    #[test]
    fn brackets_come_and_go_in_pairs() {
        assert_eq!(after(Edit::Open('('), "f|;"), "f(|);");
        assert_eq!(after(Edit::Open('('), "|x"), "(|x");
        assert_eq!(after(Edit::Open('['), "a|é|"), "a[|é|]");
        assert_eq!(after(Edit::Close(')'), "f(a|)"), "f(a)|");
        assert_eq!(after(Edit::Close(')'), "f((a|)"), "f((a)|)");
        assert_eq!(after(Edit::Close('}'), "{\n    a;\n    |\n}"), "{\n    a;\n}|");
        assert_eq!(["f(|)", "é|", "|()"].map(|text| after(Edit::Backspace, text)), ["f|", "|", "|()"]);
    }

    #[test]
    fn lines_are_moved_and_doubled_and_home_knows_the_indent() {
        assert_eq!(after(Edit::MoveUp, "a\nb|é\nc"), "b|é\na\nc");
        assert_eq!(after(Edit::MoveDown, "|a\nb\n|c"), "c\n|a\nb|");
        assert_eq!(after(Edit::MoveDown, "a\nb|"), "a\nb|");
        assert_eq!(after(Edit::Duplicate, "a|b"), "ab\na|b");
        assert_eq!(["  a|", "  |a"].map(|text| after(Edit::Home, text)), ["  |a", "|  a"]);
    }

    #[test]
    fn brackets_in_comments_do_not_count() {
        assert_eq!(matching_brackets("f(a /* ) */ (b))", 2, Language::Wgsl), Some([1, 15]));
        assert_eq!(matching_brackets("f(a", 2, Language::Wgsl), None);
    }
}
