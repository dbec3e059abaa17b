use effects::share;
use egui::{Event, Key, Modifiers, Rect, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::program::{Folder, Png};
use crate::window::{Window, pressed};

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;

#[test]
fn a_slider_is_dragged_typed_nudged_reset_and_undone_in_single_steps() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.drag("decay", vec2(30.0, 0.0));
    let dragged = window.number("decay");
    assert!(dragged > 4.0);
    window.fill("decay value", "2,125");
    assert_eq!(window.number("decay"), 2.125);
    window.fill("wind value", "99");
    assert_eq!(window.number("wind"), 1.0);
    window.click("Reset decay");
    assert_eq!(window.number("decay"), 1.4);
    for expected in [2.125, 2.125, dragged, 1.4] {
        window.key(COMMAND, Key::Z);
        assert_eq!(window.number("decay"), expected);
    }
    window.0.get_by_label("fuel").focus();
    window.0.run_steps(2);
    window.key(NONE, Key::ArrowRight);
    assert!(window.number("fuel") > 1.0);
}

#[test]
fn merely_looking_changes_nothing() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        r#"{"effect": "fire", "params": {"decay": 1.23456789}, "motion": {"wind": {"period": 9999.125, "depth": 77}}}"#,
    );
    let mut window = Window::open(&folder, "a.json");
    for name in [
        "decay value",
        "Period of wind",
        "Depth of wind",
        "Stop position",
        "Stop opacity",
        "Stop colour",
        "Pick a colour",
        "Adjust",
        "Cosine",
        "Cycling",
        "Code",
    ] {
        window.click(name);
    }
    assert_eq!(*window.preset(), folder.show("a.json"));
}

#[test]
fn motion_swings_and_another_effect_and_back_keeps_the_settings() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Motion of wind");
    window.fill("Period of wind", "2");
    window.until("a swing", |window| window.frame().moving.iter().any(|(name, value)| name == "wind" && *value > 0.1));
    window.click("Palette gas");
    let fire = window.preset().clone();
    window.0.get_by_role_and_label(egui::Role::Button, "Smoke").click();
    window.until("smoke", |window| window.frame().preset.effect.name == "smoke");
    window.0.get_by_role_and_label(egui::Role::Button, "Fire").click();
    window.0.run_steps(2);
    assert_eq!((window.preset(), fire.motion["wind"].period), (&fire, 2.0));
}

#[test]
fn pause_step_resize_and_restart() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.key(NONE, Key::Space);
    window.click("Restart");
    window.until("the start", |window| window.frame().tick == 0);
    (0..3).for_each(|_| window.click("Step"));
    window.until("three ticks", |window| window.frame().tick == 3);

    let size = window.frame().field.size();
    window.0.input_mut().viewports.values_mut().for_each(|viewport| viewport.native_pixels_per_point = Some(2.0));
    window.until("the real pixels", |window| window.frame().field.size().width().abs_diff(2 * size.width()) <= 2);
    assert!(window.frame().tick == 3 && window.frame().field.indices().last() > Some(&100));
    window.0.remove_cursor();
    window.until("rest", |window| {
        window.0.output().viewport_output.values().all(|output| output.repaint_delay.as_secs() > 60)
    });
}

#[test]
fn a_drag_sets_the_picture_alight_and_one_key_saves_that_very_frame() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "fire", "size": "320x200", "params": {"speed": 0.1, "sparks": 0}}"#);
    let mut window = Window::open(&folder, "a.json");
    let picture = window.rect("Picture");
    assert_eq!(picture.size(), vec2(640.0, 400.0));
    window.drag_from(picture.left_center(), vec2(640.0, 0.0));
    window.until("a line of fire", |window| {
        window.frame().field.rows().take(120).any(|row| row.iter().all(|&index| index > 100))
    });
    window.click("Step");
    window.until("rest", |window| {
        window.0.output().viewport_output.values().all(|output| output.repaint_delay.as_secs() > 60)
    });
    window.key(NONE, Key::P);
    window.choose_file(&folder.path("frame"));
    assert!(Png::indices(&folder.read("frame.png")).pixels == window.frame().field.indices());
}

