//! Fresh variations of a layer that are likely to look good.

use effects::kernel::rng;
use effects::{Effect, Param};
use palette::{Color, Palette, Ramp, Stop};
use rand::RngExt;

use crate::Layer;

fn is_of_source(effect: &Effect, param: &Param) -> bool {
    effect.need(param).is_some() || effect.place.is_some_and(|names| names.contains(&&*param.name))
}

/// Defaults are known to look good, so each number becomes its default, scaled by up to about 1.6 either way.
pub fn vary_params(layer: &mut Layer, key: u64) {
    let (mut rng, effect) = (rng([key, 0]), layer.kind().effect());
    layer.seed = effect.map_or(layer.seed, |_| rng.random_range(0..1000));
    let sliders = layer.code().map_or(Vec::new(), |code| code.sliders().cloned().collect());
    let is_varied = |param: &Param| !param.is_choice() && !effect.is_some_and(|effect| is_of_source(effect, param));
    for param in layer.kind().own_params().cloned().chain(sliders).filter(is_varied) {
        if param.default != 0.0 {
            // A default near the far end of its range, such as the fuel's, has less room.
            let end = if param.default < 0.0 { param.min } else { param.max };
            let reach = ((end / param.default).log2() / 2.0).clamp(0.0, 0.7);
            layer.set_number(&param, param.tidy(param.default * (reach * rng.random_range(-1.0..1.0)).exp2()));
        }
    }
}

/// Lightness follows what suits the effect's shapes, while the hue takes a new walk.
pub fn vary_palette(layer: &mut Layer, key: u64) {
    if !layer.kind().has_palette() {
        return;
    }
    let mut rng = rng([key, 1]);
    // Dark yellow is mud, so the hue walks away from yellow as it darkens, as painters shade.
    let (lightest, way) =
        if rng.random() { (rng.random_range(30.0..105.0), -1.0) } else { (rng.random_range(120.0..250.0), 1.0) };
    let walk: f32 = way * rng.random_range(90.0..190.0);
    let vividness = rng.random_range(0.15..0.26);
    let steps = layer.kind().effect().unwrap_or(Effect::BLANK).shades;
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
    if layer.palette.color_at(0.0).alpha() == 0 {
        palette.dark_to_transparent();
    }
    layer.palette.recolor(palette);
}
