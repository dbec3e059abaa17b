//! Random use of the window, with keys, drops and reloads in the middle of drags.

use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::program::Folder;
use crate::window::Window;

const KEYS: [Key; 30] = {
    use Key::*;
    [
        Tab, Enter, Delete, ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Escape, X, Space, A, D, Z, Y, F2, N, R, L, E, I,
        O, F, F3, F4, F11, H, B, Num2, Home, Backspace,
    ]
};

const STARTS: [&str; 4] = ["witchfire", "fire-on-neon", "party-intro", "glsl-2-rain"];

struct Monkey {
    window: Window,
    folder: Folder,
    rng: Xoshiro256PlusPlus,
}

impl Monkey {
    /// Somewhere on a control. Half of the time it is one that can be dragged.
    fn place(&mut self) -> Pos2 {
        let wants_handle = self.rng.random_bool(0.5);
        let is_wanted = |node: &egui_kittest::Node| {
            let node = node.accesskit_node();
            let is_handle =
                matches!(node.role(), egui::Role::Slider | egui::Role::ListBoxOption | egui::Role::Splitter);
            node.bounding_box().is_some() && node.children().len() == 0 && (is_handle || !wants_handle)
        };
        let places: Vec<_> =
            self.window.0.query_all_by(|_| true).filter(is_wanted).map(|node| node.rect().center()).collect();
        places.choose(&mut self.rng).copied().unwrap_or_default()
    }

    fn interrupt(&mut self) {
        let Self { window, folder, rng } = self;
        match rng.random_range(0..12) {
            0 => window.send(Event::Text(["7", "é}", "-1e9", "nan", "(", "si"].choose(rng).unwrap().to_string())),
            1 => window
                .send(Event::Paste(["teal", "#f00, #00f", r#"{"effect": "smoke"}"#].choose(rng).unwrap().to_string())),
            2 => window.drop_file(folder.write("a.css", "linear-gradient(red, blue)")),
            3 => _ = folder.write("a.json", format!(r#"{{"effect": "plasma", "seed": {}}}"#, rng.random::<u16>())),
            _ => window.key(
                *[Modifiers::NONE, Modifiers::NONE, Modifiers::COMMAND, Modifiers::ALT].choose(rng).unwrap(),
                *KEYS.choose(rng).unwrap(),
            ),
        }
        window.settle();
    }

    fn act(&mut self) {
        let mut place = self.place();
        match self.rng.random_range(0..10) {
            0..4 => {
                self.window.click_at(place, if self.rng.random_bool(0.2) { Modifiers::SHIFT } else { Modifiers::NONE })
            }
            4..8 => {
                self.window.0.hover_at(place);
                self.window.press(place, true, Modifiers::NONE);
                for turns_left in (0..self.rng.random_range(1..4)).rev() {
                    place += vec2(self.rng.random_range(-150.0..150.0), self.rng.random_range(-40.0..40.0));
                    self.window.0.hover_at(place);
                    if turns_left > 0 {
                        self.interrupt();
                    }
                }
                self.window.press(place, false, Modifiers::NONE);
                self.window.settle();
            }
            _ => self.interrupt(),
        }
        // Nearly all the places are behind this question.
        if self.window.shows("Load the file") && self.rng.random_bool(0.3) {
            self.window.click("Load the file");
        }
        // Files are other tests' business, and would land outside the scratch folder.
        if self.window.shows("File path") {
            self.window.key(Modifiers::NONE, Key::Escape);
        }
    }
}

#[test]
fn after_random_use_the_preset_is_valid_and_undo_restores_it_exactly() {
    let seeds = std::env::var("MONKEY_SEEDS").map_or(STARTS.len(), |count| count.parse().unwrap());
    for seed in 0..seeds {
        let folder = Folder::new();
        folder.write("a.json", folder.ok(&format!("show {}", STARTS[seed % STARTS.len()])));
        let window = Window::open(&folder, "a.json");
        window.0.ctx.set_missing_glyph_policy(Default::default());
        let start = window.preset().clone();
        let mut monkey = Monkey { window, folder, rng: Xoshiro256PlusPlus::seed_from_u64(seed as u64) };
        for _ in 0..120 {
            monkey.act();
            assert_eq!(
                scene::Preset::from_json(&monkey.window.preset().to_json()).as_ref(),
                Ok(monkey.window.preset())
            );
            assert!(!monkey.window.shows("through a fault"), "seed {seed}");
        }
        let work = &mut monkey.window.0.state_mut().work;
        let (end, mut steps) = (work.preset().clone(), 0);
        while work.can_undo() {
            work.undo();
            steps += 1;
        }
        assert!(*work.preset() == start && steps > 3, "seed {seed}: {steps} steps");
        (0..steps).for_each(|_| work.redo());
        assert_eq!(*work.preset(), end);
    }
}
