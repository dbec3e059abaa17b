//! One program, because each would take a while to link.

mod blends;
mod filters;
mod music;
mod portable;
mod presets;
mod renderer;
mod timing;

use effects::ticks;
use pollster::block_on;
use scene::code::NoCode;
use scene::{Alpha, Picture, Preset, Renderer};
use serde_json::{Value, json};

fn preset(json: Value) -> Preset {
    Preset::from_json(&json.to_string()).unwrap()
}

fn stack(layers: &[Value]) -> Preset {
    preset(json!({ "layers": layers }))
}

/// A layer of one colour.
fn flat(color: &str, params: Value) -> Value {
    json!({ "effect": "blank", "palette": { "colors": [color] }, "params": params })
}

fn played(preset: &Preset, size: &str, seconds: f64) -> Renderer<NoCode> {
    let mut renderer = Renderer::new(preset.clone().into(), size.parse().unwrap(), || NoCode);
    block_on(renderer.advance_to(ticks(seconds)));
    renderer
}

fn picture(renderer: &mut Renderer<NoCode>) -> Picture<'static> {
    block_on(renderer.picture()).into_owned()
}

/// With straight alpha.
fn pixels(preset: &Preset, size: &str, seconds: f64) -> Vec<[u8; 4]> {
    picture(&mut played(preset, size, seconds)).to_rgba(Alpha::Straight)
}
