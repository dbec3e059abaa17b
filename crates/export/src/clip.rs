//! The frames of an export, and how their end is made to meet their beginning.

use effects::code::{Pipeline, Stage};
use effects::{Field, Player, Preset, Seam, ticks};
use palette::Table;

use crate::{Error, Settings};

/// In seconds. A fade is otherwise half the loop: a shorter one would hurry slow pictures along.
const LONGEST_FADE: f64 = 4.0;

pub struct Clip<S> {
    settings: Settings,
    main: Pipeline<S>,
    /// The time of the first frame.
    start: f64,
    /// Where the player begins to bend its rates for the loop.
    loop_start: Option<u64>,
    fade: Option<Fade<S>>,
}

/// The last frames fade into those that lead up to the first, played by a second pipeline one lap behind.
struct Fade<S> {
    lead_in: Pipeline<S>,
    seconds: f64,
    mixed: Field,
}

impl<S: Stage> Clip<S> {
    pub async fn new(preset: &Preset, settings: Settings, new_stage: impl Fn() -> S) -> Result<Self, Error> {
        let open = async || {
            let mut pipeline = Pipeline::new(preset, settings.size, new_stage());
            pipeline.load_code().await.map(|()| pipeline)
        };
        let mut clip = Self { settings, main: open().await?, start: settings.at, loop_start: None, fade: None };
        if !settings.is_loop || settings.frame_count() < 2 {
            return Ok(clip);
        }
        let (length, lap) = (clip.length(), clip.lap());
        // Nothing is known of what code does with time, so it always fades.
        match Player::new(preset, settings.size).close_loop(lap) {
            Seam::RepeatsAfter(settling) if !clip.main.has_code() => {
                clip.loop_start = Some(ticks(settings.at));
                clip.start += effects::seconds(ticks(settling).next_multiple_of(lap));
            }
            _ => {
                let seconds = (length / 2.0).min(LONGEST_FADE);
                clip.start = settings.at.max(seconds);
                clip.loop_start = Some(ticks(clip.start - seconds));
                clip.fade = Some(Fade { lead_in: open().await?, seconds, mixed: Field::new(settings.size) });
            }
        }
        Ok(clip)
    }

    fn length(&self) -> f64 {
        self.settings.frame_count() as f64 / self.settings.fps
    }

    fn lap(&self) -> u64 {
        ticks(self.length()).max(1)
    }

    /// Frame `number`. Frames must be asked for in order. `pause` is called before every tick.
    pub async fn frame(
        &mut self,
        number: usize,
        mut pause: impl AsyncFnMut() -> Result<(), Error>,
    ) -> Result<(&Field, Table), Error> {
        let (time, length, lap, loop_start) =
            (number as f64 / self.settings.fps, self.length(), self.lap(), self.loop_start);
        let mut advance = async |pipeline: &mut Pipeline<S>, to: u64| {
            while pipeline.player.now() < to {
                pause().await?;
                if Some(pipeline.player.now()) == loop_start {
                    pipeline.player.close_loop(lap);
                }
                pipeline.tick().await?;
            }
            Ok::<_, Error>(())
        };
        let tick = ticks(self.start + time);
        advance(&mut self.main, tick).await?;
        let (effect, table) = (self.main.player.preset().effect, self.main.player.table());
        let field = self.main.field().await?;
        let Some(fade) = self.fade.as_mut().filter(|fade| time > length - fade.seconds) else {
            return Ok((field, table));
        };
        advance(&mut fade.lead_in, tick.saturating_sub(lap)).await?;
        fade.mixed.indices_mut().copy_from_slice(field.indices());
        effect.cross_fade(&mut fade.mixed, fade.lead_in.field().await?, 1.0 - (length - time) / fade.seconds);
        Ok((&fade.mixed, table))
    }
}
