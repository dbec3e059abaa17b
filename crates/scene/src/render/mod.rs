//! The one path from a preset to its pictures, for the window, the player, thumbnails and exports.

mod checkpoints;
mod compose;
mod drawing;
mod ear;
mod looping;
mod run;
mod seeking;
mod source;
mod tracks;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use effects::{Cpu, Field, Heard, Music, Point, Size};
use palette::Color;
use web_time::Instant;

use self::ear::Ear;
pub use self::ear::Signals;
pub use self::looping::{Loop, WrongLength};
use self::run::Run;
use self::seeking::Budget;
use crate::code::{Code, CodeError, Stage};
use crate::{Image, LayerId, Picture, Preset, picture};

/// Fire and smoke are well under way after this many ticks.
pub const HEAD_START: u64 = 150;

/// How one layer stands, as of the last picture.
pub struct LayerView<'a> {
    /// Its field and the colours of that, unless it has none or is not shown.
    pub indexed: Option<(&'a Field, Vec<Color>)>,
    /// Or its premultiplied pixels.
    colors: Option<(&'a [[u8; 4]], Size)>,
    /// The present values of the parameters with motion or keys.
    pub moving: Vec<(String, f32)>,
    pub runs_code: bool,
    pub is_compiling: bool,
    /// The latest trouble with code, and the code that it is about.
    pub code_error: Option<(&'a CodeError, &'a Arc<Code>)>,
}

impl LayerView<'_> {
    /// Its own picture at another size, if it has one and shows.
    pub fn picture(&self, size: Size) -> Option<Picture<'static>> {
        let indexed = self
            .indexed
            .as_ref()
            .map(|(field, colors)| Picture::Indexed { field: Cow::Borrowed(*field), colors: colors.clone() });
        indexed.map(|picture| picture.resampled(size)).or_else(|| {
            let ((pixels, from), mut image) = (self.colors?, Image::clear(size));
            picture::resample(pixels, from, &mut image.pixels, size);
            Some(Picture::Color(Cow::Owned(image)))
        })
    }
}

pub struct Renderer<S: Stage> {
    preset: Arc<Preset>,
    size: Size,
    cpu: Cpu,
    new_stage: fn() -> S,
    now: u64,
    ear: Ear,
    /// One for each layer, bottom first.
    runs: Vec<Run<S>>,
    plan: Option<Loop>,
    budget: Budget,
    /// The blend of the layers, and a copy for a filter to be mixed with.
    image: Image,
    unfiltered: Option<Image>,
}

impl<S: Stage> Renderer<S> {
    /// At time 0. The preset's code does not run until it is loaded.
    pub fn new(preset: Arc<Preset>, size: Size, new_stage: fn() -> S) -> Self {
        Self::with_cpu(preset, size, new_stage, Cpu::default())
    }

    pub fn with_cpu(preset: Arc<Preset>, size: Size, new_stage: fn() -> S, cpu: Cpu) -> Self {
        let image = Image::clear(Size::clamped(1, 1));
        let mut renderer = Self {
            preset: preset.clone(),
            size,
            cpu,
            new_stage,
            now: 0,
            ear: Ear::default(),
            runs: Vec::new(),
            plan: None,
            budget: Budget::default(),
            image,
            unfiltered: None,
        };
        renderer.set_preset(preset);
        renderer
    }

    /// Makes a renderer that is still at time 0 play a loop.
    pub fn with_loop(mut self, plan: Loop) -> Self {
        plan.fading.iter().for_each(|&place| self.runs[place].add_lead_in(self.size, self.cpu, (self.new_stage)()));
        plan.passing.iter().for_each(|&place| self.runs[place].lag = Some(plan.lag()));
        self.set_ear(Ear { lap: Some(plan.music_lap()), ..self.ear.clone() });
        Self { plan: Some(plan), ..self }
    }

    /// Carries on with other music, or in silence.
    pub fn set_music(&mut self, music: Option<Arc<dyn Music>>) {
        let address = |music: &Arc<dyn Music>| Arc::as_ptr(music).addr();
        if music.as_ref().map(address) != self.ear.music.as_ref().map(address) {
            self.set_ear(Ear { music, ..self.ear.clone() });
        }
    }

    fn set_ear(&mut self, ear: Ear) {
        self.runs.iter_mut().for_each(|run| run.set_ear(&ear));
        self.ear = ear;
    }

