//! The document's file: saving to it, and following it when something else does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result, ensure};
use effects::Preset;

use super::{Document, Origin};
use crate::input::{Form, Input};
use crate::platform::{self, Watch};

/// Seconds to wait after a change, since an editor may empty a file before it writes.
const SETTLING: f64 = 0.08;

pub fn save(preset: Arc<Preset>, origin: &mut Origin, path: &Path) -> Result<()> {
    let json = preset.to_json();
    ensure!(json.len() <= palette::MAX_TEXT_BYTES, "a preset can be at most 4 MB; simplify the palette");
    platform::save(path, json.as_bytes()).with_context(|| format!("cannot save {}", path.display()))?;
    (origin.saved, origin.file) = (preset, platform::HAS_FILES.then(|| (path.into(), Form::Json)));
    Ok(())
}

#[derive(Default)]
pub struct Disk {
    /// What the file holds now, while it and the document have both changed.
    pub conflict: Option<Preset>,
    watched: Option<PathBuf>,
    watch: Option<Watch>,
    has_changed: Arc<AtomicBool>,
    check_at: Option<f64>,
}

impl Disk {
    /// Watches the document's file. Returns how reading it went, whenever it was read.
    pub fn follow(&mut self, ctx: &egui::Context, document: &mut Document) -> Option<Result<()>> {
        let path = document.origin().file.clone().map(|(path, _)| path);
        if path != self.watched {
            let (has_changed, ctx) = (self.has_changed.clone(), ctx.clone());
            let changed = move || {
                has_changed.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            };
            self.has_changed.store(path.is_some(), Ordering::Relaxed);
            self.watch = path.as_ref().and_then(|path| Watch::new(path, changed).ok());
            (self.watched, self.conflict) = (path, None);
        }
        let now = ctx.input(|input| input.time);
        if self.has_changed.swap(false, Ordering::Relaxed) {
            self.check_at = Some(now + SETTLING);
        }
        if self.check_at? > now {
            ctx.request_repaint_after_secs(SETTLING as f32);
            return None;
        }
        self.check_at = None;
        Some(self.check(document))
    }

    /// Takes in what changed in the file, or holds it as a conflict if that would replace edits.
    pub fn check(&mut self, document: &mut Document) -> Result<()> {
        self.conflict = None;
        let origin = document.origin().clone();
        let Some((path, form)) = origin.file.filter(|(path, _)| path.exists()) else { return Ok(()) };
        let (on_disk, _) = Input::file(&path)?.preset()?;
        let same = |a: &Preset, b: &Preset| if form == Form::Wgsl { a.code() == b.code() } else { a == b };
        if same(&on_disk, &origin.saved) {
            return Ok(());
        }
        let has_edits = !same(&document.preset, &origin.saved) && !same(&document.preset, &on_disk);
        self.conflict = Some(on_disk);
        if has_edits { Ok(()) } else { self.resolve(document, true) }
    }

    /// Ends a conflict in favour of the file or of the edits.
    pub fn resolve(&mut self, document: &mut Document, takes_file: bool) -> Result<()> {
        let Some(on_disk) = self.conflict.take() else { return Ok(()) };
        let is_code = matches!(document.origin().file, Some((_, Form::Wgsl)));
        document.settle();
        if takes_file && is_code {
            // The file has only the code, so sliders and palette stay.
            document.preset.set_code(on_disk.code())?;
        } else if takes_file {
            document.preset = on_disk.clone();
        }
        document.settle();
        document.origin().saved = Arc::new(on_disk);
        Ok(())
    }
}
