//! Shadertoy: up to four buffers and the image, each after the common code.

use scene::code::{CHANNELS, Channel, CodeError, Feed, Language, Pass as Named, Section, Token};

use super::{Builder, Piece};
use crate::plan::{Pass, Target};

const DECLARATIONS: &str = "#define GL_ES 1
    #define GL_FRAGMENT_PRECISION_HIGH 1
    #define __VERSION__ 300
    #define HW_PERFORMANCE 1
    uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse, iDate; uniform int iFrame, iGlobalFrame;
    uniform float iTime, iGlobalTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
    void st_assert(bool condition) {} void st_assert(bool condition, int kind) {}
    void mainImage(out vec4 color, in vec2 place);";
const ENTRY: &str = "void demolab_image() { mainImage(gl_FragColor, gl_FragCoord.xy); }";

impl Builder<'_> {
    pub(super) fn shadertoy(&mut self, sections: &[Section]) -> Result<(Vec<Pass>, Vec<Target>), CodeError> {
        let find = |pass| sections.iter().find(|section| section.pass == Some(pass));
        let buffers: Vec<_> = (0..4).filter_map(|number| find(Named::Buffer(number))).collect();
        let common = find(Named::Common).map_or(0..0, |section| section.range.clone());
        let mut passes = Vec::new();
        for (target, section) in buffers.iter().copied().chain([&sections[0]]).enumerate() {
            let channels = section.channels(self.code)?.map(|set| match set {
                Some(channel @ Channel { feed: Feed::Buffer(number), .. }) => {
                    let source = buffers.iter().position(|buffer| buffer.pass == Some(Named::Buffer(number)));
                    Channel { feed: source.map_or(Feed::Nothing, Feed::Buffer), ..channel }
                }
                set => set.unwrap_or(Feed::Noise.into()),
            });
            let mut given = DECLARATIONS.to_owned();
            for (name, channel) in CHANNELS.iter().zip(channels) {
                let shape =
                    [(Feed::Sky, "Cube"), (Feed::Volume, "3D")].into_iter().find(|&(feed, _)| feed == channel.feed);
                given += &format!("uniform sampler{} {name};", shape.map_or("2D", |(_, shape)| shape));
            }
            // The shortest shaders make `mainImage` a macro. Others define one that renames it.
            let words: Vec<_> = Language::Shadertoy
                .tokens(&self.code[section.range.clone()])
                .filter(Token::is_code)
                .map(|token| token.text)
                .collect();
            let is_macro = words.windows(3).any(|three| three == ["define", "mainImage", "("])
                && !words.windows(2).any(|two| two == ["void", "mainImage"]);
            let mut pieces = vec![Piece::Given(given), Piece::Own(common.clone()), Piece::Own(section.range.clone())];
            pieces.insert(if is_macro { 3 } else { 1 }, Piece::Given(ENTRY.into()));
            let (module, samplers) = self.translate(&pieces, &["main", "demolab_image"], target < buffers.len())?;
            let input = |name: &String| {
                CHANNELS
                    .iter()
                    .position(|known| known == name)
                    .map_or(Feed::for_sampler(name).into(), |at| channels[at])
            };
            let (inputs, channels) = (samplers.iter().map(input).collect(), channels.map(|channel| channel.feed));
            passes.push(Pass { module: Some(module), target, inputs, channels });
        }
        let target = |number| Target { is_float: number < buffers.len(), persists: true, size: Default::default() };
        Ok((passes, (0..=buffers.len()).map(target).collect()))
    }
}