    /// The sound at the present tick, as it is and as meters show it.
    pub fn heard(&self) -> (Heard, Signals) {
        (self.runs[0].tracks().heard(), self.runs[0].tracks().signals())
    }

    pub fn preset(&self) -> &Arc<Preset> {
        &self.preset
    }

    /// Carries on with an edited preset. A layer that is new, or has another effect or seed, must [`Self::catch_up`].
    pub fn set_preset(&mut self, preset: Arc<Preset>) {
        if (preset.tempo, preset.length) != (self.ear.tempo, self.ear.length) {
            self.set_ear(Ear { tempo: preset.tempo, length: preset.length, ..self.ear.clone() });
        }
        let (mut old, shown) = (std::mem::take(&mut self.runs), preset.shown());
        for (place, layer) in preset.layers().iter().enumerate() {
            let kept = old.iter().position(|run| run.can_follow(layer)).map(|place| old.swap_remove(place));
            let mut run =
                kept.unwrap_or_else(|| Run::new(layer, self.size, self.cpu, self.ear.clone(), self.new_stage));
            run.follow(layer, shown.contains(&place), self.cpu);
            if run.is_chained() && self.preset.layers().get(..place) != Some(&preset.layers()[..place]) {
                run.sources().for_each(|(source, _)| source.doubt_after(0));
            }
            self.runs.push(run);
        }
        self.preset = preset;
    }

