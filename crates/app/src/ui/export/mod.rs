//! The export dialog, and the export that runs behind it.

mod estimate;
mod settings;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use effects::Size;
use egui::{
    Align2, ColorImage, Context, Key, Popup, ProgressBar, RichText, ScrollArea, TextureHandle, TextureOptions, Ui,
    Window, vec2,
};
use export::{Error, Format, Piece, Settings};
use scene::Preset;

use self::estimate::{Estimate, about};
use self::settings::settings_ui;
use super::icons::Icon;
use super::slider::label_ui;
use super::widgets::{bare_icon_ui, clicked_once, from_right, paint_thumbnail, primary, send};
use super::{Action, Command, notices, theme};
use crate::music::Loaded;
use crate::platform;
use crate::worker::{Wake, Worker};

/// What would be exported.
#[derive(Clone)]
pub struct Subject {
    pub preset: Arc<Preset>,
    pub tune: Option<Loaded>,
    pub is_listening: bool,
}

impl Subject {
    fn piece(&self) -> Piece<'_> {
        Piece { preset: &self.preset, tune: self.tune.as_ref().map(|loaded| &loaded.tune) }
    }

    fn is_same(&self, other: &Self) -> bool {
        let tune = |subject: &Self| subject.piece().tune.map(Arc::as_ptr);
        Arc::ptr_eq(&self.preset, &other.preset) && tune(self) == tune(other)
    }

    fn sound_note(&self, format: Format) -> Option<String> {
        match &self.tune {
            _ if self.is_listening => {
                Some("live sound is never stored, so the export moves as it would in silence".into())
            }
            Some(Loaded { name, .. }) if format.is_video() => Some(format!("the video has {name:.40} as its sound")),
            _ => None,
        }
    }
}

struct Job {
    subject: Subject,
    settings: Settings,
    path: PathBuf,
    has_atlas: bool,
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Job {
    /// Nobody was asked about replacing it, so only an earlier atlas may be there.
    fn atlas_path(&self) -> Result<Option<PathBuf>, Error> {
        let path = (self.has_atlas && matches!(self.settings.format, Format::Sheet { .. }))
            .then(|| self.path.with_extension("atlas.json"));
        match &path {
            Some(path) if std::fs::read(path).is_ok_and(|file| !export::is_atlas(&file)) => {
                Err(Error::Settings(format!("{} is in the way of its atlas; use another name", path.display())))
            }
            Some(path)
                if platform::IS_DESKTOP
                    && let Err(error) = export::check_writable(path) =>
            {
                Err(Error::Settings(format!("cannot write {}: {error}", path.display())))
            }
            _ => Ok(path),
        }
    }
}

type Ending = (Arc<Job>, Result<(), Error>);

/// What holds only for the preset that the dialog was opened on.
#[derive(Default)]
struct ForThisPreset {
    /// The preset's own size, and what was typed in its place.
    size: Option<(Size, Size)>,
    /// For a preset with a length, or a video of a tune: the start and length that suit it, and what was typed in their place.
    span: Option<([f64; 2], [f64; 2])>,
    reveals_unseen: bool,
    /// What a preset has that its pictures at a size do not show. That takes a while to find out.
    unseen: Option<(Arc<Preset>, Size, Option<&'static str>)>,
}

pub struct Exporter {
    pub is_open: bool,
    own: ForThisPreset,
    estimate: Estimate,
    /// A sheet, and its texture.
    preview: Option<(Arc<ColorImage>, TextureHandle)>,
    worker: Worker<Arc<Job>, Ending>,
    running: Vec<Arc<Job>>,
}

impl Exporter {
    pub fn new(wake: Wake) -> Self {
        let serve = async |job: Arc<Job>| {
            let report = async |done: f32| {
                job.thousandths.store((done * 1000.0) as u32, Relaxed);
                platform::breathe().await;
                !job.is_cancelled.load(Relaxed)
            };
            let result = async {
                let atlas = job.atlas_path()?;
                platform::export(job.subject.piece(), &job.settings, &job.path, report).await?;
                let Some(path) = atlas else { return Ok(()) };
                let text = export::atlas(&job.settings, &job.path.file_name().unwrap_or_default().to_string_lossy());
                Ok(platform::save(&path, text.as_bytes()).await?)
            };
            let result = result.await;
            (job, result)
        };
        let (estimate, worker) = (Estimate::new(wake.clone()), Worker::start(wake, serve));
        Self { is_open: false, own: ForThisPreset::default(), estimate, preview: None, worker, running: Vec::new() }
    }

