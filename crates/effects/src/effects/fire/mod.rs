//! The classic fire, as in Ferenc Deák's Linux Format series: feed the bottom with random heat, average
//! neighbours, add sparkles. Rising noise that cools and bends the heat turns that smear into flames.

mod detail;
mod noise;
mod sparks;
mod wake;

use std::slice::ChunksMut;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;

use self::detail::Detail;
use self::noise::{Noise, Octave};
use self::sparks::Sparks;
use self::wake::{Wake, Weather};
use crate::clock::{DT, seconds};
use crate::effect::{Input, Simulation, Source};
use crate::kernel::{
    Between, CHUNK, FULL, Gather, MARGIN, Plane, ScratchRow, Spare, Subpixel, each_band, lerp, mul_high, put_chunk,
    ramp, rng, round_wrapping, slots, vectors,
};
use crate::stencil::{PLACE, SOURCE_PARAMS, Stencil};
use crate::stroke::Sweep;
use crate::{Effect, Field, Reaction, Seam, Signal, Size, TextParam, params};

pub const EFFECT: Effect = Effect {
    name: "fire",
    title: "Fire",
    drag_hint: Some("Drag on the picture to set it alight"),
    source: Source {
        text: Some(TextParam { default: "", help: "Type to burn a title" }),
        takes_artwork: true,
        params: SOURCE_PARAMS,
    },
    place: Some(PLACE),
    shines: true,
    remembers: true,
    bytes_per_pixel: 9,
    params: Settings::PARAMS,
    reactions: &[
        Reaction::follow("fuel", Signal::Bass, 0.5, 0.25),
        Reaction::follow("speed", Signal::Beat, 0.6, 0.35),
        Reaction::follow("sparks", Signal::Treble, 0.6, 0.2),
    ],
    palette: Some("fire"),
    start: |size, seed| Box::new(Fire::new(size, seed)),
    ..Effect::PLAIN
};

params!(Settings {
    "Flames" {
        decay: 0.5..6.0 = 1.4, "Decay", "per height", "How quickly the flames cool as they rise";
        speed: 0.1..2.0 = 0.66, "Speed", "heights/s", "How fast the flames rise";
        turbulence: 0.0..1.0 = 0.5, "Turbulence", "", "How much the flames twist";
        wind: -1.0..1.0 = 0.0, "Wind", "heights/s", "Leans the flames to the left or right";
        detail: 0.0..1.0 = 0.0, "Detail", "", "Adds fine wisps and licking tips, and turns the sparks into embers";
        scale: 0.3..2.0 = 1.0, "Scale", "times", "The size of the tongues; small sources want about a half";
    }
    "Fuel" {
        fuel: 0.2..1.5 = 1.0, "Fuel", "times", "How hot the flames start";
        sparks: 0.0..1.0 = 0.2, "Sparks", "", "How many hot specks fly off";
        grain: 0.0..1.0 = 0.0, "Grain", "", "Mixes in the raw, pixel by pixel randomness of the classic fire";
    }
});

const FUEL: &[Octave] = &[Octave::new(22.0, 7.0, 1.0), Octave::new(60.0, 16.0, 0.6)];
const WARP: &[Octave] = &[Octave::new(5.0, 5.0, 1.0), Octave::new(11.0, 11.0, 0.6), Octave::new(23.0, 23.0, 0.3)];
const COOLING: &[Octave] = &[Octave::new(10.4, 4.0, 1.0), Octave::new(23.4, 9.0, 0.7), Octave::new(49.4, 19.0, 0.4)];
const BRUSH_RADIUS: f32 = 0.07;
/// Letters are drawn at full heat, so their flames start cooler, to keep them readable.
const FIGURE_HEAT: f32 = 0.68;
const SHAPE_HEAT: f32 = 1.0;
/// At full detail, how much of the flames shows through letters.
const SHEER: f32 = 0.13;
/// The cooling noise's value for average cooling.
const USUAL_COOLING: f32 = 8192.0;
/// Each row takes its grain from somewhere in a table this much longer than the widest row.
const GRAIN_OFFSETS: usize = 16384;

#[derive(Clone)]
struct Fire {
    size: Size,
    seed: u32,
    /// The picture, and below it the rows that rise into it next.
    heat: Plane,
    next: Spare<Plane>,
    /// How far the flames have risen, in picture heights at their scale, and the part of a row not yet moved.
    travel: f64,
    carry: f64,
    fuel: Noise,
    warp: Noise,
    cooling: Noise,
    grain: Vec<i16>,
    sparks: Sparks,
    stencil: Stencil,
    wake: Spare<Wake>,
    detail: Detail,
}

