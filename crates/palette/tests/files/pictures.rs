use std::io::Cursor;

use palette::files::{Found, Pixels, ReadError, read_picture};
use palette::{Color, Ramp};

use crate::listed;

/// Nothing, unless it is a PNG of RGBA.
pub fn read_png(bytes: &[u8]) -> Option<Result<Found, ReadError>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let width = reader.next_frame(&mut pixels).ok()?.width as usize;
    Some(read_picture(bytes, Pixels { width, rgba: pixels.as_chunks().0 }))
}

fn drawn(file: &[u8], [width, height]: [usize; 2], color: impl Fn(usize, usize) -> Color) -> Found {
    let rgba: Vec<_> = (0..width * height).map(|i| color(i % width, i / width).0).collect();
    read_picture(file, Pixels { width, rgba: &rgba }).unwrap()
}

fn grey(level: usize) -> Color {
    Color::rgb([level as u8; 3])
}

fn levels(found: &Found) -> Vec<u8> {
    found.usual().palette.colors().iter().map(|color| color.0[0]).collect()
}

fn indexed_gif() -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 1, 1, &[1, 2, 3, 4, 5, 6]).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], Some(1))).unwrap();
    encoder.into_inner().unwrap()
}

fn indexed_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[1, 1, 1, 2, 2, 2, 3, 3, 3]);
    encoder.set_trns(&[128]);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    bytes
}

#[test]
fn an_indexed_picture_gives_its_whole_table_unless_it_is_a_png_strip() {
    let table = |file: &[u8]| listed(&drawn(file, [2, 2], |x, y| grey(x + y)).usual().palette);
    assert_eq!(table(&indexed_gif()), "#010203 #04050600");
    assert_eq!(table(&indexed_png()), "#01010180 #020202 #030303");
    let os2_bmp = b"BM\0\0\0\0\0\0\0\0\0\0\0\0\x0c\0\0\0\x02\0\x02\0\x01\0\x01\0\x01\x02\x03\x04\x05\x06";
    assert_eq!(table(os2_bmp), "#030201 #060504");
    assert_eq!(levels(&drawn(&indexed_png(), [4, 2], |x, _| grey(3 - x / 2 * 2))), [3, 1]);
}

#[test]
fn swatches_are_read_in_any_arrangement() {
    let swatch = |number: usize| grey([10, 90, 90, 200, 50, 130][number]);
    assert_eq!(levels(&drawn(b"", [180, 50], |x, _| swatch(x / 30))), [10, 90, 90, 200, 50, 130]);
    assert_eq!(levels(&drawn(b"", [3, 100], |_, y| swatch(y * 6 / 100))), [10, 90, 90, 200, 50, 130]);
    assert_eq!(
        levels(&drawn(b"", [58, 9], |x, _| if x % 20 < 18 { swatch(3 + x / 20) } else { grey(255) })),
        [200, 50, 130]
    );
    let grid =
        drawn(b"", [31, 21], |x, y| if x % 10 == 0 || y % 10 == 0 { grey(255) } else { grey(y / 10 * 3 + x / 10) });
    assert!(levels(&grid) == [0, 1, 2, 3, 4, 5] && grid.usual().notes[0].contains("#ffffff"));
    let sprite = drawn(b"", [9, 7], |x, y| if x == 0 { Color([9; 4]).with_alpha(0) } else { grey(50 * (x * y % 3)) });
    assert_eq!(levels(&sprite), [0, 50, 100]);
}

#[test]
fn soft_edges_and_labels_are_not_among_a_drawings_colours() {
    let labelled = drawn(b"", [300, 90], |x, y| match (x % 100, y) {
        (0 | 1, _) => grey(100 + x / 100 + x % 2 * 9),
        (30..70, 70..78) => grey((x * 7 + y * 13) % 256),
        _ => grey([200, 20, 90][x / 100]),
    });
    assert_eq!(levels(&labelled), [200, 20, 90]);
}

#[test]
fn a_ramp_keeps_its_flat_parts_at_any_size() {
    let wanted: Vec<_> = (0..256).map(|i: usize| i.min(100) as u8).collect();
    assert_eq!(levels(&drawn(b"", [256, 16], |x, _| grey(x.min(100)))), wanted);
    let dithered = levels(&drawn(b"", [40, 1024], |x, y| grey((y / 4).min(100) + (x + y) % 2)));
    assert!(dithered.len() == 256 && dithered.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2));
}

/// A wide dull sky over dull ground, with a small red sun.
fn photo() -> Found {
    drawn(b"\xff\xd8", [200, 200], |x, y| {
        let grain = ((x * 7 + y * 13) % 17) as u8;
        Color::rgb(match (x, y) {
            (90..110, 40..60) => [230 + grain, 40, 20 + grain],
            (_, ..140) => [110 + y as u8 / 2, 130 + y as u8 / 2, 170 + grain],
            _ => [40 + grain, 35 + grain, 25],
        })
    })
}

#[test]
fn a_photo_gives_its_telling_colours() {
    let colors = photo().photo.unwrap().list(3).colors();
    assert_eq!(colors.len(), 3);
    for (color, wanted) in colors.iter().zip([[48, 43, 25], [238, 40, 28], [145, 165, 178]]) {
        assert!(color.levels_from(Color::rgb(wanted)) < 36, "{color}");
    }
    assert_eq!(photo().photo.unwrap().list(40).colors().len(), 40);
}

#[test]
fn a_photos_gradient_rises_from_black_to_nearly_white() {
    for count in [1, 2, 8, 64] {
        let gradient = photo().photo.unwrap().gradient(count);
        assert!(matches!(&gradient.ramp, Ramp::Stops(stops) if (3..=count + 2).contains(&stops.len())));
        let lightness = gradient.table().map(|color| color.to_oklab()[0]);
        assert!(
            lightness[0] == 0.0 && lightness[255] > 0.95 && lightness.windows(2).all(|pair| pair[1] > pair[0] - 0.01)
        );
    }
    assert!(read_picture(b"", Pixels { width: 2, rgba: &[[9, 0, 0, 0], [0; 4], [0; 4], [0, 99, 0, 0]] }).is_err());
}
