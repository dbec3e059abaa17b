//! The smoke itself, a cell for each pixel, and how the flow carries it.

use std::slice::ChunksMut;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::flow::Flow;
use crate::clock::DT;
use crate::kernel::{
    CHUNK, FULL, Gather, MARGIN, Occupancy, Plane, Spare, each_band, lerp, load, mul_high, put_chunk, ramp,
    round_wrapping, slots,
};
use crate::{Cpu, Field, Size};

/// With fewer rows than this, bilinear fetching alone would blur the wisps away.
const SHARP_ROWS: usize = 700;

#[derive(Clone)]
pub struct Density {
    smoke: Plane,
    carrier: Carrier,
}

/// Works out the next tick's smoke.
#[derive(Clone)]
pub struct Carrier {
    size: Size,
    next: Spare<Plane>,
    smoky: Occupancy,
    /// For small pictures, the first guess of MacCormack's scheme, as Selle and others apply it. Each row goes
    /// on with the least and the most that its cells were blended from.
    guess: Spare<Plane>,
}

/// From one part of a row of guesses to the next.
#[inline(always)]
fn span(width: usize) -> usize {
    width.next_multiple_of(MARGIN) + MARGIN
}

impl Density {
    pub fn new(size: Size) -> Self {
        let carrier = Carrier { size, next: Spare::default(), smoky: Occupancy::new(size), guess: Spare::default() };
        Self { smoke: Plane::of_size(size), carrier }
    }

    pub fn parts(&mut self) -> (&mut Plane, &mut Carrier) {
        (&mut self.smoke, &mut self.carrier)
    }

    /// Makes what the carrier worked out the present.
    pub fn commit(&mut self) {
        std::mem::swap(&mut self.smoke, &mut self.carrier.next);
    }

    pub fn draw(&self, field: &mut Field, cpu: Cpu) {
        let width = self.smoke.width();
        each_band(field.indices_mut(), width, 0.15, |top, band| {
            dispatch!(cpu.0, simd => {
                for (y, row) in (top..).zip(band.chunks_mut(width)) {
                    for (indices, cells) in row.chunks_mut(CHUNK).zip(self.smoke.row(y)[MARGIN..].as_chunks::<CHUNK>().0) {
                        let mut shades = [0; CHUNK];
                        if cells.iter().fold(0, |any, cell| any | cell) != 0 {
                            for (shade, &density) in shades.iter_mut().zip(cells) {
                                // 2d / (1 + d) lifts the thin wisps.
                                let density = f32::from(density);
                                *shade = round_wrapping(510.0 * density / (f32::from(FULL) + density)) as i16;
                            }
                        }
                        put_chunk(simd, &shades, indices);
                    }
                }
            });
        });
    }
}

impl Carrier {
    pub fn carry(&mut self, smoke: &Plane, flow: &Flow, dissolve: f32, cpu: Cpu) {
        let (width, height) = (self.size.width(), self.size.height());
        self.smoky.survey(smoke, cpu);
        let mut pass = Pass { smoke, smoky: &self.smoky, flow, height, task: Task::Carry, dissolve };
        if height < SHARP_ROWS {
            let guess = Pass { task: Task::Guess, ..pass };
            self.guess.reshape(3 * span(width), height);
            self.guess.each_band(height, 0.4, |top, band| dispatch!(cpu.0, simd => carry(simd, &guess, top, band)));
            pass.task = Task::Correct(&self.guess);
        }
        self.next.reshape(width, height);
        self.next.each_band(height, 1.0, |top, band| dispatch!(cpu.0, simd => carry(simd, &pass, top, band)));
    }
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Carry,
    Guess,
    Correct(&'a Plane),
}

struct Pass<'a> {
    smoke: &'a Plane,
    smoky: &'a Occupancy,
    flow: &'a Flow,
    height: usize,
    task: Task<'a>,
    dissolve: f32,
}

/// The four cells around each lane's place, and the weights between them.
struct Taps<S: Simd> {
    upper: [S::i16s; 2],
    lower: [S::i16s; 2],
    across: S::i16s,
    down: S::i16s,
}

