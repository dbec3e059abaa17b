//! Share codes: `demolab:` and the zlib-compressed JSON in URL-safe base64, unpadded.

use std::io::{ErrorKind, Read};

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use crate::{Preset, PresetError};

const PREFIX: &str = "demolab:";

pub fn encode(preset: &Preset) -> String {
    let mut packed = Vec::new();
    let json = preset.to_value().to_string();
    ZlibEncoder::new(json.as_bytes(), Compression::best()).read_to_end(&mut packed).expect("memory takes every write");
    format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(packed))
}

/// What follows the prefix of the code in `text`, which may be a link or a whole message.
pub fn find(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    // Chat programs may escape the colon in a link.
    let starts =
        [PREFIX, "demolab%3a"].into_iter().filter_map(|prefix| lower.rfind(prefix).map(|at| at + prefix.len()));
    starts.max().map(|start| &text[start..])
}

pub fn decode(text: &str) -> Result<Preset, PresetError> {
    let refuse = |cause: &str| PresetError(format!("this share code {cause}"));
    let cut_off = || refuse("is cut off; ask for it again, and copy all of it");
    let code = find(text).ok_or_else(|| refuse("does not start with \"demolab:\""))?;
    // Mail wraps and quotes lines. Words after the code do no harm, since zlib knows where it ends.
    let unwrapped = code.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'>');
    let mut digits: Vec<u8> =
        unwrapped.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    let lenient = GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
    let packed = lenient.decode(digits).map_err(|_| cut_off())?;

    let mut json = Vec::new();
    match ZlibDecoder::new(&*packed).take(palette::MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut json) {
        Ok(0) => Err(cut_off()),
        Ok(_) => Preset::from_json(&palette::decode_text(&json).0),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(cut_off()),
        Err(_) => Err(refuse("is damaged or cut off; ask for it again")),
    }
}
