//! The palette studio's gestures.

use egui::{Event, Key, Modifiers, vec2};
use palette::{Color, Ease, Ramp, Space, Stop, shelf};

use crate::program::Folder;
use crate::window::Window;

const NONE: Modifiers = Modifiers::NONE;

pub fn stops(window: &Window) -> Vec<Stop> {
    let Ramp::Stops(stops) = &window.layer().palette.ramp else { panic!("not a gradient") };
    stops.clone()
}

fn places(window: &Window) -> Vec<f64> {
    stops(window).iter().map(|stop| (stop.at * 100.0).round()).collect()
}

#[test]
fn stops_are_added_dragged_selected_nudged_duplicated_and_deleted() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    let (bar, before) = (window.rect("Gradient"), window.layer().palette.clone());
    let across = |share: f32| vec2(bar.width() * share, 0.0);
    [0.25, 0.5].into_iter().for_each(|share| window.click_at(bar.left_center() + across(share), NONE));
    assert_eq!((places(&window), stops(&window)[2].color), (vec![0.0, 25.0, 50.0, 100.0], before.color_at(0.5)));

    let dark = stops(&window)[1].color;
    window.drag("Stop 2", across(0.5));
    assert_eq!((places(&window), stops(&window)[2].color), (vec![0.0, 50.0, 75.0, 100.0], dark));
    window.click_at(window.rect("Stop 2").center(), Modifiers::SHIFT);
    window.key(Modifiers::SHIFT, Key::ArrowLeft);
    assert_eq!(places(&window), [0.0, 47.0, 72.0, 100.0]);
    window.key(Modifiers::COMMAND, Key::D);
    assert_eq!(places(&window), [0.0, 47.0, 51.0, 72.0, 76.0, 100.0]);
    window.key(NONE, Key::Delete);
    assert_eq!(places(&window), [0.0, 47.0, 72.0, 100.0]);
    window.click("Stop 1");
    window.drag("Midpoint 1", across(-0.1175));
    assert!((stops(&window)[0].mid - 0.25).abs() < 0.01);
    window.click("Stop 1");
    window.key(Modifiers::COMMAND, Key::A);
    window.key(NONE, Key::Delete);
    assert_eq!(stops(&window).len(), 1);
}

#[test]
fn colours_are_typed_copied_and_pasted_and_the_paused_picture_follows() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.click("Pause");
    window.click("Stop 1");
    window.fill("Stop opacity", "40");
    window.click("Stop colour");
    ["#0080", "80"].into_iter().for_each(|typed| window.send(Event::Text(typed.into())));
    let teal = Color([0, 128, 128, 102]);
    window.until("a teal picture", |window| window.frame().image.pixels()[0].to_array() == teal.premultiplied());
    window.enter("teal");
    assert_eq!(stops(&window)[0].color, teal);
    window.click("Linear");
    window.click("Hard");
    window.click("OKLab");
    window.click("sRGB");
    assert_eq!((stops(&window)[0].ease, window.layer().palette.space), (Ease::Step, Space::Srgb));
    window.click("Stop 1");
    let copied = window.copied_by(Event::Copy);
    window.click("Stop 2");
    window.send(Event::Paste(copied));
    assert_eq!(stops(&window)[1].color, teal);
}

#[test]
fn the_picker_keeps_its_hue_through_black() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.click("Pick a colour");
    window.click("Hue");
    window.drag("Shade", vec2(-200.0, 200.0));
    assert_eq!(stops(&window)[1].color, Color::BLACK);
    window.drag("Shade", vec2(200.0, -200.0));
    assert_eq!(stops(&window)[1].color.to_string(), "#00ffff");
}

#[test]
fn the_picker_stays_put_as_its_model_changes_and_takes_numbers_in_hsv() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.click("Pick a colour");
    let before = window.rect("Shade");
    for model in ["OKLCH", "HSV"] {
        window.click(model);
        assert_eq!(window.rect("Shade"), before, "{model}");
    }
    for (name, text) in [("Hue angle", "180"), ("Saturation", "50"), ("Value", "80")] {
        window.fill(name, text);
    }
    assert_eq!(stops(&window)[1].color.to_string(), "#66cccc");
}

