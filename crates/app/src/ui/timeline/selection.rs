//! The keys that are selected in one layer, and what can be done to them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use effects::{Param, ticks};
use scene::{Key, Keys, LATEST, Layer, tidy_time};

use crate::ui::KeyEdit;

/// What copied keys start with.
const MARK: &str = "Keys for demolab: ";

/// Whether pasted text is copied keys.
pub fn has_keys(text: &str) -> bool {
    text.trim_start().starts_with(MARK)
}

/// By tick and parameter.
#[derive(Clone, Default)]
pub struct Selection(BTreeSet<(u64, String)>);

impl FromIterator<(u64, String)> for Selection {
    fn from_iter<I: IntoIterator<Item = (u64, String)>>(keys: I) -> Self {
        Self(keys.into_iter().collect())
    }
}

impl Selection {
    pub fn all(layer: &Layer) -> Self {
        layer.keyed().flat_map(|(param, keys)| keys.iter().map(|key| (key.tick(), param.name.to_string()))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first_tick(&self) -> Option<u64> {
        self.0.first().map(|&(tick, _)| tick)
    }

    pub fn has(&self, param: &Param, key: &Key) -> bool {
        self.0.contains(&(key.tick(), param.name.to_string()))
    }

    pub fn toggle(&mut self, param: &Param, key: &Key) {
        let entry = (key.tick(), param.name.to_string());
        if !self.0.remove(&entry) {
            self.0.insert(entry);
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Lets go of keys that are gone.
    pub fn fit(&mut self, layer: &Layer) {
        if !self.is_empty() {
            self.0 = &self.0 & &Self::all(layer).0;
        }
    }

    /// The one key after or before the selected ones, or with none selected after or before `tick`.
    pub fn neighbour(&self, layer: &Layer, tick: u64, is_after: bool) -> Option<Self> {
        let (all, here) = (Self::all(layer).0, (tick, String::new()));
        let found = match is_after {
            true => all.iter().find(|&entry| entry > self.0.last().unwrap_or(&here)),
            false => all.iter().rfind(|&entry| entry < self.0.first().unwrap_or(&here)),
        };
        found.map(|entry| Self([entry.clone()].into()))
    }

    pub fn keys<'a>(&self, layer: &'a Layer) -> impl Iterator<Item = (&'a Param, &'a Key)> {
        let all = layer.keyed().flat_map(|(param, keys)| keys.iter().map(move |key| (param, key)));
        all.filter(|(param, key)| self.has(param, key))
    }

    /// Replaces each, and selects the results. One that lands on another key takes its place.
    pub fn change(&mut self, layer: &mut Layer, tick: u64, change: impl Fn(&Param, Key) -> Option<Key>) {
        let mut changed = Self::default();
        for (param, keys) in layer.keyed().map(|(param, keys)| (param.clone(), keys.clone())).collect::<Vec<_>>() {
            let own = keys.iter().filter(|key| self.has(&param, key));
            let added: Vec<_> = own.filter_map(|&key| change(&param, key)).collect();
            changed.0.extend(added.iter().map(|key| (key.tick(), param.name.to_string())));
            let keys = keys.without(|key| self.has(&param, key)).with(&added);
            layer.set_knob(&param, layer.knob(&param).with_keys(keys, tick));
        }
        *self = changed;
    }

    /// Moves them along the piece, as far as all of them can go.
    pub fn shift(&mut self, layer: &mut Layer, by: i64) {
        let Some((&(first, _), &(last, _))) = self.0.first().zip(self.0.last()) else { return };
        let by = by.clamp(-(first as i64), (ticks(LATEST) - last) as i64);
        if by != 0 {
            self.change(layer, 0, |_, key| Some(Key { at: tidy_time(key.tick().saturating_add_signed(by)), ..key }));
        }
    }

    pub fn set_values(&mut self, layer: &mut Layer, value: impl Fn(&Param, f64) -> f64) {
        self.change(layer, 0, |param, key| Some(Key { value: value(param, key.value), ..key }));
    }

    pub fn copy(&self, layer: &Layer) -> String {
        let mut copied = BTreeMap::<_, Vec<_>>::new();
        self.keys(layer).for_each(|(param, key)| copied.entry(&*param.name).or_default().push(key));
        format!("{MARK}{}", serde_json::json!(copied))
    }

    pub fn apply(&mut self, layer: &mut Layer, edit: &KeyEdit, tick: u64) -> Result<()> {
        match *edit {
            KeyEdit::Ease(ease) => self.change(layer, tick, |_, key| Some(Key { ease, ..key })),
            KeyEdit::Delete => self.change(layer, tick, |_, _| None),
            KeyEdit::Paste(ref text) => *self = Self::paste(layer, text, tick)?,
        }
        Ok(())
    }

    fn paste(layer: &mut Layer, text: &str, tick: u64) -> Result<Self> {
        let copied: BTreeMap<String, Vec<Key>> =
            serde_json::from_str(text.trim().trim_start_matches(MARK)).context("The pasted keys are damaged")?;
        let (first, mut pasted) = (copied.values().flatten().map(Key::tick).min().unwrap_or(0), Self::default());
        for (name, keys) in copied {
            let param = layer.param(&name).filter(|param| !param.is_choice()).cloned();
            let param =
                param.with_context(|| format!("These keys are for \"{name:.40}\", which this layer does not have."))?;
            let moved = |key: &Key| {
                let at = tidy_time(tick.saturating_add(key.tick() - first));
                let value = if param.is_whole { key.value.round() } else { key.value };
                Key { at, value: value.clamp(param.min, param.max), ..*key }
            };
            let added: Keys = keys.iter().map(moved).collect();
            ensure!(added.iter().all(|key| key.at <= LATEST), "A key can be at most an hour into the piece.");
            pasted.0.extend(added.iter().map(|key| (key.tick(), name.clone())));
            let knob = layer.knob(&param);
            layer.set_knob(&param, knob.clone().with_keys(knob.keys.with(&added), tick));
        }
        Ok(pasted)
    }
}
