use std::sync::Arc;

use skrifa::{FontRef, MetadataProvider};

use super::is_invisible;

/// Inter ExtraBold by Rasmus Andersson, cut down to Latin, Greek and Cyrillic.
const BUNDLED: &[u8] = include_bytes!("../../assets/Inter-ExtraBold.otf");
/// How many missing characters are worth naming.
pub(super) const MOST_MISSING: usize = 12;

/// One font of a font file.
#[derive(Clone)]
pub struct Face {
    pub file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub index: u32,
}

impl Face {
    pub fn bundled() -> Self {
        Self { file: Arc::new(BUNDLED), index: 0 }
    }

    pub(super) fn read(&self) -> Option<FontRef<'_>> {
        FontRef::from_index((*self.file).as_ref(), self.index).ok()
    }

    /// Whether the font at `index` in `file` has an outline for the character. Emoji fonts mostly have pictures instead.
    pub fn file_has(file: &[u8], index: u32, c: char) -> bool {
        FontRef::from_index(file, index).is_ok_and(|font| {
            font.charmap().map(c).is_some_and(|id| {
                id.to_u32() != 0 && font.outline_glyphs().get(id).is_some() && font.color_glyphs().get(id).is_none()
            })
        })
    }

    /// Whether the file's first font has all of its tables, and outlines among them.
    pub fn file_is_whole(file: &[u8]) -> bool {
        FontRef::from_index(file, 0).is_ok_and(|font| {
            font.table_directory().table_records().iter().all(|record| font.table_data(record.tag()).is_some())
                && font.outline_glyphs().format().is_some()
        })
    }

    pub fn has(&self, c: char) -> bool {
        Self::file_has((*self.file).as_ref(), self.index, c)
    }
}

/// The first few characters of `text` that the bundled font lacks, each once.
pub fn missing_characters(text: &str) -> Vec<char> {
    let (characters, mut missing) = (FontRef::new(BUNDLED).expect("the bundled font is valid").charmap(), Vec::new());
    for c in text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c) && characters.map(c).is_none()) {
        if !missing.contains(&c) && missing.len() < MOST_MISSING {
            missing.push(c);
        }
    }
    missing
}
