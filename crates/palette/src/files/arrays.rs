//! Source code for people's own demos. The palette's name stays out of it, so it always compiles.

use super::lists::write_rows;
use crate::{Color, Palette};

pub fn write_rust(palette: &Palette, _: &str) -> Vec<u8> {
    let header =
        format!("/// Red, green, blue, alpha.\npub const PALETTE: [[u8; 4]; {}] = [\n", palette.colors().len());
    [write_rows(header, palette, |channels| format!("    {channels:?},\n")), b"];\n".into()].concat()
}

pub fn write_c(palette: &Palette, _: &str) -> Vec<u8> {
    let count = palette.colors().len();
    let header = format!("/* Red, green, blue, alpha. */\nstatic const unsigned char palette[{count}][4] = {{\n");
    [write_rows(header, palette, |[r, g, b, a]| format!("    {{{r}, {g}, {b}, {a}}},\n")), b"};\n".into()].concat()
}

pub fn write_wgsl(palette: &Palette, _: &str) -> Vec<u8> {
    let header = format!("// sRGB and alpha.\nconst PALETTE = array<vec4f, {}>(\n", palette.colors().len());
    let row = |channels| {
        let [r, g, b, a] = Color(channels).to_unit();
        format!("    vec4f({r:.4}, {g:.4}, {b:.4}, {a:.4}),\n")
    };
    [write_rows(header, palette, row), b");\n".into()].concat()
}
