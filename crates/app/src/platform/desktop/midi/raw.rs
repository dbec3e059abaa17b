//! MIDI on Linux, from ALSA's raw devices. They are files, and so need no library.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};

use crate::platform::FromMidi;

struct Device {
    path: PathBuf,
    name: String,
    file: File,
}

impl Device {
    /// For a path such as `/dev/snd/midiC1D0`.
    fn open(path: PathBuf) -> Option<Self> {
        let (card, port) = path.file_name()?.to_str()?.strip_prefix("midiC")?.split_once('D')?;
        // Opening one that another program has would otherwise wait for that to end.
        let file = rustix::fs::open(&path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let about = std::fs::read_to_string(format!("/proc/asound/card{card}/midi{port}")).unwrap_or_default();
        let name = format!("{} ({card}:{port})", about.lines().next().unwrap_or("MIDI"));
        Some(Self { path, name, file: file.into() })
    }
}

/// Hands over what comes, for as long as `take` returns true.
pub async fn listen(mut take: impl FnMut(FromMidi) -> bool) -> Result<()> {
    let (folder, mut devices) = (std::env::var_os("DEMOLAB_MIDI").unwrap_or("/dev/snd".into()), Vec::<Device>::new());
    loop {
        devices.retain(|device| device.path.exists());
        for path in Path::new(&folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            devices.extend(devices.iter().all(|known| known.path != path).then(|| Device::open(path)).flatten());
        }
        if !take(FromMidi::Devices(devices.iter().map(|device| device.name.clone()).collect())) {
            return Ok(());
        }
        let (looked, mut bytes) = (Instant::now(), [0; 1024]);
        while looked.elapsed() < Duration::from_millis(900) {
            let mut waits: Vec<_> = devices.iter().map(|device| PollFd::new(&device.file, PollFlags::IN)).collect();
            _ = poll(&mut waits, Some(&Timespec { tv_sec: 1, tv_nsec: 0 }));
            let mut are_quiet = waits.iter().map(|wait| wait.revents().is_empty()).collect::<Vec<_>>().into_iter();
            devices.retain_mut(|Device { name, file, .. }| {
                are_quiet.next() == Some(true)
                    || match file.read(&mut bytes) {
                        Ok(count) => count > 0 && take(FromMidi::Bytes(name, &bytes[..count])),
                        Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
                    }
            });
            // A device that floods can then take only a small part of a core.
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
