//! The timeline's gestures.

use effects::ticks;
use egui::{Event, Key, Modifiers, Pos2, Role, pos2, vec2};
use egui_kittest::kittest::Queryable;
use scene::{Alpha, Ease};

use crate::program::Folder;
use crate::window::Window;

const PIECE: &str = r#"{"length": 8, "size": "48x27", "layers": [
    {"effect": "fire", "from": 1, "to": 5, "keys": {"decay": [{"at": 2, "value": 1}, {"at": 4, "value": 3}]}},
    {"effect": "glow"}]}"#;

fn paused(folder: &Folder, preset: &str) -> Window {
    folder.write("piece.json", preset);
    let mut window = Window::open(folder, "piece.json");
    window.click("Pause");
    window
}

impl Window {
    /// On the ruler, while all of the piece is in view.
    fn at_time(&self, time: f32) -> Pos2 {
        let ruler = self.rect("Ruler");
        pos2(ruler.left() + ruler.width() * time / self.preset().length.unwrap_or(30.0) as f32, ruler.center().y)
    }

    fn seconds_wide(&self, seconds: f32) -> egui::Vec2 {
        self.at_time(seconds) - self.at_time(0.0)
    }

    fn until_at(&mut self, tick: u64) {
        self.until_drawn();
        self.until("the playhead", |window| window.frame().tick == tick && window.frame().is_ready);
    }

    fn scrub_to(&mut self, time: f32) {
        self.click_at(self.at_time(time) + vec2(2.0, 0.0), Modifiers::NONE);
        self.until_at(ticks(time.into()));
    }

    fn keys(&self, name: &str) -> Vec<(f64, f64)> {
        self.layer().knob(self.layer().param(name).unwrap()).keys.iter().map(|key| (key.at, key.value)).collect()
    }

    fn span(&self) -> (f64, Option<f64>, f64) {
        (self.layer().span.from, self.layer().span.to, self.layer().span.fade)
    }
}

#[test]
fn it_stays_out_of_the_way_until_a_key_makes_a_piece() {
    let folder = Folder::new();
    let mut window = paused(&folder, r#"{"effect": "fire", "size": "48x27"}"#);
    assert!(window.shows("Gradient") && !window.shows("Key decay") && !window.shows("Ruler"));
    window.click("Timeline");
    window.scrub_to(3.0);
    window.click("Key decay");
    assert_eq!((window.keys("decay"), window.preset().length), (vec![(3.0, 1.4)], Some(30.0)));
    window.scrub_to(6.0);
    window.fill("decay value", "4");
    assert_eq!(window.keys("decay"), [(3.0, 1.4), (6.0, 4.0)]);
    window.click("Key decay");
    assert_eq!(window.keys("decay"), [(3.0, 1.4)]);
    (0..3).for_each(|_| window.undo());
    assert!(!window.preset().is_timed() && window.preset().length.is_none());
}

#[test]
fn scrubbing_and_editing_end_on_the_exports_frame() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    window.drag_from(window.at_time(4.5), window.seconds_wide(-1.0));
    window.fill("turbulence value", "0.9");
    window.until_at(ticks(3.5));
    folder.write("edited.json", window.preset().to_json());
    let export = folder.ok("render edited.json --at 3.5 --frames 1 -o -");
    let shown = window.frame().picture().to_rgba(Alpha::Straight);
    assert!(crate::program::worst_gap(shown.as_flattened(), &export) == 0 && export.contains(&252));
}

