use std::sync::{Arc, Mutex, PoisonError};

use effects::{Heard, Music, USUAL_TEMPO};

use crate::analyser::{Analyser, Slice};
use crate::beats::Beats;
use crate::decode::{Block, MODULE_RATE, Reading};
use crate::loudness::Loudness;
use crate::onsets::Onsets;
use crate::tempo::{TICKS_PER_MINUTE, Tempogram};
use crate::{Error, Frame, LONGEST, LONGEST_PADDED, Source};

/// The amplitude of 16-bit dither, with some to spare.
const NOISE: f32 = 1e-4;
/// Playing a module takes longer than hearing it, and this rate is enough to hear it by.
const MODULE_HEARING_RATE: u32 = 22_050;

/// The beats for one given tempo.
struct Rhythm {
    given: Option<f64>,
    beats: Beats,
    /// The ticks of those that fall in sound.
    pulses: Vec<i64>,
}

/// A tune, and all that was heard in it.
pub struct Tune {
    source: Source,
    rate: u32,
    seconds: f64,
    slices: Vec<Slice>,
    loudness: Loudness,
    onsets: Onsets,
    tempogram: Tempogram,
    own: Arc<Rhythm>,
    /// For the last few tempos that were given.
    others: Mutex<Vec<Arc<Rhythm>>>,
}

impl Rhythm {
    fn new(onsets: &Onsets, tempogram: &Tempogram, given: Option<f64>) -> Arc<Self> {
        /// A beat in a short rest is still one.
        const REST: usize = 40;
        let beats = Beats::find(onsets, tempogram, given);
        let has_sound =
            |from: usize, to: usize| onsets.is_sounding[from..to.min(onsets.is_sounding.len())].contains(&true);
        let is_heard = |&tick: &usize| {
            has_sound(tick.saturating_sub(REST), tick + 4) && has_sound(tick.saturating_sub(4), tick + REST)
        };
        let pulses =
            beats.times.iter().map(|time| time.round() as usize).filter(is_heard).map(|tick| tick as i64).collect();
        Arc::new(Self { given, beats, pulses })
    }
}

/// What has been heard of a tune.
#[derive(Clone, Copy)]
pub struct SoFar<'a> {
    source: &'a Source,
    rate: u32,
    seconds: f64,
    slices: &'a [Slice],
}

impl SoFar<'_> {
    /// A tune that ends here, unless nothing has been heard.
    pub fn tune(self) -> Option<Tune> {
        Tune::new(self.source.clone(), self.rate, self.seconds, self.slices.to_vec())
    }
}

impl Tune {
    /// Hears a tune through, or for as long as `goes_on` returns true.
    pub async fn hear(source: Source, mut goes_on: impl AsyncFnMut(SoFar) -> bool) -> Result<Self, Error> {
        let (mut analyser, mut slices, mut seconds, mut own_rate) = (None, Vec::new(), 0.0, 0);
        let take = async |Block { rate, first, frames }: Block<'_>| {
            analyser.get_or_insert_with(|| Analyser::new(rate)).add(frames, |slice| slices.push(slice));
            seconds = (first + frames.len() as i64) as f64 / f64::from(rate);
            own_rate = if matches!(source, Source::Module(_)) { MODULE_RATE } else { rate };
            seconds <= LONGEST_PADDED
                && goes_on(SoFar { source: &source, rate: own_rate, seconds, slices: &slices }).await
        };
        source.decode(Reading { near: 0.0, module_rate: MODULE_HEARING_RATE }, take).await?;
        if seconds > LONGEST_PADDED {
            return Err(Error::TooLong);
        }
        Self::new(source, own_rate, seconds.min(LONGEST), slices).ok_or(Error::Empty)
    }

    fn new(source: Source, rate: u32, seconds: f64, slices: Vec<Slice>) -> Option<Self> {
        slices.first()?;
        let loudness = Loudness::of(&slices, NOISE);
        let onsets = Onsets::of(&slices, &loudness);
        let tempogram = Tempogram::of(&onsets.notes);
        let own = Rhythm::new(&onsets, &tempogram, None);
        Some(Self { source, rate, seconds, slices, loudness, onsets, tempogram, own, others: Mutex::default() })
    }

    /// Hands over its frames from `seconds` on, a block at a time, for as long as `take` returns true.
    pub async fn pour(&self, seconds: f64, take: impl AsyncFnMut(&[Frame]) -> bool) -> Result<(), Error> {
        self.source.pour(seconds, take).await
    }

    /// In frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How long it is, as far as it was heard.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The tempo that it mostly keeps, in beats a minute, if it has beats.
    pub fn tempo(&self) -> Option<f64> {
        self.own.beats.tempo().filter(|_| !self.own.pulses.is_empty())
    }

    /// Its level and its bass at a tick, from 0 to 1, as a drawn wave has them.
    pub fn envelope(&self, tick: u64) -> [f32; 2] {
        let bands = self.slices.get(tick as usize).unwrap_or(&Slice::SILENT).bands;
        [0, 1].map(|band| (bands[band] / self.loudness.bands[0]).min(1.0))
    }

    /// The ticks on which its beats fall, with a preset's tempo or none.
    pub fn beat_ticks(&self, tempo: Option<f64>) -> Vec<i64> {
        self.rhythm(tempo).pulses.clone()
    }

    fn rhythm(&self, given: Option<f64>) -> Arc<Rhythm> {
        const MOST_KEPT: usize = 4;
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        let known = [&self.own].into_iter().chain(&*others).find(|rhythm| rhythm.given == given).cloned();
        known.unwrap_or_else(|| {
            others.truncate(MOST_KEPT - 1);
            others.insert(0, Rhythm::new(&self.onsets, &self.tempogram, given));
            others[0].clone()
        })
    }
}

impl Music for Tune {
    fn at(&self, tick: i64, tempo: Option<f64>) -> Heard {
        let rhythm = self.rhythm(tempo);
        let mut heard = Heard::silence(tick as f64, tempo.unwrap_or(USUAL_TEMPO));
        heard.pulses = rhythm.pulses.partition_point(|&pulse| pulse <= tick) as i64;
        if let Some((count, period)) =
            rhythm.beats.count(tick as f64).filter(|_| rhythm.beats.are_as_given && !rhythm.pulses.is_empty())
        {
            (heard.beats, heard.tempo) = (count, TICKS_PER_MINUTE / period);
        }
        if let Some(slice) = usize::try_from(tick).ok().and_then(|tick| self.slices.get(tick)) {
            self.loudness.hear(slice, &mut heard);
        }
        heard
    }
}
