//! Swatch strips, and the palettes of indexed pictures.

use std::io::Cursor;

use super::ReadError;
use super::binary::triples;
use crate::{Color, Palette};

/// A larger picture is not decoded to see whether it is a strip: 256 swatches of 128 pixels a side.
const MAX_STRIP_PIXELS: u64 = 256 * 128 * 128;

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("the picture is damaged or cut off: {error}"))
}

pub fn read_png(bytes: &[u8]) -> Result<Vec<Color>, ReadError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    // The png crate panics when it expands such a table.
    if reader.info().palette.as_ref().is_some_and(|table| table.len() % 3 != 0 || table.len() > 3 * 256) {
        return Err(damaged("its colour table has an impossible length"));
    }
    let (width, height) = reader.info().size();
    if width % height == 0 && u64::from(width) * u64::from(height) <= MAX_STRIP_PIXELS {
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
        if let Some(colors) = strip(&pixels, frame.color_type.samples(), height as usize) {
            return Ok(colors);
        }
    }
    let info = reader.info();
    let table = info.palette.as_ref().filter(|_| info.color_type == png::ColorType::Indexed);
    let mut colors = triples(table.ok_or_else(|| {
        ReadError::new("this picture has no palette: it is neither indexed nor a row of square swatches")
    })?);
    for (color, &alpha) in colors.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
        *color = color.with_alpha(alpha);
    }
    Ok(colors)
}

/// The colours of a row of uniform squares, if the picture is one.
fn strip(pixels: &[u8], channels: usize, side: usize) -> Option<Vec<Color>> {
    let top = &pixels[..pixels.len() / side];
    let swatch = |square: &[u8]| {
        let first = &square[..channels];
        square.chunks(channels).all(|pixel| pixel == first).then_some(())?;
        match *first {
            [grey, alpha] => Some(Color([grey, grey, grey, alpha])),
            _ => first.try_into().ok().map(Color),
        }
    };
    pixels.chunks(top.len()).all(|row| row == top).then_some(())?;
    top.chunks(side * channels).map(swatch).collect()
}

pub fn write_png(palette: &Palette, _: &str) -> Vec<u8> {
    let colors = palette.colors();
    let pixels: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, colors.len() as u32, 1);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("a palette is never empty, and memory takes every write");
    bytes
}

pub fn read_gif(bytes: &[u8]) -> Result<Vec<Color>, ReadError> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).map_err(damaged)?;
    let global = decoder.global_palette().map(triples);
    let frame = decoder.next_frame_info().map_err(damaged)?;
    let local = frame.and_then(|frame| frame.palette.as_deref()).map(triples);
    let mut colors = global.or(local).unwrap_or_default();
    if let Some(color) = frame.and_then(|frame| colors.get_mut(usize::from(frame.transparent?))) {
        *color = color.with_alpha(0);
    }
    Ok(colors)
}
