//! What the panels and the keys can ask of the workbench.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use crate::work::Entry;

/// A command that needs no details, and so can have a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    AddToGallery,
    Undo,
    Redo,
    Surprise,
    SurpriseParams,
    SurprisePalette,
    ToggleCode,
    Share,
    Export,
    SaveFrame,
    CopyFrame,
    TogglePause,
    Step,
    Restart,
    FullScreen,
    Shortcuts,
    ImportPalette,
    DarkToTransparent,
}

#[derive(Clone)]
pub enum Command {
    Do(Action),
    Pick(Entry),
    Duplicate(Entry),
    Rename { key: String, name: String },
    Delete { key: String, name: String },
    Undelete { key: String },
    KeepPalette { name: String },
    ExportPalette(&'static palette::files::Format),
    StartExport,
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const SHORTCUTS: &[(KeyboardShortcut, Action)] = &[
    (key(Modifiers::NONE, Key::Space), Action::TogglePause),
    (key(Modifiers::NONE, Key::Period), Action::Step),
    (key(Modifiers::NONE, Key::R), Action::Restart),
    (key(Modifiers::NONE, Key::F), Action::FullScreen),
    (key(Modifiers::NONE, Key::X), Action::Surprise),
    (key(Modifiers::NONE, Key::P), Action::SaveFrame),
    (key(Modifiers::NONE, Key::C), Action::CopyFrame),
    (key(Modifiers::NONE, Key::F1), Action::Shortcuts),
    (key(Modifiers::NONE, Key::F2), Action::ToggleCode),
    (key(Modifiers::COMMAND, Key::N), Action::New),
    (key(Modifiers::COMMAND, Key::O), Action::Open),
    (key(Modifiers::COMMAND, Key::S), Action::Save),
    (key(COMMAND_SHIFT, Key::S), Action::SaveAs),
    (key(Modifiers::COMMAND, Key::G), Action::AddToGallery),
    (key(Modifiers::COMMAND, Key::E), Action::Export),
    (key(Modifiers::COMMAND, Key::L), Action::Share),
    (key(Modifiers::COMMAND, Key::Z), Action::Undo),
    (key(COMMAND_SHIFT, Key::Z), Action::Redo),
    (key(Modifiers::COMMAND, Key::Y), Action::Redo),
];

impl Action {
    pub fn title(self) -> &'static str {
        match self {
            Self::New => "New",
            Self::Open => "Open",
            Self::Save => "Save",
            Self::SaveAs => "Save as",
            Self::AddToGallery => "Add to my gallery",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Surprise => "Surprise me",
            Self::SurpriseParams => "Only the sliders",
            Self::SurprisePalette => "Only the palette",
            Self::ToggleCode => "Code",
            Self::Share => "Share",
            Self::Export => "Export",
            Self::SaveFrame => "Save this frame",
            Self::CopyFrame => "Copy this frame",
            Self::TogglePause => "Pause or play",
            Self::Step => "Step one tick",
            Self::Restart => "Restart",
            Self::FullScreen => "Full screen",
            Self::Shortcuts => "Shortcuts",
            Self::ImportPalette => "Import",
            Self::DarkToTransparent => "Make dark transparent",
        }
    }

    /// Its key, as this system writes it.
    pub fn keys(self, ctx: &Context) -> String {
        SHORTCUTS
            .iter()
            .find(|(_, action)| *action == self)
            .map_or(String::new(), |(shortcut, _)| ctx.format_shortcut(shortcut))
    }
}

/// Takes the key presses that are shortcuts out of this frame's input.
pub fn pressed_actions(ctx: &Context) -> Vec<Action> {
    let is_typing = ctx.text_edit_focused();
    let focused = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
    let is_on_button = focused.is_some_and(|widget| !widget.sense.senses_drag());
    // The code and the title are undone with the rest of the work. Other text boxes undo themselves.
    let has_own_undo = is_typing
        && !ctx.memory(|memory| memory.has_focus(super::editor::id()) || memory.has_focus(super::params::text_id()));
    let mut actions = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
            // The match is exact, so AltGr, which Windows reports as Ctrl and Alt, is never a shortcut.
            let found = SHORTCUTS
                .iter()
                .find(|(shortcut, _)| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers));
            let is_text = is_typing && !modifiers.command && !matches!(key, Key::F1 | Key::F2)
                || has_own_undo && matches!(key, Key::Z | Key::Y);
            let action = found.filter(|_| !(is_text || is_on_button && key == Key::Space)).map(|&(_, action)| action);
            actions.extend(action);
            action.is_none()
        });
    });
    actions
}
