//! What an audience sees: a preset stays until the next is ready and its cue has come, and then gives way.

use effects::Size;
use egui::Context;
use serde::{Deserialize, Serialize};

use crate::live::{Frame, Live, View};
use crate::music::{BEATS_A_BAR, Deck};

/// In seconds.
pub const LONGEST_FADE: f64 = 10.0;
/// Switching faster than the fades end would otherwise pile presets up.
const MOST_BEHIND: usize = 2;
/// In beats or bars. A short piece never leaves its first bar.
const LONGEST_CUE: f64 = 1.5;
/// About how many seconds the picture of a piece's beginning takes to come.
const SEEK_TIME: f64 = 0.04;

/// What a key or a pad can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Previous,
    Next,
    Hold,
    Black,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Cue {
    #[default]
    Now,
    Beat,
    Bar,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transition {
    pub cue: Cue,
    /// In seconds. 0 is a cut.
    pub fade: f64,
}

impl Transition {
    pub const CUT: Self = Self { cue: Cue::Now, fade: 0.0 };
}

impl Default for Transition {
    fn default() -> Self {
        Self { cue: Cue::Now, fade: 1.0 }
    }
}

/// When a preset began to show, and how long it takes to cover what was there.
#[derive(Clone, Copy)]
struct Entrance {
    time: f64,
    fade: f64,
}

impl Entrance {
    fn share(self, now: f64) -> f32 {
        if now >= self.time + self.fade { 1.0 } else { ((now - self.time) / self.fade).max(0.0) as f32 }
    }
}

#[derive(Clone, Copy)]
enum Front {
    Warming,
    /// Ready since this beat, and this time.
    Cued(f64, f64),
    Shown(Entrance),
}

/// It plays the presets that are on their way out. Its owner has the newest, which is called the front.
pub struct Show {
    /// Whether the front is kept waiting.
    pub is_held: bool,
    pub is_black: bool,
    /// The oldest first.
    behind: Vec<(Live, Entrance)>,
    front: Front,
}

impl Default for Show {
    fn default() -> Self {
        let front = Front::Shown(Entrance { time: f64::NEG_INFINITY, fade: 0.0 });
        Self { is_held: false, is_black: false, behind: Vec::new(), front }
    }
}

impl Show {
    /// Gets `front` ready for another preset. The one that it has plays on for the audience.
    pub fn make_way(&mut self, front: &mut Live) {
        let old = std::mem::replace(front, front.successor());
        if let (Front::Shown(entrance), Some(_)) = (std::mem::replace(&mut self.front, Front::Warming), &old.frame) {
            self.behind.push((old, entrance));
            self.behind.drain(..self.behind.len().saturating_sub(MOST_BEHIND));
        }
    }

    /// Whether the front has begun to show.
    pub fn has_begun(&self) -> bool {
        matches!(self.front, Front::Shown(_))
    }

    /// Whether the front is ready, and waits only for the beat.
    pub fn is_cued(&self) -> bool {
        matches!(self.front, Front::Cued(..))
    }

    /// What the audience has, while the front is waiting.
    pub fn leader(&mut self) -> Option<&mut Live> {
        let has_begun = self.has_begun();
        self.behind.last_mut().filter(|_| !has_begun).map(|(live, _)| live)
    }

    /// Takes the finished pictures of all but the front.
    pub fn receive(&mut self, ctx: &Context) {
        self.behind.iter_mut().for_each(|(live, _)| _ = live.receive(ctx));
    }

    /// Lets the front begin if its time has come, and then returns true.
    pub fn cue(&mut self, now: f64, front: &mut Live, deck: &mut Deck, Transition { cue, fade }: Transition) -> bool {
        // With nothing else to show, flames that are still rising are better than no picture.
        let will_do = |frame: &Frame| frame.is_ready || self.behind.is_empty() && !frame.is_compiling();
        let Some(frame) = front.frame.as_ref().filter(|frame| will_do(frame) && !self.is_held && !self.has_begun())
        else {
            self.front = if self.is_cued() && self.is_held { Front::Warming } else { self.front };
            return false;
        };
        let playing = self.behind.last().map(|(live, _)| live).filter(|live| !live.playback.is_paused);
        if let Some((old, speed)) =
            playing.and_then(|live| Some((live.frame.as_ref()?, live.playback.speed))).filter(|_| cue != Cue::Now)
        {
            let unit = if cue == Cue::Bar { BEATS_A_BAR } else { 1.0 };
            let (beats, time) =
                if let Front::Cued(beats, time) = self.front { (beats, time) } else { (old.beats, now) };
            self.front = Front::Cued(beats, time);
            let is_overdue = (now - time) * speed * old.tempo / 60.0 > LONGEST_CUE * unit;
            if (beats / unit).floor() == (old.beats / unit).floor() && !is_overdue {
                return false;
            }
        }
        // It may have been paused to be worked on, which must not stop the show.
        front.playback.is_paused &= playing.is_none();
        let mut entrance =
            Entrance { time: now, fade: if self.behind.is_empty() { 0.0 } else { fade.clamp(0.0, LONGEST_FADE) } };
        // A piece starts at its beginning, with its tune.
        if frame.preset.length.is_some() && !self.behind.is_empty() {
            deck.seek(0.0);
            front.seek(0);
            entrance.time += SEEK_TIME;
        }
        self.front = Front::Shown(entrance);
        true
    }

    /// Asks for every next picture. The tune keeps to the preset that the audience has. `canvas` gives the size for a
    /// preset that has its own, or none.
    pub fn request(
        &mut self,
        ctx: &Context,
        (front, view): (&mut Live, View),
        deck: &mut Deck,
        canvas: impl Fn(Option<Size>) -> Size,
    ) {
        let entrances: Vec<_> = self.entrances().collect();
        let covered = entrances.iter().rposition(|entrance| entrance.share(ctx.time()) == 1.0);
        self.behind.drain(..covered.unwrap_or(0));
        let leader = self.behind.last().filter(|_| !self.has_begun()).map(|(live, _)| live);
        let (playback, lap) = leader.map_or((front.playback, view.lap.clone()), |live| {
            (live.playback, live.view().and_then(|view| view.lap.clone()))
        });
        let (leader, clock) = (leader.map(|_| self.behind.len() - 1), deck.play(playback.pace(), lap));
        for (place, (live, _)) in self.behind.iter_mut().enumerate() {
            let Some(old) = live.view().cloned() else { continue };
            let view =
                View { size: canvas(old.preset.size), music: deck.music(), highlight: None, scrubs: false, ..old };
            live.request(ctx, view, clock.filter(|_| leader == Some(place)));
        }
        let is_in_step = leader.is_none() || view.lap.is_none() && front.playback.pace() == playback.pace();
        front.request(ctx, view, clock.filter(|_| is_in_step));
        if self.has_begun() && !self.behind.is_empty() {
            ctx.request_repaint_after_secs(1.0 / 60.0);
        }
    }

    fn entrances(&self) -> impl Iterator<Item = Entrance> {
        let front = if let Front::Shown(entrance) = self.front { Some(entrance) } else { None };
        self.behind.iter().map(|&(_, entrance)| entrance).chain(front)
    }

    /// What is seen, the oldest first, with shares that add up to 1.
    pub fn mix<'a>(&'a self, front: &'a Live, now: f64) -> Vec<(&'a Live, f32)> {
        let (lives, mut mix) = (self.behind.iter().map(|(live, _)| live).chain([front]), Vec::<(_, f32)>::new());
        for (live, entrance) in lives.zip(self.entrances()).filter(|_| !self.is_black) {
            let share = if mix.is_empty() { 1.0 } else { entrance.share(now) };
            mix.iter_mut().for_each(|(_, earlier)| *earlier *= 1.0 - share);
            mix.push((live, share));
        }
        mix.retain(|&(_, share)| share > 0.0);
        mix
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    /// Asks for a picture at `time`, and takes it for one that a slow machine has not finished warming up.
    fn draw_unready(ctx: &Context, time: f64, show: &mut Show, front: &mut Live, deck: &mut Deck) -> u64 {
        let preset = Arc::new(scene::Preset::from_json(r#"{"effect": "plasma"}"#).unwrap());
        let (size, layer) = (Size::clamped(8, 8), preset.layers()[0].id());
        let view = View { preset, size, layer, highlight: None, music: None, lap: None, scrubs: false };
        ctx.begin_pass(egui::RawInput { time: Some(time), ..Default::default() });
        show.request(ctx, (front, view), deck, |_| size);
        while front.receive(ctx).is_none() {
            std::thread::yield_now();
        }
        ctx.end_pass().textures_delta.clear();
        let frame = front.frame.as_mut().unwrap();
        frame.is_ready = false;
        frame.tick
    }

    #[test]
    fn only_the_first_preset_shows_while_it_warms_up() {
        let (ctx, mut deck) = (Context::default(), Deck::new(Arc::new(|| {}), true));
        let (mut show, mut front) = (Show::default(), Live::default());
        let have_begun = [0.0, 1.0].map(|time| {
            show.make_way(&mut front);
            let ticks = [time, time + 0.5].map(|time| draw_unready(&ctx, time, &mut show, &mut front, &mut deck));
            assert_eq!(ticks[1] - ticks[0], 30);
            show.cue(time + 0.5, &mut front, &mut deck, Transition::CUT)
        });
        assert_eq!(have_begun, [true, false]);
    }
}
