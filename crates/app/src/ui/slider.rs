//! One number's row: label, slider, typed value and reset.

use effects::Param;
use egui::{Align2, Color32, FontId, Label, Rect, Sense, SliderClamping, Stroke, TextStyle, Ui, pos2, vec2};

use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{bare_icon_ui, number_field};

pub const LABEL_WIDTH: f32 = 80.0;
const VALUE_WIDTH: f32 = 44.0;

/// How a value is swinging.
#[derive(Clone, Copy)]
pub struct Swing {
    pub depth: f64,
    pub now: Option<f32>,
}

/// A parameter for a number that belongs to the window and not to an effect.
pub fn knob(label: &'static str, [min, max]: [f64; 2], default: f64, unit: &'static str, help: &'static str) -> Param {
    Param {
        name: label.into(),
        label: label.into(),
        group: "",
        min,
        max,
        default,
        is_whole: false,
        unit,
        help: help.into(),
    }
}

pub fn label_ui(ui: &mut Ui, text: &str) -> egui::Response {
    let label = Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK);
    let left_aligned = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW), left_aligned, |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(label)
    })
    .inner
}

/// A whole row for a number without motion.
pub fn row_ui(ui: &mut Ui, param: &Param, value: &mut f64) {
    ui.horizontal(|ui| number_ui(ui, param, value, None, 0.0));
}

/// Fills the row but for `spare` points at its end.
pub fn number_ui(ui: &mut Ui, param: &Param, value: &mut f64, swing: Option<Swing>, spare: f32) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let (name, Param { min, max, default, unit, help, .. }) = (param.name.replace('_', " "), param);
    let tip = format!("{help}\n{min} to {max} {unit}, usually {default}");
    let label = label_ui(ui, &param.label).on_hover_text(tip.trim());
    slider_ui(ui, param, value, swing, ui.available_width() - VALUE_WIDTH - 25.0 - spare);
    ui.scope(|ui| {
        ui.style_mut().drag_value_text_style = TextStyle::Monospace;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size) = (2.0, vec2(VALUE_WIDTH, 22.0));
        ui.add_sized([VALUE_WIDTH, 22.0], number_field(value, *min..=*max, param.decimals()))
            .accessible_name(format!("{name} value"));
    });
    let reset = ui.scope(|ui| {
        if *value == *default {
            ui.set_invisible();
        }
        bare_icon_ui(ui, Icon::Reset, &format!("Reset {name}"), theme::QUIET)
            .on_hover_text(format!("Back to {default}"))
    });
    if reset.inner.clicked() || label.double_clicked() {
        *value = *default;
    }
}

/// egui's slider takes the pointer, the keys and screen readers. Only its looks are replaced.
pub fn slider_ui(ui: &mut Ui, param: &Param, value: &mut f64, swing: Option<Swing>, width: f32) {
    const THICKNESS: f32 = 20.0;
    let mut dragged = *value;
    let slider = egui::Slider::new(&mut dragged, param.min..=param.max)
        .show_value(false)
        .clamping(SliderClamping::Edits)
        .smart_aim(false);
    let response = ui.scope(|ui| {
        ui.set_opacity(0.0);
        (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (width.max(30.0), THICKNESS);
        ui.add(if param.is_whole { slider.step_by(1.0) } else { slider })
    });
    let response = response.inner.accessible_name(param.name.replace('_', " "));
    if response.changed() {
        *value = param.tidy(dragged);
    }

    let (painter, rail, y) = (ui.painter(), response.rect.x_range().shrink(THICKNESS / 2.5), response.rect.center().y);
    let x = |value: f64| egui::lerp(rail, ((value - param.min) / (param.max - param.min)).clamp(0.0, 1.0) as f32);
    let span = |from: f32, to: f32, half: f32| Rect::from_two_pos(pos2(from, y - half), pos2(to, y + half));
    painter.text(
        pos2(rail.max, y - 4.0),
        Align2::RIGHT_BOTTOM,
        param.unit,
        FontId::proportional(9.5),
        theme::QUIET.gamma_multiply(0.8),
    );
    painter.rect_filled(span(rail.min, rail.max, 2.0), 2.0, theme::RAISED);
    if let Some(Swing { depth, .. }) = swing {
        painter.rect_filled(span(x(*value - depth), x(*value + depth), 5.0), 2.0, theme::MOTION.gamma_multiply(0.4));
    }
    painter.rect_filled(span(x(0.0), x(*value), 2.0), 2.0, theme::ACCENT);
    let radius = if response.hovered() || response.dragged() { 7.0 } else { 6.0 };
    let outline = Stroke::new(2.0, if response.has_focus() { theme::ACCENT } else { Color32::TRANSPARENT });
    painter.circle(pos2(x(*value), y), radius, theme::TEXT, outline);
    if let Some(now) = swing.and_then(|swing| swing.now) {
        painter.rect_filled(span(x(now.into()) - 1.0, x(now.into()) + 1.0, 7.0), 1.0, theme::MOTION);
    }
}
