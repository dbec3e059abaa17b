//! Share codes: `demolab:` and the zlib-compressed JSON in URL-safe base64, unpadded.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use crate::{MAX_PRESET_BYTES, Preset, PresetError};

const PREFIX: &str = "demolab:";
/// The words around a code may name the program too, so this many mentions are tried.
const MOST_TRIES: usize = 8;

pub fn encode(preset: &Preset) -> String {
    let mut packed = Vec::new();
    let json = preset.to_value().to_string();
    ZlibEncoder::new(json.as_bytes(), Compression::best()).read_to_end(&mut packed).expect("memory takes every write");
    format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(packed))
}

/// Says so if a code or a link is longer than a message on Discord can be.
pub fn length_warning(code: &str) -> Option<String> {
    (code.len() > 2000).then(|| format!("at {} characters it is too long for many chats", code.len()))
}

/// Whether `text`, which may be a link or a whole message, looks as if it has a code in it.
pub fn is_in(text: &str) -> bool {
    unescaped(text).to_ascii_lowercase().contains(PREFIX)
}

/// Chat programs escape parts of a link.
fn unescaped(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

/// The last code in `text` that opens. If none does, the error is about the likeliest.
pub fn decode(text: &str) -> Result<Preset, PresetError> {
    let text = unescaped(text);
    let lower = text.to_ascii_lowercase();
    let mut failures = Vec::new();
    for (at, _) in lower.rmatch_indices(PREFIX).take(MOST_TRIES) {
        let rest = &text[at + PREFIX.len()..];
        match decode_start(rest) {
            Ok(preset) => return Ok(preset),
            Err(error) => failures.push((rest.find(char::is_whitespace).unwrap_or(rest.len()), error)),
        }
    }
    let longest_word = failures.into_iter().max_by_key(|&(length, _)| length);
    Err(longest_word.map_or_else(|| refuse("does not start with \"demolab:\""), |(_, error)| error))
}

fn refuse(cause: &str) -> PresetError {
    PresetError(format!("this share code {cause}"))
}

/// Words after the code do no harm, since zlib knows where it ends.
fn decode_start(code: &str) -> Result<Preset, PresetError> {
    let cut_off = || refuse("is cut off; ask for it again, and copy all of it");
    // Mail wraps, quotes and marks its lines, Markdown escapes `_`, and chats add invisible breaks.
    let unwrapped = code.bytes().filter(|byte| byte.is_ascii_graphic() && !b">=\\".contains(byte));
    let mut digits: Vec<u8> =
        unwrapped.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    let lenient = GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
    let packed = lenient.decode(digits).map_err(|_| cut_off())?;

    let mut json = Vec::new();
    match ZlibDecoder::new(&*packed).take(MAX_PRESET_BYTES as u64 + 1).read_to_end(&mut json) {
        Ok(0) => Err(cut_off()),
        Ok(_) => Preset::from_json(&palette::decode_text(&json).0),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(cut_off()),
        Err(_) => Err(refuse("is damaged or cut off; ask for it again")),
    }
}
