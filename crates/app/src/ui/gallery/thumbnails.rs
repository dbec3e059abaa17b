//! Small pictures of presets, drawn one at a time in the background, and only for those in view.

use std::collections::HashMap;
use std::sync::Arc;

use effects::{Size, ticks};
use egui::{Align2, Color32, ColorImage, Context, FontId, Rect, TextureHandle, TextureOptions, Ui};
use scene::{Preset, Renderer};
use shader::{PATIENCE, Shader};
use web_time::Instant;

use crate::ui::theme;
use crate::ui::widgets::{color32, paint_table, paint_thumbnail};
use crate::work::{Content, Entry};
use crate::worker::{Wake, Worker};
use crate::{live, platform};

const MOST_KEPT: usize = 200;

type Drawn = (u64, Option<Arc<ColorImage>>);

pub struct Thumbnails {
    /// By fingerprint. A preset whose code does not run has none.
    drawn: HashMap<u64, Option<TextureHandle>>,
    /// Those that were looked for in this frame.
    in_view: Vec<u64>,
    worker: Worker<(u64, Arc<Preset>), Drawn>,
}

impl Thumbnails {
    pub fn new(wake: Wake) -> Self {
        let worker = Worker::start(wake, async |(fingerprint, preset)| (fingerprint, draw(preset).await));
        Self { drawn: HashMap::new(), in_view: Vec::new(), worker }
    }

    /// Takes in a finished picture. Call it once a frame.
    pub fn receive(&mut self, ctx: &Context) {
        if self.drawn.len() > MOST_KEPT {
            self.drawn.retain(|fingerprint, _| self.in_view.contains(fingerprint));
        }
        self.in_view.clear();
        if let Some((fingerprint, image)) = self.worker.receive() {
            self.drawn
                .insert(fingerprint, image.map(|image| ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)));
        }
    }

    /// Paints the picture, or a stand-in until its turn comes. One with code is drawn only if it `may_run_code`.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, entry: &Entry, may_run_code: bool) {
        let stand_in = |fill, text, color| {
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), color);
        };
        let preset = match &entry.content {
            Content::Preset(preset) => preset,
            Content::Palette(palette) => return paint_table(ui.painter(), rect, &palette.table()),
            Content::Unreadable(_) => return stand_in(theme::WELL, "Cannot be read", theme::ERROR),
        };
        self.in_view.push(entry.fingerprint);
        match self.drawn.get(&entry.fingerprint) {
            Some(Some(texture)) => return paint_thumbnail(ui, rect, texture, theme::RADIUS),
            None if (may_run_code || !preset.has_code()) && !self.worker.is_busy() => {
                self.worker.send((entry.fingerprint, preset.clone()));
            }
            _ => {}
        }
        let background = color32(preset.layers()[0].palette.color_at(0.0)).lerp_to_gamma(Color32::BLACK, 0.3);
        stand_in(background, if preset.has_code() { "Code" } else { "" }, theme::QUIET);
    }
}

async fn draw(preset: Arc<Preset>) -> Option<Arc<ColorImage>> {
    // A small fixed canvas keeps its chunky pixels.
    let (height, end) = (preset.size.map_or(144, |size| size.height().min(144)), ticks(preset.poster_time()));
    let (has_code, mut renderer) =
        (preset.has_code(), Renderer::new(preset, Size::clamped(height * 16 / 9, height), Shader::live));
    renderer.begin_loading();
    renderer.finish_loading(PATIENCE).await;
    // Only code can be too slow to wait for. It gets the picture that it has reached by then.
    let started = Instant::now();
    while renderer.now() < end && !(has_code && started.elapsed() > PATIENCE) {
        renderer.tick().await;
        platform::breathe().await;
    }
    let image = live::to_image(&renderer.picture().await);
    (renderer.code_error().is_none() && !renderer.is_loading()).then_some(image)
}
