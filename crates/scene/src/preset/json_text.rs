//! Reading JSON with errors that people can act on, and writing it so that they can edit it.

use std::fmt;
use std::marker::PhantomData;

use effects::did_you_mean;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;

use crate::PresetError;

/// A plain map would keep the last of two values without a word.
pub fn unique_keys<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<IndexMap<String, T>, D::Error> {
    struct Unique<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Unique<T> {
        type Value = IndexMap<String, T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object with parameter names as its keys")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = IndexMap::new();
            while let Some((key, value)) = entries.next_entry::<String, T>()? {
                if map.insert(key.clone(), value).is_some() {
                    return Err(de::Error::custom(format!("\"{key:.40}\" is given twice")));
                }
            }
            Ok(map)
        }
    }
    source.deserialize_map(Unique(PhantomData))
}

pub fn parse<T: de::DeserializeOwned>(text: &str) -> Result<T, PresetError> {
    let mut source = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut source)
        .map_err(|error| explain(text, error.inner(), &error.path().to_string()))?;
    source.end().map_err(|error| explain(text, &error, "."))?;
    Ok(value)
}

/// The habit from another language, or from a word processor, that `rest` starts with.
pub fn slip(rest: &str) -> Option<&'static str> {
    match rest.chars().next()? {
        '/' | '#' => Some("JSON cannot have comments"),
        '\'' | '‘' | '’' | '“' | '”' | '„' | '«' | '»' => {
            Some("JSON needs straight double quotes, like \"")
        }
        '\u{a0}' => Some("JSON cannot have a no-break space; type a plain one"),
        _ => None,
    }
}

/// Puts the place first, and turns serde's list of expected names into a suggestion.
fn explain(text: &str, error: &serde_json::Error, path: &str) -> PresetError {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let mut names = message.split('`').skip(1).step_by(2);
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    let cause = match names.next() {
        _ if error.is_eof() => "the JSON is cut off".into(),
        _ if error.is_syntax() => format!("this is not valid JSON: {}", slip(rest).unwrap_or(message)),
        Some(name) if message.starts_with("unknown") => {
            let kind = if message.starts_with("unknown field") { "key" } else { "choice" };
            format!("there is no {kind} \"{name:.40}\"{}", did_you_mean(name, names))
        }
        _ if path == "." => format!("{message:.300}"),
        _ => format!("{path:.80}: {message:.300}"),
    };
    PresetError(format!("line {}, column {}: {cause}", error.line(), error.column()))
}

/// Like serde_json's pretty form, but a stop, a motion, a range or a contour stays on one line.
pub fn lay_out(json: &Json, depth: usize) -> String {
    let (brackets, items, is_flat): (_, Vec<_>, _) = match json {
        Json::Object(entries) if !entries.is_empty() => {
            let entry =
                |(key, value): (&String, _)| format!("{}: {}", Json::from(key.as_str()), lay_out(value, depth + 1));
            let is_stop_or_motion = entries.contains_key("at") || entries.contains_key("phase");
            (["{", "}"], entries.iter().map(entry).collect(), is_stop_or_motion)
        }
        Json::Array(items) if !items.is_empty() => (
            ["[", "]"],
            items.iter().map(|item| lay_out(item, depth + 1)).collect(),
            items[0].is_number() || items[0][0].is_number(),
        ),
        other => return other.to_string(),
    };
    let ([open, close], indent) = (brackets, "  ".repeat(depth));
    if is_flat {
        format!("{open}{}{close}", items.join(", "))
    } else {
        format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
    }
}
