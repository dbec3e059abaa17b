//! The built-in palettes.

use crate::{Palette, Ramp, Stop};

/// Each is `position colour` pairs for a gradient, or bare colours for a list.
const SHELF: &[(&str, &str)] = &[
    ("fire", "0 000000, .05 1a0004, .14 80000b, .27 e4241b, .36 fc4423, .52 fc8a04, .72 fcd400, .86 fcfc60, 1 fffff0"),
    ("gas", "0 000000, .08 02062a, .25 0a1f9e, .5 1673f0, .75 6fd0ff, 1 f4fdff"),
    ("neon", "0 0b0630, .22 3b1a8c, .42 d6297e, .58 ff9b42, .7 fff1b8, .85 1fb6c9, 1 0b0630"),
    ("lagoon", "0 02141f, .25 04495c, .5 0c9a9d, .72 a6dfc3, .84 f6efda, 1 02141f"),
    ("smoke", "0 000000, 1 ffffff"),
    ("toxic", "0 000000, .12 031c0b, .35 0d7a1f, .6 6fdc1a, .82 dcff5c, 1 fbffe8"),
    ("witchfire", "0 000000, .1 12032b, .32 5b12b0, .56 d92bd6, .8 ff9ed8, 1 fff4fb"),
    ("ember", "0 050101, .25 3d0702, .55 a82604, .8 f57a14, 1 ffdf9e"),
    ("glacier", "0 030a18, .3 14406e, .58 4f9cc4, .82 bde8f2, 1 ffffff"),
    ("aurora", "0 020412, .2 0b1f4a, .42 0b8a7c, .6 6df59a, .76 b98cf0, .88 4a1d8f, 1 020412"),
    ("sunset", "0 120c33, .28 5d2472, .52 d1486b, .76 fb9a52, 1 ffeaa8"),
    ("copper", "0 080302, .3 58220e, .58 c0672f, .82 f5bd86, 1 fff6e8"),
    ("gold", "0 0b0600, .18 5a3805, .34 e0a81f, .42 fff6c4, .52 9a6409, .68 2c1702, .84 c98f1a, 1 0b0600"),
    ("chrome", "0 0a0e18, .24 5f7da3, .46 f2f9ff, .52 1c1510, .74 a07c55, .88 f7e9d0, 1 0a0e18"),
    ("oil-slick", "0 08060f, .15 3a1d7a, .3 1389b8, .45 58d68d, .6 f2d14b, .75 e0457b, .88 4b1466, 1 08060f"),
    ("candy", "0 ff8fb8, .25 ffe29a, .5 9af0d5, .75 a5a8ff, 1 ff8fb8"),
    ("rainbow", "0 f43b47, .17 ff9d1c, .33 f0e833, .5 2fd476, .67 21a4f5, .83 8f52f0, 1 f43b47"),
    ("ink", "0 f5efe0, .25 b4bcc4, .55 3c5580, .8 141d42, 1 05060f"),
    ("rose", "0 0d0208, .3 5c0b33, .58 d12e63, .82 ffa3a8, 1 fff3e8"),
    ("nebula", "0 02010a, .16 1a1054, .36 7a2bb0, .56 f0508c, .78 ffb86b, 1 f2fbff"),
    ("moss", "0 070b05, .3 24401a, .58 6b8f32, .82 cfd184, 1 f8f4dc"),
    ("abyss", "0 000208, .3 021f3d, .6 04708a, .84 3fe8cf, 1 e6fff8"),
    ("thermal", "0 000010, .18 1d0f8a, .38 a3129c, .58 f04a2a, .8 fdc10e, 1 ffffff"),
    ("vapour", "0 1a0b3b, .25 ff4fb8, .5 ffe3f4, .75 2ee6f0, 1 1a0b3b"),
    ("canyon", "0 2a0f0c, .2 8c3418, .38 e08a4a, .5 f7dcae, .64 b5552b, .82 55243a, 1 2a0f0c"),
    ("phosphor", "0 000400, .4 04501a, .78 2cf06a, 1 dcffe4"),
    ("amber", "0 050200, .4 5c2a00, .78 ffa514, 1 fff0c4"),
    ("ghost", "0 ffffff00, .4 cfe4ff90, 1 ffffff"),
    ("starfield", "0 000000, .25 5d6f9c, .498 ffffff, .5 000000, .75 96700a, 1 ffd633"),
    ("brass", "0 000000, .38 6b1a02, .5 f08a12, .78 ffdc6b, 1 fffdf0"),
    ("starlight", "0 000000, .2 141c4a, .5 5f86dc, .78 cfe0ff, 1 ffffff"),
    (
        "rasters",
        "0 000000, .13 d4123f, .2 ff7f8e, .249 fff4f0, .25 080300, .38 e8790a, .45 ffd05a, .499 fffde8, .5 000608, .63 0aa5b8, .7 6ff0ea, .749 f0ffff, .75 04010c, .88 6a2be0, .95 bd9cff, 1 faf4ff",
    ),
    ("handheld", "10261a, 35603c, 86ad4f, dcefa4"),
    ("arcade", "0d0a1f, 2b1a5e, 7a1f8f, d12b7a, ff6243, ffb238, fff07a, ffffff"),
    ("tidepool", "0b1d2e, 124559, 1b7f79, 5cc8a1, f2e8b6, f5a962, d9534f, 5e2246"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SHELF.iter().map(|&(name, _)| name)
}

/// The built-in palette of that name, in any letter case.
pub fn get(name: &str) -> Option<Palette> {
    let (_, recipe) = SHELF.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let stop = |entry: &str| {
        let (at, color) = entry.split_once(' ')?;
        Some(Stop::new(at.parse().ok()?, color.parse().ok()?))
    };
    let ramp = match recipe.split(", ").map(stop).collect() {
        Some(stops) => Ramp::Stops(stops),
        None => Ramp::Colors(recipe.split(", ").map(|color| color.parse().ok()).collect::<Option<_>>()?),
    };
    Some(ramp.into())
}
