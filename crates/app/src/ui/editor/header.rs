//! The editor's first row: the language, the reference, and the way back to the bare effect.

use egui::{Grid, RichText, Ui};
use scene::Layer;
use scene::code::{Language, STARTER};

use super::highlight::highlight;
use crate::ui::theme;
use crate::ui::widgets::{caption_ui, from_right, menu, opener_ui, popover};

const STARTERS: [(&str, &str); 4] = [
    ("WGSL, through the palette", STARTER),
    (
        "WGSL, in colour",
        "fn color(p: vec2f) -> vec4f {\n    return palette(source(p) + 0.5 + 0.5 * sin(9.0 * length(p) - time));\n}\n",
    ),
    (
        "GLSL, as on Shadertoy",
        "void mainImage(out vec4 color, in vec2 at) {\n    vec2 p = (2.0 * at - iResolution.xy) / iResolution.y;\n    color = 0.5 + 0.5 * sin(4.0 * length(p) - iTime + vec4(0, 1, 2, 0));\n}\n",
    ),
    (
        "GLSL, as an ISF filter",
        "/*{\"INPUTS\": [\n    {\"NAME\": \"inputImage\", \"TYPE\": \"image\"},\n    {\"NAME\": \"ripple\", \"TYPE\": \"float\", \"DEFAULT\": 0.02, \"MAX\": 0.1}\n]}*/\n\nvoid main() {\n    vec2 at = isf_FragNormCoord;\n    gl_FragColor = IMG_NORM_PIXEL(inputImage, at + ripple * sin(20.0 * at.yx + TIME));\n}\n",
    ),
];

pub fn header_ui(ui: &mut Ui, layer: &mut Layer, language: Language) {
    menu(&opener_ui(ui, language.title()).accessible_name("Language"), |ui| {
        caption_ui(ui, "Start afresh in");
        for (title, code) in STARTERS {
            if ui.button(title).clicked() {
                _ = layer.set_code(Some(code));
            }
        }
    });
    from_right(ui, |ui| {
        popover(&opener_ui(ui, "Reference"), 440.0, |ui| reference_ui(ui, language));
        if layer.code_text().is_some() && ui.button("Remove").on_hover_text("Go back to the bare effect").clicked() {
            _ = layer.set_code(None);
        }
    });
}

fn reference_ui(ui: &mut Ui, language: Language) {
    ui.label(match language {
        Language::Wgsl => "pixel(p) returns a place on the palette, from 0 to 1, or color(p) returns a vec4f. p is (0, 0) in the middle, with y up, and the picture is 1 high.",
        Language::Shadertoy => "mainImage gives the colour of a pixel, counted from the bottom left.",
        Language::Isf => "The comment's INPUTS become sliders. One that is called inputImage is all that lies beneath.",
        Language::Fragment => "Declare any of these as a uniform.",
    });
    Grid::new("scope").min_row_height(18.0).spacing([14.0, 2.0]).show(ui, |ui| {
        for name in shader::scope(language) {
            ui.label(RichText::new(name.signature).monospace().color(theme::ACCENT));
            ui.weak(name.meaning);
            ui.end_row();
        }
    });
    ui.label("Ctrl+drag changes any number, and F4 makes a slider of it, like this:");
    let keyword = if language == Language::Wgsl { "override" } else { "const float" };
    ui.label(highlight(&format!("{keyword} zoom = 2.0; // 0.5..8"), language, 12.5));
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_starter_is_valid() {
        super::STARTERS.into_iter().for_each(|(_, code)| shader::check(code).unwrap());
    }
}
