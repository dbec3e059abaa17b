//! The effects. Each is a file or a folder here, and a line in the list.

mod blank;
mod fire;
mod plasma;
mod scroller;
mod smoke;

use crate::{Effect, did_you_mean};

pub const EFFECTS: [&Effect; 5] = [&plasma::EFFECT, &fire::EFFECT, &smoke::EFFECT, &scroller::EFFECT, Effect::BLANK];

impl Effect {
    /// The effect for pictures that are pure code.
    pub const BLANK: &Self = &blank::EFFECT;

    pub fn named(name: &str) -> Result<&'static Self, String> {
        EFFECTS.into_iter().find(|effect| effect.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("there is no effect \"{name:.40}\"{}", did_you_mean(name, EFFECTS.map(|effect| effect.name)))
        })
    }
}
