//! The preset inside an exported picture: its share code, in a PNG text chunk or a GIF comment.

use std::io::Read;

use scene::{MAX_PRESET_BYTES, Preset, PresetError, share};

use crate::png::{PNG_KEYWORD, chunks};

pub const GIF_COMMENT: [u8; 2] = [0x21, 0xfe];

/// The preset that a picture carries, or `None` if `file` is no picture. The start of the file is enough.
pub fn embedded_preset(file: &[u8]) -> Option<Result<Preset, PresetError>> {
    let code = match file {
        [0x89, b'P', b'N', b'G', ..] => png_text(file),
        [b'G', b'I', b'F', b'8', ..] => gif_comment(file),
        _ => return None,
    };
    let none = || {
        PresetError(
            "this picture has no preset in it: demolab's exports carry one unless it has code or more than is seen, and chat programs often strip it".into(),
        )
    };
    Some(code.ok_or_else(none).and_then(|code| share::decode(&String::from_utf8_lossy(&code))))
}

/// Other programs keep the text when they save the picture again, but may compress it.
fn png_text(file: &[u8]) -> Option<Vec<u8>> {
    let inflated = |packed: &[u8]| {
        let mut text = Vec::new();
        flate2::read::ZlibDecoder::new(packed).take(MAX_PRESET_BYTES as u64).read_to_end(&mut text).ok().map(|_| text)
    };
    chunks(file).find_map(|(kind, data)| {
        match (&kind, data.strip_prefix(PNG_KEYWORD.as_bytes())?.strip_prefix(&[0])?) {
            (b"tEXt", text) => Some(text.into()),
            (b"zTXt", [_method, packed @ ..]) => inflated(packed),
            (b"iTXt", [is_packed, _method, rest @ ..]) => {
                // After the language and the translated keyword.
                let text = rest.splitn(3, |&byte| byte == 0).nth(2)?;
                if *is_packed == 0 { Some(text.into()) } else { inflated(text) }
            }
            _ => None,
        }
    })
}

/// The gif crate skips comments, so this looks for one that starts as a share code does.
fn gif_comment(file: &[u8]) -> Option<Vec<u8>> {
    let start = file.windows(11).position(|bytes| bytes.starts_with(&GIF_COMMENT) && bytes.ends_with(b"demolab:"))?;
    let (mut rest, mut comment) = (&file[start + GIF_COMMENT.len()..], Vec::new());
    while let Some((&length @ 1.., after)) = rest.split_first() {
        let (block, after) = after.split_at(after.len().min(length.into()));
        comment.extend(block);
        rest = after;
    }
    Some(comment)
}
