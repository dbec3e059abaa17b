//! The keys that the editor handles itself, and the list of names that completes a word.

use std::ops::Range;

use egui::{Area, Event, Frame, Id, Key, Order, Pos2, RichText, Ui};

use super::edits::Edit;
use super::names::Known;
use super::page::{select, selection};
use crate::ui::fields::code_id;
use crate::ui::theme;

/// What a key asks for beyond an edit.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Find,
    MakeSlider,
}

#[derive(Clone, Copy)]
enum Press {
    Edit(Edit),
    Wish(Wish),
    /// In the list of names.
    Move(isize),
    Accept,
    Dismiss,
}

#[derive(Default)]
pub struct Typing {
    /// Key presses that wait for the next frame, so that they keep their order.
    deferred: Vec<Event>,
    /// What may take the place of some bytes, and which of those was moved to.
    pub offers: Vec<Known>,
    pub offered_for: Range<usize>,
    chosen: Option<usize>,
    /// Whether letters went in on this frame, and whether the selection was moved from here.
    pub has_typed: bool,
    pub has_moved: bool,
}

impl Typing {
    fn press_of(&self, event: &Event) -> Option<Press> {
        let (key, modifiers) = match *event {
            Event::Text(ref text) => {
                let bracket = text.parse().ok().filter(|&bracket| "([{)]}".contains(bracket))?;
                return Some(Press::Edit(if "([{".contains(bracket) {
                    Edit::Open(bracket)
                } else {
                    Edit::Close(bracket)
                }));
            }
            Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
            _ => return None,
        };
        let (is_offering, is_command) =
            (!self.offers.is_empty() && modifiers.is_none(), modifiers.command && !modifiers.alt);
        Some(match key {
            Key::ArrowDown if is_offering => Press::Move(1),
            Key::ArrowUp if is_offering => Press::Move(-1),
            Key::Tab if is_offering => Press::Accept,
            Key::Enter if is_offering && self.chosen.is_some() => Press::Accept,
            Key::Escape if is_offering => Press::Dismiss,
            Key::F | Key::H if is_command => Press::Wish(Wish::Find),
            Key::F4 => Press::Wish(Wish::MakeSlider),
            _ => Press::Edit(match key {
                Key::Enter => Edit::NewLine,
                Key::Tab if modifiers.shift => Edit::Outdent,
                Key::Tab => Edit::Indent,
                Key::Slash if is_command => Edit::ToggleComment,
                Key::D if is_command => Edit::Duplicate,
                Key::ArrowUp if modifiers.alt => Edit::MoveUp,
                Key::ArrowDown if modifiers.alt => Edit::MoveDown,
                Key::Home if modifiers.is_none() => Edit::Home,
                Key::Backspace if modifiers.is_none() => Edit::Backspace,
                _ => return None,
            }),
        })
    }

    pub fn offer(&mut self, offers: Vec<Known>, place: Range<usize>) {
        (self.offers, self.offered_for, self.chosen) = (offers, place, None);
    }

    fn accept(&mut self, ui: &Ui, text: &mut String, choice: usize) {
        let (place, offers) = (self.offered_for.clone(), std::mem::take(&mut self.offers));
        if let Some(known) = offers.get(choice).filter(|_| text.get(place.clone()).is_some()) {
            text.replace_range(place.clone(), &known.word);
            select(ui.ctx(), text, place.start + known.word.len()..place.start + known.word.len());
        }
    }

    /// Makes the edits that the text box would get wrong.
    pub fn take_keys(&mut self, ui: &Ui, text: &mut String) -> Option<Wish> {
        (self.has_typed, self.has_moved) = (false, false);
        if !ui.memory(|memory| memory.has_focus(code_id())) {
            self.deferred.clear();
            return None;
        }
        let is_typing = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Key { pressed: true, .. })
        };
        let (mut typed, mut wish) = (std::mem::take(&mut self.deferred), None);
        ui.input_mut(|input| typed.extend(input.events.extract_if(.., |event| is_typing(event))));
        while let Some(press) = typed.first().and_then(|event| self.press_of(event)).filter(|_| wish.is_none()) {
            typed.remove(0);
            match press {
                Press::Edit(edit) => {
                    let selected = edit.apply(text, selection(ui.ctx(), text));
                    select(ui.ctx(), text, selected);
                    (self.has_typed, self.has_moved) = (edit == Edit::Backspace && !self.offers.is_empty(), true);
                    self.offers.clear();
                }
                Press::Wish(own) => wish = Some(own),
                Press::Move(by) => {
                    self.chosen =
                        Some((self.chosen.unwrap_or(0) as isize + by).rem_euclid(self.offers.len() as isize) as usize)
                }
                Press::Accept => self.accept(ui, text, self.chosen.unwrap_or(0)),
                Press::Dismiss => self.offers.clear(),
            }
        }
        // The text box handles its events later, so any of ours that follow them must wait.
        self.deferred =
            typed.split_off(typed.iter().position(|event| self.press_of(event).is_some()).unwrap_or(typed.len()));
        self.has_typed |= typed.iter().any(|event| matches!(event, Event::Text(_)));
        ui.input_mut(|input| input.events.extend(typed));
        if !self.deferred.is_empty() {
            ui.ctx().request_repaint();
        }
        wish
    }

    /// Shows the names under a place. Returns whether one was clicked.
    pub fn offers_ui(&mut self, ui: &Ui, at: Pos2, text: &mut String) -> bool {
        let mut clicked = None;
        Area::new(Id::unique("completions")).order(Order::Foreground).fixed_pos(at).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                (
                    ui.spacing_mut().item_spacing.y,
                    ui.spacing_mut().interact_size.y,
                    ui.spacing_mut().button_padding.y,
                ) = (0.0, 20.0, 1.0);
                for (place, known) in self.offers.iter().enumerate() {
                    let words = (
                        RichText::new(&known.signature).monospace(),
                        RichText::new(known.meaning).small().color(theme::QUIET),
                    );
                    let row = ui.add(
                        egui::Button::selectable(self.chosen.unwrap_or(0) == place, words)
                            .wrap_mode(egui::TextWrapMode::Extend),
                    );
                    clicked = clicked.or(row.is_pointer_button_down_on().then_some(place));
                }
            });
        });
        clicked.inspect(|&place| self.accept(ui, text, place)).is_some()
    }
}
