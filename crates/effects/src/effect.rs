use dyn_clone::DynClone;
use palette::Palette;

use crate::clock::Clock;
use crate::{Cpu, Field, Heard, Material, Need, Param, Point, Reaction, Size};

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
    pub source: Source,
    /// The parameters that say where it is, in widths and heights, if it can be dragged there.
    pub place: Option<[&'static str; 2]>,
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
    /// Whether it shows the sound by itself.
    pub listens: bool,
    /// How it moves to music.
    pub reactions: &'static [Reaction],
    pub(crate) params: &'static [Param],
    /// The name of its usual palette on the shelf, unless it has colours of its own.
    pub(crate) palette: Option<&'static str>,
    pub(crate) start: fn(Size, u32) -> Box<dyn Simulation>,
}

pub(crate) type SourceParams = (Need, &'static [Param]);

/// The [`Material`] that an effect takes.
#[derive(Debug)]
pub struct Source {
    /// Its `text` parameter, if it has one.
    pub text: Option<TextParam>,
    pub takes_artwork: bool,
    /// They come after the effect's others.
    pub(crate) params: &'static [SourceParams],
}

#[derive(Debug)]
pub struct TextParam {
    pub default: &'static str,
    pub help: &'static str,
}

impl Effect {
    /// What an effect has unless it says otherwise.
    pub(crate) const PLAIN: Self = Self {
        name: "",
        title: "",
        drag_hint: None,
        source: Source { text: None, takes_artwork: false, params: &[] },
        place: None,
        shines: false,
        remembers: false,
        poster_time: 4.0,
        shades: GLOWING,
        bytes_per_pixel: 0,
        listens: false,
        reactions: &[],
        params: &[],
        palette: None,
        start: |_, _| Box::new(()),
    };

    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        self.params.iter().chain(self.source.params.iter().flat_map(|&(_, params)| params))
    }

    /// Whether it makes a field, and not colours of its own.
    pub fn has_palette(&self) -> bool {
        self.palette.is_some()
    }

    pub fn palette(&self) -> Palette {
        palette::shelf::get(self.palette.unwrap_or("smoke")).expect("each effect's palette is on the shelf")
    }

    /// When a parameter makes a difference, if it is one of the source's.
    pub fn need(&self, param: &Param) -> Option<Need> {
        self.source
            .params
            .iter()
            .find(|(_, params)| params.iter().any(|own| own.name == param.name))
            .map(|&(need, _)| need)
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
    pub material: &'a Material,
    pub clock: Clock,
    pub heard: &'a Heard,
    /// The path of the pressed pointer during this tick.
    pub stroke: &'a [Point],
    pub cpu: Cpu,
}

/// A running effect.
pub(crate) trait Simulation: DynClone + Send {
    fn tick(&mut self, input: &Input);

    /// Draws the present state without changing it.
    fn draw(&mut self, input: &Input, field: &mut Field);

    /// The premultiplied pixels that it drew last, if it has colours of its own.
    fn colors(&self) -> Option<&[[u8; 4]]> {
        None
    }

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

dyn_clone::clone_trait_object!(Simulation);

/// Nothing at all.
impl Simulation for () {
    fn tick(&mut self, _: &Input) {}

    fn draw(&mut self, _: &Input, field: &mut Field) {
        field.indices_mut().fill(0);
    }
}
