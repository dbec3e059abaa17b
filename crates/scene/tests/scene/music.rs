//! Sound and the tempo as motion.

use std::sync::Arc;

use effects::{Heard, Music, Reaction};
use pollster::block_on;
use scene::code::NoCode;
use scene::{Alpha, Kind, Layer, Loop, Preset, Renderer};

/// A bass note for the first quarter of each second, and a beat at 150 from tick 10.
struct Thumps;

impl Music for Thumps {
    fn at(&self, tick: i64, _: Option<f64>) -> Heard {
        let bass = f32::from(tick.rem_euclid(60) < 15);
        Heard { bands: [bass; 4], spectrum: [bass; _], ..Heard::silence(tick as f64 - 10.0, 150.0) }
    }
}

fn started(preset: Preset, has_music: bool) -> Renderer<NoCode> {
    let mut renderer = Renderer::new(preset.into(), "640x360".parse().unwrap(), || NoCode);
    renderer.set_music(has_music.then(|| Arc::new(Thumps) as _));
    renderer
}

fn moving(keys: &str, motion: &str) -> Result<Preset, scene::PresetError> {
    Preset::from_json(&format!(
        r#"{{"effect": "plasma", {keys} "params": {{"level": 100}}, "motion": {{"level": {motion}}}}}"#
    ))
}

/// The level at each of the next ticks.
fn levels(renderer: &mut Renderer<NoCode>, count: usize) -> Vec<f32> {
    let level = |_| {
        let level = renderer.layers().next().unwrap().moving[0].1;
        block_on(renderer.tick());
        level.round()
    };
    (0..count).map(level).collect()
}

fn peaks(levels: &[f32]) -> Vec<usize> {
    (0..levels.len()).filter(|&tick| levels[tick] == 200.0).collect()
}

#[test]
fn a_signal_rises_at_once_and_falls_to_a_tenth_in_its_release() {
    let preset = moving("", r#"{"shape": "bass", "depth": -100, "release": 0.5}"#).unwrap();
    let heard = levels(&mut started(preset.clone(), true), 61);
    assert_eq!([0, 14, 44, 60].map(|tick| heard[tick]), [0.0, 0.0, 90.0, 0.0]);
    assert_eq!(levels(&mut started(preset, false), 30), [100.0; 30]);
}

#[test]
fn the_beat_is_the_musics_or_else_the_tempos() {
    let beats = |keys, has_music| {
        peaks(&levels(&mut started(moving(keys, r#"{"shape": "beat", "depth": 100}"#).unwrap(), has_music), 81))
    };
    assert_eq!(beats("", false), [0, 30, 60]);
    assert_eq!(beats(r#""tempo": 90,"#, false), [0, 40, 80]);
    assert_eq!(beats("", true), [10, 34, 58]);
    let wave = moving("", r#"{"shape": "triangle", "beats": 4, "depth": 100}"#).unwrap();
    assert_eq!(peaks(&levels(&mut started(wave, true), 140)), [34, 130]);
}

#[test]
fn a_loop_repeats_its_stretch_of_the_music_and_bends_the_tempo_to_fit() {
    for motion in [
        r#"{"shape": "beat", "depth": 90}"#,
        r#"{"shape": "bass", "depth": 90, "release": 1}"#,
        r#"{"beats": 1, "depth": 90}"#,
    ] {
        for has_music in [false, true] {
            let preset = moving(r#""tempo": 97,"#, motion).unwrap();
            let plan = Loop::new(&preset, has_music.then(|| Arc::new(Thumps) as _), "96x54".parse().unwrap(), 0.3, 1.7)
                .unwrap();
            let mut renderer = started(preset, has_music).with_loop(plan.clone());
            block_on(renderer.advance_to(effects::ticks(plan.start)));
            assert_eq!(levels(&mut renderer, 102), levels(&mut renderer, 102), "{motion} {has_music}");
        }
    }
}

#[test]
fn motions_are_written_with_only_the_keys_that_they_use_and_wrong_ones_are_named() {
    for motion in
        [r#"{"shape":"mid","depth":-9.0,"release":0.2}"#, r#"{"shape":"saw","beats":8.0,"depth":9.0,"phase":0.5}"#]
    {
        let preset = moving(r#""tempo": 99.5,"#, motion).unwrap();
        assert_eq!(preset.to_value()["motion"]["level"].to_string(), motion);
        assert_eq!(Preset::from_json(&preset.to_json()).unwrap(), preset);
    }
    for (keys, motion, expected) in [
        ("", r#"{"period": 1, "beats": 2, "depth": 1}"#, "either"),
        ("", r#"{"shape": "bass", "release": 0, "depth": 1}"#, "\"release\" is 0"),
        ("", r#"{"beats": -1, "depth": 1}"#, "\"beats\" is -1"),
        (r#""tempo": 0,"#, r#"{"depth": 1}"#, "\"tempo\" is 0"),
    ] {
        let error = moving(keys, motion).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn every_kind_of_layer_can_be_made_to_move_to_the_music() {
    for kind in Kind::all() {
        let mut layer = Layer::new(kind);
        for Reaction::Follow { param, .. } | Reaction::Set { param, .. } in kind.reactions() {
            assert!(layer.param(param).is_some(), "{} has no {param}", kind.name());
        }
        assert_eq!(layer.listens(), kind.effect().is_some_and(|effect| effect.listens));
        layer.move_to_music();
        let once = layer.clone();
        layer.move_to_music();
        assert!(layer.listens() && layer == once, "{}", kind.name());

        let mut preset = Preset::new(Kind::named("plasma").unwrap());
        preset.insert(1, &[layer]).unwrap();
        let [silent, heard] = [false, true].map(|has_music| {
            let mut renderer = started(preset.clone(), has_music);
            block_on(renderer.advance_to(251));
            block_on(renderer.picture()).to_rgba(Alpha::Straight)
        });
        // Without a picture, an image has nothing to move.
        assert!(silent != heard || kind.name() == "image", "{}", kind.name());
    }
}

#[test]
fn a_burst_goes_off_on_the_beat() {
    let preset =
        Preset::from_json(r#"{"effect": "burst", "params": {"beats": 2, "life": 0.2, "delay": 0.5}}"#).unwrap();
    let (mut renderer, mut was_lit) = (started(preset, true), false);
    let lights_up = |_: &u64| {
        let is_lit = block_on(renderer.picture()).to_rgba(Alpha::Straight).iter().any(|pixel| pixel[0] > 0);
        block_on(renderer.tick());
        !std::mem::replace(&mut was_lit, is_lit) && is_lit
    };
    assert_eq!((0..160).filter(lights_up).collect::<Vec<_>>(), [59, 107, 155]);
}
