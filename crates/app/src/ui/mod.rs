//! The panels. Each is handed only what it edits, and asks for anything more with a [`Command`].

pub mod canvas;
mod command;
pub mod dialogs;
pub mod editor;
pub mod export;
pub mod fields;
pub mod gallery;
pub mod gestures;
mod icons;
mod keyboard;
pub mod layers;
pub mod learn;
pub mod live;
pub mod motion;
pub mod music;
pub mod notices;
pub mod params;
pub mod path_prompt;
pub mod placing;
mod slider;
pub mod source;
pub mod stats;
pub mod studio;
pub mod theme;
pub mod timeline;
pub mod top_bar;
pub mod transport;
pub mod widgets;

pub use command::{Action, Command, KeyEdit};
pub use keyboard::{pressed_actions, show_keys};
