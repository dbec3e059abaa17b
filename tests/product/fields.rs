//! A typed value goes to the thing that it was typed for, however the keyboard leaves its field.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use palette::Color;

use crate::program::Folder;
use crate::studio::stops;
use crate::window::Window;

/// Down and up within one frame, as on a touch pad or a slow machine.
fn tap(window: &mut Window, pos: Pos2) {
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    window.0.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    window.settle();
}

#[test]
fn a_value_typed_for_one_stop_never_reaches_the_next() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Stop 4");
    for (field, typed) in [("Stop opacity", "50%"), ("Stop position", "30 %"), ("Stop colour", "teal")] {
        window.type_in(field, typed);
        let other = window.rect("Stop 8").center();
        tap(&mut window, other);
        window.click("Stop 4");
    }
    assert_eq!(
        (stops(&window)[3].at, stops(&window)[3].color, stops(&window)[7].color.alpha()),
        (0.3, Color([0, 128, 128, 128]), 255)
    );
}

#[test]
fn a_typed_number_is_taken_by_tab_a_click_a_shortcut_or_another_window_and_not_by_escape() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    let ways: [fn(&mut Window); 5] = [
        |window| window.key(Modifiers::NONE, Key::Tab),
        |window| tap(window, egui::pos2(600.0, 200.0)),
        |window| window.key(Modifiers::NONE, Key::F2),
        |window| window.send(Event::WindowFocused(false)),
        |window| {
            window.send(Event::WindowFocused(true));
            window.switch_to("Smoke");
            window.switch_to("Fire");
        },
    ];
    for (value, leave) in (1..).zip(ways) {
        window.send(Event::WindowFocused(true));
        window.type_in("decay value", &format!("{value} per height"));
        leave(&mut window);
        assert_eq!(window.number("decay"), f64::from(value));
    }
    window.type_in("decay value", "6");
    window.key(Modifiers::NONE, Key::Escape);
    window.fill("decay value", "fast");
    assert!(window.number("decay") == 5.0 && window.shows("is not a number"));
}

#[test]
fn a_motion_takes_its_unit_and_comes_back_as_it_was() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Motion of wind");
    window.fill("Period of wind", "2 s");
    let swinging = window.preset().clone();
    (0..2).for_each(|_| window.click("Motion of wind"));
    assert!(*window.preset() == swinging && swinging.to_value()["motion"]["wind"]["period"] == 2.0);
}

#[test]
fn the_colour_field_undoes_nothing_else_and_takes_an_alpha_that_is_typed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.click("Stop colour");
    window.drop_file(folder.write("a.css", "linear-gradient(#f000, blue 40%, white)"));
    window.until_shown("is now the palette");
    window.click("Stop 1");
    window.type_in("Stop colour", "lime");
    window.key(Modifiers::NONE, Key::Escape);
    assert_eq!([0, 1].map(|place| stops(&window)[place].color.0), [[255, 0, 0, 0], [0, 0, 255, 255]]);
    window.fill("Stop colour", "#ff0000ff");
    window.click("Stop 1");
    window.send(Event::Paste("2024".into()));
    window.until_shown("The pasted text");
    assert_eq!(stops(&window)[0].color.0, [255, 0, 0, 255]);
}

#[test]
fn a_quick_tap_on_a_rail_sets_the_slider() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    let end = window.rect("decay").right_center() - vec2(2.0, 0.0);
    tap(&mut window, end);
    assert_eq!(window.number("decay"), 6.0);
}
