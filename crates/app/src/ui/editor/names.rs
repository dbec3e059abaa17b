//! The names that are in scope at a place in the code.

use scene::code::{Language, Token, TokenKind};

use super::edits::open_brackets;
use super::highlight::is_keyword;

#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    pub word: String,
    pub signature: String,
    pub meaning: &'static str,
}

/// Whether the word at `at` is being declared. `is_listing` says that a GLSL declaration goes on after a comma.
fn is_declared(words: &[Token], at: usize, language: Language, is_listing: bool) -> bool {
    let (Some(before), after) = (words[..at].last(), words.get(at + 1)) else { return false };
    match language {
        _ if words[at].kind != TokenKind::Word || is_keyword(words[at].text, language) => false,
        Language::Wgsl => {
            matches!(before.text, "fn" | "let" | "var" | "const" | "override" | "struct")
                || after.is_some_and(|after| after.text == ":")
        }
        _ if before.text == "," => is_listing,
        _ if at > 1 && words[at - 2].text == "#" => before.text == "define",
        _ => {
            before.kind == TokenKind::Word
                && !is_keyword(before.text, language)
                && after.is_none_or(|after| after.kind != TokenKind::Word)
                || before.text == "struct"
        }
    }
}

/// The code's own come first, the nearest before the others.
fn in_scope(code: &str, caret: usize, language: Language) -> Vec<Known> {
    let words: Vec<_> = language.tokens(code).filter(Token::is_code).collect();
    // Each name with how many brackets were open. Parameters count as inside their function.
    let (mut globals, mut locals, mut depth, mut listing_at) = (Vec::new(), Vec::new(), 0_usize, None);
    for (at, word) in words.iter().enumerate() {
        match word.text {
            "(" | "{" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            ";" => listing_at = None,
            "}" => {
                depth = depth.saturating_sub(1);
                locals.retain(|&(_, own)| own <= depth || word.start >= caret);
            }
            _ if word.span().contains(&caret.saturating_sub(1))
                || !is_declared(&words, at, language, listing_at == Some(depth)) => {}
            _ => {
                listing_at = (words.get(at + 1).is_none_or(|next| next.text != "(")).then_some(depth);
                if depth == 0 { globals.push(at) } else { locals.extend((word.start < caret).then_some((at, depth))) }
            }
        }
    }
    let own = locals.into_iter().rev().map(|(at, _)| at).chain(globals).map(|at| {
        let (word, rest) = (words[at].text, &code[words[at].start..]);
        let head = rest[..rest.floor_char_boundary(120)]
            .split(['{', ';', '\n'])
            .next()
            .filter(|_| rest[word.len()..].starts_with('('));
        Known { word: word.into(), signature: head.unwrap_or(word).trim().into(), meaning: "" }
    });
    let given = shader::scope(language).chain(shader::built_in_functions(language));
    own.chain(given.map(|name| Known {
        word: name.word().into(),
        signature: name.signature.into(),
        meaning: name.meaning,
    }))
    .collect()
}

/// The word that ends at the caret, which may be empty.
pub fn word_before(code: &str, caret: usize) -> &str {
    &code[code[..caret].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..caret]
}

/// What the word before the caret may be the start of.
pub fn completions(code: &str, caret: usize, language: Language) -> Vec<Known> {
    let typed = word_before(code, caret);
    let is_name = language.tokens(&code[..caret]).last().is_some_and(|token| token.kind == TokenKind::Word);
    if typed.len() < 2 || !is_name || code[..caret - typed.len()].ends_with('.') {
        return Vec::new();
    }
    let (lower, mut found) = (typed.to_lowercase(), Vec::<Known>::new());
    for known in
        in_scope(code, caret, language).into_iter().filter(|known| known.word.to_lowercase().starts_with(&lower))
    {
        if found.len() < 8 && known.word != typed && found.iter().all(|earlier| earlier.signature != known.signature) {
            found.push(known);
        }
    }
    found
}

/// The function whose arguments the caret is among.
pub fn called(code: &str, caret: usize, language: Language) -> Option<Known> {
    let open = open_brackets(&code[..caret], language).into_iter().rev().take_while(|&at| !code[at..].starts_with('{'));
    let name = open.map(|at| word_before(code, at)).find(|name| !name.is_empty())?;
    in_scope(code, caret, language).into_iter().find(|known| known.word == name && known.signature.contains('('))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(marked: &str, language: Language) -> Vec<String> {
        completions(&marked.replace('|', ""), marked.find('|').unwrap(), language)
            .into_iter()
            .map(|known| known.signature)
            .collect()
    }

    #[test]
    fn only_what_is_in_scope_is_offered() {
        let wgsl = "fn wall(wax: f32) -> f32 { let wave = 1.0; }\nfn f(wan: f32) { { let was = 1; } let way = wa|; let war = 2; }";
        assert_eq!(offered(wgsl, Language::Wgsl), ["way", "wan", "wall(wax: f32) -> f32"]);
        let glsl = "#define SMALL 1\nvoid f(in vec2 smog) { float a = g(1., smut), smell; sm| }";
        assert_eq!(offered(glsl, Language::Shadertoy), ["smell", "smog", "SMALL", "smoothstep(from, to, x)"]);
        assert!(offered("// sm|", Language::Wgsl).is_empty() && offered("p.mi|", Language::Wgsl).is_empty());
        assert_eq!(called("mix(a, (b", 9, Language::Wgsl).unwrap().signature, "mix(a, b, t)");
    }
}
