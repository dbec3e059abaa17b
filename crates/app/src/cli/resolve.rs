//! From the PRESET and PALETTE arguments to the things themselves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use effects::near_miss;
use palette::files::Found;
use palette::{Palette, shelf};
use scene::code::CodeError;
use scene::{Kind, Layer, Preset, share};
use sound::Tune;

use super::args::Changes;
use super::warn;
use crate::input::{Form, Input};
use crate::work::Opening;
use crate::{builtin, fonts};

/// An argument that was read as a preset.
#[derive(Clone)]
struct Source {
    /// What messages call it.
    name: String,
    /// Neither, if it is built in.
    form: Option<Form>,
    path: Option<PathBuf>,
    layer_count: usize,
}

pub struct Resolved {
    pub preset: Preset,
    /// Where its layers came from, bottom first.
    sources: Vec<Source>,
}

impl Resolved {
    fn name(&self) -> &str {
        &self.sources[0].name
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| source.path.as_deref())
    }

    /// A problem with a layer's code, as `file:line:column: cause`.
    pub fn locate(&self, place: usize, error: &CodeError) -> String {
        let mut by_layer = self.sources.iter().flat_map(|source| std::iter::repeat_n(source, source.layer_count));
        let (Source { name, form, .. }, layer) =
            (by_layer.nth(place).unwrap_or(&self.sources[0]), self.preset.layer_prefix(place));
        match (error.place, form) {
            (None, _) => format!("{name}: {layer}{error}"),
            (_, Some(Form::Code)) => format!("{name}:{error}"),
            _ => format!("{name}:{layer}{error} (counting within the preset's code)"),
        }
    }

    /// For the window, which counts the changes as edits.
    pub fn opening(mut self, changes: &Changes) -> Result<Opening> {
        let mut opening = match &self.sources[0] {
            Source { form: Some(form), path, .. } => Opening::read(self.preset.clone(), *form, path.clone()),
            _ => Opening::untouched(self.preset.clone()),
        };
        self.apply(changes, &overlays(changes)?)?;
        opening.draft.document = std::sync::Arc::new(self.preset.into());
        Ok(opening)
    }

    /// `overlays` are the presets that `changes` name, read beforehand since standard input can be read only once.
    fn apply(&mut self, changes: &Changes, overlays: &[Self]) -> Result<()> {
        let preset = &mut self.preset;
        for overlay in overlays {
            preset.insert(preset.layers().len(), overlay.preset.layers()).context("--over")?;
            self.sources.extend(overlay.sources.iter().cloned());
        }
        for (name, value) in &changes.set {
            preset.set(name, value).context("--set")?;
        }
        if let Some(argument) = &changes.palette {
            top(preset, Layer::uses_palette)
                .context("--palette: no layer has a palette; --over recolor gives any picture one")?
                .palette
                .recolor(palette(argument)?);
        }
        if let Some(seed) = changes.seed {
            top(preset, |layer| layer.kind().effect().is_some()).context("--seed: no layer has a seed")?.seed = seed;
        }
        if let Some(path) = &changes.image {
            let place = preset.layers().iter().rposition(Layer::uses_artwork);
            let place = place.context(
                "--image: no layer takes a picture; fire, smoke, title and image do, and code that reads one",
            )?;
            let input = Input::file(path)?;
            preset.set_artwork(place, input.artwork()?.into()).context("--image")?;
        }
        if let Some(argument) = &changes.font {
            let name = if argument.is_file() {
                Input::file(argument)?.into_font()
            } else {
                fonts::find(&argument.to_string_lossy())
            }?;
            // One that has text comes before one that could have.
            let layers = preset.layers_mut().iter_mut().filter(|layer| layer.kind().text().is_some());
            fonts::set(
                layers.max_by_key(|layer| !layer.text().is_empty()).context("--font: no layer has text")?,
                &name,
            )?;
        }
        fonts::refresh_all(preset);
        Ok(())
    }
}

/// The files that the changes read, presets aside.
pub fn files_of(changes: &Changes) -> impl Iterator<Item = &Path> {
    [changes.palette.as_deref().and_then(palette_file), changes.image.as_deref(), changes.font.as_deref()]
        .into_iter()
        .flatten()
}

fn top(preset: &mut Preset, is_wanted: fn(&Layer) -> bool) -> Option<&mut Layer> {
    preset.layers_mut().iter_mut().rfind(|layer| is_wanted(layer))
}

/// A file, unless the argument can only be a mistyped name.
fn file<'a>(argument: &Path, kind: &str, names: impl Iterator<Item = &'a str>) -> Result<Input> {
    if !argument.exists() && argument.extension().is_none() && argument.components().count() <= 1 {
        let typed = argument.to_string_lossy();
        let hint = near_miss(&typed, names).unwrap_or_else(|| "; `demolab list` names them".into());
        bail!("\"{typed:.60}\" is neither a file nor a built-in {kind}{hint}");
    }
    Input::file(argument)
}

