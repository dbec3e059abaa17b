//! The gallery: built-in presets, the user's own, drafts of work that was never saved, and the trash.

mod thumbnails;

use std::time::Duration;

use egui::{
    Align2, FontId, Label, Panel, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use scene::Preset;
use web_time::{SystemTime, UNIX_EPOCH};

pub use self::thumbnails::Thumbnails;
use super::fields::{Renaming, line};
use super::icons::Icon;
use super::learn::Learner;
use super::widgets::{
    bare_icon_ui, caption_ui, clicked_once, from_right, icon_button_ui, menu, opener_ui, padded, send, tabs_ui,
};
use super::{Action, Command, theme};
use crate::remote::Target;
use crate::work::{Change, Content, Entry, Library, Section};

const CAPTION_HEIGHT: f32 = 22.0;
const TABS: [(Section, &str); 3] =
    [(Section::BuiltIn, "Built-in"), (Section::Mine, "Mine"), (Section::Drafts, "Drafts")];

#[derive(Default)]
pub struct Gallery {
    pub section: Section,
    search: String,
    /// Thumbnails of code wait for this, so that merely starting opens no graphics device.
    is_browsed: bool,
    renaming: Option<Renaming<String>>,
}

/// What is on screen, for its card to be marked.
pub struct Open<'a> {
    pub saved: &'a Preset,
    pub draft_key: Option<String>,
}

impl Open<'_> {
    pub fn is(&self, entry: &Entry) -> bool {
        match entry.section {
            Section::Drafts | Section::Trash => self.draft_key.as_ref() == Some(&entry.key),
            _ => entry.preset().is_some_and(|preset| **preset == *self.saved),
        }
    }
}

/// What the cards have to do with a show.
#[derive(Clone, Copy)]
pub struct Pads<'a> {
    pub learner: Learner<'a>,
    /// Whether the first ten say which digit picks them.
    pub are_numbered: bool,
}

