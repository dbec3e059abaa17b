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

/// Whether it is one of Unicode's default-ignorable characters, such as joiners and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{e0000}'..='\u{e0fff}')
}

/// The first few characters of `text` that the font lacks, each once.
pub fn missing_characters(text: &str) -> Vec<char> {
    let characters = font().charmap();
    let mut missing = Vec::new();
    for c in text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c) && characters.map(c).is_none()) {
        if !missing.contains(&c) && missing.len() < 12 {
            missing.push(c);
        }
    }
    missing
}
