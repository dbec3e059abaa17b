//! The fields for the selected keys, or else for when the selected layer shows.

use effects::{seconds, ticks};
use egui::Ui;
use scene::{Ease, LATEST, Layer, Span, tidy_time};

use super::drag::{set_end, set_start};
use super::selection::Selection;
use crate::ui::KeyEdit;
use crate::ui::fields::Number;
use crate::ui::icons::Icon;
use crate::ui::widgets::{bare_icon_ui, choice_ui};
use crate::ui::{Command, theme};

const EASES: [(Ease, &str); 5] = [
    (Ease::Linear, "Linear"),
    (Ease::Smooth, "Smooth"),
    (Ease::In, "Ease in"),
    (Ease::Out, "Ease out"),
    (Ease::Step, "Step"),
];

/// Returns the new tick, if it was changed.
fn time_ui(ui: &mut Ui, [word, name]: [&str; 2], tick: u64) -> Option<u64> {
    let mut time = seconds(tick);
    ui.weak(word);
    Number::new(name, 0.0..=LATEST, 2, " s").speed(0.02).ui(ui, &mut time);
    Some(ticks(time)).filter(|&changed| changed != tick)
}

/// `extent` is the piece's ticks.
pub fn details_ui(ui: &mut Ui, layer: &mut Layer, selection: &mut Selection, extent: u64, commands: &mut Vec<Command>) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 6.0);
    let first = selection.keys(layer).next().map(|(param, key)| (param.clone(), *key));
    let Some(((param, key), tick)) = first.zip(selection.first_tick()) else {
        return span_ui(ui, &mut layer.span, extent);
    };
    time_ui(ui, ["at", "Time of the key"], tick)
        .into_iter()
        .for_each(|to| selection.shift(layer, to as i64 - tick as i64));
    if selection.keys(layer).all(|(other, _)| other.name == param.name) {
        let mut value = key.value;
        ui.weak("value");
        let field = Number::new("Value of the key", param.min..=param.max, param.decimals(), param.unit);
        Number { shows_unit: false, ..field }.ui(ui, &mut value);
        if value != key.value {
            selection.set_values(layer, |param, _| if param.is_whole { value.round() } else { value });
        }
    }
    let is_shared = selection.keys(layer).all(|(_, other)| other.ease == key.ease);
    let (before, choices) = (is_shared.then_some(key.ease), EASES.map(|(ease, name)| (Some(ease), name)));
    let mut ease = before;
    choice_ui(ui, &mut ease, &choices).accessible_name("Ease").on_hover_text("The way to the next key");
    commands.extend(ease.filter(|_| ease != before).map(|ease| Command::EditKeys(KeyEdit::Ease(ease))));
    if bare_icon_ui(ui, Icon::Close, "Delete the keys", theme::QUIET).on_hover_text("Delete").clicked() {
        commands.push(Command::EditKeys(KeyEdit::Delete));
    }
}

fn span_ui(ui: &mut Ui, span: &mut Span, extent: u64) {
    time_ui(ui, ["from", "The layer comes at"], span.ticks().start).into_iter().for_each(|tick| set_start(span, tick));
    let end = span.to.map_or(extent, ticks);
    time_ui(ui, ["to", "The layer goes at"], end).into_iter().for_each(|tick| set_end(span, tick, extent));
    time_ui(ui, ["fade", "The layer fades for"], ticks(span.fade))
        .into_iter()
        .for_each(|fade| span.fade = tidy_time(fade));
}
