//! The presets that come with the program.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use scene::{Kind, Layer, Preset};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");

/// What the very first start opens.
pub const FIRST: &str = "bonfire-night";

/// By name, in the gallery's order: stacks, demos and the effects take turns, and the code examples come last.
pub static PRESETS: LazyLock<Vec<(&str, Preset)>> = LazyLock::new(|| {
    let files = FILES.files().map(|file| {
        let name = file.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        (name, Preset::from_json(file.contents_utf8().unwrap_or_default()).expect("the built-in presets are valid"))
    });
    let has_file = |kind: &Kind| FILES.get_file(format!("{}.json", kind.name())).is_some();
    let plain = Kind::all()
        .filter(|kind| kind.effect().is_some() && *kind != Kind::BLANK && kind.has_palette() && !has_file(kind));
    let mut all: Vec<_> = plain.map(|kind| (kind.name(), Preset::new(kind))).chain(files).collect();
    all.sort_by_key(|(name, preset)| {
        (*name != FIRST, !preset.is_timed(), Kind::all().take_while(|kind| kind.name() != *name).count())
    });
    let family = |preset: &Preset| if let [only] = preset.layers() { Ok(only.kind()) } else { Err(preset.is_timed()) };
    let turn = |i: usize| all[..i].iter().filter(|(_, earlier)| family(earlier) == family(&all[i].1)).count();
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|&i| if all[i].1.has_code() { usize::MAX } else { turn(i) });
    order.into_iter().map(|i| all[i].clone()).collect()
});

/// A built-in preset, or any effect or filter by itself, in any letter case.
pub fn preset(name: &str) -> Option<Preset> {
    let listed = PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    listed.map(|(_, preset)| preset.clone()).or_else(|| Kind::named(name).ok().map(Preset::new))
}

/// What choosing an effect or a filter starts from.
pub fn layer(kind: Kind) -> Layer {
    preset(kind.name()).map_or_else(|| Layer::new(kind), |preset| preset.layers()[0].duplicate())
}
