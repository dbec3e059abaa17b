//! One tick and its RGBA picture, through the library. `RAYON_NUM_THREADS=1` gives one core's figures.

use std::fmt;

use demolab::builtin;
use divan::{Bencher, black_box};
use effects::{Cpu, Size, ticks};
use pollster::block_on;
use scene::code::NoCode;
use scene::{Alpha, Blend, Kind, Knob, Motion, Preset, Renderer};

const NAMES: [&str; 5] = ["classic-plasma", "plasma", "fire", "scroller", "smoke"];
const FULL_HD: &str = "1920x1080";

fn main() {
    divan::main();
}

struct Case {
    name: String,
    preset: Preset,
    size: Size,
    cpu: Cpu,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

fn case(name: &str, detail: &str, size: &str) -> Case {
    Case {
        name: format!("{name} {detail}"),
        preset: builtin::preset(name).unwrap(),
        size: size.parse().unwrap(),
        cpu: Cpu::default(),
    }
}

fn frames(bencher: Bencher, case: &Case) {
    let mut renderer = Renderer::with_cpu(case.preset.clone().into(), case.size, || NoCode, case.cpu);
    let mut pixels = vec![[0; 4]; case.size.area()];
    // By then the picture is full.
    block_on(renderer.advance_to(ticks(2.0 * case.preset.poster_time())));
    bencher.bench_local(|| {
        block_on(renderer.tick());
        block_on(renderer.picture()).paint(Alpha::Premultiplied, black_box(&mut pixels));
    });
}

/// The limit that memory sets.
#[divan::bench]
fn baseline_fill(bencher: Bencher) {
    let mut pixels = vec![0_u32; 1920 * 1080];
    bencher.bench_local(|| black_box(&mut pixels).fill(black_box(0x1234_5678)));
}

/// The last step of any classic effect, as it is usually written.
#[divan::bench]
fn baseline_palette_loop(bencher: Bencher) {
    let (indices, table): (Vec<_>, [u32; 256]) = ((0..1920 * 1080).map(|i| i as u8).collect(), black_box([7; 256]));
    let mut pixels = vec![0; indices.len()];
    bencher.bench_local(|| {
        black_box(&mut pixels).iter_mut().zip(&indices).for_each(|(pixel, &i)| *pixel = table[usize::from(i)])
    });
}

#[divan::bench(args = NAMES.into_iter().flat_map(|name| {
    Cpu::available().into_iter().map(move |(width, cpu)| Case { cpu, ..case(name, width, FULL_HD) })
}))]
fn by_vector_width(bencher: Bencher, case: &Case) {
    frames(bencher, case);
}

#[divan::bench(sample_count = 30, args = NAMES[1..].iter().flat_map(|name| {
    ["320x200", "1001x563", "1080x1920", "3840x2160", "7680x4320"].map(|size| case(name, size, size))
}))]
fn by_size(bencher: Bencher, case: &Case) {
    frames(bencher, case);
}

#[divan::bench(args = builtin::PRESETS.iter().filter(|(_, preset)| !preset.has_code()).map(|(name, _)| case(name, "", FULL_HD)))]
fn gallery(bencher: Bencher, case: &Case) {
    frames(bencher, case);
}

/// Plasma under one more layer: plasma again with each blend, or a filter.
fn stacks() -> Vec<Case> {
    let over = |top: &str, detail: &str| {
        let mut case = case("plasma", detail, FULL_HD);
        case.preset.insert(1, builtin::preset(top).unwrap().layers()).unwrap();
        case
    };
    let blended = Blend::ALL.map(|blend| {
        let mut case = over("plasma", blend.name());
        [("blend", blend.name()), ("opacity", "0.9")]
            .iter()
            .for_each(|(name, value)| case.preset.set(name, value).unwrap());
        case
    });
    blended
        .into_iter()
        .chain(Kind::all().filter(|kind| kind.effect().is_none()).map(|kind| over(kind.name(), kind.name())))
        .collect()
}

#[divan::bench(args = stacks())]
fn one_more_layer(bencher: Bencher, case: &Case) {
    frames(bencher, case);
}

fn extremes() -> Vec<Case> {
    let mut cases = Vec::new();
    for effect in Kind::all().filter(|&kind| kind != Kind::BLANK && kind.has_palette()).filter_map(Kind::effect) {
        let [mut least, mut most, mut moving] =
            ["least", "most", "all moving, text"].map(|detail| case(effect.name, detail, FULL_HD));
        for param in effect.params() {
            least.preset.layers_mut()[0].set_number(param, param.min);
            most.preset.layers_mut()[0].set_number(param, param.max);
            let motion = Some(Motion::new((param.max - param.min) / 4.0));
            moving.preset.layers_mut()[0].set_knob(param, Knob { motion, ..Knob::still(param.default) });
        }
        cases.extend([least, most]);
        for (detail, text) in
            effect.source.text.iter().flat_map(|_| {
                [("", "A burning title".into()), (" of 64 KB", "The quick brown fox jumps. ".repeat(2400))]
            })
        {
            moving.preset.set("text", &text).unwrap();
            cases.push(Case { name: moving.name.clone() + detail, preset: moving.preset.clone(), ..moving });
        }
        cases.extend(effect.source.text.is_none().then_some(moving));
    }
    let mut full = case("smoke", "full screen", FULL_HD);
    [("dissolve", "0"), ("pressure", "1"), ("radius", "0.3"), ("curl", "12")]
        .iter()
        .for_each(|(name, value)| full.preset.set(name, value).unwrap());
    cases.push(full);
    cases
}

#[divan::bench(args = extremes())]
fn at_extremes(bencher: Bencher, case: &Case) {
    frames(bencher, case);
}
