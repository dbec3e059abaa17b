//! Raw colour tables, RIFF palettes and Adobe's formats.

use color::Lab;

use super::{Notes, ReadError};
use crate::{Color, Palette};

/// What is left of a file. Every read checks the length, so a count in a header allocates nothing.
struct Unread<'a>(&'a [u8]);

impl Unread<'_> {
    fn part(&mut self, length: usize) -> Result<Self, ReadError> {
        self.0.split_off(..length).map(Self).ok_or_else(|| ReadError::new("the file is cut off"))
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let part = self.part(N)?;
        Ok(std::array::from_fn(|i| part.0[i]))
    }

    fn float(&mut self) -> Result<f32, ReadError> {
        self.bytes().map(f32::from_be_bytes)
    }
}

pub fn triples(bytes: &[u8]) -> Vec<Color> {
    bytes.as_chunks().0.iter().copied().map(Color::rgb).collect()
}

/// The lengths of a NES palette, a VGA or Adobe table, and an Adobe table with a count.
pub fn is_raw(bytes: &[u8]) -> bool {
    matches!(bytes.len(), 192 | 768 | 772)
}

pub fn read_raw(bytes: &[u8], is_act: bool, notes: &mut Notes) -> Result<Vec<Color>, ReadError> {
    if bytes.len() == 772 {
        let [count, transparent] = [768, 770].map(|at| usize::from(u16::from_be_bytes([bytes[at], bytes[at + 1]])));
        if !(1..=256).contains(&count) {
            return Err(ReadError::new(format!("it promises {count} colours, but a colour table holds 1 to 256")));
        }
        let mut colors = triples(&bytes[..count * 3]);
        if let Some(color) = colors.get_mut(transparent) {
            *color = color.with_alpha(0);
            notes.push(format!("the file marks colour {transparent} as transparent"));
        }
        Ok(colors)
    } else if !is_act && bytes.iter().all(|&byte| byte < 64) {
        notes.push("no value is above 63, so it was read as 6-bit VGA; name it .act to read it as 8-bit".into());
        Ok(triples(&bytes.iter().map(|byte| byte << 2 | byte >> 4).collect::<Vec<_>>()))
    } else {
        Ok(triples(bytes))
    }
}

pub fn write_act(palette: &Palette, _: &str) -> Vec<u8> {
    const NO_TRANSPARENT_INDEX: u16 = 0xffff;
    let colors = palette.colors();
    let mut bytes: Vec<u8> = colors.iter().flat_map(|color| color.to_rgb()).collect();
    bytes.resize(768, 0);
    bytes.extend([colors.len() as u16, NO_TRANSPARENT_INDEX].map(u16::to_be_bytes).as_flattened());
    bytes
}

pub fn read_riff(bytes: &[u8]) -> Result<Vec<Color>, ReadError> {
    let mut file = Unread(bytes);
    if !file.bytes::<12>()?.ends_with(b"PAL ") {
        return Err(ReadError::new("this RIFF file is not a palette"));
    }
    loop {
        let (name, length) = (file.bytes()?, u32::from_le_bytes(file.bytes()?));
        if name == *b"data" {
            let [_, _, low, high] = file.bytes()?;
            let entry = |_| file.bytes().map(|[r, g, b, _flags]| Color::rgb([r, g, b]));
            return (0..u16::from_le_bytes([low, high])).map(entry).collect();
        }
        file.part(length.saturating_add(length % 2) as usize)?;
    }
}

pub fn read_ase(bytes: &[u8], notes: &mut Notes) -> Result<Vec<Color>, ReadError> {
    const COLOR_BLOCK: u16 = 1;
    let mut file = Unread(bytes);
    file.part(8)?;
    let mut colors = Vec::new();
    let mut is_approximate = false;
    for _ in 0..u32::from_be_bytes(file.bytes()?) {
        let (kind, length) = (u16::from_be_bytes(file.bytes()?), u32::from_be_bytes(file.bytes()?));
        let mut block = file.part(length as usize)?;
        if kind != COLOR_BLOCK {
            continue;
        }
        let name_length = u16::from_be_bytes(block.bytes()?);
        block.part(usize::from(name_length) * 2)?;
        let model = block.bytes::<4>()?.map(|letter| letter.to_ascii_uppercase());
        is_approximate |= matches!(&model, b"CMYK" | b"LAB ");
        let opaque = |[r, g, b]: [f32; 3]| Color::from_unit([r, g, b, 1.0]);
        colors.push(match &model {
            b"RGB " => opaque([block.float()?, block.float()?, block.float()?]),
            b"GRAY" => opaque([block.float()?; 3]),
            b"LAB " => Color::from_components::<Lab>([block.float()? * 100.0, block.float()?, block.float()?], 1.0),
            b"CMYK" => {
                let (inks, black) = ([block.float()?, block.float()?, block.float()?], block.float()?);
                opaque(inks.map(|ink| (1.0 - ink) * (1.0 - black)))
            }
            _ => return Err(ReadError::new(format!("colour {} has an unknown colour model", colors.len() + 1))),
        });
    }
    if is_approximate {
        notes.push("CMYK and Lab swatches were converted without a colour profile, so they are approximate".into());
    }
    Ok(colors)
}
