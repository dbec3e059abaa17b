use std::path::Path;
use std::process::Command;

use effects::Music;
use effects::kernel::rng;
use pollster::block_on;
use rand::RngExt;
use sound::{Error, Frame, Source, Tune, has_signature, is_module};

use crate::{RATE, frames, hear, sine};

fn wav(frames: &[Frame], claimed_bytes: Option<u32>) -> Vec<u8> {
    let samples: Vec<_> = frames.iter().flat_map(|frame| ((frame[0] * 32_767.0) as i16).to_le_bytes()).collect();
    let length = claimed_bytes.unwrap_or(samples.len() as u32);
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let format = numbers(&[16, 0x1_0001, RATE, 2 * RATE, 0x10_0002]);
    [&b"RIFF"[..], &numbers(&[length.saturating_add(36)]), b"WAVEfmt ", &format, b"data", &numbers(&[length]), &samples]
        .concat()
}

/// Two rounds of a pattern with a square wave's pluck on every fourth row, at 131 beats a minute.
fn module() -> Vec<u8> {
    let (mut header, mut pattern) = (vec![0; 1084], vec![0; 1024]);
    header[42..50].copy_from_slice(&[4, 0, 0, 64, 0, 0, 0, 1]);
    header[950] = 2;
    header[1080..].copy_from_slice(b"M.K.");
    pattern.chunks_mut(64).for_each(|rows| rows[..4].copy_from_slice(&[1, 0xac, 0x10, 0]));
    pattern[6..8].copy_from_slice(&[0x0f, 131]);
    let pluck = (0..2048).map(|i: i32| (if i / 32 % 2 == 0 { 1 } else { -1 } * (2048 - i) / 17) as u8);
    [header, pattern, pluck.collect()].concat()
}

fn open(bytes: &[u8], path: &Path) -> Result<Tune, Error> {
    std::fs::write(path, bytes).unwrap();
    hear(if is_module(bytes, "") { Source::Module(bytes.into()) } else { Source::Recording(path.into()) })
}

fn poured(tune: &Tune, from: f64) -> Vec<Frame> {
    let mut all = Vec::new();
    block_on(tune.pour(from, async |frames| {
        all.extend(frames);
        true
    }))
    .unwrap();
    all
}

/// In seconds.
fn first_sound(tune: &Tune, from: f64) -> f64 {
    from + poured(tune, from).iter().position(|frame| frame[0].abs() > 0.15).unwrap() as f64 / f64::from(tune.rate())
}

/// A note from the fifth second on.
fn late_note() -> Vec<Frame> {
    frames(6.0, |time| if time < 5.0 { 0.0 } else { 0.5 * sine(1000.0, time) })
}

#[test]
fn a_wav_is_poured_from_any_place_even_if_it_was_written_to_a_pipe() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for claimed in [None, Some(u32::MAX), Some(0x7fff_f000)] {
        let tune = open(&wav(&late_note(), claimed), file.path()).unwrap();
        assert!((tune.seconds() - 6.0).abs() < 0.05, "{claimed:?}");
        assert_eq!(poured(&tune, 4.5), poured(&tune, 0.0)[RATE as usize * 9 / 2..]);
        assert!(poured(&tune, 99.0).is_empty());
    }
}

#[test]
fn a_module_is_heard_in_step_with_how_it_is_played() {
    let tune = hear(Source::Module(module().into())).unwrap();
    let beat = 60.0 / 131.0;
    assert!(has_signature(&module()) && (tune.tempo().unwrap() - 131.0).abs() < 0.5);
    assert!((tune.seconds() - 32.0 * beat).abs() < 0.05, "{}", tune.seconds());
    assert!((poured(&tune, 0.0).len() as f64 / f64::from(tune.rate()) - tune.seconds()).abs() < 0.005);
    let late = first_sound(&tune, 29.8 * beat);
    assert!((late - 30.0 * beat).abs() < 0.015, "{late}");
    assert!(tune.beat_ticks(None).iter().any(|&tick| (tick as f64 - late * 60.0).abs() < 1.5));
}

#[test]
fn what_is_not_a_whole_tune_is_refused_and_damage_never_panics() {
    let (file, mut rng) = (tempfile::NamedTempFile::new().unwrap(), rng([3]));
    let refusal = |bytes: &[u8]| open(bytes, file.path()).err().expect("a refusal").to_string();
    assert!(refusal(b"<html>").contains("not sound") && refusal(b"").contains("not sound"));
    assert!(refusal(&wav(&[], None)).contains("no sound"));
    assert!(refusal(&wav(&late_note(), None)[..300_000]).contains("cut off"));
    assert!(refusal(&module()[..2500]).contains("cut off"));
    let mut short = module();
    short[950] = 1;
    for whole in [wav(&late_note()[..9000], None), short] {
        for _ in 0..40 {
            let mut bytes = whole.clone();
            (0..3).for_each(|_| bytes[rng.random_range(0..50)] = rng.random());
            match open(&bytes, file.path()) {
                Ok(tune) => assert!((0.0..=1.0).contains(&tune.at(5, None).bands[0])),
                Err(error) => assert!(!error.to_string().is_empty()),
            }
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_coding_keeps_time_from_its_start_and_after_a_jump_and_is_refused_if_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("note.wav"), wav(&late_note(), None)).unwrap();
    let encoded = |options: &str| {
        let words = format!("-v error -y -i note.wav {options}");
        assert!(Command::new("ffmpeg").args(words.split(' ')).current_dir(&folder).status().unwrap().success());
        std::fs::read(folder.path().join(options.rsplit(' ').next().unwrap())).unwrap()
    };
    let path = folder.path().join("misnamed.txt");
    for options in [
        "-ar 96000 a.flac",
        "-ac 2 a.mp3",
        "-ar 22050 a.mp3",
        "-ar 48000 a.ogg",
        "a.m4a",
        "-c:a alac a.m4a",
        "-ac 6 -c:a pcm_f32le a.wav",
    ] {
        let bytes = encoded(options);
        let tune = open(&bytes, &path).unwrap_or_else(|error| panic!("{options}: {error}"));
        for from in [0.0, 4.7] {
            assert!(
                (first_sound(&tune, from) - 5.0).abs() < 0.002,
                "{options} from {from}: {}",
                first_sound(&tune, from)
            );
        }
        let cut = open(&bytes[..bytes.len() * 2 / 3], &path).err().map(|error| error.to_string());
        assert!(cut.as_ref().is_some_and(|cut| cut.contains("cut off")), "{options}: {cut:?}");
    }
    // Its loud start makes it seem shorter than it is, and it has no header to say otherwise.
    let varying = open(&encoded("-af areverse -q:a 0 -write_xing 0 a.mp3"), &path).unwrap();
    assert!((varying.seconds() - 6.0).abs() < 0.1, "{}", varying.seconds());
    assert!(!is_module(&encoded("a.mp3"), "mod"));
    assert!(matches!(open(&encoded("a.opus"), &path), Err(Error::UnknownCoding)));
    assert!(matches!(open(&encoded("-ar 8000 -af apad=whole_dur=3700 a.flac"), &path), Err(Error::TooLong)));
}
