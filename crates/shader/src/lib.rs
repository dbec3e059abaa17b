//! Live WGSL over a field of palette indices: the [`scene::code::Stage`] that runs on wgpu.
//!
//! Code may come from a stranger or be half typed, so it is bounded before a driver sees it: loops
//! run on fuel, and sizes have limits. No graphics device is opened until there is code to run.

mod canvas;
mod compile;
mod explain;
mod gpu;
mod guard;
mod program;
mod rig;
mod source;
mod stage;
mod system;
mod vet;

pub use compile::{check, errors_in};
pub use stage::{PATIENCE, Shader};

/// What the prelude gives the code, with a line on each.
pub const SCOPE: [(&str, &str); 7] = [
    ("time", "seconds since the start"),
    ("resolution", "the canvas in pixels, as a vec2f"),
    ("pointer", "x and y like p, and z is 1 while pressed"),
    ("source(p)", "the effect underneath, tiled, in 0..1"),
    ("previous(p)", "this code's result one tick ago, in 0..1"),
    ("noise(p)", "smooth noise in 0..1, one cell to a unit"),
    ("random(p)", "a different number in 0..1 for every p"),
];
