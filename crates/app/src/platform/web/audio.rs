//! Sound in a browser, through Web Audio, which also decodes recordings.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sound::{Frame, Samples, Source};
use web_time::Instant;

use super::failure;
use crate::platform::{Device, Handed};

/// `web/sound.js`, which says what each does.
mod host {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./sound.js")]
    extern "C" {
        #[wasm_bindgen(js_name = sampleRate)]
        pub fn sample_rate() -> u32;
        #[wasm_bindgen(js_name = waitsForClick)]
        pub fn waits_for_click() -> bool;
        #[wasm_bindgen(catch)]
        pub async fn decode(file: &[u8]) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(js_name = readFrames)]
        pub fn read_frames(tune: u32, first: usize, count: usize) -> Vec<f32>;
        pub fn forget(tune: u32);
        #[wasm_bindgen(js_name = keepTune)]
        pub fn keep_tune(name: &str, file: &[u8]);
        #[wasm_bindgen(catch, js_name = keptTune)]
        pub async fn kept_tune(name: &str) -> Result<JsValue, JsValue>;

        pub type Output;
        #[wasm_bindgen(constructor, catch)]
        pub fn new() -> Result<Output, JsValue>;
        #[wasm_bindgen(method)]
        pub async fn write(this: &Output, samples: &[f32], gain: f32);
        #[wasm_bindgen(method)]
        pub fn heard(this: &Output) -> f64;
        #[wasm_bindgen(method)]
        pub fn close(this: &Output);

        pub type Recorder;
        #[wasm_bindgen(constructor)]
        pub fn new() -> Recorder;
        #[wasm_bindgen(method, catch)]
        pub async fn open(this: &Recorder, is_microphone: bool) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(method, catch)]
        pub async fn next(this: &Recorder) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(method)]
        pub fn close(this: &Recorder);
    }
}

pub use host::waits_for_click;

/// A tune that the page holds, by its number there.
struct Decoded(u32);

impl Samples for Decoded {
    fn rate(&self) -> u32 {
        host::sample_rate()
    }

    fn read(&self, first: usize, count: usize) -> Vec<Frame> {
        host::read_frames(self.0, first, count).as_chunks().0.to_vec()
    }
}

impl Drop for Decoded {
    fn drop(&mut self) {
        host::forget(self.0);
    }
}

pub async fn recording(_path: Option<&Path>, bytes: &[u8]) -> Result<Source> {
    let number = host::decode(bytes).await.ok().and_then(|number| number.as_f64());
    let number = number.context("this is not sound that this browser can read, or it is damaged or cut off")?;
    Ok(Source::Decoded(Arc::new(Decoded(number as u32))))
}

/// A page cannot open a file again, so it keeps a copy.
pub fn keep_tune(_path: Option<&Path>, name: &str, bytes: &[u8]) -> Option<std::path::PathBuf> {
    host::keep_tune(name, bytes);
    Some(name.into())
}

pub async fn kept_tune(path: &Path) -> Result<Handed> {
    let name = path.to_string_lossy();
    let bytes = host::kept_tune(&name).await.ok().with_context(|| format!("the browser has not kept {name}"))?;
    Ok(Handed::Bytes(name.into(), js_sys::Uint8Array::new(&bytes).to_vec()))
}

/// The speakers. They fall silent when it is dropped.
pub struct Output(host::Output);

impl Output {
    pub fn open(_wished_rate: u32) -> Result<Self> {
        Ok(Self(host::Output::new().map_err(failure)?))
    }

    pub fn rate(&self) -> u32 {
        host::sample_rate()
    }

    /// Waits for room. Returns how many seconds had been heard at some moment.
    pub async fn write(&mut self, frames: &[Frame], gain: f32) -> Result<Option<(f64, Instant)>> {
        self.0.write(frames.as_flattened(), gain).await;
        Ok(Some((self.0.heard(), Instant::now())))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// The browser has its own choice of microphones.
pub async fn inputs() -> Vec<String> {
    Vec::new()
}

/// Hands over the rate and the sound as it comes, for as long as `take` returns true.
pub async fn listen(device: &Device, mut take: impl FnMut(u32, &[Frame]) -> bool) -> Result<()> {
    let recorder = host::Recorder::new();
    let result = async {
        let rate = recorder.open(*device != Device::Computer).await?.as_f64().unwrap_or_default() as u32;
        while take(rate, js_sys::Float32Array::new(&recorder.next().await?).to_vec().as_chunks().0) {}
        Ok(())
    };
    let result = result.await;
    recorder.close();
    Ok(result.map_err(failure)?)
}
