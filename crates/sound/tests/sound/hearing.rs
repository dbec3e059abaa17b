use effects::Music;
use effects::kernel::rng;
use rand::RngExt;
use sound::{Frame, Listener, Resampler};

use crate::{RATE, frames, sine, tune};

/// A kick on each of the `beats`, and a hat half way to the next.
fn drums(beats: &[f64]) -> Vec<Frame> {
    let mut noise = rng([1]);
    frames(beats[beats.len() - 1], |time| {
        let Some(last) = beats.partition_point(|&beat| beat <= time).checked_sub(1) else { return 0.0 };
        let (kick, hat) = (time - beats[last], time - beats[last].midpoint(beats[last + 1]));
        let hiss = if hat < 0.0 { 0.0 } else { 0.3 * (-60.0 * hat).exp() as f32 * noise.random_range(-1.0..1.0) };
        0.6 * sine(55.0, kick) * (-15.0 * kick).exp() as f32 + hiss
    })
}

/// From `first`, at the tempo that each moment has.
fn beats(first: f64, seconds: f64, tempo: impl Fn(f64) -> f64) -> Vec<f64> {
    std::iter::successors(Some(first), |&beat| Some(beat + 60.0 / tempo(beat)))
        .take_while(|&beat| beat < seconds)
        .collect()
}

/// The share of `ticks` and of `beats` that meet one of the other within `reach` ticks, whichever is less.
fn agreement(ticks: &[i64], beats: &[f64], reach: f64) -> f64 {
    let met = beats.iter().filter(|&beat| ticks.iter().any(|&tick| (tick as f64 - beat * 60.0).abs() <= reach)).count();
    met as f64 / beats.len().max(ticks.len()) as f64
}

#[test]
fn each_band_hears_its_own_notes_however_loud_they_are() {
    for (gain, right) in [(0.9, 1.0), (0.01, 1.0), (0.5, -1.0)] {
        let notes =
            frames(4.0, |time| [0.0, 90.0, 1200.0, 7000.0].map(|hertz| gain * sine(hertz, time))[time as usize]);
        let tune = tune(notes.into_iter().map(|[left, _]| [left, left * right]).collect());
        assert_eq!((tune.at(30, None).bands, tune.at(30, None).spectrum), ([0.0; _], [0.0; _]));
        let mut loudest = Vec::new();
        for note in 1..4 {
            let heard = tune.at(60 * note as i64 + 30, None);
            assert!(
                (1..4).all(|band| if band == note { heard.bands[band] > 0.9 } else { heard.bands[band] < 0.15 }),
                "{heard:?}"
            );
            loudest.extend((0..heard.spectrum.len()).max_by_key(|&band| heard.spectrum[band].to_bits()));
        }
        assert!(loudest[0] < 12 && (36..41).contains(&loudest[1]) && loudest[2] > 56, "{loudest:?}");
        assert!(tune.at(119, None).bands[2] < 0.2 && tune.at(121, None).bands[2] > 0.6);
        assert_eq!(tune.at(999, None).bands, [0.0; 4]);
    }
}

#[test]
fn beats_are_found_at_any_tempo_and_follow_one_that_changes() {
    let tempos: [&dyn Fn(f64) -> f64; 5] =
        [&|_| 96.0, &|_| 127.3, &|_| 151.0, &|time| 100.0 + time, &|time| if time < 20.0 { 110.0 } else { 143.0 }];
    for (number, tempo) in tempos.into_iter().enumerate() {
        let beats = beats(1.23, 40.0, tempo);
        let tune = tune(drums(&beats));
        assert!(agreement(&tune.beat_ticks(None), &beats, 1.5) > 0.9, "{number}: {:?}", tune.beat_ticks(None));
        assert!(number > 2 || (tune.tempo().unwrap() - tempo(0.0)).abs() < 0.5, "{:?}", tune.tempo());
        assert!((tune.at(2100, None).tempo / tempo(35.0) - 1.0).abs() < 0.04);
    }
}

