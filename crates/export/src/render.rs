use std::io::{BufWriter, Write};
use std::path::Path;

use palette::Color;
use scene::code::Stage;
use scene::{Picture, share};

use crate::apng::Apng;
use crate::clip::Clip;
use crate::gif::{Gif, GifTable};
use crate::png::Still;
use crate::quantize::{Quantizer, Sampler};
use crate::sequence::Sequence;
use crate::sheet::Sheet;
use crate::video::{Raw, Video};
use crate::whole_file::WholeFile;
use crate::{Error, Format, Piece, Settings, Sink, soundtrack};

pub enum Target<'a> {
    File(&'a Path),
    /// Takes every format but video and numbered PNGs.
    Stream(&'a mut dyn Write),
}

/// An export under way. Its work is counted in ticks, and a frame is worth several.
struct Job<'a, S, P> {
    piece: Piece<'a>,
    settings: &'a Settings,
    new_stage: fn() -> S,
    progress: P,
    /// The work of passes that are over, and of all.
    earlier: u64,
    total: u64,
}

/// Draws a preset and writes it. `progress` is told the share that is done, and returns false to cancel.
pub async fn render<'a, S: Stage>(
    piece: impl Into<Piece<'a>>,
    settings: &Settings,
    target: Target<'_>,
    new_stage: fn() -> S,
    progress: impl AsyncFnMut(f32) -> bool,
) -> Result<(), Error> {
    let piece @ Piece { preset, tune } = piece.into();
    settings.check()?;
    let share_code = settings.carries(preset).then(|| share::encode(preset));
    let mut job = Job { piece, settings, new_stage, progress, earlier: 0, total: 0 };
    let clip = job.clip()?;
    job.total = clip.tick_of(settings.frame_count() - 1) + settings.frame_count() as u64 * settings.format.frame_cost();
    match (target, settings.format) {
        (Target::Stream(out), _) => job.stream(clip, share_code, out).await,
        (Target::File(path), Format::Sequence) => {
            job.pour(clip, Box::new(Sequence::new(path, settings.frame_count(), share_code)?)).await
        }
        (Target::File(path), Format::Mp4 | Format::Webm) => {
            let (file, mut soundtrack) = (WholeFile::create(path)?, None);
            if let Some(tune) = tune {
                soundtrack = Some(soundtrack::encode(tune, settings, async || job.report(0).await.is_ok()).await?);
            }
            job.pour(clip, Box::new(Video::start(preset, settings, soundtrack, file)?)).await
        }
        (Target::File(path), _) => {
            let file = WholeFile::create(path)?;
            let mut out = BufWriter::with_capacity(1 << 16, file.file());
            job.stream(clip, share_code, &mut out).await?;
            out.into_inner().map_err(|error| error.into_error())?;
            Ok(file.commit_or_keep()?)
        }
    }
}

impl<S: Stage, P: AsyncFnMut(f32) -> bool> Job<'_, S, P> {
    fn clip(&self) -> Result<Clip<S>, Error> {
        Clip::new(self.piece, *self.settings, self.new_stage)
    }

    async fn report(&mut self, work: u64) -> Result<(), Error> {
        (self.progress)((self.earlier + work) as f32 / self.total as f32).await.then_some(()).ok_or(Error::Cancelled)
    }

    /// The first frame's colours, if it is indexed.
    async fn first_colors(&mut self, clip: &mut Clip<S>) -> Result<Option<Vec<Color>>, Error> {
        let first = clip.frame(0, async |tick| self.report(tick).await).await?;
        Ok(if let Picture::Indexed { colors, .. } = first { Some(colors) } else { None })
    }

    async fn stream(
        &mut self,
        mut clip: Clip<S>,
        share_code: Option<String>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (preset, settings) = (self.piece.preset, self.settings);
        let mut fixed_colors =
            async || if preset.has_fixed_colors() { self.first_colors(&mut clip).await } else { Ok(None) };
        let sink: Box<dyn Sink> = match settings.format {
            Format::Raw => Box::new(Raw(out)),
            Format::Png => Box::new(Still { out, share_code }),
            Format::Apng => Box::new(Apng::new(out, settings, fixed_colors().await?, share_code)?),
            Format::Sheet { .. } => Box::new(Sheet::new(out, settings, fixed_colors().await?, share_code)?),
            Format::Gif => {
                let table = match preset.indexed_by() {
                    Some(_) => GifTable::Exact(self.first_colors(&mut clip).await?.unwrap_or_default()),
                    None => GifTable::Chosen(self.choose_colors().await?.into()),
                };
                Box::new(Gif::new(out, settings, table, !preset.is_opaque(), share_code)?)
            }
            Format::Sequence | Format::Mp4 | Format::Webm => {
                return Err(Error::Settings("this format can only go to a file".into()));
            }
        };
        self.pour(clip, sink).await
    }

    /// Looks through the whole clip first, so that one table can serve every frame and nothing flickers.
    async fn choose_colors(&mut self) -> Result<Quantizer, Error> {
        let (mut clip, mut sampler) = (self.clip()?, Sampler::default());
        let ticks = clip.tick_of(self.settings.frame_count() - 1);
        self.total += ticks;
        for number in Sampler::frames(self.settings.frame_count()) {
            sampler.add(&clip.frame(number, async |tick| self.report(tick).await).await?, self.settings.frame_count());
        }
        self.earlier = ticks;
        Ok(sampler.finish())
    }

    async fn pour(&mut self, mut clip: Clip<S>, mut sink: Box<dyn Sink + '_>) -> Result<(), Error> {
        let (count, cost, mut written) = (self.settings.frame_count(), self.settings.format.frame_cost(), 0);
        for number in 0..count {
            let picture = clip.frame(number, async |tick| self.report(tick + written * cost).await).await?;
            sink.add(if self.settings.scale == 1 { picture } else { picture.resampled(self.settings.scaled_size()) })?;
            loop {
                let backlog = sink.backlog(number + 1 == count);
                written = (number + 1 - backlog) as u64;
                self.report(clip.tick_of(number) + written * cost).await?;
                if backlog == 0 || number + 1 < count {
                    break;
                }
            }
        }
        sink.finish()
    }
}
