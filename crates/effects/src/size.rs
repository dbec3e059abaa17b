use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A canvas's width and height in pixels, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    pub const MAX_SIDE: usize = 8192;

    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        let size = Self::clamped(width, height);
        (size == Self { width, height }).then_some(size).ok_or_else(|| {
            format!("the size {width}x{height} is not possible: each side must be from 1 to 8192 pixels")
        })
    }

    pub fn clamped(width: usize, height: usize) -> Self {
        Self { width: width.clamp(1, Self::MAX_SIDE), height: height.clamp(1, Self::MAX_SIDE) }
    }

    pub fn width(self) -> usize {
        self.width
    }

    pub fn height(self) -> usize {
        self.height
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The width in picture heights.
    pub fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 640, height: 360 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides =
            text.split_once(['x', 'X', '×']).map(|(width, height)| (width.trim().parse(), height.trim().parse()));
        match sides {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(format!("\"{text:.40}\" is not a size; write WIDTHxHEIGHT, such as 640x360")),
        }
    }
}

impl TryFrom<String> for Size {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}
