mod dialects;
mod wgsl;

use std::time::Duration;

use effects::Size;
use pollster::block_on;
use scene::code::CodeError;
use scene::{Alpha, Kind, Preset, Renderer};
use shader::Shader;

fn renderer(effect: &str, size: Size) -> Renderer<Shader> {
    Renderer::new(Preset::new(Kind::named(effect).unwrap()).into(), size, Shader::live)
}

fn edit(renderer: &mut Renderer<Shader>, change: impl FnOnce(&mut scene::Layer)) {
    let mut preset = Preset::clone(renderer.preset());
    change(&mut preset.layers_mut()[0]);
    renderer.set_preset(preset.into());
    renderer.begin_loading();
}

fn finish(renderer: &mut Renderer<Shader>) -> Result<(), CodeError> {
    block_on(renderer.finish_loading(Duration::MAX));
    renderer.code_error().map_or(Ok(()), |(_, error)| Err(error))
}

fn load(renderer: &mut Renderer<Shader>, code: &str) -> Result<(), CodeError> {
    edit(renderer, |layer| layer.set_code(Some(code)).unwrap());
    finish(renderer)
}

fn colors_after(renderer: &mut Renderer<Shader>, ticks: u64) -> Vec<[u8; 4]> {
    block_on(renderer.advance_to(renderer.now() + ticks));
    let pixels = block_on(renderer.picture()).to_rgba(Alpha::Straight);
    finish(renderer).map(|()| pixels).unwrap()
}

/// On a canvas of 4x2.
fn colors(code: &str, ticks: u64) -> Vec<[u8; 4]> {
    let mut renderer = renderer("blank", Size::clamped(4, 2));
    load(&mut renderer, code).expect(code);
    colors_after(&mut renderer, ticks)
}

/// With its code loaded. Each layer is its JSON, and its code.
fn stack(layers: &[(&str, &str)], size: Size) -> Renderer<Shader> {
    let layers: Vec<_> = layers.iter().map(|(json, code)| format!("{{{json}, \"code\": [{code:?}]}}")).collect();
    let preset = Preset::from_json(&format!(r#"{{"layers": [{}]}}"#, layers.join(","))).unwrap();
    let mut renderer = Renderer::new(preset.into(), size, Shader::live);
    renderer.begin_loading();
    finish(&mut renderer).map(|()| renderer).unwrap()
}
