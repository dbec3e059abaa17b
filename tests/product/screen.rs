//! An X server of the test's own, and xdotool to drive the real windows on it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use egui::{Pos2, Rect};

use crate::program::{Folder, PROGRAM, Process, eventually};

pub struct Desktop {
    pub folder: Folder,
    display: String,
    _server: Process,
}

impl Desktop {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -noreset -screen 0 1280x900x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder: Folder::new(), display: format!(":{number}"), _server: Process(server) }
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.folder.command(program);
        // With no session bus there is no portal, so the window uses its own file prompt.
        command
            .env("DISPLAY", &self.display)
            .env("DEMOLAB_MIDI", self.folder.path(""))
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .args(arguments.split_whitespace());
        command
    }

    pub fn xdotool(&self, arguments: &str) -> bool {
        self.command("xdotool", arguments).output().unwrap().status.success()
    }

    pub fn until_titled(&self, pattern: &str) {
        eventually(pattern, || self.xdotool(&format!("search --onlyvisible --name {pattern} windowfocus --sync")));
    }

    pub fn start(&self, arguments: &str, title: &str) -> Process {
        let process = Process(
            self.command(PROGRAM, arguments)
                .stderr(std::fs::File::create(self.folder.path("log")).unwrap())
                .spawn()
                .unwrap(),
        );
        self.until_titled(title);
        process
    }

    pub fn drag(&self, from: Pos2, to: Pos2) {
        let place = |at: Pos2| format!("mousemove {:.0} {:.0} sleep 0.2", at.x, at.y);
        assert!(self.xdotool(&format!("{} mousedown 1 sleep 0.2 {} mouseup 1 sleep 0.2", place(from), place(to))));
    }

    pub fn replace_text(&self, text: &str) {
        assert!(self.xdotool("key ctrl+a sleep 0.2"));
        for line in text.split_inclusive('\n') {
            assert!(self.command("xdotool", "type").arg(line.trim_end()).status().unwrap().success());
            assert!(!line.ends_with('\n') || self.xdotool("key Return"));
        }
    }

    /// RGB.
    pub fn screenshot(&self, area: Rect) -> Vec<u8> {
        let crop = format!("{:.0}x{:.0}+{:.0}+{:.0}", area.width(), area.height(), area.left(), area.top());
        self.command("import", &format!("-silent -window root -crop {crop} -depth 8 rgb:-")).output().unwrap().stdout
    }

    pub fn until_seen(&self, what: &str, area: Rect, is_it: impl Fn(&[u8]) -> bool) {
        eventually(what, || is_it(&self.screenshot(area)));
    }
}
