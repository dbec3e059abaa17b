//! The demolab program: the workbench, the player and the command line.
//!
//! This is a library so that tests can drive it. To draw presets from your own code, use `demolab-scene`.

pub mod builtin;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod fonts;
pub mod input;
pub mod live;
pub mod music;
pub mod platform;
pub mod player;
pub mod remote;
pub mod show;
#[cfg(target_arch = "wasm32")]
pub mod site;
mod ui;
pub mod work;
pub mod workbench;
mod worker;
