//! A preset playing into a texture. The window never waits for it.

mod engine;
mod frame;
mod pace;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use effects::{Point, TICKS_PER_SECOND};
use egui::{ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};
use scene::{HEAD_START, LayerId, Preset};

use self::engine::{Advance, Engine, Request};
pub use self::engine::{View, to_image};
pub use self::frame::{Frame, LayerFrame};
use self::pace::Pace;
use crate::music::BEATS_A_BAR;
use crate::worker::Worker;

/// The pause in typing after which code is compiled, in seconds.
const TYPING_PAUSE: f64 = 0.2;
/// How often to look for a picture that is late, in seconds.
const LATE_POLL: f64 = 0.009;
/// A restart waits this many seconds for the last picture, and then leaves its engine to finish alone.
const LONGEST_HOLD_UP: f64 = 0.15;
/// In bytes. A picture that needs more is not played without asking.
const USUAL_ALLOWANCE: u64 = 1 << 30;
const SHARP: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

#[derive(Clone, Copy)]
pub struct Playback {
    pub is_paused: bool,
    pub speed: f64,
    pub fps_cap: f64,
}

impl Playback {
    /// Its speed, unless it is paused.
    pub fn pace(&self) -> Option<f64> {
        (!self.is_paused).then_some(self.speed)
    }
}

/// The latest frame, as textures.
#[derive(Default)]
pub struct Textures {
    pub picture: Option<TextureHandle>,
    pub highlight: Option<TextureHandle>,
    /// A layer that has stopped showing keeps its last.
    pub thumbnails: HashMap<LayerId, TextureHandle>,
}

pub struct Live {
    pub playback: Playback,
    pub frame: Option<Frame>,
    pub textures: Textures,
    /// The bytes that it may take, and those that the last view would have taken if that was more.
    pub allowance: u64,
    pub refused: Option<u64>,
    /// Started by a restart, which is also the way back if it ever stops.
    engine: Option<Worker<Request, Frame>>,
    asked_at: f64,
    pace: Pace,
    shown: Option<View>,
    /// With a tune: its time at the last request, and the tick that was asked for.
    in_tune: Option<(f64, u64)>,
    /// Whether the last request was made while paused, and where it is jumping to until its picture comes.
    was_paused: bool,
    seeking: Option<u64>,
    /// What the next request carries.
    restart: Option<u64>,
    seek: Option<u64>,
    steps: u64,
    pointer: Vec<(Point, bool)>,
    pressed_at: Option<Point>,
    /// The latest preset, and when the code that is being typed in it is to be compiled.
    typed: Option<Arc<Preset>>,
    compile_at: Option<f64>,
}

impl Default for Live {
    fn default() -> Self {
        Self {
            playback: Playback { is_paused: false, speed: 1.0, fps_cap: 60.0 },
            frame: None,
            textures: Textures::default(),
            allowance: USUAL_ALLOWANCE,
            refused: None,
            engine: None,
            asked_at: 0.0,
            pace: Pace::default(),
            shown: None,
            in_tune: None,
            restart: Some(HEAD_START),
            was_paused: false,
            seeking: None,
            seek: None,
            steps: 0,
            pointer: Vec::new(),
            pressed_at: None,
            typed: None,
            compile_at: None,
        }
    }
}

fn updated(
    ctx: &Context,
    texture: Option<TextureHandle>,
    image: &Arc<ColorImage>,
    options: TextureOptions,
) -> TextureHandle {
    match texture.filter(|texture| texture.resolution() == image.resolution()) {
        Some(mut texture) => {
            texture.set_partial([0, 0], image.clone(), options);
            texture
        }
        None => ctx.load_texture("picture", image.clone(), options),
    }
}

impl Textures {
    fn follow(&mut self, ctx: &Context, frame: &Frame) {
        self.picture = Some(updated(ctx, self.picture.take(), &frame.image, SHARP));
        self.highlight = frame.highlight.as_ref().map(|image| updated(ctx, self.highlight.take(), image, SHARP));
        self.thumbnails.retain(|&id, _| frame.layer(id).is_some());
        for (id, image) in frame.layers.iter().filter_map(|layer| Some((layer.id, layer.thumbnail.as_ref()?))) {
            let texture = updated(ctx, self.thumbnails.remove(&id), image, TextureOptions::LINEAR);
            self.thumbnails.insert(id, texture);
        }
    }
}

