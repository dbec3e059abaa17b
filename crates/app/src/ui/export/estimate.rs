//! The size of the file that an export would make, worked out in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use export::{Error, Settings};
use scene::Preset;
use shader::Shader;

use crate::platform;
use crate::worker::{Wake, Worker};

/// A question that changes within this time is not worth starting on.
const SETTLING: Duration = Duration::from_millis(250);

struct Question {
    preset: Arc<Preset>,
    settings: Settings,
    is_withdrawn: AtomicBool,
}

type Answer = Result<u64, Error>;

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
            let answer = match goes_on().await {
                true => export::estimate_bytes(&question.preset, &question.settings, Shader::live, goes_on).await,
                false => Err(Error::Cancelled),
            };
            (question, answer)
        };
        Self { worker: Worker::start(wake, serve), question: None, answer: None }
    }

    /// The bytes, or why there would be no file, once that is known.
    pub fn of(&mut self, preset: &Arc<Preset>, settings: Settings) -> Option<&Answer> {
        let is_asked =
            |question: &Arc<Question>| Arc::ptr_eq(&question.preset, preset) && question.settings == settings;
        if !self.question.as_ref().is_some_and(is_asked) {
            self.withdraw();
        }
        if let Some((_, answer)) = self.worker.receive().filter(|(question, _)| !question.is_withdrawn.load(Relaxed)) {
            self.answer = Some(answer);
        }
        if self.question.is_none() && !self.worker.is_busy() {
            let question = Question { preset: preset.clone(), settings, is_withdrawn: false.into() };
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
