//! Tests of the whole product. They are one program, because each would take a while to link.

mod command_line;
mod desktop;
mod docs;
mod exports;
mod frozen;
mod gallery;
mod program;
mod studio;
mod window;
mod work;
mod workbench;