#[test]
fn the_export_dialog_gives_the_command_lines_bytes_remembers_and_cancels() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "handheld-fire");
    window.key(COMMAND, Key::E);
    window.fill("Seconds", "1");
    window.click("Seamless loop");
    window.click("Export .gif");
    window.choose_file(&folder.path("a.gif"));
    window.until_shown("Exported");
    folder.ok("render handheld-fire --seconds 1 --loop -o b.gif");
    assert!(folder.read("a.gif") == folder.read("b.gif"));

    drop(window);
    let mut window = Window::open(&folder, "smoke");
    window.key(COMMAND, Key::E);
    assert!(window.shows("30 frames"));
    window.fill("Seconds", "3600");
    window.click("Export .gif");
    window.choose_file(&folder.path("long.gif"));
    let tick = window.frame().tick;
    window.until("the effect going on", |window| window.frame().tick > tick + 5);
    window.click("Cancel");
    window.until_shown("cancelled");
    assert_eq!(folder.names(""), ["a.gif", "b.gif", "data"]);
}

#[test]
fn sharing_pasting_dropping_and_surprises_can_all_be_undone() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "lagoon");
    let lagoon = window.preset().clone();
    window.click("Share options");
    window.fill("Site address", "https://example.org/lab/");
    let link = window.copied_by(pressed(COMMAND, Key::L));
    assert_eq!(link, format!("https://example.org/lab/#{}", share::encode(&lagoon)));
    window.key(NONE, Key::Escape);
    window.click("Surprise me");
    assert!(window.preset().palette != lagoon.palette && window.preset().params != lagoon.params);

    window.send(Event::Paste(r#"{"effect": "smoke"}"#.into()));
    assert_eq!(window.preset().effect.name, "smoke");
    window.send(Event::Paste(link[..link.len() - 9].into()));
    window.until_shown("cut off");
    window.drop_file(folder.write("bad.json", "{\"effect\": \"fier\"}"));
    window.until_shown("did you mean");
    assert_eq!(window.preset().effect.name, "smoke");
    folder.ok("render ink --size 8x8 -o ink.gif");
    window.drop_file(folder.path("ink.gif"));
    window.until("the dropped picture", |window| window.preset().name == "Ink in water");
    (0..3).for_each(|_| window.key(COMMAND, Key::Z));
    assert_eq!(*window.preset(), lagoon);
}

#[test]
fn typing_code_keeps_its_order_shows_errors_and_triggers_no_shortcut() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.key(NONE, Key::F2);
    assert_eq!(window.preset().code(), None);
    window.key(COMMAND, Key::A);
    let (text, alt_gr) = (|text: &str| Event::Text(text.into()), Modifiers::COMMAND | Modifiers::ALT);
    let enter = pressed(NONE, Key::Enter);
    // All within one frame, as a fast typist's keys can be.
    window.0.input_mut().events.extend([
        text("fn pixel(p: vec2f) -> f32 {"),
        enter.clone(),
        text("return "),
        pressed(NONE, Key::X),
        text("x"),
    ]);
    window.0.input_mut().events.extend([text(";"), enter, pressed(alt_gr, Key::N), text("}")]);
    window.until_shown("Line 2, column 12: `x` is not defined");
    assert_eq!(window.preset().code(), Some("fn pixel(p: vec2f) -> f32 {\n    return x;\n}"));
    assert_eq!(window.preset().palette, window.preset().effect.palette());
    window.key(COMMAND, Key::A);
    window.key(NONE, Key::Tab);
    window.key(COMMAND, Key::Slash);
    assert!(window.preset().code().unwrap().ends_with("\n    //     return x;\n    // }"));
}

