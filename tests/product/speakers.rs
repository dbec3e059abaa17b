//! Playing and listening, against a PulseAudio server of the test's own that has no sound card.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::music::{METER, RATE, kicks, wav};
use crate::program::{Folder, Process, eventually};
use crate::window::Window;

struct Server {
    process: Process,
    folder: Folder,
}

/// The program finds its server by the environment, which threads share. So the test runs again in a process of its own.
fn with_server(test: impl FnOnce(Server)) {
    const MARK: &str = "DEMOLAB_TEST_SOCKET";
    if let Ok(socket) = std::env::var(MARK) {
        return test(Server::start(Folder::new(), &socket));
    }
    // PulseAudio takes no spaces in the path.
    let folder = tempfile::tempdir().unwrap();
    let (socket, name) = (folder.path().join("socket"), std::thread::current().name().unwrap().to_owned());
    let mut again = Command::new(std::env::current_exe().unwrap());
    again
        .args([&name, "--exact", "--ignored"])
        .env(MARK, &socket)
        .env("PULSE_SERVER", format!("unix:{}", socket.display()));
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains(" 1 passed"), "{report}");
}

impl Server {
    /// What plays into the sink `room` comes out of the microphone.
    fn start(folder: Folder, socket: &str) -> Self {
        let modules = [
            &format!("module-native-protocol-unix socket={socket} auth-anonymous=1"),
            "module-null-sink sink_name=speakers norewinds=1 format=float32le",
            "module-null-sink sink_name=room norewinds=1",
            "module-remap-source source_name=microphone master=room.monitor source_properties=device.description=Headset",
        ];
        let mut command = folder.command("pulseaudio");
        command.args("-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm".split(' '));
        command
            .args(modules.iter().flat_map(|module| ["-L", module]))
            .env("XDG_RUNTIME_DIR", folder.path(""))
            .stderr(Stdio::null());
        let server = Self { process: Process(command.spawn().unwrap()), folder };
        eventually("the server", || server.control("list short sources").contains("microphone"));
        server.control("set-default-sink speakers");
        server.control("set-default-source microphone");
        server.folder.write("meter.json", METER);
        server
    }

