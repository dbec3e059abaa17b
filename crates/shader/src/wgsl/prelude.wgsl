// What WGSL code can call. It may redefine built-in functions, so as few as possible are used here.

@group(1) @binding(0) var demolab_source_texture: texture_2d<f32>;
@group(1) @binding(2) var demolab_previous_texture: texture_2d<f32>;
@group(1) @binding(4) var demolab_below_texture: texture_2d<f32>;
@group(1) @binding(5) var demolab_below_sampler: sampler;
@group(1) @binding(6) var demolab_image_texture: texture_2d<f32>;
@group(1) @binding(7) var demolab_image_sampler: sampler;
@group(1) @binding(8) var demolab_palette_texture: texture_2d<f32>;
@group(1) @binding(9) var demolab_palette_sampler: sampler;

// `corners` are top left, top right, bottom left and bottom right.
fn demolab_blend(corners: vec4f, way: vec2f) -> f32 {
    let sides = corners.xy + (corners.zw - corners.xy) * way.y;
    return sides.x + (sides.y - sides.x) * way.x;
}

fn demolab_to_texels(p: vec2f, size: vec2f) -> vec2f {
    let canvas = demolab_inputs.resolution;
    return (vec2f(p.x, -p.y) * canvas.y + canvas * 0.5) * (size / canvas) - 0.5;
}

// Cells as left, top, right and bottom, kept within a texture. NaN becomes 0.
fn demolab_inside(cells: vec4f, size: vec2f) -> vec4i {
    let last = size.xyxy - 1.0;
    return vec4i(select(vec4f(0.0), select(last, cells, cells < last), cells > vec4f(0.0)));
}

fn demolab_source(p: vec2f) -> f32 {
    let size = vec2f(textureDimensions(demolab_source_texture));
    let at = demolab_to_texels(p, size);
    let cells = floor(at).xyxy + vec4f(0.0, 0.0, 1.0, 1.0);
    let c = demolab_inside(cells - floor((cells + 0.5) / size.xyxy) * size.xyxy, size);
    return demolab_blend(vec4f(
        textureLoad(demolab_source_texture, c.xy, 0).x, textureLoad(demolab_source_texture, c.zy, 0).x,
        textureLoad(demolab_source_texture, c.xw, 0).x, textureLoad(demolab_source_texture, c.zw, 0).x,
    ), at - floor(at));
}

// A place on the palette is kept as the four bytes of its float, which any device can draw and read back.
fn demolab_to_bytes(place: f32) -> vec4f {
    return vec4f((demolab_clamped(vec4f(place)) >> vec4u(24u, 16u, 8u, 0u)) & vec4u(255u)) / 255.0;
}

fn demolab_remembered(cell: vec2i) -> f32 {
    let bytes = vec4u(textureLoad(demolab_previous_texture, cell, 0) * 255.0 + 0.5) << vec4u(24u, 16u, 8u, 0u);
    return bitcast<f32>(bytes.x | bytes.y | bytes.z | bytes.w);
}

fn demolab_previous(p: vec2f) -> f32 {
    let size = vec2f(textureDimensions(demolab_previous_texture));
    let at = demolab_to_texels(p, size);
    let c = demolab_inside(floor(at).xyxy + vec4f(0.0, 0.0, 1.0, 1.0), size);
    let corners = vec4f(demolab_remembered(c.xy), demolab_remembered(c.zy), demolab_remembered(c.xw), demolab_remembered(c.zw));
    return demolab_blend(corners, at - floor(at));
}

fn demolab_to_shares(p: vec2f) -> vec2f {
    return demolab_to_texels(p, vec2f(1.0)) + 0.5;
}

fn demolab_previous_color(p: vec2f) -> vec4f {
    let color = textureSampleLevel(demolab_previous_texture, demolab_below_sampler, demolab_to_shares(p), 0.0);
    return vec4f(color.rgb / select(1.0, color.a, color.a > 0.0), color.a);
}

fn demolab_below(p: vec2f) -> vec4f {
    return textureSampleLevel(demolab_below_texture, demolab_below_sampler, demolab_to_shares(p), 0.0);
}

// All of it is in view, in the middle.
fn demolab_image(p: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(demolab_image_texture));
    let zooms = demolab_inputs.resolution / size;
    let at = vec2f(p.x, -p.y) * demolab_inputs.resolution.y / (size * select(zooms.x, zooms.y, zooms.y < zooms.x));
    let color = textureSample(demolab_image_texture, demolab_image_sampler, at + 0.5);
    return select(vec4f(0.0), color, (at.x * at.x <= 0.25) & (at.y * at.y <= 0.25));
}

fn demolab_palette(t: f32) -> vec4f {
    return textureSampleLevel(demolab_palette_texture, demolab_palette_sampler, vec2f((t * 255.0 + 0.5) / 256.0, 0.5), 0.0);
}

// The constants are those of Chris Wellons's lowbias32.
fn demolab_scramble(key: vec4u) -> vec4u {
    let a = (key ^ (key >> vec4u(16u))) * 0x7feb352du;
    let b = (a ^ (a >> vec4u(15u))) * 0x846ca68bu;
    return b ^ (b >> vec4u(16u));
}

fn demolab_hash(x: vec4u, y: vec4u) -> vec4f {
    let bits = demolab_scramble(x + demolab_scramble(y + demolab_inputs.seed * 0x9e3779b9u + 1u));
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

fn demolab_random(p: vec2f) -> f32 {
    // -0 equals 0, so it must hash alike.
    let bits = bitcast<vec2u>(p) * vec2u(p != vec2f(0.0));
    return demolab_hash(bits.xxxx, bits.yyyy).x;
}

fn demolab_noise(p: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(p)));
    let way = p - floor(p);
    let corners = demolab_hash(cell.x + vec4u(0u, 1u, 0u, 1u), cell.y + vec4u(0u, 0u, 1u, 1u));
    return demolab_blend(corners, way * way * (3.0 - 2.0 * way));
}

fn demolab_spectrum(x: f32) -> f32 {
    let at = select(0.0, select(63.0, x * 63.0, x < 1.0), x > 0.0);
    let bands = vec2u(vec2f(at, select(at, at + 1.0, at < 63.0)));
    let low = demolab_inputs.spectrum[bands.x >> 2u][bands.x & 3u];
    return low + (demolab_inputs.spectrum[bands.y >> 2u][bands.y & 3u] - low) * (at - floor(at));
}

fn demolab_place() -> vec2f {
    let centred = (demolab_at - demolab_inputs.resolution * 0.5) / demolab_inputs.resolution.y;
    return vec2f(centred.x, -centred.y);
}
