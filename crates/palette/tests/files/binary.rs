use std::io::Write;

use palette::{Color, Ramp};

use crate::{hexes, names, notes, read, refusal};

fn ase() -> Vec<u8> {
    let block = |model: &[u8], values: &[f32]| {
        let values: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
        let body = [&[0, 2, 0, b'x', 0, 0], model, &values, &[0, 2]].concat();
        [&[0, 1][..], &(body.len() as u32).to_be_bytes(), &body].concat()
    };
    let unclosed_group = b"\xc0\x01\0\0\0\x02\0\0".to_vec();
    let colors = [block(b"RGB ", &[1.0, 0.5, 0.0]), block(b"Gray", &[0.2]), block(b"CMYK", &[1.0, 0.0, 0.0, 0.0])];
    [b"ASEF\0\x01\0\0\0\0\0\x04".to_vec(), unclosed_group, colors.concat()].concat()
}

const RIFF: &[u8] = b"RIFF\0\0\0\0PAL note\x01\0\0\0x\0data\x0c\0\0\0\0\x03\x02\0\x01\x02\x03\x04\xff\0\0\0";

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

const SWATCHES: [[u16; 5]; 4] =
    [[0, 0xffff, 0x8080, 0, 0], [1, 0x5555, 0xffff, 0xffff, 0], [2, 0, 0xffff, 0xffff, 0xffff], [8, 8000, 0, 0, 0]];

fn aco(version: u16) -> Vec<u8> {
    let name: &[u16] = if version == 2 { &[0, 2, b'x'.into(), 0] } else { &[] };
    words(&[&[version, 4][..], &SWATCHES.map(|swatch| [&swatch, name].concat()).concat()].concat())
}

/// Black to red with its midpoint at a quarter, and fading out in its second half.
fn old_grd() -> Vec<u8> {
    let colors = [2, 0, 0, 0, 50, 0, 9, 9, 9, 0, 1, 0, 4096, 0, 25, 0, 0xffff, 0, 0, 0, 0];
    let opacities = [2, 0, 2048, 0, 50, 255, 0, 4096, 0, 50, 0, 0, 0, 0];
    [b"8BGR\0\x03\0\x01\x03Old".to_vec(), words(&colors), words(&opacities)].concat()
}

fn grd() -> Vec<u8> {
    let count = |count: usize| (count as u32).to_be_bytes();
    let object = |fields: &[(&str, Vec<u8>)]| {
        let field = |(key, value): &(&str, Vec<u8>)| [&[0; 4], key.as_bytes(), value].concat();
        [b"Objc\0\0\0\0\0\0\0\0null", &count(fields.len())[..], &fields.iter().flat_map(field).collect::<Vec<_>>()]
            .concat()
    };
    let list = |items: &[Vec<u8>]| [b"VlLs", &count(items.len())[..], &items.concat()].concat();
    let number = |value: f64| [&b"doub"[..], &value.to_be_bytes()].concat();
    let stop = |at: usize, color: &[(&str, f64)]| {
        let color = object(&color.iter().map(|&(key, value)| (key, number(value))).collect::<Vec<_>>());
        object(&[("Clr ", color), ("Lctn", [*b"long", count(at)].concat()), ("Mdpn", [*b"long", count(50)].concat())])
    };
    let gradient = |letter: u8, kind: &str, stops: &[Vec<u8>]| {
        let (name, kind) = ([b"TEXT\0\0\0\x01\0", &[letter][..]].concat(), format!("enum\0\0\0\0GrdF\0\0\0\0{kind}"));
        object(&[("Grad", object(&[("Nm  ", name), ("GrdF", kind.into()), ("Clrs", list(stops))]))])
    };
    let (red, green) =
        ([("Rd  ", 255.0), ("Grn ", 0.0), ("Bl  ", 0.0)], [("H   ", 120.0), ("Strt", 100.0), ("Brgh", 100.0)]);
    let gradients = [
        gradient(b'A', "CstS", &[stop(4096, &green), stop(2048, &red)]),
        gradient(b'N', "ClNs", &[]),
        gradient(b'B', "CstS", &[stop(0, &[("Gry ", 100.0)])]),
    ];
    [&b"8BGR\0\x05\0\0\0\x10"[..], &object(&[("GrdL", list(&gradients))])[4..]].concat()
}

fn zip(name: &str, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let (mut entry, config) =
        archive.new_file(name).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
    let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
    writer.write_all(content).unwrap();
    let (encoder, descriptor) = writer.finish().unwrap();
    encoder.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    bytes
}

