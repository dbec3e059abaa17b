//! What must hold for every effect. A new one is tested by being listed.

use effects::{Cpu, EFFECTS, Effect, Field, Motion, Player, Point, Preset, Shape, Size, ticks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn preset(name: &str, settings: &[(&str, &str)]) -> Preset {
    let mut preset = Preset::new(Effect::named(name).unwrap());
    settings.iter().for_each(|(name, value)| preset.set(name, value).unwrap());
    preset
}

fn visible() -> impl Iterator<Item = Preset> {
    EFFECTS.into_iter().filter(|effect| effect.name != "blank").map(Preset::new)
}

fn played(preset: &Preset, (width, height): (usize, usize), seconds: f64) -> Player {
    let mut player = Player::new(preset, Size::new(width, height).unwrap());
    player.advance_to(ticks(seconds));
    player
}

fn mean(field: &Field) -> f64 {
    field.indices().iter().map(|&index| f64::from(index)).sum::<f64>() / field.indices().len() as f64
}

/// The mean gap between two pictures, round the palette's ends if that is shorter.
fn gap(a: &Field, b: &Field) -> f64 {
    let gaps = a.indices().iter().zip(b.indices()).map(|(a, b)| a.wrapping_sub(*b).min(b.wrapping_sub(*a)));
    gaps.map(f64::from).sum::<f64>() / a.indices().len() as f64
}

/// With motion on everything, a title, and a pointer that jumps about.
fn busy_pixels(preset: &Preset, size: Size, cpu: Cpu) -> Vec<[u8; 4]> {
    let mut preset = preset.clone();
    for param in preset.effect.params() {
        preset
            .motion
            .insert(param.name.to_string(), Motion { period: 0.7, ..Motion::new((param.max - param.min) / 2.0) });
    }
    let mut player = Player::new(&preset, size).with_cpu(cpu);
    for tick in 0..40 {
        if tick == 30 && preset.set("text", "Æther\nЖар").is_ok() {
            player.set_preset(&preset);
        }
        player.point(Point { x: (tick * 7 % 10) as f32 / 6.0, y: (tick * 3 % 10) as f32 / 9.0 }, tick % 8 < 5);
        player.tick();
    }
    let mut pixels = vec![[0; 4]; size.area()];
    player.paint(&mut pixels);
    pixels
}

#[test]
fn vector_width_and_thread_count_change_no_byte() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    // The larger one is shared between threads, and the smaller is sharpened by a second pass.
    for (preset, size) in
        visible().flat_map(|preset| [(preset.clone(), Size::clamped(2051, 1203)), (preset, Size::clamped(333, 190))])
    {
        let expected = pool(1).install(|| busy_pixels(&preset, size, Cpu::default()));
        assert!(expected.iter().any(|pixel| *pixel != expected[0]));
        for (threads, (width, cpu)) in [3, 2, 5, 4].into_iter().zip(Cpu::available()) {
            let pixels = pool(threads).install(|| busy_pixels(&preset, size, cpu));
            assert!(pixels == expected, "{} at {size} with {width} on {threads} threads", preset.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_corner_at_any_size_stays_sound(
        effect in prop::sample::select(&EFFECTS[..]),
        corner: u32,
        sides in prop::collection::vec(prop::sample::select(&[(1, 1), (3, 2), (65, 7), (31, 200), (8192, 1), (1, 8192), (8192, 9), (97, 64)][..]), 2),
        text in prop::sample::select(&["", " \n ", "Wide words 火", "x\n\n\ny"][..]),
    ) {
        let mut preset = Preset::new(effect);
        effect.params().enumerate().for_each(|(i, param)| preset.set_number(param, if corner >> i & 1 == 0 { param.min } else { param.max }));
        _ = preset.set("text", text);
        let mut player = played(&preset, sides[0], 0.3);
        for (width, height) in sides {
            player.resize(Size::clamped(width, height));
            [-50.0, 0.4, 9000.0].into_iter().for_each(|at| player.point(Point { x: at, y: 1.0 - at }, true));
            player.advance_to(player.now() + 12);
            prop_assert_eq!(player.field().indices().len(), width * height);
        }
    }
}

#[test]
fn smoke_stays_smooth_at_every_corner_under_a_jumping_pointer() {
    let smoke = Effect::named("smoke").unwrap();
    for corner in 0..64 {
        let mut preset = Preset::new(smoke);
        smoke
            .params()
            .take(6)
            .enumerate()
            .for_each(|(i, param)| preset.set_number(param, [param.min, param.max][corner >> i & 1]));
        let mut player = played(&preset, (96, 108), 0.0);
        for tick in 0..150 {
            player.point(Point { x: (tick * 7 % 10) as f32 / 10.0, y: (tick * 3 % 11) as f32 / 10.0 }, tick < 60);
            player.tick();
        }
        let rows: Vec<_> = player.field().rows().collect();
        let twist = |y: usize, x: usize| {
            (i32::from(rows[y][x]) + i32::from(rows[y - 1][x - 1])
                - i32::from(rows[y][x - 1])
                - i32::from(rows[y - 1][x]))
            .abs()
        };
        let checkerboard = (1..108).flat_map(|y| (1..96).map(move |x| twist(y, x))).sum::<i32>() / (107 * 95);
        assert!(checkerboard < 20, "corner {corner}: {checkerboard}");
    }
}

#[test]
fn a_preset_looks_alike_at_any_size_and_survives_a_resize() {
    for preset in visible() {
        let (mut small, mut large) = (played(&preset, (320, 180), 4.0), played(&preset, (960, 540), 4.0));
        assert!((0.75..1.33).contains(&(mean(small.field()) / mean(large.field()))), "{}", preset.name);
        let before = small.field().clone();
        small.resize(large.size());
        small.resize(before.size());
        assert!(gap(small.field(), &before) < 2.0 && small.now() == 240, "{}", preset.name);
    }
}

#[test]
fn every_slider_matters_and_none_makes_the_picture_jump() {
    for mut preset in visible() {
        for param in preset.effect.params() {
            if param.group == "Text" && preset.text().is_empty() {
                preset.set("text", "Title").unwrap();
            }
            let mut player = played(&preset, (160, 90), 3.0);
            let (before, mut edited) = (player.field().clone(), preset.clone());
            edited.set_number(param, param.default + (param.max - param.min) / 1000.0);
            player.set_preset(&edited);
            assert!(gap(player.field(), &before) < 3.0, "{} jumps", param.name);
            edited.set_number(param, param.max);
            assert!(*played(&edited, (160, 90), 3.0).field() != before, "{} does nothing", param.name);
        }
    }
}

#[test]
fn a_fast_stroke_leaves_no_gaps() {
    for name in ["fire", "smoke"] {
        let mut player = played(&preset(name, &[]), (400, 200), 0.0);
        [0.1, 1.9].into_iter().for_each(|x| player.point(Point { x, y: 0.3 }, true));
        player.point(Point { x: 1.9, y: 0.3 }, false);
        player.tick();
        assert!(player.field().rows().nth(59).unwrap()[25..375].iter().all(|&index| index > 200), "{name}");
    }
}

#[test]
fn motion_has_its_shapes_and_a_new_period_makes_no_jump() {
    let level = |player: &Player| player.values().find(|(param, _)| param.name == "level").unwrap().1.round();
    let mut preset = preset("plasma", &[("level", "230")]);
    for (shape, expected) in [
        (Shape::Sine, [230.0, 255.0, 230.0, 190.0]),
        (Shape::Triangle, [230.0, 255.0, 230.0, 190.0]),
        (Shape::Square, [255.0, 255.0, 190.0, 190.0]),
        (Shape::Saw, [230.0, 250.0, 190.0, 210.0]),
    ] {
        preset.motion.insert("level".into(), Motion { shape, ..Motion::new(40.0) });
        assert_eq!([0.0, 1.0, 2.0, 3.0].map(|at| level(&played(&preset, (1, 1), at))), expected, "{shape:?}");
    }
    let mut player = played(&preset, (1, 1), 3.0);
    preset.motion["level"].period = 0.7;
    player.set_preset(&preset);
    assert_eq!(level(&player), 210.0);
}

#[test]
fn a_day_of_play_loses_no_precision() {
    // Every wave and the motion come round in 32 seconds, and so in a day.
    let mut preset = preset("plasma", &[("drift", "0"), ("ring_amplitude", "0")]);
    preset.motion.insert("tile".into(), Motion::new(0.5));
    preset.palette.cycle = 0.25;
    let (mut old, mut young) = (played(&preset, (64, 36), 86_400.0), played(&preset, (64, 36), 0.0));
    for _ in 0..3 {
        assert!(gap(old.field(), young.field()) < 0.01 && old.table() == young.table());
        old.tick();
        young.tick();
    }
}

#[test]
fn the_crawl_recedes_keeps_to_its_halves_and_starts_again() {
    let text = "MMMMMMMMMM\n".repeat(12);
    let mut player = played(&preset("scroller", &[("text", &text), ("stars", "0"), ("speed", "6")]), (320, 180), 2.0);
    let widths: Vec<_> = player
        .field()
        .rows()
        .filter_map(|row| Some(row.iter().rposition(|&i| i > 0)? - row.iter().position(|&i| i > 0)?))
        .collect();
    assert!(widths[widths.len() - 3] > 3 * widths[2] / 2);
    assert!(player.field().indices().iter().all(|&index| index == 0 || index > 128));
    let means: Vec<_> = (21..100)
        .map(|tenth| {
            player.advance_to(tenth * 6);
            mean(player.field())
        })
        .collect();
    assert!(means.iter().skip_while(|&&mean| mean > 0.5).any(|&mean| mean > 10.0));
    let mut stars = played(&preset("scroller", &[("text", "")]), (320, 180), 2.0);
    assert!((64..128).contains(stars.field().indices().iter().max().unwrap()));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for mut preset in visible().chain([preset("fire", &[("text", "Hot")]), preset("smoke", &[("text", "Hot")])]) {
        if preset.effect.name == "scroller" {
            preset.set("speed", "6").unwrap();
        }
        let (mut player, mut pixels) = (played(&preset, (160, 90), 0.0), vec![[0; 4]; 160 * 90]);
        let mut frames = |count| {
            for _ in 0..count {
                player.tick();
                player.paint(&mut pixels);
            }
        };
        // The scroller needs one pass to have met its largest lines and letters.
        frames(600);
        assert_eq!(allocation_counter::measure(|| frames(200)).count_total, 0, "{}", preset.name);
    }
}
