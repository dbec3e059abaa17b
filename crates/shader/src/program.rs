//! Compiled code on a device, and how its passes are drawn without stalling.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use effects::{Field, Size};
use scene::code::{Channel, CodeError, Coded, Feed, MAX_SLIDERS, Moment};
use web_time::Instant;

use crate::canvas::Canvas;
use crate::compile::Compiled;
use crate::gpu::{Deadline, Gpu};
use crate::pace::Pace;
use crate::painter::{Bindings, Painter, load};
use crate::plan::framed;
use crate::texture::{BYTES, MARK_BYTES, Shape, Shared, Texture};
use crate::uniforms::Uniforms;

const PROBE_SIDE: usize = 16;

pub struct Program {
    pub compiled: Compiled,
    /// For each pass, with its probe. Passes that are alike share one.
    painters: Vec<Arc<(Painter, Shared)>>,
    /// For the smaller levels of a texture, by its format.
    shrinkers: HashMap<wgpu::TextureFormat, Painter>,
    /// Remembered, because half-typed code may have lost a slider that this program still reads.
    sliders: [f32; MAX_SLIDERS],
    pace: Pace,
}

fn copier(gpu: &Gpu, has_loops: bool) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(framed(include_str!("copy.wgsl"), has_loops).into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

impl Program {
    pub fn new(gpu: &Gpu, compiled: Compiled) -> Self {
        let (plan, mut painters) = (&compiled.plan, Vec::<Arc<(Painter, Shared)>>::new());
        let modules: Vec<_> = compiled.modules.iter().map(|(module, _)| load(gpu, module)).collect();
        for pass in &plan.passes {
            let is_float = plan.targets[pass.target].is_float;
            let alike = plan
                .passes
                .iter()
                .zip(&painters)
                .find(|(other, _)| (other.module, plan.targets[other.target].is_float) == (pass.module, is_float));
            painters.push(alike.map(|(_, painter)| painter.clone()).unwrap_or_else(|| {
                let (module, format) = (
                    pass.module.map_or_else(|| copier(gpu, true), |module| modules[module].clone()),
                    if is_float { gpu.float_format } else { BYTES },
                );
                let probe = Texture::new(gpu, Shape { format, ..Shape::bytes(Size::clamped(PROBE_SIDE, PROBE_SIDE)) });
                Arc::new((Painter::new(gpu, &module, format, &pass.inputs), probe))
            }));
        }
        let sliders = std::array::from_fn(|i| plan.sliders.get(i).map_or(0.0, |slider| slider.param.default as f32));
        Self { compiled, painters, shrinkers: HashMap::new(), sliders, pace: Pace::new(usize::MAX, Duration::ZERO) }
    }

    /// Draws each of its smaller levels from the one before.
    fn shrink(&mut self, gpu: &Gpu, texture: &Texture, nothing: &Texture) {
        let Shape { size, format, .. } = texture.shape;
        for (level, pair) in (1..).zip(texture.levels.windows(2)) {
            let painter = self
                .shrinkers
                .entry(format)
                .or_insert_with(|| Painter::new(gpu, &copier(gpu, false), format, &[Channel::from(Feed::Below)]));
            let mut uniforms: Uniforms = bytemuck::Zeroable::zeroed();
            (uniforms.resolution, uniforms.mark) =
                ([size.width(), size.height()].map(|side| (side >> level).max(1) as f32), texture.shape.mark());
            let bindings = Bindings { uniforms, witness: &nothing.whole, probe: &nothing.whole, inputs: &[&pair[0]] };
            painter.draw(gpu, &bindings, &pair[1], None);
        }
    }

    /// Gets the canvas ready for a tick, and returns what its passes have in common.
    fn begin(&mut self, gpu: &Gpu, canvas: &mut Canvas, moment: &Moment, field: &Field) -> Result<Uniforms, CodeError> {
        let plan = &self.compiled.plan;
        for (value, slider) in self.sliders.iter_mut().zip(&plan.sliders) {
            *value = moment.slider(slider.variable()).unwrap_or(*value);
        }
        canvas.begin(gpu, plan, moment)?;
        let mut uniforms = Uniforms::new(moment, self.sliders);
        // Buffers are set up on frame 0, so that must come whenever they are blank.
        if plan.has_feedback() {
            uniforms.frame = (canvas.state.frames - 1) as f32;
        }
        canvas.feed(gpu, plan, moment, field).iter().for_each(|texture| self.shrink(gpu, texture, &canvas.nothing()));
        Ok(uniforms)
    }

    /// Returns a function that starts the pass: on some rows of a texture, or with none on a few pixels from all over.
    fn prepare(
        &self,
        gpu: &Gpu,
        canvas: &mut Canvas,
        number: usize,
        mut uniforms: Uniforms,
    ) -> impl Fn(&Gpu, Option<(&Texture, std::ops::Range<usize>)>) + use<> {
        let (plan, painter) = (&self.compiled.plan, self.painters[number].clone());
        let (pass, nothing) = (&plan.passes[number], canvas.nothing());
        let (shape, witness) = (canvas.shapes[pass.target], canvas.state.witness.clone().unwrap_or(nothing.clone()));
        let sides = |size: Size| [size.width() as f32, size.height() as f32, 1.0, 0.0];
        uniforms.resolution = [shape.size.width() as f32, shape.size.height() as f32];
        (uniforms.mark, uniforms.witness_mark) = (shape.mark(), witness.shape.mark());
        (uniforms.pass_index, uniforms.is_picture) = (number as f32, f32::from(pass.target + 1 == plan.targets.len()));
        uniforms.channel_sizes = pass.channels.map(|feed| canvas.size_of(plan, feed).map_or([0.0; 4], sides));
        let inputs: Vec<_> = pass.inputs.iter().map(|input| canvas.texture(gpu, plan, input)).collect();
        move |gpu, part| {
            let ((painter, probe), inputs) =
                (&*painter, &inputs.iter().map(|texture| &texture.whole).collect::<Vec<_>>());
            let bindings = Bindings { uniforms, witness: &witness.whole, probe: &nothing.whole, inputs };
            match part {
                Some((target, rows)) => {
                    painter.draw(gpu, &Bindings { probe: &probe.whole, ..bindings }, &target.levels[0], Some(rows))
                }
                None => painter.draw(gpu, &bindings, &probe.whole, None),
            }
        }
    }

    /// Finds out on a few pixels whether the driver takes the program, and how slow it is.
    pub async fn try_out(
        &mut self,
        gpu: &Gpu,
        moment: &Moment,
        field: &Field,
        patience: Duration,
    ) -> Result<(), CodeError> {
        let mut canvas = Canvas::default();
        let (mut uniforms, passes) = (self.begin(gpu, &mut canvas, moment, field)?, self.painters.len());
        // Drivers finish compiling at the first draw. With no fuel that is all it waits for, however long it takes.
        let fuel = std::mem::take(&mut uniforms.fuel);
        (0..passes).for_each(|pass| self.prepare(gpu, &mut canvas, pass, uniforms)(gpu, None));
        gpu.finish_work(Deadline::after(Duration::MAX)).await?;

        let (started, deadline) = (Instant::now(), Deadline::after(patience));
        uniforms.fuel = fuel;
        (0..passes).for_each(|pass| self.prepare(gpu, &mut canvas, pass, uniforms)(gpu, None));
        gpu.finish_work(deadline).await?;
        let time = started.elapsed().saturating_sub(gpu.lag().await?);
        // Even a device that did hundreds of such probes at once would not be done in time.
        if time > patience / 8 && moment.size.area() > 64 * PROBE_SIDE * PROBE_SIDE {
            return Err(deadline.error());
        }
        self.pace = Pace::new(PROBE_SIDE * PROBE_SIDE, time);
        Ok(())
    }

    pub async fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &mut Canvas,
        (moment, field): (&Moment, &Field),
        picture: Option<&mut Coded>,
        mut deadline: Deadline,
    ) -> Result<(), CodeError> {
        self.pace.begin_tick();
        let uniforms = self.begin(gpu, canvas, moment, field)?;
        let is_picture_unused = picture.is_none() && !self.compiled.plan.reads(Feed::Previous);
        for number in 0..self.painters.len() - usize::from(is_picture_unused) {
            let pass = &self.compiled.plan.passes[number];
            let (target, has_loops) = (pass.target, pass.module.is_some_and(|module| self.compiled.modules[module].1));
            let (start, texture) = (self.prepare(gpu, canvas, number, uniforms), canvas.free_texture(gpu, target));
            if has_loops {
                start(gpu, None);
            }
            let (width, height, mut top) = (texture.shape.size.width(), texture.shape.size.height(), 0);
            while top < height {
                if self.pace.is_full() {
                    gpu.finish_work(deadline).await?;
                    deadline.excuse(self.learn_pace(gpu).await?);
                }
                deadline.check()?;
                let rows = top..top + self.pace.book(width, height - top);
                top = rows.end;
                start(gpu, Some((&texture, rows)));
            }
            self.shrink(gpu, &texture, &canvas.nothing());
            (canvas.state.targets[target], canvas.state.witness) = (Some(texture.clone()), Some(texture));
        }
        match picture.zip(canvas.state.witness.as_ref()) {
            Some((picture, drawn)) => self.fetch(gpu, drawn, &mut canvas.readback, picture, deadline).await?,
            None if self.pace.queue() => gpu.finish_work(deadline).await?,
            None => return Ok(()),
        }
        self.learn_pace(gpu).await.map(drop)
    }

    /// After a wait. Returns the time that went on lag.
    async fn learn_pace(&mut self, gpu: &Gpu) -> Result<Duration, CodeError> {
        let started = Instant::now();
        // Finding out takes a wait of its own, which is no work either.
        let lag = if self.pace.is_late() { gpu.lag().await? + started.elapsed() } else { Duration::ZERO };
        self.pace.waited(lag);
        Ok(lag)
    }

    async fn fetch(
        &self,
        gpu: &Gpu,
        drawn: &Texture,
        buffer: &mut Option<wgpu::Buffer>,
        picture: &mut Coded,
        deadline: Deadline,
    ) -> Result<(), CodeError> {
        let (Compiled { plan, runaway, .. }, size, mut has_run_out) = (&self.compiled, picture.size(), false);
        let take = |y: usize, row: &[[u8; 4]]| {
            has_run_out |= runaway.is_some() && row.iter().fold(false, |any, pixel| any | (*pixel == MARK_BYTES));
            let start = size.width() * if plan.is_upside_down { size.height() - 1 - y } else { y };
            match picture {
                Coded::Colors(image) => image.pixels_mut()[start..][..row.len()].copy_from_slice(row),
                Coded::Field(field) => to_indices(row, &mut field.indices_mut()[start..]),
            }
        };
        drawn.read(gpu, buffer, deadline, take).await?;
        runaway.clone().filter(|_| has_run_out).map_or(Ok(()), Err)
    }
}

fn to_indices(places: &[[u8; 4]], indices: &mut [u8]) {
    for (index, &bytes) in indices.iter_mut().zip(places) {
        *index = (f32::from_be_bytes(bytes) * 255.0 + 0.5) as u8;
    }
}
