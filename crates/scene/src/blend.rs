//! How a layer joins what is beneath it. The formulas are those of the W3C's Compositing and Blending,
//! multiplied out for premultiplied sRGB values.

use std::borrow::Cow;

use effects::{Cpu, Param};
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use palette::Color;

use crate::image::{in_blocks, luma, straight};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Normal,
    /// Black is clear, and colours keep their hue.
    Light,
    Add,
    Screen,
    Multiply,
    Overlay,
    Darken,
    Lighten,
    Difference,
    /// What is beneath stays in proportion to the layer's alpha and brightness.
    Mask,
}

const NAMES: [&str; 10] =
    ["normal", "light", "add", "screen", "multiply", "overlay", "darken", "lighten", "difference", "mask"];

const fn mixing(name: &'static str, label: &'static str, help: &'static str, max: f64, default: f64) -> Param {
    let (name, label, help) = (Cow::Borrowed(name), Cow::Borrowed(label), Cow::Borrowed(help));
    Param { name, label, group: "Layer", min: 0.0, max, default, is_whole: false, choices: &[], unit: "", help }
}

const fn blend_param(default: Blend) -> Param {
    let mut param = mixing("blend", "Blend", "How the layer joins what is beneath it", 9.0, default as u8 as f64);
    (param.is_whole, param.choices) = (true, &NAMES);
    param
}

pub static OPACITY: Param = mixing("opacity", "Opacity", "How strongly the layer shows", 1.0, 1.0);
pub static BLEND: Param = blend_param(Blend::Normal);
pub(crate) static BLEND_AS_LIGHT: Param = blend_param(Blend::Light);

#[inline(always)]
fn scaled(level: u8, share: f32) -> u8 {
    (f32::from(level) * share + 0.5) as u8
}

impl Blend {
    /// In the order of [`BLEND`]'s choices.
    pub const ALL: [Self; 10] = {
        use Blend::*;
        [Normal, Light, Add, Screen, Multiply, Overlay, Darken, Lighten, Difference, Mask]
    };

    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// The pixel that [`Self::apply`] takes for a layer's premultiplied one. One of all zeros changes nothing.
    #[inline(always)]
    pub(crate) fn source(self, pixel @ [r, g, b, alpha]: [u8; 4], opacity: f32) -> [u8; 4] {
        let pixel = match self {
            Self::Light => [r, g, b, r.max(g).max(b)],
            // How much to take away.
            Self::Mask => [0, 0, 0, 255 - ((luma(pixel) + 128) >> 8) as u8],
            _ => [r, g, b, alpha],
        };
        pixel.map(|level| scaled(level, opacity))
    }

    /// How a layer's colour looks with nothing beneath it.
    pub(crate) fn alone(self, color: Color, opacity: f32) -> Color {
        match self {
            Self::Light => Color(straight(self.source(color.premultiplied(), opacity))),
            Self::Mask => color.with_alpha(0),
            _ => color.with_alpha(scaled(color.alpha(), opacity)),
        }
    }

    /// Lays `source`, which is padded to whole blocks, over `pixels`. It is quicker if they are known to be opaque.
    pub(crate) fn apply(self, cpu: Cpu, source: &[[u8; 4]], pixels: &mut [[u8; 4]], are_opaque: bool) {
        in_blocks(pixels, |first, bytes| {
            let source = source[first..].as_flattened();
            match are_opaque {
                true => dispatch!(cpu.0, simd => apply::<_, true>(simd, self, source, bytes)),
                false => dispatch!(cpu.0, simd => apply::<_, false>(simd, self, source, bytes)),
            }
        });
    }
}

