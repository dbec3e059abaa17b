//! A picture in its own colours.

use std::sync::Arc;

use crate::effect::{Input, Simulation, Source};
use crate::kernel::Fit;
use crate::{Artwork, Effect, Field, Need, Reaction, Signal, Size, params};

pub const EFFECT: Effect = Effect {
    name: "image",
    title: "Image",
    source: Source { text: None, takes_artwork: true, params: &[(Need::TextOrArtwork, Settings::PARAMS)] },
    place: Some(["x", "y"]),
    bytes_per_pixel: 4,
    palette: None,
    reactions: &[Reaction::follow("size", Signal::Beat, 0.1, 0.3)],
    start: |_, _| Box::<Image>::default(),
    ..Effect::PLAIN
};

params!(Settings {
    "Source" {
        fit: ["whole", "fill"] = 0, "Fit", "", "At size 1, shows all of the picture, or covers all of the canvas";
        size: 0.05..4.0 = 1.0, "Size", "times", "How large the picture is";
        x: 0.0..1.0 = 0.5, "Across", "widths", "The middle of the picture, from the left";
        y: 0.0..1.0 = 0.5, "Down", "heights", "The middle of the picture, from the top";
        pixels: ["smooth", "sharp"] = 0, "Pixels", "", "Blends the picture's pixels, or keeps them square";
    }
});

#[derive(Clone, Default)]
struct Image {
    colors: Vec<[u8; 4]>,
    drawn_for: Option<(Size, Settings)>,
    artwork: Option<Arc<Artwork>>,
}

impl Simulation for Image {
    fn tick(&mut self, _: &Input) {}

    fn draw(&mut self, input: &Input, field: &mut Field) {
        let (canvas, settings) = (field.size(), Settings::read(input.values));
        let is_same = input.material.artwork.as_ref().map(Arc::as_ptr) == self.artwork.as_ref().map(Arc::as_ptr);
        if self.drawn_for.replace((canvas, settings)) == Some((canvas, settings)) && is_same {
            return;
        }
        self.artwork.clone_from(&input.material.artwork);
        self.colors.resize(canvas.area(), [0; 4]);
        let Some(Artwork { size, pixels, .. }) = self.artwork.as_deref() else { return self.colors.fill([0; 4]) };
        let [width, height] = [canvas.width() as f32, canvas.height() as f32];
        let pick = if settings.fit > 0.0 { f32::max } else { f32::min };
        let zoom = settings.size * pick(width / size.width() as f32, height / size.height() as f32);
        let fit = Fit { centre: [settings.x * width, settings.y * height], zoom, is_sharp: settings.pixels > 0.0 };
        fit.draw((pixels, size.width()), (&mut self.colors, canvas.width()), input.cpu);
    }

    fn colors(&self) -> Option<&[[u8; 4]]> {
        Some(&self.colors)
    }
}