fn kpl() -> Vec<u8> {
    let set = r#"<ColorSet>
        <ColorSetEntry><RGB space="sRGB-elle-V2-g10.icc" r="0.2158" g="0" b="1"/><Position row="1" column="0"/></ColorSetEntry>
        <ColorSetEntry><sRGB r="1" g="0,6" b="0"/><Position row="0" column="3"/></ColorSetEntry>
        <Group><ColorSetEntry><Gray g="0.2"/><Position row="0" column="0"/></ColorSetEntry></Group>
    </ColorSet>"#;
    zip("colorset.xml", set.as_bytes())
}

fn procreate() -> Vec<u8> {
    zip("Swatches.json", br#"{"swatches": [null, {"hue": 0.1, "saturation": 1, "brightness": 1, "alpha": 1}]}"#)
}

fn pcx(bits: u8, planes: u8) -> Vec<u8> {
    let mut header = [7; 128];
    (header[0], header[1], header[2], header[3], header[65]) = (10, 5, 1, bits, planes);
    [&header[..], &[0, 12], &[9; 768]].concat()
}

/// Four colours, of which the last three cycle backwards at 30 steps a second.
const LBM: &[u8] =
    b"FORM\0\0\0\0PBM ANNO\0\0\0\x01x\0CMAP\0\0\0\x0c\0\0\0\x01\x01\x01\x02\x02\x02\x03\x03\x03CRNG\0\0\0\x08\0\0\x20\0\0\x03\x01\x03BODY\0\0\0\x01";

pub fn samples() -> Vec<Vec<u8>> {
    vec![ase(), RIFF.into(), aco(1), aco(2), old_grd(), grd(), kpl(), procreate(), pcx(8, 1), LBM.into()]
}

#[test]
fn swatch_files_give_their_colours() {
    assert_eq!(hexes(ase(), ""), "#ff8000 #333333 #00ffff");
    assert!(notes(ase()).contains("approximate"));
    assert_eq!(hexes(RIFF, ""), "#010203 #ff0000");
    for file in [aco(1), aco(2), [aco(1), aco(2)].concat()] {
        assert_eq!(hexes(file, ""), "#ff8000 #00ff00 #00ffff #333333");
    }
    assert_eq!(hexes(kpl(), ""), "#ff9900 #8000ff #333333");
    assert_eq!(hexes(procreate(), ""), "#ff9900");
}

#[test]
fn photoshop_gradients_keep_their_midpoints_and_opacity() {
    let old = read(&old_grd(), "").unwrap();
    assert!(old.name == "Old" && old.notes[0].contains("foreground"));
    assert!(old.palette.color_at(0.25).levels_from(Color::rgb([128, 0, 0])) <= 1);
    assert!(old.palette.color_at(0.75).levels_from(Color([213, 0, 0, 128])) <= 1);

    assert_eq!(names(grd()), ["A", "B"]);
    assert!(notes(grd()).contains("\"N\" is a noise gradient"));
    let Ramp::Stops(stops) = read(&grd(), "").unwrap().palette.ramp else { panic!("not a gradient") };
    assert_eq!(
        stops.iter().map(|stop| format!("{} {}", stop.at, stop.color)).collect::<Vec<_>>(),
        ["0.5 #ff0000", "1 #00ff00"]
    );
}

#[test]
fn old_pictures_give_their_tables() {
    assert_eq!(hexes(pcx(8, 1), ""), ["#090909"; 256].join(" "));
    assert_eq!(hexes(pcx(1, 4), ""), ["#070707"; 16].join(" "));
    assert!(refusal(pcx(8, 3)).contains("no colour table"));
    assert_eq!(hexes(LBM, ""), "#000000 #010101 #020202 #030303");
    let palette = read(LBM, "").unwrap().palette;
    let stepped = palette.cycling.apply(&palette.table(), 4, palette.cycling.speed / 30.0);
    assert_eq!([0, 64, 128, 192].map(|entry| stepped[entry].0[0]), [0, 2, 3, 1]);
}

#[test]
fn nes_tables_may_be_long_or_signed() {
    let count = |bytes: &[u8]| read(bytes, "pal").ok().map(|read| read.palette.colors().len());
    assert_eq!(count(&[200; 1536]), Some(512));
    assert_eq!(count(&[&[200; 192][..], b"made on a CRT\r\n"].concat()), Some(64));
    assert_eq!(count(&[200; 500]), None);
}

#[test]
fn a_zip_is_unpacked_no_further_than_the_limit() {
    assert!(refusal(zip("Swatches.json", &vec![b' '; 64 << 20])).contains("4 MB"));
    assert!(refusal(zip("other.txt", b"#ff0000")).contains("unpack it first"));
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    for file in [aco(2), old_grd(), grd(), kpl(), procreate()] {
        assert!((0..file.len()).all(|length| read(&file[..length], "aco").is_err()));
    }
}
