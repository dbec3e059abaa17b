//! Where the panels go: around the picture on a desktop, and in tabs on a phone.

use egui::{CentralPanel, Frame, Id, Key, Panel, Rect, Ui, ViewportCommand};

use super::Workbench;
use crate::ui::studio::Picture;
use crate::ui::widgets::{padded, tabs_ui};
use crate::ui::{canvas, notices, params, theme, top_bar, transport};

/// A smaller window gets tabs.
const LEAST_DESKTOP: egui::Vec2 = egui::vec2(860.0, 520.0);

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Effect,
    Palette,
    Gallery,
    Code,
}

pub struct Layout {
    pub is_coding: bool,
    pub is_full_screen: bool,
    pub shows_shortcuts: bool,
    tab: Tab,
    /// Whether this frame has the editor in it.
    has_shown_code: bool,
}

impl Layout {
    pub fn new(is_coding: bool) -> Self {
        Self { is_coding, is_full_screen: false, shows_shortcuts: false, tab: Tab::Effect, has_shown_code: false }
    }

    pub fn toggle_code(&mut self) {
        self.is_coding = !self.is_coding;
        self.tab = if self.is_coding { Tab::Code } else { Tab::Effect };
    }

    pub fn set_full_screen(&mut self, ctx: &egui::Context, is_full_screen: bool) {
        self.is_full_screen = is_full_screen;
        ctx.send_viewport_cmd(ViewportCommand::Fullscreen(is_full_screen));
    }
}

fn fixed(panel: Panel, size: f32, frame: Frame) -> Panel {
    panel.resizable(false).exact_size(size).frame(frame)
}

/// A dragged width is remembered only for windows of about the same size.
fn editor_panel(width: f32, widest: f32) -> Panel {
    Panel::left(("code", widest as u32 / 100))
        .frame(padded(12, 8))
        .resizable(true)
        .default_size(width)
        .size_range(260.0..=widest)
}

