//! Live code, in WGSL or in the GLSL of other programs: the [`scene::code::Stage`] that runs on wgpu.
//!
//! Every dialect becomes a plan of passes in WGSL. Code may come from a stranger or be half typed, so those are
//! bounded before a driver sees them: loops run on fuel, and sizes have limits. No graphics device is opened until there
//! is code to run.

mod canvas;
mod compile;
mod dialects;
mod feeds;
mod gpu;
mod guard;
mod mesa;
mod pace;
mod painter;
mod plan;
mod program;
mod rig;
mod scope;
mod stage;
mod system;
mod texture;
mod uniforms;
mod wgsl;

pub use compile::{check, errors_in};
pub use scope::{Name, built_in_functions, scope};
pub use stage::{PATIENCE, Shader};
