//! GIF. What one palette makes is written as its indices, with a table for each frame where that cycles.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use effects::Field;
use palette::Color;
use scene::{Alpha, Picture};

use crate::embedded::GIF_COMMENT;
use crate::lzw::{self, Underneath};
use crate::ordered::Ordered;
use crate::quantize::{Quantizer, is_clear};
use crate::{Error, Settings, Sink};

pub enum GifTable {
    /// The first frame's colours.
    Exact(Vec<Color>),
    /// For pictures in true colour.
    Chosen(Arc<Quantizer>),
}

impl GifTable {
    fn colors(&self) -> &[Color] {
        match self {
            Self::Exact(colors) => colors,
            Self::Chosen(quantizer) => &quantizer.colors,
        }
    }
}

pub struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    settings: Settings,
    table: GifTable,
    has_holes: bool,
    quantizing: Ordered<(Field, Vec<Color>)>,
    last: Option<(Arc<Field>, Vec<Color>)>,
    encoding: Ordered<gif::Frame<'static>>,
    added: usize,
}

fn rgb(colors: &[Color]) -> Vec<u8> {
    colors.iter().flat_map(|color| color.to_rgb()).collect()
}

impl<'a> Gif<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        table: GifTable,
        has_holes: bool,
        share_code: Option<String>,
    ) -> Result<Self, Error> {
        let size = settings.scaled_size();
        let mut encoder = gif::Encoder::new(out, size.width() as u16, size.height() as u16, &rgb(table.colors()))?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        if let Some(code) = share_code {
            encoder.write_raw_extension(gif::AnyExtension(GIF_COMMENT[1]), &[code.as_bytes()])?;
        }
        let (quantizing, encoding) = (Ordered::new(), Ordered::new());
        Ok(Self { encoder, settings: *settings, table, has_holes, quantizing, last: None, encoding, added: 0 })
    }

    fn add_indexed(&mut self, (field, colors): (Field, Vec<Color>)) -> Result<(), Error> {
        let (field, has_holes) = (Arc::new(field), self.has_holes);
        let last = self.last.replace((field.clone(), colors.clone()));
        let underneath = last.filter(|(_, last_colors)| !has_holes && *last_colors == colors).map(|(field, _)| field);
        let frame = gif::Frame {
            delay: self.settings.delay(self.added, 100),
            // Earlier frames must not show through the holes.
            dispose: if has_holes { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            width: field.size().width() as u16,
            palette: (colors != self.table.colors()).then(|| rgb(&colors)),
            ..gif::Frame::default()
        };
        self.added += 1;
        let oldest = self.encoding.push(move || {
            let (width, rows) = (field.size().width(), changed_rows(&field, underneath.as_deref()));
            let part = rows.start * width..rows.end * width;
            let before = underneath.as_ref().map(|before| &before.indices()[part.clone()]);
            let (data, transparent) = compress(&field.indices()[part], &colors, before, has_holes);
            gif::Frame { buffer: data.into(), transparent, top: rows.start as u16, height: rows.len() as u16, ..frame }
        });
        Ok(oldest.map_or(Ok(()), |frame| self.encoder.write_lzw_pre_encoded_frame(&frame))?)
    }
}

impl Sink for Gif<'_> {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        let indexed = match (picture, &self.table) {
            (Picture::Indexed { field, colors }, _) => Some((field.into_owned(), colors)),
            (picture, GifTable::Chosen(quantizer)) => {
                let (quantizer, size, scale) = (quantizer.clone(), picture.size(), self.settings.scale);
                let pixels = picture.to_rgba(Alpha::Straight);
                self.quantizing.push(move || (quantizer.field(size, &pixels, scale), quantizer.colors.clone()))
            }
            (Picture::Color(_), GifTable::Exact(_)) => {
                unreachable!("a preset is indexed in all of its frames or in none")
            }
        };
        indexed.map_or(Ok(()), |indexed| self.add_indexed(indexed))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        while let Some(indexed) = self.quantizing.pop() {
            self.add_indexed(indexed)?;
        }
        while let Some(frame) = self.encoding.pop() {
            self.encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
        self.encoder.into_inner()?;
        Ok(())
    }
}

/// From the first row that changed to the last. A frame needs at least one.
fn changed_rows(field: &Field, underneath: Option<&Field>) -> Range<usize> {
    let Some(underneath) = underneath else { return 0..field.size().height() };
    let changes = || field.rows().zip(underneath.rows()).map(|(now, before)| now != before);
    changes().position(|changed| changed).unwrap_or(0)..changes().rposition(|changed| changed).unwrap_or(0) + 1
}

/// A frame's data and its transparent index. Entries that look alike share one index, which packs
/// better and leaves others spare.
fn compress(indices: &[u8], colors: &[Color], underneath: Option<&[u8]>, has_holes: bool) -> (Vec<u8>, Option<u8>) {
    let looks: Vec<_> = colors.iter().map(|color| (!is_clear(color)).then(|| color.to_rgb())).collect();
    let first_alike: [u8; 256] =
        std::array::from_fn(|index| looks.iter().position(|other| Some(other) == looks.get(index)).unwrap_or(0) as u8);
    let merged = |indices: &[u8]| indices.iter().map(|&index| first_alike[usize::from(index)]).collect::<Vec<_>>();
    let indices = merged(indices);
    // The file pads its table to a power of two.
    let table = 0..colors.len().next_power_of_two().max(2);
    let unused = || {
        let mut is_used = [false; 256];
        indices.iter().for_each(|&index| is_used[usize::from(index)] = true);
        table.clone().rfind(|&index| !is_used[index])
    };
    let spare = || table.clone().rfind(|&index| usize::from(first_alike[index]) != index).or_else(unused);
    let hole = colors.iter().position(is_clear);
    let clear = hole.or_else(|| (has_holes || underneath.is_some()).then(spare).flatten()).map(|index| index as u8);
    let before = underneath.map(merged);
    let underneath = before.as_deref().zip(clear).map(|(indices, clear)| Underneath { indices, clear });
    (lzw::encode(&indices, underneath), clear)
}
