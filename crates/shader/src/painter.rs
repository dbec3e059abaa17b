//! Draws one module into one texture.

use std::borrow::Cow;
use std::ops::Range;

use naga::back::pipeline_constants::process_overrides;
use naga::back::wgsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use scene::code::{Channel, Filtering};
use wgpu::{BindingResource, BindingType, TextureView};

use crate::gpu::Gpu;
use crate::uniforms::Uniforms;

pub struct Painter {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    samplers: Vec<wgpu::Sampler>,
}

/// What one drawing reads.
pub struct Bindings<'a> {
    pub uniforms: Uniforms,
    pub witness: &'a TextureView,
    pub probe: &'a TextureView,
    pub inputs: &'a [&'a TextureView],
}

/// WebGPU refuses derivatives after a branch, such as the fuel's `break`, unless the text allows them.
fn lenient_text(module: &naga::Module) -> Option<String> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).ok()?;
    let (module, info) = process_overrides(module, &info, None, &Default::default()).ok()?;
    let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).ok()?;
    Some(format!("diagnostic(off, derivative_uniformity);\n{text}"))
}

pub fn load(gpu: &Gpu, module: &naga::Module) -> wgpu::ShaderModule {
    let source = match gpu.is_webgpu.then(|| lenient_text(module)).flatten() {
        Some(text) => wgpu::ShaderSource::Wgsl(text.into()),
        None => wgpu::ShaderSource::Naga(Cow::Owned(module.clone())),
    };
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn layout(gpu: &Gpu, kinds: impl IntoIterator<Item = BindingType>) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn sampler(gpu: &Gpu, &Channel { filtering, repeats, .. }: &Channel) -> wgpu::Sampler {
    let edges = if repeats { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
    let filter = if filtering == Filtering::Nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
    let has_levels = filtering == Filtering::Mipmap;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if has_levels { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        lod_max_clamp: if has_levels { 32.0 } else { 0.0 },
        ..Default::default()
    })
}

impl Painter {
    pub fn new(gpu: &Gpu, module: &wgpu::ShaderModule, format: wgpu::TextureFormat, inputs: &[Channel]) -> Self {
        let (sample_type, view_dimension) =
            (wgpu::TextureSampleType::Float { filterable: true }, wgpu::TextureViewDimension::D2);
        let texture = BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let buffer = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let own = inputs.iter().flat_map(|_| [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let bind_group_layouts = &[Some(&layout(gpu, [buffer, texture, texture])), Some(&layout(gpu, own))];
        let layout = gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let (size, usage) = (size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let uniforms =
            gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        Self { pipeline, uniforms, samplers: inputs.iter().map(|input| sampler(gpu, input)).collect() }
    }

    fn bind<'a>(
        &self,
        gpu: &Gpu,
        group: u32,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &self.pipeline.get_bind_group_layout(group);
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Starts on some rows of the target, or with none on all of it.
    pub fn draw(&self, gpu: &Gpu, bindings: &Bindings, view: &TextureView, rows: Option<Range<usize>>) {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&bindings.uniforms));
        let [witness, probe] = [bindings.witness, bindings.probe].map(BindingResource::TextureView);
        let inputs = bindings.inputs.iter().zip(&self.samplers);
        let inputs =
            inputs.flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind(gpu, 0, [self.uniforms.as_entire_binding(), witness, probe]), &[]);
        pass.set_bind_group(1, &self.bind(gpu, 1, inputs), &[]);
        rows.inspect(|rows| pass.set_scissor_rect(0, rows.start as u32, view.texture().width(), rows.len() as u32));
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
