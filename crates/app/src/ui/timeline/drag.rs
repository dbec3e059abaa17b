//! A drag on a layer's bar or its keys. Each frame applies the whole of it to the layer as it was.

use effects::ticks;
use egui::{Pos2, Ui};
use scene::{Layer, Span, tidy_time};

use super::scale::{Grid, Scale};
use super::selection::Selection;

/// In points. A hand that moves a key sideways strays this far up or down without meaning to.
const SLOP: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Bar,
    Start,
    End,
    Fade,
    /// The selected keys, by the one at this tick, whose value changes so much for each point upwards.
    Keys {
        tick: u64,
        per_point: f64,
    },
    /// A frame round keys to select.
    Frame,
}

pub struct Drag {
    pub hold: Hold,
    pub origin: Pos2,
    /// The tick there, which stays the same if the view scrolls.
    pub origin_tick: u64,
    pub layer: Layer,
    pub selection: Selection,
}

impl Drag {
    /// The layer and the selection, with the pointer `at` a place.
    pub fn result(&self, ui: &Ui, scale: &Scale, grid: &Grid, at: Pos2) -> (Layer, Selection) {
        let (mut layer, mut selection) = (self.layer.clone(), self.selection.clone());
        let moved = |tick: u64| grid.snapped(ui, scale, scale.x(tick) + at.x - scale.x(self.origin_tick));
        let shown = layer.span.ticks();
        let (start, end) = (shown.start, shown.end.min(scale.extent));
        match self.hold {
            Hold::Bar => layer.shift(moved(start) as i64 - start as i64),
            Hold::Start => set_start(&mut layer.span, moved(start).min(scale.extent - 1)),
            Hold::End => set_end(&mut layer.span, moved(end), scale.extent),
            Hold::Fade => {
                let fade = moved(start + ticks(layer.span.fade)).saturating_sub(start);
                layer.span.fade = tidy_time(fade.min((shown.end - start) / 2));
            }
            Hold::Keys { tick, per_point } => {
                let rise = self.origin.y - at.y;
                if rise.abs() > SLOP && selection.keys(&layer).nth(1).is_none() {
                    selection.set_values(&mut layer, |param, value| param.tidy(value + f64::from(rise) * per_point));
                }
                if (at.x - self.origin.x).abs() > SLOP / 2.0 {
                    selection.shift(&mut layer, moved(tick) as i64 - tick as i64);
                }
            }
            Hold::Frame => {}
        }
        (layer, selection)
    }
}

/// It stays before the end.
pub fn set_start(span: &mut Span, tick: u64) {
    span.from = tidy_time(tick.min(span.ticks().end.min(ticks(scene::LATEST)).saturating_sub(1)));
}

/// A layer that reaches the end of the piece stays, unless it has to fade out there.
pub fn set_end(span: &mut Span, tick: u64, extent: u64) {
    let to = tidy_time(tick.max(span.ticks().start + 1));
    span.to = (to <= scene::LATEST && (span.fade > 0.0 || tick != extent)).then_some(to);
}
