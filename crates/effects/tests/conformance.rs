//! What must hold for every effect. A new one is tested by being listed.

use effects::{Animation, Cpu, EFFECTS, Effect, Field, Need, Point, Size, ticks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn visible() -> impl Iterator<Item = &'static Effect> {
    EFFECTS.into_iter().filter(|&effect| effect != Effect::BLANK && effect.has_palette())
}

fn started(
    effect: &'static Effect,
    (width, height): (usize, usize),
    settings: &[(&str, f64)],
    text: Option<&str>,
) -> Animation {
    let mut animation = Animation::new(effect, Size::new(width, height).unwrap(), 1);
    settings.iter().for_each(|&(name, value)| animation.set(name, value).unwrap());
    text.into_iter().for_each(|text| animation.set_text(text));
    animation
}

fn played(mut animation: Animation, seconds: f64) -> Animation {
    animation.advance_to(ticks(seconds));
    animation
}

fn named(name: &str) -> &'static Effect {
    Effect::named(name).unwrap()
}

/// Each parameter at one end or the other, by the bits of `corner`.
fn at_corner(effect: &Effect, corner: u32) -> Vec<f32> {
    effect.params().enumerate().map(|(i, param)| [param.min, param.max][corner as usize >> i & 1] as f32).collect()
}

fn mean(field: &Field) -> f64 {
    field.indices().iter().map(|&index| f64::from(index)).sum::<f64>() / field.indices().len() as f64
}

/// The mean gap between two pictures, round the palette's ends if that is shorter.
fn gap(a: &Field, b: &Field) -> f64 {
    let gaps = a.indices().iter().zip(b.indices()).map(|(a, b)| a.wrapping_sub(*b).min(b.wrapping_sub(*a)));
    gaps.map(f64::from).sum::<f64>() / a.indices().len() as f64
}

/// With every parameter swinging, a title, and a pointer that jumps about.
fn busy_pixels(effect: &'static Effect, size: Size, cpu: Cpu) -> Vec<[u8; 4]> {
    let mut animation = Animation::new(effect, size, 1).with_cpu(cpu);
    for tick in 0..40 {
        let swung =
            |param: &effects::Param| param.default + (param.max - param.min) / 2.0 * (f64::from(tick) * 0.18).sin();
        animation.set_all(&effect.params().map(|param| swung(param) as f32).collect::<Vec<_>>());
        if tick == 30 {
            animation.set_text("Æther\nЖар");
        }
        animation.point(Point { x: (tick * 7 % 10) as f32 / 6.0, y: (tick * 3 % 10) as f32 / 9.0 }, tick % 8 < 5);
        animation.tick();
    }
    let mut pixels = vec![[0; 4]; size.area()];
    animation.paint(&effect.palette().table(), &mut pixels);
    pixels
}

