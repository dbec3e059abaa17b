//! Nothing is lost in files: saving, and files that change underneath.

use egui::{Key, Modifiers};

use crate::program::Folder;
use crate::window::Window;

fn save(window: &mut Window) {
    window.key(Modifiers::COMMAND, Key::S);
}

#[test]
fn save_writes_only_to_the_file_that_the_work_came_from() {
    let folder = Folder::new();
    let original = folder.ok("show embers");
    folder.write("a.json", &original);
    let mut window = Window::open(&folder, "a.json");
    save(&mut window);
    window.until_shown("Saved");
    assert!(folder.read("a.json") == original);

    window.click("Preset Smoke");
    save(&mut window);
    window.choose_file(&folder.path("a.json"));
    assert!(window.shows("That file exists") && folder.read("a.json") == original);
    window.fill("File path", folder.path("b").to_str().unwrap());
    window.until_shown("b.json");
    assert_eq!(folder.show("b.json").layers()[0].kind().name(), "smoke");

    window.undo();
    window.fill("decay value", "2");
    save(&mut window);
    window.until("it saved", |window| !window.0.state().work.is_edited());
    assert_eq!((&folder.show("a.json"), folder.show("b.json").layers()[0].kind().name()), (window.preset(), "smoke"));
}

#[test]
fn a_failed_save_says_so_and_leaves_the_old_file() {
    let folder = Folder::new();
    let path = folder.write("a.json", r#"{"effect": "fire"}"#);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let mut window = Window::open(&folder, "a.json");
    window.fill("decay value", "2");
    save(&mut window);
    window.until_shown("read-only");
    assert!(window.0.state().work.is_edited());
    assert_eq!(folder.read("a.json"), br#"{"effect": "fire"}"#);
}

#[test]
fn a_file_that_changes_reloads_or_asks() {
    let folder = Folder::new();
    let rename_over = |text: &str| std::fs::rename(folder.write("swap", text), folder.path("a.json")).unwrap();
    let with_decay = |decay| format!(r#"{{"effect": "fire", "params": {{"decay": {decay}}}}}"#);
    rename_over(&with_decay(1));
    let mut window = Window::open(&folder, "a.json");
    rename_over("{");
    window.until_shown("does not open");
    rename_over(&with_decay(2));
    window.until("a reload", |window| window.number("decay") == 2.0 && !window.shows("does not open"));

    window.fill("decay value", "3");
    rename_over(&with_decay(6));
    window.until_shown("Keep my edits");
    rename_over(&with_decay(2));
    window.until("the question withdrawn", |window| !window.shows("Keep my edits"));
    for (decay, answer, expected) in [(4, "Keep my edits", 3.0), (5, "Load the file", 5.0)] {
        rename_over(&with_decay(decay));
        window.until_shown(answer);
        window.click(answer);
        assert_eq!(window.number("decay"), expected);
    }
    window.undo();
    assert_eq!(window.number("decay"), 3.0);
}

#[test]
fn a_wgsl_file_is_followed_keeps_the_sliders_and_is_never_saved_over() {
    let folder = Folder::new();
    folder.write("a.wgsl", "override k = 1.0; // 0..4\r\nfn pixel");
    let mut window = Window::open(&folder, "a.wgsl");
    window.fill("code.k value", "3");
    folder.write("a.wgsl", "override k = 2.0; // 0..4\nfn pixel(");
    window.until("the new code", |window| window.layer().code_text().unwrap().ends_with('('));
    assert_eq!(window.number("code.k"), 3.0);
    save(&mut window);
    window.until_shown("File path");
}

#[test]
fn numbered_pictures_are_not_replaced_without_asking() {
    let folder = Folder::new();
    folder.write("f-0001.png", "old");
    let mut window = Window::open(&folder, "handheld-fire");
    for name in ["Export", "GIF", "Numbered PNGs", "Export .png"] {
        window.click(name);
    }
    window.choose_file(&folder.path("f-%04d.png"));
    assert!(window.shows("That file exists") && folder.read("f-0001.png") == b"old");
    window.click("Replace");
    window.until_shown("Exported");
    assert!(folder.read("f-0001.png") != b"old");
}

#[test]
fn a_palette_is_not_saved_over_the_works_own_file() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "fire"}"#);
    let mut window = Window::open(&folder, "a.json");
    window.click("File");
    window.click("Save as demolab palette .json");
    window.choose_file(&folder.path("a.json"));
    window.click("Replace");
    window.until_shown("own file");
    assert_eq!(folder.read("a.json"), br#"{"effect": "fire"}"#);
}
