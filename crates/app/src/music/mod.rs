//! The sound that the picture moves to: a tune, which is also its clock, or whatever is heard live.

mod clock;
mod speaker;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use effects::{Music, seconds};
use serde::{Deserialize, Serialize};
use sound::{Listener, SoFar, Tune};
use web_time::Instant;

pub use self::clock::Clock;
use self::speaker::Speaker;
use crate::input::Input;
use crate::platform::{self, Device, audio};
use crate::worker::Wake;

pub const BEATS_A_BAR: f64 = 4.0;
/// A tune that takes longer than this to hear through starts with what has been heard so far.
const FIRST_WAIT: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volume {
    /// From 0 to 1.
    pub level: f64,
    pub is_muted: bool,
}

impl Default for Volume {
    fn default() -> Self {
        Self { level: 1.0, is_muted: false }
    }
}

#[derive(Clone)]
pub struct Loaded {
    /// Of its file, without the folder.
    pub name: String,
    /// Where it can be had again.
    pub path: Option<PathBuf>,
    pub tune: Arc<Tune>,
    /// Whether it has been heard to its end.
    pub is_whole: bool,
}

pub enum Sound {
    Tune(Loaded),
    Live(Device, Arc<Listener>),
}

/// Sound to start with.
pub enum Asked {
    Tune(Input),
    Live(Device),
}

/// What the deck's owner should know.
pub enum News {
    /// Another tune has begun, or live sound has.
    Began,
    Trouble(anyhow::Error),
}

/// A task that brings sound. It ends soon after this is dropped.
struct Task(async_channel::Receiver<Result<Sound>>);

impl Task {
    fn start(
        wake: Wake,
        work: impl AsyncFnOnce(&dyn Fn(Option<Sound>) -> bool) -> Result<()> + Send + 'static,
    ) -> Self {
        let (sender, receiver) = async_channel::unbounded();
        platform::spawn(async move || {
            // It returns whether anyone is still waiting.
            let send = |sound: Option<Sound>| {
                sound.map(|sound| sender.try_send(Ok(sound)).map(|()| wake()));
                !sender.is_closed()
            };
            if let Err(error) = work(&send).await {
                _ = sender.try_send(Err(error));
                wake();
            }
        });
        Self(receiver)
    }
}

pub struct Deck {
    pub volume: Volume,
    /// While it runs, it gives the beat to anything but a tune.
    pub clock: Option<Arc<Clock>>,
    /// Whether to use the system's speakers.
    has_speakers: bool,
    wake: Wake,
    sound: Option<Sound>,
    /// What brought that, and what is to bring the next. A failure of the next leaves this one as it is.
    task: Option<Task>,
    next: Option<Task>,
    /// While it plays, with the speed and the lap that it plays for.
    speaker: Option<(Speaker, f64, Option<Range<u64>>)>,
    time: f64,
    /// The last reason why nothing could be heard, so that it is not given at every pause.
    silenced_by: Option<String>,
    inputs: (Vec<String>, Option<mpsc::Receiver<Vec<String>>>),
}

impl Deck {
    pub fn new(wake: Wake, has_speakers: bool) -> Self {
        let (volume, inputs) = Default::default();
        Self {
            volume,
            clock: None,
            has_speakers,
            wake,
            sound: None,
            task: None,
            next: None,
            speaker: None,
            time: 0.0,
            silenced_by: None,
            inputs,
        }
    }

    pub fn sound(&self) -> Option<&Sound> {
        self.sound.as_ref()
    }

    pub fn tune(&self) -> Option<&Loaded> {
        if let Some(Sound::Tune(loaded)) = &self.sound { Some(loaded) } else { None }
    }

    pub fn is_listening(&self) -> bool {
        matches!(self.sound, Some(Sound::Live(..)))
    }

