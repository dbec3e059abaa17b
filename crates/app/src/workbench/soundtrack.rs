//! Joins the music to the work: which tune goes with which piece, and what happens when one begins.

use std::path::PathBuf;

use anyhow::Result;
use egui::Context;

use super::Workbench;
use crate::input::Input;
use crate::music::News;
use crate::platform::{Device, audio};
use crate::ui::{Action, Command, notices};
use crate::work::Home;

#[derive(Default)]
pub struct Soundtrack {
    /// Whether the sound that is on its way was asked for, and not merely remembered.
    is_asked_for: bool,
    /// The work and the tune that were last put together.
    noted: Option<(String, PathBuf)>,
}

impl Workbench {
    /// What the work is known by, and whether that is its own and not only a name.
    fn work_key(&self) -> (String, bool) {
        match (&self.work.origin().home, self.work.keeper().key_on_screen()) {
            (Home::File(path, _), _) => (path.display().to_string(), true),
            (Home::Gallery(key), _) => (key.clone(), true),
            (_, Some(draft)) => (draft, true),
            _ => (self.work.preset().name.clone(), false),
        }
    }

    pub(super) fn open_tune(&mut self, input: Input) {
        self.soundtrack.is_asked_for = true;
        self.deck.open(async || Ok(input));
    }

    pub(super) fn listen(&mut self, device: Device) {
        self.soundtrack.is_asked_for = true;
        self.deck.listen(device);
    }

    pub(super) fn stop_music(&mut self) {
        if self.deck.tune().is_some() {
            self.preferences.set_tune(&self.work_key().0, None);
        }
        self.deck.stop();
        self.soundtrack.noted = None;
    }

    /// Plays the tune that went with this work. If none did, whatever is playing goes on, and so does live sound.
    pub(super) fn recall_tune(&mut self) {
        let playing = self.deck.tune().and_then(|loaded| loaded.path.as_deref());
        let kept = self.preferences.tune(&self.work_key().0).filter(|&kept| Some(kept) != playing);
        if let Some(path) = kept.filter(|_| !self.deck.is_listening()).map(PathBuf::from) {
            self.soundtrack.is_asked_for = false;
            self.deck.open(async move || Input::handed(audio::kept_tune(&path).await?));
        }
        self.soundtrack.noted = self.work_with_tune();
    }

    fn work_with_tune(&self) -> Option<(String, PathBuf)> {
        Some((self.work_key().0, self.deck.tune()?.path.clone()?))
    }

    /// Takes in what the deck has to tell. A tune goes with the work that it was opened for, and with any that is
    /// made or saved while it plays.
    pub(super) fn follow_music(&mut self, ctx: &Context) -> Result<()> {
        self.preferences.volume = self.deck.volume;
        let news = self.deck.receive();
        let has_begun = matches!(news, Some(News::Began));
        if has_begun {
            self.begin(ctx);
        }
        let now = self.work_with_tune();
        if now != self.soundtrack.noted
            && (has_begun || self.work_key().1 && self.show.has_begun())
            && !self.deck.is_waiting()
        {
            now.iter().for_each(|(key, path)| self.preferences.set_tune(key, Some(path)));
            self.soundtrack.noted = now;
        }
        if let Some(News::Trouble(error)) = news { Err(error) } else { Ok(()) }
    }

    fn begin(&mut self, ctx: &Context) {
        match self.deck.tune() {
            // A restart would compile its code again, in front of the audience.
            Some(_) if self.is_performing() => self.live.seek(0),
            Some(_) => self.live.restart(),
            None => {}
        }
        if !self.soundtrack.is_asked_for {
            return;
        }
        self.live.playback.is_paused = false;
        if !self.work.preset().listens() {
            self.work.edit(|document| {
                let preset = &mut document.preset;
                preset.shown().into_iter().for_each(|place| preset.layers_mut()[place].move_to_music());
            });
            notices::offer(ctx, "Some sliders now move to the music", "Undo", Command::Do(Action::Undo));
        }
    }
}