    pub fn start(&mut self, subject: Subject, settings: Settings, has_atlas: bool, path: PathBuf) {
        self.estimate.withdraw();
        let job =
            Arc::new(Job { subject, settings, path, has_atlas, thousandths: 0.into(), is_cancelled: false.into() });
        self.running.push(job.clone());
        self.worker.send(job);
    }

    pub fn is_running(&self) -> bool {
        self.worker.is_busy()
    }

    /// Forgets what was chosen for one piece of work.
    pub fn turn_to_other_work(&mut self) {
        self.own = ForThisPreset::default();
    }

    /// The size follows the preset's, and otherwise is the one that was typed last.
    pub fn size(&self, kept: &Settings, preset: &Preset) -> Size {
        let typed = |fixed| self.own.size.filter(|&(over, _)| over == fixed).map_or(fixed, |(_, typed)| typed);
        preset.size.map_or(kept.size, typed)
    }

    /// Tells how an export ended. Call it also while the window is hidden.
    pub fn receive(&mut self, ctx: &Context) {
        let Some((job, result)) = self.worker.receive() else { return };
        self.running.retain(|running| !Arc::ptr_eq(running, &job));
        self.is_open &= result.is_err();
        match result {
            Ok(()) => notices::written(ctx, "Exported", &job.path),
            Err(Error::Cancelled) => notices::news(ctx, "Export cancelled. Nothing was written."),
            Err(error) => notices::error(ctx, format!("Cannot export {}: {error}", job.path.display())),
        }
    }

    /// `kept` are the settings that are remembered from one start to the next.
    pub fn ui(
        &mut self,
        ctx: &Context,
        (kept, has_atlas): (&mut Settings, &mut bool),
        subject: &Subject,
        commands: &mut Vec<Command>,
    ) {
        let preset = &subject.preset;
        if !self.is_open && !self.is_running() {
            return self.estimate.withdraw();
        }
        let mut settings = Settings { size: self.size(kept, preset), reveals_unseen: self.own.reveals_unseen, ..*kept };
        let suited = kept.span(subject.piece());
        if let Some(suited) = suited {
            [settings.at, settings.seconds] =
                self.own.span.filter(|&(over, _)| over == suited).map_or(suited, |(_, typed)| typed);
        }
        let window =
            Window::new("Export").title_bar(false).resizable(false).anchor(Align2::RIGHT_TOP, vec2(-10.0, 50.0));
        window.show(ctx, |ui| {
            ui.set_width(290.0);
            ui.horizontal(|ui| {
                ui.heading("Export");
                if !self.is_running() {
                    self.is_open =
                        !from_right(ui, |ui| bare_icon_ui(ui, Icon::Close, "Close export", theme::QUIET).clicked());
                }
            });
            let room = ctx.content_rect().height() - 165.0;
            let bytes = ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                ui.add_enabled_ui(!self.is_running(), |ui| {
                    self.choices_ui(ui, &mut settings, has_atlas, subject, commands)
                })
                .inner
            });
            ui.add_space(4.0);
            ui.horizontal(|ui| from_right(ui, |ui| self.last_row_ui(ui, settings, bytes.inner, commands)));
        });
        self.own.size = preset.size.map(|fixed| (fixed, settings.size));
        self.own.reveals_unseen = settings.reveals_unseen;
        self.own.span = suited.map(|suited| (suited, [settings.at, settings.seconds]));
        let [at, seconds] = if suited.is_some() { [kept.at, kept.seconds] } else { [settings.at, settings.seconds] };
        *kept = Settings {
            at,
            seconds,
            size: if preset.size.is_some() { kept.size } else { settings.size },
            reveals_unseen: false,
            ..settings
        };
    }

    /// Unless Escape is for a field or a menu. Call it before the panels.
    pub fn close_on_escape(&mut self, ctx: &Context, was_typing: bool) {
        self.is_open &= was_typing || Popup::is_any_open(ctx) || !ctx.input(|input| input.key_pressed(Key::Escape));
    }

