//! How large a file will be, from a few of its frames.

use std::io::{self, Write};

use scene::code::Stage;

use crate::{Error, Format, Piece, Settings, Target, render};

/// The sample starts no later than this, in seconds, so that it is quick.
const LATEST_START: f64 = 8.0;

#[derive(Default)]
struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Roughly the bytes that [`render`] would write, or why it would refuse. `goes_on` returns false to cancel.
pub async fn estimate_bytes<'a, S: Stage>(
    piece: impl Into<Piece<'a>>,
    settings: &Settings,
    new_stage: fn() -> S,
    mut goes_on: impl AsyncFnMut() -> bool,
) -> Result<u64, Error> {
    let piece = piece.into();
    settings.check()?;
    settings.plan_loop(piece)?;
    let (format, frames) = match settings.format {
        Format::Sequence | Format::Sheet { .. } => (Format::Apng, 4),
        // Video's first frame is far larger than the others.
        video @ (Format::Mp4 | Format::Webm) => (video, 30),
        other => (other, 8),
    };
    let seconds = settings.frame_count().min(frames) as f64 / settings.fps;
    let fps = if format == Format::Apng { settings.fps.min(60.0) } else { settings.fps };
    let at = settings.at.max(settings.seconds / 2.0 * f64::from(format != Format::Png)).min(LATEST_START);
    let sample = Settings {
        format,
        at,
        seconds: seconds * settings.fps / fps,
        fps,
        is_loop: false,
        has_preset: false,
        reveals_unseen: false,
        ..*settings
    };
    let bytes = if format.is_video() {
        let file = tempfile::tempdir()?;
        let path = file.path().join("sample");
        render(piece, &sample, Target::File(&path), new_stage, async |_| goes_on().await).await?;
        path.metadata()?.len()
    } else {
        let mut counter = Counter::default();
        render(piece, &sample, Target::Stream(&mut counter), new_stage, async |_| goes_on().await).await?;
        counter.0
    };
    Ok(bytes * settings.frame_count() as u64 / sample.frame_count() as u64)
}
