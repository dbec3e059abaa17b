use palette::files::{FORMATS, Format, read};
use palette::{Color, Ease, Hue, Palette, Ramp, Space, Stop, shelf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn readable() -> impl Iterator<Item = &'static Format> {
    FORMATS.iter().filter(|format| !format.title.ends_with("array"))
}

fn hexes(bytes: impl AsRef<[u8]>, ending: &str) -> String {
    let colors = read(bytes.as_ref(), ending).unwrap().value.colors();
    colors.iter().map(Color::to_string).collect::<Vec<_>>().join(" ")
}

fn css(text: &str) -> Palette {
    read(text.as_bytes(), "").unwrap().value
}

fn any_gradient() -> impl Strategy<Value = Palette> {
    let ease = prop::sample::select(&[Ease::Linear, Ease::Linear, Ease::Smooth, Ease::Step][..]);
    let stop = (0..=100_u8, any::<[u8; 4]>(), ease, prop::sample::select(&[0.5, 0.5, 0.2][..]))
        .prop_map(|(at, color, ease, mid)| Stop { at: f64::from(at) / 100.0, color: Color(color), ease, mid });
    let space = prop::sample::select(&[Space::Oklab, Space::Oklch, Space::Srgb, Space::Linear][..]);
    (prop::collection::vec(stop, 1..6), space, any::<bool>()).prop_map(|(mut stops, space, is_longer)| {
        stops.sort_by(|a, b| a.at.total_cmp(&b.at));
        Palette { space, hue: if is_longer { Hue::Longer } else { Hue::Shorter }, ..Ramp::Stops(stops).into() }
    })
}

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

fn indexed_gif() -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 1, &[1, 2, 3, 4, 5, 6]).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], Some(1))).unwrap();
    encoder.into_inner().unwrap()
}

fn indexed_png(width: u32, pixels: &[u8]) -> Vec<u8> {
    png_with_table(width, pixels, &[1, 1, 1, 2, 2, 2, 3, 3, 3])
}

