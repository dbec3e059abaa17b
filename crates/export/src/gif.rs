//! GIF. A frame's pixels are the field's indices, with a table of its own where the palette cycles.

use std::io::Write;
use std::sync::Arc;

use effects::Field;
use palette::{Color, Table};

use crate::embedded::GIF_COMMENT;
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
        let (field, table) = (Arc::new(field.clone()), table.clone());
        let has_holes = self.global.iter().any(is_clear);
        let last = self.last.replace((field.clone(), table.clone()));
        let underneath = last.filter(|(_, last_table)| !has_holes && *last_table == table).map(|(field, _)| field);
        let mut frame = gif::Frame {
            delay: self.settings.delay(self.added, 100),
            // Earlier frames must not show through the holes.
            dispose: if has_holes { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            width: field.size().width() as u16,
            height: field.size().height() as u16,
            palette: (table != self.global).then(|| rgb(&table)),
            ..gif::Frame::default()
        };
        self.added += 1;
        let oldest = self.encoding.push(move || {
            let mut indices = field.indices().to_vec();
            frame.transparent = merge_alike(&mut indices, &table);
            if let Some(underneath) = underneath {
                frame.transparent = clear_unchanged(&mut indices, field.indices(), underneath.indices());
            }
            frame.buffer = indices.into();
            frame.make_lzw_pre_encoded();
            frame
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

/// Gives pixels that look alike one index, which packs better. Returns the clear one, if there is one.
fn merge_alike(indices: &mut [u8], table: &Table) -> Option<u8> {
    let look = |color: &Color| (!is_clear(color)).then(|| color.to_rgb());
    let first_alike = table.map(|color| table.iter().position(|other| look(other) == look(&color)).unwrap_or(0) as u8);
    indices.iter_mut().for_each(|index| *index = first_alike[usize::from(*index)]);
    table.iter().position(is_clear).map(|index| index as u8)
}

/// Lets the last frame show through where nothing changed, if that makes for longer runs and an index is spare.
fn clear_unchanged(indices: &mut [u8], now: &[u8], before: &[u8]) -> Option<u8> {
    if std::env::var("PLAIN").is_ok() {
        return None;
    }
    let mut is_used = [false; 256];
    indices.iter().for_each(|&index| is_used[usize::from(index)] = true);
    let spare = is_used.iter().position(|is_used| !is_used)? as u8;
    for (index, (now, before)) in indices.iter_mut().zip(now.iter().zip(before)) {
        *index = if now == before { spare } else { *index };
    }
    Some(spare)
}
