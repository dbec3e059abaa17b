use effects::{Cpu, Size};
use palette::Color;
use pollster::block_on;
use scene::code::NoCode;
use scene::{Alpha, Kind, Layer, Picture, Preset, Renderer};
use serde_json::{Value, json};

use crate::{flat, picture, pixels, played, stack};

fn filters() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| kind.effect().is_none())
}

/// Fire over a plasma that is clear in places, under `top`.
fn under(top: Layer) -> Preset {
    let patchy = json!({ "effect": "plasma", "palette": { "colors": ["transparent", "navy", "#f80a", "white"] } });
    let mut preset = stack(&[patchy, json!({ "effect": "fire" })]);
    preset.insert(2, &[top]).unwrap();
    preset
}

fn dot() -> Value {
    json!({ "effect": "fire", "params": { "text": ".", "text_size": 0.5, "text_y": 0.45 }, "palette": { "colors": ["black", "white"] } })
}

#[test]
fn any_filter_at_any_corner_and_size_is_the_same_at_any_width_and_thread_count() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let sizes = [(1, 1), (3, 2), (65, 7), (8192, 3), (2, 8192), (333, 205), (1301, 811)];
    for (kind, (corner, (width, height))) in
        filters().flat_map(|kind| sizes.into_iter().enumerate().map(move |case| (kind, case)))
    {
        let mut top = Layer::new(kind);
        for (i, param) in kind.own_params().enumerate() {
            top.set_number(param, [param.max, param.min, param.default][(corner + i) % 3]);
        }
        let preset = std::sync::Arc::new(under(top));
        let drawn = |cpu| {
            let mut renderer = Renderer::with_cpu(preset.clone(), Size::clamped(width, height), || NoCode, cpu);
            block_on(renderer.advance_to(20));
            picture(&mut renderer).to_rgba(Alpha::Premultiplied)
        };
        let expected = pools[0].install(|| drawn(Cpu::default()));
        assert!(
            expected.iter().all(|pixel| pixel[..3].iter().all(|&level| level <= pixel[3])),
            "{} outshines its alpha",
            kind.name()
        );
        for (name, cpu) in Cpu::available() {
            assert!(pools[1].install(|| drawn(cpu)) == expected, "{} at {width}x{height} with {name}", kind.name());
        }
    }
}

#[test]
fn every_slider_of_a_filter_matters_and_opacity_mixes_it_away() {
    for kind in filters() {
        let with = |change: &dyn Fn(&mut Layer)| {
            let mut top = Layer::new(kind);
            change(&mut top);
            picture(&mut played(&under(top), "320x360", 1.0)).to_rgba(Alpha::Premultiplied)
        };
        let usual = with(&|_| {});
        for param in kind.own_params() {
            let other = if param.is_whole && param.max > 100.0 { 90.0 } else { param.max };
            assert!(with(&|top| top.set_number(param, other)) != usual, "{} does nothing", param.name);
        }
        let [without, none, half] = [
            with(&|top| top.is_hidden = true),
            with(&|top| top.set("opacity", "0").unwrap()),
            with(&|top| top.set("opacity", "0.5").unwrap()),
        ];
        let mut levels = half.as_flattened().iter().zip(without.as_flattened().iter().zip(usual.as_flattened()));
        assert!(
            none == without && levels.all(|(&half, (&a, &b))| half.abs_diff(a.midpoint(b)) <= 1),
            "{}",
            kind.name()
        );
    }
}

#[test]
fn glow_is_centred_only_adds_leaves_far_black_alone_and_is_alike_at_any_size() {
    let gains = [(320, 180), (500, 281), (1280, 720), (1920, 1080)].map(|(width, height)| {
        let size = format!("{width}x{height}");
        let [plain, lit] =
            [vec![dot()], vec![dot(), json!({ "effect": "glow" })]].map(|layers| pixels(&stack(&layers), &size, 0.0));
        assert!(
            plain.iter().zip(&lit).all(|(plain, lit)| lit[0] >= plain[0] && lit[3] == 255) && lit[0] == [0, 0, 0, 255]
        );
        let centre = |pixels: &[[u8; 4]]| {
            let sum = |weight: &dyn Fn(usize) -> usize| {
                pixels.iter().enumerate().map(|(i, pixel)| f64::from(pixel[0]) * weight(i) as f64).sum::<f64>()
            };
            [sum(&|i| i % width), sum(&|i| i / width)].map(|moment| moment / sum(&|_| 1) / height as f64)
        };
        assert!(centre(&plain).iter().zip(centre(&lit)).all(|(plain, lit)| (plain - lit).abs() < 0.01), "{size}");
        lit.iter().zip(&plain).map(|(lit, plain)| f64::from(lit[0] - plain[0])).sum::<f64>() / lit.len() as f64
    });
    assert!(gains.iter().all(|gain| *gain > 0.1 && (0.8..1.25).contains(&(gain / gains[0]))), "{gains:?}");
}

