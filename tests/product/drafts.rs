//! Nothing is lost in drafts. Each test is a way in which work could be.

use demolab::work::Opening;
use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent};
use egui_kittest::kittest::Queryable;

use crate::gallery::choose;
use crate::program::{Folder, eventually};
use crate::window::{USUAL_SIZE, Window};

const AUTOSAVES: &str = "data/demolab/autosave";

fn has_draft(folder: &Folder, words: &str) -> bool {
    folder.drafts().iter().any(|draft| draft.contains(words))
}

fn paste(window: &mut Window, text: String) {
    let piece = window.0.state().work.piece();
    window.send(Event::Paste(text));
    window.until("the pasted preset", |window| window.0.state().work.piece() != piece);
}

#[test]
fn work_comes_back_and_neither_another_preset_nor_another_window_destroys_it() {
    let folder = Folder::new();
    let mut first = Window::open(&folder, "fire");
    first.fill("decay value", "2");
    eventually("a draft", || folder.names("data/demolab").contains(&"latest.json".into()));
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
    assert_eq!((third.number("decay"), folder.drafts().len()), (4.0, 2));
    third.click("Drafts");
    third.until_shown("Options for Fire");
    third.click("Preset Fire");
    third.until("the other window's work", |window| window.number("decay") == 3.0);
}

#[test]
fn the_effects_that_were_tried_survive_undo_another_preset_and_a_restart() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.type_in("Text", "Mine");
    window.switch_to("Smoke");
    window.type_in("Text", "Haze");
    window.pick("Burning title");
    window.switch_to("Plasma");
    (0..2).for_each(|_| window.undo());
    window.switch_to("Fire");
    assert_eq!(window.layer().text(), "Mine");
    drop(window);
    let mut window = Window::open(&folder, "");
    window.switch_to("Smoke");
    assert_eq!((window.layer().text(), folder.drafts().len()), ("Haze", 1));
}

#[test]
fn code_comes_along_to_another_effect_until_that_has_code_of_its_own() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.key(Modifiers::NONE, Key::F2);
    for (effect, typed, expected) in [
        ("Fire", "// one", "// one"),
        ("Plasma", "", "// one"),
        ("Fire", "// two", "// two"),
        ("Plasma", "", "// two"),
        ("Plasma", "// three", "// three"),
        ("Fire", "", "// two"),
        ("Plasma", "", "// three"),
    ] {
        window.switch_to(effect);
        if !typed.is_empty() {
            window.type_in("Code editor", typed);
        }
        assert_eq!(window.layer().code_text(), Some(expected));
    }
}

