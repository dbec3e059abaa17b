use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::{CHUNK, Cpu, MARGIN, Plane, load};
use crate::Size;

const TILE_ROWS: usize = 16;

/// Which parts of a plane have anything in them, so that the rest can be passed over.
#[derive(Clone)]
pub struct Occupancy {
    /// For each row of tiles, a bit for each chunk.
    tiles: Vec<u128>,
    height: usize,
}

impl Occupancy {
    pub fn new(size: Size) -> Self {
        Self { tiles: vec![0; size.height().div_ceil(TILE_ROWS)], height: size.height() }
    }

    pub fn survey(&mut self, plane: &Plane, cpu: Cpu) {
        dispatch!(cpu.0, simd => survey(simd, self, plane));
    }

    /// A bit for each chunk of row `y` that may have something within so many rows and columns.
    #[inline(always)]
    pub fn near(&self, y: usize, rows: usize, columns: usize) -> u128 {
        let tiles = y.saturating_sub(rows) / TILE_ROWS..=((y + rows) / TILE_ROWS).min(self.tiles.len() - 1);
        let own = self.tiles[tiles].iter().fold(0, |any, tiles| any | tiles);
        (0..=columns / CHUNK).fold(own, |any, _| any | any << 1 | any >> 1)
    }
}

#[simd]
fn survey<S: Simd>(simd: S, occupancy: &mut Occupancy, plane: &Plane) {
    let chunks = plane.width().div_ceil(CHUNK);
    for (top, tiles) in (0..).step_by(TILE_ROWS).zip(&mut occupancy.tiles) {
        *tiles = 0;
        for chunk in 0..chunks {
            for y in top..(top + TILE_ROWS).min(occupancy.height) {
                let (cells, mut any) = (&plane.row(y)[MARGIN + chunk * CHUNK..][..CHUNK], S::i16s::splat(simd, 0));
                for at in (0..CHUNK).step_by(S::i16s::LEN) {
                    any |= load(simd, cells, at);
                }
                if !any.simd_eq(0).all_true() {
                    *tiles |= 1 << chunk;
                    break;
                }
            }
        }
    }
}
