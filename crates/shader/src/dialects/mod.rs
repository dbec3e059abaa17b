//! The GLSL of other programs. Each dialect says what is declared for a shader, and how its passes feed each other.

mod isf;
mod shadertoy;

use std::ops::Range;

use glsl::{Part, Storage};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use scene::code::{Channel, CodeError, Feed, Language, Pass as Named, Slider, Uniform, sections};

use crate::plan::{Module, Pass, Plan, Target, framed, slider_value};
use crate::wgsl::without_handles;

/// WebGL 2 promises 16, and the frame takes two.
const MOST_SAMPLERS: usize = 14;
const BUILT_IN: &str = "in vec4 gl_FragCoord; out vec4 gl_FragColor;
    const bool gl_FrontFacing = true; float gl_FragDepth; vec2 gl_PointCoord;";
/// What tells a shader where its pixel is, from 0 to 1.
const SHARES: [&str; 7] = ["out_texcoord", "v_texcoord", "isf_FragNormCoord", "vv_FragNormCoord", "vUv", "v_uv", "uv"];

/// Translates the passes of one shader.
struct Builder<'a> {
    code: &'a str,
    sliders: &'a [Slider],
    /// Whether the picture's alpha is ignored.
    is_opaque: bool,
    modules: Vec<Module>,
}

/// A piece of a pass's source.
enum Piece {
    Own(Range<usize>),
    Given(String),
}

fn uniform_value(uniform: Uniform) -> String {
    match uniform {
        Uniform::Resolution => "vec4f(demolab_inputs.resolution, 1f, 0f)".into(),
        Uniform::Time => "vec4f(demolab_inputs.time)".into(),
        Uniform::TimeStep => "vec4f(1f / 60f)".into(),
        Uniform::Frame => "vec4f(demolab_inputs.frame)".into(),
        Uniform::FrameRate => "vec4f(60f)".into(),
        Uniform::SampleRate => "vec4f(44100f)".into(),
        // It is always the same morning, so that exports repeat.
        Uniform::Date(month) => format!("vec4f(2000f, {month}f, 1f, 36600f + demolab_inputs.time)"),
        Uniform::Drag => "demolab_inputs.drag".into(),
        Uniform::PointerInPixels => "demolab_inputs.canvas.xyxy".into(),
        Uniform::PointerInShares => "demolab_inputs.canvas.xyxy / demolab_inputs.canvas.zwzw".into(),
        Uniform::Phase => "vec4f(demolab_inputs.phase)".into(),
        Uniform::Signal(signal) => format!("vec4f(demolab_inputs.levels[{}][{}])", signal / 4, signal % 4),
    }
}

