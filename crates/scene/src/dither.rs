/// Bryce Bayer's ordered dither, 8 pixels a side: a different step from -63 to 63 for each of them.
#[inline(always)]
pub fn threshold(x: usize, y: usize) -> i32 {
    let pair = |bit: usize| ((x ^ y) >> bit & 1) << 1 | y >> bit & 1;
    2 * (pair(0) << 4 | pair(1) << 2 | pair(2)) as i32 - 63
}
