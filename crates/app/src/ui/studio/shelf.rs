//! Named palettes to try on the picture and pick.

use std::sync::LazyLock;

use egui::{Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use palette::{Palette, Table};

use crate::ui::fields::{is_entered, line};
use crate::ui::icons::Icon;
use crate::ui::widgets::{bare_icon_ui, caption_ui, clicked_once, from_right, opener_ui, paint_table, popover};
use crate::ui::{Command, theme};
use crate::work::{Change, Content, Entry};

static BUILT_IN: LazyLock<Vec<(&str, Palette, Table)>> = LazyLock::new(|| {
    let entry = |name| palette::shelf::get(name).map(|palette| (name, palette.clone(), palette.table()));
    palette::shelf::names().filter_map(entry).collect()
});

pub struct Shelf<'a> {
    pub palette: &'a mut Palette,
    pub own: &'a [Entry],
    pub new_name: &'a mut String,
    /// The one under the pointer.
    pub preview: Option<Palette>,
}

/// The user's own palettes.
fn readable(own: &[Entry]) -> Vec<(&Entry, &Palette)> {
    own.iter()
        .filter_map(
            |entry| if let Content::Palette(palette) = &entry.content { Some((entry, &**palette)) } else { None },
        )
        .collect()
}

impl Shelf<'_> {
    /// The user's own, and then the built-in ones.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Palette)> {
        let own = readable(self.own).into_iter().map(|(entry, palette)| (entry.name.as_str(), palette));
        own.chain(BUILT_IN.iter().map(|(name, palette, _)| (*name, palette)))
    }

    /// As many as fit in a row, and a button for all of them.
    pub fn row_ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        from_right(ui, |ui| {
            popover(&opener_ui(ui, "More"), 420.0, |ui| self.all_ui(ui, commands));
            let count = (ui.available_width() / 72.0).max(1.0) as usize;
            let size = vec2(ui.available_width() / count as f32 - ui.spacing().item_spacing.x, 20.0);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let own = readable(self.own).into_iter().take(count / 2);
                let rest = count - own.len();
                own.for_each(|(Entry { name, .. }, palette)| {
                    _ = self.swatch_ui(ui, size, name, palette, &palette.table()).on_hover_text(name)
                });
                BUILT_IN.iter().take(rest).for_each(|(name, palette, table)| {
                    _ = self.swatch_ui(ui, size, name, palette, table).on_hover_text(*name)
                });
            });
        });
    }

    fn all_ui(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        const COLUMNS: usize = 4;
        let size = vec2((ui.available_width() + 6.0) / COLUMNS as f32 - 6.0, 20.0);
        let named =
            |ui: &mut Ui, name: &str| _ = ui.add(egui::Label::new(egui::RichText::new(name).small().weak()).truncate());
        let cell = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
            ui.vertical(|ui| {
                ui.set_width(size.x);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 14.0);
                contents(ui);
            });
        };
        ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).show(ui, |ui| {
            for row in readable(self.own).chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for (Entry { key, name, .. }, palette) in row {
                        cell(ui, &mut |ui| {
                            ui.horizontal(|ui| {
                                self.swatch_ui(ui, size - vec2(28.0, 0.0), name, palette, &palette.table());
                                let delete =
                                    bare_icon_ui(ui, Icon::Close, &format!("Delete palette {name}"), theme::QUIET);
                                commands.extend(
                                    clicked_once(&delete)
                                        .then(|| Change::Delete { key: key.clone(), name: name.clone() }.into()),
                                );
                            });
                            named(ui, name);
                        });
                    }
                });
            }
            for row in BUILT_IN.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for (name, palette, table) in row {
                        cell(ui, &mut |ui| {
                            self.swatch_ui(ui, size, name, palette, table);
                            named(ui, name);
                        });
                    }
                });
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            caption_ui(ui, "Yours");
            from_right(ui, |ui| {
                let button = ui.button("Keep on the shelf");
                let name = ui.add(
                    line(self.new_name, "Name this palette")
                        .char_limit(scene::MAX_NAME_LENGTH)
                        .desired_width(f32::INFINITY),
                );
                if is_entered(&name.accessible_name("Palette name")) || clicked_once(&button) {
                    let name = Some(std::mem::take(self.new_name)).filter(|name| !name.trim().is_empty());
                    commands.push(
                        Change::KeepPalette { name: name.unwrap_or("mine".into()), palette: self.palette.clone() }
                            .into(),
                    );
                }
            });
        });
    }

    pub fn swatch_ui(&mut self, ui: &mut Ui, size: Vec2, name: &str, palette: &Palette, table: &Table) -> Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Palette {name}")));
        paint_table(ui.painter(), rect, table);
        let is_tried = response.hovered() || response.has_focus();
        let outline = if self.palette.ramp == palette.ramp {
            theme::ACCENT
        } else if is_tried {
            theme::TEXT
        } else {
            theme::CONTROL
        };
        ui.painter().rect_stroke(rect, 3.0, Stroke::new(2.0, outline), StrokeKind::Middle);
        if response.clicked() {
            self.palette.recolor(palette.clone());
        } else if is_tried && self.palette.ramp != palette.ramp {
            self.preview.insert(self.palette.clone()).recolor(palette.clone());
        }
        response
    }
}
