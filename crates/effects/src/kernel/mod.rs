//! The vector and thread plumbing beneath the effects and the compositor.
//!
//! Everything here works lane by lane, in integers or in plain float operations that round alike
//! everywhere. That is why vector width and thread count never change a result.

mod cpu;
mod gather;
mod lanes;
mod occupancy;
mod paint;
mod plane;
mod resample;
mod spare;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub use cpu::{BAND_ROWS, Cpu, both, each_band};
pub(crate) use gather::Gather;
pub(crate) use lanes::{
    Between, Subpixel, half_turns, larger, load, nearest_turn, ramp, slots, smaller, smoothstep, vectors, within,
};
pub use lanes::{lerp, mul_high, round_wrapping, sin_turns};
pub(crate) use occupancy::Occupancy;
pub use paint::Painter;
pub(crate) use plane::{CHUNK, FULL, MARGIN, Plane, ScratchRow, packed, put_chunk};
pub use resample::Fit;
pub(crate) use spare::Spare;

/// Random numbers that depend only on `key`, so any row or tick can be made without those before it.
pub fn rng<const N: usize>(key: [u64; N]) -> Xoshiro256PlusPlus {
    let fold = |seed: u64, part: u64| (seed.rotate_left(29) ^ part).wrapping_mul(0xd6e8_feb8_6659_fd93);
    Xoshiro256PlusPlus::seed_from_u64(key.into_iter().fold(0, fold))
}
