//! What the panels and the keys can ask of the workbench.

use egui::{Context, Key, KeyboardShortcut, Modifiers};
use scene::{Ease, Kind, Layer, LayerId};

use crate::platform;
use crate::remote::Target;
use crate::show::Button;
use crate::work::{Change, Entry};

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
    ToggleTimeline,
    Share,
    Export,
    SaveFrame,
    CopyFrame,
    TogglePause,
    Step,
    Restart,
    FullScreen,
    LeaveFullScreen,
    Shortcuts,
    ImportPalette,
    ChoosePicture,
    OpenFont,
    DarkToTransparent,
    OpenTune,
    StopMusic,
    ToggleMute,
    TapTempo,
    MoveToMusic,
    ToggleLive,
    ToggleOutput,
}

#[derive(Clone)]
pub enum Command {
    Do(Action),
    Pick(Entry),
    /// Of the presets that are listed, from 0.
    PickNumber(usize),
    Press(Button),
    /// Has the next knob or pad work it.
    Learn(Option<Target>),
    Unlearn(Target),
    /// Listens for OSC on an address, or stops.
    SetPort(Option<String>),
    Library(Box<Change>),
    SwitchEffect(Kind),
    AddLayers(Vec<Layer>),
    CopyLayer(LayerId),
    CopyText(String),
    Seek(u64),
    /// Those that are selected.
    EditKeys(KeyEdit),
    Listen(platform::Device),
    /// The selected layer.
    Recolor(palette::Palette),
    ExportPalette(&'static palette::files::Format),
    Export(export::Settings),
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Library(Box::new(change))
    }
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const SHORTCUTS: &[(KeyboardShortcut, Action)] = &[
    (key(Modifiers::NONE, Key::Space), Action::TogglePause),
    (key(Modifiers::NONE, Key::Period), Action::Step),
    (key(Modifiers::NONE, Key::R), Action::Restart),
    (key(Modifiers::NONE, Key::F), Action::FullScreen),
    (key(Modifiers::NONE, Key::X), Action::Surprise),
    (key(Modifiers::NONE, Key::N), Action::New),
    (key(Modifiers::NONE, Key::P), Action::SaveFrame),
    (key(Modifiers::NONE, Key::C), Action::CopyFrame),
    (key(Modifiers::NONE, Key::M), Action::ToggleMute),
    (key(Modifiers::NONE, Key::T), Action::TapTempo),
    (key(Modifiers::NONE, Key::L), Action::ToggleTimeline),
    (key(Modifiers::NONE, Key::F1), Action::Shortcuts),
    (key(Modifiers::NONE, Key::F2), Action::ToggleCode),
    (key(Modifiers::NONE, Key::F3), Action::ToggleOutput),
    (key(Modifiers::NONE, Key::F11), Action::FullScreen),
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

/// A browser keeps Ctrl+N to itself.
pub fn shortcuts() -> impl Iterator<Item = (KeyboardShortcut, Action)> {
    SHORTCUTS
        .iter()
        .copied()
        .filter(|(shortcut, _)| platform::site().is_none() || *shortcut != key(Modifiers::COMMAND, Key::N))
}

/// An edit of keys that is one step of the history, however soon it follows another.
#[derive(Clone)]
pub enum KeyEdit {
    Ease(Ease),
    Delete,
    /// Copied keys, at the playhead.
    Paste(String),
}

impl Action {
    /// The match is exact, so AltGr, which Windows reports as Ctrl and Alt, is never a shortcut.
    pub(super) fn of_key(modifiers: Modifiers, key: Key) -> Option<Self> {
        SHORTCUTS
            .iter()
            .find(|(shortcut, _)| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers))
            .map(|&(_, action)| action)
    }

    /// Whether it makes sense to click it twice in a row.
    pub fn is_repeatable(self) -> bool {
        matches!(
            self,
            Self::Undo
                | Self::Redo
                | Self::Step
                | Self::Surprise
                | Self::TogglePause
                | Self::TapTempo
                | Self::ToggleMute
        )
    }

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
            Self::ToggleTimeline => "Timeline",
            Self::Share => "Share",
            Self::Export => "Export",
            Self::SaveFrame => "Save this frame",
            Self::CopyFrame => "Copy this frame",
            Self::TogglePause => "Pause or play",
            Self::Step => "Step one tick",
            Self::Restart => "Restart",
            Self::FullScreen => "Full screen",
            Self::LeaveFullScreen => "Leave full screen",
            Self::Shortcuts => "Shortcuts",
            Self::ImportPalette => "Import",
            Self::ChoosePicture => "Choose a picture",
            Self::OpenFont => "Open a font file",
            Self::DarkToTransparent => "Make dark transparent",
            Self::OpenTune => "Open a tune",
            Self::StopMusic => "Stop the music",
            Self::ToggleMute => "Mute",
            Self::TapTempo => "Tap the tempo",
            Self::MoveToMusic => "Move to the music",
            Self::ToggleLive => "Live",
            Self::ToggleOutput => "Output",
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
