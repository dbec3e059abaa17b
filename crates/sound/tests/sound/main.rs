mod files;
mod hearing;

use std::f32::consts::TAU;
use std::sync::Arc;

use pollster::block_on;
use sound::{Error, Frame, Samples, Source, Tune};

const RATE: u32 = 44_100;

struct Made(Vec<Frame>);

impl Samples for Made {
    fn rate(&self) -> u32 {
        RATE
    }

    fn read(&self, first: usize, count: usize) -> Vec<Frame> {
        self.0.iter().skip(first).take(count).copied().collect()
    }
}

fn frames(seconds: f64, mut sample: impl FnMut(f64) -> f32) -> Vec<Frame> {
    (0..(seconds * f64::from(RATE)) as u32).map(|i| [sample(f64::from(i) / f64::from(RATE)); 2]).collect()
}

fn sine(hertz: f64, time: f64) -> f32 {
    (TAU * (hertz * time).fract() as f32).sin()
}

fn hear(source: Source) -> Result<Tune, Error> {
    block_on(Tune::hear(source, async |_| true))
}

fn tune(frames: Vec<Frame>) -> Tune {
    hear(Source::Decoded(Arc::new(Made(frames)))).unwrap()
}
