//! What all the kinds of PNG share.

use std::io::Write;

use effects::{Cpu, Field, Painter, Preset, share};
use palette::Table;

use crate::embedded::PNG_KEYWORD;
use crate::{Error, Sink};

/// An encoder for indices into `table`, or without one for RGBA.
pub fn encoder<W: Write>(
    out: W,
    [width, height]: [usize; 2],
    table: Option<&Table>,
    code: Option<String>,
) -> Result<png::Encoder<'static, W>, Error> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(if table.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgba });
    // Neighbouring indices are close, as a photograph's colours are, so filtering pays here too.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    if let Some(table) = table {
        encoder.set_palette(table.map(|color| color.to_rgb()).as_flattened().to_vec());
        if !table.is_opaque() {
            encoder.set_trns(table.map(|color| color.alpha()).to_vec());
        }
    }
    code.map_or(Ok(()), |code| encoder.add_text_chunk(PNG_KEYWORD.into(), code))?;
    Ok(encoder)
}

pub fn true_color(field: &Field, table: &Table) -> Vec<u8> {
    let mut pixels = vec![[0; 4]; field.indices().len()];
    Painter::new(table.map(|color| color.0), Cpu::default()).paint(field.indices(), &mut pixels);
    pixels.into_flattened()
}

pub fn encode(field: &Field, table: &Table, is_indexed: bool, code: Option<String>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let sides = [field.size().width(), field.size().height()];
    let mut writer = encoder(&mut bytes, sides, is_indexed.then_some(table), code)?.write_header()?;
    if is_indexed {
        writer.write_image_data(field.indices())
    } else {
        writer.write_image_data(&true_color(field, table))
    }?;
    writer.finish()?;
    Ok(bytes)
}

/// One frame as an indexed PNG, which opens again as `preset` if that is given.
pub fn still(field: &Field, table: &Table, preset: Option<&Preset>) -> Result<Vec<u8>, Error> {
    encode(field, table, true, preset.map(share::encode))
}

pub struct Still<'a> {
    pub out: &'a mut dyn Write,
    pub code: Option<String>,
}

impl Sink for Still<'_> {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        Ok(self.out.write_all(&encode(field, table, true, self.code.take())?)?)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(())
    }
}

/// The kind and data of each chunk of a PNG file, as far as it is whole.
pub fn chunks(file: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut rest = file.get(8..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (&[a, b, c, d, kind @ ..], after) = rest.split_first_chunk::<8>()?;
        let (data, after) = after.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)?;
        let checksum_length = 4;
        rest = after.get(checksum_length..)?;
        Some((kind, data))
    })
}
