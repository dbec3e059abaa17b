//! The presets that come with the program.

use std::sync::LazyLock;

use effects::{EFFECTS, Preset};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");

/// By name, in the gallery's order: the effects take turns, and the code examples come last.
pub static PRESETS: LazyLock<Vec<(&str, Preset)>> = LazyLock::new(|| {
    let defaults =
        EFFECTS.iter().filter(|effect| effect.name != "blank").map(|effect| (effect.name, Preset::new(effect)));
    let files = FILES.files().map(|file| {
        let name = file.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        (name, Preset::from_json(file.contents_utf8().unwrap_or_default()).expect("the built-in presets are valid"))
    });
    let all: Vec<_> = defaults.chain(files).collect();
    let turn = |i: usize| all[..i].iter().filter(|(_, earlier)| earlier.effect == all[i].1.effect).count();
    let mut order: Vec<_> = (0..all.len()).collect();
    order.sort_by_key(|&i| if all[i].1.code().is_some() { usize::MAX } else { turn(i) });
    order.into_iter().map(|i| all[i].clone()).collect()
});

/// A built-in preset or a bare effect, in any letter case.
pub fn preset(name: &str) -> Option<Preset> {
    let listed =
        || PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, preset)| preset.clone());
    effects::Effect::named(name).ok().map(Preset::new).or_else(listed)
}
