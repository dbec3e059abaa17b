//! The size of an ISF pass, such as `floor($WIDTH / 4.0)`.

use super::{Language, Token, TokenKind};

const LONGEST: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Formula(pub(super) String);

struct Reader<'a, F> {
    words: &'a [Token<'a>],
    variable: F,
}

impl Formula {
    /// Nothing, if it is no formula, or has a name that `variable` does not know.
    pub fn value(&self, variable: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        let words: Vec<_> = Language::Isf.tokens(&self.0).filter(Token::is_code).take(LONGEST).collect();
        let mut reader = Reader { words: &words, variable };
        reader.sum().filter(|_| reader.words.is_empty())
    }
}

impl<F: Fn(&str) -> Option<f64>> Reader<'_, F> {
    fn skip(&mut self, text: &str) -> bool {
        self.words.first().is_some_and(|word| word.text == text) && self.words.split_off_first().is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(sign) = [("+", 1.0), ("-", -1.0)].into_iter().find(|(mark, _)| self.skip(mark)) {
            sum += sign.1 * self.product()?;
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        while let Some(mark) = ["*", "/"].into_iter().find(|mark| self.skip(mark)) {
            product = if mark == "*" { product * self.factor()? } else { product / self.factor()? };
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<f64> {
        let word = self.words.split_off_first()?;
        match (word.kind, word.text) {
            (TokenKind::Number, digits) => digits.parse().ok(),
            (_, "-") => self.factor().map(|value| -value),
            (_, "$") => (self.variable)(self.words.split_off_first()?.text),
            (_, "(") => self.sum().filter(|_| self.skip(")")),
            (_, name) => {
                let first = self.skip("(").then(|| self.sum())??;
                let second = if self.skip(",") { Some(self.sum()?) } else { None };
                self.skip(")").then_some(())?;
                Some(match (name, second) {
                    ("floor", None) => first.floor(),
                    ("ceil", None) => first.ceil(),
                    ("round", None) => first.round(),
                    ("abs", None) => first.abs(),
                    ("sqrt", None) => first.sqrt(),
                    ("min", Some(second)) => first.min(second),
                    ("max", Some(second)) => first.max(second),
                    ("pow", Some(second)) => first.powf(second),
                    _ => return None,
                })
            }
        }
    }
}
