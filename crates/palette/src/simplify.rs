//! The fewest stops that stand for a table.

use std::collections::VecDeque;

use crate::blend::Blend;
use crate::palette::spread;
use crate::stop::tidy;
use crate::{Color, Ease, Hue, Palette, Ramp, Space, Stop, Table};

/// In OKLab. The figure is from CSS Color 4.
const JUST_NOTICEABLE: f32 = 0.02;

impl Palette {
    /// Becomes the gradient with the fewest stops that looks the same.
    pub fn simplify(&mut self) {
        // Near black OKLab takes one level for a large difference, though no screen shows it.
        let alike = |a: Color, b: Color| a.levels_from(b) <= 1 || a.difference(b) <= JUST_NOTICEABLE;
        let table = self.table();
        let stops = fewest_stops(&table, |span| {
            let ends = [span[0], span[span.len() - 1]];
            let blend = Blend::new(ends, Space::Oklab, Hue::Shorter);
            if follows(span, |t| blend.at(t), alike) {
                return Some((Ease::Linear, 0.5));
            }
            let edge = span.iter().position(|&color| color != ends[0])?;
            let mid = tidy((edge as f64 - 0.5) / (span.len() - 1) as f64);
            span[edge..].iter().all(|&color| color == ends[1]).then_some((Ease::Step, mid))
        });
        if !matches!(&self.ramp, Ramp::Stops(own) if own.len() <= stops.len()) {
            self.recolor(Ramp::Stops(stops).into());
        }
    }
}

/// The fewest stops whose straight lines in sRGB stay `alike` the table.
pub(crate) fn trace(table: &Table, alike: impl Fn(Color, Color) -> bool) -> Vec<Stop> {
    fewest_stops(table, |span| {
        let blend = Blend::new([span[0], span[span.len() - 1]], Space::Srgb, Hue::Shorter);
        follows(span, |t| blend.at(t), &alike).then_some((Ease::Linear, 0.5))
    })
}

/// Whether every colour between the ends of `span` is `alike` the curve's.
pub(crate) fn follows(span: &[Color], curve: impl Fn(f32) -> Color, alike: impl Fn(Color, Color) -> bool) -> bool {
    // A bad fit is worst in the middle, so starting there rejects it at once.
    let middle = span.len() / 2;
    (middle..span.len() - 1).chain(1..middle).all(|i| alike(span[i], curve(spread(i, span.len()) as f32)))
}

/// The shortest chain of entries from the first to the last, by breadth-first search. `join` gives the
/// ease and midpoint with which two stops cover a span of entries, and must accept any two neighbours.
pub(crate) fn fewest_stops(table: &Table, join: impl Fn(&[Color]) -> Option<(Ease, f64)>) -> Vec<Stop> {
    let stop_at = |i: usize| Stop::new(tidy(spread(i, 256)), table[i]);
    let mut reached_from: [Option<(usize, Stop)>; 256] = [None; 256];
    let mut queue = VecDeque::from([0]);
    while let Some(from) = queue.pop_front().filter(|_| reached_from[255].is_none()) {
        for to in (from + 1..256).rev() {
            if reached_from[to].is_none()
                && let Some((ease, mid)) = join(&table[from..=to])
            {
                reached_from[to] = Some((from, Stop { ease, mid, ..stop_at(from) }));
                queue.push_back(to);
            }
        }
    }
    let backwards = std::iter::successors(Some((255, stop_at(255))), |&(i, _)| reached_from[i]);
    let mut stops: Vec<_> = backwards.map(|(_, stop)| stop).collect();
    stops.reverse();
    stops
}
