//! The list of shortcuts, and the question when a file and the window have both changed.

use egui::{Context, Frame, Grid, Id, Modal, ModalResponse, RichText, ScrollArea, Ui};

use super::command::SHORTCUTS;
use super::theme;
use super::widgets::{caption_ui, from_right, primary};

const STOP_KEYS: [(&str, &str); 7] = [
    ("Click the bar", "Add a stop"),
    ("Shift+click", "Select several"),
    ("Ctrl+A", "Select all"),
    ("← →", "Nudge; with Shift, further"),
    ("Ctrl+D", "Duplicate"),
    ("Ctrl+C, Ctrl+V", "Copy and paste the colour"),
    ("Delete", "Delete"),
];
const CODE_KEYS: [(&str, &str); 3] =
    [("Tab, Shift+Tab", "Indent and outdent"), ("Ctrl+/", "Toggle comment"), ("Esc", "Leave the editor")];
const OTHER_KEYS: [(&str, &str); 2] =
    [("Ctrl+V", "Open a code, link or palette"), ("Ctrl+plus, minus", "Zoom the window")];

pub fn modal<R>(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> ModalResponse<R> {
    Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 48.0));
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui)
    })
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
        SHORTCUTS.iter().map(|(shortcut, action)| (ctx.format_shortcut(shortcut), action.title())).collect();
    let general: Vec<_> = general.iter().map(|(keys, title)| (keys.as_str(), *title)).collect();
    let dialog = modal(ctx, "Keyboard shortcuts", 600.0, |ui| {
        ScrollArea::vertical().max_height(ctx.content_rect().height() - 140.0).min_scrolled_height(400.0).show(
            ui,
            |ui| {
                ui.columns(if ui.available_width() < 560.0 { 1 } else { 2 }, |columns| {
                    section(&mut columns[0], "Anywhere", &general);
                    for (title, rows) in
                        [("Gradient stops", &STOP_KEYS[..]), ("Code", &CODE_KEYS), ("Other", &OTHER_KEYS)]
                    {
                        section(&mut columns[columns.len() - 1], title, rows);
                    }
                });
            },
        );
        ui.horizontal(|ui| from_right(ui, |ui| ui.button("Close").clicked())).inner
    });
    !(dialog.inner || dialog.should_close())
}

/// Returns whether to take the file's version, once that is decided.
pub fn conflict_ui(ctx: &Context) -> Option<bool> {
    let dialog = modal(ctx, "The file changed on disk", 400.0, |ui| {
        ui.label("Something else changed this preset's file, and you have edits here too. If you load the file, Undo brings your edits back.");
        ui.add_space(6.0);
        let buttons =
            |ui: &mut Ui| [ui.add(primary("Keep my edits")), ui.button("Load the file")].map(|button| button.clicked());
        ui.horizontal(|ui| from_right(ui, buttons)).inner
    });
    let [keeps, loads] = dialog.inner;
    (keeps || loads).then_some(loads)
}
