//! Things that come in by dialog, drop and paste, and things that go out to a file or the clipboard.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::Result;
use egui::Context;
use export::{Format, Settings};
use image::ImageEncoder;
use palette::Palette;
use scene::{ArtworkFile, Picture, Preset};

use super::artwork::LoosePicture;
use crate::input::{Form, Input};
use crate::platform::{self, Answer};
use crate::ui::export::Subject;
use crate::ui::path_prompt::{PathPrompt, with_ending};
use crate::ui::studio::Chooser;
use crate::ui::{dialogs, notices};
use crate::work::PieceId;

/// What an input is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Import {
    Anything,
    /// Only the colours, even of a preset.
    Palette,
    /// A preset's layers, to add to the work.
    Layers,
    /// For the selected layer.
    Picture,
    Font,
    Tune,
}

/// What to save, as it was when that was asked for. A system dialog leaves the window in use.
pub enum Outgoing {
    Preset(PieceId, Arc<Preset>),
    Palette(&'static palette::files::Format, Palette),
    /// With the preset, if the picture is to carry it.
    Frame(Picture<'static>, Option<Arc<Preset>>),
    Export(Subject, Settings),
}

impl Import {
    fn title(self) -> &'static str {
        match self {
            Self::Palette => "Import a palette",
            Self::Picture => "Choose a picture",
            Self::Font => "Open a font",
            Self::Tune => "Open a tune",
            Self::Anything | Self::Layers => "Open a preset, palette, picture, font or tune",
        }
    }

    fn read(self, input: Result<Input>) -> Message {
        let path = input.as_ref().ok().and_then(|input| input.path.clone());
        Message::Arrived(input.and_then(|input| self.interpret(input)), path)
    }

    fn interpret(self, input: Input) -> Result<Arrival> {
        let name = input.file_name();
        Ok(match self {
            Self::Layers => Arrival::Layers(input.preset()?.0),
            Self::Picture => Arrival::Artwork(input.artwork()?.into()),
            Self::Font => Arrival::Font(input.into_font()?),
            Self::Tune => Arrival::Tune(input),
            Self::Anything if input.is_sound() => Arrival::Tune(input),
            Self::Anything if input.is_preset() => {
                input.preset().map(|(preset, form)| Arrival::Preset(preset, form, input.path))?
            }
            Self::Anything if input.is_font() => Arrival::Font(input.into_font()?),
            Self::Anything if input.is_picture() => match input.artwork_and_palettes() {
                // An SVG of gradients alone draws nothing.
                (Err(_), Ok(found)) => Arrival::Palettes(Chooser::new(name, found)),
                (artwork, found) => {
                    let palettes = found.ok().map(|found| Chooser::new(name.clone(), found));
                    Arrival::LoosePicture(LoosePicture { name, artwork: artwork?.into(), palettes })
                }
            },
            _ => Arrival::Palettes(Chooser::new(name, input.palettes()?)),
        })
    }
}

impl Outgoing {
    fn to(self, path: PathBuf) -> Message {
        Message::Arrived(Ok(Arrival::Destination(self, path.clone())), Some(path))
    }

    fn title_and_ending(&self) -> (&'static str, &'static str) {
        match self {
            Self::Preset(..) => ("Save the preset", "json"),
            Self::Palette(format, _) => ("Save the palette", format.ending),
            Self::Frame(..) => ("Save the frame", "png"),
            Self::Export(_, settings) => ("Export to", settings.format.ending()),
        }
    }
}

/// What the workbench has to act on.
pub enum Arrival {
    Preset(Preset, Form, Option<PathBuf>),
    Layers(Preset),
    Palettes(Chooser),
    Artwork(Arc<ArtworkFile>),
    LoosePicture(LoosePicture),
    /// By its name among the fonts at hand.
    Font(String),
    Tune(Input),
    /// Where something is to go.
    Destination(Outgoing, PathBuf),
}

/// What a path is being asked for.
enum Question {
    Open(Import),
    Save(Outgoing),
}

enum Message {
    /// With the file that it is about.
    Arrived(Result<Arrival>, Option<PathBuf>),
    /// The window must ask by itself, starting from this path.
    Prompt(Question, PathBuf),
    NotCopied(String),
}

pub struct Transfers {
    ctx: Context,
    uses_system: bool,
    /// Where the last file was.
    folder: PathBuf,
    prompt: Option<(Question, PathPrompt)>,
    uncopied: Option<String>,
    sender: mpsc::Sender<Message>,
    messages: mpsc::Receiver<Message>,
}

impl Transfers {
    pub fn new(ctx: &Context, uses_system: bool) -> Self {
        let ((sender, messages), folder) = (mpsc::channel(), std::env::current_dir().unwrap_or_default());
        Self { ctx: ctx.clone(), uses_system, folder, prompt: None, uncopied: None, sender, messages }
    }

    fn mail(&self) -> impl Fn(Message) + Send + use<> {
        let (sender, ctx) = (self.sender.clone(), self.ctx.clone());
        move |message| {
            _ = sender.send(message);
            ctx.request_repaint();
        }
    }

