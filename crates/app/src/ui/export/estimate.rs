//! The size of the file that an export would make, and the look of a sheet, worked out in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use effects::Size;
use egui::ColorImage;
use export::{Error, Format, Piece, Settings, Target};
use shader::Shader;

use super::Subject;
use crate::platform;
use crate::worker::{Wake, Worker};

/// A question that changes within this time is not worth starting on.
const SETTLING: Duration = Duration::from_millis(250);

struct Question {
    subject: Subject,
    settings: Settings,
    is_withdrawn: AtomicBool,
}

type Answer = Result<(u64, Option<Arc<ColorImage>>), Error>;

/// A sheet, made small enough to be quick.
async fn preview(
    piece: Piece<'_>,
    settings: &Settings,
    mut goes_on: impl AsyncFnMut() -> bool,
) -> Option<Arc<ColorImage>> {
    const LONGEST_SIDE: usize = 640;
    let whole = Some(Settings { scale: 1, has_preset: false, reveals_unseen: false, ..*settings });
    let whole = whole.filter(|settings| matches!(settings.format, Format::Sheet { .. }))?;
    let shrink = whole.sheet_sides().into_iter().max()?.div_ceil(LONGEST_SIDE);
    let size = Size::clamped(whole.size.width() / shrink, whole.size.height() / shrink);
    let (small, mut png) =
        (Settings { size, padding: whole.padding.div_ceil(shrink * settings.scale), ..whole }, Vec::new());
    export::render(piece, &small, Target::Stream(&mut png), Shader::live, async |_| goes_on().await).await.ok()?;
    let sheet =
        image::load_from_memory(&png).ok().filter(|sheet| sheet.width().max(sheet.height()) <= 2048)?.into_rgba8();
    Some(ColorImage::from_rgba_unmultiplied([sheet.width(), sheet.height()].map(|side| side as usize), &sheet).into())
}

pub struct Estimate {
    worker: Worker<Arc<Question>, (Arc<Question>, Answer)>,
    question: Option<Arc<Question>>,
    answer: Option<Answer>,
}

impl Estimate {
    pub fn new(wake: Wake) -> Self {
        let serve = async |question: Arc<Question>| {
            platform::sleep(SETTLING).await;
            let goes_on = async || {
                platform::breathe().await;
                !question.is_withdrawn.load(Relaxed)
            };
            let (piece, settings) = (question.subject.piece(), &question.settings);
            let answer = async {
                goes_on().await.then_some(()).ok_or(Error::Cancelled)?;
                let bytes = export::estimate_bytes(piece, settings, Shader::live, &goes_on).await?;
                Ok((bytes, preview(piece, settings, &goes_on).await))
            };
            let answer = answer.await;
            (question, answer)
        };
        Self { worker: Worker::start(wake, serve), question: None, answer: None }
    }

    /// The bytes and a sheet's preview, or why there would be no file, once that is known.
    pub fn of(&mut self, subject: &Subject, settings: Settings) -> Option<&Answer> {
        let is_asked = |question: &Arc<Question>| question.subject.is_same(subject) && question.settings == settings;
        if !self.question.as_ref().is_some_and(is_asked) {
            self.withdraw();
        }
        if let Some((_, answer)) = self.worker.receive().filter(|(question, _)| !question.is_withdrawn.load(Relaxed)) {
            self.answer = Some(answer);
        }
        if self.question.is_none() && !self.worker.is_busy() {
            let question = Question { subject: subject.clone(), settings, is_withdrawn: false.into() };
            self.worker.send(self.question.insert(Arc::new(question)).clone());
        }
        self.answer.as_ref()
    }

    pub fn withdraw(&mut self) {
        self.question.take().inspect(|question| question.is_withdrawn.store(true, Relaxed));
        self.answer = None;
    }
}

/// A sample of video is a temporary file, which must not be left behind.
impl Drop for Estimate {
    fn drop(&mut self) {
        self.withdraw();
        self.worker.finish();
    }
}

/// Two figures are more than an estimate deserves.
pub fn about(bytes: u64) -> String {
    let (amount, unit) = match bytes as f64 {
        bytes @ ..995e3 => ((bytes / 1e3).max(1.0), "KB"),
        bytes @ ..995e6 => (bytes / 1e6, "MB"),
        bytes => (bytes / 1e9, "GB"),
    };
    let step = 10_f64.powf(amount.log10().floor() - 1.0);
    format!("about {:.*} {unit}", usize::from(amount < 9.95), (amount / step).round() * step)
}
