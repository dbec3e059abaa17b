//! Krita's `.kpl` and Procreate's `.swatches`, which are zip files.

use std::io::Read;

use color::{ColorSpace, LinearSrgb, Srgb, XyzD50};
use rawzip::{CompressionMethod, ZipArchive};
use roxmltree::Node;
use serde_json::Value;

use super::found::{Choice, Found, Notes, ReadError, list};
use super::models::{self, APPROXIMATE, Channels, opaque};
use super::svg::parse_xml;
use crate::{Color, MAX_TEXT_BYTES, decode_text};

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("the zip file is damaged or cut off ({error})"))
}

pub fn read(bytes: &[u8]) -> Result<Found, ReadError> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut entries = archive.entries();
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let read = match &entry.file_path().as_ref().to_ascii_lowercase()[..] {
            b"colorset.xml" => read_krita,
            b"swatches.json" => read_procreate,
            _ => continue,
        };
        let packed = archive.get_entry(entry.wayfinder()).map_err(damaged)?;
        let unpacker: Box<dyn Read> = match entry.compression_method() {
            CompressionMethod::STORE => Box::new(packed.data()),
            _ => Box::new(flate2::bufread::DeflateDecoder::new(packed.data())),
        };
        let mut text = Vec::new();
        packed.verifying_reader(unpacker).take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut text).map_err(damaged)?;
        if text.len() > MAX_TEXT_BYTES {
            return Err(ReadError::new("it unpacks to more than the 4 MB that a palette can be"));
        }
        return read(&decode_text(&text).0);
    }
    Err(ReadError::new("this zip file is not a Krita or Procreate palette; unpack it first"))
}

/// The swatches in reading order, one group after another.
fn read_krita(text: &str) -> Result<Found, ReadError> {
    let document = parse_xml(text)?;
    let mut entries: Vec<_> = document.descendants().filter(|node| node.has_tag_name("ColorSetEntry")).collect();
    entries.sort_by_cached_key(|entry| {
        let position = entry.children().find(|child| child.has_tag_name("Position"));
        let place = ["row", "column"].map(|key| position?.attribute(key)?.parse::<u32>().ok());
        (entry.parent().map(|group| group.id().get()), place)
    });
    Found::one(|notes| {
        let color = |entry: &Node| entry.children().find_map(|child| krita_color(child, notes)).map(Color::from_unit);
        let colors: Option<_> = entries.iter().map(color).collect();
        list(colors.ok_or_else(|| ReadError::new("a swatch has no colour that demolab can read"))?)
    })
}

fn krita_color(node: Node, notes: &mut Notes) -> Option<Channels> {
    // Some versions wrote numbers with the comma of the user's language.
    let value = |key| node.attribute(key)?.replace(',', ".").parse::<f32>().ok();
    let profile = node.attribute("space").unwrap_or("sRGB");
    let mut encoded = |channels| {
        if !profile.contains("sRGB") {
            notes.add(APPROXIMATE);
        }
        // In the names of Krita's profiles, g10 is a gamma of 1.0.
        opaque(if profile.contains("g10") { LinearSrgb::convert::<Srgb>(channels) } else { channels })
    };
    Some(match node.tag_name().name() {
        "sRGB" | "RGB" => encoded([value("r")?, value("g")?, value("b")?]),
        "Gray" => encoded([value("g")?; 3]),
        "CMYK" => models::cmyk([value("c")?, value("m")?, value("y")?, value("k")?], notes),
        "Lab" => models::lab([value("L")?, value("a")?, value("b")?], notes),
        "XYZ" => opaque(XyzD50::convert::<Srgb>([value("x")?, value("y")?, value("z")?])),
        _ => return None,
    })
}

/// One palette or a list of them. An empty place in the grid is null.
fn read_procreate(text: &str) -> Result<Found, ReadError> {
    let all: Value = serde_json::from_str(text).map_err(damaged)?;
    let choice = |palette: &Value| {
        Choice::make(palette["name"].as_str().unwrap_or_default(), |notes| {
            let color = |swatch: &Value| {
                if swatch["colorSpace"].as_u64() > Some(0) {
                    notes.add(APPROXIMATE);
                }
                let value = |key| swatch[key].as_f64().map(|value| value as f32);
                let hsb = [value("hue")?, value("saturation")?, value("brightness")?];
                Some(Color::from_unit(models::hsb(hsb, value("alpha").unwrap_or(1.0))))
            };
            let swatches = palette["swatches"].as_array().into_iter().flatten().filter(|swatch| !swatch.is_null());
            list(swatches.map(color).collect::<Option<_>>().ok_or_else(|| damaged("a swatch has no colour"))?)
        })
    };
    Found::several(all.as_array().map_or(std::slice::from_ref(&all), Vec::as_slice).iter().map(choice))
}
