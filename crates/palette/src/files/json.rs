//! demolab's own JSON, and that of programs that list `colors`, as Lospec and Pixelorama do.

use serde_json::Value;

use super::found::{Choice, Found, ReadError, list};
use super::text;
use crate::{Color, Palette};

const OWN_KEYS: [&str; 9] =
    ["effect", "layers", "stops", "space", "hue", "cycle", "cycle_range", "cycle_steps", "cycle_bounces"];

/// Nothing, if it is not such JSON. It may still be text with colours in it.
pub fn read(text: &str) -> Option<Result<Found, ReadError>> {
    let value: Value = match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => {
            let is_meant = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
            return is_meant.then(|| Err(ReadError::new(error)));
        }
    };
    if OWN_KEYS.iter().any(|key| value.get(key).or(value["palette"].get(key)).is_some()) {
        return Some(own(&value));
    }
    let mut holders = Vec::new();
    find_holders(&value, &mut holders);
    (!holders.is_empty()).then(|| Found::several(holders.into_iter().map(foreign)))
}

/// A palette alone, or a preset's, from the top layer down.
fn own(value: &Value) -> Result<Found, ReadError> {
    let layers = value["layers"].as_array().into_iter().flatten().rev().chain([value]);
    let mut palettes: Vec<_> = layers.filter_map(|layer| Some((layer, layer.get("palette")?))).collect();
    if value.get("effect").or(value.get("layers")).is_none() && palettes.is_empty() {
        palettes.push((&Value::Null, value));
    }
    let choice = |(layer, palette): (&Value, &Value)| {
        let name = layer["name"].as_str().or(layer["effect"].as_str()).unwrap_or_default();
        Choice::make(name, |_| serde_json::from_value::<Palette>(palette.clone()).map_err(ReadError::new))
    };
    Found::several(palettes.into_iter().map(choice).collect::<Result<Vec<_>, _>>()?.into_iter().map(Ok))
}

fn find_holders<'a>(value: &'a Value, holders: &mut Vec<&'a Value>) {
    match value {
        _ if value["colors"].is_array() => holders.push(value),
        Value::Array(items) => items.iter().for_each(|item| find_holders(item, holders)),
        Value::Object(fields) => fields.values().for_each(|field| find_holders(field, holders)),
        _ => {}
    }
}

fn foreign(holder: &Value) -> Result<Choice, ReadError> {
    let mut entries: Vec<_> = holder["colors"].as_array().into_iter().flatten().collect();
    entries.sort_by_key(|entry| entry["index"].as_u64());
    let entries = entries.into_iter().map(|entry| entry.get("color").or(entry.get("hex")).unwrap_or(entry));
    let texts: Vec<_> = entries.map(|entry| entry.as_str().map_or_else(|| entry.to_string(), String::from)).collect();
    Choice::make(holder["name"].as_str().unwrap_or_default(), |notes| {
        // Numbers are read together, since only all of them tell their scale.
        if texts.iter().all(|text| text.starts_with(['(', '[', '{'])) {
            return text::read(&texts.join("\n"), "", notes).map_err(|error| ReadError::new(error.message));
        }
        list(texts.iter().map(|text| text.parse::<Color>()).collect::<Result<_, _>>().map_err(ReadError::new)?)
    })
}
