//! The pixels that a program is given: the layer's own, the sound, and stand-ins for other programs' pictures.

use std::borrow::Cow;
use std::f32::consts::TAU;

use effects::kernel::rng;
use effects::{Field, SPECTRUM_BANDS, Size};
use rand::RngExt;
use scene::code::{Feed, Moment};
use scene::{Alpha, Image, Picture, Signals};

const NOISE_SIDE: usize = 256;
/// In hertz: the ends of the bands, and the top of Bonzomatic's spectrum, which is twice Shadertoy's.
const BANDS: [f32; 2] = [40.0, 11_000.0];
const HIGHEST: f32 = 22_050.0;

pub enum Texels<'a> {
    Colors(Vec<[u8; 4]>),
    /// Each for all the channels.
    Floats(Vec<f32>),
    Indices(&'a [u8]),
}

/// Whether it is the same at every tick, for as long as the layer's picture is.
pub fn is_steady(feed: Feed) -> bool {
    matches!(feed, Feed::Nothing | Feed::Picture | Feed::Noise | Feed::Clouds | Feed::Checks | Feed::Sky | Feed::Volume)
}

fn drawn(width: usize, height: usize, color: impl Fn(usize, usize) -> [f32; 4]) -> (Size, Texels<'static>) {
    let pixels =
        (0..width * height).map(|at| color(at % width, at / width).map(|channel| (channel * 255.0 + 0.5) as u8));
    (Size::clamped(width, height), Texels::Colors(pixels.collect()))
}

/// As in the noise of Shadertoy's that Inigo Quilez's functions rely on, green is red and alpha is blue, each shifted
/// by one slice of a volume.
fn noise() -> impl Fn(usize, usize) -> [f32; 4] {
    let mut rng = rng([7]);
    let values: Vec<[f32; 2]> = (0..NOISE_SIDE * NOISE_SIDE).map(|_| rng.random()).collect();
    move |x, y| {
        let at = |x: usize, y: usize| values[y % NOISE_SIDE * NOISE_SIDE + x % NOISE_SIDE];
        let ([red, blue], [green, alpha]) = (at(x, y), at(x + NOISE_SIDE - 37, y + NOISE_SIDE - 17));
        [red, green, blue, alpha]
    }
}

/// Smooth noise from 0 to 1 that repeats after 256 pixels.
fn clouds() -> impl Fn(usize, usize) -> f32 {
    let noise = noise();
    move |x, y| {
        let octave = |cell: usize| {
            let corner = |right: usize, down: usize| {
                noise((x / cell + right) % (NOISE_SIDE / cell) + cell, (y / cell + down) % (NOISE_SIDE / cell))[0]
            };
            let [across, down] =
                [x, y].map(|at| (at % cell) as f32 / cell as f32).map(|way| way * way * (3.0 - 2.0 * way));
            let row = |row| corner(0, row) + (corner(1, row) - corner(0, row)) * across;
            (row(0) + (row(1) - row(0)) * down - 0.5) * (cell as f32 / 64.0).powf(0.6)
        };
        (0.5 + 0.55 * [64, 32, 16, 8, 4, 2].map(octave).iter().sum::<f32>()).clamp(0.0, 1.0)
    }
}

fn sky() -> (Size, Texels<'static>) {
    let clouds = clouds();
    drawn(512, 256, |x, y| {
        let (up, cloud) = (y as f32 / 128.0 - 1.0, clouds(x, 2 * y));
        let (near, far, way) = match up < 0.0 {
            true => ([0.5, 0.47, 0.42], [0.3 * cloud, 0.26 * cloud, 0.2 * cloud], (-3.0 * up).min(1.0)),
            false => ([0.9, 0.9, 0.92], [0.2, 0.4, 0.8], (2.0 * up).min(1.0) * (2.2 - 3.0 * cloud).clamp(0.0, 1.0)),
        };
        [0, 1, 2, 3].map(|channel| if channel < 3 { near[channel] + (far[channel] - near[channel]) * way } else { 1.0 })
    })
}

