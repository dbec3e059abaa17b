//! Playing to an audience: switching, holding, and OSC.

use std::net::UdpSocket;

use egui::{Event, Key, Modifiers, PointerButton};
use rosc::{OscMessage, OscPacket, OscType};

use crate::program::{Folder, assert_refused};
use crate::window::Window;

/// Sends to a port on loopback that was free a moment ago.
pub struct Sender(pub UdpSocket, pub u16);

impl Sender {
    pub fn new() -> Self {
        let [own, other] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        Self(own, other.local_addr().unwrap().port())
    }

    pub fn send_bytes(&self, packet: &[u8]) {
        self.0.send_to(packet, ("127.0.0.1", self.1)).unwrap();
    }

    pub fn send(&self, path: &str, value: impl Into<OscType>) {
        let message = OscMessage { addr: format!("/demolab/{path}"), args: vec![value.into()] };
        self.send_bytes(&rosc::encoder::encode(&OscPacket::Message(message)).unwrap());
    }
}

fn listening(folder: &Folder, preset: &str) -> (Window, Sender) {
    let (mut window, sender) = (Window::open(folder, preset), Sender::new());
    window.click("Live");
    window.fill("OSC port", &sender.1.to_string());
    assert!(window.shows(&format!("on 127.0.0.1:{}", sender.1)));
    (window, sender)
}

/// The names of the presets that an audience sees.
fn seen(window: &Window) -> Vec<String> {
    window.0.state().mix(window.0.ctx.time()).iter().map(|(frame, _)| frame.preset.name.clone()).collect()
}

