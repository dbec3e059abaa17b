//! The vector and thread plumbing beneath the effects.
//!
//! Everything here works lane by lane, in integers or in plain float operations that round alike
//! everywhere. That is why vector width and thread count never change a result.

mod cpu;
mod lanes;
mod paint;
mod plane;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub use cpu::Cpu;
pub(crate) use cpu::{BAND_ROWS, both, each_band};
pub(crate) use lanes::{
    Between, Gather, Subpixel, lerp, load, mul_high, ramp, round_wrapping, sin_turns, slots, vectors,
};
pub use paint::Painter;
pub(crate) use plane::{FULL, MARGIN, Plane, ScratchRow};

/// Random numbers that depend only on `key`, so any row or tick can be made without those before it.
pub(crate) fn rng<const N: usize>(key: [u64; N]) -> Xoshiro256PlusPlus {
    let fold = |seed: u64, part: u64| (seed.rotate_left(29) ^ part).wrapping_mul(0xd6e8_feb8_6659_fd93);
    Xoshiro256PlusPlus::seed_from_u64(key.into_iter().fold(0, fold))
}
