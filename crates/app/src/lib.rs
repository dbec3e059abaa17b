//! The demolab program: the workbench, the player and the command line.
//!
//! This is a library so that tests can drive it. To draw effects from your own code, use
//! `demolab-effects`.

pub mod builtin;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod input;
pub mod live;
pub mod platform;
pub mod play;
mod ui;
pub mod work;
pub mod workbench;
