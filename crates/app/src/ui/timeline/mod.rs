//! The timeline: when layers show, and how their sliders move through a piece.

mod details;
mod drag;
mod keyboard;
mod keyer;
mod lanes;
mod ruler;
mod scale;
mod selection;

use std::ops::Range;

use anyhow::Result;
use effects::{TICKS_PER_SECOND, ticks};
use egui::{
    Button, Context, EventFilter, Id, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};
use scene::{LATEST, LENGTHS, Layer, LayerId, Preset};

use self::details::details_ui;
use self::drag::{Drag, Hold};
use self::keyboard::Keyboard;
pub use self::keyer::Keyer;
use self::lanes::{Lanes, name_ui};
use self::ruler::Ruler;
use self::scale::{Grid, Scale, Zoom};
use self::selection::Selection;
pub use self::selection::has_keys;
use super::KeyEdit;
use super::fields::Number;
use super::icons::Icon;
use super::layers::Layers;
use super::widgets::{bare_icon_ui, from_right, icon_button_ui, switch_ui};
use super::{Action, Command, gestures, theme};
use crate::live::Live;
use crate::music::{Deck, Loaded};

/// In seconds, for a preset that has no length and no tune.
const USUAL_EXTENT: f64 = 30.0;
const SCROLL_BAR: f32 = 8.0;

#[derive(Default)]
pub struct Timeline {
    pub keyer: Keyer,
    pub is_shown: bool,
    ignores_beats: bool,
    /// The seconds that it shows, and the tempo, as of this frame.
    extent: f64,
    tempo: f64,
    was_timed: bool,
    zoom: Zoom,
    ruler: Ruler,
    /// The layer that the selection is in, once the timeline has been seen.
    layer: Option<LayerId>,
    selection: Selection,
    drag: Option<Drag>,
    last_playhead: u64,
}

/// Chooses between the palette and the timeline, in as much room as a row can spare.
pub fn palette_or_timeline_ui(ui: &mut Ui, is_timing: &mut bool) {
    if ui.available_width() < 540.0 {
        let (icon, name) = if *is_timing { (Icon::Swatches, "Palette") } else { (Icon::Key, "Timeline") };
        return *is_timing ^= icon_button_ui(ui, icon, name).on_hover_text(name).clicked();
    }
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 8.0);
        for (tab, name) in [(false, "Palette"), (true, "Timeline")] {
            if ui.add(Button::new(name).selected(*is_timing == tab)).clicked() {
                *is_timing = tab;
            }
        }
    });
}

fn last_time(preset: &Preset) -> f64 {
    preset.layers().iter().flat_map(Layer::times).fold(0.0, f64::max)
}

impl Timeline {
    pub fn turn_to_other_work(&mut self) {
        *self = Self { ignores_beats: self.ignores_beats, ..Self::default() };
    }

    /// Call it before any panel.
    pub fn begin_frame(&mut self, preset: &Preset, live: &Live, deck: &Deck, is_shown: bool) {
        let last = || last_time(preset).max(USUAL_EXTENT);
        let of_tune = deck.tune().map(|loaded| (loaded.tune.seconds() * 100.0).round() / 100.0);
        self.extent = preset.length.or(of_tune).unwrap_or_else(last).clamp(*LENGTHS.start(), LATEST);
        self.tempo = preset.tempo.unwrap_or(effects::USUAL_TEMPO);
        self.is_shown = is_shown;
        self.follow(preset, live);
        self.ruler.marked.take_if(|marked| marked.end > ticks(self.extent));
        // They stay once it has been seen, since on a phone it is never in view together with the sliders.
        self.keyer.is_offered = is_shown || self.was_timed || self.layer.is_some();
    }

    /// Call it before anything moves a slider.
    pub fn follow(&mut self, preset: &Preset, live: &Live) {
        self.was_timed = preset.is_timed();
        (self.keyer.playhead, self.keyer.is_playing) = (live.playhead(), !live.playback.is_paused);
    }

