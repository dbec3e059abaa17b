//! Joins the user's code to the prelude. Theirs comes first and keeps its length, so places need no mapping.

use scene::code::{CodeError, MAX_SLIDERS, SIGNAL_NAMES, Slider, Token, sliders, tokens};

use crate::vet::vet;

pub struct Source {
    pub text: String,
    pub sliders: Vec<Slider>,
    pub reads_source: bool,
    pub reads_previous: bool,
}

pub fn assemble(code: &str) -> Result<Source, CodeError> {
    let words: Vec<_> = tokens(code).filter(Token::is_code).collect();
    let defined = vet(code, &words)?;
    if !defined.contains("pixel") {
        return Err(CodeError::at(code, 0..0, "the code needs a function `fn pixel(p: vec2f) -> f32`"));
    }
    let sliders = sliders(code);
    if let Some(extra) = sliders.get(MAX_SLIDERS) {
        return Err(CodeError::at(code, extra.span.clone(), "the code can have at most 64 sliders"));
    }

    let mut text = format!("{code}\n{}", include_str!("prelude.wgsl"));
    let has_loops = words.iter().any(|word| matches!(word.text, "for" | "while" | "loop"));
    let mut start = if has_loops {
        "demolab_fuel = select(demolab_inputs.fuel, -1, demolab_has_run_out(demolab_at));\n".into()
    } else {
        String::new()
    };
    // An override would be a pipeline constant, and every move of its slider a recompile.
    for (i, slider @ Slider { scalar, span, .. }) in sliders.iter().enumerate() {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
        text += &format!("var<private> {}: {scalar};\n", slider.variable());
        start += &format!(
            "{} = {scalar}(demolab_inputs.sliders[{}][{}] + demolab_zero);\n",
            slider.variable(),
            i / 4,
            i % 4
        );
    }
    for (name, kind) in [("time", "f32"), ("resolution", "vec2f"), ("pointer", "vec3f")] {
        if !defined.contains(name) {
            text += &format!("var<private> {name}: {kind};\n");
            start += &format!("{name} = demolab_inputs.{name} + demolab_zero;\n");
        }
    }
    for (i, name) in SIGNAL_NAMES.into_iter().enumerate() {
        if !defined.contains(name) {
            text += &format!("var<private> {name}: f32;\n");
            start += &format!("{name} = demolab_inputs.levels[{}][{}] + demolab_zero;\n", i / 4, i % 4);
        }
    }
    if !defined.contains("spectrum") {
        text += "fn spectrum(x: f32) -> f32 { return demolab_spectrum(x); }\n";
    }
    for name in ["source", "previous", "noise", "random"].into_iter().filter(|name| !defined.contains(name)) {
        text += &format!("fn {name}(p: vec2f) -> f32 {{ return demolab_{name}(p); }}\n");
    }
    // Mesa's lavapipe rebuilds a shader on every frame, and leaks it, if a branch depends on uniforms
    // alone. A zero that it cannot foresee makes the inputs look different for each pixel.
    let zero = "let demolab_zero = f32(demolab_at.x < 0.0);";
    text += &format!("fn demolab_start(demolab_at: vec2f) {{\n{zero}\n{start}}}\n");
    let calls =
        |name| !defined.contains(name) && words.windows(2).any(|pair| (pair[0].text, pair[1].text) == (name, "("));
    Ok(Source { text, sliders, reads_source: calls("source"), reads_previous: calls("previous") })
}
