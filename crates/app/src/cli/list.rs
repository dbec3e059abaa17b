//! `demolab list`, from the declarations.

use effects::Param;
use palette::shelf;
use scene::{Kind, Preset};
use serde_json::{Map, Value, json};

use crate::builtin::PRESETS;

pub fn json() -> String {
    let params = |kind: Kind| -> Map<_, _> {
        let described = |param @ Param { name, min, max, default, choices, unit, help, .. }: &Param| {
            let description = match param.choice(*default) {
                Some(default) => json!({ "choices": choices, "default": default, "help": help }),
                None => {
                    json!({ "min": min, "max": max, "whole": param.is_whole, "default": default, "unit": unit, "help": help })
                }
            };
            (name.to_string(), description)
        };
        let text = kind.text().map(|text| ("text".into(), json!({ "default": text.default, "help": text.help })));
        kind.params().map(described).chain(text).collect()
    };
    let effects: Map<_, _> = Kind::all().map(|kind| (kind.name().into(), Value::from(params(kind)))).collect();
    let presets: Vec<_> = PRESETS.iter().map(|(name, _)| name).collect();
    format!("{:#}\n", json!({ "effects": effects, "presets": presets, "palettes": shelf::names().collect::<Vec<_>>() }))
}

pub fn text() -> String {
    let mut lines = Vec::new();
    for kind in Kind::all() {
        lines.push(format!("{} {}", if kind.effect().is_some() { "Effect" } else { "Filter" }, kind.name()));
        for param @ Param { name, min, max, default, choices, unit, help, .. } in kind.params() {
            lines.push(match param.choice(*default) {
                Some(default) => format!("  {name:<19} {:<30} {help}: {}", format!("({default})"), choices.join(", ")),
                None => format!("  {name:<19} {:<30} {help}", format!("{min}..{max} ({default}) {unit}")),
            });
        }
        lines.extend(kind.text().map(|text| format!("  {:<50} {}", "text", text.help)));
        lines.push(String::new());
    }
    let kinds =
        |preset: &Preset| preset.layers().iter().map(|layer| layer.kind().name()).collect::<Vec<_>>().join(", ");
    lines.push("Presets".into());
    lines.extend(PRESETS.iter().map(|(name, preset)| format!("  {name:<24} {} ({})", preset.name, kinds(preset))));
    lines.push("\nPalettes".into());
    lines.extend(shelf::names().collect::<Vec<_>>().chunks(8).map(|names| format!("  {}", names.join(", "))));
    lines.join("\n") + "\n"
}