    /// Call it after every panel.
    pub fn end_frame(&mut self, ctx: &Context, preset: &mut Preset, commands: &mut Vec<Command>) {
        self.keyer.record(preset, ctx.input_for(egui::ViewportId::ROOT, |input| input.pointer.primary_down()));
        if std::mem::take(&mut self.keyer.wants_pause) {
            commands.extend([Command::Do(Action::TogglePause), Command::Seek(self.keyer.playhead)]);
        }
        self.give_length(preset);
    }

    /// Without a length, the first keys would go by once and never come back.
    fn give_length(&self, preset: &mut Preset) {
        if !self.was_timed && preset.is_timed() {
            preset.length = preset.length.or(Some(last_time(preset).max(self.extent)));
        }
    }

    /// The ticks that playing goes round in.
    pub fn lap(&self, preset: &Preset) -> Option<Range<u64>> {
        let length = preset.length.or(self.is_shown.then_some(self.extent));
        self.ruler.marked.clone().or(length.map(|length| 0..ticks(length)))
    }

    /// Whether the playhead may be moved by hand.
    pub fn scrubs(&self, preset: &Preset) -> bool {
        self.is_shown || self.layer.is_some() && preset.is_timed()
    }

    pub fn edit_keys(&mut self, preset: &mut Preset, place: usize, edit: &KeyEdit, tick: u64) -> Result<()> {
        self.selection.apply(&mut preset.layers_mut()[place], edit, tick)?;
        self.give_length(preset);
        Ok(preset.check_keys()?)
    }

    /// The tune's if it has any, and else the tempo's.
    fn beats(&self, preset: &Preset, tune: Option<&Loaded>) -> Vec<u64> {
        let heard = tune.map(|loaded| loaded.tune.beat_ticks(preset.tempo)).filter(|beats| !beats.is_empty());
        let steady = (0..).map(|beat| (f64::from(beat) * 60.0 * TICKS_PER_SECOND / self.tempo).round() as u64);
        match heard {
            Some(beats) => beats.into_iter().map(|tick| tick as u64).collect(),
            None => steady.take_while(|&tick| tick <= ticks(self.extent)).collect(),
        }
    }

