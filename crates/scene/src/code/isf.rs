//! The comment of JSON that starts a shader in the Interactive Shader Format.

use effects::Param;
use serde_json::Value;

use super::{CodeError, Feed, Formula, Language, SLIDER_PREFIX, Slider, Token, TokenKind};

const MOST_PASSES: usize = 32;

/// The comment, with its marks.
pub(super) fn comment(code: &str) -> Option<Token<'_>> {
    let is_header = |token: &Token| {
        token.kind == TokenKind::Comment
            && token.text.strip_prefix("/*").is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    Language::Isf.tokens(code).take_while(|token| !token.is_code()).find(is_header)
}

pub struct Pass {
    pub target: Option<String>,
    pub persists: bool,
    pub is_float: bool,
    /// Without them, it has the canvas's width and height.
    pub size: [Option<Formula>; 2],
}

pub struct Header {
    json: Value,
    /// There is at least one.
    pub passes: Vec<Pass>,
}

/// Real files write numbers as booleans and in quotes too.
fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or(value.as_bool().map(f64::from)).or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.abs() <= f64::from(f32::MAX))
}

fn is_name(name: &&str) -> bool {
    name.len() <= 100
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn slider(input: &Value, name: &str, ty: &str, part: Option<(usize, &str)>) -> Slider {
    let field = |key: &str| number(part.map_or(&input[key], |(at, _)| &input[key][at]));
    let values = input["VALUES"].as_array().into_iter().flatten().zip(0..);
    let named = |(value, at): (&Value, usize)| {
        Some((number(value)?, input["LABELS"][at].as_str().map_or_else(|| value.to_string(), String::from)))
    };
    let menu: Vec<_> = values.filter_map(named).take(256).collect();
    let ends = match ty {
        "bool" | "event" => vec![0.0, 1.0],
        _ if !menu.is_empty() => menu.iter().map(|&(value, _)| value).collect(),
        // With no range, a point is in pixels.
        "point2D" => vec![field("MIN").unwrap_or(0.0), field("MAX").unwrap_or(2048.0)],
        _ => vec![field("MIN").unwrap_or(0.0), field("MAX").unwrap_or(1.0)],
    };
    let usual = match menu.first() {
        _ if ty == "color" => 1.0,
        Some(&(first, _)) => first,
        None => 0_f64.clamp(ends[0].min(ends[1]), ends[0].max(ends[1])),
    };
    let default = field("DEFAULT").unwrap_or(usual);
    let [min, max] = [f64::min, f64::max].map(|pick| ends.iter().copied().fold(default, pick));
    let (label, ending) =
        (input["LABEL"].as_str().unwrap_or(name), part.map_or(String::new(), |(_, axis)| format!(".{axis}")));
    let param = Param {
        name: format!("{SLIDER_PREFIX}{name}{ending}").into(),
        label: format!("{}{label:.60}", part.map_or(String::new(), |(_, axis)| axis.to_uppercase() + " ")).into(),
        group: "Code",
        is_whole: matches!(ty, "bool" | "event" | "long"),
        help: format!("{label:.200}").into(),
        ..Param::range("", min, if max > min { max } else { min + min.abs().max(1.0) }, default)
    };
    Slider { param, scalar: "f32", span: 0..0, menu }
}

impl Header {
    pub fn read(code: &str) -> Result<Self, CodeError> {
        let comment = comment(code).ok_or_else(|| CodeError::new("the comment of JSON is missing"))?;
        // Descriptions often run over several lines, which JSON does not allow.
        let text = comment.text[2..].trim_end_matches("*/").replace(|c: char| c.is_ascii_control(), " ");
        let json: Value = serde_json::from_str(&text).map_err(|error| {
            let (at, cause) = (code.floor_char_boundary(comment.start + 1 + error.column()), error.to_string());
            CodeError::at(
                code,
                at..at,
                format!("the JSON is wrong here: {}", cause.split(" at line").next().unwrap_or_default()),
            )
        })?;
        let listed = json["PASSES"]
            .as_array()
            .filter(|passes| !passes.is_empty())
            .map_or(std::slice::from_ref(&Value::Null), Vec::as_slice);
        if listed.len() > MOST_PASSES {
            return Err(CodeError::at(code, comment.span(), "a shader can have at most 32 passes"));
        }
        let pass = |pass: &Value| {
            let target = pass["TARGET"].as_str().filter(is_name);
            // Version 1 has a list of the targets that persist, or a table of them with their sizes.
            let older = &json["PERSISTENT_BUFFERS"];
            let own = &older[target.unwrap_or_default()];
            let field = |key: &str| {
                [&pass[key], &pass[key.to_lowercase()], &own[key]].into_iter().find(|value| !value.is_null())
            };
            let is_on =
                |key| field(key).is_some_and(|value| number(value).map_or(value == "true", |number| number != 0.0));
            let formula = |value: &Value| Formula(value.as_str().map_or_else(|| value.to_string(), String::from));
            Pass {
                target: target.map(String::from),
                persists: is_on("PERSISTENT")
                    || !own.is_null()
                    || older.as_array().is_some_and(|names| names.iter().any(|name| name.as_str() == target)),
                is_float: is_on("FLOAT"),
                size: ["WIDTH", "HEIGHT"].map(|key| field(key).map(formula)),
            }
        };
        Ok(Self { passes: listed.iter().map(pass).collect(), json })
    }

    pub fn credit(&self) -> &str {
        let credit = self.json["CREDIT"].as_str().unwrap_or_default().trim();
        credit.strip_prefix("by ").or(credit.strip_prefix("By ")).unwrap_or(credit)
    }

    fn inputs(&self) -> impl Iterator<Item = (&Value, &str, &str)> {
        let inputs = self.json["INPUTS"].as_array().into_iter().flatten();
        inputs.filter_map(|input| Some((input, input["NAME"].as_str().filter(is_name)?, input["TYPE"].as_str()?)))
    }

    /// Those of its inputs, its pictures and its passes' targets.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let targets = self.passes.iter().filter_map(|pass| pass.target.as_deref());
        let inputs = self.inputs().map(|(_, name, _)| name);
        inputs.chain(self.imported().map(|(name, _)| name)).chain(targets)
    }

    /// Each one's GLSL type, and its name.
    pub fn uniforms(&self) -> impl Iterator<Item = (&'static str, &str)> {
        const TYPES: [(&str, &str); 6] = [
            ("float", "float"),
            ("long", "int"),
            ("bool", "bool"),
            ("event", "bool"),
            ("point2D", "vec2"),
            ("color", "vec4"),
        ];
        self.inputs().filter_map(|(_, name, ty)| Some((TYPES.into_iter().find(|&(known, _)| known == ty)?.1, name)))
    }

    pub(super) fn sliders(&self) -> Vec<Slider> {
        let of_input = |(input, name, ty)| match ty {
            "float" | "long" | "bool" | "event" => vec![slider(input, name, ty, None)],
            "point2D" => ["x", "y"].into_iter().enumerate().map(|part| slider(input, name, ty, Some(part))).collect(),
            "color" => {
                ["r", "g", "b", "a"].into_iter().enumerate().map(|part| slider(input, name, ty, Some(part))).collect()
            }
            _ => Vec::new(),
        };
        self.inputs().flat_map(of_input).collect()
    }

    /// The pictures that come with it, each with its file's name.
    pub fn imported(&self) -> impl Iterator<Item = (&str, &str)> {
        let listed = self.json["IMPORTED"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|entry| Some((entry["NAME"].as_str()?, entry)));
        let named = self.json["IMPORTED"].as_object().into_iter().flatten().map(|(name, entry)| (&**name, entry));
        listed
            .chain(named)
            .filter(|(name, _)| is_name(name))
            .map(|(name, entry)| (name, entry["PATH"].as_str().unwrap_or_default()))
    }

    /// Its samplers, but for the passes' targets. A layer has one picture, and the first that wants one gets it.
    pub fn images(&self) -> impl Iterator<Item = (&str, Feed)> {
        let mut pictures = [Feed::Picture].into_iter();
        let all = self.imported().map(|(name, _)| (name, "image")).chain(self.inputs().map(|(_, name, ty)| (name, ty)));
        all.filter_map(move |(name, ty)| match (name, ty) {
            ("inputImage" | "startImage", "image") => Some((name, Feed::Below)),
            (_, "image") => Some((name, pictures.next().unwrap_or(Feed::Clouds))),
            (_, "audio") => Some((name, Feed::Wave)),
            (_, "audioFFT") => Some((name, Feed::Spectrum)),
            _ => None,
        })
    }
}
