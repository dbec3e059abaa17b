use palette::Table;

use crate::clock::{Clock, seconds};
use crate::effect::{Input, Simulation};
use crate::{Cpu, Effect, Field, Heard, Material, Painter, Point, Seam, Size, USUAL_TEMPO, did_you_mean};

/// A longer path within one tick is thinned to this many points.
const MOST_STROKE_POINTS: usize = 24;

/// One effect, running.
#[derive(Clone)]
pub struct Animation {
    effect: &'static Effect,
    simulation: Box<dyn Simulation>,
    cpu: Cpu,
    clock: Clock,
    values: Vec<f32>,
    loop_means: Option<Vec<f32>>,
    material: Material,
    /// Until it is told otherwise, it hears silence at the usual tempo.
    heard: Option<Heard>,
    /// The pressed pointer's path since the last tick.
    stroke: Vec<Point>,
    pointer: Option<(Point, bool)>,
    field: Field,
    is_drawn: bool,
}

impl Animation {
    /// At time 0, with every parameter at its default.
    pub fn new(effect: &'static Effect, size: Size, seed: u32) -> Self {
        Self {
            effect,
            simulation: (effect.start)(size, seed),
            cpu: Cpu::default(),
            clock: Clock::default(),
            values: effect.params().map(|param| param.default as f32).collect(),
            loop_means: None,
            material: Material {
                text: effect.source.text.as_ref().map_or("", |text| text.default).into(),
                ..Material::default()
            },
            heard: None,
            stroke: Vec::new(),
            pointer: None,
            field: Field::new(size),
            is_drawn: false,
        }
    }

    pub fn with_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    pub fn set(&mut self, name: &str, value: f64) -> Result<(), String> {
        let names = || self.effect.params().map(|param| &*param.name);
        match self.effect.params().zip(&mut self.values).find(|(param, _)| param.name == name) {
            Some((param, slot)) if param.allows(value) => (*slot, self.is_drawn) = (value as f32, false),
            Some((param, _)) => return Err(format!("{name} must be from {} to {}", param.min, param.max)),
            None => return Err(format!("there is no parameter \"{name:.40}\"{}", did_you_mean(name, names()))),
        }
        Ok(())
    }

    /// Sets the parameters in declared order, each kept within its range.
    pub fn set_all(&mut self, values: &[f32]) {
        for ((slot, value), param) in self.values.iter_mut().zip(values).zip(self.effect.params()) {
            let value = value.max(param.min as f32).min(param.max as f32);
            self.is_drawn &= std::mem::replace(slot, value) == value;
        }
    }

    pub fn set_text(&mut self, text: &str) {
        self.set_material(Material { text: text.into(), ..self.material.clone() });
    }

    pub fn set_material(&mut self, material: Material) {
        (self.material, self.is_drawn) = (material, false);
    }

    /// Tells it the sound at the present tick.
    pub fn hear(&mut self, heard: Heard) {
        self.is_drawn &= self.heard.replace(heard) == Some(heard);
    }

    pub fn effect(&self) -> &'static Effect {
        self.effect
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

    /// About how much memory a clone takes for each pixel.
    pub fn copied_bytes_per_pixel(&self) -> u64 {
        // What remembers keeps one plane and its stencil, and makes the rest again.
        1 + if self.effect.remembers { 3 } else { self.effect.bytes_per_pixel }
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.clock.tick
    }

    /// Moves the pointer. While it is pressed, the next tick follows the whole path.
    pub fn point(&mut self, at: Point, is_pressed: bool) {
        if is_pressed {
            if !self.is_pressed() {
                self.stroke.clear();
            }
            self.stroke.push(at);
        }
        self.pointer = Some((at, is_pressed));
    }

    pub fn forget_pointer(&mut self) {
        (self.pointer, self.stroke) = (None, Vec::new());
    }

    /// Where the pointer was last, and whether it is pressed.
    pub fn pointer(&self) -> Option<(Point, bool)> {
        self.pointer
    }

    fn is_pressed(&self) -> bool {
        self.pointer.is_some_and(|(_, is_pressed)| is_pressed)
    }

    pub fn tick(&mut self) {
        if self.stroke.len() > MOST_STROKE_POINTS {
            let last = self.stroke.len() - 1;
            (0..MOST_STROKE_POINTS).for_each(|i| self.stroke[i] = self.stroke[i * last / (MOST_STROKE_POINTS - 1)]);
            self.stroke.truncate(MOST_STROKE_POINTS);
        }
        self.simulate(|simulation, input, _| simulation.tick(input));
        // The next piece of the stroke starts where this one ended.
        self.stroke.drain(..self.stroke.len().saturating_sub(self.is_pressed().into()));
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

    /// The picture as it was when [`Self::field`] was last called.
    pub fn last_field(&self) -> &Field {
        &self.field
    }

    /// The premultiplied pixels as of that call, if the effect has colours of its own and no use for a field.
    pub fn last_colors(&self) -> Option<&[[u8; 4]]> {
        self.simulation.colors().filter(|colors| colors.len() == self.size().area())
    }

    /// The present field as RGBA with straight alpha, one pixel for each of the canvas's.
    pub fn paint(&mut self, table: &Table, pixels: &mut [[u8; 4]]) {
        Painter::new(table.map(|color| color.0), self.cpu).paint(self.field().indices(), pixels);
    }

    /// From now on, bends every rate so that it comes round in `length` ticks, over which the
    /// parameters will average `means`.
    pub fn close_loop(&mut self, length: u64, means: Vec<f32>) -> Seam {
        self.clock.close_loop(length);
        self.loop_means = Some(means);
        self.simulate(|simulation, input, _| simulation.seam(input, seconds(length)))
    }

    /// Whether every picture with the present settings shows all of the text, large enough to read.
    pub fn shows_all_text(&mut self) -> bool {
        self.simulate(|simulation, input, _| simulation.shows_all_text(input))
    }

    fn simulate<T>(&mut self, step: impl FnOnce(&mut dyn Simulation, &Input, &mut Field) -> T) -> T {
        let input = Input {
            values: &self.values,
            means: self.loop_means.as_ref().unwrap_or(&self.values),
            material: &self.material,
            clock: self.clock,
            heard: &self.heard.unwrap_or_else(|| Heard::silence(self.clock.tick as f64, USUAL_TEMPO)),
            stroke: &self.stroke,
            cpu: self.cpu,
        };
        step(&mut *self.simulation, &input, &mut self.field)
    }
}
