// Rounds three results to indices in one RGBA texel, the one format that every back end can read back.
// Alpha says whether any of them ran out of fuel.

@group(0) @binding(0) var results: texture_2d<u32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn pack(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2u(position.xy);
    let x = min(3u * at.x + vec3u(0u, 1u, 2u), vec3u(textureDimensions(results).x - 1u));
    let bits = vec3u(
        textureLoad(results, vec2u(x.x, at.y), 0).x,
        textureLoad(results, vec2u(x.y, at.y), 0).x,
        textureLoad(results, vec2u(x.z, at.y), 0).x,
    );
    let indices = floor(bitcast<vec3f>(bits & vec3u(0x7fffffffu)) * 255.0 + 0.5);
    return vec4f(indices / 255.0, f32((bits.x | bits.y | bits.z) >> 31u));
}