/// The preset as it is stored, before any changes.
pub fn stored(argument: &Path) -> Result<Resolved> {
    let resolved = |preset: Preset, name, form, path| Resolved {
        sources: vec![Source { name, form, path, layer_count: preset.layers().len() }],
        preset,
    };
    let text = argument.to_string_lossy();
    if let Some(preset) = builtin::preset(&text) {
        return Ok(resolved(preset, text.into(), None, None));
    }
    let input = match &*text {
        "-" => Input::stream("standard input", std::io::stdin().lock())?,
        code if share::is_in(code) && !argument.exists() => Input::new("the argument", code),
        _ => {
            file(argument, "preset", builtin::PRESETS.iter().map(|&(name, _)| name).chain(Kind::all().map(Kind::name)))?
        }
    };
    let (preset, form) = input.preset()?;
    Ok(resolved(preset, input.name, Some(form), input.path))
}

pub fn overlays(changes: &Changes) -> Result<Vec<Resolved>> {
    changes.over.iter().map(|argument| stored(argument).context("--over")).collect()
}

pub fn preset(argument: &Path, changes: &Changes) -> Result<Resolved> {
    changed(stored(argument)?, changes, &overlays(changes)?)
}

pub fn changed(mut resolved: Resolved, changes: &Changes, overlays: &[Resolved]) -> Result<Resolved> {
    resolved.apply(changes, overlays)?;
    resolved.preset.warnings().iter().for_each(|warning| warn(format!("{}: {warning}", resolved.name())));
    Ok(resolved)
}

/// The argument, unless it is a built-in name, which wins over a file.
pub fn palette_file(argument: &Path) -> Option<&Path> {
    shelf::get(&argument.to_string_lossy()).is_none().then_some(argument)
}

pub fn palette(argument: &Path) -> Result<Palette> {
    picked_palette(argument, None, None)
}

/// The one that `pick` names, or the usual one, made of `count` colours.
pub fn picked_palette(argument: &Path, pick: Option<&str>, count: Option<usize>) -> Result<Palette> {
    let (name, found) = palettes(argument)?;
    let choices = found.choices(count.unwrap_or(Found::USUAL_COUNT));
    let names = || {
        let named =
            (1..).zip(&choices).map(|(number, choice)| format!("{number} {}", choice.name).trim_end().to_owned());
        named.collect::<Vec<_>>().join(", ")
    };
    let place = match pick {
        Some(pick) => (choices.iter().position(|choice| choice.name.eq_ignore_ascii_case(pick)))
            .or(pick
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1))
                .filter(|&place| place < choices.len()))
            .with_context(|| format!("--pick: {name} has no \"{pick:.60}\", only {}", names()))?,
        // A picture's own colours are in no order that could be resampled.
        None if count.is_some() && found.photo.is_some() && !found.has_table() => choices.len() - 1,
        None => 0,
    };
    if pick.is_none() && found.stored().len() > 1 {
        warn(format!(
            "{name}: the first of its palettes was taken; `demolab palette --pick` takes any of {:.400}",
            names()
        ));
    }
    let mut choice = choices[place].clone();
    choice.notes.iter().for_each(|note| warn(format!("{name}: {note}")));
    count.filter(|_| place < found.stored().len()).inspect(|&count| choice.palette.posterize(count));
    Ok(choice.palette)
}

/// With what messages call them.
fn palettes(argument: &Path) -> Result<(String, Found)> {
    let text = argument.to_string_lossy();
    if let Some(palette) = shelf::get(&text) {
        return Ok((text.into(), palette.into()));
    }
    let lower = text.to_lowercase();
    let is_typed =
        ["gradient(", "rgb(", "rgba(", "hsl(", "oklch(", "coolors.co/"].iter().any(|sign| lower.contains(sign))
            || text.trim_start().starts_with('#');
    let input = match &*text {
        "-" => Input::stream("standard input", std::io::stdin().lock())?,
        typed if is_typed && !argument.exists() => Input::new("the palette argument", typed),
        _ => file(argument, "palette", shelf::names())?,
    };
    Ok((input.name.clone(), input.palettes()?))
}

/// Heard to its end, or only far enough to know that it is sound.
pub fn tune(input: &Input, is_whole: bool) -> Result<Tune> {
    let source = pollster::block_on(input.sound())?;
    pollster::block_on(Tune::hear(source, async |so_far| is_whole || so_far.tune().is_none()))
        .context(input.name.clone())
}
