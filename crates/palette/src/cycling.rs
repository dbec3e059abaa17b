use crate::blend::Blend;
use crate::{Hue, Space, Table};

/// The fastest colour cycling, in turns a second.
pub const MAX_CYCLE: f64 = 30.0;

/// How a palette's colours roll through the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycling {
    /// Turns a second.
    pub speed: f64,
    /// The part of 0..1 that cycles.
    pub range: [f64; 2],
    /// Whether it moves a whole band at a time, and so never mixes two colours.
    pub steps: bool,
    /// Whether a turn goes there and back instead of round.
    pub bounces: bool,
}

impl Default for Cycling {
    fn default() -> Self {
        Self { speed: 0.0, range: [0.0, 1.0], steps: false, bounces: false }
    }
}

impl Cycling {
    pub fn is_on(&self) -> bool {
        self.speed != 0.0
    }

    /// A table of so many equal `bands`, rolled upwards by `turns`.
    pub fn apply(&self, table: &Table, bands: usize, turns: f64) -> Table {
        let bands = if self.steps { bands } else { 256 };
        let band_of = |entry: usize| entry * bands / 256;
        let [first, last] = self.range.map(|end| band_of((end * 255.0).round() as usize));
        let count = last - first + 1;
        let shift = if self.bounces {
            // Stepping, it stops one short of a whole round, so that both ends are held for one step.
            let reach = if self.steps { count - 1 } else { count } as f64;
            let there = reach * 2.0 * (turns - turns.round()).abs();
            if self.steps { there.round() } else { there }.copysign(self.speed)
        } else if self.steps {
            // A sum of sixtieths can fall just short of the step that it should land on.
            (turns.abs() * count as f64 + 1e-6).floor().copysign(turns)
        } else {
            turns * count as f64
        };
        let back = (-shift).rem_euclid(count as f64);
        let color = |place: usize| table[((first + place % count) * 256).div_ceil(bands)];
        Table(std::array::from_fn(|entry| match band_of(entry) {
            band if (first..=last).contains(&band) => {
                let ends = [0, 1].map(|next| color(band - first + back as usize + next));
                Blend::new(ends, Space::Srgb, Hue::Shorter).at(back.fract() as f32)
            }
            _ => table[entry],
        }))
    }
}
