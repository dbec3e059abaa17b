//! Raw RGBA frames, and video by piping them to ffmpeg.

use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use scene::{Alpha, Picture, Preset};
use tempfile::TempPath;

use crate::ffmpeg::Ffmpeg;
use crate::whole_file::WholeFile;
use crate::{Error, Format, Settings, Sink};

pub struct Raw<'a>(pub &'a mut dyn Write);

impl Sink for Raw<'_> {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        Ok(picture.pour(Alpha::Straight, |pixels| self.0.write_all(pixels.as_flattened()))?)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.0.flush()?)
    }
}

pub struct Video {
    ffmpeg: Ffmpeg,
    file: WholeFile,
    /// Removed once ffmpeg has ended.
    _soundtrack: Option<TempPath>,
    alpha: Alpha,
    added: usize,
    encoded: usize,
}

impl Video {
    pub fn start(
        preset: &Preset,
        settings: &Settings,
        soundtrack: Option<TempPath>,
        file: WholeFile,
    ) -> Result<Self, Error> {
        const TO_HD_COLORS: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp";
        // ffmpeg 7.1 and later ignore these as output options.
        const COLOR_TAGS: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
        let (size, is_mp4) = (settings.scaled_size(), settings.format == Format::Mp4);
        // The slower settings of both encoders make a file a fifth smaller, in four times as long, and look the same.
        let encoding = if is_mp4 {
            // The H.264 that every player knows has even sides, so an odd one repeats its last pixels.
            let [right, bottom] = [size.width() % 2, size.height() % 2];
            let pad =
                format!("format=gbrp,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,");
            let pad = if right + bottom > 0 { &pad } else { "" };
            format!(
                "-vf {pad}{TO_HD_COLORS},format=yuv420p,{COLOR_TAGS} -c:v libx264 -preset superfast -crf 16 -movflags +faststart -f mp4"
            )
        } else {
            let pixels = if preset.is_opaque() { "yuv420p" } else { "yuva420p" };
            format!(
                "-vf {TO_HD_COLORS},format={pixels},{COLOR_TAGS} -c:v libvpx-vp9 -crf 20 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -f webm"
            )
        };
        let input = format!("-f rawvideo -pix_fmt rgba -s {size} -framerate {}", settings.fps);
        let ffmpeg =
            Ffmpeg::start(&input, soundtrack.as_deref(), &format!("-c:a copy {encoding}"), file.partial_path())?;
        let alpha = if is_mp4 { Alpha::OverBlack } else { Alpha::Straight };
        Ok(Self { ffmpeg, file, _soundtrack: soundtrack, alpha, added: 0, encoded: 0 })
    }
}

impl Sink for Video {
    fn add(&mut self, picture: Picture) -> Result<(), Error> {
        self.added += 1;
        let input = self.ffmpeg.child.stdin.as_mut();
        if input.is_some_and(|input| picture.pour(self.alpha, |pixels| input.write_all(pixels.as_flattened())).is_ok())
        {
            return Ok(());
        }
        self.ffmpeg.finish().and(Err(Error::Ffmpeg("it stopped taking frames".into())))
    }

    fn backlog(&mut self, is_last: bool) -> usize {
        self.ffmpeg.child.stdin.take_if(|_| is_last);
        let wait = Duration::from_millis(if is_last { 100 } else { 0 });
        self.encoded = match self.ffmpeg.reports.recv_timeout(wait) {
            Ok(encoded) => encoded,
            Err(RecvTimeoutError::Timeout) => self.encoded,
            Err(RecvTimeoutError::Disconnected) => self.added,
        };
        self.added.saturating_sub(self.encoded)
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        self.ffmpeg.finish()?;
        Ok(self.file.commit_or_keep()?)
    }
}
