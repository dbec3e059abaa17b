use std::sync::OnceLock;
use std::time::Duration;

pub const NO_DRIVER: &str = "live code needs a graphics driver, and no usable one was found. On Debian or Ubuntu, \
    `sudo apt install mesa-vulkan-drivers` installs one that also works without a graphics card";

/// A graphics card on any back end comes before a software driver.
pub async fn adapter() -> Option<wgpu::Adapter> {
    static CHOSEN: OnceLock<wgpu::Backends> = OnceLock::new();
    if let Some(&backends) = CHOSEN.get() {
        return adapter_of(backends).await;
    }
    let mut found = Vec::new();
    for backends in [wgpu::Backends::PRIMARY, wgpu::Backends::GL] {
        if found.iter().all(|(adapter, _)| is_software(adapter)) {
            found.extend(adapter_of(backends).await.map(|adapter| (adapter, backends)));
        }
    }
    let (adapter, backends) = found.into_iter().min_by_key(|(adapter, _)| is_software(adapter))?;
    _ = CHOSEN.set(backends);
    Some(adapter)
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

/// Each device gets an instance of its own. On GL, those of one instance share a lock that panics
/// when slow code holds it for long.
async fn adapter_of(backends: wgpu::Backends) -> Option<wgpu::Adapter> {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    (wanted.backends, wanted.flags) = (wanted.backends & backends, wgpu::InstanceFlags::empty());
    let adapter = wgpu::Instance::new(wanted).request_adapter(&wgpu::RequestAdapterOptions::default()).await;
    adapter.ok().filter(|adapter| !mixes_up_textures(adapter))
}

/// On a GL before 4.2 that offers compute shaders, as NVIDIA's does, wgpu 30 binds every texture to
/// the first slot. `previous` would silently be 0.
fn mixes_up_textures(adapter: &wgpu::Adapter) -> bool {
    let (info, flags) = (adapter.get_info(), adapter.get_downlevel_capabilities().flags);
    let is_old = ["3.", "4.0", "4.1"].iter().any(|version| info.driver_info.starts_with(version));
    info.backend == wgpu::Backend::Gl && is_old && flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

/// Blocks for a moment, which is fine on a desktop, where the stage has a thread to itself.
pub async fn progress(device: &wgpu::Device) {
    _ = device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_millis(50)) });
}

pub async fn pause() {
    std::thread::sleep(Duration::from_micros(500));
}

pub fn spawn<F: Future<Output = ()>>(task: impl FnOnce() -> F + Send + 'static) {
    // As large as a main thread's stack, for the shader compiler's recursion.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || pollster::block_on(task())).expect("the system can start a thread");
}