impl View {
    /// With the images on their way to the screen, and the texture there.
    fn memory(&self) -> u64 {
        self.preset.memory(self.size) + 14 * self.size.area() as u64
    }

    fn is_same(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.preset, &other.preset) || self.preset.is_same(&other.preset))
            && (self.size, self.layer, self.highlight) == (other.size, other.layer, other.highlight)
            && (&self.lap, self.scrubs) == (&other.lap, other.scrubs)
            && self.music.as_ref().map(|music| Arc::as_ptr(music).addr())
                == other.music.as_ref().map(|music| Arc::as_ptr(music).addr())
    }
}

fn has_retyped_code(before: &Preset, now: &Preset) -> bool {
    now.layers()
        .iter()
        .any(|layer| before.place_of(layer.id()).is_some_and(|place| before.layers()[place].code() != layer.code()))
}

impl Live {
    pub fn restart(&mut self) {
        // A new engine would have no checkpoints.
        match self.shown.as_ref().is_some_and(|view| view.scrubs)
            && self.engine.as_ref().is_some_and(|engine| !engine.has_stopped())
        {
            true => self.seek(0),
            false => (self.restart, self.seek, self.steps) = (Some(0), None, 0),
        }
    }

    /// Restarts for another preset, far enough in that fire and smoke are already going.
    pub fn open(&mut self) {
        (self.restart, self.seek, self.steps, self.allowance) = (Some(HEAD_START), None, 0, USUAL_ALLOWANCE);
    }

    /// One to play the next preset. It starts at the same place in the bar, so that the beat goes on.
    pub fn successor(&self) -> Self {
        let in_bar = |frame: &Frame| {
            (frame.tick as f64 - HEAD_START as f64).rem_euclid(BEATS_A_BAR * 60.0 / frame.tempo * TICKS_PER_SECOND)
        };
        let restart = HEAD_START + self.frame.as_ref().map_or(0.0, in_bar).round() as u64;
        Self { playback: self.playback, restart: Some(restart), ..Self::default() }
    }

    /// Whether pictures come by themselves.
    pub fn is_running(&self) -> bool {
        !self.playback.is_paused && self.engine.is_some()
    }

    pub fn preset_mut(&mut self) -> Option<&mut Arc<Preset>> {
        self.shown.as_mut().map(|view| &mut view.preset)
    }

    /// What it was last asked to show.
    pub fn view(&self) -> Option<&View> {
        self.shown.as_ref()
    }

    pub fn seek(&mut self, tick: u64) {
        (self.seek, self.steps, self.in_tune) = (Some(tick), 0, self.in_tune.map(|_| (f64::INFINITY, tick)));
    }

    /// The tick of the picture, or of the one that is being jumped to.
    pub fn playhead(&self) -> u64 {
        self.seek.or(self.seeking).or(self.frame.as_ref().map(|frame| frame.tick)).unwrap_or(0)
    }

    /// Returns the tick that a tune must go to.
    pub fn step(&mut self) -> u64 {
        (self.playback.is_paused, self.steps) = (true, self.steps + 1);
        self.in_tune.map_or(0, |(_, tick)| tick) + self.steps
    }

    pub fn point(&mut self, at: Point, is_pressed: bool) {
        if self.playback.is_paused || self.refused.is_some() {
            self.pointer.clear();
        }
        self.pointer.push((at, is_pressed && !self.playback.is_paused));
        self.pressed_at = is_pressed.then_some(at);
    }

    /// Ends a stroke where it is.
    pub fn lift(&mut self) {
        self.pressed_at.into_iter().for_each(|at| self.point(at, false));
    }

    /// Whether the engine has ended through a fault. That is told once.
    pub fn has_just_stopped(&mut self) -> bool {
        self.engine.take_if(|engine| engine.has_stopped()).is_some()
    }

    /// Takes the finished picture, if there is one. Call it at the start of a frame.
    pub fn receive(&mut self, ctx: &Context) -> Option<&Frame> {
        let frame = self.engine.as_mut()?.receive()?;
        self.textures.follow(ctx, &frame);
        self.seeking = None;
        Some(self.frame.insert(frame))
    }

