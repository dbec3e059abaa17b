//! GIF's LZW (Lempel, Ziv and Welch), with a choice that a general encoder cannot make: a pixel that is
//! unchanged since the last frame may be written as itself or as clear, whichever makes the longer match.

const CLEAR_CODE: u16 = 256;
const END_CODE: u16 = 257;
const CODES: usize = 4096;
/// A match starts clear only where at least this many pixels in a row are unchanged.
const STILL_RUN: usize = 4;

/// The last frame, and the index that lets it show through.
#[derive(Clone, Copy)]
pub struct Underneath<'a> {
    pub indices: &'a [u8],
    pub clear: u8,
}

/// The dictionary: for each code and next index, the code of that longer string, or 0.
struct Strings {
    longer: Box<[[u16; 256]; CODES]>,
    /// So that clearing does not have to sweep two megabytes.
    added: Vec<(u16, u8)>,
}

impl Strings {
    fn longer(&self, code: u16, index: u8) -> Option<u16> {
        Some(self.longer[usize::from(code) % CODES][usize::from(index)]).filter(|&longer| longer != 0)
    }

    fn add(&mut self, code: u16, index: u8, longer: u16) {
        self.longer[usize::from(code)][usize::from(index)] = longer;
        self.added.push((code, index));
    }

    fn clear(&mut self) {
        self.added.drain(..).for_each(|(code, index)| self.longer[usize::from(code)][usize::from(index)] = 0);
    }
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
    let mut strings = Strings { longer: bytemuck::zeroed_box(), added: Vec::with_capacity(CODES) };
    let mut bits = Bits { bytes: vec![8], ..Bits::default() };
    let (mut newest, mut at, mut last) = (END_CODE, 0, None);
    bits.push(CLEAR_CODE, newest);
    while at < indices.len() {
        let ahead = indices[at..].first_chunk::<STILL_RUN>();
        let is_still = |under: &Underneath| ahead.is_some() && under.indices[at..].first_chunk() == ahead;
        let first = underneath.filter(is_still).map_or(indices[at], |under| under.clear);
        match last {
            Some(_) if usize::from(newest) == CODES - 1 => {
                bits.push(CLEAR_CODE, newest);
                strings.clear();
                newest = END_CODE;
            }
            Some(last) => {
                newest += 1;
                strings.add(last, first, newest);
            }
            None => {}
        }
        let (mut code, mut is_clear) = (u16::from(first), first != indices[at]);
        at += 1;
        while let Some(&index) = indices.get(at) {
            let as_itself = strings.longer(code, index);
            let may_clear = |under: &Underneath| (is_clear || as_itself.is_none()) && under.indices[at] == index;
            let as_clear = underneath.filter(may_clear).and_then(|under| strings.longer(code, under.clear));
            let Some(longer) = as_clear.or(as_itself) else { break };
            (code, is_clear, at) = (longer, as_clear.is_some(), at + 1);
        }
        bits.push(code, newest);
        last = Some(code);
    }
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
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let now: Vec<u8> = (0..30_000).map(|_| rng.random_range(0..255)).collect();
        let before: Vec<u8> =
            now.iter().enumerate().map(|(i, &index)| if i % 97 < 9 { index } else { rng.random() }).collect();
        for length in (1..900).chain(3800..4500).chain([30_000]) {
            let data = encode(&now[..length], Some(Underneath { indices: &before[..length], clear: 255 }));
            let decoded = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, data[0]).decode(&data[1..]).unwrap();
            let shown = decoded.iter().zip(&before).map(|(&index, &under)| if index == 255 { under } else { index });
            assert!(shown.eq(now[..length].iter().copied()), "{length}");
        }
    }
}
