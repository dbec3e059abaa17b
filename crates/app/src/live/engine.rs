//! Plays a preset away from the window's thread, one request at a time.

use std::sync::Arc;
use std::time::Duration;

use effects::code::{CodeError, Pipeline};
use effects::{Cpu, Field, Painter, Point, Preset, Size};
use egui::{Color32, ColorImage};
use palette::{Palette, Table};
use shader::Shader;
use web_time::Instant;

/// Ticks that do not fit in this are dropped, so a slow effect runs slowly and still answers edits.
const TICK_BUDGET: Duration = Duration::from_millis(40);
/// Code that takes longer for one picture is given up on.
const PATIENCE: Duration = Duration::from_secs(4);
/// How many indices either side of the one pointed at light up with it.
const HIGHLIGHT_REACH: u8 = 2;

/// What to show.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub preset: Arc<Preset>,
    pub size: Size,
    /// Colours to try in place of the preset's.
    pub preview: Option<Palette>,
    /// An index whose pixels stand out.
    pub highlight: Option<u8>,
}

pub struct Request {
    pub scene: Scene,
    pub restarts: bool,
    pub loads_code: bool,
    pub ticks: u64,
    /// Where the pointer went, and whether it was pressed there.
    pub pointer: Vec<(Point, bool)>,
}

/// A finished picture, and what the panels want to know about it.
pub struct Frame {
    pub preset: Arc<Preset>,
    pub tick: u64,
    pub field: Field,
    pub table: Table,
    pub image: Arc<ColorImage>,
    /// How common each index is, in a sample of the pixels.
    pub histogram: [u32; 256],
    /// The present values of the parameters with motion.
    pub moving: Vec<(String, f32)>,
    /// The latest trouble with code, and the preset whose code it is about.
    pub code_error: Option<(CodeError, Arc<Preset>)>,
    pub effect_time: Duration,
    pub palette_time: Duration,
}

pub struct Engine {
    pipeline: Pipeline<Shader>,
    preset: Arc<Preset>,
    /// The preset whose code was compiled last.
    loaded: Arc<Preset>,
    code_error: Option<CodeError>,
    /// egui holds on to an image until it is drawn, so a few take turns.
    images: Vec<Arc<ColorImage>>,
}

impl Engine {
    pub fn new(Scene { preset, size, .. }: &Scene) -> Self {
        let pipeline = Pipeline::new(preset, *size, Shader::with_patience(PATIENCE));
        Self { pipeline, preset: preset.clone(), loaded: preset.clone(), code_error: None, images: Vec::new() }
    }

    pub async fn serve(&mut self, request: Request) -> Frame {
        let started = Instant::now();
        self.follow(&request).await;
        self.advance(&request).await;
        let field = loop {
            match self.pipeline.field().await {
                Ok(field) => break field.clone(),
                // The failed program is gone, so this ends with an older one or the bare effect.
                Err(error) => self.code_error = Some(error),
            }
        };
        let effect_time = started.elapsed();

        let player = &self.pipeline.player;
        let moving = player.values().filter(|(param, _)| self.preset.motion.contains_key(&*param.name));
        let moving = moving.map(|(param, value)| (param.name.to_string(), value)).collect();
        let (tick, table) =
            (player.now(), request.scene.preview.as_ref().map_or_else(|| player.table(), Palette::table));
        let (image, histogram) = (self.paint(&field, &table, request.scene.highlight), histogram(&field));
        let code_error = self.code_error.clone().map(|error| (error, self.loaded.clone()));
        let palette_time = started.elapsed() - effect_time;
        Frame {
            preset: self.preset.clone(),
            tick,
            field,
            table,
            image,
            histogram,
            moving,
            code_error,
            effect_time,
            palette_time,
        }
    }

    async fn follow(&mut self, request: &Request) {
        let Scene { preset, size, .. } = &request.scene;
        if request.restarts {
            self.pipeline.restart(preset, *size);
        } else if !Arc::ptr_eq(preset, &self.preset) {
            self.pipeline.player.set_preset(preset);
        }
        self.pipeline.player.resize(*size);
        self.preset = preset.clone();
        if request.loads_code {
            (self.code_error, self.loaded) = (self.pipeline.load_code().await.err(), preset.clone());
        }
    }

    /// Runs the ticks, each with its share of the pointer's path.
    async fn advance(&mut self, request: &Request) {
        let started = Instant::now();
        let mut path = request.pointer.iter();
        for left in (1..=request.ticks).rev() {
            let share = path.len().div_ceil(left as usize);
            path.by_ref().take(share).for_each(|&(at, is_pressed)| self.pipeline.player.point(at, is_pressed));
            if let Err(error) = self.pipeline.tick().await {
                self.code_error = Some(error);
            }
            if started.elapsed() > TICK_BUDGET {
                break;
            }
        }
        path.for_each(|&(at, is_pressed)| self.pipeline.player.point(at, is_pressed));
    }

    fn paint(&mut self, field: &Field, table: &Table, highlight: Option<u8>) -> Arc<ColorImage> {
        let sides = [field.size().width(), field.size().height()];
        self.images.retain(|image| image.resolution() == sides);
        let free = self.images.iter().position(|image| Arc::strong_count(image) == 1);
        let mut image = free
            .map_or_else(|| Arc::new(ColorImage::filled(sides, Color32::TRANSPARENT)), |i| self.images.swap_remove(i));
        let colors = std::array::from_fn(|index| {
            let [r, g, b, a] = table[index].premultiplied();
            match highlight.map(|lit| lit.abs_diff(index as u8) <= HIGHLIGHT_REACH) {
                Some(true) => [255; 4],
                Some(false) => [r / 2, g / 2, b / 2, a],
                None => [r, g, b, a],
            }
        });
        Painter::new(colors, Cpu::default())
            .paint(field.indices(), bytemuck::cast_slice_mut(Arc::make_mut(&mut image).pixels_mut()));
        self.images.push(image.clone());
        image
    }
}

fn histogram(field: &Field) -> [u32; 256] {
    const SAMPLES_A_SIDE: usize = 160;
    let mut counts = [0; 256];
    for row in field.rows().step_by(field.size().height().div_ceil(SAMPLES_A_SIDE)) {
        row.iter().step_by(row.len().div_ceil(SAMPLES_A_SIDE)).for_each(|&index| counts[usize::from(index)] += 1);
    }
    counts
}
