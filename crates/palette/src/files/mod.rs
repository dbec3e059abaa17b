//! Palettes from files, text and pictures. Reading goes by content, writing by the file's ending.

mod adobe;
mod arrays;
mod bytes;
mod css;
mod found;
mod ggr;
mod grd;
mod json;
mod lists;
mod models;
mod photo;
mod pixels;
mod raw;
mod svg;
mod tables;
mod text;
mod write;
mod zipped;

pub use self::found::{Choice, Found, ReadError};
use self::found::{TABLE, lines, list};
pub use self::photo::Photo;
use self::pixels::OwnColors;
pub use self::pixels::Pixels;
pub use self::write::{FORMATS, Format, Written};
use crate::{MAX_TEXT_BYTES, decode_text};

/// Reads the palettes in anything but a picture that has to be decoded. `ending` only settles what the content
/// leaves open.
pub fn read(bytes: &[u8], ending: &str) -> Result<Found, ReadError> {
    let ending = &*ending.to_ascii_lowercase();
    match bytes {
        [b'8', b'B', b'G', b'R', ..] => grd::read(bytes),
        [b'A', b'S', b'E', b'F', ..] => Found::one(|notes| list(adobe::read_ase(bytes, notes)?)),
        [b'R', b'I', b'F', b'F', ..] => Found::one(|_| list(raw::read_riff(bytes)?)),
        [b'P', b'K', 3, 4, ..] => zipped::read(bytes),
        [b'F', b'O', b'R', b'M', 0, ..] => Found::one(|notes| tables::read_iff(bytes, notes)),
        _ if tables::is_pcx(bytes) && !raw::is_raw(bytes) => Found::one(|_| list(tables::read_pcx(bytes)?)),
        _ if adobe::is_aco(bytes, ending) => Found::one(|notes| list(adobe::read_aco(bytes, notes)?)),
        _ if bytes.len() > MAX_TEXT_BYTES => Err(ReadError::new("a palette can be at most 4 MB")),
        _ => read_unmarked(bytes, ending),
    }
}

/// Reads the palettes in a picture, given its `file` and what that decodes to.
pub fn read_picture(file: &[u8], pixels: Pixels) -> Result<Found, ReadError> {
    let table = tables::of_picture(file)?;
    // A GIF's or BMP's table is what its maker arranged, but tools that save a strip as PNG reorder the table.
    let is_png = file.starts_with(b"\x89PNG");
    let flat = table.is_none().then(|| pixels.flat_colors()).flatten();
    let swatches = match table {
        Some(_) if is_png => pixels.strip(),
        Some(_) => None,
        None => pixels.strip().or_else(|| flat.is_none().then(|| pixels.ramp())?),
    };
    if let Some(colors) = swatches {
        return Found::one(|_| list(colors));
    }
    let is_jpeg = file.starts_with(&[0xff, 0xd8]);
    let own = match table {
        Some(colors) => Some(Choice::make(TABLE, |_| list(colors))?),
        None if is_jpeg => None,
        None => pixels.own_colors().map(own_choice).transpose()?,
    };
    let flat = flat.map(|colors| Choice::make("Its flat colours", |_| list(colors))).transpose()?;
    Found::of_picture(flat.into_iter().chain(own).collect(), Photo::new(pixels))
}

fn own_choice(OwnColors { colors, background }: OwnColors) -> Result<Choice, ReadError> {
    Choice::make("Its own colours", |notes| {
        if let Some(background) = background {
            notes.add(format!("{background} lies between the swatches, and was left out"));
        }
        list(colors)
    })
}

/// Raw colour tables have no signature, and a text file can have just their length.
fn read_unmarked(bytes: &[u8], ending: &str) -> Result<Found, ReadError> {
    let (text, is_malformed) = decode_text(bytes);
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let is_text = !text.chars().any(|c| c.is_control() && !c.is_whitespace());
    let as_raw = || Found::one(|notes| list(raw::read_raw(bytes, ending == "act", notes)?));
    match is_text.then(|| read_text(text, ending)) {
        Some(Err(_)) if raw::is_raw(bytes) && (is_malformed || !text.contains(['\n', ' '])) => as_raw(),
        Some(result) => result,
        None if raw::is_raw(bytes) => as_raw(),
        None if bytes.get(4..6) == Some(&[0xe0, 0xa5]) => {
            Err(ReadError::new("this is an Aseprite sprite, not a swatch file; save its palette as .gpl"))
        }
        None => Err(ReadError::new("this is not in any palette format that demolab knows, or it is cut off")),
    }
}

fn read_text(text: &str, ending: &str) -> Result<Found, ReadError> {
    let first = lines(text).next().map_or(String::new(), |(_, line)| line.to_ascii_lowercase());
    if first.starts_with("gimp palette") {
        Found::one(|_| list(lists::read_gpl(text)?))
    } else if first.starts_with("gimp gradient") {
        Found::one(|notes| ggr::read(text, notes))
    } else if first.starts_with("jasc-pal") {
        Found::one(|_| list(lists::read_jasc(text)?))
    } else {
        let structured = json::read(text).or_else(|| svg::read(text)).or_else(|| css::read(text));
        structured.unwrap_or_else(|| Found::one(|notes| text::read(text, ending, notes)))
    }
}
