//! The colours of code.

use std::collections::HashSet;

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};
use scene::code::{Language, Token, TokenKind};

use crate::ui::theme;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "break", "case", "const", "continue", "default", "else", "false", "for", "if", "return", "struct", "switch", "true", "while",
];
const WGSL_KEYWORDS: &[&str] = &["alias", "continuing", "fn", "let", "loop", "override", "var"];
const GLSL_KEYWORDS: &[&str] = &["discard", "do", "in", "inout", "layout", "out", "precision", "uniform", "varying"];
const TYPES: &[&str] = &["f32", "i32", "u32", "array", "bool", "float", "int", "uint", "void"];
const CALL: Color32 = Color32::from_rgb(0xf2, 0xd9, 0x8a);

pub fn is_keyword(word: &str, language: Language) -> bool {
    KEYWORDS.contains(&word) || if language == Language::Wgsl { WGSL_KEYWORDS } else { GLSL_KEYWORDS }.contains(&word)
}

fn is_type(word: &str) -> bool {
    let is_shaped = |prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(['1', '2', '3', '4', 'C']));
    TYPES.contains(&word) || ["vec", "ivec", "uvec", "bvec", "mat", "sampler"].into_iter().any(is_shaped)
}

/// The code in colour, in letters of this size.
pub fn highlight(code: &str, language: Language, size: f32) -> LayoutJob {
    let given: HashSet<_> = shader::scope(language).map(|name| name.word()).collect();
    let color = |token: &Token| match token.kind {
        TokenKind::Comment => theme::QUIET,
        TokenKind::Number => theme::GOOD,
        _ if token.text == "#" || code[..token.start].ends_with('#') => theme::VIOLET,
        TokenKind::Word if is_keyword(token.text, language) => theme::VIOLET,
        TokenKind::Word if is_type(token.text) => theme::MOTION,
        TokenKind::Word if given.contains(token.text) && !code[..token.start].ends_with('.') => theme::ACCENT,
        TokenKind::Word if code[token.span().end..].starts_with('(') => CALL,
        _ => theme::TEXT,
    };
    let format = |color| TextFormat {
        line_height: Some((1.44 * size).round()),
        ..TextFormat::simple(FontId::monospace(size), color)
    };
    // Runs of one colour are one section, which is much quicker to lay out.
    let (mut job, mut start, mut present) = (LayoutJob::default(), 0, theme::TEXT);
    for token in language.tokens(code).filter(|token| token.kind != TokenKind::Space) {
        let own = color(&token);
        if own != present {
            job.append(&code[start..token.start], 0.0, format(present));
            (start, present) = (token.start, own);
        }
    }
    job.append(&code[start..], 0.0, format(present));
    job
}
