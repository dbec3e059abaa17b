//! The compositor. A short run of pixels goes through all the layers while it is in the nearest cache.

use effects::kernel::each_band;
use effects::{Cpu, Field, Painter};
use fearless_simd::dispatch;
use palette::Color;

use crate::picture::painter;
use crate::{Blend, Image};

const RUN: usize = 1024;

/// A field, ready to be laid over others.
pub struct Sheet<'a> {
    indices: &'a [u8],
    painter: Painter,
    blend: Blend,
    /// Whether all that is beneath it is opaque.
    pub is_on_opaque: bool,
    /// Whether index 0, which is most of a fire or a title, leaves what is beneath as it is.
    is_zero_clear: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(field: &'a Field, colors: &[Color], blend: Blend, opacity: f32, cpu: Cpu) -> Self {
        let painter = painter(colors, cpu, |color| blend.source(color, opacity));
        Self {
            indices: field.indices(),
            painter,
            blend,
            is_on_opaque: false,
            is_zero_clear: blend.source(colors[0], opacity) == [0; 4],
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
                Some(sheet) => sheet.painter.paint_here(&sheet.indices[span.clone()], pixels),
                None if is_stale => pixels.fill([0; 4]),
                None => {}
            }
            for sheet in &sheets[usize::from(bottom.is_some())..] {
                let indices = &sheet.indices[span.clone()];
                if !(sheet.is_zero_clear && *indices == [0; RUN][..indices.len()]) {
                    sheet.painter.paint_here(indices, &mut source[..indices.len()]);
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
