//! Presets as PNG, GIF, APNG, video and raw frames, streamed straight from the index field.
//!
//! Nothing is quantised or dithered, memory does not grow with length, and a file appears whole or
//! not at all.

mod apng;
mod clip;
mod embedded;
mod error;
mod gif;
mod lzw;
mod ordered;
mod png;
mod render;
mod sequence;
mod settings;
mod sheet;
mod video;
mod whole_file;

pub use self::embedded::embedded_preset;
pub use self::error::Error;
pub use self::png::still;
pub use self::render::{Target, render};
pub use self::sequence::is_taken;
pub use self::settings::{Format, Settings};
pub use self::whole_file::write_whole;

use effects::Field;
use palette::Table;

/// Where frames go, one at a time.
trait Sink {
    fn add(&mut self, field: &Field, table: &Table) -> Result<(), Error>;

    fn finish(self: Box<Self>) -> Result<(), Error>;
}
