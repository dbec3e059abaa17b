//! Presets as PNG, GIF, APNG, video and raw frames.
//!
//! What one palette makes is written exactly, memory does not grow with length, and a file appears
//! whole or not at all.

mod apng;
mod atlas;
mod clip;
mod embedded;
mod error;
mod estimate;
mod ffmpeg;
mod gif;
mod lzw;
mod ordered;
mod piece;
mod png;
mod quantize;
mod render;
mod sequence;
mod settings;
mod sheet;
mod soundtrack;
mod video;
mod whole_file;

use scene::Picture;

pub use self::atlas::{atlas, is_atlas};
pub use self::embedded::embedded_preset;
pub use self::error::Error;
pub use self::estimate::estimate_bytes;
pub use self::piece::Piece;
pub use self::png::still;
pub use self::render::{Target, render};
pub use self::sequence::existing_outputs;
pub use self::settings::{Format, Settings};
pub use self::whole_file::{check_writable, write_whole};

/// Where frames go, one at a time.
trait Sink {
    fn add(&mut self, picture: Picture) -> Result<(), Error>;

    /// How many of the frames so far another program has yet to encode. After the last, it waits a moment.
    fn backlog(&mut self, _is_last: bool) -> usize {
        0
    }

    fn finish(self: Box<Self>) -> Result<(), Error>;
}
