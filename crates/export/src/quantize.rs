//! True colour down to a GIF's one table: Xiaolin Wu's quantiser, refined by k-means.

use effects::{Field, Size};
use palette::Color;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::kmeans::{Kmeans, KmeansOptions};
use quantette::wu::{BinnerU8x3, WuU8x3};
use scene::{Alpha, Nearest, Picture, threshold};

/// One index stays free, for pixels that are clear or have not changed.
const COLORS: u16 = 255;
const CLEAR: u8 = 255;
const MOST_FRAMES: usize = 24;
const MOST_SAMPLES: usize = 1 << 17;

/// A GIF's pixels are either there or not.
pub fn is_clear(color: &Color) -> bool {
    color.alpha() < 128
}

/// Gathers pixels from all over a clip.
#[derive(Default)]
pub struct Sampler(Vec<Srgb<u8>>);

impl Sampler {
    /// The frames to look at.
    pub fn frames(count: usize) -> impl Iterator<Item = usize> {
        let samples = count.min(MOST_FRAMES);
        (0..samples).map(move |sample| (2 * sample + 1) * count / (2 * samples))
    }

    pub fn add(&mut self, picture: &Picture, frame_count: usize) {
        /// Steps of the golden ratio fall evenly, and on no pattern of a dither or a mask.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let (pixels, first) = (picture.to_rgba(Alpha::Straight), self.0.len());
        let wanted = (MOST_SAMPLES / frame_count.min(MOST_FRAMES)).min(4 * pixels.len());
        let picked =
            (first..first + wanted).map(|step| pixels[((step as f64 * GOLDEN).fract() * pixels.len() as f64) as usize]);
        self.0.extend(picked.filter(|&pixel| !is_clear(&Color(pixel))).map(|[r, g, b, _]| Srgb::new(r, g, b)));
    }

    pub fn finish(self) -> Quantizer {
        let size = PaletteSize::from_u16_clamped(COLORS);
        let first = WuU8x3::run_slice(&self.0, BinnerU8x3::<64, 64, 64>::new()).map(|wu| wu.palette(size));
        let refined = first.and_then(|first| Kmeans::run_slice(&self.0, first, KmeansOptions::new()));
        // It fails only if every pixel is clear.
        let found = refined.map_or(Vec::new(), |refined| refined.into_palette().into_vec());
        let mut colors: Vec<_> = found.iter().map(|color| Color::rgb([color.red, color.green, color.blue])).collect();
        // Small steps between neighbours keep the encoder's dictionary in the cache.
        colors.sort_by_key(|color| color.to_rgb().map(u16::from).iter().sum::<u16>());
        colors.resize(256, Color([0; 4]));
        let nearest = Nearest::new(&colors, |color| color.to_rgb().map(f32::from));
        let miss = |sample: &Srgb<u8>| {
            let color = Color::rgb([sample.red, sample.green, sample.blue]);
            u32::from(color.levels_from(colors[usize::from(nearest.index(color.0))]))
        };
        let mean_miss = self.0.iter().map(miss).sum::<u32>() as f32 / self.0.len().max(1) as f32;
        Quantizer { reach: (1.5 * mean_miss) as i32, colors, nearest }
    }
}

pub struct Quantizer {
    pub colors: Vec<Color>,
    nearest: Nearest,
    /// How many levels the dither spans: enough to soften the bands, and 0 if the table is exact.
    reach: i32,
}

impl Quantizer {
    /// The dither is ordered, so what stands still in the picture stands still in the GIF. Pixels
    /// that were enlarged by `scale` stay flat squares.
    pub fn field(&self, size: Size, pixels: &[[u8; 4]], scale: usize) -> Field {
        let mut field = Field::new(size);
        let nudge = |x: usize, y: usize| (threshold(x / scale, y) * self.reach / 128) as i8;
        let patterns: [Vec<_>; 8] = std::array::from_fn(|y| (0..size.width()).map(|x| nudge(x, y)).collect());
        let rows = field.indices_mut().chunks_mut(size.width()).zip(pixels.chunks(size.width()));
        for (y, (indices, pixels)) in rows.enumerate() {
            let nudges = &patterns[y / scale % 8];
            for ((index, pixel), &nudge) in indices.iter_mut().zip(pixels).zip(nudges) {
                // Pure black and white are usually a background, which must stay flat.
                let nudged = pixel
                    .map(|level| if level.wrapping_add(1) < 2 { level } else { level.saturating_add_signed(nudge) });
                *index = if is_clear(&Color(*pixel)) { CLEAR } else { self.nearest.index(nudged) };
            }
        }
        field
    }
}