fn small_window(folder: &Folder) -> Window {
    folder.write("a.json", r#"{"effect": "plasma", "name": "First", "size": "64x36"}"#);
    Window::open(folder, "a.json")
}

#[test]
fn osc_moves_sliders_as_one_step_sets_a_title_and_picks_only_from_the_gallery() {
    let folder = Folder::new();
    let (mut window, sender) = listening(&folder, "fire");
    let before = window.preset().clone();
    [b"junk".to_vec(), vec![b'/'; 9000]].iter().for_each(|junk| sender.send_bytes(junk));
    sender.send("fire/fuel", 0.3_f32);
    sender.send("decay", 9999);
    sender.send("fire/text", "LIVE");
    window.until("the title", |window| window.layer().text() == "LIVE");
    assert_eq!([window.number("fuel"), window.number("decay")], [0.3, 6.0]);
    window.undo();
    assert_eq!(*window.preset(), before);

    let file = folder.write("a.json", r#"{"effect": "smoke"}"#).display().to_string();
    let code = String::from_utf8(folder.ok("share smoke")).unwrap();
    for (path, text, answer) in [
        ("preset", &*file, "The gallery has no"),
        ("fire/code", "fn pixel(p: vec2f) -> f32 { return 1.0; }", "no parameter \"code\""),
        ("preset", &code, "The gallery has no"),
        ("fire/image", &file, "no parameter \"image\""),
    ] {
        sender.send(path, text);
        window.until_shown(answer);
    }
    assert_eq!(*window.preset(), before);
    sender.send("preset", "OIL SLICK");
    sender.send("tile", 0.77);
    window.until("the preset, and then its slider", |window| {
        window.preset().name == "Oil slick" && window.number("tile") == 0.77
    });
}

#[test]
fn the_timeline_records_what_comes_from_outside_and_keys_are_otherwise_left_alone() {
    let folder = Folder::new();
    let (mut window, sender) = listening(&folder, "fire");
    window.key(Modifiers::NONE, Key::L);
    window.click("Record");
    let knob = |window: &Window| window.layer().knob(window.layer().param("decay").unwrap());
    for value in [1.0, 5.0] {
        sender.send("decay", value);
        window.until("the message", |window| knob(window).keys.iter().any(|key| key.value == value));
        let tick = window.frame().tick;
        window.until("a moment", |window| window.frame().tick > tick + 10);
    }
    window.click("Record");
    let recorded = knob(&window);
    sender.send("decay", 2.0);
    window.until_shown("follows its keys");
    assert!(knob(&window) == recorded && !window.shows("Play"));
}

#[test]
fn in_full_screen_the_next_preset_waits_for_the_bar_and_then_fades_in() {
    let folder = Folder::new();
    let mut window = small_window(&folder);
    ["Live", "On the bar"].into_iter().for_each(|name| window.click(name));
    window.fill("Search presets", "plasma");
    window.key(Modifiers::NONE, Key::F);
    window.key(Modifiers::NONE, Key::Num2);
    let (next, mut beats) = (window.preset().name.clone(), 0.0);
    window.until("both at once", |window| {
        let mix = window.0.state().mix(window.0.ctx.time());
        beats = mix[0].0.beats;
        assert!(mix[0].0.preset.name == "First" && mix.iter().all(|(frame, _)| frame.is_ready));
        mix.len() == 2
    });
    assert!(beats % 4.0 < 1.0, "{beats}");
    window.until("the next alone", |window| seen(window) == [&*next]);
    window.key(Modifiers::NONE, Key::ArrowRight);
    assert_ne!(window.preset().name, next);
    window.key(Modifiers::NONE, Key::ArrowLeft);
    assert_eq!(window.preset().name, next);
}

#[test]
fn a_held_output_plays_on_untouched_until_it_is_let_go() {
    let folder = Folder::new();
    let mut window = small_window(&folder);
    [Key::F3, Key::H].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    let held = |window: &Window| {
        window.0.state().mix(window.0.ctx.time()).first().map(|(frame, _)| (frame.tick, frame.preset.clone()))
    };
    let (tick, preset) = held(&window).unwrap();
    window.key(Modifiers::NONE, Key::X);
    window.pick("Lagoon");
    window.key(Modifiers::NONE, Key::Space);
    window.until_drawn();
    window.until("the held picture moving on", |window| held(window).unwrap().0 > tick + 100);
    assert!(held(&window).unwrap().1 == preset && seen(&window) == ["First"] && window.shows("The output is held"));
    window.key(Modifiers::NONE, Key::B);
    assert_eq!(held(&window), None);
    [Key::B, Key::H].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    window.until("the next", |window| seen(window) == ["Lagoon"]);
    assert!(window.shows("Pause"));
}

#[test]
fn a_right_click_offers_to_learn_and_escape_gives_that_up() {
    let mut window = Window::open(&Folder::new(), "fire");
    let (pos, before) = (window.rect("decay").center(), window.preset().clone());
    window.0.hover_at(pos);
    for pressed in [true, false] {
        window.send(Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.click("Learn a MIDI knob");
    assert!(window.shows("Turn a knob") && *window.preset() == before);
    window.key(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Turn a knob"));
}

#[test]
fn a_port_that_cannot_be_had_is_refused_before_a_window_opens() {
    let (folder, sender) = (Folder::new(), Sender::new());
    assert_refused(&folder.run("play --osc 70000"), 2, "such as 9000");
    assert_refused(&folder.run(&format!("--osc {}", sender.0.local_addr().unwrap())), 1, "cannot listen for OSC");
}

#[test]
fn messages_without_end_neither_join_what_is_typed_into_one_step_nor_lose_it_after_an_undo() {
    let folder = Folder::new();
    let (mut window, sender) = listening(&folder, "fire");
    let mut sent = 0;
    let mut stream = |window: &mut Window, count| {
        for _ in 0..count {
            sent += 1;
            let value = 1.0 + f64::from(sent) / 1000.0;
            sender.send("decay", value);
            window.until("the message", |window| window.number("decay") == value);
        }
    };
    window.click("Text");
    for word in ["ONE", " TWO"] {
        window.send(Event::Text(word.into()));
        stream(&mut window, 60);
    }
    let mut texts = Vec::new();
    for key in [Key::Z, Key::Z, Key::Y, Key::Y] {
        window.key(Modifiers::COMMAND, key);
        stream(&mut window, 3);
        texts.push(window.layer().text().to_owned());
    }
    assert_eq!(texts, ["ONE TWO", "ONE", "ONE TWO", "ONE TWO"]);
}

#[test]
fn a_piece_that_is_shorter_than_a_bar_gives_way_all_the_same() {
    let mut window = Window::open(&Folder::new(), "pixel-explosion");
    ["Live", "On the bar", "Open the output"].into_iter().for_each(|name| window.click(name));
    window.pick("Lagoon");
    window.until("the next", |window| seen(window) == ["Lagoon"]);
}