fn at_frequency(bands: &[f32; SPECTRUM_BANDS], hertz: f32) -> f32 {
    let at = ((hertz / BANDS[0]).ln() / (BANDS[1] / BANDS[0]).ln()).clamp(0.0, 1.0) * (SPECTRUM_BANDS - 1) as f32;
    let (low, high) = (bands[at as usize], bands[(at as usize + 1).min(SPECTRUM_BANDS - 1)]);
    (low + (high - low) * at.fract()) * (BANDS[1] / hertz).min(1.0).powi(4)
}

/// From 0 to 1. Only the spectrum is kept of a tune, so this is a wave that has that spectrum.
fn wave(moment: &Moment) -> Vec<f32> {
    let mut rng = rng([moment.tick]);
    let sine = |(band, &level): (usize, &f32)| {
        let hertz = BANDS[0] * (BANDS[1] / BANDS[0]).powf(band as f32 / (SPECTRUM_BANDS - 1) as f32);
        (Signals::amplitude(level), hertz / (2.0 * HIGHEST), rng.random::<f32>())
    };
    let sines: Vec<_> = moment.signals.spectrum.iter().enumerate().map(sine).filter(|sine| sine.0 > 1e-3).collect();
    (0..512)
        .map(|x| {
            0.502
                + 0.4
                    * sines
                        .iter()
                        .map(|(size, rate, start)| size * (TAU * (rate * x as f32 + start)).sin())
                        .sum::<f32>()
        })
        .collect()
}

fn of_image(image: &Image, is_upside_down: bool) -> (Size, Texels<'static>) {
    let pixels = Picture::Color(Cow::Borrowed(image)).to_rgba(Alpha::Straight);
    let flipped = is_upside_down.then(|| pixels.rchunks(image.size().width()).flatten().copied().collect());
    (image.size(), Texels::Colors(flipped.unwrap_or(pixels)))
}

/// For any feed that is not one of the program's own targets.
pub fn texels<'a>(feed: Feed, moment: &Moment, field: &'a Field, is_upside_down: bool) -> (Size, Texels<'a>) {
    let spectrum = |bands: [f32; SPECTRUM_BANDS]| {
        let bins = (0..1024).map(|bin| at_frequency(&bands, (bin as f32 + 0.5) * HIGHEST / 1024.0));
        (Size::clamped(1024, 1), Texels::Floats(bins.collect()))
    };
    match (feed, &moment.below, &moment.artwork) {
        (Feed::Effect, ..) => (field.size(), Texels::Indices(field.indices())),
        (Feed::Below, Some(below), _) => of_image(below, is_upside_down),
        (Feed::Picture, _, Some(artwork)) => {
            of_image(&Image::from_premultiplied(artwork.size(), artwork.pixels().into()), is_upside_down)
        }
        (Feed::Picture | Feed::Clouds, ..) if is_upside_down => {
            let clouds = clouds();
            drawn(NOISE_SIDE, NOISE_SIDE, |x, y| {
                let cloud = clouds(x, y);
                [cloud, cloud * (0.8 + 0.2 * cloud), cloud * (0.6 + 0.4 * cloud), 1.0]
            })
        }
        (Feed::Palette, ..) => {
            (Size::clamped(256, 1), Texels::Colors(moment.palette.iter().map(|color| color.0).collect()))
        }
        (Feed::Sound, ..) => {
            let (wave, level) =
                (wave(moment), |x: usize| at_frequency(&moment.signals.spectrum, (x as f32 + 0.5) * HIGHEST / 1024.0));
            drawn(512, 2, |x, y| [if y == 0 { level(x) } else { wave[x] }; 4])
        }
        (Feed::Spectrum, ..) => spectrum(moment.signals.spectrum.map(Signals::amplitude)),
        (Feed::SpectrumSum, ..) => spectrum(moment.signals.spectrum_sum),
        (Feed::Wave, ..) => (Size::clamped(512, 1), Texels::Floats(wave(moment))),
        (Feed::Noise | Feed::Volume, ..) => drawn(NOISE_SIDE, NOISE_SIDE, noise()),
        (Feed::Checks, ..) => {
            drawn(64, 64, |x, y| if (x / 8 + y / 8) % 2 == 0 { [1.0; 4] } else { [0.0, 0.0, 0.0, 1.0] })
        }
        (Feed::Sky, ..) => sky(),
        // OpenGL gives opaque black where nothing is bound.
        _ => drawn(1, 1, |_, _| [0.0, 0.0, 0.0, f32::from(feed == Feed::Nothing)]),
    }
}
