//! Palette files. Reading goes by content, writing by the file's ending.

mod arrays;
mod binary;
mod css;
mod ggr;
mod lists;
mod pictures;

use crate::{Color, MAX_COLORS, MAX_TEXT_BYTES, Palette, Ramp, Table, decode_text};

/// Why a file could not be read. The caller adds the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    pub line: Option<usize>,
    pub message: String,
}

impl ReadError {
    fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }

    fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }
}

/// A result, with remarks on what had to be assumed or could not be carried over.
#[derive(Debug)]
pub struct Noted<T> {
    pub value: T,
    pub notes: Vec<String>,
}

type Notes = Vec<String>;

/// Reads a palette in any known format. `ending` only settles what the content leaves open.
pub fn read(bytes: &[u8], ending: &str) -> Result<Noted<Palette>, ReadError> {
    let mut notes = Notes::new();
    let palette = match bytes {
        [0x89, b'P', b'N', b'G', ..] => list(pictures::read_png(bytes)?),
        [b'G', b'I', b'F', b'8', ..] => list(pictures::read_gif(bytes)?),
        [b'A', b'S', b'E', b'F', ..] => list(binary::read_ase(bytes, &mut notes)?),
        [b'R', b'I', b'F', b'F', ..] => list(binary::read_riff(bytes)?),
        _ if bytes.len() > MAX_TEXT_BYTES => Err(ReadError::new("a palette can be at most 4 MB")),
        _ => read_unmarked(bytes, &ending.to_ascii_lowercase(), &mut notes),
    }?;
    if let Ramp::Colors(colors) = &palette.ramp
        && colors.len() > 256
    {
        notes.push(format!("all {} colours are kept, but a picture shows only 256 of them", colors.len()));
    }
    Ok(Noted { value: palette, notes })
}

