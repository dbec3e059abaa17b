//! What the readers return, and the checks that they share.

use super::Photo;
use crate::{Color, MAX_COLORS, Palette, Ramp, Table};

/// The most palettes that are read from one file.
const MOST_CHOICES: usize = 2000;

pub(super) const TABLE: &str = "Its colour table";

/// Why a file could not be read. The caller adds the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    pub line: Option<usize>,
    pub message: String,
}

impl ReadError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string() }
    }

    pub(super) fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }
}

/// Remarks on what had to be assumed or could not be carried over, each made once.
#[derive(Default)]
pub(super) struct Notes(Vec<String>);

impl Notes {
    pub fn add(&mut self, note: impl ToString) {
        let note = note.to_string();
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }
}

/// One of the palettes in a file.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Empty if the file gives it none.
    pub name: String,
    pub palette: Palette,
    /// What had to be assumed or could not be carried over.
    pub notes: Vec<String>,
}

impl Choice {
    pub(super) fn make(
        name: &str,
        read: impl FnOnce(&mut Notes) -> Result<Palette, ReadError>,
    ) -> Result<Self, ReadError> {
        let mut notes = Notes::default();
        let palette = read(&mut notes)?;
        if let Ramp::Colors(colors) = &palette.ramp
            && colors.len() > 256
        {
            notes.add(format!("all {} colours are kept, but a picture shows only 256 of them", colors.len()));
        }
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
        Ok(Self { name, palette, notes: notes.0 })
    }
}

/// The palettes in a file. There is always at least one.
#[derive(Clone, Debug)]
pub struct Found {
    stored: Vec<Choice>,
    /// If it is a picture of something, rather than of swatches.
    pub photo: Option<Photo>,
}

impl From<Palette> for Found {
    fn from(palette: Palette) -> Self {
        Self { stored: vec![Choice { name: String::new(), palette, notes: Vec::new() }], photo: None }
    }
}

impl Found {
    /// How many of a photo's colours are taken, unless someone asks for another number.
    pub const USUAL_COUNT: usize = 8;

    pub(super) fn one(read: impl FnOnce(&mut Notes) -> Result<Palette, ReadError>) -> Result<Self, ReadError> {
        Ok(Self { stored: vec![Choice::make("", read)?], photo: None })
    }

    /// Those that can be read, each once. The others are an error only if that leaves none.
    pub(super) fn several(mut all: impl Iterator<Item = Result<Choice, ReadError>>) -> Result<Self, ReadError> {
        let (mut stored, mut errors) = (Vec::<Choice>::new(), Vec::new());
        for result in all.by_ref().take(MOST_CHOICES) {
            match result {
                Ok(choice) if stored.iter().any(|known| known.palette == choice.palette) => {}
                Ok(choice) => stored.push(choice),
                Err(error) => errors.push(error),
            }
        }
        let unread = errors.first().map(|first| format!("{} of its palettes cannot be read ({first})", errors.len()));
        let cut = all.next().map(|_| format!("only its first {MOST_CHOICES} palettes were read"));
        stored.iter_mut().for_each(|choice| choice.notes.extend(unread.iter().chain(&cut).cloned()));
        if stored.is_empty() {
            return Err(errors.into_iter().next().unwrap_or_else(no_colors));
        }
        Ok(Self { stored, photo: None })
    }

    pub(super) fn of_picture(stored: Vec<Choice>, photo: Option<Photo>) -> Result<Self, ReadError> {
        (!stored.is_empty() || photo.is_some()).then_some(Self { stored, photo }).ok_or_else(no_colors)
    }

    /// The palettes that the file holds as such, and not only as a photo does.
    pub fn stored(&self) -> &[Choice] {
        &self.stored
    }

    /// Whether it is an indexed picture.
    pub fn has_table(&self) -> bool {
        self.photo.is_some() && self.stored.iter().any(|choice| choice.name == TABLE)
    }

    /// All of them, the usual one first. A photo's are made of `count` colours.
    pub fn choices(&self, count: usize) -> Vec<Choice> {
        let of_photo =
            self.photo.iter().flat_map(|photo| [("Gradient", photo.gradient(count)), ("List", photo.list(count))]);
        let of_photo = of_photo.map(|(name, palette)| Choice { name: name.into(), palette, notes: Vec::new() });
        self.stored.iter().cloned().chain(of_photo).collect()
    }

    pub fn usual(&self) -> Choice {
        self.choices(Self::USUAL_COUNT).swap_remove(0)
    }
}

/// The lines that are not blank, trimmed, with their numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Classic Mac OS ended lines with a bare carriage return.
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    lines.map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

pub(super) fn no_colors() -> ReadError {
    ReadError::new("there are no colours in it")
}

pub(super) fn check_count(count: usize) -> Result<(), ReadError> {
    match count {
        0 => Err(no_colors()),
        1..=MAX_COLORS => Ok(()),
        _ => Err(ReadError::new("a palette can have at most 65,536 colours or stops")),
    }
}

pub(super) fn list(colors: Vec<Color>) -> Result<Palette, ReadError> {
    check_count(colors.len())?;
    Ok(Ramp::Colors(colors).into())
}

/// A foreign gradient as stops where they give its `exact` colours, else as those 256 colours.
pub(super) fn stops_if_faithful(stops: Palette, exact: &Table) -> Palette {
    let alike = |(a, b): (&Color, &Color)| a.levels_from(*b) <= 1 || a.alpha().max(b.alpha()) == 0;
    if stops.table().iter().zip(exact.iter()).all(alike) { stops } else { Ramp::Colors(exact.to_vec()).into() }
}
