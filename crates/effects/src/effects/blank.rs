//! Nothing at all, for pictures that are pure code.

use crate::Effect;

pub const EFFECT: Effect = Effect { name: "blank", title: "Blank", palette: Some("nebula"), ..Effect::PLAIN };
