//! Sound on Windows and macOS, through cpal.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use ::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use ::cpal::{ErrorKind, InputCallbackInfo, OutputCallbackInfo, Stream};
use anyhow::{Context, Result, anyhow};
use sound::Frame;
use web_time::Instant;

use crate::platform::Device;

/// A device that takes nothing for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(3);

/// What a device's own thread has to tell.
type News<T> = Result<T, ::cpal::Error>;

fn tell_of_failure<T: Send>(sender: SyncSender<News<T>>) -> impl FnMut(::cpal::Error) + Send {
    move |error| {
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            _ = sender.try_send(Err(error));
        }
    }
}

/// How far the device has got: the frames that it has taken, and when the last of them will be heard.
type Taken = (usize, Instant);

/// The default speakers. They fall silent when it is dropped.
pub struct Output {
    _stream: Stream,
    rate: u32,
    blocks: mpsc::Sender<Vec<Frame>>,
    written: usize,
    news: Receiver<News<Taken>>,
    taken: Option<Taken>,
}

impl Output {
    pub fn open(_wished_rate: u32) -> Result<Self> {
        let device = ::cpal::default_host().default_output_device().context("there are no speakers")?;
        let config = device.default_output_config()?.config();
        let (rate, channels) = (config.sample_rate, usize::from(config.channels));
        let ((blocks, queue), (sender, news)) = (mpsc::channel::<Vec<Frame>>(), mpsc::sync_channel(256));
        let (failed, mut block, mut taken) = (tell_of_failure(sender.clone()), Vec::new().into_iter(), 0);
        let fill = move |samples: &mut [f32], info: &OutputCallbackInfo| {
            samples.fill(0.0);
            let before = taken;
            for speakers in samples.chunks_mut(channels) {
                if block.len() == 0 {
                    block = queue.try_recv().unwrap_or_default().into_iter();
                }
                let Some(frame) = block.next() else { break };
                let frame = if channels == 1 { [frame[0].midpoint(frame[1]); 2] } else { frame };
                speakers.iter_mut().zip(frame).for_each(|(speaker, sample)| *speaker = sample);
                taken += 1;
            }
            let delay = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
            let length = Duration::from_secs_f64((taken - before) as f64 / f64::from(rate));
            _ = sender.try_send(Ok((taken, Instant::now() + delay + length)));
        };
        let stream = device.build_output_stream(config, fill, failed, Some(PATIENCE))?;
        stream.play()?;
        Ok(Self { _stream: stream, rate, blocks, written: 0, news, taken: None })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Waits for room. Returns how many seconds had been heard at some moment, once they have started.
    pub async fn write(&mut self, frames: &[Frame], gain: f32) -> Result<Option<(f64, Instant)>> {
        self.blocks.send(frames.iter().map(|frame| frame.map(|sample| sample * gain)).collect())?;
        self.written += frames.len();
        while self.written - self.taken.map_or(0, |(taken, _)| taken) > self.rate as usize / 10 {
            self.taken = Some(self.news.recv_timeout(PATIENCE).map_err(|_| anyhow!("the device has stopped"))??);
        }
        let now = Instant::now();
        let heard =
            |(taken, at): Taken| taken as f64 / f64::from(self.rate) - at.saturating_duration_since(now).as_secs_f64();
        Ok(self.taken.map(|taken| (heard(taken), now)))
    }
}

fn name_of(device: &::cpal::Device) -> Option<String> {
    Some(device.description().ok()?.name().into())
}

/// The devices that can be named.
pub async fn inputs() -> Vec<String> {
    ::cpal::default_host().input_devices().into_iter().flatten().filter_map(|device| name_of(&device)).collect()
}

/// Hands over the rate and the sound as it comes, for as long as `take` returns true.
pub async fn listen(device: &Device, mut take: impl FnMut(u32, &[Frame]) -> bool) -> Result<()> {
    /// Speakers that play nothing send nothing, so then this much silence is made up at a time.
    const GAP: Duration = Duration::from_millis(100);
    let host = ::cpal::default_host();
    let found = match device {
        // Recording from speakers gives what they play.
        Device::Computer => host.default_output_device(),
        Device::Microphone => host.default_input_device(),
        Device::Named(name) => host.input_devices()?.find(|device| name_of(device).as_ref() == Some(name)),
    };
    let found = found.context("there is no such device")?;
    let config =
        if *device == Device::Computer { found.default_output_config() } else { found.default_input_config() }?
            .config();
    let (rate, channels, (sender, news)) = (config.sample_rate, usize::from(config.channels), mpsc::sync_channel(256));
    let failed = tell_of_failure(sender.clone());
    let pass_on = move |samples: &[f32], _: &InputCallbackInfo| {
        let frames = samples.chunks_exact(channels).map(|all| [all[0], all[1 % channels]]);
        _ = sender.try_send(Ok(frames.collect::<Vec<Frame>>()));
    };
    let stream = found.build_input_stream(config, pass_on, failed, Some(PATIENCE))?;
    stream.play()?;
    loop {
        let frames = match news.recv_timeout(GAP) {
            Err(RecvTimeoutError::Timeout) => vec![[0.0; 2]; (f64::from(rate) * GAP.as_secs_f64()) as usize],
            frames => frames??,
        };
        if !take(rate, &frames) {
            return Ok(());
        }
    }
}