    /// Asks for the next picture, if one is due or anything changed. Call it at the end of a frame. `clock` is the
    /// time in the tune, if one is keeping time.
    pub fn request(&mut self, ctx: &Context, view: View, clock: Option<f64>) {
        let (now, Playback { is_paused, speed, fps_cap }) = (ctx.time(), &self.playback);
        let refused = Some(view.memory()).filter(|&memory| memory > self.allowance);
        if std::mem::replace(&mut self.refused, refused) != refused {
            ctx.request_repaint();
        }
        if refused.is_some() {
            (self.engine, self.frame, self.textures, self.restart) =
                (None, None, Textures::default(), Some(HEAD_START));
            return;
        }
        if self.restart.is_some() {
            self.engine.take_if(|engine| engine.is_busy() && now - self.asked_at > LONGEST_HOLD_UP);
            let mut engine = Engine::default();
            // It wakes nobody: the window comes by for each picture when that is due.
            self.engine.get_or_insert_with(|| {
                Worker::start(Arc::new(|| {}), async move |request| engine.serve(request).await)
            });
        }
        let Some(engine) = &mut self.engine else { return };
        if self.typed.replace(view.preset.clone()).is_some_and(|typed| has_retyped_code(&typed, &view.preset)) {
            self.compile_at = Some(now + TYPING_PAUSE);
        }
        // A number that is dragged never pauses, so it is compiled whenever the last try has ended.
        if ctx.dragged_id().is_some() && !engine.is_busy() && self.frame.as_ref().is_some_and(|frame| frame.is_ready) {
            self.compile_at = self.compile_at.map(|_| now);
        }
        if *is_paused {
            self.pace.stop();
        }
        let (is_late, is_due) = (engine.is_busy(), !is_paused && self.pace.wait(now) == 0.0);
        let is_urgent = self.restart.is_some() || self.compile_at.is_some_and(|at| at <= now);
        let is_unfinished = self.frame.as_ref().is_some_and(|frame| !frame.is_ready);
        let has_changed = !self.shown.as_ref().is_some_and(|shown| shown.is_same(&view))
            || self.steps > 0
            || self.seek.is_some()
            || view.scrubs && *is_paused != self.was_paused
            || is_unfinished
            || *is_paused && self.in_tune.map(|(time, _)| time) != clock;
        if !is_late && (is_due || is_urgent || has_changed && (*is_paused || self.pace.wait(now) > 0.02)) {
            self.compile_at.take_if(|_| is_urgent);
            // The picture is seen one frame after it is asked for.
            let wanted = clock.map(|time| time * TICKS_PER_SECOND + if *is_paused { 0.0 } else { *speed });
            let has_gone_back = |&(time, _): &(f64, u64)| clock < Some(time) || self.restart.is_some();
            let last = self.in_tune.filter(|last| !has_gone_back(last)).map_or(0, |(_, tick)| tick);
            let owed = wanted.map(|wanted| wanted - last as f64);
            let ticks = if is_due {
                self.pace.take(now, *speed, *fps_cap, owed)
            } else {
                owed.map_or(0, |owed| owed.round() as u64)
            };
            let steps = std::mem::take(&mut self.steps);
            self.in_tune = clock.map(|time| (time, last + ticks));
            (self.was_paused, self.seeking) = (*is_paused, self.seek);
            engine.send(Request {
                view: self.shown.insert(view).clone(),
                restart: self.restart.take(),
                seek: self.seek.take(),
                loads_code: self.compile_at.is_none(),
                is_paused: *is_paused,
                advance: self.in_tune.map_or(Advance::By(ticks + steps), |(_, tick)| Advance::To(tick)),
                pointer: std::mem::take(&mut self.pointer),
            });
            self.asked_at = now;
        }

        let next_picture = (!is_paused).then(|| self.pace.wait(now));
        // Whatever is due next, a picture that is still being drawn should not wait long for the screen.
        let pickup =
            engine.is_busy().then_some(if *is_paused || is_late && is_due { LATE_POLL } else { 2.0 * LATE_POLL });
        let wake = if is_late && is_due { pickup } else { next_picture.into_iter().chain(pickup).reduce(f64::min) };
        for wait in wake.into_iter().chain(self.compile_at.map(|at| (at - now).max(LATE_POLL))) {
            ctx.request_repaint_after(Duration::from_secs_f64(wait));
        }
    }
}