    fn run(&self, program: &str, arguments: &str) -> Child {
        self.folder
            .command(program)
            .args(arguments.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    fn control(&self, arguments: &str) -> String {
        String::from_utf8(self.run("pactl", arguments).wait_with_output().unwrap().stdout).unwrap()
    }

    fn play_into(&self, sink: &str) -> Process {
        self.folder.write("kicks.wav", kicks(60.0));
        Process(self.run("paplay", &format!("-d {sink} --latency-msec=100 kicks.wav")))
    }

    /// The sample that the speakers are playing.
    fn tap(&self) -> (Process, impl Fn() -> f64 + use<>) {
        let mut recorder = self.run(
            "parec",
            &format!("-d speakers.monitor --format=float32le --channels=1 --rate={RATE} --latency-msec=5"),
        );
        let (mut samples, latest) = (recorder.stdout.take().unwrap(), Arc::new(AtomicU32::new(0)));
        let written = latest.clone();
        std::thread::spawn(move || {
            let mut block = [0; 256];
            while samples.read_exact(&mut block).is_ok() {
                written.store(u32::from_le_bytes(*block.last_chunk().unwrap()), Relaxed);
            }
        });
        (Process(recorder), move || f32::from_bits(latest.load(Relaxed)).into())
    }
}

fn until_it_moves(window: &mut Window) {
    for _ in 0..2 {
        window.until("a kick", |window| window.frame().image.pixels()[0].a() > 150);
        window.until("a rest", |window| window.frame().image.pixels()[0].a() < 40);
    }
}

fn until_it_goes_on(window: &mut Window) {
    let tick = window.frame().tick;
    window.until("the picture to go on", |window| window.frame().tick.abs_diff(tick) > 30);
}

#[test]
#[ignore = "needs PulseAudio"]
fn what_is_heard_is_in_step_with_the_picture() {
    with_server(|server| {
        let ((_recorder, sample), mut window) = (server.tap(), Window::with_speakers(&server.folder, "meter.json"));
        // Each sample tells its own time.
        window.drop_file(server.folder.write("clock.wav", wav(90.0, |time| time / 100.0)));
        let is_in_step = |window: &mut Window| {
            window.until("sound", |_| sample() > 0.002);
            until_it_goes_on(window);
            let (mut leads, mut tick) = (Vec::new(), 0);
            window.until("many pictures", |window| {
                let is_new = std::mem::replace(&mut tick, window.frame().tick) != tick;
                leads.extend(is_new.then(|| effects::seconds(tick) - 100.0 * sample()));
                leads.len() > 40
            });
            leads.sort_by(f64::total_cmp);
            println!("the picture leads by {:.3} s", leads[20]);
            assert!(leads[20].abs() < 0.07, "{leads:?}");
        };
        is_in_step(&mut window);
        std::thread::sleep(std::time::Duration::from_secs(3));
        is_in_step(&mut window);
        window.click("Pause");
        window.until("silence", |_| sample() == 0.0);
        ["Step", "Play"].into_iter().for_each(|name| window.click(name));
        is_in_step(&mut window);
        window.click("Restart");
        window.until("the start", |_| sample() < 0.02);
        is_in_step(&mut window);
        ["1×", "2×"].into_iter().for_each(|name| window.click(name));
        is_in_step(&mut window);
        window.key(egui::Modifiers::NONE, egui::Key::M);
        window.until("silence", |_| sample() == 0.0);
        until_it_goes_on(&mut window);
    });
}

#[test]
#[ignore = "needs PulseAudio"]
fn live_sound_moves_the_picture_only_while_that_is_asked_for() {
    with_server(|server| {
        let mut window = Window::with_speakers(&server.folder, "meter.json");
        let listeners = || server.control("list short source-outputs").matches("protocol-native").count();
        let speakers = server.play_into("speakers");
        window.click("Music");
        until_it_goes_on(&mut window);
        assert_eq!(listeners(), 0);

        window.click("What this computer plays");
        window.until_shown("Music, listening");
        until_it_moves(&mut window);
        window.until("its tempo", |window| (window.frame().tempo - 140.0).abs() < 2.0);

        window.click("The microphone");
        window.until("a quiet room", |window| window.frame().signals.levels[0] == 0.0);
        drop(speakers);
        let _room = server.play_into("room");
        until_it_moves(&mut window);
        window.click("The microphone");
        eventually("nobody to listen", || listeners() == 0);
        assert!(!window.shows("Music, listening"));

        window.click("The microphone");
        window.until_shown("Music, listening");
        server.control("unload-module module-remap-source");
        window.until_shown("Cannot listen to the microphone: the device has gone");
        assert!(listeners() == 0 && !window.shows("Music, listening"));
        until_it_goes_on(&mut window);
    });
}

#[test]
#[ignore = "needs PulseAudio"]
fn the_picture_outlives_the_sound_server() {
    with_server(|server| {
        let mut windows = [(); 2].map(|()| Window::with_speakers(&server.folder, "meter.json"));
        let [playing, listening] = &mut windows;
        ["Music", "What this computer plays"].into_iter().for_each(|name| listening.click(name));
        playing.drop_file(server.folder.write("kicks.wav", kicks(60.0)));
        until_it_moves(playing);
        until_it_moves(listening);
        drop(server.process);

        playing.until_shown("cannot be heard: the sound server has stopped");
        until_it_moves(playing);
        listening.until_shown("Cannot listen to what the computer plays: the sound server has stopped");
        until_it_goes_on(listening);
        playing.click("Restart");
        playing.until_shown("no sound server");
        until_it_moves(playing);
    });
}
