//! The edits that a plain text box lacks. Selections are in bytes.

use std::ops::Range;

use scene::code::{Kind, tokens};

const INDENT: &str = "    ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    NewLine,
    CloseBrace,
    Indent,
    Outdent,
    ToggleComment,
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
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
            Self::CloseBrace if before.trim().is_empty() => (start..selection.end, format!("{}}}", outdented(&before))),
            Self::CloseBrace => (selection, "}".into()),
            Self::Indent if selection.is_empty() => (selection, INDENT[before.chars().count() % INDENT.len()..].into()),
            Self::Indent | Self::Outdent | Self::ToggleComment => return self.change_lines(text, start, selection),
        };
        text.replace_range(over.clone(), &new);
        over.start + new.len()..over.start + new.len()
    }

    fn change_lines(self, text: &mut String, start: usize, selection: Range<usize>) -> Range<usize> {
        // A selection that ends at the start of a line does not include that line.
        let last = selection.end - usize::from(!selection.is_empty() && text[..selection.end].ends_with('\n'));
        let end = text[last..].find('\n').map_or(text.len(), |newline| last + newline);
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
        let caret = text.floor_char_boundary(new_end.saturating_sub(end - last).max(start));
        if selection.is_empty() { caret..caret } else { start..new_end }
    }
}

/// The places of the bracket beside the caret and of its partner.
pub fn matching_brackets(text: &str, caret: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    for token in tokens(text).filter(|token| token.kind == Kind::Mark) {
        match token.text {
            "(" | "[" | "{" => open.push(token.start),
            ")" | "]" | "}" => match open.pop().map(|start| [start, token.start]) {
                Some(pair) if pair.iter().any(|&at| at == caret || at + 1 == caret) => return Some(pair),
                _ => {}
            },
            _ => {}
        }
    }
    None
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
        assert_eq!(after(Edit::CloseBrace, "{\n        |"), "{\n    }|");
        assert_eq!(after(Edit::CloseBrace, "    { a |"), "    { a }|");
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
    fn brackets_in_comments_do_not_count() {
        assert_eq!(matching_brackets("f(a /* ) */ (b))", 2), Some([1, 15]));
        assert_eq!(matching_brackets("f(a", 2), None);
    }
}
