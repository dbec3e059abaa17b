use std::io::{BufWriter, Write};
use std::path::Path;

use effects::code::Stage;
use effects::{Preset, share};

use crate::apng::Apng;
use crate::clip::Clip;
use crate::gif::Gif;
use crate::png::Still;
use crate::sequence::Sequence;
use crate::sheet::Sheet;
use crate::video::{Raw, Video};
use crate::whole_file::WholeFile;
use crate::{Error, Format, Settings, Sink};

pub enum Target<'a> {
    File(&'a Path),
    /// Takes every format but video and numbered PNGs.
    Stream(&'a mut dyn Write),
}

/// Draws a preset and writes it. `progress` is told the share that is done, and returns false to cancel.
pub async fn render<S: Stage>(
    preset: &Preset,
    settings: &Settings,
    target: Target<'_>,
    new_stage: impl Fn() -> S,
    mut progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), Error> {
    settings.check()?;
    let code = settings.has_preset.then(|| share::encode(preset));
    let mut pause = async |done: usize| {
        progress(done as f32 / settings.frame_count() as f32).await.then_some(()).ok_or(Error::Cancelled)
    };
    let mut clip = Clip::new(preset, *settings, new_stage).await?;
    let mut pour = async |mut sink: Box<dyn Sink + '_>| {
        for number in 0..settings.frame_count() {
            let (field, table) = clip.frame(number, async || pause(number).await).await?;
            match settings.scale {
                1 => sink.add(field, &table)?,
                scale => sink.add(&field.enlarged(scale), &table)?,
            }
            pause(number + 1).await?;
        }
        sink.finish()
    };
    match (target, settings.format) {
        (Target::Stream(out), _) => pour(streaming(preset, settings, code, out)?).await,
        (Target::File(path), Format::Sequence) => pour(Box::new(Sequence::new(path, code)?)).await,
        (Target::File(path), Format::Mp4 | Format::Webm) => pour(Box::new(Video::start(preset, settings, path)?)).await,
        (Target::File(path), _) => {
            let file = WholeFile::create(path)?;
            let mut out = BufWriter::with_capacity(1 << 16, file.file());
            pour(streaming(preset, settings, code, &mut out)?).await?;
            out.into_inner().map_err(|error| error.into_error())?;
            Ok(file.commit()?)
        }
    }
}

fn streaming<'a>(
    preset: &Preset,
    settings: &Settings,
    code: Option<String>,
    out: &'a mut dyn Write,
) -> Result<Box<dyn Sink + 'a>, Error> {
    // One table serves all frames unless it cycles.
    let table = (preset.palette.cycle == 0.0).then(|| preset.palette.table());
    Ok(match settings.format {
        Format::Raw => Box::new(Raw::new(out)),
        Format::Gif => Box::new(Gif::new(out, settings, &preset.palette.table(), code)?),
        Format::Apng => Box::new(Apng::new(out, settings, table, code)?),
        Format::Png => Box::new(Still { out, code }),
        Format::Sheet { columns } => Box::new(Sheet::new(out, settings, columns, table, code)?),
        Format::Sequence | Format::Mp4 | Format::Webm => {
            return Err(Error::Settings("this format can only go to a file".into()));
        }
    })
}
