use effects::code::sliders;
use effects::{EFFECTS, MAX_CODE_BYTES, MAX_TEXT_BYTES, Player, Preset, Size, Value, share, surprise};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
    let mut reopened = Preset::from_json(&json).unwrap();
    reopened.params.reverse();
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
        (r#""version": 2, "layers": []"#, "version 2"),
        (r#""size": "8193x1""#, "8192"),
        (r#""seed": -1"#, "seed"),
        (r#""palette": {"stops": []}"#, "stops"),
        (r#""palette": {"colors": ["red"], "cycle_range": [0.8, 0.2]}"#, "cycle_range"),
        ("\n\"name\": \"a\",", "line 2"),
        (&long_text, "64 KB"),
        (&long_code, "256 KB"),
        (&" ".repeat(4 << 20), "4 MB"),
    ] {
        let message = Preset::from_json(&format!(r#"{{"effect": "fire", {inside}}}"#)).unwrap_err().0;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn slider_values_survive_edits_to_the_code() {
    let mut preset = full();
    let mut after = |code| {
        preset.set_code(Some(code)).unwrap();
        (preset.params.get("code.zoom").cloned(), preset.params.get("code.spin").cloned(), preset.warnings().len())
    };
    let number = |number| Some(Value::Number(number));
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
        sliders(code)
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
    ] {
        assert_eq!(share::decode(&arrived), Ok(full()));
    }
    for length in "demolab:".len()..code.len() - 1 {
        assert!(share::decode(&code[..length]).unwrap_err().0.contains("cut off"), "{length}");
    }
}

#[test]
fn surprises_differ_and_are_valid() {
    for (effect, key) in EFFECTS.into_iter().flat_map(|effect| (0..20).map(move |key| (effect, key))) {
        let mut preset = Preset::new(effect);
        surprise::vary_params(&mut preset, key);
        surprise::vary_palette(&mut preset, key);
        assert_ne!(preset.palette, effect.palette());
        assert!(effect.name == "blank" || preset.params != Preset::new(effect).params);
        assert_eq!(Preset::from_json(&preset.to_json()), Ok(preset));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_preset_is_refused_or_plays_and_saves(at: prop::sample::Index, new in r#"[0-9e.\-"é/*;]{0,3}"#) {
        let start = FULL.floor_char_boundary(at.index(FULL.len()));
        let damaged = [&FULL[..start], &new, &FULL[FULL.ceil_char_boundary(start + 1)..]].concat();
        if let Ok(preset) = Preset::from_json(&damaged) {
            Player::new(&preset, Size::clamped(8, 8)).advance_to(2);
            prop_assert_eq!(Preset::from_json(&preset.to_json()), Ok(preset));
        }
    }
}
