//! Every reader is fed damaged files, and must answer each with a result or an error.
//!
//! `FUZZ_SECONDS=300` has each run that long, and `FUZZ_SAMPLES=FOLDER` adds the files there to what it starts from.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use demolab::input::Input;
use demolab::remote::{MidiParser, osc_wishes};
use effects::Size;
use pollster::block_on;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use scene::code::NoCode;
use scene::{Alpha, Preset, Renderer};

use crate::music::kicks;
use crate::program::{Folder, project};

const ROUNDS: u64 = 300;
const ODD_WORDS: [&str; 14] =
    ["0", "-1", "1e38", "1e-40", "4294967296", "65536", "0.5", "null", "[]", "\"\"", "é", "\u{feff}", "\\\n", "/*"];

fn files_in(folder: &Path) -> Vec<Input> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![Input::file(&path).unwrap()] })
        .collect();
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    inputs
}

/// Text keeps to whole words more often than not, or it would seldom get past its first check.
fn damage(bytes: &mut Vec<u8>, other: &[u8], rng: &mut Xoshiro256PlusPlus) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let word = |bytes: &[u8], rng: &mut Xoshiro256PlusPlus| {
        let at = rng.random_range(0..=bytes.len());
        let start = at - bytes[..at].iter().rev().take_while(|byte| is_in_word(byte)).count();
        start..(at + bytes[at..].iter().take_while(|byte| is_in_word(byte)).count().max(1)).min(bytes.len())
    };
    // Headers matter most.
    let reach = if rng.random() { bytes.len() } else { bytes.len().min(200) };
    let (at, length) = (rng.random_range(0..=reach), 1 << rng.random_range(0..6));
    let run = at..(at + length).min(bytes.len());
    let (old, new) = match rng.random_range(if str::from_utf8(bytes).is_ok() { 0..10 } else { 0..6 }) {
        0 => (run, Vec::new()),
        1 => (at..at, bytes[run].repeat(rng.random_range(1..40))),
        2 => (run.clone(), vec![*[0, 0x7f, 0x80, 0xff].choose(rng).unwrap(); run.len().min(4)]),
        3 | 4 => (at..run.end.min(at + 1), vec![rng.random()]),
        5 => (at..bytes.len(), other[other.len().min(at + length)..].into()),
        6 | 7 => (word(bytes, rng), ODD_WORDS.choose(rng).unwrap().as_bytes().into()),
        _ => (word(bytes, rng), other[word(other, rng)].into()),
    };
    bytes.splice(old, new);
}

/// `read` returns whether it took the input.
fn fuzz(name: &'static str, samples: Vec<Input>, read: fn(&Input) -> bool) {
    // Reading code recurses, and takes several times the stack without optimisation.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(move || run(name, samples, read)).unwrap().join().unwrap();
}

fn run(name: &str, mut samples: Vec<Input>, read: fn(&Input) -> bool) {
    assert!(samples.iter().all(read));
    let others = std::env::var_os("FUZZ_SAMPLES").map_or(Vec::new(), |folder| files_in(folder.as_ref()));
    samples.extend(others.into_iter().filter(|input| input.bytes.len() < 1 << 20 && read(input)));
    let time = Duration::from_secs(std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap()));
    let (started, mut seed, mut taken, mut slowest) = (Instant::now(), 0, 0, (Duration::ZERO, 0));
    while seed < ROUNDS || started.elapsed() < time {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let [sample, other] = [(); 2].map(|()| samples.choose(&mut rng).unwrap());
        let mut input = Input::new(&sample.file_name(), &*sample.bytes);
        (0..rng.random_range(1..4)).for_each(|_| damage(&mut input.bytes, &other.bytes, &mut rng));
        let (since, kept) =
            (Instant::now(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}-{}", input.name)));
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&input)));
        if outcome.is_err() || since.elapsed() > Duration::from_secs(5) {
            std::fs::write(&kept, &input.bytes).unwrap();
        }
        taken += u64::from(outcome.unwrap_or_else(|_| panic!("the input is in {}", kept.display())));
        (slowest, seed) = (slowest.max((since.elapsed(), seed)), seed + 1);
    }
    println!(
        "{name}: {taken} of {seed} taken, from {} samples; the slowest, with its seed: {slowest:?}",
        samples.len()
    );
    assert!(0 < taken && taken < seed);
}

