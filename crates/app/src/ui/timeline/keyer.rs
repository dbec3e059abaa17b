//! What a hand on a slider does to its keys.

use effects::{Param, ticks};
use egui::Ui;
use scene::{Key, Keys, Knob, LATEST, Layer, LayerId, Preset};

use crate::remote::Hand;
use crate::ui::icons::Icon;
use crate::ui::theme;
use crate::ui::widgets::bare_icon_ui;

/// How far recorded keys may stray from the hand, as a share of the slider.
const LEEWAY: f64 = 0.025;

/// One movement of a slider, while it is being recorded.
struct Take {
    layer: LayerId,
    param: Param,
    /// The keys that it is recorded over.
    before: Keys,
    start: u64,
    /// A value for each tick so far, and the hand's present one.
    path: Vec<f64>,
    value: f64,
}

impl Take {
    /// The keys, with the movement up to `tick`.
    fn reach(&mut self, tick: u64) -> Keys {
        let (last, steps) = (self.path[self.path.len() - 1], (tick + 1).saturating_sub(self.end()));
        self.path.extend((1..=steps).map(|step| last + (self.value - last) * step as f64 / steps as f64));
        self.path.last_mut().into_iter().for_each(|last| *last = self.value);
        let fitted = Keys::fitted(self.start, &self.path, LEEWAY * (self.param.max - self.param.min));
        let tidy: Vec<_> = fitted.into_iter().map(|key| Key { value: self.param.tidy(key.value), ..key }).collect();
        self.before.without(|key| (self.start..self.end()).contains(&key.tick())).with(&tidy)
    }

    fn end(&self) -> u64 {
        self.start + self.path.len() as u64
    }
}

#[derive(Default)]
pub struct Keyer {
    /// Whether every slider has a diamond.
    pub is_offered: bool,
    pub(super) is_recording: bool,
    pub(super) is_playing: bool,
    pub(super) playhead: u64,
    /// Whether a key was set while time was passing, so that time has to stop there.
    pub(super) wants_pause: bool,
    /// Whether a knob has moved lately, which is like a hand that has not let go.
    pub is_turning: bool,
    takes: Vec<Take>,
}

impl Keyer {
    fn tick(&self) -> u64 {
        self.playhead.min(ticks(LATEST))
    }

    fn take_of(&self, layer: &Layer, param: &Param) -> Option<usize> {
        self.takes.iter().position(|take| take.layer == layer.id() && take.param.name == param.name)
    }

    /// What its slider shows.
    pub fn value(&self, layer: &Layer, param: &Param) -> f64 {
        self.take_of(layer, param).map_or_else(|| layer.knob(param).at(self.tick()), |take| self.takes[take].value)
    }

    /// Lets a control `change` the value at the playhead.
    pub fn edit<R>(&mut self, layer: &mut Layer, param: &Param, change: impl FnOnce(&mut f64) -> R) -> R {
        let (knob, before) = (layer.knob(param), self.value(layer, param));
        let mut value = before;
        let result = change(&mut value);
        match self.take_of(layer, param) {
            _ if value == before => {}
            Some(take) => self.takes[take].value = value,
            None if self.is_recording && self.is_playing => {
                let (start, path) = (self.tick().saturating_sub(1), vec![before]);
                self.takes.push(Take {
                    layer: layer.id(),
                    param: param.clone(),
                    before: knob.keys,
                    start,
                    path,
                    value,
                });
            }
            None if knob.keys.is_empty() && !self.is_recording => layer.set_number(param, value),
            None => {
                self.wants_pause = self.is_playing;
                layer.set_knob(param, Knob { keys: knob.keys.with_value(self.tick(), value), ..knob });
            }
        }
        result
    }

    /// Writes down what is being recorded. A take ends when the hand lets go, or time starts again.
    pub(super) fn record(&mut self, preset: &mut Preset, is_held: bool) {
        let tick = self.tick();
        self.takes.retain(|take| take.end() <= tick + 1);
        for take in &mut self.takes {
            let Some(layer) = preset.layers_mut().iter_mut().find(|layer| layer.id() == take.layer) else { continue };
            let keys = take.reach(tick);
            layer.set_knob(&take.param, Knob { keys, ..layer.knob(&take.param) });
        }
        self.takes.retain(|_| is_held || self.is_turning && self.is_recording);
    }

    /// The button that adds a key at the playhead, or removes the one there.
    pub fn diamond_ui(&self, ui: &mut Ui, layer: &mut Layer, param: &Param, name: &str) {
        let (knob, tick) = (layer.knob(param), self.tick());
        let is_on_key = knob.keys.on(tick).is_some();
        let (icon, tip) = match is_on_key {
            true => (Icon::FilledKey, "Remove the key at the playhead"),
            false => (Icon::Key, "Add a key at the playhead"),
        };
        let color = if knob.keys.is_empty() { theme::QUIET.gamma_multiply(0.7) } else { theme::ACCENT };
        if bare_icon_ui(ui, icon, &format!("Key {name}"), color).on_hover_text(tip).clicked() {
            let keys = match is_on_key {
                true => knob.keys.without(|key| key.tick() == tick),
                false if knob.keys.is_empty() => knob.keys.with_value(tick, knob.value.clamp(param.min, param.max)),
                false => knob.keys.with_value(tick, param.tidy(knob.at(tick))),
            };
            layer.set_knob(param, knob.with_keys(keys, tick));
        }
    }
}

impl Hand for Keyer {
    fn value(&self, layer: &Layer, param: &Param) -> f64 {
        self.value(layer, param)
    }

    /// A pointer would stop the time to set a key, but a knob must never stop a show.
    fn set(&mut self, layer: &mut Layer, param: &Param, value: f64) -> anyhow::Result<()> {
        let is_free = self.is_recording || !self.is_playing || layer.knob(param).keys.is_empty();
        anyhow::ensure!(is_free, "{} follows its keys; pause or record to change them", param.label);
        self.is_turning |= value != self.value(layer, param);
        self.edit(layer, param, |own| *own = value);
        Ok(())
    }
}
