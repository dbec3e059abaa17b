//! A video's sound. It is encoded first, so that no more than the small result has to wait for the frames.

use std::io::Write;

use sound::{Frame, Tune};
use tempfile::{NamedTempFile, TempPath};

use crate::ffmpeg::Ffmpeg;
use crate::{Error, Format, Settings};

/// The part of the tune that the video spans, with silence after its end. The samples are the ones that the picture
/// moves to, so no other decoder can put them out of step. `goes_on` returns false to cancel.
pub async fn encode(
    tune: &Tune,
    settings: &Settings,
    mut goes_on: impl AsyncFnMut() -> bool,
) -> Result<TempPath, Error> {
    let (path, seconds) = (NamedTempFile::new()?.into_temp_path(), settings.frame_count() as f64 / settings.fps);
    let coding = match settings.format {
        Format::Mp4 => "-c:a aac -b:a 256k -f mp4",
        _ => "-c:a libopus -b:a 192k -f webm",
    };
    let input = format!("-f f32le -ac 2 -ar {}", tune.rate());
    let mut ffmpeg = Ffmpeg::start(&input, None, &format!("-ar 48000 {coding}"), &path)?;
    let pipe = ffmpeg.child.stdin.as_mut().ok_or_else(|| Error::Ffmpeg("it takes no sound".into()))?;
    let (mut left, mut is_cancelled) = ((seconds * f64::from(tune.rate())).round() as usize, false);
    let mut write = async |frames: &[Frame]| {
        let samples = frames[..frames.len().min(left)].as_flattened();
        let bytes: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        // If ffmpeg has stopped, its log says why.
        left = if pipe.write_all(&bytes).is_ok() { left - samples.len() / 2 } else { 0 };
        is_cancelled |= !goes_on().await;
        left > 0 && !is_cancelled
    };
    tune.pour(settings.at, &mut write).await?;
    while write(&[[0.0; 2]; 4096]).await {}
    if is_cancelled { Err(Error::Cancelled) } else { ffmpeg.finish().map(|()| path) }
}
