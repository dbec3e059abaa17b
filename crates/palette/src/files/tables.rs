//! The colour tables inside indexed pictures.

use std::io::Cursor;

use super::bytes::{Unread, triples};
use super::found::{Notes, ReadError, list};
use crate::{Color, Cycling, MAX_CYCLE, Palette};

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("the picture is damaged or cut off: {error}"))
}

/// The whole table of a PNG, GIF or BMP, if it has one.
pub fn of_picture(file: &[u8]) -> Result<Option<Vec<Color>>, ReadError> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => of_png(file),
        [b'G', b'I', b'F', b'8', ..] => of_gif(file),
        [b'B', b'M', ..] => of_bmp(file),
        _ => Ok(None),
    }
}

fn of_png(file: &[u8]) -> Result<Option<Vec<Color>>, ReadError> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    let reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    let mut table = info.palette.as_deref().filter(|_| info.color_type == png::ColorType::Indexed).map(triples);
    for (color, &alpha) in table.iter_mut().flatten().zip(info.trns.as_deref().unwrap_or_default()) {
        *color = color.with_alpha(alpha);
    }
    Ok(table)
}

fn of_gif(file: &[u8]) -> Result<Option<Vec<Color>>, ReadError> {
    let mut decoder = gif::DecodeOptions::new().read_info(file).map_err(damaged)?;
    let global = decoder.global_palette().map(triples);
    let frame = decoder.next_frame_info().map_err(damaged)?;
    let mut table = global.or(frame.and_then(|frame| frame.palette.as_deref()).map(triples));
    if let Some(color) = frame.and_then(|frame| table.as_mut()?.get_mut(usize::from(frame.transparent?))) {
        *color = color.with_alpha(0);
    }
    Ok(table)
}

fn of_bmp(file: &[u8]) -> Result<Option<Vec<Color>>, ReadError> {
    const OS2_HEADER: usize = 12;
    let mut file = Unread(file);
    file.part(14)?;
    let length = u32::from_le_bytes(file.bytes()?) as usize;
    let header = file.part(length.saturating_sub(4))?.0;
    let byte = |at: usize| header.get(at).map_or(0, |&byte| usize::from(byte));
    let (bits, listed, entry_bytes) =
        if length == OS2_HEADER { (byte(6), 0, 3) } else { (byte(10), byte(28) | byte(29) << 8, 4) };
    if !(1..=8).contains(&bits) {
        return Ok(None);
    }
    let table = file.part(entry_bytes * if listed == 0 { 1 << bits } else { listed })?.0;
    Ok(Some(table.chunks(entry_bytes).map(|entry| Color::rgb([entry[2], entry[1], entry[0]])).collect()))
}

pub fn is_pcx(bytes: &[u8]) -> bool {
    matches!(bytes, [10, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..])
}

/// Sixteen colours fit in the header. A table of 256 comes last, behind a mark.
pub fn read_pcx(bytes: &[u8]) -> Result<Vec<Color>, ReadError> {
    const MARK: u8 = 12;
    let mut file = Unread(bytes);
    let header: [u8; 128] = file.bytes()?;
    match (usize::from(header[3]) * usize::from(header[65]), file.0.last_chunk::<769>()) {
        (bits @ 1..=4, _) => Ok(triples(&header[16..][..3 << bits])),
        (8, Some([MARK, table @ ..])) => Ok(triples(table)),
        (8, _) => Err(damaged("its colour table is missing")),
        _ => Err(ReadError::new("this PCX picture has no colour table; save it as a PNG")),
    }
}

/// A Deluxe Paint picture's table, with the first of its ranges that cycles.
pub fn read_iff(bytes: &[u8], notes: &mut Notes) -> Result<Palette, ReadError> {
    let mut file = Unread(bytes);
    file.part(8)?;
    let (mut colors, mut ranges) = (Vec::new(), Vec::new());
    // An animation is a form of pictures.
    if file.bytes()? == *b"ANIM" {
        file.part(12)?;
    }
    while !(file.0.is_empty() || file.0.starts_with(b"BODY") && !colors.is_empty()) {
        let (name, length) = (file.bytes()?, file.u32()?);
        let mut chunk = file.part(length as usize)?;
        _ = file.0.split_off(..length as usize % 2);
        match &name {
            b"CMAP" => colors = triples(chunk.0),
            b"CRNG" => ranges.push((chunk.part(2).and_then(|_| chunk.u16())?, chunk.u16()?, chunk.bytes::<2>()?)),
            _ => {}
        }
    }
    let count = colors.len();
    let cycling = |(rate, flags, [low, high]): (u16, u16, [u8; 2])| {
        /// Deluxe Paint writes this rate for a range that stands still.
        const STILL: u16 = 36;
        let (is_active, is_reversed) = (flags & 1 != 0, flags & 2 != 0);
        (is_active && rate > STILL && low < high && usize::from(high) < count && count <= 256).then(|| {
            let speed = (f64::from(rate) * 60.0 / 16_384.0 / (f64::from(high - low) + 1.0)).min(MAX_CYCLE);
            let range = [low, high].map(|band| (usize::from(band) * 256).div_ceil(count) as f64 / 255.0);
            Cycling { speed: if is_reversed { -speed } else { speed }, range, steps: true, bounces: false }
        })
    };
    let mut ranges = ranges.into_iter().filter_map(cycling);
    let cycling = ranges.next().unwrap_or_default();
    if ranges.next().is_some() {
        notes.add("it cycles in several ranges, and only the first was kept");
    }
    Ok(Palette { cycling, ..list(colors)? })
}
