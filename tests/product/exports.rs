use demolab::builtin;
use palette::{Color, Palette};

use crate::program::{Folder, Png, assert_refused, mean_gap};

const CLIP: &str = "--size 131x75 --at 2 --seconds 0.5 --fps 30";
const FRAME_BYTES: usize = 131 * 75 * 4;

/// The frames as a viewer shows them, and their length in hundredths of a second.
fn shown_gif(file: &[u8]) -> (Vec<u8>, u16) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut frames, mut length) = (vec![[0; 4]; width * usize::from(decoder.height())], Vec::new(), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let pixels = screen[usize::from(frame.top) * width..].iter_mut().zip(frame.buffer.as_chunks::<4>().0);
        pixels.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
        frames.extend(screen.as_flattened());
        length += frame.delay;
        if frame.dispose == gif::DisposalMethod::Background {
            screen.fill([0; 4]);
        }
    }
    (frames, length)
}

/// RGBA pixels as a GIF can hold them.
fn on_or_off(raw: &[u8]) -> Vec<u8> {
    raw.chunks(4).flat_map(|p| if p[3] < 128 { [0; 4] } else { [p[0], p[1], p[2], 255] }).collect()
}

#[test]
fn every_picture_format_is_exact() {
    let folder = Folder::new();
    let mut cycling_holes = builtin::preset("flame-overlay").unwrap();
    cycling_holes.layers_mut()[0].palette.cycling.speed = -0.7;
    folder.write("holes.json", cycling_holes.to_json());
    for preset in [
        "plasma",
        "oil-slick",
        "classic-fire",
        "smoke",
        "credits",
        "flame-overlay",
        "holes.json",
        "fire --set opacity=0.6",
        "plasma --over fire --over recolor --set dither=1 --set rows=30",
        "flame-overlay --over recolor --palette handheld",
        "plasma --set speed=0 --set drift=0",
    ] {
        let render = |output: &str| folder.ok(&format!("render {preset} {CLIP} -o {output}"));
        let raw = render("-");
        assert_eq!(raw.len(), 15 * FRAME_BYTES);
        ["a.png", "a.apng", "a.gif", "f-%02d.png", "sheet.png --sheet 4"]
            .into_iter()
            .for_each(|output| drop(render(output)));

        assert!(Png::rgba(&folder.read("a.png")).pixels == raw[..FRAME_BYTES], "{preset} png");
        let apng = Png::rgba(&folder.read("a.apng"));
        assert!(apng.pixels == raw && (apng.seconds - 0.5).abs() < 1e-9, "{preset} apng");
        assert!(shown_gif(&folder.read("a.gif")) == (on_or_off(&raw), 50), "{preset} gif");
        assert!(
            (0..15).flat_map(|i| Png::rgba(&folder.read(&format!("f-{i:02}.png"))).pixels).eq(raw.iter().copied()),
            "{preset} sequence"
        );
        let sheet = Png::rgba(&folder.read("sheet.png"));
        let tile = |i: usize| sheet.pixels.chunks(131 * 4).skip(i / 4 * 4 * 75 + i % 4).step_by(4).take(75).flatten();
        assert!((0..15).flat_map(tile).eq(&raw) && sheet.info.size() == (4 * 131, 4 * 75), "{preset} sheet");
    }
}

#[test]
fn a_stack_is_exact_in_true_colour_and_near_in_a_gif_with_one_table() {
    let folder = Folder::new();
    for preset in ["bonfire-night", "flame-overlay --over smoke --over glow"] {
        let render = |output: &str| folder.ok(&format!("render {preset} {CLIP} -o {output}"));
        let raw = render("-");
        ["a.png", "a.apng", "a.gif", "sheet.png --sheet 1"].into_iter().for_each(|output| drop(render(output)));
        assert!(Png::rgba(&folder.read("a.png")).pixels == raw[..FRAME_BYTES], "{preset}");
        assert!(["a.apng", "sheet.png"].iter().all(|name| Png::rgba(&folder.read(name)).pixels == raw), "{preset}");
        let file = folder.read("a.gif");
        let (shown, wanted) = (shown_gif(&file).0, on_or_off(&raw));
        assert!(
            mean_gap(&shown, &wanted) < 2.5 && shown.chunks(4).zip(wanted.chunks(4)).all(|(a, b)| a[3] == b[3]),
            "{preset}"
        );
        let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
        assert!(
            std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.palette.is_none()))
                .all(|is_global| is_global)
        );
    }
    // What stands still under moving layers must not flicker.
    folder.ok(&format!("render blank --over fire --set decay=6 --set sparks=0 {CLIP} -o a.gif"));
    let shown = shown_gif(&folder.read("a.gif")).0;
    assert!(shown.chunks(FRAME_BYTES).all(|frame| frame[..FRAME_BYTES / 4] == shown[..FRAME_BYTES / 4]));
}

