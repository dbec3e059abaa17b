use fearless_simd::{dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::{Cpu, each_band};

/// Turns indices into four bytes a pixel.
#[repr(C, align(64))]
pub struct Painter {
    colors: [[u8; 4]; 256],
    /// The same table, one channel at a time.
    channels: [[u8; 256]; 4],
    cpu: Cpu,
}

impl Painter {
    pub fn new(colors: [[u8; 4]; 256], cpu: Cpu) -> Self {
        Self { colors, channels: std::array::from_fn(|channel| colors.map(|color| color[channel])), cpu }
    }

    /// # Panics
    /// If the two differ in length.
    pub fn paint(&self, indices: &[u8], pixels: &mut [[u8; 4]]) {
        const RUN: usize = 2048;
        assert_eq!(indices.len(), pixels.len(), "there must be one pixel for each index");
        each_band(pixels, RUN, 0.1, |run, pixels| self.paint_here(&indices[run * RUN..][..pixels.len()], pixels));
    }

    /// Like [`Self::paint`], on this thread alone.
    pub fn paint_here(&self, indices: &[u8], pixels: &mut [[u8; 4]]) {
        dispatch!(self.cpu.0, simd => look_up(simd, self, indices, pixels));
    }
}

#[simd]
fn look_up<S: Simd>(simd: S, painter: &Painter, indices: &[u8], pixels: &mut [[u8; 4]]) {
    // Only 64-byte shuffles can hold the table. With narrower ones, fetching each pixel is faster.
    let shuffled = if S::u8s::LEN == 64 { indices.len() / 64 * 64 } else { 0 };
    let (pixels, other_pixels) = pixels.split_at_mut(shuffled);
    let (indices, other_indices) = indices.split_at(shuffled);
    for (indices, pixels) in indices.as_chunks::<64>().0.iter().zip(pixels.as_chunks_mut::<64>().0) {
        let indices = u8x64::from_slice(simd, indices);
        let [red, green, blue, alpha] = &painter.channels;
        let (low_rb, high_rb) = shuffle(red, indices).interleave(shuffle(blue, indices));
        let (low_ga, high_ga) = shuffle(green, indices).interleave(shuffle(alpha, indices));
        let ((first, second), (third, fourth)) = (low_rb.interleave(low_ga), high_rb.interleave(high_ga));
        for (quarter, bytes) in [first, second, third, fourth].iter().zip(pixels.as_flattened_mut().chunks_mut(64)) {
            quarter.store_slice(bytes);
        }
    }
    for (pixel, &index) in other_pixels.iter_mut().zip(other_indices) {
        *pixel = painter.colors[usize::from(index)];
    }
}

#[inline(always)]
fn shuffle<S: Simd>(table: &[u8; 256], indices: u8x64<S>) -> u8x64<S> {
    let simd = indices.token();
    let within = indices & 127;
    let low =
        u8x64::from_slice(simd, &table[..64]).concat_swizzle_dyn(u8x64::from_slice(simd, &table[64..128]), within);
    let high =
        u8x64::from_slice(simd, &table[128..192]).concat_swizzle_dyn(u8x64::from_slice(simd, &table[192..]), within);
    indices.simd_lt(128).select(low, high)
}
