//! The preset file.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use palette::Palette;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Preset, PresetError, Value};
use crate::code::SLIDER_PREFIX;
use crate::{Effect, Motion, Size, did_you_mean};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a preset, such as {\"effect\": \"fire\"}")]
struct File {
    version: Option<u64>,
    name: Option<String>,
    #[serde(default)]
    author: String,
    effect: String,
    seed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<Size>,
    #[serde(default, deserialize_with = "unique_keys")]
    params: IndexMap<String, Json>,
    #[serde(default, deserialize_with = "unique_keys")]
    motion: IndexMap<String, Motion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
    palette: Option<Palette>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the code as a list of lines")]
enum Code {
    Lines(Vec<String>),
    Whole(String),
}

/// A plain map would keep the last of two values without a word.
fn unique_keys<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<IndexMap<String, T>, D::Error> {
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

impl Preset {
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        if text.len() > palette::MAX_TEXT_BYTES {
            return Err(PresetError("a preset can be at most 4 MB".into()));
        }
        if !text.trim_start().starts_with('{') {
            return Err(PresetError("this is not a preset: one is JSON, such as {\"effect\": \"fire\"}".into()));
        }
        // The version comes first, because a newer file's keys would only be called unknown.
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u64>,
        }
        match parse::<Versioned>(text)?.version {
            Some(version) if version > VERSION => Err(PresetError(format!(
                "this preset is version {version}, but this demolab reads only up to version {VERSION}; update demolab"
            ))),
            Some(0) => Err(PresetError("\"version\" is 0, but versions start at 1".into())),
            _ => Self::from_file(parse(text)?),
        }
    }

    fn from_file(file: File) -> Result<Self, PresetError> {
        let mut preset = Self::new(Effect::named(&file.effect).map_err(PresetError)?);
        let code = file.code.map(|code| match code {
            Code::Lines(lines) => lines.join("\n"),
            Code::Whole(code) => code,
        });
        preset.set_code(code.as_deref())?;
        let declared = preset.declared();
        // Code may be half written, so what belongs to it is kept whether or not it fits.
        let belongs_to_code = |name: &str| code.is_some() && name.starts_with(SLIDER_PREFIX);
        for (name, json) in file.params {
            let value = match json {
                Json::String(text) => Value::Text(text),
                other => other.as_f64().map_or_else(|| Value::Text(other.to_string()), Value::Number),
            };
            if !(belongs_to_code(&name) && matches!(value, Value::Number(_))) {
                preset.check(&declared, &name, &value)?;
            }
            preset.params.insert(name, value);
        }
        for (name, motion) in &file.motion {
            motion.check().map_err(|problem| PresetError(format!("motion.{name:.40}: {problem}")))?;
            if !belongs_to_code(name) && !declared.iter().any(|param| param.name == *name) {
                let known = did_you_mean(name, declared.iter().map(|param| &*param.name));
                return Err(PresetError(format!("motion: there is no number \"{name:.40}\" to move{known}")));
            }
        }
        Ok(Self {
            name: file.name.unwrap_or(preset.name),
            author: file.author,
            seed: file.seed.unwrap_or(preset.seed),
            size: file.size,
            motion: file.motion,
            palette: file.palette.unwrap_or(preset.palette),
            ..preset
        })
    }

    /// Everything spelled out, with keys in an order that does not depend on the order of edits.
    pub fn to_value(&self) -> Json {
        let declared = self.declared();
        let rank =
            |name: &String| (declared.iter().position(|param| param.name == *name).unwrap_or(usize::MAX), name.clone());
        let mut file = File {
            version: Some(VERSION),
            name: Some(self.name.clone()),
            author: self.author.clone(),
            effect: self.effect.name.into(),
            seed: Some(self.seed),
            size: self.size,
            params: self.params.iter().map(|(name, value)| (name.clone(), serde_json::json!(value))).collect(),
            motion: self.motion.clone(),
            code: self.code().map(|code| Code::Lines(code.split('\n').map(Into::into).collect())),
            palette: Some(self.palette.clone()),
        };
        file.params.sort_by_cached_key(|name, _| rank(name));
        file.motion.sort_by_cached_key(|name, _| rank(name));
        serde_json::json!(file)
    }

    /// The text of a preset file, with a line for each parameter, stop and line of code.
    pub fn to_json(&self) -> String {
        lay_out(&self.to_value(), 0) + "\n"
    }
}

fn parse<T: de::DeserializeOwned>(text: &str) -> Result<T, PresetError> {
    let mut source = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut source)
        .map_err(|error| explain(error.inner(), &error.path().to_string()))?;
    source.end().map_err(|error| explain(&error, "."))?;
    Ok(value)
}

/// Puts the place first, and turns serde's list of expected names into a suggestion.
fn explain(error: &serde_json::Error, path: &str) -> PresetError {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let mut names = message.split('`').skip(1).step_by(2);
    let cause = match names.next() {
        _ if error.is_eof() => "the JSON is cut off".into(),
        _ if error.is_syntax() => format!("this is not valid JSON: {message}"),
        Some(name) if message.starts_with("unknown") => {
            let kind = if message.starts_with("unknown field") { "key" } else { "choice" };
            format!("there is no {kind} \"{name:.40}\"{}", did_you_mean(name, names))
        }
        _ if path == "." => format!("{message:.300}"),
        _ => format!("{path:.80}: {message:.300}"),
    };
    PresetError(format!("line {}, column {}: {cause}", error.line(), error.column()))
}

/// Like serde_json's pretty form, but a stop, a motion or a range stays on one line.
fn lay_out(json: &Json, depth: usize) -> String {
    let (brackets, items, is_flat): (_, Vec<_>, _) = match json {
        Json::Object(entries) if !entries.is_empty() => {
            let entry =
                |(key, value): (&String, _)| format!("{}: {}", Json::from(key.as_str()), lay_out(value, depth + 1));
            (["{", "}"], entries.iter().map(entry).collect(), depth >= 2)
        }
        Json::Array(items) if !items.is_empty() => {
            (["[", "]"], items.iter().map(|item| lay_out(item, depth + 1)).collect(), items[0].is_number())
        }
        other => return other.to_string(),
    };
    let ([open, close], indent) = (brackets, "  ".repeat(depth));
    if is_flat {
        format!("{open}{}{close}", items.join(", "))
    } else {
        format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
    }
}
