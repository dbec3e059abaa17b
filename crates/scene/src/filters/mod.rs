//! The filters. Each is a file here, and a line in the list.

mod crt;
mod glow;
mod recolor;

use effects::{Cpu, Field, Param, Reaction};
use palette::{Color, Palette, Table};

use crate::Image;

pub const FILTERS: [&Filter; 3] = [&glow::FILTER, &crt::FILTER, &recolor::FILTER];

/// A change to all that lies beneath a layer.
#[derive(Debug)]
pub struct Filter {
    pub name: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    /// How it moves to music.
    pub reactions: &'static [Reaction],
    pub(crate) params: &'static [Param],
    /// The name of its usual palette on the shelf, if it makes a field.
    pub(crate) palette: Option<&'static str>,
    pub(crate) start: fn() -> Box<dyn Pass>,
}

impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// All that a filter is told at one moment.
pub(crate) struct Input<'a> {
    /// The parameters, with their motion, in declared order.
    pub values: &'a [f32],
    pub palette: &'a Palette,
    /// The palette's colours with their cycling.
    pub table: &'a Table,
    pub cpu: Cpu,
}

/// A filter at work. It keeps its buffers, but no picture depends on an earlier one.
pub(crate) trait Pass: Send {
    /// Changes the image, or if the filter makes a field, only reads it.
    fn apply(&mut self, input: &Input, image: &mut Image);

    /// The field that it made last, and its colours.
    fn indexed(&self) -> Option<(&Field, &[Color])> {
        None
    }
}
