//! The export dialog, and the export that runs behind it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use effects::Preset;
use egui::{Align2, Context, DragValue, ProgressBar, RichText, Ui, Window, vec2};
use export::{Format, Settings};

use super::icons::Icon;
use super::slider::label_ui;
use super::transport::{sides_ui, sizes_ui};
use super::widgets::{bare_icon_ui, choice_ui, from_right, menu, number_field, primary, send};
use super::{Action, Command, notices, theme};
use crate::platform;

const FORMATS: [(Format, &str); 7] = [
    (Format::Gif, "GIF"),
    (Format::Apng, "APNG"),
    (Format::Png, "PNG"),
    (Format::Sheet { columns: 8 }, "Sprite sheet"),
    // These need a file system.
    (Format::Sequence, "Numbered PNGs"),
    (Format::Mp4, "MP4"),
    (Format::Webm, "WebM"),
];

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
    is_done: AtomicBool,
}

#[derive(Default)]
pub struct Exporter {
    pub is_open: bool,
    running: Option<Arc<Progress>>,
}

impl Exporter {
    pub fn start(&mut self, ctx: &Context, preset: Arc<Preset>, settings: Settings, path: PathBuf) {
        let (progress, ctx) = (self.running.insert(Arc::default()).clone(), ctx.clone());
        platform::spawn(async move || {
            let report = async |done: f32| {
                progress.thousandths.store((done * 1000.0) as u32, Relaxed);
                platform::breathe().await;
                !progress.is_cancelled.load(Relaxed)
            };
            let result = platform::export(&preset, &settings, &path, report).await;
            progress.is_done.store(true, Relaxed);
            match result {
                Ok(()) => notices::news(&ctx, format!("Exported {}", path.display())),
                Err(export::Error::Cancelled) => notices::news(&ctx, "Export cancelled. Nothing was written."),
                Err(error) => notices::error(&ctx, format!("Cannot export {}: {error}", path.display())),
            }
        });
    }

    pub fn ui(&mut self, ctx: &Context, settings: &mut Settings, preset: &Preset, commands: &mut Vec<Command>) {
        if let Some(ended) = self.running.take_if(|progress| progress.is_done.load(Relaxed)) {
            self.is_open = ended.thousandths.load(Relaxed) < 1000;
        }
        if !self.is_open && self.running.is_none() {
            return;
        }
        Window::new("Export").title_bar(false).resizable(false).anchor(Align2::RIGHT_TOP, vec2(-10.0, 50.0)).show(
            ctx,
            |ui| {
                ui.set_width(290.0);
                ui.horizontal(|ui| {
                    ui.heading("Export");
                    if self.running.is_none() {
                        self.is_open =
                            !from_right(ui, |ui| bare_icon_ui(ui, Icon::Close, "Close export", theme::QUIET).clicked());
                    }
                });
                ui.add_enabled_ui(self.running.is_none(), |ui| settings_ui(ui, settings));
                if settings.format != Format::Mp4 && preset.palette.table().is_opaque() {
                    ui.horizontal(|ui| {
                        label_ui(ui, "Overlay").on_hover_text("Transparency comes from the palette");
                        send(ui.button(Action::DarkToTransparent.title()), Action::DarkToTransparent, commands);
                    });
                }
                settings
                    .notes(preset)
                    .into_iter()
                    .for_each(|note| _ = ui.label(RichText::new(format!("Note: {note}.")).small().weak()));
                let check = settings.check();
                if let Err(problem) = &check {
                    ui.label(RichText::new(problem.to_string()).small().color(theme::ERROR));
                }
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    from_right(ui, |ui| match &self.running {
                        Some(progress) => progress_ui(ui, progress),
                        None => {
                            let start = ui
                                .add_enabled(check.is_ok(), primary(&format!("Export .{}", settings.format.ending())));
                            commands.extend(start.clicked().then_some(Command::StartExport));
                            let (frames, size) = (settings.frame_count(), settings.scaled_size());
                            ui.weak(format!("{frames} {} of {size}", if frames == 1 { "frame" } else { "frames" }));
                        }
                    });
                });
            },
        );
    }
}

/// Closing the window cancels the export, and gives it a moment to take its draft away.
impl Drop for Exporter {
    fn drop(&mut self) {
        let Some(progress) = self.running.take().filter(|_| platform::HAS_FILES) else { return };
        progress.is_cancelled.store(true, Relaxed);
        (0..500)
            .take_while(|_| !progress.is_done.load(Relaxed))
            .for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    }
}

fn progress_ui(ui: &mut Ui, progress: &Progress) {
    progress.is_cancelled.fetch_or(ui.button("Cancel").clicked(), Relaxed);
    let bar =
        ProgressBar::new(progress.thousandths.load(Relaxed) as f32 / 1000.0).fill(theme::ACCENT).desired_height(8.0);
    ui.add(bar).accessible_name("Export progress");
    ui.ctx().request_repaint_after_secs(0.1);
}

fn settings_ui(ui: &mut Ui, settings: &mut Settings) {
    let row = |ui: &mut Ui, label: &str, contents: &mut dyn FnMut(&mut Ui)| {
        ui.horizontal(|ui| {
            label_ui(ui, label);
            contents(ui);
        });
    };
    let number = |ui: &mut Ui, name: &str, value: &mut f64, range, unit: &str| {
        let decimals = if value.fract() == 0.0 { usize::from(unit == " s") } else { 2 };
        ui.add(number_field(value, range, decimals).speed(0.1).suffix(unit)).accessible_name(name);
    };
    row(ui, "Format", &mut |ui| {
        let mut formats = FORMATS;
        if let Format::Sheet { .. } = settings.format {
            formats[3].0 = settings.format;
        }
        choice_ui(ui, &mut settings.format, &formats[..if platform::HAS_FILES { 7 } else { 4 }]);
    });
    if let Format::Sheet { columns } = &mut settings.format {
        row(ui, "Columns", &mut |ui| {
            _ = ui.add(DragValue::new(columns).range(1..=1000).speed(0.1)).accessible_name("Columns")
        });
    }
    row(ui, "Size", &mut |ui| {
        sides_ui(ui, &mut settings.size);
        menu(&bare_icon_ui(ui, Icon::Down, "Common sizes", theme::QUIET), |ui| {
            ui.set_width(230.0);
            sizes_ui(ui, &mut settings.size);
        });
    });
    row(ui, "Pixel scale", &mut |ui| {
        _ = ui.add(DragValue::new(&mut settings.scale).range(1..=64).speed(0.05).suffix("×")).accessible_name("Scale")
    });
    row(ui, "Start", &mut |ui| number(ui, "Start time", &mut settings.at, 0.0..=3600.0, " s"));
    if settings.format != Format::Png {
        row(ui, "Length", &mut |ui| {
            number(ui, "Seconds", &mut settings.seconds, 0.1..=3600.0, " s");
            ui.weak("at");
            number(ui, "Frame rate", &mut settings.fps, 1.0..=240.0, " fps");
        });
        ui.checkbox(&mut settings.is_loop, "Seamless loop");
    }
    if !matches!(settings.format, Format::Mp4 | Format::Webm) {
        ui.checkbox(&mut settings.has_preset, "Include the preset, so it opens again");
    }
}
