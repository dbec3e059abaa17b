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
    excused: Duration,
}

impl Deadline {
    pub fn after(patience: Duration) -> Self {
        Self { started: Instant::now(), patience, excused: Duration::ZERO }
    }

    /// Leaves out time that the work is not to blame for.
    pub fn excuse(&mut self, time: Duration) {
        self.excused += time;
    }

    pub fn error(&self) -> CodeError {
        let seconds = self.patience.as_secs();
        CodeError::new(format!("one picture takes over {seconds} s; do less in each loop, or use a smaller canvas"))
    }

    pub fn check(&self) -> Result<(), CodeError> {
        if self.started.elapsed().saturating_sub(self.excused) > self.patience { Err(self.error()) } else { Ok(()) }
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
    /// For buffers: the most exact format that it can draw to and filter.
    pub float_format: wgpu::TextureFormat,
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
        let required_features = adapter.features()
            & (wgpu::Features::FLOAT32_FILTERABLE | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
        let has_floats = required_features.contains(wgpu::Features::FLOAT32_FILTERABLE)
            && adapter
                .get_texture_format_features(wgpu::TextureFormat::Rgba32Float)
                .allowed_usages
                .contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        let wanted = wgpu::DeviceDescriptor { required_features, required_limits, memory_hints, ..Default::default() };
        let (device, queue) = adapter
            .request_device(&wanted)
            .await
            .map_err(|error| CodeError::new(format!("the graphics device would not start: {error}")))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, _| _ = on_loss.set("the device was lost".into()));

        Ok(Self {
            float_format: if has_floats { wgpu::TextureFormat::Rgba32Float } else { wgpu::TextureFormat::Rgba16Float },
            is_webgpu: adapter.get_info().backend == wgpu::Backend::BrowserWebGpu,
            is_stalled: false.into(),
            device,
            queue,
            fault,
        })
    }

    /// Each value in all the channels of a pixel of its float format.
    pub fn float_texels(&self, values: &[f32]) -> Vec<u8> {
        match self.float_format {
            wgpu::TextureFormat::Rgba32Float => {
                values.iter().flat_map(|value| [value.to_ne_bytes(); 4]).flatten().collect()
            }
            _ => values.iter().flat_map(|&value| [half::f16::from_f32(value).to_ne_bytes(); 4]).flatten().collect(),
        }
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
            deadline.check().inspect_err(|_| self.is_stalled.store(true, Ordering::Relaxed))?;
            system::progress(&self.device).await;
        }
        self.check()
    }

    pub async fn finish_work(&self, deadline: Deadline) -> Result<(), CodeError> {
        self.wait_for(deadline, |done| self.queue.on_submitted_work_done(done)).await
    }

    /// How much of a wait may be no work at all, found by waiting for nothing. A busy browser takes several of its
    /// frames to answer, and seldom as many twice, so this errs on the long side.
    pub async fn lag(&self) -> Result<Duration, CodeError> {
        let started = Instant::now();
        self.queue.submit([]);
        self.finish_work(Deadline::after(Duration::MAX)).await?;
        Ok(2 * started.elapsed())
    }
}