#[test]
fn a_bar_is_moved_trimmed_and_faded_on_the_beat() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    window.drag("Bar of fire", window.seconds_wide(1.03));
    assert_eq!((window.span(), window.keys("decay")), ((2.0, Some(6.0), 0.0), vec![(3.0, 1.0), (5.0, 3.0)]));
    window.drag("Start of fire", window.seconds_wide(-1.5));
    window.drag("End of fire", window.seconds_wide(3.0));
    assert_eq!(window.span(), (0.5, None, 0.0));
    window.drag("Fade of fire", window.seconds_wide(1.0));
    window.fill("The layer goes at", "7");
    assert_eq!(window.span(), (0.5, Some(7.0), 1.0));
    window.click("Snap to beats");
    window.drag("End of fire", window.seconds_wide(-0.45));
    assert_eq!(window.span().1, Some(6.55));
    (0..6).for_each(|_| window.undo());
    assert!(!window.0.state().work.is_edited());
    window.click("Lane glow");
    assert!(window.shows("Fade of glow") && !window.shows("Curve of decay"));
}

#[test]
fn a_layer_that_goes_before_the_first_tick_has_a_bar_of_no_length() {
    let folder = Folder::new();
    let window = paused(&folder, r#"{"effect": "fire", "length": 8, "size": "48x27", "to": 0.001}"#);
    assert_eq!(window.rect("Start of fire"), window.rect("End of fire"));
}

#[test]
fn keys_are_selected_dragged_typed_eased_and_deleted() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    window.drag("Key of decay at 2.00 s", window.seconds_wide(1.0) + vec2(0.0, 3.0));
    window.drag("Key of decay at 4.00 s", vec2(0.0, -22.0));
    assert_eq!(window.keys("decay"), [(3.0, 1.0), (4.0, 5.0)]);
    window.fill("Time of the key", "4.5");
    window.fill("Value of the key", "2");
    assert_eq!(window.keys("decay"), [(3.0, 1.0), (4.5, 2.0)]);

    let lane = window.rect("Curve of decay").center().y;
    window.drag_from(pos2(window.at_time(2.0).x, lane), window.seconds_wide(4.0));
    window.click("Ease");
    window.click("Smooth");
    assert!(window.layer().keyed().all(|(_, keys)| keys.iter().all(|key| key.ease == Ease::Smooth)));
    window.drag("Key of decay at 3.00 s", window.seconds_wide(-9.0));
    assert_eq!(window.keys("decay"), [(0.0, 1.0), (1.5, 2.0)]);
    window.end_double_click();
    (0..2).for_each(|_| window.click_at(pos2(window.at_time(6.0).x, lane), Modifiers::NONE));
    assert_eq!(window.keys("decay")[2], (6.0, 2.0));
    window.click_at(window.rect("Key of decay at 0.00 s").center(), Modifiers::SHIFT);
    window.click("Delete the keys");
    assert_eq!(window.keys("decay"), [(1.5, 2.0)]);
    (0..8).for_each(|_| window.undo());
    assert!(!window.0.state().work.is_edited());
}

#[test]
fn escape_and_undo_end_a_drag_with_nothing_lost() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    for (modifiers, key) in [(Modifiers::NONE, Key::Escape), (Modifiers::COMMAND, Key::Z)] {
        let start = window.rect("Key of decay at 2.00 s").center();
        window.0.hover_at(start);
        window.press(start, true, Modifiers::NONE);
        [0.5, 2.0].into_iter().for_each(|seconds| window.0.hover_at(start + window.seconds_wide(seconds)));
        window.settle();
        assert_eq!(window.keys("decay"), [(4.0, 1.0)]);
        window.key(modifiers, key);
        window.press(start + window.seconds_wide(3.0), false, Modifiers::NONE);
        window.settle();
        assert_eq!(window.keys("decay"), [(2.0, 1.0), (4.0, 3.0)]);
    }
}

