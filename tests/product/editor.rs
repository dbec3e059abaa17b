//! The code editor's gestures.

use egui::{Event, Key, Modifiers, vec2};

use crate::program::Folder;
use crate::window::Window;

const TOY: &str = "void mainImage(out vec4 o, vec2 u) {\n    o = vec4(0.25);\n}\n";

/// With the caret at the start of the second line's text.
fn editing(folder: &Folder) -> Window {
    folder.write("a.glsl", TOY);
    let mut window = Window::start(folder, None, crate::window::USUAL_SIZE);
    window.drop_file(folder.path("a.glsl"));
    window.until_shown("Pass Image");
    window.click("Code editor");
    window.key(Modifiers::CTRL, Key::Home);
    [Key::ArrowDown, Key::Home].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    window
}

fn line(window: &Window, number: usize) -> &str {
    window.layer().code_text().unwrap().lines().nth(number - 1).unwrap()
}

fn type_letters(window: &mut Window, text: &str) {
    text.chars().for_each(|letter| window.send(Event::Text(letter.into())));
}

#[test]
fn names_are_completed_brackets_closed_and_lines_moved() {
    let folder = Folder::new();
    let mut window = editing(&folder);
    window.key(Modifiers::COMMAND, Key::D);
    window.key(Modifiers::ALT, Key::ArrowUp);
    [Key::End, Key::Enter].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    type_letters(&mut window, "o *= smoo");
    assert!(window.shows("smoothstep(from, to, x)"));
    window.key(Modifiers::NONE, Key::Tab);
    type_letters(&mut window, "(0., 1., u.x");
    assert_eq!(line(&window, 3), "    o *= smoothstep(0., 1., u.x)");
    type_letters(&mut window, ");");
    assert_eq!(
        [2, 3, 4].map(|number| line(&window, number).trim()),
        ["o = vec4(0.25);", "o *= smoothstep(0., 1., u.x);", "o = vec4(0.25);"]
    );
}

#[test]
fn a_word_is_found_and_replaced_as_one_step() {
    let folder = Folder::new();
    let mut window = editing(&folder);
    window.key(Modifiers::COMMAND, Key::F);
    window.send(Event::Text("vec".into()));
    assert!(window.shows("3 of 3"));
    window.key(Modifiers::NONE, Key::Enter);
    assert!(window.shows("1 of 3"));
    window.type_in("Replace with", "ivec");
    window.click("Replace");
    let one = TOY.replacen("vec", "ivec", 1);
    assert_eq!(window.layer().code_text(), Some(&*one));
    window.click("Replace all");
    assert_eq!(window.layer().code_text(), Some(&*one.replace("vec", "ivec")));
    window.undo();
    assert_eq!(window.layer().code_text(), Some(&*one));
}

#[test]
fn a_number_is_dragged_and_made_a_slider() {
    let folder = Folder::new();
    let mut window = editing(&folder);
    let number = window.rect("Code editor").min + vec2(148.0, 35.0);
    window.0.event(Event::ModifiersChanged(Modifiers::COMMAND));
    window.0.hover_at(number);
    window.settle();
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::COMMAND,
    };
    let end = number + vec2(50.0, 0.0);
    [button(number, true), Event::PointerMoved(end), button(end, false), Event::ModifiersChanged(Modifiers::NONE)]
        .into_iter()
        .for_each(|event| window.send(event));
    assert_eq!(line(&window, 2), "    o = vec4(0.350);");
    window.click_at(number, Modifiers::NONE);
    window.key(Modifiers::NONE, Key::F4);
    assert_eq!((line(&window, 3), window.number("code.o1")), ("    o = vec4(o1);", 0.35));
}

#[test]
fn a_buffer_gets_a_tab_and_a_channel_reads_it() {
    let folder = Folder::new();
    let mut window = editing(&folder);
    for name in ["Add or remove a pass", "Add buffer B", "Pass Image", "iChannel2", "B"] {
        window.click(name);
    }
    let code = window.layer().code_text().unwrap();
    assert!(code.starts_with("#pragma channel 2 B linear clamp\n") && code.contains("#pragma pass B"), "{code}");
    shader::check(code).unwrap();
}

#[test]
fn the_code_stands_over_a_full_screen_until_one_key_hides_it() {
    let folder = Folder::new();
    let mut window = editing(&folder);
    window.key(Modifiers::NONE, Key::F11);
    assert!(window.rect("Code editor").width() > 1200.0 && window.rect("Picture").width() == 1280.0);
    window.key(Modifiers::NONE, Key::F2);
    assert!(!window.shows("Code editor"));
}
