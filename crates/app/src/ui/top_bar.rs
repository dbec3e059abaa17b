//! The bar of commands, with the work's name in the middle.

use egui::{Button, RichText, Ui};

use super::fields::line;
use super::icons::Icon;
use super::widgets::{
    bare_icon_ui, caption_ui, from_right, icon_button_ui, menu, menu_item_ui, popover, primary, send,
};
use super::{Action, Command, theme};
use crate::platform;

/// What the bar shows but does not change.
pub struct Status {
    pub can_undo: bool,
    pub can_redo: bool,
    pub is_edited: bool,
    /// The file that the work follows.
    pub path: Option<String>,
    /// Whether the selected layer has code, and whether the editor is open.
    pub has_code: bool,
    pub is_coding: bool,
    /// Whether there is an output, and whether the Live panel is open.
    pub has_output: bool,
    pub is_live: bool,
    /// A compact bar folds most commands into its menu.
    pub is_compact: bool,
}

/// `site` is the address that shared links lead to.
pub fn top_bar_ui(
    ui: &mut Ui,
    name_and_author: [&mut String; 2],
    site: &mut String,
    status: &Status,
    commands: &mut Vec<Command>,
) {
    let &Status { is_coding, is_compact, .. } = status;
    let button =
        |ui: &mut Ui, action: Action, commands: &mut Vec<Command>| send(ui.button(action.title()), action, commands);
    ui.horizontal(|ui| {
        if !is_compact {
            ui.label(RichText::new("demolab").font(theme::bold(16.0)));
            ui.add_space(12.0);
            button(ui, Action::Open, commands);
            button(ui, Action::Save, commands);
        }
        menu(&icon_button_ui(ui, Icon::More, "Menu"), |ui| {
            use Action::*;
            let folded: &[_] = if is_compact { &[Open, Save, Surprise, ToggleLive] } else { &[] };
            for group in [folded, &[New, SaveAs, AddToGallery], &[SaveFrame, CopyFrame]]
                .into_iter()
                .filter(|group| !group.is_empty())
            {
                group.iter().for_each(|&action| menu_item_ui(ui, action, commands));
                ui.separator();
            }
            menu_item_ui(ui, Shortcuts, commands);
        });
        for (icon, action, can) in
            [(Icon::Undo, Action::Undo, status.can_undo), (Icon::Redo, Action::Redo, status.can_redo)]
        {
            ui.add_enabled_ui(can, |ui| send(bare_icon_ui(ui, icon, action.title(), theme::TEXT), action, commands));
        }
        from_right(ui, |ui| {
            send(ui.add(primary("Export")), Action::Export, commands);
            if !is_compact && platform::site().is_none() {
                popover(&split_ui(ui, "Share options"), 300.0, |ui| site_ui(ui, site));
            }
            button(ui, Action::Share, commands);
            if !is_compact {
                let color = if status.has_output { theme::GOOD } else { theme::TEXT };
                let live = Button::new(RichText::new("Live").color(color)).selected(status.is_live);
                send(ui.add(live), Action::ToggleLive, commands);
                // In colour while there is code, since it shapes the picture also with the editor closed.
                let color = if status.has_code { theme::ACCENT } else { theme::TEXT };
                send(
                    ui.add(Button::new(RichText::new("Code").color(color)).selected(is_coding)),
                    Action::ToggleCode,
                    commands,
                );
                menu(&split_ui(ui, "Surprise options"), |ui| {
                    [Action::SurpriseParams, Action::SurprisePalette]
                        .into_iter()
                        .for_each(|action| menu_item_ui(ui, action, commands));
                });
                button(ui, Action::Surprise, commands);
            }
            ui.centered_and_justified(|ui| name_ui(ui, name_and_author, status));
        });
    });
}

/// The arrow at the right of the button that is added next.
fn split_ui(ui: &mut Ui, name: &str) -> egui::Response {
    let arrow = ui.add(Button::new("").min_size(egui::vec2(20.0, 0.0))).accessible_name(name);
    Icon::Down.paint(ui.painter(), arrow.rect.center(), theme::QUIET);
    ui.add_space(1.0 - ui.spacing().item_spacing.x);
    arrow
}

fn site_ui(ui: &mut Ui, site: &mut String) {
    caption_ui(ui, "Share as a link");
    ui.weak(
        "Share copies a code. Give it the address of a hosted demolab, and it copies a link that opens in any browser.",
    );
    ui.add(line(site, "https://example.org/demolab/").desired_width(f32::INFINITY)).accessible_name("Site address");
}

fn name_ui(ui: &mut Ui, [name, author]: [&mut String; 2], status: &Status) {
    let mut title = egui::text::LayoutJob::default();
    let shown = if name.trim().is_empty() { "Untitled".into() } else { format!("{name:.80}") };
    for (text, color) in [(&*shown, theme::TEXT), (if status.is_edited { "  •  edited" } else { "" }, theme::QUIET)] {
        title.append(text, 0.0, egui::TextFormat::simple(egui::FontId::proportional(13.0), color));
    }
    let button = ui.add(Button::new(title).frame(false).truncate()).on_hover_text("Name and author");
    popover(&button, 260.0, |ui| {
        for (label, text, longest) in [("Name", name, scene::MAX_NAME_LENGTH), ("Author", author, 1000)] {
            caption_ui(ui, label);
            // A stranger's preset may have megabytes here.
            let mut start = format!("{text:.longest$}");
            if ui
                .add(line(&mut start, "").char_limit(longest).desired_width(f32::INFINITY))
                .accessible_name(label)
                .changed()
            {
                *text = start;
            }
        }
        status.path.iter().for_each(|path| _ = ui.label(RichText::new(path).small().weak()));
    });
}
