//! Shadertoy's JSON, from its API or its export, as a preset.

use std::fmt::Write;

use serde_json::Value;

use super::{CHANNELS, Channel, Feed, Filtering, Pass};
use crate::{Kind, Preset, PresetError};

/// The ids of the site's noise textures, in the API and in exports.
const NOISES: [&str; 12] =
    ["12", "15", "16", "17", "30", "31", "14854", "Xsf3zn", "XdXGzn", "4sf3Rr", "4dXGzn", "Xsf3Rr"];

pub fn is_in(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && text.contains("\"renderpass\"")
}

/// One line of it, fit for a name or a comment.
fn plain(value: &Value) -> String {
    let text = value.as_str().unwrap_or_default().replace(|c: char| c.is_control() || c == '\\', " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(120).collect()
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

/// With what it stands in for, if anything.
fn channel(input: &Value, buffers: &[&Value]) -> (Channel, Option<&'static str>) {
    let id = input["id"].to_string();
    let (feed, missing) = match input["ctype"].as_str().or(input["type"].as_str()).unwrap_or_default() {
        "buffer" => {
            let is_source = |pass: &&Value| list(pass, "outputs").iter().any(|output| output["id"] == input["id"]);
            (buffers.iter().position(is_source).map_or(Feed::Nothing, Feed::Buffer), None)
        }
        "music" | "musicstream" | "mic" => (Feed::Sound, None),
        "keyboard" => (Feed::Nothing, Some("no key is ever down on the keyboard")),
        "cubemap" => (Feed::Sky, Some("a sky stands in for the cube map")),
        "volume" => (Feed::Volume, Some("other noise stands in for the volume")),
        "texture" if NOISES.contains(&id.trim_matches('"')) => {
            (Feed::Noise, Some("other noise stands in for the texture"))
        }
        "texture" => (Feed::Picture, Some("the layer's picture, or else clouds, stands in for the texture")),
        _ => (Feed::Picture, Some("the layer's picture, or else clouds, stands in for the video")),
    };
    let filtering = Filtering::ALL.into_iter().find(|(_, name)| input["sampler"]["filter"] == *name);
    let filtering = filtering.map_or(Filtering::Linear, |(filtering, _)| filtering);
    (Channel { feed, filtering, repeats: input["sampler"]["wrap"] == "repeat" }, missing)
}

fn write_pass(code: &mut String, pass: &Value, buffers: &[&Value], common: &str) {
    let text = pass["code"].as_str().unwrap_or_default();
    for (number, name) in CHANNELS.into_iter().enumerate() {
        let input =
            list(pass, "inputs").iter().find(|input| input["channel"] == number).map(|input| channel(input, buffers));
        let unset = (text.contains(name) || common.contains(name)).then(|| (Feed::Nothing.into(), None));
        if let Some((channel, missing)) = input.or(unset) {
            _ = writeln!(code, "#pragma channel {number} {channel}");
            missing.inspect(|missing| _ = writeln!(code, "#pragma note {missing} in {name}"));
        }
    }
    *code += text;
    *code += "\n";
}

pub fn read(text: &str) -> Result<Preset, PresetError> {
    let file: Value =
        serde_json::from_str(text).map_err(|error| PresetError(format!("this Shadertoy JSON is damaged: {error}")))?;
    let all = file.as_array().map_or(list(&file, "shaders"), Vec::as_slice);
    let shader = all.first().or(file.get("Shader")).unwrap_or(&file);
    let of_type = |ty: &'static str| list(shader, "renderpass").iter().filter(move |pass| pass["type"] == ty);
    let image = of_type("image").next().ok_or_else(|| PresetError("this Shadertoy shader has no Image pass".into()))?;
    let buffers: Vec<_> = of_type("buffer").collect();
    if buffers.len() > 4 {
        return Err(PresetError("a Shadertoy shader has at most four buffers".into()));
    }
    let common: Vec<_> = of_type("common").filter_map(|pass| pass["code"].as_str()).collect();
    let (common, [name, author, id]) =
        (common.join("\n"), ["name", "username", "id"].map(|key| plain(&shader["info"][key])));

    // The credit goes wherever the layer does.
    let mut code = format!("// \"{name}\" by {author}, from shadertoy.com/view/{id}\n");
    for (ty, title) in [("sound", "Sound"), ("cubemap", "Cube")] {
        of_type(ty).next().inspect(|_| _ = writeln!(code, "#pragma note its {title} pass is left out"));
    }
    if all.len() > 1 {
        _ = writeln!(code, "#pragma note this is the first of the file's {} shaders", all.len());
    }
    write_pass(&mut code, image, &buffers, &common);
    if !common.is_empty() {
        _ = writeln!(code, "{}{common}", Pass::Common.heading());
    }
    for (number, buffer) in buffers.iter().enumerate() {
        code += &Pass::Buffer(number).heading();
        write_pass(&mut code, buffer, &buffers, &common);
    }
    let mut preset = Preset::new(Kind::BLANK);
    (preset.name, preset.author) = (if name.is_empty() { "Shadertoy".into() } else { name }, author);
    preset.layers_mut()[0].set_code(Some(&code))?;
    Ok(preset)
}
