use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};
use scene::code::{Kind, Token, tokens};

use crate::ui::theme;

const KEYWORDS: &[&str] = &[
    "alias",
    "break",
    "case",
    "const",
    "continue",
    "continuing",
    "default",
    "else",
    "false",
    "fn",
    "for",
    "if",
    "let",
    "loop",
    "override",
    "return",
    "struct",
    "switch",
    "true",
    "var",
    "while",
];
const CALL: Color32 = Color32::from_rgb(0xf2, 0xd9, 0x8a);
pub const FONT: FontId = FontId::monospace(12.5);

fn color(token: &Token, is_called: bool) -> Color32 {
    let is_shaped = |prefix| token.text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(['2', '3', '4']));
    let is_type = is_shaped("vec") || is_shaped("mat") || ["f32", "i32", "u32", "bool", "array"].contains(&token.text);
    match token.kind {
        Kind::Comment => theme::QUIET,
        Kind::Number => theme::GOOD,
        Kind::Word if KEYWORDS.contains(&token.text) => theme::VIOLET,
        Kind::Word if is_type => theme::MOTION,
        Kind::Word if shader::SCOPE.iter().any(|(name, _)| name.trim_end_matches("(p)") == token.text) => theme::ACCENT,
        Kind::Word if is_called => CALL,
        _ => theme::TEXT,
    }
}

/// The code in colour, with `error` underlined and the two `brackets` marked.
pub fn highlight(code: &str, error: Option<&Range<usize>>, brackets: Option<[usize; 2]>) -> LayoutJob {
    let mut job = LayoutJob::default();
    // A loop's or a function's span covers all of it, and its first line is enough.
    let error = error.map(|span| {
        span.start..code.get(span.clone()).and_then(|text| text.find('\n')).map_or(span.end, |end| span.start + end)
    });
    for token in tokens(code) {
        let mut format = TextFormat::simple(FONT, color(&token, code[token.span().end..].starts_with('(')));
        format.line_height = Some(18.0);
        if error
            .as_ref()
            .is_some_and(|error| token.start < error.end.max(error.start + 1) && error.start < token.span().end)
        {
            (format.underline, format.background) = (Stroke::new(1.5, theme::ERROR), theme::ERROR.gamma_multiply(0.15));
        }
        if brackets.is_some_and(|pair| pair.contains(&token.start)) {
            format.background = theme::RAISED;
        }
        job.append(token.text, 0.0, format);
    }
    if code.is_empty() {
        job.append("", 0.0, TextFormat::simple(FONT, theme::TEXT));
    }
    job
}
