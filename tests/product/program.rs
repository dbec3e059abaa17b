//! Runs the built program in a scratch folder, and reads what it writes.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use scene::Preset;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_demolab");

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("démo lab ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).expect(name)
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The text of every draft.
    pub fn drafts(&self) -> Vec<String> {
        let names = self.names("data/demolab/autosave").into_iter().filter(|name| name.ends_with(".json"));
        names.filter_map(|name| std::fs::read_to_string(self.path("data/demolab/autosave").join(name)).ok()).collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_DATA_HOME", self.path("data"));
        command
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Output {
        self.command(PROGRAM).args(arguments.split_whitespace()).output().unwrap()
    }

    pub fn ok(&self, arguments: &str) -> Vec<u8> {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn show(&self, arguments: &str) -> Preset {
        Preset::from_json(&String::from_utf8(self.ok(&format!("show {arguments}"))).unwrap()).unwrap()
    }
}

pub fn assert_refused(output: &Output, status: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(words), "{words}: {} {message}", output.status);
    assert!(output.stdout.is_empty());
}

/// Waits for something that happens in the background. The limit is only there to end a failing test.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(30), "this never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Png {
    pub info: png::Info<'static>,
    /// Of all frames, as indices or as RGBA.
    pub pixels: Vec<u8>,
    pub seconds: f64,
}

impl Png {
    pub fn indices(file: &[u8]) -> Self {
        Self::read(file, png::Transformations::IDENTITY)
    }

    pub fn rgba(file: &[u8]) -> Self {
        Self::read(file, png::Transformations::ALPHA)
    }

    fn read(file: &[u8], transformations: png::Transformations) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(transformations);
        decoder.ignore_checksums(false);
        let mut reader = decoder.read_info().unwrap();
        let (mut frame, mut pixels, mut seconds) = (vec![0; reader.output_buffer_size().unwrap()], Vec::new(), 0.0);
        for _ in 0..reader.info().animation_control.map_or(1, |animation| animation.num_frames) {
            reader.next_frame(&mut frame).unwrap();
            pixels.extend(&frame);
            seconds += reader
                .info()
                .frame_control
                .map_or(0.0, |frame| f64::from(frame.delay_num) / f64::from(frame.delay_den));
        }
        reader.finish().unwrap();
        Self { info: reader.info().clone(), pixels, seconds }
    }
}

pub fn mean_gap(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

pub fn worst_gap(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

pub fn project(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Killed outright when dropped.
pub struct Process(pub std::process::Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
