//! The real window, on an X server of its own, driven by xdotool.

use std::thread::sleep;
use std::time::Duration;

use egui::{Key, Modifiers, Rect, pos2, vec2};

use crate::program::{Folder, Png, eventually, mean_gap};
use crate::screen::Desktop;
use crate::window::Window;

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn edits_show_survive_a_kill_and_save_as_a_preset_that_renders() {
    let desktop = Desktop::new();
    // The same window without a display tells where things are.
    let map = Window::open(&Folder::new(), "fire");
    let [slider, stop, color, picture] = ["decay", "Stop 1", "Stop colour", "Picture"].map(|name| map.rect(name));
    let middle = Rect::from_center_size(picture.center(), vec2(400.0, 40.0));

    let program = desktop.start("fire", "^Fire.-");
    desktop.until_seen("flames", middle, |rgb| rgb.chunks(3).any(|pixel| pixel[0] > 200));
    desktop.drag(slider.center(), slider.right_center());
    desktop.drag(stop.center(), stop.center());
    desktop.drag(color.center(), color.center());
    desktop.replace_text("#0000c8\n");
    let is_blue = |rgb: &[u8]| rgb.chunks(3).filter(|pixel| pixel == &[0, 0, 200]).count() > rgb.len() / 3 * 95 / 100;
    desktop.until_seen("low flames under a blue sky", middle, is_blue);
    eventually("a draft", || desktop.folder.drafts().iter().any(|draft| draft.contains("#0000c8")));
    drop(program);

    let _program = desktop.start("", r"^Fire.\*");
    desktop.until_seen("the work back", middle, is_blue);
    desktop.xdotool("key ctrl+s");
    desktop.until_seen("the prompt", middle, |rgb| !is_blue(rgb));
    desktop.replace_text("night\n");
    eventually("a file", || desktop.folder.names("").iter().any(|name| name == "night.json"));
    desktop.folder.ok("render night.json -o night.png");
    assert_eq!(Png::rgba(&desktop.folder.read("night.png")).pixels[..4], [0, 0, 200, 255]);
    assert_eq!(desktop.folder.show("night.json").to_value()["params"]["decay"], 6.0);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn broken_code_leaves_the_old_picture_moving_until_it_is_mended() {
    let desktop = Desktop::new();
    let mut map = Window::open(&Folder::new(), "smoke");
    map.key(Modifiers::NONE, Key::F2);
    let (picture, editor) = (map.rect("Picture").shrink(20.0), map.rect("Code editor"));
    let is_flat = |rgb: &[u8]| rgb.iter().all(|&level| level == rgb[0] && level > 40);

    let _program = desktop.start("smoke", "^Smoke");
    desktop.xdotool("key F2 sleep 0.5");
    desktop.replace_text("fn pixel(p: vec2f) -> f32 {\nreturn 0.6 + 0.3 * sin(time);\n}");
    desktop.until_seen("the code's flat grey", picture, is_flat);
    desktop.xdotool("key BackSpace");
    desktop.until_seen("an error in red", editor.expand2(vec2(0.0, 50.0)), |rgb| {
        rgb.chunks(3).any(|pixel| pixel == [255, 112, 112])
    });
    let broken = desktop.screenshot(picture);
    desktop.until_seen("the old picture moving", picture, |rgb| {
        is_flat(rgb) && is_flat(&broken) && mean_gap(rgb, &broken) > 20.0
    });
    desktop.replace_text("fn pixel(p: vec2f) -> f32 { return 1.0; }");
    desktop.until_seen("the mended code's white", picture, |rgb| rgb.iter().all(|&level| level == 255));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn the_player_fades_through_a_folder_and_leaves_by_a_key() {
    let desktop = Desktop::new();
    for color in ["blue", "red"] {
        desktop.folder.write(
            &format!("list/{color}.json"),
            format!(r#"{{"effect": "plasma", "palette": {{"colors": ["{color}"]}}}}"#),
        );
    }
    desktop.folder.write("list/broken.json", "{");
    let spot = Rect::from_min_size(pos2(300.0, 300.0), vec2(1.0, 1.0));
    let mut player = desktop.start("play list --each 3", "demolab.play");
    desktop.until_seen("blue", spot, |rgb| rgb == [0, 0, 255]);
    desktop.until_seen("a mix", spot, |rgb| rgb[0] > 30 && rgb[2] > 30);
    desktop.until_seen("red", spot, |rgb| rgb == [255, 0, 0]);
    desktop.xdotool("key Escape");
    assert!(player.0.wait().unwrap().success());
    assert!(String::from_utf8_lossy(&desktop.folder.read("log")).contains("broken.json"));

    desktop.xdotool("mousemove 200 200");
    let mut saver = desktop.start("play fire --screensaver", "demolab.play");
    desktop.xdotool("mousemove 201 200 sleep 1.5 mousemove 203 201");
    sleep(Duration::from_millis(500));
    assert!(saver.0.try_wait().unwrap().is_none(), "a nudge is not a movement");
    desktop.xdotool("mousemove 400 300");
    eventually("the screen saver ending", || saver.0.try_wait().unwrap().is_some());
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn fire_is_added_over_plasma_recoloured_and_saved_and_the_command_line_draws_the_same() {
    let (desktop, scratch) = (Desktop::new(), Folder::new());
    let preset = r#"{"effect": "plasma", "name": "Mine", "size": "640x360"}"#;
    [&desktop.folder, &scratch].into_iter().for_each(|folder| _ = folder.write("a.json", preset));
    let mut map = Window::open(&scratch, "a.json");
    let _program = desktop.start("a.json", "^Mine.-");
    // A restart and a step for each tick make the time known.
    for name in ["Add a layer", "Add Fire", "Palette gas", "Save", "Pause", "Restart"] {
        desktop.drag(map.rect(name).center(), map.rect(name).center());
        map.click(name);
    }
    desktop.xdotool("mousemove 640 22 key --repeat 30 --delay 30 period");
    desktop.until_titled("^Mine.-");
    assert_eq!(
        desktop.folder.show("a.json").layers(),
        desktop.folder.show("plasma --over fire --palette gas").layers()
    );
    let rendered = desktop.folder.ok("render a.json --at 0.5 --seconds 1 --fps 1 -o -");
    let rendered: Vec<_> = rendered.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    desktop.until_seen("the rendered frame", map.rect("Picture"), |rgb| rgb == rendered);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip, ImageMagick and a graphics driver"]
fn the_clipboard_gets_a_share_code_and_a_frame_with_straight_alpha() {
    let desktop = Desktop::new();
    desktop.folder.write("a.json", r##"{"effect": "blank", "size": "8x8", "palette": {"colors": ["#ff800040"]}}"##);
    let _program = desktop.start("a.json", "^Blank");
    let pasted =
        |kind: &str| desktop.command("xclip", &format!("-o -selection clipboard -t {kind}")).output().unwrap().stdout;
    eventually("a share code", || desktop.xdotool("key ctrl+l") && pasted("UTF8_STRING").starts_with(b"demolab:"));
    eventually("a frame", || desktop.xdotool("key c") && pasted("image/png").starts_with(b"\x89PNG"));
    assert_eq!(Png::rgba(&pasted("image/png")).pixels[..4], [255, 128, 0, 64]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn a_request_to_stop_keeps_the_last_letters_and_leaves_nothing_over() {
    let desktop = Desktop::new();
    let title = Window::open(&Folder::new(), "fire").rect("Text").center();
    let mut program = desktop.start("fire", "^Fire.-");
    desktop.drag(title, title);
    desktop.xdotool("type Last");
    desktop.until_titled(r"^Fire.\*");
    desktop.command("sh", "-c").arg(format!("sleep 0.2; kill -TERM {}", program.0.id())).status().unwrap();
    assert!(program.0.wait().unwrap().success());
    assert!(desktop.folder.drafts()[0].contains("Last") && desktop.folder.names("data/demolab/autosave").len() == 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn a_covered_player_goes_on() {
    let desktop = Desktop::new();
    let _player = desktop.start("play plasma lagoon ripple --window --each 1", "demolab.play");
    let _cover = desktop.start("fire", "^Fire.-");
    desktop.xdotool("sleep 1");
    for name in ["Lagoon", "Plasma", "Lagoon"] {
        eventually(name, || desktop.xdotool(&format!("search --name ^{name}.-.demolab.play")));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn the_player_plays_a_piece_for_its_length() {
    let desktop = Desktop::new();
    let flat = |color| format!(r#""effect": "blank", "palette": {{"colors": ["{color}"]}}"#);
    let layers = format!(r#"[{{{}}}, {{{}, "from": 3}}]"#, flat("blue"), flat("lime"));
    desktop.folder.write("a.json", format!(r#"{{"length": 5, "layers": {layers}}}"#));
    desktop.folder.write("b.json", format!(r#"{{"length": 600, {}}}"#, flat("red")));
    let _player = desktop.start("play a.json b.json --each 1", "demolab.play");
    let spot = Rect::from_min_size(pos2(300.0, 300.0), vec2(1.0, 1.0));
    desktop.until_seen("its last part", spot, |rgb| rgb == [0, 255, 0]);
    desktop.until_seen("the next piece", spot, |rgb| rgb == [255, 0, 0]);
}
