//! Where the panels go: around the picture on a desktop, and in tabs on a phone.

mod contents;

use egui::{CentralPanel, Frame, Key, Panel, Rect, Ui, UiBuilder, vec2};
use scene::{Layer, LayerId, Preset};

use crate::live::Live;
use crate::music::Deck;
use crate::remote::Remote;
use crate::show::Show;
use crate::ui::editor::Editor;
use crate::ui::gallery::{Gallery, Thumbnails};
use crate::ui::layers::{Layers, Picker};
use crate::ui::live::LivePanel;
use crate::ui::source::FontPicker;
use crate::ui::stats::Stats;
use crate::ui::studio::{Preview, Studio};
use crate::ui::timeline::{self, Timeline};
use crate::ui::widgets::{padded, send, tabs_ui};
use crate::ui::{Action, Command, canvas};
use crate::work::{Library, Work};
use crate::worker::Wake;

/// A smaller window gets tabs.
const LEAST_DESKTOP: egui::Vec2 = vec2(860.0, 520.0);

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Effect,
    Palette,
    Timeline,
    Gallery,
    Code,
}

/// What the panels show and edit.
pub struct Desk<'a> {
    pub work: &'a mut Work,
    pub live: &'a mut Live,
    pub deck: &'a mut Deck,
    pub library: &'a mut Library,
    pub site: &'a mut String,
    pub remote: &'a Remote,
    pub show: &'a Show,
    pub has_output: bool,
    /// The size that the picture is shown at, unless it follows the window.
    pub fixed_size: Option<effects::Size>,
    pub commands: &'a mut Vec<Command>,
}

pub struct Panels {
    pub is_coding: bool,
    pub is_full_screen: bool,
    pub layers: Layers,
    pub gallery: Gallery,
    pub studio: Studio,
    pub timeline: Timeline,
    pub editor: Editor,
    pub stats: Stats,
    pub live: LivePanel,
    /// Where the picture goes, and what the studio wants it to show, as of this frame.
    pub picture_area: Rect,
    pub preview: Preview,
    picker: Picker,
    font_picker: FontPicker,
    thumbnails: Thumbnails,
    tab: Tab,
    /// Which of the palette and the timeline the bottom panel has, and whether it has grown for the timeline. It
    /// then stays so, since every change of the picture's size starts its simulations again.
    is_timing: bool,
    is_bottom_tall: bool,
    /// Whether this frame has the editor in it.
    has_shown_code: bool,
    was_typing: bool,
    /// The index that the pointer is on in the picture.
    pointed: Option<u8>,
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

impl Panels {
    pub fn new(wake: Wake) -> Self {
        Self {
            is_coding: false,
            is_full_screen: false,
            layers: Layers::default(),
            gallery: Gallery::default(),
            studio: Studio::default(),
            timeline: Timeline::default(),
            editor: Editor::default(),
            stats: Stats::default(),
            live: LivePanel::default(),
            picture_area: Rect::ZERO,
            preview: Preview::default(),
            picker: Picker::default(),
            font_picker: FontPicker::new(wake.clone()),
            thumbnails: Thumbnails::new(wake),
            tab: Tab::Effect,
            is_timing: false,
            is_bottom_tall: false,
            has_shown_code: false,
            was_typing: false,
            pointed: None,
        }
    }

    pub fn toggle_code(&mut self) {
        self.is_coding = !self.is_coding;
        self.tab = if self.is_coding { Tab::Code } else { Tab::Effect };
        self.editor.focus();
    }

    pub fn toggle_timeline(&mut self) {
        self.is_timing = !self.timeline.is_shown;
        self.tab = if self.is_timing { Tab::Timeline } else { Tab::Palette };
    }

    /// Gets ready for another piece of work.
    pub fn turn_to(&mut self, preset: &Preset) {
        (self.is_timing, self.is_bottom_tall) = (preset.is_timed(), false);
        self.timeline.turn_to_other_work();
    }

