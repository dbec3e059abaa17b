//! CSS text as a tree of values, and the declarations in it. Servo's parser does the tokenising.

use std::fmt;

use cssparser::{ParseError, Parser, Token};

use crate::files::found::ReadError;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// In lower case, unless it is a variable: `--name`, or Sass's `$name` or Less's `@name`.
    Word(String),
    Hash(String),
    /// With its unit, which may be `%` or nothing.
    Number(f64, String),
    Sign(char),
    /// A function, or with no name a pair of brackets.
    Call {
        name: String,
        arguments: Vec<Value>,
        line: usize,
        is_closed: bool,
    },
    Block(Vec<Value>),
}

impl Value {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// How many plain values take as much memory as it does, leaving out any values within it.
    pub fn weight(&self) -> usize {
        1 + match self {
            Self::Word(text) | Self::Hash(text) | Self::Number(_, text) | Self::Call { name: text, .. } => {
                text.len() / size_of::<Self>()
            }
            Self::Sign(_) | Self::Block(_) => 0,
        }
    }
}

pub fn is_variable(word: &str) -> bool {
    word.starts_with("--") || word.starts_with(['$', '@'])
}

pub fn split(values: &[Value], sign: char) -> impl Iterator<Item = &[Value]> {
    values.split(move |value| *value == Value::Sign(sign))
}

/// Values as CSS again.
pub struct Text<'a>(pub &'a [Value]);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, value) in self.0.iter().enumerate() {
            let is_joined =
                i == 0 || matches!(value, Value::Sign(',' | ':')) || matches!(self.0[i - 1], Value::Sign('.' | ':'));
            f.write_str(if is_joined { "" } else { " " })?;
            match value {
                Value::Word(word) => f.write_str(word),
                Value::Hash(digits) => write!(f, "#{digits}"),
                Value::Number(number, unit) => write!(f, "{number}{unit}"),
                Value::Sign(sign) => write!(f, "{sign}"),
                Value::Call { name, arguments, .. } => write!(f, "{name}({})", Text(arguments)),
                Value::Block(_) => f.write_str("{…}"),
            }?;
        }
        Ok(())
    }
}

pub fn parse(text: &str) -> Result<Vec<Value>, ReadError> {
    // Sass and JavaScript have comments to the end of the line. A link's slashes follow a colon.
    let code = |line: &str| {
        let is_comment = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t', ';', ',']);
        let comment = line.match_indices("//").find(is_comment).filter(|(at, _)| !line[*at..].contains("*/"));
        line[..comment.map_or(line.len(), |(at, _)| at)].to_owned()
    };
    let text = text.split('\n').map(code).collect::<Vec<_>>().join("\n");
    values(&mut Parser::new(&text), Some(1)).map_err(|_| ReadError::new("its brackets are nested too deeply"))
}

/// `first_line` is nothing inside a string.
fn values(parser: &mut Parser, first_line: Option<usize>) -> Result<Vec<Value>, ParseError<()>> {
    let (mut all, mut is_commented_out) = (Vec::new(), false);
    while let Ok(token) = parser.next().cloned() {
        let (start, line) =
            (parser.position(), first_line.unwrap_or(1) + parser.current_source_location().line as usize);
        let mut inside = || parser.parse_nested_block(|parser| values(parser, first_line));
        // The tokeniser's numbers are f32. By way of text, 0.4 stays 0.4.
        let number = |value: f32| value.to_string().parse().unwrap_or(0.0);
        let value = match token {
            Token::CDO | Token::CDC => {
                is_commented_out = token == Token::CDO;
                continue;
            }
            _ if is_commented_out => continue,
            Token::Ident(name) if all.pop_if(|last| *last == Value::Sign('$')).is_some() => {
                Value::Word(format!("${name}"))
            }
            Token::Ident(name) if is_variable(&name) => Value::Word(name.to_string()),
            Token::Ident(name) => Value::Word(name.to_ascii_lowercase()),
            Token::AtKeyword(name) => Value::Word(format!("@{name}")),
            Token::Hash(digits) | Token::IDHash(digits) => Value::Hash(digits.to_string()),
            Token::Number { value, .. } => Value::Number(number(value), String::new()),
            Token::Percentage { unit_value, .. } => Value::Number((number(unit_value) * 1e8).round() / 1e6, "%".into()),
            Token::Dimension { value, unit, .. } => Value::Number(number(value), unit.to_ascii_lowercase()),
            Token::Delim(sign) => Value::Sign(sign),
            Token::Colon => Value::Sign(':'),
            Token::Semicolon => Value::Sign(';'),
            Token::Comma => Value::Sign(','),
            Token::CurlyBracketBlock | Token::SquareBracketBlock => Value::Block(inside()?),
            Token::Function(_) | Token::ParenthesisBlock => {
                let name = if let Token::Function(name) = token { name.to_ascii_lowercase() } else { String::new() };
                let arguments = inside()?;
                // As a browser does, the parser closes what the text leaves open.
                let text = parser.slice_from(start);
                let is_closed = text.matches(')').count() > text.matches('(').count();
                Value::Call { name, arguments, line, is_closed }
            }
            // HTML and JavaScript keep their CSS in strings.
            Token::QuotedString(text) | Token::BadString(text) if first_line.is_some() => {
                Value::Block(values(&mut Parser::new(&text), None)?)
            }
            _ => continue,
        };
        all.push(value);
    }
    Ok(all)
}

/// A selector and its declarations. What stands outside any rule is a rule with no selector.
pub struct Rule {
    pub selector: String,
    /// Each property with its value. A value that stands alone has no property.
    pub declarations: Vec<(String, Vec<Value>)>,
}

/// In the order of the text, with nested rules after the one around them.
pub fn rules(selector: String, values: Vec<Value>, all: &mut Vec<Rule>) {
    let place = all.len();
    all.push(Rule { selector, declarations: Vec::new() });
    let mut pending = Vec::new();
    for value in values.into_iter().chain([Value::Sign(';')]) {
        let inside = match value {
            Value::Block(inside) => Some(inside),
            Value::Sign(';') => None,
            value => {
                pending.push(value);
                continue;
            }
        };
        let selector = inside.as_ref().map(|_| format!("{:.200}", Text(&pending).to_string()));
        let (property, start) = match &pending[..] {
            [Value::Word(property), Value::Sign(':'), ..] => (property.clone(), 2),
            _ => (String::new(), 0),
        };
        all[place].declarations.push((property, pending.split_off(start)));
        pending.clear();
        selector.zip(inside).into_iter().for_each(|(selector, inside)| rules(selector, inside, all));
    }
}
