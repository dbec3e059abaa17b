//! Small windows and phones.

use egui::{Key, Modifiers, Rect, Role, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::program::Folder;
use crate::window::Window;

fn sized(folder: &Folder, preset: &str, size: (f32, f32)) -> Window {
    let mut window = Window::open(folder, preset);
    window.0.set_size(size.into()).run_steps(4);
    window
}

#[track_caller]
fn assert_in_view(window: &Window, name: &str) {
    let rect = window.rect(name);
    assert!(window.0.ctx.content_rect().contains_rect(rect) && rect.height() > 18.0, "{name} is at {rect:?}");
}

/// kittest itself fails a frame that has a missing glyph or a control without a name.
#[test]
fn controls_fit_the_window_and_keep_off_each_other_at_any_size() {
    let folder = Folder::new();
    let sizes = [
        (360.0, 740.0),
        (375.0, 667.0),
        (667.0, 340.0),
        (800.0, 360.0),
        (900.0, 600.0),
        (1200.0, 700.0),
        (3840.0, 2160.0),
    ];
    for (preset, size) in
        ["fire", "pixel-candy", "bonfire-night"].into_iter().flat_map(|preset| sizes.map(|size| (preset, size)))
    {
        let mut window = sized(&folder, preset, size);
        for view in ["", "Palette", "Timeline", "Gallery", "Code"] {
            if window.0.query_all_by_label(view).any(|node| node.accesskit_node().role() == Role::Button) {
                window.click(view);
            }
            let buttons = window
                .0
                .query_all_by_role(Role::Button)
                .filter_map(|node| Some((node.accesskit_node().label()?, node.rect())));
            // Lists scroll out of sight on purpose.
            let listed = [
                "Preset",
                "Motion",
                "Reset",
                "Key ",
                "Shuffle",
                "Hide",
                "Options for layer",
                "Sine",
                "Unit of",
                "Choose a picture",
                "Choose shape",
            ];
            let buttons: Vec<_> =
                buttons.filter(|(name, _)| !listed.iter().any(|kind| name.starts_with(kind))).collect();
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
fn the_keyboard_scrolls_to_the_title_box_the_last_slider_and_the_end_of_a_menu() {
    let folder = Folder::new();
    for (preset, size, name) in [
        ("fire", (390.0, 664.0), "Text"),
        ("smoke", (860.0, 520.0), "Text"),
        ("plasma", (900.0, 600.0), "ring amplitude"),
    ] {
        let mut window = sized(&folder, preset, size);
        window.0.get_by_label(name).focus();
        window.0.run_steps(40);
        assert_in_view(&window, name);
    }
    let mut window = sized(&folder, "fire", (667.0, 340.0));
    window.click("Palette");
    window.click("File");
    window.0.get_by_label_contains("WGSL array").scroll_to_me();
    window.0.run_steps(40);
    assert_in_view(&window, "Save as WGSL array .wgsl");
}

#[test]
fn the_picker_of_layers_fits_a_phone() {
    let folder = Folder::new();
    for size in [(375.0, 667.0), (900.0, 600.0)] {
        let mut window = sized(&folder, "bonfire-night", size);
        window.click("Add a layer");
        ["Add Plasma", "Add Recolor", "Add preset Bonfire night"]
            .into_iter()
            .for_each(|name| assert_in_view(&window, name));
    }
}

#[test]
fn a_swipe_over_a_slider_scrolls_and_a_sideways_one_or_a_tap_sets_it() {
    let folder = Folder::new();
    let mut window = sized(&folder, "plasma", (390.0, 664.0));
    let rail = window.rect("x3 frequency");
    window.swipe(rail.center(), vec2(rail.width(), 6.0));
    assert_eq!(window.number("x3_frequency"), 16.0);
    window.swipe(rail.left_center() + vec2(3.0, 0.0), vec2(0.0, 0.0));
    assert_eq!(window.number("x3_frequency"), 0.0);
    window.swipe(rail.center(), vec2(6.0, -80.0));
    assert!(window.number("x3_frequency") == 0.0 && window.rect("x3 frequency").top() < rail.top() - 50.0);
}

#[test]
fn full_screen_shows_its_way_out_and_code_leaves_room_for_the_picture() {
    let folder = Folder::new();
    let mut window = sized(&folder, "fire", (900.0, 600.0));
    window.click("Full screen");
    window.click("Leave full screen");
    window.key(Modifiers::NONE, Key::F2);
    assert!(window.rect("Picture").width() > 400.0 && window.rect("Picture").height() > 220.0);
    ["decay", "Gradient"].into_iter().for_each(|name| assert_in_view(&window, name));
}
