//! One step from any layer to one that moves to the music.

use effects::{Param, Reaction, Signal};

use super::{Knob, Layer};
use crate::{Motion, OPACITY, Period};

impl Layer {
    /// Whether sound or its beat makes any difference to it.
    pub fn listens(&self) -> bool {
        let follows = |motion: Motion| motion.shape.signal().is_some() || matches!(motion.period, Period::Beats(_));
        let is_set = |reaction: &Reaction| match *reaction {
            Reaction::Set { param, .. } => self.param(param).is_some_and(|param| self.number(param) != param.default),
            Reaction::Follow { .. } => false,
        };
        self.kind.effect().is_some_and(|effect| effect.listens)
            || self.kind.reactions().iter().any(is_set)
            || self.params().filter_map(|param| self.knob(param).motion).any(follows)
            || self.code_does(|code| code.listens)
    }

    /// Takes on the reactions that its effect declares. Code's first slider follows the bass, and if there is
    /// nothing else to move, the opacity does. A parameter that already follows the sound is left as it is.
    pub fn move_to_music(&mut self) {
        for &reaction in self.kind.reactions() {
            let (Reaction::Follow { param, .. } | Reaction::Set { param, .. }) = reaction;
            let Some(param) = self.param(param).cloned() else { continue };
            match reaction {
                Reaction::Follow { signal, depth, release, .. } => self.follow(&param, signal, depth, release),
                Reaction::Set { value, .. } if self.number(&param) == param.default => self.set_number(&param, value),
                Reaction::Set { .. } => {}
            }
        }
        match self.code().and_then(|code| code.sliders().next()).cloned() {
            Some(slider) => self.follow(&slider, Signal::Bass, (slider.max - slider.min) / 4.0, 0.25),
            None if self.kind.reactions().is_empty() => self.follow(&OPACITY, Signal::Bass, 0.5, 0.25),
            None => {}
        }
    }

    fn follow(&mut self, param: &Param, signal: Signal, depth: f64, release: f64) {
        let Knob { value, keys, motion } = self.knob(param);
        if motion.is_none_or(|motion| motion.shape.signal().is_none()) {
            // It rests a little short of where it was, so that on average it looks as it did, and has room to move.
            let resting = (value - 0.3 * depth).max(value / 2.0).min(param.max - depth).max(param.min - depth.min(0.0));
            let motion = Motion { shape: signal.into(), release, ..Motion::new(depth) };
            self.set_knob(param, Knob { value: param.tidy(resting), keys, motion: Some(motion) });
        }
    }
}
