//! Recordings, decoded by Symphonia.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP3, FORMAT_ID_OGG, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Timestamp;

use super::{Block, Frame, edit_list, has_signature};
use crate::{Error, LONGEST_PADDED};

const RATES: std::ops::RangeInclusive<u32> = 4000..=768_000;

fn damaged(fault: Fault) -> Error {
    Error::Damaged(fault.to_string())
}

/// How many frames the file says that it has, if that is more than a guess.
fn promised(format: &dyn FormatReader, track: &Track, file_length: u64) -> Option<u64> {
    let frames = track.num_frames?;
    match format.format_info().format {
        // Only an MP3 with a header of LAME's kind knows its length.
        FORMAT_ID_MP3 => track.delay.map(|_| frames),
        // A WAV that was written to a pipe claims 2 or 4 GB.
        FORMAT_ID_WAVE => (frames < 1 << 27 || frames < file_length).then_some(frames),
        _ => Some(frames),
    }
}

/// The first two channels are left and right. Any others go to both, more quietly.
fn mix_down(channels: &[Vec<f32>], frames: &mut Vec<Frame>) {
    frames.clear();
    let Some(left) = channels.first() else { return };
    let (right, gain) = (channels.get(1).unwrap_or(left), if channels.len() > 2 { 0.6 } else { 1.0 });
    frames.extend(left.iter().zip(right).map(|(left, right)| [left * gain, right * gain]));
    for other in channels.iter().skip(2) {
        frames.iter_mut().zip(other).for_each(|(frame, sample)| *frame = frame.map(|side| side + 0.42 * sample));
    }
    // A file of floats can hold anything.
    frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = if sample.abs() < 8.0 { *sample } else { 0.0 });
}

pub async fn decode(path: &Path, near: f64, mut take: impl AsyncFnMut(Block) -> bool) -> Result<(), Error> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(16).read_to_end(&mut start)?;
    let run_up = edit_list::run_up(&file).unwrap_or(0);
    file.rewind()?;
    let (file_length, stream) = (file.metadata()?.len(), MediaSourceStream::new(Box::new(file), Default::default()));
    let probed = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let mut format = probed.map_err(|fault| if has_signature(&start) { damaged(fault) } else { Error::NotSound })?;
    let track = format.default_track(TrackType::Audio).ok_or(Error::Empty)?.clone();
    let coding = track.codec_params.as_ref().and_then(|params| params.audio()).ok_or(Error::UnknownCoding)?;
    let (promised, container) = (promised(&*format, &track, file_length), format.format_info().format);
    // The decoder would cut the tune off at a length that is only a guess.
    let options = AudioDecoderOptions::default().gapless(promised.is_some() || container != FORMAT_ID_MP3);
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(coding, &options)
        .map_err(|fault| if matches!(fault, Fault::Unsupported(_)) { Error::UnknownCoding } else { damaged(fault) })?;
    let rate = decoder.codec_params().sample_rate.filter(|rate| RATES.contains(rate));
    let rate = rate.ok_or_else(|| Error::Damaged("its sample rate is impossible".into()))?;
    if promised.is_some_and(|frames| frames as f64 > LONGEST_PADDED * f64::from(rate)) {
        return Err(Error::TooLong);
    }

    let unit =
        track.time_base.map_or(1.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()) * f64::from(rate));
    let frames_in = |units: i64| (units as f64 * unit).round() as i64;
    let to = SeekTo::Timestamp { ts: Timestamp::new((near * f64::from(rate) / unit) as i64), track_id: track.id };
    let has_skipped = near > 0.0 && format.seek(SeekMode::Accurate, to).is_ok();
    let mut next = (!has_skipped).then(|| -frames_in(run_up));
    let (mut channels, mut frames, mut lost) = (Vec::new(), Vec::new(), 0);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            // What is missing is judged below. A chained Ogg file ends with its first tune.
            Ok(None) | Err(Fault::ResetRequired) => break,
            Err(Fault::IoError(_)) if promised.is_none() && container != FORMAT_ID_OGG => break,
            Err(fault) => return Err(damaged(fault)),
        };
        let length = frames_in(packet.dur.get() as i64);
        match decoder.decode(&packet) {
            Ok(decoded) => {
                decoded.copy_to_vecs_planar(&mut channels);
                mix_down(&channels, &mut frames);
            }
            // A scratch is a moment's silence, as in any player.
            Err(_) => (frames, lost) = (vec![[0.0; 2]; length.clamp(0, 1 << 16) as usize], lost + length),
        }
        let end =
            frames_in(packet.pts.get().saturating_add(packet.trim_start.get() as i64).saturating_sub(run_up)) + length;
        let first = next.unwrap_or(end - frames.len() as i64);
        next = Some(first + frames.len() as i64);
        let early = usize::try_from(-first).unwrap_or(0);
        if early < frames.len() && !take(Block { rate, first: first.max(0), frames: &frames[early..] }).await {
            return Ok(());
        }
    }
    let (length, leeway) = (next.unwrap_or(0), i64::from(rate) / 4);
    match promised.map(|frames| frames as i64).filter(|&frames| !has_skipped && length + leeway < frames) {
        Some(frames) => Err(Error::Damaged(format!(
            "it ends after {} of {} seconds",
            length / i64::from(rate),
            frames / i64::from(rate)
        ))),
        None if !has_skipped && lost > length / 10 + leeway => {
            Err(Error::Damaged("much of it cannot be decoded".into()))
        }
        None => Ok(()),
    }
}
