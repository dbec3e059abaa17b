//! A program with a device to itself, so that nothing it does can hold up another.

use std::time::Duration;

use effects::Field;
use scene::code::{CodeError, Moment};

use crate::canvas::{Canvas, Picture};
use crate::compile::Compiled;
use crate::gpu::{Deadline, Lease};
use crate::guard::MOST_SOFTWARE_LOOPS;
use crate::program::Program;

/// A picture that feedback can go on from, on the device that drew it.
pub struct Memory {
    device: wgpu::Device,
    picture: Picture,
}

pub struct Rig {
    pub program: Program,
    canvas: Option<Canvas>,
    /// The picture that the program before this one left, for its feedback to go on from.
    inherited: Option<Field>,
    /// A checkpoint's picture, for the same.
    recalled: Option<Picture>,
    pub gpu: Lease,
}

impl Rig {
    /// Has the driver compile the program, and checks that it runs within `patience`.
    pub async fn try_out(
        compiled: Compiled,
        moment: &Moment,
        source: &Field,
        patience: Duration,
    ) -> Result<Self, CodeError> {
        let gpu = Lease::new().await?;
        if gpu.is_llvmpipe && compiled.loops_in_all > MOST_SOFTWARE_LOOPS {
            return Err(compiled.too_many_loops);
        }
        let canvas = Canvas::at(&gpu, None, moment.size, moment.tick)?;
        canvas.upload(&gpu, source);
        let mut program = Program::new(&gpu, compiled);
        program.try_out(&gpu, &canvas, moment, patience).await?;
        // Only loops can make a picture slow enough to be worth drawing here first.
        if patience < Duration::MAX && program.compiled.runaway.is_some() {
            program.draw(&gpu, &canvas, moment, Some(&mut source.clone()), Deadline::after(patience)).await?;
        }
        Ok(Self { program, canvas: None, inherited: None, recalled: None, gpu })
    }

    pub fn is_new(&self) -> bool {
        self.canvas.is_none()
    }

    /// Lets this program's feedback go on from `earlier`'s pictures, which that then gives up.
    pub async fn inherit(&mut self, earlier: &mut Self, tick: u64, deadline: Deadline) {
        if let Some(canvas) = earlier.canvas.take().filter(|_| self.program.compiled.reads_previous) {
            self.inherited = canvas.memory(&earlier.gpu, tick, deadline).await;
        }
    }

    pub fn memory(&self) -> Option<Memory> {
        let picture = self.canvas.as_ref().filter(|_| self.program.compiled.reads_previous)?.last_picture();
        Some(Memory { device: self.gpu.device.clone(), picture })
    }

    /// Forgets its pictures. Returns whether it can go on from `memory` instead.
    pub fn recall(&mut self, memory: Option<&Memory>) -> bool {
        (self.canvas, self.inherited) = (None, None);
        self.recalled = memory.filter(|memory| memory.device == self.gpu.device).map(|memory| memory.picture.clone());
        self.recalled.is_some() == memory.is_some()
    }

    /// A lost device is seldom the code's fault, so the program moves to a new one.
    pub async fn rebuilt(self) -> Result<Self, CodeError> {
        let gpu = Lease::new().await?;
        Ok(Self {
            program: Program::new(&gpu, self.program.compiled),
            canvas: None,
            inherited: None,
            recalled: None,
            gpu,
        })
    }

    pub async fn draw(
        &mut self,
        moment: &Moment,
        source: &Field,
        picture: Option<&mut Field>,
        deadline: Deadline,
    ) -> Result<(), CodeError> {
        let canvas = Canvas::at(&self.gpu, self.canvas.take(), moment.size, moment.tick)?;
        let canvas = self.canvas.insert(canvas);
        self.inherited.take().inspect(|memory| canvas.remember(&self.gpu, memory));
        self.recalled.take().into_iter().for_each(|picture| canvas.go_on_from(picture));
        if self.program.compiled.reads_source {
            canvas.upload(&self.gpu, source);
        }
        self.program.draw(&self.gpu, canvas, moment, picture, deadline).await
    }
}
