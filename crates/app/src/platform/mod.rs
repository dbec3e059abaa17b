//! All that differs between the desktop and the browser: files, storage, threads and start-up.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::*;
#[cfg(target_arch = "wasm32")]
pub use web::*;

/// What came of asking the system for a file.
pub enum Answer<T> {
    Chosen(T),
    Cancelled,
    /// This desktop has no file dialog, so the window must ask by itself.
    NoDialog,
}

/// A number that is new each time.
pub fn entropy() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(web_time::SystemTime::now())
}
