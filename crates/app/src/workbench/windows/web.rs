//! The workbench with its output, in a browser. That is a pop-up, which is handed the pixels.

use effects::Size;
use eframe::App;
use egui::{Context, Ui};
use wasm_bindgen::prelude::*;

use super::Workbench;
use crate::ui::notices;

#[wasm_bindgen(raw_module = "./output.js")]
extern "C" {
    type Popup;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<Popup, JsValue>;
    #[wasm_bindgen(method)]
    fn clear(this: &Popup) -> Vec<u32>;
    #[wasm_bindgen(method)]
    fn add(this: &Popup, pixels: &[u8], width: usize, share: f32);
    #[wasm_bindgen(method)]
    fn close(this: &Popup);
}

pub struct Windows {
    workbench: Workbench,
    popup: Option<Popup>,
}

impl Windows {
    pub fn new(workbench: Workbench) -> Self {
        Self { workbench, popup: None }
    }

    fn follow_output(&mut self, ctx: &Context) {
        let output = &mut self.workbench.output;
        self.popup.take_if(|_| !output.is_open).inspect(Popup::close);
        if output.is_open && self.popup.is_none() {
            self.popup = Popup::new().ok();
            if self.popup.is_none() {
                notices::error(ctx, "The browser did not let the output open. Allow pop-ups for this site.");
            }
        }
        let sides = self.popup.as_ref().map(Popup::clear).unwrap_or_default();
        let (Some(popup), &[width, height]) = (&self.popup, &sides[..]) else { return output.is_open = false };
        output.painted_size = Some(Size::clamped(width as usize, height as usize));
        for (frame, share) in self.workbench.mix(ctx.time()) {
            popup.add(frame.image.as_raw(), frame.size.width(), share);
        }
    }
}

impl App for Windows {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.workbench.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.workbench.ui(ui, frame);
        self.follow_output(ui.ctx());
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.workbench.clear_color(visuals)
    }
}
