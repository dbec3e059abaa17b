//! Things that come in by dialog, drop and paste, and things that go out to files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::{Context as _, Result};
use effects::{Preset, share};
use egui::{Context, Event};
use export::{Format, Settings};

use super::Workbench;
use crate::input::{Input, slug};
use crate::platform::{self, Answer};
use crate::ui::notices;
use crate::ui::path_prompt::{PathPrompt, with_ending};
use crate::work::{self, Opening, Origin};

#[derive(Clone, Copy, PartialEq)]
pub enum Opened {
    Anything,
    /// Only the colours, even of a preset.
    Palette,
}

pub enum Saved {
    Preset,
    Palette(&'static palette::files::Format),
    /// A finished PNG.
    Frame(Vec<u8>),
    Export(Settings),
}

impl Opened {
    fn title(self) -> &'static str {
        if self == Self::Palette { "Import a palette" } else { "Open a preset or palette" }
    }
}

impl Saved {
    fn title_and_ending(&self) -> (&'static str, &'static str) {
        match self {
            Self::Preset => ("Save the preset", "json"),
            Self::Palette(format) => ("Save the palette", format.ending),
            Self::Frame(_) => ("Save the frame", "png"),
            Self::Export(settings) => ("Export to", settings.format.ending()),
        }
    }
}

/// What to save, from the work as it was when that was asked for. A system dialog leaves the window in use.
struct Parcel {
    what: Saved,
    preset: Arc<Preset>,
    origin: Origin,
}

enum Errand {
    Open(Opened),
    Save(Parcel),
}

enum Arrival {
    Input(Opened, Result<Input>),
    Path(Parcel, PathBuf),
    /// The window must ask by itself, starting from this path.
    Prompt(Errand, PathBuf),
}

pub struct Files {
    has_system_dialogs: bool,
    /// Where the last file was.
    folder: PathBuf,
    prompt: Option<(Errand, PathPrompt)>,
    sender: mpsc::Sender<Arrival>,
    arrivals: mpsc::Receiver<Arrival>,
}

impl Files {
    pub fn new(has_system_dialogs: bool) -> Self {
        let (sender, arrivals) = mpsc::channel();
        Self { has_system_dialogs, folder: std::env::current_dir().unwrap_or_default(), prompt: None, sender, arrivals }
    }

    pub fn is_asking(&self) -> bool {
        self.prompt.is_some()
    }

    fn mail(&self, ctx: &Context) -> impl FnOnce(Arrival) + Send + use<> {
        let (sender, ctx) = (self.sender.clone(), ctx.clone());
        move |arrival| {
            _ = sender.send(arrival);
            ctx.request_repaint();
        }
    }

    fn remember(&mut self, path: &Path) {
        path.parent().unwrap_or(path).clone_into(&mut self.folder);
    }

    /// Shows the window's own prompt, and returns what has come in from anywhere.
    fn next(&mut self, ctx: &Context) -> Option<Arrival> {
        if let Some(answer) = self.prompt.as_mut().and_then(|(_, prompt)| prompt.ui(ctx)) {
            let ((errand, _), Answer::Chosen(path)) = (self.prompt.take()?, answer) else { return None };
            return Some(match errand {
                Errand::Open(what) => Arrival::Input(what, Input::file(&path)),
                Errand::Save(what) => Arrival::Path(what, path),
            });
        }
        self.arrivals.try_recv().ok().inspect(|_| ctx.request_repaint())
    }
}

impl Workbench {
    pub(super) fn ask_to_open(&mut self, ctx: &Context, what: Opened) {
        let (mail, has_dialog, folder) =
            (self.files.mail(ctx), self.files.has_system_dialogs, self.files.folder.join(""));
        platform::spawn(async move || {
            match if has_dialog { platform::ask_to_open(what.title()).await } else { Answer::NoDialog } {
                Answer::Chosen(input) => mail(Arrival::Input(what, input)),
                Answer::NoDialog => mail(Arrival::Prompt(Errand::Open(what), folder)),
                Answer::Cancelled => {}
            }
        });
    }

