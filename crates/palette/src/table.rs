use std::ops::Deref;

use crate::blend::Blend;
use crate::{Color, Hue, Space};

/// The colour of each of a field's 256 indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table(pub [Color; 256]);

impl Table {
    pub fn is_opaque(&self) -> bool {
        self.iter().all(|color| color.is_opaque())
    }

    /// The colours within `range` (of 0..1) rotated upwards by `turns`. A part of an entry's width
    /// blends two neighbours, so slow cycling does not step.
    pub fn cycled(&self, turns: f64, range: [f64; 2]) -> Self {
        let [first, last] = range.map(|end| (end * 255.0).round() as usize);
        let ring = &self[first..=last];
        let shift = (-turns).rem_euclid(1.0) * ring.len() as f64;
        let (whole, part) = (shift as usize, shift.fract() as f32);
        let mut cycled = self.clone();
        for (i, color) in cycled.0[first..=last].iter_mut().enumerate() {
            let ends = [0, 1].map(|next| ring[(i + whole + next) % ring.len()]);
            *color = Blend::new(ends, Space::Srgb, Hue::Shorter).at(part);
        }
        cycled
    }
}

impl Deref for Table {
    type Target = [Color; 256];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
