//! Adobe's swatch files, `.ase` and `.aco`.

use super::bytes::Unread;
use super::found::{Notes, ReadError};
use super::models::{self, Channels, opaque};
use crate::Color;

pub fn read_ase(bytes: &[u8], notes: &mut Notes) -> Result<Vec<Color>, ReadError> {
    const COLOR_BLOCK: u16 = 1;
    let mut file = Unread(bytes);
    file.part(8)?;
    let mut colors = Vec::new();
    for _ in 0..file.u32()? {
        let (kind, length) = (file.u16()?, file.u32()?);
        let mut block = file.part(length as usize)?;
        if kind != COLOR_BLOCK {
            continue;
        }
        let name_length = block.u16()?;
        block.part(usize::from(name_length) * 2)?;
        colors.push(Color::from_unit(match &block.bytes::<4>()?.map(|letter| letter.to_ascii_uppercase()) {
            b"RGB " => opaque([block.f32()?, block.f32()?, block.f32()?]),
            b"GRAY" => opaque([block.f32()?; 3]),
            b"LAB " => models::lab([block.f32()? * 100.0, block.f32()?, block.f32()?], notes),
            b"CMYK" => models::cmyk([block.f32()?, block.f32()?, block.f32()?, block.f32()?], notes),
            _ => return Err(ReadError::new(format!("colour {} has an unknown colour model", colors.len() + 1))),
        }));
    }
    Ok(colors)
}

/// It has no signature, only a version, and a count that must fit what follows.
pub fn is_aco(bytes: &[u8], ending: &str) -> bool {
    let &[0, version @ (1 | 2), high, low, ref rest @ ..] = bytes else { return false };
    let after_colors = rest.get(10 * usize::from(u16::from_be_bytes([high, low]))..);
    let fits = match version {
        1 => after_colors.is_some_and(|rest| rest.is_empty() || rest.starts_with(&[0, 2, high, low])),
        _ => after_colors.is_some() && rest.get(10..13) == Some(&[0; 3]),
    };
    ending == "aco" || fits && [high, low] != [0; 2]
}

/// Version 2 is version 1 with names. A file that has both lists the same colours twice.
pub fn read_aco(bytes: &[u8], notes: &mut Notes) -> Result<Vec<Color>, ReadError> {
    let mut file = Unread(bytes);
    let (has_names, count) = (file.u16()? == 2, file.u16()?);
    let entry = |_| {
        let color = read_color(&mut file, notes)?;
        has_names.then(|| file.wide_text()).transpose()?;
        Ok(Color::from_unit(color))
    };
    (0..count).map(entry).collect()
}

/// Photoshop's ten bytes: a model and four values.
pub fn read_color(file: &mut Unread, notes: &mut Notes) -> Result<Channels, ReadError> {
    let (model, values) = (file.u16()?, [file.u16()?, file.u16()?, file.u16()?, file.u16()?]);
    let unit @ [first, second, third, _] = values.map(|value| f32::from(value) / 65_535.0);
    let hundredths = values.map(|value| f32::from(value.cast_signed()) / 100.0);
    Ok(match model {
        0 => opaque([first, second, third]),
        1 => models::hsb([first, second, third], 1.0),
        2 => models::cmyk(unit.map(|paper| 1.0 - paper), notes),
        7 => models::lab([hundredths[0], hundredths[1], hundredths[2]], notes),
        8 => opaque([1.0 - hundredths[0] / 100.0; 3]),
        9 => models::cmyk(hundredths.map(|percent| percent / 100.0), notes),
        _ => return Err(book_color()),
    })
}

pub fn book_color() -> ReadError {
    ReadError::new("a colour is named from a printer's book, such as Pantone's; convert it to RGB")
}
