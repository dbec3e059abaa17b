//! Which language code is in, and what its words say about it.

use std::collections::{HashMap, HashSet};

use super::isf::{self, Header};
use super::tokens::tokens;
use super::{CHANNELS, Feed, Output, SIGNAL_NAMES, Token, TokenKind, Traits, Uniform, sections, sliders};

const MOST_NOTES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Wgsl,
    /// GLSL with a `mainImage`.
    Shadertoy,
    /// GLSL under a comment of JSON.
    Isf,
    /// A whole GLSL fragment shader, as for Bonzomatic, glslViewer or GLSL Sandbox.
    Fragment,
}

impl Language {
    /// Nothing, if the text does not look like code.
    pub fn of(text: &str) -> Option<Self> {
        let words: Vec<_> = tokens(text, false).filter(Token::is_code).collect();
        let has =
            |is_it: fn([&str; 3]) -> bool| words.windows(3).any(|three| is_it([0, 1, 2].map(|at| three[at].text)));
        let has_main = has(|three| three == ["void", "main", "("]);
        if has(|three| matches!(three, ["fn", "pixel" | "color", "("])) {
            Some(Self::Wgsl)
        } else if isf::comment(text).is_some() {
            Some(Self::Isf)
        } else if has(|three| three[1] == "mainImage") && !(has_main && has(|three| three[..2] == ["#", "version"])) {
            Some(Self::Shadertoy)
        } else {
            has_main.then_some(Self::Fragment)
        }
    }

    pub fn title(self) -> &'static str {
        ["WGSL", "Shadertoy", "ISF", "GLSL"][self as usize]
    }

    /// They cover all of the code, however broken it is.
    pub fn tokens(self, code: &str) -> impl Iterator<Item = Token<'_>> + Clone {
        tokens(code, self == Self::Wgsl)
    }

    pub(super) fn traits(self, code: &str) -> Traits {
        let words: Vec<_> = self.tokens(code).filter(Token::is_code).collect();
        let mut counts = HashMap::<_, usize>::new();
        words
            .iter()
            .filter(|word| word.kind == TokenKind::Word)
            .for_each(|word| *counts.entry(word.text).or_default() += 1);
        let mut traits =
            if self == Self::Wgsl { wgsl_traits(&words, &counts) } else { self.glsl_traits(code, &words, &counts) };
        traits.notes.truncate(MOST_NOTES);
        traits
    }

    fn glsl_traits(self, code: &str, words: &[Token], counts: &HashMap<&str, usize>) -> Traits {
        let (mut traits, mut feeds, sliders) =
            (Traits { output: Output::OpaqueColors, ..Traits::default() }, Vec::new(), sliders(code, self));
        let mut uniforms: Vec<_> = counts.keys().filter_map(|name| Uniform::built_in(name, self)).collect();
        let header = (self == Self::Isf).then(|| Header::read(code).ok()).flatten();
        // A shader may declare again what its dialect gives it.
        let given: HashSet<_> = match self {
            Self::Shadertoy => CHANNELS.into_iter().chain(["iChannelResolution"]).collect(),
            Self::Isf => header.iter().flat_map(Header::names).chain(["PASSINDEX"]).collect(),
            Self::Wgsl | Self::Fragment => HashSet::new(),
        };
        for (ty, name) in declared_uniforms(words).filter(|&(_, name)| counts[name] > 1 && !given.contains(name)) {
            match (ty.starts_with("sampler"), Uniform::named(name)) {
                (true, _) => {
                    feeds.push(Feed::for_sampler(name));
                    let stands_in = matches!(Feed::for_sampler(name), Feed::Picture | Feed::Clouds);
                    traits.notes.extend(stands_in.then(|| format!("{name:.40} is not the original picture")));
                }
                (_, Some(uniform)) => uniforms.push(uniform),
                _ if ty.contains("image") || sliders.iter().any(|slider| slider.variable() == name) => {}
                _ => traits.notes.push(format!(
                    "nothing sets {name:.40}; a range in its comment, such as // 0..1, makes it a slider"
                )),
            }
        }
        for section in sections(code) {
            let (text, set) = (&code[section.range.clone()], section.channels(code).unwrap_or_default());
            feeds.extend(set.iter().flatten().map(|channel| channel.feed));
            traits.notes.extend(section.notes(code).map(String::from));
            let is_loose = |&(name, set): &(&&str, &Option<_>)| {
                set.is_none() && self.tokens(text).any(|token| token.text == *name)
            };
            let loose = CHANNELS
                .iter()
                .zip(&set)
                .filter(is_loose)
                .filter(|_| self == Self::Shadertoy && section.pass.is_some_and(|pass| pass.is_drawn()));
            traits.notes.extend(
                loose.map(|(name, _)| format!("noise stands in for {name}; its tab in the editor offers others")),
            );
        }
        if let Some(header) = &header {
            feeds.extend(header.images().map(|(_, feed)| feed));
            let is_filter = header.images().any(|(_, feed)| feed == Feed::Below);
            traits.output = if is_filter { Output::Filtered } else { Output::Colors };
            traits.keeps_time = header.passes.iter().any(|pass| pass.persists);
            traits.notes.extend(
                header
                    .images()
                    .filter(|&(_, feed)| feed == Feed::Clouds)
                    .map(|(name, _)| format!("clouds stand in for {name:.40}")),
            );
        }
        let has = |is_it: fn(&Feed) -> bool| feeds.iter().any(is_it);
        Traits {
            listens: has(Feed::is_sound) || uniforms.iter().any(|uniform| matches!(uniform, Uniform::Signal(_))),
            reads_below: has(|feed| *feed == Feed::Below),
            reads_picture: has(|feed| *feed == Feed::Picture),
            reads_palette: has(|feed| *feed == Feed::Palette),
            keeps_time: traits.keeps_time || has(Feed::keeps_time) || uniforms.iter().any(Uniform::keeps_time),
            ..traits
        }
    }
}

