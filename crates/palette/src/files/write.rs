//! The formats that a palette is saved in.

use super::{arrays, css, ggr, lists, raw};
use crate::{MAX_COLORS, Palette};

/// A file's bytes, with remarks on what could not be carried over.
pub struct Written {
    pub bytes: Vec<u8>,
    pub notes: Vec<String>,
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
    Format { holds_alpha: false, most_colors: 256, ..format("act", "Adobe colour table", raw::write_act) },
    Format { holds_alpha: false, most_colors: 256, ..format("map", "Fractint map", lists::write_map) },
    Format { holds_alpha: false, ..format("hex", "Hex codes", lists::write_hex) },
    format("txt", "Paint.NET palette", lists::write_paint_net),
    format("png", "PNG swatch strip", write_png),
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
    pub fn write(&self, palette: &Palette, name: &str) -> Written {
        let mut notes = Vec::new();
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
        if palette.cycling.is_on() && self.ending != "json" {
            notes.push(format!(".{} cannot hold cycling, so that was left out; .json keeps it", self.ending));
        }
        if self.ending == "txt" && colors.len() > 96 {
            notes.push(format!("all {} colours were written, but Paint.NET reads only the first 96", colors.len()));
        }
        // A line break in the name would start a row of its own.
        let name: String = name.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
        Written { bytes: (self.encode)(&palette, name.trim()), notes }
    }
}

fn write_png(palette: &Palette, _: &str) -> Vec<u8> {
    let colors = palette.colors();
    let pixels: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, colors.len() as u32, 1);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("a palette is never empty, and memory takes every write");
    bytes
}
