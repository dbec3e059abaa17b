use palette::{Color, Cosine, Cycling, Ease, Grade, Hue, Order, Palette, Ramp, Space, Stop, shelf};

fn color(text: &str) -> Color {
    text.parse().unwrap()
}

fn gradient(space: Space, colors: &[&str]) -> Palette {
    Palette { space, ..Palette::even(colors.iter().map(|text| color(text))) }
}

fn stops(palette: &Palette) -> &[Stop] {
    let Ramp::Stops(stops) = &palette.ramp else { panic!("not a gradient") };
    stops
}

fn changed(palette: &Palette, change: impl FnOnce(&mut Palette)) -> Palette {
    let mut palette = palette.clone();
    change(&mut palette);
    palette
}

/// Uneven, eased and short of both ends, so that the tools have something to get wrong.
fn awkward() -> Palette {
    let eased = Stop { ease: Ease::Smooth, mid: 0.3, ..Stop::new(0.1, color("navy")) };
    Ramp::Stops(vec![eased, Stop::new(0.6, color("orange")), Stop::new(0.9, color("#ffffff80"))]).into()
}

#[test]
fn each_space_has_its_own_middle_grey() {
    for (space, grey) in [(Space::Srgb, 128), (Space::Linear, 188), (Space::Oklab, 99), (Space::Oklch, 99)] {
        assert_eq!(gradient(space, &["black", "white"]).color_at(0.5), Color::rgb([grey; 3]), "{space:?}");
    }
}

#[test]
fn oklch_goes_either_way_round() {
    let shorter = gradient(Space::Oklch, &["red", "blue"]);
    let [_, short_green, ..] = shorter.color_at(0.5).0;
    let [_, long_green, ..] = Palette { hue: Hue::Longer, ..shorter }.color_at(0.5).0;
    assert!(short_green < 30 && long_green > 120);
}

#[test]
fn a_transparent_stop_leaves_no_dark_fringe() {
    for space in [Space::Srgb, Space::Linear, Space::Oklab, Space::Oklch] {
        assert_eq!(gradient(space, &["transparent", "orange"]).color_at(0.25), color("#ffa50040"));
    }
}

#[test]
fn the_midpoint_and_ease_shape_the_way() {
    let grey_at = |ease, at| {
        let stops = vec![Stop { ease, mid: 0.25, ..Stop::new(0.0, Color::BLACK) }, Stop::new(1.0, Color::WHITE)];
        Palette { space: Space::Srgb, ..Ramp::Stops(stops).into() }.color_at(at).0[0]
    };
    assert_eq!([0.125, 0.25].map(|at| grey_at(Ease::Linear, at)), [64, 128]);
    assert_eq!([0.125, 0.25].map(|at| grey_at(Ease::Smooth, at)), [37, 128]);
    assert_eq!([0.24, 0.25].map(|at| grey_at(Ease::Step, at)), [0, 255]);
}

#[test]
fn reverse_mirror_repeat_and_shift_move_colours_without_changing_them() {
    let palette = awkward();
    let reversed = changed(&palette, Palette::reverse);
    let mirrored = changed(&palette, Palette::mirror);
    let repeated = changed(&palette, Palette::repeat);
    let shifted = changed(&palette, |palette| palette.shift(0.25));
    for at in (0..50).map(|i| (f64::from(i) + 0.5) / 50.0) {
        let moved = [
            reversed.color_at(1.0 - at),
            mirrored.color_at(at / 2.0),
            mirrored.color_at(1.0 - at / 2.0),
            repeated.color_at(0.5 + at / 2.0),
            shifted.color_at((at + 0.2501).fract()),
        ];
        assert!(moved.iter().all(|color| color.levels_from(palette.color_at(at)) <= 2), "{at}: {moved:?}");
    }
}

#[test]
fn shifting_keeps_hard_edges_and_midpoints_in_their_places() {
    let shifted = |ease, turns| {
        let middle = Stop { ease, mid: 0.4, ..Stop::new(0.3, Color::BLACK) };
        let stops = vec![Stop::new(0.0, Color::BLACK), middle, Stop::new(0.8, Color::WHITE)];
        changed(&Palette { space: Space::Srgb, ..Ramp::Stops(stops).into() }, |palette| palette.shift(turns))
    };
    // The edge is at 0.5, and the cut falls after it, on it, before it, and on the stop before it.
    for turns in [0.25, 0.5, 0.6, 0.7] {
        let around = [0.499, 0.501].map(|at: f64| shifted(Ease::Step, turns).color_at((at + turns).fract()));
        assert_eq!(around, [Color::BLACK, Color::WHITE], "{turns}");
    }
    assert!(shifted(Ease::Linear, 0.7).color_at(0.2).levels_from(Color::rgb([128; 3])) <= 1);
}

