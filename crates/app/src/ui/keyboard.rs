//! Turns the key presses that no control wants into commands.

use egui::{Context, Event, Key};

use super::{Action, Command, fields};
use crate::show::Button;

/// Takes the key presses that are shortcuts out of this frame's input.
pub fn pressed_actions(ctx: &Context) -> Vec<Action> {
    let is_typing = ctx.text_edit_focused();
    let focused = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
    let is_on_button = focused.is_some_and(|widget| !widget.sense.senses_drag());
    let has_own_undo = fields::is_typing_aside(ctx);
    let mut actions = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
            let is_text = is_typing && !modifiers.command && !matches!(key, Key::F1 | Key::F2 | Key::F3 | Key::F11)
                || has_own_undo && matches!(key, Key::Z | Key::Y);
            let action = Action::of_key(modifiers, key).filter(|_| !(is_text || is_on_button && key == Key::Space));
            actions.extend(action);
            action.is_none()
        });
    });
    actions
}

/// The keys that run a show. The arrows do so only if nothing else could want them.
pub fn show_keys(ctx: &Context, has_arrows: bool) -> Vec<Command> {
    use Key::*;
    const DIGITS: [Key; 10] = [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0];
    let (is_typing, has_arrows) =
        (ctx.text_edit_focused(), has_arrows && ctx.memory(|memory| memory.focused().is_none()));
    let command = |event: &Event| {
        let &Event::Key { key, physical_key, modifiers, pressed: true, repeat: false } = event else { return None };
        // On a French keyboard the digits need Shift, so it is their places that count.
        let digit = DIGITS.iter().position(|&digit| digit == physical_key.unwrap_or(key));
        let button = match key {
            ArrowLeft if has_arrows => Some(Button::Previous),
            ArrowRight if has_arrows => Some(Button::Next),
            PageUp => Some(Button::Previous),
            PageDown => Some(Button::Next),
            H => Some(Button::Hold),
            B => Some(Button::Black),
            _ => None,
        };
        digit.map(Command::PickNumber).or(button.map(Command::Press)).filter(|_| modifiers.is_none() && !is_typing)
    };
    ctx.input(|input| input.events.iter().filter_map(command).collect())
}
