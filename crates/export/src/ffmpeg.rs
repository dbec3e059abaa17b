use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;

use crate::Error;

/// A path that ffmpeg cannot take for an option or an address.
fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// An ffmpeg that is stopped if the export is.
pub struct Ffmpeg {
    pub child: Child,
    /// A file, because a pipe that nobody reads could fill and stall it.
    log: File,
    /// How many frames it has encoded, each time that it says.
    pub reports: mpsc::Receiver<usize>,
}

impl Ffmpeg {
    /// It reads `input` from a pipe, and then `other_input`. Options are parted by spaces.
    pub fn start(input: &str, other_input: Option<&Path>, encoding: &str, output: &Path) -> Result<Self, Error> {
        let mut command = Command::new("ffmpeg");
        command.args(format!("-v level+error -y -progress pipe:1 {input} -i pipe:0").split(' '));
        command.args(other_input.into_iter().flat_map(|path| ["-i".into(), file_argument(path)]));
        command.args(format!("{encoding} -fflags +bitexact").split(' ')).arg(file_argument(output));
        // CREATE_NO_WINDOW, or a program that has no console would open one for it.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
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
    pub fn finish(&mut self) -> Result<(), Error> {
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
