use std::ops::Range;
use std::sync::Arc;

use unicode_bidi::{BidiInfo, Level};

use super::lettering::{Glyph, Outline};
use super::{Face, Lettering, is_invisible};
use crate::Material;

/// From one line to the next. It leaves room for accents on capitals.
pub const LINE_HEIGHT: f32 = 1.3;

/// Shaped text, broken into lines.
#[derive(Clone, Default)]
pub struct Layout {
    lettering: Arc<Lettering>,
    /// Whether that came with the text, and is not the bundled font's.
    is_given: bool,
    overhang: [f32; 2],
    /// Line after line, each from left to right.
    glyphs: Vec<Glyph>,
    lines: Vec<Range<usize>>,
}

fn width(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(Glyph::width).sum()
}

impl Layout {
    /// Returns whether the text or its font is new, in which case it needs [`Self::wrap`].
    pub fn set_text(&mut self, Material { text, font, .. }: &Material) -> bool {
        (self.lettering, self.overhang, self.is_given) = match font.as_ref().filter(|font| font.spells(text)) {
            Some(font) if Arc::ptr_eq(font, &self.lettering) => return false,
            Some(font) => (font.clone(), font.overhang(), true),
            None if !self.is_given && self.lettering.spells(text) => return false,
            None => (Lettering::shape(text, "", Face::bundled(), |_| None).into(), [0.0; 2], false),
        };
        true
    }

    /// Breaks lines at spaces, and within a word only if it is wider than a line.
    pub fn wrap(&mut self, widest: f32) {
        self.lines.clear();
        self.glyphs.clear();
        for paragraph in &self.lettering.clone().paragraphs {
            let (mut start, mut space, mut used) = (0, None, 0.0);
            for (i, glyph) in paragraph.iter().enumerate() {
                if glyph.is_space {
                    space = Some(i);
                } else if used + glyph.width() > widest && i > start {
                    self.add_line(&paragraph[start..space.unwrap_or(i)]);
                    start = space.take().map_or(i, |space| space + 1);
                    used = width(&paragraph[start..i]);
                }
                used += glyph.width();
            }
            self.add_line(&paragraph[start..]);
        }
    }

    fn add_line(&mut self, glyphs: &[Glyph]) {
        let levels: Vec<_> = glyphs.iter().map(|glyph| Level::new(glyph.level).unwrap_or(Level::ltr())).collect();
        self.lines.push(self.glyphs.len()..self.glyphs.len() + glyphs.len());
        self.glyphs.extend(BidiInfo::reorder_visual(&levels).into_iter().map(|place| glyphs[place]));
    }

    /// Whether every character can be read from the glyphs.
    pub fn is_all_visible(&self) -> bool {
        !self.lettering.text.contains(is_invisible) && self.lettering.missing.is_empty()
    }

    /// How far ink reaches beyond the ends of a line, and beyond its top or bottom.
    pub fn overhang(&self) -> [f32; 2] {
        self.overhang
    }

    pub fn glyph_count(&self) -> usize {
        self.glyphs.len()
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn line(&self, number: usize) -> impl Iterator<Item = (&Glyph, &Outline)> {
        self.glyphs[self.lines[number].clone()].iter().map(|glyph| (glyph, &self.lettering.outlines[glyph.outline]))
    }

    pub fn line_width(&self, number: usize) -> f32 {
        width(&self.glyphs[self.lines[number].clone()])
    }

    /// The width of all the text on one line.
    pub fn length(&self) -> f32 {
        self.lettering.paragraphs.iter().flatten().map(Glyph::width).sum()
    }
}
