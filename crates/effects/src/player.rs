use palette::Table;

use crate::clock::{Clock, Lap, seconds};
use crate::effect::{Input, Simulation};
use crate::{Cpu, Field, Motion, Painter, Param, Point, Preset, Seam, Shape, Size};

/// A longer path within one tick is thinned to this many points.
const MOST_STROKE_POINTS: usize = 24;

/// A parameter and its motion.
#[derive(Clone)]
struct Track {
    param: Param,
    base: f64,
    motion: Option<Motion>,
    /// Counted up tick by tick, so that a new period does not make the value jump.
    turns: f64,
    noise_key: u64,
}

impl Track {
    fn value(&self) -> f32 {
        let swing = self.motion.map_or(0.0, |m| m.depth * m.shape.at(self.turns + m.phase, self.noise_key));
        (self.base + swing).clamp(self.param.min, self.param.max) as f32
    }

    fn advance(&mut self, clock: &Clock) {
        let Some(Motion { shape, period, .. }) = self.motion else { return };
        // Noise never comes round again, however many turns it makes.
        self.turns += match shape {
            Shape::Noise => clock.sway(period.recip(), 0.0),
            _ => clock.turn(period.recip(), period.recip(), 0.0),
        };
    }
}

/// Plays a preset's built-in effect. [`crate::code::Pipeline`] adds its live code.
pub struct Player {
    preset: Preset,
    simulation: Box<dyn Simulation>,
    cpu: Cpu,
    clock: Clock,
    tracks: Vec<Track>,
    values: Vec<f32>,
    loop_means: Option<Vec<f32>>,
    table: Table,
    /// In turns.
    cycled: f64,
    /// The pressed pointer's path since the last tick.
    stroke: Vec<Point>,
    is_pressed: bool,
    pointer: Option<Point>,
    field: Field,
    is_drawn: bool,
}

impl Player {
    pub fn new(preset: &Preset, size: Size) -> Self {
        let mut player = Self {
            preset: preset.clone(),
            simulation: (preset.effect.start)(size, preset.seed),
            cpu: Cpu::default(),
            clock: Clock::default(),
            tracks: Vec::new(),
            values: Vec::new(),
            loop_means: None,
            table: preset.palette.table(),
            cycled: 0.0,
            stroke: Vec::new(),
            is_pressed: false,
            pointer: None,
            field: Field::new(size),
            is_drawn: false,
        };
        player.set_preset(preset);
        player
    }

    pub fn with_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    pub fn preset(&self) -> &Preset {
        &self.preset
    }

    /// Carries on with an edited preset. Only another effect or seed starts the picture afresh.
    pub fn set_preset(&mut self, preset: &Preset) {
        if (preset.effect, preset.seed) != (self.preset.effect, self.preset.seed) {
            self.simulation = (preset.effect.start)(self.size(), preset.seed);
        }
        if preset.palette.cycle == 0.0 && preset.palette.ramp != self.preset.palette.ramp {
            self.cycled = 0.0;
        }
        let track = |param: Param| {
            let motion = preset.motion.get(&*param.name).copied();
            let old = self.tracks.iter().find(|old| old.param.name == param.name && old.motion.is_some());
            let noise_key =
                param.name.bytes().fold(preset.seed.into(), |key: u64, byte| key.rotate_left(7) ^ u64::from(byte));
            Track { base: preset.number(&param), motion, turns: old.map_or(0.0, |old| old.turns), noise_key, param }
        };
        self.tracks = preset.declared().into_iter().map(track).collect();
        self.values = self.tracks.iter().map(Track::value).collect();
        self.loop_means = None;
        self.table = preset.palette.table();
        self.preset.clone_from(preset);
        self.is_drawn = false;
    }

    pub fn size(&self) -> Size {
        self.field.size()
    }

    /// Carries on at another size.
    pub fn resize(&mut self, size: Size) {
        if size != self.size() {
            self.simulation.resize(size);
            (self.field, self.is_drawn) = (Field::new(size), false);
        }
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.clock.tick
    }

    /// Moves the pointer. While it is pressed, the next tick follows the whole path.
    pub fn point(&mut self, at: Point, is_pressed: bool) {
        if is_pressed {
            if !self.is_pressed {
                self.stroke.clear();
            }
            self.stroke.push(at);
        }
        (self.pointer, self.is_pressed) = (Some(at), is_pressed);
    }

    pub(crate) fn pointer(&self) -> Option<(Point, bool)> {
        self.pointer.map(|at| (at, self.is_pressed))
    }

    pub fn tick(&mut self) {
        if self.stroke.len() > MOST_STROKE_POINTS {
            let last = self.stroke.len() - 1;
            (0..MOST_STROKE_POINTS).for_each(|i| self.stroke[i] = self.stroke[i * last / (MOST_STROKE_POINTS - 1)]);
            self.stroke.truncate(MOST_STROKE_POINTS);
        }
        self.simulate(|simulation, input, _| simulation.tick(input));
        // The next piece of the stroke starts where this one ended.
        self.stroke.drain(..self.stroke.len().saturating_sub(self.is_pressed.into()));

        for (track, value) in self.tracks.iter_mut().zip(&mut self.values).filter(|(track, _)| track.motion.is_some()) {
            track.advance(&self.clock);
            *value = track.value();
        }
        self.cycled += self.clock.turn(self.preset.palette.cycle, self.preset.palette.cycle, 0.0);
        self.clock.advance();
        self.is_drawn = false;
    }

    pub fn advance_to(&mut self, tick: u64) {
        while self.now() < tick {
            self.tick();
        }
    }

    /// The present picture.
    pub fn field(&mut self) -> &Field {
        if !std::mem::replace(&mut self.is_drawn, true) {
            self.simulate(|simulation, input, field| simulation.draw(input, field));
        }
        &self.field
    }

    /// The present colours, cycling included.
    pub fn table(&self) -> Table {
        self.table.cycled(self.cycled, self.preset.palette.cycle_range)
    }

    /// The present picture as RGBA with straight alpha, one pixel for each of the canvas's.
    pub fn paint(&mut self, pixels: &mut [[u8; 4]]) {
        Painter::new(self.table().map(|color| color.0), self.cpu).paint(self.field().indices(), pixels);
    }

    /// Each parameter's present value, motion included.
    pub fn values(&self) -> impl Iterator<Item = (&Param, f32)> + Clone {
        self.tracks.iter().map(|track| &track.param).zip(self.values.iter().copied())
    }

    /// From now on, bends every rate so that it comes round in `length` ticks.
    pub fn close_loop(&mut self, length: u64) -> Seam {
        self.clock.lap = Some(Lap { position: 0, length: length.max(1) });
        let mean = |track: &Track| {
            let (mut track, mut clock, mut sum) = (track.clone(), self.clock, 0.0);
            let ticks = if track.motion.is_some() { length.max(1) } else { 1 };
            for _ in 0..ticks {
                sum += f64::from(track.value());
                track.advance(&clock);
                clock.advance();
            }
            (sum / ticks as f64) as f32
        };
        self.loop_means = Some(self.tracks.iter().map(mean).collect());
        self.simulate(|simulation, input, _| simulation.seam(input, seconds(length)))
    }

    fn simulate<T>(&mut self, step: impl FnOnce(&mut dyn Simulation, &Input, &mut Field) -> T) -> T {
        let input = Input {
            values: &self.values,
            means: self.loop_means.as_ref().unwrap_or(&self.values),
            text: self.preset.text(),
            clock: self.clock,
            stroke: &self.stroke,
            cpu: self.cpu,
        };
        step(&mut *self.simulation, &input, &mut self.field)
    }
}
