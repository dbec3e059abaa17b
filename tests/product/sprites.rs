//! Sheets, their atlases, and presets with a length.

use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use crate::program::{Folder, Png, assert_refused};
use crate::window::Window;

/// The RGBA pixels of each frame that the atlas names, and of all the rest.
fn cut(sheet: &Png, atlas: &Value) -> (Vec<u8>, Vec<u8>) {
    let (mut frames, mut rest) = (Vec::new(), sheet.pixels.clone());
    assert_eq!(atlas["meta"]["size"], json!({ "w": sheet.info.width, "h": sheet.info.height }));
    for frame in atlas["frames"].as_array().unwrap() {
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| frame["frame"][key].as_u64().unwrap() as usize);
        for row in rest.chunks_mut(4 * sheet.info.width as usize).skip(y).take(h) {
            frames.extend(row[4 * x..][..4 * w].iter_mut().map(std::mem::take));
        }
    }
    (frames, rest)
}

#[test]
fn an_atlas_finds_every_frame_and_the_padding_is_clear() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("art")).unwrap();
    for preset in ["plasma", "plasma --over recolor", "pixel-torch", "fire-on-neon"] {
        let render = format!("render {preset} --size 21x13 --scale 2 --seconds 1 --frames 7");
        folder.ok(&format!("{render} --sheet 3 --padding 5 --atlas a.json -o art/a.png"));
        let (sheet, atlas): (_, Value) =
            (Png::rgba(&folder.read("art/a.png")), serde_json::from_slice(&folder.read("a.json")).unwrap());
        let (frames, rest) = cut(&sheet, &atlas);
        assert!(
            frames == folder.ok(&format!("{render} -o -")) && rest.chunks(4).all(|pixel| pixel[3] == 0),
            "{preset}"
        );
        let durations = atlas["frames"].as_array().unwrap().iter().map(|frame| frame["duration"].as_u64().unwrap());
        assert_eq!(
            (sheet.info.size(), &atlas["meta"]["image"], durations.sum()),
            ((136, 88), &json!("art/a.png"), 1000_u64)
        );
    }
    folder.write("mine.json", r#"{"effect": "fire"}"#);
    assert_refused(&folder.run("render mine.json --sheet 2 --atlas mine.json -o b.png"), 2, "is an input");
    assert_refused(&folder.run("render fire --sheet 2 --atlas none/b.json -o b.png"), 1, "none/b.json");
    std::fs::create_dir(folder.path("c.json")).unwrap();
    assert_refused(&folder.run("render fire --sheet 2 --atlas c.json -o b.png"), 1, "is a folder");
    let locked = folder.write("d.json", "{}");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();
    assert_refused(&folder.run("render fire --sheet 2 --atlas d.json -o b.png"), 1, "read-only");
    assert!(!folder.path("b.png").exists());
    assert_refused(&folder.run("render fire --frames 12 -o b.png"), 2, "add --sheet");
    assert!(!folder.path("b.png").exists());
}

#[test]
fn the_pixel_presets_have_few_colours_and_never_touch_their_edges() {
    let folder = Folder::new();
    for options in ["pixel-torch --at 1 --seconds 120", "pixel-torch --loop --seconds 1", "pixel-explosion --fps 60"] {
        let side = folder.show(options.split(' ').next().unwrap()).size.unwrap();
        let raw = folder.ok(&format!("render {options} -o -"));
        let is_edge = |at: usize| {
            [0, side.width() - 1].contains(&(at % side.width()))
                || [0, side.height() - 1].contains(&(at / side.width() % side.height()))
        };
        assert!(raw.chunks(4).enumerate().all(|(at, pixel)| pixel[3] == 0 || !is_edge(at)), "{options}");
        let colors: std::collections::HashSet<_> = raw.chunks(4).collect();
        assert!((6..=16).contains(&colors.len()), "{options}");
    }
}

#[test]
fn a_preset_with_a_length_exports_from_0_and_the_window_plays_it_over_and_over() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "burst", "size": "32x32", "length": 0.5}"#);
    assert!(folder.ok("render a.json -o -") == folder.ok("render burst --size 32x32 --at 0 --seconds 0.5 -o -"));
    let still = |what: &str| (folder.ok(&format!("render {what} --no-preset -o a.png")), folder.read("a.png")).1;
    assert!(still("a.json") == still("burst --size 32x32 --at 0.25"));
    folder.write("b.json", r#"{"effect": "burst", "length": 0}"#);
    assert_refused(&folder.run("show b.json"), 1, "\"length\" is 0.0");

    let (mut window, mut last) = (Window::open(&folder, "a.json"), 0);
    window.until("a second start", |window| {
        assert!(window.frame().tick < 30);
        std::mem::replace(&mut last, window.frame().tick) > window.frame().tick
    });
    window.click("32×32");
    window.fill("Length of the piece", "2 s");
    assert_eq!(window.preset().length, Some(2.0));
}

#[test]
fn the_dialog_shows_the_sheet_and_writes_what_the_command_line_does() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "pixel-explosion");
    ["Export", "GIF", "Sprite sheet", "Atlas for game engines"].into_iter().for_each(|name| window.click(name));
    [("Columns", "4"), ("Padding", "2"), ("Frames", "12")]
        .into_iter()
        .for_each(|(name, value)| window.fill(name, value));
    window.until_shown("Preview of the sheet");
    folder.write("b.atlas.json", "{}");
    for (name, news) in [("b.png", "in the way"), ("a.png", "Exported")] {
        window.click("Export .png");
        window.choose_file(&folder.path(name));
        window.until_shown(news);
    }
    let written = ["a.png", "a.atlas.json"].map(|name| folder.read(name));
    folder.ok("render pixel-explosion --frames 12 --sheet 4 --padding 2 --atlas a.json -o a.png");
    assert!(written == ["a.png", "a.json"].map(|name| folder.read(name)) && folder.read("b.atlas.json") == b"{}");
    window.pick("Plasma");
    window.click("Export");
    assert!(window.0.query_all_by_value("4.0 s").count() == 2);
}
