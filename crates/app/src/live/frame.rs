//! A finished picture, and what the panels want to know about it.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use effects::{Field, Size};
use egui::ColorImage;
use palette::Color;
use scene::code::{Code, CodeError};
use scene::{Image, LayerId, Picture, Preset, Signals};

pub struct Frame {
    pub preset: Arc<Preset>,
    pub tick: u64,
    pub size: Size,
    pub signals: Signals,
    /// In beats a minute.
    pub tempo: f64,
    /// How many have gone by.
    pub beats: f64,
    pub image: Arc<ColorImage>,
    /// The picture's field and colours, if one palette makes it.
    pub indexed: Option<(Arc<Field>, Vec<Color>)>,
    /// The selected layer's field, if it has one and shows.
    pub field: Option<Arc<Field>>,
    /// How common each index is, in a sample of that field.
    pub histogram: [u32; 256],
    /// To lay over the picture, so that the pixels of one index stand out.
    pub highlight: Option<Arc<ColorImage>>,
    /// Bottom first.
    pub layers: Vec<LayerFrame>,
    /// Whether no layer is still compiling or catching up.
    pub is_ready: bool,
    /// What went on blending and colouring.
    pub finishing_time: Duration,
}

pub struct LayerFrame {
    pub id: LayerId,
    /// The present values of the parameters with motion.
    pub moving: Vec<(String, f32)>,
    pub runs_code: bool,
    pub is_compiling: bool,
    /// The latest trouble with code, and the code that it is about.
    pub code_error: Option<(CodeError, Arc<Code>)>,
    /// In a stack, for the layers that show.
    pub thumbnail: Option<Arc<ColorImage>>,
    pub time: Duration,
}

impl Frame {
    pub fn is_compiling(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_compiling)
    }

    pub fn layer(&self, id: LayerId) -> Option<&LayerFrame> {
        self.layers.iter().find(|layer| layer.id == id)
    }

    /// The lowest layer's trouble with code, in words that name the layer.
    pub fn code_trouble(&self) -> Option<String> {
        let words = |(place, layer): (usize, &LayerFrame)| {
            layer.code_error.as_ref().map(|(error, _)| format!("{}{error}", self.preset.layer_prefix(place)))
        };
        self.layers.iter().enumerate().find_map(words)
    }

    pub fn picture(&self) -> Picture<'static> {
        let pixels = || bytemuck::cast_slice(self.image.pixels()).to_vec();
        match &self.indexed {
            Some((field, colors)) => {
                Picture::Indexed { field: Cow::Owned(Field::clone(field)), colors: colors.clone() }
            }
            None => Picture::Color(Cow::Owned(Image::from_premultiplied(self.size, pixels()))),
        }
    }
}
