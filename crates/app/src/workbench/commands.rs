//! Carries out what the panels and keys ask for.

use anyhow::{Context as _, Result, bail};
use egui::Context;
use export::{Format, Settings};
use scene::{Blend, Preset, share, surprise};

use super::Workbench;
use super::transfers::{Import, Outgoing};
use crate::input::{Form, slug};
use crate::ui::{Action, Command, notices};
use crate::work::{Change, Content, Entry, FileJob, Home, Opening, Section};
use crate::{builtin, platform};

/// Put before a share code, it makes pasting add the layers and not open the preset.
pub const LAYER_MARK: &str = "Layer for ";

impl Workbench {
    pub(super) fn run(&mut self, ctx: &Context, command: Command) -> Result<()> {
        match command {
            Command::Do(action) => self.act(ctx, action)?,
            Command::Pick(Entry { content: Content::Unreadable(problem), .. }) => bail!(problem),
            Command::Pick(Entry { section: Section::BuiltIn, content: Content::Preset(preset), .. }) => {
                self.work.open(Opening::untouched((*preset).clone()));
            }
            Command::Pick(entry) => self.library.change(Change::Open(entry.key)),
            Command::PickNumber(place) => self.pick_number(ctx, place)?,
            Command::Press(button) => self.press(ctx, button)?,
            Command::Learn(target) => self.remote.learn(target),
            Command::Unlearn(target) => self.remote.mappings.forget(&target, self.work.preset()),
            Command::SetPort(address) => self.set_port(address.as_deref())?,
            Command::Library(change) => {
                if let Change::CopyToMine(_) = *change {
                    self.panels.gallery.section = Section::Mine;
                }
                self.work.keep();
                self.library.change(*change);
            }
            Command::SwitchEffect(kind) => {
                let layer = self.panels.selected(&mut self.work).id();
                self.work.edit(|document| document.switch_effect(layer, kind));
                // An effect with nothing to tweak is there to be coded on.
                self.panels.is_coding |= kind.own_params().next().is_none();
            }
            Command::AddLayers(layers) => {
                self.work.edit(|document| self.panels.layers.add(&mut document.preset, &layers))?;
                self.panels.is_coding |=
                    layers.iter().all(|layer| layer.kind().own_params().next().is_none() && layer.code().is_none());
            }
            Command::CopyLayer(id) => {
                let layer = self.work.preset().place_of(id).map(|place| self.work.preset().layers()[place].clone());
                let code = share::encode(&layer.context("That layer is gone.")?.into());
                self.transfers
                    .copy_text(format!("{LAYER_MARK}{code}"), "Layer copied. Paste it here or in another window.");
            }
            Command::Seek(tick) => {
                self.seek_tune(effects::seconds(tick));
                self.live.seek(tick);
            }
            Command::EditKeys(edit) => {
                let (mut preset, tick) = (self.work.preset().clone(), self.live.playhead());
                let place = self.panels.layers.place(&preset);
                self.panels.timeline.edit_keys(&mut preset, place, &edit, tick)?;
                self.work.edit(|document| document.preset = preset);
            }
            Command::Listen(device) => self.listen(device),
            Command::CopyText(text) => self.transfers.copy_text(text, "Copied"),
            Command::Recolor(colors) => self.edit_palette(|_, palette| palette.recolor(colors))?,
            Command::ExportPalette(format) => {
                let palette = self.panels.selected(&mut self.work).palette.clone();
                self.ask_to_save(Outgoing::Palette(format, palette));
            }
            Command::Export(settings) => {
                let subject = self.export_subject();
                self.ask_to_save(Outgoing::Export(subject, settings));
            }
        }
        Ok(())
    }

