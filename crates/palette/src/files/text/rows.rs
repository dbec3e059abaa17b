//! Colours as rows of numbers: in columns, as CSV, or in the brackets of source code.

use super::scan::{Line, Token};
use crate::files::found::{Notes, ReadError, list};
use crate::files::models::Straight;
use crate::files::raw::six_to_eight_bits;
use crate::{Color, Palette, Stop};

/// Red, green, blue and alpha, as columns and fields are named.
const CHANNELS: [[&str; 2]; 4] = [["r", "red"], ["g", "green"], ["b", "blue"], ["a", "alpha"]];

struct Row {
    line: usize,
    numbers: Vec<f64>,
}

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    pub are_in_brackets: bool,
    /// Whether only spaces part the numbers, as in a Fractint map.
    are_plain: bool,
    /// Whether a header or a comment says that a fourth number is alpha.
    have_alpha: bool,
    /// A line that starts as a row does, but stops short.
    short_line: Option<usize>,
}

fn number(word: &str) -> Option<f64> {
    match word.strip_prefix("0x").or(word.strip_prefix('$')) {
        Some(digits) => u8::from_str_radix(digits, 16).ok().map(f64::from),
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
        let (mut run, mut depth) = (Row { line: 0, numbers: Vec::new() }, 0_usize);
        for line in lines {
            let starts_with_number =
                depth == 0 && matches!(line.tokens[0], Token::Word(word) if number(word).is_some());
            let (rows_before, mut has_comma) = (found.rows.len(), false);
            for (at, &token) in line.tokens.iter().chain(&[Token::Sign('\n')]).enumerate() {
                let is_field =
                    || line.tokens[at + 1..].iter().take(2).any(|next| matches!(next, Token::Sign(':' | '=')));
                match token {
                    Token::Word(word) if let Some(value) = number(word) => {
                        run.line = if run.numbers.is_empty() { line.number } else { run.line };
                        let is_negative = at > 0 && line.tokens[at - 1] == Token::Sign('-');
                        run.numbers.push(if is_negative { -value } else { value });
                        found.are_plain &= !has_comma && depth == 0 || !starts_with_number && run.numbers.len() < 3;
                        continue;
                    }
                    Token::Word(word) if channel_named(word).is_some() && is_field() => continue,
                    Token::Sign(':' | '=')
                        if line.tokens[..at]
                            .iter()
                            .rev()
                            .take(2)
                            .any(|before| matches!(before, Token::Word(word) if channel_named(word).is_some())) =>
                    {
                        continue;
                    }
                    Token::Sign('\n') if depth > 0 => continue,
                    Token::Sign(sign @ (',' | ';' | '|' | '"' | '-')) => {
                        has_comma |= sign != '-';
                        continue;
                    }
                    _ => {}
                }
                let numbers = std::mem::take(&mut run.numbers);
                if numbers.len() >= 3 {
                    found.are_in_brackets |= depth > 0;
                    found.rows.push(Row { line: run.line, numbers });
                    // What follows a row is its name or a remark.
                    if starts_with_number {
                        break;
                    }
                }
                depth = match token {
                    Token::Sign('(' | '[' | '{') => depth + 1,
                    Token::Sign(')' | ']' | '}') => depth.saturating_sub(1),
                    _ => depth,
                };
            }
            if starts_with_number && found.rows.len() == rows_before && rows_before > 0 {
                found.short_line.get_or_insert(line.number);
            }
        }
        found
    }

    pub fn lines(&self) -> Vec<usize> {
        self.rows.iter().map(|row| row.line).collect()
    }

    pub fn palette(mut self, is_map: bool, notes: &mut Notes) -> Result<Palette, ReadError> {
        if is_map && self.rows.len() > 256 {
            notes.add("a Fractint map ends after 256 rows, so the rest were left out");
            self.rows.truncate(256);
        }
        let last_line = self.rows.last().map_or(0, |row| row.line);
        if let Some(line) = self.short_line.filter(|&line| line < last_line || self.rows.len() != 256) {
            return Err(ReadError::at(line, "expected three numbers, for red, green and blue"));
        }
        let width = self.regroup(is_map, notes)?;
        let column = |at: usize| self.rows.iter().map(move |row| row.numbers[at]);
        let is_rising = self.rows.len() > 2 && self.rows.windows(2).all(|pair| pair[0].numbers[0] < pair[1].numbers[0]);
        let is_constant = |at| column(at).all(|value| value == self.rows[0].numbers[at]);
        let has_positions =
            width == 4 && is_rising && !self.have_alpha && !is_constant(3) && self.rows[0].numbers[0] <= 1.0;
        let first = usize::from(has_positions);
        let has_alpha = width == 4
            && !has_positions
            && (self.have_alpha || !self.are_plain || is_constant(3) && self.rows[0].numbers[3] == 1.0);
        if has_positions {
            notes.add("the first number of each row was read as its position");
        } else if width == 4 && !has_alpha {
            notes.add("the fourth number of each row was left out; a first line \"r, g, b, a\" makes it alpha");
        }

        let channels = || (first..first + 3).flat_map(column);
        let is_unit = |mut all: &mut dyn Iterator<Item = f64>| Iterator::all(&mut all, |value| value <= 1.0);
        let is_alpha_unit = !has_alpha || is_unit(&mut column(3));
        let has_fractions = channels().any(|value| value.fract() != 0.0);
        let top =
            if is_unit(&mut channels()) && (has_fractions || !self.are_plain && is_alpha_unit) { 1.0 } else { 255.0 };
        let is_vga = self.are_in_brackets
            && self.rows.len() == 256
            && width == 3
            && top > 1.0
            && channels().all(|value| value < 64.0);
        if is_vga {
            notes.add("no value is above 63, so it was read as 6-bit VGA");
        }
        let color = |row: &Row| {
            let rgb = [0, 1, 2].map(|channel| row.numbers[first + channel] / top);
            let alpha = if has_alpha { row.numbers[3] / if is_alpha_unit { 1.0 } else { 255.0 } } else { 1.0 };
            if !rgb.iter().chain([&alpha]).all(|value| (0.0..=1.0).contains(value)) {
                return Err(ReadError::at(row.line, "a channel must be from 0 to 255, or from 0 to 1"));
            }
            let color = Color::from_unit([rgb[0], rgb[1], rgb[2], alpha].map(|value| value as f32));
            Ok(if is_vga { Color::rgb(color.to_rgb().map(six_to_eight_bits)) } else { color })
        };
        let colors = self.rows.iter().map(color).collect::<Result<Vec<_>, _>>()?;
        let places: Vec<_> = column(0).collect();
        let span = places[places.len() - 1] - places[0];
        let is_even =
            places.windows(2).all(|pair| ((pair[1] - pair[0]) * (places.len() - 1) as f64 / span - 1.0).abs() < 0.1);
        if !has_positions || is_even {
            return list(colors);
        }
        let stops = places.iter().zip(colors).map(|(at, color)| Stop::new((at - places[0]) / span, color));
        Ok(Straight::new(stops.collect())?.palette(None))
    }

    /// Leaves one colour to a row, and returns whether that is of three numbers or four.
    fn regroup(&mut self, is_map: bool, notes: &mut Notes) -> Result<usize, ReadError> {
        let width = self.rows[0].numbers.len();
        let odd_line = self.rows.iter().find(|row| row.numbers.len() != width).map(|row| row.line);
        let is_mostly_three = 2 * self.rows.iter().filter(|row| row.numbers.len() == 3).count() >= self.rows.len();
        match (width, odd_line, &self.rows[..]) {
            (3 | 4, None, _) if !is_map => Ok(width),
            (.., [Row { line, numbers }]) if !is_map && (width.is_multiple_of(3) || width.is_multiple_of(4)) => {
                let are_opaque =
                    width.is_multiple_of(4) && numbers.chunks(4).all(|four| four[3] == 255.0 || four[3] == 1.0);
                let width = if are_opaque || !width.is_multiple_of(3) { 4 } else { 3 };
                self.rows = numbers.chunks(width).map(|numbers| Row { line: *line, numbers: numbers.into() }).collect();
                Ok(width)
            }
            // In a map, whatever follows the third number is a remark.
            _ if is_map || self.are_plain && is_mostly_three => {
                if !is_map {
                    notes.add("only the first three numbers of each row were read");
                }
                Ok(3)
            }
            _ => Err(ReadError::at(
                odd_line.unwrap_or(self.rows[0].line),
                "it is not clear which numbers are a colour; give every row three, or four with alpha",
            )),
        }
    }
}
