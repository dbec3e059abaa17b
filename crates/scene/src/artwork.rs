//! The user's own picture as a preset holds it: a `data:` URL, written afresh, so with no metadata.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use ::image::codecs::jpeg::JpegEncoder;
use ::image::codecs::png::{CompressionType, FilterType, PngEncoder};
use ::image::{DynamicImage, ImageReader, ImageResult, RgbaImage};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use effects::kernel::Fit;
use effects::{Artwork, Cpu, Size};
use palette::Color;

use crate::PresetError;
use crate::image::straight;

pub const MAX_ARTWORK_SIDE: u32 = 2048;
/// In bytes. An opaque picture that is larger as a quick PNG is a photograph, and becomes a JPEG.
const LARGEST_OPAQUE_PNG: usize = 2 << 20;
/// Any other is made smaller until it fits.
const LARGEST_PNG: usize = 4 << 20;

pub struct ArtworkFile {
    url: String,
    fingerprint: u64,
    decoded: OnceLock<Result<Arc<Artwork>, String>>,
}

impl PartialEq for ArtworkFile {
    fn eq(&self, other: &Self) -> bool {
        (self.fingerprint, self.url.len()) == (other.fingerprint, other.url.len())
    }
}

impl std::fmt::Debug for ArtworkFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "artwork {:x}", self.fingerprint)
    }
}

impl ArtworkFile {
    /// It is decoded only when it is first drawn.
    pub fn from_url(url: String) -> Self {
        Self { fingerprint: BuildHasherDefault::<DefaultHasher>::new().hash_one(&url), url, decoded: OnceLock::new() }
    }

    /// From straight RGBA of any size.
    pub fn from_pixels(mut picture: RgbaImage) -> Result<Self, PresetError> {
        if picture.pixels().all(|pixel| pixel[3] == 0) {
            return Err(PresetError("nothing in it can be seen".into()));
        }
        let is_opaque = picture.pixels().all(|pixel| pixel[3] == 255);
        // Whatever was erased is still there beneath the clear pixels.
        picture.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
        let mut side = MAX_ARTWORK_SIDE;
        loop {
            picture = within(picture, side);
            let (kind, bytes) = encode(&picture, is_opaque).map_err(|error| PresetError(error.to_string()))?;
            if bytes.len() <= LARGEST_PNG {
                return Ok(Self::from_url(format!("data:image/{kind};base64,{}", BASE64.encode(bytes))));
            }
            side = picture.width().max(picture.height()) * 3 / 4;
        }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Tells it from other pictures.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn decoded(&self) -> Result<&Arc<Artwork>, PresetError> {
        let decoded = self.decoded.get_or_init(|| decode(&self.url).map(Arc::new));
        decoded.as_ref().map_err(|problem| PresetError(format!("\"image\" {problem}")))
    }
}

fn premultiplied(picture: RgbaImage) -> Vec<[u8; 4]> {
    let mut pixels: Vec<[u8; 4]> =
        bytemuck::try_cast_vec(picture.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
    pixels.iter_mut().filter(|pixel| pixel[3] < 255).for_each(|pixel| *pixel = Color(*pixel).premultiplied());
    pixels
}

fn within(picture: RgbaImage, side: u32) -> RgbaImage {
    let (from, zoom) =
        ([picture.width(), picture.height()], side as f32 / picture.width().max(picture.height()) as f32);
    if zoom >= 1.0 {
        return picture;
    }
    let [width, height] = from.map(|side| ((side as f32 * zoom + 0.01) as u32).max(1));
    let (mut small, fit) = (
        RgbaImage::new(width, height),
        Fit { centre: [width, height].map(|side| side as f32 / 2.0), zoom, is_sharp: false },
    );
    fit.draw((&premultiplied(picture), from[0] as usize), (small.as_chunks_mut().0, width as usize), Cpu::default());
    small.pixels_mut().for_each(|pixel| pixel.0 = straight(pixel.0));
    small
}

fn encode(picture: &RgbaImage, is_opaque: bool) -> ImageResult<(&'static str, Vec<u8>)> {
    let picture = DynamicImage::from(picture.clone());
    let picture = if is_opaque { picture.into_rgb8().into() } else { picture };
    let png = |compression| {
        let mut bytes = Vec::new();
        picture
            .write_with_encoder(PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Adaptive))
            .map(|()| bytes)
    };
    // Packing well is slow, so a quick try shows first whether that can be enough.
    let quick = png(CompressionType::Fast)?;
    if is_opaque && quick.len() > LARGEST_OPAQUE_PNG {
        let mut bytes = Vec::new();
        return picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90)).map(|()| ("jpeg", bytes));
    }
    Ok(("png", if quick.len() > LARGEST_PNG { quick } else { png(CompressionType::Default)? }))
}

fn decode(url: &str) -> Result<Artwork, String> {
    let digits = url.strip_prefix("data:image/").and_then(|rest| Some(rest.split_once(";base64,")?.1));
    let digits = digits.ok_or("must be a data: URL of a PNG or JPEG, as --image makes it; a preset holds no paths")?;
    let bytes = BASE64.decode(digits.replace(char::is_whitespace, "")).map_err(|_| "is damaged or cut off")?;
    let damaged = |error: ::image::ImageError| format!("cannot be read: {error}");
    let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format().map_err(|error| damaged(error.into()));
    let (width, height) = reader()?.into_dimensions().map_err(damaged)?;
    if width.max(height) > MAX_ARTWORK_SIDE {
        return Err(format!("is {width}x{height}, but can be at most 2048 pixels a side; --image shrinks it"));
    }
    check_png_table(&bytes).map_err(|problem| format!("cannot be read: {problem}"))?;
    let pixels = premultiplied(reader()?.decode().map_err(damaged)?.into_rgba8());
    Ok(Artwork::from_premultiplied(Size::new(width as usize, height as usize)?, pixels))
}

/// The png crate panics when it expands a colour table of an impossible length. Any other file passes.
pub fn check_png_table(file: &[u8]) -> Result<(), &'static str> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    match decoder.read_info().ok().and_then(|reader| Some(reader.info().palette.as_ref()?.len())) {
        Some(length) if !length.is_multiple_of(3) || length > 3 * 256 => Err("its colour table is damaged"),
        _ => Ok(()),
    }
}
