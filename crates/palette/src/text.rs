use std::borrow::Cow;

/// The largest preset or text palette.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// The text of a file: UTF-8, or what its byte-order mark says. Bad bytes become U+FFFD, and set the flag.
pub fn decode_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, malformed)
}