    pub(super) fn ask_to_save(&mut self, ctx: &Context, what: Saved) {
        let (mail, has_dialog, (title, ending)) =
            (self.files.mail(ctx), self.files.has_system_dialogs, what.title_and_ending());
        let number =
            if matches!(what, Saved::Export(Settings { format: Format::Sequence, .. })) { "-%04d" } else { "" };
        let (preset, origin) = (self.document.shared(), self.document.origin().clone());
        let own_stem = origin.file.as_ref().and_then(|(path, _)| path.file_stem()?.to_str()).map(String::from);
        let suggestion =
            self.files.folder.join(format!("{}{number}.{ending}", own_stem.unwrap_or_else(|| slug(&preset.name))));
        let what = Parcel { what, preset, origin };
        platform::spawn(async move || {
            match if has_dialog { platform::ask_to_save(title, &suggestion).await } else { Answer::NoDialog } {
                Answer::Chosen(chosen) => {
                    let path = with_ending(chosen.clone(), ending);
                    // The system's dialog asked about replacing only the name as it was typed.
                    mail(if export::is_taken(&path) && !(path == chosen && path.exists()) {
                        Arrival::Prompt(Errand::Save(what), path)
                    } else {
                        Arrival::Path(what, path)
                    });
                }
                Answer::NoDialog => mail(Arrival::Prompt(Errand::Save(what), suggestion)),
                Answer::Cancelled => {}
            }
        });
    }

    /// Takes pasted text that is not for a text box. A share code never is.
    pub(super) fn take_pasted(&mut self, ctx: &Context) {
        let is_typing = ctx.text_edit_focused();
        let is_ours = |text: &str| !is_typing || !text.contains("fn ") && share::decode(text).is_ok();
        let pasted = ctx.input_mut(|input| {
            input.events.extract_if(.., |event| matches!(event, Event::Paste(text) if is_ours(text))).next()
        });
        let Some(Event::Paste(text)) = pasted else { return };
        match text.parse() {
            Ok(color) => self.studio.paste(&mut self.document.preset.palette, color),
            Err(_) => self.files.mail(ctx)(Arrival::Input(Opened::Anything, Ok(Input::new("The pasted text", text)))),
        }
    }

    pub(super) fn follow_files(&mut self, ctx: &Context) {
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            let mail = self.files.mail(ctx);
            platform::read_dropped(file, |input| mail(Arrival::Input(Opened::Anything, input)));
        }
        let result = match self.files.next(ctx) {
            Some(Arrival::Input(what, input)) => input.and_then(|input| self.take_in(ctx, what, &input)),
            Some(Arrival::Path(what, path)) => self.write_out(ctx, what, &path),
            Some(Arrival::Prompt(errand, start)) => {
                let prompt = match &errand {
                    Errand::Open(what) => PathPrompt::new(what.title(), &start, None),
                    Errand::Save(Parcel { what, .. }) => {
                        PathPrompt::new(what.title_and_ending().0, &start, Some(what.title_and_ending().1))
                    }
                };
                self.files.prompt = Some((errand, prompt));
                Ok(())
            }
            None => Ok(()),
        };
        result.unwrap_or_else(|error| notices::error(ctx, error));
    }

    fn take_in(&mut self, ctx: &Context, what: Opened, input: &Input) -> Result<()> {
        input.path.iter().for_each(|path| self.files.remember(path));
        if what == Opened::Anything && input.is_preset() {
            let (preset, form) = input.preset()?;
            self.layout.is_coding |= form == crate::input::Form::Wgsl;
            notices::news(ctx, format!("Opened {:.60}", preset.name));
            self.open(match input.path.clone() {
                Some(path) => Opening::from_file(preset, Some((path, form))),
                None => Opening::unsaved(preset),
            });
            return Ok(());
        }
        let read = input.palette()?;
        self.document.settle();
        self.document.preset.palette.recolor(read.value);
        self.document.settle();
        notices::news(ctx, format!("{} is now the palette", input.name));
        read.notes.into_iter().for_each(|note| notices::news(ctx, format!("Note: {note}.")));
        Ok(())
    }

    fn write_out(&mut self, ctx: &Context, Parcel { what, preset, mut origin }: Parcel, path: &Path) -> Result<()> {
        self.files.remember(path);
        let write =
            |bytes: &[u8]| platform::save(path, bytes).with_context(|| format!("cannot save {}", path.display()));
        match what {
            Saved::Preset => {
                let mut present = self.document.origin();
                work::save(
                    preset,
                    if Arc::ptr_eq(&present.saved, &origin.saved) { &mut present } else { &mut origin },
                    path,
                )?;
            }
            Saved::Frame(png) => write(&png)?,
            Saved::Palette(format) => {
                let written = format.write(&preset.palette, &path.file_stem().unwrap_or_default().to_string_lossy());
                write(&written.value)?;
                written.notes.into_iter().for_each(|note| notices::news(ctx, format!("Note: {note}.")));
            }
            Saved::Export(settings) => {
                self.exporter.start(ctx, preset, settings, path.into());
                return Ok(());
            }
        }
        notices::news(ctx, format!("Saved {}", path.display()));
        Ok(())
    }
}
