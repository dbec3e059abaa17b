//! Compiled code on a device, and how one picture of it is drawn without stalling.

use std::borrow::Cow;
use std::time::Duration;

use effects::code::{CodeError, MAX_SLIDERS, Moment};
use effects::{Field, Size};
use web_time::Instant;

use crate::canvas::{Canvas, RESULT_FORMAT};
use crate::compile::Compiled;
use crate::gpu::{Gpu, pipeline};

/// Slow code is drawn in strips that take about this long, well short of any driver's watchdog.
const STRIP_TIME: Duration = Duration::from_millis(150);

/// `demolab_Inputs` in the prelude.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Inputs {
    resolution: [f32; 2],
    stride: [f32; 2],
    pointer: [f32; 3],
    time: f32,
    seed: [u32; 4],
    sliders: [f32; MAX_SLIDERS],
}

pub struct Program {
    pub compiled: Compiled,
    pipeline: wgpu::RenderPipeline,
    inputs: wgpu::Buffer,
    /// Remembered, because half-typed code may have lost a slider that this program still reads.
    sliders: [f32; MAX_SLIDERS],
    strip_pixels: usize,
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
            strip_pixels: 1 << 14,
        }
    }

    /// Sets the inputs so that drawing `part` samples the whole canvas.
    fn set_inputs(&mut self, gpu: &Gpu, moment: &Moment, part: Size) {
        let sides = |size: Size| [size.width() as f32, size.height() as f32];
        let (resolution, part) = (sides(moment.size()), sides(part));
        for (value, slider) in self.sliders.iter_mut().zip(&self.compiled.sliders) {
            *value = moment.slider(slider.variable()).unwrap_or(*value);
            *value = if slider.param.is_whole { value.round() } else { *value };
        }
        let stride = [resolution[0] / part[0], resolution[1] / part[1]];
        let inputs = Inputs {
            resolution,
            stride,
            pointer: moment.pointer(),
            time: moment.time(),
            seed: [moment.seed(); 4],
            sliders: self.sliders,
        };
        gpu.queue.write_buffer(&self.inputs, 0, bytemuck::bytes_of(&inputs));
    }

    async fn read(&self, gpu: &Gpu, canvas: &Canvas, part: Size, picture: Option<&mut Field>) -> Result<(), CodeError> {
        let ran_out = canvas.read(gpu, part, picture).await?;
        self.compiled.runaway.clone().filter(|_| ran_out).map_or(Ok(()), Err)
    }

    /// Runs a few pixels from all over the picture. A whole frame of endless loops would take many seconds.
    pub async fn probe(&mut self, gpu: &Gpu, canvas: &Canvas, moment: &mut Moment<'_>) -> Result<(), CodeError> {
        let part = Size::clamped(canvas.size.width().min(18), canvas.size.height().min(10));
        self.set_inputs(gpu, moment, part);
        canvas.draw(gpu, &self.pipeline, &self.inputs, part.width(), 0..part.height());
        self.read(gpu, canvas, part, None).await
    }

    pub async fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &Canvas,
        moment: &mut Moment<'_>,
        picture: Option<&mut Field>,
        patience: Duration,
    ) -> Result<(), CodeError> {
        let (size, has_loops) = (canvas.size, self.compiled.runaway.is_some());
        if has_loops {
            self.probe(gpu, canvas, moment).await?;
        }
        self.set_inputs(gpu, moment, size);
        let (started, mut top) = (Instant::now(), 0);
        let mut picture = Some(picture).filter(|picture| picture.is_some() || has_loops);
        while top < size.height() {
            if started.elapsed() > patience {
                let seconds = patience.as_secs();
                return Err(CodeError::new(format!(
                    "one picture takes over {seconds} s; do less in each loop, or use a smaller canvas"
                )));
            }
            let (strip_started, rows) =
                (Instant::now(), top..(top + self.strip_pixels.div_ceil(size.width())).min(size.height()));
            canvas.draw(gpu, &self.pipeline, &self.inputs, size.width(), rows.clone());
            match picture.take_if(|_| rows.end == size.height()) {
                Some(picture) => self.read(gpu, canvas, size, picture).await?,
                None => gpu.wait_for(|done| gpu.queue.on_submitted_work_done(done)).await?,
            }
            let room = STRIP_TIME.div_duration_f64(strip_started.elapsed());
            let fits = ((rows.len() * size.width()) as f64 * room.min(8.0)) as usize;
            self.strip_pixels = if room > 1.0 { fits.max(self.strip_pixels) } else { fits.max(1) };
            top = rows.end;
        }
        Ok(())
    }
}
