//! The same bytes on every processor.

use scene::{Blend, Kind};
use serde_json::json;

use crate::{pixels, stack};

/// By FNV-1a, as drawn on x86-64. A look that is changed on purpose gets the number that the failure gives.
const CHECKSUMS: [(&str, u32); 26] = [
    ("plasma", 0x7b61_b7f9),
    ("fire", 0xbfff_c74d),
    ("smoke", 0x2561_0d77),
    ("tunnel", 0xefce_1c68),
    ("starfield", 0x2df4_5a91),
    ("copper", 0xa606_e248),
    ("sine-scroller", 0xf6e5_9baa),
    ("scroller", 0x4f24_54b9),
    ("burst", 0x9f17_1fd1),
    ("spectrum", 0x5990_5fec),
    ("title", 0x86d3_497f),
    ("glow", 0xff3d_13bb),
    ("crt", 0x44b1_5c77),
    ("recolor", 0x4b99_94a0),
    ("normal", 0x8a67_1054),
    ("light", 0xa252_e5bc),
    ("add", 0x3efc_9120),
    ("screen", 0xf06e_1317),
    ("multiply", 0x7ee8_b2e4),
    ("overlay", 0x9c24_5b75),
    ("darken", 0xe623_77f0),
    ("lighten", 0x1ff0_7ef1),
    ("difference", 0xa465_020a),
    ("mask", 0x2c85_416b),
    ("detailed fire", 0x8e48_5889),
    ("lit smoke", 0x3555_d6fb),
];

#[test]
fn every_kind_and_blend_draws_its_known_bytes() {
    let patchy = json!({ "effect": "plasma", "palette": { "colors": ["transparent", "navy", "#f80a", "white"] } });
    let kinds = Kind::all().filter(|&kind| !["blank", "image"].contains(&kind.name()));
    let tops = kinds.map(|kind| (kind.name(), json!({ "effect": kind.name() })));
    let blends = Blend::ALL.map(|blend| {
        (blend.name(), json!({ "effect": "tunnel", "params": { "blend": blend.name(), "opacity": 0.8 } }))
    });
    let others = [
        ("detailed fire", json!({ "effect": "fire", "params": { "detail": 1, "grain": 0.5, "text": "Hot" } })),
        ("lit smoke", json!({ "effect": "smoke", "params": { "light": 1, "shape": "ring" } })),
    ];
    let checksum = |top| {
        let pixels = pixels(&stack(&[patchy.clone(), top]), "203x301", 2.5);
        pixels
            .as_flattened()
            .iter()
            .fold(0x811c_9dc5, |sum: u32, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    let found: Vec<_> = tops.chain(blends).chain(others).map(|(name, top)| (name, checksum(top))).collect();
    assert!(found == CHECKSUMS, "{found:x?}");
}
