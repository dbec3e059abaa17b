use std::path::Path;

use effects::Size;
use scene::{Loop, Preset, WrongLength};
use serde::{Deserialize, Serialize};

use crate::sequence::Numbering;
use crate::{Error, Piece};

const LONGEST_SECONDS: f64 = 3600.0;
const FRAME_RATES: std::ops::RangeInclusive<f64> = 0.1..=240.0;
/// Most programs open nothing larger.
const LONGEST_SHEET_SIDE: usize = 65_535;
const MOST_PADDING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    /// All the frames in one PNG.
    Sheet {
        columns: usize,
    },
    /// A numbered PNG for each frame.
    Sequence,
    Gif,
    Apng,
    Mp4,
    Webm,
    /// RGBA with straight alpha, and no header.
    Raw,
}

impl Format {
    pub fn for_path(path: &Path) -> Result<Self, Error> {
        let ending = path.extension().unwrap_or_default();
        let format = [Self::Png, Self::Gif, Self::Apng, Self::Mp4, Self::Webm]
            .into_iter()
            .find(|format| ending.eq_ignore_ascii_case(format.ending()));
        match format {
            Some(Self::Png) if Numbering::of(path).is_some() => Ok(Self::Sequence),
            Some(format) => Ok(format),
            None => {
                Err(Error::Settings("the ending picks the format: .png, .gif, .apng, .mp4, .webm or -%04d.png".into()))
            }
        }
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }

    /// Whether its files have room for a preset.
    pub fn holds_preset(self) -> bool {
        !self.is_video() && self != Self::Raw
    }

    /// About how many ticks take as long as writing one frame.
    pub(crate) fn frame_cost(self) -> u64 {
        if self.is_video() { 40 } else { 5 }
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Png | Self::Sheet { .. } | Self::Sequence => "png",
            Self::Gif => "gif",
            Self::Apng => "apng",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
            Self::Raw => "rgba",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub format: Format,
    pub size: Size,
    /// Each pixel becomes a square of this side.
    pub scale: usize,
    /// The time of the first frame.
    pub at: f64,
    pub seconds: f64,
    pub fps: f64,
    pub is_loop: bool,
    /// The pixels between a sheet's cells.
    pub padding: usize,
    /// Whether pictures carry their preset, if that gives nothing away.
    pub has_preset: bool,
    /// Whether they carry it even then. That is decided anew for each preset, so it is never stored.
    #[serde(skip)]
    pub reveals_unseen: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::Gif,
            size: Size::default(),
            scale: 1,
            at: 4.0,
            seconds: 4.0,
            fps: 30.0,
            is_loop: false,
            padding: 0,
            has_preset: true,
            reveals_unseen: false,
        }
    }
}

impl Settings {
    pub fn frame_count(&self) -> usize {
        if self.format == Format::Png { 1 } else { (self.seconds * self.fps).round() as usize }
    }

    /// The start and the length that suit a preset which has a length, or a video of a tune.
    pub fn span(&self, Piece { preset, tune }: Piece) -> Option<[f64; 2]> {
        let at = if self.format == Format::Png { preset.poster_time() } else { 0.0 };
        preset
            .length
            .or(tune.filter(|_| self.format.is_video()).map(|tune| tune.seconds()))
            .map(|seconds| [at, seconds])
    }

    /// The columns that a sheet has in use.
    pub(crate) fn columns(&self) -> usize {
        if let Format::Sheet { columns } = self.format { columns.min(self.frame_count()).max(1) } else { 1 }
    }

    /// The top left pixel of a frame in a sheet.
    pub(crate) fn cell_corner(&self, number: usize) -> [usize; 2] {
        let (size, columns) = (self.scaled_size(), self.columns());
        let start = |cell: usize, side: usize| cell.saturating_mul(side.saturating_add(self.padding));
        [start(number % columns, size.width()), start(number / columns, size.height())]
    }

    pub fn sheet_sides(&self) -> [usize; 2] {
        let (size, last) = (self.scaled_size(), self.frame_count().max(1).next_multiple_of(self.columns()) - 1);
        let [left, top] = self.cell_corner(last);
        [left.saturating_add(size.width()), top.saturating_add(size.height())]
    }

    /// The size of each frame as written.
    pub fn scaled_size(&self) -> Size {
        Size::clamped(self.size.width().saturating_mul(self.scale), self.size.height().saturating_mul(self.scale))
    }

