//! Still text or a logo. It is shaded within the upper half of the palette, and its outline is in the lower.

use crate::effect::{Input, Simulation, Source};
use crate::stencil::{PLACE, Placement, STYLE_PARAMS, Stencil};
use crate::{Effect, Field, Need, Reaction, Signal, Size, TextParam, params};

pub const EFFECT: Effect = Effect {
    name: "title",
    title: "Title",
    source: Source {
        text: Some(TextParam { default: "HELLO", help: "Type a title" }),
        takes_artwork: true,
        params: &[(Need::TextOrArtwork, Settings::PARAMS), STYLE_PARAMS[0], STYLE_PARAMS[1]],
    },
    place: Some(PLACE),
    shines: true,
    shades: &[(0.0, 0.0), (0.38, 0.35), (0.5, 0.68), (1.0, 0.98)],
    bytes_per_pixel: 2,
    reactions: &[
        Reaction::follow("text_size", Signal::Beat, 0.08, 0.3),
        Reaction::follow("shading", Signal::Bass, -0.5, 0.25),
    ],
    palette: Some("brass"),
    start: |size, _| Box::new(Title { size, stencil: Stencil::default() }),
    ..Effect::PLAIN
};

params!(Settings {
    "Source" {
        text_size: 0.05..1.0 = 0.7, "Size", "", "How much of the picture the title may fill";
        text_x: 0.0..1.0 = 0.5, "Across", "widths", "The middle of the title, from the left";
        text_y: 0.0..1.0 = 0.5, "Down", "heights", "The middle of the title, from the top";
        shading: 0.0..1.0 = 0.9, "Shading", "", "How far down the palette's upper half the foot of a line goes";
    }
});

const OUTLINE_INDEX: u8 = 96;

#[derive(Clone)]
struct Title {
    size: Size,
    stencil: Stencil,
}

impl Title {
    fn follow(&mut self, input: &Input) {
        let Settings { text_size, text_x, text_y, .. } = Settings::read(input.values);
        self.stencil.follow(input, self.size, Placement { shape: 0.0, text_size, text_x, text_y }, 1.0);
    }
}

impl Simulation for Title {
    fn tick(&mut self, _: &Input) {}

    fn draw(&mut self, input: &Input, field: &mut Field) {
        self.follow(input);
        field.indices_mut().fill(0);
        let shading = Settings::read(input.values).shading;
        self.stencil.draw(
            field,
            input.cpu,
            OUTLINE_INDEX,
            |y| 255 - (127.0 * shading * self.stencil.depth(y)) as u8,
            0.0,
        );
    }

    fn resize(&mut self, size: Size) {
        self.size = size;
    }

    fn shows_all_text(&mut self, input: &Input) -> bool {
        self.follow(input);
        self.stencil.is_all_in_view()
    }
}
