//! The numbers in code: changing one by a drag, and making a slider of one.

use std::ops::Range;

use scene::code::{Language, Token, TokenKind};

use super::edits::line_start;

/// A plain decimal number.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// In bytes, with its sign, and without any suffix.
    pub span: Range<usize>,
    value: f64,
    /// After its point, if it has one.
    decimals: Option<usize>,
}

impl Literal {
    /// The one that touches a place.
    pub fn at(text: &str, at: usize, language: Language) -> Option<Self> {
        let start = line_start(text, at);
        let words: Vec<_> = language
            .tokens(&text[start..])
            .take_while(|token| start + token.start <= at + 1)
            .filter(Token::is_code)
            .collect();
        let place = words.iter().rposition(|word| {
            word.kind == TokenKind::Number && (word.start..=word.span().end + 1).contains(&(at - start + 1))
        })?;
        let (word, digits) = (&words[place], words[place].text.trim_end_matches(['f', 'i', 'u']));
        let has_sign = match &words[..place] {
            [.., before, sign] if sign.text == "-" && sign.span().end == word.start => {
                before.text == "return" || before.kind == TokenKind::Mark && !")]".contains(before.text)
            }
            _ => false,
        };
        let span = start + word.start - usize::from(has_sign)..start + word.start + digits.len();
        let value = text[span.clone()].parse().ok().filter(|_| !digits.contains(['e', 'E']))?;
        Some(Self { span, value, decimals: digits.split_once('.').map(|(_, after)| after.len()) })
    }

    /// Its text after a drag of so many points. A small number moves in small steps.
    pub fn dragged(&self, points: f32) -> String {
        let size = if self.value == 0.0 { 0.0 } else { self.value.abs().log10().floor() };
        match self.decimals {
            None => {
                format!("{}", self.value + (f64::from(points) / 8.0 * 10_f64.powf((size - 1.0).max(0.0))).round() + 0.0)
            }
            Some(own) => {
                let decimals = own.max((2.0 - size).clamp(1.0, 8.0) as usize).min(12);
                format!("{:.decimals$}", self.value + f64::from(points.round()) * 10_f64.powf(size - 2.0) * 2.0)
            }
        }
    }

    /// Replaces it by a name, and declares that as a slider. `is_taken` knows the names that there are. Returns where
    /// the new one is used.
    pub fn to_slider(&self, text: &mut String, language: Language, is_taken: impl Fn(&str) -> bool) -> Range<usize> {
        let (mut depth, mut top, mut is_over, mut target) = (0, 0, true, "value");
        let words: Vec<_> = language.tokens(&text[..=self.span.start]).filter(Token::is_code).collect();
        for (at, word) in words.iter().enumerate() {
            // A directive ends with its line.
            let is_after_directive = text[top..].starts_with('#') && line_start(text, word.start) > top;
            if depth == 0 && (is_over || is_after_directive) {
                top = word.start;
            }
            depth += i32::from(word.text == "{") - i32::from(word.text == "}");
            is_over = matches!(word.text, ";" | "{" | "}");
            target = match words[..at].last() {
                Some(name) if word.text == "=" && name.kind == TokenKind::Word => name.text,
                _ if is_over => "value",
                _ => target,
            };
        }
        let name = (1..).map(|number| format!("{target}{number}")).find(|name| !is_taken(name)).unwrap_or_default();
        let end = self.span.end + usize::from(text[self.span.end..].starts_with(['f', 'i', 'u']));
        let (literal, reach) = (&text[self.span.start..end], if self.value == 0.0 { 1.0 } else { 2.0 * self.value });
        let ty = if self.decimals.is_some() {
            "float"
        } else if literal.ends_with('u') {
            "uint"
        } else {
            "int"
        };
        let keyword = if language == Language::Wgsl { "override".into() } else { format!("const {ty}") };
        let declaration = format!("{keyword} {name} = {literal}; // {}..{}\n", reach.min(0.0), reach.max(0.0));
        text.replace_range(self.span.start..end, &name);
        text.insert_str(top, &declaration);
        self.span.start + declaration.len()..self.span.start + declaration.len() + name.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literal(marked: &str) -> Option<Literal> {
        Literal::at(&marked.replace('|', ""), marked.find('|').unwrap(), Language::Shadertoy)
    }

    #[test]
    fn a_drag_suits_the_numbers_size_and_kind() {
        for (marked, points, new) in
            [("a * 0.|5", 10.0, "0.520"), ("f(-|2.)", 200.0, "2.00"), ("a -2.|", 5.0, "2.10"), ("i < 6|4", -16.0, "62")]
        {
            assert_eq!(literal(marked).unwrap().dragged(points), new, "{marked}");
        }
        assert_eq!(["vec|3", "// 1|2", "0x1|f", "1e|3"].map(literal), [None, None, None, None]);
    }

    #[test]
    fn a_slider_is_declared_before_what_uses_it() {
        let marked = "#version 330\nvoid main() {\n    float size = -0.|25 * x;\n}";
        let mut text = marked.replace('|', "");
        let used = literal(marked).unwrap().to_slider(&mut text, Language::Fragment, |name| name == "size1");
        assert_eq!(
            text,
            "#version 330\nconst float size2 = -0.25; // -0.5..0\nvoid main() {\n    float size = size2 * x;\n}"
        );
        assert_eq!(&text[used], "size2");
    }
}
