//! An effect with its code: what makes a layer's field.

use std::sync::Arc;
use std::time::Duration;

use effects::{Animation, Cpu, Effect, Field, Point, Seam, Size};

use super::ear::Ear;
use super::tracks::Tracks;
use crate::Layer;
use crate::code::{Code, CodeError, Moment, SLIDER_PREFIX, Stage};

pub struct Source<S> {
    pub animation: Animation,
    pub tracks: Tracks,
    seed: u32,
    stage: S,
    /// The code that was last handed to the stage.
    pub loaded: Option<Arc<Code>>,
    /// The latest trouble with that code.
    pub error: Option<CodeError>,
    /// Whether the code that failed deserves another try.
    retries: bool,
    /// The code's picture.
    coded: Option<Field>,
    /// Whether the code has run at the present tick.
    has_run: bool,
}

impl<S: Stage> Source<S> {
    pub fn new(effect: &'static Effect, layer: &Layer, size: Size, cpu: Cpu, ear: Ear, stage: S) -> Self {
        let (animation, tracks) = (Animation::new(effect, size, layer.seed).with_cpu(cpu), Tracks::new(layer, ear));
        let mut source = Self {
            animation,
            tracks,
            seed: layer.seed,
            stage,
            loaded: None,
            error: None,
            retries: false,
            coded: None,
            has_run: false,
        };
        source.follow(layer, layer);
        source
    }

    /// Goes back to time 0, perhaps with another effect or seed. The code stays compiled.
    pub fn restart(&mut self, effect: &'static Effect, layer: &Layer, cpu: Cpu) {
        self.animation = Animation::new(effect, self.animation.size(), layer.seed).with_cpu(cpu);
        (self.tracks, self.seed, self.has_run) = (Tracks::new(layer, self.tracks.ear().clone()), layer.seed, false);
        self.follow(layer, layer);
    }

    /// Carries on with `layer`, which was `before`.
    pub fn follow(&mut self, before: &Layer, layer: &Layer) {
        self.tracks.follow(layer);
        self.pass_on();
        self.animation.set_material(layer.material());
        // It may have been a slider that made a loop endless.
        let mut sliders = layer.code().into_iter().flat_map(|code| code.sliders());
        self.retries |= self.error.is_some() && sliders.any(|slider| layer.knob(slider) != before.knob(slider));
    }

    pub fn set_ear(&mut self, ear: Ear) {
        self.tracks.set_ear(ear);
        self.pass_on();
    }

    /// Tells the effect how things stand at the present tick.
    fn pass_on(&mut self) {
        self.animation.set_all(self.tracks.values());
        self.animation.hear(self.tracks.heard());
    }

    fn moment(&self) -> Moment {
        let size = self.animation.size();
        let place = |(Point { x, y }, is_pressed)| [x - size.aspect() / 2.0, 0.5 - y, f32::from(u8::from(is_pressed))];
        let sliders = self.tracks.named_values().filter(|(param, _)| param.name.starts_with(SLIDER_PREFIX));
        Moment {
            tick: self.tracks.now(),
            size,
            seed: self.seed,
            pointer: self.animation.pointer().map_or([0.0; 3], place),
            signals: self.tracks.signals(),
            sliders: sliders.map(|(param, value)| (param.name.to_string(), value)).collect(),
        }
    }

    /// Starts to compile the layer's code, unless that has been done.
    pub fn begin_load(&mut self, layer: &Layer) {
        let code = layer.code().filter(|code| !code.is_blank());
        if !std::mem::take(&mut self.retries) && code == self.loaded.as_ref() {
            return;
        }
        (self.loaded, self.error) = (code.cloned(), None);
        match code {
            Some(code) => self.error = self.stage.begin_load(code.text(), &self.moment(), self.animation.field()).err(),
            None => self.stage.unload(),
        }
    }

    pub fn is_loading(&self) -> bool {
        self.stage.is_loading()
    }

    pub async fn finish_load(&mut self, wait: Duration) {
        if self.stage.is_loading() {
            self.error = self.stage.finish_load(wait).await.err();
            self.has_run &= self.stage.is_loading();
        }
    }

    pub fn runs_code(&self) -> bool {
        self.stage.has_program()
    }

    pub async fn tick(&mut self) {
        if self.stage.has_feedback()
            && !self.has_run
            && let Err(error) = self.stage.run(&self.moment(), self.animation.field(), None).await
        {
            self.error = Some(error);
        }
        self.animation.tick();
        self.pass_time();
    }

    /// Lets a tick go by with nothing simulated.
    pub fn pass_time(&mut self) {
        self.has_run = false;
        self.tracks.advance();
        self.pass_on();
    }

    pub fn close_loop(&mut self, length: u64) -> Seam {
        self.animation.close_loop(length, self.tracks.close_loop(length))
    }

    /// Brings [`Self::field`] up to date.
    pub async fn draw(&mut self) {
        let size = self.animation.size();
        self.animation.field();
        // A failed program is gone, so this ends with an older one or the bare effect.
        while self.stage.has_program() {
            let moment = self.moment();
            self.coded.take_if(|field| field.size() != size);
            let coded = self.coded.get_or_insert_with(|| Field::new(size));
            match self.stage.run(&moment, self.animation.last_field(), Some(coded)).await {
                Ok(()) => return self.has_run = true,
                Err(error) => self.error = Some(error),
            }
        }
        self.coded = None;
    }

    /// As it was last drawn.
    pub fn field(&self) -> &Field {
        self.coded.as_ref().unwrap_or(self.animation.last_field())
    }
}
