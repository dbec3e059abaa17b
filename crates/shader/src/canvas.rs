//! The textures that a program reads and draws to, and the way back to a field.

use std::ops::Range;
use std::sync::Arc;

use effects::{Field, Size};
use scene::code::CodeError;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Deadline, Gpu};

/// Floats as their bits, because GL cannot draw to a float texture.
pub const RESULT_FORMAT: TextureFormat = TextureFormat::R32Uint;
pub const PROBE_SIDE: usize = 16;
const INDICES_PER_TEXEL: usize = 3;

/// A texture of results. One that a checkpoint shares is never drawn to again.
pub type Picture = Arc<wgpu::TextureView>;

pub struct Canvas {
    pub size: Size,
    /// The tick that `current` is for.
    tick: u64,
    source: wgpu::TextureView,
    current: Picture,
    /// After a resize this keeps its old size for a tick, so that feedback carries over.
    previous: Picture,
    probe: wgpu::TextureView,
    /// Never drawn to. It stands in for the probe where that cannot be read.
    blank: wgpu::TextureView,
    packed: wgpu::TextureView,
    readback: wgpu::Buffer,
}

fn texture(gpu: &Gpu, width: usize, height: usize, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: extent(width, height),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}

fn results(gpu: &Gpu, size: Size) -> wgpu::TextureView {
    texture(
        gpu,
        size.width(),
        size.height(),
        RESULT_FORMAT,
        TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
    )
}

fn extent(width: usize, height: usize) -> wgpu::Extent3d {
    wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 }
}

fn layout(bytes_per_row: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes_per_row as u32), rows_per_image: None }
}