#[test]
fn glow_gives_alpha_to_its_light_over_transparency() {
    let mut dot = dot();
    dot["palette"] = json!({ "colors": ["transparent", "lime"] });
    let [plain, lit] = [vec![dot.clone()], vec![dot, json!({ "effect": "glow" })]]
        .map(|layers| pixels(&stack(&layers), "320x180", 0.0));
    let halo: Vec<_> =
        lit.iter().zip(&plain).filter(|(lit, plain)| plain[3] == 0 && lit[3] > 0).map(|(lit, _)| *lit).collect();
    assert!(halo.len() > 500 && halo.iter().all(|pixel| pixel[..3] == [0, 255, 0]) && lit[0] == [0; 4]);
}

#[test]
fn the_tubes_pattern_repeats_in_whole_pixels_at_any_size() {
    for (height, pitch) in [(200, 2), (721, 3), (1080, 5), (1237, 5)] {
        let tube = json!({ "effect": "crt", "params": { "vignette": 0 } });
        let got = pixels(&stack(&[flat("gray", json!({})), tube]), &format!("60x{height}"), 0.0);
        assert!(got[..got.len() - 120 * pitch] == got[120 * pitch..] && got[0] != got[60], "{height}");
        let mean = got.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / got.len() as f64;
        assert!((95.0..135.0).contains(&mean), "{height}: {mean}");
    }
}

fn recolored(beneath: Value, params: Value, colors: &[&str]) -> (Vec<u8>, Vec<Color>) {
    let top = json!({ "effect": "recolor", "params": params, "palette": { "colors": colors } });
    let Picture::Indexed { field, colors } = picture(&mut played(&stack(&[beneath, top]), "32x16", 2.0)) else {
        panic!("not indexed")
    };
    (field.indices().into(), colors)
}

#[test]
fn recolor_gives_exactly_the_list_and_a_clear_entry_only_if_needed() {
    let list = ["#000000", "#7e2553", "#ff004d", "#ffa300", "#fff1e8"];
    let parsed = list.map(|color| color.parse::<Color>().unwrap());
    for (place, color) in (0..).zip(list) {
        assert_eq!(
            recolored(flat(color, json!({})), json!({ "match": "nearest" }), &list),
            (vec![place; 512], parsed.into())
        );
    }
    assert_eq!(recolored(flat("white", json!({})), json!({}), &list).0, [4; 512]);
    assert_eq!(recolored(flat("#ff004dc0", json!({})), json!({ "match": "nearest" }), &list).0, [2; 512]);
    assert_eq!(
        recolored(flat("#ff004d40", json!({})), json!({}), &list),
        (vec![5; 512], [&parsed[..], &[Color([0; 4])]].concat())
    );
    assert_eq!(
        recolored(flat("#0000", json!({})), json!({}), &["red", "transparent"]),
        (vec![1; 512], vec![Color([255, 0, 0, 255]), Color([0; 4])])
    );
}

#[test]
fn dither_follows_the_tone_keeps_black_and_works_in_coarse_pixels() {
    let whites = |grey: &str, params: Value| recolored(flat(grey, json!({})), params, &["black", "white"]).0;
    let share = |indices: Vec<u8>| indices.iter().map(|&index| f64::from(index)).sum::<f64>() / 512.0;
    assert_eq!(
        ["#000", "#606060", "#808080", "#fff"].map(|grey| share(whites(grey, json!({ "dither": 1 })))),
        [0.0, 0.25, 0.5, 1.0]
    );
    assert!((0.1..0.9).contains(&share(whites("#707070", json!({ "dither": 1, "match": "nearest" })))));
    let coarse = whites("#808080", json!({ "dither": 1, "rows": 4 }));
    assert!((0..512).all(|i| coarse[i] == coarse[i / 128 * 128 + i % 32 / 4 * 4]) && coarse[0] != coarse[4]);
}
