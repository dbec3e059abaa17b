//! Raw colour tables and RIFF palettes.

use super::bytes::{Unread, triples};
use super::found::{Notes, ReadError};
use crate::{Color, Palette};

/// The table, if the file has the length of a VGA or Adobe one, with or without a count, or of the NES's 64 colours,
/// with or without their seven tinted copies. The makers of those sometimes add a few words at the end.
fn table(bytes: &[u8]) -> Option<&[u8]> {
    let is_words = |rest: &[u8]| rest.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let before_words =
        |length| bytes.split_at_checked(length).filter(|(table, rest)| !table.is_ascii() && is_words(rest));
    match bytes.len() {
        192 | 768 | 772 | 1536 => Some(bytes),
        _ => [192, 1536].into_iter().find_map(before_words).map(|(table, _)| table),
    }
}

pub fn is_raw(bytes: &[u8]) -> bool {
    table(bytes).is_some()
}

pub fn read_raw(bytes: &[u8], is_act: bool, notes: &mut Notes) -> Result<Vec<Color>, ReadError> {
    let bytes = table(bytes).unwrap_or(bytes);
    if bytes.len() == 772 {
        let [count, transparent] = [768, 770].map(|at| usize::from(u16::from_be_bytes([bytes[at], bytes[at + 1]])));
        if !(1..=256).contains(&count) {
            return Err(ReadError::new(format!("it promises {count} colours, but a colour table holds 1 to 256")));
        }
        let mut colors = triples(&bytes[..count * 3]);
        if let Some(color) = colors.get_mut(transparent) {
            *color = color.with_alpha(0);
            notes.add(format!("the file marks colour {transparent} as transparent"));
        }
        Ok(colors)
    } else if !is_act && bytes.iter().all(|&byte| byte < 64) {
        notes.add("no value is above 63, so it was read as 6-bit VGA; name it .act to read it as 8-bit");
        Ok(triples(&bytes.iter().map(|byte| six_to_eight_bits(*byte)).collect::<Vec<_>>()))
    } else {
        Ok(triples(bytes))
    }
}

pub fn write_act(palette: &Palette, _: &str) -> Vec<u8> {
    const NO_TRANSPARENT_INDEX: u16 = 0xffff;
    let colors = palette.colors();
    let mut bytes: Vec<u8> = colors.iter().flat_map(|color| color.to_rgb()).collect();
    bytes.resize(768, 0);
    bytes.extend([colors.len() as u16, NO_TRANSPARENT_INDEX].map(u16::to_be_bytes).as_flattened());
    bytes
}

pub fn read_riff(bytes: &[u8]) -> Result<Vec<Color>, ReadError> {
    let mut file = Unread(bytes);
    if !file.bytes::<12>()?.ends_with(b"PAL ") {
        return Err(ReadError::new("this RIFF file is not a palette"));
    }
    loop {
        let (name, length) = (file.bytes()?, u32::from_le_bytes(file.bytes()?));
        if name == *b"data" {
            let [_, _, low, high] = file.bytes()?;
            let entry = |_| file.bytes().map(|[r, g, b, _flags]| Color::rgb([r, g, b]));
            return (0..u16::from_le_bytes([low, high])).map(entry).collect();
        }
        file.part(length.saturating_add(length % 2) as usize)?;
    }
}

/// The top bits are repeated below, so that 63 is white.
pub fn six_to_eight_bits(level: u8) -> u8 {
    level << 2 | level >> 4
}
