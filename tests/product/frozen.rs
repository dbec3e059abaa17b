//! Stored work from each released format still opens whole and draws what it drew.
//!
//! The files in `tests/frozen` never change. Each preset has its share code, and an exported picture
//! that is also its expected frame.

use demolab::input::Input;
use scene::Preset;
use serde_json::Value;

use crate::program::{Folder, Png, project, worst_gap};
use crate::window::Window;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/frozen/v1").join(name)).expect(name)
}

fn open(name: &str) -> Preset {
    Input::new(name, stored(name)).preset().unwrap().0
}

fn names(has_code: bool) -> Vec<String> {
    let files =
        project("tests/frozen/v1").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = files.filter_map(|file| file.strip_suffix(".png").map(String::from));
    let names: Vec<_> = names.filter(|name| open(&format!("{name}.json")).has_code() == has_code).collect();
    assert!(!names.is_empty());
    names
}

/// Later versions may add keys, but must keep all that was there.
fn keeps(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(old) => old.iter().all(|(key, old)| key == "version" || keeps(&new[key], old)),
        Value::Array(old) => new
            .as_array()
            .is_some_and(|new| new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))),
        _ => new == old,
    }
}

fn assert_draws_the_same(name: &str, tolerance: u8) {
    let folder = Folder::new();
    folder.write("a.json", stored(&format!("{name}.json")));
    folder.ok("render a.json --size 160x90 --at 5.5 -o a.png");
    let (new, old) = (Png::indices(&folder.read("a.png")), Png::indices(&stored(&format!("{name}.png"))));
    if name == "fire-title" {
        // Version 1 drew ribs into a title's flames. The letters and the bulk of the flames are what must stay.
        let bulk = |pixels: &[u8]| pixels.iter().map(|&index| f64::from(index)).sum::<f64>();
        let has_letters = new.pixels.iter().zip(&old.pixels).all(|(&new, &old)| old < 255 || new > 250);
        assert!(has_letters && (0.8..1.25).contains(&(bulk(&new.pixels) / bulk(&old.pixels))));
    } else {
        assert!(worst_gap(&new.pixels, &old.pixels) <= tolerance, "{name}");
    }
    // Colours go through the system's own powers and roots, which may round differently.
    assert!(
        worst_gap(&new.info.palette.unwrap(), &old.info.palette.unwrap()) <= 1 && new.info.trns == old.info.trns,
        "{name}"
    );
}

#[test]
fn presets_codes_and_pictures_open_whole() {
    for name in names(false).into_iter().chain(names(true)) {
        let original = serde_json::from_slice(&stored(&format!("{name}.json"))).unwrap();
        for ending in ["json", "txt", "png"] {
            assert!(keeps(&open(&format!("{name}.{ending}")).to_value(), &original), "{name}.{ending}");
        }
    }
    assert!(open("fire.gif") == open("fire.json") && open("fire.apng") == open("fire.json"));
}

#[test]
fn built_in_effects_draw_the_same_indices() {
    names(false).iter().for_each(|name| assert_draws_the_same(name, 0));
}

/// Each clip carries its preset, and `options.txt` has the rest of the command that made it.
#[test]
fn animations_loops_and_tall_canvases_draw_the_same() {
    for line in String::from_utf8(stored("clips/options.txt")).unwrap().lines() {
        let ((name, options), folder) = (line.split_once(' ').unwrap(), Folder::new());
        folder.write("old.apng", stored(&format!("clips/{name}.apng")));
        folder.ok(&format!("render old.apng {options} -o new.apng"));
        let [new, old] = ["new.apng", "old.apng"].map(|name| Png::indices(&folder.read(name)));
        // A cycling palette makes true colour, which may round differently from system to system.
        assert!(worst_gap(&new.pixels, &old.pixels) <= u8::from(old.info.palette.is_none()), "{name}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn code_draws_the_same_but_for_the_drivers_rounding() {
    names(true).iter().for_each(|name| assert_draws_the_same(name, 2));
}

#[test]
fn an_autosave_and_a_kept_palette_come_back() {
    let folder = Folder::new();
    folder.write("data/demolab/autosave/a.json", stored("autosave.data"));
    folder.write("data/demolab/palettes/a.json", stored("palette.data"));
    let mut window = Window::open(&folder, "");
    assert!(*window.preset() == open("fire.json") && window.0.state().work.is_edited());
    window.until_shown("Palette Kept");
    window.click("Palette Kept");
    assert_eq!(window.layer().palette.ramp, open("smoke.json").layers()[0].palette.ramp);
    assert_eq!(window.layer().palette.cycling.speed, 0.05);
}

#[test]
fn the_rest_of_a_data_folder_comes_through_and_merely_looking_changes_none_of_it() {
    let folder = Folder::new();
    let files = [
        ("autosave/a.json", stored("autosave.data")),
        ("presets/a.json", stored("smoke.json")),
        ("trash/presets/a.json", stored("plasma.json")),
        (
            "preferences.json",
            br#"{"export": {"format": "apng", "size": "96x54", "has_preset": false}, "site": ""}"#.into(),
        ),
    ];
    files.iter().for_each(|(name, bytes)| _ = folder.write(&format!("data/demolab/{name}"), bytes));
    let mut window = Window::open(&folder, "lagoon");
    window.click("Export");
    assert!(window.shows("Export .apng") && window.shows("96x54"));
    for (tab, name) in [("Drafts", "fire.json"), ("Mine", "smoke.json")] {
        window.click(tab);
        window.until_shown(&format!("Preset {}", open(name).name));
        window.click(&format!("Preset {}", open(name).name));
        window.until(name, |window| *window.preset() == open(name));
    }
    window.click("Trash");
    window.until_shown("Restore Plasma");
    drop(window);
    assert!(
        files.iter().all(|(name, bytes)| folder.read(&format!("data/demolab/{name}")) == *bytes)
            && folder.drafts().len() == 1
    );
}

fn stored_v2(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/frozen/v2").join(name)).expect(name)
}

fn assert_v2_draws_the_same(name: &str, tolerance: u8) {
    let (folder, old) = (Folder::new(), stored_v2(&format!("{name}.png")));
    folder.write("old.png", &old);
    folder.ok("render old.png --at 5.5 -o new.png");
    assert!(worst_gap(&Png::rgba(&folder.read("new.png")).pixels, &Png::rgba(&old).pixels) <= tolerance);
}

#[test]
fn a_version_2_stack_opens_whole_from_its_file_its_code_its_picture_and_its_draft() {
    let original = |name: &str| serde_json::from_slice(&stored_v2(&format!("{name}.json"))).unwrap();
    for (name, ending) in
        ["stack", "glsl"].into_iter().flat_map(|name| ["json", "txt", "png"].map(|ending| (name, ending)))
    {
        let (preset, _) = Input::new(ending, stored_v2(&format!("{name}.{ending}"))).preset().unwrap();
        assert!(keeps(&preset.to_value(), &original(name)), "{name}.{ending}");
    }
    assert_v2_draws_the_same("stack", 1);
    let folder = Folder::new();
    folder.write("data/demolab/autosave/a.json", stored_v2("autosave.data"));
    folder.write("data/demolab/pictures/ca13275916a7e050.json", stored_v2("ca13275916a7e050.data"));
    assert!(keeps(&Window::start(&folder, None, crate::window::USUAL_SIZE).preset().to_value(), &original("glsl")));
}

#[test]
#[ignore = "needs a graphics driver"]
fn version_2_glsl_draws_the_same_but_for_the_drivers_rounding() {
    assert_v2_draws_the_same("glsl", 2);
}
