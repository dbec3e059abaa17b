//! One layer, running.

use std::sync::Arc;
use std::time::Duration;

use effects::{Cpu, Field, Size};
use palette::Color;

use super::ear::Ear;
use super::seeking::Budget;
use super::source::Source;
use super::tracks::Tracks;
use super::{HEAD_START, Loop, compose};
use crate::code::{Coded, Stage};
use crate::filters::Pass;
use crate::{Image, Kind, Layer, OPACITY};

pub enum Body<S: Stage> {
    Effect(Box<Source<S>>),
    Filter(Box<Tracks>, Box<dyn Pass>),
}

/// The same layer one lap behind, for a loop to fade into.
pub struct LeadIn<S: Stage> {
    source: Source<S>,
    /// The mix of the two, while there is one.
    mixed: Option<Coded>,
}

pub struct Run<S: Stage> {
    pub layer: Layer,
    pub body: Body<S>,
    pub lead_in: Option<LeadIn<S>>,
    /// Whether it is neither hidden nor covered.
    pub is_shown: bool,
    /// Whether its waves, signals and cycling are where an export has them.
    moves_exactly: bool,
    /// In a loop, if it is not there all through: how many ticks late it plays, as it would with no loop.
    pub lag: Option<u64>,
    /// Spent on it since that was last asked.
    pub busy: Duration,
}

impl<S: Stage> Run<S> {
    pub fn new(layer: &Layer, size: Size, cpu: Cpu, ear: Ear, new_stage: fn() -> S) -> Self {
        let body = match layer.kind() {
            Kind::Effect(effect) => Body::Effect(Box::new(Source::new(effect, layer, size, cpu, ear, new_stage()))),
            Kind::Filter(filter) => Body::Filter(Box::new(Tracks::new(layer, ear)), (filter.start)()),
        };
        Self {
            layer: layer.clone(),
            body,
            lead_in: None,
            is_shown: false,
            moves_exactly: true,
            lag: None,
            busy: Duration::ZERO,
        }
    }

    pub fn add_lead_in(&mut self, size: Size, cpu: Cpu, stage: S) {
        let ear = self.tracks().ear().clone();
        let source = self.layer.kind().effect().map(|effect| Source::new(effect, &self.layer, size, cpu, ear, stage));
        self.lead_in = source.map(|source| LeadIn { source, mixed: None });
    }

    /// Whether it can carry on as `layer`.
    pub fn can_follow(&self, layer: &Layer) -> bool {
        self.layer.id() == layer.id()
            && (self.layer.kind() == layer.kind() || self.source().and(layer.kind().effect()).is_some())
    }

    /// Only another effect or seed starts the picture afresh.
    pub fn follow(&mut self, layer: &Layer, is_shown: bool, cpu: Cpu) {
        let was_shown = std::mem::replace(&mut self.is_shown, is_shown);
        if *layer != self.layer {
            let before = std::mem::replace(&mut self.layer, layer.clone());
            self.moves_exactly &= layer.moves_like(&before) && layer.span.from == before.span.from;
            match &mut self.body {
                Body::Filter(tracks, _) => tracks.follow(layer),
                Body::Effect(source) => {
                    layer.first_difference(&before, source.has_feedback()).inspect(|&tick| source.doubt_after(tick));
                    if (before.kind(), before.seed, before.span.from) == (layer.kind(), layer.seed, layer.span.from) {
                        source.follow(&before, layer);
                    } else {
                        self.restart(cpu);
                    }
                }
            }
        }
        let is_cold = |source: &Source<S>| source.animation.now() < source.tracks.own_ticks().min(HEAD_START);
        if is_shown && !was_shown && self.source().is_some_and(is_cold) {
            self.restart(cpu);
        }
    }

    pub fn restart(&mut self, cpu: Cpu) {
        self.moves_exactly = true;
        match (&mut self.body, self.layer.kind().effect()) {
            (Body::Effect(source), Some(effect)) => source.restart(effect, &self.layer, cpu),
            (Body::Filter(tracks, _), _) => **tracks = tracks.replayed(&self.layer, 0),
            _ => {}
        }
    }

    /// Goes to the latest state before `tick` that is as an export has it.
    pub fn go_towards(&mut self, tick: u64, cpu: Cpu) {
        let (now, is_wanted) = (self.tracks().now(), self.is_present(tick));
        let Body::Effect(source) = &mut self.body else {
            return if now > tick || !self.moves_exactly {
                self.restart(cpu)
            };
        };
        source.forget_pointer();
        let is_on_the_way = now <= tick && (source.is_exact || !is_wanted);
        let has_shortcut = is_wanted && source.checkpoints.before(tick).is_some_and(|(kept, _)| kept > now);
        if is_on_the_way && !has_shortcut {
            if !std::mem::replace(&mut self.moves_exactly, true) {
                source.tracks = source.tracks.replayed(&self.layer, now);
                source.follow(&self.layer, &self.layer);
            }
        } else if is_wanted && source.restore(&self.layer, tick) {
            self.moves_exactly = true;
        } else {
            self.restart(cpu);
        }
    }

    /// Whether it shows, and its time has come and not gone.
    pub fn is_present(&self, tick: u64) -> bool {
        self.is_shown && self.layer.span.ticks().contains(&self.piece_tick(tick))
    }

    /// Where in the piece it is to be at a tick of the renderer's.
    fn piece_tick(&self, tick: u64) -> u64 {
        self.tracks().ear().piece_tick(self.due(tick))
    }

