//! Text in the bundled font, for titles and the scroller. Lengths are in ems until they are drawn.

mod bitmap;
mod layout;
mod pen;
mod title;

pub use bitmap::Bitmap;
pub use layout::{LINE_HEIGHT, Layout};
pub use pen::Pen;
use skrifa::{FontRef, MetadataProvider};
pub(crate) use title::Placement;
pub use title::Title;

/// Inter ExtraBold by Rasmus Andersson, cut down to Latin, Greek and Cyrillic.
const FONT: &[u8] = include_bytes!("../../assets/Inter-ExtraBold.otf");
const UNITS_PER_EM: f32 = 2816.0;

fn font() -> FontRef<'static> {
    FontRef::new(FONT).expect("the bundled font is valid")
}

/// The first few characters of `text` that the font lacks, each once.
pub fn missing_characters(text: &str) -> Vec<char> {
    let characters = font().charmap();
    let mut missing = Vec::new();
    for c in text.chars().filter(|&c| !c.is_whitespace() && characters.map(c).is_none()) {
        if !missing.contains(&c) && missing.len() < 12 {
            missing.push(c);
        }
    }
    missing
}