#[simd]
fn apply<S: Simd, const OPAQUE: bool>(simd: S, blend: Blend, source: &[u8], pixels: &mut [u8]) {
    // Each arm is compiled for its one blend.
    match blend {
        Blend::Normal | Blend::Light => apply_one::<S, OPAQUE>(simd, Blend::Normal, source, pixels),
        Blend::Add => apply_one::<S, OPAQUE>(simd, Blend::Add, source, pixels),
        Blend::Screen => apply_one::<S, OPAQUE>(simd, Blend::Screen, source, pixels),
        Blend::Multiply => apply_one::<S, OPAQUE>(simd, Blend::Multiply, source, pixels),
        Blend::Overlay => apply_one::<S, OPAQUE>(simd, Blend::Overlay, source, pixels),
        Blend::Darken => apply_one::<S, OPAQUE>(simd, Blend::Darken, source, pixels),
        Blend::Lighten => apply_one::<S, OPAQUE>(simd, Blend::Lighten, source, pixels),
        Blend::Difference => apply_one::<S, OPAQUE>(simd, Blend::Difference, source, pixels),
        Blend::Mask => apply_one::<S, OPAQUE>(simd, Blend::Mask, source, pixels),
    }
}

#[inline(always)]
fn apply_one<S: Simd, const OPAQUE: bool>(simd: S, blend: Blend, source: &[u8], pixels: &mut [u8]) {
    for (source, slot) in source.chunks_exact(S::u8s::LEN).zip(pixels.chunks_exact_mut(S::u8s::LEN)) {
        blended::<S, OPAQUE>(blend, S::u8s::from_slice(simd, source), S::u8s::from_slice(simd, slot)).store_slice(slot);
    }
}

/// The source `s` over the backdrop `b`.
#[inline(always)]
fn blended<S: Simd, const OPAQUE: bool>(blend: Blend, s: S::u8s, b: S::u8s) -> S::u8s {
    let (sa, ba) = (spread::<S, 3, 3>(s), if OPAQUE { S::u8s::splat(s.token(), 255) } else { spread::<S, 3, 3>(b) });
    // The source's colour and alpha, and the backdrop's colour, within the area that both cover.
    let [s_both, both] = if OPAQUE { [s, sa] } else { [times::<S>(s, ba), times::<S>(sa, ba)] };
    let b_both = times::<S>(b, sa);
    let inside = match blend {
        Blend::Normal | Blend::Light => return s.saturating_add(b - b_both),
        Blend::Mask => return b - b_both,
        Blend::Screen => return s + times::<S>(b, !s),
        Blend::Multiply if OPAQUE => return times::<S>(b, !sa + s),
        Blend::Multiply => times::<S>(s, b),
        Blend::Darken => s_both.min(b_both),
        Blend::Lighten => s_both.max(b_both),
        Blend::Add => s_both.saturating_add(b_both).min(both),
        Blend::Difference => {
            let alpha_only = S::u32s::splat(s.token(), 0xff00_0000).bitcast::<S::u8s>();
            s_both.max(b_both) - (s_both.min(b_both) & !alpha_only)
        }
        Blend::Overlay => {
            let (is_dark, nearer) = (b.simd_le(ba - b), b.min(ba - b));
            let product = times::<S>(nearer + nearer, is_dark.select(s, sa - s));
            is_dark.select(product, both.saturating_sub(product))
        }
    };
    let result = (s - s_both).saturating_add(b - b_both).saturating_add(inside);
    // Rounding must not leave a colour brighter than its alpha.
    if OPAQUE { result } else { result.min(spread::<S, 3, 3>(result)) }
}

/// Each byte takes that of its group of `GROUP` + 1 which has the place `PLACE`.
#[inline(always)]
fn spread<S: Simd, const GROUP: u8, const PLACE: u8>(bytes: S::u8s) -> S::u8s {
    bytes.swizzle_dyn_within_blocks(S::u8s::from_fn(bytes.token(), |lane| (lane % 16) as u8 & !GROUP | PLACE))
}

/// `a · b / 255` in every byte, rounded. A byte twice over is 257 times itself, and 257 / 65536 is nearly 1 / 255.
#[inline(always)]
fn times<S: Simd>(a: S::u8s, b: S::u8s) -> S::u8s {
    let a: S::u16s = a.bitcast();
    let even = mul_high::<S>(a << 8, spread::<S, 1, 0>(b).bitcast()) + 128;
    let odd = mul_high::<S>(a & 0xff00, spread::<S, 1, 1>(b).bitcast()) + 128;
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

#[inline(always)]
fn mul_high<S: Simd>(a: S::u16s, b: S::u16s) -> S::u16s {
    let (low, high) = a.widening_mul(b);
    low.bitcast::<S::u16s>().unzip_high(high.bitcast::<S::u16s>())
}
