use std::time::Duration;

use async_channel::{Receiver, TryRecvError};
use async_lock::Semaphore;
use effects::Field;
use scene::code::{CodeError, Coded, Feed, Moment, Stage};
use web_time::Instant;

use crate::compile::compile;
use crate::gpu::Deadline;
use crate::rig::{Memory, Rig};
use crate::system;

/// How long one picture may take while someone is watching.
pub const PATIENCE: Duration = Duration::from_secs(4);
/// How long a driver may take over new code, whether or not someone is watching.
const LONGEST_TRIAL: Duration = Duration::from_secs(60);
/// A driver cannot be stopped while it compiles, so code that was given up on goes on to its end.
/// This keeps a run of slow edits from taking the whole machine.
static TRIALS: Semaphore = Semaphore::new(4);

/// Runs live code. New code is compiled and tried on the side, while the old goes on.
pub struct Shader {
    patience: Duration,
    /// The running program last, and before it the one to fall back on.
    rigs: Vec<Rig>,
    trial: Option<(Receiver<Result<Rig, CodeError>>, Instant)>,
}

impl Shader {
    /// For exports, where a picture may take as long as it needs.
    pub fn patient() -> Self {
        Self { patience: Duration::MAX, rigs: Vec::new(), trial: None }
    }

    /// Gives up on code that takes longer than [`PATIENCE`] for one picture.
    pub fn live() -> Self {
        Self { patience: PATIENCE, ..Self::patient() }
    }
}

impl Stage for Shader {
    type Memory = Memory;

    fn begin_load(&mut self, code: &str, moment: &Moment, source: &Field) -> Result<(), CodeError> {
        self.trial = None;
        let (compiled, moment, source, patience) = (compile(code)?, moment.clone(), source.clone(), self.patience);
        // That frees a device for the trial.
        self.rigs.drain(..self.rigs.len().saturating_sub(1));
        let (sender, receiver) = async_channel::bounded(1);
        self.trial = Some((receiver, Instant::now()));
        system::spawn(async move || {
            let _turn = TRIALS.acquire().await;
            if !sender.is_closed() {
                _ = sender.try_send(Rig::try_out(compiled, &moment, &source, patience).await);
            }
        });
        Ok(())
    }

    fn is_loading(&self) -> bool {
        self.trial.is_some()
    }

    async fn finish_load(&mut self, wait: Duration) -> Result<(), CodeError> {
        let started = Instant::now();
        let tried = loop {
            let Some((receiver, since)) = &self.trial else { return Ok(()) };
            match receiver.try_recv() {
                Ok(tried) => break tried,
                Err(TryRecvError::Closed) => break Err(CodeError::new("the shader compiler failed on this code")),
                Err(_) if since.elapsed() > LONGEST_TRIAL => {
                    break Err(CodeError::new("the graphics driver takes over a minute to compile this code"));
                }
                Err(_) if started.elapsed() < wait => system::pause().await,
                Err(_) => return Ok(()),
            }
        };
        self.trial = None;
        tried.map(|rig| self.rigs.push(rig))
    }

    fn unload(&mut self) {
        (self.rigs, self.trial) = (Vec::new(), None);
    }

    fn has_program(&self) -> bool {
        !self.rigs.is_empty()
    }

    fn has_feedback(&self) -> bool {
        self.rigs.last().is_some_and(|rig| rig.plan().has_feedback())
    }

    fn reads_below(&self) -> bool {
        self.rigs.last().is_some_and(|rig| rig.plan().reads(Feed::Below))
    }

    fn makes_field(&self) -> bool {
        self.rigs.last().is_none_or(|rig| rig.plan().makes_field)
    }

    fn bytes_per_pixel(memory: &Memory) -> u64 {
        memory.bytes_per_pixel
    }

    fn memory(&self) -> Option<Memory> {
        self.rigs.last()?.memory()
    }

    fn recall(&mut self, memory: Option<&Memory>) -> bool {
        let Some((running, earlier)) = self.rigs.split_last_mut() else { return memory.is_none() };
        earlier.iter_mut().for_each(|rig| _ = rig.recall(None));
        running.recall(memory)
    }

    async fn run(&mut self, moment: &Moment, source: &Field, mut picture: Option<&mut Coded>) -> Result<(), CodeError> {
        let (Some(mut rig), deadline) = (self.rigs.pop(), Deadline::after(self.patience)) else { return Ok(()) };
        if let Some(earlier) = self.rigs.last_mut().filter(|_| rig.is_new()) {
            rig.inherit(earlier, moment.tick, deadline).await;
        }
        let mut result = rig.draw(moment, source, picture.as_deref_mut(), deadline).await;
        if result.is_err() && rig.gpu.is_broken() {
            rig = rig.rebuilt().await?;
            result = rig.draw(moment, source, picture, Deadline::after(self.patience)).await;
        }
        result.map(|()| self.rigs.push(rig))
    }
}

#[cfg(test)]
mod tests {
    use effects::Size;
    use pollster::block_on;

    use super::*;

    #[test]
    #[ignore = "needs a graphics driver"]
    fn a_lost_device_is_rebuilt() {
        let moment = Moment {
            tick: 0,
            size: Size::clamped(4, 2),
            seed: 1,
            pointer: None,
            mouse: Default::default(),
            phase: 0.0,
            palette: effects::Effect::BLANK.palette().table(),
            artwork: None,
            below: None,
            signals: Default::default(),
            sliders: Vec::new(),
        };
        let (mut shader, source) = (Shader::patient(), Field::new(moment.size));
        shader.begin_load("fn pixel(p: vec2f) -> f32 { return 0.2; }", &moment, &source).unwrap();
        block_on(shader.finish_load(Duration::MAX)).unwrap();
        for _ in 0..2 {
            let mut picture = Coded::Field(source.clone());
            shader.rigs[0].gpu.device.destroy();
            block_on(shader.run(&moment, &source, Some(&mut picture))).unwrap();
            assert!(matches!(picture, Coded::Field(field) if field.indices() == [51; 8]));
        }
    }
}
