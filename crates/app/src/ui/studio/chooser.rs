//! The choice among the palettes of one file.

use egui::{Context, Label, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use palette::files::{Choice, Found};

use crate::ui::dialogs::{modal, way_out_ui};
use crate::ui::slider::{row_ui, setting};
use crate::ui::theme;
use crate::ui::widgets::paint_table;

const ROW_HEIGHT: f32 = 30.0;

pub struct Chooser {
    /// Of the file.
    pub name: String,
    found: Found,
    /// How many of a photo's colours are taken.
    count: f64,
    choices: Vec<Choice>,
    pointed: Option<usize>,
}

impl Chooser {
    pub fn new(name: String, found: Found) -> Self {
        let choices = found.choices(Found::USUAL_COUNT);
        Self { name, found, count: Found::USUAL_COUNT as f64, choices, pointed: None }
    }

    /// The one to show on the picture for now.
    pub fn tried(&self) -> Option<&Choice> {
        self.choices.get(self.pointed?)
    }

    /// Once it is answered, returns the choice, unless that was to cancel.
    pub fn ui(&mut self, ctx: &Context) -> Option<Option<Choice>> {
        if let [only] = &self.choices[..] {
            return Some(Some(only.clone()));
        }
        let dialog = modal(ctx, "Choose a palette", 380.0, |ui| {
            ui.add(Label::new(RichText::new(&self.name).weak()).truncate());
            let (height, mut chosen) = ((ctx.content_rect().height() - 240.0).clamp(70.0, 330.0), None);
            ScrollArea::vertical().max_height(height).show_rows(ui, ROW_HEIGHT, self.choices.len(), |ui, rows| {
                rows.for_each(|row| chosen = chosen.take().or(self.row_ui(ui, row)));
            });
            if self.found.photo.is_some() {
                self.count_ui(ui);
            }
            let is_cancelled = way_out_ui(ui, "Cancel");
            chosen.map(Some).or(is_cancelled.then_some(None))
        });
        let is_closed = dialog.should_close();
        dialog.inner.or(is_closed.then_some(None))
    }

    fn row_ui(&mut self, ui: &mut Ui, row: usize) -> Option<Choice> {
        let choice = &self.choices[row];
        let name = if choice.name.is_empty() { format!("Number {}", row + 1) } else { choice.name.clone() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Take {name}")));
        if response.hovered() || response.has_focus() {
            self.pointed = Some(row);
            ui.painter().rect_filled(rect, theme::RADIUS, theme::RAISED);
        }
        let (words, colors) = rect.shrink(4.0).split_left_right_at_fraction(0.36);
        let painter = ui.painter().with_clip_rect(words.shrink2(vec2(4.0, 0.0)));
        let font = egui::FontId::proportional(13.0);
        painter.text(words.left_center() + vec2(4.0, 0.0), egui::Align2::LEFT_CENTER, &name, font, theme::TEXT);
        paint_table(ui.painter(), colors, &choice.palette.table());
        ui.painter().rect_stroke(colors, 2.0, Stroke::new(1.0, theme::CONTROL), StrokeKind::Outside);
        response.on_hover_text(name).clicked().then(|| choice.clone())
    }

    fn count_ui(&mut self, ui: &mut Ui) {
        let help = "How many of the picture's most telling colours the gradient and the list are made of";
        let count = setting("Colours", [2.0, 64.0], Found::USUAL_COUNT as f64, "", help);
        let before = self.count;
        row_ui(ui, &effects::Param { is_whole: true, ..count }, &mut self.count);
        if self.count != before {
            self.choices = self.found.choices(self.count as usize);
        }
    }
}
