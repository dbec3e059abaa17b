//! One number's row: label, slider, typed value and reset.

use effects::Param;
use egui::accesskit::{Action, ActionData};
use egui::{
    Align2, Color32, FontId, Key, Label, Rangef, Rect, Response, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2,
};

use super::fields::Number;
use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{bare_icon_ui, hold_arrows, reveal};

pub const LABEL_WIDTH: f32 = 80.0;
const VALUE_WIDTH: f32 = 44.0;

/// How a value is swinging.
#[derive(Clone, Copy)]
pub struct Swing {
    /// The least and the most that is added to it.
    pub reach: [f64; 2],
    pub now: Option<f32>,
}

/// A parameter for a number that belongs to the window and not to an effect.
pub fn setting(
    label: &'static str,
    [min, max]: [f64; 2],
    default: f64,
    unit: &'static str,
    help: &'static str,
) -> Param {
    Param { unit, help: help.into(), ..Param::range(label, min, max, default) }
}

pub fn label_ui(ui: &mut Ui, text: &str) -> Response {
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

/// Fills the row but for `spare` points at its end. Returns the label and the slider as one.
pub fn number_ui(ui: &mut Ui, param: &Param, value: &mut f64, swing: Option<Swing>, spare: f32) -> Response {
    ui.spacing_mut().item_spacing.x = 1.0;
    let (name, Param { min, max, default, unit, help, .. }) = (param.name.replace('_', " "), param);
    let tip = format!("{help}\n{min} to {max} {unit}, usually {default}");
    let label = label_ui(ui, &param.label).on_hover_text(tip.trim());
    let slider = slider_ui(ui, param, value, swing, ui.available_width() - VALUE_WIDTH - 25.0 - spare);
    ui.scope(|ui| {
        ui.style_mut().drag_value_text_style = TextStyle::Monospace;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size) = (2.0, vec2(VALUE_WIDTH, 22.0));
        let name = format!("{name} value");
        let field = Number { shows_unit: false, ..Number::new(&name, *min..=*max, param.decimals(), unit) };
        let mut typed = *value;
        ui.add_sized([VALUE_WIDTH, 22.0], |ui: &mut Ui| field.ui(ui, &mut typed));
        if typed != *value {
            *value = if param.is_whole { typed.round() } else { typed };
        }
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
    slider | label
}

/// Where along it the pointer is setting it, if it is. A finger must tap or move sideways, since a swipe up
/// or down is for scrolling.
fn pointed(ui: &Ui, response: &Response) -> Option<f32> {
    const SLOP: f32 = 5.0;
    let (is_touch, origin, latest) =
        ui.input(|input| (input.any_touches(), input.pointer.press_origin(), input.pointer.latest_pos()));
    let is_sideways = origin.zip(latest).is_some_and(|(origin, latest)| {
        let moved = (latest - origin).abs();
        response.interact_rect.contains(origin)
            && moved.x > SLOP
            && moved.x > 2.0 * moved.y
            && response.contains_pointer()
    });
    if is_touch && is_sideways {
        ui.ctx().set_dragged_id(response.id);
    }
    let is_held = ui.ctx().is_being_dragged(response.id) || !is_touch && response.is_pointer_button_down_on();
    let is_setting =
        is_held && ui.input(|input| input.pointer.primary_down()) || response.clicked_by(egui::PointerButton::Primary);
    Some(response.interact_pointer_pos().or(latest).filter(|_| is_setting)?.x)
}

/// The value that the keyboard or a screen reader asks for, if either does.
fn keyed(ui: &Ui, response: &Response, param: &Param, value: f64) -> Option<f64> {
    let (has_focus, step) =
        (hold_arrows(response, true), param.tidy(param.min + (param.max - param.min) / 100.0) - param.min);
    ui.input(|input| {
        let count = |key, action| {
            (input.num_presses(key) * usize::from(has_focus) + input.num_accesskit_action_requests(response.id, action))
                as f64
        };
        let steps = count(Key::ArrowRight, Action::Increment) - count(Key::ArrowLeft, Action::Decrement);
        let set =
            input.accesskit_action_requests(response.id, Action::SetValue).find_map(|request| match request.data {
                Some(ActionData::NumericValue(value)) if value.is_finite() => Some(value),
                _ => None,
            });
        set.or((steps != 0.0).then(|| value + steps * if param.is_whole { step.max(1.0) } else { step }))
    })
}

pub fn slider_ui(ui: &mut Ui, param: &Param, value: &mut f64, swing: Option<Swing>, width: f32) -> Response {
    const THICKNESS: f32 = 20.0;
    let sense = if ui.input(|input| input.any_touches()) { Sense::click() } else { Sense::click_and_drag() };
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(30.0), THICKNESS), sense);
    let (rail, y): (Rangef, _) = (rect.x_range().shrink(THICKNESS / 2.5), rect.center().y);
    let at_pointer = |x: f32| param.min + (param.max - param.min) * f64::from((x - rail.min) / rail.span());
    if let Some(wanted) = pointed(ui, &response).map(at_pointer).or(keyed(ui, &response, param, *value)) {
        *value = param.tidy(wanted);
    }
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), *value, param.name.replace('_', " ")));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_min_numeric_value(param.min);
        node.set_max_numeric_value(param.max);
        [Action::SetValue, Action::Increment, Action::Decrement].into_iter().for_each(|action| node.add_action(action));
    });
    reveal(&response);

    let painter = ui.painter();
    let x = |value: f64| egui::lerp(rail, ((value - param.min) / (param.max - param.min)).clamp(0.0, 1.0) as f32);
    let span = |from: f32, to: f32, half: f32| Rect::from_two_pos(pos2(from, y - half), pos2(to, y + half));
    // The unit keeps to the end that the knob is not at.
    let (end, align) = if x(*value) > rail.center() + 4.0 {
        (rect.left(), Align2::LEFT_BOTTOM)
    } else {
        (rect.right(), Align2::RIGHT_BOTTOM)
    };
    painter.text(pos2(end, y - 5.0), align, param.unit, FontId::proportional(9.5), theme::QUIET.gamma_multiply(0.8));
    painter.rect_filled(span(rail.min, rail.max, 2.0), 2.0, theme::RAISED);
    if let Some(Swing { reach: [least, most], .. }) = swing {
        painter.rect_filled(span(x(*value + least), x(*value + most), 5.0), 2.0, theme::MOTION.gamma_multiply(0.4));
    }
    painter.rect_filled(span(x(0.0), x(*value), 2.0), 2.0, theme::ACCENT);
    let radius = if response.hovered() || response.dragged() { 7.0 } else { 6.0 };
    let outline = Stroke::new(2.0, if response.has_focus() { theme::ACCENT } else { Color32::TRANSPARENT });
    painter.circle(pos2(x(*value), y), radius, theme::TEXT, outline);
    if let Some(now) = swing.and_then(|swing| swing.now) {
        painter.rect_filled(span(x(now.into()) - 1.0, x(now.into()) + 1.0, 7.0), 1.0, theme::MOTION);
    }
    response
}
