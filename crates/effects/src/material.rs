//! What an effect can be given besides numbers.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::bitmap::Bitmap;
use crate::{Lettering, Size};

#[derive(Clone, Default)]
pub struct Material {
    pub text: String,
    /// The text's letters. Without them, or if they spell something else, it is set in the bundled font.
    pub font: Option<Arc<Lettering>>,
    /// It takes the place of the text.
    pub artwork: Option<Arc<Artwork>>,
}

/// When a parameter of an effect's source makes a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    NoTextOrArtwork,
    Text,
    TextOrArtwork,
    /// Either of those, or a shape.
    AnySource,
}

/// A picture of the user's own, such as a logo.
pub struct Artwork {
    pub(crate) size: Size,
    /// Premultiplied.
    pub(crate) pixels: Vec<[u8; 4]>,
    ink: OnceLock<Bitmap>,
}

impl Artwork {
    /// # Panics
    /// If there is not one pixel for each of the size's.
    pub fn from_premultiplied(size: Size, pixels: Vec<[u8; 4]>) -> Self {
        assert_eq!(pixels.len(), size.area());
        Self { size, pixels, ink: OnceLock::new() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Premultiplied.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Its shape, with no margins but one pixel.
    pub(crate) fn ink(&self) -> &Bitmap {
        self.ink.get_or_init(|| trimmed(&stretched(self.contrast()), self.size.width()))
    }

    /// Alpha, or if it is opaque, how far each pixel is from the colour of the paper.
    fn contrast(&self) -> Vec<u8> {
        const LEAST_CONTRAST: u8 = 16;
        let alphas: Vec<_> = self.pixels.iter().map(|pixel| pixel[3]).collect();
        let solid = alphas.iter().copied().max().unwrap_or(0).saturating_sub(5);
        // Rounded corners or a clear edge do not make a card a cut-out.
        if alphas.iter().filter(|&&alpha| alpha < solid).count() > alphas.len() / 8 {
            return alphas;
        }
        let paper = self.paper(solid);
        let distance =
            |pixel: &[u8; 4]| (0..3).map(|channel| pixel[channel].abs_diff(paper[channel])).max().unwrap_or(0);
        let distances: Vec<_> =
            self.pixels.iter().map(|pixel| if pixel[3] < solid { 0 } else { distance(pixel) }).collect();
        if distances.iter().any(|&distance| distance >= LEAST_CONTRAST) { distances } else { alphas }
    }

    /// The commonest colour near the border, just inside any thin frame. White counts thrice, for a logo that is cropped tight.
    fn paper(&self, solid: u8) -> [u8; 3] {
        let (width, height) = (self.size.width(), self.size.height());
        let (depth, mut kinds) = (width.min(height) / 30, BTreeMap::<_, Vec<_>>::new());
        for (at, pixel) in self.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] >= solid) {
            let (x, y) = (at % width, at / width);
            if x.min(y).min(width - 1 - x).min(height - 1 - y) <= depth {
                kinds.entry([0, 1, 2].map(|channel| pixel[channel] / 32)).or_default().push(*pixel);
            }
        }
        let commonest =
            kinds.into_iter().max_by_key(|(kind, pixels)| pixels.len() * if *kind == [7; 3] { 3 } else { 1 });
        commonest.map_or([0; 3], |(_, mut pixels)| {
            let middle = pixels.len() / 2;
            [0, 1, 2].map(|channel| pixels.select_nth_unstable_by_key(middle, |pixel| pixel[channel]).1[channel])
        })
    }
}

/// Drops compression noise, and lets the ink reach full.
fn stretched(mut contrast: Vec<u8>) -> Vec<u8> {
    let strongest = contrast.iter().copied().max().unwrap_or(0);
    let mut inked: Vec<_> = contrast.iter().copied().filter(|&level| level > strongest / 4).collect();
    if inked.is_empty() {
        return contrast;
    }
    let typical = inked.len() * 3 / 4;
    let ink = f32::from(*inked.select_nth_unstable(typical).1);
    let (noise, full) = (ink * 0.14, ink * 0.88);
    let table: [u8; 256] = std::array::from_fn(|level| ((level as f32 - noise) / (full - noise) * 255.0) as u8);
    contrast.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
    contrast
}

fn trimmed(coverage: &[u8], width: usize) -> Bitmap {
    let is_ink = |level: &u8| *level > 24;
    let spans = coverage
        .chunks(width)
        .enumerate()
        .filter_map(|(y, row)| Some([row.iter().position(is_ink)?, y, row.iter().rposition(is_ink)? + 1, y + 1]));
    let [left, top, right, bottom] =
        spans.reduce(|[l, t, r, _], [left, _, right, bottom]| [l.min(left), t, r.max(right), bottom]).unwrap_or([0; 4]);
    let mut ink = Bitmap::default();
    ink.clear(right - left + 2, bottom - top + 2);
    for (row, source) in ink.coverage.chunks_mut(ink.width).skip(1).zip(coverage.chunks(width).take(bottom).skip(top)) {
        row[1..][..right - left].copy_from_slice(&source[left..right]);
    }
    ink
}
