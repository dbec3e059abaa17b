//! Evens out pointer input before any control sees it, so that a quick tap, a slow frame and a touch
//! all look like the same patient mouse.

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, SurrenderFocusOn, TouchPhase};

#[derive(Default)]
struct Gestures {
    /// Events that wait for the next frame.
    held: Vec<Event>,
}

pub fn install(ctx: &Context) {
    // A field then hands over what was typed at the press, before the click can select something else.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Presses);
    ctx.add_plugin(Gestures::default());
}

fn is_touch(event: &Event, wanted: TouchPhase) -> bool {
    matches!(event, Event::Touch { phase, .. } if *phase == wanted)
}

/// Whether the system took a touch away in this frame. What follows that is not the person's doing.
pub fn is_cancelled(events: &[Event]) -> bool {
    events.iter().any(|event| is_touch(event, TouchPhase::Cancel))
}

impl egui::Plugin for Gestures {
    fn debug_name(&self) -> &'static str {
        "gestures"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        let events = &mut input.events;
        events.splice(0..0, self.held.drain(..));
        if let Some(press) = events.iter().position(|event| matches!(event, Event::PointerButton { pressed: true, .. }))
        {
            match events.iter().position(|event| is_touch(event, TouchPhase::Start)) {
                // Controls learn a frame ahead that it is a finger, and leave swipes to their scroll area.
                Some(start) if !ctx.input(|input| input.any_touches()) => {
                    let touch = events.remove(start);
                    self.held = events.split_off(press - usize::from(start < press));
                    events.push(touch);
                }
                // A press has a frame to itself.
                _ => self.held = events.split_off(press + 1),
            }
        }
        if is_cancelled(events) {
            // egui would take the button for still down. Letting go far away makes no click.
            let pos = Pos2::new(-1e4, -1e4);
            let release = Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: false,
                modifiers: Modifiers::NONE,
            };
            events.extend([Event::PointerMoved(pos), release, Event::PointerGone]);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.held.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
