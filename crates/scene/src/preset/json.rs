//! The preset file.

use effects::{Lettering, Param, Size, did_you_mean};
use indexmap::IndexMap;
use palette::Palette;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::json_text::{lay_out, parse, slip, unique_keys};
use super::{LENGTHS, MAX_PRESET_BYTES, Preset, TEMPOS, check_count, check_keys};
use crate::code::SLIDER_PREFIX;
use crate::layer::{Given, TEXT, is_too_long};
use crate::{ArtworkFile, Key, Kind, Knob, LATEST, Layer, Motion, PresetError, Span};

const VERSION: u64 = 2;

/// Declares a struct with the keys of a layer besides its own. serde's `flatten` would not name unknown keys.
macro_rules! with_layer_keys {
    ($(#[$about:meta])* $name:ident { $($own:tt)* }) => {
        #[derive(Default, Deserialize)]
        $(#[$about])*
        struct $name {
            $($own)*
            name: Option<String>,
            effect: Option<String>,
            hidden: Option<bool>,
            from: Option<f64>,
            to: Option<f64>,
            fade: Option<f64>,
            seed: Option<u32>,
            #[serde(default, deserialize_with = "unique_keys")]
            params: IndexMap<String, Json>,
            #[serde(default, deserialize_with = "unique_keys")]
            motion: IndexMap<String, Motion>,
            #[serde(default, deserialize_with = "unique_keys")]
            keys: IndexMap<String, Vec<Key>>,
            code: Option<CodeLines>,
            palette: Option<Palette>,
            font: Option<Lettering>,
            image: Option<String>,
        }
    };
}

with_layer_keys!(
    #[serde(deny_unknown_fields, expecting = "a layer, such as {\"effect\": \"fire\"}")]
    LayerFile {}
);

with_layer_keys!(#[serde(deny_unknown_fields, expecting = "a preset, such as {\"effect\": \"fire\"}")] PresetFile {
    version: Option<u64>,
    #[serde(default)]
    author: String,
    size: Option<Size>,
    length: Option<f64>,
    tempo: Option<f64>,
    layers: Option<Vec<LayerFile>>,
});

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the code as a list of lines")]
enum CodeLines {
    Lines(Vec<String>),
    Whole(String),
}

fn refuse<T>(problem: impl Into<String>) -> Result<T, PresetError> {
    Err(PresetError(problem.into()))
}

fn check_version(version: Option<u64>) -> Result<(), PresetError> {
    match version {
        Some(version) if version > VERSION => refuse(format!(
            "this preset is version {version}, but this demolab reads only up to version {VERSION}; update demolab"
        )),
        Some(0) => refuse("\"version\" is 0, but versions start at 1"),
        _ => Ok(()),
    }
}

impl Preset {
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        if text.len() > MAX_PRESET_BYTES {
            return refuse("a preset can be at most 16 MB");
        }
        if !text.trim_start().starts_with('{') {
            let cause = slip(text.trim_start()).filter(|_| text.contains('{'));
            return refuse(format!(
                "this is not a preset: {}",
                cause.unwrap_or("one is JSON, such as {\"effect\": \"fire\"}")
            ));
        }
        // These come first: a newer file's keys would only be called unknown, and a flood of layers would fill memory.
        #[derive(Deserialize)]
        struct Outline {
            version: Option<u64>,
            layers: Option<Vec<IgnoredAny>>,
        }
        let Outline { version, layers } = parse(text)?;
        check_version(version)?;
        check_count(layers.map_or(1, |layers| layers.len()))?;
        parse::<PresetFile>(text)?.try_into()
    }

    /// Everything spelled out, with keys in an order that does not depend on the order of edits.
    pub fn to_value(&self) -> Json {
        // Only version 1 has no limit on names.
        let version = if is_too_long(&self.name) { 1 } else { VERSION };
        let mut file = json!({ "version": version, "name": self.name, "author": self.author });
        if let Some(size) = self.size {
            file["size"] = json!(size);
        }
        if let Some(length) = self.length {
            file["length"] = json!(length);
        }
        if let Some(tempo) = self.tempo {
            file["tempo"] = json!(tempo);
        }
        match &self.layers[..] {
            [only] if only.given_name().is_none() => layer_keys(only).for_each(|(key, value)| file[key] = value),
            layers => file["layers"] = layers.iter().map(|layer| Json::from_iter(layer_keys(layer))).collect(),
        }
        file
    }

    /// The text of a preset file, with a line for each parameter, stop and line of code.
    pub fn to_json(&self) -> String {
        lay_out(&self.to_value(), 0) + "\n"
    }

    /// Like [`Self::to_json`], but refuses what would be too large to open again.
    pub fn to_file(&self) -> Result<String, PresetError> {
        let json = self.to_json();
        if json.len() > MAX_PRESET_BYTES {
            refuse("a preset can be at most 16 MB; simplify its palettes, or remove a picture")
        } else {
            Ok(json)
        }
    }
}

