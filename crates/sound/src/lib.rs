//! Tunes and live sound, as the signals that move a picture.
//!
//! A [`Tune`] is heard through once, and keeps about 5 KB of that for each second. Its samples are decoded again
//! whenever they are wanted. A [`Listener`] hears samples as they come. There are no sound devices here.

mod analyser;
mod beats;
mod decode;
mod listener;
mod loudness;
mod onsets;
mod resample;
mod tempo;
mod tune;

pub use self::decode::{Frame, Samples, Source, has_signature, is_module};
pub use self::listener::Listener;
pub use self::resample::Resampler;
pub use self::tune::{SoFar, Tune};

/// The longest tune, in seconds.
pub const LONGEST: f64 = 3600.0;
/// Encoders pad a tune of just the longest length.
const LONGEST_PADDED: f64 = LONGEST + 1.0;

/// Why a tune could not be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is not sound that demolab can read: WAV, FLAC, MP3, Ogg Vorbis, M4A, MOD, XM, S3M or IT")]
    NotSound,
    #[error(
        "its sound is in a coding that demolab cannot read, such as Opus or 5.1 AAC; save it as FLAC, MP3 or Ogg Vorbis"
    )]
    UnknownCoding,
    #[error("the tune is damaged or cut off ({0})")]
    Damaged(String),
    #[error("there is no sound in it")]
    Empty,
    #[error("a tune can be at most an hour long")]
    TooLong,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
