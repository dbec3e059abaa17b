//! demolab's own dialect. The user's code comes first and keeps its places, and the prelude follows it.

mod explain;
mod mend;
mod vet;

use std::collections::HashSet;
use std::fmt::Write;

use naga::common::wgsl::TypeContext;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use scene::code::{Channel, CodeError, Feed, Filtering, Language, SIGNAL_NAMES, Slider, Token, sliders};

pub use self::explain::without_handles;
use self::mend::Mended;
use self::vet::vet;
use crate::plan::{Module, Pass, Plan, Target, framed, slider_value};

const LARGEST_TYPE_BYTES: u32 = 64 << 10;
/// The functions that read a texture, in the order of the prelude's bindings.
const READERS: [(&str, Feed); 5] = [
    ("source", Feed::Effect),
    ("previous", Feed::Previous),
    ("below", Feed::Below),
    ("image", Feed::Picture),
    ("palette", Feed::Palette),
];

fn words(code: &str) -> Vec<Token<'_>> {
    Language::Wgsl.tokens(code).filter(Token::is_code).collect()
}

pub fn plan(code: &str, sliders: Vec<Slider>) -> Result<(Plan, Vec<Module>), CodeError> {
    let mut words = words(code);
    words.retain(|word| !matches!(word.text, "\u{200b}" | "\u{feff}"));
    let defined = vet(code, &words)?;
    if !defined.contains("pixel") && !defined.contains("color") {
        let wanted = "the code needs a function `fn pixel(p: vec2f) -> f32` or `fn color(p: vec2f) -> vec4f`, or GLSL's `mainImage` or `main`";
        return Err(CodeError::at(code, 0..0, wanted));
    }
    let mended = Mended::new(code);
    let (module, info) = build(&mended.text, &defined).map_err(|error| {
        CodeError::at(code, mended.origin(error.span.unwrap_or(0..0)), error.message.replace("demolab_new", "this"))
    })?;
    let calls =
        |name| !defined.contains(name) && words.windows(2).any(|pair| (pair[0].text, pair[1].text) == (name, "("));
    let input = |(name, feed)| Channel {
        feed: if calls(name) { feed } else { Feed::Nothing },
        filtering: if feed == Feed::Picture { Filtering::Mipmap } else { Filtering::Linear },
        repeats: false,
    };
    let pass = Pass { module: Some(0), target: 0, inputs: READERS.map(input).into(), channels: [Feed::Nothing; 4] };
    let targets = vec![Target { persists: true, ..Target::default() }];
    let plan =
        Plan { passes: vec![pass], targets, sliders, makes_field: defined.contains("pixel"), is_upside_down: false };
    let origins =
        Box::new(move |span: std::ops::Range<usize>| (span.end <= mended.text.len()).then(|| mended.origin(span)));
    Ok((plan, vec![Module { module, info, origins }]))
}

fn parse(code: &str, text: &str) -> Result<naga::Module, CodeError> {
    naga::front::wgsl::parse_str(text).map_err(|error| explain::parse_error(code, &error))
}

fn build(code: &str, defined: &HashSet<&str>) -> Result<(naga::Module, naga::valid::ModuleInfo), CodeError> {
    let (mut text, mut start, sliders) = (code.to_owned(), String::new(), sliders(code, Language::Wgsl));
    // An override would be a pipeline constant, and every move of its slider a recompile.
    let mut variables: Vec<_> = (sliders.iter().enumerate())
        .map(|(place, slider)| {
            (slider.span.clone(), slider.variable().to_owned(), slider.scalar.to_owned(), slider_value(place))
        })
        .collect();
    if !sliders.is_empty() && code.matches("override").count() > sliders.len() {
        let module = parse(code, &assemble(code, defined, ""))?;
        for (handle, constant) in module.overrides.iter() {
            let (Some(name), Some(span)) = (&constant.name, module.overrides.get_span(handle).to_range()) else {
                continue;
            };
            let value = code
                .get(span.clone())
                .and_then(|declaration| Some(declaration.split_once('=')?.1.trim_end_matches(';')));
            if let Some(value) = value.filter(|_| sliders.iter().all(|slider| slider.variable() != name)) {
                variables.push((span, name.clone(), module.to_ctx().type_to_string(constant.ty), format!("{value}\n")));
            }
        }
    }
    for (span, name, ty, value) in variables {
        text.replace_range(span.clone(), &" ".repeat(span.len()));
        _ = write!(text, "\nvar<private> {name}: {ty};");
        _ = writeln!(start, "{name} = {ty}({value});");
    }
    let module = parse(code, &assemble(&text, defined, &start))?;
    let is_huge = |ty: &naga::Type| ty.inner.try_size(module.to_ctx()).is_none_or(|bytes| bytes > LARGEST_TYPE_BYTES);
    if let Some((huge, _)) = module.types.iter().find(|(_, ty)| is_huge(ty)) {
        let array = code.find("array").map(|at| naga::Span::from(at..at + 5));
        return Err(explain::in_code(
            code,
            [module.types.get_span(huge)].into_iter().chain(array),
            "an array or struct can be at most 64 KB",
        ));
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.map_err(|error| explain::validation_error(code, &module, &error))?;
    if let Some((unset, _)) = module.overrides.iter().find(|(_, constant)| constant.init.is_none()) {
        let problem = "this `override` needs a value, or a range in its comment, such as `// 0..1`";
        return Err(explain::in_code(code, [module.overrides.get_span(unset)], problem));
    }
    Ok((module, info))
}

/// With those of the names in scope that the code has not `defined` itself. `start` runs before it.
fn assemble(code: &str, defined: &HashSet<&str>, start: &str) -> String {
    let (mut text, mut inputs, is_field) =
        (format!("{code}\n{}", include_str!("prelude.wgsl")), String::new(), defined.contains("pixel"));
    let plain = [("time", "f32"), ("phase", "f32"), ("resolution", "vec2f"), ("pointer", "vec3f")]
        .map(|(name, ty)| (name, ty, name.into()));
    let signals =
        SIGNAL_NAMES.into_iter().enumerate().map(|(i, name)| (name, "f32", format!("levels[{}][{}]", i / 4, i % 4)));
    for (name, ty, input) in plain.into_iter().chain(signals).filter(|(name, ..)| !defined.contains(name)) {
        _ = writeln!(text, "var<private> {name}: {ty};");
        _ = writeln!(inputs, "{name} = demolab_inputs.{input} + demolab_zero;");
    }
    let functions = [
        ("spectrum", "f32", "f32", ""),
        ("source", "vec2f", "f32", ""),
        ("noise", "vec2f", "f32", ""),
        ("random", "vec2f", "f32", ""),
        ("below", "vec2f", "vec4f", ""),
        ("image", "vec2f", "vec4f", ""),
        ("palette", "f32", "vec4f", ""),
        if is_field { ("previous", "vec2f", "f32", "") } else { ("previous", "vec2f", "vec4f", "_color") },
    ];
    for (name, from, to, ending) in functions.into_iter().filter(|(name, ..)| !defined.contains(name)) {
        _ = writeln!(text, "fn {name}(demolab_x: {from}) -> {to} {{ return demolab_{name}{ending}(demolab_x); }}");
    }
    let result =
        if is_field { "demolab_to_bytes(pixel(demolab_place()))" } else { "demolab_finish(color(demolab_place()))" };
    _ = writeln!(text, "fn demolab_result() -> vec4f {{\n{inputs}{start}return {result};\n}}");
    framed(&text, words(code).iter().any(|word| matches!(word.text, "for" | "while" | "loop")))
}
