//! A piece of work as it is kept between starts.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use scene::{ArtworkFile, Preset};
use serde::{Deserialize, Serialize};

use super::{Document, pictures};
use crate::fonts;
use crate::input::Form;
use crate::platform::Store;

const VERSION: u64 = 2;

/// Where the preset is besides its draft.
#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// It comes with demolab, or from a file that is not followed.
    Elsewhere,
    /// It was pasted or linked, so the draft is its only copy.
    Nowhere,
    /// The file of JSON or code that it follows.
    File(PathBuf, Form),
    /// Its key in the user's gallery.
    Gallery(String),
}

impl Home {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }
}

/// What is shared by all the states of one piece of work.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// The preset as it was opened or last saved.
    pub saved: Arc<Preset>,
    pub home: Home,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub document: Arc<Document>,
    pub origin: Origin,
}

#[derive(Serialize, Deserialize)]
struct DraftFile {
    version: u64,
    preset: Preset,
    /// What it was edited from. Left out if it is unedited.
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<Preset>,
    file: Option<(PathBuf, Form)>,
    gallery: Option<String>,
    #[serde(default)]
    is_only_copy: bool,
    /// Each with the place of its layer.
    #[serde(default)]
    tried: Vec<(usize, Preset)>,
    /// The names of the pictures in the store, each with its place among all the layers above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<(usize, String)>,
}

impl DraftFile {
    fn layers(&mut self) -> impl Iterator<Item = &mut scene::Layer> {
        let tried = self.tried.iter_mut().map(|(_, tried)| tried);
        [&mut self.preset].into_iter().chain(&mut self.saved).chain(tried).flat_map(Preset::layers_mut)
    }
}

/// A draft that a later version wrote. It is not damaged, and must be left alone.
#[derive(Debug, thiserror::Error)]
#[error("it is from a newer demolab")]
pub struct TooNew;

impl Draft {
    pub async fn read(store: &Store, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        if serde_json::from_slice::<Versioned>(bytes)?.version > VERSION {
            return Err(TooNew.into());
        }
        let (mut draft, mut read): (DraftFile, HashMap<_, Arc<ArtworkFile>>) =
            (serde_json::from_slice(bytes)?, HashMap::new());
        for (place, name) in std::mem::take(&mut draft.pictures) {
            if !read.contains_key(&name) {
                read.insert(name.clone(), pictures::read(store, &name).await?.into());
            }
            draft.layers().nth(place).into_iter().for_each(|layer| layer.set_artwork(read.get(&name).cloned()));
        }
        draft.layers().for_each(|layer| _ = fonts::refresh(layer));
        let DraftFile { preset, saved, file, gallery, is_only_copy, tried, .. } = draft;
        let home = match (file, gallery) {
            (Some((path, form)), _) => Home::File(path, form),
            (_, Some(key)) => Home::Gallery(key),
            _ if is_only_copy => Home::Nowhere,
            _ => Home::Elsewhere,
        };
        let owned =
            |(place, tried): (usize, Preset)| Some((preset.layers().get(place)?.id(), tried.layers()[0].clone()));
        let (tried, saved) =
            (tried.into_iter().filter_map(owned).collect(), Arc::new(saved.unwrap_or_else(|| preset.clone())));
        Ok(Self { document: Arc::new(Document { preset, tried }), origin: Origin { saved, home } })
    }

    /// Puts its pictures in the store, and returns the text that names them.
    pub async fn prepare(&self, store: &Store) -> io::Result<String> {
        let (Document { preset, tried }, Origin { saved, home }) = (&*self.document, &self.origin);
        let placed = |(id, layer): &(_, scene::Layer)| Some((preset.place_of(*id)?, layer.clone().into()));
        let mut file = DraftFile {
            version: VERSION,
            preset: preset.clone(),
            saved: (**saved != *preset).then(|| Preset::clone(saved)),
            // JSON cannot hold a path that is not Unicode.
            file: if let Home::File(path, form) = home { path.to_str().map(|_| (path.clone(), *form)) } else { None },
            gallery: if let Home::Gallery(key) = home { Some(key.clone()) } else { None },
            is_only_copy: *home == Home::Nowhere,
            tried: tried.iter().filter_map(placed).collect(),
            pictures: Vec::new(),
        };
        let take = |(place, layer): (usize, &mut scene::Layer)| {
            layer.artwork().cloned().inspect(|_| layer.set_artwork(None)).map(|artwork| (place, artwork))
        };
        let taken: Vec<_> = file.layers().enumerate().filter_map(take).collect();
        file.pictures = taken.iter().map(|(place, artwork)| (*place, pictures::name(artwork))).collect();
        pictures::keep(store, taken.into_iter().map(|(_, artwork)| artwork).collect()).await?;
        Ok(serde_json::json!(file).to_string())
    }

    /// Whether anything would be lost with it.
    pub fn is_work(&self) -> bool {
        self.origin.home == Home::Nowhere || !self.document.is_only_a_look_at(&self.origin.saved)
    }

    /// Whether all that it holds is in a file as well.
    pub fn is_spare(&self) -> bool {
        !self.is_work() && self.origin.home.file().is_some_and(Path::exists)
    }
}
