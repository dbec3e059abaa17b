//! Putting a list's colours in order: by a measure, or along a gradient.

use crate::palette::spread;
use crate::stop::tidy;
use crate::{Color, Ease, Palette, Ramp, Stop};

/// What colours are sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Dark to light.
    Lightness,
    /// Greys from dark to light, then round the hue circle from red.
    Hue,
}

impl Order {
    pub(crate) fn sort(self, colors: &mut [Color]) {
        const GREY_CHROMA: f32 = 0.03;
        /// In OKLCH, the reds begin a little before 0.
        const FIRST_HUE: f32 = 5.0;
        colors.sort_by_cached_key(|color| {
            let [lightness, chroma, hue] = color.to_oklch();
            let key = match self {
                Self::Hue if chroma >= GREY_CHROMA => 2.0 + (hue - FIRST_HUE).rem_euclid(360.0),
                _ => lightness,
            };
            (key * 1e6) as u32
        });
    }
}

impl Palette {
    /// A gradient's stops keep their places, and trade colours.
    pub fn sort(&mut self, order: Order) {
        match &mut self.ramp {
            Ramp::Colors(colors) => order.sort(colors),
            Ramp::Stops(stops) => {
                let mut colors: Vec<_> = stops.iter().map(|stop| stop.color).collect();
                order.sort(&mut colors);
                stops.iter_mut().zip(colors).for_each(|(stop, color)| stop.color = color);
            }
        }
    }

    /// Becomes hard-edged stops, with each colour replaced by the nearest of `allowed`.
    pub fn snap(&mut self, allowed: &[Color]) {
        /// A colour of the wrong hue stands out in a ramp far more than one that is too light.
        const HUE_WEIGHT: f32 = 2.0;
        let place = |color: Color| {
            let [lightness, a, b] = Color(color.premultiplied()).to_oklab();
            [lightness, HUE_WEIGHT * a, HUE_WEIGHT * b, f32::from(color.alpha()) / 255.0]
        };
        let places: Vec<_> = allowed.iter().map(|&color| (color, place(color))).collect();
        let nearest = self.table().map(|color| {
            let wanted = place(color);
            let gap = |at: &[f32; 4]| at.iter().zip(wanted).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().to_bits();
            places.iter().min_by_key(|(_, at)| gap(at)).map_or(color, |&(nearest, _)| nearest)
        });

        let mut stops: Vec<Stop> = Vec::new();
        let mut start = 0;
        for run in nearest.chunk_by(Color::eq) {
            let at = tidy(spread(start, 256).midpoint(spread(start + run.len() - 1, 256)));
            if let Some(before) = stops.last_mut() {
                before.mid = tidy(((start as f64 - 0.5) / 255.0 - before.at) / (at - before.at));
            }
            stops.push(Stop { ease: Ease::Step, ..Stop::new(at, run[0]) });
            start += run.len();
        }
        self.ramp = Ramp::Stops(stops);
    }
}
