//! GIF's LZW (Lempel, Ziv and Welch), with a choice that a general encoder cannot make: a pixel that is
//! unchanged since the last frame may be written as itself or as clear, whichever makes the longer match.

use std::cell::Cell;
use std::hint::select_unpredictable as select;

const CLEAR_CODE: u16 = 256;
const END_CODE: u16 = 257;
const CODES: usize = 4096;
/// How many codes are written before the dictionary is full.
const BLOCK: usize = CODES - END_CODE as usize;
/// A match starts clear only where at least this many pixels in a row are unchanged.
const STILL_RUN: usize = 4;
const STILL: u8 = 2;

/// The last frame, and the index that lets it show through.
#[derive(Clone, Copy)]
pub struct Underneath<'a> {
    pub indices: &'a [u8],
    pub clear: u8,
}

/// The dictionary has a column for each code. Its rows are for the steps from one index to the next, of which few are
/// common, and this last one is for a clear pixel.
const CLEAR_ROW: usize = 256 * CODES;

type Dictionary = [Match; CLEAR_ROW + CODES];

thread_local! {
    /// A frame leaves it empty, which is far quicker than making another.
    static SPARE: Cell<Option<Box<Dictionary>>> = const { Cell::new(None) };
}

/// A string of pixels. From the top: how much it is wanted, its last index negated, and its code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
struct Match(u32);

impl Match {
    const NONE: Self = Self(0);
    /// Any longer match is better than a new one, and best is to go on as clear, or as not clear.
    const NEW: u32 = 1 << 20;
    const LONGER: u32 = 2 << 20;
    const ALIKE: u32 = 3 << 20;

    fn new(rank: u32, last: u8, code: usize) -> Self {
        Self(rank | u32::from(last.wrapping_neg()) << 12 | code as u32)
    }

    fn code(self) -> usize {
        self.0 as usize % CODES
    }

    /// The place in the dictionary of this string and one more index.
    fn slot(self, next: u8) -> usize {
        (self.0 as usize + usize::from(next) * CODES) % CLEAR_ROW
    }
}

/// For each pixel, 1 if it is unchanged, or [`STILL`] if it begins a run of such.
fn stillness(indices: &[u8], before: &[u8]) -> Vec<u8> {
    let mut same = vec![0; indices.len() + STILL_RUN];
    same.iter_mut().zip(indices.iter().zip(before)).for_each(|(same, (now, before))| *same = u8::from(now == before));
    same.array_windows().map(|run: &[u8; STILL_RUN]| run[0] + run.iter().fold(1, |all, same| all & same)).collect()
}

/// Matches until the dictionary is full or the pixels end. Returns how many pixels that took, and how many `slots` it
/// filled, each with the place of a new entry, whose column is the code to write.
///
/// Matches end at random, and branches for that would take most of the time.
#[inline(never)]
fn match_block(
    (indices, stillness): (&[u8], &[u8]),
    clear: u8,
    dictionary: &mut Dictionary,
    slots: &mut [u32; BLOCK],
) -> (usize, usize) {
    let first = select(stillness[0] == STILL, clear, indices[0]);
    let (mut string, mut count) = (Match::new(Match::NEW, first, first.into()), 0);
    for at in 1..indices.len().min(stillness.len()) {
        let (index, stillness) = (indices[at], stillness[at]);
        let (own_slot, clear_slot) = (string.slot(index), CLEAR_ROW + string.code());
        let (as_itself, as_clear, is_still) = (dictionary[own_slot], dictionary[clear_slot], stillness == STILL);
        let (first, slot) = (select(is_still, clear, index), select(is_still, clear_slot, own_slot));
        let new = Match::new(Match::NEW, first, first.into());
        let next = as_itself.max(select(stillness > 0, as_clear, Match::NONE).max(new));
        // The first row is for a step of 0.
        let ends_clear = string.slot(clear) < CODES;
        let rank = select(ends_clear == is_still, Match::ALIKE, Match::LONGER);
        let entry = Match::new(rank, first, usize::from(END_CODE) + 1 + count);
        dictionary[slot] = select(next == new, entry, select(is_still, as_clear, as_itself));
        slots[count] = slot as u32;
        (string, count) = (next, count + usize::from(next == new));
        if count == BLOCK {
            return (at, count);
        }
    }
    slots[count] = string.code() as u32;
    (indices.len(), count + 1)
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    /// A code is as wide as the newest one that the decoder may know.
    fn push(&mut self, code: u16, newest: u16) {
        self.pending |= u64::from(code) << self.count;
        self.count += newest.ilog2() + 1;
        if self.count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }
}

/// A frame's image data, starting with its code size.
pub fn encode(indices: &[u8], underneath: Option<Underneath>) -> Vec<u8> {
    let Underneath { indices: before, clear } = underneath.unwrap_or(Underneath { indices: &[], clear: 0 });
    let (stillness, mut dictionary) = (stillness(indices, before), SPARE.take().unwrap_or_else(bytemuck::zeroed_box));
    let (mut bits, mut slots) = (Bits { bytes: vec![8], ..Bits::default() }, [0; BLOCK]);
    let (mut at, mut newest) = (0, END_CODE);
    while at < indices.len() {
        bits.push(CLEAR_CODE, newest);
        let (taken, count) = match_block((&indices[at..], &stillness[at..]), clear, &mut dictionary, &mut slots);
        for (&slot, code) in slots[..count].iter().zip(END_CODE..) {
            (dictionary[slot as usize], newest) = (Match::NONE, code);
            bits.push((slot as usize % CODES) as u16, newest);
        }
        at += taken;
    }
    SPARE.set(Some(dictionary));
    bits.push(END_CODE, (newest + 1).min(CODES as u16 - 1));
    bits.bytes.extend(&bits.pending.to_le_bytes()[..bits.count.div_ceil(8) as usize]);
    bits.bytes
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The lengths end the data at every code size, and on either side of a full dictionary.
    #[test]
    fn another_decoder_gets_the_frame_and_its_end_code() {
        // Few colours make long matches, and many pixels that could go either way.
        [2, 255].into_iter().for_each(decodes_with_so_many_colors);
    }

    fn decodes_with_so_many_colors(colors: u8) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let now: Vec<u8> = (0..30_000).map(|_| rng.random_range(0..colors)).collect();
        let before: Vec<u8> = now
            .iter()
            .enumerate()
            .map(|(i, &index)| if i % 97 < 9 { index } else { rng.random_range(0..=colors) })
            .collect();
        for length in (1..900).chain(3800..4500).chain([30_000]) {
            let data = encode(&now[..length], Some(Underneath { indices: &before[..length], clear: 255 }));
            let decoded = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, data[0]).decode(&data[1..]).unwrap();
            let shown = decoded.iter().zip(&before).map(|(&index, &under)| if index == 255 { under } else { index });
            assert!(shown.eq(now[..length].iter().copied()), "{length}");
        }
    }
}