    /// How many ticks it is to have taken.
    pub fn due(&self, tick: u64) -> u64 {
        tick.saturating_sub(self.lag.unwrap_or(0))
    }

    pub fn set_ear(&mut self, ear: &Ear) {
        let (ear, listens) = (
            &Ear { lap: ear.lap.filter(|_| self.lag.is_none()), ..ear.clone() },
            self.layer.listens() || self.layer.code().is_some_and(|code| code.text().contains("phase")),
        );
        self.moves_exactly &= self.tracks().now() == 0;
        for (source, layer) in self.sources() {
            source.set_ear(ear.clone());
            source.follow(layer, layer);
            if listens {
                source.doubt_after(0);
            }
        }
        if let Body::Filter(tracks, _) = &mut self.body {
            tracks.set_ear(ear.clone());
            tracks.follow(&self.layer);
        }
    }

    pub fn source(&self) -> Option<&Source<S>> {
        if let Body::Effect(source) = &self.body { Some(source) } else { None }
    }

    /// Its own, and its lead-in's, with the layer that they play.
    pub fn sources(&mut self) -> impl Iterator<Item = (&mut Source<S>, &Layer)> {
        let own = if let Body::Effect(source) = &mut self.body { Some(&mut **source) } else { None };
        own.into_iter()
            .chain(self.lead_in.as_mut().map(|lead_in| &mut lead_in.source))
            .map(|source| (source, &self.layer))
    }

    pub fn tracks(&self) -> &Tracks {
        match &self.body {
            Body::Effect(source) => &source.tracks,
            Body::Filter(tracks, _) => tracks,
        }
    }

    /// With its fade at a tick of the renderer's.
    pub fn opacity(&self, tick: u64) -> f32 {
        let own = self.tracks().named_values().find(|(param, _)| param.name == OPACITY.name);
        own.map_or(1.0, |(_, value)| value) * self.layer.span.presence(self.piece_tick(tick))
    }

    /// Moves on by one tick. Unless it `matters`, what is costly to simulate is left as it is. Returns whether it
    /// made a checkpoint.
    pub async fn tick(&mut self, matters: bool, plan: Option<&Loop>, budget: &Budget) -> bool {
        let (now, plan, mut has_checkpoint) = (self.tracks().now(), plan.filter(|_| self.lag.is_none()), false);
        let lap_at = |tick: u64| plan.filter(|plan| plan.closes_at == tick).map(Loop::lap);
        match &mut self.body {
            Body::Filter(tracks, _) => {
                lap_at(now).map(|lap| tracks.close_loop(lap));
                tracks.advance();
            }
            Body::Effect(source) => {
                lap_at(now).map(|lap| source.close_loop(lap));
                if !source.tracks.has_started() {
                    source.pass_time();
                } else if matters && self.is_shown {
                    has_checkpoint = source.tick(budget).await;
                } else {
                    source.is_exact &= !source.is_costly();
                    if !source.animation.effect().remembers {
                        source.animation.tick();
                    }
                    source.pass_time();
                }
            }
        }
        if let Some(LeadIn { source, .. }) =
            self.lead_in.as_mut().filter(|_| plan.is_some_and(|plan| now >= plan.lap()))
        {
            lap_at(source.tracks.now()).map(|lap| source.close_loop(lap));
            source.tick(budget).await;
        }
        has_checkpoint
    }

    /// Brings an effect's field up to date, `faded` of the way into its lead-in.
    pub async fn draw(&mut self, faded: f64, cpu: Cpu) {
        let Body::Effect(source) = &mut self.body else { return };
        source.draw().await;
        let Some(LeadIn { source: lead_in, mixed }) = &mut self.lead_in else { return };
        *mixed = None;
        if faded > 0.0 {
            lead_in.draw().await;
            *mixed = source.field().cloned().map(Coded::Field).or(source.coded.clone());
            match (mixed, lead_in.field(), &lead_in.coded) {
                (Some(Coded::Field(field)), Some(earlier), _) => field.cross_fade(earlier, faded),
                (Some(Coded::Colors(image)), _, Some(Coded::Colors(earlier))) => {
                    compose::mix(earlier, image, 1.0 - faded as f32, cpu)
                }
                _ => {}
            }
        }
    }

    pub fn reads_below(&self) -> bool {
        self.source().is_some_and(Source::reads_below)
    }

    /// Whether its next picture builds on its last, and that on what was beneath it.
    pub fn is_chained(&self) -> bool {
        self.reads_below() && self.source().is_some_and(Source::has_feedback)
    }

    /// Shows its code what is beneath it.
    pub fn set_below(&mut self, image: &Image) {
        let below = Arc::new(image.clone());
        self.sources().for_each(|(source, _)| source.below = Some(below.clone()));
    }

    fn mixed(&self) -> Option<&Coded> {
        self.lead_in.as_ref()?.mixed.as_ref()
    }

    /// Its premultiplied pixels as last drawn, if it has colours of its own.
    pub fn colors(&self) -> Option<&[[u8; 4]]> {
        if let Some(Coded::Colors(image)) = self.mixed() { Some(image.pixels()) } else { self.source()?.colors() }
    }

    /// Its field as last drawn, and the colours of that, if it has one.
    pub fn indexed(&self) -> Option<(&Field, Vec<Color>)> {
        match &self.body {
            Body::Filter(_, pass) => pass.indexed().map(|(field, colors)| (field, colors.to_vec())),
            Body::Effect(source) => {
                let field = if let Some(Coded::Field(field)) = self.mixed() { field } else { source.field()? };
                Some((field, source.tracks.table().to_vec()))
            }
        }
    }
}
