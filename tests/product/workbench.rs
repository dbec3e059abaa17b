//! Sliders, time, exports, sharing and typing, in the whole window.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use scene::share;

use crate::program::{Folder, Png};
use crate::window::{Window, pressed};

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;

fn is_at_rest(window: &Window) -> bool {
    window.0.output().viewport_output.values().all(|output| output.repaint_delay.as_secs() > 60)
}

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
    window.until("a swing", |window| {
        window.frame().layers[0].moving.iter().any(|(name, value)| name == "wind" && *value > 0.1)
    });
    window.click("Palette gas");
    let fire = window.preset().clone();
    window.0.get_by_role_and_label(egui::Role::Button, "Smoke").click();
    window.until("smoke", |window| window.frame().preset.layers()[0].kind().name() == "smoke");
    window.0.get_by_role_and_label(egui::Role::Button, "Fire").click();
    window.0.run_steps(2);
    assert_eq!((window.preset(), &fire.to_value()["motion"]["wind"]["period"]), (&fire, &2.0.into()));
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

    let size = window.field().size();
    window.0.input_mut().viewports.values_mut().for_each(|viewport| viewport.native_pixels_per_point = Some(2.0));
    window.until("the real pixels", |window| window.field().size().width().abs_diff(2 * size.width()) <= 2);
    assert!(window.frame().tick == 3 && window.field().indices().last() > Some(&100));
    window.0.remove_cursor();
    window.until("rest", is_at_rest);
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
        window.field().rows().take(120).any(|row| row.iter().all(|&index| index > 100))
    });
    window.click("Step");
    window.until("rest", is_at_rest);
    window.key(NONE, Key::P);
    window.choose_file(&folder.path("frame"));
    window.until_shown("Saved");
    assert!(Png::indices(&folder.read("frame.png")).pixels == window.field().indices());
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
    window.key(COMMAND, Key::L);
    let link = window.take_offered_text();
    assert_eq!(link, format!("https://example.org/lab/#{}", share::encode(&lagoon)));
    window.key(NONE, Key::Escape);
    window.click("Surprise me");
    assert!(["palette", "params"].iter().all(|key| window.preset().to_value()[key] != lagoon.to_value()[key]));

    window.send(Event::Paste(r#"{"effect": "smoke"}"#.into()));
    window.until("the pasted preset", |window| window.layer().kind().name() == "smoke");
    window.send(Event::Paste(link[..link.len() - 9].into()));
    window.until_shown("cut off");
    window.drop_file(folder.write("bad.json", "{\"effect\": \"fier\"}"));
    window.until_shown("did you mean");
    assert_eq!(window.layer().kind().name(), "smoke");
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
    assert_eq!(window.layer().code_text(), None);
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
    assert_eq!(window.layer().code_text(), Some("fn pixel(p: vec2f) -> f32 {\n    return x;\n}"));
    assert_eq!(window.layer().palette, window.layer().kind().palette());
    window.key(COMMAND, Key::A);
    window.key(NONE, Key::Tab);
    window.key(COMMAND, Key::Slash);
    assert!(window.layer().code_text().unwrap().ends_with("\n    //     return x;\n    // }"));
}

#[test]
fn keys_do_not_act_behind_the_list_of_them() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.key(NONE, Key::F1);
    window.key(NONE, Key::X);
    assert!(window.shows("Keyboard shortcuts") && !window.0.state().work.is_edited());
    window.key(NONE, Key::F1);
    assert!(!window.shows("Keyboard shortcuts"));
}

#[test]
fn a_double_click_on_export_leaves_it_open() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    let button = window.rect("Export").center();
    (0..2).for_each(|_| window.click_at(button, NONE));
    assert!(window.shows("Export .gif"));
}

#[test]
fn nothing_is_called_copied_that_is_not_and_broken_code_is_not_shared_in_silence() {
    let folder = Folder::new();
    folder.write("a.wgsl", "fn pixel");
    let mut window = Window::open(&folder, "a.wgsl");
    window.click("Share");
    assert_eq!(share::decode(&window.take_offered_text()).as_ref(), Ok(window.preset()));
    window.key(NONE, Key::C);
    window.until_shown("did not take the frame");
    assert!(window.shows("What you share has code that does not run") && !window.shows("copied"));
}

#[test]
fn a_lost_slider_can_be_forgotten_and_a_click_on_an_error_scrolls_to_it() {
    let folder = Folder::new();
    let code = format!("{}fn pixel(p: vec2f) -> f32 {{ return q; }}", "\n".repeat(200));
    folder.write(
        "a.json",
        serde_json::json!({ "effect": "fire", "params": { "code.gone": 1 }, "code": code }).to_string(),
    );
    let mut window = Window::open(&folder, "a.json");
    window.until_shown("Line 201");
    window.click("Forget those settings");
    assert_eq!(window.layer().lost_sliders().count(), 0);
    let error = window.0.get_by_label_contains("Line 201").rect();
    window.click_at(error.center(), NONE);
    window.0.run_steps(40);
    assert!(window.rect("Code editor").bottom() < error.top() + 60.0);
}
