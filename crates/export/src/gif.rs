//! GIF. A frame's pixels are the field's indices, with a table of its own where the palette cycles.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use effects::Field;
use palette::{Color, Table};

use crate::embedded::GIF_COMMENT;
use crate::lzw::{self, Underneath};
use crate::ordered::Ordered;
use crate::{Error, Settings, Sink};

pub struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    settings: Settings,
    global: Table,
    last: Option<(Arc<Field>, Table)>,
    encoding: Ordered<gif::Frame<'static>>,
    added: usize,
}

fn rgb(table: &Table) -> Vec<u8> {
    table.iter().flat_map(|color| color.to_rgb()).collect()
}

/// A GIF's pixels are either there or not.
fn is_clear(color: &Color) -> bool {
    color.alpha() < 128
}

impl<'a> Gif<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        table: &Table,
        code: Option<String>,
    ) -> Result<Self, Error> {
        let size = settings.scaled_size();
        let mut encoder = gif::Encoder::new(out, size.width() as u16, size.height() as u16, &rgb(table))?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        code.map_or(Ok(()), |code| encoder.write_raw_extension(gif::AnyExtension(GIF_COMMENT[1]), &[code.as_bytes()]))?;
        Ok(Self { encoder, settings: *settings, global: table.clone(), last: None, encoding: Ordered::new(), added: 0 })
    }
}

impl Sink for Gif<'_> {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        let (field, has_holes) = (Arc::new(field.clone()), self.global.iter().any(is_clear));
        let last = self.last.replace((field.clone(), table.clone()));
        let underneath = last.filter(|(_, last_table)| !has_holes && last_table == table).map(|(field, _)| field);
        let frame = gif::Frame {
            delay: self.settings.delay(self.added, 100),
            // Earlier frames must not show through the holes.
            dispose: if has_holes { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            width: field.size().width() as u16,
            palette: (*table != self.global).then(|| rgb(table)),
            ..gif::Frame::default()
        };
        self.added += 1;
        let table = table.clone();
        let oldest = self.encoding.push(move || {
            let (width, rows) = (field.size().width(), changed_rows(&field, underneath.as_deref()));
            let part = rows.start * width..rows.end * width;
            let before = underneath.as_ref().map(|before| &before.indices()[part.clone()]);
            let (data, transparent) = compress(&field.indices()[part], &table, before, has_holes);
            gif::Frame { buffer: data.into(), transparent, top: rows.start as u16, height: rows.len() as u16, ..frame }
        });
        Ok(oldest.map_or(Ok(()), |frame| self.encoder.write_lzw_pre_encoded_frame(&frame))?)
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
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
fn compress(indices: &[u8], table: &Table, underneath: Option<&[u8]>, has_holes: bool) -> (Vec<u8>, Option<u8>) {
    let looks = table.map(|color| (!is_clear(&color)).then(|| color.to_rgb()));
    let first_alike = looks.map(|look| looks.iter().position(|other| *other == look).unwrap_or(0) as u8);
    let merged = |indices: &[u8]| indices.iter().map(|&index| first_alike[usize::from(index)]).collect::<Vec<_>>();
    let indices = merged(indices);
    let spare = || {
        let mut is_used = [false; 256];
        indices.iter().for_each(|&index| is_used[usize::from(index)] = true);
        is_used.iter().rposition(|is_used| !is_used)
    };
    let hole = table.iter().position(is_clear);
    let clear = hole.or_else(|| (has_holes || underneath.is_some()).then(spare).flatten()).map(|index| index as u8);
    let before = underneath.map(merged);
    let underneath = before.as_deref().zip(clear).map(|(indices, clear)| Underneath { indices, clear });
    (lzw::encode(&indices, underneath), clear)
}
