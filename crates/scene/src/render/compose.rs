//! The compositor. A short run of pixels goes through all the layers while it is in the nearest cache.

use std::ops::Range;

use effects::kernel::each_band;
use effects::{Cpu, Field, Painter};
use fearless_simd::dispatch;
use palette::Color;

use crate::picture::painter;
use crate::{Blend, Image};

const RUN: usize = 1024;

enum Content<'a> {
    /// With whether index 0, which is most of a fire or a title, leaves what is beneath as it is.
    Indices(&'a [u8], Box<Painter>, bool),
    /// Premultiplied, with their opacity.
    Colors(&'a [[u8; 4]], f32),
}

/// A layer's picture, ready to be laid over others.
pub struct Sheet<'a> {
    content: Content<'a>,
    blend: Blend,
    /// Whether all that is beneath it is opaque.
    pub is_on_opaque: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(field: &'a Field, colors: &[Color], blend: Blend, opacity: f32, cpu: Cpu) -> Self {
        let source = |color: Color| blend.source(color.premultiplied(), opacity);
        let content =
            Content::Indices(field.indices(), painter(field, colors, cpu, source).into(), source(colors[0]) == [0; 4]);
        Self { content, blend, is_on_opaque: false }
    }

    pub fn of_colors(pixels: &'a [[u8; 4]], blend: Blend, opacity: f32) -> Self {
        Self { content: Content::Colors(pixels, opacity), blend, is_on_opaque: false }
    }

    fn is_clear(&self, span: Range<usize>) -> bool {
        match self.content {
            Content::Indices(indices, _, is_zero_clear) => {
                is_zero_clear && indices[span.clone()] == [0; RUN][..span.len()]
            }
            Content::Colors(pixels, _) => {
                self.blend != Blend::Mask && pixels[span.clone()] == [[0; 4]; RUN][..span.len()]
            }
        }
    }

    fn paint(&self, span: Range<usize>, source: &mut [[u8; 4]], cpu: Cpu) {
        match self.content {
            Content::Indices(indices, ref painter, _) => painter.paint_here(&indices[span], source),
            Content::Colors(pixels, 1.0) if ![Blend::Light, Blend::Mask].contains(&self.blend) => {
                source.copy_from_slice(&pixels[span])
            }
            Content::Colors(pixels, opacity) => dispatch!(cpu.0, _simd => {
                for (source, &pixel) in source.iter_mut().zip(&pixels[span]) {
                    *source = self.blend.source(pixel, opacity);
                }
            }),
        }
    }
}

/// Lays the sheets over the image, or if it is `stale`, over nothing.
pub fn lay(sheets: &[Sheet], image: &mut Image, is_stale: bool, cpu: Cpu) {
    if sheets.is_empty() && !is_stale {
        return;
    }
    // Over nothing, every blend but a mask gives the layer as it is.
    let bottom = sheets.first().filter(|sheet| is_stale && sheet.blend != Blend::Mask);
    each_band(&mut image.pixels, RUN, 0.4 * sheets.len() as f32, |first, band| {
        let mut source = [[0; 4]; RUN];
        for (run, pixels) in (first..).zip(band.chunks_mut(RUN)) {
            let span = run * RUN..run * RUN + pixels.len();
            match bottom {
                Some(sheet) => sheet.paint(span.clone(), pixels, cpu),
                None if is_stale => pixels.fill([0; 4]),
                None => {}
            }
            for sheet in &sheets[usize::from(bottom.is_some())..] {
                if !sheet.is_clear(span.clone()) {
                    sheet.paint(span.clone(), &mut source[..span.len()], cpu);
                    sheet.blend.apply(cpu, &source, pixels, sheet.is_on_opaque);
                }
            }
        }
    });
}

/// Takes the image back towards what it was `before`, keeping `share` of the change.
pub fn mix(before: &Image, image: &mut Image, share: f32, cpu: Cpu) {
    let weight = (share * 256.0 + 0.5) as u16;
    each_band(&mut image.pixels, RUN, 0.2, |first, band| {
        dispatch!(cpu.0, _simd => {
            for (level, &old) in band.as_flattened_mut().iter_mut().zip(before.pixels[first * RUN..].as_flattened()) {
                *level = ((u16::from(*level) * weight + u16::from(old) * (256 - weight) + 128) >> 8) as u8;
            }
        });
    });
}
