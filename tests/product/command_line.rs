use std::process::Stdio;

use demolab::builtin;
use palette::{Ramp, shelf};

use crate::program::{Folder, PROGRAM, Png, assert_refused, project, worst_gap};

#[test]
fn every_kind_of_argument_gives_the_same_preset() {
    let folder = Folder::new();
    let preset = folder.show("FIRE --set decay=2.5 --set text=Été --seed 9 --palette Gas");
    let layer = &preset.layers()[0];
    assert_eq!((layer.seed, layer.text(), &layer.palette), (9, "Été", &shelf::get("gas").unwrap()));
    let windows = format!("\u{feff}{}", preset.to_json().replace('\n', "\r\n"));
    folder.write("a.JSON", &windows);
    folder.write("b.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("chat.txt", format!("```json\n{}```\n", preset.to_json()));
    let code = String::from_utf8(folder.ok("share a.JSON")).unwrap();
    folder.write("mail.txt", format!("Have a look:\n{code}"));
    for ending in ["png", "gif", "apng"] {
        folder.ok(&format!("render a.JSON --size 32x18 --seconds 0.1 -o c.{ending}"));
    }
    for argument in [
        "a.JSON",
        "b.txt",
        &code,
        &format!("https://example.org/#{code}"),
        "mail.txt",
        "chat.txt",
        "c.png",
        "c.gif",
        "c.apng",
    ] {
        assert_eq!(folder.show(argument), preset, "{argument}");
    }
    let piped =
        folder.command(PROGRAM).args(["show", "-"]).stdin(std::fs::File::open(folder.path("a.JSON")).unwrap()).output();
    assert_eq!(piped.unwrap().stdout, preset.to_json().as_bytes());
}

#[test]
fn mistakes_get_a_cause_and_a_status_and_leave_no_file() {
    let folder = Folder::new();
    folder.write("bad.json", "{\n\"effect\": fire}");
    folder.write("latin.json", b"{\"effect\": \"fire\", \"name\": \"\xe9\"}");
    folder.write("note.json", r#"// mine {"effect": "blank", "code": ["fn pixel"]}"#);
    folder.write("bad.gpl", "GIMP Palette\n1 2");
    folder.write("bad.wgsl", "fn pixel(p: vec2f) -> f32 {\n  return q;\n}");
    folder.ok("render fire --size 8x8 --no-preset -o bare.png");
    folder.write("mine.json", folder.ok("show fire"));
    folder.ok("palette fire -o strip.png");
    folder.ok("render fire --size 8x8 -o f-0.png");
    let before = folder.names("");
    for (arguments, status, words) in [
        ("show zzzz", 1, "`demolab list` names them"),
        ("show fier", 1, "did you mean \"fire\""),
        ("show gone.json", 1, "gone.json"),
        ("show bad.json", 1, "bad.json: line 2"),
        ("show latin.json", 1, "UTF-8"),
        ("show note.json", 1, "not a preset"),
        ("show bare.png", 1, "no preset"),
        ("show fire --set decay=nan", 1, "decay"),
        ("show fire --set decay", 2, "NAME=VALUE"),
        ("show fire --palette bad.gpl", 1, "bad.gpl: line 2"),
        ("render bad.wgsl -o a.png", 1, "bad.wgsl:2:10: `q` is not defined"),
        ("render fire -o a.jpg", 2, ".gif"),
        ("render fire -o gone/a.png", 1, "no folder"),
        ("render fire -o a.png --size 8193x1", 2, "8192"),
        ("render fire -o a.png --scale 13", 2, "8192"),
        ("render fire -o a.png --at 3601", 2, "3600"),
        ("render fire -o a.gif --seconds 3601", 2, "3600"),
        ("render fire -o a.gif --seconds 0", 2, "one frame"),
        ("render fire -o a.gif --fps 51", 2, "browsers"),
        ("render fire -o a.apng --fps 91", 2, "browsers"),
        ("render fire -o a.apng --fps 241", 2, "240"),
        ("render scroller --loop -o a.gif", 2, "use --seconds"),
        ("render fire --palette strip.png -o ./strip.png", 2, "is an input"),
        ("render fire --over f-0.png -o f-%d.png", 2, "is an input"),
        ("palette mine.json -o mine.json", 2, "is an input"),
        ("show plasma --over fier", 1, "did you mean \"fire\""),
        ("show plasma --over fire --set smoke/rise=1", 1, "no layer \"smoke\""),
        ("show glow --palette gas", 1, "no layer has a palette"),
        ("render plasma --over bad.wgsl --set opacity=0.5 -o a.png", 1, "bad.wgsl:2:10"),
        ("render fire -o a.gif --sheet 4", 2, ".png"),
        ("render fire -o a.png --sheet 200", 2, "65,535"),
        ("palette fire -o a.ase", 2, ".gpl"),
        ("palette fire --colors 65537", 2, "65536"),
        ("play bad.json", 1, "nothing to play"),
    ] {
        assert_refused(&folder.run(arguments), status, words);
    }
    assert_eq!(folder.names(""), before);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_or_a_driver_it_says_what_to_do() {
    let folder = Folder::new();
    assert_refused(&folder.run(""), 1, "demolab render");
    let without_driver = |preset| {
        folder.command(PROGRAM).env("WGPU_BACKEND", "metal").args(["render", preset, "-o", "a.png"]).output().unwrap()
    };
    assert_refused(&without_driver("code-2-tunnel"), 1, "apt install");
    assert!(without_driver("fire").status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn the_player_takes_a_built_in_name_before_a_folder() {
    let folder = Folder::new();
    folder.write("fire/notes.txt", "");
    assert_refused(&folder.run("play ./fire"), 1, "nothing to play");
    assert_refused(&folder.run("play fire"), 1, "there is no display");
}

#[test]
#[ignore = "needs Mesa's GL driver"]
fn feedback_on_an_old_gl_is_right_or_refused() {
    let folder = Folder::new();
    folder.write("a.wgsl", "fn pixel(p: vec2f) -> f32 { return previous(p) + 0.2; }");
    let old_gl = [("WGPU_BACKEND", "gl"), ("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_GLSL_VERSION_OVERRIDE", "330")];
    let output = folder
        .command(PROGRAM)
        .envs(old_gl)
        .args(["render", "a.wgsl", "--size", "1x1", "-o", "a.png"])
        .output()
        .unwrap();
    if output.status.success() {
        assert_eq!(Png::indices(&folder.read("a.png")).pixels, [255]);
    } else {
        assert_refused(&output, 1, "vulkan");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command(PROGRAM)
        .args(["render", "plasma", "--seconds", "3600", "-o", "-"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn palettes_print_convert_and_say_what_is_lost() {
    let folder = Folder::new();
    assert_eq!(folder.ok("palette linear-gradient(red,blue) --colors 3"), b"#ff0000ff\n#800080ff\n#0000ffff\n");
    folder.write("cycling.json", folder.ok("show oil-slick --over glow"));
    folder.ok("palette arcade -o a.GPL");
    assert_eq!(folder.ok("palette a.GPL"), folder.ok("palette arcade"));
    assert!(String::from_utf8(folder.run("palette ghost -o a.hex").stderr).unwrap().contains("alpha"));
    assert!(String::from_utf8(folder.run("palette cycling.json -o a.gpl").stderr).unwrap().contains("cycling"));
    folder.ok("palette ghost -o a.rs");
    assert!(folder.command("rustc").args(["--crate-type=lib", "--emit=metadata", "a.rs"]).status().unwrap().success());
    folder.ok("palette ghost -o a.wgsl");
    shader::check(
        &(String::from_utf8(folder.read("a.wgsl")).unwrap() + "fn pixel(p: vec2f) -> f32 { return PALETTE[9].a; }"),
    )
    .unwrap();
}

#[test]
fn list_and_completions_know_everything() {
    let folder = Folder::new();
    let list: serde_json::Value = serde_json::from_slice(&folder.ok("list --json")).unwrap();
    assert_eq!(list["effects"]["fire"]["decay"]["default"], 1.4);
    assert!(["text", "blend"].iter().all(|name| list["effects"]["fire"][name].get("min").is_none()));
    assert_eq!(list["effects"]["recolor"]["match"]["choices"][1], "nearest");
    assert!(list["presets"].as_array().unwrap().len() >= 24 && list["palettes"].as_array().unwrap().len() >= 24);
    for (command, word) in [("list", "x3_frequency"), ("completions bash", "--screensaver")] {
        assert!(String::from_utf8(folder.ok(command)).unwrap().contains(word));
    }
}

#[test]
fn classic_plasma_is_true_to_the_screen_saver() {
    let folder = Folder::new();
    for at in ["0.1", "2.5", "6.0"] {
        folder.ok(&format!("render classic-plasma --size 640x480 --at {at} -o a.png"));
        let original =
            Png::indices(&std::fs::read(project(&format!("tests/classic-plasma/classic-plasma-{at}s.png"))).unwrap());
        let ours = Png::indices(&folder.read("a.png"));
        assert!(worst_gap(&ours.pixels, &original.pixels) <= 3 && ours.info.palette == original.info.palette);
    }
    let mut palette = builtin::preset("classic-plasma").unwrap().layers()[0].palette.clone();
    palette.simplify();
    assert!(matches!(&palette.ramp, Ramp::Stops(stops) if stops.len() <= 14), "{palette:?}");
}

#[test]
fn built_in_presets_are_stored_as_saved_and_their_code_is_valid() {
    for file in project("presets").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let preset = builtin::preset(file.file_stem().unwrap().to_str().unwrap()).unwrap();
        assert_eq!(std::fs::read_to_string(&file).unwrap().replace('\r', ""), preset.to_json());
        assert_eq!((shader::errors_in(&preset).next(), preset.warnings()), (None, vec![]));
    }
}

/// By WCAG's measure: no quarter of the picture may swing by a tenth of full brightness over three times a second.
fn assert_no_strobe(name: &str, frames: &[u8]) {
    let brightness = |part: &[u8]| {
        part.chunks(4)
            .map(|p| (0.2 * f64::from(p[0]) + 0.7 * f64::from(p[1]) + 0.1 * f64::from(p[2])) / 255.0)
            .map(|v| v * v)
            .sum::<f64>()
            / (part.len() / 4) as f64
    };
    for quarter in 0..4 {
        let levels: Vec<_> = frames.chunks(96 * 56).skip(quarter).step_by(4).map(brightness).collect();
        for second in levels.windows(60) {
            let (mut extreme, mut direction, mut swings) = (second[0], 0.0, 0);
            for &level in second {
                if (level - extreme) * direction > 0.0 {
                    extreme = level;
                } else if (level - extreme).abs() >= 0.1 {
                    (extreme, direction, swings) = (level, (level - extreme).signum(), swings + 1);
                }
            }
            assert!(swings <= 6, "{name} flashes {swings} times");
        }
    }
    assert!(frames.chunks(4).any(|pixel| worst_gap(pixel, &frames[..4]) > 60), "{name} shows nothing");
}

#[test]
fn no_built_in_effect_strobes() {
    for (name, preset) in builtin::PRESETS.iter().filter(|(_, preset)| !preset.has_code()) {
        let (at, seconds) = preset.length.map_or((2, 5.0), |length| (0, length.max(5.0)));
        assert_no_strobe(
            name,
            &Folder::new().ok(&format!("render {name} --size 96x56 --at {at} --fps 60 --seconds {seconds} -o -")),
        );
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn no_code_example_strobes() {
    for (name, _) in builtin::PRESETS.iter().filter(|(_, preset)| preset.has_code()) {
        assert_no_strobe(name, &Folder::new().ok(&format!("render {name} --size 96x56 --fps 60 --seconds 5 -o -")));
    }
}

#[test]
fn layers_are_stacked_and_each_option_finds_its_layer() {
    let preset =
        Folder::new().show("plasma --set decay=2 --over fire --over glow --set plasma/speed=3 --palette gas --seed 5");
    let [plasma, fire, _glow] = preset.layers() else { panic!("not three layers") };
    assert_eq!(
        [(plasma, "speed"), (fire, "decay")].map(|(layer, name)| layer.number(layer.param(name).unwrap())),
        [3.0, 2.0]
    );
    assert_eq!((plasma.seed, fire.seed, &fire.palette), (1, 5, &shelf::get("gas").unwrap()));
}

#[test]
fn a_limit_on_the_vector_width_changes_no_byte() {
    let folder = Folder::new();
    let render = |width| {
        folder
            .command(PROGRAM)
            .env("DEMOLAB_CPU", width)
            .args("render arcade-cabinet --size 99x55 --fps 1 -o -".split(' '))
            .output()
            .unwrap()
    };
    assert!(render("sse4.2").stdout == render("").stdout && render("AVX2").stdout.len() == 4 * 99 * 55 * 4);
    assert_refused(&render("mmx"), 2, "avx2");
}

#[test]
fn a_picture_carries_unseen_text_only_when_asked() {
    let folder = Folder::new();
    let note = folder.run("render scroller --set text=secret --size 8x8 -o a.png").stderr;
    assert!(String::from_utf8(note).unwrap().contains("--with-preset"));
    assert_refused(&folder.run("show a.png"), 1, "no preset");
    folder.ok("render scroller --set text=secret --size 8x8 --with-preset -o a.png");
    assert_eq!(folder.show("a.png").layers()[0].text(), "secret");
}

#[test]
#[ignore = "needs ImageMagick and a graphics driver"]
fn a_picture_keeps_its_preset_through_another_program_and_code_renders_in_silence() {
    let folder = Folder::new();
    folder.write("launch.wgsl", "fn pixel(p: vec2f) -> f32 { return 0.5; }");
    let output = folder
        .command(PROGRAM)
        .env_remove("XDG_RUNTIME_DIR")
        .args("render launch.wgsl --with-preset -o a.png".split(' '))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(folder.command("convert").args(["a.png", "b.png"]).status().unwrap().success());
    assert_eq!(folder.show("b.png"), folder.show("launch.wgsl"));
}
