//! Fresh variations of a preset that are likely to look good.

use palette::{Color, Palette, Ramp, Stop};
use rand::RngExt;

use crate::Preset;
use crate::kernel::rng;

/// Defaults are known to look good, so each number becomes its default, scaled by up to about 1.6 either way.
pub fn vary_params(preset: &mut Preset, key: u64) {
    let mut rng = rng([key, 0]);
    preset.seed = rng.random_range(0..1000);
    for param in preset.declared().iter().filter(|param| param.group != "Text") {
        // A default at the top of its useful range, such as the fuel's, has less room.
        let reach = ((param.max / param.default.abs()).log2() / 2.0).clamp(0.0, 0.7);
        if param.default != 0.0 {
            preset.set_number(param, param.tidy(param.default * (reach * rng.random_range(-1.0..1.0)).exp2()));
        }
    }
}

/// Lightness follows the effect's usual palette, which suits its shapes, while the hue takes a new walk.
pub fn vary_palette(preset: &mut Preset, key: u64) {
    let mut rng = rng([key, 1]);
    // Dark yellow is mud, so the hue walks away from yellow as it darkens, as painters shade.
    let (lightest, way) =
        if rng.random() { (rng.random_range(30.0..105.0), -1.0) } else { (rng.random_range(120.0..250.0), 1.0) };
    let walk: f32 = way * rng.random_range(90.0..190.0);
    let vividness = rng.random_range(0.15..0.26);
    let steps: &[(f64, f32)] = match preset.effect.name {
        "plasma" => &[(0.0, 0.16), (0.22, 0.38), (0.42, 0.62), (0.58, 0.8), (0.7, 0.96), (0.85, 0.62), (1.0, 0.16)],
        "scroller" => &[(0.0, 0.0), (0.498, 0.98), (0.5, 0.0), (0.75, 0.55), (1.0, 0.8)],
        _ => &[(0.0, 0.0), (0.08, 0.2), (0.28, 0.48), (0.52, 0.7), (0.78, 0.87), (1.0, 0.98)],
    };
    let color = |at: f64, lightness: f32| {
        let chroma = vividness * (4.0 * lightness * (1.0 - lightness)).powf(0.6);
        // Past its lightest stop, a palette that comes round again takes a contrasting way down.
        let contrast = if at > 0.8 && lightness < 0.7 { 130.0 * way } else { 0.0 };
        Color::oklch(lightness, chroma, lightest + walk * (1.0 - lightness) + contrast)
    };
    let mut stops: Vec<_> = steps.iter().map(|&(at, lightness)| Stop::new(at, color(at, lightness))).collect();
    if steps[0].1 == steps[steps.len() - 1].1 {
        stops[steps.len() - 1].color = stops[0].color;
    }
    let mut palette = Palette::from(Ramp::Stops(stops));
    if preset.palette.color_at(0.0).alpha() == 0 {
        palette.dark_to_transparent();
    }
    preset.palette.recolor(palette);
}
