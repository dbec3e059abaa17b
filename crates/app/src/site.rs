//! Starts the workbench in a web page, or with `?play` the picture alone.

use anyhow::{Result, anyhow};
use scene::share;
use wasm_bindgen::prelude::*;

use crate::platform::Store;
use crate::player::{self, Item, Options, Player, Playlist};
use crate::work::Opening;
use crate::workbench::{Start, Windows, Workbench};

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn tell(message: &str);
    fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = isPlayer)]
    fn is_player() -> bool;
    #[wasm_bindgen(js_name = takeLink)]
    fn take_link() -> Option<String>;
}

pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        tell(&format!("demolab stopped: {panic}. Reload the page, and your work comes back."))
    }));
    wasm_bindgen_futures::spawn_local(async {
        tell(&run().await.map_or_else(|error| format!("{error:#}"), |()| String::new()));
    });
}

async fn run() -> Result<()> {
    let linked =
        take_link().map(|link| share::decode(&link).map_err(|error| anyhow!("The link does not open: {error}")));
    let create: eframe::AppCreator = if is_player() {
        let alone = |preset: scene::Preset| vec![Item { key: String::new(), preset: preset.into() }];
        let playlist = Playlist::new(linked.transpose()?.map_or_else(player::whole_gallery, alone), false);
        let options = Options { is_embedded: true, report: |problem| tell(&problem), ..Options::default() };
        Box::new(|context| Ok(Box::new(Player::new(&context.egui_ctx, playlist, options))))
    } else {
        let start = Start::prepare(Store, linked.map(|linked| linked.map(Opening::only_copy))).await;
        Box::new(|context| Ok(Box::new(Windows::new(Workbench::new(&context.egui_ctx, start)))))
    };
    let options = eframe::WebOptions { dithering: false, ..Default::default() };
    let started = eframe::WebRunner::new().start(canvas(), options, create).await;
    started.map_err(|_| anyhow!("demolab needs WebGL, which is missing or turned off in this browser."))
}
