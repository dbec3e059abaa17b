//! Text, from characters to coverage. Lengths are in ems until they are drawn.

mod face;
mod layout;
mod lettering;
mod pen;
mod shape;

pub use face::{Face, missing_characters};
pub use layout::{LINE_HEIGHT, Layout};
pub use lettering::Lettering;
pub use pen::Pen;

/// Every font's outlines are scaled to this, which is the bundled one's.
const UNITS_PER_EM: f32 = 2816.0;
/// From the top of a line to its baseline.
const ASCENT: f32 = 1.01;
/// From the top of a line to the top and the foot of a capital.
pub const CAPITALS: [f32; 2] = [0.28, ASCENT];

/// Whether it is one of Unicode's default-ignorable characters, such as joiners and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{e0000}'..='\u{e0fff}')
}
