//! The Interactive Shader Format: one program for all the passes that its header lists.

use std::fmt::Write;

use scene::code::isf::Header;
use scene::code::{Channel, CodeError, Feed, Filtering, Section};

use super::{Builder, Piece};
use crate::plan::{Pass, Target};

const DECLARATIONS: &str = "#define __VERSION__ 120
    #define IMG_SIZE(image) vec2(textureSize(image, 0))
    #define IMG_NORM_PIXEL(image, at) texture(image, at)
    #define IMG_PIXEL(image, at) texture(image, (at) / IMG_SIZE(image))
    #define IMG_THIS_PIXEL(image) texture(image, isf_FragNormCoord)
    #define IMG_THIS_NORM_PIXEL(image) texture(image, isf_FragNormCoord)
    uniform int PASSINDEX, FRAMEINDEX; uniform vec2 RENDERSIZE; uniform float TIME, TIMEDELTA; uniform vec4 DATE;
    in vec2 isf_FragNormCoord, vv_FragNormCoord;
    vec4 gl_Position = vec4(2.0 * isf_FragNormCoord - 1.0, 0.0, 1.0);
    void isf_vertShaderInit() {} void vv_vertShaderInit() {}
";
/// The vertex shader runs for each pixel, before the fragment shader.
const BEFORE_VERTEX: &str = "#define main demolab_vertex";
const AFTER_VERTEX: &str = "#undef main\nvoid main(); void demolab_both() { demolab_vertex(); main(); }";

impl Builder<'_> {
    pub(super) fn isf(&mut self, sections: &[Section]) -> Result<(Vec<Pass>, Vec<Target>), CodeError> {
        let header = Header::read(self.code)?;
        let (mut names, mut targets) = (Vec::new(), Vec::new());
        for pass in &header.passes {
            if let Some(name) = pass.target.as_deref().filter(|name| !names.contains(name)) {
                let is_known = |name: &str| {
                    ["WIDTH", "HEIGHT"].contains(&name) || self.sliders.iter().any(|slider| slider.variable() == name)
                };
                if pass
                    .size
                    .iter()
                    .flatten()
                    .any(|formula| formula.value(|name| is_known(name).then_some(1.0)).is_none())
                {
                    return Err(CodeError::at(
                        self.code,
                        0..0,
                        format!("the size of the pass \"{name}\" is not a formula that demolab can read"),
                    ));
                }
                names.push(name);
                targets.push(Target { is_float: pass.is_float, persists: pass.persists, size: pass.size.clone() });
            }
        }
        let images: Vec<_> = names.iter().copied().zip((0..).map(Feed::Buffer)).chain(header.images()).collect();
        let mut given = DECLARATIONS.to_owned();
        header.uniforms().for_each(|(ty, name)| _ = writeln!(given, "uniform {ty} {name};"));
        for (name, _) in &images {
            _ = writeln!(given, "uniform sampler2D {name};\n#define _{name}_flip false");
            _ = writeln!(
                given,
                "#define _{name}_imgSize IMG_SIZE({name})\n#define _{name}_imgRect vec4(0, 0, IMG_SIZE({name}))"
            );
        }
        let mut pieces = vec![Piece::Given(given)];
        if let Some(vertex) = sections.get(1) {
            pieces.extend([
                Piece::Given(BEFORE_VERTEX.into()),
                Piece::Own(vertex.range.clone()),
                Piece::Given(AFTER_VERTEX.into()),
            ]);
        }
        pieces.push(Piece::Own(sections[0].range.clone()));
        let (module, samplers) = self.translate(&pieces, &["demolab_both", "main"], false)?;

        let clamped = |feed| Channel { feed, filtering: Filtering::Linear, repeats: false };
        let feed = |name: &String| {
            images.iter().find(|(known, _)| known == name).map_or(Feed::for_sampler(name), |&(_, feed)| feed)
        };
        let inputs: Vec<_> = samplers.iter().map(|name| clamped(feed(name))).collect();
        let (picture, channels) = (targets.len(), [Feed::Nothing; 4]);
        let target = |name: Option<&str>| names.iter().position(|known| Some(*known) == name).unwrap_or(picture);
        let pass = |pass: &scene::code::isf::Pass| Pass {
            module: Some(module),
            target: target(pass.target.as_deref()),
            inputs: inputs.clone(),
            channels,
        };
        let mut passes: Vec<_> = header.passes.iter().map(pass).collect();
        let last = passes[passes.len() - 1].target;
        passes.extend((last != picture).then(|| Pass {
            module: None,
            target: picture,
            inputs: vec![clamped(Feed::Buffer(last))],
            channels,
        }));
        targets.push(Target::default());
        Ok((passes, targets))
    }
}
