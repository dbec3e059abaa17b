//! The row that edits the selected stops or bands.

use egui::{Button, TextStyle, Ui, vec2};
use palette::{Color, Ease, Palette, Ramp};

use super::eyedropper::{Shown, eyedropper_ui};
use super::picker::Picker;
use super::selection::{Selection, count};
use crate::ui::Command;
use crate::ui::fields::{Number, is_committed, line, replacing_ui};
use crate::ui::icons::Icon;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{choice_ui, color32, from_right, icon_button_ui, menu, paint_checkerboard, popover};

const EASES: [(Ease, &str); 3] = [(Ease::Linear, "Linear"), (Ease::Smooth, "Smooth"), (Ease::Step, "Hard")];

#[derive(Default)]
pub struct StopRow {
    picker: Picker,
    /// The last pass in which the eyedropper was in hand. It is put down when this row is out of view.
    eyedropper_pass: Option<u64>,
    /// The colour as it is being typed, once it differs from the stop's.
    typed: Option<String>,
}

/// Whether a CSS colour says what its alpha is.
fn has_alpha(text: &str) -> bool {
    let digits = text.trim().trim_start_matches('#');
    let is_hex = matches!(digits.len(), 4 | 8) && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex
        || text.contains('/')
        || text.matches(',').count() == 3
        || text.parse().is_ok_and(|color: Color| !color.is_opaque())
}

impl StopRow {
    /// Returns the palette as it would be with the colour that is being typed.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        palette: &mut Palette,
        selection: &mut Selection,
        picture: Option<Shown>,
        commands: &mut Vec<Command>,
    ) -> Option<Palette> {
        let has_labels = ui.available_width() > 500.0;
        let pass = ui.ctx().cumulative_pass_nr();
        if let Some(picture) = picture.filter(|_| self.eyedropper_pass.is_some_and(|last| last + 1 == pass)) {
            match eyedropper_ui(ui.ctx(), picture) {
                None => self.eyedropper_pass = Some(pass),
                Some(Some(taken)) => selection.recolor(palette, |old| taken.with_alpha(old.alpha())),
                Some(None) => {}
            }
        }
        self.picker_ui(ui, palette, selection);
        let typed = self.text_ui(ui, palette, selection);
        let stop = selection.main();
        let percent = |ui: &mut Ui, name: &str, share: f64| {
            if has_labels {
                ui.weak(name);
            }
            let (before, mut percent) = (share * 100.0, share * 100.0);
            // Each stop has fields of its own, so nothing typed for one can reach another.
            ui.push_id((name, stop), |ui| {
                Number::new(&format!("Stop {name}"), 0.0..=100.0, 1, "%").ui(ui, &mut percent).on_hover_text(name)
            });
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
        menu(&icon_button_ui(ui, Icon::More, "Stop options"), |ui| options_ui(ui, palette, selection, commands));
        typed
    }

    fn picker_ui(&mut self, ui: &mut Ui, palette: &mut Palette, selection: &Selection) {
        let color = selection.color(palette);
        let swatch = ui.add(Button::new("").min_size(vec2(36.0, ROW))).accessible_name("Pick a colour");
        if !color.is_opaque() {
            paint_checkerboard(ui.painter(), swatch.rect.shrink(3.0), 5.0);
        }
        ui.painter().rect_filled(swatch.rect.shrink(2.0), theme::RADIUS - 1, color32(color));
        popover(&swatch, 240.0, |ui| {
            ui.horizontal(|ui| {
                from_right(ui, |ui| {
                    if icon_button_ui(ui, Icon::Eyedropper, "Eyedropper")
                        .on_hover_text("Take a colour from the picture")
                        .clicked()
                    {
                        self.eyedropper_pass = Some(ui.ctx().cumulative_pass_nr());
                        ui.close();
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| self.picker.models_ui(ui));
                })
            });
            if let Some(picked) = self.picker.ui(ui, color) {
                selection.recolor(palette, |old| picked.with_alpha(old.alpha()));
            }
        });
    }

    fn text_ui(&mut self, ui: &mut Ui, palette: &mut Palette, selection: &Selection) -> Option<Palette> {
        let mut text = self.typed.clone().unwrap_or_else(|| selection.color(palette).with_alpha(255).to_string());
        let tint = text.parse::<Color>().is_err().then_some(theme::ERROR);
        let edit = line(&mut text, "").font(TextStyle::Monospace).text_color_opt(tint).desired_width(74.0);
        let response = replacing_ui(ui, edit)
            .accessible_name("Stop colour")
            .on_hover_text("Any CSS colour: #f80, teal, oklch(70% 0.2 40)");
        if response.changed() {
            self.typed = Some(text);
        }
        let result = self.typed.as_deref().and_then(|text| {
            let (typed, mut result): (Color, _) = (text.parse().ok()?, palette.clone());
            // The field shows no alpha, so a colour typed without one keeps the stop's.
            selection.recolor(&mut result, |old| if has_alpha(text) { typed } else { typed.with_alpha(old.alpha()) });
            Some(result)
        });
        if ui.memory(|memory| memory.has_focus(response.id)) {
            return result;
        }
        self.typed = None;
        result.filter(|_| is_committed(&response)).into_iter().for_each(|result| *palette = result);
        None
    }
}

fn options_ui(ui: &mut Ui, palette: &mut Palette, selection: &mut Selection, commands: &mut Vec<Command>) {
    if let Ramp::Stops(stops) = &mut palette.ramp
        && ui.button("Duplicate").clicked()
    {
        selection.duplicate(stops);
    }
    if ui.button("Copy colour").clicked() {
        commands.push(Command::CopyText(selection.color(palette).to_string()));
    }
    if ui.button("Select all").clicked() {
        selection.all(palette);
    }
    if ui.add_enabled(count(palette) > 1, Button::new("Delete")).clicked() {
        selection.delete(palette);
    }
}