#[test]
fn only_a_number_before_the_ending_makes_a_sequence_and_it_never_mixes_with_an_older_one() {
    let folder = Folder::new();
    let render =
        |seconds: u32, name: &str| folder.run(&format!("render fire --size 8x8 --fps 2 --seconds {seconds} -o {name}"));
    assert!(["my%20dog.png", "100%done.png", "f-%d.png"].iter().all(|name| render(2, name).status.success()));
    assert_eq!(folder.names(""), ["100%done.png", "f-0.png", "f-1.png", "f-2.png", "f-3.png", "my%20dog.png"]);
    folder.write("f-0.png", "old");
    assert_refused(&render(1, "f-%d.png"), 2, "f-2.png is left");
    std::fs::create_dir(folder.path("f-5.png")).unwrap();
    assert_refused(&render(3, "f-%d.png"), 1, "f-5.png");
    assert_eq!(folder.read("f-0.png"), b"old");
}

fn progress_of(preset: &str, settings: export::Settings) -> Vec<f32> {
    let (folder, mut shares) = (Folder::new(), Vec::new());
    let report = async |share| {
        shares.push(share);
        true
    };
    let (preset, path) = (builtin::preset(preset).unwrap(), folder.path("a"));
    let settings = export::Settings { size: effects::Size::clamped(160, 90), ..settings };
    pollster::block_on(export::render(
        &preset,
        &settings,
        export::Target::File(&path),
        shader::Shader::patient,
        report,
    ))
    .unwrap();
    assert!(shares.is_sorted() && shares.last() == Some(&1.0));
    shares
}

