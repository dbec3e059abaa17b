//! The list of layers, and what belongs to the selected one.

use egui::{Event, Key, Modifiers, vec2};
use palette::shelf;

use crate::program::{Folder, Png};
use crate::window::Window;

const NONE: Modifiers = Modifiers::NONE;

fn names(window: &Window) -> Vec<String> {
    window.preset().layer_names()
}

fn add(window: &mut Window, what: &str) {
    window.click("Add a layer");
    window.click(&format!("Add {what}"));
}

fn option(window: &mut Window, layer: &str, option: &str) {
    window.click(&format!("Options for layer {layer}"));
    window.click(option);
}

fn three(folder: &Folder) -> Window {
    folder.write("a.json", folder.ok("show plasma --over fire --over glow"));
    Window::open(folder, "a.json")
}

#[test]
fn the_first_start_opens_a_stack_and_one_layer_shows_no_list() {
    let folder = Folder::new();
    assert!(Window::open(&folder, "").preset().layers().len() > 1);
    let window = Window::open(&folder, "fire");
    assert!(!window.shows("Layer fire") && !window.shows("opacity value") && window.shows("Add a layer"));
}

#[test]
fn every_gesture_on_the_list_is_one_step_of_undo() {
    let folder = Folder::new();
    let mut window = three(&folder);
    let shown = |window: &Window| {
        let described =
            |(name, layer): (String, &scene::Layer)| if layer.is_hidden { format!("({name})") } else { name };
        names(window).into_iter().zip(window.preset().layers()).map(described).collect::<Vec<_>>().join(" ")
    };
    type Gesture = fn(&mut Window);
    let gestures: [(Gesture, &str); 14] = [
        (|window| add(window, "Smoke"), "plasma fire smoke glow"),
        (|window| window.drag("Layer smoke", vec2(0.0, 56.0)), "smoke plasma fire glow"),
        (|window| window.key(Modifiers::ALT, Key::ArrowUp), "plasma smoke fire glow"),
        (|window| window.click("Hide fire"), "plasma smoke (fire) glow"),
        (|window| window.click("Show fire"), "plasma smoke fire glow"),
        (|window| option(window, "smoke", "Solo"), "(plasma) smoke (fire) (glow)"),
        (|window| option(window, "smoke", "Show all"), "plasma smoke fire glow"),
        (|window| option(window, "smoke", "Delete"), "plasma fire glow"),
        (|window| option(window, "fire", "Duplicate"), "plasma fire fire-2 glow"),
        (
            |window| {
                (0..2).for_each(|_| window.click("Layer fire-2"));
                window.send(Event::Text("logo".into()));
                window.key(NONE, Key::Enter);
            },
            "plasma fire logo glow",
        ),
        (
            |window| {
                window.click("Layer glow");
                (0..2).for_each(|_| window.key(NONE, Key::ArrowDown));
                window.key(NONE, Key::Delete);
            },
            "plasma logo glow",
        ),
        (|window| add(window, "CRT"), "plasma logo glow crt"),
        (|window| option(window, "crt", "Delete"), "plasma logo glow"),
        (|window| add(window, "preset Fire"), "plasma logo glow fire"),
    ];
    let mut states = vec![window.preset().clone()];
    for (gesture, expected) in gestures {
        window.0.run_steps(45);
        gesture(&mut window);
        assert_eq!(shown(&window), expected);
        states.push(window.preset().clone());
    }
    for state in states.iter().rev().skip(1) {
        window.undo();
        assert_eq!(window.preset(), state);
    }
}

#[test]
fn sliders_palette_code_surprises_and_strokes_belong_to_the_selected_layer() {
    let folder = Folder::new();
    let mut window = three(&folder);
    let before = window.preset().clone();
    window.fill("decay value", "6");
    window.fill("opacity value", "0.5");
    window.click("Choose blend");
    window.click("Screen");
    window.click("Palette gas");
    let (fire, tick) = (window.preset().layers()[1].clone(), window.frame().tick);
    assert!(
        fire.blend() == scene::Blend::Screen
            && fire.palette == shelf::get("gas").unwrap()
            && window.layer() == &before.layers()[0]
    );
    let picture = window.rect("Picture");
    window.until("low flames", |window| window.frame().histogram[0] > 12_000);
    window.0.hover_at(picture.lerp_inside([0.5, 0.2]));
    window.press(picture.lerp_inside([0.5, 0.2]), true, NONE);
    window
        .until("fire under the pointer", |window| window.field().rows().take(150).flatten().any(|&index| index > 200));
    window.press(picture.center(), false, NONE);

    window.click("Layer plasma");
    window.click("Surprise me");
    window.key(NONE, Key::F2);
    window.type_in("Code editor", "// mine");
    assert!(window.layer().palette != before.layers()[0].palette && window.layer().code_text() == Some("// mine"));
    window.until_drawn();
    assert!(window.preset().layers()[1] == fire && window.frame().tick > tick && window.frame().histogram[0] < 1000);
    assert!(window.frame().layers.iter().all(|layer| layer.thumbnail.is_some()));
    window.until("the glow's cost", |window| (0..10).any(|digit| window.shows(&format!("glow {digit}"))));

    window.click("Layer glow");
    window.send(Event::Paste("#f00, #00f".into()));
    window.until_shown("Glow has no palette");
}

#[test]
fn a_layer_is_copied_to_another_window() {
    let folder = Folder::new();
    let (mut window, mut other) = (three(&folder), Window::open(&folder, "smoke"));
    window.fill("decay value", "2");
    window.click("Layer fire");
    window.send(Event::Copy);
    other.send(Event::Paste(window.take_offered_text()));
    other.until("the layer", |other| other.preset().layers().last() == window.preset().layers().get(1));
    assert_eq!(names(&other), ["smoke", "fire"]);
}

#[test]
fn a_name_that_cannot_be_is_refused_and_escape_ends_a_drag_with_no_move() {
    let folder = Folder::new();
    let mut window = three(&folder);
    option(&mut window, "fire", "Rename");
    window.enter("a/b");
    let start = window.rect("Layer glow").center();
    window.0.hover_at(start);
    window.press(start, true, NONE);
    window.0.hover_at(start + vec2(0.0, 56.0));
    window.key(NONE, Key::Escape);
    window.press(start + vec2(0.0, 56.0), false, NONE);
    window.settle();
    assert!(window.shows("no / or =") && !window.0.state().work.is_edited());
}

#[test]
fn one_key_saves_a_stacks_very_frame_in_true_colour() {
    let folder = Folder::new();
    let mut window = three(&folder);
    window.click("Pause");
    window.click("Restart");
    window.until("the start", |window| window.frame().tick == 0);
    window.key(NONE, Key::P);
    window.choose_file(&folder.path("frame"));
    window.until_shown("Saved");
    folder.ok(&format!("render frame.png --at 0 --size {} -o again.png", window.frame().size));
    assert!(Png::rgba(&folder.read("frame.png")).pixels == Png::rgba(&folder.read("again.png")).pixels);
}