impl Serialize for Preset {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(target)
    }
}

/// For a preset inside a file that demolab wrote. [`Preset::from_json`] has the limits and the better errors.
impl<'de> Deserialize<'de> for Preset {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        PresetFile::deserialize(source)?.try_into().map_err(D::Error::custom)
    }
}

impl TryFrom<PresetFile> for Preset {
    type Error = PresetError;

    fn try_from(file: PresetFile) -> Result<Self, PresetError> {
        let PresetFile {
            version,
            name,
            author,
            size,
            length,
            tempo,
            layers,
            effect,
            hidden,
            from,
            to,
            fade,
            keys,
            seed,
            params,
            motion,
            code,
            palette,
            font,
            image,
        } = file;
        check_version(version)?;
        if version != Some(1) && name.as_deref().is_some_and(is_too_long) {
            return refuse("the name is too long: it can be at most 200 characters");
        }
        if let Some(length) = length.filter(|length| !LENGTHS.contains(length)) {
            return refuse(format!("\"length\" is {length:?}, but must be from 0.1 to 3600 seconds"));
        }
        if let Some(tempo) = tempo.filter(|tempo| !TEMPOS.contains(tempo)) {
            return refuse(format!("\"tempo\" is {tempo:?}, but must be from 20 to 400 beats a minute"));
        }
        let flat_keys = [
            ("effect", effect.is_some()),
            ("hidden", hidden.is_some()),
            ("from", from.is_some()),
            ("to", to.is_some()),
            ("fade", fade.is_some()),
            ("keys", !keys.is_empty()),
            ("seed", seed.is_some()),
            ("params", !params.is_empty()),
            ("motion", !motion.is_empty()),
            ("code", code.is_some()),
            ("palette", palette.is_some()),
            ("font", font.is_some()),
            ("image", image.is_some()),
        ];
        let layers = match (layers, flat_keys.into_iter().find(|&(_, is_there)| is_there)) {
            (Some(_), Some((key, _))) => return refuse(format!("with \"layers\", \"{key}\" belongs inside a layer")),
            (None, _) => {
                vec![
                    LayerFile {
                        name: None,
                        effect,
                        hidden,
                        from,
                        to,
                        fade,
                        seed,
                        params,
                        motion,
                        keys,
                        code,
                        palette,
                        font,
                        image,
                    }
                    .try_into()?,
                ]
            }
            (Some(files), None) => {
                let read = |(file, number): (LayerFile, usize)| {
                    file.try_into().map_err(|error| PresetError(format!("layer {number}: {error}")))
                };
                files.into_iter().zip(1..).map(read).collect::<Result<Vec<Layer>, _>>()?
            }
        };
        check_count(layers.len())?;
        check_keys(&layers)?;
        Ok(Self { name: name.unwrap_or_else(|| layers[0].kind().title().into()), author, size, length, tempo, layers })
    }
}

impl TryFrom<LayerFile> for Layer {
    type Error = PresetError;