    /// Frame `number`'s delay in `units_per_second`. Rounding never builds up, so delays add up to the length.
    pub(crate) fn delay(&self, number: usize, units_per_second: u16) -> u16 {
        let start = |number: usize| (number as f64 * f64::from(units_per_second) / self.fps).round();
        (start(number + 1) - start(number)) as u16
    }

    /// Whether the pictures will carry this preset.
    pub fn carries(&self, preset: &Preset) -> bool {
        self.format.holds_preset()
            && if preset.unseen(self.size).is_some() { self.reveals_unseen } else { self.has_preset }
    }

    pub(crate) fn plan_loop(&self, piece: Piece) -> Result<Option<Loop>, WrongLength> {
        let plan = || Loop::new(piece.preset, piece.music(), self.size, self.at, self.frame_count() as f64 / self.fps);
        (self.is_loop && self.frame_count() > 1).then(plan).transpose()
    }

    /// What the format cannot carry over from this preset.
    pub fn notes(&self, preset: &Preset) -> Vec<String> {
        let (size, is_gif) = (self.scaled_size(), self.format == Format::Gif);
        let has_soft_edges = |place: usize| {
            let layer = &preset.layers()[place];
            let is_soft = layer.palette.table().iter().any(|color| (1..255).contains(&color.alpha()));
            is_soft
                || layer.span.fade > 0.0
                || layer.number(&scene::OPACITY) < 1.0
                || preset.blend(place) == scene::Blend::Light
        };
        let notes = [
            (
                is_gif && !preset.is_opaque() && preset.indexed_by().is_none_or(has_soft_edges),
                "a GIF's pixels are opaque or clear, with nothing between; APNG keeps soft edges",
            ),
            (
                is_gif && preset.indexed_by().is_none(),
                "a GIF holds 255 of this blend's colours; APNG keeps all, and Recolor on top lets you choose them",
            ),
            (
                self.format == Format::Mp4 && !preset.is_opaque(),
                "MP4 has no transparency, so the picture is laid over black",
            ),
            (
                self.format == Format::Mp4 && (size.width() | size.height()) % 2 == 1,
                "players need an MP4's sides to be even, so an odd side is one pixel longer",
            ),
        ];
        notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.into()).collect()
    }

    pub fn check(&self) -> Result<(), Error> {
        let Self { format, size, scale, at, seconds, fps, .. } = *self;
        let (frames, scaled) = (self.frame_count(), self.scaled_size());
        let problem = match format {
            _ if scale == 0 || size.width().max(size.height()).saturating_mul(scale) > Size::MAX_SIDE => {
                format!(
                    "the scale is {scale}, but the size {size} times the scale must be from 1 to 8192 pixels a side"
                )
            }
            _ if !(0.0..=LONGEST_SECONDS).contains(&at) => {
                format!("the start (--at) is {at:?}, but must be from 0 to 3600 seconds")
            }
            _ if !(0.0..=LONGEST_SECONDS).contains(&seconds) => {
                format!("the length is {seconds:?}, but must be from 0 to 3600 seconds")
            }
            _ if !FRAME_RATES.contains(&fps) => format!("the frame rate is {fps:?}, but must be from 0.1 to 240 fps"),
            _ if frames == 0 => format!("{seconds} seconds at {fps} fps is not even one frame"),
            Format::Gif if fps > 50.0 => {
                "browsers slow down a GIF of over 50 fps, because its delays are too short; use 50 or less, or APNG"
                    .into()
            }
            Format::Apng if fps > 90.0 => {
                "browsers slow down an APNG of over 90 fps, because its delays are too short; use 90 or less".into()
            }
            Format::Sheet { columns: 0 } => "a sheet needs at least one column".into(),
            Format::Sheet { .. } if self.padding > MOST_PADDING => {
                format!("the padding is {}, but can be at most 256 pixels", self.padding)
            }
            Format::Sheet { columns } if self.sheet_sides().iter().any(|&side| side > LONGEST_SHEET_SIDE) => {
                format!(
                    "a sheet can be at most 65,535 pixels a side, and {frames} frames of {scaled} in {columns} columns are more"
                )
            }
            // One row of frames is in memory, and a browser has little of that.
            Format::Sheet { columns } if (columns.min(frames) * scaled.area()).saturating_mul(4) > usize::MAX / 4 => {
                format!("a row of {columns} frames of {scaled} is too large here; use fewer columns")
            }
            _ => return Ok(()),
        };
        Err(Error::Settings(problem))
    }
}
