//! Plays a preset away from the window's thread, one request at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use effects::{Field, Music, Point, Size};
use egui::{Color32, ColorImage};
use palette::Color;
use scene::{Alpha, HEAD_START, Layer, LayerId, LayerView, Picture, Preset, Renderer};
use shader::Shader;
use web_time::Instant;

use super::frame::{Frame, LayerFrame};
use crate::platform;

/// Ticks that do not fit in this are dropped, so a slow effect runs slowly and still answers edits. Its
/// sliders keep up with a tune all the same.
const TICK_BUDGET: Duration = Duration::from_millis(40);
/// How long a new preset's first picture waits for its code, so that the bare effect does not flash up.
const FIRST_CODE_WAIT: Duration = Duration::from_millis(700);
/// The first picture after a jump takes no longer than this to catch up, so that scrubbing stays lively.
const JUMP_BUDGET: Duration = Duration::from_millis(12);
const CHECKPOINT_BYTES: u64 = if platform::IS_DESKTOP { 320 << 20 } else { 128 << 20 };
/// How many indices either side of the one pointed at light up with it.
const HIGHLIGHT_REACH: u8 = 2;

/// What to show.
#[derive(Clone)]
pub struct View {
    pub preset: Arc<Preset>,
    pub size: Size,
    /// The layer that the pointer, the histogram and the highlight belong to.
    pub layer: LayerId,
    /// An index whose pixels stand out.
    pub highlight: Option<u8>,
    pub music: Option<Arc<dyn Music>>,
    /// The ticks that it goes round in.
    pub lap: Option<Range<u64>>,
    /// Whether it is on a timeline. It then keeps checkpoints, and when paused becomes the export's very frame.
    pub scrubs: bool,
}

#[derive(Clone, Copy)]
pub enum Advance {
    By(u64),
    /// To a tune's tick, whatever that takes.
    To(u64),
}

pub struct Request {
    pub view: View,
    /// Starts afresh, this many ticks in.
    pub restart: Option<u64>,
    pub seek: Option<u64>,
    pub loads_code: bool,
    pub is_paused: bool,
    pub advance: Advance,
    /// Where the pointer went, and whether it was pressed there.
    pub pointer: Vec<(Point, bool)>,
}

impl Request {
    fn is_exact(&self) -> bool {
        self.is_paused && self.view.scrubs
    }
}

#[derive(Default)]
pub struct Engine {
    renderer: Option<Renderer<Shader>>,
    /// egui holds on to an image until it is drawn, so a few take turns.
    images: Vec<Arc<ColorImage>>,
}

impl Engine {
    pub async fn serve(&mut self, request: Request) -> Frame {
        let View { preset, size, .. } = &request.view;
        self.renderer.take_if(|_| request.restart.is_some());
        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(preset.clone(), *size, Shader::live));
        follow(renderer, &request).await;
        let started = Instant::now();
        match request.is_exact() {
            true => approach(renderer, &request).await,
            false => advance(renderer, &request).await,
        }
        renderer.draw(0.0).await;

        let (times, is_ready) = (renderer.take_times(), !renderer.is_behind() && !renderer.is_loading());
        let (picture, views) = (renderer.last_picture(), renderer.layers().collect::<Vec<_>>());
        let indexed = match &picture {
            Picture::Indexed { field, colors } => Some((Arc::new(Field::clone(field)), colors.clone())),
            Picture::Color(_) => None,
        };
        let selected = preset.place_of(request.view.layer);
        let field = match &indexed {
            Some((field, _)) if preset.indexed_by() == selected => Some(field.clone()),
            _ => selected.and_then(|place| views[place].indexed.as_ref()).map(|&(field, _)| Arc::new(field.clone())),
        };
        let layers = views.iter().zip(preset.layers()).zip(&times).map(|((view, layer), &time)| LayerFrame {
            id: layer.id(),
            moving: view.moving.clone(),
            runs_code: view.runs_code,
            is_compiling: view.is_compiling,
            code_error: view.code_error.map(|(error, code)| (error.clone(), code.clone())),
            thumbnail: (views.len() > 1).then(|| thumbnail(view, layer, &picture)).flatten(),
            time,
        });
        let (heard, signals) = renderer.heard();
        Frame {
            preset: preset.clone(),
            tick: renderer.now(),
            size: *size,
            signals,
            tempo: heard.tempo,
            beats: heard.beats,
            image: paint_reusing(&mut self.images, &picture),
            histogram: field.as_deref().map_or([0; 256], histogram),
            highlight: field.as_deref().zip(request.view.highlight).map(|(field, index)| highlight(field, index)),
            indexed,
            field,
            layers: layers.collect(),
            is_ready,
            finishing_time: started.elapsed().saturating_sub(times.iter().sum()),
        }
    }
}

async fn follow(renderer: &mut Renderer<Shader>, request: &Request) {
    let View { preset, size, .. } = &request.view;
    let earlier = renderer.preset().clone();
    if !Arc::ptr_eq(preset, &earlier) {
        renderer.set_preset(preset.clone());
        // With time standing still, the old source's flames would stay for good.
        for layer in preset.layers().iter().filter(|layer| request.is_paused && has_new_source(layer, &earlier)) {
            renderer.replay(layer.id());
        }
    }
    renderer.resize(*size);
    renderer.set_music(request.view.music.clone());
    let lap_start = request.view.lap.as_ref().map_or(0, |lap| lap.start);
    renderer.keep_checkpoints(if request.view.scrubs { CHECKPOINT_BYTES } else { 0 }, lap_start);
    if request.loads_code {
        renderer.begin_loading();
    }
    let idle_wait = if request.is_paused { TICK_BUDGET } else { Duration::ZERO };
    renderer.finish_loading(if request.restart.is_some() { FIRST_CODE_WAIT } else { idle_wait }).await;
    match (request.advance, request.seek) {
        (Advance::By(_), Some(tick)) => renderer.seek(tick),
        (Advance::By(_), None) => renderer.skip(request.restart.filter(|_| request.view.lap.is_none()).unwrap_or(0)),
        (Advance::To(tick), seek) if seek.is_some() || tick < renderer.now() => renderer.seek(tick),
        (Advance::To(tick), _) if request.restart.is_some() || tick - renderer.now() > HEAD_START => {
            renderer.skip(tick - renderer.now());
        }
        (Advance::To(_), _) => {}
    }
}

