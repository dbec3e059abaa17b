//! Chooses, joins and places a text's letters, with HarfBuzz's rules and Unicode's bidirectional algorithm.

use std::collections::HashMap;

use harfrust::{Buffer, Direction, Font, ShapeOptions, ShaperFont};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{GlyphId, MetadataProvider};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::face::MOST_MISSING;
use super::lettering::{Glyph, Outline, Segment};
use super::{Face, Lettering, UNITS_PER_EM, is_invisible};

/// What the characters that are shaped together have in common.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    face: usize,
    level: u8,
    script: Script,
}

struct Typesetter<F> {
    lettering: Lettering,
    faces: Vec<Face>,
    find_face: F,
    face_of: HashMap<char, usize>,
    outline_of: HashMap<(usize, u32), usize>,
}

impl Lettering {
    /// `find_face` is asked for each character that `face` and the fonts found so far lack.
    pub fn shape(text: &str, family: &str, face: Face, find_face: impl FnMut(char) -> Option<Face>) -> Self {
        let lettering = Self { text: text.into(), ..Self::named(family) };
        let (face_of, outline_of) = Default::default();
        let mut setter = Typesetter { lettering, faces: vec![face], find_face, face_of, outline_of };
        // Joiners and direction marks shape other scripts, and the rest only spoil kerning.
        let has_say =
            |c| matches!(c, '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let visible =
            text.replace(|c| is_invisible(c) && !has_say(c), "").replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n");
        for paragraph in visible.trim_end().lines() {
            setter.add_paragraph(&paragraph.trim().replace(|c: char| c.is_whitespace() && c.is_control(), " "));
        }
        setter.lettering
    }
}

impl<F: FnMut(char) -> Option<Face>> Typesetter<F> {
    fn face_for(&mut self, c: char) -> usize {
        *self.face_of.entry(c).or_insert_with(|| {
            let known = self.faces.iter().position(|face| c.is_whitespace() || face.has(c));
            let found =
                known.or_else(|| (self.find_face)(c).map(|face| self.faces.push(face)).map(|()| self.faces.len() - 1));
            if found.is_none() && self.lettering.missing.chars().count() < MOST_MISSING {
                self.lettering.missing.push(c);
            }
            found.unwrap_or(0)
        })
    }

    fn add_paragraph(&mut self, text: &str) {
        let levels = ParagraphBidiInfo::new(text, None).levels;
        let mut runs: Vec<(Run, String)> = Vec::new();
        for (at, c) in text.char_indices() {
            let (last, level) = (runs.last().map(|(run, _)| *run), levels[at].number());
            let script = match c.script() {
                Script::Common | Script::Inherited | Script::Unknown => last.map_or(Script::Latin, |run| run.script),
                // These kern with each other.
                Script::Greek | Script::Cyrillic => Script::Latin,
                script => script,
            };
            let clings = |run: &Run| is_invisible(c) || c.script() == Script::Inherited && self.faces[run.face].has(c);
            let face = match last.filter(clings) {
                Some(run) => run.face,
                None if is_invisible(c) => continue,
                None => self.face_for(c),
            };
            match runs.last_mut().filter(|(run, _)| *run == Run { face, level, script }) {
                Some((_, characters)) => characters.push(c),
                None => runs.push((Run { face, level, script }, c.into())),
            }
        }
        let glyphs =
            runs.iter().flat_map(|(run, characters)| self.shape_run(run, characters).unwrap_or_default()).collect();
        self.lettering.paragraphs.push(glyphs);
    }

    fn shape_run(&mut self, run: &Run, text: &str) -> Option<Vec<Glyph>> {
        let (face, mut buffer) = (&self.faces[run.face], Buffer::new());
        let (font, outlines) = (Font::new(harfrust::font::Blob::from(face.file.clone()), face.index)?, face.read()?);
        buffer.push_str(text);
        buffer.set_direction(if run.level % 2 == 1 { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&font), &mut buffer, ShapeOptions::new()).ok()?;

        let scale =
            UNITS_PER_EM / f32::from(outlines.metrics(Size::unscaled(), LocationRef::default()).units_per_em.max(1));
        let scaled = |units: i32| (units as f32 * scale).round();
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| Glyph {
            outline: *self.outline_of.entry((run.face, info.glyph_id)).or_insert_with(|| {
                let mut tracer = Tracer { outline: Outline::new(), scale };
                let outline = outlines.outline_glyphs().get(GlyphId::new(info.glyph_id));
                outline.map(|outline| outline.draw((Size::unscaled(), LocationRef::default()), &mut tracer));
                self.lettering.outlines.push(tracer.outline);
                self.lettering.outlines.len() - 1
            }),
            advance: scaled(place.x_advance) as u16,
            offset: [place.x_offset, place.y_offset].map(|units| scaled(units) as i16),
            level: run.level,
            is_space: text.as_bytes().get(info.cluster as usize) == Some(&b' '),
        });
        let mut glyphs: Vec<_> = glyphs.collect();
        if run.level % 2 == 1 {
            glyphs.reverse();
        }
        Some(glyphs)
    }
}

struct Tracer {
    outline: Outline,
    scale: f32,
}

impl Tracer {
    fn add<const N: usize>(&mut self, segment: fn([i16; N]) -> Segment, numbers: [f32; N]) {
        if let Some(contour) = self.outline.last_mut() {
            contour.push(segment(numbers.map(|number| (number * self.scale).round() as i16)));
        }
    }
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.outline.push(Vec::new());
        self.line_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(Segment::Line, [x, y]);
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.add(Segment::Quadratic, [x0, y0, x, y]);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.add(Segment::Cubic, [x0, y0, x1, y1, x, y]);
    }

    fn close(&mut self) {}
}
