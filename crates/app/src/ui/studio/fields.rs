//! The row that edits the selected stops or bands.

use egui::{Button, TextStyle, Ui, vec2};
use palette::{Color, Ease, Palette, Ramp};

use super::picker::Picker;
use super::selection::{Selection, count};
use crate::ui::icons::Icon;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{choice_ui, color32, field, icon_button_ui, menu, number_field, paint_checkerboard, popover};

const EASES: [(Ease, &str); 3] = [(Ease::Linear, "Linear"), (Ease::Smooth, "Smooth"), (Ease::Step, "Hard")];

#[derive(Default)]
pub struct Fields {
    picker: Picker,
    /// The colour as it is being typed, and the palette from before that began.
    typed: Option<(String, Ramp)>,
}

impl Fields {
    pub fn ui(&mut self, ui: &mut Ui, palette: &mut Palette, selection: &mut Selection) {
        let has_labels = ui.available_width() > 500.0;
        self.picker_ui(ui, palette, selection);
        self.text_ui(ui, palette, selection);
        let percent = |ui: &mut Ui, name: &str, share: f64| {
            if has_labels {
                ui.weak(name);
            }
            let (before, mut percent) = (share * 100.0, share * 100.0);
            ui.add(number_field(&mut percent, 0.0..=100.0, 1).suffix("%"))
                .accessible_name(format!("Stop {name}"))
                .on_hover_text(name);
            (percent != before).then_some(percent / 100.0)
        };
        if let Ramp::Stops(stops) = &mut palette.ramp {
            let at = stops[selection.main()].at;
            percent(ui, "position", at).into_iter().for_each(|to| selection.shift(stops, to - at));
        }
        let opacity = (f64::from(selection.color(palette).alpha()) / 2.55).round() / 100.0;
        if let Some(opacity) = percent(ui, "opacity", opacity) {
            selection.recolor(palette, |color| color.with_alpha((opacity * 255.0).round() as u8));
        }
        match &mut palette.ramp {
            Ramp::Stops(stops) => {
                let (before, mut ease) = (stops[selection.main()].ease, stops[selection.main()].ease);
                choice_ui(ui, &mut ease, &EASES).on_hover_text("How this colour gives way to the next");
                if ease != before {
                    selection.edit(stops, |stop| stop.ease = ease);
                }
            }
            Ramp::Colors(_) => {
                if ui.button("Blend").on_hover_text("Turn the bands into a gradient").clicked() {
                    palette.blend_bands();
                }
            }
        }
        menu(&icon_button_ui(ui, Icon::More, "Stop options"), |ui| options_ui(ui, palette, selection));
    }

    fn picker_ui(&mut self, ui: &mut Ui, palette: &mut Palette, selection: &Selection) {
        let color = selection.color(palette);
        let swatch = ui.add(Button::new("").min_size(vec2(36.0, ROW))).accessible_name("Pick a colour");
        if !color.is_opaque() {
            paint_checkerboard(ui.painter(), swatch.rect.shrink(3.0), 5.0);
        }
        ui.painter().rect_filled(swatch.rect.shrink(2.0), theme::RADIUS - 1, color32(color));
        popover(&swatch, 240.0, |ui| {
            if let Some(picked) = self.picker.ui(ui, color) {
                selection.recolor(palette, |old| picked.with_alpha(old.alpha()));
            }
        });
    }

    fn text_ui(&mut self, ui: &mut Ui, palette: &mut Palette, selection: &mut Selection) {
        let (typed, before) = self.typed.take().unzip();
        let mut text = typed.unwrap_or_else(|| selection.color(palette).with_alpha(255).to_string());
        let tint = text.parse::<Color>().is_err().then_some(theme::ERROR);
        let edit = field(&mut text, "").font(TextStyle::Monospace).text_color_opt(tint).desired_width(74.0);
        let mut edit = edit.show(ui);
        let response = (*edit.response)
            .clone()
            .accessible_name("Stop colour")
            .on_hover_text("Any CSS colour: #f80, teal, oklch(70% 0.2 40)");
        if response.gained_focus() {
            edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
            edit.state.store(ui.ctx(), response.id);
        }
        let before = before.or_else(|| (response.has_focus() || response.changed()).then(|| palette.ramp.clone()));
        if let Some(before) = before.as_ref().filter(|_| response.changed()) {
            // On the way to #0000ff lies #0000, a transparent colour, which must leave no trace.
            palette.ramp = before.clone();
            selection.fit(palette);
            if let Ok(typed) = text.parse::<Color>() {
                // The field shows no alpha, so a colour typed without one keeps the stop's.
                selection.recolor(palette, |old| if typed.is_opaque() { typed.with_alpha(old.alpha()) } else { typed });
            }
        }
        self.typed = response.has_focus().then_some(text).zip(before);
    }
}

fn options_ui(ui: &mut Ui, palette: &mut Palette, selection: &mut Selection) {
    if let Ramp::Stops(stops) = &mut palette.ramp
        && ui.button("Duplicate").clicked()
    {
        selection.duplicate(stops);
    }
    if ui.button("Copy colour").clicked() {
        ui.ctx().copy_text(selection.color(palette).to_string());
    }
    if ui.button("Select all").clicked() {
        selection.all(palette);
    }
    if ui.add_enabled(count(palette) > 1, Button::new("Delete")).clicked() {
        selection.delete(palette);
    }
}
