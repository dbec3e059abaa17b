//! Frames side by side and row under row in one PNG. Only one row of them is in memory.
//!
//! Strips are deflated apart on all cores and joined into one stream, as Mark Adler's pigz does.

use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use palette::Color;
use png::chunk::IDAT;
use scene::Picture;

use crate::ordered::Ordered;
use crate::png::{Raster, header};
use crate::{Error, Settings, Sink};

const STRIP_BYTES: usize = 1 << 18;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_EMPTY_BLOCK: [u8; 2] = [3, 0];

pub struct Sheet<'a> {
    writer: png::Writer<&'a mut dyn Write>,
    settings: Settings,
    is_indexed: bool,
    /// The byte for where there is no frame.
    blank: u8,
    added: usize,
    /// A row of frames, with the padding above it.
    band: Vec<u8>,
    checksum: simd_adler32::Adler32,
    deflating: Ordered<io::Result<Vec<u8>>>,
}

impl<'a> Sheet<'a> {
    /// Without one set of `colors` for all frames, it is true colour.
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        mut colors: Option<Vec<Color>>,
        share_code: Option<String>,
    ) -> Result<Self, Error> {
        let clear = |colors: &Vec<Color>| colors.iter().position(|color| color.alpha() == 0);
        // Padding is always clear.
        if let Some(colors) = colors.as_mut().filter(|colors| settings.padding > 0 && clear(colors).is_none()) {
            colors.push(Color([0; 4]));
        }
        colors.take_if(|colors| colors.len() > 256);
        let (sides, blank) = (settings.sheet_sides(), colors.as_ref().and_then(clear).unwrap_or(0) as u8);
        let mut writer = header(out, sides, colors.as_deref(), share_code)?;
        writer.write_chunk(IDAT, &ZLIB_HEADER)?;
        let rows = settings.padding + settings.scaled_size().height();
        Ok(Self {
            writer,
            settings: *settings,
            is_indexed: colors.is_some(),
            blank,
            added: 0,
            band: vec![blank; sides[0] * rows * if colors.is_some() { 1 } else { 4 }],
            checksum: simd_adler32::Adler32::new(),
            deflating: Ordered::new(),
        })
    }

    fn write_band(&mut self, row_length: usize) -> Result<(), Error> {
        const SUB_FILTER: u8 = 1;
        let skipped = if self.added <= self.settings.columns() { self.settings.padding * row_length } else { 0 };
        let step = if self.is_indexed { 1 } else { 4 };
        for strip in self.band[skipped..].chunks(STRIP_BYTES.next_multiple_of(row_length)) {
            let mut filtered = Vec::new();
            for row in strip.chunks(row_length) {
                filtered.extend([SUB_FILTER].iter().chain(&row[..step]));
                filtered.extend(row[step..].iter().zip(row).map(|(byte, left)| byte.wrapping_sub(*left)));
            }
            self.checksum.write(&filtered);
            if let Some(oldest) = self.deflating.push(move || deflate_part(&filtered)) {
                self.writer.write_chunk(IDAT, &oldest?)?;
            }
        }
        self.band.fill(self.blank);
        Ok(())
    }
}

/// Flushed to a whole byte but not ended, so that another part can follow.
fn deflate_part(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::new(4));
    encoder.write_all(bytes)?;
    encoder.flush_finish()
}

impl Sink for Sheet<'_> {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        let Raster { pixels, .. } = Raster::new(&picture, self.is_indexed);
        let (length, step) = (pixels.len() / picture.size().height(), pixels.len() / picture.size().area());
        let (row_length, [left, _]) = (self.settings.sheet_sides()[0] * step, self.settings.cell_corner(self.added));
        for (row, part) in self.band.chunks_mut(row_length).skip(self.settings.padding).zip(pixels.chunks(length)) {
            row[left * step..][..length].copy_from_slice(part);
        }
        self.added += 1;
        let is_band_done =
            self.added.is_multiple_of(self.settings.columns()) || self.added == self.settings.frame_count();
        if is_band_done { self.write_band(row_length) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        while let Some(part) = self.deflating.pop() {
            self.writer.write_chunk(IDAT, &part?)?;
        }
        self.writer.write_chunk(IDAT, &[&LAST_EMPTY_BLOCK[..], &self.checksum.finish().to_be_bytes()].concat())?;
        Ok(self.writer.finish()?)
    }
}
