//! All that differs between the desktop and the browser: files, storage, the clipboard, sound and threads.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::*;
#[cfg(target_arch = "wasm32")]
pub use web::*;

/// In the store, which work was on screen last. Each browser tab remembers its own as well.
pub const LATEST_KEY: &str = "latest.json";
/// In the store while restored code is starting. A browser tab that closes in good order removes it.
pub const STARTING_KEY: &str = "starting-code";

/// What came of asking the system for a file.
pub enum Answer<T> {
    Chosen(T),
    Cancelled,
    /// This desktop has no file dialog, so the window must ask by itself.
    NoDialog,
}

/// A file that the system has handed over.
pub enum Handed {
    Path(std::path::PathBuf),
    /// A browser gives only its name and its bytes.
    Bytes(String, Vec<u8>),
}

/// Something to listen to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    /// Whatever it is playing.
    Computer,
    /// The usual one.
    Microphone,
    Named(String),
}

impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Computer => "what the computer plays",
            Self::Microphone => "the microphone",
            Self::Named(name) => name,
        })
    }
}

/// What MIDI devices bring.
pub enum FromMidi<'a> {
    /// The names of all that there are, each once. It comes about every second.
    Devices(Vec<String>),
    Bytes(&'a str, &'a [u8]),
}

/// A text in the store.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listed {
    /// When it was written, since 1970.
    pub time: std::time::Duration,
    pub key: String,
}

/// A number that is new each time.
pub fn entropy() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(web_time::SystemTime::now())
}
