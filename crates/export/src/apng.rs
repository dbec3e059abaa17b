//! APNG. Each frame is encoded as a PNG of its own on any core, and its data is then wrapped as a frame.

use std::io::Write;

use palette::Color;
use png::chunk::{IDAT, acTL, fcTL, fdAT};
use scene::Picture;

use crate::ordered::Ordered;
use crate::png::{chunks, encode, header};
use crate::{Error, Settings, Sink};

pub struct Apng<'a> {
    writer: png::Writer<&'a mut dyn Write>,
    settings: Settings,
    is_indexed: bool,
    encoding: Ordered<Result<Vec<u8>, Error>>,
    written: usize,
    /// Frame headers and frame data are numbered in one series.
    sequence: std::ops::RangeFrom<u32>,
}

impl<'a> Apng<'a> {
    /// Without one set of `colors` for all frames, it is true colour.
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        colors: Option<Vec<Color>>,
        share_code: Option<String>,
    ) -> Result<Self, Error> {
        const FOREVER: u32 = 0;
        let size = settings.scaled_size();
        let mut writer = header(out, [size.width(), size.height()], colors.as_deref(), share_code)?;
        writer.write_chunk(acTL, [settings.frame_count() as u32, FOREVER].map(u32::to_be_bytes).as_flattened())?;
        Ok(Self {
            writer,
            settings: *settings,
            is_indexed: colors.is_some(),
            encoding: Ordered::new(),
            written: 0,
            sequence: 0..,
        })
    }

    fn write(&mut self, png: &[u8]) -> Result<(), Error> {
        let (size, fps) = (self.settings.scaled_size(), self.settings.fps);
        let units = if fps.fract() == 0.0 { fps as u16 } else { 1000 };
        let area = [size.width() as u32, size.height() as u32, 0, 0].map(u32::to_be_bytes);
        let delay = [self.settings.delay(self.written, units), units].map(u16::to_be_bytes);
        let keep_and_replace = [0, 0];
        let mut numbered = |data: &[u8]| [&self.sequence.next().unwrap_or(0).to_be_bytes(), data].concat();
        self.writer
            .write_chunk(fcTL, &numbered(&[area.as_flattened(), delay.as_flattened(), &keep_and_replace].concat()))?;
        for (_, data) in chunks(png).filter(|&(kind, _)| kind == IDAT.0) {
            if self.written == 0 {
                self.writer.write_chunk(IDAT, data)
            } else {
                self.writer.write_chunk(fdAT, &numbered(data))
            }?;
        }
        self.written += 1;
        Ok(())
    }
}

impl Sink for Apng<'_> {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        let (picture, is_indexed) = (picture.into_owned(), self.is_indexed);
        let oldest = self.encoding.push(move || encode(&picture, is_indexed, None));
        oldest.map_or(Ok(()), |png| self.write(&png?))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        while let Some(png) = self.encoding.pop() {
            self.write(&png?)?;
        }
        Ok(self.writer.finish()?)
    }
}
