use std::sync::Arc;
use std::time::Duration;

use effects::{Artwork, Field, Size, seconds};
use palette::Table;

use super::{CodeError, SLIDER_PREFIX};
use crate::{Image, Signals};

/// An `f32` loses the ticks after some hours, so `time` starts again here. Being a multiple of 2π, it
/// leaves waves such as `sin(1.25 * time)` unbroken.
const TIME_WRAP: f64 = 2000.0 * std::f64::consts::TAU;

/// The last drag on the picture, in pixels from its bottom left.
#[derive(Clone, Copy, Default)]
pub struct Mouse {
    pub start: [f32; 2],
    pub end: [f32; 2],
    pub is_held: bool,
    /// Whether it began on this tick.
    pub is_new: bool,
}

/// What code has drawn.
#[derive(Clone)]
pub enum Coded {
    Field(Field),
    Colors(Image),
}

impl Coded {
    pub fn new(size: Size, is_field: bool) -> Self {
        if is_field { Self::Field(Field::new(size)) } else { Self::Colors(Image::clear(size)) }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Field(field) => field.size(),
            Self::Colors(image) => image.size(),
        }
    }
}

/// All that code can see at one tick, but for the effect's picture.
#[derive(Clone)]
pub struct Moment {
    /// Since the layer started.
    pub tick: u64,
    pub size: Size,
    pub seed: u32,
    /// x and y from the middle with y up, and 1 if pressed.
    pub pointer: Option<[f32; 3]>,
    pub mouse: Mouse,
    /// From 0 to 1, over a loop or the piece.
    pub phase: f32,
    pub palette: Table,
    pub artwork: Option<Arc<Artwork>>,
    /// The blend of the layers beneath, if the program reads that and there are any.
    pub below: Option<Arc<Image>>,
    pub signals: Signals,
    /// By parameter name.
    pub sliders: Vec<(String, f32)>,
}

impl Moment {
    pub fn time(&self) -> f32 {
        (seconds(self.tick) % TIME_WRAP) as f32
    }

    /// A slider's value, by its name in the code.
    pub fn slider(&self, variable: &str) -> Option<f32> {
        self.sliders
            .iter()
            .find(|(name, _)| name.strip_prefix(SLIDER_PREFIX) == Some(variable))
            .map(|&(_, value)| value)
    }
}

/// Runs code over a field. It is asynchronous, so that it never blocks a browser's only thread.
#[expect(async_fn_in_trait, reason = "a browser's futures cannot be Send, so no such bound is wanted")]
pub trait Stage {
    /// What a program with feedback goes on from.
    type Memory;

    /// Starts to compile `code`, in place of any that is not ready yet. The running program goes on meanwhile.
    fn begin_load(&mut self, code: &str, moment: &Moment, source: &Field) -> Result<(), CodeError>;

    fn is_loading(&self) -> bool;

    /// Waits this long at most for the code to be ready, and then makes it the running program.
    /// After an error the last good one goes on.
    async fn finish_load(&mut self, wait: Duration) -> Result<(), CodeError>;

    /// Drops the program and all that it remembers.
    fn unload(&mut self);

    fn has_program(&self) -> bool;

    /// Whether the program reads its own last picture, and so must run on every tick.
    fn has_feedback(&self) -> bool;

    fn reads_below(&self) -> bool;

    /// Whether the program draws places on the palette, and not colours.
    fn makes_field(&self) -> bool;

    /// The picture that it drew last, if it has feedback.
    fn memory(&self) -> Option<Self::Memory>;

    fn bytes_per_pixel(memory: &Self::Memory) -> u64;

    /// Goes on from an earlier picture, or from none. Returns whether it could.
    fn recall(&mut self, memory: Option<&Self::Memory>) -> bool;

    /// Runs the program, and fetches the result if `picture` is given. A program that fails is dropped.
    async fn run(&mut self, moment: &Moment, source: &Field, picture: Option<&mut Coded>) -> Result<(), CodeError>;
}

/// The stage for programs that draw only built-in layers. It refuses all code.
pub struct NoCode;

impl Stage for NoCode {
    type Memory = ();

    fn memory(&self) -> Option<()> {
        None
    }

    fn bytes_per_pixel((): &()) -> u64 {
        0
    }

    fn recall(&mut self, _: Option<&()>) -> bool {
        true
    }

    fn begin_load(&mut self, _: &str, _: &Moment, _: &Field) -> Result<(), CodeError> {
        Err(CodeError::new("this program does not run code"))
    }

    fn is_loading(&self) -> bool {
        false
    }

    async fn finish_load(&mut self, _: Duration) -> Result<(), CodeError> {
        Ok(())
    }

    fn unload(&mut self) {}

    fn has_program(&self) -> bool {
        false
    }

    fn has_feedback(&self) -> bool {
        false
    }

    fn reads_below(&self) -> bool {
        false
    }

    fn makes_field(&self) -> bool {
        true
    }

    async fn run(&mut self, _: &Moment, _: &Field, _: Option<&mut Coded>) -> Result<(), CodeError> {
        Ok(())
    }
}
