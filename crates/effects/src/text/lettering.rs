//! One text in one font, as shaped outlines. It needs no font to be drawn, and holds no other letters.

use serde::{Deserialize, Serialize};

use super::{ASCENT, LINE_HEIGHT, UNITS_PER_EM};

/// All the letters of a text together may have this many curves, and overlap this many times.
const MOST_CURVES: usize = 4 << 20;
const MOST_OVERLAP: f32 = 16.0;

/// Its control points and its end, with y up. The first of a contour is where that starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a piece of outline: 2, 4 or 6 whole numbers from -32768 to 32767")]
pub(super) enum Segment {
    Line([i16; 2]),
    Quadratic([i16; 4]),
    Cubic([i16; 6]),
}

impl Segment {
    fn points(&self) -> &[[i16; 2]] {
        match self {
            Self::Line(numbers) => numbers.as_chunks().0,
            Self::Quadratic(numbers) => numbers.as_chunks().0,
            Self::Cubic(numbers) => numbers.as_chunks().0,
        }
    }
}

pub(super) type Outline = Vec<Vec<Segment>>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "GlyphRow", into = "GlyphRow")]
pub(super) struct Glyph {
    pub outline: usize,
    pub advance: u16,
    /// Right and up.
    pub offset: [i16; 2],
    /// Of Unicode's bidirectional algorithm. Odd ones run from right to left.
    pub level: u8,
    pub is_space: bool,
}

type GlyphRow = (usize, u16, i16, i16, u8, bool);

impl From<GlyphRow> for Glyph {
    fn from((outline, advance, right, up, level, is_space): GlyphRow) -> Self {
        Self { outline, advance, offset: [right, up], level, is_space }
    }
}

impl From<Glyph> for GlyphRow {
    fn from(Glyph { outline, advance, offset: [right, up], level, is_space }: Glyph) -> Self {
        (outline, advance, right, up, level, is_space)
    }
}

impl Glyph {
    pub fn width(&self) -> f32 {
        f32::from(self.advance) / UNITS_PER_EM
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a font, such as {\"family\": \"Georgia\"}")]
pub struct Lettering {
    /// The font's name, for further typing. The bundled one has none.
    pub family: String,
    pub(super) text: String,
    /// The first few characters that no font had.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) missing: String,
    pub(super) outlines: Vec<Outline>,
    /// Each in reading order.
    pub(super) paragraphs: Vec<Vec<Glyph>>,
}

impl Lettering {
    /// A font's name, with no letters yet.
    pub fn named(family: &str) -> Self {
        Self { family: family.into(), ..Self::default() }
    }

    pub fn spells(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn missing(&self) -> &str {
        &self.missing
    }

    /// Each glyph with the left, bottom, right and top of its ink, in ems from its origin.
    fn inked(&self) -> impl Iterator<Item = (&Glyph, [f32; 4])> {
        let bounds = |outline: &Outline| {
            let points = outline.iter().flatten().flat_map(Segment::points);
            points.fold([0; 4], |[l, b, r, t], &[x, y]| [x.min(l), y.min(b), x.max(r), y.max(t)])
        };
        let bounds: Vec<[i16; 4]> = self.outlines.iter().map(bounds).collect();
        self.paragraphs.iter().flatten().map(move |glyph| {
            let side = |i: usize| (f32::from(bounds[glyph.outline][i]) + f32::from(glyph.offset[i % 2])) / UNITS_PER_EM;
            (glyph, std::array::from_fn(side))
        })
    }

    /// How far ink reaches beyond the ends of a line, and beyond its top or bottom.
    pub(super) fn overhang(&self) -> [f32; 2] {
        self.inked().fold([0.0; 2], |[across, down], (glyph, [left, bottom, right, top])| {
            [across.max(-left).max(right - glyph.width()), down.max(top - ASCENT).max(ASCENT - LINE_HEIGHT - bottom)]
        })
    }

    /// Refuses what could not be drawn, or not soon.
    pub fn check(&self) -> Result<(), String> {
        let glyphs = || self.paragraphs.iter().flatten();
        if glyphs().any(|glyph| glyph.outline >= self.outlines.len() || glyph.level > 125) {
            return Err("one of its letters has no outline or no direction".into());
        }
        let curves: Vec<usize> = self.outlines.iter().map(|outline| outline.iter().map(Vec::len).sum()).collect();
        let area: f32 = self.inked().map(|(_, [left, bottom, right, top])| (right - left) * (top - bottom)).sum();
        let is_heavy = glyphs().map(|glyph| curves[glyph.outline] as u64).sum::<u64>() > MOST_CURVES as u64
            || glyphs().count() + self.paragraphs.len() > 4 * self.text.len()
            || area > MOST_OVERLAP * (glyphs().map(Glyph::width).sum::<f32>() + 8.0);
        if is_heavy { Err("its letters are too intricate, or too many of them overlap".into()) } else { Ok(()) }
    }
}
