//! The row under the picture: time, speed and the canvas's size.

use effects::Size;
use egui::{RichText, Ui};

use super::fields::Number;
use super::icons::Icon;
use super::widgets::{caption_ui, choice_ui, from_right, icon_button_ui, opener_ui, popover, send};
use super::{Action, Command};
use crate::live::{Frame, Playback};

const SPEEDS: [(f64, &str); 6] = [(0.1, "0.1×"), (0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];
const SIZES: [[usize; 2]; 9] =
    [[160, 90], [320, 180], [320, 200], [256, 256], [640, 360], [640, 480], [1280, 720], [1920, 1080], [1080, 1920]];

/// `hint` says what dragging on the picture does. `music_ui` is told how much room it has.
pub fn transport_ui(
    ui: &mut Ui,
    playback: &mut Playback,
    (fixed, length): (&mut Option<Size>, &mut Option<f64>),
    frame: Option<&Frame>,
    hint: Option<&str>,
    music_ui: impl FnOnce(&mut Ui, f32, &mut Vec<Command>),
    commands: &mut Vec<Command>,
) {
    let is_narrow = ui.available_width() < 480.0;
    ui.horizontal(|ui| {
        if ui.available_width() < 380.0 {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 5.0);
        }
        let (icon, name) = if playback.is_paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
        send(icon_button_ui(ui, icon, name), Action::TogglePause, commands);
        send(icon_button_ui(ui, Icon::Step, "Step"), Action::Step, commands);
        send(icon_button_ui(ui, Icon::Reset, "Restart"), Action::Restart, commands);
        choice_ui(ui, &mut playback.speed, &SPEEDS).on_hover_text("Playback speed. Exports are not affected.");
        let (tick, size) = frame.map_or((0, Size::default()), |frame| (frame.tick, frame.size));
        if !is_narrow {
            ui.monospace(format!("{:6.2} s", effects::seconds(tick)));
        }
        from_right(ui, |ui| {
            send(icon_button_ui(ui, Icon::Expand, "Full screen"), Action::FullScreen, commands);
            let title = match *fixed {
                None if is_narrow => "Fit".into(),
                None => format!("Fit {}", pretty(size)),
                Some(fixed) => pretty(fixed),
            };
            popover(&opener_ui(ui, &title).on_hover_text("The canvas's size, and the piece's length"), 250.0, |ui| {
                length_ui(ui, length);
                canvas_size_ui(ui, fixed, size);
            });
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                music_ui(ui, ui.available_width(), commands);
                if let Some(hint) = hint.filter(|_| ui.available_width() > 210.0) {
                    ui.centered_and_justified(|ui| ui.add(egui::Label::new(RichText::new(hint).weak()).truncate()));
                }
            });
        });
    });
}

fn pretty(size: Size) -> String {
    format!("{}×{}", size.width(), size.height())
}

fn length_ui(ui: &mut Ui, length: &mut Option<f64>) {
    ui.horizontal(|ui| {
        let (mut has_length, mut seconds) = (length.is_some(), length.unwrap_or(4.0));
        ui.checkbox(&mut has_length, "Start again after");
        ui.add_enabled_ui(has_length, |ui| {
            Number::new("Length of the piece", scene::LENGTHS, 2, " s").speed(0.02).ui(ui, &mut seconds)
        });
        *length = has_length.then_some(seconds);
    });
    ui.separator();
}

fn canvas_size_ui(ui: &mut Ui, fixed: &mut Option<Size>, present: Size) {
    ui.radio_value(fixed, None, "Follow the window");
    caption_ui(ui, "Fixed, with sharp pixels");
    let mut size = fixed.unwrap_or(present);
    if sizes_ui(ui, &mut size) | ui.horizontal(|ui| sides_ui(ui, &mut size)).inner {
        *fixed = Some(size);
    }
}

/// Common sizes to pick from. Returns whether one was picked.
pub fn sizes_ui(ui: &mut Ui, size: &mut Size) -> bool {
    let mut is_picked = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for common in SIZES.map(|[width, height]| Size::clamped(width, height)) {
            is_picked |= ui.selectable_value(size, common, pretty(common)).clicked();
        }
    });
    is_picked
}

/// A width and a height to type. Returns whether either changed.
pub fn sides_ui(ui: &mut Ui, size: &mut Size) -> bool {
    let (before, mut width, mut height) = (*size, size.width(), size.height());
    let side = |name| Number { shows_unit: false, ..Number::new(name, 1..=Size::MAX_SIDE, 0, "px").speed(1.0) };
    side("Width").ui(ui, &mut width);
    ui.weak("×");
    side("Height").ui(ui, &mut height);
    *size = Size::clamped(width, height);
    *size != before
}
