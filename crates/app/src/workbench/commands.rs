//! Carries out what the panels and keys ask for.

use anyhow::{Result, anyhow};
use effects::{Preset, share, surprise};
use egui::Context;

use super::Workbench;
use super::files::{Opened, Saved};
use crate::input::Form;
use crate::platform;
use crate::ui::widgets::color32;
use crate::ui::{Action, Command, notices};
use crate::work::{self, Entry, Opening, Shelf};

impl Workbench {
    pub(super) fn run(&mut self, ctx: &Context, command: Command) -> Result<()> {
        match command {
            Command::Do(action) => self.act(ctx, action)?,
            Command::Pick(Entry { shelf: Shelf::Drafts, key, .. }) => {
                let opening = self.autosave.resume(&key, self.library.draft(&key)?);
                self.open(opening);
            }
            Command::Pick(entry) => self.open(Opening::untouched(preset_of(&entry)?)),
            Command::Duplicate(entry) => {
                let mut copy = preset_of(&entry)?;
                copy.name += if entry.shelf == Shelf::Mine { " copy" } else { "" };
                self.library.add(&copy)?;
                self.gallery.shelf = Shelf::Mine;
            }
            Command::Rename { key, name } => self.library.rename(&key, &name)?,
            Command::Delete { key, name } => {
                self.library.delete(&key)?;
                notices::undoable(ctx, format!("Deleted {name:.60}"), Command::Undelete { key });
            }
            Command::Undelete { key } => self.library.undelete(&key)?,
            Command::KeepPalette { name } => self.library.add_palette(&name, &self.document.preset.palette)?,
            Command::ExportPalette(format) => self.ask_to_save(ctx, Saved::Palette(format)),
            Command::StartExport => self.ask_to_save(ctx, Saved::Export(self.preferences.export)),
        }
        Ok(())
    }

    pub(super) fn open(&mut self, opening: Opening) {
        // The work that is left must be kept as it is now, before the gallery looks for drafts.
        self.autosave.follow(&mut self.document);
        self.document.open(opening);
        self.on_other_work();
    }

    fn on_other_work(&mut self) {
        self.autosave.follow(&mut self.document);
        self.library.reload();
        self.live.open();
    }

    fn act(&mut self, ctx: &Context, action: Action) -> Result<()> {
        match action {
            Action::New => self.open(Opening::untouched(Preset::new(self.document.preset.effect))),
            Action::Open => self.ask_to_open(ctx, Opened::Anything),
            Action::ImportPalette => self.ask_to_open(ctx, Opened::Palette),
            Action::Save => self.save(ctx)?,
            Action::SaveAs => self.ask_to_save(ctx, Saved::Preset),
            Action::AddToGallery => {
                self.library.add(&self.document.preset)?;
                self.gallery.shelf = Shelf::Mine;
                if self.document.origin().file.is_none() {
                    let saved = self.document.shared();
                    self.document.origin().saved = saved;
                }
                notices::news(ctx, "Added to your gallery");
            }
            Action::Undo | Action::Redo => {
                self.document.settle();
                self.autosave.follow(&mut self.document);
                let (furthest, mut origin) = (self.document.furthest(), self.document.origin().clone());
                let has_left = if action == Action::Undo { self.document.undo() } else { self.document.redo() };
                if has_left {
                    // Undoing back past a piece of work must not leave its draft undone too.
                    self.autosave.keep(furthest, &mut origin);
                    self.on_other_work();
                }
            }
            Action::DarkToTransparent => self.document.preset.palette.dark_to_transparent(),
            Action::Surprise | Action::SurpriseParams | Action::SurprisePalette => {
                self.document.settle();
                if action != Action::SurprisePalette {
                    surprise::vary_params(&mut self.document.preset, platform::entropy());
                }
                if action != Action::SurpriseParams {
                    surprise::vary_palette(&mut self.document.preset, platform::entropy());
                }
                self.document.settle();
            }
            Action::ToggleCode => {
                self.layout.toggle_code();
                self.editor.focus();
            }
            Action::Share => self.share(ctx),
            Action::Export => {
                self.exporter.is_open = !self.exporter.is_open;
                let size = &mut self.preferences.export.size;
                *size = self.document.preset.size.unwrap_or(*size);
            }
            Action::SaveFrame => {
                let Some(frame) = self.frame() else { return Ok(()) };
                let png = export::still(
                    &frame.field,
                    &frame.table,
                    self.preferences.export.has_preset.then_some(&frame.preset),
                )?;
                self.ask_to_save(ctx, Saved::Frame(png));
            }
            Action::CopyFrame => {
                let Some(frame) = self.frame() else { return Ok(()) };
                let pixels =
                    frame.field.indices().iter().map(|&index| color32(frame.table[usize::from(index)])).collect();
                ctx.copy_image(egui::ColorImage::new(frame.image.resolution(), pixels));
                notices::news(ctx, "Frame copied");
            }
            Action::TogglePause => self.live.is_paused = !self.live.is_paused,
            Action::Step => self.live.step(),
            Action::Restart => self.live.restart(),
            Action::FullScreen => self.layout.set_full_screen(ctx, !self.layout.is_full_screen),
            Action::Shortcuts => self.layout.shows_shortcuts = !self.layout.shows_shortcuts,
        }
        Ok(())
    }

    /// Writes only to the JSON file that this work came from, and not over changes that were never seen.
    fn save(&mut self, ctx: &Context) -> Result<()> {
        let file = self.document.origin().file.clone();
        match file {
            Some((path, Form::Json)) if self.disk.check(&mut self.document).is_ok() => {
                if self.disk.conflict.is_none() {
                    let preset = self.document.shared();
                    work::save(preset, &mut self.document.origin(), &path)?;
                    notices::news(ctx, format!("Saved {}", path.display()));
                }
            }
            _ => self.ask_to_save(ctx, Saved::Preset),
        }
        Ok(())
    }

    fn share(&self, ctx: &Context) {
        let (code, site) =
            (share::encode(&self.document.preset), platform::site().unwrap_or_else(|| self.preferences.site.clone()));
        let (text, news) = match site.trim().split('#').next().unwrap_or_default() {
            "" => (code, "Code copied. Anyone can paste it into demolab."),
            site => (format!("{site}#{code}"), "Link copied"),
        };
        ctx.copy_text(text);
        notices::news(ctx, news);
    }
}

fn preset_of(entry: &Entry) -> Result<Preset> {
    entry.preset.as_deref().cloned().map_err(|problem| anyhow!("{problem}"))
}
