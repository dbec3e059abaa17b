//! Which knob or pad does what.

use effects::Param;
use scene::Preset;
use serde::{Deserialize, Serialize};

use super::midi::Control;
use crate::show::Button;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// In the layer of that name, or else in the top one with that effect.
    Slider {
        layer: String,
        effect: String,
        param: String,
    },
    /// By its key in the gallery.
    Preset(String),
    Button(Button),
}

impl Target {
    pub fn slider(layer_name: &str, layer: &scene::Layer, param: &Param) -> Self {
        Self::Slider { layer: layer_name.into(), effect: layer.kind().name().into(), param: param.name.to_string() }
    }

    /// Its layer's place and its parameter, if it is a slider that the preset has.
    pub fn find_in(&self, preset: &Preset) -> Option<(usize, Param)> {
        let Self::Slider { layer, effect, param } = self else { return None };
        let (names, layers) = (preset.layer_names(), preset.layers());
        let alike =
            (0..layers.len()).filter(|&place| layers[place].kind().name() == effect && layers[place].takes(param));
        let place = alike.max_by_key(|&place| names[place] == *layer)?;
        Some((place, layers[place].param(param)?.clone()))
    }

    /// Whether the two are one thing in this preset.
    fn is_alike(&self, other: &Self, preset: &Preset) -> bool {
        let is_of_one_param =
            matches!((self, other), (Self::Slider { param, .. }, Self::Slider { param: other, .. }) if param == other);
        self == other
            || is_of_one_param && self.find_in(preset).is_some_and(|found| Some(found) == other.find_in(preset))
    }
}

/// It is kept with the preferences.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mappings {
    /// Devices stay closed until it is, since on some systems only one program can have each.
    pub is_on: bool,
    links: Vec<(Control, Target)>,
}

impl Mappings {
    pub fn count(&self) -> usize {
        self.links.len()
    }

    pub fn clear(&mut self) {
        self.links.clear();
    }

    /// A knob keeps the sliders that it has in other presets.
    pub fn link(&mut self, control: Control, target: Target, preset: &Preset) {
        let is_elsewhere = |own: &Target| {
            [own, &target].iter().all(|one| matches!(one, Target::Slider { .. })) && own.find_in(preset).is_none()
        };
        self.links.retain(|(known, own)| *known != control || is_elsewhere(own));
        self.forget(&target, preset);
        self.links.push((control, target));
    }

    pub fn forget(&mut self, target: &Target, preset: &Preset) {
        self.links.retain(|(_, own)| !own.is_alike(target, preset));
    }

    pub fn control_of(&self, target: &Target, preset: &Preset) -> Option<Control> {
        self.links.iter().find(|(_, own)| own.is_alike(target, preset)).map(|&(control, _)| control)
    }

    /// The latest that means something in this preset.
    pub fn target_of(&self, control: Control, preset: &Preset) -> Option<&Target> {
        let own = self.links.iter().rev().filter(|(known, _)| *known == control).map(|(_, target)| target);
        own.into_iter().find(|target| !matches!(target, Target::Slider { .. }) || target.find_in(preset).is_some())
    }
}

/// Where a slider at `share` goes as its knob turns. It covers the same part of its way to the end as the knob does, so
/// it never jumps, and the two meet at either end.
pub fn taken_over(share: f64, [from, to]: [f64; 2]) -> f64 {
    match to > from {
        true => 1.0 - (1.0 - share) * (1.0 - to) / (1.0 - from),
        false if to < from => share * to / from,
        false => share,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knob_takes_over_without_a_jump_and_then_is_the_slider() {
        assert!((taken_over(0.9, [0.2, 0.21]) - 0.9).abs() < 0.01 && taken_over(0.1, [0.8, 0.79]) < 0.1);
        assert_eq!(
            [taken_over(0.9, [0.2, 0.0]), taken_over(0.1, [0.2, 1.0]), taken_over(0.3, [0.0, 0.0])],
            [0.0, 1.0, 0.3]
        );
        assert!((taken_over(0.4, [0.4, 0.7]) - 0.7).abs() < 1e-12);
    }

    #[test]
    fn a_knob_has_one_slider_in_each_preset() {
        let preset = |layers| Preset::from_json(&format!(r#"{{"layers": [{layers}]}}"#)).unwrap();
        let fires = preset(r#"{"effect": "fire", "name": "back"}, {"effect": "fire", "name": "logo"}"#);
        let (plasma, fire) = (preset(r#"{"effect": "plasma"}"#), preset(r#"{"effect": "fire"}"#));
        let slider = |preset: &Preset, name| {
            let layer = &preset.layers()[0];
            Target::slider(&preset.layer_names()[0], layer, layer.param(name).unwrap())
        };
        let (mut mappings, knob) = (Mappings::default(), Control::Knob(1, 1));
        for (preset, name) in [(&fires, "fuel"), (&plasma, "opacity"), (&fires, "decay")] {
            mappings.link(knob, slider(preset, name), preset);
        }
        let moved =
            |preset| mappings.target_of(knob, preset)?.find_in(preset).map(|(place, param)| (place, param.name));
        assert_eq!(
            [&fires, &fire, &plasma].map(moved),
            ["decay", "decay", "opacity"].map(|name| Some((0, name.into())))
        );
        assert_eq!((mappings.count(), mappings.control_of(&slider(&fire, "decay"), &fire)), (2, Some(knob)));
    }
}