/// Raw colour tables have no signature, and a text file can have just their length.
fn read_unmarked(bytes: &[u8], ending: &str, notes: &mut Notes) -> Result<Palette, ReadError> {
    let (text, _) = decode_text(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let is_text = !text.chars().any(|c| c.is_control() && !c.is_whitespace());
    match read_text(text, notes) {
        Err(error) if is_text && (text.is_ascii() && text.contains('\n') || !binary::is_raw(bytes)) => Err(error),
        Err(_) if binary::is_raw(bytes) => list(binary::read_raw(bytes, ending == "act", notes)?),
        Err(_) if bytes.get(4..6) == Some(&[0xe0, 0xa5]) => {
            Err(ReadError::new("this is an Aseprite sprite, not a swatch file; save its palette as .gpl"))
        }
        Err(_) => Err(ReadError::new("this is not in any palette format that demolab knows, or it is cut off")),
        palette => palette,
    }
}

fn read_text(text: &str, notes: &mut Notes) -> Result<Palette, ReadError> {
    let first = lines(text).next().map_or(String::new(), |(_, line)| line.to_ascii_lowercase());
    if first.starts_with("gimp palette") {
        list(lists::read_gpl(text)?)
    } else if first.starts_with("gimp gradient") {
        ggr::read(text)
    } else if first.starts_with("jasc-pal") {
        list(lists::read_jasc(text)?)
    } else if first.starts_with('{') {
        read_json(text)
    } else if let Some(start) = css::find(text) {
        css::read(text, start)
    } else if lists::is_map(text) {
        list(lists::read_map(text, notes)?)
    } else {
        list(lists::read_hex(text)?)
    }
}

/// A palette as presets store it, alone or inside its preset. Of several layers' it is the top one's.
fn read_json(text: &str) -> Result<Palette, ReadError> {
    #[derive(serde::Deserialize)]
    struct Holder {
        palette: Option<Palette>,
        #[serde(default)]
        layers: Vec<Holder>,
    }
    let Holder { palette, layers } = serde_json::from_str(text).map_err(ReadError::new)?;
    let top = layers.into_iter().rev().find_map(|layer| layer.palette);
    palette.or(top).map_or_else(|| serde_json::from_str(text).map_err(ReadError::new), Ok)
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Classic Mac OS ended lines with a bare carriage return.
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    lines.map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

fn check_count(count: usize) -> Result<(), ReadError> {
    match count {
        0 => Err(ReadError::new("there are no colours in it")),
        1..=MAX_COLORS => Ok(()),
        _ => Err(ReadError::new("a palette can have at most 65,536 colours or stops")),
    }
}

fn list(colors: Vec<Color>) -> Result<Palette, ReadError> {
    check_count(colors.len())?;
    Ok(Ramp::Colors(colors).into())
}

/// A foreign gradient as stops where they give its `exact` colours, else as those 256 colours.
fn stops_if_faithful(stops: Palette, exact: &Table) -> Palette {
    let alike = |(a, b): (&Color, &Color)| a.levels_from(*b) <= 1 || a.alpha().max(b.alpha()) == 0;
    if stops.table().iter().zip(exact.iter()).all(alike) { stops } else { Ramp::Colors(exact.to_vec()).into() }
}

/// A format that demolab writes.
pub struct Format {
    pub ending: &'static str,
    pub title: &'static str,
    pub holds_alpha: bool,
    pub most_colors: usize,
    encode: fn(&Palette, &str) -> Vec<u8>,
}

const fn format(ending: &'static str, title: &'static str, encode: fn(&Palette, &str) -> Vec<u8>) -> Format {
    Format { ending, title, holds_alpha: true, most_colors: MAX_COLORS, encode }
}

pub const FORMATS: &[Format] = &[
    Format { holds_alpha: false, ..format("gpl", "GIMP palette", lists::write_gpl) },
    Format { most_colors: 256, ..format("ggr", "GIMP gradient", ggr::write) },
    Format { holds_alpha: false, ..format("pal", "JASC palette", lists::write_jasc) },
    Format { holds_alpha: false, most_colors: 256, ..format("act", "Adobe colour table", binary::write_act) },
    Format { holds_alpha: false, most_colors: 256, ..format("map", "Fractint map", lists::write_map) },
    Format { holds_alpha: false, ..format("hex", "Hex codes", lists::write_hex) },
    format("txt", "Paint.NET palette", lists::write_paint_net),
    format("png", "PNG swatch strip", pictures::write_png),
    Format { most_colors: 256, ..format("css", "CSS gradient", css::write) },
    format("json", "demolab palette", |palette, _| serde_json::to_vec_pretty(palette).unwrap_or_default()),
    format("rs", "Rust array", arrays::write_rust),
    format("h", "C array", arrays::write_c),
    format("wgsl", "WGSL array", arrays::write_wgsl),
];

impl Format {
    pub fn for_ending(ending: &str) -> Option<&'static Self> {
        let ending = if ending.eq_ignore_ascii_case("c") { "h" } else { ending };
        FORMATS.iter().find(|format| format.ending.eq_ignore_ascii_case(ending))
    }

    /// The file's bytes. `name` goes in where the format has room for one.
    pub fn write(&self, palette: &Palette, name: &str) -> Noted<Vec<u8>> {
        let mut notes = Notes::new();
        let mut palette = palette.clone();
        let colors = palette.colors();
        if colors.len() > self.most_colors {
            notes.push(format!(".{} holds {} colours, so that many were picked", self.ending, self.most_colors));
            palette.posterize(self.most_colors);
        }
        if !self.holds_alpha && !colors.iter().all(|color| color.is_opaque()) {
            notes.push(format!(
                ".{} cannot hold alpha, so opacity was left out; .png, .txt and .ggr keep it",
                self.ending
            ));
        }
        if palette.cycle != 0.0 && self.ending != "json" {
            notes.push(format!(".{} cannot hold cycling, so that was left out; .json keeps it", self.ending));
        }
        if self.ending == "txt" && colors.len() > 96 {
            notes.push(format!("all {} colours were written, but Paint.NET reads only the first 96", colors.len()));
        }
        // A line break in the name would start a row of its own.
        let name: String = name.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
        Noted { value: (self.encode)(&palette, name.trim()), notes }
    }
}