    fn try_from(file: LayerFile) -> Result<Self, PresetError> {
        let Some(effect) = file.effect else { return refuse("\"effect\" is missing, as in {\"effect\": \"fire\"}") };
        let mut layer = Self::new(Kind::named(&effect).map_err(PresetError)?);
        layer.rename(&file.name.unwrap_or_default())?;
        (layer.is_hidden, layer.seed) = (file.hidden.unwrap_or(false), file.seed.unwrap_or(layer.seed));
        layer.span = Span { from: file.from.unwrap_or(0.0), to: file.to, fade: file.fade.unwrap_or(0.0) };
        layer.span.check().map_err(PresetError)?;
        match file.palette {
            Some(_) if !layer.kind().has_palette() => return refuse(format!("{effect} has no \"palette\"")),
            Some(palette) => layer.palette = palette,
            None => {}
        }
        let code = file.code.map(|code| match code {
            CodeLines::Lines(lines) => lines.join("\n"),
            CodeLines::Whole(code) => code,
        });
        layer.set_code(code.as_deref())?;
        // Code may be half written, so what belongs to it is kept whether or not it fits.
        let belongs_to_code = |name: &str| code.is_some() && name.starts_with(SLIDER_PREFIX);
        for (name, json) in file.params {
            match (json.as_f64(), json.as_str()) {
                (Some(value), _) if belongs_to_code(&name) => _ = layer.knobs.insert(name, Knob::still(value)),
                (Some(number), _) => layer.give(&name, Given::Number(number))?,
                (_, Some(text)) => layer.give(&name, Given::Text(text))?,
                _ => layer.give(&name, Given::Text(&json.to_string()))?,
            }
        }
        let check_name = |layer: &Self, key: &str, name: &str| {
            let numbers = || layer.params().filter(|param| !param.is_choice()).map(|param| &*param.name);
            if belongs_to_code(name) || numbers().any(|number| number == name) {
                return Ok(());
            }
            refuse(format!("{key}: there is no number \"{name:.40}\" to move{}", did_you_mean(name, numbers())))
        };
        for (name, motion) in file.motion {
            check_name(&layer, "motion", &name)?;
            layer.knobs.entry(name).or_insert(Knob::still(0.0)).motion = Some(motion);
        }
        for (name, keys) in file.keys {
            check_name(&layer, "keys", &name)?;
            let param = layer.param(&name).filter(|_| !belongs_to_code(&name));
            keys.iter()
                .try_for_each(|key| check_key(key, param))
                .map_err(|problem| PresetError(format!("keys.{name:.40}: {problem}")))?;
            layer.knobs.entry(name).or_insert(Knob::still(0.0)).keys = keys.into_iter().collect();
        }
        layer.set_font(file.font)?;
        if let Some(artwork) = file.image.map(ArtworkFile::from_url) {
            if !layer.takes_artwork() {
                return refuse(format!("{effect} takes no \"image\""));
            }
            artwork.decoded()?;
            layer.set_artwork(Some(artwork.into()));
        }
        Ok(layer)
    }
}

fn check_key(&Key { at, value, .. }: &Key, param: Option<&Param>) -> Result<(), String> {
    match param.filter(|param| !param.allows(value)) {
        _ if !(0.0..=LATEST).contains(&at) => Err(format!("a key is at {at}, but must be from 0 to 3600 seconds")),
        Some(Param { min, max, .. }) => Err(format!("the value at {at} s is {value}, but must be from {min} to {max}")),
        None => Ok(()),
    }
}

fn layer_keys(layer: &Layer) -> impl Iterator<Item = (&'static str, Json)> {
    let mut lost: Vec<_> = layer.lost_sliders().collect();
    lost.sort_unstable();
    let names = layer.params().map(|param| &*param.name).chain(lost);
    let knobs: Vec<_> = names.filter_map(|name| Some((name, layer.knobs.get(name)?))).collect();
    let value = |&(name, knob): &(&str, &Knob)| {
        let value = match layer.kind().params().find(|param| param.name == name) {
            Some(param) if param.is_choice() => json!(param.choice(knob.value)),
            Some(param) if param.is_whole => json!(knob.value as i64),
            _ => json!(knob.value),
        };
        (name.to_owned(), value)
    };
    let text = layer.kind().text().map(|_| (TEXT.into(), layer.text().into()));
    let keyed = || knobs.iter().filter(|(_, knob)| !knob.keys.is_empty());
    let Span { from, to, fade } = layer.span;
    let keys = [
        ("name", layer.given_name().map(Json::from)),
        ("effect", Some(layer.kind().name().into())),
        ("hidden", layer.is_hidden.then_some(true.into())),
        ("from", (from > 0.0).then_some(from.into())),
        ("to", to.map(Json::from)),
        ("fade", (fade > 0.0).then_some(fade.into())),
        ("seed", (layer.kind().effect().is_some() || layer.seed != 1).then_some(layer.seed.into())),
        ("params", Some(knobs.iter().map(value).chain(text).collect())),
        ("keys", keyed().next().map(|_| keyed().map(|(name, knob)| (*name, json!(*knob.keys))).collect())),
        ("motion", Some(knobs.iter().filter_map(|(name, knob)| Some((*name, json!(knob.motion?)))).collect())),
        ("code", layer.code_text().map(|code| code.split('\n').collect())),
        ("palette", layer.kind().has_palette().then(|| json!(layer.palette))),
        ("font", layer.font().map(|font| json!(font))),
        ("image", layer.artwork().map(|artwork| artwork.url().into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?)))
}
