use effects::Size;
use effects::kernel::round_wrapping;

/// A picture in true colour, row by row from the top: sRGB, premultiplied by alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    size: Size,
    pub(crate) pixels: Vec<[u8; 4]>,
    /// Whether it is known to have no transparency.
    pub(crate) is_opaque: bool,
}

impl Image {
    pub(crate) fn clear(size: Size) -> Self {
        Self { size, pixels: vec![[0; 4]; size.area()], is_opaque: false }
    }

    /// # Panics
    /// If there is not one pixel for each of the size's.
    pub fn from_premultiplied(size: Size, pixels: Vec<[u8; 4]>) -> Self {
        assert_eq!(pixels.len(), size.area());
        Self { size, pixels, is_opaque: false }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// They must stay premultiplied.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.is_opaque = false;
        &mut self.pixels
    }

    /// Becomes a copy, in the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.pixels.clone_from(&other.pixels);
        (self.size, self.is_opaque) = (other.size, other.is_opaque);
    }

    pub(crate) fn row(&self, y: usize) -> &[[u8; 4]] {
        &self.pixels[y * self.size.width()..][..self.size.width()]
    }
}

/// The pixels in the widest vector.
pub(crate) const BLOCK: usize = 16;

/// Calls `work` with whole blocks of pixels as bytes, and the place of the first. What is left over comes last, padded.
#[inline(always)]
pub(crate) fn in_blocks(pixels: &mut [[u8; 4]], mut work: impl FnMut(usize, &mut [u8])) {
    let (whole, rest) = pixels.split_at_mut(pixels.len() / BLOCK * BLOCK);
    work(0, whole.as_flattened_mut());
    if !rest.is_empty() {
        let mut last = [[0; 4]; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        work(whole.len(), last.as_flattened_mut());
        rest.copy_from_slice(&last[..rest.len()]);
    }
}

/// Undoes the premultiplying.
#[inline(always)]
pub(crate) fn straight(pixel: [u8; 4]) -> [u8; 4] {
    let pixel = u32::from_le_bytes(pixel);
    let gain = 255.0 / ((pixel >> 24) as i32).max(1) as f32;
    let channel = |shift: u32| u32::from(round_wrapping((pixel >> shift & 255) as i32 as f32 * gain)).min(255) << shift;
    (channel(0) | channel(8) | channel(16) | pixel & 0xff00_0000).to_le_bytes()
}

/// Rec. 709's brightness of sRGB values, in 256ths of a level.
#[inline(always)]
pub(crate) fn luma(pixel: [u8; 4]) -> u32 {
    let pixel = u32::from_le_bytes(pixel);
    54 * (pixel & 255) + 183 * (pixel >> 8 & 255) + 19 * (pixel >> 16 & 255)
}