    /// Returns the size that the file will have if that is known, or that there can be none.
    fn choices_ui(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        has_atlas: &mut bool,
        subject: &Subject,
        commands: &mut Vec<Command>,
    ) -> Result<Option<u64>, ()> {
        let preset = &subject.preset;
        self.own.unseen.take_if(|(of, size, _)| !Arc::ptr_eq(of, preset) || *size != settings.size);
        let (.., unseen) =
            *self.own.unseen.get_or_insert_with(|| (preset.clone(), settings.size, preset.unseen(settings.size)));
        settings_ui(ui, settings, has_atlas, unseen);
        if settings.format != Format::Mp4 && preset.is_opaque() {
            ui.horizontal(|ui| {
                label_ui(ui, "Overlay").on_hover_text("Transparency comes from the palette of the bottom layer");
                send(ui.button(Action::DarkToTransparent.title()), Action::DarkToTransparent, commands);
            });
        }
        for note in settings.notes(preset).into_iter().chain(subject.sound_note(settings.format)) {
            ui.label(RichText::new(format!("Note: {note}.")).small().weak());
        }
        if subject.tune.as_ref().is_some_and(|loaded| !loaded.is_whole) {
            ui.label(RichText::new("The tune is still being read.").small().weak());
            return Err(());
        }
        let complain =
            |ui: &mut Ui, problem: &Error| _ = ui.label(RichText::new(problem.to_string()).small().color(theme::ERROR));
        settings.check().map_err(|problem| complain(ui, &problem))?;
        match (!self.is_running()).then(|| self.estimate.of(subject, *settings)).flatten() {
            Some(Err(problem @ Error::Loop(wrong))) => {
                complain(ui, problem);
                if ui.button(format!("Make it {} s long", wrong.seconds)).clicked() {
                    settings.seconds = wrong.seconds;
                }
                Err(())
            }
            Some(Err(problem @ Error::NoFfmpeg)) => {
                complain(ui, problem);
                Err(())
            }
            // Code that is too slow to sample may still be exported.
            answer => {
                let (bytes, sheet) = answer.and_then(|answer| answer.as_ref().ok().cloned()).unzip();
                if let Format::Sheet { .. } = settings.format {
                    self.preview_ui(ui, sheet.flatten());
                }
                Ok(bytes)
            }
        }
    }

    /// It has one height, and keeps the last sheet until the next is drawn, so that nothing moves under the pointer.
    fn preview_ui(&mut self, ui: &mut Ui, sheet: Option<Arc<ColorImage>>) {
        if let Some(sheet) =
            sheet.filter(|sheet| !self.preview.as_ref().is_some_and(|(shown, _)| Arc::ptr_eq(shown, sheet)))
        {
            self.preview = Some((sheet.clone(), ui.ctx().load_texture("sheet", sheet, TextureOptions::LINEAR)));
        }
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), egui::Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, theme::WELL);
        if let Some((_, texture)) = &self.preview {
            let size = texture.resolution_vec2() * (room.shrink(4.0).size() / texture.resolution_vec2()).min_elem();
            paint_thumbnail(ui, egui::Rect::from_center_size(room.center(), size), texture, 0);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Preview of the sheet"));
        }
    }

    fn last_row_ui(
        &self,
        ui: &mut Ui,
        settings: Settings,
        bytes: Result<Option<u64>, ()>,
        commands: &mut Vec<Command>,
    ) {
        if let Some(job) = self.running.first().filter(|_| self.is_running()) {
            job.is_cancelled.fetch_or(clicked_once(&ui.button("Cancel")), Relaxed);
            let bar =
                ProgressBar::new(job.thousandths.load(Relaxed) as f32 / 1000.0).fill(theme::ACCENT).desired_height(8.0);
            ui.add(bar).accessible_name("Export progress");
            return ui.ctx().request_repaint_after_secs(0.1);
        }
        let start = ui.add_enabled(bytes.is_ok(), primary(&format!("Export .{}", settings.format.ending())));
        commands.extend(clicked_once(&start).then_some(Command::Export(settings)));
        let (frames, size) = (settings.frame_count(), settings.scaled_size());
        let frames = format!("{frames} {} of {size}", if frames == 1 { "frame" } else { "frames" });
        ui.label(RichText::new(format!("{frames}\n{}", bytes.ok().flatten().map_or(" ".into(), about))).small().weak());
    }
}

/// Closing the window cancels the export, and gives it a moment to take its partial file away.
impl Drop for Exporter {
    fn drop(&mut self) {
        self.running.iter().for_each(|job| job.is_cancelled.store(true, Relaxed));
        self.worker.finish();
    }
}