impl Builder<'_> {
    fn provide(&self, name: &str, storage: Storage) -> Option<String> {
        let is_part = |slider: &Slider| slider.variable().split('.').next() == Some(name);
        let mut parts: Vec<_> = self
            .sliders
            .iter()
            .enumerate()
            .filter(|(_, slider)| is_part(slider))
            .map(|(place, _)| slider_value(place))
            .collect();
        let (stem, index) = name.trim_end_matches(']').split_once('[').unwrap_or((name, ""));
        let value = match (storage, stem) {
            (Storage::Const | Storage::Uniform, _) if !parts.is_empty() => {
                parts.resize(4, "0f".into());
                return Some(format!("vec4f({})", parts.join(", ")));
            }
            (Storage::In, "gl_FragCoord") => return Some("vec4f(demolab_at, 0.5, 1f)".into()),
            (Storage::In, "surfacePosition") => {
                "vec4f((demolab_at - demolab_inputs.resolution / 2f) / demolab_inputs.resolution.y, 0f, 0f)".into()
            }
            (Storage::In, _) if SHARES.contains(&name) => {
                "vec4f(demolab_at / demolab_inputs.resolution, 0f, 1f)".into()
            }
            (Storage::Uniform, "PASSINDEX") => "vec4f(demolab_inputs.pass_index)".into(),
            (Storage::Uniform, "iChannelResolution") if matches!(index, "0" | "1" | "2" | "3") => {
                format!("demolab_inputs.channel_sizes[{index}]")
            }
            (Storage::Uniform, _) => uniform_value(Uniform::named(stem)?),
            _ => return None,
        };
        Some(format!("{value} + demolab_zero"))
    }

    /// Returns the module's number, and the samplers that it uses. A buffer's alpha always counts.
    fn translate(
        &mut self,
        pieces: &[Piece],
        entries: &[&str],
        is_buffer: bool,
    ) -> Result<(usize, Vec<String>), CodeError> {
        let (code, beyond) = (self.code, self.code.len() + 1);
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Own(range) => Part { text: &code[range.clone()], start: range.start },
            Piece::Given(text) => Part { text, start: beyond },
        });
        let parts: Vec<_> = [Part { text: BUILT_IN, start: beyond }].into_iter().chain(parts).collect();
        let last = pieces
            .iter()
            .rev()
            .find_map(|piece| if let Piece::Own(range) = piece { Some(range.start) } else { None })
            .unwrap_or(0);
        let own = move |span: Option<Range<usize>>| span.filter(|span| span.end < beyond).unwrap_or(last..last);
        let shader = glsl::translate(&parts, entries, &|name, storage| self.provide(name, storage));
        let mut shader = shader.map_err(|error| CodeError::at(code, own(Some(error.span)), error.message))?;
        if shader.samplers.len() > MOST_SAMPLERS {
            return Err(CodeError::at(code, own(None), "a pass can read at most 14 textures"));
        }
        let alpha = if self.is_opaque && !is_buffer { "1f" } else { "color.a" };
        let discard = if shader.discards { "if (glsl_is_discarded) { color = vec4f(); }" } else { "" };
        let result = format!(
            "fn demolab_result() -> vec4f {{ var color = glsl_main(); {discard} return demolab_finish(vec4f(color.rgb, {alpha})); }}"
        );
        // A pass with no loops of its own must pass on the news from one that has.
        let has_loops = Language::Fragment.tokens(code).any(|token| matches!(token.text, "for" | "while"))
            || shader.wgsl.contains("loop {");
        let text = framed(&format!("{}{result}", shader.wgsl), has_loops);
        let failure = |span: Option<naga::Span>, cause: String| {
            let span = span.and_then(|span| shader.origin(span.to_range()?.start));
            CodeError::at(code, own(span), format!("demolab cannot translate this: {}", without_handles(&cause)))
        };
        let module = naga::front::wgsl::parse_str(&text)
            .map_err(|error| failure(error.labels().next().map(|(span, _)| span), error.message().into()))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        let info = info.map_err(|error| failure(error.spans().last().map(|&(span, _)| span), error.to_string()))?;
        let samplers = std::mem::take(&mut shader.samplers);
        self.modules.push(Module { module, info, origins: Box::new(move |span| Some(own(shader.origin(span.start)))) });
        Ok((self.modules.len() - 1, samplers))
    }

    /// A whole fragment shader.
    fn fragment(&mut self, range: Range<usize>) -> Result<(Vec<Pass>, Vec<Target>), CodeError> {
        let version =
            self.code.split_once("#version").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u16>().ok());
        let given = Piece::Given(format!("#define __VERSION__ {}", version.unwrap_or(120)));
        let (module, samplers) = self.translate(&[given, Piece::Own(range)], &["main"], false)?;
        let inputs = samplers.iter().map(|name| Channel::from(Feed::for_sampler(name))).collect();
        let pass = Pass { module: Some(module), target: 0, inputs, channels: [Feed::Nothing; 4] };
        Ok((vec![pass], vec![Target { persists: true, ..Target::default() }]))
    }
}

pub fn plan(code: &str, language: Language, sliders: Vec<Slider>) -> Result<(Plan, Vec<Module>), CodeError> {
    let sections = sections(code);
    let is_allowed = |pass| match pass {
        Named::Image => true,
        Named::Vertex => language == Language::Isf,
        Named::Common | Named::Buffer(_) => language == Language::Shadertoy,
    };
    if let Some(stray) = sections.iter().find(|section| !section.pass.is_some_and(is_allowed)) {
        let problem =
            "beside a `mainImage` the passes are Common, A, B, C and D, and in ISF there is Vertex, each once";
        return Err(CodeError::at(code, code.ceil_char_boundary(stray.heading.start + 1)..stray.heading.end, problem));
    }
    let mut builder = Builder { code, sliders: &sliders, is_opaque: language != Language::Isf, modules: Vec::new() };
    let (passes, targets) = match language {
        Language::Shadertoy => builder.shadertoy(&sections),
        Language::Isf => builder.isf(&sections),
        _ => builder.fragment(sections[0].range.clone()),
    }?;
    let modules = builder.modules;
    Ok((Plan { passes, targets, sliders, makes_field: false, is_upside_down: true }, modules))
}
