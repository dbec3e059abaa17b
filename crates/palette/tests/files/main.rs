mod binary;
mod css;
mod pictures;
mod text;

use palette::files::{Choice, FORMATS, Format, Found, ReadError};
use palette::{Color, Ease, Hue, Palette, Ramp, Space, Stop, shelf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read_all(bytes: &[u8], ending: &str) -> Result<Found, ReadError> {
    pictures::read_png(bytes).unwrap_or_else(|| palette::files::read(bytes, ending))
}

fn read(bytes: &[u8], ending: &str) -> Result<Choice, ReadError> {
    read_all(bytes, ending).map(|found| found.usual())
}

fn listed(palette: &Palette) -> String {
    palette.colors().iter().map(Color::to_string).collect::<Vec<_>>().join(" ")
}

fn hexes(bytes: impl AsRef<[u8]>, ending: &str) -> String {
    let bytes = bytes.as_ref();
    listed(&read(bytes, ending).unwrap_or_else(|error| panic!("{}: {error}", String::from_utf8_lossy(bytes))).palette)
}

fn palette_in(text: &str) -> Palette {
    read(text.as_bytes(), "").unwrap_or_else(|error| panic!("{text}: {error}")).palette
}

fn notes(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), "").unwrap().notes.join("\n")
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), "").unwrap_err().to_string()
}

fn names(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read_all(bytes.as_ref(), "").unwrap().choices(4).into_iter().map(|choice| choice.name).collect()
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

fn samples() -> Vec<Vec<u8>> {
    let written = |name| FORMATS.iter().map(move |format| format.write(&shelf::get(name).unwrap(), name).bytes);
    let texts = [css::SHEET, css::DRAWING].into_iter().chain(text::EMBER_AS).map(Vec::from);
    written("arcade").chain(written("ghost")).chain(binary::samples()).chain(texts).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_list_survives_every_format(colors in prop::collection::vec(any::<[u8; 4]>(), 1..=256), name in ".*|(\n1 2 3)") {
        for format in FORMATS.iter() {
            let colors = colors.iter().map(|&color| Color(color));
            let colors = colors.map(|color| color.with_alpha(if format.holds_alpha { color.alpha().max(1) } else { 255 }));
            let palette = Palette::from(Ramp::Colors(colors.collect()));
            let back = read(&format.write(&palette, &name).bytes, "wrong").unwrap().palette;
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
        for format in FORMATS.iter().filter(|format| format.holds_alpha) {
            let back = read(&format.write(&palette, "x").bytes, format.ending).unwrap().palette;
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
                    Ok(read) => prop_assert!(!read.palette.colors().is_empty()),
                    Err(error) => prop_assert!(!error.message.is_empty()),
                }
            }
        }
    }
}

#[test]
fn raw_tables_are_six_bit_unless_named_act() {
    let vga = read(&[63; 768], "pal").unwrap();
    assert_eq!((vga.palette.colors()[0], vga.notes.len()), (Color::WHITE, 1));
    assert_eq!(read(&[63; 768], "ACT").unwrap().palette.colors()[0], Color::rgb([63; 3]));
    assert_eq!(read("102030\r\n".repeat(96).as_bytes(), "pal").unwrap().palette.colors().len(), 96);
}

#[test]
fn text_as_people_save_it_reads_the_same() {
    for ending in ["gpl", "ggr", "pal", "map", "hex", "txt", "css", "rs", "h", "wgsl"] {
        let clean = Format::for_ending(ending).unwrap().write(&shelf::get("arcade").unwrap(), "x").bytes;
        let text = String::from_utf8(clean.clone()).unwrap().replace('\r', "");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n")).into_bytes();
        for variant in [utf16, windows, text.to_uppercase().into(), text.replace('\n', "\r").into()] {
            assert_eq!(hexes(variant, "dat"), hexes(&clean, ending), "{ending}");
        }
    }
}

#[test]
fn gimp_gradients_come_in_as_stops_where_they_can() {
    let ggr = |blend: &str| palette_in(&format!("GIMP Gradient\n1\n0 0.5 1 1 0 0 1 1 0 0 1 {blend}"));
    assert!(matches!(ggr("2 0").ramp, Ramp::Stops(stops) if stops[0].ease == Ease::Smooth));
    assert_eq!(ggr("0 1").colors()[85].to_string(), "#00ff00");
    assert_eq!(ggr("0 2").colors()[85].to_string(), "#0000ff");
    assert!(notes("GIMP Gradient\n1\n0 0.5 1 1 0 0 1 1 0 0 1 0 0 1 3").contains("foreground"));
}

#[test]
fn a_broken_file_names_its_line() {
    for (text, expected) in [
        ("GIMP Palette\n#\n1 2", "line 3"),
        ("JASC-PAL\n0100\n4000000000\n1 2 3", "line 3: it promises 4000000000"),
        ("GIMP Gradient\nName: x\n1\n0 1", "line 4"),
        ("GIMP Gradient\n1\n-1e308 1e308 1e308 0 0 0 1 1 1 1 1 0 0", "line 3"),
        ("1 2 3\n4 5 256", "line 2"),
        ("ff0000\n\nff00g0", "line 3"),
        ("\nlinear-gradient(red 10, blue)", "line 2"),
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
