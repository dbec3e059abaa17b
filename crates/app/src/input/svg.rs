//! SVG, drawn as large as a preset's picture can be. It gets to read no other file.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use effects::Face;
use fontdb::{Database, ID, Source};
use image::{ImageFormat, RgbaImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontResolver, Group, ImageHrefResolver, ImageKind, Node, Tree};
use scene::MAX_ARTWORK_SIDE;

use crate::fonts;

const MOST_BYTES: usize = 16 << 20;
/// How many times over the picture may be painted.
const MOST_WORK: f32 = 600.0;

pub fn is_svg(bytes: &[u8]) -> bool {
    let start = palette::decode_text(&bytes[..bytes.len().min(1 << 18)]).0.to_lowercase();
    start.trim_start().starts_with('<') && start.contains("<svg") && !start.contains("<html")
}

/// Adds a font to those that an SVG's text has asked for so far.
fn add_face(face: Face, known: &mut Arc<Database>) -> Option<ID> {
    let ids = Arc::make_mut(known).load_font_source(Source::Binary(face.file));
    ids.into_iter().find(|&id| known.face(id).is_some_and(|own| own.index == face.index))
}

fn face_for(font: &usvg::Font) -> Face {
    let is_italic = font.style() != usvg::FontStyle::Normal;
    let of_families = |names: &[&str]| names.iter().find_map(|name| fonts::of_family(name, font.weight(), is_italic));
    let installed = |family: &usvg::FontFamily| match family {
        usvg::FontFamily::Named(name) => of_families(&[name]),
        usvg::FontFamily::Serif => of_families(&["Times New Roman", "Liberation Serif", "DejaVu Serif", "Noto Serif"]),
        usvg::FontFamily::Monospace => of_families(&["Courier New", "Liberation Mono", "DejaVu Sans Mono"]),
        _ => of_families(&["Arial", "Liberation Sans", "DejaVu Sans", "Noto Sans"]),
    };
    font.families().iter().find_map(installed).unwrap_or_else(Face::bundled)
}

fn font_resolver() -> FontResolver<'static> {
    const MOST_TRIES: usize = 8;
    FontResolver {
        select_font: Box::new(|font, known| add_face(face_for(font), known)),
        select_fallback: Box::new(|c, used, known| {
            add_face(fonts::having(c).filter(|_| used.len() < MOST_TRIES)?, known)
        }),
    }
}

/// About how many times over drawing the group paints a picture of this `area`.
fn work(group: &Group, area: f32) -> f32 {
    const FILTER: f32 = 40.0;
    let of_node = |node: &Node| {
        let share =
            node.abs_stroke_bounding_box().map_or(0.0, |bounds| (bounds.width() * bounds.height() / area).min(1.0));
        let mut parts = 0.0;
        node.subroots(|root| parts += work(root, area));
        let own = match node {
            Node::Group(group) => {
                work(group, area)
                    + share * (group.filters().len() as f32 * FILTER + f32::from(u8::from(group.should_isolate())))
            }
            _ => share / 4.0,
        };
        own + parts + 0.002
    };
    group.children().iter().map(of_node).sum()
}

/// Read as any other picture is, since the SVG renderer would leave out a bad one in silence.
fn embedded(bytes: &[u8]) -> Result<ImageKind> {
    let mut png = Cursor::new(Vec::new());
    super::picture::read(bytes)?.write_to(&mut png, ImageFormat::Png)?;
    Ok(ImageKind::PNG(png.into_inner().into()))
}

pub fn read(bytes: &[u8]) -> Result<RgbaImage> {
    ensure!(bytes.len() <= MOST_BYTES, "an SVG can be at most 16 MB");
    let (trouble, embed) = (OnceLock::new(), ImageHrefResolver::default_data_resolver());
    let image_href_resolver = ImageHrefResolver {
        resolve_data: Box::new(|kind, data, options| match is_svg(&data) {
            true => embed(kind, data, options),
            false => embedded(&data).map_err(|error| trouble.set(error.context("a picture inside it"))).ok(),
        }),
        resolve_string: Box::new(|_, _| {
            _ = trouble.set(anyhow!("it links to another picture, and demolab reads no other file; embed that one"));
            None
        }),
    };
    let options = usvg::Options { image_href_resolver, font_resolver: font_resolver(), ..Default::default() };
    let tree = Tree::from_str(palette::decode_text(bytes).0.trim_start(), &options);
    drop(options);
    let tree = tree.map_err(|error| anyhow!("the SVG is damaged ({error})"))?;
    trouble.into_inner().map_or(Ok(()), Err)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    ensure!(work(tree.root(), width * height) <= MOST_WORK, "it would take too long to draw; save it as a PNG");

    let zoom = MAX_ARTWORK_SIDE as f32 / width.max(height);
    let [width, height] = [width, height].map(|side| ((side * zoom).round() as u32).max(1));
    let mut pixmap = Pixmap::new(width, height).context("it has no size")?;
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
    RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).context("it has no size")
}
