//! Pictures as people save them, told apart by their content.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::svg;

const MOST_PIXELS: u64 = 100_000_000;

fn format(bytes: &[u8]) -> Option<ImageFormat> {
    // Text can start with "BM" too, but not go on with zeros.
    let is_text = |format: &ImageFormat| *format == ImageFormat::Bmp && !bytes.iter().take(20).any(|&byte| byte == 0);
    image::guess_format(bytes).ok().filter(|format| format.reading_enabled() && !is_text(format))
}

pub fn is_picture(bytes: &[u8]) -> bool {
    format(bytes).is_some() || svg::is_svg(bytes)
}

/// Opens one that is not too large.
fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let format = format(bytes).ok_or_else(|| anyhow!("this is not a PNG, JPEG, WebP, GIF, BMP or SVG picture"))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) > 0, "the picture has no pixels");
    ensure!(
        u64::from(width) * u64::from(height) <= MOST_PIXELS,
        "it is {width}x{height}, but a picture can have at most 100 megapixels"
    );
    Ok(decoder)
}

fn damaged(error: image::ImageError) -> anyhow::Error {
    anyhow!("the picture is damaged or cut off ({})", error.to_string().trim())
}

/// Upright, and of an animation the first frame.
pub fn read(bytes: &[u8]) -> Result<RgbaImage> {
    if svg::is_svg(bytes) {
        return svg::read(bytes);
    }
    ensure!(format(bytes) != Some(ImageFormat::Jpeg) || is_whole_jpeg(bytes), "the picture is cut off");
    scene::check_png_table(bytes).map_err(anyhow::Error::msg)?;
    let mut decoder = decoder(bytes)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// The decoder would fill in what is missing with grey. Segments are skipped, since one may hold a whole thumbnail.
fn is_whole_jpeg(mut bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    bytes = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *bytes
        && ![START_OF_SCAN, 0xff].contains(&marker)
    {
        bytes = bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    bytes.windows(2).any(|marker| marker == [0xff, 0xd9])
}
