use std::ops::Range;

use harfrust::{Buffer, Font, ShapeOptions, ShaperFont};

use super::{FONT, UNITS_PER_EM, is_invisible};

/// From one line to the next. It leaves room for accents on capitals.
pub const LINE_HEIGHT: f32 = 1.3;

pub struct Glyph {
    pub id: u32,
    pub advance: f32,
    /// Right and up.
    pub offset: [f32; 2],
    is_space: bool,
}

/// Shaped text, broken into lines.
#[derive(Default)]
pub struct Layout {
    text: String,
    glyphs: Vec<Glyph>,
    paragraphs: Vec<Range<usize>>,
    lines: Vec<Range<usize>>,
}

impl Layout {
    /// Returns whether the text is new, in which case it needs [`Self::wrap`].
    pub fn set_text(&mut self, text: &str) -> bool {
        if self.text == text {
            return false;
        }
        *self = Self { text: text.into(), ..Self::default() };
        let font = Font::new(harfrust::font::Blob::from(FONT), 0).expect("the bundled font is valid");
        let (shaper, mut buffer) = (ShaperFont::new(&font), Buffer::new());
        let visible = text.replace(is_invisible, "").replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n");
        for paragraph in visible.trim_end().lines() {
            let paragraph = paragraph.trim().replace(|c: char| c.is_whitespace() && c.is_control(), " ");
            let start = self.glyphs.len();
            buffer.clear();
            buffer.push_str(&paragraph);
            buffer.guess_segment_properties();
            if harfrust::shape(&shaper, &mut buffer, ShapeOptions::new()).is_ok() {
                self.glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| {
                    Glyph {
                        id: info.glyph_id,
                        advance: place.x_advance as f32 / UNITS_PER_EM,
                        offset: [place.x_offset, place.y_offset].map(|units| units as f32 / UNITS_PER_EM),
                        is_space: paragraph.as_bytes().get(info.cluster as usize) == Some(&b' '),
                    }
                }));
            }
            self.paragraphs.push(start..self.glyphs.len());
        }
        true
    }

    /// Breaks lines at spaces, and within a word only if it is wider than a line.
    pub fn wrap(&mut self, width: f32) {
        self.lines.clear();
        for paragraph in &self.paragraphs {
            let (mut start, mut space, mut used) = (paragraph.start, None, 0.0);
            for i in paragraph.clone() {
                if self.glyphs[i].is_space {
                    space = Some(i);
                } else if used + self.glyphs[i].advance > width && i > start {
                    self.lines.push(start..space.unwrap_or(i));
                    start = space.take().map_or(i, |space| space + 1);
                    used = Self::width(&self.glyphs[start..i]);
                }
                used += self.glyphs[i].advance;
            }
            self.lines.push(start..paragraph.end);
        }
    }

    /// Whether every character can be read from the glyphs.
    pub fn is_all_visible(&self) -> bool {
        !self.text.contains(is_invisible) && self.glyphs.iter().all(|glyph| glyph.id != 0)
    }

    pub fn glyph_count(&self) -> usize {
        self.glyphs.len()
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, number: usize) -> &[Glyph] {
        &self.glyphs[self.lines[number].clone()]
    }

    /// The width of all the text on one line.
    pub fn length(&self) -> f32 {
        Self::width(&self.glyphs)
    }

    pub fn width(glyphs: &[Glyph]) -> f32 {
        glyphs.iter().map(|glyph| glyph.advance).sum()
    }
}
