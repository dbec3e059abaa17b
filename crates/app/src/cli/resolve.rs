//! From the PRESET and PALETTE arguments to the things themselves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use effects::code::CodeError;
use effects::{Preset, did_you_mean, share};
use palette::{Palette, shelf};

use super::args::Changes;
use super::warn;
use crate::builtin;
use crate::input::{Form, Input};

pub struct Resolved {
    pub preset: Preset,
    /// What messages call it.
    pub name: String,
    pub file: Option<(PathBuf, Form)>,
    /// Whether it is neither built in nor in a file.
    pub is_only_copy: bool,
}

impl Resolved {
    /// A problem with the code, as `file:line:column: cause`.
    pub fn locate(&self, error: &CodeError) -> String {
        match (error.place, &self.file) {
            (None, _) => format!("{}: {error}", self.name),
            (_, Some((_, Form::Wgsl))) => format!("{}:{error}", self.name),
            _ => format!("{}:{error} (counting within the preset's code)", self.name),
        }
    }
}

/// A file, unless the argument can only be a mistyped name.
fn file<'a>(argument: &Path, kind: &str, names: impl Iterator<Item = &'a str>) -> Result<Input> {
    if !argument.exists() && argument.extension().is_none() && argument.components().count() <= 1 {
        let typed = argument.to_string_lossy();
        bail!("\"{typed:.60}\" is neither a file nor a built-in {kind}{}", did_you_mean(&typed, names));
    }
    Input::file(argument)
}

/// The preset as it is stored, before any changes.
pub fn stored(argument: &Path) -> Result<Resolved> {
    let text = argument.to_string_lossy();
    if let Some(preset) = builtin::preset(&text) {
        return Ok(Resolved { preset, name: text.into(), file: None, is_only_copy: false });
    }
    let input = match &*text {
        "-" => Input::stream("standard input", std::io::stdin().lock())?,
        code if share::find(code).is_some() && !argument.exists() => Input::new("the argument", code),
        _ => file(argument, "preset", builtin::PRESETS.iter().map(|&(name, _)| name))?,
    };
    let (preset, form) = input.preset()?;
    Ok(Resolved {
        preset,
        name: input.name,
        is_only_copy: input.path.is_none(),
        file: input.path.map(|path| (path, form)),
    })
}

pub fn apply(changes: &Changes, preset: &mut Preset) -> Result<()> {
    for (name, value) in &changes.set {
        preset.set(name, value).context("--set")?;
    }
    if let Some(argument) = &changes.palette {
        let palette = palette(argument)?;
        if palette.cycle == 0.0 { preset.palette.recolor(palette) } else { preset.palette = palette }
    }
    preset.seed = changes.seed.unwrap_or(preset.seed);
    Ok(())
}

pub fn preset(argument: &Path, changes: &Changes) -> Result<Resolved> {
    let mut resolved = stored(argument)?;
    apply(changes, &mut resolved.preset)?;
    resolved.preset.warnings().iter().for_each(|warning| warn(format!("{}: {warning}", resolved.name)));
    Ok(resolved)
}

pub fn palette(argument: &Path) -> Result<Palette> {
    let text = argument.to_string_lossy();
    if let Some(palette) = shelf::get(&text) {
        return Ok(palette);
    }
    let is_typed = text.to_lowercase().contains("gradient(") || text.trim_start().starts_with('#');
    let input = match &*text {
        "-" => Input::stream("standard input", std::io::stdin().lock())?,
        typed if is_typed && !argument.exists() => Input::new("the palette argument", typed),
        _ => file(argument, "palette", shelf::names())?,
    };
    let read = input.palette()?;
    read.notes.iter().for_each(|note| warn(format!("{}: {note}", input.name)));
    Ok(read.value)
}
