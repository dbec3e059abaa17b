//! The graphics device, and waiting for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use effects::code::CodeError;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub inputs_layout: wgpu::BindGroupLayout,
    pub pack: wgpu::RenderPipeline,
    pub is_llvmpipe: bool,
    /// The first thing that went wrong. After that the device is not used again.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub async fn open() -> Result<Self, CodeError> {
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
            device,
            queue,
            fault,
        })
    }

    pub fn is_broken(&self) -> bool {
        self.fault.get().is_some()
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
    pub async fn wait_for(&self, ask: impl FnOnce(Box<dyn FnOnce() + Send>)) -> Result<(), CodeError> {
        let is_done = Arc::new(AtomicBool::new(false));
        let done = is_done.clone();
        ask(Box::new(move || done.store(true, Ordering::Release)));
        while !is_done.load(Ordering::Acquire) {
            self.check()?;
            system::progress(&self.device).await;
        }
        self.check()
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

#[cfg(not(target_arch = "wasm32"))]
mod system {
    pub const NO_DRIVER: &str = "live code needs a graphics driver, and no usable one was found. On Debian or Ubuntu, \
        `sudo apt install mesa-vulkan-drivers` installs one that also works without a graphics card";

    /// Each device gets an instance of its own. On GL, those of one instance share a lock that panics
    /// when slow code holds it for long.
    pub async fn adapter() -> Option<wgpu::Adapter> {
        for backends in [wgpu::Backends::PRIMARY, wgpu::Backends::GL] {
            let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            (wanted.backends, wanted.flags) = (wanted.backends & backends, wgpu::InstanceFlags::empty());
            if let Ok(adapter) =
                wgpu::Instance::new(wanted).request_adapter(&wgpu::RequestAdapterOptions::default()).await
                && !mixes_up_textures(&adapter)
            {
                return Some(adapter);
            }
        }
        None
    }

    /// On a GL before 4.2 that offers compute shaders, as NVIDIA's does, wgpu 30 binds every texture to
    /// the first slot. `previous` would silently be 0.
    fn mixes_up_textures(adapter: &wgpu::Adapter) -> bool {
        let (info, flags) = (adapter.get_info(), adapter.get_downlevel_capabilities().flags);
        let is_old = ["3.", "4.0", "4.1"].iter().any(|version| info.driver_info.starts_with(version));
        info.backend == wgpu::Backend::Gl && is_old && flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    }

    /// Blocks, which is fine on a desktop, where the stage has a thread to itself.
    pub async fn progress(device: &wgpu::Device) {
        _ = device.poll(wgpu::PollType::wait_indefinitely());
    }
}

#[cfg(target_arch = "wasm32")]
mod system {
    use wasm_bindgen_futures::JsFuture;
    use wasm_bindgen_futures::js_sys::Promise;

    pub const NO_DRIVER: &str = "live code needs WebGPU or WebGL 2, and this browser offers neither";

    pub async fn adapter() -> Option<wgpu::Adapter> {
        let wanted = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::util::new_instance_with_webgpu_detection(wanted).await;
        // WebGL gives a context only to a canvas.
        let canvas = wgpu::SurfaceTarget::OffscreenCanvas(web_sys::OffscreenCanvas::new(1, 1).ok()?);
        let surface = instance.create_surface(canvas).ok()?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        instance.request_adapter(&options).await.ok()
    }

    pub async fn progress(device: &wgpu::Device) {
        let timer = Promise::new(&mut |resolve, _| {
            _ = web_sys::window().map(|window| window.set_timeout_with_callback(&resolve))
        });
        _ = JsFuture::from(timer).await;
        _ = device.poll(wgpu::PollType::Poll);
    }
}
