//! Finds rows of numbers: in columns, as CSV, or in the brackets of source code.

use super::scan::{Line, Token};

/// Red, green, blue and alpha, as columns and fields are named.
const CHANNELS: [[&str; 2]; 4] = [["r", "red"], ["g", "green"], ["b", "blue"], ["a", "alpha"]];
const OTHER_MODELS: [&str; 9] = ["hsv", "hsb", "hsl", "hwb", "cmyk", "lab", "lch", "oklab", "oklch"];

pub struct Row {
    pub line: usize,
    pub numbers: Vec<f64>,
}

#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    pub are_in_brackets: bool,
    /// Whether only spaces part the numbers, as in a Fractint map.
    pub are_plain: bool,
    /// Whether a header or a comment says that a fourth number is alpha.
    pub have_alpha: bool,
    /// A line that starts as a row does, but stops short.
    pub short_line: Option<usize>,
    /// The first row that was left out because its numbers are not red, green and blue.
    pub foreign_line: Option<usize>,
}

/// Numbers that follow one another.
#[derive(Default)]
struct Run<'a> {
    line: usize,
    /// With the channel that each is called.
    numbers: Vec<(Option<usize>, f64)>,
    /// The word before them, such as `vec3`.
    maker: &'a str,
}

impl Run<'_> {
    /// In the order red, green, blue and alpha.
    fn channels(mut self, end: Token) -> Vec<f64> {
        let maker = self.maker.to_ascii_lowercase();
        match self.numbers[..] {
            [only] if end == Token::Sign(')') && ["vec3", "vec3f", "float3"].contains(&&*maker) => {
                self.numbers = vec![only; 3];
            }
            [_, _, _] | [_, _, _, _] if self.numbers.iter().all(|(channel, _)| channel.is_some()) => {
                self.numbers.sort_by_key(|&(channel, _)| channel);
            }
            [_, _, _, _] if maker.ends_with("argb") => self.numbers.rotate_left(1),
            _ => {}
        }
        self.numbers.into_iter().map(|(_, number)| number).collect()
    }
}

fn number(word: &str) -> Option<f64> {
    match word.strip_prefix("0x").or(word.strip_prefix('$')) {
        Some(digits) => u8::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 2).map(f64::from),
        None if word.contains('.') => word.trim_end_matches(['f', 'F']).parse().ok(),
        // Anything longer is a hex code, or no channel.
        None => word
            .trim_end_matches('f')
            .parse()
            .ok()
            .filter(|_| word.len() <= 5 && word.starts_with(|c: char| c.is_ascii_digit())),
    }
}

