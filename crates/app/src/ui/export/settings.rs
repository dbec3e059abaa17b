//! The export dialog's rows.

use egui::Ui;
use export::{Format, Settings};

use crate::platform;
use crate::ui::fields::Number;
use crate::ui::icons::Icon;
use crate::ui::slider::label_ui;
use crate::ui::theme;
use crate::ui::transport::{sides_ui, sizes_ui};
use crate::ui::widgets::{bare_icon_ui, choice_ui, menu};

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

/// `unseen` is what the preset has that its pictures do not show.
pub fn settings_ui(ui: &mut Ui, settings: &mut Settings, has_atlas: &mut bool, unseen: Option<&str>) {
    let row = |ui: &mut Ui, label: &str, contents: &mut dyn FnMut(&mut Ui)| {
        ui.push_id(label, |ui| {
            ui.horizontal(|ui| {
                label_ui(ui, label);
                contents(ui);
            })
        });
    };
    let number = |ui: &mut Ui, name: &str, value: &mut f64, range, unit: &str| {
        let decimals = if value.fract() == 0.0 { usize::from(unit == " s") } else { 2 };
        Number::new(name, range, decimals, unit).speed(0.1).ui(ui, value);
    };
    row(ui, "Format", &mut |ui| {
        let mut formats = FORMATS;
        if let Format::Sheet { .. } = settings.format {
            formats[3].0 = settings.format;
        }
        choice_ui(ui, &mut settings.format, &formats[..if platform::IS_DESKTOP { 7 } else { 4 }]);
    });
    if let Format::Sheet { columns } = &mut settings.format {
        row(ui, "Columns", &mut |ui| {
            Number::new("Columns", 1..=1000, 0, "").speed(0.1).ui(ui, columns);
            ui.weak("padding");
            Number::new("Padding", 0..=256, 0, " px").speed(0.1).ui(ui, &mut settings.padding);
        });
    }
    row(ui, "Size", &mut |ui| {
        sides_ui(ui, &mut settings.size);
        menu(&bare_icon_ui(ui, Icon::Down, "Common sizes", theme::QUIET), |ui| {
            ui.set_width(230.0);
            sizes_ui(ui, &mut settings.size);
        });
    });
    row(ui, "Pixel scale", &mut |ui| _ = Number::new("Scale", 1..=64, 0, "×").speed(0.05).ui(ui, &mut settings.scale));
    row(ui, "Start", &mut |ui| number(ui, "Start time", &mut settings.at, 0.0..=3600.0, " s"));
    if settings.format != Format::Png {
        row(ui, "Length", &mut |ui| {
            number(ui, "Seconds", &mut settings.seconds, 0.1..=3600.0, " s");
            ui.weak("at");
            number(ui, "Frame rate", &mut settings.fps, 1.0..=240.0, " fps");
        });
        if matches!(settings.format, Format::Sheet { .. } | Format::Sequence) {
            row(ui, "Frames", &mut |ui| {
                let mut frames = settings.frame_count();
                if Number::new("Frames", 1..=10_000, 0, "").speed(0.1).ui(ui, &mut frames).changed() {
                    settings.fps = frames as f64 / settings.seconds;
                }
            });
        }
        ui.checkbox(&mut settings.is_loop, "Seamless loop");
    }
    if let Format::Sheet { .. } = settings.format {
        ui.checkbox(has_atlas, "Atlas for game engines")
            .on_hover_text("Aseprite's JSON, beside the sheet as NAME.atlas.json");
    }
    match unseen {
        _ if !settings.format.holds_preset() => {}
        Some(unseen) => {
            _ = ui.checkbox(&mut settings.reveals_unseen, format!("Include the preset, though it has {unseen}"))
        }
        None => _ = ui.checkbox(&mut settings.has_preset, "Include the preset, so it opens again"),
    }
}