    /// For the end of a window's title, which is in view even when no control is.
    pub fn title_remark(&self) -> &'static str {
        if self.is_listening() { " (listening)" } else { "" }
    }

    pub fn is_waiting(&self) -> bool {
        self.next.is_some()
    }

    pub fn music(&self) -> Option<Arc<dyn Music>> {
        let live = match &self.sound {
            Some(Sound::Tune(loaded)) => return Some(loaded.tune.clone()),
            Some(Sound::Live(_, listener)) => Some(listener.clone() as Arc<dyn Music>),
            None => None,
        };
        let Some(clock) = &self.clock else { return live };
        clock.set_sound(live);
        Some(clock.clone())
    }

    /// The tempo that the sound itself has.
    pub fn found_tempo(&self) -> Option<f64> {
        match self.sound.as_ref()? {
            Sound::Tune(loaded) => loaded.tune.tempo(),
            Sound::Live(_, listener) => listener.tempo(),
        }
    }

    /// The tempo of a MIDI clock, if that has the say.
    pub fn clocked_tempo(&self) -> Option<f64> {
        self.clock.as_ref().filter(|_| self.tune().is_none())?.tempo()
    }

    /// Plays the tune that `get` comes up with.
    pub fn open(&mut self, get: impl AsyncFnOnce() -> Result<Input> + Send + 'static) {
        self.next = Some(Task::start(self.wake.clone(), async move |send| {
            let input = get().await?;
            let (source, name) = (input.sound().await?, input.file_name());
            let path = audio::keep_tune(input.path.as_deref(), &input.name, &input.bytes);
            let (full_name, started, mut due) = (input.name.clone(), Instant::now(), FIRST_WAIT);
            drop(input);
            let loaded = |tune: Tune, is_whole| {
                Sound::Tune(Loaded { name: name.clone(), path: path.clone(), tune: tune.into(), is_whole })
            };
            let goes_on = async |so_far: SoFar<'_>| {
                platform::breathe().await;
                let part = (started.elapsed() > due).then(|| so_far.tune()).flatten().inspect(|_| due *= 2);
                send(part.map(|tune| loaded(tune, false)))
            };
            let tune = Tune::hear(source, goes_on).await.context(full_name)?;
            send(Some(loaded(tune, true)));
            Ok(())
        }));
    }

    pub fn listen(&mut self, device: Device) {
        self.next = Some(Task::start(self.wake.clone(), async move |send| {
            let listener = Arc::new(Listener::default());
            let mut first = Some(Sound::Live(device.clone(), listener.clone()));
            let take = |rate, frames: &[sound::Frame]| {
                listener.hear(rate, frames);
                send(first.take())
            };
            audio::listen(&device, take).await.with_context(|| format!("Cannot listen to {device}"))
        }));
    }

    pub fn stop(&mut self) {
        (self.sound, self.task, self.next, self.speaker) = (None, None, None, None);
    }

    /// The devices that can be listened to by name. It looks again if that is `wanted`, and answers later.
    pub fn inputs(&mut self, is_wanted: bool) -> &[String] {
        if is_wanted && self.has_speakers {
            let ((sender, receiver), wake) = (mpsc::channel(), self.wake.clone());
            platform::spawn(async move || _ = sender.send(audio::inputs().await).map(|()| wake()));
            self.inputs.1 = Some(receiver);
        }
        self.inputs.1.iter().flat_map(mpsc::Receiver::try_iter).for_each(|names| self.inputs.0 = names);
        &self.inputs.0
    }

    /// Takes in what its tasks have brought.
    pub fn receive(&mut self) -> Option<News> {
        let arrived = |task: &Option<Task>| task.as_ref().and_then(|task| task.0.try_recv().ok());
        let has_stopped = self.next.as_ref().is_some_and(|task| task.0.is_closed());
        let fault = || has_stopped.then(|| Err(anyhow!("The sound could not be read, through a fault in demolab.")));
        if let Some(first) = arrived(&self.next).or_else(fault) {
            let task = self.next.take();
            return Some(first.map_or_else(News::Trouble, |sound| {
                (self.sound, self.task, self.speaker, self.time) = (Some(sound), task, None, 0.0);
                News::Began
            }));
        }
        while let Some(more) = arrived(&self.task) {
            match more {
                Ok(sound) => self.sound = Some(sound),
                Err(error) => {
                    (self.sound, self.task, self.speaker) = (None, None, None);
                    return Some(News::Trouble(error));
                }
            }
        }
        let failure = self.speaker.as_ref()?.0.take_failure()?;
        let is_new = self.silenced_by.replace(failure.to_string()) != self.silenced_by;
        is_new.then(|| News::Trouble(failure.context("The tune still moves the picture, but cannot be heard")))
    }

    /// In the tune.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Goes to a time in the tune.
    pub fn seek(&mut self, time: f64) {
        (self.time, self.speaker) = (time, None);
    }

    /// Plays at a `speed`, or with none stands still. It goes round in a `lap` of ticks, or else in the whole tune.
    /// Returns the time in the tune, if there is one.
    pub fn play(&mut self, speed: Option<f64>, lap: Option<Range<u64>>) -> Option<f64> {
        let Some(Sound::Tune(Loaded { tune, is_whole, .. })) = &self.sound else { return None };
        let whole = [0.0, if *is_whole { tune.seconds() } else { sound::LONGEST }];
        let round = lap.as_ref().map_or(whole, |lap| [lap.start, lap.end].map(seconds));
        // The ear hears loudness by its logarithm, which a square is near enough to.
        let gain = if self.volume.is_muted { 0.0 } else { self.volume.level.clamp(0.0, 1.0).powi(2) as f32 };
        self.speaker.take_if(|(_, own_speed, own_lap)| (Some(*own_speed), &*own_lap) != (speed, &lap));
        if let Some(speed) = speed {
            let from = if self.time < round[1] { self.time } else { round[0] };
            let start = || (Speaker::start(tune.clone(), from, round, speed, gain, self.has_speakers), speed, lap);
            self.time = self.speaker.get_or_insert_with(start).0.time(round[1], gain);
        }
        Some(self.time)
    }
}
