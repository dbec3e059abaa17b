//! Takes in what comes from outside: pastes and drops, and the outcome of jobs in the background.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use egui::{Context, Event};
use palette::{Color, Ramp};
use scene::code::shadertoy;
use scene::share;

use super::Workbench;
use super::commands::LAYER_MARK;
use super::transfers::{Arrival, Import, Outgoing};
use crate::input::{Form, stem_of};
use crate::platform;
use crate::ui::studio::snapped;
use crate::ui::{Command, KeyEdit, fields, notices, timeline};
use crate::work::{Change, FileJob, FileNews, Home, LibraryNews, Opening};

const STALE: &str = "The file changed, but does not open";

/// A pasted colour. Three or four bare digits are more likely a year than a hex code.
fn pasted_color(text: &str) -> Option<Color> {
    text.parse().ok().filter(|_| text.trim().len() > 4 || !text.trim().bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn tell_notes(ctx: &Context, notes: Vec<String>) {
    notes.into_iter().for_each(|note| notices::news(ctx, format!("Note: {note}.")));
}

impl Workbench {
    /// Takes dropped files, pasted pictures, and pasted text that is not for a text box. A share code never is.
    pub(super) fn take_handed(&mut self, ctx: &Context) -> Result<()> {
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            fields::commit(ctx);
            self.transfers.take_dropped(file);
        }
        let pasted_picture =
            |event: &Event| if let Event::PasteImage(image) = event { Some(image.clone()) } else { None };
        if let Some(image) = ctx.input(|input| input.events.iter().find_map(pasted_picture)) {
            fields::commit(ctx);
            self.transfers.take_pasted_picture(image);
        }
        let is_typing = ctx.text_edit_focused();
        let is_ours =
            |text: &str| !is_typing || shadertoy::is_in(text) || !text.contains("fn ") && share::decode(text).is_ok();
        let pasted = ctx.input_mut(|input| {
            input.events.extract_if(.., |event| matches!(event, Event::Paste(text) if is_ours(text))).next()
        });
        let Some(Event::Paste(text)) = pasted else { return Ok(()) };
        fields::commit(ctx);
        match pasted_color(&text) {
            _ if timeline::has_keys(&text) => self.commands.push(Command::EditKeys(KeyEdit::Paste(text))),
            Some(color) => self.edit_palette(|panels, palette| panels.studio.paste(palette, color))?,
            None => self
                .transfers
                .take_pasted(if text.starts_with(LAYER_MARK) { Import::Layers } else { Import::Anything }, text),
        }
        Ok(())
    }

    /// Asks which of a file's palettes to take, and shows the one that is pointed at.
    pub(super) fn chooser_ui(&mut self, ctx: &Context) -> Result<()> {
        let Some(chooser) = &mut self.chooser else { return Ok(()) };
        let (answer, present) = (chooser.ui(ctx), self.panels.selected(&mut self.work).palette.clone());
        if let Some(tried) = chooser.tried().filter(|_| answer.is_none()) {
            self.panels.preview.palette.insert(present.clone()).recolor(tried.palette.clone());
        }
        let Some((chooser, Some(choice))) = answer.and_then(|answer| Some((self.chooser.take()?, answer))) else {
            return Ok(());
        };
        let news = format!("{} is now the palette", chooser.name);
        // A list is seldom in an order that suits the effect.
        match snapped(&present, &choice.palette).filter(|_| matches!(choice.palette.ramp, Ramp::Colors(_))) {
            Some(palette) => notices::offer(ctx, news, "Snap my gradient to it", Command::Recolor(palette)),
            None => notices::news(ctx, news),
        }
        tell_notes(ctx, choice.notes);
        self.edit_palette(|_, palette| palette.recolor(choice.palette))
    }

    pub(super) fn edit_palette(
        &mut self,
        change: impl FnOnce(&mut super::Panels, &mut palette::Palette),
    ) -> Result<()> {
        let place = self.panels.layers.place(self.work.preset());
        let layer = &self.work.preset().layers()[place];
        let subject = if layer.code().is_some() { "This code" } else { layer.kind().title() };
        ensure!(layer.uses_palette(), "{subject} has no palette. Select a layer that has one, or add Recolor.");
        self.work.edit(|document| change(&mut self.panels, &mut document.preset.layers_mut()[place].palette));
        Ok(())
    }

    pub(super) fn take_arrival(&mut self, ctx: &Context, arrival: Arrival) -> Result<()> {
        match arrival {
            // By itself it would have nothing to work on.
            Arrival::Preset(preset, Form::Code, _) if preset.layers()[0].is_filter() => {
                notices::news(ctx, format!("Added the filter {:.60}", preset.name));
                self.run(ctx, Command::AddLayers(preset.layers().to_vec()))?;
            }
            Arrival::Preset(preset, form, path) => {
                self.panels.is_coding |= form == Form::Code;
                notices::news(ctx, format!("Opened {:.60}", preset.name));
                self.work.open(Opening::read(preset, form, path));
            }
            Arrival::Layers(preset) => self.run(ctx, Command::AddLayers(preset.layers().to_vec()))?,
            Arrival::Artwork(artwork) => self.take_artwork(artwork)?,
            Arrival::LoosePicture(picture) => self.loose_picture = Some(picture),
            Arrival::Font(name) => self.take_font(ctx, &name)?,
            Arrival::Tune(input) => self.open_tune(input),
            Arrival::Palettes(chooser) => self.edit_palette(|_, _| ()).map(|()| self.chooser = Some(chooser))?,
            Arrival::Destination(outgoing, path) => self.write_out(ctx, outgoing, path)?,
        }
        Ok(())
    }

    fn write_out(&mut self, ctx: &Context, outgoing: Outgoing, path: PathBuf) -> Result<()> {
        let is_own_file = self.work.origin().home.file().is_some_and(|own| platform::is_same_file(own, &path));
        ensure!(
            !is_own_file || matches!(outgoing, Outgoing::Preset(..)),
            "{} is this work's own file. Use another name.",
            path.display()
        );
        let tune = self.deck.tune().and_then(|loaded| loaded.path.as_deref());
        ensure!(
            !tune.is_some_and(|tune| platform::is_same_file(tune, &path)),
            "{} is the tune. Use another name.",
            path.display()
        );
        match outgoing {
            Outgoing::Preset(piece, preset) => self.files.send(FileJob::Save { piece, preset, path, expected: None }),
            Outgoing::Frame(picture, preset) => {
                self.files.send(FileJob::Write {
                    path,
                    make: Box::new(move || Ok(export::still(&picture, preset.as_deref())?)),
                });
            }
            Outgoing::Palette(format, palette) => {
                let written = format.write(&palette, &stem_of(&path));
                tell_notes(ctx, written.notes);
                self.files.send(FileJob::Write { path, make: Box::new(|| Ok(written.bytes)) });
            }
            Outgoing::Export(subject, settings) => {
                self.exporter.start(subject, settings, self.preferences.has_atlas, path)
            }
        }
        Ok(())
    }

    pub(super) fn take_file_news(&mut self, ctx: &Context, news: FileNews) -> Result<()> {
        match news {
            FileNews::Saved(piece, preset, path) => {
                notices::written(ctx, "Saved", &path);
                // A download may be refused, so in a browser the draft stays.
                if platform::IS_DESKTOP {
                    self.work.mark_saved(piece, preset, Home::File(path, Form::Json));
                }
            }
            FileNews::Written(path) => notices::written(ctx, "Saved", &path),
            FileNews::Found(piece, found) if piece == self.work.piece() => {
                notices::withdraw(ctx, STALE);
                self.work.follow_file(found.map_err(|error| error.context(STALE))?)?;
            }
            FileNews::NeedsAnotherName(piece) if piece == self.work.piece() => self.save_as(),
            FileNews::Found(..) | FileNews::NeedsAnotherName(_) => {}
            FileNews::Failed(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn take_library_news(&mut self, ctx: &Context, news: LibraryNews) -> Result<()> {
        match news {
            LibraryNews::Opened(opening) => self.work.open(opening),
            LibraryNews::Kept { piece, preset, key } => {
                notices::news(ctx, "Kept in your gallery");
                if piece != self.work.piece() || self.work.origin().home.file().is_none() {
                    self.work.mark_saved(piece, preset, Home::Gallery(key));
                }
            }
            LibraryNews::Renamed { key, name } => self.work.follow_rename(&key, &name),
            LibraryNews::Deleted { key, name } => {
                notices::offer(ctx, format!("Deleted {name:.60}"), "Bring it back", Change::Restore(key).into())
            }
            LibraryNews::NotDeleted { key, error } => {
                notices::error_with_remedy(ctx, error, "Delete for good", Change::DeleteForGood(key).into())
            }
            LibraryNews::Failed(error) => return Err(error),
        }
        Ok(())
    }
}