/// Each one's type and name.
fn declared_uniforms<'a>(words: &[Token<'a>]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let declarations = words.split(|word| word.text == "uniform").skip(1);
    declarations.filter_map(|rest| rest.split(|word| matches!(word.text, ";" | "{")).next()).flat_map(|declaration| {
        let (mut depth, mut is_value) = (0, false);
        let is_name = move |word: &&Token| {
            depth += i32::from(matches!(word.text, "(" | "[")) - i32::from(matches!(word.text, ")" | "]"));
            is_value = word.text == "=" || is_value && (word.text, depth) != (",", 0);
            let is_qualifier = matches!(word.text, "highp" | "mediump" | "lowp" | "coherent" | "restrict");
            word.kind == TokenKind::Word && depth == 0 && !is_value && !is_qualifier
        };
        let mut names = declaration.iter().filter(is_name).map(|word| word.text);
        let ty = names.next().unwrap_or_default();
        names.map(move |name| (ty, name))
    })
}

fn wgsl_traits(words: &[Token], counts: &HashMap<&str, usize>) -> Traits {
    const DECLARERS: [&str; 5] = ["let", "var", "const", "override", "fn"];
    let has_pair = |is_it: &dyn Fn(&str, &str) -> bool| words.windows(2).any(|pair| is_it(pair[0].text, pair[1].text));
    let is_declared = |name| {
        has_pair(&|first, second| (first, second) == (name, ":") || second == name && DECLARERS.contains(&first))
    };
    let defines = |name| has_pair(&|first, second| (first, second) == ("fn", name));
    let calls = |name| has_pair(&|first, second| (first, second) == (name, "(")) && !defines(name);
    let output = if defines("color") && !defines("pixel") { Output::Colors } else { Output::Field };
    Traits {
        output,
        listens: calls("spectrum")
            || SIGNAL_NAMES.into_iter().any(|name| counts.contains_key(name) && !is_declared(name)),
        reads_below: calls("below"),
        reads_picture: calls("image"),
        reads_palette: calls("palette") || output == Output::Field,
        keeps_time: counts.contains_key("time") || calls("previous"),
        notes: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_uniforms_are_taken_from_a_declaration() {
        let code = "uniform highp float a = max(x, y), b[N], c; float d;";
        let words: Vec<_> = Language::Fragment.tokens(code).filter(Token::is_code).collect();
        assert!(declared_uniforms(&words).eq(["a", "b", "c"].map(|name| ("float", name))));
    }
}
