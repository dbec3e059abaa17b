//! From files to samples.

#[cfg(not(target_arch = "wasm32"))]
mod edit_list;
mod module;
#[cfg(not(target_arch = "wasm32"))]
mod recording;

use std::sync::Arc;

pub use self::module::{MODULE_RATE, is_module};
use crate::Error;

/// Left and right, from -1 to 1.
pub type Frame = [f32; 2];

/// How long before the wanted place decoding starts, in seconds. Held notes and an MP3's shared bits lie before it.
const RUN_UP: f64 = 2.0;
const BLOCK_FRAMES: usize = 2048;

/// Sound that something else has decoded, such as a browser.
pub trait Samples: Send + Sync {
    fn rate(&self) -> u32;

    /// At most `count` frames, and none after the end.
    fn read(&self, first: usize, count: usize) -> Vec<Frame>;
}

/// Where a tune's samples come from.
#[derive(Clone)]
pub enum Source {
    /// A WAV, FLAC, MP3, Ogg Vorbis or M4A file.
    #[cfg(not(target_arch = "wasm32"))]
    Recording(std::path::PathBuf),
    /// The bytes of a MOD, XM, S3M or IT file.
    Module(Arc<[u8]>),
    Decoded(Arc<dyn Samples>),
}

/// What is wanted of a source.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// Decoding may skip to here, in seconds.
    pub near: f64,
    /// The rate for a module, which has none of its own.
    pub module_rate: u32,
}

/// Decoded frames.
pub(crate) struct Block<'a> {
    pub rate: u32,
    /// How many frames come before it.
    pub first: i64,
    pub frames: &'a [Frame],
}

/// Whether the start of a file says that it is sound. An MP3 need not.
pub fn has_signature(bytes: &[u8]) -> bool {
    is_recording(bytes) || is_module(bytes, "")
}

fn is_recording(bytes: &[u8]) -> bool {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let is_photo = [b"hei", b"avi", b"mif"].iter().any(|brand| has(8, *brand));
    [&b"fLaC"[..], b"OggS", b"ID3"].iter().any(|mark| has(0, mark))
        || has(0, b"RIFF") && has(8, b"WAVE")
        || has(4, b"ftyp") && !is_photo
}

impl Source {
    pub(crate) async fn pour(&self, seconds: f64, mut take: impl AsyncFnMut(&[Frame]) -> bool) -> Result<(), Error> {
        let reading = Reading { near: (seconds - RUN_UP).max(0.0), module_rate: MODULE_RATE };
        self.decode(reading, async |Block { rate, first, frames }| {
            let early = ((seconds * f64::from(rate)).round() as i64 - first).max(0) as usize;
            early >= frames.len() || take(&frames[early..]).await
        })
        .await
    }

    pub(crate) async fn decode(&self, reading: Reading, mut take: impl AsyncFnMut(Block) -> bool) -> Result<(), Error> {
        match self {
            #[cfg(not(target_arch = "wasm32"))]
            Self::Recording(path) => recording::decode(path, reading.near, take).await,
            Self::Module(bytes) => module::decode(bytes, reading, take).await,
            Self::Decoded(samples) => {
                let rate = samples.rate();
                for first in ((reading.near * f64::from(rate)) as usize..).step_by(BLOCK_FRAMES) {
                    let frames = samples.read(first, BLOCK_FRAMES);
                    if frames.is_empty() || !take(Block { rate, first: first as i64, frames: &frames }).await {
                        break;
                    }
                }
                Ok(())
            }
        }
    }
}
