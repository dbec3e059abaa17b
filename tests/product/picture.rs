//! The picture on screen is the preset's.

use demolab::work::Opening;
use effects::Size;
use egui::{Event, Key, Modifiers, TouchPhase};

use crate::program::{Folder, Png};
use crate::window::{USUAL_SIZE, Window};

fn assert_is_the_export(window: &mut Window, folder: &Folder) {
    window.until_drawn();
    folder.write("a.json", window.preset().to_json());
    folder.ok(&format!("render a.json --size {} --at 2.5 -o a.png", window.frame().size));
    assert!(Png::indices(&folder.read("a.png")).pixels == window.field().indices(), "{}", window.preset().name);
}

#[test]
fn while_paused_another_preset_effect_or_title_is_warmed_up_at_its_own_size() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "plasma");
    window.click("Pause");
    window.switch_to("Smoke");
    assert_is_the_export(&mut window, &folder);
    window.send(Event::Paste(String::from_utf8(folder.ok("share handheld-fire")).unwrap()));
    window.until_shown("Opened");
    assert_is_the_export(&mut window, &folder);
    assert_eq!(Some(window.frame().size), window.preset().size);
    for title in ["OLD", "NEW"] {
        window.type_in("Text", title);
        assert_is_the_export(&mut window, &folder);
    }
}

#[test]
fn the_exports_size_follows_the_preset_or_else_the_last_typed_and_the_picture_shows_it() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.click("Export");
    window.fill("Width", "200");
    let typed = Size::clamped(200, 360);
    window.until("the export's frame", |window| window.frame().size == typed);
    window.until_shown("about");
    window.key(Modifiers::NONE, Key::Escape);
    window.until("the window's frame", |window| window.frame().size != typed && !window.shows("Export .gif"));
    drop(window);
    let mut window = Window::open(&folder, "classic-fire");
    window.click("Export");
    assert!(window.shows(&window.preset().size.unwrap().to_string()));
    window.fill("Width", "100");
    window.click("Preset Smoke");
    assert!(window.shows("200x360"));
    drop(window);
    let mut window = Window::open(&folder, "fire");
    window.click("Export");
    assert!(window.shows("200x360"));
}

#[test]
fn the_dialog_offers_a_crawl_its_length_and_asks_before_giving_away_its_text() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "scroller", "size": "64x36", "params": {"text": "secret", "speed": 0.3}}"#);
    let mut window = Window::open(&folder, "a.json");
    window.click("Export");
    window.click("Seamless loop");
    window.until_shown("whole passes");
    let offer = egui_kittest::kittest::Queryable::get_by_label_contains(&window.0, "Make it").rect();
    window.click_at(offer.center(), Modifiers::NONE);
    for (name, carries) in [("a.gif", false), ("b.gif", true)] {
        if carries {
            window.click("Export");
            window.click("Include the preset, though it has text that may not all be in view");
        }
        window.until_shown("about");
        window.click("Export .gif");
        window.choose_file(&folder.path(name));
        window.until_shown(&format!("Exported {}", folder.path(name).display()));
        assert_eq!(folder.run(&format!("show {name}")).status.success(), carries);
    }
}

#[test]
fn a_canvas_that_needs_over_a_gigabyte_waits_for_an_answer_at_every_start() {
    let folder = Folder::new();
    let huge = scene::Preset::from_json(r#"{"effect": "smoke", "size": "8192x8192"}"#).unwrap();
    for opening in [Some(Ok(Opening::only_copy(huge))), None] {
        let mut window = Window::start(&folder, opening, USUAL_SIZE);
        window.0.input_mut().max_texture_side = Some(8192);
        window.until_shown("GB of memory");
        assert!(window.0.state().frame().is_none());
    }
    let mut window = Window::start(&folder, None, USUAL_SIZE);
    window.0.input_mut().max_texture_side = Some(8192);
    window.until_shown("Fit it to the window");
    window.click("Fit it to the window");
    window.until_drawn();
}

#[test]
fn a_cancelled_touch_lifts_the_brush() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"effect": "fire", "size": "160x100", "params": {"decay": 6, "speed": 2, "sparks": 0}}"#);
    let mut window = Window::open(&folder, "a.json");
    let is_alight = |window: &Window| window.field().rows().take(30).flatten().any(|&index| index > 0);
    let spot = window.rect("Picture").lerp_inside([0.5, 0.2]);
    window.touch(TouchPhase::Start, spot);
    window.until("fire under the finger", is_alight);
    window.touch(TouchPhase::Cancel, spot);
    window.until("it out", |window| !is_alight(window));
}

#[test]
#[ignore = "needs a graphics driver"]
fn slow_code_gets_a_message_and_does_not_hold_up_the_next_preset() {
    let folder = Folder::new();
    let sines = "v = sin(v + p.y);".repeat(60);
    folder.write(
        "a.wgsl",
        format!("fn pixel(p: vec2f) -> f32 {{ var v = p.x; for (var i = 0; i < 49000; i++) {{ {sines} }} return v; }}"),
    );
    let mut window = Window::open(&folder, "a.wgsl");
    window.until_shown("takes over 4 s");
    window.key(Modifiers::NONE, Key::F2);
    window.click("Restart");
    window.click("Preset Smoke");
    window.until_drawn();
}