    /// Carries on at another size.
    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.runs.iter_mut().flat_map(Run::sources).for_each(|(source, _)| source.resize(size));
    }

    /// Starts to compile whatever code is new in the layers that show.
    pub fn begin_loading(&mut self) {
        let shown = self.runs.iter_mut().filter(|run| run.is_shown);
        shown.flat_map(Run::sources).for_each(|(source, layer)| source.begin_load(layer));
    }

    /// Takes in the code that is ready within `wait`.
    pub async fn finish_loading(&mut self, wait: Duration) {
        let started = Instant::now();
        for (source, _) in self.runs.iter_mut().flat_map(Run::sources) {
            source.finish_load(wait.saturating_sub(started.elapsed())).await;
        }
    }

    pub fn is_loading(&mut self) -> bool {
        self.runs.iter_mut().flat_map(Run::sources).any(|(source, _)| source.is_loading())
    }

    /// The lowest layer whose code has failed, and how.
    pub fn code_error(&mut self) -> Option<(usize, CodeError)> {
        let error =
            |(place, run): (_, &mut Run<S>)| Some((place, run.sources().find_map(|(source, _)| source.error.clone())?));
        self.runs.iter_mut().enumerate().find_map(error)
    }

    /// Moves the pointer on one layer. While it is pressed, the next tick follows the whole path.
    pub fn point(&mut self, layer: LayerId, at: Point, is_pressed: bool) {
        for (source, own) in self.runs.iter_mut().flat_map(Run::sources) {
            match source.animation.pointer() {
                _ if own.id() == layer => source.point(at, is_pressed),
                Some((last, true)) => source.point(last, false),
                _ => {}
            }
        }
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.now
    }

    pub async fn tick(&mut self) {
        self.now += 1;
        self.catch_up().await;
    }

    pub async fn advance_to(&mut self, tick: u64) {
        while self.now < tick {
            self.tick().await;
        }
    }

    /// Moves the clock on at once, and leaves the layers to [`Self::catch_up`].
    pub fn skip(&mut self, ticks: u64) {
        self.now += ticks;
    }

    /// Moves the clock on and brings every layer up to it at once, to keep up with a tune. What is costly to
    /// simulate misses those ticks.
    pub async fn drop_ticks(&mut self, ticks: u64) {
        self.now += ticks;
        for run in &mut self.runs {
            while run.tracks().now() < self.now {
                run.tick(false, None, &self.budget).await;
            }
        }
    }

    /// Takes a layer back to its start, to [`Self::catch_up`] again with its present settings.
    pub fn replay(&mut self, layer: LayerId) {
        self.runs.iter_mut().filter(|run| run.layer.id() == layer).for_each(|run| run.restart(self.cpu));
    }

    pub fn is_behind(&self) -> bool {
        self.runs.iter().any(|run| run.tracks().now() < run.due(self.now))
    }

    /// Takes one step with each layer that is behind the clock. Of a long way, only the last [`HEAD_START`] ticks are
    /// simulated.
    pub async fn catch_up(&mut self) {
        // From one checkpoint to the next is seldom further.
        self.step(if self.budget.bytes > 0 { 4 * HEAD_START } else { HEAD_START }).await;
    }

    /// A step is one tick that is costly to simulate, and any number of others. A way of up to `longest` ticks is
    /// simulated whole.
    async fn step(&mut self, longest: u64) {
        let (mut has_checkpoints, now) = (false, self.now);
        let chained = self.prepare_chained(longest).await;
        for (place, run) in self.runs.iter_mut().enumerate() {
            let (started, due) = match chained {
                Some((top, _)) if place > top => break,
                Some((_, tick)) => (Instant::now(), run.due(tick)),
                None => (Instant::now(), run.due(now)),
            };
            let is_costly = (run.is_present(now) || chained.is_some_and(|(_, tick)| run.is_present(tick)))
                && (run.lead_in.is_some() || run.source().is_some_and(|source| source.is_costly()));
            let last = if due.saturating_sub(run.tracks().now()) <= longest { longest } else { HEAD_START };
            while run.tracks().now() < due {
                let matters = is_costly && due - run.tracks().now() <= last;
                let was_simulated = matters && run.tracks().has_started();
                has_checkpoints |= run.tick(matters, self.plan.as_ref(), &self.budget).await;
                if was_simulated {
                    break;
                }
            }
            run.busy += started.elapsed();
        }
        if has_checkpoints {
            self.thin_checkpoints();
        }
    }

    /// Feedback code that reads what is beneath it needs that drawn at each of its ticks. Finds the layer of that kind
    /// that is furthest behind, and returns its place, with the tick that it and those beneath may go on to.
    async fn prepare_chained(&mut self, longest: u64) -> Option<(usize, u64)> {
        let now = self.now;
        let is_waiting = |run: &Run<S>| run.is_chained() && run.is_present(now) && run.tracks().now() < run.due(now);
        let waiting = self.runs.iter().enumerate().rev().filter(|(_, run)| is_waiting(run));
        let (top, own) = waiting
            .map(|(place, run)| (place, run.tracks().now() + now - run.due(now)))
            .min_by_key(|&(_, tick)| tick)?;
        let run = &mut self.runs[top];
        if !run.tracks().has_started() || now - own > longest {
            while run.tracks().now() < run.due(now)
                && (!run.tracks().has_started() || run.due(now) - run.tracks().now() > longest)
            {
                run.tick(false, self.plan.as_ref(), &self.budget).await;
            }
            return Some((top, 0));
        }
        if !run.source().is_some_and(|source| source.has_run) {
            let beneath = &mut self.runs[..top];
            beneath
                .iter_mut()
                .filter(|run| run.tracks().now() > run.due(own))
                .for_each(|run| run.go_towards(own, self.cpu));
            if beneath.iter().any(|run| run.tracks().now() < run.due(own)) {
                return Some((
                    top,
                    if beneath.iter().any(|run| is_waiting(run) && run.tracks().now() < run.due(own)) {
                        0
                    } else {
                        own
                    },
                ));
            }
            self.now = own;
            self.draw_up_to(top, 0.0).await;
            self.now = now;
        }
        Some((top, own + 1))
    }

    /// Bottom first.
    pub fn layers(&self) -> impl Iterator<Item = LayerView<'_>> {
        self.runs.iter().map(|run| {
            let moving = run.tracks().named_values().filter(|(param, _)| !run.layer.knob(param).is_still());
            LayerView {
                indexed: run.indexed().filter(|_| run.is_present(self.now)),
                colors: run.colors().filter(|_| run.is_present(self.now)).map(|pixels| (pixels, self.size)),
                moving: moving.map(|(param, value)| (param.name.to_string(), value)).collect(),
                runs_code: run.source().is_some_and(|source| source.runs_code()),
                is_compiling: run.source().is_some_and(|source| source.is_loading()),
                code_error: run.source().and_then(|source| source.error.as_ref().zip(source.loaded.as_ref())),
            }
        })
    }

    /// The time spent on each layer since the last call, blending aside.
    pub fn take_times(&mut self) -> Vec<Duration> {
        self.runs.iter_mut().map(|run| std::mem::take(&mut run.busy)).collect()
    }
}
