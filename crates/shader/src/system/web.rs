use wasm_bindgen_futures::js_sys::Promise;
use wasm_bindgen_futures::wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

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
    pause().await;
    _ = device.poll(wgpu::PollType::Poll);
}

/// A hidden tab's timers fire only once a second, so there a message does the waking.
pub async fn pause() {
    let Some(window) = web_sys::window() else { return };
    let is_hidden = window.document().is_some_and(|page| page.hidden());
    let channel = is_hidden.then(|| web_sys::MessageChannel::new().ok()).flatten();
    let woken = Promise::new(&mut |resolve, _| match &channel {
        Some(channel) => {
            channel.port1().set_onmessage(Some(&resolve));
            _ = channel.port2().post_message(&JsValue::NULL);
        }
        None => _ = window.set_timeout_with_callback(&resolve),
    });
    _ = JsFuture::from(woken).await;
    channel.inspect(|channel| channel.port1().close());
}

pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F) {
    spawn_local(task());
}
