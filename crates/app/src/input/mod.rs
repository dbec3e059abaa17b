//! What people hand over, by argument, dialog, drop or paste, told apart by its content.

mod code;
mod picture;
mod svg;

use std::borrow::Borrow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;
use palette::files::{Found, Pixels};
use scene::code::{Language, shadertoy};
use scene::{ArtworkFile, MAX_PRESET_BYTES, Preset, share};

use crate::fonts;
use crate::platform::{self, Handed};

/// More than any preset or palette, and than the part of a picture that holds either.
const MOST_BYTES_READ: usize = 2 * MAX_PRESET_BYTES;
/// Enough for an uncompressed picture of 100 megapixels.
const MOST_MEDIA_BYTES: usize = 512 << 20;

pub const CODE_ENDINGS: [&str; 4] = ["wgsl", "glsl", "frag", "fs"];
const SOUND_ENDINGS: [&str; 11] = ["wav", "flac", "mp3", "ogg", "oga", "opus", "m4a", "mod", "xm", "s3m", "it"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Json,
    /// In any language. Drafts know it by the first that there was.
    #[serde(rename = "wgsl")]
    Code,
    /// What is never written back: a share code, a picture that carries one, or another program's JSON.
    Shared,
}

/// A file's name, without its folder and its ending.
pub fn stem_of(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The start of a file, or pasted text.
pub struct Input {
    /// What messages call it.
    pub name: String,
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let input = Self::stream(&name, File::open(path).with_context(|| format!("cannot open {name}"))?)?;
        Ok(Self { path: std::path::absolute(path).ok(), ..input })
    }

    pub fn handed(file: Handed) -> Result<Self> {
        match file {
            Handed::Path(path) => Self::file(&path),
            Handed::Bytes(name, bytes) => Ok(Self::new(&name, bytes)),
        }
    }

    pub fn stream(name: &str, mut source: impl Read) -> Result<Self> {
        let mut input = Self::new(name, []);
        let mut read_to = |input: &mut Self, length: usize| {
            let rest = (length - input.bytes.len()) as u64;
            source.by_ref().take(rest).read_to_end(&mut input.bytes).with_context(|| format!("cannot read {name}"))
        };
        if read_to(&mut input, MOST_BYTES_READ)? == MOST_BYTES_READ
            && (input.is_font() || sound::is_module(&input.bytes, "") || input.is_picture() && !input.is_preset())
        {
            read_to(&mut input, MOST_MEDIA_BYTES)?;
            ensure!(
                input.bytes.len() < MOST_MEDIA_BYTES,
                "{name}: a picture, a font or a module can be at most 512 MB"
            );
        }
        Ok(input)
    }

    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), path: None, bytes: bytes.into() }
    }

    fn ending(&self) -> String {
        Path::new(&self.name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn is_named_as_code(&self) -> bool {
        CODE_ENDINGS.contains(&&*self.ending())
    }

    /// Its name without the folder.
    pub fn file_name(&self) -> String {
        Path::new(&self.name).file_name().unwrap_or_default().display().to_string()
    }

    fn form(&self, text: &str) -> Option<Form> {
        // A preset's code looks like code too.
        if shadertoy::is_in(text) && !text.contains("\"effect\":") {
            Some(Form::Shared)
        } else if text.trim_start().starts_with('{') || text.contains("\"effect\":") && !self.is_named_as_code() {
            Some(Form::Json)
        } else if self.ending() == "wgsl" || text.contains("fn pixel") || Language::of(text).is_some() {
            Some(Form::Code)
        } else {
            share::is_in(text).then_some(Form::Shared)
        }
    }

    /// Whether it is meant as a preset, even a broken one, and not as a palette, a picture or a font.
    pub fn is_preset(&self) -> bool {
        if let Some(embedded) = export::embedded_preset(&self.bytes) {
            return embedded.is_ok();
        }
        if self.is_picture() || self.is_font() {
            return false;
        }
        match self.form(&palette::decode_text(&self.bytes).0) {
            Some(Form::Json) => !self.is_bare_palette() || self.preset().is_ok(),
            form => form.is_some() || self.ending() == "json" && self.palettes().is_err(),
        }
    }

    fn is_bare_palette(&self) -> bool {
        let text = palette::decode_text(&self.bytes).0;
        !["\"effect\"", "\"layers\"", "\"params\""].iter().any(|key| text.contains(key)) && self.palettes().is_ok()
    }

    pub fn preset(&self) -> Result<(Preset, Form)> {
        let (mut preset, form) = self.read_preset().with_context(|| self.name.clone())?;
        fonts::refresh_all(&mut preset);
        Ok((preset, form))
    }

    pub fn is_picture(&self) -> bool {
        picture::is_picture(&self.bytes)
    }

    pub fn artwork(&self) -> Result<ArtworkFile> {
        picture::read(&self.bytes)
            .and_then(|pixels| Ok(ArtworkFile::from_pixels(pixels)?))
            .with_context(|| self.name.clone())
    }

    /// Whether it is meant as a tune, even a broken one.
    pub fn is_sound(&self) -> bool {
        let ending = self.ending();
        // An MP3 may start with any frame, and so may a raw colour table.
        let may_be = matches!(self.bytes[..], [0xff, 0xe0..=0xfb, ..]) || SOUND_ENDINGS.contains(&&*ending);
        let is_other = || self.is_picture() || self.is_font() || self.preset().is_ok() || self.palettes().is_ok();
        sound::has_signature(&self.bytes) || may_be && !is_other()
    }

    pub async fn sound(&self) -> Result<sound::Source> {
        match sound::is_module(&self.bytes, &self.ending()) {
            true => Ok(sound::Source::Module(self.bytes[..].into())),
            false => {
                platform::audio::recording(self.path.as_deref(), &self.bytes).await.with_context(|| self.name.clone())
            }
        }
    }

    pub fn is_font(&self) -> bool {
        fonts::is_font(&self.bytes) && self.palettes().is_err()
    }

    /// Makes it one of the fonts at hand, and returns its name.
    pub fn into_font(self) -> Result<String> {
        fonts::open(self.bytes).context(self.name)
    }

    fn read_preset(&self) -> Result<(Preset, Form)> {
        if let Some(embedded) = export::embedded_preset(&self.bytes) {
            return Ok((embedded?, Form::Shared));
        }
        ensure!(!self.is_picture(), "this is a picture, not a preset; to burn it, use fire with --image");
        ensure!(!sound::has_signature(&self.bytes), "this is a tune, not a preset; to play it, use --sound");
        ensure!(self.bytes.len() < MOST_BYTES_READ, "a preset can be at most 16 MB");
        let (text, is_malformed) = palette::decode_text(&self.bytes);
        let text = unfenced(&text);
        let form = self.form(text).unwrap_or(if self.is_named_as_code() { Form::Code } else { Form::Json });
        let preset = match form {
            Form::Shared if shadertoy::is_in(text) => shadertoy::read(text)?,
            Form::Shared => return Ok((share::decode(text)?, form)),
            Form::Json => Preset::from_json(text)?,
            // Other encodings do no harm in a shader's comments.
            Form::Code if Language::of(text).is_some_and(|language| language != Language::Wgsl) => {
                return Ok((code::read(self, text)?, form));
            }
            Form::Code => code::read(self, text)?,
        };
        ensure!(!is_malformed, "some of its letters are in an older encoding; save it as UTF-8");
        Ok((preset, form))
    }

    pub fn palettes(&self) -> Result<Found> {
        self.read_palettes(|| picture::read(&self.bytes))
    }

    /// For a picture that may be wanted as either. It is decoded once.
    pub fn artwork_and_palettes(&self) -> (Result<ArtworkFile>, Result<Found>) {
        match picture::read(&self.bytes).with_context(|| self.name.clone()) {
            Ok(pixels) => {
                let palettes = self.read_palettes(|| Ok(&pixels));
                (ArtworkFile::from_pixels(pixels).with_context(|| self.name.clone()), palettes)
            }
            Err(error) => (Err(error), self.read_palettes(|| Err::<RgbaImage, _>(anyhow!("it cannot be drawn")))),
        }
    }

    fn read_palettes<P: Borrow<RgbaImage>>(&self, decode: impl FnOnce() -> Result<P>) -> Result<Found> {
        // An SVG's gradients say more than its pixels do.
        let has_gradients = || svg::is_svg(&self.bytes) && palette::decode_text(&self.bytes).0.contains("<stop");
        let read = || match self.is_picture() && !has_gradients() {
            true => decode().and_then(|picture| {
                let picture = picture.borrow();
                let pixels = Pixels { width: picture.width() as usize, rgba: picture.as_chunks().0 };
                Ok(palette::files::read_picture(&self.bytes, pixels)?)
            }),
            false => Ok(palette::files::read(&self.bytes, &self.ending())?),
        };
        read().with_context(|| self.name.clone())
    }
}

/// The text inside a Markdown code block, as chat programs pass it on, or else all of it.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inside.map_or(text, |(_language, inside)| inside)
}

/// A name that is safe as part of a file's: letters, digits and dashes.
pub fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "untitled".into() } else { words.join("-").to_lowercase().chars().take(40).collect() }
}