    /// `title_ui` starts its first row.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        title_ui: impl FnOnce(&mut Ui),
        preset: &mut Preset,
        layers: &mut Layers,
        tune: Option<&Loaded>,
        commands: &mut Vec<Command>,
    ) {
        let (whole, place, beats) = (ui.available_rect_before_wrap(), layers.place(preset), self.beats(preset, tune));
        let id = preset.layers()[place].id();
        let is_other_layer = self.layer.replace(id) != Some(id);
        if is_other_layer {
            self.selection = Selection::default();
        }
        self.selection.fit(&preset.layers()[place]);
        let names_width = if whole.width() < 500.0 { 72.0 } else { 104.0 };
        let across = (whole.left() + names_width..=whole.right() - 8.0).into();
        let mut scale = Scale { across, extent: ticks(self.extent), zoom: self.zoom };

        let is_wide = whole.width() >= 700.0;
        let mut details = |timeline: &mut Self, ui: &mut Ui, preset: &mut Preset| {
            let (layer, selection) = (&mut preset.layers_mut()[place], &mut timeline.selection);
            ui.push_id(id, |ui| details_ui(ui, layer, selection, ticks(timeline.extent), commands));
        };
        ui.horizontal(|ui| {
            title_ui(ui);
            if is_wide {
                details(self, ui, preset);
            }
            from_right(ui, |ui| self.tools_ui(ui, preset, place, &mut scale, &beats));
        });
        if !is_wide {
            ui.horizontal(|ui| details(self, ui, preset));
        }

        let area = ui.available_rect_before_wrap();
        let body = ui.interact(area, Id::unique("timeline"), Sense::click_and_drag());
        body.widget_info(|| WidgetInfo::labeled(Role::Group, true, "Lanes"));
        if body.contains_pointer() && ui.input(|input| input.pointer.any_pressed()) {
            body.request_focus();
        }
        if body.has_focus() {
            let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(body.id, filter));
            let (layer, selection, playhead) =
                (&mut preset.layers_mut()[place], &mut self.selection, self.keyer.playhead);
            Keyboard { layer, selection, scale: &mut scale, beats: &beats, playhead, commands }.read(ui);
        }
        self.follow_view(ui, area, &mut scale);
        let grid = Grid::new(&scale, &beats, !self.ignores_beats);
        self.follow_drag(ui, preset, &scale, &grid);

        let lanes_top = area.top() + ruler::HEIGHT + tune.map_or(0.0, |_| ruler::WAVE_HEIGHT);
        let head = Rect::from_x_y_ranges(across, area.top()..=lanes_top);
        let ground = Rect::from_x_y_ranges(across, area.top() + ruler::HEIGHT..=area.bottom() - SCROLL_BAR);
        ui.painter().rect_filled(ground, 3.0, theme::WELL);
        for line in &grid.lines {
            let color = if line.is_strong { theme::RAISED } else { theme::CONTROL };
            ui.painter().vline(scale.x(line.tick) + 0.5, ground.y_range(), (1.0, color.gamma_multiply(0.7)));
        }
        if let Some(Loaded { name, tune, .. }) = tune {
            let wave = ground.with_max_y(lanes_top);
            ruler::paint_wave(ui.painter(), wave, &scale, tune);
            name_ui(
                ui,
                wave.with_min_x(area.left()).with_max_x(wave.left() - 8.0),
                RichText::new(name).color(theme::QUIET),
            );
        }
        self.ruler.ui(ui, head, &scale, &grid, (self.keyer.playhead, self.keyer.is_playing), commands);
        let (selection, drag) = (&mut self.selection, &mut self.drag);
        let reveals = is_other_layer && drag.is_none();
        let mut lanes = Lanes { scale: &scale, grid: &grid, layers, selection, drag, reveals, commands };
        let mut list = ui.new_child(UiBuilder::new().max_rect(area.with_min_y(lanes_top).with_max_y(ground.bottom())));
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(&mut list, |ui| lanes.ui(ui, preset));
        if !self.was_timed && preset.layers().len() < 3 {
            let hint = "Click the diamond beside a slider for a key";
            ui.painter().text(
                ground.center_bottom() - vec2(0.0, 20.0),
                egui::Align2::CENTER_CENTER,
                hint,
                egui::FontId::proportional(12.0),
                theme::QUIET,
            );
        }
        if scale.shows(self.keyer.playhead) {
            let color = if self.keyer.is_recording { theme::ERROR } else { theme::TEXT };
            ui.painter().vline(scale.x(self.keyer.playhead), area.top()..=ground.bottom(), (1.5, color));
        }
        scroll_bar_ui(ui, ground.with_min_y(ground.bottom()).with_max_y(area.bottom() + 2.0), &mut scale);
        self.zoom = scale.zoom;
    }

    /// From the right.
    fn tools_ui(&mut self, ui: &mut Ui, preset: &mut Preset, place: usize, scale: &mut Scale, beats: &[u64]) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        let words = ["Record", ": play, and move a slider"];
        self.keyer.is_recording ^= switch_ui(ui, Icon::Record, words, self.keyer.is_recording, theme::ERROR);
        let words = ["Repeat a part", ". Drag its ends, or Shift+drag on the ruler."];
        if switch_ui(ui, Icon::Repeat, words, self.ruler.marked.is_some(), theme::MOTION) {
            let first = self.first_mark(&preset.layers()[place], scale.extent, beats);
            self.ruler.marked = self.ruler.marked.is_none().then_some(first);
        }
        self.ignores_beats ^= switch_ui(ui, Icon::Magnet, ["Snap to beats", ""], !self.ignores_beats, theme::TEXT);
        for (icon, name, factor) in [(Icon::Plus, "Zoom in", 2.0), (Icon::Minus, "Zoom out", 0.5)] {
            if bare_icon_ui(ui, icon, name, theme::QUIET).on_hover_text(name).clicked() {
                scale.zoom_by(factor, scale.x(self.keyer.playhead));
            }
        }
        let mut length = self.extent;
        Number::new("Length", LENGTHS, if length.fract() == 0.0 { 0 } else { 2 }, " s").speed(0.1).ui(ui, &mut length);
        if length != self.extent {
            preset.length = Some(length);
        }
        ui.weak("length");
    }

    /// The layer's own part, or else the eight beats that the playhead is in.
    fn first_mark(&self, layer: &Layer, extent: u64, beats: &[u64]) -> Range<u64> {
        let first = beats.partition_point(|&beat| beat <= self.keyer.playhead).saturating_sub(1) / 8 * 8;
        let around = beats.get(first).map_or(0, |&beat| beat)..beats.get(first + 8).map_or(extent, |&beat| beat);
        let parts = [layer.span.ticks(), around].map(|part| part.start..part.end.min(extent));
        let is_part = |part: &Range<u64>| part.start + ticks(*LENGTHS.start()) <= part.end && *part != (0..extent);
        parts.into_iter().find(is_part).unwrap_or(0..extent)
    }

    /// Follows the wheel, a pinch, and a playhead that leaves the view.
    fn follow_view(&mut self, ui: &Ui, area: Rect, scale: &mut Scale) {
        if let Some(at) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) {
            let (pinch, wheel) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            let turned = if at.y < area.top() + ruler::HEIGHT { wheel.y / 200.0 } else { 0.0 };
            scale.zoom_by(f64::from(pinch * turned.exp()), at.x);
            scale.scroll_by(-wheel.x);
        }
        let (playhead, before) = (self.keyer.playhead, std::mem::replace(&mut self.last_playhead, self.keyer.playhead));
        let has_left = playhead != before && (scale.shows(before) || !self.keyer.is_playing) && !scale.shows(playhead);
        if has_left && self.drag.is_none() {
            scale.scroll_by(scale.x(playhead) - scale.across.min - 0.05 * scale.across.span());
        }
    }

    fn follow_drag(&mut self, ui: &Ui, preset: &mut Preset, scale: &Scale, grid: &Grid) {
        let Some(drag) = &self.drag else { return };
        let (is_released, is_cancelled) = ui.input(|input| {
            (
                input.pointer.any_released(),
                input.key_pressed(egui::Key::Escape) || gestures::is_cancelled(&input.events),
            )
        });
        // Undo, or other work, also ends a drag.
        let goes_on = ui.ctx().dragged_id().is_some();
        let place = preset.place_of(drag.layer.id()).filter(|_| goes_on || is_released || is_cancelled);
        if let Some((place, at)) =
            place.zip(ui.ctx().pointer_interact_pos()).filter(|_| goes_on || drag.hold != Hold::Frame)
        {
            (preset.layers_mut()[place], self.selection) = match is_cancelled {
                true => (drag.layer.clone(), drag.selection.clone()),
                false => drag.result(ui, scale, grid, at),
            };
        }
        self.drag.take_if(|_| !goes_on || is_cancelled);
    }
}

fn scroll_bar_ui(ui: &mut Ui, rect: Rect, scale: &mut Scale) {
    let Zoom { left, width } = scale.zoom;
    if width < 1.0 {
        let response = ui.interact(rect, Id::unique("timeline scroll"), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll the timeline"));
        scale.scroll_by(response.drag_delta().x / width as f32);
        let centre = rect.lerp_inside(vec2((left + width / 2.0) as f32, 0.55));
        let thumb = Rect::from_center_size(centre, vec2((width as f32 * rect.width()).max(12.0), 5.0));
        ui.painter().rect_filled(
            thumb,
            2.5,
            if response.hovered() || response.dragged() { theme::QUIET } else { theme::RAISED },
        );
    }
}