impl Fire {
    fn new(size: Size, seed: u32) -> Self {
        let mut grain = rng([seed.into()]);
        Self {
            size,
            seed,
            heat: Plane::new(size.width(), size.height() + size.height() / 30 + 3),
            next: Spare::default(),
            travel: 0.0,
            carry: 0.0,
            fuel: Noise::new(size, [seed, 1], FUEL, 1.0),
            warp: Noise::new(size, [seed, 2], WARP, 0.5),
            cooling: Noise::new(size, [seed, 3], COOLING, 1.15),
            grain: (0..GRAIN_OFFSETS + Size::MAX_SIDE + MARGIN).map(|_| grain.random()).collect(),
            sparks: Sparks::default(),
            stencil: Stencil::default(),
            wake: Spare::default(),
            detail: Detail::new(size, seed),
        }
    }

    fn noises(&mut self) -> [&mut Noise; 5] {
        [&mut self.fuel, &mut self.warp, &mut self.cooling, &mut self.detail.swirl, &mut self.detail.wisps]
    }

    /// Moves on by one tick, and returns the whole rows that the heat rises.
    fn rise(&mut self, settings: &Settings, input: &Input) -> usize {
        let means = Settings::read(input.means);
        self.noises().into_iter().for_each(|noise| noise.set_scale(settings.scale));
        if let Some(lap) = input.clock.lap.filter(|lap| lap.position == 0) {
            let travel = f64::from(means.speed) * seconds(lap.length) / f64::from(means.scale);
            self.noises().into_iter().for_each(|noise| noise.repeat(travel));
            (self.travel, self.carry) = (0.0, 0.0);
        }
        let rise = f64::from(settings.speed) * seconds(1);
        self.travel += rise / f64::from(means.scale);
        let rows = self.carry + rise * self.size.height() as f64;
        self.carry = rows.fract();
        rows as usize
    }

    fn grain_row(&self, input: &Input, y: usize) -> &[i16] {
        let offset = rng([self.seed.into(), input.clock.random_key(), y as u64]).random::<u16>();
        &self.grain[usize::from(offset) % GRAIN_OFFSETS..]
    }

    /// Fills the rows that are about to rise into the picture.
    fn feed(&mut self, settings: &Settings, input: &Input, rows: usize) {
        let height = self.size.height();
        let fuel = if self.stencil.is_empty() { settings.fuel } else { 0.0 };
        let travel = self.travel - (self.carry + rows as f64) / (height as f64 * f64::from(settings.scale));
        let mut fed = ScratchRow::default();
        for y in height..=height + rows {
            self.fuel.prepare(travel, y..y + 1, input.cpu, fuel_of);
            let Between { above, below, down } = self.fuel.row(travel, y);
            let noise = above[MARGIN..].iter().zip(&below[MARGIN..]).zip(self.grain_row(input, y));
            dispatch!(input.cpu.0, _simd => {
                for (cell, ((&above, &below), &grain)) in fed[..self.size.width()].iter_mut().zip(noise) {
                    let smooth = f32::from(above) + f32::from(below - above) * down;
                    let heat = fuel * (smooth + settings.grain * 0.35 * f32::from(grain));
                    *cell = round_wrapping(heat.clamp(0.0, FULL.into())) as i16;
                }
            });
            self.heat.cells_mut(y).copy_from_slice(&fed[..self.size.width()]);
            repeat_edges(self.heat.row_mut(y), self.size.width());
        }
    }

    fn prepare_noise(&mut self, input: &Input) {
        let rows = 0..self.size.height();
        if !self.wake.rows.is_empty() {
            self.fuel.prepare(self.travel, self.wake.rows.clone(), input.cpu, fuel_of);
        }
        self.warp.prepare(self.travel, rows.clone(), input.cpu, |noise| noise * 32767.0);
        self.cooling.prepare(self.travel, rows, input.cpu, |noise| {
            let noise = (0.51 + 0.7 * noise).clamp(0.0, 1.0);
            // Squared, so that cool gaps are few and deep. 0.28 is the square's average.
            (0.3 + 0.7 * noise * noise / 0.28) * USUAL_COOLING
        });
    }
}