fn age(time: Duration) -> String {
    match SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().saturating_sub(time).as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Gallery {
    /// What it lists now.
    pub fn listed(&self, library: &mut Library) -> Vec<Entry> {
        let is_searching = !self.search.trim().is_empty();
        let sections = if is_searching { TABS.map(|(section, _)| section).into() } else { vec![self.section] };
        let entries = sections.into_iter().flat_map(|section| library.entries(section).to_vec());
        entries.filter(|entry| !is_searching || entry.matches(&self.search)).collect()
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        library: &mut Library,
        thumbnails: &mut Thumbnails,
        (open, pads): (&Open, Pads),
        commands: &mut Vec<Command>,
    ) {
        let is_searching = !self.search.trim().is_empty();
        self.is_browsed |= ui.rect_contains_pointer(ui.max_rect()) || is_searching || self.section != Section::BuiltIn;
        tabs_ui(ui, &mut self.section, &TABS);
        ui.horizontal(|ui| {
            ui.add(line(&mut self.search, "Search").desired_width(ui.available_width() - 38.0))
                .accessible_name("Search presets");
            send(icon_button_ui(ui, Icon::Plus, Action::AddToGallery.title()), Action::AddToGallery, commands);
        });
        let shown: Vec<_> = self.listed(library).into_iter().enumerate().collect();
        if self.section != Section::BuiltIn && !is_searching {
            let footer = Panel::bottom("trash").frame(padded(0, 4)).resizable(false).show_separator_line(false);
            footer.show(ui, |ui| ui.horizontal(|ui| self.trash_ui(ui, shown.len(), commands)));
        }
        if shown.is_empty() {
            ui.weak(match self.section {
                _ if is_searching => "No preset has that name.",
                Section::Drafts => "Work that you leave unsaved waits here.",
                Section::Trash => "What you delete waits here.",
                _ => "The + button keeps your work here.",
            });
        }
        let columns = (ui.available_width() / 160.0).max(1.0) as usize;
        let width = ((ui.available_width() + 6.0) / columns as f32 - 6.0).floor();
        let size = vec2(width, (width * 9.0 / 16.0).round() + CAPTION_HEIGHT);
        let list =
            ScrollArea::vertical().id_salt((self.section, &self.search)).auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, size.y, shown.len().div_ceil(columns), |ui, rows| {
            for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    for (place, entry) in row {
                        let (_, rect) = ui.allocate_space(size);
                        let mut card = ui.new_child(UiBuilder::new().id_salt(&entry.key).max_rect(rect));
                        let digit = (pads.are_numbered && *place < 10).then_some((place + 1) % 10);
                        let picture = self.card_ui(&mut card, (entry, digit), thumbnails, open, commands);
                        if matches!(entry.section, Section::BuiltIn | Section::Mine) {
                            pads.learner.offer(&picture, Target::Preset(entry.key.clone()), commands);
                        }
                    }
                });
            }
        });
    }

    fn trash_ui(&mut self, ui: &mut Ui, count: usize, commands: &mut Vec<Command>) {
        if self.section != Section::Trash {
            if ui.button("Trash").clicked() {
                self.section = Section::Trash;
            }
            return;
        }
        caption_ui(ui, "Trash");
        from_right(ui, |ui| {
            menu(&ui.add_enabled_ui(count > 0, |ui| opener_ui(ui, "Empty")).inner, |ui| {
                commands.extend(
                    ui.button(format!("Delete all {count} for good")).clicked().then(|| Change::EmptyTrash.into()),
                );
            });
        });
    }

    fn card_ui(
        &mut self,
        ui: &mut Ui,
        (entry, digit): (&Entry, Option<usize>),
        thumbnails: &mut Thumbnails,
        open: &Open,
        commands: &mut Vec<Command>,
    ) -> egui::Response {
        let is_open = open.is(entry);
        let (picture, caption) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - CAPTION_HEIGHT);
        let response = ui.interact(picture, ui.scope_id().with("picture"), Sense::click());
        let verb = if entry.section == Section::Trash { "Restore" } else { "Preset" };
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, format!("{verb} {}", entry.name)));
        thumbnails.paint(ui, picture, entry, self.is_browsed);
        let badge = match entry.section {
            Section::Drafts if is_open => "on screen".into(),
            Section::Drafts => age(entry.time),
            Section::Trash => "click to restore".into(),
            _ => digit.map_or(String::new(), |digit| digit.to_string()),
        };
        if !badge.is_empty() {
            let words = ui.painter().layout_no_wrap(badge, FontId::proportional(10.5), theme::TEXT);
            let rect = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(8.0, -6.0), words.size());
            ui.painter().rect_filled(rect.expand2(vec2(4.0, 2.0)), 3.0, theme::WELL.gamma_multiply(0.85));
            ui.painter().galley(rect.min, words, theme::TEXT);
        }
        if is_open || response.hovered() || response.has_focus() {
            let color = if is_open { theme::ACCENT } else { theme::TEXT };
            ui.painter().rect_stroke(picture, theme::RADIUS, Stroke::new(2.0, color), StrokeKind::Inside);
        }
        if response.gained_focus() {
            ui.scroll_to_rect(picture.expand2(vec2(0.0, picture.height())), None);
        }
        if clicked_once(&response) && !(is_open && entry.section == Section::Drafts) {
            commands.push(if entry.section == Section::Trash {
                Change::Restore(entry.key.clone()).into()
            } else {
                Command::Pick(entry.clone())
            });
        }
        if let Content::Unreadable(problem) = &entry.content {
            response.clone().on_hover_text(problem);
        }
        from_right(&mut ui.new_child(UiBuilder::new().max_rect(caption)), |ui| self.caption_ui(ui, entry, commands));
        response
    }

    fn caption_ui(&mut self, ui: &mut Ui, entry: &Entry, commands: &mut Vec<Command>) {
        let (key, name) = (|| entry.key.clone(), || entry.name.clone());
        if Renaming::is_of(&self.renaming, &entry.key) {
            let name = Renaming::ui(&mut self.renaming, ui).filter(|name| *name != entry.name);
            return commands.extend(name.map(|name| Change::Rename { key: key(), name }.into()));
        }
        if entry.section != Section::BuiltIn {
            menu(&bare_icon_ui(ui, Icon::More, &format!("Options for {}", entry.name), theme::QUIET), |ui| {
                let is_preset = entry.preset().is_some();
                if entry.section == Section::Mine && is_preset && ui.button("Rename").clicked() {
                    self.renaming = Some(Renaming::new(key(), &entry.name));
                }
                let mut offer =
                    |words, change: Change| commands.extend(ui.button(words).clicked().then(|| change.into()));
                if entry.section == Section::Trash {
                    return offer("Delete for good", Change::DeleteForGood(key()));
                }
                if is_preset {
                    offer(
                        if entry.section == Section::Mine { "Duplicate" } else { "Copy to Mine" },
                        Change::CopyToMine(key()),
                    );
                }
                offer("Delete", Change::Delete { key: key(), name: name() });
            });
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&entry.name).size(12.0)).truncate());
        });
    }
}
