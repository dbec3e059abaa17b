//! The effect's panel: which effect, its sliders with their motion, its text and its seed.

use effects::{EFFECTS, Motion, Param, Preset, Shape, Value};
use egui::{DragValue, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::icons::Icon;
use super::slider::{self, Swing, label_ui};
use super::theme;
use super::widgets::{bare_icon_ui, caption_ui, choice_ui, number_field, tabs_ui};
use crate::platform;
use crate::work::Document;

const SHAPES: [(Shape, &str); 5] = [
    (Shape::Sine, "Sine"),
    (Shape::Triangle, "Triangle"),
    (Shape::Saw, "Saw"),
    (Shape::Square, "Square"),
    (Shape::Noise, "Noise"),
];

/// `moving` has the present values of the parameters with motion.
pub fn params_ui(ui: &mut Ui, document: &mut Document, moving: &[(String, f32)]) {
    let mut effect = document.preset.effect;
    tabs_ui(ui, &mut effect, &EFFECTS.map(|effect| (effect, effect.title)));
    if effect != document.preset.effect {
        document.switch_effect(effect);
    }
    let preset = &mut document.preset;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut params = preset.declared();
        // Whoever writes a slider wants it at hand.
        params.sort_by_key(|param| param.group != "Code");
        for group in params.chunk_by(|a, b| a.group == b.group) {
            ui.add_space(10.0);
            caption_ui(ui, group[0].group);
            ui.add_space(4.0);
            if group[0].group == "Text" {
                text_ui(ui, preset);
            }
            for param in
                group.iter().filter(|param| param.group != "Text" || !preset.text().is_empty()).collect::<Vec<_>>()
            {
                let now = moving.iter().find(|(name, _)| *name == param.name).map(|&(_, value)| value);
                ui.push_id(&param.name, |ui| param_ui(ui, preset, param, now));
            }
        }
        ui.add_space(10.0);
        if params.is_empty() {
            ui.weak("Blank has no picture of its own. Open Code, and what you write is the picture.");
            ui.add_space(10.0);
        }
        seed_ui(ui, &mut preset.seed);
        for warning in preset.warnings() {
            ui.add_space(6.0);
            ui.label(RichText::new(warning).small().color(theme::ACCENT));
        }
    });
}

fn param_ui(ui: &mut Ui, preset: &mut Preset, param: &Param, now: Option<f32>) {
    let (before, mut motion) = (preset.number(param), preset.motion.get(&*param.name).copied());
    let (mut value, name) = (before, param.name.replace('_', " "));
    ui.horizontal(|ui| {
        slider::number_ui(ui, param, &mut value, motion.map(|motion| Swing { depth: motion.depth, now }), 23.0);
        let (color, tip) =
            if motion.is_some() { (theme::MOTION, "Hold it still") } else { (theme::QUIET, "Set it swinging") };
        if bare_icon_ui(ui, Icon::Wave, &format!("Motion of {name}"), color).on_hover_text(tip).clicked() {
            motion = motion.is_none().then(|| Motion::new(first_depth(param)));
        }
    });
    if value != before {
        preset.set_number(param, value);
    }
    match motion {
        Some(mut motion) => {
            ui.horizontal(|ui| motion_ui(ui, &mut motion, param, &name));
            ui.add_space(4.0);
            preset.motion.insert(param.name.to_string(), motion);
        }
        None => _ = preset.motion.shift_remove(&*param.name),
    }
}

/// An eighth of the range, as a round number.
fn first_depth(param: &Param) -> f64 {
    let scale = 10_f64.powi(param.decimals() as i32);
    ((param.max - param.min) / 8.0 * scale).ceil() / scale
}

fn motion_ui(ui: &mut Ui, motion: &mut Motion, param: &Param, name: &str) {
    ui.add_space(10.0);
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (5.0, 7.0);
    choice_ui(ui, &mut motion.shape, &SHAPES);
    ui.weak("every");
    ui.add(number_field(&mut motion.period, 0.1..=600.0, 1).speed(0.05).suffix(" s"))
        .accessible_name(format!("Period of {name}"));
    ui.weak("±");
    ui.add(number_field(&mut motion.depth, 0.0..=param.max - param.min, param.decimals()))
        .accessible_name(format!("Depth of {name}"));
}

pub fn text_id() -> egui::Id {
    egui::Id::unique("effect text")
}

fn text_ui(ui: &mut Ui, preset: &mut Preset) {
    let (Some(declared), Some(Value::Text(text))) = (&preset.effect.text, preset.params.get("text")) else { return };
    let mut text = text.clone();
    let changed = ScrollArea::vertical().id_salt("text").max_height(190.0).min_scrolled_height(0.0).show(ui, |ui| {
        let edit = TextEdit::multiline(&mut text)
            .id(text_id())
            .hint_text(declared.help)
            .desired_rows(1)
            .desired_width(f32::INFINITY);
        ui.add(edit.margin(vec2(8.0, 5.0))).accessible_name("Text").changed()
    });
    if changed.inner
        && let Err(error) = preset.set("text", &text)
    {
        super::notices::error(ui.ctx(), error);
    }
    ui.add_space(6.0);
}

fn seed_ui(ui: &mut Ui, seed: &mut u32) {
    ui.horizontal(|ui| {
        label_ui(ui, "Seed").on_hover_text("Picks the random numbers. The same seed always gives the same picture.");
        ui.add(DragValue::new(seed).speed(0.05).update_while_editing(false)).accessible_name("Seed value");
        if ui.button("Shuffle").clicked() {
            *seed = (platform::entropy() % 10_000) as u32;
        }
    });
}
