// Follows the user's code. That may redefine built-in functions, so as few as possible are used here.

struct demolab_Inputs {
    resolution: vec2f,
    seed: u32,
    fuel: i32,
    pointer: vec3f,
    time: f32,
    // The level, bass, mid and treble, and the beat.
    levels: array<vec4f, 2>,
    spectrum: array<vec4f, 16>,
    sliders: array<vec4f, 16>,
}

@group(0) @binding(0) var<uniform> demolab_inputs: demolab_Inputs;
@group(0) @binding(1) var demolab_source_texture: texture_2d<f32>;
@group(0) @binding(2) var demolab_previous_texture: texture_2d<u32>;
// A coarse picture that is drawn first. While it is being drawn, this is a blank one.
@group(0) @binding(3) var demolab_probe_texture: texture_2d<u32>;

// Every turn of every loop takes one. Below 0, loops end at once.
var<private> demolab_fuel: i32;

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

fn demolab_previous(p: vec2f) -> f32 {
    let size = vec2f(textureDimensions(demolab_previous_texture));
    let at = demolab_to_texels(p, size);
    let c = demolab_inside(floor(at).xyxy + vec4f(0.0, 0.0, 1.0, 1.0), size);
    // Without the top bit, which marks a pixel that ran out of fuel.
    return demolab_blend(bitcast<vec4f>(vec4u(
        textureLoad(demolab_previous_texture, c.xy, 0).x, textureLoad(demolab_previous_texture, c.zy, 0).x,
        textureLoad(demolab_previous_texture, c.xw, 0).x, textureLoad(demolab_previous_texture, c.zw, 0).x,
    ) & vec4u(0x7fffffffu)), at - floor(at));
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
    let bits = select(bitcast<vec2u>(p), vec2u(0u), p == vec2f(0.0));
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

struct demolab_Corner {
    @builtin(position) position: vec4f,
    // From the top left of the target, in 0..1.
    @location(0) share: vec2f,
}

@vertex
fn demolab_cover(@builtin(vertex_index) corner: u32) -> demolab_Corner {
    let share = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return demolab_Corner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share);
}

// Where the probe or the last tick ran out of fuel, this pixel gets none. So a frame of endless loops
// costs only what the probe's few pixels do, and the news lasts until a frame is read back.
fn demolab_has_run_out(at: vec2f) -> bool {
    let share = at / demolab_inputs.resolution;
    let probed = textureLoad(demolab_probe_texture, vec2u(share * vec2f(textureDimensions(demolab_probe_texture))), 0);
    let before = textureLoad(demolab_previous_texture, vec2u(share * vec2f(textureDimensions(demolab_previous_texture))), 0);
    return (probed.x | before.x) >= 0x80000000u;
}

@fragment
fn demolab_main(@location(0) share: vec2f) -> @location(0) u32 {
    let canvas = demolab_inputs.resolution;
    let at = floor(share * canvas) + 0.5;
    demolab_start(at);
    let centred = (at - canvas * 0.5) / canvas.y;
    let result: f32 = pixel(vec2f(centred.x, -centred.y));
    // Clamped by its bits, because drivers may assume that there is no NaN.
    let bits = bitcast<u32>(result);
    let clamped = select(select(bits, 0x3f800000u, bits > 0x3f800000u), 0u, bits > 0x7f800000u);
    return clamped | select(0u, 0x80000000u, demolab_fuel < 0);
}