fn png_with_table(width: u32, pixels: &[u8], table: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(table);
    encoder.set_trns(&[128]);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn samples() -> Vec<Vec<u8>> {
    let written = |name| readable().map(move |format| format.write(&shelf::get(name).unwrap(), name).value);
    let foreign = [ase(), RIFF.into(), indexed_gif(), indexed_png(2, &[0, 1, 1, 0])];
    written("arcade").chain(written("ghost")).chain(foreign).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_list_survives_every_format(colors in prop::collection::vec(any::<[u8; 4]>(), 1..=256), name in ".*|(\n1 2 3)") {
        for format in readable() {
            let colors = colors.iter().map(|&color| Color(color));
            let colors = colors.map(|color| color.with_alpha(if format.holds_alpha { color.alpha().max(1) } else { 255 }));
            let palette = Palette::from(Ramp::Colors(colors.collect()));
            let back = read(&format.write(&palette, &name).value, "wrong").unwrap().value;
            if matches!(format.ending, "ggr" | "css") {
                let worst = back.table().iter().zip(*palette.table()).map(|(a, b)| a.levels_from(b)).max();
                prop_assert!(worst <= Some(2), "{}: {worst:?}", format.ending);
            } else {
                prop_assert_eq!(back, palette, "{}", format.ending);
            }
        }
    }

    #[test]
    fn a_gradient_survives_every_format_with_alpha(palette in any_gradient()) {
        for format in readable().filter(|format| format.holds_alpha) {
            let back = read(&format.write(&palette, "x").value, format.ending).unwrap().value;
            for (a, b) in back.table().iter().zip(*palette.table()) {
                // One level for tracing with straight lines, and one for reading them as stops.
                prop_assert!(a.levels_from(b) <= 2 || b.alpha() == 0, "{}: {b} became {a}", format.ending);
            }
        }
    }

    #[test]
    fn damaged_files_are_read_or_refused(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        for mut bytes in samples() {
            let cut = bytes[..edits[0].0.index(bytes.len())].to_vec();
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            for damaged in [cut, bytes] {
                match read(&damaged, "") {
                    Ok(read) => prop_assert!(!read.value.colors().is_empty()),
                    Err(error) => prop_assert!(!error.message.is_empty()),
                }
            }
        }
    }
}

#[test]
fn formats_that_are_only_read() {
    assert_eq!(hexes(ase(), ""), "#ff8000 #333333 #00ffff");
    assert!(read(&ase(), "").unwrap().notes[0].contains("CMYK"));
    assert_eq!(hexes(RIFF, ""), "#010203 #ff0000");
    assert_eq!(hexes(indexed_gif(), ""), "#010203 #04050600");
    assert_eq!(hexes(indexed_png(2, &[0, 1, 1, 0]), ""), "#01010180 #020202 #030303");
    assert_eq!(hexes(indexed_png(4, &[2, 2, 0, 0, 2, 2, 0, 0]), ""), "#030303 #01010180");
    assert_eq!(hexes("[\"#F80\", '0x102030', 112233-abcdef]", ""), "#ff8800 #102030 #112233 #abcdef");
    assert_eq!(hexes("GIMP Palette\nChannels: RGBA\n1 2 3 4 name", ""), "#01020304");
    assert_eq!(hexes("GIMP Palette\n1 2 3 4", ""), "#010203");
}

#[test]
fn a_png_with_a_ragged_colour_table_is_refused() {
    for length in [4, 771] {
        assert!(read(&png_with_table(1, &[0], &vec![9; length]), "").unwrap_err().message.contains("damaged"));
    }
}

#[test]
fn raw_tables_are_six_bit_unless_named_act() {
    let vga = read(&[63; 768], "pal").unwrap();
    assert_eq!((vga.value.colors()[0], vga.notes.len()), (Color::WHITE, 1));
    assert_eq!(read(&[63; 768], "ACT").unwrap().value.colors()[0], Color::rgb([63; 3]));
    assert_eq!(read("102030\r\n".repeat(96).as_bytes(), "pal").unwrap().value.colors().len(), 96);
}

#[test]
fn text_as_people_save_it_reads_the_same() {
    for ending in ["gpl", "ggr", "pal", "map", "hex", "txt", "css"] {
        let clean = Format::for_ending(ending).unwrap().write(&shelf::get("arcade").unwrap(), "x").value;
        let text = String::from_utf8(clean.clone()).unwrap().replace('\r', "");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n")).into_bytes();
        for variant in [utf16, windows, text.to_uppercase().into(), text.replace('\n', "\r").into()] {
            assert_eq!(hexes(variant, "dat"), hexes(&clean, ending), "{ending}");
        }
    }
}

#[test]
fn css_means_what_it_means_in_a_browser() {
    let grey = |text, at| css(text).color_at(at).0[0];
    assert_eq!(grey("background: linear-gradient(to right, black, white);", 0.2), 51);
    assert_eq!(grey("linear-gradient(rgb(0 0 0), hsl(0 0% 100%))", 0.2), 51);
    assert_eq!(grey("linear-gradient(oklch(0 0 0), white)", 0.5), 99);
    assert_eq!(grey("linear-gradient(black, 20%, white)", 0.2), 128);
    assert_eq!(grey("linear-gradient(black -100%, white)", 0.0), 128);
    assert_eq!(grey("linear-gradient(red, red, black, white 90%)", 0.6), 0);
    assert_eq!([0.49, 0.51].map(|at| grey("linear-gradient(black 0 50%, white 10%)", at)), [0, 255]);
    assert!(matches!(css("linear-gradient(in oklch longer hue, red, blue)").ramp, Ramp::Stops(_)));
}

#[test]
fn gimp_gradients_come_in_as_stops_where_they_can() {
    let ggr = |blend: &str| css(&format!("GIMP Gradient\n1\n0 0.5 1 1 0 0 1 1 0 0 1 {blend}"));
    assert!(matches!(ggr("2 0").ramp, Ramp::Stops(stops) if stops[0].ease == Ease::Smooth));
    assert_eq!(ggr("0 1").colors()[85].to_string(), "#00ff00");
    assert_eq!(ggr("0 2").colors()[85].to_string(), "#0000ff");
}

#[test]
fn a_broken_file_names_its_line() {
    for (text, expected) in [
        ("GIMP Palette\n#\n1 2", "line 3"),
        ("JASC-PAL\n0100\n4000000000\n1 2 3", "line 3: it promises 4000000000"),
        ("GIMP Gradient\nName: x\n1\n0 1", "line 4"),
        ("1 2 3\n4 5 256", "line 2"),
        ("ff0000\n\nnope", "line 3"),
        ("\nlinear-gradient(red 10px, blue)", "line 2"),
        ("", "no colours"),
        (&"000000\n".repeat(65_537), "65,536"),
    ] {
        let message = read(text.as_bytes(), "").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn what_cannot_be_carried_over_is_said() {
    let notes = |ending, palette| Format::for_ending(ending).unwrap().write(&palette, "x").notes.concat();
    assert!(notes("gpl", shelf::get("ghost").unwrap()).contains("alpha"));
    assert!(notes("act", Ramp::Colors(vec![Color::WHITE; 300]).into()).contains("256"));
    assert_eq!(notes("png", shelf::get("ghost").unwrap()), "");
}
