//! A palette as presets store it, and the checks on the way in.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{Color, Cycling, Hue, MAX_COLORS, MAX_CYCLE, Palette, Ramp, Space, Stop};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a palette with \"stops\" or \"colors\"")]
pub(crate) struct PaletteJson {
    #[serde(default)]
    space: Space,
    #[serde(default)]
    hue: Hue,
    #[serde(skip_serializing_if = "Option::is_none")]
    stops: Option<Vec<Stop>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colors: Option<Vec<Color>>,
    #[serde(default)]
    cycle: f64,
    cycle_range: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Not::not")]
    cycle_steps: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    cycle_bounces: bool,
}

impl From<Palette> for PaletteJson {
    fn from(Palette { ramp, space, hue, cycling }: Palette) -> Self {
        let (stops, colors) = match ramp {
            Ramp::Stops(stops) => (Some(stops), None),
            Ramp::Colors(colors) => (None, Some(colors)),
        };
        let Cycling { speed: cycle, range, steps: cycle_steps, bounces: cycle_bounces } = cycling;
        Self { space, hue, stops, colors, cycle, cycle_range: Some(range), cycle_steps, cycle_bounces }
    }
}

impl TryFrom<PaletteJson> for Palette {
    type Error = String;

    fn try_from(json: PaletteJson) -> Result<Self, String> {
        let PaletteJson { space, hue, stops, colors, cycle, cycle_range, cycle_steps: steps, cycle_bounces: bounces } =
            json;
        let ramp = match (stops, colors) {
            (Some(mut stops), None) => {
                check_count("stops", stops.len())?;
                for stop in &stops {
                    check_range("a stop's \"at\"", stop.at, 0.0, 1.0)?;
                    check_range("a stop's \"mid\"", stop.mid, 0.0, 1.0)?;
                }
                stops.sort_by(|a, b| a.at.total_cmp(&b.at));
                Ramp::Stops(stops)
            }
            (None, Some(colors)) => {
                check_count("colors", colors.len())?;
                Ramp::Colors(colors)
            }
            _ => return Err("a palette needs either \"stops\" or \"colors\"".into()),
        };
        let cycle_range = cycle_range.unwrap_or([0.0, 1.0]);
        check_range("\"cycle\"", cycle, -MAX_CYCLE, MAX_CYCLE)?;
        check_range("the start of \"cycle_range\"", cycle_range[0], 0.0, 1.0)?;
        check_range("the end of \"cycle_range\"", cycle_range[1], cycle_range[0], 1.0)?;
        Ok(Self { ramp, space, hue, cycling: Cycling { speed: cycle, range: cycle_range, steps, bounces } })
    }
}

fn check_count(key: &str, count: usize) -> Result<(), String> {
    let fits = (1..=MAX_COLORS).contains(&count);
    fits.then_some(()).ok_or_else(|| format!("\"{key}\" has {count} entries, but must have from 1 to 65,536"))
}

fn check_range(what: &str, value: f64, min: f64, max: f64) -> Result<(), String> {
    let fits = (min..=max).contains(&value);
    fits.then_some(()).ok_or_else(|| format!("{what} is {value}, but must be from {min} to {max}"))
}
