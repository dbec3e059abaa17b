use palette::Color;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scene::{Blend, Picture};
use serde_json::json;

use crate::{flat, picture, pixels, played, stack};

/// The W3C's formulas as they are written, in floats. The result is premultiplied.
fn expected(blend: Blend, backdrop: Color, source: Color, opacity: f32) -> [f32; 4] {
    let ([b @ .., ba], [mut s @ .., mut sa]) = (backdrop.to_unit(), source.to_unit());
    if blend == Blend::Mask {
        let kept = 1.0 - opacity * (1.0 - sa * (0.2126 * s[0] + 0.7152 * s[1] + 0.0722 * s[2]));
        return [b[0], b[1], b[2], 1.0].map(|channel| channel * ba * kept);
    }
    if blend == Blend::Light {
        let most = s[0].max(s[1]).max(s[2]);
        (s, sa) = (s.map(|channel| channel / most.max(1e-9)), sa * most);
    }
    let sa = sa * opacity;
    let mixed = |b: f32, s: f32| match blend {
        Blend::Add => (b + s).min(1.0),
        Blend::Screen => b + s - b * s,
        Blend::Multiply => b * s,
        Blend::Overlay if b <= 0.5 => 2.0 * b * s,
        Blend::Overlay => 1.0 - 2.0 * (1.0 - b) * (1.0 - s),
        Blend::Darken => b.min(s),
        Blend::Lighten => b.max(s),
        Blend::Difference => (b - s).abs(),
        _ => s,
    };
    let channel = |i: usize| sa * (1.0 - ba) * s[i] + sa * ba * mixed(b[i], s[i]) + (1.0 - sa) * ba * b[i];
    [channel(0), channel(1), channel(2), sa + ba - sa * ba]
}

fn color() -> impl Strategy<Value = Color> {
    any::<([u8; 3], Option<u8>)>().prop_map(|(rgb, alpha)| Color::rgb(rgb).with_alpha(alpha.unwrap_or(255)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Each of up to four products is rounded to 8 bits, and so is each colour on its way in.
    #[test]
    fn every_blend_is_its_formula_also_over_transparency(
        blend in prop::sample::select(&Blend::ALL[..]),
        backdrop in color(),
        source in color(),
        opacity in prop_oneof![Just(1.0_f32), 0.0_f32..1.0],
    ) {
        let top = flat(&source.to_hex8(), json!({ "blend": blend.name(), "opacity": opacity }));
        // 19 pixels are a whole vector and a remainder.
        let got = picture(&mut played(&stack(&[flat(&backdrop.to_hex8(), json!({})), top]), "19x1", 0.0)).to_rgba(scene::Alpha::Premultiplied);
        let want = expected(blend, backdrop, source, opacity);
        prop_assert!(got.iter().all(|pixel| *pixel == got[0]));
        prop_assert!((0..4).all(|i| (f32::from(got[0][i]) - 255.0 * want[i]).abs() <= 3.0), "{:?} for {want:?}", got[0]);
        prop_assert!(got[0][..3].iter().all(|&level| level <= got[0][3]));
        prop_assert!(blend == Blend::Mask || !backdrop.is_opaque() || got[0][3] == 255);
    }
}

#[test]
fn what_one_palette_makes_stays_a_field() {
    let (fire, plasma) = (json!({ "effect": "fire" }), json!({ "effect": "plasma" }));
    let alone = picture(&mut played(&stack(std::slice::from_ref(&plasma)), "64x36", 1.0));
    for layers in [[plasma.clone(), json!({ "effect": "fire", "hidden": true })], [fire.clone(), plasma.clone()]] {
        assert_eq!(picture(&mut played(&stack(&layers), "64x36", 1.0)), alone);
    }
    let faint = picture(&mut played(&stack(&[flat("red", json!({ "opacity": 0.5, "blend": "mask" }))]), "2x2", 0.0));
    assert!(matches!(faint, Picture::Indexed { colors, .. } if colors[0] == Color([255, 0, 0, 128])));
    assert!(matches!(picture(&mut played(&stack(&[plasma, fire]), "64x36", 1.0)), Picture::Color(_)));
}

#[test]
fn with_nothing_shown_the_picture_is_clear() {
    assert_eq!(pixels(&stack(&[json!({ "effect": "fire", "hidden": true })]), "2x1", 1.0), [[0; 4]; 2]);
    assert_eq!(pixels(&stack(&[json!({ "effect": "glow" }), json!({ "effect": "crt" })]), "2x1", 1.0), [[0; 4]; 2]);
}