/// kittest itself fails a frame that has a missing glyph or a control without a name.
#[test]
fn controls_fit_the_window_and_keep_off_each_other_at_any_size() {
    let folder = Folder::new();
    for (preset, size) in ["fire", "pixel-candy"].into_iter().flat_map(|preset| {
        [(360.0, 740.0), (800.0, 360.0), (900.0, 600.0), (1200.0, 700.0), (3840.0, 2160.0)].map(|size| (preset, size))
    }) {
        let mut window = Window::open(&folder, preset);
        window.0.set_size(size.into()).run_steps(4);
        for view in ["", "Palette", "Gallery", "Code"] {
            if window.0.query_all_by_label(view).any(|node| node.accesskit_node().role() == egui::Role::Button) {
                window.click(view);
            }
            let buttons = window
                .0
                .query_all_by_role(egui::Role::Button)
                .filter_map(|node| Some((node.accesskit_node().label()?, node.rect())));
            // Lists scroll out of sight on purpose.
            let buttons: Vec<_> = buttons
                .filter(|(name, _)| !["Preset", "Motion", "Reset", "Shuffle"].iter().any(|kind| name.starts_with(kind)))
                .collect();
            for (i, (name, rect)) in buttons.iter().enumerate() {
                assert!(
                    Rect::from_min_size(pos2(0.0, 0.0), size.into()).contains_rect(*rect),
                    "{name} at {size:?} in {view}"
                );
                let other = buttons[..i].iter().find(|(_, other)| other.shrink(0.5).intersects(*rect));
                assert_eq!(other, None, "{name} at {size:?} in {view}");
            }
        }
    }
}

#[test]
fn after_random_use_the_preset_is_valid_and_undo_restores_it_exactly() {
    const KEYS: [Key; 14] = [
        Key::Tab,
        Key::Enter,
        Key::Delete,
        Key::ArrowLeft,
        Key::ArrowRight,
        Key::Escape,
        Key::X,
        Key::Space,
        Key::A,
        Key::D,
        Key::Z,
        Key::Y,
        Key::F2,
        Key::N,
    ];
    for seed in 0..4 {
        let (folder, mut rng) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut window = Window::open(&folder, "witchfire");
        window.0.ctx.set_missing_glyph_policy(Default::default());
        let start = window.preset().clone();
        for _ in 0..150 {
            let has_place = |node: &egui_kittest::Node| {
                node.accesskit_node().bounding_box().is_some() && node.accesskit_node().children().len() == 0
            };
            let places: Vec<_> =
                window.0.query_all_by(|_| true).filter(has_place).map(|node| node.rect().center()).collect();
            let place = places[rng.random_range(..places.len())];
            match rng.random_range(0..10) {
                0..5 => window.click_at(place, if rng.random_bool(0.2) { Modifiers::SHIFT } else { NONE }),
                5..7 => window.drag_from(place, vec2(rng.random_range(-400.0..400.0), rng.random_range(-40.0..40.0))),
                7 => window.send(Event::Text(["7", "é}", "-1e9", "nan"][rng.random_range(..4_usize)].into())),
                _ => window.key([NONE, COMMAND][rng.random_range(..2_usize)], KEYS[rng.random_range(..KEYS.len())]),
            }
            // Files are other tests' business, and would land outside the scratch folder.
            if window.shows("File path") {
                window.key(NONE, Key::Escape);
            }
            assert_eq!(effects::Preset::from_json(&window.preset().to_json()).as_ref(), Ok(window.preset()));
        }
        let document = &mut window.0.state_mut().document;
        let (end, mut steps) = (document.preset.clone(), 0);
        while document.can_undo() {
            document.undo();
            steps += 1;
        }
        assert!(document.preset == start && steps > 3, "seed {seed}: {steps} steps");
        (0..steps).for_each(|_| _ = document.redo());
        assert_eq!(document.preset, end);
    }
}
