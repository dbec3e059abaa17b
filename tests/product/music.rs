//! Tunes in the window and on the command line, with no speakers.

use std::f64::consts::TAU;

use egui::{Key, Modifiers};
use scene::{Period, Shape};

use crate::program::{Folder, assert_refused};
use crate::window::Window;

pub const RATE: u32 = 22_050;

pub fn wav(seconds: f64, sample: impl Fn(f64) -> f64) -> Vec<u8> {
    let count = (seconds * f64::from(RATE)) as u32;
    let [riff, wave, fmt, data] = [*b"RIFF", *b"WAVE", *b"fmt ", *b"data"].map(u32::from_le_bytes);
    // Each is two halves: format 3 and one channel, and 4 bytes a frame and 32 bits a sample.
    let (mono_floats, sizes) = (0x1_0003, 0x20_0004);
    let header = [riff, 36 + 4 * count, wave, fmt, 16, mono_floats, RATE, 4 * RATE, sizes, data, 4 * count];
    let samples = (0..count).map(|i| (sample(f64::from(i) / f64::from(RATE)) as f32).to_le_bytes());
    header.map(u32::to_le_bytes).into_iter().chain(samples).flatten().collect()
}

/// A kick at 140 beats a minute.
pub fn kicks(seconds: f64) -> Vec<u8> {
    let kick = |age: f64| 0.7 * (TAU * 60.0 * age).sin() * (-12.0 * age).exp();
    wav(seconds, |time| kick(time % (60.0 / 140.0)))
}

/// A grey that is as light as the bass is loud.
pub const METER: &str = r#"{"name": "Meter", "effect": "blank", "params": {"opacity": 0}, "size": "32x18",
    "palette": {"colors": ["white"]}, "motion": {"opacity": {"shape": "bass", "depth": 1, "release": 0.05}}}"#;

fn motion(window: &Window, name: &str) -> Option<scene::Motion> {
    window.layer().knob(window.layer().param(name).unwrap()).motion
}

fn with_tune(folder: &Folder, preset: &str, tune: Vec<u8>) -> Window {
    let mut window = Window::open(folder, preset);
    window.drop_file(folder.write("tune.wav", tune));
    window.until("the tune", |window| window.0.state().deck().tune().is_some_and(|loaded| loaded.is_whole));
    window.settle();
    window
}

fn tune_name(window: &Window) -> Option<String> {
    window.0.state().deck().tune().map(|loaded| loaded.name.clone())
}

#[test]
fn a_dropped_tune_moves_the_picture_and_is_no_part_of_the_preset() {
    let folder = Folder::new();
    let mut window = with_tune(&folder, "fire", kicks(8.0));
    assert_eq!(motion(&window, "fuel").map(|motion| motion.shape), Some(Shape::Bass));
    let fuel = |window: &Window| {
        window.frame().layers[0].moving.iter().find(|(name, _)| name == "fuel").map(|&(_, fuel)| fuel)
    };
    window.until("a kick", |window| fuel(window) > Some(1.2));
    window.until("a rest", |window| fuel(window).is_some_and(|fuel| fuel < 1.0));
    assert!(!window.preset().to_json().contains("tune"));

    window.undo();
    assert!(!window.0.state().work.is_edited());
    window.click("Move to the music");
    assert!(motion(&window, "fuel").is_some() && !window.shows("Move to the music"));
}