#[test]
fn the_keyboard_does_it_all() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    window.scrub_to(1.0);
    window.key(Modifiers::ALT, Key::ArrowRight);
    window.until_at(ticks(2.0));
    window.key(Modifiers::SHIFT, Key::ArrowRight);
    [Key::ArrowUp, Key::E].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    assert_eq!((window.keys("decay")[0].0, window.layer().keyed().next().unwrap().1[0].ease), (2.5, Ease::Smooth));
    assert!((1.04..1.07).contains(&window.keys("decay")[0].1));
    window.key(Modifiers::COMMAND, Key::A);
    window.send(Event::Cut);
    let copied = window.take_offered_text();
    assert!(window.keys("decay").is_empty());
    window.scrub_to(6.0);
    window.send(Event::Paste(copied.clone()));
    assert!(matches!(window.keys("decay")[..], [(6.0, _), (7.5, 3.0)]));
    window.key(Modifiers::NONE, Key::O);
    window.key(Modifiers::NONE, Key::Home);
    window.key(Modifiers::NONE, Key::I);
    assert_eq!(window.span(), (0.0, Some(6.0), 0.0));
    window.click("Lane glow");
    window.send(Event::Paste(copied));
    window.until_shown("which this layer does not have");
}

#[test]
fn a_keyed_slider_stops_time_unless_it_is_being_recorded() {
    let folder = Folder::new();
    let mut window = paused(&folder, &PIECE.replace("\"length\": 8", "\"length\": 600"));
    window.click("Record");
    window.click("Play");
    let rail = window.rect("wind");
    window.0.hover_at(rail.center());
    window.press(rail.center(), true, Modifiers::NONE);
    for step in (0..40).chain((0..40).rev()) {
        window.0.hover_at(rail.center() + vec2(step as f32, 0.0));
        let tick = window.frame().tick;
        window.until("a tick", |window| window.frame().tick > tick);
    }
    window.press(rail.center(), false, Modifiers::NONE);
    window.settle();
    let keys = window.keys("wind");
    assert!(
        (3..30).contains(&keys.len()) && keys.iter().any(|key| key.1 > 0.7) && keys[keys.len() - 1].1 == 0.0,
        "{keys:?}"
    );
    window.undo();
    assert!(window.keys("wind").is_empty());

    window.click("Record");
    window.drag_from(window.0.get_by_role_and_label(Role::Slider, "decay").rect().center(), vec2(20.0, 0.0));
    assert!(window.keys("decay").len() <= 3 && window.shows("Play"));
    assert!(window.keys("decay").iter().any(|key| key.1 > 3.5));
}

#[test]
fn a_marked_part_repeats_with_or_without_a_tune() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    let (start, end) = (window.at_time(6.0), window.at_time(6.5));
    window.0.hover_at(start);
    window.press(start, true, Modifiers::SHIFT);
    window.0.hover_at(end);
    window.press(end, false, Modifiers::NONE);
    window.settle();
    for has_tune in [false, true] {
        if has_tune {
            window.drop_file(folder.write("tune.wav", crate::music::wav(8.0, |_| 0.0)));
            window.until("the tune", |window| window.0.state().deck().tune().is_some());
            window.settle();
            window.click("Pause");
        }
        window.scrub_to(7.0);
        window.click("Play");
        window.until("late in the part", |window| (375..393).contains(&window.frame().tick));
        window.until("its start again", |window| (360..375).contains(&window.frame().tick));
        window.click("Pause");
    }
    window.click("Repeat a part");
    window.click("Play");
    window.until("what follows", |window| window.frame().tick > 400);
}

#[test]
fn the_view_zooms_and_scrolls() {
    let folder = Folder::new();
    let mut window = paused(&folder, PIECE);
    window.scrub_to(3.0);
    let gap =
        |window: &Window| window.rect("Key of decay at 4.00 s").left() - window.rect("Key of decay at 2.00 s").left();
    let whole = gap(&window);
    window.click("Zoom in");
    assert!((gap(&window) - 2.0 * whole).abs() < 1.0);
    window.drag("Scroll the timeline", vec2(400.0, 0.0));
    assert!(!window.shows("Key of decay at 2.00 s"));
    window.0.hover_at(window.at_time(4.0));
    window.send(Event::Zoom(0.1));
    assert!((gap(&window) - whole).abs() < 1.0 && !window.shows("Scroll the timeline"));
}