#[test]
fn spreading_and_closing_the_loop() {
    let spread = changed(&awkward(), Palette::spread_evenly);
    assert_eq!(stops(&spread).iter().map(|stop| stop.at).collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
    for name in shelf::names() {
        let table = changed(&shelf::get(name).unwrap(), Palette::close_loop).table();
        assert_eq!(table[0], table[255], "{name}");
    }
}

#[test]
fn colour_tools_do_what_they_say() {
    let fire = shelf::get("fire").unwrap();
    let grey = changed(&fire, |palette| palette.grade(Grade { saturation: 0.0, ..Grade::default() }));
    assert!(grey.table().iter().all(|Color([r, g, b, _])| r.abs_diff(*g) <= 1 && g.abs_diff(*b) <= 1));
    let [r, _, b, _] = changed(&fire, |palette| palette.grade(Grade { hue: 200.0, ..Grade::default() })).table()[128].0;
    assert!(b > r);
    assert_eq!(changed(&fire, |palette| palette.posterize(5)).colors().len(), 5);
    let amiga = changed(&fire, |palette| palette.limit_bits(4));
    assert!(amiga.table().iter().flat_map(|color| color.0).all(|channel| channel % 17 == 0));
    let overlay = changed(&fire, Palette::dark_to_transparent);
    assert_eq!(overlay.table()[0].alpha(), 0);
}

#[test]
fn simplify_finds_no_more_stops_than_the_gradient_had() {
    for name in shelf::names() {
        let original = shelf::get(name).unwrap();
        let simplified = changed(&Ramp::Colors(original.table().to_vec()).into(), Palette::simplify);
        let had = match &original.ramp {
            Ramp::Stops(stops) => stops.len(),
            Ramp::Colors(colors) => colors.len(),
        };
        assert!(stops(&simplified).len() <= had + 1, "{name}: {}", stops(&simplified).len());
        for (a, b) in original.table().iter().zip(simplified.table().iter()) {
            // Rounding a stop's position can add one level to the tolerance.
            assert!(a.difference(*b) < 0.023 || a.levels_from(*b) <= 2, "{name}: {a} became {b}");
        }
    }
}

#[test]
fn cycling_blends_between_entries_and_keeps_to_its_range() {
    let table = Palette::from(Ramp::Colors((0..=255).map(|i| Color::rgb([i % 2 * 200, i, 0])).collect())).table();
    let cycled = |turns, range| Cycling { range, ..Cycling::default() }.apply(&table, 256, turns);
    assert_eq!(cycled(3.0, [0.0, 1.0]), table);
    assert_eq!(cycled(1.0 / 256.0, [0.0, 1.0])[11], table[10]);
    assert_eq!(cycled(-1.0 / 256.0, [0.0, 1.0])[9], table[10]);
    assert_eq!(cycled(0.25 / 256.0, [0.0, 1.0])[10].0[0], 50);
    let part = cycled(0.3, [0.2, 0.4]);
    assert!(part[..51] == table[..51] && part[103..] == table[103..] && part[60] != table[60]);
}

#[test]
fn the_cosine_generator_follows_its_formula() {
    let cosine = Cosine { base: [0.5; 3], swing: [0.4; 3], frequency: [1.0, 0.5, 0.0], phase: [0.0; 3] };
    assert!(cosine.palette().color_at(0.5).difference(Color::from_unit([0.1, 0.5, 0.9, 1.0])) < 0.025);
}

#[test]
fn the_shelf_is_stocked_and_survives_json() {
    assert!(shelf::names().count() >= 24);
    for palette in shelf::names().map(|name| shelf::get(name).expect(name)) {
        assert_eq!(serde_json::from_str::<Palette>(&serde_json::to_string(&palette).unwrap()).unwrap(), palette);
    }
}

#[test]
fn any_palette_made_transparent_looks_the_same_over_black() {
    for name in shelf::names() {
        let before = shelf::get(name).unwrap();
        let after = changed(&before, Palette::dark_to_transparent);
        let over_black = |color: &Color| Color(color.premultiplied()).with_alpha(255);
        let worst = before
            .table()
            .iter()
            .zip(after.table().iter())
            .map(|(a, b)| over_black(a).levels_from(over_black(b)))
            .max();
        assert!(
            worst <= Some(3) && matches!(after.ramp, Ramp::Stops(_)) == matches!(before.ramp, Ramp::Stops(_)),
            "{name}: {worst:?}"
        );
    }
}

fn list(text: &str) -> Palette {
    Ramp::Colors(text.split(' ').map(color).collect()).into()
}

#[test]
fn stepping_moves_whole_colours_round_or_there_and_back() {
    let palette = list("000000 010000 020000 030000 040000");
    let shown = |cycling: Cycling, turns: f64| {
        let table = cycling.apply(&palette.table(), palette.bands(), turns);
        assert_eq!(table.chunk_by(Color::eq).count(), 5);
        [0, 52, 103, 154, 255].map(|entry| table[entry].0[0])
    };
    let stepping = Cycling { speed: 1.0, steps: true, ..Cycling::default() };
    assert_eq!([0.19, 0.2, -0.19, -0.2].map(|turns| shown(stepping, turns)[0]), [0, 4, 0, 1]);
    assert_eq!(shown(Cycling { range: [0.3, 0.7], ..stepping }, 0.4), [0, 3, 1, 2, 4]);
    let bouncing = Cycling { bounces: true, ..stepping };
    assert_eq!(
        (0..9).map(|step| shown(bouncing, f64::from(step) / 8.0)[4]).collect::<Vec<_>>(),
        [4, 3, 2, 1, 0, 1, 2, 3, 4]
    );
}

#[test]
fn lists_are_sorted_by_lightness_or_hue() {
    let sorted = |order| changed(&list("white blue yellow black red green"), |palette| palette.sort(order));
    assert_eq!(sorted(Order::Lightness), list("black blue green red yellow white"));
    assert_eq!(sorted(Order::Hue), list("black white red yellow green blue"));
}

#[test]
fn a_fire_snapped_to_a_rainbow_stays_a_fire() {
    let mut fire = shelf::get("fire").unwrap();
    fire.snap(&list("blue yellow green black cyan white maroon magenta orange red navy").colors());
    let mut shown = fire.colors();
    shown.dedup();
    assert_eq!(shown, list("black maroon red orange yellow white").colors());
}
