//! Where a picture or a font that has come in goes.

use std::sync::Arc;

use anyhow::Result;
use effects::Effect;
use egui::Context;
use scene::{ArtworkFile, Kind};

use super::Workbench;
use super::transfers::Arrival;
use crate::ui::studio::Chooser;
use crate::ui::{Command, dialogs, notices};
use crate::{builtin, fonts};

/// A picture that was not chosen for any one use.
pub struct LoosePicture {
    pub name: String,
    pub artwork: Arc<ArtworkFile>,
    /// If it can be read as one.
    pub palettes: Option<Chooser>,
}

#[derive(Clone, Copy)]
enum Use {
    Source,
    NewLayer(&'static Effect),
    Palette,
}

impl Workbench {
    /// Feeds the selected layer.
    pub(super) fn take_artwork(&mut self, artwork: Arc<ArtworkFile>) -> Result<()> {
        let place = self.panels.layers.place(self.work.preset());
        Ok(self.work.edit(|document| document.preset.set_artwork(place, artwork))?)
    }

    pub(super) fn take_font(&mut self, ctx: &Context, name: &str) -> Result<()> {
        let (place, layer) = (self.panels.layers.place(self.work.preset()), self.panels.selected(&mut self.work));
        if layer.kind().text().is_none() {
            let mut title = builtin::layer(Kind::Effect(Effect::TITLE));
            fonts::set(&mut title, name)?;
            return self.run(ctx, Command::AddLayers(vec![title]));
        }
        self.work.edit(|document| fonts::set(&mut document.preset.layers_mut()[place], name))?;
        notices::news(ctx, format!("{name} is now the font"));
        Ok(())
    }

    /// Asks what a loose picture is for.
    pub(super) fn loose_picture_ui(&mut self, ctx: &Context) -> Result<()> {
        let Some(picture) = &self.loose_picture else { return Ok(()) };
        let layer = self.panels.selected(&mut self.work);
        let (kind, has_palette) = (layer.kind(), layer.uses_palette());
        let own = kind.effect().filter(|_| layer.uses_artwork());
        let mut uses = Vec::from_iter(own.map(|_| (Use::Source, format!("Use it in the {} layer", kind.name()))));
        for (effect, words) in [
            (Effect::FIRE, "Burn it, in a new layer"),
            (Effect::TITLE, "Add its shape, as a title"),
            (Effect::IMAGE, "Add it in its own colours"),
        ] {
            uses.extend(
                (own != Some(effect) || effect == Effect::IMAGE).then(|| (Use::NewLayer(effect), words.into())),
            );
        }
        uses.extend((picture.palettes.is_some() && has_palette).then(|| (Use::Palette, "Take its palette".into())));
        let Some(answer) = dialogs::options_ui(ctx, "What is this picture for?", &picture.name, &uses) else {
            return Ok(());
        };
        match self.loose_picture.take().zip(answer) {
            Some((picture, Use::Source)) => self.take_artwork(picture.artwork),
            Some((picture, Use::NewLayer(effect))) => {
                let mut layer = builtin::layer(Kind::Effect(effect));
                layer.set_artwork(Some(picture.artwork));
                self.run(ctx, Command::AddLayers(vec![layer]))
            }
            Some((LoosePicture { palettes: Some(chooser), .. }, _)) => {
                self.take_arrival(ctx, Arrival::Palettes(chooser))
            }
            _ => Ok(()),
        }
    }
}
