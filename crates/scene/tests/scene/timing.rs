//! Keys, layers that come and go, and seeking.

use effects::kernel::rng;
use effects::{Point, Size, seconds};
use pollster::block_on;
use rand::RngExt;
use scene::code::NoCode;
use scene::{Alpha, Keys, Knob, Motion, Preset, Renderer};
use serde_json::json;

use crate::{flat, picture, pixels, played, preset, stack};

fn level(preset: &Preset, at: f64) -> f32 {
    played(preset, "1x1", at).layers().next().unwrap().moving[0].1
}

#[test]
fn keys_hold_at_their_ends_and_ease_between_and_motion_rides_on_them() {
    for (ease, quarter) in [("linear", 80.0), ("smooth", 65.0), ("in", 50.0), ("out", 110.0), ("step", 40.0)] {
        let keys = json!({ "level": [{ "at": 3, "value": 200 }, { "at": 1, "value": 40, "ease": ease }] });
        let keyed = preset(json!({ "effect": "plasma", "keys": keys }));
        assert_eq!([0.0, 1.5, 3.0, 9.0].map(|at| level(&keyed, at)), [40.0, quarter, 200.0, 200.0], "{ease}");
        assert_eq!(Preset::from_json(&keyed.to_json()), Ok(keyed));
        let motion = json!({ "level": { "shape": "square", "period": 60, "depth": 7 } });
        assert_eq!(level(&preset(json!({ "effect": "plasma", "keys": keys, "motion": motion })), 1.5), quarter + 7.0);
    }
}

