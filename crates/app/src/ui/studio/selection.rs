//! The selected stops or bands, and the edits that act on them.

use palette::{Color, MAX_COLORS, Palette, Ramp, Stop};

/// Indices into the palette's stops or colours. The last one is the one that the fields show.
#[derive(Clone, Default)]
pub struct Selection(Vec<usize>);

pub fn count(palette: &Palette) -> usize {
    match &palette.ramp {
        Ramp::Stops(stops) => stops.len(),
        Ramp::Colors(colors) => colors.len(),
    }
}

/// To a hundredth of a percent, which keeps saved files readable.
pub fn tidy(position: f64) -> f64 {
    (position.clamp(0.0, 1.0) * 1e4).round() / 1e4
}

/// Whether `now` is an edit of `before`: it has as many colours, and at least half of them are the same.
pub fn is_edit_of(before: &Ramp, now: &Ramp) -> bool {
    let (count, same) = match (before, now) {
        (Ramp::Stops(a), Ramp::Stops(b)) if a.len() == b.len() => {
            (a.len(), a.iter().zip(b).filter(|(a, b)| a.color == b.color).count())
        }
        (Ramp::Colors(a), Ramp::Colors(b)) if a.len() == b.len() => {
            (a.len(), a.iter().zip(b).filter(|(a, b)| a == b).count())
        }
        _ => return false,
    };
    2 * same >= count
}

impl Selection {
    /// Forgets what the palette no longer has. Something is always selected.
    pub fn fit(&mut self, palette: &Palette) {
        self.0.retain(|&i| i < count(palette));
        if self.0.is_empty() {
            self.0.push(count(palette) / 2);
        }
    }

    pub fn main(&self) -> usize {
        self.0.last().copied().unwrap_or(0)
    }

    pub fn contains(&self, i: usize) -> bool {
        self.0.contains(&i)
    }

    pub fn only(&mut self, i: usize) {
        self.0 = vec![i];
    }

    pub fn toggle(&mut self, i: usize) {
        match self.0.iter().position(|&selected| selected == i) {
            Some(_) if self.0.len() == 1 => {}
            Some(place) => _ = self.0.remove(place),
            None => self.0.push(i),
        }
    }

    pub fn all(&mut self, palette: &Palette) {
        self.0 = (0..count(palette)).collect();
    }

    pub fn color(&self, palette: &Palette) -> Color {
        match &palette.ramp {
            Ramp::Stops(stops) => stops[self.main()].color,
            Ramp::Colors(colors) => colors[self.main()],
        }
    }

    pub fn recolor(&self, palette: &mut Palette, change: impl Fn(Color) -> Color) {
        for &i in &self.0 {
            let color = match &mut palette.ramp {
                Ramp::Stops(stops) => &mut stops[i].color,
                Ramp::Colors(colors) => &mut colors[i],
            };
            *color = change(*color);
        }
    }

    pub fn edit(&self, stops: &mut [Stop], change: impl Fn(&mut Stop)) {
        self.0.iter().for_each(|&i| change(&mut stops[i]));
    }

    /// Moves the stops together, as far as all of them can go. They stay selected when they pass others.
    pub fn shift(&mut self, stops: &mut Vec<Stop>, by: f64) {
        let by = self.0.iter().fold(by, |by, &i| by.clamp(-stops[i].at, 1.0 - stops[i].at));
        self.edit(stops, |stop| stop.at = tidy(stop.at + by));
        let mut order: Vec<_> = (0..stops.len()).collect();
        order.sort_by(|&a, &b| stops[a].at.total_cmp(&stops[b].at));
        *stops = order.iter().map(|&i| stops[i]).collect();
        let mut new_places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &i)| new_places[i] = place);
        self.0.iter_mut().for_each(|i| *i = new_places[*i]);
    }

    /// Moves a list's selected colour to another place. Those between make way.
    pub fn carry(&mut self, colors: &mut Vec<Color>, to: usize) {
        let (color, to) = (colors.remove(self.main()), to.min(colors.len()));
        colors.insert(to, color);
        self.only(to);
    }

    /// Adds a stop of the colour that is already there, and selects it.
    pub fn add(&mut self, palette: &mut Palette, at: f64) {
        let stop = Stop::new(tidy(at), palette.color_at(at));
        if let Ramp::Stops(stops) = &mut palette.ramp
            && stops.len() < MAX_COLORS
        {
            let place = stops.partition_point(|other| other.at <= stop.at);
            let ease = stops[place.saturating_sub(1)].ease;
            stops.insert(place, Stop { ease, ..stop });
            self.only(place);
        }
    }

    /// Selects copies of the stops, a little to one side.
    pub fn duplicate(&mut self, stops: &mut Vec<Stop>) {
        const ASIDE: f64 = 0.04;
        let first_copy = stops.len();
        if first_copy + self.0.len() <= MAX_COLORS {
            let copies: Vec<_> = self.0.iter().map(|&i| stops[i]).collect();
            let has_room = copies.iter().all(|copy| copy.at + ASIDE <= 1.0);
            stops.extend(copies);
            self.0 = (first_copy..stops.len()).collect();
            self.shift(stops, if has_room { ASIDE } else { -ASIDE });
        }
    }

    /// Deletes them, but never the last that the palette has.
    pub fn delete(&mut self, palette: &mut Palette) {
        let mut is_kept = vec![true; count(palette)];
        self.0.iter().take(count(palette) - 1).for_each(|&i| is_kept[i] = false);
        let mut is_kept = is_kept.into_iter();
        match &mut palette.ramp {
            Ramp::Stops(stops) => stops.retain(|_| is_kept.next() == Some(true)),
            Ramp::Colors(colors) => colors.retain(|_| is_kept.next() == Some(true)),
        }
        self.only(self.main().saturating_sub(1).min(count(palette) - 1));
    }
}
