//! Reading binary files.

use super::found::ReadError;
use crate::Color;

/// What is left of a file. Every read checks the length, so a count in a header allocates nothing.
pub struct Unread<'a>(pub &'a [u8]);

impl Unread<'_> {
    pub fn part(&mut self, length: usize) -> Result<Self, ReadError> {
        self.0.split_off(..length).map(Self).ok_or_else(|| ReadError::new("the file is cut off"))
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let part = self.part(N)?;
        Ok(std::array::from_fn(|i| part.0[i]))
    }

    /// Big-endian, as the others below are.
    pub fn u16(&mut self) -> Result<u16, ReadError> {
        self.bytes().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ReadError> {
        self.bytes().map(u32::from_be_bytes)
    }

    pub fn f32(&mut self) -> Result<f32, ReadError> {
        self.bytes().map(f32::from_be_bytes)
    }

    /// UTF-16, after its length in four bytes.
    pub fn wide_text(&mut self) -> Result<String, ReadError> {
        let length = self.u32()?.saturating_mul(2);
        let text = encoding_rs::UTF_16BE.decode(self.part(length as usize)?.0).0;
        Ok(text.trim_end_matches('\0').into())
    }
}

pub fn triples(bytes: &[u8]) -> Vec<Color> {
    bytes.as_chunks().0.iter().copied().map(Color::rgb).collect()
}
