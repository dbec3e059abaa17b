use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::program::Folder;
use crate::window::Window;

pub fn choose(window: &mut Window, name: &str, option: &str) {
    window.until_shown(&format!("Options for {name}"));
    window.end_double_click();
    window.click(&format!("Options for {name}"));
    window.click(option);
}

#[test]
fn own_presets_are_kept_renamed_duplicated_deleted_and_brought_back() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "fire", "name": "../../up"}"#);
    let mut window = Window::open(&folder, "a.json");
    window.key(Modifiers::COMMAND, Key::G);
    window.until_shown("Preset ../../up");
    assert!(matches!(&folder.names("data/demolab/presets")[..], [only] if only.starts_with("up-")));
    choose(&mut window, "../../up", "Rename");
    window.send(egui::Event::Text("Hearth".into()));
    window.key(Modifiers::NONE, Key::Enter);
    choose(&mut window, "Hearth", "Duplicate");
    choose(&mut window, "Hearth copy", "Delete");
    window.until("the copy gone", |window| !window.shows("Preset Hearth copy"));
    window.click("Bring it back");
    window.until_shown("Preset Hearth copy");
    window.click("Preset Hearth copy");
    window.until("the copy", |window| window.preset().name == "Hearth copy");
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
    window.until("that preset", |window| window.preset().name == "Number 777");
    window.click("Search presets");
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.preset().name, "Number 777", "undo in the search box is the box's own");
    window.enter("broken");
    window.until_shown("Preset number 77");
    window.click("Preset number 77 broken");
    assert!(window.shows("cut off") && window.preset().name == "Number 777");
}

#[test]
fn an_open_preset_of_ones_own_is_saved_in_place_and_follows_its_new_name() {
    let folder = Folder::new();
    folder.write("data/demolab/presets/a.json", r#"{"effect": "fire", "name": "Hearth"}"#);
    let mut window = Window::open(&folder, "plasma");
    window.click("Mine");
    window.until_shown("Preset Hearth");
    window.click("Preset Hearth");
    window.until("it open", |window| window.preset().name == "Hearth");
    choose(&mut window, "Hearth", "Rename");
    window.enter(" ");
    window.until_shown("needs a name");
    choose(&mut window, "Hearth", "Rename");
    window.enter("Forge");
    window.until("the new name", |window| window.preset().name == "Forge" && !window.0.state().work.is_edited());
    window.fill("decay value", "2");
    window.key(Modifiers::COMMAND, Key::S);
    window.until("it saved", |window| !window.0.state().work.is_edited());
    window.key(Modifiers::COMMAND, Key::G);
    let preset = window.preset().clone();
    drop(window);
    assert_eq!(
        (folder.names("data/demolab/presets"), folder.show("data/demolab/presets/a.json")),
        (vec!["a.json".into()], preset)
    );
    assert_eq!(folder.drafts().len(), 0);
}

#[test]
fn the_trash_gives_back_each_of_two_with_one_name_and_can_be_emptied() {
    let folder = Folder::new();
    folder.write("data/demolab/trash/presets/a.json", r#"{"effect": "plasma", "name": "Old"}"#);
    for (file, effect) in [("a", "fire"), ("b", "smoke")] {
        folder.write(
            &format!("data/demolab/presets/{file}.json"),
            format!(r#"{{"effect": "{effect}", "name": "Twin"}}"#),
        );
    }
    let mut window = Window::open(&folder, "fire");
    let count = |window: &Window, label: &str| window.0.query_all_by_label(label).count();
    window.click("Mine");
    for left in [1, 0] {
        choose(&mut window, "Twin", "Delete");
        window.until("one gone", |window| count(window, "Preset Twin") == left);
    }
    assert_eq!(count(&window, "Bring it back"), 2);
    window.click("Bring it back");
    window.click("Trash");
    window.until("two in the trash", |window| count(window, "Restore Twin") == 1 && window.shows("Restore Old"));
    window.click("Restore Twin");
    window.until("one in the trash", |window| !window.shows("Restore Twin"));
    window.click("Empty");
    window.click("Delete all 1 for good");
    window.until("an empty trash", |window| !window.shows("Restore Old"));
    assert_eq!(["presets", "trash/presets"].map(|name| folder.names(&format!("data/demolab/{name}")).len()), [2, 0]);
}

#[test]
fn what_cannot_be_moved_to_the_trash_can_be_deleted_for_good() {
    let folder = Folder::new();
    folder.write("data/demolab/trash", "no room for a folder");
    folder.write("data/demolab/presets/a.json", r#"{"effect": "fire", "name": "Large"}"#);
    let mut window = Window::open(&folder, "fire");
    window.click("Mine");
    choose(&mut window, "Large", "Delete");
    window.until_shown("Delete for good");
    window.click("Delete for good");
    window.until("room", |_| folder.names("data/demolab/presets").is_empty());
}