impl Workbench {
    pub(super) fn panels_ui(&mut self, ui: &mut Ui) {
        let window = ui.max_rect();
        self.layout.has_shown_code = false;
        if self.layout.is_full_screen {
            self.picture_ui(ui, window, false);
            canvas::hide_still_pointer(ui);
            // A touch screen has no Escape.
            if ui.input(|input| {
                input.key_pressed(Key::Escape) || input.pointer.button_double_clicked(egui::PointerButton::Primary)
            }) {
                self.layout.set_full_screen(ui.ctx(), false);
            }
            return;
        }
        let is_compact = window.width() < LEAST_DESKTOP.x || window.height() < LEAST_DESKTOP.y;
        fixed(Panel::top("commands"), 45.0, padded(12, 9)).show(ui, |ui| {
            top_bar::top_bar_ui(
                ui,
                &mut self.document,
                &mut self.preferences.site,
                self.layout.is_coding,
                is_compact,
                &mut self.commands,
            );
        });
        if is_compact {
            self.tabs_ui(ui, window)
        } else {
            self.sides_ui(ui, window)
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let (whole, is_fixed) = (ui.max_rect(), self.document.preset.size.is_some());
            // Opening the editor would otherwise crop the picture to a sliver.
            let tallest = if self.layout.has_shown_code && !is_fixed { whole.width() * 0.75 } else { f32::INFINITY };
            let area = Rect::from_center_size(whole.center(), egui::vec2(whole.width(), whole.height().min(tallest)));
            if is_fixed || area != whole {
                ui.painter().rect_filled(whole, 0.0, theme::WELL);
            }
            self.picture_ui(ui, area, true);
        });
    }

    fn sides_ui(&mut self, ui: &mut Ui, window: Rect) {
        let (is_wide, is_tall) = (window.width() >= 1200.0, window.height() >= 700.0);
        let studio_height = if is_tall { 206.0 } else { 184.0 };
        fixed(Panel::right("effect"), if is_wide { 324.0 } else { 288.0 }, Frame::NONE).show(ui, |ui| {
            let height = if is_tall { studio_height } else { 146.0 };
            fixed(Panel::bottom("stats"), height, padded(12, 10)).show(ui, |ui| self.stats.ui(ui, &mut self.live));
            CentralPanel::no_frame().frame(padded(12, 10)).show(ui, |ui| self.params_ui(ui));
        });
        if !self.layout.is_coding || window.width() >= 1600.0 {
            fixed(
                Panel::left("gallery"),
                if is_wide { 196.0 } else { 164.0 },
                padded(if is_wide { 12 } else { 8 }, 10),
            )
            .show(ui, |ui| self.gallery_ui(ui));
        }
        // With room to spare, the editor runs the whole height, beside the palette.
        let room = ui.available_width();
        let is_editor_tall = room >= 900.0;
        if self.layout.is_coding && is_editor_tall {
            editor_panel(630.0, room - 460.0).show(ui, |ui| self.editor_ui(ui));
        }
        fixed(Panel::bottom("palette"), studio_height, padded(12, 10)).show(ui, |ui| self.studio_ui(ui));
        self.transport_ui(ui);
        if self.layout.is_coding && !is_editor_tall {
            editor_panel(room * 0.56, room - 200.0).show(ui, |ui| self.editor_ui(ui));
        }
    }

    fn tabs_ui(&mut self, ui: &mut Ui, window: Rect) {
        let panel = if window.width() > window.height() * 1.3 {
            fixed(Panel::right("side tabs"), (window.width() / 2.0).min(400.0), padded(10, 8))
        } else {
            fixed(Panel::bottom("tabs"), window.height() * 0.52, padded(10, 8))
        };
        panel.show(ui, |ui| {
            tabs_ui(
                ui,
                &mut self.layout.tab,
                &[(Tab::Effect, "Effect"), (Tab::Palette, "Palette"), (Tab::Gallery, "Gallery"), (Tab::Code, "Code")],
            );
            ui.separator();
            match self.layout.tab {
                Tab::Effect => self.params_ui(ui),
                Tab::Palette => self.studio_ui(ui),
                Tab::Gallery => self.gallery_ui(ui),
                Tab::Code => self.editor_ui(ui),
            }
        });
        self.transport_ui(ui);
    }

    fn picture_ui(&mut self, ui: &mut Ui, area: Rect, has_checkerboard: bool) {
        let shown = canvas::picture_ui(
            ui,
            Id::unique("picture"),
            area,
            self.document.preset.size,
            &mut self.live,
            has_checkerboard,
        );
        (self.canvas_size, self.pointed) = (shown.size, shown.pointed);
        notices::notices_ui(ui.ctx(), area, &mut self.commands);
        // With the editor closed, this is the only word of why the picture is not the preset's.
        if let Some((error, _)) =
            self.frame().and_then(|frame| frame.code_error.as_ref()).filter(|_| !self.layout.has_shown_code)
        {
            let words = ui.painter().layout(
                format!("The code does not run: {error}"),
                egui::FontId::proportional(13.0),
                theme::ERROR,
                area.width() - 40.0,
            );
            let rect =
                egui::Align2::LEFT_BOTTOM.anchor_size(area.left_bottom() + egui::vec2(20.0, -20.0), words.size());
            ui.painter().rect_filled(rect.expand(8.0), theme::RADIUS, theme::POPUP);
            ui.painter().galley(rect.min, words, theme::ERROR);
        }
    }

    fn transport_ui(&mut self, ui: &mut Ui) {
        fixed(Panel::bottom("transport"), 41.0, padded(12, 7)).show(ui, |ui| {
            transport::transport_ui(ui, &mut self.live, &mut self.document.preset, &mut self.commands);
        });
    }

    fn params_ui(&mut self, ui: &mut Ui) {
        let before = self.document.preset.effect;
        params::params_ui(ui, &mut self.document, self.live.frame.as_ref().map_or(&[], |frame| &frame.moving));
        // An effect with nothing to tweak is there to be coded on.
        self.layout.is_coding |=
            self.document.preset.effect != before && self.document.preset.effect.params().next().is_none();
    }

    fn gallery_ui(&mut self, ui: &mut Ui) {
        let origin = self.document.origin().clone();
        let entries = self.library.contents.entries.iter();
        let others = entries.filter(|entry| Some(&entry.key) != origin.drafts.get(self.document.preset.effect.name));
        self.gallery.ui(ui, others, &origin.saved, &mut self.commands);
    }

    fn studio_ui(&mut self, ui: &mut Ui) {
        let picture =
            Picture { histogram: self.live.frame.as_ref().map(|frame| &frame.histogram), pointed: self.pointed };
        self.wishes = self.studio.ui(
            ui,
            &mut self.document.preset.palette,
            picture,
            &self.library.contents.palettes,
            &mut self.commands,
        );
    }

    fn editor_ui(&mut self, ui: &mut Ui) {
        let error = self.live.frame.as_ref().and_then(|frame| frame.code_error.as_ref());
        let is_running = self.frame().is_some_and(|frame| frame.preset.code().is_some());
        self.editor.ui(
            ui,
            &mut self.document.preset,
            is_running,
            error.map(|(error, about)| (error, about.code().unwrap_or_default())),
        );
        self.layout.has_shown_code = true;
    }
}
