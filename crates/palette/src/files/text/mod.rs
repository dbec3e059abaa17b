//! Any text with colours in it: lists, variables, arrays, tables and links.

mod codes;
mod numbers;
mod rows;
mod scan;

use self::codes::Codes;
use self::rows::Rows;
use self::scan::Line;
use super::found::{Notes, ReadError, list};
use crate::Palette;

/// The colours are either codes or rows of numbers, whichever there are more of.
pub fn read(text: &str, ending: &str, notes: &mut Notes) -> Result<Palette, ReadError> {
    let lines = scan::scan(text);
    let (codes, rows) = (Codes::find(&lines), Rows::find(&lines, text));
    let code_count = codes.as_ref().map_or(1, |codes| codes.lines().len());
    if let Some(line) = rows.foreign_line.filter(|_| rows.lines().len() >= code_count) {
        const FOREIGN: &str = "its numbers are not red, green and blue";
        if rows.lines().is_empty() {
            return Err(ReadError::at(line, format!("{FOREIGN}; give hex codes, or CSS such as hsl(210 100% 50%)")));
        }
        notes.add(format!("line {line} was left out, with any like it: {FOREIGN}"));
    }
    if rows.lines().len() > code_count {
        check_context(&lines, &rows.lines(), rows.are_in_brackets, notes)?;
        return rows.palette(ending == "map", notes);
    }
    let codes = codes?;
    check_context(&lines, &codes.lines(), codes.are_marked, notes)?;
    list(codes.colors(text.to_ascii_lowercase().contains("paint.net"), notes))
}

/// Refuses prose that happens to have a number in it, and notes the lines of a list that gave no colour.
/// `found` has the line of each colour.
fn check_context(lines: &[Line], found: &[usize], are_marked: bool, notes: &mut Notes) -> Result<(), ReadError> {
    const MOST_WORDS_A_COLOR: usize = 12;
    let is_prose = |word: &&str| word.chars().all(char::is_alphabetic) && word.parse::<crate::Color>().is_err();
    let words = lines.iter().flat_map(Line::words).filter(is_prose).count();
    let is_chance = !are_marked && (found.len() == 1 && words > 1 || words > MOST_WORDS_A_COLOR * found.len());
    let (Some(&first), false) = (found.first(), is_chance) else {
        let hint = "there are no colours in it, such as #ff8800, rgb(255, 136, 0) or rows like 255 136 0";
        return Err(ReadError::new(hint));
    };
    let is_skipped = |line: &&Line| {
        let is_structure = line.text.starts_with("</") || line.text.ends_with([':', '{', '[']);
        let has_color = found.binary_search(&line.number).is_ok();
        line.number > first && !is_structure && !has_color && line.words().any(|word| is_prose(&word))
    };
    let skipped: Vec<_> = lines.iter().filter(is_skipped).collect();
    if let Some(line) = skipped.first().filter(|_| 2 * skipped.len() <= lines.len()) {
        let others = if skipped.len() > 1 { format!(", nor have {} more", skipped.len() - 1) } else { String::new() };
        notes.add(format!("line {} has no colour that demolab can read{others}", line.number));
    }
    Ok(())
}
