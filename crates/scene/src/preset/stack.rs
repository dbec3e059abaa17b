//! What can be told of a stack's pictures without drawing them. It holds at every moment.

use effects::{Animation, Size};

use crate::code::{Output, sections};
use crate::{Blend, Kind, Layer, MAX_ARTWORK_SIDE, OPACITY, Preset};

fn has_steady_opacity(layer: &Layer) -> bool {
    layer.knob(&OPACITY).is_still() && layer.span.is_always()
}

fn is_at_full_opacity(layer: &Layer) -> bool {
    has_steady_opacity(layer) && layer.number(&OPACITY) == 1.0
}

fn is_solid(layer: &Layer) -> bool {
    let may_be_clear = layer.code_does(|code| matches!(code.output, Output::Colors | Output::Filtered));
    layer.kind().takes_code() && is_at_full_opacity(layer) && layer.palette.is_opaque() && !may_be_clear
}

impl Preset {
    /// The blend in force. The first layer has nothing to blend with.
    pub fn blend(&self, place: usize) -> Blend {
        if place == 0 { Blend::Normal } else { self.layers[place].blend() }
    }

    /// The places of the layers that are neither hidden nor fully covered, bottom first.
    pub fn shown(&self) -> Vec<usize> {
        let mut shown: Vec<_> = (0..self.layers.len()).filter(|&place| !self.layers[place].is_hidden).collect();
        let hides_all = |layer: &Layer| is_solid(layer) && !layer.code_does(|code| code.reads_below);
        let cover =
            shown.iter().rposition(|&place| self.blend(place) == Blend::Normal && hides_all(&self.layers[place]));
        shown.split_off(cover.unwrap_or(0))
    }

    /// The layer whose palette makes the whole picture, if one does.
    pub fn indexed_by(&self) -> Option<usize> {
        let shown = self.shown();
        shown.last().copied().filter(|&top| match self.layers[top].kind() {
            Kind::Effect(_) => shown.len() == 1 && self.layers[top].makes_field(),
            filter => filter.has_palette() && is_at_full_opacity(&self.layers[top]),
        })
    }

    /// Whether every picture is indexed, and with the very same colours.
    pub fn has_fixed_colors(&self) -> bool {
        let is_still = |layer: &Layer| !layer.palette.cycling.is_on() && has_steady_opacity(layer);
        self.indexed_by().is_some_and(|place| is_still(&self.layers[place]))
    }

    pub fn is_opaque(&self) -> bool {
        self.shown().into_iter().fold(false, |is_opaque, place| self.is_opaque_after(place, is_opaque))
    }

    /// Whether the picture is sure to be opaque once the layer at `place` is on it.
    pub(crate) fn is_opaque_after(&self, place: usize, was_opaque: bool) -> bool {
        let layer = &self.layers[place];
        match (layer.kind(), self.blend(place)) {
            (Kind::Filter(_), _) => was_opaque && (!layer.kind().has_palette() || layer.palette.is_opaque()),
            _ if layer.is_filter() => false,
            (_, Blend::Mask) => false,
            (_, Blend::Light) => was_opaque,
            _ => was_opaque || is_solid(layer),
        }
    }

    /// The time at which a still shows it well, in seconds.
    pub fn poster_time(&self) -> f64 {
        let latest = self.layers.iter().filter_map(|layer| layer.kind().effect()).map(|effect| effect.poster_time);
        self.length.map_or(latest.fold(0.0, f64::max), |length| (length / 2.0).min(4.0))
    }

    /// About how many bytes its layers and their blend take at this size.
    pub fn memory(&self, size: Size) -> u64 {
        const BLENDED: u64 = 4;
        const CODE: u64 = 20;
        const BUFFER: u64 = 32;
        const ARTWORK: u64 = 5 * (MAX_ARTWORK_SIDE as u64).pow(2);
        let of_layer = |layer: &Layer| {
            let own = layer.kind().effect().map_or(0, |effect| effect.bytes_per_pixel);
            u64::from(layer.kind().has_palette())
                + own
                + layer.code().map_or(0, |code| CODE + BUFFER * (sections(code.text()).len() as u64 - 1).min(4))
        };
        let pictures = self.layers.iter().filter_map(Layer::artwork).count() as u64;
        pictures * ARTWORK + size.area() as u64 * (self.layers.iter().map(of_layer).sum::<u64>() + BLENDED)
    }

    /// What the preset would give away that its pictures at this size do not show, beyond names and author.
    pub fn unseen(&self, size: Size) -> Option<&'static str> {
        let is_private = |layer: &Layer| {
            let is_usual = layer.kind().text().is_none_or(|text| ["", text.default].contains(&layer.text()));
            !(is_usual || self.layers.len() == 1 && shows_all_text(layer, size))
        };
        if self.has_code() {
            Some("code")
        } else if self.layers.iter().any(|layer| layer.artwork().is_some()) {
            Some("a picture of your own")
        } else if self.layers.iter().any(|layer| layer.font().is_some()) {
            Some("letters of a font")
        } else if self.shown().len() < self.layers.len() {
            Some("a layer that is hidden or covered")
        } else if self.layers.iter().any(|layer| !layer.span.is_always()) {
            Some("a layer that comes and goes")
        } else {
            self.layers.iter().any(is_private).then_some("text that may not all be in view")
        }
    }
}

fn shows_all_text(layer: &Layer, size: Size) -> bool {
    /// In OKLab.
    const LEAST_CONTRAST: f32 = 0.1;
    let Some(effect) = layer.kind().effect() else { return false };
    let mut animation = Animation::new(effect, size, layer.seed);
    animation.set_all(&effect.params().map(|param| layer.number(param) as f32).collect::<Vec<_>>());
    animation.set_text(layer.text());
    let moves = effect.params().any(|param| effect.need(param).is_some() && !layer.knob(param).is_still());
    let contrast = layer.palette.color_at(0.0).difference(layer.palette.color_at(1.0));
    !moves && is_at_full_opacity(layer) && contrast > LEAST_CONTRAST && animation.shows_all_text()
}
