//! What all the kinds of PNG share.

use std::borrow::Cow;
use std::io::Write;

use palette::Color;
use scene::{Alpha, Picture, Preset, share};

use crate::{Error, Sink};

/// Of the text chunk that holds a share code.
pub const PNG_KEYWORD: &str = "demolab";

/// A picture as a PNG holds it.
pub struct Raster<'a> {
    /// Without them, the pixels are RGBA.
    pub colors: Option<&'a [Color]>,
    pub pixels: Cow<'a, [u8]>,
}

impl<'a> Raster<'a> {
    /// It stays indexed if it can and `may_be_indexed`.
    pub fn new(picture: &'a Picture, may_be_indexed: bool) -> Self {
        match picture {
            Picture::Indexed { field, colors } if may_be_indexed => {
                Self { colors: Some(colors), pixels: field.indices().into() }
            }
            _ => Self { colors: None, pixels: picture.to_rgba(Alpha::Straight).into_flattened().into() },
        }
    }
}

/// Writes the header for indices into `colors`, or without them for RGBA.
pub fn header<W: Write>(
    out: W,
    [width, height]: [usize; 2],
    colors: Option<&[Color]>,
    share_code: Option<String>,
) -> Result<png::Writer<W>, Error> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(if colors.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgba });
    // Neighbouring indices are close, as a photograph's colours are, so filtering pays here too.
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    if let Some(colors) = colors {
        encoder.set_palette(colors.iter().flat_map(|color| color.to_rgb()).collect::<Vec<_>>());
        if !colors.iter().all(|color| color.is_opaque()) {
            encoder.set_trns(colors.iter().map(|color| color.alpha()).collect::<Vec<_>>());
        }
    }
    share_code.map_or(Ok(()), |code| encoder.add_text_chunk(PNG_KEYWORD.into(), code))?;
    Ok(encoder.write_header()?)
}

pub fn encode(picture: &Picture, may_be_indexed: bool, share_code: Option<String>) -> Result<Vec<u8>, Error> {
    let (mut bytes, raster) = (Vec::new(), Raster::new(picture, may_be_indexed));
    let mut writer = header(&mut bytes, [picture.size().width(), picture.size().height()], raster.colors, share_code)?;
    writer.write_image_data(&raster.pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// One frame as a PNG, which opens again as `preset` if that is given.
pub fn still(picture: &Picture, preset: Option<&Preset>) -> Result<Vec<u8>, Error> {
    encode(picture, true, preset.map(share::encode))
}

pub struct Still<'a> {
    pub out: &'a mut dyn Write,
    pub share_code: Option<String>,
}

impl Sink for Still<'_> {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        Ok(self.out.write_all(&encode(&picture, true, self.share_code.take())?)?)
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
