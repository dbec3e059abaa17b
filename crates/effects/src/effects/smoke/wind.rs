//! The air that carries the smoke. Speeds are in picture heights a second, with y down.

use std::f32::consts::TAU;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::grid::{Grid, Shape};
use super::{FOCUS, Settings};
use crate::clock::DT;
use crate::kernel::{CHUNK, FULL, Plane, sin_turns};
use crate::stroke::Sweep;
use crate::{Cpu, Point, Size};

const TOP_SPEED: f32 = 2.0;
const JACOBI_SWEEPS: usize = 20;

/// What acts on the wind in one tick.
pub struct Weather<'a> {
    pub settings: Settings,
    /// Where the source went.
    pub path: &'a [Point],
    /// In turns of 2π seconds, as are the draught's phases.
    pub time: f32,
    pub phases: [f32; 4],
}

#[derive(Clone)]
pub struct Wind {
    shape: Shape,
    /// Across and down.
    pub velocity: [Grid; 2],
    /// The push of dense smoke. It is kept apart, because making the wind incompressible would cancel it.
    pub puff: [Grid; 2],
    pressure: Grid,
    /// The smoke in each cell.
    cloud: Grid,
    scratch: [Grid; 2],
}

impl Wind {
    pub fn new(size: Size) -> Self {
        let shape = Shape::of(size);
        let pair = || [Grid::new(shape), Grid::new(shape)];
        let [pressure, cloud] = pair();
        Self { shape, velocity: pair(), puff: pair(), pressure, cloud, scratch: pair() }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn take_over(&mut self, old: &Self) {
        let grids = self.velocity.iter_mut().chain(&mut self.puff);
        grids.zip(old.velocity.iter().chain(&old.puff)).for_each(|(grid, old)| grid.stretch(old));
    }

    pub fn blow(&mut self, weather: &Weather, smoke: &Plane, size: Size, cpu: Cpu) {
        dispatch!(cpu.0, simd => blow(simd, self, weather, smoke, size));
    }

    #[inline(always)]
    fn advect(&mut self) {
        let [u, v] = &self.velocity;
        let [next_u, next_v] = &mut self.scratch;
        let [across, down] = self.shape.scale.map(|cells| cells * DT);
        for y in 0..self.shape.rows {
            let runs = next_u.row_mut(y).chunks_mut(CHUNK).zip(next_v.row_mut(y).chunks_mut(CHUNK));
            for (left, (next_u, next_v)) in (0..).step_by(CHUNK).zip(runs) {
                let [mut xs, mut ys] = [[0.0; CHUNK]; 2];
                for (i, (u, v)) in (0..CHUNK).zip(u.row(y)[left..].iter().zip(&v.row(y)[left..])) {
                    (xs[i], ys[i]) = ((left + i) as i32 as f32 - u * across, y as f32 - v * down);
                }
                let [us, vs] = Grid::sample([u, v], &xs, &ys);
                next_u.copy_from_slice(&us[..next_u.len()]);
                next_v.copy_from_slice(&vs[..next_v.len()]);
            }
        }
        std::mem::swap(&mut self.velocity, &mut self.scratch);
    }

    /// The air near the source takes on some of its motion, and an updraught.
    #[inline(always)]
    fn stir(&mut self, weather: &Weather) {
        let Shape { columns, rows, scale } = self.shape;
        let pieces = weather.path.len().saturating_sub(1).max(1) as f32;
        for sweep in Sweep::along(weather.path, weather.settings.radius) {
            let travel = sweep.travel();
            let target = [0.4 * travel.x * pieces / DT, 0.4 * travel.y * pieces / DT - 0.5];
            let [columns, rows] = sweep.bounds(scale, [columns, rows]);
            for (grid, target) in self.velocity.iter_mut().zip(target) {
                for y in rows.clone() {
                    for (x, speed) in (columns.start as i32..).zip(&mut grid.row_mut(y)[columns.clone()]) {
                        let strength = sweep.strength((x as f32 + 0.5) / scale[0], (y as f32 + 0.5) / scale[1], FOCUS);
                        *speed += (target - *speed) * strength / 2.0;
                    }
                }
            }
        }
    }

    /// Four pixels stand for each cell, and the blur makes up for the rest.
    #[inline(always)]
    fn measure_cloud(&mut self, smoke: &Plane, size: Size) {
        let Shape { columns, rows, .. } = self.shape;
        let quarter_cell = (size.width() << 16) / (4 * columns);
        for y in 0..rows {
            let [upper, lower] = [1, 3].map(|quarter| smoke.cells((4 * y + quarter) * size.height() / (4 * rows)));
            for (x, cell) in self.cloud.row_mut(y).iter_mut().enumerate() {
                let [left, right] = [1, 3].map(|quarter| ((4 * x + quarter) * quarter_cell) >> 16);
                let sum = i32::from(upper[left] + upper[right]) + i32::from(lower[left] + lower[right]);
                *cell = sum as f32 * (0.25 / f32::from(FULL));
            }
        }
        self.cloud.blur(&mut self.scratch[0]);
    }

    #[inline(always)]
    fn lift(&mut self, rise: f32) {
        for (speed, cloud) in self.velocity[1].inner().iter_mut().zip(self.cloud.inner()) {
            *speed -= rise * DT * *cloud / (*cloud + 0.25);
        }
    }

    #[inline(always)]
    fn add_draught(&mut self, &Weather { settings, time, phases, .. }: &Weather) {
        let [u, v] = &mut self.velocity;
        let [across, down] = self.shape.scale.map(|cells| 1.0 / (cells * TAU));
        let ripples = self.scratch[0].row_mut(0);
        for (column, ripple) in (0_i32..).zip(&mut *ripples) {
            let x = (column as f32 + 0.5) * across;
            *ripple = 3.0 * time + phases[0] + sin_turns(13.0 * x - time + phases[1]) * (2.0 / TAU);
        }
        for row in 0..self.shape.rows {
            let y = (row as f32 + 0.5) * down;
            let ripple_down = 2.0 * time + phases[2] + sin_turns(13.0 * y + time + phases[3]) * (2.0 / TAU);
            let cells = u.row_mut(row).iter_mut().zip(v.row_mut(row)).zip(&*ripples);
            for (column, ((u, v), ripple_across)) in (0_i32..).zip(cells) {
                let x = (column as f32 + 0.5) * across;
                *u += settings.draught * DT * sin_turns(30.0 * y + ripple_across);
                *v += settings.draught * DT * sin_turns(30.0 * x + ripple_down);
            }
        }
    }

    /// Gives back to the eddies what the coarse grid smooths away.
    #[inline(always)]
    fn confine_vorticity(&mut self, curl: f32) {
        self.velocity.iter_mut().for_each(Grid::clamp_border);
        let [vorticity, scratch] = &mut self.scratch;
        let cells = vorticity.inner();
        let [u, v] = self.velocity.each_ref().map(|grid| grid.around(cells.len()));
        cells.iter_mut().enumerate().for_each(|(i, cell)| *cell = v.dx(i) - u.dy(i));
        vorticity.blur(scratch);

        let [u, v] = self.velocity.each_mut().map(Grid::inner);
        let (w, v) = (vorticity.around(u.len()), &mut v[..u.len()]);
        for i in 0..u.len() {
            let (across, down) = (w.right[i].abs() - w.left[i].abs(), w.below[i].abs() - w.above[i].abs());
            let push = curl * DT * w.here[i] / ((across * across + down * down).sqrt() + 0.002);
            u[i] += push * down;
            v[i] -= push * across;
        }
    }

    /// Friction and a speed limit, which keep every setting stable.
    #[inline(always)]
    fn damp(&mut self) {
        let [u, v] = self.velocity.each_mut().map(Grid::inner);
        for (u, v) in u.iter_mut().zip(v) {
            let factor = 0.99 / ((*u * *u + *v * *v).sqrt() / TOP_SPEED).max(1.0);
            (*u, *v) = (flush(*u * factor), flush(*v * factor));
        }
        self.velocity[1].row_mut(self.shape.rows - 1).fill(0.0);
        self.velocity.iter_mut().for_each(Grid::clamp_border);
    }

    /// Makes the wind nearly incompressible, starting from the last tick's pressure.
    #[inline(always)]
    fn project(&mut self) {
        let [divergence, next] = &mut self.scratch;
        let divergence = divergence.inner();
        let length = divergence.len();
        let [u, v] = self.velocity.each_ref().map(|grid| grid.around(length));
        divergence.iter_mut().enumerate().for_each(|(i, cell)| *cell = u.dx(i) + v.dy(i));
        self.pressure.inner().iter_mut().for_each(|cell| *cell = flush(*cell * 0.95));
        for _ in 0..JACOBI_SWEEPS {
            let p = self.pressure.around(length);
            for (i, cell) in next.inner()[..length].iter_mut().enumerate() {
                *cell = ((p.left[i] + p.right[i]) + (p.above[i] + p.below[i]) - divergence[i]) * 0.25;
            }
            next.open_border();
            std::mem::swap(&mut self.pressure, next);
        }
        descend(&mut self.velocity, 1.0, &self.pressure, 1.0);
    }
}

/// Keeps `keep` of a vector field, and adds `push` times the way down the slope of `heights`.
#[inline(always)]
fn descend(field: &mut [Grid; 2], keep: f32, heights: &Grid, push: f32) {
    let [u, v] = field.each_mut().map(Grid::inner);
    let (heights, v) = (heights.around(u.len()), &mut v[..u.len()]);
    for i in 0..u.len() {
        u[i] = flush(keep * u[i] - push * heights.dx(i));
        v[i] = flush(keep * v[i] - push * heights.dy(i));
    }
    field.iter_mut().for_each(Grid::clamp_border);
}

/// Rounds tiny numbers to 0. Left to decay they would turn subnormal, which many processors crawl through.
#[inline(always)]
fn flush(value: f32) -> f32 {
    (value + 1e-6) - 1e-6
}

#[simd]
fn blow<S: Simd>(_: S, wind: &mut Wind, weather: &Weather, smoke: &Plane, size: Size) {
    let settings = &weather.settings;
    wind.advect();
    wind.stir(weather);
    wind.measure_cloud(smoke, size);
    wind.lift(settings.rise);
    wind.add_draught(weather);
    wind.confine_vorticity(settings.curl);
    wind.damp();
    wind.project();
    descend(&mut wind.puff, 0.93, &wind.cloud, 0.05 * settings.pressure);
}
