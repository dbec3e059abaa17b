//! What a new layer can be: an effect, a filter, or the layers of any preset in the gallery.

use egui::{Label, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use scene::{Kind, Layer};

use crate::builtin;
use crate::ui::fields::line;
use crate::ui::gallery::Thumbnails;
use crate::ui::theme;
use crate::ui::widgets::{caption_ui, reveal};
use crate::work::Entry;

const ROW_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct Picker {
    search: String,
}

impl Picker {
    /// Returns the layers that were picked.
    pub fn ui<'a>(
        &mut self,
        ui: &mut Ui,
        gallery: impl Iterator<Item = &'a Entry>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Vec<Layer>> {
        let mut picked = None;
        for (caption, are_effects) in [("Effects", true), ("Filters", false)] {
            caption_ui(ui, caption);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().button_padding.x = 7.0;
                for kind in Kind::all().filter(|kind| kind.effect().is_some() == are_effects) {
                    let button = ui.button(kind.title()).accessible_name(format!("Add {}", kind.title()));
                    let button =
                        if let Kind::Filter(filter) = kind { button.on_hover_text(filter.help) } else { button };
                    picked = button.clicked().then(|| vec![builtin::layer(kind)]).or(picked.take());
                }
            });
        }
        caption_ui(ui, "From the gallery");
        ui.add(line(&mut self.search, "Search").desired_width(f32::INFINITY)).accessible_name("Search for a layer");
        let found: Vec<_> = gallery.filter(|entry| entry.preset().is_some() && entry.matches(&self.search)).collect();
        let height = (ui.ctx().content_rect().height() - 380.0).clamp(2.5 * ROW_HEIGHT, 6.5 * ROW_HEIGHT);
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
        list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            for entry in &found[rows] {
                if ui.push_id(&entry.key, |ui| entry_ui(ui, entry, thumbnails)).inner {
                    picked = entry.preset().map(|preset| preset.layers().to_vec());
                }
            }
        });
        picked.inspect(|_| ui.close())
    }
}

/// Returns whether it was clicked.
fn entry_ui(ui: &mut Ui, entry: &Entry, thumbnails: &mut Thumbnails) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add preset {}", entry.name)));
    reveal(&response);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::CONTROL);
    }
    thumbnails.paint(ui, Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(53.0, ROW_HEIGHT - 6.0)), entry, true);
    let words = UiBuilder::new()
        .max_rect(rect.with_min_x(rect.left() + 64.0))
        .layout(egui::Layout::left_to_right(egui::Align::Center));
    ui.new_child(words).add(Label::new(&entry.name).truncate().show_tooltip_when_elided(false));
    response.clicked()
}