    pub fn selected<'a>(&mut self, work: &'a mut Work) -> &'a mut Layer {
        let place = self.layers.place(work.preset());
        &mut work.document.preset.layers_mut()[place]
    }

    /// Gives each layer and effect controls of their own, so that nothing typed or dragged for one reaches another.
    fn for_layer<R>(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        contents: impl FnOnce(&mut Self, &mut Ui, &mut Layer, LayerId) -> R,
    ) -> R {
        let layer = self.selected(work);
        let id = layer.id();
        ui.push_id((id, layer.kind().name()), |ui| contents(self, ui, layer, id)).inner
    }

    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let window = ui.max_rect();
        (self.has_shown_code, self.preview) = (false, Preview::default());
        self.thumbnails.receive(ui.ctx());
        if self.is_full_screen {
            return self.full_screen_ui(ui, desk);
        }
        let is_compact = window.width() < LEAST_DESKTOP.x || window.height() < LEAST_DESKTOP.y;
        let has_timeline = if is_compact { self.tab == Tab::Timeline } else { self.is_timing };
        self.timeline.begin_frame(desk.work.preset(), desk.live, desk.deck, has_timeline);
        self.around_picture_ui(ui, desk, window, is_compact);
        self.timeline.end_frame(ui.ctx(), &mut desk.work.document.preset, desk.commands);
    }

    fn around_picture_ui(&mut self, ui: &mut Ui, desk: &mut Desk, window: Rect, is_compact: bool) {
        fixed(Panel::top("commands"), 45.0, padded(12, 9)).show(ui, |ui| self.top_bar_ui(ui, desk, is_compact));
        if is_compact {
            self.tabs_ui(ui, desk, window);
        } else if self.is_coding && window.width() < 1150.0 {
            return self.beside_code_ui(ui, desk, window);
        } else {
            self.sides_ui(ui, desk, window);
        }
        CentralPanel::no_frame().show(ui, |ui| self.stage_ui(ui, desk));
    }

    fn full_screen_ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let window = ui.max_rect();
        self.has_shown_code = self.is_coding;
        self.picture_ui(ui, desk, window);
        // The first Escape only leaves the text.
        let was_typing = std::mem::replace(&mut self.was_typing, ui.ctx().text_edit_focused());
        if self.is_coding {
            self.editor_ui(&mut ui.new_child(UiBuilder::new().max_rect(window.shrink(16.0))), desk);
        }
        // A touch screen has no Escape.
        if !canvas::hide_still_pointer(ui) {
            let corner =
                UiBuilder::new().max_rect(window.shrink(12.0)).layout(egui::Layout::right_to_left(egui::Align::Min));
            send(ui.new_child(corner).button(Action::LeaveFullScreen.title()), Action::LeaveFullScreen, desk.commands);
        }
        let is_leaving = |input: &egui::InputState| {
            input.key_pressed(Key::Escape) && !was_typing
                || input.pointer.button_double_clicked(egui::PointerButton::Primary) && !self.is_coding
        };
        desk.commands.extend(ui.input(is_leaving).then_some(Command::Do(Action::LeaveFullScreen)));
    }

    fn sides_ui(&mut self, ui: &mut Ui, desk: &mut Desk, window: Rect) {
        let (is_wide, is_tall) = (window.width() >= 1200.0, window.height() >= 700.0);
        let studio_height = if is_tall { 206.0 } else { 184.0 };
        let diamonds = if self.timeline.keyer.is_offered { 23.0 } else { 0.0 };
        fixed(Panel::right("effect"), diamonds + if is_wide { 324.0 } else { 288.0 }, Frame::NONE).show(ui, |ui| {
            // The list of layers needs the room more than the plots do.
            let is_stack = desk.work.preset().layers().len() > 1;
            let height = match (is_tall, is_stack) {
                (true, _) if !is_stack || window.height() >= 880.0 => studio_height,
                (false, true) => 76.0,
                _ => 146.0,
            };
            fixed(Panel::bottom("stats"), height, padded(12, 8))
                .show(ui, |ui| self.stats.ui(ui, &mut desk.live.playback.fps_cap));
            CentralPanel::no_frame().frame(padded(12, 10)).show(ui, |ui| self.layers_ui(ui, desk));
        });
        if !self.is_coding || window.width() >= 1600.0 {
            let (width, margin) = if is_wide { (196.0, 12) } else { (164.0, 8) };
            fixed(Panel::left("gallery"), width, padded(margin, 10)).show(ui, |ui| self.gallery_ui(ui, desk));
        }
        // With room to spare, the editor runs the whole height, beside the palette.
        let room = ui.available_width();
        let is_editor_tall = room >= 900.0;
        if self.is_coding && is_editor_tall {
            editor_panel(630.0, room - 460.0).show(ui, |ui| self.editor_ui(ui, desk));
        }
        self.bottom_ui(ui, desk, studio_height);
        self.transport_ui(ui, desk);
        if self.is_coding && !is_editor_tall {
            editor_panel(room * 0.5, room - 200.0).show(ui, |ui| self.editor_ui(ui, desk));
        }
    }

    /// In a small window, the code takes one half, and the picture stands over the sliders in the other.
    fn beside_code_ui(&mut self, ui: &mut Ui, desk: &mut Desk, window: Rect) {
        let width = (window.width() * 0.48).floor();
        fixed(Panel::right("beside code"), width, Frame::NONE).show(ui, |ui| {
            let below = (ui.available_height() - 41.0 - width * 0.6).max(150.0);
            fixed(Panel::bottom("sliders"), below, padded(12, 8)).show(ui, |ui| self.layers_ui(ui, desk));
            self.transport_ui(ui, desk);
            self.has_shown_code = true;
            CentralPanel::no_frame().show(ui, |ui| self.stage_ui(ui, desk));
        });
        self.bottom_ui(ui, desk, 184.0);
        CentralPanel::no_frame().frame(padded(12, 8)).show(ui, |ui| self.editor_ui(ui, desk));
    }

    /// The palette or the timeline.
    fn bottom_ui(&mut self, ui: &mut Ui, desk: &mut Desk, least_height: f32) {
        self.is_bottom_tall |= self.is_timing;
        let (room, mut is_timing) = (ui.available_height(), self.is_timing);
        let panel = match self.is_bottom_tall {
            true => (Panel::bottom("timeline").frame(padded(12, 10)).resizable(true))
                .default_size((0.37 * room).floor())
                .size_range(least_height..=(room - 200.0).max(least_height)),
            false => fixed(Panel::bottom("palette"), least_height, padded(12, 10)),
        };
        panel.show(ui, |ui| {
            ui.take_available_height();
            let tabs = |ui: &mut Ui| timeline::palette_or_timeline_ui(ui, &mut is_timing);
            if self.is_timing { self.timeline_ui(ui, desk, tabs) } else { self.studio_ui(ui, desk, tabs) }
        });
        self.is_timing = is_timing;
    }

    fn timeline_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, deck, commands, .. }: &mut Desk,
        title_ui: impl FnOnce(&mut Ui),
    ) {
        self.timeline.ui(ui, title_ui, &mut work.document.preset, &mut self.layers, deck.tune(), commands);
    }

    fn tabs_ui(&mut self, ui: &mut Ui, desk: &mut Desk, window: Rect) {
        let panel = if window.width() > window.height() * 1.3 {
            fixed(Panel::right("side tabs"), (window.width() / 2.0).clamp(350.0, 400.0), padded(10, 8))
        } else {
            fixed(Panel::bottom("tabs"), window.height() * 0.52, padded(10, 8))
        };
        panel.show(ui, |ui| {
            let first = if desk.work.preset().layers().len() > 1 { "Layers" } else { "Effect" };
            tabs_ui(
                ui,
                &mut self.tab,
                &[
                    (Tab::Effect, first),
                    (Tab::Palette, "Palette"),
                    (Tab::Timeline, "Timeline"),
                    (Tab::Gallery, "Gallery"),
                    (Tab::Code, "Code"),
                ],
            );
            ui.separator();
            match self.tab {
                Tab::Effect => self.layers_ui(ui, desk),
                Tab::Palette => self.studio_ui(ui, desk, |_| {}),
                Tab::Timeline => self.timeline_ui(ui, desk, |_| {}),
                Tab::Gallery => self.gallery_ui(ui, desk),
                Tab::Code => self.editor_ui(ui, desk),
            }
        });
        self.transport_ui(ui, desk);
    }
}