#[inline(always)]
fn fuel_of(noise: f32) -> f32 {
    (0.9 + 0.3 * noise) * f32::from(FULL)
}

impl Simulation for Fire {
    fn tick(&mut self, input: &Input) {
        let settings = Settings::read(input.values);
        let rows = self.rise(&settings, input);
        self.stencil.follow_source(input, self.size);
        self.feed(&settings, input, rows);
        self.wake.follow(
            &self.stencil,
            self.size,
            (settings.speed * DT * self.size.height() as f32) as usize + 1,
            input.cpu,
        );
        Sweep::along(input.stroke, BRUSH_RADIUS)
            .for_each(|sweep| sweep.paint(&mut self.heat, self.size, 0.0, input.cpu));
        self.prepare_noise(input);

        let mut next = std::mem::take(&mut *self.next);
        next.reshape(self.heat.width(), self.heat.height());
        next.each_band(self.size.height(), 0.2, |top, band| {
            dispatch!(input.cpu.0, simd => burn(simd, self, &settings, input, rows, top, band));
        });
        *self.next = std::mem::replace(&mut self.heat, next);
        self.sparks.tick(&settings, &self.heat, self.size, rng([self.seed.into(), input.clock.random_key()]));
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (settings, width) = (Settings::read(input.values), self.size.width());
        self.stencil.follow_source(input, self.size);
        if settings.detail > 0.0 {
            self.noises().into_iter().for_each(|noise| noise.set_scale(settings.scale));
            let drip = if self.stencil.is_figure() { 0.0 } else { 1.0 };
            self.detail.draw(&self.heat, self.travel, [settings.detail, settings.scale, drip], field, input.cpu);
        } else {
            each_band(field.indices_mut(), width, 0.04, |top, band| {
                dispatch!(input.cpu.0, simd => draw_plain(simd, &self.heat, top, band));
            });
        }
        self.sparks.draw(&settings, field);
        self.stencil.draw(field, input.cpu, 0, |_| 255, SHEER * settings.detail);
    }

    fn resize(&mut self, size: Size) {
        let old = std::mem::replace(self, Self::new(size, self.seed));
        self.heat.stretch(size, &old.heat, old.size);
        (self.travel, self.sparks) = (old.travel, old.sparks);
    }

    fn seam(&mut self, input: &Input, _: f64) -> Seam {
        // The past leaves by the top of the picture, and its last sparks die soon after.
        Seam::RepeatsAfter(1.5 / f64::from(Settings::read(input.means).speed) + f64::from(sparks::LONGEST_LIFE))
    }

    fn shows_all_text(&mut self, input: &Input) -> bool {
        self.stencil.follow_source(input, self.size);
        self.stencil.is_all_in_view()
    }
}

#[simd]
fn draw_plain<S: Simd>(simd: S, heat: &Plane, top: usize, band: &mut [u8]) {
    for (y, row) in (top..).zip(band.chunks_mut(heat.width())) {
        for (indices, cells) in row.chunks_mut(CHUNK).zip(heat.row(y)[MARGIN..].as_chunks::<CHUNK>().0) {
            put_chunk(simd, &cells.map(|heat| heat >> 6), indices);
        }
    }
}

/// Averaging then treats the sides as going on, where cold margins would darken them.
#[inline(always)]
fn repeat_edges(row: &mut [i16], width: usize) {
    row[MARGIN - 1] = row[MARGIN];
    row[MARGIN + width] = row[MARGIN + width - 1];
}

