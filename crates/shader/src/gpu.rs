//! The graphics device, and waiting for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use scene::code::CodeError;
use web_time::Instant;

use crate::system;

/// Opening a device takes longer than compiling most code, so a few are kept for the next program.
static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());
const MOST_IDLE: usize = 2;

/// How long a piece of work may take.
#[derive(Clone, Copy)]
pub struct Deadline {
    started: Instant,
    patience: Duration,
}

impl Deadline {
    pub fn after(patience: Duration) -> Self {
        Self { started: Instant::now(), patience }
    }

    pub fn error(&self) -> CodeError {
        let seconds = self.patience.as_secs();
        CodeError::new(format!("one picture takes over {seconds} s; do less in each loop, or use a smaller canvas"))
    }

    pub fn has_passed(&self) -> bool {
        self.started.elapsed() > self.patience
    }
}

/// A device for one program. Dropping it gives the device back.
pub struct Lease(Option<Gpu>);

impl Lease {
    pub async fn new() -> Result<Self, CodeError> {
        let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Ok(Self(Some(if let Some(gpu) = idle.filter(|gpu| !gpu.is_broken()) { gpu } else { Gpu::open().await? })))
    }
}

impl std::ops::Deref for Lease {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.0.as_ref().expect("only dropping takes it")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        match self.0.take() {
            Some(gpu) if idle.len() < MOST_IDLE && !gpu.is_broken() && !gpu.is_stalled() => idle.push(gpu),
            // Closing a device waits for its work to end.
            Some(gpu) if gpu.is_stalled() => system::spawn(async move || drop(gpu)),
            _ => {}
        }
    }
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub inputs_layout: wgpu::BindGroupLayout,
    pub pack: wgpu::RenderPipeline,
    pub is_llvmpipe: bool,
    pub is_webgpu: bool,
    /// Whether it was given up on with work still to do.
    is_stalled: AtomicBool,
    /// The first thing that went wrong. After that the device is not used again.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    async fn open() -> Result<Self, CodeError> {
        let adapter = system::adapter().await.ok_or_else(|| CodeError::new(system::NO_DRIVER))?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let wanted = wgpu::DeviceDescriptor { required_limits, memory_hints, ..Default::default() };
        let (device, queue) = adapter
            .request_device(&wanted)
            .await
            .map_err(|error| CodeError::new(format!("the graphics device would not start: {error}")))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, _| _ = on_loss.set("the device was lost".into()));

        let pack = device.create_shader_module(wgpu::include_wgsl!("pack.wgsl"));
        let pack = pipeline(&device, None, &pack, wgpu::TextureFormat::Rgba8Unorm);
        Ok(Self {
            inputs_layout: inputs_layout(&device),
            pack,
            is_llvmpipe: adapter.get_info().name.contains("llvmpipe"),
            is_webgpu: adapter.get_info().backend == wgpu::Backend::BrowserWebGpu,
            is_stalled: false.into(),
            device,
            queue,
            fault,
        })
    }

    pub fn is_broken(&self) -> bool {
        self.fault.get().is_some()
    }

    fn is_stalled(&self) -> bool {
        self.is_stalled.load(Ordering::Relaxed)
    }

    /// Gives up on the device, and says why.
    pub fn fail(&self, cause: impl ToString) -> CodeError {
        let cause = self.fault.get_or_init(|| cause.to_string()).split_whitespace().collect::<Vec<_>>().join(" ");
        CodeError::new(format!("the graphics driver failed: {cause:.400}"))
    }

    fn check(&self) -> Result<(), CodeError> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.fail(fault)))
    }

    /// Waits until the callback that is handed to `ask` has been called.
    pub async fn wait_for(
        &self,
        deadline: Deadline,
        ask: impl FnOnce(Box<dyn FnOnce() + Send>),
    ) -> Result<(), CodeError> {
        let is_done = Arc::new(AtomicBool::new(false));
        let done = is_done.clone();
        ask(Box::new(move || done.store(true, Ordering::Release)));
        while !is_done.load(Ordering::Acquire) {
            self.check()?;
            if deadline.has_passed() {
                self.is_stalled.store(true, Ordering::Relaxed);
                return Err(deadline.error());
            }
            system::progress(&self.device).await;
        }
        self.check()
    }

    pub async fn finish_work(&self, deadline: Deadline) -> Result<(), CodeError> {
        self.wait_for(deadline, |done| self.queue.on_submitted_work_done(done)).await
    }
}

fn inputs_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = |sample_type| wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let kinds = [
        wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        texture(wgpu::TextureSampleType::Float { filterable: false }),
        texture(wgpu::TextureSampleType::Uint),
        texture(wgpu::TextureSampleType::Uint),
    ];
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// A pipeline for a module whose one vertex shader covers the target.
pub fn pipeline(
    device: &wgpu::Device,
    layout: Option<&wgpu::PipelineLayout>,
    module: &wgpu::ShaderModule,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let compilation_options = wgpu::PipelineCompilationOptions::default();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}
