//! Where each frame of a sheet is, as the JSON array that Aseprite writes and game engines import.

use serde_json::{Value, json};

use crate::Settings;

const APP: &str = "demolab";

/// `image` is the sheet's path from the atlas's folder.
pub fn atlas(settings: &Settings, image: &str) -> String {
    let (size, [width, height], count) = (settings.scaled_size(), settings.sheet_sides(), settings.frame_count());
    let file = image.rsplit('/').next().unwrap_or_default();
    let (name, w, h) = (file.rsplit_once('.').map_or(file, |(stem, _)| stem), size.width(), size.height());
    let frame = |number: usize| {
        let [x, y] = settings.cell_corner(number);
        json!({
            "filename": format!("{name} {number}"),
            "frame": { "x": x, "y": y, "w": w, "h": h },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
            "sourceSize": { "w": w, "h": h },
            "duration": settings.delay(number, 1000),
        })
    };
    let meta = json!({
        "app": APP,
        "version": env!("CARGO_PKG_VERSION"),
        "image": image,
        "format": "RGBA8888",
        "size": { "w": width, "h": height },
        "scale": "1",
        "frameTags": [{ "name": name, "from": 0, "to": count - 1, "direction": "forward" }],
        "layers": [],
        "slices": [],
    });
    format!("{:#}\n", json!({ "frames": (0..count).map(frame).collect::<Vec<_>>(), "meta": meta }))
}

/// Whether a file is an atlas that demolab wrote.
pub fn is_atlas(file: &[u8]) -> bool {
    serde_json::from_slice::<Value>(file).is_ok_and(|json| json["meta"]["app"] == APP)
}
