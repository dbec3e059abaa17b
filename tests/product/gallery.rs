use egui::{Key, Modifiers};

use crate::program::Folder;
use crate::window::Window;

#[test]
fn own_presets_are_kept_renamed_duplicated_deleted_and_brought_back() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "fire", "name": "../../up"}"#);
    let mut window = Window::open(&folder, "a.json");
    window.key(Modifiers::COMMAND, Key::G);
    window.until_shown("Preset ../../up");
    assert!(matches!(&folder.names("data/demolab/presets")[..], [only] if only.starts_with("up-")));
    let choose = |window: &mut Window, name: &str, option| {
        window.until_shown(&format!("Options for {name}"));
        window.click(&format!("Options for {name}"));
        window.click(option);
    };
    choose(&mut window, "../../up", "Rename");
    window.enter("Hearth");
    choose(&mut window, "Hearth", "Duplicate");
    choose(&mut window, "Hearth copy", "Delete");
    window.until("the copy gone", |window| !window.shows("Preset Hearth copy"));
    window.click("Bring it back");
    window.until_shown("Preset Hearth copy");
    window.click("Preset Hearth copy");
    assert_eq!(window.preset().name, "Hearth copy");
}

#[test]
fn a_thousand_presets_and_a_broken_one_can_be_searched() {
    let folder = Folder::new();
    for i in 0..1000 {
        folder.write(
            &format!("data/demolab/presets/{i}.json"),
            format!(r#"{{"effect": "plasma", "name": "Number {i}"}}"#),
        );
    }
    folder.write("data/demolab/presets/number 77 broken.json", "{");
    let mut window = Window::open(&folder, "fire");
    window.fill("Search presets", "NUMBER 777");
    window.until_shown("Preset Number 777");
    window.click("Preset Number 777");
    window.click("Search presets");
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.preset().name, "Number 777", "undo in the search box is the box's own");
    window.enter("broken");
    window.click("Preset number 77 broken");
    assert!(window.shows("cut off") && window.preset().name == "Number 777");
}
