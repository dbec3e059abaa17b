//! How much of an M4A's start is its encoder's run-up. Symphonia plays that too, which would leave the tune late.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// The name and the contents of each box within a part of the file.
fn boxes(mut file: &File, within: Range<u64>) -> impl Iterator<Item = ([u8; 4], Range<u64>)> {
    let mut at = within.start;
    std::iter::from_fn(move || {
        let mut header = [0; 16];
        file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut header)).ok().filter(|()| at < within.end)?;
        let (header_length, length) = match u32::from_be_bytes(*header.first_chunk()?) {
            0 => (8, within.end - at),
            1 => (16, u64::from_be_bytes(*header.last_chunk()?)),
            length => (8, length.into()),
        };
        let contents = at + header_length..at.checked_add(length).filter(|_| length >= header_length)?;
        at = contents.end;
        Some((*header[4..].first_chunk()?, contents))
    })
}

/// The first bytes in the box at the end of a path of names.
fn contents(mut file: &File, within: Range<u64>, path: &[&[u8; 4]]) -> Option<Vec<u8>> {
    let inner = |within, wanted: &&[u8; 4]| Some(boxes(file, within).find(|(name, _)| name == *wanted)?.1);
    let (found, mut bytes) = (path.iter().try_fold(within, inner)?, Vec::new());
    file.seek(SeekFrom::Start(found.start)).and_then(|_| file.take(64).read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}

/// In the sound track's units of time. Nothing, if the file is no M4A or has no edit list.
pub fn run_up(file: &File) -> Option<i64> {
    let mut top = boxes(file, 0..file.metadata().ok()?.len());
    top.next().filter(|(name, _)| name == b"ftyp")?;
    let is_sound = |track: &Range<u64>| {
        contents(file, track.clone(), &[b"mdia", b"hdlr"]).is_some_and(|handler| handler.get(8..12) == Some(b"soun"))
    };
    let track = boxes(file, top.find(|(name, _)| name == b"moov")?.1).map(|(_, track)| track).find(is_sound)?;
    let list = contents(file, track, &[b"edts", b"elst"])?;
    let start = match list.first()? {
        0 => i32::from_be_bytes(*list.get(12..)?.first_chunk()?).into(),
        _ => i64::from_be_bytes(*list.get(16..)?.first_chunk()?),
    };
    (start > 0).then_some(start)
}
