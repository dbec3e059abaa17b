//! Edits of a whole palette.

use crate::palette::spread;
use crate::simplify::trace;
use crate::stop::tidy;
use crate::{Color, Ease, MAX_COLORS, Palette, Ramp, Space, Stop, Table};

/// A change of hue, saturation and contrast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// Degrees round the hue circle.
    pub hue: f32,
    /// A factor on chroma.
    pub saturation: f32,
    /// A factor on the distance from middle lightness.
    pub contrast: f32,
}

impl Default for Grade {
    fn default() -> Self {
        Self { hue: 0.0, saturation: 1.0, contrast: 1.0 }
    }
}

impl Palette {
    pub fn reverse(&mut self) {
        match &mut self.ramp {
            Ramp::Colors(colors) => colors.reverse(),
            Ramp::Stops(stops) => *stops = reversed(stops),
        }
    }

    /// There and back again, in the same width.
    pub fn mirror(&mut self) {
        let mut back = self.clone();
        back.reverse();
        self.append(back.ramp);
    }

    /// Twice over, in the same width.
    pub fn repeat(&mut self) {
        self.append(self.ramp.clone());
    }

    /// Squeezes `second` in after the present colours, unless that would pass the limit.
    fn append(&mut self, second: Ramp) {
        match (&mut self.ramp, second) {
            (Ramp::Colors(colors), Ramp::Colors(more)) if colors.len() * 2 <= MAX_COLORS => colors.extend(more),
            (Ramp::Stops(stops), Ramp::Stops(more)) if stops.len() * 2 + 4 <= MAX_COLORS => {
                let half = |stops: &[Stop], start: f64| {
                    with_ends(stops).into_iter().map(move |stop| Stop { at: tidy(start + stop.at / 2.0), ..stop })
                };
                *stops = without_twins(half(stops, 0.0).chain(half(&more, 0.5)));
            }
            _ => {}
        }
    }

    /// Moves the colours up by `turns` of the width. Those that leave at one end come back at the other.
    pub fn shift(&mut self, turns: f64) {
        let turns = tidy(turns.rem_euclid(1.0));
        let cut = Stop::new(tidy(1.0 - turns), self.color_at(tidy(1.0 - turns)));
        match &mut self.ramp {
            Ramp::Colors(colors) => {
                let places = (turns * colors.len() as f64).round() as usize;
                colors.rotate_right(places);
            }
            Ramp::Stops(stops) if turns > 0.0 && turns < 1.0 && stops.len() + 4 <= MAX_COLORS => {
                let mut all = with_ends(stops);
                let place = insert_cut(&mut all, cut);
                let moved = |by: f64| move |stop: &Stop| Stop { at: tidy(stop.at + by), ..*stop };
                let wrapped = all[place..].iter().map(moved(turns - 1.0));
                *stops = without_twins(wrapped.chain(all[..=place].iter().map(moved(turns))));
            }
            Ramp::Stops(_) => {}
        }
    }

    pub fn spread_evenly(&mut self) {
        if let Ramp::Stops(stops) = &mut self.ramp {
            let count = stops.len();
            stops.iter_mut().enumerate().for_each(|(i, stop)| stop.at = tidy(spread(i, count)));
        }
    }

    /// Makes the end lead back to the first colour, so that cycling shows no edge.
    pub fn close_loop(&mut self) {
        if matches!(&self.ramp, Ramp::Colors(colors) if colors.len() > 64) {
            self.simplify();
        }
        self.blend_bands();
        if let Ramp::Stops(stops) = &mut self.ramp
            && stops[0].color != stops[stops.len() - 1].color
            && stops.len() < MAX_COLORS
        {
            let room = 1.0 - (1.0 / stops.len() as f64).max(0.12);
            let squeeze = (room / stops[stops.len() - 1].at).min(1.0);
            stops.iter_mut().for_each(|stop| stop.at = tidy(stop.at * squeeze));
            stops.push(Stop::new(1.0, stops[0].color));
        }
    }

    /// Turns a list's bands into a gradient through the same colours.
    pub fn blend_bands(&mut self) {
        if let Ramp::Colors(colors) = &self.ramp {
            self.ramp = Self::even(colors.iter().copied()).ramp;
        }
    }

    pub fn grade(&mut self, grade: Grade) {
        if grade == Grade::default() {
            return;
        }
        self.map_colors(|color| {
            let [lightness, chroma, hue] = color.to_oklch();
            let lightness = (0.5 + (lightness - 0.5) * grade.contrast).clamp(0.0, 1.0);
            Color::oklch(lightness, chroma * grade.saturation, hue + grade.hue).with_alpha(color.alpha())
        });
    }