impl<S: Simd> Taps<S> {
    /// Fetches from `offset` away from each pixel. Outside the picture there is no smoke.
    #[inline(always)]
    fn fetch(pass: &Pass, plane: &Plane, (x, y): (S::i16s, i16), offset: [S::i16s; 2]) -> Self {
        let (columns, across) = pass.flow.subpixel.split::<S>(offset[0]);
        let (rows, down) = pass.flow.subpixel.split::<S>(offset[1]);
        let columns = (columns + x).max(-2).min(pass.smoke.width() as i16);
        let (gather, rows) = (Gather::<S>::new(columns), (rows + y).max(-2).min(pass.height as i16));
        if !gather.is_quick() {
            let pair = |below| Gather::<S>::one_by_one(columns, move |lane| plane.row((rows[lane] + below) as usize));
            return Self { upper: pair(0), lower: pair(1), across, down };
        }

        // Neighbouring pixels fetch from only a few rows, so each of those is visited in turn.
        let (first, last) = (rows.reduce_min(), rows.reduce_max());
        let (mut upper, mut lower) =
            (gather.pair(plane.row(first as usize)), gather.pair(plane.row((first + 1) as usize)));
        let mut previous = lower;
        for row in first + 1..last + 1 {
            let (next, is_here) = (gather.pair(plane.row((row + 1) as usize)), rows.simd_eq(row));
            upper = [is_here.select(previous[0], upper[0]), is_here.select(previous[1], upper[1])];
            lower = [is_here.select(next[0], lower[0]), is_here.select(next[1], lower[1])];
            previous = next;
        }
        Self { upper, lower, across, down }
    }

    #[inline(always)]
    fn blend(&self) -> S::i16s {
        let upper = lerp::<S>([self.upper[0], self.upper[1], self.across]);
        let lower = lerp::<S>([self.lower[0], self.lower[1], self.across]);
        // Negated, this one rounds up where those round down, so that no smoke is lost to rounding.
        -lerp::<S>([-upper, -lower, self.down])
    }

    /// The least of the four cells, and the most.
    #[inline(always)]
    fn bounds(&self) -> [S::i16s; 2] {
        let ([a, b], [c, d]) = (self.upper, self.lower);
        [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
    }
}

#[simd]
fn carry<S: Simd>(simd: S, pass: &Pass, top: usize, band: ChunksMut<i16>) {
    let (width, span, lanes) = (pass.smoke.width(), span(pass.smoke.width()), S::i16s::LEN);
    let share_lost = S::i16s::splat(simd, (pass.dissolve * DT * 65536.0) as i16);
    // A fixed loss as well, so that the last haze clears.
    let fixed_loss = (pass.dissolve * DT * 0.02 * f32::from(FULL)).round() as i16;
    for (y, row) in (top..).zip(band) {
        let ([across, down], [columns, rows]) = (pass.flow.row(y), pass.flow.reach(y));
        let smoky = pass.smoky.near(y, rows, columns);
        let smoky = [smoky as u64, (smoky >> 64) as u64];
        let (row, bounds) = row.split_at_mut(MARGIN + span);
        for (x, slot) in slots::<S>(row, width).enumerate().map(|(number, slot)| (number * lanes, slot)) {
            if smoky[x / CHUNK / 64 % 2] >> (x / CHUNK % 64) & 1 == 0 {
                S::i16s::splat(simd, 0).store_slice(slot);
                continue;
            }
            let (across, down, place) = (across.at(simd, x), down.at(simd, x), (ramp(simd) + x as i16, y as i16));
            let density = match pass.task {
                Task::Carry => Taps::<S>::fetch(pass, pass.smoke, place, [across, down]).blend(),
                Task::Guess => {
                    let taps = Taps::<S>::fetch(pass, pass.smoke, place, [across, down]);
                    let [least, most] = taps.bounds();
                    least.store_slice(&mut bounds[x..x + lanes]);
                    most.store_slice(&mut bounds[span + x..span + x + lanes]);
                    taps.blend().store_slice(slot);
                    continue;
                }
                Task::Correct(guess) => {
                    let (own, x) = (guess.row(y), MARGIN + x);
                    let (least, most) = (load(simd, own, span + x), load(simd, own, 2 * span + x));
                    if most.simd_eq(0).all_true() {
                        most
                    } else {
                        // Carrying the guess back again should give the start. Half of the miss is the guess's error.
                        // The bounds keep that correction from overshooting.
                        let back = Taps::<S>::fetch(pass, guess, place, [-across, -down]).blend();
                        (load(simd, own, x) + ((load(simd, pass.smoke.row(y), x) - back) >> 1)).max(least).min(most)
                    }
                }
            };
            (density - mul_high::<S>(density, share_lost) - fixed_loss).max(0).store_slice(slot);
        }
        row[MARGIN + width..][..MARGIN].fill(0);
    }
}
