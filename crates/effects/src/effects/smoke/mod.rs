//! Smoke after David Lenaerts and Mick West: density is pushed by its own pressure, fetched from where
//! the wind came from, and dissolves. The wind is Jos Stam's stable fluid on a coarse grid, with the
//! vorticity confinement of Fedkiw, Stam and Jensen. The density has a cell for every pixel.

mod density;
mod flow;
mod grid;
mod light;
mod wind;

use std::f64::consts::TAU;

use rand::RngExt;

use self::density::Density;
use self::flow::Flow;
use self::wind::{Weather, Wind};
use crate::clock::seconds;
use crate::effect::{Input, Simulation, Source};
use crate::kernel::{both, rng, sin_turns};
use crate::stencil::{PLACE, SOURCE_PARAMS, Stencil};
use crate::stroke::Sweep;
use crate::{Effect, Field, Point, Reaction, Seam, Signal, Size, TextParam, params};

pub const EFFECT: Effect = Effect {
    name: "smoke",
    title: "Smoke",
    drag_hint: Some("Drag on the picture to stir the smoke"),
    source: Source {
        text: Some(TextParam { default: "", help: "Type to make letters smoke" }),
        takes_artwork: true,
        params: SOURCE_PARAMS,
    },
    place: Some(PLACE),
    shines: true,
    remembers: true,
    bytes_per_pixel: 5,
    params: Settings::PARAMS,
    reactions: &[
        Reaction::follow("pressure", Signal::Beat, 0.7, 0.25),
        Reaction::follow("radius", Signal::Bass, 0.08, 0.25),
        Reaction::follow("draught", Signal::Treble, 0.7, 0.4),
    ],
    palette: Some("smoke"),
    start: |size, seed| Box::new(Smoke::new(size, seed)),
    ..Effect::PLAIN
};

params!(Settings {
    "Smoke" {
        pressure: 0.0..1.0 = 0.1, "Pressure", "", "How strongly dense smoke puffs outwards";
        dissolve: 0.0..2.0 = 0.35, "Dissolve", "per s", "How quickly the smoke thins away";
        rise: 0.0..3.0 = 1.0, "Rise", "heights/s²", "How strongly the smoke floats up";
    }
    "Air" {
        curl: 0.0..12.0 = 6.0, "Curl", "", "How much the eddies wind themselves up";
        draught: 0.0..1.5 = 0.3, "Draught", "heights/s²", "Restless air that ruffles the smoke";
    }
    "Plume" {
        radius: 0.04..0.3 = 0.14, "Radius", "heights", "The size of the usual source, and of the pointer's stroke";
        sway: 0.0..0.5 = 0.2, "Sway", "widths", "How far the usual source swings from side to side";
    }
    "Light" {
        light: 0.0..1.0 = 0.0, "Light", "", "Shades the smoke from one side, so that it looks solid";
        light_angle: -180.0..180.0 = -50.0, "From", "degrees", "Where the light is, clockwise from straight above";
    }
});

const SWAYS_PER_SECOND: f64 = 2.2 / TAU;
const SOURCE_DEPTH: f32 = 0.88;
/// How tight the source's core is.
const FOCUS: f32 = 12.0;
/// Letters are drawn at full density, so their smoke is thinner, to keep them readable.
const TITLE_DENSITY: f32 = 0.55;

#[derive(Clone)]
struct Smoke {
    size: Size,
    density: Density,
    wind: Wind,
    /// The density follows the wind of one tick ago, so the two can be worked out side by side.
    flow: Flow,
    next_flow: Flow,
    /// In turns.
    sway: f64,
    /// Where the source was a tick ago, unless the pointer or a stencil stood in for it.
    source: Option<Point>,
    draught_phases: [f32; 4],
    stencil: Stencil,
}

impl Smoke {
    fn new(size: Size, seed: u32) -> Self {
        let wind = Wind::new(size);
        Self {
            size,
            density: Density::new(size),
            flow: Flow::new(size, wind.shape()),
            next_flow: Flow::new(size, wind.shape()),
            wind,
            sway: 0.0,
            source: None,
            draught_phases: rng([seed.into()]).random(),
            stencil: Stencil::default(),
        }
    }

    /// The path that the swaying source covers in this tick, if it is the one giving off smoke.
    fn sway(&mut self, settings: &Settings, input: &Input) -> Option<[Point; 2]> {
        self.sway = (self.sway + input.clock.turn(SWAYS_PER_SECOND, SWAYS_PER_SECOND, 0.0)).fract();
        let to = Point { x: self.size.aspect() * (0.5 + settings.sway * sin_turns(self.sway as f32)), y: SOURCE_DEPTH };
        let from = self.source.unwrap_or(to);
        self.source = (input.stroke.is_empty() && self.stencil.is_empty()).then_some(to);
        self.source.map(|to| [from, to])
    }
}

/// Letters that smoked evenly would give a flat sheet, so the strength wanders along them.
#[inline(always)]
fn wisps(x: f32, time: f32) -> f32 {
    let wave = 0.5 + 0.5 * sin_turns(9.0 * x + 2.0 * time + 0.6 * sin_turns(2.3 * x - 3.0 * time));
    wave * wave * wave
}

impl Simulation for Smoke {
    fn tick(&mut self, input: &Input) {
        let settings = Settings::read(input.values);
        self.stencil.follow_source(input, self.size);
        let swayed = self.sway(&settings, input);
        let path = swayed.as_ref().map_or(input.stroke, |path| path);

        let (smoke, carrier) = self.density.parts();
        Sweep::along(path, settings.radius).for_each(|sweep| sweep.paint(smoke, self.size, FOCUS, input.cpu));
        let time = (seconds(input.clock.tick) / TAU).fract() as f32;
        let (least, varying) = if self.stencil.is_figure() { (0.0, TITLE_DENSITY) } else { (0.15, 0.6) };
        self.stencil.emit(smoke, input.cpu, |x| least + varying * wisps(x, time));
        let weather = Weather { settings, path, time, phases: self.draught_phases };
        let blow = || {
            self.wind.blow(&weather, smoke, self.size, input.cpu);
            self.next_flow.follow(&self.wind, input.cpu);
        };
        let carry = || carrier.carry(smoke, &self.flow, settings.dissolve, input.cpu);
        both(2.0 * self.size.area() as f32, carry, blow);
        self.density.commit();
        std::mem::swap(&mut self.flow, &mut self.next_flow);
    }

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let Settings { light, light_angle, .. } = Settings::read(input.values);
        self.density.draw(field, input.cpu);
        if light > 0.0 {
            light::shade(self.density.parts().0, light, light_angle / 360.0, field, input.cpu);
        }
        self.stencil.follow_source(input, self.size);
        self.stencil.draw(field, input.cpu, 0, |_| 255, 0.0);
    }

    fn resize(&mut self, size: Size) {
        let mut old = std::mem::replace(self, Self::new(size, 0));
        self.density.parts().0.stretch(size, old.density.parts().0, old.size);
        self.wind.take_over(&old.wind);
        self.flow.follow(&self.wind, crate::Cpu::default());
        (self.sway, self.draught_phases) = (old.sway, old.draught_phases);
    }

    fn seam(&mut self, _: &Input, _: f64) -> Seam {
        Seam::NeedsCrossFade
    }

    fn shows_all_text(&mut self, input: &Input) -> bool {
        self.stencil.follow_source(input, self.size);
        self.stencil.is_all_in_view()
    }
}
