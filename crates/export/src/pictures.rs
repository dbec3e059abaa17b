//! Frames as still PNGs: one picture, a sprite sheet, or a numbered sequence.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use effects::Field;
use palette::Table;

use crate::ordered::Ordered;
use crate::png::{encode, encoder, true_color};
use crate::whole_file::{DRAFT_PREFIX, folder_of};
use crate::{Error, Settings, Sink};

/// Frames side by side and row under row. Only one row of them is in memory.
pub struct Sheet<'a> {
    /// Until the first frame brings the table.
    unopened: Option<(&'a mut dyn Write, Option<String>)>,
    rows: Option<Rows<'a>>,
    settings: Settings,
    columns: usize,
    is_true_color: bool,
    band: Vec<u8>,
    added: usize,
}

/// The PNG and its pixel stream. They are apart because the library's own stream cannot hold a borrowed writer.
struct Rows<'a> {
    png: png::Writer<&'a mut dyn Write>,
    deflate: flate2::write::ZlibEncoder<Vec<u8>>,
}

impl<'a> Sheet<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        settings: &Settings,
        columns: usize,
        is_true_color: bool,
        code: Option<String>,
    ) -> Self {
        let columns = columns.min(settings.frame_count());
        let band = vec![0; columns * settings.scaled_size().area() * if is_true_color { 4 } else { 1 }];
        Self { unopened: Some((out, code)), rows: None, settings: *settings, columns, is_true_color, band, added: 0 }
    }

    fn write_band(&mut self) -> Result<(), Error> {
        const SUB_FILTER: u8 = 1;
        let Some(Rows { png, deflate }) = &mut self.rows else { return Ok(()) };
        let (length, step) =
            (self.band.len() / self.settings.scaled_size().height(), if self.is_true_color { 4 } else { 1 });
        for row in self.band.chunks(length) {
            let differences = row[step..].iter().zip(row).map(|(byte, left)| byte.wrapping_sub(*left));
            let filtered: Vec<u8> = [SUB_FILTER].iter().chain(&row[..step]).copied().chain(differences).collect();
            deflate.write_all(&filtered)?;
        }
        self.band.fill(0);
        Ok(png.write_chunk(png::chunk::IDAT, &std::mem::take(deflate.get_mut()))?)
    }
}

impl Sink for Sheet<'_> {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        let size = field.size();
        if let Some((out, code)) = self.unopened.take() {
            let sides =
                [self.columns * size.width(), self.settings.frame_count().div_ceil(self.columns) * size.height()];
            let png = encoder(out, sides, (!self.is_true_color).then_some(table), code)?.write_header()?;
            self.rows =
                Some(Rows { png, deflate: flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(4)) });
        }
        let colors = self.is_true_color.then(|| true_color(field, table));
        let pixels = colors.as_deref().unwrap_or(field.indices());
        let length = pixels.len() / size.height();
        for (wide, row) in self.band.chunks_mut(length * self.columns).zip(pixels.chunks(length)) {
            wide[self.added % self.columns * length..][..length].copy_from_slice(row);
        }
        self.added += 1;
        if self.added.is_multiple_of(self.columns) || self.added == self.settings.frame_count() {
            self.write_band()
        } else {
            Ok(())
        }
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        let Some(Rows { mut png, deflate }) = self.rows else { return Ok(()) };
        png.write_chunk(png::chunk::IDAT, &deflate.finish()?)?;
        Ok(png.finish()?)
    }
}

/// A file name with `%d` or `%04d` in it.
pub struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    pub fn of(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { before: before.into(), digits, after: after.into() })
    }

    fn matches(&self, name: &str) -> bool {
        let digits = name.strip_prefix(&self.before).and_then(|rest| rest.strip_suffix(&self.after));
        digits.and_then(|digits| digits.parse().ok()).is_some_and(|number| self.name(number) == name)
    }

    fn name(&self, number: usize) -> String {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits)
    }
}

/// Whether a file has this name, or for a name with `%04d` in it, any of its numbered forms.
pub fn is_taken(path: &Path) -> bool {
    let Some(numbering) = Numbering::of(path) else { return path.exists() };
    let mut neighbours = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    path.exists() || neighbours.any(|entry| numbering.matches(&entry.file_name().to_string_lossy()))
}

/// The files gather in a hidden folder, and move into place once all are there.
pub struct Sequence {
    folder: PathBuf,
    drafts: tempfile::TempDir,
    numbering: Numbering,
    code: Option<String>,
    encoding: Ordered<Result<(), Error>>,
    added: usize,
}

impl Sequence {
    pub fn new(pattern: &Path, code: Option<String>) -> Result<Self, Error> {
        let numbering = Numbering::of(pattern)
            .ok_or_else(|| Error::Settings("the name needs %04d for the frame's number".into()))?;
        let folder = folder_of(&std::path::absolute(pattern)?)?.to_owned();
        let drafts = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(&folder)?;
        Ok(Self { folder, drafts, numbering, code, encoding: Ordered::new(), added: 0 })
    }
}

impl Sink for Sequence {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error> {
        let (field, table, code) = (field.clone(), table.clone(), self.code.clone());
        let path = self.drafts.path().join(self.numbering.name(self.added));
        self.added += 1;
        self.encoding.push(move || Ok(fs::write(path, encode(&field, &table, true, code)?)?)).unwrap_or(Ok(()))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        std::iter::from_fn(|| self.encoding.pop()).try_for_each(|written| written)?;
        let mut names = (0..self.added).map(|number| self.numbering.name(number));
        Ok(names.try_for_each(|name| fs::rename(self.drafts.path().join(&name), self.folder.join(&name)))?)
    }
}

impl Drop for Sequence {
    /// A job that is still writing would keep the hidden folder from being removed.
    fn drop(&mut self) {
        while self.encoding.pop().is_some() {}
    }
}
