//! What the keys of the keyboard do in the timeline.

use egui::{Event, Key, Modifiers, Ui};
use scene::{Ease, Layer};

use super::drag::{set_end, set_start};
use super::scale::Scale;
use super::selection::Selection;
use crate::ui::{Command, KeyEdit};

pub struct Keyboard<'a> {
    pub layer: &'a mut Layer,
    pub selection: &'a mut Selection,
    pub scale: &'a mut Scale,
    pub beats: &'a [u64],
    pub playhead: u64,
    pub commands: &'a mut Vec<Command>,
}

impl Keyboard<'_> {
    pub fn read(&mut self, ui: &Ui) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Key { key, modifiers, pressed: true, .. } => self.press(key, modifiers),
                Event::Copy | Event::Cut if !self.selection.is_empty() => {
                    self.commands.push(Command::CopyText(self.selection.copy(self.layer)));
                    self.commands.extend((event == Event::Cut).then_some(Command::EditKeys(KeyEdit::Delete)));
                }
                _ => {}
            }
        }
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        match key {
            Key::A if modifiers.command => *self.selection = Selection::all(self.layer),
            Key::D if modifiers.command => self.edit(KeyEdit::Paste(self.selection.copy(self.layer))),
            _ if modifiers.command => {}
            Key::ArrowLeft | Key::ArrowRight => self.go(key == Key::ArrowRight, modifiers),
            Key::ArrowUp | Key::ArrowDown => {
                let share = if key == Key::ArrowUp { 0.01 } else { -0.01 } * if modifiers.shift { 10.0 } else { 1.0 };
                self.selection.set_values(self.layer, |param, value| {
                    let step: f64 = share * (param.max - param.min);
                    param.tidy(value + if param.is_whole { step.abs().ceil().copysign(step) } else { step })
                });
            }
            Key::Home => self.seek(0),
            Key::End => self.seek(self.scale.extent),
            Key::Delete | Key::Backspace => self.edit(KeyEdit::Delete),
            Key::Escape => *self.selection = Selection::default(),
            Key::E => {
                let ease = self.selection.keys(self.layer).next().map_or(0, |(_, key)| key.ease as usize);
                self.edit(KeyEdit::Ease(Ease::ALL[(ease + 1) % Ease::ALL.len()]));
            }
            Key::I => set_start(&mut self.layer.span, self.playhead),
            Key::O => set_end(&mut self.layer.span, self.playhead, self.scale.extent),
            Key::Plus | Key::Equals => self.scale.zoom_by(2.0, self.scale.x(self.playhead)),
            Key::Minus => self.scale.zoom_by(0.5, self.scale.x(self.playhead)),
            _ => {}
        }
    }

    fn edit(&mut self, edit: KeyEdit) {
        self.commands.extend((!self.selection.is_empty()).then_some(Command::EditKeys(edit)));
    }

    fn seek(&mut self, tick: u64) {
        self.playhead = tick;
        self.commands.push(Command::Seek(tick));
    }

    fn go(&mut self, is_forward: bool, modifiers: Modifiers) {
        let from = self.selection.first_tick().unwrap_or(self.playhead);
        let to = match (modifiers.shift, is_forward) {
            (true, true) => self.beats.iter().copied().find(|&beat| beat > from).unwrap_or(from),
            (true, false) => self.beats.iter().copied().rfind(|&beat| beat < from).unwrap_or(0),
            (false, true) => from + 1,
            (false, false) => from.saturating_sub(1),
        };
        if modifiers.alt {
            self.selection
                .neighbour(self.layer, self.playhead, is_forward)
                .into_iter()
                .for_each(|next| *self.selection = next);
            self.selection.first_tick().into_iter().for_each(|tick| self.seek(tick));
        } else if self.selection.is_empty() {
            self.seek(to.min(self.scale.extent));
        } else {
            self.selection.shift(self.layer, to as i64 - from as i64);
        }
    }
}
