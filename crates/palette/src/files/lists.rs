//! Text formats with a colour on each line.

use super::found::{ReadError, lines};
use crate::{Color, Palette};

/// The first `channels` numbers of a row. What follows them is a name or a comment.
fn row((number, line): (usize, &str), channels: usize) -> Result<Color, ReadError> {
    let mut words = line.split_whitespace();
    let mut color = Color::BLACK;
    for channel in &mut color.0[..channels] {
        let word = words.next().and_then(|word| word.split(['#', ';']).next()?.parse().ok());
        *channel = word.ok_or_else(|| {
            ReadError::at(number, format!("expected {channels} whole numbers from 0 to 255, but found \"{line:.40}\""))
        })?;
    }
    Ok(color)
}

fn is_comment(line: &str) -> bool {
    line.starts_with([';', '#']) || line.starts_with("//")
}

pub fn read_gpl(text: &str) -> Result<Vec<Color>, ReadError> {
    let mut channels = 3;
    let mut colors = Vec::new();
    for (number, line) in lines(text).skip(1).filter(|(_, line)| !is_comment(line)) {
        let header = line.split_once(':').map(|(key, value)| (key.to_ascii_lowercase(), value.trim()));
        match header.as_ref().map(|(key, value)| (key.trim(), value)) {
            Some(("channels", value)) => channels = if value.eq_ignore_ascii_case("rgba") { 4 } else { 3 },
            Some((key, _)) if key.starts_with(char::is_alphabetic) => {}
            _ => colors.push(row((number, line), channels)?),
        }
    }
    Ok(colors)
}

pub fn read_jasc(text: &str) -> Result<Vec<Color>, ReadError> {
    let mut rows = lines(text).skip(2);
    let (number, count) = rows.next().ok_or_else(|| ReadError::at(3, "the number of colours is missing"))?;
    let count: usize = count.parse().map_err(|_| ReadError::at(number, "expected the number of colours"))?;
    let has_alpha = |line: &str| line.split_whitespace().nth(3).is_some_and(|word| word.parse::<i64>().is_ok());
    let colors: Vec<_> = rows.map(|line| row(line, 3 + usize::from(has_alpha(line.1)))).collect::<Result<_, _>>()?;
    if colors.len() != count {
        return Err(ReadError::at(number, format!("it promises {count} colours, but has {}", colors.len())));
    }
    Ok(colors)
}

pub(super) fn write_rows(header: String, palette: &Palette, row: impl Fn([u8; 4]) -> String) -> Vec<u8> {
    palette.colors().iter().fold(header, |text, color| text + &row(color.0)).into_bytes()
}

pub fn write_gpl(palette: &Palette, name: &str) -> Vec<u8> {
    let header = format!("GIMP Palette\nName: {name}\n#\n");
    write_rows(header, palette, |[r, g, b, _]| format!("{r:3} {g:3} {b:3}\t{r:02x}{g:02x}{b:02x}\n"))
}

pub fn write_jasc(palette: &Palette, _: &str) -> Vec<u8> {
    let header = format!("JASC-PAL\r\n0100\r\n{}\r\n", palette.colors().len());
    write_rows(header, palette, |[r, g, b, _]| format!("{r} {g} {b}\r\n"))
}

pub fn write_map(palette: &Palette, _: &str) -> Vec<u8> {
    write_rows(String::new(), palette, |[r, g, b, _]| format!("{r:3} {g:3} {b:3}\n"))
}

pub fn write_hex(palette: &Palette, _: &str) -> Vec<u8> {
    write_rows(String::new(), palette, |[r, g, b, _]| format!("{r:02x}{g:02x}{b:02x}\n"))
}

pub fn write_paint_net(palette: &Palette, name: &str) -> Vec<u8> {
    let header = format!("; Paint.NET palette: {name}\r\n");
    write_rows(header, palette, |[r, g, b, a]| format!("{a:02X}{r:02X}{g:02X}{b:02X}\r\n"))
}
