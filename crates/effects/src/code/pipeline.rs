use std::fmt;
use std::ops::Range;

use super::SLIDER_PREFIX;
use crate::clock::seconds;
use crate::{Field, Player, Point, Preset, Size};

/// An `f32` loses the ticks after some hours, so `time` starts again here. Being a multiple of 2π, it
/// leaves waves such as `sin(1.25 * time)` unbroken.
const TIME_WRAP: f64 = 2000.0 * std::f64::consts::TAU;

/// What is wrong with some code, or with running it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct CodeError {
    pub message: String,
    /// The bytes of the code that are at fault, if any are.
    pub span: Option<Range<usize>>,
    /// The span's line and column, counted in characters from 1.
    pub place: Option<(usize, usize)>,
}

impl CodeError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, place: None }
    }

    pub fn at(code: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = code.get(..span.start).unwrap_or(code);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { span: Some(span), place: Some((before.matches('\n').count() + 1, column)), ..Self::new(message) }
    }
}

impl fmt::Display for CodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.map_or(Ok(()), |(line, column)| write!(f, "{line}:{column}: "))?;
        f.write_str(&self.message)
    }
}

/// All that code can see at one tick.
pub struct Moment<'a> {
    player: &'a mut Player,
}

impl Moment<'_> {
    pub fn tick(&self) -> u64 {
        self.player.now()
    }

    pub fn time(&self) -> f32 {
        (seconds(self.tick()) % TIME_WRAP) as f32
    }

    pub fn size(&self) -> Size {
        self.player.size()
    }

    pub fn seed(&self) -> u32 {
        self.player.preset().seed
    }

    /// x and y from the middle with y up, and 1 if pressed.
    pub fn pointer(&self) -> [f32; 3] {
        let place =
            |(Point { x, y }, is_pressed)| [x - self.size().aspect() / 2.0, 0.5 - y, f32::from(u8::from(is_pressed))];
        self.player.pointer().map_or([0.0; 3], place)
    }

    /// A slider's value, by its name in the code.
    pub fn slider(&self, variable: &str) -> Option<f32> {
        let mut values = self.player.values();
        values.find(|(param, _)| param.name.strip_prefix(SLIDER_PREFIX) == Some(variable)).map(|(_, value)| value)
    }

    /// The built-in effect's picture.
    pub fn source(&mut self) -> &Field {
        self.player.field()
    }
}

/// Runs code over a field. It is asynchronous, so that it never blocks a browser's only thread.
#[expect(async_fn_in_trait, reason = "a browser's futures cannot be Send, so no such bound is wanted")]
pub trait Stage {
    /// Makes `code` the running program. After an error the last good one goes on.
    async fn load(&mut self, code: &str, moment: &mut Moment) -> Result<(), CodeError>;

    /// Drops the program and all that it remembers.
    fn unload(&mut self);

    fn has_program(&self) -> bool;

    /// Whether the program reads its own last picture, and so must run on every tick.
    fn has_feedback(&self) -> bool;

    /// Runs the program, and fetches the result if `picture` is given. A program that fails is dropped.
    async fn run(&mut self, moment: &mut Moment, picture: Option<&mut Field>) -> Result<(), CodeError>;
}

/// The one path from a preset to its pictures: the built-in effect, then the code.
pub struct Pipeline<S> {
    pub player: Player,
    stage: S,
    /// The code's picture.
    picture: Option<Field>,
    /// Whether the code has run at the present tick.
    has_run: bool,
}

impl<S: Stage> Pipeline<S> {
    /// The preset's code does not run until [`Self::load_code`].
    pub fn new(preset: &Preset, size: Size, stage: S) -> Self {
        Self { player: Player::new(preset, size), stage, picture: None, has_run: false }
    }

    /// Goes back to time 0 with any preset, and again without its code.
    pub fn restart(&mut self, preset: &Preset, size: Size) {
        (self.player, self.has_run) = (Player::new(preset, size), false);
        self.stage.unload();
    }

    /// Compiles the code that the player's preset has now.
    pub async fn load_code(&mut self) -> Result<(), CodeError> {
        self.has_run = false;
        match self.player.preset().code().filter(|code| !code.trim().is_empty()).map(str::to_owned) {
            Some(code) => self.stage.load(&code, &mut Moment { player: &mut self.player }).await,
            None => {
                self.stage.unload();
                Ok(())
            }
        }
    }

    pub async fn tick(&mut self) -> Result<(), CodeError> {
        if self.stage.has_feedback() && !self.has_run {
            self.stage.run(&mut Moment { player: &mut self.player }, None).await?;
        }
        self.has_run = false;
        self.player.tick();
        Ok(())
    }

    pub async fn field(&mut self) -> Result<&Field, CodeError> {
        if !self.has_code() {
            return Ok(self.player.field());
        }
        let size = self.player.size();
        self.picture.take_if(|picture| picture.size() != size);
        let picture = self.picture.get_or_insert_with(|| Field::new(size));
        self.stage.run(&mut Moment { player: &mut self.player }, Some(picture)).await?;
        self.has_run = true;
        Ok(picture)
    }

    pub fn has_code(&self) -> bool {
        self.stage.has_program()
    }
}
