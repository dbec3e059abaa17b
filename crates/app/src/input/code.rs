//! A file of code as a preset, with the files that an ISF shader has beside it.

use std::path::Path;

use anyhow::Result;
use scene::code::isf::Header;
use scene::code::{Language, Pass, sections};
use scene::{Kind, Preset};

use super::{Input, stem_of};

/// Only an ordinary file in the shader's own folder, so that a stranger's shader can reach no other.
fn beside(input: &Input, name: &Path) -> Option<Input> {
    let path = input.path.as_ref()?.with_file_name(name.file_name().filter(|plain| *plain == name)?);
    path.symlink_metadata().ok()?.is_file().then(|| Input::file(&path).ok())?
}

pub fn read(input: &Input, text: &str) -> Result<Preset> {
    // A carriage return alone ends a line too, and with it a comment.
    let lines: Vec<_> = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')).collect();
    let (mut preset, mut code, mut artwork) = (Preset::new(Kind::BLANK), lines.join("\n"), None);
    preset.name = format!("{:.200}", stem_of(&input.name));
    if let Some(header) = Header::read(text).ok().filter(|_| Language::of(text) == Some(Language::Isf)) {
        preset.author = format!("{:.200}", header.credit());
        if let Some((_, file)) = header.imported().next() {
            artwork = beside(input, Path::new(file)).map(|picture| picture.artwork()).transpose()?;
            if artwork.is_none() {
                let file = format!("{file:.60}").replace(|c: char| c.is_control() || "\\/*".contains(c), " ");
                code += &format!("\n#pragma note {file} was not beside the shader; give the layer a picture\n");
            }
        }
        let vertex =
            beside(input, &Path::new(&input.file_name()).with_extension("vs")).filter(|_| sections(text).len() == 1);
        vertex.inspect(|vertex| code += &(Pass::Vertex.heading() + &palette::decode_text(&vertex.bytes).0));
    }
    preset.layers_mut()[0].set_code(Some(&code))?;
    artwork.map_or(Ok(()), |artwork| preset.set_artwork(0, artwork.into()))?;
    Ok(preset)
}
