//! Compiled code on a device, and how one picture of it is drawn without stalling.

use std::borrow::Cow;
use std::time::Duration;

use effects::Field;
use effects::code::{CodeError, MAX_SLIDERS, Moment};
use web_time::Instant;

use crate::canvas::{Canvas, RESULT_FORMAT};
use crate::compile::Compiled;
use crate::gpu::{Gpu, pipeline};

/// Slow code is drawn in strips that take about this long, well short of any driver's watchdog.
const STRIP_TIME: Duration = Duration::from_millis(400);
const SMALLEST_STRIP_PIXELS: usize = 1 << 14;
/// In a browser a wait costs a whole frame, so this many ticks of feedback may go ahead without one.
const MOST_QUEUED: u32 = 3;

/// `demolab_Inputs` in the prelude.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Inputs {
    resolution: [f32; 2],
    seed: [u32; 2],
    pointer: [f32; 3],
    time: f32,
    sliders: [f32; MAX_SLIDERS],
}

pub struct Program {
    pub compiled: Compiled,
    pipeline: wgpu::RenderPipeline,
    inputs: wgpu::Buffer,
    /// Remembered, because half-typed code may have lost a slider that this program still reads.
    sliders: [f32; MAX_SLIDERS],
    strip_pixels: usize,
    /// Pictures that were started but not waited for.
    queued: u32,
}

impl Program {
    pub fn new(gpu: &Gpu, compiled: Compiled) -> Self {
        let sliders =
            std::array::from_fn(|i| compiled.sliders.get(i).map_or(0.0, |slider| slider.param.default as f32));
        let source = wgpu::ShaderSource::Naga(Cow::Owned(compiled.module.clone()));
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
            strip_pixels: SMALLEST_STRIP_PIXELS,
            queued: 0,
        }
    }

    /// Sets the inputs, and starts the probe if there are loops to look out for.
    fn begin(&mut self, gpu: &Gpu, canvas: &Canvas, moment: &Moment) {
        for (value, slider) in self.sliders.iter_mut().zip(&self.compiled.sliders) {
            *value = moment.slider(slider.variable()).unwrap_or(*value);
            *value = if slider.param.is_whole { value.round() } else { *value };
        }
        let inputs = Inputs {
            resolution: [canvas.size.width() as f32, canvas.size.height() as f32],
            seed: [moment.seed(); 2],
            pointer: moment.pointer(),
            time: moment.time(),
            sliders: self.sliders,
        };
        gpu.queue.write_buffer(&self.inputs, 0, bytemuck::bytes_of(&inputs));
        if self.compiled.runaway.is_some() {
            canvas.probe(gpu, &self.pipeline, &self.inputs);
        }
    }

    async fn read(&self, gpu: &Gpu, canvas: &Canvas, picture: Option<&mut Field>) -> Result<(), CodeError> {
        let ran_out = canvas.read(gpu, picture).await?;
        self.compiled.runaway.clone().filter(|_| ran_out).map_or(Ok(()), Err)
    }

    /// Finds out whether the driver takes the program and its loops end, without touching the picture.
    pub async fn try_out(&mut self, gpu: &Gpu, canvas: &Canvas, moment: &Moment<'_>) -> Result<(), CodeError> {
        self.begin(gpu, canvas, moment);
        self.read(gpu, canvas, None).await
    }

    pub async fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &Canvas,
        moment: &Moment<'_>,
        mut picture: Option<&mut Field>,
        patience: Duration,
    ) -> Result<(), CodeError> {
        self.begin(gpu, canvas, moment);
        let (started, width, height, mut top) = (Instant::now(), canvas.size.width(), canvas.size.height(), 0);
        while top < height {
            if started.elapsed() > patience {
                let problem = format!(
                    "one picture takes over {} s; do less in each loop, or use a smaller canvas",
                    patience.as_secs()
                );
                return Err(CodeError::new(problem));
            }
            let (strip_started, rows) = (Instant::now(), top..(top + self.strip_pixels.div_ceil(width)).min(height));
            canvas.draw(gpu, &self.pipeline, &self.inputs, rows.clone());
            match picture.take_if(|_| rows.end == height) {
                Some(picture) => self.read(gpu, canvas, Some(picture)).await?,
                None if rows.len() == height && self.queued < MOST_QUEUED => {
                    self.queued += 1;
                    break;
                }
                None => gpu.wait_for(|done| gpu.queue.on_submitted_work_done(done)).await?,
            }
            let room = STRIP_TIME.div_duration_f64(strip_started.elapsed() / (std::mem::take(&mut self.queued) + 1));
            let fits = ((rows.len() * width) as f64 * room.min(16.0)) as usize;
            self.strip_pixels = fits.max(if room > 1.0 { self.strip_pixels } else { SMALLEST_STRIP_PIXELS });
            top = rows.end;
        }
        Ok(())
    }
}
