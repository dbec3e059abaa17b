//! What rows of numbers mean: their scale, their alpha and their positions.

use super::rows::{Row, Rows};
use crate::files::found::{Notes, ReadError, list};
use crate::files::models::Straight;
use crate::files::raw::six_to_eight_bits;
use crate::{Color, Palette, Stop};

/// Shaders overshoot white, but no palette of fractions out of 255 stays this dark.
const BRIGHTEST_UNIT: f64 = 4.0;

impl Rows {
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
        let is_alpha_unit = !has_alpha || column(3).all(|value| value <= 1.0);
        let has_fractions = channels().any(|value| value.fract() != 0.0);
        let is_in_units = match has_fractions {
            true => channels().all(|value| value <= BRIGHTEST_UNIT),
            false => channels().all(|value| value <= 1.0) && !self.are_plain && is_alpha_unit,
        };
        let (top, most) = if is_in_units { (1.0, 1.0) } else { (255.0, f64::INFINITY) };
        if channels().any(|value| value > most) {
            notes.add("values above 1 were read as 1");
        }
        let is_vga = self.are_in_brackets
            && self.rows.len() == 256
            && width == 3
            && !is_in_units
            && channels().all(|value| value < 64.0);
        if is_vga {
            notes.add("no value is above 63, so it was read as 6-bit VGA");
        }
        let color = |row: &Row| {
            let rgb = [0, 1, 2].map(|channel| row.numbers[first + channel].min(most) / top);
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
