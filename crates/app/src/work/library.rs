//! The user's own presets, drafts and palettes in the data folder.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use effects::Preset;
use palette::Palette;

use super::autosave::{self, Draft, Writer};
use crate::builtin;
use crate::input::{Input, slug};
use crate::platform::{self, Store};

const PRESETS: &str = "presets";
const PALETTES: &str = "palettes";
const TRASH: &str = "trash";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    BuiltIn,
    Mine,
    Drafts,
}

#[derive(Clone)]
pub struct Entry {
    pub shelf: Shelf,
    pub key: String,
    pub name: String,
    /// Or why it cannot be read.
    pub preset: Result<Arc<Preset>, String>,
    /// Changes when its picture might.
    pub fingerprint: u64,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct NamedPalette {
    name: String,
    palette: Palette,
}

#[derive(Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    /// Key, name and colours.
    pub palettes: Vec<(String, String, Palette)>,
}

pub struct Library {
    pub contents: Contents,
    store: Store,
    drafts: Arc<Writer>,
    loading: Option<mpsc::Receiver<Contents>>,
    wake: egui::Context,
}

fn fingerprint(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

fn built_in() -> Vec<Entry> {
    let entry = |(key, preset): &(&str, Preset)| Entry {
        shelf: Shelf::BuiltIn,
        key: (*key).into(),
        name: preset.name.clone(),
        preset: Ok(Arc::new(preset.clone())),
        fingerprint: fingerprint(key.as_bytes()),
    };
    builtin::PRESETS.iter().map(entry).collect()
}

async fn load(store: &Store) -> Contents {
    let mut entries = built_in();
    for (shelf, folder) in [(Shelf::Mine, PRESETS), (Shelf::Drafts, autosave::FOLDER)] {
        for key in store.list(folder) {
            platform::breathe().await;
            let input = Input::new(&store.describe(&key), store.read(&key).unwrap_or_default());
            let preset = match (shelf == Shelf::Drafts).then(|| Draft::parse(&input.bytes)) {
                Some(Ok(draft)) if draft.is_spare() => continue,
                Some(draft) => draft.map(|draft| draft.preset),
                None => input.preset().map(|(preset, _)| Arc::new(preset)),
            };
            let name = preset.as_ref().map_or_else(|_| input.stem(), |preset| preset.name.clone());
            let preset = preset.map_err(|error| format!("{error:#}"));
            entries.push(Entry { shelf, key, name, preset, fingerprint: fingerprint(&input.bytes) });
        }
    }
    let palette = |key: String| {
        let NamedPalette { name, palette } = serde_json::from_slice(&store.read(&key).ok()?).ok()?;
        Some((key, name, palette))
    };
    Contents { entries, palettes: store.list(PALETTES).into_iter().filter_map(palette).collect() }
}

impl Library {
    pub fn new(store: Store, drafts: Arc<Writer>, wake: egui::Context) -> Self {
        let mut library = Self {
            contents: Contents { entries: built_in(), palettes: Vec::new() },
            store,
            drafts,
            loading: None,
            wake,
        };
        library.reload();
        library
    }

    /// Reads everything again, in the background.
    pub fn reload(&mut self) {
        let ((sender, receiver), store, drafts, wake) =
            (mpsc::channel(), self.store.clone(), self.drafts.clone(), self.wake.clone());
        self.loading = Some(receiver);
        platform::spawn(async move || {
            drafts.flush();
            _ = sender.send(load(&store).await);
            wake.request_repaint();
        });
    }

    pub fn receive(&mut self) {
        if let Some(contents) = self.loading.as_ref().and_then(|loading| loading.try_recv().ok()) {
            self.contents = contents;
        }
    }

    pub fn draft(&self, key: &str) -> Result<Draft> {
        Draft::parse(&self.store.read(key).context("that draft is gone")?)
    }

    fn write(&mut self, key: &str, text: &str) -> Result<()> {
        self.store.write(key, text).with_context(|| format!("cannot write {}", self.store.describe(key)))?;
        self.reload();
        Ok(())
    }

    /// The name only hints at the file's, so it can neither leave the folder nor meet another's.
    fn new_key(folder: &str, name: &str) -> String {
        format!("{folder}/{}-{:012x}.json", slug(name), platform::entropy() >> 16)
    }

    pub fn add(&mut self, preset: &Preset) -> Result<()> {
        self.write(&Self::new_key(PRESETS, &preset.name), &preset.to_json())
    }

    pub fn rename(&mut self, key: &str, name: &str) -> Result<()> {
        let (mut preset, _) = Input::new(key, self.store.read(key)?).preset()?;
        preset.name = name.into();
        self.write(key, &preset.to_json())
    }

    pub fn add_palette(&mut self, name: &str, palette: &Palette) -> Result<()> {
        let named = NamedPalette { name: name.into(), palette: palette.clone() };
        self.write(&Self::new_key(PALETTES, name), &serde_json::to_string_pretty(&named)?)
    }

    /// Moves a preset, draft or palette to the trash folder.
    pub fn delete(&mut self, key: &str) -> Result<()> {
        self.shift(key, &format!("{TRASH}/{key}"))
    }

    pub fn undelete(&mut self, key: &str) -> Result<()> {
        self.shift(&format!("{TRASH}/{key}"), key)
    }

    fn shift(&mut self, from: &str, to: &str) -> Result<()> {
        self.store.rename(from, to).with_context(|| format!("cannot move {}", self.store.describe(from)))?;
        self.reload();
        Ok(())
    }
}