#[test]
fn the_tune_is_the_clock_through_stalls_pauses_steps_and_restarts() {
    let folder = Folder::new();
    folder.write("meter.json", METER);
    let mut window = with_tune(&folder, "meter.json", kicks(30.0));
    let exported = folder.ok("render meter.json --sound tune.wav --size 1x1 --at 0 --seconds 30 --fps 60 -o -");
    let is_in_step = |window: &mut Window| {
        window.until_drawn();
        let (frame, time) = (window.frame(), window.0.state().deck().time());
        assert!((frame.tick as f64 - time * 60.0).abs() <= 2.0, "{} at {time}", frame.tick);
        assert_eq!(frame.image.pixels()[0].a(), exported[4 * frame.tick as usize + 3]);
        frame.tick
    };
    std::thread::sleep(std::time::Duration::from_millis(1400));
    window.settle();
    window.click("Pause");
    let paused = is_in_step(&mut window);
    assert!(paused >= 84);
    window.click("Step");
    window.until("one more tick", |window| window.frame().tick == paused + 1);
    is_in_step(&mut window);
    window.click("Restart");
    window.until("the start", |window| window.frame().tick == 0);
    window.click("Play");
    window.until("it to go on", |window| (10..paused).contains(&window.frame().tick));
}

#[test]
fn the_picture_starts_again_with_the_tune_or_after_its_own_length() {
    let folder = Folder::new();
    folder.write("short.json", r#"{"effect": "spectrum", "length": 0.5}"#);
    for (preset, seconds) in [("spectrum", 0.5), ("short.json", 0.2), ("short.json", 9.0)] {
        let (mut window, mut last) = (with_tune(&folder, preset, kicks(seconds)), 0);
        for _ in 0..2 {
            window.until("a round", |window| std::mem::replace(&mut last, window.frame().tick) > last.max(15));
            assert!(last <= 31);
        }
    }
}

#[test]
fn any_slider_can_follow_a_signal_or_swing_in_beats() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Motion of wind");
    window.click("Unit of the period of wind");
    assert_eq!(motion(&window, "wind").unwrap().period, Period::Beats(8.0));
    window.click("Sine");
    window.click("Treble");
    window.fill("Depth of wind", "-0.5");
    window.fill("Release of wind", "1.5");
    let json = window.preset().to_value()["motion"]["wind"].to_string();
    assert_eq!(json, r#"{"shape":"treble","depth":-0.5,"release":1.5}"#);
}

#[test]
fn the_tempo_is_found_halved_doubled_typed_and_tapped() {
    let folder = Folder::new();
    let mut window = with_tune(&folder, "spectrum", kicks(12.0));
    let tempo = |window: &Window| window.preset().tempo.map(f64::round);
    window.click("Music");
    window.click("Halve the tempo");
    assert_eq!(tempo(&window), Some(70.0));
    window.until("slower beats", |window| (window.frame().tempo - 70.0).abs() < 2.0);
    window.click("Double the tempo");
    assert_eq!(tempo(&window), Some(140.0));
    window.fill("Tempo value", "99");
    assert_eq!(tempo(&window), Some(99.0));
    window.click("Reset tempo");
    assert_eq!(tempo(&window), None);
    for _ in 0..4 {
        let next = window.0.ctx.time() + 0.39;
        window.key(Modifiers::NONE, Key::T);
        while window.0.ctx.time() < next {
            window.0.step();
        }
    }
    assert_eq!(tempo(&window), Some(150.0));
}

#[test]
fn a_tune_comes_back_with_its_work_and_so_does_the_volume() {
    let folder = Folder::new();
    folder.write("meter.json", METER);
    let mut window = with_tune(&folder, "meter.json", kicks(2.0));
    window.click("Music");
    window.click("Volume");
    window.click("Mute");
    window.click("Music");
    window.pick("Smoke");
    assert_eq!(tune_name(&window).as_deref(), Some("tune.wav"), "it plays on while the gallery is browsed");
    window.drop_file(folder.write("other.wav", kicks(1.0)));
    window.until_shown("now move to the music");
    window.until("a draft", |_| !folder.drafts().is_empty());
    window.settle();
    drop(window);

    let mut window = Window::open(&folder, "");
    window.until("the draft's tune", |window| tune_name(window).as_deref() == Some("other.wav"));
    let volume = window.0.state().deck().volume;
    assert!(volume.is_muted && (volume.level - 0.5).abs() < 0.02);
    window.drop_file(folder.path("meter.json"));
    window.until("the file's tune", |window| tune_name(window).as_deref() == Some("tune.wav"));
    window.click("Music");
    window.click("Remove the tune");
    drop(window);
    let mut window = Window::open(&folder, "meter.json");
    window.settle();
    assert!(tune_name(&window).is_none() && !window.0.state().deck().is_waiting());
}

#[test]
fn a_broken_tune_is_named_and_the_last_one_plays_on() {
    let folder = Folder::new();
    let mut window = with_tune(&folder, "spectrum", kicks(2.0));
    for (name, bytes, cause) in [
        ("page.mp3", &b"<html>"[..], "this is not sound"),
        ("half.wav", &kicks(4.0)[..99_000], "the tune is damaged or cut off"),
    ] {
        window.drop_file(folder.write(name, bytes));
        window.until_shown(&format!("{name}: {cause}"));
        assert_eq!(tune_name(&window).as_deref(), Some("tune.wav"));
        assert_refused(&folder.run(&format!("render fire --sound {name} -o a.png")), 1, &format!("{name}: {cause}"));
    }
    assert_refused(&folder.run("play --sound page.mp3"), 1, "page.mp3: this is not sound");
    assert_refused(&folder.run("show tune.wav"), 1, "use --sound");
    folder.write("tune.mp4", kicks(1.0));
    assert_refused(&folder.run("render fire --sound tune.mp4 -o tune.mp4"), 2, "is an input");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_carries_its_part_of_the_tune_in_step_and_by_default_all_of_it() {
    let folder = Folder::new();
    folder.write("meter.json", METER);
    folder.write("tune.wav", wav(3.0, |time| if time < 2.0 { 0.0 } else { 0.5 * (TAU * 100.0 * time).sin() }));
    let decoded = |options: &str| {
        folder.command("ffmpeg").args(format!("-v error -i {options} -").split(' ')).output().unwrap().stdout
    };
    for (name, options, note, length) in
        [("a.mp4", "", 2.0, 3.0), ("a.webm", "--at 1.5", 0.5, 1.5), ("b.mp4", "--at 1 --seconds 4", 1.0, 4.0)]
    {
        folder.ok(&format!("render meter.json --sound tune.wav --fps 60 {options} -o {name}"));
        let samples = decoded(&format!("{name} -ac 1 -ar 8000 -f u8"));
        let heard = samples.iter().position(|sample| sample.abs_diff(128) > 12).unwrap() as f64 / 8000.0;
        assert!(
            (heard - note).abs() < 0.005 && (samples.len() as f64 / 8000.0 - length).abs() < 0.05,
            "{name}: {heard}"
        );
        if name.ends_with("mp4") {
            let greys = decoded(&format!("{name} -s 1x1 -pix_fmt gray -f rawvideo"));
            assert!(
                (greys.iter().position(|&grey| grey > 100).unwrap() as f64 - 60.0 * note).abs() <= 1.0,
                "{greys:?}"
            );
            assert_eq!(greys.len() as f64, 60.0 * length);
        }
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn code_hears_the_signals_and_the_spectrum() {
    let folder = Folder::new();
    folder.write("tune.wav", wav(2.0, |time| 0.5 * (TAU * 100.0 * time).sin()));
    let code = "fn pixel(p: vec2f) -> f32 { return array(level, bass, mid, treble, spectrum(0.16), spectrum(9.0))[u32(p.x + 3.0)]; }";
    folder.write("a.wgsl", code);
    let row = |options: &str| -> Vec<_> {
        folder
            .ok(&format!("render a.wgsl --size 6x1 --at 1 --seconds 1 --fps 1 {options} -o -"))
            .chunks(4)
            .map(|pixel| pixel[0] / 200)
            .collect()
    };
    assert_eq!((row("--sound tune.wav"), row("")), (vec![1, 1, 0, 0, 1, 0], vec![0; 6]));
    folder.write("a.wgsl", "const bass = 0.0; fn pixel(p: vec2f) -> f32 { let mid = beat; return mid + bass; }");
    assert_eq!(row(""), [1; 6]);
}
