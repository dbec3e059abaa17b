//! MIDI in a browser that has Web MIDI.

use anyhow::Result;
use wasm_bindgen::prelude::*;

use super::failure;
use crate::platform::FromMidi;

#[wasm_bindgen(raw_module = "./midi.js")]
extern "C" {
    type Midi;
    #[wasm_bindgen(constructor)]
    fn new() -> Midi;
    #[wasm_bindgen(method, catch)]
    async fn open(this: &Midi) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    async fn next(this: &Midi) -> JsValue;
    #[wasm_bindgen(method)]
    fn close(this: &Midi);
}

/// Hands over what comes, for as long as `take` returns true.
pub async fn listen(mut take: impl FnMut(FromMidi) -> bool) -> Result<()> {
    let (midi, mut goes_on) = (Midi::new(), true);
    midi.open().await.map_err(failure)?;
    while goes_on {
        let (names, messages): (_, Vec<(String, Vec<u8>)>) =
            serde_json::from_str(&midi.next().await.as_string().unwrap_or_default())?;
        goes_on = Option::is_none_or(names, |names| take(FromMidi::Devices(names)));
        messages.iter().for_each(|(name, bytes)| _ = take(FromMidi::Bytes(name, bytes)));
    }
    midi.close();
    Ok(())
}
