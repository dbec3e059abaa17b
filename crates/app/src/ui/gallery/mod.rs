//! The gallery: built-in presets, the user's own, and drafts of work that was never saved.

mod thumbnails;

use effects::Preset;
use egui::{
    Align2, Color32, Context, FontId, Image, Label, Rect, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, WidgetInfo, vec2,
};

use self::thumbnails::Thumbnails;
use super::icons::Icon;
use super::widgets::{
    bare_icon_ui, color32, field, from_right, icon_button_ui, menu, paint_checkerboard, send, tabs_ui,
};
use super::{Action, Command, theme};
use crate::work::{Entry, Shelf};

const CAPTION_HEIGHT: f32 = 22.0;

pub struct Gallery {
    pub shelf: Shelf,
    search: String,
    thumbnails: Thumbnails,
    /// Thumbnails of code wait for this, so that merely starting opens no graphics device.
    is_browsed: bool,
    /// A key, and the new name so far.
    renaming: Option<(String, String)>,
}

impl Gallery {
    pub fn new(ctx: &Context) -> Self {
        Self {
            shelf: Shelf::default(),
            search: String::new(),
            thumbnails: Thumbnails::new(ctx.clone()),
            is_browsed: false,
            renaming: None,
        }
    }

    /// `open` is the preset that the work started from.
    pub fn ui<'a>(
        &mut self,
        ui: &mut Ui,
        entries: impl Iterator<Item = &'a Entry>,
        open: &Preset,
        commands: &mut Vec<Command>,
    ) {
        self.thumbnails.receive(ui.ctx());
        self.is_browsed |=
            ui.rect_contains_pointer(ui.max_rect()) || !self.search.is_empty() || self.shelf != Shelf::BuiltIn;
        tabs_ui(ui, &mut self.shelf, &[(Shelf::BuiltIn, "Built-in"), (Shelf::Mine, "Mine"), (Shelf::Drafts, "Drafts")]);
        ui.horizontal(|ui| {
            ui.add(field(&mut self.search, "Search").desired_width(ui.available_width() - 38.0))
                .accessible_name("Search presets");
            send(icon_button_ui(ui, Icon::Plus, Action::AddToGallery.title()), Action::AddToGallery, commands);
        });

        let search = self.search.trim().to_lowercase();
        let is_found = |entry: &Entry| {
            let is_of_kind =
                |preset: &Preset| preset.effect.name == search || search == "code" && preset.code().is_some();
            entry.name.to_lowercase().contains(&search) || entry.preset.as_deref().is_ok_and(is_of_kind)
        };
        let shown: Vec<_> = entries
            .filter(|entry| if search.is_empty() { entry.shelf == self.shelf } else { is_found(entry) })
            .collect();
        if shown.is_empty() {
            ui.weak(match self.shelf {
                _ if !search.is_empty() => "No preset has that name.",
                Shelf::Drafts => "Work that you leave unsaved waits here.",
                _ => "The + button keeps your work here.",
            });
        }
        let columns = (ui.available_width() / 160.0).max(1.0) as usize;
        let width = ((ui.available_width() + 6.0) / columns as f32 - 6.0).floor();
        let size = vec2(width, (width * 9.0 / 16.0).round() + CAPTION_HEIGHT);
        let list = ScrollArea::vertical().id_salt((self.shelf as u8, &search)).auto_shrink(false);
        list.show_rows(ui, size.y, shown.len().div_ceil(columns), |ui, rows| {
            for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    for entry in row {
                        let (_, rect) = ui.allocate_space(size);
                        let mut card = ui.new_child(UiBuilder::new().id_salt(&entry.key).max_rect(rect));
                        self.card_ui(&mut card, entry, entry.preset.as_deref() == Ok(open), commands);
                    }
                });
            }
        });
    }

    fn card_ui(&mut self, ui: &mut Ui, entry: &Entry, is_open: bool, commands: &mut Vec<Command>) {
        let (picture, caption) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - CAPTION_HEIGHT);
        let response = ui.interact(picture, ui.scope_id().with("picture"), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, format!("Preset {}", entry.name)));
        self.paint_picture(ui, picture, entry);
        if is_open || response.hovered() || response.has_focus() {
            let color = if is_open { theme::ACCENT } else { theme::TEXT };
            ui.painter().rect_stroke(picture, theme::RADIUS, Stroke::new(2.0, color), StrokeKind::Inside);
        }
        if response.gained_focus() {
            ui.scroll_to_rect(picture.expand2(vec2(0.0, picture.height())), None);
        }
        commands.extend(response.clicked().then(|| Command::Pick(entry.clone())));
        if let Err(problem) = &entry.preset {
            response.on_hover_text(problem);
        }
        from_right(&mut ui.new_child(UiBuilder::new().max_rect(caption)), |ui| self.caption_ui(ui, entry, commands));
    }

    fn paint_picture(&mut self, ui: &Ui, rect: Rect, entry: &Entry) {
        let painter = ui.painter();
        let say = |text, color| {
            _ = painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), color)
        };
        let Ok(preset) = &entry.preset else {
            painter.rect_filled(rect, theme::RADIUS, theme::WELL);
            return say("Cannot be read", theme::ERROR);
        };
        let background = preset.palette.color_at(0.0);
        if !background.is_opaque() {
            paint_checkerboard(painter, rect.shrink(1.0), 6.0);
        }
        match self.thumbnails.get(entry.fingerprint, preset, self.is_browsed || preset.code().is_none()) {
            Some(texture) => Image::new(texture).corner_radius(theme::RADIUS).paint_at(ui, rect),
            None => {
                painter.rect_filled(rect, theme::RADIUS, color32(background).lerp_to_gamma(Color32::BLACK, 0.3));
                say(if preset.code().is_some() { "Code" } else { "" }, theme::QUIET);
            }
        }
    }

    fn caption_ui(&mut self, ui: &mut Ui, entry: &Entry, commands: &mut Vec<Command>) {
        let key = || entry.key.clone();
        if let Some((_, name)) = self.renaming.as_mut().filter(|(key, _)| *key == entry.key) {
            let edit = ui.add(field(name, "Name").margin(vec2(4.0, 2.0))).accessible_name("New name");
            if edit.lost_focus() {
                let is_kept = !ui.input(|input| input.key_pressed(egui::Key::Escape));
                commands
                    .extend(self.renaming.take().filter(|_| is_kept).map(|(key, name)| Command::Rename { key, name }));
            } else if !edit.has_focus() {
                edit.request_focus();
            }
            return;
        }
        if entry.shelf != Shelf::BuiltIn {
            menu(&bare_icon_ui(ui, Icon::More, &format!("Options for {}", entry.name), theme::QUIET), |ui| {
                if entry.shelf == Shelf::Mine && entry.preset.is_ok() && ui.button("Rename").clicked() {
                    self.renaming = Some((key(), entry.name.clone()));
                }
                if entry.preset.is_ok()
                    && ui.button(if entry.shelf == Shelf::Mine { "Duplicate" } else { "Copy to Mine" }).clicked()
                {
                    commands.push(Command::Duplicate(entry.clone()));
                }
                if ui.button("Delete").clicked() {
                    commands.push(Command::Delete { key: key(), name: entry.name.clone() });
                }
            });
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(Label::new(RichText::new(format!("{:.80}", entry.name)).size(12.0)).truncate());
        });
    }
}
