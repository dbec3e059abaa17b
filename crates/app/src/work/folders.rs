//! The store's folders. A key is `folder/name`.

pub const DRAFTS: &str = "autosave";
pub const PRESETS: &str = "presets";
pub const PALETTES: &str = "palettes";
pub const PICTURES: &str = "pictures";
/// Drafts that could not be read.
pub const DAMAGED: &str = "damaged";
const TRASH: &str = "trash/";

/// Where a key or a folder is once it has been deleted.
pub fn in_trash(key: &str) -> String {
    format!("{TRASH}{key}")
}

pub fn out_of_trash(key: &str) -> &str {
    key.strip_prefix(TRASH).unwrap_or(key)
}

/// The one that a key is in, or was in before it was deleted.
pub fn folder_of(key: &str) -> &str {
    out_of_trash(key).split('/').next().unwrap_or_default()
}
