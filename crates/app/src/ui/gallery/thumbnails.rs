//! Small pictures of presets, drawn one at a time in the background, and only for those in view.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use effects::code::{CodeError, Pipeline};
use effects::{Preset, Size, ticks};
use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use shader::Shader;
use web_time::Instant;

use crate::platform;
use crate::ui::widgets::color32;

const MOST_KEPT: usize = 200;
/// A slow preset gets the picture that it has reached by then.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Thumbnails {
    /// By fingerprint. A preset whose code does not run has none.
    drawn: HashMap<u64, Option<TextureHandle>>,
    /// Those that were looked for in this frame.
    in_view: Vec<u64>,
    requests: async_channel::Sender<(u64, Arc<Preset>)>,
    results: mpsc::Receiver<(u64, Option<ColorImage>)>,
    is_busy: bool,
}

impl Thumbnails {
    pub fn new(wake: Context) -> Self {
        let ((requests, inbox), (outbox, results)) =
            (async_channel::unbounded::<(u64, Arc<Preset>)>(), mpsc::channel());
        platform::spawn(async move || {
            let mut pipeline = None;
            while let Ok((fingerprint, preset)) = inbox.recv().await {
                let pipeline = pipeline.get_or_insert_with(|| {
                    Pipeline::new(&preset, Size::clamped(1, 1), Shader::with_patience(PATIENCE))
                });
                _ = outbox.send((fingerprint, draw(pipeline, &preset).await.ok()));
                wake.request_repaint();
            }
        });
        Self { drawn: HashMap::new(), in_view: Vec::new(), requests, results, is_busy: false }
    }

    /// Takes in a finished picture. Call it once a frame.
    pub fn receive(&mut self, ctx: &Context) {
        if self.drawn.len() > MOST_KEPT {
            self.drawn.retain(|fingerprint, _| self.in_view.contains(fingerprint));
        }
        self.in_view.clear();
        if let Ok((fingerprint, image)) = self.results.try_recv() {
            self.drawn
                .insert(fingerprint, image.map(|image| ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)));
            self.is_busy = false;
        }
    }

    /// The picture, if it is ready. If not, it is drawn when its turn comes, provided that it `may_draw`.
    pub fn get(&mut self, fingerprint: u64, preset: &Arc<Preset>, may_draw: bool) -> Option<&TextureHandle> {
        self.in_view.push(fingerprint);
        if may_draw && !self.is_busy && !self.drawn.contains_key(&fingerprint) {
            self.is_busy = self.requests.try_send((fingerprint, preset.clone())).is_ok();
        }
        self.drawn.get(&fingerprint)?.as_ref()
    }
}

async fn draw(pipeline: &mut Pipeline<Shader>, preset: &Preset) -> Result<ColorImage, CodeError> {
    // A small fixed canvas keeps its chunky pixels.
    let height = preset.size.map_or(144, |size| size.height().min(144));
    let size = Size::clamped(height * 16 / 9, height);
    pipeline.restart(preset, size);
    pipeline.load_code().await?;
    let (started, end) = (Instant::now(), ticks(if preset.effect.name == "scroller" { 7.0 } else { 4.0 }));
    while pipeline.player.now() < end && started.elapsed() < PATIENCE {
        pipeline.tick().await?;
        platform::breathe().await;
    }
    let colors = pipeline.player.table().map(color32);
    let pixels = pipeline.field().await?.indices().iter().map(|&index| colors[usize::from(index)]).collect();
    Ok(ColorImage::new([size.width(), size.height()], pixels))
}