fn packed_row_bytes(width: usize) -> usize {
    (width.div_ceil(INDICES_PER_TEXEL) * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn draw(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    inputs: &wgpu::BindGroup,
    target: &wgpu::TextureView,
    rows: Range<usize>,
) -> wgpu::CommandEncoder {
    let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, inputs, &[]);
    pass.set_scissor_rect(0, rows.start as u32, target.texture().width(), rows.len() as u32);
    pass.draw(0..3, 0..1);
    drop(pass);
    encoder
}

impl Canvas {
    /// A canvas for `tick`, which reuses and remembers what it can of `old`.
    pub fn at(gpu: &Gpu, old: Option<Self>, size: Size, tick: u64) -> Result<Self, CodeError> {
        let largest = gpu.device.limits().max_texture_dimension_2d as usize;
        if size.width().max(size.height()) > largest {
            return Err(CodeError::new(format!("this graphics device draws at most {largest} pixels a side")));
        }
        let Some(mut canvas) = old else { return Ok(Self::new(gpu, size, tick)) };
        if std::mem::replace(&mut canvas.tick, tick) != tick {
            std::mem::swap(&mut canvas.current, &mut canvas.previous);
        }
        if canvas.size != size {
            canvas = Self { previous: canvas.previous, ..Self::new(gpu, size, tick) };
        } else if canvas.current.texture().size() != extent(size.width(), size.height())
            || Arc::strong_count(&canvas.current) > 1
        {
            canvas.current = results(gpu, size).into();
        }
        Ok(canvas)
    }

    fn new(gpu: &Gpu, size: Size, tick: u64) -> Self {
        let (width, height) = (size.width(), size.height());
        let (read, drawn) = (
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        );
        Self {
            size,
            tick,
            source: texture(gpu, width, height, TextureFormat::R8Unorm, read),
            current: results(gpu, size).into(),
            previous: results(gpu, size).into(),
            probe: results(gpu, Size::clamped(PROBE_SIDE, PROBE_SIDE)),
            blank: results(gpu, Size::clamped(1, 1)),
            packed: texture(gpu, width.div_ceil(INDICES_PER_TEXEL), height, TextureFormat::Rgba8Unorm, drawn),
            readback: gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: (packed_row_bytes(width) * height) as u64,
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
        }
    }

    pub fn upload(&self, gpu: &Gpu, source: &Field) {
        let texture = self.source.texture();
        gpu.queue.write_texture(texture.as_image_copy(), source.indices(), layout(self.size.width()), texture.size());
    }

    /// What a program would see as `previous` at `tick`, rounded to indices.
    pub async fn memory(&self, gpu: &Gpu, tick: u64, deadline: Deadline) -> Option<Field> {
        let results = if tick == self.tick { &self.previous } else { &self.current };
        let mut field = (results.texture().size() == self.source.texture().size()).then(|| Field::new(self.size))?;
        self.fetch(gpu, results, self.size, Some(&mut field), deadline).await.ok().map(|_| field)
    }

    pub fn last_picture(&self) -> Picture {
        self.current.clone()
    }

    pub fn go_on_from(&mut self, picture: Picture) {
        self.previous = picture;
    }

    /// Makes `memory` the last tick's picture, at any size.
    pub fn remember(&mut self, gpu: &Gpu, memory: &Field) {
        self.previous = results(gpu, memory.size()).into();
        let floats: Vec<_> = memory.indices().iter().map(|&index| f32::from(index) / 255.0).collect();
        let (texture, rows) = (self.previous.texture(), layout(4 * memory.size().width()));
        gpu.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&floats), rows, texture.size());
    }

    /// Starts a program on a few pixels from all over the picture.
    pub fn probe(&self, gpu: &Gpu, pipeline: &wgpu::RenderPipeline, inputs: &wgpu::Buffer) {
        let inputs = self.bind_inputs(gpu, inputs, &self.blank);
        gpu.queue.submit([draw(gpu, pipeline, &inputs, &self.probe, 0..PROBE_SIDE).finish()]);
    }

    /// Starts a program on some rows of the picture.
    pub fn draw(&self, gpu: &Gpu, pipeline: &wgpu::RenderPipeline, inputs: &wgpu::Buffer, rows: Range<usize>) {
        let inputs = self.bind_inputs(gpu, inputs, &self.probe);
        gpu.queue.submit([draw(gpu, pipeline, &inputs, &self.current, rows).finish()]);
    }

    fn bind_inputs(&self, gpu: &Gpu, inputs: &wgpu::Buffer, probe: &wgpu::TextureView) -> wgpu::BindGroup {
        let [source, previous, probe] = [&self.source, &*self.previous, probe].map(wgpu::BindingResource::TextureView);
        bind(gpu, &gpu.inputs_layout, [inputs.as_entire_binding(), source, previous, probe])
    }

    /// Fetches the picture, or without one the probe. Returns whether any pixel ran out of fuel.
    pub async fn read(&self, gpu: &Gpu, picture: Option<&mut Field>, deadline: Deadline) -> Result<bool, CodeError> {
        let probed = Size::clamped(self.size.width().min(PROBE_SIDE), self.size.height().min(PROBE_SIDE));
        let (results, part) = if picture.is_some() { (&*self.current, self.size) } else { (&self.probe, probed) };
        self.fetch(gpu, results, part, picture, deadline).await
    }

    async fn fetch(
        &self,
        gpu: &Gpu,
        results: &wgpu::TextureView,
        part: Size,
        picture: Option<&mut Field>,
        deadline: Deadline,
    ) -> Result<bool, CodeError> {
        let (texels, row_bytes) = (part.width().div_ceil(INDICES_PER_TEXEL), packed_row_bytes(part.width()));
        let inputs = bind(gpu, &gpu.pack.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(results)]);
        let mut encoder = draw(gpu, &gpu.pack, &inputs, &self.packed, 0..part.height());
        let target = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout: layout(row_bytes) };
        encoder.copy_texture_to_buffer(self.packed.texture().as_image_copy(), target, extent(texels, part.height()));
        gpu.queue.submit([encoder.finish()]);

        let used = self.readback.slice(..(row_bytes * part.height()) as u64);
        gpu.wait_for(deadline, |done| used.map_async(wgpu::MapMode::Read, |_| done())).await?;
        let bytes = used.get_mapped_range().map_err(|error| gpu.fail(error))?;
        let rows = || bytes.chunks(row_bytes).map(|row| &row.as_chunks::<4>().0[..texels]);
        for (indices, row) in
            picture.into_iter().flat_map(|picture| picture.indices_mut().chunks_mut(part.width())).zip(rows())
        {
            let (whole, rest) = indices.as_chunks_mut::<INDICES_PER_TEXEL>();
            whole.iter_mut().zip(row).for_each(|(indices, &[a, b, c, _])| *indices = [a, b, c]);
            rest.iter_mut().zip(row[texels - 1]).for_each(|(index, packed)| *index = packed);
        }
        let ran_out = rows().any(|row| row.iter().fold(0, |any, texel| any | texel[3]) > 0);
        drop(bytes);
        self.readback.unmap();
        Ok(ran_out)
    }
}
