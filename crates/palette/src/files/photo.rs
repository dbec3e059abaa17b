//! A photo's most telling colours.

use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::Pixels;
use crate::stop::tidy;
use crate::{Color, Order, Palette, Ramp, Stop};

const MOST_SAMPLES: usize = 1 << 17;

#[derive(Clone, Copy, Debug)]
struct Cluster {
    color: Color,
    oklab: [f32; 3],
    /// Of the photo's pixels.
    share: f32,
}

impl Cluster {
    fn chroma(&self) -> f32 {
        self.oklab[1].hypot(self.oklab[2])
    }

    /// How much it stands out. A small vivid patch tells as much as a wide dull one.
    fn weight(&self) -> f32 {
        self.share.sqrt() * (0.06 + self.chroma())
    }

    fn tint_gap(&self, other: &Self) -> f32 {
        (self.oklab[1] - other.oklab[1]).hypot(self.oklab[2] - other.oklab[2])
    }
}

/// A picture boiled down to 256 colours by Xiaolin Wu's quantiser.
#[derive(Clone, Debug)]
pub struct Photo(Vec<Cluster>);

impl Photo {
    /// Nothing, if the picture is clear all over.
    pub(super) fn new(pixels: Pixels) -> Option<Self> {
        /// Steps of the golden ratio fall evenly, and on no pattern in the picture.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let count = pixels.rgba.len();
        let place =
            |step| if count > MOST_SAMPLES { ((step as f64 * GOLDEN).fract() * count as f64) as usize } else { step };
        let picked = (0..count.min(MOST_SAMPLES)).map(|step| pixels.rgba[place(step)]);
        let samples: Vec<_> = picked.filter(|pixel| pixel[3] >= 128).map(|[r, g, b, _]| Srgb::new(r, g, b)).collect();
        let (colors, counts) =
            WuU8x3::run_slice(&samples, BinnerU8x3::<64, 64, 64>::new()).ok()?.palette_and_counts(PaletteSize::MAX);
        let cluster = |(color, &count): (&Srgb<u8>, &u32)| {
            let color = Color::rgb([color.red, color.green, color.blue]);
            Cluster { color, oklab: color.to_oklab(), share: count as f32 / samples.len() as f32 }
        };
        Some(Self(colors.iter().zip(counts.iter()).map(cluster).collect()))
    }

    /// Joins the two that are missed least until `count` are left, as in Joe Ward's clustering. The one that stands
    /// out more speaks for both, since a mean would be a duller colour than the photo has.
    fn merged(&self, count: usize) -> Vec<Cluster> {
        let mut groups: Vec<_> = self.0.iter().map(|&cluster| (cluster, cluster.weight())).collect();
        while groups.len() > count.max(1) {
            let loss = |&(i, j): &(usize, usize)| {
                let ((a, a_weight), (b, b_weight)) = (&groups[i], &groups[j]);
                let [light, red, yellow] = [0, 1, 2].map(|axis| (a.oklab[axis] - b.oklab[axis]).powi(2));
                (a_weight * b_weight / (a_weight + b_weight) * (light + 4.0 * (red + yellow))).to_bits()
            };
            let Some((i, j)) = (0..groups.len()).flat_map(|j| (0..j).map(move |i| (i, j))).min_by_key(loss) else {
                break;
            };
            let ((a, a_weight), (b, b_weight)) = (groups[i], groups.swap_remove(j));
            groups[i] =
                (Cluster { share: a.share + b.share, ..if a_weight >= b_weight { a } else { b } }, a_weight + b_weight);
        }
        groups.into_iter().map(|(cluster, _)| cluster).collect()
    }

    /// At most `count` of its colours, from dark to light.
    pub fn list(&self, count: usize) -> Palette {
        let mut colors: Vec<_> = self.merged(count).iter().map(|cluster| cluster.color).collect();
        Order::Lightness.sort(&mut colors);
        Ramp::Colors(colors).into()
    }

    /// From black to nearly white, through at most `count` of its colours.
    pub fn gradient(&self, count: usize) -> Palette {
        /// A flame is mostly bright, so the dark colours are pressed together.
        const BEND: f64 = 1.9;
        let mut clusters = self.merged((4 * count).max(24));
        clusters.retain(|cluster| (0.15..0.95).contains(&cluster.oklab[0]));
        clusters.sort_by(|a, b| a.oklab[0].total_cmp(&b.oklab[0]));
        let path = smoothest_path(&clusters, count);
        let [_, chroma, hue] = path.last().map_or([0.0; 3], |lightest| lightest.color.to_oklch());
        let stops = path.iter().map(|cluster| Stop::new(tidy(f64::from(cluster.oklab[0]).powf(BEND)), cluster.color));
        let ends = [Stop::new(0.0, Color::BLACK), Stop::new(1.0, Color::oklch(0.98, chroma.min(0.03), hue))];
        Ramp::Stops(ends[..1].iter().copied().chain(stops).chain([ends[1]]).collect()).into()
    }
}

/// The at most `count` clusters, each clearly lighter than the last, that tell the most with the least change of tint.
fn smoothest_path(dark_to_light: &[Cluster], count: usize) -> Vec<Cluster> {
    const COST_OF_CHANGE: f32 = 0.012;
    let least_rise = (0.5 / count as f32).min(0.12);
    // For each cluster, the best path that ends there, and its worth.
    let mut paths: Vec<_> = dark_to_light.iter().map(|&end| (end.weight(), vec![end])).collect();
    for _ in 1..count.min(dark_to_light.len()) {
        for (i, end) in dark_to_light.iter().enumerate().rev() {
            for (from, before) in dark_to_light[..i].iter().enumerate() {
                let rise = end.oklab[0] - before.oklab[0];
                let worth =
                    paths[from].0 + end.weight() - COST_OF_CHANGE * end.tint_gap(before).powi(2) / (rise * rise);
                if rise >= least_rise && worth > paths[i].0 {
                    paths[i] = (worth, [&paths[from].1[..], &[*end]].concat());
                }
            }
        }
    }
    paths.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec::new(), |(_, path)| path)
}
