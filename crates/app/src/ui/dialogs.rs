//! The dialogs that hold up the window until they are answered.

use egui::{Context, Frame, Grid, Id, Modal, ModalResponse, RichText, ScrollArea, Ui};

use super::command::shortcuts;
use super::fields::replacing_ui;
use super::theme;
use super::widgets::{caption_ui, from_right, primary};

const STOP_KEYS: [(&str, &str); 8] = [
    ("Click the bar", "Add a stop"),
    ("Shift+click", "Select several"),
    ("Ctrl+A", "Select all"),
    ("← →", "Nudge; with Shift, further"),
    ("Alt+← →", "Move a list's colour"),
    ("Ctrl+D", "Duplicate"),
    ("Ctrl+C, Ctrl+V", "Copy and paste the colour"),
    ("Delete", "Delete"),
];
const CODE_KEYS: [(&str, &str); 8] = [
    ("Tab, Shift+Tab", "Complete a name, indent and outdent"),
    ("Ctrl+/", "Toggle comment"),
    ("Ctrl+D", "Duplicate the line"),
    ("Alt+↑ ↓", "Move the line"),
    ("Ctrl+F", "Find and replace"),
    ("Ctrl+drag", "Change a number"),
    ("F4", "Make a slider of a number"),
    ("Esc", "Leave the editor"),
];
const LAYER_KEYS: [(&str, &str); 5] = [
    ("↑ ↓", "Select; with Alt, move"),
    ("Double-click", "Rename"),
    ("Ctrl+D", "Duplicate"),
    ("Ctrl+C, Ctrl+V", "Copy, also to another window"),
    ("Delete", "Delete"),
];
const TIMELINE_KEYS: [(&str, &str); 11] = [
    ("← →", "Move keys or the playhead; with Shift, by beats"),
    ("↑ ↓", "Change the keys' values"),
    ("Alt+← →", "Go to the key before or after"),
    ("Home, End", "Go to the start or the end"),
    ("E", "Ease the keys another way"),
    ("Ctrl+A, C, X, V", "Select, copy, cut and paste keys"),
    ("Delete", "Delete the keys"),
    ("I, O", "The layer comes or goes here"),
    ("Plus, minus", "Zoom, as Ctrl+wheel does"),
    ("Shift+drag", "On the ruler, mark a part to repeat"),
    ("Alt+drag", "Move without snapping"),
];
const SHOW_KEYS: [(&str, &str); 5] = [
    ("1 to 9, 0", "The first ten presets in the gallery"),
    ("Page Up, Down", "The preset before or after"),
    ("← →", "The same, in full screen or with an output"),
    ("H", "Hold the output"),
    ("B", "Black it out"),
];
const OTHER_KEYS: [(&str, &str); 2] =
    [("Ctrl+V", "Open a code, link, palette or picture"), ("Ctrl+plus, minus", "Zoom the window")];

pub fn modal<R>(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> ModalResponse<R> {
    Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 48.0));
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui)
    })
}

/// A dialog's last row, with one button. Returns whether that was clicked.
pub fn way_out_ui(ui: &mut Ui, words: &str) -> bool {
    ui.horizontal(|ui| from_right(ui, |ui| ui.button(words).clicked())).inner
}

