//! Nothing at all, for pictures that are pure code.

use crate::effect::{Input, Simulation, mix_evenly};
use crate::{Effect, Field};

pub const EFFECT: Effect = Effect {
    name: "blank",
    title: "Blank",
    drag_hint: None,
    text: None,
    params: &[],
    palette: "nebula",
    start: |_, _| Box::new(Blank),
    mix: mix_evenly,
};

struct Blank;

impl Simulation for Blank {
    fn tick(&mut self, _: &Input) {}

    fn draw(&mut self, _: &Input, field: &mut Field) {
        field.indices_mut().fill(0);
    }
}
