//! A layer's panel: which effect, its blend, its sliders with their motion, its source and its seed.

use effects::Param;
use egui::{Button, Response, RichText, ScrollArea, Ui, vec2};
use scene::{BLEND, Kind, Knob, Layer, Motion, OPACITY, Shape};

use super::fields::Number;
use super::icons::Icon;
use super::learn::Learner;
use super::motion::{Pulse, motion_ui};
use super::slider::{self, Swing, label_ui};
use super::source::{FontPicker, artwork_ui, source_ui};
use super::timeline::Keyer;
use super::widgets::{bare_icon_ui, caption_ui, choice_ui, from_right, menu, opener_ui, reveal, send, warning_ui};
use super::{Action, Command, theme};
use crate::platform;
use crate::remote::Target;

/// This many effects have a tab of their own.
const TABS: usize = 3;

/// Where a layer is in its stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Alone,
    Bottom,
    Above,
}

fn kinds_ui(ui: &mut Ui, kinds: impl Iterator<Item = Kind>, present: Kind, commands: &mut Vec<Command>) {
    for kind in kinds {
        commands.extend(
            ui.selectable_label(kind == present, kind.title()).clicked().then_some(Command::SwitchEffect(kind)),
        );
    }
}

/// The effects of a lone layer, filling the rest of a row.
pub fn effect_tabs_ui(ui: &mut Ui, present: Kind, commands: &mut Vec<Command>) {
    let effects = Kind::all().filter(|kind| kind.effect().is_some());
    let is_other = effects.clone().take(TABS).all(|kind| kind != present);
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 0.0);
    let room = ui.available_width() - 3.0 * TABS as f32;
    for (kind, share) in effects.clone().take(TABS).zip([0.245, 0.175, 0.24]) {
        let tab =
            ui.add_sized([(room * share).floor(), theme::ROW], Button::new(kind.title()).selected(kind == present));
        commands.extend(tab.clicked().then_some(Command::SwitchEffect(kind)));
    }
    let title = format!("{}    ", if is_other { present.title() } else { "More" });
    let more = ui
        .add_sized([ui.available_width(), theme::ROW], Button::new(title).selected(is_other))
        .accessible_name("More effects");
    Icon::Down.paint(ui.painter(), more.rect.right_center() - vec2(11.0, 0.0), theme::QUIET);
    menu(&more, |ui| kinds_ui(ui, effects.skip(TABS), present, commands));
}

/// How things stand in the picture.
#[derive(Clone, Copy)]
pub struct Now<'a> {
    /// The values of the parameters with motion.
    pub moving: &'a [(String, f32)],
    pub pulse: Pulse,
    pub has_sound: bool,
    pub learner: Learner<'a>,
    pub layer_name: &'a str,
}

pub fn params_ui(
    ui: &mut Ui,
    layer: &mut Layer,
    place: Place,
    now: Now,
    keyer: &mut Keyer,
    fonts: &mut FontPicker,
    commands: &mut Vec<Command>,
) {
    let (kind, is_keying) = (layer.kind(), keyer.is_offered);
    ScrollArea::vertical().id_salt(kind.name()).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut row = |ui: &mut Ui, layer: &mut Layer, param: &Param, commands: &mut Vec<Command>| {
            let response = ui.push_id(&param.name, |ui| param_ui(ui, layer, param, now, keyer)).inner;
            now.learner.offer(&response, Target::slider(now.layer_name, layer, param), commands);
        };
        if place != Place::Alone {
            ui.horizontal(|ui| kind_ui(ui, layer, place, commands));
            ui.add_space(4.0);
        }
        if now.has_sound && !layer.listens() {
            ui.add_space(4.0);
            let button = Button::new(Action::MoveToMusic.title()).min_size(vec2(ui.available_width(), 0.0));
            send(ui.add(button), Action::MoveToMusic, commands);
        }
        // A newcomer with one layer has no use for it.
        if place != Place::Alone || is_keying || layer.knob(&OPACITY) != Knob::still(OPACITY.default) {
            row(ui, layer, &OPACITY, commands);
        }
        // Whoever writes a slider wants it at hand.
        let params: Vec<_> =
            layer.code().iter().flat_map(|code| code.sliders()).cloned().chain(kind.own_params().cloned()).collect();
        let is_of_source = |param: &Param| kind.effect().is_some_and(|effect| effect.need(param).is_some());
        code_warnings_ui(ui, layer);
        if !kind.takes_artwork() && (layer.uses_artwork() || layer.artwork().is_some()) {
            ui.horizontal(|ui| artwork_ui(ui, layer, commands));
        }
        for group in params.chunk_by(|a, b| a.group == b.group) {
            ui.add_space(10.0);
            caption_ui(ui, group[0].group);
            ui.add_space(4.0);
            if is_of_source(&group[0]) {
                source_ui(ui, layer, fonts, commands);
            }
            for param in group {
                if layer.uses(param) {
                    row(ui, layer, param, commands);
                }
            }
        }
        ui.add_space(10.0);
        if params.is_empty() && layer.code().is_none() {
            ui.weak(format!(
                "{} has no picture of its own. Open Code, and what you write is the picture.",
                kind.title()
            ));
            ui.add_space(10.0);
        }
        if kind.takes_code() {
            seed_ui(ui, &mut layer.seed);
        }
    });
}

