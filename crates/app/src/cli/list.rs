//! `demolab list`, from the declarations.

use effects::{EFFECTS, Effect, Param};
use palette::shelf;
use serde_json::{Map, Value, json};

use crate::builtin::PRESETS;

pub fn json() -> String {
    let params = |effect: &Effect| -> Map<_, _> {
        let number = |Param { name, min, max, default, unit, help, .. }: &Param| {
            (name.to_string(), json!({ "min": min, "max": max, "default": default, "unit": unit, "help": help }))
        };
        let text =
            effect.text.iter().map(|text| ("text".into(), json!({ "default": text.default, "help": text.help })));
        effect.params().map(number).chain(text).collect()
    };
    let effects: Map<_, _> = EFFECTS.iter().map(|effect| (effect.name.into(), Value::from(params(effect)))).collect();
    let presets: Vec<_> = PRESETS.iter().map(|(name, _)| name).collect();
    format!("{:#}\n", json!({ "effects": effects, "presets": presets, "palettes": shelf::names().collect::<Vec<_>>() }))
}

pub fn text() -> String {
    let mut lines = Vec::new();
    for effect in EFFECTS {
        lines.push(format!("Effect {}", effect.name));
        for Param { name, min, max, default, unit, help, .. } in effect.params() {
            lines.push(format!("  {name:<19} {:<30} {help}", format!("{min}..{max} ({default}) {unit}")));
        }
        lines.extend(effect.text.iter().map(|text| format!("  {:<50} {}", "text", text.help)));
        lines.push(String::new());
    }
    lines.push("Presets".into());
    lines.extend(PRESETS.iter().map(|(name, preset)| format!("  {name:<24} {} ({})", preset.name, preset.effect.name)));
    lines.push("\nPalettes".into());
    lines.extend(shelf::names().collect::<Vec<_>>().chunks(8).map(|names| format!("  {}", names.join(", "))));
    lines.join("\n") + "\n"
}
