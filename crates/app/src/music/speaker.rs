//! Plays a tune away from the window, and tells how far it has got.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use sound::{Frame, Resampler, Tune};
use web_time::Instant;

use crate::platform::{self, audio};

/// In seconds. Sound that has not started by then is not waited for.
const LONGEST_START: f64 = 1.0;
/// In seconds. A stall that is longer holds the picture up too.
const LONGEST_GUESS: f64 = 0.5;

/// What the window and the playing task tell each other.
struct Shared {
    gain: f32,
    /// The time in the tune at which it starts again.
    end: f64,
    is_stopped: bool,
    /// How many seconds of playing had been heard at some moment.
    heard: Option<(f64, Instant)>,
    is_playing: bool,
    failure: Option<anyhow::Error>,
}

/// A tune playing round and round, until this is dropped. If it cannot be heard, its time goes on all the same.
pub struct Speaker {
    shared: Arc<Mutex<Shared>>,
    /// The time in the tune at which it began, and the one that it goes back to.
    from: f64,
    start: f64,
    speed: f64,
    started: Instant,
    /// The most seconds of playing that it has told of.
    told: f64,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Speaker {
    /// `from` and `start` are before `end`. With no speakers, it only keeps time.
    pub fn start(
        tune: Arc<Tune>,
        from: f64,
        [start, end]: [f64; 2],
        speed: f64,
        gain: f32,
        has_speakers: bool,
    ) -> Self {
        let shared = Shared { gain, end, is_stopped: false, heard: None, is_playing: has_speakers, failure: None };
        let shared = Arc::new(Mutex::new(shared));
        let theirs = shared.clone();
        if has_speakers {
            platform::spawn(async move || {
                let failure = play(&tune, [from, start], speed, &theirs).await.err();
                let mut shared = lock(&theirs);
                (shared.failure, shared.is_playing) = (failure, false);
            });
        }
        Self { shared, from, start, speed, started: Instant::now(), told: 0.0 }
    }

    /// The time in the tune that is being heard. `end` may change only before it is first reached.
    pub fn time(&mut self, end: f64, gain: f32) -> f64 {
        let mut shared = lock(&self.shared);
        (shared.end, shared.gain) = (end, gain);
        let (since_start, longest_guess) =
            (self.started.elapsed().as_secs_f64(), if shared.is_playing { LONGEST_GUESS } else { f64::INFINITY });
        let heard = match shared.heard {
            Some((heard, at)) => heard + at.elapsed().as_secs_f64().min(longest_guess),
            None if shared.is_playing => since_start - LONGEST_START,
            None => since_start,
        };
        self.told = self.told.max(heard);
        let time = self.from + self.told * self.speed;
        if time < end { time } else { self.start + (time - end) % (end - self.start) }
    }

    /// Why it cannot be heard. That is told once.
    pub fn take_failure(&self) -> Option<anyhow::Error> {
        lock(&self.shared).failure.take()
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        lock(&self.shared).is_stopped = true;
    }
}

/// On its way to the speakers.
struct Feed<'a> {
    shared: &'a Mutex<Shared>,
    output: audio::Output,
    resampler: Resampler,
    rate: f64,
    step: f64,
    /// In frames of the tune.
    place: usize,
}

impl Feed<'_> {
    /// Returns whether it wants more before the tune starts again.
    async fn write(&mut self, frames: &[Frame]) -> Result<bool> {
        // Short parts keep it quick to stop, even at a tenth of the speed.
        for part in frames.chunks((1024.0 * self.step).ceil() as usize) {
            let (gain, left) = match &*lock(self.shared) {
                shared if shared.is_stopped => return Ok(false),
                shared => (shared.gain, ((shared.end * self.rate).round() as usize).saturating_sub(self.place)),
            };
            let converted = self.resampler.convert(&part[..part.len().min(left)], self.step);
            if !converted.is_empty() {
                let heard = self.output.write(&converted, gain).await?;
                let mut shared = lock(self.shared);
                shared.heard = heard.or(shared.heard);
            }
            self.place += part.len();
            if part.len() >= left {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

async fn play(tune: &Tune, [mut from, start]: [f64; 2], speed: f64, shared: &Mutex<Shared>) -> Result<()> {
    let (output, rate) = (audio::Output::open(tune.rate())?, f64::from(tune.rate()));
    let step = speed * rate / f64::from(output.rate());
    let mut feed = Feed { shared, output, resampler: Resampler::default(), rate, step, place: 0 };
    while !lock(shared).is_stopped {
        let mut wants_more = Ok(true);
        feed.place = (from * rate).round() as usize;
        let take = async |frames: &[Frame]| {
            wants_more = feed.write(frames).await;
            matches!(wants_more, Ok(true))
        };
        tune.pour(std::mem::replace(&mut from, start), take).await?;
        // A piece may be longer than its tune.
        while wants_more? {
            wants_more = feed.write(&[[0.0; 2]; 1024]).await;
        }
    }
    Ok(())
}
