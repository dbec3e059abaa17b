//! The effects. Each is a file or a folder here, and a line in the list.

mod blank;
mod burst;
mod copper;
mod fire;
mod image;
mod plasma;
mod scroller;
mod sine_scroller;
mod smoke;
mod spectrum;
mod starfield;
mod title;
mod tunnel;

use crate::{Effect, did_you_mean};

pub const EFFECTS: [&Effect; 13] = [
    &plasma::EFFECT,
    Effect::FIRE,
    &smoke::EFFECT,
    &tunnel::EFFECT,
    &starfield::EFFECT,
    &copper::EFFECT,
    &sine_scroller::EFFECT,
    &scroller::EFFECT,
    &burst::EFFECT,
    &spectrum::EFFECT,
    Effect::TITLE,
    Effect::IMAGE,
    Effect::BLANK,
];

impl Effect {
    /// The effect for pictures that are pure code.
    pub const BLANK: &Self = &blank::EFFECT;
    /// The effect that shows a picture as it is.
    pub const IMAGE: &Self = &image::EFFECT;
    /// The two that show its shape.
    pub const TITLE: &Self = &title::EFFECT;
    pub const FIRE: &Self = &fire::EFFECT;

    pub fn named(name: &str) -> Result<&'static Self, String> {
        EFFECTS.into_iter().find(|effect| effect.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("there is no effect \"{name:.40}\"{}", did_you_mean(name, EFFECTS.map(|effect| effect.name)))
        })
    }
}
