// Draws one texture into another, for a smaller level of it or for the picture.

@group(1) @binding(0) var original: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;

fn demolab_result() -> vec4f {
    return demolab_finish(textureSampleLevel(original, smoothly, demolab_at / demolab_inputs.resolution, 0.0));
}
