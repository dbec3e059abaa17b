//! Teaching a slider, a card or a button its knob or pad.

use egui::{Button, Response, Stroke, StrokeKind, vec2};
use scene::Preset;

use super::{Command, theme};
use crate::remote::{Remote, Target};

#[derive(Clone, Copy)]
pub struct Learner<'a> {
    pub remote: &'a Remote,
    /// The work.
    pub preset: &'a Preset,
}

impl Learner<'_> {
    /// Gives a control a menu on its right click, and a dot once it has learnt.
    pub fn offer(self, response: &Response, target: Target, commands: &mut Vec<Command>) {
        let (control, painter) =
            (self.remote.mappings.control_of(&target, self.preset), response.ctx.layer_painter(response.layer_id));
        let painter = painter.with_clip_rect(response.interact_rect.expand2(vec2(9.0, 0.0)));
        let is_slider = matches!(target, Target::Slider { .. });
        if self.remote.learning() == Some(&target) {
            let rect = response.rect.expand2(vec2(if is_slider { 4.0 } else { 0.0 }, 0.0));
            painter.rect_stroke(rect, theme::RADIUS, Stroke::new(2.0, theme::VIOLET), StrokeKind::Inside);
        } else if control.is_some() {
            let rect = response.rect;
            let at = if is_slider { rect.left_center() - vec2(6.0, 0.0) } else { rect.right_top() + vec2(-6.0, 6.0) };
            painter.circle_filled(at, 2.5, theme::VIOLET);
        }
        response.context_menu(|ui| {
            if ui.button(if is_slider { "Learn a MIDI knob" } else { "Learn a MIDI pad" }).clicked() {
                commands.push(Command::Learn(Some(target.clone())));
            }
            if control.is_some_and(|control| ui.add(Button::new(format!("Forget {control}"))).clicked()) {
                commands.push(Command::Unlearn(target));
            }
        });
    }
}
