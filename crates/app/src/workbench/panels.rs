//! Where the panels go: around the picture on a desktop, and in tabs on a phone. Each is handed its part of the work.

use egui::{CentralPanel, Frame, Id, Key, Panel, Rect, Ui, UiBuilder, vec2};
use scene::{Layer, LayerId, Preset, Signals};

use crate::live::Live;
use crate::music::Deck;
use crate::ui::editor::{Editor, Showing};
use crate::ui::gallery::{Gallery, Open, Thumbnails};
use crate::ui::layers::{Layers, Picker};
use crate::ui::motion::Pulse;
use crate::ui::music::music_ui;
use crate::ui::params::{self, Now, Place};
use crate::ui::source::FontPicker;
use crate::ui::stats::Stats;
use crate::ui::studio::{Preview, Shown, Studio, Usage};
use crate::ui::timeline::{self, Timeline};
use crate::ui::top_bar::{self, Status};
use crate::ui::widgets::{add_button_ui, caption_ui, from_right, padded, popover, send, tabs_ui};
use crate::ui::{Action, Command, canvas, notices, placing, theme, transport};
use crate::work::{Home, Library, Section, Work};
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

fn pulse(live: &Live) -> Pulse {
    let silence = Pulse { signals: Signals::default(), tempo: effects::USUAL_TEMPO };
    live.frame.as_ref().map_or(silence, |frame| Pulse { signals: frame.signals, tempo: frame.tempo })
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
        self.picture_ui(ui, desk, window, false);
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
            let tabs = |ui: &mut Ui| timeline::tabs_ui(ui, &mut is_timing);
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

    fn top_bar_ui(&mut self, ui: &mut Ui, Desk { work, site, commands, .. }: &mut Desk, is_compact: bool) {
        let path = if let Home::File(path, _) = &work.origin().home { Some(path.display().to_string()) } else { None };
        let status = Status {
            can_undo: work.can_undo(),
            can_redo: work.can_redo(),
            is_edited: work.is_edited(),
            path,
            has_code: self.selected(work).code().is_some(),
            is_coding: self.is_coding,
            is_compact,
        };
        let preset = &mut work.document.preset;
        top_bar::top_bar_ui(ui, [&mut preset.name, &mut preset.author], site, &status, commands);
    }

    fn stage_ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (whole, is_fixed) = (ui.max_rect(), desk.fixed_size.is_some());
        // Opening the editor would otherwise crop the picture to a sliver.
        let tallest = if self.has_shown_code && !is_fixed { whole.width() * 0.75 } else { f32::INFINITY };
        let area = Rect::from_center_size(whole.center(), vec2(whole.width(), whole.height().min(tallest)));
        if is_fixed || area != whole {
            ui.painter().rect_filled(whole, 0.0, theme::WELL);
        }
        self.picture_ui(ui, desk, area, true);
        if desk.live.refused.is_none() {
            let (rect, layer) = (canvas::picture_rect(ui, area, desk.fixed_size), self.selected(desk.work));
            placing::placing_ui(ui, rect, layer, &mut self.timeline.keyer);
        }
    }

    fn picture_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, live, fixed_size, commands, .. }: &mut Desk,
        area: Rect,
        has_checkerboard: bool,
    ) {
        self.picture_area = area;
        self.pointed = canvas::picture_ui(ui, Id::unique("picture"), area, *fixed_size, live, has_checkerboard);
        if let Some(bytes) =
            live.refused.filter(|&bytes| canvas::too_large_ui(ui, area, bytes, &mut work.document.preset.size))
        {
            live.allowance = bytes + bytes / 4;
        }
        notices::notices_ui(ui.ctx(), area, commands);
        // Unless the editor shows that layer, this is the only word of why the picture is not the preset's.
        let (selected, Some(frame)) = (self.selected(work).id(), &live.frame) else { return };
        if !(self.has_shown_code && frame.layer(selected).is_some_and(|layer| layer.code_error.is_some())) {
            frame.code_trouble().inspect(|trouble| {
                canvas::paint_remark(ui, area, format!("The code does not run: {trouble}"), theme::ERROR)
            });
        }
    }

    fn transport_ui(&mut self, ui: &mut Ui, Desk { work, live, deck, commands, .. }: &mut Desk) {
        let (hint, pulse) = (placing::drag_hint(self.selected(work)), pulse(live));
        let Preset { size, length, tempo, .. } = &mut work.document.preset;
        fixed(Panel::bottom("transport"), 41.0, padded(12, 7)).show(ui, |ui| {
            let music = |ui: &mut Ui, room, commands: &mut _| music_ui(ui, room, deck, tempo, pulse, commands);
            transport::transport_ui(ui, &mut live.playback, (size, length), live.frame.as_ref(), hint, music, commands);
        });
    }

    /// The list of layers, or for a lone one the effects' tabs, and then the selected layer's sliders.
    fn layers_ui(&mut self, ui: &mut Ui, Desk { work, live, deck, library, commands, .. }: &mut Desk) {
        let is_alone = matches!(work.preset().layers(), [only] if only.given_name().is_none() && !only.is_hidden);
        let most_rows = (ui.available_height() / 100.0).floor().clamp(2.0, 6.0) + 0.5;
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                popover(&add_button_ui(ui, if is_alone { "" } else { "Add" }, "Add a layer"), 300.0, |ui| {
                    let gallery = [Section::Mine, Section::BuiltIn].map(|section| library.entries(section));
                    if let Some(layers) =
                        self.picker.ui(ui, gallery.iter().flat_map(|list| list.iter()), &mut self.thumbnails)
                    {
                        commands.push(Command::AddLayers(layers));
                    }
                });
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| match is_alone {
                    true => params::effect_tabs_ui(ui, work.preset().layers()[0].kind(), commands),
                    false => _ = caption_ui(ui, "Layers"),
                });
            });
        });
        if !is_alone {
            self.layers.ui(ui, &mut work.document.preset, &live.textures, most_rows, commands);
            ui.separator();
        }
        let place = if is_alone {
            Place::Alone
        } else if self.layers.place(work.preset()) == 0 {
            Place::Bottom
        } else {
            Place::Above
        };
        self.for_layer(ui, work, |panels, ui, layer, id| {
            let moving = live.frame.as_ref().and_then(|frame| frame.layer(id)).map_or(&[][..], |layer| &layer.moving);
            let now = Now { moving, pulse: pulse(live), has_sound: deck.sound().is_some() };
            params::params_ui(ui, layer, place, now, &mut panels.timeline.keyer, &mut panels.font_picker, commands);
        });
    }

    fn gallery_ui(&mut self, ui: &mut Ui, Desk { work, library, commands, .. }: &mut Desk) {
        let open = Open { saved: &work.origin().saved, draft_key: work.keeper().key_on_screen() };
        self.gallery.ui(ui, library, &mut self.thumbnails, &open, commands);
    }

    fn studio_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, live, library, fixed_size, commands, .. }: &mut Desk,
        title_ui: impl FnOnce(&mut Ui),
    ) {
        let (frame, rect) = (live.frame.as_ref(), canvas::picture_rect(ui, self.picture_area, *fixed_size));
        let picture = frame.map(|frame| Shown { image: &frame.image, rect });
        let usage = Usage { histogram: frame.map(|frame| &frame.histogram), pointed: self.pointed, picture };
        self.for_layer(ui, work, |panels, ui, layer, _| {
            if layer.uses_palette() {
                panels.preview = panels.studio.ui(
                    ui,
                    title_ui,
                    &mut layer.palette,
                    usage,
                    &library.entries(Section::Palettes),
                    commands,
                );
            } else {
                ui.horizontal(title_ui);
                let cause = match layer.kind().effect() {
                    Some(_) if layer.code().is_some() => {
                        "has the colours of its code. Add Recolor above it to change them."
                    }
                    Some(_) => "keeps its picture's colours. Add Recolor above it to change them.",
                    None => "takes its colours from the layers beneath. Select one of those to change them.",
                };
                ui.weak(format!("{} {cause}", layer.kind().title()));
            }
        });
    }

    fn editor_ui(&mut self, ui: &mut Ui, Desk { work, live, .. }: &mut Desk) {
        self.for_layer(ui, work, |panels, ui, layer, id| {
            let (state, seconds) =
                (live.frame.as_ref().and_then(|frame| frame.layer(id)), effects::seconds(live.playhead()));
            panels.editor.ui(ui, layer, Showing { state, seconds, is_overlay: panels.is_full_screen })
        });
        self.has_shown_code = true;
    }
}