#[test]
fn a_given_tempo_halves_or_doubles_the_beats_and_one_that_does_not_fit_leaves_them() {
    let beats = beats(0.5, 30.0, |_| 128.0);
    let tune = tune(drums(&beats));
    let own = tune.beat_ticks(None);
    let [half, double] = [64.0, 255.0].map(|tempo| tune.beat_ticks(Some(tempo)));
    assert!(half.len().abs_diff(own.len() / 2) <= 1 && half.iter().all(|tick| own.contains(tick)));
    assert!(double.len().abs_diff(own.len() * 2) <= 2 && own.iter().all(|tick| double.contains(tick)));
    assert_eq!(tune.beat_ticks(Some(110.0)), own);
    assert_eq!(tune.at(3600, Some(110.0)).beats, 110.0);
}

#[test]
fn silence_has_no_beats_and_the_shortest_sounds_are_heard() {
    let silent = tune(frames(5.0, |_| 0.0));
    assert!(silent.tempo().is_none() && silent.at(200, None).pulses == silent.at(-1, None).pulses);
    for ticks in 2..70 {
        let tune = tune(frames(f64::from(ticks) / 60.0, |time| sine(440.0, time)));
        assert!([None, Some(20.0), Some(400.0)].iter().all(|&tempo| tune.at(1, tempo).beats.is_finite()));
    }
}

/// The ticks at which a listener pulses.
fn pulses(listener: &Listener, frames: &[Frame]) -> Vec<i64> {
    let mut last = listener.at(0, None).pulses;
    let pulse = |(tick, block)| {
        listener.hear(RATE, block);
        (std::mem::replace(&mut last, listener.at(0, None).pulses) != last).then_some(tick)
    };
    (1..).zip(frames.chunks(RATE as usize / 60)).filter_map(pulse).collect()
}

#[test]
fn live_sound_finds_its_beat_within_three_bars_and_loses_it_in_silence() {
    for tempo in [100.0, 124.0, 145.0] {
        let (listener, beats) = (Listener::default(), beats(0.8, 20.0, |_| tempo));
        let mut found = pulses(&listener, &drums(&beats));
        found.retain(|&tick| tick as f64 > beats[11] * 60.0 + 9.0);
        assert!(agreement(&found, &beats[12..], 3.0) > 0.9, "{tempo}: {found:?}");
        assert!((listener.tempo().unwrap() - tempo).abs() < 1.5);
        assert!(pulses(&listener, &frames(6.0, |_| 0.0)).iter().all(|&tick| tick < 70));
        assert_eq!(listener.at(0, None).bands, [0.0; 4]);
    }
}

#[test]
fn a_live_note_shows_within_a_hundredth_of_a_second_and_noise_has_no_beat() {
    let (listener, mut noise) = (Listener::default(), rng([2]));
    let note = frames(1.0, |time| 0.3 * sine(900.0, time));
    for part in [&note[..], &frames(1.0, |_| 0.0), &note[..RATE as usize / 100]] {
        listener.hear(RATE, part);
    }
    assert!(listener.at(0, None).bands[2] > 0.25, "{:?}", listener.at(0, None).bands);
    assert!(pulses(&Listener::default(), &frames(20.0, |_| noise.random_range(-0.1..0.1))).len() <= 6);
}

#[test]
fn resampling_keeps_the_pitch_and_at_the_same_rate_every_sample() {
    let note = frames(0.5, |time| sine(500.0, time));
    for step in [1.0, 0.91875, 0.1, 4.0] {
        let mut resampler = Resampler::default();
        let converted: Vec<_> = note.chunks(301).flat_map(|block| resampler.convert(block, step)).collect();
        assert!((converted.len() as f64 * step - note.len() as f64).abs() < 5.0);
        let miss = |(i, frame): (usize, &Frame)| (frame[0] - sine(500.0, i as f64 * step / f64::from(RATE))).abs();
        assert!(converted.iter().enumerate().skip(12).all(|sample| miss(sample) < 1e-3));
        assert!(step != 1.0 || note.starts_with(&converted));
    }
}
