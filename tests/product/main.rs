//! Tests of the whole product. They are one program, because each would take a while to link.

mod command_line;
mod desktop;
mod docs;
mod drafts;
mod editor;
mod exports;
mod fields;
mod frozen;
mod fuzz;
mod gallery;
mod layers;
mod live;
mod model;
mod monkey;
mod music;
mod palettes;
mod picture;
mod program;
mod screen;
mod shaders;
#[cfg(target_os = "linux")]
mod show;
mod small_windows;
mod sources;
#[cfg(target_os = "linux")]
mod speakers;
mod sprites;
mod studio;
mod timeline;
mod window;
mod work;
mod workbench;