    /// Runs a task that may wait for the person, and posts what it has to say.
    fn spawn(&self, task: impl AsyncFnOnce() -> Option<Message> + Send + 'static) {
        let mail = self.mail();
        platform::spawn(async move || task().await.into_iter().for_each(mail));
    }

    pub fn ask_to_open(&self, import: Import) {
        let (uses_system, folder) = (self.uses_system, self.folder.join(""));
        self.spawn(async move || {
            match if uses_system { platform::ask_to_open(import.title()).await } else { Answer::NoDialog } {
                Answer::Chosen(file) => Some(import.read(Input::handed(file))),
                Answer::NoDialog => Some(Message::Prompt(Question::Open(import), folder)),
                Answer::Cancelled => None,
            }
        });
    }

    /// `stem` is the name to suggest.
    pub fn ask_to_save(&self, outgoing: Outgoing, stem: &str) {
        let (uses_system, (title, ending)) = (self.uses_system, outgoing.title_and_ending());
        let number = if matches!(outgoing, Outgoing::Export(_, Settings { format: Format::Sequence, .. })) {
            "-%04d"
        } else {
            ""
        };
        let suggestion = self.folder.join(format!("{stem}{number}.{ending}"));
        self.spawn(async move || {
            match if uses_system { platform::ask_to_save(title, &suggestion).await } else { Answer::NoDialog } {
                Answer::Chosen(chosen) => {
                    let path = with_ending(chosen.clone(), ending);
                    // The system's dialog asked about replacing only the name as it was typed.
                    let is_agreed = export::existing_outputs(&path).iter().all(|replaced| *replaced == chosen);
                    Some(if is_agreed { outgoing.to(path) } else { Message::Prompt(Question::Save(outgoing), path) })
                }
                Answer::NoDialog => Some(Message::Prompt(Question::Save(outgoing), suggestion)),
                Answer::Cancelled => None,
            }
        });
    }

    pub fn take_pasted(&self, import: Import, text: String) {
        self.spawn(async move || Some(import.read(Ok(Input::new("The pasted text", text)))));
    }

    pub fn take_pasted_picture(&self, image: Arc<egui::ColorImage>) {
        self.spawn(async move || {
            let ([width, height], mut png) = (image.resolution().map(|side| side as u32), Vec::new());
            let pixels: Vec<u8> = image.pixels().iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
            let written = image::codecs::png::PngEncoder::new(&mut png).write_image(
                &pixels,
                width,
                height,
                image::ExtendedColorType::Rgba8,
            );
            Some(Import::Anything.read(written.map(|()| Input::new("The pasted picture", png)).map_err(Into::into)))
        });
    }

    pub fn take_dropped(&self, file: egui::DroppedFileHandle) {
        let mail = self.mail();
        platform::read_dropped(file, move |file| mail(Import::Anything.read(file.and_then(Input::handed))));
    }

    /// Says `news` once the clipboard has the text. If it will not take it, the text is shown.
    pub fn copy_text(&self, text: String, news: &'static str) {
        let (uses_system, ctx) = (self.uses_system, self.ctx.clone());
        self.spawn(async move || {
            let is_copied = uses_system && platform::copy_text(&text).await;
            if is_copied {
                notices::news(&ctx, news)
            }
            (!is_copied).then_some(Message::NotCopied(text))
        });
    }

    pub fn copy_picture(&self, picture: Picture<'static>) {
        let (uses_system, ctx) = (self.uses_system, self.ctx.clone());
        platform::spawn(async move || match uses_system && platform::copy_picture(&picture).await {
            true => notices::news(&ctx, "Frame copied"),
            false => notices::error(&ctx, "The clipboard did not take the frame. P saves it as a file."),
        });
    }

    /// Shows the window's own dialogs.
    pub fn ui(&mut self) {
        self.uncopied.take_if(|text| !dialogs::copy_by_hand_ui(&self.ctx, text));
        let Some(answer) = self.prompt.as_mut().and_then(|(_, prompt)| prompt.ui(&self.ctx)) else { return };
        match (self.prompt.take(), answer) {
            (Some((Question::Open(import), _)), Answer::Chosen(path)) => {
                self.spawn(async move || Some(import.read(Input::file(&path))));
            }
            (Some((Question::Save(outgoing), _)), Answer::Chosen(path)) => self.mail()(outgoing.to(path)),
            _ => {}
        }
    }

    /// What has come in from anywhere.
    pub fn receive(&mut self) -> Option<Result<Arrival>> {
        match self.messages.try_recv().ok().inspect(|_| self.ctx.request_repaint())? {
            Message::Arrived(arrival, path) => {
                path.inspect(|path| self.remember(path));
                return Some(arrival);
            }
            Message::Prompt(question, start) => {
                let (title, ending) = match &question {
                    Question::Open(import) => (import.title(), None),
                    Question::Save(outgoing) => (outgoing.title_and_ending().0, Some(outgoing.title_and_ending().1)),
                };
                self.prompt = Some((question, PathPrompt::new(title, &start, ending)));
            }
            Message::NotCopied(text) => self.uncopied = Some(text).filter(|text| !platform::show_for_copying(text)),
        }
        None
    }

    fn remember(&mut self, path: &Path) {
        path.parent().unwrap_or(path).clone_into(&mut self.folder);
    }
}
