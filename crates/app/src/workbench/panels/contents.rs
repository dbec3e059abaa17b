//! What is in each panel, and which part of the work it is handed.

use egui::{Align2, Id, Panel, Rect, Ui, vec2};
use scene::{Preset, Signals};

use super::{Desk, Panels, fixed};
use crate::live::Live;
use crate::remote::Target;
use crate::ui::editor::Showing;
use crate::ui::gallery::{Open, Pads};
use crate::ui::learn::Learner;
use crate::ui::motion::Pulse;
use crate::ui::music::music_ui;
use crate::ui::params::{self, Now, Place};
use crate::ui::studio::{Shown, Usage};
use crate::ui::top_bar::{self, Status};
use crate::ui::widgets::{add_button_ui, caption_ui, from_right, padded, popover};
use crate::ui::{Command, canvas, notices, placing, theme, transport};
use crate::work::Section;

fn pulse(live: &Live) -> Pulse {
    let silence = Pulse { signals: Signals::default(), tempo: effects::USUAL_TEMPO };
    live.frame.as_ref().map_or(silence, |frame| Pulse { signals: frame.signals, tempo: frame.tempo })
}

impl Panels {
    pub(super) fn top_bar_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, site, has_output, commands, .. }: &mut Desk,
        is_compact: bool,
    ) {
        let path = work.origin().home.file().map(|path| path.display().to_string());
        let status = Status {
            can_undo: work.can_undo(),
            can_redo: work.can_redo(),
            is_edited: work.is_edited(),
            path,
            has_code: self.selected(work).code().is_some(),
            is_coding: self.is_coding,
            has_output: *has_output,
            is_live: self.live.is_open,
            is_compact,
        };
        let preset = &mut work.document.preset;
        top_bar::top_bar_ui(ui, [&mut preset.name, &mut preset.author], site, &status, commands);
    }

    pub(super) fn stage_ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (whole, is_fixed) = (ui.max_rect(), desk.fixed_size.is_some());
        // Opening the editor would otherwise crop the picture to a sliver.
        let tallest = if self.has_shown_code && !is_fixed { whole.width() * 0.75 } else { f32::INFINITY };
        let area = Rect::from_center_size(whole.center(), vec2(whole.width(), whole.height().min(tallest)));
        if is_fixed || area != whole {
            ui.painter().rect_filled(whole, 0.0, theme::WELL);
        }
        self.picture_ui(ui, desk, area);
        if desk.live.refused.is_none() {
            let (rect, layer) = (canvas::picture_rect(ui, area, desk.fixed_size), self.selected(desk.work));
            placing::placing_ui(ui, rect, layer, &mut self.timeline.keyer);
        }
    }

    pub(super) fn picture_ui(&mut self, ui: &mut Ui, desk: &mut Desk, area: Rect) {
        let Desk { work, live, show, remote, fixed_size, has_output, commands, .. } = desk;
        let rect = canvas::picture_rect(ui, area, *fixed_size);
        match self.is_full_screen && !*has_output {
            true => canvas::paint_mix(ui, area, &show.mix(live, ui.ctx().time()), true),
            false => canvas::paint_picture(ui, rect, live),
        }
        (self.picture_area, self.pointed) = (area, canvas::pointer_ui(ui, Id::unique("picture"), rect, live));
        let remark = match remote.learning() {
            Some(Target::Slider { .. }) => Some("Turn a knob, or press Escape"),
            Some(_) => Some("Strike a pad, or press Escape"),
            None if !*has_output => None,
            None if show.is_black => Some("The output is black"),
            None if show.is_held => Some("The output is held"),
            None => show.is_cued().then_some("Waiting for the cue"),
        };
        remark.inspect(|&remark| canvas::paint_remark(ui, area, Align2::LEFT_TOP, remark.into(), theme::VIOLET));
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
                canvas::paint_remark(
                    ui,
                    area,
                    Align2::LEFT_BOTTOM,
                    format!("The code does not run: {trouble}"),
                    theme::ERROR,
                )
            });
        }
    }

    pub(super) fn transport_ui(&mut self, ui: &mut Ui, Desk { work, live, deck, commands, .. }: &mut Desk) {
        let (hint, pulse) = (placing::drag_hint(self.selected(work)), pulse(live));
        let Preset { size, length, tempo, .. } = &mut work.document.preset;
        fixed(Panel::bottom("transport"), 41.0, padded(12, 7)).show(ui, |ui| {
            let music = |ui: &mut Ui, room, commands: &mut _| music_ui(ui, room, deck, tempo, pulse, commands);
            transport::transport_ui(ui, &mut live.playback, (size, length), live.frame.as_ref(), hint, music, commands);
        });
    }

    /// The list of layers, or for a lone one the effects' tabs, and then the selected layer's sliders.
    pub(super) fn layers_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, live, deck, library, remote, commands, .. }: &mut Desk,
    ) {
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
        let preset = &*work.shared();
        let (learner, layer_name) = (Learner { remote, preset }, &preset.layer_names()[self.layers.place(preset)]);
        self.for_layer(ui, work, |panels, ui, layer, id| {
            let moving = live.frame.as_ref().and_then(|frame| frame.layer(id)).map_or(&[][..], |layer| &layer.moving);
            let now = Now { moving, pulse: pulse(live), has_sound: deck.sound().is_some(), learner, layer_name };
            params::params_ui(ui, layer, place, now, &mut panels.timeline.keyer, &mut panels.font_picker, commands);
        });
    }

    pub(super) fn gallery_ui(
        &mut self,
        ui: &mut Ui,
        Desk { work, library, remote, has_output, commands, .. }: &mut Desk,
    ) {
        let open = Open { saved: &work.origin().saved, draft_key: work.keeper().key_on_screen() };
        let (learner, are_numbered) = (Learner { remote, preset: work.preset() }, *has_output || self.live.is_open);
        self.gallery.ui(ui, library, &mut self.thumbnails, (&open, Pads { learner, are_numbered }), commands);
    }

    pub(super) fn studio_ui(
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

    pub(super) fn editor_ui(&mut self, ui: &mut Ui, Desk { work, live, .. }: &mut Desk) {
        self.for_layer(ui, work, |panels, ui, layer, id| {
            let (state, seconds) =
                (live.frame.as_ref().and_then(|frame| frame.layer(id)), effects::seconds(live.playhead()));
            panels.editor.ui(ui, layer, Showing { state, seconds, is_overlay: panels.is_full_screen })
        });
        self.has_shown_code = true;
    }
}
