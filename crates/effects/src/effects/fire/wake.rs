//! A stencil, swept up by one tick's rise. Merely stamped once a tick, it would leave ribs that far apart.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use crate::kernel::{Between, Gather, MARGIN, Plane, Subpixel, lerp, load, mul_high, ramp, slots};
use crate::stencil::Stencil;
use crate::{Cpu, Size};

#[derive(Default)]
pub struct Wake {
    /// The stencil's revision, and the most rows that a tick rises.
    made_for: Option<(u64, usize)>,
    /// How much of the stencil each cell has just risen out of.
    cover: Plane,
    /// How many rows ago that was.
    age: Plane,
    pub rows: Range<usize>,
}

/// What a row's heat meets in a whole tick.
pub struct Weather<'a> {
    /// The rows that it rises.
    pub rise: usize,
    pub offsets: &'a [i16],
    pub subpixel: Subpixel,
    pub cooling: Between<'a>,
    pub decay: i16,
    pub fuel: Between<'a>,
    /// In 8192ths.
    pub fuel_gain: i16,
}

impl Wake {
    pub fn follow(&mut self, stencil: &Stencil, size: Size, rise: usize, cpu: Cpu) {
        if self.made_for.replace((stencil.revision(), rise)) == Some((stencil.revision(), rise)) {
            return;
        }
        for y in std::mem::take(&mut self.rows) {
            self.cover.cells_mut(y).fill(0);
            self.age.cells_mut(y).fill(0);
        }
        let Some((top, ..)) = stencil.rows().next() else { return };
        if self.cover.width() == 0 {
            (self.cover, self.age) = (Plane::of_size(size), Plane::of_size(size));
        }
        self.rows = top.saturating_sub(rise)..top + stencil.rows().count();
        dispatch!(cpu.0, _simd => {
            for (y, columns, coverage) in stencil.rows() {
                self.cover.cells_mut(y)[columns].iter_mut().zip(coverage).for_each(|(cell, &level)| *cell = i16::from(level) << 6);
            }
            for y in self.rows.clone().rev().skip(1) {
                let ((cover, cover_below), (age, age_below)) = (self.cover.with_next(y), self.age.with_next(y));
                for ((cover, &carried), (age, &older)) in cover.iter_mut().zip(cover_below).zip(age.iter_mut().zip(age_below)) {
                    let is_carried = carried > *cover && older < rise as i16;
                    (*cover, *age) = if is_carried { (carried, older.wrapping_add(1)) } else { (*cover, 0) };
                }
            }
        });
    }

    /// Raises row `y` to the heat that left the stencil during this tick, bent and cooled for as long as it has been out.
    #[inline(always)]
    pub fn kindle<S: Simd>(&self, simd: S, y: usize, weather: &Weather, row: &mut [i16]) {
        let (width, covers, ages, mut columns) = (self.cover.width(), self.cover.row(y), self.age.row(y), ramp(simd));
        let (decay, gain) = (S::i16s::splat(simd, weather.decay), S::i16s::splat(simd, weather.fuel_gain));
        // In 16384ths.
        let tick_per_row = (16383 / weather.rise.max(1)) as i16;
        for (x, slot) in slots::<S>(row, width).enumerate().map(|(number, slot)| (number * S::i16s::LEN, slot)) {
            let offset = load(simd, weather.offsets, MARGIN + x);
            // Just past an edge, only the place that the heat comes from knows its age.
            let from = (columns + weather.subpixel.split::<S>(offset).0).max(0).min(width as i16 - 1);
            let age = load(simd, ages, MARGIN + x).max(Gather::<S>::new(from).pair(ages)[0]) * tick_per_row;
            let (whole, part) = weather.subpixel.split::<S>(mul_high::<S>(offset << 2, age));
            let [left, right] = Gather::<S>::new((columns + whole).max(0).min(width as i16 - 1)).pair(covers);
            let fuel = mul_high::<S>(weather.fuel.at(simd, x), gain).min(2047) << 4;
            let heat = mul_high::<S>(lerp::<S>([left, right, part]), fuel) << 1;
            let cooled = heat - mul_high::<S>(mul_high::<S>(weather.cooling.at(simd, x), decay) << 2, age);
            S::i16s::from_slice(simd, slot).max(cooled).store_slice(slot);
            columns += S::i16s::LEN as i16;
        }
    }
}
