//! The fonts that are installed, and those that were opened since the start. They are listed when first needed.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use effects::{Face, Lettering, near_miss};
use fontdb::{Database, FaceInfo, ID, Source, Stretch, Style};
use scene::{Layer, MAX_NAME_LENGTH, Preset};

use crate::platform;

/// Letters that a font lacks come from one of about this weight, which suits a title.
const FALLBACK_WEIGHT: u16 = 700;
const REGULAR: u16 = 400;
const MOST_LOADED: usize = 8;

#[derive(Default)]
struct Fonts {
    database: Database,
    /// By name, each name once.
    listed: Vec<(String, ID)>,
    loaded: Vec<(ID, Face)>,
    having: HashMap<char, Option<ID>>,
}

fn fonts() -> MutexGuard<'static, Fonts> {
    static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| {
        let mut fonts = Fonts::default();
        platform::load_installed_fonts(&mut fonts.database);
        fonts.list(fonts.database.faces().map(|face| face.id).collect());
        fonts.into()
    });
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Its family's, and what sets it apart there.
fn name_of(face: &FaceInfo) -> String {
    const WEIGHTS: [&str; 9] = ["Thin", "ExtraLight", "Light", "", "Medium", "SemiBold", "Bold", "ExtraBold", "Black"];
    let family = face.families.first().map_or(&face.post_script_name, |(name, _)| name);
    let width = ["Condensed", "", "Expanded"][(face.stretch.cmp(&Stretch::Normal) as i8 + 1) as usize];
    let weight = WEIGHTS[usize::from(face.weight.0.saturating_add(50) / 100).clamp(1, 9) - 1];
    let traits = [width, weight, if face.style == Style::Normal { "" } else { "Italic" }];
    let name =
        traits.into_iter().filter(|word| !family.contains(word)).fold(family.clone(), |name, word| name + " " + word);
    name.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect()
}

/// A name without what differs between the programs that list fonts.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace("oblique", "italic");
    let name = [" regular", " book"].iter().find_map(|word| name.strip_suffix(word)).unwrap_or(&name);
    name.replace(|c: char| !c.is_alphanumeric(), "")
}

/// How unlike a plain face of this weight and slant it is.
fn unlikeness(face: &FaceInfo, weight: u16, is_italic: bool) -> (bool, bool, u16) {
    ((face.style != Style::Normal) != is_italic, face.stretch != Stretch::Normal, face.weight.0.abs_diff(weight))
}

impl Fonts {
    /// These take the place of others with their names.
    fn list(&mut self, ids: Vec<ID>) {
        self.listed.splice(0..0, ids.into_iter().filter_map(|id| Some((name_of(self.database.face(id)?), id))));
        self.listed.sort_by_cached_key(|(name, _)| name.to_lowercase());
        self.listed.dedup_by(|later, first| later.0.eq_ignore_ascii_case(&first.0));
        self.having.clear();
    }

    fn faces(&self) -> impl Iterator<Item = &FaceInfo> {
        self.listed.iter().filter_map(|&(_, id)| self.database.face(id))
    }

    fn load(&mut self, id: ID) -> Option<Face> {
        let known = self.loaded.extract_if(.., |(loaded, _)| *loaded == id).next().map(|(_, face)| face);
        let face = known.or_else(|| {
            self.database.with_face_data(id, |file, index| Face { file: Arc::new(file.to_vec()), index })
        })?;
        self.loaded.insert(0, (id, face.clone()));
        self.loaded.truncate(MOST_LOADED);
        Some(face)
    }

    fn of_family(&self, family: &str, weight: u16, is_italic: bool) -> Option<ID> {
        let members = self
            .faces()
            .filter(|face| face.families.iter().any(|(name, _)| name.to_lowercase() == family.to_lowercase()));
        members.min_by_key(|face| unlikeness(face, weight, is_italic)).map(|face| face.id)
    }

    fn named(&self, name: &str) -> Option<ID> {
        let wanted = plain(name);
        let listed = self
            .listed
            .iter()
            .filter(|(known, _)| plain(known) == wanted)
            .min_by_key(|(known, _)| known != name)
            .map(|&(_, id)| id);
        let by_post_script = || self.faces().find(|face| plain(&face.post_script_name) == wanted).map(|face| face.id);
        listed.or_else(by_post_script).or_else(|| self.of_family(name, REGULAR, false))
    }
}

/// Every font's name, in order.
pub fn names() -> Vec<String> {
    fonts().listed.iter().map(|(name, _)| name.clone()).collect()
}

