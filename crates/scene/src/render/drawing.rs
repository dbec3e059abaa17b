//! From the running layers to one picture.

use std::borrow::Cow;

use effects::Size;
use web_time::Instant;

use super::Renderer;
use super::compose::{self, Sheet};
use super::run::Body;
use crate::code::{Coded, Stage};
use crate::{Blend, Image, Picture, filters};

impl<S: Stage> Renderer<S> {
    pub async fn picture(&mut self) -> Picture<'_> {
        self.draw(0.0).await;
        self.last_picture()
    }

    /// Draws the present picture. The layers of a loop that must fade are `faded` of the way into their beginning.
    pub async fn draw(&mut self, faded: f64) {
        self.draw_up_to(self.runs.len() - 1, faded).await;
    }

    /// Without the layers above `top`.
    pub(super) async fn draw_up_to(&mut self, top: usize, faded: f64) {
        for place in 0..=top {
            if !self.runs[place].reads_below() {
                self.draw_run(place, faded).await;
            }
        }
        let indexed_by = self.preset.indexed_by();
        if let Some(run) = indexed_by.map(|place| &mut self.runs[place]).filter(|run| run.source().is_some()) {
            if !run.is_present(self.now) {
                return run.sources().for_each(|(source, _)| source.draw_nothing());
            } else if !run.reads_below() && run.indexed().is_some() {
                return;
            }
        }
        self.compose(top, indexed_by, faded).await;
    }

    async fn draw_run(&mut self, place: usize, faded: f64) {
        let (run, started) = (&mut self.runs[place], Instant::now());
        if run.is_present(self.now) {
            run.draw(faded, self.cpu).await;
            run.busy += started.elapsed();
        }
    }

    /// What was last drawn.
    pub fn last_picture(&self) -> Picture<'_> {
        let Some((top, (field, colors))) =
            self.preset.indexed_by().and_then(|top| Some((top, self.runs[top].indexed()?)))
        else {
            return Picture::Color(Cow::Borrowed(&self.image));
        };
        let (blend, opacity) = (self.preset.blend(top), self.runs[top].opacity(self.now));
        Picture::Indexed {
            field: Cow::Borrowed(field),
            colors: colors.into_iter().map(|color| blend.alone(color, opacity)).collect(),
        }
    }

    /// Blends the layers into the image. That is left unfinished if the top one makes a field of it.
    async fn compose(&mut self, top: usize, indexed_by: Option<usize>, faded: f64) {
        if self.image.size() != self.size {
            self.image = Image::clear(self.size);
        }
        self.image.is_opaque = false;
        // Effects wait to be laid together, until something needs their blend.
        let (mut waiting, mut is_stale) = (Vec::new(), true);
        for place in self.preset.shown().into_iter().filter(|&place| place <= top) {
            let run = &self.runs[place];
            let (is_effect, reads_below) = (run.source().is_some(), run.reads_below() && run.is_present(self.now));
            if !is_effect || reads_below {
                self.lay(&std::mem::take(&mut waiting), std::mem::take(&mut is_stale));
            }
            if reads_below {
                self.runs[place].set_below(&self.image);
                self.draw_run(place, faded).await;
            }
            match self.runs[place].source().map(|source| &source.coded) {
                None => self.filter(place, indexed_by == Some(place)),
                Some(Some(Coded::Colors(_))) if reads_below && self.runs[place].layer.is_filter() => {
                    self.replace(place)
                }
                Some(_) => waiting.push(place),
            }
        }
        self.lay(&waiting, is_stale);
    }

    /// Takes the colours of a filter that is code.
    fn replace(&mut self, place: usize) {
        let run = &self.runs[place];
        let Some((colors, before)) = run.colors().zip(run.source().and_then(|source| source.below.as_ref())) else {
            return;
        };
        self.image.pixels_mut().copy_from_slice(colors);
        if run.opacity(self.now) < 1.0 {
            compose::mix(before, &mut self.image, run.opacity(self.now), self.cpu);
        }
    }

    fn lay(&mut self, places: &[usize], is_stale: bool) {
        let mut sheets = Vec::new();
        for &place in places {
            let (run, blend) = (&self.runs[place], self.preset.blend(place));
            let opacity = run.opacity(self.now);
            let indexed = || run.indexed().map(|(field, colors)| Sheet::new(field, &colors, blend, opacity, self.cpu));
            let sheet = || indexed().or_else(|| Some(Sheet::of_colors(run.colors()?, blend, opacity)));
            if let Some(mut sheet) = run.is_present(self.now).then(sheet).flatten() {
                sheet.is_on_opaque = self.image.is_opaque;
                sheets.push(sheet);
            }
            self.image.is_opaque = self.preset.is_opaque_after(place, self.image.is_opaque);
        }
        compose::lay(&sheets, &mut self.image, is_stale, self.cpu);
    }

    fn filter(&mut self, place: usize, is_final: bool) {
        let (started, run, image, cpu) = (Instant::now(), &mut self.runs[place], &mut self.image, self.cpu);
        let (opacity, is_present) = (run.opacity(self.now), run.is_present(self.now));
        let (Body::Filter(tracks, pass), true) = (&mut run.body, is_present) else {
            return image.is_opaque = self.preset.is_opaque_after(place, image.is_opaque);
        };
        let before = (opacity < 1.0).then(|| {
            let before = self.unfiltered.get_or_insert_with(|| Image::clear(Size::clamped(1, 1)));
            before.copy_from(image);
            &*before
        });
        let input =
            filters::Input { values: tracks.values(), palette: &run.layer.palette, table: &tracks.table(), cpu };
        pass.apply(&input, image);
        if let Some((field, colors)) = pass.indexed().filter(|_| !is_final) {
            compose::lay(&[Sheet::new(field, colors, Blend::Normal, 1.0, cpu)], image, true, cpu);
        }
        before.inspect(|before| compose::mix(before, image, opacity, cpu));
        image.is_opaque = self.preset.is_opaque_after(place, image.is_opaque);
        run.busy += started.elapsed();
    }
}