fn kind_ui(ui: &mut Ui, layer: &mut Layer, place: Place, commands: &mut Vec<Command>) {
    let kind = layer.kind();
    let alike = Kind::all().filter(|other| other.effect().is_some() == kind.effect().is_some());
    menu(&opener_ui(ui, kind.title()).accessible_name("Effect of the layer"), |ui| kinds_ui(ui, alike, kind, commands));
    match kind {
        Kind::Filter(filter) => _ = ui.add(egui::Label::new(RichText::new(filter.help).small().weak()).truncate()),
        Kind::Effect(_) if place == Place::Above && !layer.is_filter() => from_right(ui, |ui| {
            choose_ui(ui, layer, &BLEND);
            ui.weak("blend");
        }),
        Kind::Effect(_) => {}
    }
}

fn choose_ui(ui: &mut Ui, layer: &mut Layer, param: &Param) {
    let titles: Vec<_> = param.choices.iter().map(|name| name[..1].to_uppercase() + &name[1..]).collect();
    let choices: Vec<_> = titles.iter().map(String::as_str).enumerate().collect();
    let mut chosen = layer.number(param) as usize;
    reveal(
        &choice_ui(ui, &mut chosen, &choices)
            .accessible_name(format!("Choose {}", param.name))
            .on_hover_text(&*param.help),
    );
    layer.set_number(param, chosen as f64);
}

/// Returns what a right click is for.
fn param_ui(ui: &mut Ui, layer: &mut Layer, param: &Param, now: Now, keyer: &mut Keyer) -> Response {
    let code = layer.code().filter(|code| !code.menu(param).is_empty()).cloned();
    if !param.is_choice() && code.is_none() {
        return number_ui(ui, layer, param, now, keyer);
    }
    let row = ui.horizontal(|ui| {
        let label = label_ui(ui, &param.label).on_hover_text(&*param.help);
        match code {
            None => choose_ui(ui, layer, param),
            Some(code) => keyer.edit(layer, param, |value| {
                let menu = code.menu(param).iter();
                let choices: Vec<_> =
                    menu.map(|(value, name)| (*value, &name[..name.floor_char_boundary(24)])).collect();
                reveal(&choice_ui(ui, value, &choices).accessible_name(format!("Choose {}", param.name)))
            }),
        }
        label
    });
    row.inner
}

fn number_ui(ui: &mut Ui, layer: &mut Layer, param: &Param, now: Now, keyer: &mut Keyer) -> Response {
    let (mut motion, name) = (layer.knob(param).motion, param.name.replace('_', " "));
    let row = ui.horizontal(|ui| {
        let value = now.moving.iter().find(|(name, _)| *name == param.name).map(|&(_, value)| value);
        let swing = motion.map(|motion| Swing { reach: motion.reach(), now: value });
        let has_diamond = keyer.is_offered;
        let slider = keyer.edit(layer, param, |value| {
            slider::number_ui(ui, param, value, swing, if has_diamond { 46.0 } else { 23.0 })
        });
        if has_diamond {
            keyer.diamond_ui(ui, layer, param, &name);
        }
        let (color, tip) = if motion.is_some() {
            (theme::MOTION, "Hold it still")
        } else {
            (theme::QUIET, "Move it by a wave or the music")
        };
        let button = bare_icon_ui(ui, Icon::Wave, &format!("Motion of {name}"), color).on_hover_text(tip);
        if button.clicked() {
            // A motion that is turned off waits here, to come back as it was.
            let resting = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(button.id), motion));
            let first =
                Motion::new(first_depth(param)).with_shape(if now.has_sound { Shape::Bass } else { Shape::Sine });
            motion = motion.is_none().then(|| resting.unwrap_or(first));
        }
        slider
    });
    if let Some(motion) = &mut motion {
        ui.horizontal(|ui| motion_ui(ui, motion, param, &name, now.pulse));
        ui.add_space(4.0);
    }
    layer.set_knob(param, Knob { motion, ..layer.knob(param) });
    row.inner
}

/// An eighth of the range, as a round number.
fn first_depth(param: &Param) -> f64 {
    let scale = 10_f64.powi(param.decimals() as i32);
    ((param.max - param.min) / 8.0 * scale).ceil() / scale
}

fn code_warnings_ui(ui: &mut Ui, layer: &mut Layer) {
    layer.code_warnings().into_iter().for_each(|warning| warning_ui(ui, warning));
    if layer.lost_sliders().next().is_some() && ui.button("Forget those settings").clicked() {
        layer.forget_lost_sliders();
    }
}

fn seed_ui(ui: &mut Ui, seed: &mut u32) {
    ui.horizontal(|ui| {
        label_ui(ui, "Seed").on_hover_text("Picks the random numbers. The same seed always gives the same picture.");
        Number::new("Seed value", 0..=u32::MAX, 0, "").speed(0.05).ui(ui, seed);
        let shuffle = ui.button("Shuffle");
        reveal(&shuffle);
        if shuffle.clicked() {
            *seed = (platform::entropy() % 10_000) as u32;
        }
    });
}