#[test]
fn bad_timing_names_its_cause() {
    let flood = vec![json!({ "at": 1, "value": 1 }); scene::MAX_KEYS + 1];
    for (timing, cause) in [
        (json!({ "keys": { "decya": [] } }), "decay"),
        (json!({ "keys": { "blend": [] } }), "no number"),
        (json!({ "keys": { "decay": [{ "at": -1, "value": 1 }] } }), "from 0 to 3600"),
        (json!({ "keys": { "decay": [{ "at": 1, "value": 99 }] } }), "from 0.5 to 6"),
        (json!({ "keys": { "decay": flood } }), "10,000 keys"),
        (json!({ "from": 3, "to": 3 }), "later than"),
        (json!({ "fade": -1 }), "\"fade\""),
    ] {
        let mut layer = timing.clone();
        layer["effect"] = "fire".into();
        let refusal = Preset::from_json(&layer.to_string()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_layer_fades_within_its_span_and_its_effect_starts_with_it() {
    let mut part = flat("white", json!({}));
    (part["from"], part["to"], part["fade"]) = (1.into(), 4.into(), 0.5.into());
    let piece = stack(&[flat("black", json!({})), part]);
    assert_eq!([0.9, 1.25, 2.0, 3.75, 4.0].map(|at| pixels(&piece, "1x1", at)[0][0]), [0, 128, 255, 128, 0]);
    let late = preset(json!({ "effect": "fire", "from": 900, "motion": { "fuel": { "depth": 0.3, "period": 7 } } }));
    let early = preset(json!({ "effect": "fire", "motion": { "fuel": { "depth": 0.3, "period": 7 } } }));
    assert_eq!(pixels(&late, "48x27", 901.0), pixels(&early, "48x27", 1.0));
    assert_eq!(pixels(&late, "2x1", 899.0), [[0; 4]; 2]);
}

#[test]
fn a_layer_that_ends_between_two_ticks_is_shifted_no_further_than_the_hour() {
    let mut piece = preset(json!({ "effect": "fire", "to": 0.125 }));
    piece.layers_mut()[0].shift(1 << 20);
    assert_eq!(piece.layers()[0].span.to, Some(scene::LATEST));
}

#[test]
fn a_span_within_one_tick_still_opens_after_a_shift() {
    for by in [-9, 9, 1 << 20] {
        let mut piece = preset(json!({ "effect": "fire", "from": 1.001, "to": 1.002 }));
        piece.layers_mut()[0].shift(by);
        assert_eq!(scene::Preset::from_json(&piece.to_json()).unwrap().layers()[0].span.ticks().count(), 1);
    }
}

#[test]
fn a_hands_movement_becomes_a_few_keys_that_stay_near_it() {
    let mut rng = rng([1]);
    let path: Vec<_> = (0..240).map(|i| (f64::from(i) / 40.0).cos() + rng.random_range(-0.005..0.005)).collect();
    let keys: Keys = Keys::fitted(100, &path, 0.05).into_iter().collect();
    assert!((3..=6).contains(&keys.len()), "{keys:?}");
    assert!((100..).zip(path).all(|(tick, value)| (keys.value(tick).unwrap() - value).abs() <= 0.05));
}

fn seek(renderer: &mut Renderer<NoCode>, tick: u64) -> usize {
    renderer.seek(tick);
    std::iter::from_fn(|| renderer.is_behind().then(|| block_on(renderer.catch_up_exactly()))).count()
}

fn piece() -> Preset {
    stack(&[
        json!({ "effect": "plasma", "motion": { "speed": { "depth": 1, "beats": 3 } }, "palette": { "colors": ["red", "blue"], "cycle": 0.3 } }),
        json!({ "effect": "smoke", "from": 0.5, "to": 3.5, "fade": 0.5, "keys": { "curl": [{ "at": 1, "value": 2 }, { "at": 2, "value": 9 }] } }),
        json!({ "effect": "fire", "params": { "text": "A" }, "motion": { "fuel": { "shape": "beat", "depth": 0.4 } } }),
        json!({ "effect": "starfield", "from": 1 }),
        json!({ "effect": "glow", "motion": { "strength": { "depth": 0.5 } } }),
    ])
}

#[test]
fn any_run_of_seeks_and_edits_ends_on_the_exports_frame() {
    const END: u64 = 240;
    for seed in 0..6 {
        let (mut rng, mut piece, mut size) = (rng([seed]), piece(), Size::clamped(48, 27));
        let mut renderer = Renderer::new(piece.clone().into(), size, || NoCode);
        for turn in 1..=24 {
            let (tick, place) = (rng.random_range(0..END), rng.random_range(0..piece.layers().len()));
            let layer = &mut piece.layers_mut()[place];
            let numbers: Vec<_> = layer.params().filter(|param| !param.is_choice()).cloned().collect();
            let param = &numbers[rng.random_range(0..numbers.len())];
            let (knob, value) = (layer.knob(param), param.tidy(rng.random_range(param.min..param.max)));
            match rng.random_range(0..14) {
                0 => layer.set_number(param, value),
                1 | 2 => layer.set_knob(param, Knob { keys: knob.keys.with_value(tick, value), ..knob }),
                3 => layer.set_knob(param, Knob { motion: Some(Motion::new(param.max / 4.0)), ..knob }),
                4 => layer.shift(rng.random_range(-30..30)),
                5 => layer.is_hidden ^= true,
                6 => layer.span.to = Some(layer.span.from + seconds(tick + 1)),
                7 => piece.tempo = Some(rng.random_range(80.0..160.0)),
                8 => size = Size::clamped(rng.random_range(30..50), 27),
                9 => renderer.point(layer.id(), Point { x: 0.8, y: 0.5 }, true),
                10 => block_on(renderer.drop_ticks(5)),
                11 => renderer.seek(tick),
                _ => _ = seek(&mut renderer, tick),
            }
            renderer.set_preset(piece.clone().into());
            renderer.resize(size);
            // A favourite always gets a checkpoint, however fast the machine is.
            renderer.keep_checkpoints(rng.random_range(3..12) << 20, renderer.now() + 9);
            block_on(renderer.advance_to(renderer.now() + rng.random_range(0..20)));
            if turn % 6 == 0 {
                seek(&mut renderer, tick);
                let export = pixels(&piece, &size.to_string(), seconds(tick));
                assert!(picture(&mut renderer).to_rgba(Alpha::Straight) == export, "seed {seed}, turn {turn}");
                assert!(renderer.checkpoint_bytes() < 12 << 20);
            }
        }
    }
}

#[test]
fn an_edit_drops_only_the_checkpoints_that_it_makes_stale() {
    let mut piece =
        preset(json!({ "effect": "fire", "keys": { "wind": [{ "at": 0, "value": 0 }, { "at": 2, "value": 1 }] } }));
    let mut renderer = Renderer::new(piece.clone().into(), Size::clamped(16, 9), || NoCode);
    renderer.keep_checkpoints(64 << 20, 100);
    seek(&mut renderer, 200);
    let mut steps_after = |change: fn(&mut scene::Layer)| {
        change(&mut piece.layers_mut()[0]);
        renderer.set_preset(piece.clone().into());
        seek(&mut renderer, 200);
        seek(&mut renderer, 101)
    };
    fn key_wind(layer: &mut scene::Layer, tick: u64) {
        let wind = layer.param("wind").unwrap().clone();
        let knob = layer.knob(&wind);
        layer.set_knob(&wind, Knob { keys: knob.keys.with_value(tick, -1.0), ..knob });
    }
    assert_eq!(steps_after(|layer| layer.palette.reverse()), 1);
    assert_eq!(steps_after(|layer| key_wind(layer, 180)), 1);
    key_wind(&mut piece.layers_mut()[0], 60);
    renderer.set_preset(piece.into());
    assert_eq!(seek(&mut renderer, 101), 101);
}
