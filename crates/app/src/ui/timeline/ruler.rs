//! The top of the timeline: seconds, the tune's wave, the playhead and the part that repeats.

use std::ops::Range;

use effects::{seconds, ticks};
use egui::{Align2, CursorIcon, FontId, Id, Mesh, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2};
use sound::Tune;

use super::scale::{Grid, Scale};
use crate::ui::{Action, Command, theme};

pub const HEIGHT: f32 = 18.0;
pub const WAVE_HEIGHT: f32 = 26.0;

#[derive(Clone, Copy)]
enum Hold {
    Playhead {
        was_playing: bool,
    },
    /// One end of the marked part, with the tick of the other.
    Mark(u64),
}

#[derive(Default)]
pub struct Ruler {
    /// The ticks that repeat.
    pub marked: Option<Range<u64>>,
    hold: Option<Hold>,
}

impl Ruler {
    /// `now` is the playhead, and whether it is moving.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        scale: &Scale,
        grid: &Grid,
        now: (u64, bool),
        commands: &mut Vec<Command>,
    ) {
        let ((playhead, is_playing), response) = (now, ui.interact(rect, Id::unique("ruler"), Sense::DRAG));
        response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Ruler"));
        let far_end = |x: f32| {
            let ends = self.marked.as_ref().map(|marked| [(marked.start, marked.end), (marked.end, marked.start)])?;
            ends.into_iter().find(|&(end, _)| (scale.x(end) - x).abs() < 6.0).map(|(_, other)| other)
        };
        let held_end =
            ui.ctx().pointer_interact_pos().filter(|at| at.y < rect.top() + HEIGHT).and_then(|at| far_end(at.x));
        if response.hovered() && held_end.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let pointed = response.interact_pointer_pos().map(|at| grid.snapped(ui, scale, at.x));
        if let Some(tick) = pointed.filter(|_| response.drag_started()) {
            let anchor = held_end.or(ui.input(|input| input.modifiers.shift).then_some(tick));
            // Time stands still under the hand, or the tune would stutter.
            commands.extend((anchor.is_none() && is_playing).then_some(Command::Do(Action::TogglePause)));
            self.hold = Some(anchor.map_or(Hold::Playhead { was_playing: is_playing }, Hold::Mark));
        }
        match self.hold.zip(pointed) {
            Some((Hold::Playhead { .. }, tick)) => {
                commands.extend((tick != playhead || is_playing).then_some(Command::Seek(tick)))
            }
            Some((Hold::Mark(anchor), tick)) => {
                let marked = anchor.min(tick)..anchor.max(tick);
                self.marked = (seconds(marked.end - marked.start) >= *scene::LENGTHS.start()).then_some(marked);
            }
            None => {}
        }
        if let Some(Hold::Playhead { was_playing: true }) = self.hold.take_if(|_| !response.dragged()) {
            commands.extend((!is_playing).then_some(Command::Do(Action::TogglePause)));
        }
        self.paint(&ui.painter_at(rect), rect, scale);
    }

    fn paint(&self, painter: &Painter, rect: Rect, scale: &Scale) {
        if let Some(marked) = &self.marked {
            let band = Rect::from_x_y_ranges(
                scale.x(marked.start)..=scale.x(marked.end),
                rect.top()..=rect.top() + HEIGHT - 2.0,
            );
            painter.rect_filled(band, 3.0, theme::MOTION.gamma_multiply(0.25));
            for x in [band.left() + 1.0, band.right() - 1.0] {
                painter.vline(x, band.y_range(), (2.0, theme::MOTION));
            }
        }
        let steps = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1200.0].map(ticks);
        let step = steps.into_iter().find(|&step| step as f64 * scale.points_a_tick() >= 56.0).unwrap_or(steps[12]);
        for tick in (scale.tick(rect.left()) / step * step..=scale.tick(rect.right())).step_by(step as usize) {
            let (x, time) = (scale.x(tick), (seconds(tick) * 10.0).round() / 10.0);
            let text = if step >= ticks(30.0) {
                format!("{}:{:02}", (time / 60.0).floor(), time % 60.0)
            } else {
                format!("{time} s")
            };
            painter.vline(x + 0.5, rect.top() + 4.0..=rect.top() + HEIGHT - 2.0, (1.0, theme::RAISED));
            if x < rect.right() - 36.0 {
                painter.text(
                    pos2(x + 5.0, rect.top() + 2.0),
                    Align2::LEFT_TOP,
                    text,
                    FontId::proportional(10.5),
                    theme::QUIET,
                );
            }
        }
    }
}

/// All of the sound, and its bass within that.
pub fn paint_wave(painter: &Painter, rect: Rect, scale: &Scale, tune: &Tune) {
    const MOST_SAMPLES: u64 = 8;
    let mut mesh = Mesh::default();
    for x in (0..rect.width() as usize).map(|column| rect.left() + column as f32) {
        let (first, last) = (scale.tick(x - 0.5), scale.tick(x + 0.5));
        let samples = (first..=last).step_by(((last - first) / MOST_SAMPLES + 1) as usize);
        let peaks =
            samples.map(|tick| tune.envelope(tick)).fold([0.0_f32; 2], |most, now| [0, 1].map(|i| most[i].max(now[i])));
        for (peak, strength) in peaks.into_iter().zip([0.3, 0.4]) {
            let column =
                Rect::from_center_size(pos2(x + 0.5, rect.center().y), egui::vec2(1.0, peak * (rect.height() - 3.0)));
            mesh.add_colored_rect(column, theme::MOTION.gamma_multiply(strength));
        }
    }
    painter.add(mesh);
}
