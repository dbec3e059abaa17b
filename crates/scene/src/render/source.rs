//! An effect with its code: what makes a layer's field.

use std::sync::Arc;
use std::time::Duration;

use effects::{Animation, Artwork, Cpu, Effect, Field, Point, Seam, Size};
use web_time::Instant;

use super::checkpoints::Checkpoints;
use super::ear::Ear;
use super::seeking::Budget;
use super::tracks::Tracks;
use crate::code::{Code, CodeError, Coded, Moment, Mouse, SLIDER_PREFIX, Stage};
use crate::{Image, Layer};

pub struct Source<S: Stage> {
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
    pub coded: Option<Coded>,
    /// For the code to read.
    pub below: Option<Arc<Image>>,
    artwork: Option<Arc<Artwork>>,
    mouse: Mouse,
    /// Whether the code has run at the present tick.
    pub has_run: bool,
    /// Whether its effect and its feedback are as an export has them at this tick.
    pub is_exact: bool,
    pub checkpoints: Checkpoints<S::Memory>,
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
            below: None,
            artwork: None,
            mouse: Mouse::default(),
            has_run: false,
            is_exact: true,
            checkpoints: Checkpoints::default(),
        };
        source.follow(layer, layer);
        source
    }

    /// Goes back to time 0, perhaps with another effect or seed. The code stays compiled.
    pub fn restart(&mut self, effect: &'static Effect, layer: &Layer, cpu: Cpu) {
        self.stage.recall(None);
        self.take_up(Animation::new(effect, self.animation.size(), layer.seed).with_cpu(cpu), layer, 0);
    }

    /// Goes to the last checkpoint that is not after `tick`. Returns whether there was one.
    pub fn restore(&mut self, layer: &Layer, tick: u64) -> bool {
        let Some((tick, checkpoint)) = self.checkpoints.before(tick) else { return false };
        if !self.stage.recall(checkpoint.memory.as_ref()) {
            self.checkpoints.forget_after(0);
            return false;
        }
        self.take_up(checkpoint.animation.clone(), layer, tick);
        true
    }

    fn take_up(&mut self, animation: Animation, layer: &Layer, tick: u64) {
        (self.animation, self.tracks, self.seed) = (animation, self.tracks.replayed(layer, tick), layer.seed);
        (self.has_run, self.is_exact) = (false, true);
        self.checkpoints.resume(tick);
        self.follow(layer, layer);
    }

    /// Takes note that things would go otherwise from `tick` on.
    pub fn doubt_after(&mut self, tick: u64) {
        self.checkpoints.forget_after(tick);
        self.is_exact &= self.tracks.now() <= tick || self.animation.now() == 0 && self.tracks.own_ticks() == 0;
    }

    /// Whether its picture builds on the last one.
    pub fn is_costly(&self) -> bool {
        self.animation.effect().remembers || self.stage.has_feedback()
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.animation.size() {
            self.animation.resize(size);
            self.doubt_after(0);
        }
    }

    pub fn point(&mut self, at: Point, is_pressed: bool) {
        self.animation.point(at, is_pressed);
        let height = self.animation.size().height() as f32;
        let (at, is_new) = ([at.x * height, (1.0 - at.y) * height], is_pressed && !self.mouse.is_held);
        self.mouse = match is_pressed {
            true => Mouse {
                start: if is_new { at } else { self.mouse.start },
                end: at,
                is_held: true,
                is_new: is_new || self.mouse.is_new,
            },
            false => Mouse { is_held: false, ..self.mouse },
        };
        let may_watch =
            |code: &Arc<Code>| ["pointer", " mouse", "u_mouse"].iter().any(|name| code.text().contains(name));
        self.is_exact &= !(is_pressed && self.is_costly()
            || self.stage.has_feedback() && self.loaded.as_ref().is_some_and(may_watch));
    }

    pub fn forget_pointer(&mut self) {
        self.animation.forget_pointer();
        self.mouse = Mouse::default();
    }

    /// Carries on with `layer`, which was `before`.
    pub fn follow(&mut self, before: &Layer, layer: &Layer) {
        self.tracks.follow(layer);
        self.pass_on();
        let material = layer.material();
        self.artwork.clone_from(&material.artwork);
        self.animation.set_material(material);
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
            tick: self.tracks.own_ticks(),
            size,
            seed: self.seed,
            pointer: self.animation.pointer().map(place),
            mouse: self.mouse,
            phase: self.tracks.ear().phase(self.tracks.now()),
            palette: self.tracks.table(),
            artwork: self.artwork.clone(),
            below: self.below.clone().filter(|below| below.size() == size),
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
        if self.stage.has_feedback() {
            self.doubt_after(0);
        }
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
            if self.stage.has_feedback() {
                self.doubt_after(0);
            }
        }
    }

    pub fn has_feedback(&self) -> bool {
        self.stage.has_feedback()
    }

    pub fn reads_below(&self) -> bool {
        self.stage.reads_below()
    }

    pub fn runs_code(&self) -> bool {
        self.stage.has_program()
    }

    /// Returns whether it made a checkpoint.
    pub async fn tick(&mut self, budget: &Budget) -> bool {
        let started = Instant::now();
        if self.stage.has_feedback()
            && !self.has_run
            && let Err(error) = self.stage.run(&self.moment(), self.animation.field(), None).await
        {
            self.error = Some(error);
        }
        self.animation.tick();
        self.pass_time();
        self.checkpoints.spent += started.elapsed();
        budget.bytes > 0 && self.is_exact && self.is_costly() && !self.is_loading() && self.keep_checkpoint(budget)
    }

    fn keep_checkpoint(&mut self, budget: &Budget) -> bool {
        const OVERHEAD: u64 = 1 << 20;
        let (now, memory) = (self.tracks.now(), self.stage.memory());
        let is_favourite = now == budget.favourite && self.checkpoints.before(now).is_none_or(|(tick, _)| tick != now);
        let per_pixel = self.animation.copied_bytes_per_pixel() + memory.as_ref().map_or(0, S::bytes_per_pixel);
        let bytes = OVERHEAD + per_pixel * self.animation.size().area() as u64;
        let is_kept = bytes <= budget.bytes && (is_favourite || self.checkpoints.is_due(now, budget.least_gap));
        if is_kept {
            self.checkpoints.add(now, self.animation.clone(), memory, bytes);
        }
        is_kept
    }

    /// Lets a tick go by with nothing simulated.
    pub fn pass_time(&mut self) {
        (self.has_run, self.mouse.is_new) = (false, false);
        self.tracks.advance();
        self.pass_on();
    }

    pub fn close_loop(&mut self, length: u64) -> Seam {
        self.animation.close_loop(length, self.tracks.close_loop(length))
    }

    /// Brings its picture up to date.
    pub async fn draw(&mut self) {
        let size = self.animation.size();
        self.animation.field();
        // A failed program is gone, so this ends with an older one or the bare effect.
        while self.stage.has_program() {
            let (moment, started) = (self.moment(), Instant::now());
            let is_field = self.stage.makes_field();
            self.coded.take_if(|coded| coded.size() != size || matches!(coded, Coded::Field(_)) != is_field);
            let coded = self.coded.get_or_insert_with(|| Coded::new(size, is_field));
            match self.stage.run(&moment, self.animation.last_field(), Some(coded)).await {
                Ok(()) => {
                    // Feedback that is drawn is not run again by the next tick, so this was that tick's work.
                    self.checkpoints.spent += started.elapsed() * u32::from(self.stage.has_feedback());
                    return self.has_run = true;
                }
                Err(error) => self.error = Some(error),
            }
        }
        self.coded = None;
    }

    /// Makes its field index 0 all over, for a time at which it does not show.
    pub fn draw_nothing(&mut self) {
        self.coded = Some(Coded::new(self.animation.size(), true));
    }

    /// As it was last drawn, unless that was in colours.
    pub fn field(&self) -> Option<&Field> {
        match &self.coded {
            Some(Coded::Field(field)) => Some(field),
            Some(Coded::Colors(_)) => None,
            None => self.animation.effect().has_palette().then(|| self.animation.last_field()),
        }
    }

    /// Premultiplied.
    pub fn colors(&self) -> Option<&[[u8; 4]]> {
        if let Some(Coded::Colors(image)) = &self.coded { Some(image.pixels()) } else { self.animation.last_colors() }
    }
}
