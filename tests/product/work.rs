//! Nothing is lost: saving, autosaves, and files that change underneath.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::program::{Folder, eventually};
use crate::window::Window;

const AUTOSAVES: &str = "data/demolab/autosave";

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
    assert!(window.shows("Saved") && folder.read("a.json") == original);

    window.click("Preset Smoke");
    save(&mut window);
    window.choose_file(&folder.path("a.json"));
    assert!(window.shows("That file exists") && folder.read("a.json") == original);
    window.fill("File path", folder.path("b").to_str().unwrap());
    assert_eq!(folder.show("b.json").effect.name, "smoke");

    window.key(Modifiers::COMMAND, Key::Z);
    window.fill("decay value", "2");
    save(&mut window);
    assert_eq!((&folder.show("a.json"), folder.show("b.json").effect.name), (window.preset(), "smoke"));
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
    assert!(window.shows("read-only") && window.0.state().document.is_edited());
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
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.number("decay"), 3.0);
}

#[test]
fn a_wgsl_file_is_followed_keeps_the_sliders_and_is_never_saved_over() {
    let folder = Folder::new();
    folder.write("a.wgsl", "override k = 1.0; // 0..4\r\nfn pixel");
    let mut window = Window::open(&folder, "a.wgsl");
    window.fill("code.k value", "3");
    folder.write("a.wgsl", "override k = 2.0; // 0..4\nfn pixel(");
    window.until("the new code", |window| window.preset().code().unwrap().ends_with('('));
    assert_eq!(window.number("code.k"), 3.0);
    save(&mut window);
    window.until_shown("File path");
}

#[test]
fn work_comes_back_and_neither_another_preset_nor_another_window_destroys_it() {
    let folder = Folder::new();
    let mut first = Window::open(&folder, "");
    first.fill("decay value", "2");
    eventually("an autosave", || folder.names(AUTOSAVES).iter().any(|name| name.ends_with(".json")));
    let mut second = Window::open(&folder, "");
    assert_eq!(second.number("decay"), 2.0);
    second.fill("decay value", "3");
    second.click("Preset Smoke");
    second.click("Preset Plasma");
    drop(second);
    first.fill("decay value", "4");
    drop(first);
    drop(Window::open(&folder, "lagoon"));

    let mut third = Window::open(&folder, "");
    assert_eq!(third.number("decay"), 4.0);
    third.click("Drafts");
    third.until_shown("Options for Fire");
    assert!(!third.shows("Preset Smoke"));
    third.click("Preset Fire");
    assert_eq!(third.number("decay"), 3.0);
}

#[test]
fn a_damaged_autosave_is_set_aside() {
    let folder = Folder::new();
    folder.write(&format!("{AUTOSAVES}/a.json"), "{\"version\": 1, \"pre");
    let mut window = Window::open(&folder, "");
    window.until_shown("could not be read");
    let kept = folder.names("data/demolab/damaged");
    assert_eq!(folder.read(&format!("data/demolab/damaged/{}", kept[0])), b"{\"version\": 1, \"pre");
}

#[test]
fn undo_another_effect_and_a_gallery_click_all_leave_drafts_whole() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Preset Burning title");
    window.fill("decay value", "2.25");
    (0..2).for_each(|_| window.key(Modifiers::COMMAND, Key::Z));
    window.fill("decay value", "3.25");
    for effect in ["Plasma", "Smoke"] {
        window.0.get_by_role_and_label(egui::Role::Button, effect).click();
        window.0.run_steps(2);
    }
    window.key(Modifiers::NONE, Key::F2);
    window.send(Event::Paste(String::from_utf8(folder.ok("share smoke --set rise=0.25")).unwrap()));
    window.key(Modifiers::COMMAND, Key::N);
    drop(window);
    let drafts: Vec<_> = folder
        .names(AUTOSAVES)
        .iter()
        .map(|name| String::from_utf8(folder.read(&format!("{AUTOSAVES}/{name}"))).unwrap())
        .collect();
    for kept in [r#""decay":2.25"#, r#""decay":3.25"#, r#""rise":0.25"#] {
        assert!(drafts.iter().any(|draft| draft.contains(kept)), "{kept}");
    }
    assert_eq!(drafts.len(), 4, "those three, and the present work");
}

#[test]
fn a_failing_autosave_is_reported_and_tried_again() {
    let folder = Folder::new();
    let obstacle = folder.write("data", "a file where the folder should be");
    let mut window = Window::open(&folder, "");
    window.fill("decay value", "2");
    window.until_shown("cannot be kept");
    std::fs::remove_file(obstacle).unwrap();
    window.until("the news withdrawn", |window| !window.shows("cannot be kept"));
    assert_eq!(Window::open(&folder, "").number("decay"), 2.0);
}

#[test]
fn numbered_pictures_are_not_replaced_without_asking() {
    let folder = Folder::new();
    folder.write("f-0007.png", "old");
    assert!(export::is_taken(&folder.path("f-%04d.png")) && !export::is_taken(&folder.path("f-%03d.png")));
}

#[test]
fn code_that_ended_the_last_start_is_held_back_until_it_is_edited() {
    let folder = Folder::new();
    folder
        .write(&format!("{AUTOSAVES}/a.json"), r#"{"version": 1, "preset": {"effect": "fire", "code": ["fn pixel"]}}"#);
    folder.write("data/demolab/starting-code", "");
    drop(Window::open(&folder, ""));
    let mut window = Window::open(&folder, "");
    assert_eq!((window.preset().code(), window.frame().preset.code()), (Some("fn pixel"), None));
    window.click("Code editor");
    window.send(Event::Text("(".into()));
    window.until("the edited code", |window| window.frame().preset.code().is_some());
    drop(window);
    assert!(Window::open(&folder, "").frame().preset.code().is_some());
}
