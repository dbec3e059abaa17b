//! A number's course through a piece.

use std::ops::Deref;
use std::sync::Arc;

use effects::{seconds, ticks};
use serde::{Deserialize, Serialize};

/// In a preset.
pub const MAX_KEYS: usize = 10_000;
/// The latest time in a piece, in seconds.
pub const LATEST: f64 = 3600.0;

/// How a key gives way to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    #[default]
    Linear,
    Smooth,
    In,
    Out,
    /// At the next key.
    Step,
}

impl Ease {
    pub const ALL: [Self; 5] = [Self::Linear, Self::Smooth, Self::In, Self::Out, Self::Step];

    fn at(self, way: f64) -> f64 {
        match self {
            Self::Linear => way,
            Self::Smooth => way * way * (3.0 - 2.0 * way),
            Self::In => way * way,
            Self::Out => way * (2.0 - way),
            Self::Step => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a key, such as {\"at\": 4, \"value\": 1.5}")]
pub struct Key {
    /// In seconds of the whole piece.
    pub at: f64,
    pub value: f64,
    #[serde(default)]
    pub ease: Ease,
}

/// The time of a tick, with few enough digits to read.
pub fn tidy_time(tick: u64) -> f64 {
    (seconds(tick) * 1e3).round() / 1e3
}

impl Key {
    pub fn new(tick: u64, value: f64) -> Self {
        Self { at: tidy_time(tick), value, ease: Ease::Linear }
    }

    pub fn tick(&self) -> u64 {
        ticks(self.at)
    }

    /// On the way to the `next` key.
    fn towards(&self, next: &Self, tick: u64) -> f64 {
        let way = (tick - self.tick()) as f64 / (next.tick() - self.tick()) as f64;
        self.value + (next.value - self.value) * self.ease.at(way)
    }
}

/// In order of time. They are shared, since every step of the history has them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys(Arc<[Key]>);

impl Deref for Keys {
    type Target = [Key];

    fn deref(&self) -> &[Key] {
        &self.0
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.sort_by_key(Key::tick);
        Self(keys.into())
    }
}

impl Keys {
    /// Nothing, if there are no keys. The first and last values hold.
    pub fn value(&self, tick: u64) -> Option<f64> {
        let next = self.partition_point(|key| key.tick() <= tick);
        match (next.checked_sub(1).map(|before| &self[before]), self.get(next)) {
            (Some(before), Some(after)) => Some(before.towards(after, tick)),
            (before, after) => before.or(after).map(|key| key.value),
        }
    }

    pub fn on(&self, tick: u64) -> Option<&Key> {
        self.iter().rfind(|key| key.tick() == tick)
    }

    /// With these in place of any on the same ticks.
    pub fn with(&self, added: &[Key]) -> Self {
        let taken: std::collections::HashSet<_> = added.iter().map(Key::tick).collect();
        self.iter().filter(|key| !taken.contains(&key.tick())).chain(added).copied().collect()
    }

    /// With a value at a tick. A new key eases as the one before it does.
    pub fn with_value(&self, tick: u64, value: f64) -> Self {
        let ease = self.iter().rfind(|key| key.tick() <= tick).map_or(Ease::Linear, |key| key.ease);
        self.with(&[self.on(tick).map_or(Key { ease, ..Key::new(tick, value) }, |&key| Key { value, ..key })])
    }

    pub fn without(&self, is_removed: impl Fn(&Key) -> bool) -> Self {
        self.iter().filter(|key| !is_removed(key)).copied().collect()
    }

    /// The first tick from which the other's values may differ, unless they are the same keys.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<u64> {
        let same = self.iter().zip(other.iter()).take_while(|(own, other)| own == other).count();
        let (own, others) = (self.get(same), other.get(same));
        own.or(others)?;
        // A key that only eases otherwise leaves the way to it as it was.
        let eased = own.zip(others).filter(|(own, other)| (own.at, own.value) == (other.at, other.value));
        Some(eased.map(|(own, _)| own).or(self[..same].last()).map_or(0, Key::tick))
    }

    /// A few keys that stay within `leeway` of a hand's movement, by the halving of Ramer, Douglas and Peucker.
    /// `path` has a value for each tick from `start` on.
    pub fn fitted(start: u64, path: &[f64], leeway: f64) -> Vec<Key> {
        let key = |i: usize, ease| Key { ease, ..Key::new(start + i as u64, path[i]) };
        let worst = |from: usize, to: usize, ease| {
            let miss = |i: usize| (key(from, ease).towards(&key(to, ease), start + i as u64) - path[i]).abs();
            (from + 1..to)
                .map(|i| (miss(i), i))
                .fold((0.0, from), |worst, miss| if miss.0 > worst.0 { miss } else { worst })
        };
        let (mut keys, mut from, mut ends) =
            (Vec::new(), 0, Vec::from_iter(path.len().checked_sub(1).filter(|&last| last > 0)));
        while let Some(&to) = ends.last() {
            let fits =
                Ease::ALL.into_iter().map(|ease| (worst(from, to, ease).0, ease)).filter(|&(miss, _)| miss <= leeway);
            match fits.reduce(|best, fit| if fit.0 < 0.8 * best.0 { fit } else { best }) {
                Some((_, ease)) => {
                    keys.push(key(std::mem::replace(&mut from, to), ease));
                    ends.pop();
                }
                None => {
                    // Where the hand turned is the best place for a key.
                    let (low, high) = (path[from].min(path[to]), path[from].max(path[to]));
                    let beyond = |&i: &usize| (path[i] - high).max(low - path[i]);
                    let turn =
                        (from + 1..to).max_by(|a, b| beyond(a).total_cmp(&beyond(b))).filter(|i| beyond(i) > leeway);
                    ends.push(turn.unwrap_or_else(|| worst(from, to, Ease::Linear).1.max(from + 1)));
                }
            }
        }
        keys.extend((!path.is_empty()).then(|| key(from, Ease::Linear)));
        keys
    }
}

/// When a layer shows, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub from: f64,
    /// Without one, it stays.
    pub to: Option<f64>,
    /// How long it takes to come and to go, within those.
    pub fade: f64,
}

impl Span {
    pub fn is_always(&self) -> bool {
        *self == Self::default()
    }

    pub fn ticks(&self) -> std::ops::Range<u64> {
        ticks(self.from)..self.to.map_or(u64::MAX, ticks)
    }

    /// From 0 to 1.
    pub fn presence(&self, tick: u64) -> f32 {
        let (shown, fade) = (self.ticks(), ticks(self.fade));
        match shown.contains(&tick) {
            true if fade > 0 => ((tick - shown.start).min(shown.end - tick) as f32 / fade as f32).min(1.0),
            is_shown => is_shown.into(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let times = [("from", Some(self.from)), ("to", self.to), ("fade", Some(self.fade))];
        match times
            .into_iter()
            .find_map(|(name, time)| Some((name, time.filter(|time| !(0.0..=LATEST).contains(time))?)))
        {
            Some((name, time)) => Err(format!("\"{name}\" is {time}, but must be from 0 to 3600 seconds")),
            None if self.to.is_some_and(|to| to <= self.from) => Err("\"to\" must be later than \"from\"".into()),
            None => Ok(()),
        }
    }
}
