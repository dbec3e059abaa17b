//! A show in the real windows, with a named pipe for a MIDI device.

use std::fs::File;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use egui::{Pos2, Rect, pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::live::Sender;
use crate::program::{Folder, eventually};
use crate::screen::Desktop;
use crate::window::Window;

/// Red over blue, by the slider `opacity`.
const MIXER: &str = r#"{"name": "Mixer", "layers": [{"effect": "blank", "palette": {"colors": ["blue"]}},
    {"effect": "blank", "name": "red", "palette": {"colors": ["red"]}, "params": {"opacity": 0.2}}]}"#;

fn spot(at: Pos2) -> Rect {
    Rect::from_min_size(at, vec2(1.0, 1.0))
}

fn flat(color: &str) -> String {
    format!(r#"{{"name": "{color}", "effect": "blank", "palette": {{"colors": ["{color}"]}}}}"#)
}

/// Returns once the program has opened it.
#[track_caller]
fn plug_in(desktop: &Desktop) -> File {
    assert!(desktop.command("mkfifo", "midiC9D0").status().unwrap().success());
    let (path, mut pipe) = (desktop.folder.path("midiC9D0"), None);
    let flags = rustix::fs::OFlags::WRONLY | rustix::fs::OFlags::NONBLOCK | rustix::fs::OFlags::CLOEXEC;
    eventually("the device being opened", || {
        pipe = rustix::fs::open(&path, flags, rustix::fs::Mode::empty()).ok();
        pipe.is_some()
    });
    pipe.unwrap().into()
}

fn unplug(desktop: &Desktop, _: File) {
    std::fs::remove_file(desktop.folder.path("midiC9D0")).unwrap();
}

fn turn(device: &mut File, places: impl Iterator<Item = u8>) {
    device.write_all(&[0xb0].into_iter().chain(places.flat_map(|place| [21, place])).collect::<Vec<_>>()).unwrap();
}

fn learn(desktop: &Desktop, at: Pos2) {
    let menu = at + vec2(40.0, 18.0);
    assert!(desktop.xdotool(&format!("mousemove {:.0} {:.0} sleep 0.3 click 3 sleep 0.6", at.x, at.y)));
    desktop.drag(menu, menu);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn a_knob_and_a_pad_are_learnt_come_back_when_plugged_in_again_and_work_the_player_too() {
    let (desktop, scratch) = (Desktop::new(), Folder::new());
    [&desktop.folder, &scratch].into_iter().for_each(|folder| _ = folder.write("a.json", MIXER));
    let map = Window::open(&scratch, "a.json");
    let (picture, card) = (spot(map.rect("Picture").center()), &demolab::builtin::PRESETS[0].1.name);
    let program = desktop.start("a.json", "^Mixer.-");
    desktop.until_seen("the picture", picture, |rgb| rgb[0] == 51);
    learn(&desktop, map.0.get_by_role_and_label(egui::Role::Slider, "opacity").rect().center());
    let mut device = plug_in(&desktop);
    turn(&mut device, 100..102);
    desktop.until_seen("a small step from where the slider was", picture, |rgb| (52..70).contains(&rgb[0]));
    turn(&mut device, 102..128);
    desktop.until_seen("the end of the slider", picture, |rgb| rgb == [255, 0, 0]);
    desktop.xdotool("key ctrl+z key ctrl+z");
    desktop.until_seen("the turn undone", picture, |rgb| rgb[0] == 51);

    unplug(&desktop, device);
    learn(&desktop, map.rect(&format!("Preset {card}")).center());
    let mut device = plug_in(&desktop);
    device.write_all(&[0x99, 36, 100, 36, 0, 36, 100]).unwrap();
    desktop.until_titled(&format!("^{}.-", card.replace(' ', ".")));
    let kept = || std::fs::read_to_string(desktop.folder.path("data/demolab/preferences.json")).unwrap_or_default();
    eventually("the mappings being kept", || kept().contains(demolab::builtin::FIRST));
    drop(program);
    unplug(&desktop, device);

    let _player = desktop.start("play a.json --midi", "^Mixer");
    let mut device = plug_in(&desktop);
    turn(&mut device, (0..9).rev());
    desktop.until_seen("the other end", picture, |rgb| rgb == [0, 0, 255]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn the_player_moves_on_by_the_bars_of_a_midi_clock() {
    let desktop = Desktop::new();
    // At their own tempo, four bars would take longer than the test waits.
    ["blue", "red"]
        .into_iter()
        .for_each(|color| _ = desktop.folder.write(color, flat(color).replacen('{', r#"{"tempo": 20, "#, 1)));
    let _player = desktop.start("play blue red --bars 4 --fade 0 --midi", "^blue");
    let (mut device, started) = (plug_in(&desktop), Instant::now());
    std::thread::spawn(move || {
        (1..).try_for_each(|pulse| {
            sleep((Duration::from_millis(12) * pulse).saturating_sub(started.elapsed()));
            device.write_all(&[0xf8])
        })
    });
    desktop.until_seen("the next preset", spot(pos2(300.0, 300.0)), |rgb| rgb == [255, 0, 0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn the_output_runs_and_takes_osc_while_the_workbench_is_covered_or_gone_from_the_screen() {
    let (desktop, sender) = (Desktop::new(), Sender::new());
    desktop.folder.write(
        "a.json",
        MIXER.replace(r#""effect": "blank", "palette": {"colors": ["blue"]}"#, r#""effect": "plasma""#),
    );
    let _program = desktop.start(&format!("a.json --output --osc {}", sender.1), "^demolab.output");
    let corner = Rect::from_min_size(pos2(1240.0, 860.0), vec2(40.0, 40.0));
    for hiding in [
        "search --name ^demolab.output windowmove 0 0 windowsize 1280 900 windowraise",
        "search --name ^Mixer windowunmap",
    ] {
        assert!(desktop.xdotool(hiding));
        sender.send("red/opacity", 1.0);
        desktop.until_seen("red all over, with no notice", Rect::from_min_max(Pos2::ZERO, corner.max), |rgb| {
            rgb.chunks(3).all(|pixel| pixel == [255, 0, 0])
        });
        sender.send("red/opacity", 0.0);
        for _ in 0..3 {
            let before = desktop.screenshot(corner);
            desktop.until_seen("the plasma moving", corner, |rgb| rgb != before);
        }
    }
    desktop.until_titled("^demolab.output");
    desktop.xdotool("key b");
    desktop.until_seen("black", corner, |rgb| rgb.iter().all(|&level| level == 0));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics driver"]
fn the_player_obeys_keys_and_osc_pauses_and_follows_its_folder() {
    let (desktop, sender) = (Desktop::new(), Sender::new());
    ["blue", "lime", "red"]
        .into_iter()
        .for_each(|color| _ = desktop.folder.write(&format!("list/{color}.json"), flat(color)));
    let see = |color: [u8; 3]| desktop.until_seen(&format!("{color:?}"), spot(pos2(300.0, 300.0)), |rgb| rgb == color);
    let _player = desktop.start(&format!("play list --each 600 --fade 0 --osc {}", sender.1), "^blue");
    for (key, color) in [("Left", [255, 0, 0]), ("2", [0, 255, 0]), ("Right", [255, 0, 0])] {
        desktop.xdotool(&format!("key {key}"));
        see(color);
    }
    for (text, color) in [(flat("white"), [255; 3]), ("{".into(), [255; 3]), (flat("aqua"), [0, 255, 255])] {
        desktop.folder.write("list/red.json", text);
        sleep(Duration::from_secs(1));
        see(color);
    }
    desktop.folder.write("list/new.json", r#"{"effect": "plasma"}"#);
    eventually("the new file", || {
        sender.send("preset", "new");
        desktop.xdotool("search --name ^Plasma")
    });
    desktop.xdotool("key space");
    let area = Rect::from_min_size(pos2(300.0, 300.0), vec2(40.0, 40.0));
    eventually("a still picture", || {
        let before = desktop.screenshot(area);
        sleep(Duration::from_millis(700));
        before == desktop.screenshot(area)
    });
}
