//! The workbench under egui_kittest, which needs no display.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use demolab::input::Input;
use demolab::live::Frame;
use demolab::platform::Store;
use demolab::work::Opening;
use demolab::workbench::{Start, Workbench};
use effects::Field;
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use scene::{Layer, Preset};

use crate::program::{Folder, eventually};

/// The size at which the real window opens.
pub const USUAL_SIZE: Vec2 = vec2(1280.0, 800.0);

pub struct Window(pub Harness<'static, Workbench>);

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    /// Opens a built-in preset or a file in `folder`, or with no name the latest work.
    pub fn open(folder: &Folder, name: &str) -> Self {
        Self::open_with(folder, name, false)
    }

    pub fn with_speakers(folder: &Folder, name: &str) -> Self {
        Self::open_with(folder, name, true)
    }

    fn open_with(folder: &Folder, name: &str, uses_system: bool) -> Self {
        let opening = (!name.is_empty()).then(|| match demolab::builtin::preset(name) {
            Some(preset) => Ok(Opening::untouched(preset)),
            None => Input::file(&folder.path(name))?
                .preset()
                .map(|(preset, form)| Opening::read(preset, form, Some(folder.path(name)))),
        });
        let mut window = Self::start_with(folder, opening, USUAL_SIZE, uses_system);
        window.until("a picture", |window| window.0.state().frame().is_some_and(|frame| frame.is_ready));
        window
    }

    pub fn start(folder: &Folder, opening: Option<anyhow::Result<Opening>>, size: Vec2) -> Self {
        Self::start_with(folder, opening, size, false)
    }

    fn start_with(folder: &Folder, opening: Option<anyhow::Result<Opening>>, size: Vec2, uses_system: bool) -> Self {
        let mut start = pollster::block_on(Start::prepare(Store::at(&folder.path("data/demolab")), opening));
        start.uses_system = uses_system;
        let builder = Harness::builder().with_size(size).with_step_dt(1.0 / 60.0).with_max_steps(2);
        Self(builder.build_eframe(|context| Workbench::new(&context.egui_ctx, start)))
    }

    pub fn preset(&self) -> &Preset {
        self.0.state().work.preset()
    }

    /// The bottom one.
    pub fn layer(&self) -> &Layer {
        &self.preset().layers()[0]
    }

    pub fn number(&self, name: &str) -> f64 {
        self.layer().number(self.layer().param(name).unwrap())
    }

    /// The selected layer's.
    pub fn field(&self) -> &Field {
        self.frame().field.as_ref().unwrap()
    }

    /// Waits for the picture of the work as it is now.
    pub fn until_drawn(&mut self) {
        self.until("the work's picture", |window| {
            window.0.state().frame().is_some_and(|frame| frame.is_ready && *frame.preset == *window.preset())
        });
    }

    pub fn undo(&mut self) {
        self.key(Modifiers::COMMAND, Key::Z);
    }

    /// Clicks an effect's tab, which has the name of a card's caption, and perhaps of the work, too.
    pub fn switch_to(&mut self, effect: &str) {
        let tab = self.0.query_all_by_role_and_label(egui::Role::Button, effect).last().unwrap();
        self.click_at(tab.rect().center(), Modifiers::NONE);
    }

    /// Leaves the keyboard in the field.
    #[track_caller]
    pub fn type_in(&mut self, name: &str, text: &str) {
        self.click(name);
        self.key(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.into()));
    }

    /// Lets enough time go by that the next click is not part of a double one.
    pub fn end_double_click(&mut self) {
        self.0.run_steps(20);
    }

    pub fn frame(&self) -> &Frame {
        self.0.state().frame().unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut has_happened: impl FnMut(&Self) -> bool) {
        eventually(what, || {
            self.0.step();
            has_happened(self)
        });
    }

    pub fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn until_shown(&mut self, words: &str) {
        self.until(words, |window| window.shows(words));
        self.settle();
    }

    /// Popups and dialogs take a few frames to find their places.
    pub fn settle(&mut self) {
        self.0.run_steps(4);
    }

    /// Of several widgets with one name, the one on top.
    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        self.0.query_all_by_label(name).last().expect(name).rect()
    }

    pub fn press(&self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.0.event_modifiers(
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
    }

    pub fn click_at(&mut self, pos: Pos2, modifiers: Modifiers) {
        self.0.hover_at(pos);
        [true, false].into_iter().for_each(|pressed| self.press(pos, pressed, modifiers));
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center(), Modifiers::NONE);
    }

    /// Finds a card of the gallery, and clicks it.
    #[track_caller]
    pub fn pick(&mut self, preset: &str) {
        self.fill("Search presets", preset);
        self.click(&format!("Preset {preset}"));
        self.type_in("Search presets", "");
        [Key::Backspace, Key::Enter].into_iter().for_each(|key| self.key(Modifiers::NONE, key));
    }

    #[track_caller]
    pub fn drag(&mut self, name: &str, by: Vec2) {
        self.drag_from(self.rect(name).center(), by);
    }

    pub fn drag_from(&mut self, start: Pos2, by: Vec2) {
        self.0.hover_at(start);
        self.press(start, true, Modifiers::NONE);
        [0.3, 0.7, 1.0].into_iter().for_each(|share| self.0.hover_at(start + by * share));
        self.press(start + by, false, Modifiers::NONE);
        self.settle();
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn send(&mut self, event: Event) {
        self.0.event(event);
        self.settle();
    }

    /// Replaces the text that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.key(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.enter(text);
    }

    #[track_caller]
    pub fn choose_file(&mut self, path: &Path) {
        self.until_shown("File path");
        self.enter(path.to_str().unwrap());
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }

    /// The text that is offered for copying by hand, since these windows have no clipboard.
    pub fn take_offered_text(&mut self) -> String {
        self.until_shown("Text to copy");
        let text = self.0.get_by_label("Text to copy").value().unwrap();
        self.click("Close");
        text
    }

    /// The text that an event puts on the clipboard.
    pub fn copied_by(&mut self, event: Event) -> String {
        self.0.input_mut().events.push(event);
        self.0.step();
        let copied = |command: &OutputCommand| {
            if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None }
        };
        self.0.output().platform_output.commands.iter().find_map(copied).unwrap()
    }

    /// A finger's event, with the pointer's that the system adds to it.
    pub fn touch(&mut self, phase: egui::TouchPhase, pos: Pos2) {
        use egui::TouchPhase::*;
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        let pointer = match phase {
            Start => vec![button(true)],
            Move => vec![Event::PointerMoved(pos)],
            End => vec![button(false), Event::PointerGone],
            Cancel => vec![],
        };
        let touch = Event::Touch { device_id: egui::TouchDeviceId(0), id: egui::TouchId(1), phase, pos, force: None };
        self.0.input_mut().events.extend(pointer.into_iter().chain([touch]));
        self.0.run_steps(2);
    }

    pub fn swipe(&mut self, start: Pos2, by: Vec2) {
        self.touch(egui::TouchPhase::Start, start);
        (1..=8).for_each(|step| self.touch(egui::TouchPhase::Move, start + by * step as f32 / 8.0));
        self.touch(egui::TouchPhase::End, start + by);
    }
}

pub fn pressed(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}