fn has_new_source(layer: &Layer, earlier: &Preset) -> bool {
    layer.kind().effect().is_some_and(|effect| effect.remembers)
        && earlier.place_of(layer.id()).is_some_and(|place| layer.differs_in_source(&earlier.layers()[place]))
}

/// Gets as near to the export's frame as there is time for.
async fn approach(renderer: &mut Renderer<Shader>, request: &Request) {
    let (started, budget) = (Instant::now(), if request.seek.is_some() { JUMP_BUDGET } else { 2 * TICK_BUDGET });
    renderer.seek(match request.advance {
        Advance::By(ticks) => renderer.now() + ticks,
        Advance::To(tick) => tick,
    });
    while renderer.is_behind() {
        renderer.catch_up_exactly().await;
        if started.elapsed() > budget {
            break;
        }
    }
}

/// Runs the ticks, each with its share of the pointer's path, and spends what time is left on catching up.
async fn advance(renderer: &mut Renderer<Shader>, request: &Request) {
    let (started, layer, mut path) = (Instant::now(), request.view.layer, request.pointer.iter());
    let (ticks, keeps_time) = match request.advance {
        Advance::By(ticks) => (ticks, false),
        Advance::To(tick) => (tick - renderer.now(), true),
    };
    for left in (1..=ticks).rev() {
        let share = path.len().div_ceil(left as usize);
        path.by_ref().take(share).for_each(|&(at, is_pressed)| renderer.point(layer, at, is_pressed));
        renderer.tick().await;
        // So that it gains on the clock even where the passing ticks alone would take all the time.
        if renderer.is_behind() {
            renderer.catch_up().await;
        }
        if let Some(lap) = request.view.lap.as_ref().filter(|lap| !keeps_time && renderer.now() >= lap.end) {
            renderer.seek(lap.start);
        }
        if started.elapsed() > TICK_BUDGET && !request.is_paused {
            if keeps_time {
                renderer.drop_ticks(left - 1).await;
            }
            break;
        }
    }
    path.for_each(|&(at, is_pressed)| renderer.point(layer, at, is_pressed));
    while renderer.is_behind() {
        renderer.catch_up().await;
        if started.elapsed() > TICK_BUDGET {
            break;
        }
    }
}

/// A picture as egui takes it.
pub fn to_image(picture: &Picture) -> Arc<ColorImage> {
    paint_reusing(&mut Vec::new(), picture)
}

fn paint_reusing(images: &mut Vec<Arc<ColorImage>>, picture: &Picture) -> Arc<ColorImage> {
    let sides = [picture.size().width(), picture.size().height()];
    images.retain(|image| image.resolution() == sides);
    let free = images.iter().position(|image| Arc::strong_count(image) == 1);
    let mut image =
        free.map_or_else(|| Arc::new(ColorImage::filled(sides, Color32::TRANSPARENT)), |i| images.swap_remove(i));
    picture.paint(Alpha::Premultiplied, bytemuck::cast_slice_mut(Arc::make_mut(&mut image).pixels_mut()));
    images.push(image.clone());
    image
}

/// A filter with no field of its own shows the whole picture.
fn thumbnail(view: &LayerView, layer: &Layer, whole: &Picture) -> Option<Arc<ColorImage>> {
    let (size, is_filter) = (Size::clamped(80, 44), layer.kind().effect().is_none() && !layer.kind().has_palette());
    let picture = view.picture(size).or_else(|| (is_filter && !layer.is_hidden).then(|| whole.resampled(size)))?;
    Some(to_image(&picture))
}

fn highlight(field: &Field, lit: u8) -> Arc<ColorImage> {
    let veil = |index: u8| if lit.abs_diff(index) <= HIGHLIGHT_REACH { Color::WHITE } else { Color([0, 0, 0, 128]) };
    to_image(&Picture::Indexed { field: Cow::Borrowed(field), colors: (0..=255).map(veil).collect() })
}

fn histogram(field: &Field) -> [u32; 256] {
    const SAMPLES_A_SIDE: usize = 160;
    let mut counts = [0; 256];
    for row in field.rows().step_by(field.size().height().div_ceil(SAMPLES_A_SIDE)) {
        row.iter().step_by(row.len().div_ceil(SAMPLES_A_SIDE)).for_each(|&index| counts[usize::from(index)] += 1);
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preset_warms_up_even_if_more_ticks_pass_than_there_is_time_for() {
        let (preset, mut engine) = (Arc::new(Preset::from_json(r#"{"effect": "fire"}"#).unwrap()), Engine::default());
        let (size, layer) = (Size::clamped(8, 8), preset.layers()[0].id());
        let view = View { preset, size, layer, highlight: None, music: None, lap: None, scrubs: false };
        let is_ready_after = |turn| {
            let (restart, advance) = ((turn == 0).then_some(HEAD_START), Advance::By(u32::MAX.into()));
            let (view, pointer) = (view.clone(), Vec::new());
            let request = Request { view, restart, seek: None, loads_code: true, is_paused: false, advance, pointer };
            pollster::block_on(engine.serve(request)).is_ready
        };
        assert!((0..=HEAD_START / 2).any(is_ready_after));
    }
}
