//! Nothing at all, for pictures that are pure code.

use crate::effect::{GLOWING, Input, Simulation};
use crate::{Effect, Field};

pub const EFFECT: Effect = Effect {
    name: "blank",
    title: "Blank",
    drag_hint: None,
    text: None,
    shines: false,
    remembers: false,
    poster_time: 4.0,
    shades: GLOWING,
    bytes_per_pixel: 0,
    params: &[],
    palette: "nebula",
    start: |_, _| Box::new(Blank),
};

struct Blank;

impl Simulation for Blank {
    fn tick(&mut self, _: &Input) {}

    fn draw(&mut self, _: &Input, field: &mut Field) {
        field.indices_mut().fill(0);
    }
}