#[test]
fn presets() {
    let mut samples =
        [files_in(&project("presets")), files_in(&project("tests/frozen"))].into_iter().flatten().collect::<Vec<_>>();
    samples.retain(|input| input.preset().is_ok() && input.bytes.len() < 20_000);
    fuzz("preset", samples, |input| {
        let Ok((preset, _)) = input.preset() else { return false };
        assert_eq!(Preset::from_json(&preset.to_json()).as_ref(), Ok(&preset));
        let mut renderer = Renderer::new(preset.into(), Size::clamped(40, 23), || NoCode);
        block_on(renderer.advance_to(2));
        block_on(renderer.picture()).to_rgba(Alpha::Straight).len() == 40 * 23
    });
}

#[test]
fn code() {
    let layers = demolab::builtin::PRESETS.iter().flat_map(|(_, preset)| preset.layers());
    let mut samples: Vec<_> = layers.filter_map(|layer| Some(Input::new("a.glsl", layer.code_text()?))).collect();
    let pass = r#"{"type": "image", "code": "void mainImage(out vec4 o, vec2 u) {}", "inputs": [{"channel": 0, "ctype": "music"}]}"#;
    samples.push(Input::new("a.json", format!(r#"{{"Shader": {{"info": {{"name": "A"}}, "renderpass": [{pass}]}}}}"#)));
    fuzz("code", samples, |input| {
        input.preset().is_ok_and(|(preset, _)| preset.has_code() && shader::errors_in(&preset).next().is_none())
    });
}

#[test]
fn palettes() {
    let fire = palette::shelf::get("fire").unwrap();
    let written = palette::files::FORMATS
        .iter()
        .map(|format| Input::new(&format!("a.{}", format.ending), format.write(&fire, "a").bytes));
    let typed = [
        "a { --b: oklch(0.5 0.1 calc(3 * 9)); background: radial-gradient(in hsl, var(--b) 4px, 30%, color-mix(in srgb, red, blue)) }",
        "<svg><linearGradient><stop offset='.2' stop-color='red'/><stop offset='1' style='stop-color:#00f'/></linearGradient></svg>",
        "r,g,b\n0.1,0.5,1.0\n0.2,0.3,0.4\n",
    ];
    fuzz("palette", written.chain(typed.map(|text| Input::new("a.txt", text))).collect(), |input| {
        input.palettes().is_ok_and(|found| found.choices(8).iter().all(|choice| choice.palette.table().len() == 256))
    });
}

#[test]
fn pictures() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 90 2'><path d='M0 0h9l2 2z' fill='red'/><text y='2' font-size='2'>A</text></svg>";
    let mut samples = vec![Input::new("a.svg", svg)];
    for format in [image::ImageFormat::Png, image::ImageFormat::Jpeg, image::ImageFormat::Bmp, image::ImageFormat::WebP]
    {
        let mut file = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_fn(19, 13, |x, y| [x as u8 * 9, y as u8 * 9, 99].into())
            .write_to(&mut file, format)
            .unwrap();
        samples.push(Input::new("a", file.into_inner()));
    }
    fuzz("picture", samples, |input| input.is_picture() && input.artwork_and_palettes().0.is_ok());
}

#[test]
fn tunes() {
    fuzz("tune", vec![Input::new("a.wav", kicks(0.3))], |input| {
        let hear = |source| block_on(sound::Tune::hear(source, async |so_far| so_far.tune().is_none())).is_ok();
        let (folder, name) = (Folder::new(), input.file_name());
        input.is_sound() && block_on(Input::file(&folder.write(&name, &input.bytes)).unwrap().sound()).is_ok_and(hear)
    });
}

#[test]
fn midi_and_osc() {
    let osc = b"#bundle\0\0\0\0\0\0\0\0\x01\0\0\0\x1c/demolab/fire/text\0\0,s\0\0Hi\0\0";
    fuzz("packet", vec![Input::new("osc", *osc), Input::new("midi", [0xb0, 7, 0xf8, 1, 0x90, 60, 9])], |input| {
        let mut parser = MidiParser::default();
        input.bytes.iter().filter_map(|&byte| parser.push(byte)).count() + osc_wishes(&input.bytes).len() > 0
    });
}