#[test]
fn what_is_offered_to_snap_to_follows_the_way_that_stops_blend() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    let list = |name| if let Ramp::Colors(colors) = shelf::get(name)?.ramp { Some((name, colors)) } else { None };
    let (name, colors) = shelf::names().find_map(list).unwrap();
    window.click("Adjust");
    window.key(NONE, Key::Escape);
    ["OKLab", "sRGB", "Adjust"].into_iter().for_each(|name| window.click(name));
    let mut expected = window.layer().palette.clone();
    expected.snap(&colors);
    window.click(&format!("Palette snapped with {name}"));
    assert_eq!(window.layer().palette, expected);
}

#[test]
fn pointing_previews_a_palette_and_lights_up_pixels_without_changing_the_work() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.0.hover_at(window.rect("Palette gas").center());
    window
        .until("a preview", |window| window.frame().indexed.as_ref().unwrap().1 == shelf::get("gas").unwrap().colors());
    window.0.hover_at(window.rect("Gradient").left_top() + vec2(1.0, -8.0));
    window.until("the background lit", |window| {
        window.frame().highlight.as_ref().is_some_and(|lit| lit.pixels()[0] == egui::Color32::WHITE)
    });
    assert!(!window.0.state().work.is_edited());
}

#[test]
fn a_list_comes_in_is_edited_goes_out_and_can_be_kept() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "plasma");
    window.drop_file(folder.write("four.hex", "000000\r\n550000\r\n550000\r\nffffff\r\n"));
    window.until_shown("is now the palette");
    window.click_at(window.rect("Gradient").left_center() + vec2(9.0, 0.0), NONE);
    window.fill("Stop colour", "#123456");
    window.click("Reverse");
    window.click("File");
    window.click("Save as GIMP palette .gpl");
    window.choose_file(&folder.path("out"));
    window.until_shown("Saved");
    assert_eq!(folder.ok("palette out.gpl"), b"#ffffffff\n#550000ff\n#550000ff\n#123456ff\n");
    window.click("Blend");
    assert_eq!(places(&window), [0.0, 33.0, 67.0, 100.0]);

    let blended = window.layer().palette.clone();
    window.click("Adjust");
    window.drag("Saturation", vec2(-200.0, 0.0));
    assert!(stops(&window).iter().all(|stop| stop.color.0[0].abs_diff(stop.color.0[2]) <= 1));
    window.click("Reset Saturation");
    assert_eq!(window.layer().palette, blended);
    window.click("More");
    window.fill("Palette name", "../mine");
    window.until_shown("Palette ../mine");
    let keep = window.rect("Keep on the shelf").center();
    (0..2).for_each(|_| window.click_at(keep, NONE));
    drop(window);
    assert_eq!(folder.names("data/demolab/palettes").len(), 2, "one by Enter, and one by a double click");
    let mut window = Window::open(&folder, "fire");
    window.until_shown("Palette ../mine");
    window.click("Palette ../mine");
    assert_eq!(window.layer().palette, blended);
    window.send(Event::Paste("#f00, #00f".into()));
    window.until("the pasted list", |window| window.layer().palette.colors().len() == 2);
}

#[test]
fn a_selection_does_not_outlive_its_palette() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Stop 1");
    window.key(Modifiers::COMMAND, Key::A);
    window.click("Palette gas");
    window.fill("Stop colour", "lime");
    assert_eq!(stops(&window).iter().filter(|stop| stop.color == Color::rgb([0, 255, 0])).count(), 1);
}

#[test]
fn a_key_during_a_drag_of_a_stop_ends_the_drag_and_keeps_what_it_did() {
    for (modifiers, key, count) in [(Modifiers::COMMAND, Key::D, 10), (NONE, Key::X, 6), (NONE, Key::Delete, 8)] {
        let folder = Folder::new();
        let mut window = Window::open(&folder, "fire");
        let start = window.rect("Stop 6").center();
        window.0.hover_at(start);
        window.press(start, true, NONE);
        window.0.hover_at(start + vec2(20.0, 0.0));
        window.key(modifiers, key);
        window.0.hover_at(start + vec2(40.0, 0.0));
        window.press(start + vec2(40.0, 0.0), false, NONE);
        window.settle();
        assert_eq!(stops(&window).len(), count, "{key:?}");
    }
}