/// A font's name as it is listed, for its name or its family's as someone typed it.
pub fn find(typed: &str) -> Result<String> {
    let fonts = fonts();
    let found = fonts.named(typed.trim()).and_then(|id| fonts.database.face(id)).map(name_of);
    let near = || near_miss(typed, fonts.listed.iter().map(|(name, _)| name.as_str()));
    let hint = || near().unwrap_or_else(|| "; the window lists them under Source".into());
    found.with_context(|| format!("\"{typed:.60}\" is neither a file nor an installed font{}", hint()))
}

pub fn of_family(family: &str, weight: u16, is_italic: bool) -> Option<Face> {
    let mut fonts = fonts();
    fonts.of_family(family, weight, is_italic).and_then(|id| fonts.load(id))
}

/// A font that has the character.
pub fn having(c: char) -> Option<Face> {
    let fonts = &mut *fonts();
    if !fonts.having.contains_key(&c) {
        let mut faces: Vec<_> = fonts.faces().collect();
        let is_plain = |face: &FaceInfo| {
            !face.monospaced && ["Sans", "Gothic"].iter().any(|word| face.post_script_name.contains(word))
        };
        faces.sort_by_key(|face| (!is_plain(face), unlikeness(face, FALLBACK_WEIGHT, false)));
        let has =
            |id: &ID| fonts.database.with_face_data(*id, |file, index| Face::file_has(file, index, c)) == Some(true);
        let found = faces.into_iter().map(|face| face.id).find(has);
        fonts.having.insert(c, found);
    }
    fonts.load(fonts.having[&c]?)
}

pub fn is_font(bytes: &[u8]) -> bool {
    [b"\0\x01\0\0\0", &b"OTTO\0"[..], b"true\0", b"ttcf\0", b"wOFF", b"wOF2"]
        .iter()
        .any(|start| bytes.starts_with(start))
}

/// Lists a font file's fonts until the program ends. Returns the name of the first.
pub fn open(file: Vec<u8>) -> Result<String> {
    ensure!(!file.starts_with(b"wOF"), "this is a web font; use its .ttf or .otf");
    ensure!(is_font(&file), "this is not a TrueType or OpenType font");
    ensure!(Face::file_is_whole(&file), "the font is damaged or cut off, or has no outlines");
    let mut fonts = fonts();
    let ids = fonts.database.load_font_source(Source::Binary(Arc::new(file))).to_vec();
    let name = ids.first().and_then(|&id| fonts.database.face(id)).map(name_of).filter(|name| !name.is_empty());
    fonts.list(ids);
    name.context("the font is damaged: it has no name")
}

/// A text's letters, if the font of that name is here. No name means the bundled font.
pub fn lettering(text: &str, name: &str) -> Option<Lettering> {
    /// Each character that no font has costs a look into every one.
    const MOST_MISSES: usize = 32;
    let face = if name.is_empty() {
        Face::bundled()
    } else {
        let mut fonts = fonts();
        fonts.named(name).and_then(|id| fonts.load(id))?
    };
    let (bundled, mut misses) = (Face::bundled(), 0);
    let find_face = |c| {
        let found =
            if bundled.has(c) { Some(bundled.clone()) } else { (misses < MOST_MISSES).then(|| having(c)).flatten() };
        misses += usize::from(found.is_none());
        found
    };
    Some(Lettering::shape(text, name, face, find_face))
}

/// Sets a layer's text in the font of that name. If that is not here, only the name is kept.
pub fn set(layer: &mut Layer, name: &str) -> Result<()> {
    let missing = effects::missing_characters(layer.text());
    let font = (!name.is_empty() || !missing.is_empty())
        .then(|| lettering(layer.text(), name).unwrap_or_else(|| Lettering::named(name)));
    // With nothing gained, the preset stays as small as it was.
    let is_gain = |font: &Lettering| !name.is_empty() || font.missing().chars().ne(missing.iter().copied());
    Ok(layer.set_font(font.filter(is_gain))?)
}

/// Gives letters to a text that has been changed.
pub fn refresh(layer: &mut Layer) -> Result<()> {
    match layer.font() {
        Some(font) if font.spells(layer.text()) => Ok(()),
        _ if layer.kind().text().is_none() => Ok(()),
        font => set(layer, &font.map_or(String::new(), |font| font.family.clone())),
    }
}

/// A text whose letters cannot be kept stays as it is, and has a warning.
pub fn refresh_all(preset: &mut Preset) {
    preset.layers_mut().iter_mut().for_each(|layer| _ = refresh(layer));
}
