use palette::Palette;

use crate::clock::Clock;
use crate::{Cpu, Field, Param, Point, Size};

/// Lightness in OKLab at places along a palette.
pub type Shades = &'static [(f64, f32)];

/// From black to nearly white, for things that give off light.
pub(crate) const GLOWING: Shades = &[(0.0, 0.0), (0.08, 0.2), (0.28, 0.48), (0.52, 0.7), (0.78, 0.87), (1.0, 0.98)];

/// A kind of picture.
#[derive(Debug)]
pub struct Effect {
    pub name: &'static str,
    pub title: &'static str,
    /// What dragging on the picture does, if anything.
    pub drag_hint: Option<&'static str>,
    /// Its `text` parameter, if it has one.
    pub text: Option<TextParam>,
    /// Whether it is something bright on black, which lets what is beneath it show through.
    pub shines: bool,
    /// Whether its picture builds on the last one, so that it takes a while to follow an edit.
    pub remembers: bool,
    /// The time at which a still shows it well, in seconds.
    pub poster_time: f64,
    /// The run of light and dark that suits its shapes.
    pub shades: Shades,
    /// About how much memory it takes for each pixel, besides its field.
    pub bytes_per_pixel: u64,
    pub(crate) params: &'static [&'static [Param]],
    /// The name of its usual palette on the shelf.
    pub(crate) palette: &'static str,
    pub(crate) start: fn(Size, u32) -> Box<dyn Simulation>,
}

#[derive(Debug)]
pub struct TextParam {
    pub default: &'static str,
    pub help: &'static str,
    /// The group of parameters that matter only while there is text.
    pub group: &'static str,
}

impl Effect {
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        self.params.iter().copied().flatten()
    }

    pub fn palette(&self) -> Palette {
        palette::shelf::get(self.palette).expect("each effect's palette is on the shelf")
    }

    pub fn is_text_param(&self, param: &Param) -> bool {
        self.text.as_ref().is_some_and(|text| text.group == param.group)
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// How the end of a loop can meet its beginning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seam {
    /// The picture truly repeats, once this many seconds have passed in the loop.
    RepeatsAfter(f64),
    NeedsCrossFade,
    /// A fade would make it unreadable, so the loop must be about this many seconds long, or a multiple.
    NeedsLength(f64),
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

    /// Whether every picture shows all of the text, large enough to read.
    fn shows_all_text(&mut self, _input: &Input) -> bool {
        false
    }
}
