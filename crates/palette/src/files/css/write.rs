use crate::simplify::trace;
use crate::stop::tidy;
use crate::{Hue, Palette, Ramp, Space, Stop};

pub fn write(palette: &Palette, _: &str) -> Vec<u8> {
    let percent = |at: f64| format!("{}%", (at * 1e6).round() / 1e4);
    let listed = |stops: &[Stop]| stops.iter().map(|stop| format!("{} {}", stop.color, percent(stop.at))).collect();
    let (space, parts): (_, Vec<String>) = match &palette.ramp {
        Ramp::Colors(colors) => {
            // Each edge falls between two of the table's entries.
            let edge = |band: usize| percent(tidy(((band * 256).div_ceil(colors.len()) as f64 - 0.5) / 255.0));
            ("", colors.iter().enumerate().map(|(i, color)| format!("{color} {} {}", edge(i), edge(i + 1))).collect())
        }
        Ramp::Stops(stops) if stops.len() > 1 && stops.iter().all(Stop::is_plain) => {
            let space = match (palette.space, palette.hue) {
                (Space::Srgb, _) => "",
                (Space::Linear, _) => " in srgb-linear",
                (Space::Oklab, _) => " in oklab",
                (Space::Oklch, Hue::Shorter) => " in oklch",
                (Space::Oklch, Hue::Longer) => " in oklch longer hue",
            };
            (space, listed(stops))
        }
        // CSS has no such eases, so the table is traced with straight lines.
        Ramp::Stops(_) => ("", listed(&trace(&palette.table(), |a, b| a.levels_from(b) <= 1))),
    };
    format!("linear-gradient(90deg{space}, {})\n", parts.join(", ")).into_bytes()
}
