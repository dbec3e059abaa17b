use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scene::code::{MAX_CODE_BYTES, sliders};
use scene::{Kind, Layer, MAX_TEXT_BYTES, Preset, share, surprise};
use serde_json::json;

use crate::{flat, played, preset, stack};

const FULL: &str = r##"{
  "name": "Feu d'été 火", "effect": "Fire", "seed": 7, "size": "320x200",
  "params": { "code.zoom": 3, "decay": 0.7, "text": "a\nb" },
  "motion": { "decay": { "shape": "noise", "period": 4, "depth": 0.3 } },
  "code": ["override zoom = 1.0; // 0.5..8", "fn pixel(p: vec2f) -> f32 { return source(p / zoom); }"],
  "palette": { "stops": [{ "at": 1, "color": "teal" }, { "at": 0, "color": "#0008", "ease": "smooth", "mid": 0.3 }] }
}"##;

fn full() -> Preset {
    Preset::from_json(FULL).unwrap()
}

#[test]
fn saving_is_stable_whatever_the_order_of_edits() {
    let json = full().to_json();
    assert!(json.contains("\"decay\": 0.7,") && json.contains("\"turbulence\": 0.5,"));
    let reopened =
        Preset::from_json(&FULL.replace(r#""code.zoom": 3, "decay": 0.7"#, r#""decay": 0.7, "code.zoom": 3"#)).unwrap();
    assert_eq!(Preset::from_json(&json).as_ref(), Ok(&reopened));
    assert_eq!((&reopened, reopened.to_json()), (&full(), json));
}

#[test]
fn a_bad_preset_names_its_cause() {
    let long_text = format!(r#""params": {{"text": "{}"}}"#, "x".repeat(MAX_TEXT_BYTES + 1));
    let long_code = format!(r#""code": ["{}"]"#, "x".repeat(MAX_CODE_BYTES + 1));
    for (inside, expected) in [
        (r#""parms": {}"#, "did you mean \"params\""),
        (r#""params": {"decya": 1}"#, "did you mean \"decay\""),
        (r#""params": {"decay": 7}"#, "from 0.5 to 6"),
        (r#""params": {"decay": null}"#, "\"decay\""),
        (r#""params": {"decay": 1, "decay": 2}"#, "twice"),
        (r#""params": {"code.zoom": 1}"#, "code.zoom"),
        (r#""motion": {"text": {"depth": 1}}"#, "no number \"text\""),
        (r#""motion": {"decay": {"depth": 1, "period": 0}}"#, "period"),
        (r#""motion": {"decay": {"depth": 1, "shape": "sin"}}"#, "did you mean \"sine\""),
        (r#""version": 3, "tempo": 120"#, "version 3"),
        (r#""layers": [{"effect": "fire"}]"#, "\"effect\" belongs inside a layer"),
        (r#""params": {"blend": "ligth"}"#, "did you mean \"light\""),
        (r#""params": {"blend": 1}"#, "one of normal, light"),
        (r#""motion": {"blend": {"depth": 1}}"#, "no number \"blend\""),
        ("\n// hot\n\"seed\": 1", "comments"),
        ("“seed”: 1", "straight double quotes"),
        (&format!(r#""name": "{}""#, "é".repeat(201)), "200 characters"),
        (r#""size": "8193x1""#, "8192"),
        (r#""seed": -1"#, "seed"),
        (r#""palette": {"stops": []}"#, "stops"),
        (r#""palette": {"colors": ["red"], "cycle_range": [0.8, 0.2]}"#, "cycle_range"),
        ("\n\"name\": \"a\",", "line 2"),
        (&long_text, "64 KB"),
        (&long_code, "256 KB"),
        (&" ".repeat(16 << 20), "16 MB"),
    ] {
        let message = Preset::from_json(&format!(r#"{{"effect": "fire", {inside}}}"#)).unwrap_err().0;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn slider_values_survive_edits_to_the_code() {
    let mut preset = full();
    let mut after = |code| {
        preset.layers_mut()[0].set_code(Some(code)).unwrap();
        let params = &preset.to_value()["params"];
        (params["code.zoom"].as_f64(), params["code.spin"].as_f64(), preset.warnings().len())
    };
    let number = Some;
    assert_eq!(after("override zo"), (number(3.0), None, 1));
    assert_eq!(after("override zoom = 1.0; // 0..2\noverride spin = 0.5; // 0..1"), (number(3.0), number(0.5), 1));
    // Nobody moved `spin`, so it follows its default.
    assert_eq!(after("override zoom = 2.0; // 0..9\noverride spin = 0.7; // 0..1"), (number(3.0), number(0.7), 0));
    assert_eq!(after("broken {").1, None);
    assert_eq!(Preset::from_json(&preset.to_json()).unwrap(), preset);
}

#[test]
fn slider_comments_are_read_as_people_write_them() {
    let read = |code| {
        sliders(code, Default::default())
            .into_iter()
            .map(|s| (s.param.min, s.param.max, s.param.default, s.scalar, s.param.help.into_owned()))
            .next()
    };
    assert_eq!(read("override a: f32 = -1; //-2 .. 2 How much"), Some((-2.0, 2.0, -1.0, "f32", "How much".into())));
    assert_eq!(read("override  n=3u ;\t// 1..=8\r\n"), Some((1.0, 8.0, 3.0, "u32", String::new())));
    assert_eq!(read("override e = 1e-1; // 1..2"), Some((0.1, 2.0, 0.1, "f32", String::new())));
    for not_one in [
        "// override a = 1.0; // 0..2",
        "/* /* */ override a = 1.0; // 0..2\n*/",
        "override a = 1.0;\n// 0..2",
        "override a = 1.0; // 0..inf",
    ] {
        assert_eq!(read(not_one), None, "{not_one}");
    }
}

#[test]
fn a_character_that_the_font_lacks_is_reported() {
    let mut preset = full();
    preset.set("text", "Élan Ωμέγα Жук\tŁódź").unwrap();
    assert_eq!(preset.warnings(), [""; 0]);
    preset.set("text", "a火火").unwrap();
    assert!(preset.warnings()[0].contains("U+706B"));
}

#[test]
fn a_share_code_opens_as_it_arrives_and_says_when_it_is_cut_off() {
    let code = share::encode(&full());
    assert!(code.len() < 1000);
    let lines: Vec<_> = code.as_bytes().chunks(40).map(String::from_utf8_lossy).collect();
    for arrived in [
        lines.join("\r\n> "),
        format!("Look: <https://example.org/a#{code}>."),
        format!("{code}\n\nBye now"),
        code.replace(':', "%3A"),
        format!("demolab: try {code} and paste it in demolab: it is great"),
        code.replace('_', "\\_"),
        lines.join("\u{200b}\u{ad}"),
        lines.join("%0A"),
        lines.join("=\r\n"),
    ] {
        assert_eq!(share::decode(&arrived), Ok(full()));
    }
    for length in "demolab:".len()..code.len() - 1 {
        assert!(share::decode(&code[..length]).unwrap_err().0.contains("cut off"), "{length}");
    }
}

#[test]
fn surprises_differ_and_are_valid() {
    for (kind, key) in Kind::all().flat_map(|kind| (0..20).map(move |key| (kind, key))) {
        let mut layer = Layer::new(kind);
        surprise::vary_params(&mut layer, key);
        surprise::vary_palette(&mut layer, key);
        assert_eq!(layer.palette != kind.palette(), kind.has_palette());
        assert!(
            kind.own_params()
                .all(|param| param.default == 0.0 || kind.effect().is_some_and(|effect| effect.need(param).is_some()))
                || kind.own_params().any(|param| layer.number(param) != param.default)
        );
        assert!(layer.blend() == Layer::new(kind).blend() && layer.number(&scene::OPACITY) == 1.0);
        let preset = Preset::from(layer);
        assert_eq!(Preset::from_json(&preset.to_json()), Ok(preset));
    }
}

#[test]
fn a_surprise_scales_a_slider_that_is_all_below_zero() {
    let mut layer = Layer::new(Kind::BLANK);
    layer.set_code(Some("override depth = -2.0; // -9..-1")).unwrap();
    surprise::vary_params(&mut layer, 1);
    let depth = layer.number(layer.param("code.depth").unwrap());
    assert!((-3.3..-1.2).contains(&depth) && depth != -2.0, "{depth}");
}

#[test]
fn any_dialect_may_declare_the_sound_the_palette_and_what_is_below() {
    let head = "uniform sampler2D below, palette; uniform float bass;";
    let color = "texture(below, vec2(0)) + texture(palette, vec2(bass))";
    for code in [
        format!("{head} void main() {{ gl_FragColor = {color}; }}"),
        format!(
            "{head} uniform vec3 iChannelResolution[4];
            void mainImage(out vec4 o, vec2 u) {{ o = {color} / iChannelResolution[0].x; }}"
        ),
        format!(
            r#"/*{{"INPUTS": [{{"NAME": "tint", "TYPE": "color"}}]}}*/ {head} uniform vec4 tint;
            void main() {{ gl_FragColor = {color} * tint; }}"#
        ),
    ] {
        let preset = stack(&[json!({ "effect": "fire" }), json!({ "effect": "blank", "code": code })]);
        let top = &preset.layers()[1];
        assert_eq!((preset.shown(), preset.warnings()), (vec![0, 1], vec![]), "{code}");
        assert!(top.listens() && top.uses_palette() && !top.is_filter(), "{code}");
    }
}

#[test]
fn layers_get_names_that_differ_and_are_set_by_them() {
    let fire = json!({ "effect": "fire" });
    let mut preset = stack(&[
        fire.clone(),
        json!({ "effect": "glow", "name": "Fire-2" }),
        fire,
        json!({ "effect": "plasma", "hidden": true }),
    ]);
    assert_eq!(preset.layer_names(), ["fire", "Fire-2", "fire-3", "plasma"]);
    [("decay", "2"), ("FIRE/decay", "3"), ("fire-2/opacity", "0.5"), ("blend", " Screen")]
        .iter()
        .for_each(|(path, typed)| preset.set(path, typed).unwrap());
    let layers = &preset.to_value()["layers"];
    let set = [(0, "decay"), (2, "decay"), (1, "opacity"), (3, "blend")]
        .map(|(place, name)| layers[place]["params"][name].clone());
    assert_eq!(set, [json!(3.0), json!(2.0), json!(0.5), json!("screen")]);
    assert!(preset.set("fier/decay", "2").unwrap_err().0.contains("did you mean \"fire\""));
    assert!(preset.set("strenght", "2").unwrap_err().0.contains("did you mean \"strength\""));
    assert_eq!(share::decode(&share::encode(&preset)), Ok(preset));
}

#[test]
fn only_a_lone_layer_with_no_name_is_written_flat() {
    assert_eq!(stack(&[json!({ "effect": "fire" })]).to_value()["effect"], "fire");
    assert_eq!(stack(&[json!({ "effect": "fire", "name": "logo" })]).to_value()["layers"][0]["name"], "logo");
}

#[test]
fn a_bad_layer_names_itself_and_its_cause() {
    let fire = json!({ "effect": "fire" });
    for (layers, expected) in [
        (vec![], "from 1 to 32"),
        (vec![fire.clone(); 33], "from 1 to 32"),
        (vec![fire.clone(), json!({})], "layer 2: \"effect\" is missing"),
        (vec![json!({ "effect": "glwo" })], "did you mean \"glow\""),
        (vec![json!({ "effect": "fire", "name": "a/b" })], "no / or ="),
        (vec![json!({ "effect": "fire", "size": "8x8" })], "no key \"size\""),
        (vec![json!({ "effect": "glow", "code": ["fn"] })], "is a filter"),
        (vec![json!({ "effect": "crt", "palette": { "colors": ["red"] } })], "no \"palette\""),
        (vec![json!({ "effect": "recolor", "params": { "rows": 2.5 } })], "whole number"),
    ] {
        let message = Preset::from_json(&json!({ "layers": layers }).to_string()).unwrap_err().0;
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(stack(&vec![fire; 32]).layers().len(), 32);
}

#[test]
fn a_long_name_from_version_1_and_the_largest_palette_both_open_again() {
    let stops = vec![json!({ "at": 0.123_456, "color": "#12345678", "ease": "smooth", "mid": 0.654_321 }); 65_536];
    let old =
        preset(json!({ "version": 1, "effect": "fire", "name": "x".repeat(1000), "palette": { "stops": stops } }));
    assert!(old.name.len() == 1000 && Preset::from_json(&old.to_file().unwrap()).as_ref() == Ok(&old));
    let mut too_large = old.clone();
    (0..3).for_each(|_| too_large.insert(0, old.layers()).unwrap());
    assert!(too_large.to_file().unwrap_err().0.contains("16 MB"));
}

#[test]
fn what_a_picture_does_not_show_counts_as_unseen() {
    let titled = |params: serde_json::Value| json!({ "effect": "fire", "params": params });
    for (layers, is_unseen) in [
        (vec![json!({ "effect": "scroller" }), json!({ "effect": "glow" })], false),
        (vec![titled(json!({ "text": "Hello" }))], false),
        (vec![titled(json!({ "text": "Hello secret", "text_x": 1 }))], true),
        (vec![titled(json!({ "text": "secret ".repeat(9000) }))], true),
        (vec![titled(json!({ "text": "Hello 秘密" }))], true),
        (vec![titled(json!({ "text": "Hello\u{e0073}" }))], true),
        (vec![titled(json!({ "text": "Hello", "opacity": 0 }))], true),
        (vec![titled(json!({ "text": "Hello" })), json!({ "effect": "glow" })], true),
        (vec![json!({ "effect": "scroller", "params": { "text": "Hello" } })], true),
        (vec![json!({ "effect": "fire", "code": ["// secret"] })], true),
        (vec![json!({ "effect": "fire", "hidden": true }), json!({ "effect": "smoke" })], true),
        (vec![json!({ "effect": "fire" }), flat("red", json!({}))], true),
    ] {
        assert_eq!(
            stack(&layers).unseen("320x180".parse().unwrap()).is_some(),
            is_unseen,
            "{:.200}",
            json!(layers).to_string()
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_preset_is_refused_or_plays_and_saves(at: prop::sample::Index, new in r#"[0-9e.\-"é/*;]{0,3}"#) {
        let start = FULL.floor_char_boundary(at.index(FULL.len()));
        let damaged = [&FULL[..start], &new, &FULL[FULL.ceil_char_boundary(start + 1)..]].concat();
        if let Ok(preset) = Preset::from_json(&damaged) {
            played(&preset, "8x8", 0.05);
            prop_assert_eq!(Preset::from_json(&preset.to_json()), Ok(preset));
        }
    }
}

#[test]
fn a_font_or_a_picture_that_could_not_be_drawn_is_refused() {
    let square = |side: i32| json!([[[-side, -side], [side, -side], [side, side]]]);
    let font = |outline, glyph: serde_json::Value, count| {
        json!({ "effect": "title", "params": { "text": "x".repeat(count) },
            "font": { "text": "x".repeat(count), "outlines": [outline], "paragraphs": [vec![glyph; count]] } })
    };
    for (json, cause) in [
        (font(square(900), json!([1, 900, 0, 0, 0, false]), 1), "no outline"),
        (font(square(90_000), json!([0, 900, 0, 0, 0, false]), 1), "-32768 to 32767"),
        (font(square(9000), json!([0, 0, 0, 0, 0, false]), 500), "overlap"),
        (json!({ "effect": "plasma", "font": { "family": "Georgia" } }), "has no text"),
        (json!({ "effect": "fire", "image": "logo.png" }), "holds no paths"),
        (json!({ "effect": "fire", "image": "data:image/png;base64,iVBORw0KGgo=" }), "cannot be read"),
        (json!({ "effect": "plasma", "image": "data:image/png;base64," }), "takes no"),
    ] {
        let error = Preset::from_json(&json.to_string()).unwrap_err().0;
        assert!(error.contains(cause), "{error}");
    }
    // The wildest that is allowed.
    let wild = Preset::from_json(&font(square(9000), json!([0, 0, 32767, -32768, 125, false]), 1).to_string()).unwrap();
    assert!(crate::pixels(&wild, "64x36", 0.0).iter().any(|pixel| pixel[0] > 0));
}