    fn act(&mut self, ctx: &Context, action: Action) -> Result<()> {
        match action {
            Action::New => {
                let kind = Some(self.panels.selected(&mut self.work).kind()).filter(|kind| kind.takes_code());
                let first = scene::Kind::Effect(effects::EFFECTS[0]);
                self.work.open(Opening::untouched(builtin::layer(kind.unwrap_or(first)).into()));
            }
            Action::Open => self.transfers.ask_to_open(Import::Anything),
            Action::ImportPalette => self.transfers.ask_to_open(Import::Palette),
            Action::ChoosePicture => self.transfers.ask_to_open(Import::Picture),
            Action::OpenFont => self.transfers.ask_to_open(Import::Font),
            Action::OpenTune => self.transfers.ask_to_open(Import::Tune),
            Action::StopMusic => self.stop_music(),
            Action::ToggleMute => self.deck.volume.is_muted ^= true,
            Action::TapTempo => {
                self.work.document.preset.tempo = self.taps.add(ctx.time()).or(self.work.preset().tempo)
            }
            Action::MoveToMusic => {
                let place = self.panels.layers.place(self.work.preset());
                self.work.edit(|document| document.preset.layers_mut()[place].move_to_music());
            }
            Action::Save => self.save(),
            Action::SaveAs => self.save_as(),
            Action::AddToGallery => self.keep_in_gallery(None),
            Action::Undo => self.work.undo(),
            Action::Redo => self.work.redo(),
            Action::DarkToTransparent => self.work.edit(|document| {
                let preset = &mut document.preset;
                if let Some(place) = preset.shown().into_iter().find(|&place| preset.blend(place) == Blend::Normal) {
                    preset.layers_mut()[place].palette.dark_to_transparent();
                }
            }),
            Action::Surprise | Action::SurpriseParams | Action::SurprisePalette => {
                let place = self.panels.layers.place(self.work.preset());
                self.work.edit(|document| {
                    let layer = &mut document.preset.layers_mut()[place];
                    if action != Action::SurprisePalette {
                        surprise::vary_params(layer, platform::entropy());
                    }
                    if action != Action::SurpriseParams {
                        surprise::vary_palette(layer, platform::entropy());
                    }
                });
            }
            Action::ToggleCode => self.panels.toggle_code(),
            Action::ToggleTimeline => self.panels.toggle_timeline(),
            Action::ToggleLive => self.panels.live.is_open ^= true,
            Action::ToggleOutput => self.output.toggle(),
            Action::Share => self.share(ctx),
            Action::Export => self.exporter.is_open = !self.exporter.is_open,
            Action::SaveFrame => {
                let Some(frame) = self.frame() else { return Ok(()) };
                let still = Settings { format: Format::Png, size: frame.size, ..self.preferences.export };
                self.ask_to_save(Outgoing::Frame(
                    frame.picture(),
                    still.carries(&frame.preset).then(|| frame.preset.clone()),
                ));
            }
            Action::CopyFrame => {
                self.frame().into_iter().for_each(|frame| self.transfers.copy_picture(frame.picture()))
            }
            Action::TogglePause => self.live.playback.is_paused ^= true,
            Action::Step => {
                let tick = self.live.step();
                self.seek_tune(effects::seconds(tick));
            }
            Action::Restart => {
                self.seek_tune(0.0);
                self.live.restart();
            }
            Action::FullScreen | Action::LeaveFullScreen => {
                self.panels.is_full_screen = action == Action::FullScreen && !self.panels.is_full_screen;
                platform::set_full_screen(ctx, self.panels.is_full_screen);
            }
            Action::Shortcuts => self.shows_shortcuts = true,
        }
        Ok(())
    }

    fn ask_to_save(&self, outgoing: Outgoing) {
        let own_stem = self.work.origin().home.file().and_then(|path| Some(path.file_stem()?.display().to_string()));
        self.transfers.ask_to_save(outgoing, &own_stem.unwrap_or_else(|| slug(&self.work.preset().name)));
    }

    pub(super) fn save_as(&mut self) {
        let preset = self.work.shared();
        self.ask_to_save(Outgoing::Preset(self.work.piece(), preset));
    }

    /// Writes only to the JSON file or the gallery card that this work came from.
    fn save(&mut self) {
        let (origin, piece) = (self.work.origin().clone(), self.work.piece());
        match origin.home {
            Home::File(path, Form::Json) => {
                self.files.send(FileJob::Save { piece, preset: self.work.shared(), path, expected: Some(origin.saved) })
            }
            Home::Gallery(key) => self.keep_in_gallery(Some((key, origin.saved))),
            _ => self.save_as(),
        }
    }

    fn keep_in_gallery(&mut self, replaces: Option<(String, std::sync::Arc<Preset>)>) {
        self.library.change(Change::Keep { piece: self.work.piece(), preset: self.work.shared(), replaces });
        self.panels.gallery.section = Section::Mine;
    }

    fn share(&self, ctx: &Context) {
        let (preset, site) = (self.work.preset(), platform::site().unwrap_or_else(|| self.preferences.site.clone()));
        let (text, news) = match site.trim().split('#').next().unwrap_or_default() {
            "" => (share::encode(preset), "Share code copied. Anyone can paste it into demolab."),
            site => (format!("{site}#{}", share::encode(preset)), "Link copied"),
        };
        if let Some(warning) = share::length_warning(&text) {
            notices::offer(ctx, format!("Note: {warning}."), "Save it as a file", Command::Do(Action::SaveAs));
        }
        self.transfers.copy_text(text, news);
        let broken =
            || shader::errors_in(preset).next().map(|(place, error)| format!("{}{error}", preset.layer_prefix(place)));
        if let Some(trouble) = broken().or_else(|| self.frame()?.code_trouble()) {
            notices::error(ctx, format!("What you share has code that does not run: {trouble}"));
        }
    }
}
