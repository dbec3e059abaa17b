//! Tracker modules, played once through by xmrsplayer.

use xmrs::prelude::Module;
use xmrsplayer::prelude::XmrsPlayer;

use super::{BLOCK_FRAMES, Block, Reading, is_recording};
use crate::{Error, LONGEST};

/// The rate at which modules are played.
pub const MODULE_RATE: u32 = 44_100;

#[derive(Clone, Copy)]
enum Tracker {
    Pro,
    Fast,
    Scream,
    Impulse,
}

fn tracker(bytes: &[u8]) -> Option<Tracker> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let is_tagged = [&b"M.K."[..], b"M!K!", b"FLT4", b"FLT8"].iter().any(|tag| has(1080, tag))
        || bytes.get(1080).is_some_and(u8::is_ascii_digit) && (has(1081, b"CHN") || has(1082, b"CH"));
    [
        (has(0, b"Extended Module:"), Tracker::Fast),
        (has(0, b"IMPM"), Tracker::Impulse),
        (has(44, b"SCRM"), Tracker::Scream),
        (is_tagged, Tracker::Pro),
    ]
    .into_iter()
    .find_map(|(is_it, tracker)| is_it.then_some(tracker))
}

/// The oldest MODs have no mark, so for them it takes the file's ending, and zeros after the name.
pub fn is_module(bytes: &[u8], ending: &str) -> bool {
    let may_be_old = || bytes.len() > 1624 && bytes[..50].contains(&0) && bytes[0] != 0xff && !is_recording(bytes);
    tracker(bytes).is_some() || ending == "mod" && may_be_old()
}

/// xmrs plays a MOD or an XM with whatever samples it has. Many that were ripped from demos lack a last few bytes.
fn is_cut_off(bytes: &[u8], kind: Tracker) -> bool {
    const LEEWAY: usize = 1024;
    let number = |at: usize, length: usize| {
        Some(
            bytes
                .get(at..at.checked_add(length)?)?
                .iter()
                .rev()
                .fold(0_usize, |number, &byte| number << 8 | usize::from(byte)),
        )
    };
    let mod_length = || {
        let samples: usize =
            (0..31).map(|i| Some(2 * (number(42 + 30 * i, 1)? << 8 | number(43 + 30 * i, 1)?))).sum::<Option<_>>()?;
        // Four channels are the usual count, and more only make it longer.
        let patterns = usize::from(*bytes.get(952..952 + number(950, 1)?.min(128))?.iter().max()?) + 1;
        Some(1084 + patterns * if bytes.get(1081..1084)? == b"CHN" { 256 } else { 1024 } + samples)
    };
    let xm_length = || {
        let after_pattern = |at: usize, _| at.checked_add(number(at, 4)?)?.checked_add(number(at + 7, 2)?);
        let after_instrument = |at: usize, _| {
            let (headers, count) = (at.checked_add(number(at, 4)?)?, number(at + 27, 2)?);
            (0..count)
                .try_fold(headers.checked_add(40 * count)?, |end, i| end.checked_add(number(headers + 40 * i, 4)?))
        };
        let instruments = (0..number(70, 2)?).try_fold(number(60, 4)?.checked_add(60)?, after_pattern)?;
        (0..number(72, 2)?)
            .try_fold(instruments, |at, i| if at == bytes.len() { Some(at) } else { after_instrument(at, i) })
    };
    let length = match kind {
        Tracker::Pro if tracker(bytes).is_some() => mod_length(),
        // Older versions are laid out otherwise.
        Tracker::Fast if number(58, 2) == Some(0x104) => xm_length(),
        _ => return false,
    };
    length.is_none_or(|length| length > bytes.len() + LEEWAY)
}

pub async fn decode(bytes: &[u8], reading: Reading, mut take: impl AsyncFnMut(Block) -> bool) -> Result<(), Error> {
    let tracker = tracker(bytes).unwrap_or(Tracker::Pro);
    if is_cut_off(bytes, tracker) {
        return Err(Error::Damaged("its samples are not all there".into()));
    }
    let module = match tracker {
        Tracker::Pro => Module::load_mod(bytes),
        Tracker::Fast => Module::load_xm(bytes),
        Tracker::Scream => Module::load_s3m(bytes),
        Tracker::Impulse => Module::load_it(bytes),
    };
    let (module, rate) = (module.map_err(|error| Error::Damaged(error.to_string()))?, reading.module_rate);
    let mut player = XmrsPlayer::new(&module, rate, 0);
    if player.duration_seconds() > LONGEST {
        return Err(Error::TooLong);
    }
    player.set_max_loop_count(1);
    let has_skipped = reading.near > 0.0 && player.seek_seconds(reading.near);
    let mut first = if has_skipped { (player.position_seconds() * f64::from(rate)) as i64 } else { 0 };
    loop {
        let next = || Some([player.next()?, player.next()?].map(|sample| f32::from(sample) / 32_768.0));
        let frames: Vec<_> = std::iter::from_fn(next).take(BLOCK_FRAMES).collect();
        if frames.is_empty() || !take(Block { rate, first, frames: &frames }).await {
            return Ok(());
        }
        first += frames.len() as i64;
    }
}
