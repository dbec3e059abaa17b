//! A program with a device to itself, so that nothing it does can hold up another.

use std::time::Duration;

use effects::Field;
use scene::code::{CodeError, Coded, Feed, Moment};

use crate::canvas::{Canvas, State};
use crate::compile::Compiled;
use crate::gpu::{Deadline, Lease};
use crate::plan::Plan;
use crate::program::Program;
use crate::texture::{Shape, Texture};

/// The pictures that feedback can go on from, on the device that drew them.
pub struct Memory {
    device: wgpu::Device,
    state: State,
    pub bytes_per_pixel: u64,
}

pub struct Rig {
    program: Program,
    canvas: Canvas,
    pub gpu: Lease,
}

impl Rig {
    /// Has the driver compile the program, and checks that it runs within `patience`.
    pub async fn try_out(
        compiled: Compiled,
        moment: &Moment,
        field: &Field,
        patience: Duration,
    ) -> Result<Self, CodeError> {
        let gpu = Lease::new().await?;
        let mut program = Program::new(&gpu, compiled);
        program.try_out(&gpu, moment, field, patience).await?;
        // Only loops can make a picture slow enough to be worth drawing here first.
        if patience < Duration::MAX && program.compiled.runaway.is_some() {
            let mut picture = Coded::new(moment.size, program.compiled.plan.makes_field);
            program
                .draw(&gpu, &mut Canvas::default(), (moment, field), Some(&mut picture), Deadline::after(patience))
                .await?;
        }
        Ok(Self { program, canvas: Canvas::default(), gpu })
    }

    pub fn plan(&self) -> &Plan {
        &self.program.compiled.plan
    }

    /// Whether it has neither drawn nor been given anything to go on from.
    pub fn is_new(&self) -> bool {
        self.canvas.is_new() && self.canvas.state.targets.is_empty()
    }

    /// Lets this program's feedback go on from the picture of `earlier`, which gives that up. Buffers start afresh.
    pub async fn inherit(&mut self, earlier: &mut Self, tick: u64, deadline: Deadline) {
        let canvas = std::mem::take(&mut earlier.canvas);
        let kind = |plan: &Plan| (plan.makes_field, plan.is_upside_down, plan.targets.len() == 1);
        let is_wanted = self.plan().reads(Feed::Previous) && kind(self.plan()) == kind(earlier.plan());
        let (state, mut bytes) = (canvas.state_for(tick), Vec::new());
        if let [Some(old)] = &state.targets[..]
            && is_wanted
            && old.read(&earlier.gpu, &mut None, deadline, |_, row| bytes.extend(row.as_flattened())).await.is_ok()
        {
            let new = Texture::new(&self.gpu, Shape::bytes(old.shape.size));
            new.write(&self.gpu, &bytes);
            self.canvas = Canvas::after(State { targets: vec![Some(new)], witness: None, frames: state.frames });
        }
    }

    pub fn memory(&self) -> Option<Memory> {
        let (state, area) = (self.canvas.state.clone(), self.canvas.shapes.last()?.size.area() as u64);
        let bytes_per_pixel =
            state.targets.iter().flatten().map(|texture| texture.shape.memory()).sum::<u64>().div_ceil(area);
        self.plan().has_feedback().then(|| Memory { device: self.gpu.device.clone(), state, bytes_per_pixel })
    }

    /// Forgets its pictures. Returns whether it can go on from `memory` instead.
    pub fn recall(&mut self, memory: Option<&Memory>) -> bool {
        let own = memory.filter(|memory| memory.device == self.gpu.device);
        self.canvas = Canvas::after(own.map(|memory| memory.state.clone()).unwrap_or_default());
        own.is_some() == memory.is_some()
    }

    /// A lost device is seldom the code's fault, so the program moves to a new one.
    pub async fn rebuilt(self) -> Result<Self, CodeError> {
        let gpu = Lease::new().await?;
        Ok(Self { program: Program::new(&gpu, self.program.compiled), canvas: Canvas::default(), gpu })
    }

    pub async fn draw(
        &mut self,
        moment: &Moment,
        field: &Field,
        picture: Option<&mut Coded>,
        deadline: Deadline,
    ) -> Result<(), CodeError> {
        self.program.draw(&self.gpu, &mut self.canvas, (moment, field), picture, deadline).await
    }
}
