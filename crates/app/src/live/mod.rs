//! A preset playing into a texture. The window never waits for it.

mod engine;
mod pace;

use std::sync::Arc;
use std::sync::mpsc;
use std::time::Duration;

use effects::{Point, Preset};
use egui::{Context, TextureFilter, TextureHandle, TextureOptions};

use self::engine::{Engine, Request};
pub use self::engine::{Frame, Scene};
use self::pace::Pace;
use crate::platform;
use crate::ui::notices;

/// The pause in typing after which code is compiled, in seconds.
const TYPING_PAUSE: f64 = 0.2;
/// A preset opens this far in, if that is quick, so that fire and smoke are already going.
const HEAD_START: u64 = 150;
/// How often to look for a picture that is late, in seconds.
const LATE_POLL: f64 = 0.009;
const SHARP: TextureOptions = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

pub struct Live {
    pub is_paused: bool,
    pub speed: f64,
    pub fps_cap: f64,
    pub frame: Option<Frame>,
    pub texture: Option<TextureHandle>,
    /// Started by a restart, which is also the way back if it ever stops.
    engine: Option<Link>,
    is_busy: bool,
    pace: Pace,
    shown: Option<Scene>,
    /// What the next request carries.
    restarts: bool,
    extra_ticks: u64,
    pointer: Vec<(Point, bool)>,
    /// The latest code, and when it is to be compiled.
    typed: Option<Arc<Preset>>,
    compile_at: Option<f64>,
}

/// The two ways to an engine, which runs until they are dropped.
struct Link {
    requests: async_channel::Sender<Request>,
    frames: mpsc::Receiver<Frame>,
}

impl Link {
    fn start() -> Self {
        let ((requests, inbox), (outbox, frames)) = (async_channel::unbounded::<Request>(), mpsc::channel());
        platform::spawn(async move || {
            let mut engine = None;
            while let Ok(request) = inbox.recv().await {
                _ = outbox.send(engine.get_or_insert_with(|| Engine::new(&request.scene)).serve(request).await);
            }
        });
        Self { requests, frames }
    }
}

impl Default for Live {
    fn default() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            fps_cap: 60.0,
            frame: None,
            texture: None,
            engine: None,
            is_busy: false,
            pace: Pace::default(),
            shown: None,
            restarts: true,
            extra_ticks: HEAD_START,
            pointer: Vec::new(),
            typed: None,
            compile_at: None,
        }
    }
}

impl Live {
    pub fn restart(&mut self) {
        (self.restarts, self.extra_ticks) = (true, 0);
    }

    /// Restarts for another preset.
    pub fn open(&mut self) {
        (self.restarts, self.extra_ticks) = (true, HEAD_START);
    }

    pub fn step(&mut self) {
        (self.is_paused, self.extra_ticks) = (true, self.extra_ticks + 1);
    }

    pub fn point(&mut self, at: Point, is_pressed: bool) {
        if self.is_paused {
            self.pointer.clear();
        }
        self.pointer.push((at, is_pressed && !self.is_paused));
    }

    /// Takes the finished picture, if there is one. Call it at the start of a frame.
    pub fn receive(&mut self, ctx: &Context) -> Option<&Frame> {
        let received = self.engine.as_ref()?.frames.try_recv();
        if matches!(received, Err(mpsc::TryRecvError::Disconnected)) {
            (self.engine, self.is_busy) = (None, false);
            notices::error(
                ctx,
                "The picture stopped, through a fault in demolab. Your work is kept. Restart tries again.",
            );
        }
        let frame = received.ok()?;
        self.is_busy = false;
        match &mut self.texture {
            Some(texture) if texture.resolution() == frame.image.resolution() => {
                texture.set_partial([0, 0], frame.image.clone(), SHARP)
            }
            texture => *texture = Some(ctx.load_texture("picture", frame.image.clone(), SHARP)),
        }
        Some(self.frame.insert(frame))
    }

    /// Asks for the next picture, if one is due or anything changed. Call it at the end of a frame.
    pub fn request(&mut self, ctx: &Context, scene: Scene) {
        if self.restarts {
            self.engine.get_or_insert_with(Link::start);
        }
        let (Some(engine), now) = (&self.engine, ctx.time()) else { return };
        if self.typed.replace(scene.preset.clone()).is_some_and(|typed| typed.code() != scene.preset.code()) {
            self.compile_at = Some(now + TYPING_PAUSE);
        }
        if self.is_paused {
            self.pace.stop();
        }
        let is_late = self.is_busy;
        let is_due = !self.is_paused && self.pace.wait(now) == 0.0;
        let loads_code = self.restarts || self.compile_at.is_some_and(|at| at <= now);
        let has_changed = self.shown.as_ref() != Some(&scene) || self.extra_ticks > 0;
        if !self.is_busy && (is_due || loads_code || has_changed && (self.is_paused || self.pace.wait(now) > 0.02)) {
            self.compile_at.take_if(|_| loads_code);
            let ticks = if is_due { self.pace.take(now, self.speed, self.fps_cap) } else { 0 };
            let request = Request {
                scene: self.shown.insert(scene).clone(),
                restarts: std::mem::take(&mut self.restarts),
                loads_code,
                ticks: ticks + std::mem::take(&mut self.extra_ticks),
                pointer: std::mem::take(&mut self.pointer),
            };
            _ = engine.requests.try_send(request);
            self.is_busy = true;
        }

        let next_picture = (!self.is_paused).then(|| self.pace.wait(now));
        // Whatever is due next, a picture that is still being drawn should not wait long for the screen.
        let pickup =
            self.is_busy.then_some(if self.is_paused || is_late && is_due { LATE_POLL } else { 2.0 * LATE_POLL });
        let wake = if is_late && is_due { pickup } else { next_picture.into_iter().chain(pickup).reduce(f64::min) };
        for wait in wake.into_iter().chain(self.compile_at.map(|at| (at - now).max(LATE_POLL))) {
            ctx.request_repaint_after(Duration::from_secs_f64(wait));
        }
    }
}
