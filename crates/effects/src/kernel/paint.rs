use std::cell::RefCell;
use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*, u8x64, u64x4};
use fearless_simd_macros::simd;

use super::{Cpu, each_band};

type Colors = [[u8; 4]; 256];
/// The two pixels of every pair of indices. Neighbours are alike, so little of it is ever in use.
type Pairs = [u64; 1 << 16];

/// For fewer pixels, making the pairs could take longer than they save.
const LEAST_FOR_PAIRS: usize = 200_000;
const MOST_KEPT: usize = 8;

/// Turns indices into four bytes a pixel.
#[repr(C, align(64))]
pub struct Painter {
    colors: Colors,
    /// The same table, one channel at a time.
    channels: [[u8; 256]; 4],
    pairs: Option<Arc<Pairs>>,
    cpu: Cpu,
}

/// Most tables stay the same from frame to frame, so the latest are kept.
fn pairs_of(colors: &Colors) -> Arc<Pairs> {
    thread_local!(static KEPT: RefCell<Vec<(Colors, Arc<Pairs>)>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        let known = kept.iter().position(|(own, _)| own == colors).map(|place| kept.remove(place).1);
        let pairs = known.unwrap_or_else(|| {
            let oldest =
                (kept.len() == MOST_KEPT).then(|| kept.remove(0).1).filter(|pairs| Arc::strong_count(pairs) == 1);
            let blank = || Arc::<[u64]>::from(vec![0; 1 << 16]).try_into().expect("it has that length");
            let mut pairs = oldest.unwrap_or_else(blank);
            for (row, &second) in
                Arc::get_mut(&mut pairs).expect("nothing else has it").chunks_exact_mut(256).zip(colors)
            {
                row.iter_mut().zip(colors).for_each(|(pair, &first)| *pair = bytemuck::cast([first, second]));
            }
            pairs
        });
        kept.push_mut((*colors, pairs)).1.clone()
    })
}

impl Painter {
    pub fn new(colors: Colors, cpu: Cpu) -> Self {
        Self { colors, channels: std::array::from_fn(|channel| colors.map(|color| color[channel])), pairs: None, cpu }
    }

    /// Gets it ready for about so many pixels.
    pub fn for_area(self, pixels: usize) -> Self {
        let has_use = pixels >= LEAST_FOR_PAIRS && !dispatch!(self.cpu.0, simd => can_shuffle(simd));
        Self { pairs: has_use.then(|| pairs_of(&self.colors)), ..self }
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

/// Only 64-byte shuffles can hold the table. With narrower ones, fetching is faster.
#[inline(always)]
fn can_shuffle<S: Simd>(_: S) -> bool {
    S::u8s::LEN == 64
}

#[simd]
fn look_up<S: Simd>(simd: S, painter: &Painter, indices: &[u8], pixels: &mut [[u8; 4]]) {
    let whole = if can_shuffle(simd) || painter.pairs.is_some() { indices.len() / 64 * 64 } else { 0 };
    let (pixels, other_pixels) = pixels.split_at_mut(whole);
    let (indices, other_indices) = indices.split_at(whole);
    let blocks = indices.as_chunks::<64>().0.iter().zip(pixels.as_flattened_mut().as_chunks_mut::<256>().0);
    match &painter.pairs {
        Some(pairs) => {
            let pairs: &Pairs = pairs;
            for (indices, bytes) in blocks {
                fetch_pairs(simd, pairs, indices, bytes);
            }
        }
        None if can_shuffle(simd) => {
            for (indices, bytes) in blocks {
                shuffle_channels(&painter.channels, u8x64::from_slice(simd, indices), bytes);
            }
        }
        None => {}
    }
    for (pixel, &index) in other_pixels.iter_mut().zip(other_indices) {
        *pixel = painter.colors[usize::from(index)];
    }
}

/// It is the stores that limit it, so they are wide.
#[inline(always)]
fn fetch_pairs<S: Simd>(simd: S, pairs: &Pairs, indices: &[u8; 64], bytes: &mut [u8; 256]) {
    let is_blank = u8x64::from_slice(simd, indices).simd_eq(0).all_true();
    for (eight, bytes) in indices.as_chunks::<8>().0.iter().zip(bytes.as_chunks_mut::<32>().0) {
        let keys = u64::from_le_bytes(*eight);
        let pair = |at: usize| pairs[usize::from((keys >> (16 * at)) as u16)];
        let four = if is_blank {
            u64x4::splat(simd, pairs[0])
        } else {
            u64x4::from_slice(simd, &[pair(0), pair(1), pair(2), pair(3)])
        };
        four.to_bytes().store_slice(bytes);
    }
}

#[inline(always)]
fn shuffle_channels<S: Simd>([red, green, blue, alpha]: &[[u8; 256]; 4], indices: u8x64<S>, bytes: &mut [u8; 256]) {
    let (low_rb, high_rb) = shuffle(red, indices).interleave(shuffle(blue, indices));
    let (low_ga, high_ga) = shuffle(green, indices).interleave(shuffle(alpha, indices));
    let ((first, second), (third, fourth)) = (low_rb.interleave(low_ga), high_rb.interleave(high_ga));
    for (quarter, bytes) in [first, second, third, fourth].iter().zip(bytes.chunks_mut(64)) {
        quarter.store_slice(bytes);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_give_the_same_pixels_as_tables_come_and_go() {
        let indices: Vec<u8> = (0..1000_u32).map(|i| if i < 200 { 0 } else { (i * i / 7) as u8 }).collect();
        for (turn, (_, cpu)) in (0..30_u8).zip(Cpu::available().into_iter().cycle()) {
            let (colors, mut pixels) = (std::array::from_fn(|i| [i as u8, turn % 11, !(i as u8), 9]), [[0; 4]; 1000]);
            Painter::new(colors, cpu).for_area(usize::MAX).paint(&indices, &mut pixels);
            assert!(pixels.iter().zip(&indices).all(|(pixel, &index)| *pixel == colors[usize::from(index)]), "{turn}");
        }
    }
}
