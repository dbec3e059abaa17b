//! A layer's keys, and what an edit leaves of its past.

use effects::{Param, ticks};

use super::{Knob, Layer};
use crate::{Keys, LATEST, Span, tidy_time};

impl Knob {
    pub fn still(value: f64) -> Self {
        Self { value, keys: Keys::default(), motion: None }
    }

    pub fn is_still(&self) -> bool {
        self.keys.is_empty() && self.motion.is_none()
    }

    /// Before any motion.
    pub fn at(&self, tick: u64) -> f64 {
        self.keys.value(tick).unwrap_or(self.value)
    }

    /// Once the last key is gone, the value stays as it was at `tick`.
    pub fn with_keys(self, keys: Keys, tick: u64) -> Self {
        Self { value: if keys.is_empty() { self.at(tick) } else { self.value }, keys, ..self }
    }

    fn first_difference(&self, other: &Self) -> Option<u64> {
        let is_other = self.motion != other.motion || self.keys.is_empty() && self.value != other.value;
        if is_other { Some(0) } else { self.keys.first_difference(&other.keys) }
    }
}

impl Layer {
    /// The parameters that have keys, with those.
    pub fn keyed(&self) -> impl Iterator<Item = (&Param, &Keys)> {
        self.params()
            .filter_map(|param| Some((param, &self.knobs.get(&*param.name)?.keys)))
            .filter(|(_, keys)| !keys.is_empty())
    }

    pub fn key_count(&self) -> usize {
        self.knobs.values().map(|knob| knob.keys.len()).sum()
    }

    /// Whether it has keys, or comes and goes.
    pub fn is_timed(&self) -> bool {
        self.key_count() > 0 || !self.span.is_always()
    }

    /// When it comes and goes, and has its keys.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let keys = self.knobs.values().flat_map(|knob| knob.keys.iter().map(|key| key.at));
        keys.chain([self.span.from]).chain(self.span.to)
    }

    /// Moves it and its keys along the piece, as far as all of them can go.
    pub fn shift(&mut self, by: i64) {
        let Span { from, to, .. } = self.span;
        let within = |by: i64, tick: u64| by.clamp(-(tick as i64), ticks(LATEST).saturating_sub(tick) as i64);
        // A span within one tick becomes a whole one, or it would end as it begins.
        let end = to.map(|to| ticks(to).max(ticks(from) + 1));
        let by = self.times().map(ticks).chain(end).fold(by, within);
        if by == 0 {
            return;
        }
        let moved = |tick: u64| tidy_time(tick.saturating_add_signed(by)).min(LATEST);
        (self.span.from, self.span.to) = (moved(ticks(from)), end.map(moved));
        for Knob { keys, .. } in self.knobs.values_mut() {
            *keys = keys.iter().map(|&key| crate::Key { at: moved(key.tick()), ..key }).collect();
        }
    }

    /// The first tick from which its effect may run otherwise than `before`'s, and with `sliders` its code too.
    /// Its colours, its opacity and its end make no difference to that.
    pub(crate) fn first_difference(&self, before: &Self, sliders: bool) -> Option<u64> {
        let start = |layer: &Self| (layer.kind, layer.seed, ticks(layer.span.from));
        if start(self) != start(before)
            || self.differs_in_material(before)
            || sliders
                && self.palette != before.palette
                && self.code().is_some_and(|code| code.text().to_ascii_lowercase().contains("palette"))
        {
            return Some(0);
        }
        let of_code = self.code.iter().flat_map(|code| code.sliders()).filter(|_| sliders);
        let params = self.kind.own_params().map(|param| param as &Param).chain(of_code);
        params.filter_map(|param| self.knob(param).first_difference(&before.knob(param))).min()
    }

    /// Whether its waves and its cycling have got as far as `before`'s at every tick.
    pub(crate) fn moves_like(&self, before: &Self) -> bool {
        let motion = |layer: &Self, param| layer.knob(param).motion;
        self.params().all(|param| motion(self, param) == motion(before, param))
            && self.palette.cycling.speed == before.palette.cycling.speed
    }
}