/// Returns whether it stays open.
pub fn shortcuts_ui(ctx: &Context) -> bool {
    let section = |ui: &mut Ui, title: &str, rows: &[(&str, &str)]| {
        caption_ui(ui, title);
        Grid::new(title).min_row_height(16.0).min_col_width(112.0).spacing([8.0, 4.0]).show(ui, |ui| {
            for (keys, meaning) in rows {
                let keys = if ctx.os().is_mac() { keys.replace("Ctrl", "Cmd") } else { (*keys).into() };
                ui.label(RichText::new(keys).color(theme::ACCENT));
                ui.label(*meaning);
                ui.end_row();
            }
        });
        ui.add_space(6.0);
    };
    let general: Vec<_> =
        shortcuts().map(|(shortcut, action)| (ctx.format_shortcut(&shortcut), action.title())).collect();
    let general: Vec<_> = general.iter().map(|(keys, title)| (keys.as_str(), *title)).collect();
    let dialog = modal(ctx, "Keyboard shortcuts", 780.0, |ui| {
        ScrollArea::vertical()
            .max_height(ctx.content_rect().height() - 140.0)
            .min_scrolled_height(ctx.content_rect().height() - 140.0)
            .show(ui, |ui| {
                ui.columns(if ui.available_width() < 740.0 { 1 } else { 2 }, |columns| {
                    section(&mut columns[0], "Anywhere", &general);
                    section(&mut columns[0], "Other", &OTHER_KEYS);
                    section(&mut columns[0], "Layers", &LAYER_KEYS);
                    for (title, rows) in [
                        ("Gradient stops", &STOP_KEYS[..]),
                        ("Code", &CODE_KEYS),
                        ("Timeline", &TIMELINE_KEYS),
                        ("Live", &SHOW_KEYS),
                    ] {
                        section(&mut columns[columns.len() - 1], title, rows);
                    }
                });
            });
        way_out_ui(ui, "Close")
    });
    !(dialog.inner || dialog.should_close() || ctx.input(|input| input.key_pressed(egui::Key::F1)))
}

/// Returns whether the `other` answer was chosen over the `usual` one, once either is.
fn question_ui(ctx: &Context, title: &str, text: &str, [usual, other]: [&str; 2]) -> Option<bool> {
    let dialog = modal(ctx, title, 400.0, |ui| {
        ui.label(text);
        ui.add_space(6.0);
        let buttons = |ui: &mut Ui| [ui.add(primary(usual)), ui.button(other)].map(|button| button.clicked());
        ui.horizontal(|ui| from_right(ui, buttons)).inner
    });
    let [is_usual, is_other] = dialog.inner;
    (is_usual || is_other).then_some(is_other)
}

/// Once it is answered, returns the choice, unless that was to cancel.
pub fn options_ui<T: Copy>(ctx: &Context, title: &str, subject: &str, choices: &[(T, String)]) -> Option<Option<T>> {
    let dialog = modal(ctx, title, 300.0, |ui| {
        ui.add(egui::Label::new(RichText::new(subject).weak()).truncate());
        let mut answer = None;
        for (number, (choice, words)) in choices.iter().enumerate() {
            let button = if number == 0 { primary(words) } else { egui::Button::new(words) };
            answer = answer.or(ui.add_sized([ui.available_width(), 30.0], button).clicked().then_some(Some(*choice)));
        }
        answer.or(way_out_ui(ui, "Cancel").then_some(None))
    });
    dialog.inner.or(dialog.should_close().then_some(None))
}

/// Returns whether to take the file's version, once that is decided.
pub fn conflict_ui(ctx: &Context) -> Option<bool> {
    let text = "Something else changed this preset's file, and you have edits here too. If you load the file, Undo brings your edits back.";
    question_ui(ctx, "The file changed on disk", text, ["Keep my edits", "Load the file"])
}

/// Returns whether to close the window in spite of `loss`, once that is decided.
pub fn closing_ui(ctx: &Context, loss: &str) -> Option<bool> {
    question_ui(ctx, "Close demolab?", loss, ["Stay", "Close anyway"])
}

/// Shows text that the clipboard would not take. Returns whether it stays open.
pub fn copy_by_hand_ui(ctx: &Context, text: &str) -> bool {
    let dialog = modal(ctx, "Copy this by hand", 480.0, |ui| {
        ui.label("The clipboard did not take it. It is selected here, for Ctrl+C.");
        let (mut text, id) = (text, Id::unique("copy by hand"));
        if ctx.memory(|memory| memory.focused().is_none()) {
            ctx.memory_mut(|memory| memory.request_focus(id));
        }
        let edit =
            egui::TextEdit::singleline(&mut text).id(id).margin(egui::vec2(8.0, 5.0)).desired_width(f32::INFINITY);
        replacing_ui(ui, edit).accessible_name("Text to copy");
        way_out_ui(ui, "Close")
    });
    !(dialog.inner || dialog.should_close())
}
