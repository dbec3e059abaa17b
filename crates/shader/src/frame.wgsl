// What every pass has around its own `demolab_result`. Users may redefine built-in functions, so few are used here.

struct demolab_Inputs {
    resolution: vec2f,
    seed: u32,
    fuel: i32,
    pointer: vec3f,
    time: f32,
    drag: vec4f,
    // What a pixel is if it has run out of fuel, in this target and in the witness.
    mark: vec4f,
    witness_mark: vec4f,
    frame: f32,
    phase: f32,
    pass_index: f32,
    is_picture: f32,
    // The pointer in pixels, and the canvas's size.
    canvas: vec4f,
    // The level, bass, mid and treble, and the beat.
    levels: array<vec4f, 2>,
    channel_sizes: array<vec4f, 4>,
    spectrum: array<vec4f, 16>,
    sliders: array<vec4f, 32>,
}

@group(0) @binding(0) var<uniform> demolab_inputs: demolab_Inputs;
// What was drawn just before this pass.
@group(0) @binding(1) var demolab_witness: texture_2d<f32>;
// A coarse picture of this pass that is drawn first. While it is being drawn, this is a blank one.
@group(0) @binding(2) var demolab_probe: texture_2d<f32>;

// Every turn of every loop takes one. Below 0, loops end at once.
var<private> demolab_fuel: i32;
// The middle of this pixel, in pixels.
var<private> demolab_at: vec2f;
// Mesa's lavapipe rebuilds a shader on every frame, and leaks it, if a branch depends on uniforms alone. Adding a
// zero that it cannot foresee makes them look different for each pixel.
var<private> demolab_zero: f32;

struct demolab_Corner {
    @builtin(position) position: vec4f,
    // From the first row and column of the target, in 0..1.
    @location(0) share: vec2f,
}

@vertex
fn demolab_cover(@builtin(vertex_index) corner: u32) -> demolab_Corner {
    let share = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return demolab_Corner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share);
}

fn demolab_equal(a: vec4f, b: vec4f) -> bool {
    let same = a == b;
    return same.x & same.y & same.z & same.w;
}

// Where the probe or the pass before ran out of fuel, this pixel gets none. So a frame of endless loops costs only
// what the probe's few pixels do, and the news lasts until a frame is read back.
fn demolab_has_run_out() -> bool {
    let share = demolab_at / demolab_inputs.resolution;
    let probed = textureLoad(demolab_probe, vec2u(share * vec2f(textureDimensions(demolab_probe))), 0);
    let before = textureLoad(demolab_witness, vec2u(share * vec2f(textureDimensions(demolab_witness))), 0);
    return demolab_equal(probed, demolab_inputs.mark) | demolab_equal(before, demolab_inputs.witness_mark);
}

// To 0..1 by the bits, because drivers may assume that there is no NaN.
fn demolab_clamped(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    // WebGL 2 cannot select whole numbers by a vector.
    let at_most_one = bits + (vec4u(0x3f800000u) - bits) * vec4u(bits > vec4u(0x3f800000u));
    return at_most_one * vec4u(bits <= vec4u(0x7f800000u));
}

// The picture is premultiplied, and so never has the mark's colour by chance. Other bytes are moved off it.
fn demolab_finish(color: vec4f) -> vec4f {
    let kept = bitcast<vec4f>(demolab_clamped(color));
    let near_mark = demolab_equal(floor(kept * 255.0 + 0.6 * demolab_inputs.mark), 255.0 * demolab_inputs.mark);
    let stored = select(color, vec4f(1.0, 0.004, 1.0, 0.0), near_mark);
    return select(stored, vec4f(kept.rgb * kept.a, kept.a), demolab_inputs.is_picture + demolab_zero > 0.0);
}

@fragment
fn demolab_main(@location(0) share: vec2f) -> @location(0) vec4f {
    demolab_at = floor(share * demolab_inputs.resolution) + 0.5;
    demolab_zero = f32(share.x < -1.0);
    demolab_refuel();
    let result = demolab_result();
    return select(result, demolab_inputs.mark, demolab_fuel < 0);
}
