//! Motion, time and edits while a preset plays.

use effects::{Field, Point};
use pollster::block_on;
use scene::code::NoCode;
use scene::{Alpha, HEAD_START, Kind, Layer, Loop, Preset, Renderer};
use serde_json::json;

use crate::{picture, played, preset, stack};

fn field(renderer: &mut Renderer<NoCode>, place: usize) -> Option<Field> {
    block_on(renderer.draw(0.0));
    renderer.layers().nth(place)?.indexed.map(|(field, _)| field.clone())
}

fn edit(renderer: &mut Renderer<NoCode>, change: impl FnOnce(&mut Preset)) {
    let mut preset = Preset::clone(renderer.preset());
    change(&mut preset);
    renderer.set_preset(preset.into());
    while renderer.is_behind() {
        block_on(renderer.catch_up());
    }
}

#[test]
fn motion_has_its_shapes_and_a_new_period_makes_no_jump() {
    let level = |renderer: &Renderer<NoCode>| renderer.layers().next().unwrap().moving[0].1.round();
    let swinging = |shape: &str, period: f64| {
        preset(
            json!({ "effect": "plasma", "params": { "level": 230 }, "motion": { "level": { "shape": shape, "depth": 40, "period": period } } }),
        )
    };
    for (shape, expected) in [
        ("sine", [230.0, 255.0, 230.0, 190.0]),
        ("triangle", [230.0, 255.0, 230.0, 190.0]),
        ("square", [255.0, 255.0, 190.0, 190.0]),
        ("saw", [230.0, 250.0, 190.0, 210.0]),
    ] {
        assert_eq!(
            [0.0, 1.0, 2.0, 3.0].map(|at| level(&played(&swinging(shape, 4.0), "1x1", at))),
            expected,
            "{shape}"
        );
    }
    let (mut renderer, mut quicker) = (played(&swinging("saw", 4.0), "1x1", 3.0), swinging("saw", 0.7));
    quicker.take_ids_from(renderer.preset());
    renderer.set_preset(quicker.into());
    assert_eq!(level(&renderer), 210.0);
}

#[test]
fn a_day_of_play_loses_no_precision() {
    // Every wave and the motion come round in 32 seconds, and so in a day.
    let mut preset = preset(
        json!({ "effect": "plasma", "params": { "drift": 0, "ring_amplitude": 0 }, "motion": { "tile": { "depth": 0.5 } } }),
    );
    preset.layers_mut()[0].palette.cycling.speed = 0.25;
    let [mut old, mut young] = [86_400.0, 0.0].map(|seconds| played(&preset, "64x36", seconds));
    for _ in 0..3 {
        let [old_pixels, young_pixels] =
            [&mut old, &mut young].map(|renderer| picture(renderer).to_rgba(Alpha::Straight));
        assert!(old_pixels.iter().zip(&young_pixels).filter(|(old, young)| old != young).count() < 23);
        [&mut old, &mut young].into_iter().for_each(|renderer| block_on(renderer.tick()));
    }
}

#[test]
fn a_palette_that_stops_cycling_shows_its_own_colours_again() {
    let still = preset(json!({ "effect": "blank" }));
    let mut renderer = played(&still, "1x1", 0.0);
    let before = picture(&mut renderer);
    edit(&mut renderer, |preset| preset.layers_mut()[0].palette.cycling.speed = 0.3);
    block_on(renderer.advance_to(60));
    assert_ne!(picture(&mut renderer), before);
    renderer.set_preset(still.into());
    assert_eq!(picture(&mut renderer), before);
}

#[test]
fn no_edit_of_one_layer_disturbs_another_nor_does_the_pointer() {
    let start = stack(&[json!({ "effect": "plasma" }), json!({ "effect": "smoke" })]);
    let (mut renderer, mut untouched) = (played(&start, "64x36", 1.0), played(&start, "64x36", 1.0));
    let edits: [fn(&mut Preset); 7] = [
        |preset| preset.layers_mut()[0].seed = 9,
        |preset| preset.layers_mut()[0].take_effect_from(&Layer::new(Kind::named("fire").unwrap())),
        |preset| preset.insert(0, &[preset.layers()[1].clone()]).unwrap(),
        |preset| preset.move_layer(2, 1),
        |preset| preset.layers_mut()[0].is_hidden = true,
        |preset| preset.layers_mut()[1].rename("haze").unwrap(),
        |preset| preset.remove(0),
    ];
    for change in edits {
        edit(&mut renderer, change);
        let place = renderer.preset().place_of(start.layers()[1].id()).unwrap();
        renderer.point(start.layers()[0].id(), Point { x: 0.5, y: 0.5 }, true);
        [&mut renderer, &mut untouched].into_iter().for_each(|renderer| block_on(renderer.tick()));
        assert!(field(&mut renderer, place).unwrap() == field(&mut untouched, 1).unwrap());
    }
}

#[test]
fn a_layer_that_is_added_or_first_shown_is_already_going() {
    let fire = json!({ "effect": "fire" });
    let warm = field(&mut played(&stack(std::slice::from_ref(&fire)), "64x36", effects::seconds(HEAD_START)), 0);
    let mut renderer = played(&stack(&[fire.clone(), json!({ "effect": "plasma" })]), "64x36", 100.0);
    assert_eq!(field(&mut renderer, 0), None, "it is covered");
    let plasma = field(&mut renderer, 1);
    edit(&mut renderer, |preset| preset.move_layer(0, 1));
    assert_eq!(field(&mut renderer, 1), warm);
    edit(&mut renderer, |preset| preset.insert(2, stack(&[fire]).layers()).unwrap());
    assert_eq!(field(&mut renderer, 2), warm);
    // What remembers nothing is caught up exactly.
    edit(&mut renderer, |preset| preset.insert(3, &[preset.layers()[0].clone()]).unwrap());
    assert_eq!(field(&mut renderer, 3), plasma);
}

#[test]
fn a_crawl_loops_only_in_whole_passes_and_says_how_long_one_is() {
    let crawl = stack(&[json!({ "effect": "plasma" }), json!({ "effect": "scroller" })]);
    let plan = |seconds| Loop::new(&crawl, None, "320x180".parse().unwrap(), 4.0, seconds);
    let wrong = plan(4.0).unwrap_err();
    assert!(wrong.layer == "scroller" && wrong.seconds > 20.0 && plan(wrong.seconds).is_ok());
}
