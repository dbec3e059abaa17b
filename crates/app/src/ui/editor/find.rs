//! Find and replace.

use std::ops::Range;

use egui::{Id, Key, Ui};

use crate::ui::fields::{is_entered, line, replacing_ui};
use crate::ui::icons::Icon;
use crate::ui::theme;
use crate::ui::widgets::{bare_icon_ui, from_right};

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    wanted: String,
    replacement: String,
}

fn field_id() -> Id {
    Id::unique("find")
}

impl Find {
    pub fn open(&mut self, ui: &Ui, selected: &str) {
        if !selected.is_empty() && !selected.contains('\n') {
            self.wanted = selected.into();
        }
        self.is_open = true;
        ui.memory_mut(|memory| memory.request_focus(field_id()));
    }

    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let found = text.match_indices(&*self.wanted).take_while(|_| self.is_open && !self.wanted.is_empty());
        found.map(|(at, found)| at..at + found.len())
    }

    /// The first match from a place on, round the end of the text.
    fn next(&self, text: &str, from: usize) -> Option<Range<usize>> {
        self.matches(text).find(|found| found.start >= from).or(self.matches(text).next())
    }

    /// Returns what to select, if that changes.
    pub fn ui(&mut self, ui: &mut Ui, text: &mut String, selected: Range<usize>) -> Option<Range<usize>> {
        let (mut to, is_leaving) = (None, ui.input(|input| input.key_pressed(Key::Escape)));
        let width = ui.available_width() - 150.0;
        ui.horizontal(|ui| {
            let field = replacing_ui(ui, line(&mut self.wanted, "Find").id(field_id()).desired_width(width))
                .accessible_name("Find");
            if field.changed() {
                to = self.next(text, selected.start);
            } else if is_entered(&field) {
                let before = || {
                    self.matches(text).filter(|found| found.start < selected.start).last().or(self.matches(text).last())
                };
                to = if ui.input(|input| input.modifiers.shift) { before() } else { self.next(text, selected.end) };
                field.request_focus();
            }
            let (present, count) = (to.clone().unwrap_or(selected.clone()), self.matches(text).count());
            let place = self.matches(text).position(|found| found == present);
            ui.weak(place.map_or(format!("{count} found"), |place| format!("{} of {count}", place + 1)));
            self.is_open = !(from_right(ui, |ui| bare_icon_ui(ui, Icon::Close, "Stop finding", theme::QUIET))
                .clicked()
                || field.lost_focus() && is_leaving);
        });
        ui.horizontal(|ui| {
            let field = ui
                .add(line(&mut self.replacement, "Replace with").desired_width(width))
                .accessible_name("Replace with");
            self.is_open &= !(field.lost_focus() && is_leaving);
            if let Some(found) = ui.button("Replace").clicked().then(|| self.next(text, selected.start)).flatten() {
                text.replace_range(found.clone(), &self.replacement);
                let end = found.start + self.replacement.len();
                to = self.next(text, end).or(Some(end..end));
            }
            if ui.button("All").accessible_name("Replace all").clicked() && !self.wanted.is_empty() {
                *text = text.replace(&self.wanted, &self.replacement);
            }
        });
        to
    }
}
