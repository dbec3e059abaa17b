//! Raw RGBA frames, and video by piping them to ffmpeg.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use effects::{Cpu, Field, Painter, Preset};
use palette::{Color, Table};

use crate::whole_file::WholeFile;
use crate::{Error, Format, Settings, Sink};

/// Frames go out in pieces of this many pixels, which stay in the cache between painting and writing.
const PIECE: usize = 1 << 16;

fn pour(out: &mut dyn Write, piece: &mut [[u8; 4]], field: &Field, colors: [[u8; 4]; 256]) -> std::io::Result<()> {
    let painter = Painter::new(colors, Cpu::default());
    field.indices().chunks(piece.len()).try_for_each(|indices| {
        painter.paint(indices, &mut piece[..indices.len()]);
        out.write_all(piece[..indices.len()].as_flattened())
    })
}

pub struct Raw<'a> {
    out: &'a mut dyn Write,
    piece: Vec<[u8; 4]>,
}

impl<'a> Raw<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, piece: vec![[0; 4]; PIECE] }
    }
}

impl Sink for Raw<'_> {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        Ok(pour(self.out, &mut self.piece, field, table.map(|color| color.0))?)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.out.flush()?)
    }
}

/// An ffmpeg that is stopped if the export is.
struct Ffmpeg {
    child: Child,
    /// A file, because a pipe that nobody reads could fill and stall it.
    log: File,
}

impl Ffmpeg {
    /// Ends its input, and waits to hear how it went.
    fn finish(&mut self) -> Result<(), Error> {
        let status = self.child.wait()?;
        let mut log = Vec::new();
        self.log.rewind()?;
        (&self.log).take(2000).read_to_end(&mut log)?;
        let complaint = format!("{} ({status})", String::from_utf8_lossy(&log).trim());
        // Some versions report a full disk, and still exit with 0.
        if status.success() && log.is_empty() { Ok(()) } else { Err(Error::Ffmpeg(complaint.trim().into())) }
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
    color: fn(Color) -> [u8; 4],
    piece: Vec<[u8; 4]>,
}

impl Video {
    pub fn start(preset: &Preset, settings: &Settings, path: &Path) -> Result<Self, Error> {
        const TO_HD_COLORS: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp";
        const COLOR_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
        let (size, is_mp4) = (settings.scaled_size(), settings.format == Format::Mp4);
        let encoding = if is_mp4 {
            // The H.264 that every player knows has even sides, so an odd one repeats its last pixels.
            let [right, bottom] = [size.width() % 2, size.height() % 2];
            let pad =
                format!("format=gbrp,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear");
            format!(
                "-vf {pad},{TO_HD_COLORS} -c:v libx264 -preset fast -crf 16 -pix_fmt yuv420p -movflags +faststart -f mp4"
            )
        } else {
            let pixels = if preset.palette.table().is_opaque() { "yuv420p" } else { "yuva420p" };
            format!("-vf {TO_HD_COLORS} -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 5 -row-mt 1 -pix_fmt {pixels} -f webm")
        };
        let input = format!("-v error -y -f rawvideo -pix_fmt rgba -s {size} -framerate {} -i pipe:0", settings.fps);
        let (file, log) = (WholeFile::create(path)?, tempfile::tempfile()?);
        let mut output = std::ffi::OsString::from("file:");
        output.push(file.draft_path());
        let child = Command::new("ffmpeg")
            .args([&input, COLOR_TAGS, &encoding, "-fflags +bitexact"].iter().flat_map(|words| words.split(' ')))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn()
            .map_err(|error| {
                if error.kind() == ErrorKind::NotFound { Error::NoFfmpeg } else { Error::Ffmpeg(error.to_string()) }
            })?;
        let color =
            if is_mp4 { |color: Color| Color(color.premultiplied()).with_alpha(255).0 } else { |color: Color| color.0 };
        Ok(Self { ffmpeg: Ffmpeg { child, log }, file, color, piece: vec![[0; 4]; PIECE] })
    }
}

impl Sink for Video {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        let input = self.ffmpeg.child.stdin.as_mut();
        if input.is_some_and(|input| pour(input, &mut self.piece, field, table.map(self.color)).is_ok()) {
            return Ok(());
        }
        self.ffmpeg.finish().and(Err(Error::Ffmpeg("it stopped taking frames".into())))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        self.ffmpeg.finish()?;
        Ok(self.file.commit()?)
    }
}
