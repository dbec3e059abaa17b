//! What people wait for besides frames: palette edits, imports, exports, code edits and the window.

use std::cell::Cell;
use std::time::Duration;

use demolab::builtin;
use demolab::platform::Store;
use demolab::work::Opening;
use demolab::workbench::{Start, Workbench};
use divan::Bencher;
use effects::{Size, ticks};
use export::{Format, Settings, Target};
use palette::files::{self, FORMATS};
use palette::{Color, Palette, Ramp, shelf};
use pollster::block_on;
use scene::Renderer;
use shader::Shader;

fn main() {
    divan::main();
}

fn renderer(name: &str, size: Size) -> Renderer<Shader> {
    Renderer::new(builtin::preset(name).unwrap().into(), size, Shader::live)
}

/// A changed palette, as far as the renderer's new table.
#[divan::bench(args = ["fire", "classic-plasma"])]
fn palette_edit(bencher: Bencher, name: &str) {
    let mut renderer = renderer(name, Size::default());
    bencher.bench_local(|| {
        let mut preset = scene::Preset::clone(renderer.preset());
        preset.layers_mut()[0].palette.reverse();
        renderer.set_preset(preset.into());
    });
}

#[divan::bench]
fn palette_simplify(bencher: Bencher) {
    let palette = builtin::preset("classic-plasma").unwrap().layers()[0].palette.clone();
    bencher.with_inputs(|| palette.clone()).bench_refs(Palette::simplify);
}

/// The largest list that each format holds.
#[divan::bench(sample_count = 10, args = FORMATS.iter().filter(|format| format.ending != "png").map(|format| format.ending))]
fn palette_import(bencher: Bencher, ending: &str) {
    let colors = (0..65_536_u32).map(|i| Color(i.wrapping_mul(0x9e37_79b9).to_le_bytes()).with_alpha(255)).collect();
    let bytes = files::Format::for_ending(ending).unwrap().write(&Ramp::Colors(colors).into(), "many").bytes;
    bencher.bench(|| files::read(&bytes, ending).unwrap());
}

/// Four seconds at 640x360 and 30 frames a second, drawing included.
#[divan::bench(sample_count = 3, args = ["plasma", "fire", "smoke", "fire-on-neon"].into_iter().flat_map(|name| {
    ["gif", "apng", "png", "sheet", "sequence", "mp4", "webm"].map(|kind| format!("{name} {kind}"))
}))]
fn export(bencher: Bencher, case: &str) {
    let (name, kind) = case.split_once(' ').unwrap();
    let (preset, folder) = (builtin::preset(name).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join(match kind {
        "sheet" => "a.png".into(),
        "sequence" => "%04d.png".into(),
        ending => format!("a.{ending}"),
    });
    let format = if kind == "sheet" { Format::Sheet { columns: 10 } } else { Format::for_path(&path).unwrap() };
    let settings = Settings { format, ..Settings::default() };
    bencher.bench(|| {
        block_on(export::render(&preset, &settings, Target::File(&path), Shader::patient, async |_| true)).unwrap()
    });
}

/// From changed text to its picture at 640x360. The raymarcher is 30 lines.
#[divan::bench(sample_count = 20, args = ["code-1-first-plasma", "code-9-raymarcher"])]
fn code_edit(bencher: Bencher, name: &str) {
    let mut renderer = renderer(name, Size::default());
    let code = renderer.preset().layers()[0].code_text().unwrap().to_owned();
    bencher.bench_local(|| {
        // A number that is new each time, so that no driver's cache has seen the program.
        let (unique, mut preset) =
            ((demolab::platform::entropy() % 1_000_000) as f32 / 1e6, scene::Preset::clone(renderer.preset()));
        preset.layers_mut()[0].set_code(Some(&code.replace("time", &format!("(time + {unique:?})")))).unwrap();
        renderer.set_preset(preset.into());
        renderer.begin_loading();
        block_on(renderer.finish_loading(Duration::MAX));
        block_on(renderer.draw(0.0));
    });
}

#[divan::bench(sample_count = 10, args = ["plasma", "fire", "smoke", "scroller", "bonfire-night"])]
fn thumbnail(name: &str) {
    let mut renderer = renderer(name, Size::clamped(256, 144));
    block_on(renderer.advance_to(ticks(4.0)));
    block_on(renderer.draw(0.0));
}

/// One step of dragging the window's edge, at about 1080p.
#[divan::bench(sample_count = 20, args = ["plasma", "fire", "smoke", "scroller"])]
fn resize(bencher: Bencher, name: &str) {
    let (mut renderer, width) = (renderer(name, Size::default()), Cell::new(1900));
    bencher.bench_local(|| {
        renderer.resize(Size::clamped(width.replace(width.get() + 1), 1080));
        block_on(renderer.tick());
        block_on(renderer.draw(0.0));
    });
}

/// A jump within a minute at 1280x720 that has been played through, as far as the exact picture.
#[divan::bench(args = ["smoke", "bonfire-night", "voyager"], sample_count = 40)]
fn seek(bencher: Bencher, name: &str) {
    let (mut renderer, mut tick) = (renderer(name, Size::clamped(1280, 720)), 0);
    renderer.keep_checkpoints(320 << 20, 0);
    block_on(renderer.advance_to(ticks(60.0)));
    bencher.bench_local(|| {
        tick = (tick + 2221) % ticks(60.0);
        renderer.seek(tick);
        while renderer.is_behind() {
            block_on(renderer.catch_up_exactly());
        }
        block_on(renderer.draw(0.0));
    });
}

/// The panels of one frame at 1280x720, laid out and turned into triangles, with a thousand user presets.
#[divan::bench(args = ["plasma", "bonfire-night", "code-9-raymarcher"])]
fn window_frame(bencher: Bencher, name: &str) {
    let (folder, ctx) = (tempfile::tempdir().unwrap(), egui::Context::default());
    std::fs::create_dir(folder.path().join("presets")).unwrap();
    let mut preset = builtin::preset(name).unwrap();
    preset.layers_mut()[0].palette = shelf::get("gold").unwrap();
    (0..1000).for_each(|i| std::fs::write(folder.path().join(format!("presets/{i}.json")), preset.to_json()).unwrap());
    let start = block_on(Start::prepare(Store::at(folder.path()), Some(Ok(Opening::untouched(preset)))));
    let (mut workbench, mut frame) = (Workbench::new(&ctx, start), eframe::Frame::_new_kittest());
    let mut draw = || {
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1280.0, 720.0))),
            ..Default::default()
        };
        let mut output = ctx.run_ui(input, |ui| eframe::App::ui(&mut workbench, ui, &mut frame));
        output.textures_delta.clear();
        ctx.tessellate(output.shapes, 1.0)
    };
    (0..2000).for_each(|_| drop(draw()));
    bencher.bench_local(draw);
}