fn channel_named(word: &str) -> Option<usize> {
    let name = word.trim_matches([' ', '"']).rsplit('_').next()?;
    CHANNELS.iter().position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

/// Whether the numbers after these tokens are red, green and blue, if the first of them says.
fn says_rgb(tokens: &[Token]) -> Option<bool> {
    let [Token::Word(word), rest @ ..] = tokens else { return None };
    let word = word.to_ascii_lowercase();
    // As in "lab coat".
    let is_name = word == "lab" && matches!(rest, [Token::Word(next), ..] if number(next).is_none());
    // Matplotlib gives each channel a table of its own.
    let is_curve = channel_named(&word).is_some()
        && matches!(
            rest,
            [Token::Sign('\'' | '"'), Token::Sign(':'), Token::Sign('[' | '('), Token::Sign('[' | '('), ..]
        );
    match is_curve || !is_name && OTHER_MODELS.contains(&word.trim_end_matches('a')) {
        true => Some(false),
        false => word.contains("rgb").then_some(true),
    }
}

/// Whether it heads columns with another model's initials, as `h, s, l` does.
fn is_foreign_header(line: &Line) -> bool {
    let initials: String = line.words().filter(|word| word.len() == 1).collect();
    OTHER_MODELS.contains(&&*initials.to_ascii_lowercase())
}

impl Rows {
    pub fn find(lines: &[Line], text: &str) -> Self {
        Self::under_header(lines).unwrap_or_else(|| Self::anywhere(lines, text))
    }

    /// CSV whose first line says which columns are the channels.
    fn under_header(lines: &[Line]) -> Option<Self> {
        let fields = |line: &Line| line.text.split([',', ';', '\t']).map(str::to_owned).collect::<Vec<_>>();
        let header: Vec<_> = fields(lines.first()?).iter().map(|field| channel_named(field)).collect();
        let columns: Vec<_> =
            (0..4).map_while(|channel| header.iter().position(|&named| named == Some(channel))).collect();
        let row = |line: &Line| {
            let fields = fields(line);
            // Counted from the end, since a name before them may have a comma in it.
            let value = |column: &usize| {
                number(fields.get((fields.len() + column).checked_sub(header.len())?)?.trim_matches([' ', '"']))
            };
            Some(Row { line: line.number, numbers: columns.iter().map(value).collect::<Option<_>>()? })
        };
        let rows = lines[1..].iter().map(row).collect::<Option<_>>().filter(|_| columns.len() >= 3)?;
        Some(Self { rows, have_alpha: true, ..Self::default() })
    }

    /// Every run of three numbers or more. Only within brackets does a run go on over the end of a line.
    fn anywhere(lines: &[Line], text: &str) -> Self {
        let lower = text.to_ascii_lowercase();
        let mut found =
            Self { are_plain: true, have_alpha: lower.contains("alpha") || lower.contains("rgba"), ..Self::default() };
        let (mut run, mut depth, mut is_rgb) = (Run::default(), 0_usize, true);
        for line in lines {
            let starts_with_number =
                depth == 0 && matches!(line.tokens[0], Token::Word(word) if number(word).is_some());
            let (rows_before, mut has_comma, mut field) = (found.rows.len(), false, None);
            is_rgb &= !is_foreign_header(line);
            for (at, &token) in line.tokens.iter().chain(&[Token::Sign('\n')]).enumerate() {
                let (before, after) = line.tokens.split_at(at);
                let is_field = || after.iter().take(3).any(|next| matches!(next, Token::Sign(':' | '=')));
                let said = says_rgb(after);
                match token {
                    // The numbers before it are already on that scale.
                    Token::Word("255" | "255.0" | "255f") if before.last() == Some(&Token::Sign('/')) => continue,
                    Token::Sign('/') if matches!(after, [_, Token::Word("255" | "255.0" | "255f"), ..]) => continue,
                    Token::Word(word) if let Some(value) = number(word) => {
                        run.line = if run.numbers.is_empty() { line.number } else { run.line };
                        let is_negative = before.last() == Some(&Token::Sign('-'));
                        run.numbers.push((field.take(), if is_negative { -value } else { value }));
                        found.are_plain &= !has_comma && depth == 0 || !starts_with_number && run.numbers.len() < 3;
                        continue;
                    }
                    Token::Word(word) if said.is_none() && channel_named(word).is_some() && is_field() => {
                        field = channel_named(word);
                        continue;
                    }
                    Token::Sign(':' | '=') if field.is_some() => continue,
                    Token::Sign('\n') if depth > 0 => continue,
                    Token::Sign(sign @ (',' | ';' | '|' | '"' | '-')) => {
                        has_comma |= sign != '-';
                        continue;
                    }
                    _ => field = None,
                }
                let maker = match token {
                    Token::Word(word) => word,
                    Token::Sign('(') => run.maker,
                    _ => "",
                };
                let ended = std::mem::replace(&mut run, Run { maker, ..Run::default() });
                let row = Row { line: ended.line, numbers: ended.channels(token) };
                let is_row = row.numbers.len() >= 3;
                if is_row && is_rgb {
                    found.are_in_brackets |= depth > 0;
                    found.rows.push(row);
                } else if is_row {
                    found.foreign_line.get_or_insert(row.line);
                }
                // What follows a row is its name or a remark.
                if is_row && starts_with_number {
                    break;
                }
                is_rgb = said.unwrap_or(is_rgb);
                depth = match token {
                    Token::Sign('(' | '[' | '{') => depth + 1,
                    Token::Sign(')' | ']' | '}') => depth.saturating_sub(1),
                    _ => depth,
                };
            }
            if starts_with_number && is_rgb && found.rows.len() == rows_before && rows_before > 0 {
                found.short_line.get_or_insert(line.number);
            }
        }
        found
    }

    pub fn lines(&self) -> Vec<usize> {
        self.rows.iter().map(|row| row.line).collect()
    }
}
