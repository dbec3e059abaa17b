use palette::Palette;

use crate::clock::Clock;
use crate::{Cpu, Field, Param, Point, Size, blank, did_you_mean, fire, plasma, scroller, smoke};

pub const EFFECTS: [&Effect; 5] = [&plasma::EFFECT, &fire::EFFECT, &smoke::EFFECT, &scroller::EFFECT, &blank::EFFECT];

/// A kind of picture.
#[derive(Debug)]
pub struct Effect {
    pub name: &'static str,
    pub title: &'static str,
    /// What dragging on the picture does, if anything.
    pub drag_hint: Option<&'static str>,
    /// Its `text` parameter, if it has one.
    pub text: Option<TextParam>,
    pub(crate) params: &'static [&'static [Param]],
    /// The name of its usual palette on the shelf.
    pub(crate) palette: &'static str,
    pub(crate) start: fn(Size, u32) -> Box<dyn Simulation>,
    /// Mixes two of its indices for a cross-fade. The weight is the second's share, of 256.
    pub(crate) mix: fn([u8; 2], u16) -> u8,
}

#[derive(Debug)]
pub struct TextParam {
    pub default: &'static str,
    pub help: &'static str,
}

impl Effect {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        EFFECTS.into_iter().find(|effect| effect.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("there is no effect \"{name:.40}\"{}", did_you_mean(name, EFFECTS.map(|effect| effect.name)))
        })
    }

    pub fn params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        self.params.iter().copied().flatten()
    }

    pub fn palette(&self) -> Palette {
        palette::shelf::get(self.palette).expect("each effect's palette is on the shelf")
    }

    /// Fades `field` towards `other` by `share`, from 0 to 1.
    pub fn cross_fade(&self, field: &mut Field, other: &Field, share: f64) {
        let weight = (share * 256.0).round() as u16;
        for (index, &other) in field.indices_mut().iter_mut().zip(other.indices()) {
            *index = (self.mix)([*index, other], weight);
        }
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub(crate) fn mix_evenly([from, to]: [u8; 2], weight: u16) -> u8 {
    ((u16::from(from) * (256 - weight) + u16::from(to) * weight + 128) >> 8) as u8
}

/// How the end of a loop can meet its beginning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seam {
    /// The picture truly repeats, once this many seconds have passed in the loop.
    RepeatsAfter(f64),
    NeedsCrossFade,
}

/// All that an effect is told at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    /// The parameters, with their motion, in declared order.
    pub values: &'a [f32],
    /// In a loop, the parameters' averages over it. Otherwise the same as `values`.
    pub means: &'a [f32],
    pub text: &'a str,
    pub clock: Clock,
    /// The path of the pressed pointer during this tick.
    pub stroke: &'a [Point],
    pub cpu: Cpu,
}

/// A running effect.
pub(crate) trait Simulation: Send {
    fn tick(&mut self, input: &Input);

    /// Draws the present state without changing it.
    fn draw(&mut self, input: &Input, field: &mut Field);

    /// Carries the present state over to another size.
    fn resize(&mut self, _size: Size) {}

    fn seam(&mut self, _input: &Input, _loop_seconds: f64) -> Seam {
        Seam::RepeatsAfter(0.0)
    }
}
