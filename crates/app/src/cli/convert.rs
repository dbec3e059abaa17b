//! `demolab palette`.

use anyhow::{Context, Result};
use palette::Order;
use palette::files::{FORMATS, Format};

use super::args::{Convert, SortBy};
use super::{WrongUsage, print, refuse_to_replace, resolve, warn};
use crate::input::stem_of;

pub fn run(args: &Convert) -> Result<()> {
    let mut palette =
        resolve::picked_palette(&args.palette, args.pick.as_deref(), args.colors.map(|count| count as usize))?;
    match args.sort {
        Some(SortBy::Lightness) => palette.sort(Order::Lightness),
        Some(SortBy::Hue) => palette.sort(Order::Hue),
        None => {}
    }
    if let Some(allowed) = &args.snap {
        palette.snap(&resolve::palette(allowed).context("--snap")?.colors());
    }
    let Some(path) = args.output.as_deref().filter(|path| path.as_os_str() != "-") else {
        return print(palette.colors().iter().map(|color| color.to_hex8() + "\n").collect::<String>());
    };
    let inputs = std::iter::once(&args.palette).chain(&args.snap);
    refuse_to_replace(inputs.filter_map(|input| resolve::palette_file(input)), path)?;
    let (name, ending) = (path.display(), path.extension().unwrap_or_default().to_string_lossy());
    let format = Format::for_ending(&ending).ok_or_else(|| {
        let endings: Vec<_> = FORMATS.iter().map(|format| format.ending).collect();
        WrongUsage(format!("{name}: the ending picks the format: .{}", endings.join(", .")))
    })?;
    let written = format.write(&palette, &stem_of(path));
    export::write_whole(path, &written.bytes).with_context(|| format!("cannot write {name}"))?;
    written.notes.iter().for_each(|note| warn(format!("{name}: {note}")));
    Ok(())
}
