//! Photoshop gradients: version 3, which Paint Shop Pro writes too, and version 5.

use serde_json::{Map, Value};

use super::adobe::{book_color, read_color};
use super::bytes::Unread;
use super::found::{Choice, Found, Notes, ReadError};
use super::models::{self, Channels, Straight, opaque};
use crate::{Color, Palette, Stop};

/// The end of a gradient, in the file's positions.
const FULL_WIDTH: f64 = 4096.0;

/// A stop as Photoshop has it: its midpoint, in percent, is on the way from the stop before.
struct Mark {
    location: f64,
    midpoint: f64,
    color: Channels,
}

pub fn read(bytes: &[u8]) -> Result<Found, ReadError> {
    let mut file = Unread(bytes);
    file.part(4)?;
    match file.u16()? {
        3 => {
            let count = file.u16()?;
            Found::several(
                (0..count).map(|_| old_gradient(&mut file)).collect::<Result<Vec<_>, _>>()?.into_iter().map(Ok),
            )
        }
        5 => {
            file.u32()?;
            let all = descriptor(&mut file, 0)?;
            Found::several(items(&all["GrdL"]).map(|item| gradient(&item["Grad"])))
        }
        version => Err(ReadError::new(format!("this is a version {version} .grd file, and demolab reads 3 and 5"))),
    }
}

fn palette(colors: Vec<Mark>, opacities: Vec<Mark>) -> Result<Palette, ReadError> {
    let straight = |mut marks: Vec<Mark>| {
        marks.sort_by(|a, b| a.location.total_cmp(&b.location));
        let stop = |(i, mark): (usize, &Mark)| Stop {
            mid: marks.get(i + 1).map_or(0.5, |next| next.midpoint / 100.0),
            ..Stop::new(mark.location / FULL_WIDTH, Color::from_unit(mark.color))
        };
        Straight::new(marks.iter().enumerate().map(stop).collect())
    };
    Ok(straight(colors)?.palette(straight(opacities).ok().as_ref()))
}

/// Photoshop's usual foreground or background.
fn variable_color(is_foreground: bool, notes: &mut Notes) -> Channels {
    notes.add("in Photoshop some of its colours follow the foreground or background; black and white were used");
    opaque([f32::from(!is_foreground); 3])
}

fn old_gradient(file: &mut Unread) -> Result<Choice, ReadError> {
    let [length] = file.bytes()?;
    let name = String::from_utf8_lossy(file.part(length.into())?.0);
    Choice::make(&name, |notes| {
        let mut marks = |color: &mut dyn FnMut(&mut Unread) -> Result<Channels, ReadError>| {
            let count = file.u16()?;
            let mark = |_| Ok(Mark { location: file.u32()?.into(), midpoint: file.u32()?.into(), color: color(file)? });
            (0..count).map(mark).collect::<Result<Vec<_>, ReadError>>()
        };
        let colors = marks(&mut |file| match (read_color(file, notes)?, file.u16()?) {
            (color, 0) => Ok(color),
            (_, kind) => Ok(variable_color(kind == 1, notes)),
        })?;
        let opacities = marks(&mut |file| Ok([f32::from(file.u16()?) / 255.0; 4]))?;
        file.part(6)?;
        palette(colors, opacities)
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn gradient(gradient: &Value) -> Result<Choice, ReadError> {
    // Adobe's own are named "$$$/Some/Key=Name", for translation.
    let name = gradient["Nm"].as_str().and_then(|name| name.rsplit('=').next()).unwrap_or_default();
    if gradient["GrdF"] == "ClNs" {
        return Err(ReadError::new(format!("\"{name:.40}\" is a noise gradient, which only Photoshop can draw")));
    }
    Choice::make(name, |notes| {
        if gradient["Intr"].as_f64() > Some(0.0) {
            notes.add("Photoshop's smoothness was left out, so the colours between its stops differ a little");
        }
        let number = |stop: &Value, key| stop[key].as_f64().unwrap_or_default();
        let mark = |stop, color| Mark { location: number(stop, "Lctn"), midpoint: number(stop, "Mdpn"), color };
        let colors = items(&gradient["Clrs"]).map(|stop| Ok(mark(stop, stop_color(stop, notes)?)));
        let opacities = items(&gradient["Trns"]).map(|stop| mark(stop, [number(stop, "Opct") as f32 / 100.0; 4]));
        palette(colors.collect::<Result<_, ReadError>>()?, opacities.collect())
    })
}

fn stop_color(stop: &Value, notes: &mut Notes) -> Result<Channels, ReadError> {
    fn values<const N: usize>(stop: &Value, keys: [&str; N], top: f64) -> Option<[f32; N]> {
        let values = keys.map(|key| stop["Clr"][key].as_f64().map(|value| (value / top) as f32));
        values.iter().all(Option::is_some).then(|| values.map(Option::unwrap_or_default))
    }
    let rgb = values(stop, ["Rd", "Grn", "Bl"], 255.0).or(values(stop, ["redFloat", "greenFloat", "blueFloat"], 1.0));
    let hsb = values(stop, ["H", "Strt", "Brgh"], 100.0).map(|[hue, s, b]| models::hsb([hue / 3.6, s, b], 1.0));
    let grey = values(stop, ["Gry"], 100.0).map(|[ink]| [1.0 - ink; 3]);
    match stop["Type"].as_str() {
        Some(kind @ ("FrgC" | "BckC")) => Ok(variable_color(kind == "FrgC", notes)),
        _ => (rgb.or(grey).map(opaque).or(hsb))
            .or_else(|| values(stop, ["Cyn", "Mgnt", "Ylw", "Blck"], 100.0).map(|inks| models::cmyk(inks, notes)))
            .or_else(|| values(stop, ["Lmnc", "A", "B"], 1.0).map(|lab| models::lab(lab, notes)))
            .ok_or_else(book_color),
    }
}

/// A length of 0 stands for four letters.
fn key(file: &mut Unread) -> Result<String, ReadError> {
    let length = file.u32()?;
    Ok(String::from_utf8_lossy(file.part(if length == 0 { 4 } else { length as usize })?.0).trim_end().into())
}

/// Photoshop's tree of keyed values, which has the shape of JSON.
fn descriptor(file: &mut Unread, depth: usize) -> Result<Value, ReadError> {
    let (_name, _class, count) = (file.wide_text()?, key(file)?, file.u32()?);
    (0..count).map(|_| Ok((key(file)?, value(file, depth + 1)?))).collect::<Result<Map<_, _>, _>>().map(Value::Object)
}

fn value(file: &mut Unread, depth: usize) -> Result<Value, ReadError> {
    const DEEPEST: usize = 16;
    Ok(match &file.bytes()? {
        b"Objc" | b"GlbO" if depth < DEEPEST => descriptor(file, depth)?,
        b"VlLs" if depth < DEEPEST => (0..file.u32()?).map(|_| value(file, depth + 1)).collect::<Result<_, _>>()?,
        b"TEXT" => file.wide_text()?.into(),
        b"enum" => key(file).and_then(|_kind| key(file))?.into(),
        b"long" => file.u32()?.cast_signed().into(),
        b"doub" => f64::from_be_bytes(file.bytes()?).into(),
        b"UntF" => f64::from_be_bytes(file.bytes::<4>().and_then(|_unit| file.bytes())?).into(),
        b"bool" => (file.bytes()? != [0]).into(),
        b"tdta" => file.u32().and_then(|length| file.part(length as usize)).map(|_| Value::Null)?,
        _ => return Err(ReadError::new("the file is damaged")),
    })
}
