//! Compiled code on a device, and how one picture of it is drawn without stalling.

use std::borrow::Cow;
use std::time::Duration;

use effects::Field;
use naga::back::pipeline_constants::process_overrides;
use naga::back::wgsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use scene::code::{CodeError, MAX_SLIDERS, Moment};
use web_time::Instant;

use crate::canvas::{Canvas, PROBE_SIDE, RESULT_FORMAT};
use crate::compile::Compiled;
use crate::gpu::{Deadline, Gpu, pipeline};
use crate::guard::FUEL;

/// Slow code is drawn in strips that take about this long, well short of any driver's watchdog.
const STRIP_TIME: Duration = Duration::from_millis(400);
/// The most pixels in a first strip, and the fewest in any later one unless the probe was slow.
const FIRST_STRIP_PIXELS: usize = 1 << 14;
/// In a browser a wait costs a whole frame, so this many ticks of feedback may go ahead without one.
const MOST_QUEUED: u32 = 3;

/// `demolab_Inputs` in the prelude.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Inputs {
    resolution: [f32; 2],
    seed: u32,
    fuel: i32,
    pointer: [f32; 3],
    time: f32,
    levels: [f32; 8],
    spectrum: [f32; effects::SPECTRUM_BANDS],
    sliders: [f32; MAX_SLIDERS],
}

pub struct Program {
    pub compiled: Compiled,
    pipeline: wgpu::RenderPipeline,
    inputs: wgpu::Buffer,
    /// Remembered, because half-typed code may have lost a slider that this program still reads.
    sliders: [f32; MAX_SLIDERS],
    strip_pixels: usize,
    smallest_strip: usize,
    /// Pictures that were started but not waited for.
    queued: u32,
}

/// WebGPU refuses derivatives after a branch, such as the fuel's `break`, unless the text allows them.
fn lenient_text(module: &naga::Module) -> Option<String> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).ok()?;
    let (module, info) = process_overrides(module, &info, None, &Default::default()).ok()?;
    let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).ok()?;
    Some(format!("diagnostic(off, derivative_uniformity);\n{text}"))
}

impl Program {
    pub fn new(gpu: &Gpu, compiled: Compiled) -> Self {
        let sliders =
            std::array::from_fn(|i| compiled.sliders.get(i).map_or(0.0, |slider| slider.param.default as f32));
        let source = match gpu.is_webgpu.then(|| lenient_text(&compiled.module)).flatten() {
            Some(text) => wgpu::ShaderSource::Wgsl(text.into()),
            None => wgpu::ShaderSource::Naga(Cow::Owned(compiled.module.clone())),
        };
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&gpu.inputs_layout)],
            ..Default::default()
        });
        let inputs = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Inputs>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            compiled,
            pipeline: pipeline(&gpu.device, Some(&layout), &module, RESULT_FORMAT),
            inputs,
            sliders,
            strip_pixels: FIRST_STRIP_PIXELS,
            smallest_strip: FIRST_STRIP_PIXELS,
            queued: 0,
        }
    }

    fn set_inputs(&mut self, gpu: &Gpu, canvas: &Canvas, moment: &Moment, fuel: i32) {
        for (value, slider) in self.sliders.iter_mut().zip(&self.compiled.sliders) {
            *value = moment.slider(slider.variable()).unwrap_or(*value);
        }
        let inputs = Inputs {
            resolution: [canvas.size.width() as f32, canvas.size.height() as f32],
            seed: moment.seed,
            fuel,
            pointer: moment.pointer,
            time: moment.time(),
            levels: std::array::from_fn(|i| moment.signals.levels.get(i).copied().unwrap_or(0.0)),
            spectrum: moment.signals.spectrum,
            sliders: self.sliders,
        };
        gpu.queue.write_buffer(&self.inputs, 0, bytemuck::bytes_of(&inputs));
    }

    async fn read(
        &self,
        gpu: &Gpu,
        canvas: &Canvas,
        picture: Option<&mut Field>,
        deadline: Deadline,
    ) -> Result<(), CodeError> {
        let ran_out = canvas.read(gpu, picture, deadline).await?;
        self.compiled.runaway.clone().filter(|_| ran_out).map_or(Ok(()), Err)
    }

    /// Finds out on a few pixels whether the driver takes the program, whether its loops end, and how slow it is.
    pub async fn try_out(
        &mut self,
        gpu: &Gpu,
        canvas: &Canvas,
        moment: &Moment,
        patience: Duration,
    ) -> Result<(), CodeError> {
        // Drivers finish compiling at the first draw. With no fuel that is all it waits for, however long it takes.
        self.set_inputs(gpu, canvas, moment, 0);
        canvas.probe(gpu, &self.pipeline, &self.inputs);
        canvas.read(gpu, None, Deadline::after(Duration::MAX)).await?;

        let (started, deadline) = (Instant::now(), Deadline::after(patience));
        self.set_inputs(gpu, canvas, moment, FUEL);
        canvas.probe(gpu, &self.pipeline, &self.inputs);
        self.read(gpu, canvas, None, deadline).await?;
        // Even a device that did hundreds of such probes at once would not be done in time.
        if started.elapsed() > patience / 8 && canvas.size.area() > 64 * PROBE_SIDE * PROBE_SIDE {
            return Err(deadline.error());
        }
        let fits = (PROBE_SIDE * PROBE_SIDE) as f64 * STRIP_TIME.div_duration_f64(started.elapsed());
        self.smallest_strip = (fits as usize).clamp(1, FIRST_STRIP_PIXELS);
        self.strip_pixels = self.smallest_strip;
        Ok(())
    }

    pub async fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &Canvas,
        moment: &Moment,
        mut picture: Option<&mut Field>,
        deadline: Deadline,
    ) -> Result<(), CodeError> {
        self.set_inputs(gpu, canvas, moment, FUEL);
        if self.compiled.runaway.is_some() {
            canvas.probe(gpu, &self.pipeline, &self.inputs);
        }
        let (width, height, mut top) = (canvas.size.width(), canvas.size.height(), 0);
        while top < height {
            if deadline.has_passed() {
                return Err(deadline.error());
            }
            let (strip_started, rows) = (Instant::now(), top..(top + self.strip_pixels.div_ceil(width)).min(height));
            canvas.draw(gpu, &self.pipeline, &self.inputs, rows.clone());
            match picture.take_if(|_| rows.end == height) {
                Some(picture) => self.read(gpu, canvas, Some(picture), deadline).await?,
                None if rows.len() == height && self.queued < MOST_QUEUED => {
                    self.queued += 1;
                    break;
                }
                None => gpu.finish_work(deadline).await?,
            }
            let room = STRIP_TIME.div_duration_f64(strip_started.elapsed() / (std::mem::take(&mut self.queued) + 1));
            let fits = ((rows.len() * width) as f64 * room.min(16.0)) as usize;
            self.strip_pixels = fits.max(if room > 1.0 { self.strip_pixels } else { self.smallest_strip });
            top = rows.end;
        }
        Ok(())
    }
}