    /// Becomes `count` flat bands.
    pub fn posterize(&mut self, count: usize) {
        self.ramp = Ramp::Colors(self.resampled(count.clamp(1, MAX_COLORS)));
    }

    /// Keeps only colours that old hardware had: 6 bits a channel for VGA, 4 for the Amiga.
    pub fn limit_bits(&mut self, bits: u32) {
        let top = ((1 << bits.clamp(1, 8)) - 1) as f32;
        self.ramp = Ramp::Colors(self.colors());
        self.map_colors(|color| {
            Color::from_unit(color.to_unit().map(|channel| (channel * top).round() / top)).with_alpha(color.alpha())
        });
    }

    /// Trades darkness for transparency. Over black each colour looks as it did.
    pub fn dark_to_transparent(&mut self) {
        let unlit = |color: Color| {
            let [r, g, b, alpha] = color.to_unit();
            let brightest = r.max(g).max(b);
            let gain = if brightest > 0.0 { 1.0 / brightest } else { 0.0 };
            Color::from_unit([r * gain, g * gain, b * gain, alpha * brightest])
        };
        let exact = Table(self.table().map(unlit));
        self.map_colors(unlit);
        // Between two stops, opacity changes evenly where brightness did not. More stops make up for it.
        let alike = |a: Color, b: Color| Color(a.premultiplied()).levels_from(Color(b.premultiplied())) <= 2;
        if !self.table().iter().zip(exact.iter()).all(|(&a, &b)| alike(a, b)) {
            self.recolor(Self { space: Space::Srgb, ..Ramp::Stops(trace(&exact, alike)).into() });
        }
    }

    fn map_colors(&mut self, change: impl Fn(Color) -> Color) {
        match &mut self.ramp {
            Ramp::Colors(colors) => colors.iter_mut().for_each(|color| *color = change(*color)),
            Ramp::Stops(stops) => stops.iter_mut().for_each(|stop| stop.color = change(stop.color)),
        }
    }
}

/// The ease and midpoint belong to the way between two stops, so they move to its other end.
fn reversed(stops: &[Stop]) -> Vec<Stop> {
    let flip = |i: usize| {
        let plain = Stop::new(tidy(1.0 - stops[i].at), stops[i].color);
        i.checked_sub(1).map_or(plain, |way| Stop { ease: stops[way].ease, mid: tidy(1.0 - stops[way].mid), ..plain })
    };
    (0..stops.len()).rev().map(flip).collect()
}

/// The same gradient with stops at 0 and 1, so that its flat ends survive being joined to something.
fn with_ends(stops: &[Stop]) -> Vec<Stop> {
    let (first, last) = (stops[0], stops[stops.len() - 1]);
    let start = (first.at > 0.0).then(|| Stop { ease: Ease::Step, ..Stop::new(0.0, first.color) });
    let end = (last.at < 1.0).then(|| Stop::new(1.0, last.color));
    let mut all: Vec<_> = start.into_iter().chain(stops.iter().copied()).chain(end).collect();
    if end.is_some() {
        // The long way round the hue, a blend between equal colours would not be flat.
        let before_end = all.len() - 2;
        all[before_end].ease = Ease::Step;
    }
    all
}

/// Puts `cut` between the two stops around it, and returns its index. A hard edge between them stays where it was.
fn insert_cut(stops: &mut Vec<Stop>, mut cut: Stop) -> usize {
    let place = stops.partition_point(|stop| stop.at <= cut.at);
    let (end, from) = (stops[place].at, &mut stops[place - 1]);
    let edge = from.at + from.mid * (end - from.at);
    cut.ease = from.ease;
    match from.ease {
        _ if from.at == cut.at => cut.mid = from.mid,
        Ease::Step if cut.color == from.color => cut.mid = tidy((edge - cut.at) / (end - cut.at)),
        Ease::Step => from.mid = tidy((edge - from.at) / (cut.at - from.at)),
        Ease::Linear | Ease::Smooth => {}
    }
    stops.insert(place, cut);
    place
}

/// Of two stops with one place and colour only the later counts.
fn without_twins(stops: impl Iterator<Item = Stop>) -> Vec<Stop> {
    let mut kept: Vec<Stop> = Vec::new();
    for stop in stops {
        kept.pop_if(|last| (last.at, last.color) == (stop.at, stop.color));
        kept.push(stop);
    }
    kept
}