/// One tick of a band: the heat from `rise` rows below is averaged, bent sideways and cooled.
#[simd]
fn burn<S: Simd>(
    simd: S,
    fire: &Fire,
    settings: &Settings,
    input: &Input,
    rise: usize,
    top: usize,
    band: ChunksMut<i16>,
) {
    let (width, height) = (fire.size.width(), fire.size.height() as f32);
    let subpixel = Subpixel::reaching(height / 12.0);
    let per_speed = DT * height * subpixel.per_pixel();
    let decay = settings.decay * settings.speed * DT * f32::from(FULL) / USUAL_COOLING;
    let fuel_gain = (settings.fuel * if fire.stencil.is_figure() { FIGURE_HEAT } else { SHAPE_HEAT } * 8192.0) as i16;
    let (mut averaged, mut offsets, mut columns) =
        (ScratchRow::default(), ScratchRow::default(), ScratchRow::default());
    for (y, row) in (top..).zip(band) {
        // Rows that came in during this tick get only their part of it, or each tick would leave a stripe.
        let (altitude, share) = (1.0 - y as f32 / height, ((height - y as f32) / rise as f32).min(1.0));
        let twist = settings.turbulence * 2.0 * settings.speed * (0.35 + 1.3 * altitude).min(1.0);
        let push = [twist, -settings.wind].map(|speed| speed * per_speed * share);
        if !average(simd, &fire.heat, y + rise, &mut averaged) && !fire.wake.rows.contains(&y) {
            row.fill(0);
            continue;
        }
        bend(simd, fire.warp.row(fire.travel, y), push, subpixel, width, [&mut offsets, &mut columns]);
        let decay = S::i16s::splat(simd, (decay * share * 65536.0) as i16);
        let cooling = fire.cooling.row(fire.travel, y).vectors(simd, width);
        let places = vectors(simd, &columns[MARGIN..], width).zip(vectors(simd, &offsets[MARGIN..], width));
        for ((slot, cooling), (columns, offsets)) in slots::<S>(row, width).zip(cooling).zip(places) {
            let [left, right] = Gather::<S>::new(columns).pair(&averaged);
            let heat =
                lerp::<S>([left, right, subpixel.split::<S>(offsets).1]) - mul_high::<S>(lerp::<S>(cooling), decay);
            heat.max(0).store_slice(slot);
        }
        if fire.wake.rows.contains(&y) {
            let (cooling, fuel) = (fire.cooling.row(fire.travel, y), fire.fuel.row(fire.travel, y));
            fire.wake.kindle(
                simd,
                y,
                &Weather { rise, offsets: &offsets, subpixel, cooling, decay: decay[0], fuel, fuel_gain },
                row,
            );
        }
        if settings.grain > 0.0 {
            roughen(simd, fire.grain_row(input, y), settings.grain, width, row);
        }
        repeat_edges(row, width);
    }
}

/// Returns whether there is any heat.
#[inline(always)]
fn average<S: Simd>(simd: S, heat: &Plane, y: usize, averaged: &mut [i16]) -> bool {
    let (width, level, mut any) = (heat.width(), heat.row(y), S::i16s::splat(simd, 0));
    let across = vectors(simd, &level[MARGIN - 1..], width).zip(vectors(simd, &level[MARGIN + 1..], width));
    let down = vectors(simd, &heat.row(y.saturating_sub(1))[MARGIN..], width).zip(vectors(
        simd,
        &heat.row(y + 1)[MARGIN..],
        width,
    ));
    for (slot, ((left, right), (above, below))) in slots::<S>(averaged, width).zip(across.zip(down)) {
        let mean = ((left + right + above + below + 2).cast_unsigned() >> 2).cast_signed();
        mean.store_slice(slot);
        any |= mean;
    }
    repeat_edges(averaged, width);
    !any.simd_eq(0).all_true()
}

/// How far sideways each cell looks, and at which column: up to `twist` by the warp, and `wind` throughout.
#[inline(always)]
fn bend<S: Simd>(
    simd: S,
    warp: Between,
    [twist, wind]: [f32; 2],
    subpixel: Subpixel,
    width: usize,
    [offsets, columns]: [&mut [i16]; 2],
) {
    let (twist, mut own) = (S::i16s::splat(simd, (2.0 * twist) as i16), ramp(simd));
    for ((slot, column), warp) in
        slots::<S>(offsets, width).zip(slots::<S>(columns, width)).zip(warp.vectors(simd, width))
    {
        let offset = mul_high::<S>(lerp::<S>(warp), twist) + wind as i16;
        offset.store_slice(slot);
        (own + subpixel.split::<S>(offset).0).max(0).min(width as i16 - 1).store_slice(column);
        own += S::i16s::LEN as i16;
    }
}

/// At full `amount`, each cell gains or loses up to an eighth of its heat.
#[inline(always)]
fn roughen<S: Simd>(simd: S, grain: &[i16], amount: f32, width: usize, row: &mut [i16]) {
    let amount = S::i16s::splat(simd, (amount * 16384.0) as i16);
    for (slot, grain) in slots::<S>(row, width).zip(vectors(simd, grain, width)) {
        let heat = S::i16s::from_slice(simd, slot);
        (heat + mul_high::<S>(mul_high::<S>(heat, amount), grain)).min(FULL).store_slice(slot);
    }
}
