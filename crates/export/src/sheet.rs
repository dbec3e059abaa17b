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
    columns: usize,
    is_indexed: bool,
    frame_count: usize,
    added: usize,
    band: Vec<u8>,
    checksum: simd_adler32::Adler32,
    deflating: Ordered<io::Result<Vec<u8>>>,
}

impl<'a> Sheet<'a> {
    /// Without one set of `colors` for all frames, it is true colour.
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        columns: usize,
        colors: Option<Vec<Color>>,
        share_code: Option<String>,
    ) -> Result<Self, Error> {
        let (size, frame_count) = (settings.scaled_size(), settings.frame_count());
        let columns = columns.min(frame_count);
        let sides = [columns * size.width(), frame_count.div_ceil(columns) * size.height()];
        let mut writer = header(out, sides, colors.as_deref(), share_code)?;
        writer.write_chunk(IDAT, &ZLIB_HEADER)?;
        let band = vec![0; columns * size.area() * if colors.is_some() { 1 } else { 4 }];
        let checksum = simd_adler32::Adler32::new();
        Ok(Self {
            writer,
            columns,
            is_indexed: colors.is_some(),
            frame_count,
            added: 0,
            band,
            checksum,
            deflating: Ordered::new(),
        })
    }

    fn write_band(&mut self, row_length: usize) -> Result<(), Error> {
        const SUB_FILTER: u8 = 1;
        let step = if self.is_indexed { 1 } else { 4 };
        for strip in self.band.chunks(STRIP_BYTES.next_multiple_of(row_length)) {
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
        self.band.fill(0);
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
        let length = pixels.len() / picture.size().height();
        for (wide, row) in self.band.chunks_mut(length * self.columns).zip(pixels.chunks(length)) {
            wide[self.added % self.columns * length..][..length].copy_from_slice(row);
        }
        self.added += 1;
        let is_band_done = self.added.is_multiple_of(self.columns) || self.added == self.frame_count;
        if is_band_done { self.write_band(length * self.columns) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        while let Some(part) = self.deflating.pop() {
            self.writer.write_chunk(IDAT, &part?)?;
        }
        self.writer.write_chunk(IDAT, &[&LAST_EMPTY_BLOCK[..], &self.checksum.finish().to_be_bytes()].concat())?;
        Ok(self.writer.finish()?)
    }
}