#[test]
fn progress_moves_from_the_start_of_a_loop_and_never_goes_back() {
    for preset in ["fire", "fire-on-neon"] {
        assert!(progress_of(preset, export::Settings { is_loop: true, seconds: 1.0, ..Default::default() })[60] > 0.02);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_videos_progress_waits_for_its_encoder() {
    let shares = progress_of(
        "smoke",
        export::Settings { format: export::Format::Webm, at: 0.0, seconds: 0.5, ..Default::default() },
    );
    // The encoder looks further ahead than the clip is long, so it has done nothing by the last tick.
    assert!(shares[shares.len() - 2] < 1.0 && shares[30] < 0.4, "{shares:?}");
}

#[test]
fn the_estimate_is_near_the_files_size() {
    let folder = Folder::new();
    for (name, format) in
        [("plasma", export::Format::Gif), ("fire-on-neon", export::Format::Gif), ("fire", export::Format::Apng)]
    {
        let settings = export::Settings { format, size: effects::Size::clamped(160, 90), ..Default::default() };
        let estimate = pollster::block_on(export::estimate_bytes(
            &builtin::preset(name).unwrap(),
            &settings,
            shader::Shader::patient,
            async || true,
        ));
        folder.ok(&format!("render {name} --size 160x90 -o a.{}", format.ending()));
        let ratio = estimate.unwrap() as f64 / folder.read(&format!("a.{}", format.ending())).len() as f64;
        assert!((0.7..1.4).contains(&ratio), "{name}: {ratio}");
    }
}

#[test]
fn scale_and_frame_rate_change_nothing_else() {
    let folder = Folder::new();
    let frames = |options: &str| folder.ok(&format!("render fire --size 20x10 --seconds 1 {options} -o -"));
    let (slow, fast, large) = (frames("--fps 10"), frames("--fps 60"), frames("--fps 10 --scale 3"));
    assert!(fast.chunks(800).step_by(6).eq(slow.chunks(800)));
    assert!(
        slow.chunks(80)
            .flat_map(|row| row.chunks(4).flat_map(|pixel| pixel.repeat(3)).collect::<Vec<_>>().repeat(3))
            .eq(large)
    );
}

fn assert_seamless(preset: &str, seconds: f64) {
    let (folder, mut grey) = (Folder::new(), builtin::preset(preset).unwrap());
    if let [only] = grey.layers_mut()
        && only.palette.cycling.speed == 0.0
    {
        only.palette = Palette::even([Color::BLACK, Color::WHITE]);
    }
    folder.write("a.json", grey.to_json());
    // The plasma wraps round the palette, where white to black is one step.
    let gap = |a: &[u8], b: &[u8]| {
        a.iter().zip(b).map(|(a, b)| f64::from(a.wrapping_sub(*b).min(b.wrapping_sub(*a)))).sum::<f64>()
    };
    let steps = |timing: &str| {
        let raw = folder.ok(&format!("render a.json --size 128x72 {timing} --fps 20 -o -"));
        let frames: Vec<_> = raw.chunks(128 * 72 * 4).collect();
        (0..frames.len()).map(|i| gap(frames[i], frames[(i + 1) % frames.len()])).collect::<Vec<_>>()
    };
    let (looped, plain) = (steps(&format!("--at 20 --seconds {seconds} --loop")), steps("--at 15 --seconds 12"));
    let (seam, last) = (looped[looped.len() - 1], looped.len() - 2);
    assert!(seam < 1.5 * looped[0].max(looped[last]), "{preset}: {seam} after {}", looped[last]);
    let pace = (looped.iter().sum::<f64>() / seconds) / (plain[..plain.len() - 1].iter().sum::<f64>() / 12.0);
    assert!((0.55..1.6).contains(&pace), "{preset}: pace {pace}");
}

#[test]
fn loops_have_no_seam_and_keep_their_pace() {
    for preset in [
        "plasma",
        "classic-plasma",
        "oil-slick",
        "silk",
        "fire",
        "wildfire",
        "burning-title",
        "smoke",
        "bonfire-night",
        "ice-and-fire",
    ] {
        [1.5, 5.0].into_iter().for_each(|seconds| assert_seamless(preset, seconds));
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn code_loops_too() {
    ["code-2-tunnel", "code-8-feedback"].into_iter().for_each(|preset| assert_seamless(preset, 3.0));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a graphics driver"]
fn memory_does_not_grow_while_code_loops_over_a_slider() {
    use std::io::Read;
    let (folder, arguments) = (Folder::new(), "render code-6-metaballs --size 128x128 --seconds 60 -o -".split(' '));
    let mut child =
        folder.command(crate::program::PROGRAM).args(arguments).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let [early, late] = [100, 200].map(|frames| {
        child.stdout.as_mut().unwrap().read_exact(&mut vec![0; frames * 128 * 128 * 4]).unwrap();
        let statistics = std::fs::read_to_string(format!("/proc/{}/statm", child.id())).unwrap();
        statistics.split(' ').nth(1).unwrap().parse::<u64>().unwrap()
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(late < early + early / 4, "{early} pages became {late}");
}

#[cfg(unix)]
mod failures {
    use std::os::unix::fs::PermissionsExt;

    use crate::program::{Folder, PROGRAM, assert_refused, eventually};

    #[test]
    fn a_full_disk_leaves_the_old_file() {
        for name in ["a.gif", "a.apng", "a.png", "a%d.png"] {
            let folder = Folder::new();
            folder.write(name, "old");
            let small_disk =
                ["-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "-", PROGRAM, "render", "fire", "-o", name];
            assert_refused(&folder.command("sh").args(small_disk).output().unwrap(), 1, "cannot write");
            assert_eq!((folder.names(""), folder.read(name)), (vec![name.into()], b"old".into()));
        }
    }

    #[test]
    fn ctrl_c_leaves_the_old_file() {
        let folder = Folder::new();
        folder.write("a.gif", "old");
        let mut child = folder
            .command(PROGRAM)
            .args(["render", "smoke", "--at", "3600", "-o", "a.gif"])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        eventually("a partial file", || folder.names("").len() == 2);
        folder.command("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_eq!((folder.names(""), folder.read("a.gif")), (vec!["a.gif".into()], b"old".into()));
    }

    #[test]
    fn under_nohup_a_hang_up_is_ignored_and_a_request_to_stop_still_tidies_up() {
        let folder = Folder::new();
        let mut command = folder.command("nohup");
        let child = command
            .args([PROGRAM, "render", "smoke", "--at", "3600", "-o", "a.gif"])
            .stdout(std::process::Stdio::null());
        let mut child = child.stderr(std::process::Stdio::null()).spawn().unwrap();
        eventually("a partial file", || folder.names("").len() == 1);
        let signal = |name: &str, id: u32| {
            folder.command("sh").args(["-c", &format!("kill -{name} {id}; sleep 0.3")]).status().unwrap()
        };
        signal("HUP", child.id());
        assert!(child.try_wait().unwrap().is_none());
        signal("TERM", child.id());
        assert_eq!((child.wait().unwrap().code(), folder.names("").len()), (Some(1), 0));
    }

    #[test]
    fn a_missing_or_dying_ffmpeg_is_explained() {
        let (folder, tools) = (Folder::new(), Folder::new());
        let render = || {
            folder
                .command(PROGRAM)
                .env("PATH", tools.path(""))
                .args(["render", "fire", "-o", "a.mp4"])
                .output()
                .unwrap()
        };
        assert_refused(&render(), 1, "GIF, APNG and PNG need nothing");
        let script = tools.write("ffmpeg", "#!/bin/sh\necho no such codec >&2; exit 3");
        std::fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
        assert_refused(&render(), 1, "no such codec");
        tools.write("ffmpeg", "#!/bin/sh\necho '[mp4 @ 1] [error] no space left' >&2; /bin/cat >/dev/null");
        assert_refused(&render(), 1, "no space left");
        assert_eq!(folder.names(""), [""; 0]);
        tools.write("ffmpeg", "#!/bin/sh\necho a loader warning >&2; /bin/cat >/dev/null");
        assert!(render().status.success());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn video_keeps_colours_and_transparency_at_odd_sizes() {
    let folder = Folder::new();
    let decoded = |arguments: &str| {
        let arguments = format!("-v error {arguments} -vf format=rgba,crop=131:75:0:0 -f rawvideo -");
        folder.command("ffmpeg").args(arguments.split(' ')).output().unwrap().stdout
    };
    let over_black =
        |raw: &[u8]| raw.as_chunks().0.iter().flat_map(|&pixel| Color(pixel).premultiplied()).collect::<Vec<_>>();
    for preset in ["lagoon", "flame-overlay", "flame-overlay --over glow"] {
        let mut raw = over_black(&folder.ok(&format!("render {preset} {CLIP} -o -")));
        ["webm", "mp4"]
            .into_iter()
            .for_each(|ending| drop(folder.ok(&format!("render {preset} {CLIP} -o=-a:b.{ending}"))));
        assert!(mean_gap(&over_black(&decoded("-c:v libvpx-vp9 -i file:-a:b.webm")), &raw) < 3.0, "{preset}");
        for file in ["file:-a:b.webm", "file:-a:b.mp4"] {
            let asked = [
                "-v",
                "error",
                "-show_entries",
                "stream=color_space,color_transfer,color_primaries",
                "-of",
                "csv=p=0",
                file,
            ];
            let tags = folder.command("ffprobe").args(asked).output().unwrap().stdout;
            assert_eq!(String::from_utf8_lossy(&tags).trim(), "bt709,iec61966-2-1,bt709");
        }
        raw.chunks_mut(4).for_each(|pixel| pixel[3] = 255);
        assert!(mean_gap(&decoded("-i file:-a:b.mp4"), &raw) < 3.0, "{preset}");
    }
}