#[test]
fn vector_width_and_thread_count_change_no_byte() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    // The larger one is shared between threads, and the smaller is sharpened by a second pass.
    for (effect, size) in
        visible().flat_map(|effect| [(effect, Size::clamped(2051, 1203)), (effect, Size::clamped(333, 190))])
    {
        let expected = pool(1).install(|| busy_pixels(effect, size, Cpu::default()));
        assert!(expected.iter().any(|pixel| *pixel != expected[0]), "{}", effect.name);
        for (threads, (width, cpu)) in [3, 2, 5, 4].into_iter().zip(Cpu::available()) {
            let pixels = pool(threads).install(|| busy_pixels(effect, size, cpu));
            assert!(pixels == expected, "{} at {size} with {width} on {threads} threads", effect.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_corner_at_any_size_is_the_same_at_the_widest_and_the_narrowest_width(
        effect in prop::sample::select(&EFFECTS[..]),
        corner: u32,
        sides in prop::collection::vec(prop::sample::select(&[(1, 1), (3, 2), (65, 7), (31, 200), (8192, 1), (1, 8192), (8192, 9), (97, 64)][..]), 2),
        text in prop::sample::select(&["", " \n ", "Wide words 火", "x\n\n\ny"][..]),
    ) {
        let fields = |cpu| {
            let mut animation = started(effect, sides[0], &[], Some(text)).with_cpu(cpu);
            animation.set_all(&at_corner(effect, corner));
            animation.advance_to(18);
            let after = |&(width, height): &(usize, usize)| {
                animation.resize(Size::clamped(width, height));
                [-50.0, 0.4, 9000.0].into_iter().for_each(|at| animation.point(Point { x: at, y: 1.0 - at }, true));
                animation.advance_to(animation.now() + 12);
                animation.field().clone()
            };
            sides.iter().map(after).collect::<Vec<_>>()
        };
        prop_assert!(fields(Cpu::default()) == fields(Cpu::available().pop().unwrap().1));
    }
}

#[test]
fn smoke_stays_smooth_at_every_corner_under_a_jumping_pointer() {
    for corner in 0..64 {
        let mut animation = started(named("smoke"), (96, 108), &[], None);
        animation.set_all(&at_corner(named("smoke"), corner)[..6]);
        for tick in 0..150 {
            animation.point(Point { x: (tick * 7 % 10) as f32 / 10.0, y: (tick * 3 % 11) as f32 / 10.0 }, tick < 60);
            animation.tick();
        }
        let rows: Vec<_> = animation.field().rows().collect();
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
fn an_effect_looks_alike_at_any_size_and_survives_a_resize() {
    for effect in visible() {
        let [mut small, mut large] =
            [(320, 180), (960, 540)].map(|sides| played(started(effect, sides, &[], None), 4.0));
        assert!((0.75..1.33).contains(&(mean(small.field()) / mean(large.field()))), "{}", effect.name);
        let before = small.field().clone();
        small.resize(large.size());
        small.resize(before.size());
        assert!(gap(small.field(), &before) < 2.0 && small.now() == 240, "{}", effect.name);
    }
}

#[test]
fn every_slider_matters_and_none_makes_the_picture_jump() {
    for (effect, param) in visible().flat_map(|effect| effect.params().map(move |param| (effect, param))) {
        let text = effect.need(param).filter(|&need| need != Need::NoTextOrArtwork).map(|_| "Title\nof two lines");
        let started = |value: f64| {
            let mut animation = started(effect, (160, 90), &[], text);
            // Without it, its direction is nothing.
            _ = animation.set("light", 0.5);
            animation.set(&param.name, value).unwrap();
            animation
        };
        let mut animation = played(started(param.default), 2.5);
        let before = animation.field().clone();
        animation.set(&param.name, param.default + (param.max - param.min) / 1000.0).unwrap();
        assert!(gap(animation.field(), &before) < 3.0, "{} jumps", param.name);
        let mut at_most = played(started(param.max), 2.5);
        assert!(*at_most.field() != before, "{} does nothing", param.name);
    }
}

#[test]
fn a_fast_stroke_leaves_no_gaps() {
    for effect in EFFECTS.into_iter().filter(|effect| effect.drag_hint.is_some()) {
        let mut animation = started(effect, (400, 200), &[], None);
        [0.1, 1.9].into_iter().for_each(|x| animation.point(Point { x, y: 0.3 }, true));
        animation.point(Point { x: 1.9, y: 0.3 }, false);
        animation.tick();
        assert!(animation.field().rows().nth(59).unwrap()[25..375].iter().all(|&index| index > 200), "{}", effect.name);
    }
}

#[test]
fn the_crawl_recedes_keeps_to_its_halves_and_starts_again() {
    let text = "MMMMMMMMMM\n".repeat(12);
    let mut crawl = played(started(named("scroller"), (320, 180), &[("stars", 0.0), ("speed", 6.0)], Some(&text)), 2.0);
    let inked_width = |row: &[u8]| Some(row.iter().rposition(|&i| i > 0)? - row.iter().position(|&i| i > 0)?);
    let widths: Vec<_> = crawl.field().rows().filter_map(inked_width).collect();
    assert!(widths[widths.len() - 3] > 3 * widths[2] / 2);
    assert!(crawl.field().indices().iter().all(|&index| index == 0 || index > 128));
    let mean_at = |tenth: u64| {
        crawl.advance_to(tenth * 6);
        mean(crawl.field())
    };
    assert!((21..100).map(mean_at).skip_while(|&mean| mean > 0.5).any(|mean| mean > 10.0));
    let mut stars = played(started(named("scroller"), (320, 180), &[], Some("")), 2.0);
    assert!((64..128).contains(stars.field().indices().iter().max().unwrap()));
}

#[test]
fn invisible_characters_draw_nothing_and_every_line_break_breaks() {
    let drawn = |text| started(named("fire"), (160, 90), &[], Some(text)).field().clone();
    assert!(
        drawn("UP\u{2028}HO\u{200b}T\u{fe0f}\u{2029}X") == drawn("UP\nHOT\nX") && drawn("UP\nHOT") != drawn("UP HOT")
    );
    assert_eq!(effects::missing_characters("a\u{200b}\u{fe0f}\u{2028}火"), ['火']);
}

#[test]
fn a_long_title_that_changes_size_looks_as_if_drawn_afresh() {
    let text = "Many small words. ".repeat(70);
    let mut resized = started(named("fire"), (640, 360), &[], Some(&text));
    resized.field();
    resized.set("text_size", 0.6).unwrap();
    let fresh = started(named("fire"), (640, 360), &[("text_size", 0.6)], Some(&text)).field().clone();
    assert!(
        (0.9..1.1).contains(&(mean(resized.field()) / mean(&fresh)))
            && gap(resized.field(), &fresh) < mean(&fresh) * 0.7
    );
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let titled = EFFECTS.into_iter().filter(|effect| effect.remembers).map(|effect| (effect, Some("Hot")));
    for (effect, text) in visible().map(|effect| (effect, None)).chain(titled) {
        let (mut animation, table, mut pixels) =
            (started(effect, (160, 90), &[], text), effect.palette().table(), vec![[0; 4]; 160 * 90]);
        // A crawl needs one pass to have met its largest lines and letters.
        _ = (animation.set("speed", 6.0), animation.set("detail", 1.0), animation.set("light", 1.0));
        let mut frames = |count| {
            for _ in 0..count {
                animation.tick();
                animation.paint(&table, &mut pixels);
            }
        };
        frames(600);
        assert_eq!(allocation_counter::measure(|| frames(200)).count_total, 0, "{}", effect.name);
    }
}

#[test]
fn a_clone_is_about_as_small_as_it_says_and_goes_on_as_the_original_does() {
    for effect in EFFECTS.into_iter().filter(|effect| effect.remembers) {
        for (corner, text) in [(0, None), (0x5555_5555, Some("Hot")), (0xaaaa_aaaa, None), (u32::MAX, Some("Hot"))] {
            let (mut original, mut copy) = (started(effect, (800, 490), &[], text), None);
            original.set_all(&at_corner(effect, corner));
            original.advance_to(12);
            original.field();
            let bytes = allocation_counter::measure(|| copy = Some(original.clone())).bytes_total;
            // What does not grow with the picture takes up to 2 MB.
            assert!(bytes < (2 << 20) + 800 * 490 * original.copied_bytes_per_pixel(), "{}: {bytes}", effect.name);
            let [mut original, mut copy] = [original, copy.unwrap()].map(|animation| played(animation, 0.25));
            assert!(original.field() == copy.field(), "{} at {corner:x}", effect.name);
        }
    }
}
