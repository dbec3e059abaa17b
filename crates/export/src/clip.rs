//! The frames of an export.

use std::sync::Arc;
use std::time::Duration;

use effects::ticks;
use scene::code::Stage;
use scene::{Loop, Picture, Renderer};

use crate::{Error, Piece, Settings};

pub struct Clip<S: Stage> {
    settings: Settings,
    renderer: Renderer<S>,
    plan: Option<Loop>,
}

impl<S: Stage> Clip<S> {
    pub fn new(piece: Piece, settings: Settings, new_stage: fn() -> S) -> Result<Self, Error> {
        let (plan, mut renderer) =
            (settings.plan_loop(piece)?, Renderer::new(Arc::new(piece.preset.clone()), settings.size, new_stage));
        renderer.set_music(piece.music());
        if let Some(plan) = &plan {
            renderer = renderer.with_loop(plan.clone());
        }
        renderer.begin_loading();
        Ok(Self { settings, renderer, plan })
    }

    /// The tick that frame `number` shows.
    pub fn tick_of(&self, number: usize) -> u64 {
        ticks(self.plan.as_ref().map_or(self.settings.at, |plan| plan.start) + number as f64 / self.settings.fps)
    }

    fn check(&mut self) -> Result<(), Error> {
        self.renderer.code_error().map_or(Ok(()), |(place, error)| Err(Error::Code(place, error)))
    }

    /// Frame `number`, before it is scaled. Frames must be asked for in order. `pause` is told the tick before each.
    pub async fn frame(
        &mut self,
        number: usize,
        mut pause: impl AsyncFnMut(u64) -> Result<(), Error>,
    ) -> Result<Picture<'_>, Error> {
        while self.renderer.is_loading() {
            pause(0).await?;
            self.renderer.finish_loading(Duration::from_millis(100)).await;
        }
        while self.renderer.now() < self.tick_of(number) {
            self.check()?;
            pause(self.renderer.now()).await?;
            self.renderer.tick().await;
        }
        self.renderer.draw(self.plan.as_ref().map_or(0.0, |plan| plan.faded(number as f64 / self.settings.fps))).await;
        self.check()?;
        Ok(self.renderer.last_picture())
    }
}