#[test]
fn any_change_and_anything_pasted_leaves_one_draft_and_merely_looking_leaves_none() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    ["Smoke", "Plasma"].into_iter().for_each(|effect| window.switch_to(effect));
    window.pick("Fire");
    window.switch_to("Smoke");
    window.0.get_by_label("Seed value").scroll_to_me();
    window.0.run_steps(30);
    window.fill("Seed value", "77");
    let link = String::from_utf8(folder.ok("share plasma")).unwrap();
    (0..2).for_each(|_| paste(&mut window, link.clone()));
    assert!(!window.0.state().work.is_edited());
    window.pick("Burning title");
    window.fill("decay value", "2.25");
    (0..2).for_each(|_| window.undo());
    window.pick("Smoke");
    drop(window);
    assert!(
        [r#""seed":77"#, r#""is_only_copy":true"#, r#""decay":2.25"#].iter().all(|words| has_draft(&folder, words))
    );
    assert_eq!((folder.drafts().len(), Window::open(&folder, "").preset().name.as_str()), (3, "Smoke"));

    let times = || {
        folder
            .names(AUTOSAVES)
            .iter()
            .map(|name| folder.path(AUTOSAVES).join(name).metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let (before, mut window) = (times(), Window::open(&folder, ""));
    window.click("Drafts");
    for name in ["Plasma", "Burning title", "Plasma", "Smoke"] {
        window.until_shown(&format!("Preset {name}"));
        window.click(&format!("Preset {name}"));
        window.until(name, |window| window.preset().name == name);
    }
    drop(window);
    assert_eq!(times(), before);
}

#[test]
fn the_draft_of_work_on_any_screen_cannot_be_deleted_and_is_copied_as_it_is_now() {
    let folder = Folder::new();
    let (mut window, mut other) = (Window::open(&folder, "fire"), Window::open(&folder, "lagoon"));
    window.fill("decay value", "2");
    for (window, refusal) in [(&mut window, "work on screen"), (&mut other, "another window")] {
        window.click("Drafts");
        choose(window, "Fire", "Delete");
        window.until_shown(refusal);
    }
    window.click("Options for Fire");
    window.0.state_mut().work.document.preset.set("decay", "3").unwrap();
    window.click("Copy to Mine");
    window.until("a copy", |_| folder.names("data/demolab/presets").iter().any(|name| name.ends_with(".json")));
    assert_eq!(
        folder.show(&format!("data/demolab/presets/{}", folder.names("data/demolab/presets")[0])),
        *window.preset()
    );
    drop((other, window));
    assert_eq!(Window::open(&folder, "").number("decay"), 3.0);
}

#[test]
fn a_damaged_draft_is_set_aside_and_a_newer_one_is_left_alone() {
    let folder = Folder::new();
    folder.write(&format!("{AUTOSAVES}/a.json"), "{\"version\": 1, \"pre");
    folder.write(&format!("{AUTOSAVES}/b.json"), r#"{"version": 99, "scenes": []}"#);
    let mut window = Window::open(&folder, "");
    window.until_shown("could not be read");
    let [kept] = &folder.names("data/demolab/damaged")[..] else { panic!("not just one is set aside") };
    assert_eq!(folder.read(&format!("data/demolab/damaged/{kept}")), b"{\"version\": 1, \"pre");
    assert_eq!(folder.drafts(), [r#"{"version": 99, "scenes": []}"#]);
}

/// Returns whether the window held off.
fn ask_to_close(window: &mut Window) -> bool {
    window.0.input_mut().viewports.values_mut().for_each(|viewport| viewport.events.push(ViewportEvent::Close));
    window.0.step();
    window.0.output().viewport_output.values().any(|output| output.commands.contains(&ViewportCommand::CancelClose))
}

#[test]
fn a_failing_draft_is_reported_holds_off_closing_and_is_tried_again() {
    let folder = Folder::new();
    let obstacle = folder.write("data", "a file where the folder should be");
    let mut window = Window::open(&folder, "fire");
    window.fill("decay value", "2");
    assert!(ask_to_close(&mut window));
    window.until_shown("Close anyway");
    window.click("Stay");
    assert!(window.shows("cannot be kept") && !window.shows("Close anyway"));
    std::fs::remove_file(obstacle).unwrap();
    window.until("the news withdrawn", |window| !window.shows("cannot be kept"));
    assert!(!ask_to_close(&mut window) && Window::open(&folder, "").number("decay") == 2.0);
}

#[test]
fn closing_during_an_export_asks_and_leaves_no_partial_file() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    window.click("Export");
    window.fill("Seconds", "3600");
    window.click("Export .gif");
    window.choose_file(&folder.path("long.gif"));
    assert!(ask_to_close(&mut window));
    window.until_shown("An export is running");
    drop(window);
    assert_eq!(folder.names(""), ["data"]);
}

#[test]
fn being_told_to_stop_keeps_the_number_that_was_being_typed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.type_in("decay value", "2.5");
    window.0.state().terminator(&window.0.ctx)();
    window.0.step();
    drop(window);
    assert!(has_draft(&folder, r#""decay":2.5"#) && folder.names(AUTOSAVES).len() == 1);
}

#[test]
fn code_that_ended_the_last_start_is_held_back_until_it_is_edited() {
    let folder = Folder::new();
    folder
        .write(&format!("{AUTOSAVES}/a.json"), r#"{"version": 1, "preset": {"effect": "fire", "code": ["fn pixel"]}}"#);
    folder.write("data/demolab/starting-code", "");
    drop(Window::open(&folder, ""));
    let mut window = Window::open(&folder, "");
    assert_eq!((window.layer().code_text(), window.frame().preset.layers()[0].code_text()), (Some("fn pixel"), None));
    window.click("Code editor");
    window.send(Event::Text("(".into()));
    window.until("the edited code", |window| window.frame().preset.layers()[0].code_text().is_some());
    drop(window);
    assert!(Window::open(&folder, "").frame().preset.layers()[0].code_text().is_some());
}

#[test]
fn closing_before_restored_code_has_run_is_no_crash() {
    let folder = Folder::new();
    folder
        .write(&format!("{AUTOSAVES}/a.json"), r#"{"version": 1, "preset": {"effect": "fire", "code": ["fn pixel"]}}"#);
    drop(Window::start(&folder, None, USUAL_SIZE));
    assert!(Window::open(&folder, "").frame().preset.has_code());
}

#[test]
fn a_huge_name_from_version_1_is_kept_but_never_laid_out() {
    let folder = Folder::new();
    let huge = serde_json::json!({ "version": 1, "effect": "fire", "name": "W".repeat(3 << 20), "author": "W".repeat(1 << 20) });
    let preset = scene::Preset::from_json(&huge.to_string()).unwrap();
    let mut window = Window::start(&folder, Some(Ok(Opening::only_copy(preset.clone()))), USUAL_SIZE);
    window.click_at(egui::pos2(640.0, 22.0), Modifiers::NONE);
    window.until_shown("Author");
    window.click("Drafts");
    window.until_shown("Options for W");
    let longest = window.0.query_all_by(|_| true).filter_map(|node| node.value()).map(|text| text.len()).max();
    assert!(longest <= Some(1000) && *window.preset() == preset);
}
