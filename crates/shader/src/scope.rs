//! The names that code has without declaring them, for its editor and its errors.

use scene::code::Language;

/// A name as it is written, with any parameters, and a line on it.
#[derive(Clone, Copy)]
pub struct Name {
    pub signature: &'static str,
    pub meaning: &'static str,
}

impl Name {
    pub fn word(self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

const WGSL: &str = "time: seconds since the start
phase: from 0 to 1, over a loop or the piece
resolution: the canvas in pixels, as a vec2f
pointer: x and y like p, and z is 1 while pressed
source(p): the effect underneath, tiled, in 0..1
previous(p): this code's result one tick ago
below(p): the colour of the layers beneath
image(p): the colour of the layer's picture
palette(t): the palette's colour, for t in 0..1
noise(p): smooth noise in 0..1, one cell to a unit
random(p): a different number in 0..1 for every p
level: how loud the music is, in 0..1
bass: its low notes
mid: its middle
treble: its high notes
beat: 1 on each beat, and then falling
spectrum(x): its sound, from low at 0 to high at 1";

const SHADERTOY: &str = "iResolution: the canvas in pixels, as a vec3
iTime: seconds since the start
iTimeDelta: a sixtieth
iFrame: the ticks so far
iMouse: the last drag in pixels, and z is above 0 during it
iDate: always the same morning
iChannel0: a texture, chosen above the code
iChannel1: another
iChannel2: another
iChannel3: another
iChannelResolution: their sizes";

const ISF: &str = "RENDERSIZE: the pass's size in pixels
TIME: seconds since the start
TIMEDELTA: a sixtieth
FRAMEINDEX: the ticks so far
PASSINDEX: which pass this is
isf_FragNormCoord: this pixel's place, in 0..1
IMG_THIS_PIXEL(image): its colour here
IMG_NORM_PIXEL(image, at): its colour at a place in 0..1
IMG_PIXEL(image, at): its colour at a place in pixels
IMG_SIZE(image): its size in pixels";

/// For a whole fragment shader to declare as uniforms.
const FRAGMENT: &str = "v2Resolution: the canvas in pixels; also u_resolution
fGlobalTime: seconds since the start; also u_time
u_mouse: the pointer in pixels
texFFT: the sound's spectrum
texFFTIntegrated: the same, added up over time
texPreviousFrame: the picture one tick ago; also backbuffer
u_tex0: the layer's picture";

const BOTH: &str = "abs(x): x without its sign
acos(x): the angle with this cosine
asin(x): the angle with this sine
ceil(x): rounded up
clamp(x, low, high): x, kept between the two
cos(angle): the cosine
cross(a, b): at right angles to both
distance(a, b): between two points
dot(a, b): the sum of their products
exp(x): e to this power
exp2(x): 2 to this power
floor(x): rounded down
fract(x): x - floor(x)
fwidth(x): how much it changes from pixel to pixel
length(v): of a vector
log(x): the natural logarithm
log2(x): the logarithm to base 2
max(a, b): the larger
min(a, b): the smaller
mix(a, b, t): a at 0, and b at 1
normalize(v): the same direction, 1 long
pow(x, y): x to the power of y
radians(degrees): the same angle
reflect(ray, normal): the ray after a bounce
refract(ray, normal, ratio): the ray after bending
round(x): the nearest whole number
sign(x): -1, 0 or 1
sin(angle): the sine
smoothstep(from, to, x): eases from 0 to 1 between the two
sqrt(x): the square root
step(edge, x): 0 below the edge, and else 1
tan(angle): the tangent
tanh(x): squeezes any number into -1..1
transpose(m): rows become columns";

const WGSL_ONLY: &str = "atan2(y, x): the angle of a point
inverseSqrt(x): 1 / sqrt(x)
saturate(x): kept in 0..1
select(no, yes, condition): one of the two
vec2f(x, y): a vector
vec3f(x, y, z): a vector
vec4f(x, y, z, w): a vector
mat2x2f(a, b, c, d): a matrix, by columns";

const GLSL_ONLY: &str = "atan(y, x): the angle of a point
inverse(m): the matrix that undoes it
inversesqrt(x): 1 / sqrt(x)
mod(x, y): x - y * floor(x / y)
texelFetch(channel, pixel, level): one pixel, by an ivec2
texture(channel, at): its colour at a place in 0..1
textureLod(channel, at, level): the same, from a smaller level
gl_FragCoord: this pixel's place, in pixels";

fn names(table: &'static str) -> impl Iterator<Item = Name> + Clone {
    table.lines().filter_map(|line| line.split_once(": ")).map(|(signature, meaning)| Name { signature, meaning })
}

/// What demolab gives code in a language.
pub fn scope(language: Language) -> impl Iterator<Item = Name> + Clone {
    names([WGSL, SHADERTOY, ISF, FRAGMENT][language as usize])
}

/// The usual ones of the language's own.
pub fn built_in_functions(language: Language) -> impl Iterator<Item = Name> + Clone {
    names(BOTH).chain(names(if language == Language::Wgsl { WGSL_ONLY } else { GLSL_ONLY }))
}
