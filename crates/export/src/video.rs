//! Raw RGBA frames, and video by piping them to ffmpeg.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use scene::{Alpha, Picture, Preset};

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

/// An ffmpeg that is stopped if the export is.
struct Ffmpeg {
    child: Child,
    /// A file, because a pipe that nobody reads could fill and stall it.
    log: File,
    /// How many frames it has encoded, each time that it says.
    reports: mpsc::Receiver<usize>,
}

impl Ffmpeg {
    fn start(mut command: Command) -> Result<Self, Error> {
        let log = tempfile::tempfile()?;
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn();
        let mut child = child.map_err(|error| {
            if error.kind() == ErrorKind::NotFound { Error::NoFfmpeg } else { Error::Ffmpeg(error.to_string()) }
        })?;
        let ((sender, reports), output) = (mpsc::channel(), child.stdout.take());
        std::thread::spawn(move || {
            let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines().map_while(Result::ok));
            lines
                .filter_map(|line| line.strip_prefix("frame=")?.trim().parse().ok())
                .try_for_each(|count| sender.send(count))
        });
        Ok(Self { child, log, reports })
    }

    /// Ends its input, and waits to hear how it went.
    fn finish(&mut self) -> Result<(), Error> {
        let status = self.child.wait()?;
        let mut log = Vec::new();
        self.log.rewind()?;
        (&self.log).take(1 << 16).read_to_end(&mut log)?;
        let log = String::from_utf8_lossy(&log);
        // Some versions report a full disk, and still exit with 0. Unmarked lines are not ffmpeg's own.
        if status.success() && !["[error]", "[fatal]"].iter().any(|mark| log.contains(mark)) {
            return Ok(());
        }
        Err(Error::Ffmpeg(format!("{:.2000} ({status})", log.trim()).trim().into()))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Video {
    ffmpeg: Ffmpeg,
    file: WholeFile,
    alpha: Alpha,
    added: usize,
    encoded: usize,
}

impl Video {
    pub fn start(preset: &Preset, settings: &Settings, path: &Path) -> Result<Self, Error> {
        const TO_HD_COLORS: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp";
        // ffmpeg 7.1 and later ignore these as output options.
        const COLOR_TAGS: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
        let (size, is_mp4) = (settings.scaled_size(), settings.format == Format::Mp4);
        let encoding = if is_mp4 {
            // The H.264 that every player knows has even sides, so an odd one repeats its last pixels.
            let [right, bottom] = [size.width() % 2, size.height() % 2];
            let pad =
                format!("format=gbrp,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear");
            format!(
                "-vf {pad},{TO_HD_COLORS},format=yuv420p,{COLOR_TAGS} -c:v libx264 -preset fast -crf 16 -movflags +faststart -f mp4"
            )
        } else {
            let pixels = if preset.is_opaque() { "yuv420p" } else { "yuva420p" };
            format!(
                "-vf {TO_HD_COLORS},format={pixels},{COLOR_TAGS} -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 5 -row-mt 1 -f webm"
            )
        };
        let input = format!("-f rawvideo -pix_fmt rgba -s {size} -framerate {} -i pipe:0", settings.fps);
        let file = WholeFile::create(path)?;
        let mut output = std::ffi::OsString::from("file:");
        output.push(file.partial_path());
        let words = ["-v level+error -y -progress pipe:1", &input, &encoding, "-fflags +bitexact"];
        let mut command = Command::new("ffmpeg");
        command.args(words.iter().flat_map(|words| words.split(' '))).arg(output);
        let alpha = if is_mp4 { Alpha::OverBlack } else { Alpha::Straight };
        Ok(Self { ffmpeg: Ffmpeg::start(command)?, file, alpha, added: 0, encoded: 0 })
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
