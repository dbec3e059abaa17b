//! Palettes from anything, in the window and on the command line.

use std::collections::HashSet;
use std::io::Cursor;

use egui::{Event, Key, Modifiers, vec2};
use image::{ImageFormat, Rgb, RgbImage};
use palette::{Color, Ramp, shelf};

use crate::program::{Folder, assert_refused};
use crate::window::Window;

const SHEET: &str =
    ".sea { background: linear-gradient(navy, aqua) } .sun { background: radial-gradient(red, yellow) }";
const RAINBOW: &str = "#00f, #ff0, #000, #0f0, #fff, #f00";

/// Grainy blue above grainy orange.
fn photo(format: ImageFormat) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let [one, other] = [x * 7 + y * y, x * x + y * 3].map(|grain| (grain % 23) as u8);
        Rgb(if y < 32 { [10 + one, 30 + other, 120] } else { [230, 140 + one, 30 + other] })
    };
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(64, 64, pixel).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn colors(listed: &str) -> Vec<Color> {
    listed.split_whitespace().map(|color| color.parse().unwrap()).collect()
}

fn printed(folder: &Folder, arguments: &str) -> Vec<Color> {
    colors(&String::from_utf8(folder.ok(&format!("palette {arguments}"))).unwrap())
}

fn with_rainbow(folder: &Folder) -> Window {
    let mut window = Window::open(folder, "fire");
    window.send(Event::Paste(RAINBOW.into()));
    window.until_shown("is now the palette");
    window
}

fn distinct(window: &Window) -> Vec<Color> {
    let mut colors = window.layer().palette.colors();
    colors.dedup();
    colors
}

#[test]
fn the_command_line_picks_sorts_and_snaps() {
    let folder = Folder::new();
    folder.write("site.css", SHEET);
    let first = folder.run("palette site.css --colors 2");
    assert!(
        first.stdout == b"#000080ff\n#00ffffff\n" && String::from_utf8_lossy(&first.stderr).contains("1 .sea, 2 .sun")
    );
    for pick in ["2", ".SUN"] {
        assert_eq!(printed(&folder, &format!("site.css --colors 2 --pick {pick}")), colors("red yellow"));
    }
    assert_refused(&folder.run("palette site.css --pick 3"), 1, "only 1 .sea, 2 .sun");

    folder.write("rainbow.txt", RAINBOW);
    assert_eq!(printed(&folder, "rainbow.txt --sort lightness"), colors("black blue red lime yellow white"));
    assert_eq!(printed(&folder, "fire --colors 3 --snap rainbow.txt")[128], Color::rgb([255, 0, 0]));
    assert_eq!(printed(&folder, "https://coolors.co/112233-abcdef"), colors("#123 #abcdef"));
}

#[test]
fn a_photo_in_any_format_gives_a_list_or_a_gradient() {
    let folder = Folder::new();
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Bmp] {
        folder.write("photo", photo(format));
        let found = printed(&folder, "photo --colors 2");
        assert!(
            found.iter().zip(colors("#152978 #e69729")).all(|(a, b)| a.levels_from(b) < 20),
            "{format:?}: {found:?}"
        );
        let gradient = printed(&folder, "photo");
        assert!(gradient.len() == 256 && gradient[0] == Color::BLACK && gradient[140].0[0] > 200, "{format:?}");
    }
    folder.write("cut.png", &photo(ImageFormat::Png)[..200]);
    assert_refused(&folder.run("palette cut.png"), 1, "cut.png: the picture is damaged");
}

#[test]
fn a_damaged_colour_table_is_refused() {
    let folder = Folder::new();
    for length in [4, 771] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![9; length]);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        let url =
            format!("data:image/png;base64,{}", base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &bytes));
        folder.write("ragged.json", format!(r#"{{"effect": "fire", "image": "{url}"}}"#));
        folder.write("ragged.png", bytes);
        for arguments in ["palette ragged.png", "show fire --image ragged.png", "show ragged.json"] {
            assert_refused(&folder.run(arguments), 1, "error: ragged.");
        }
    }
}

#[test]
fn stepped_cycling_exports_only_the_lists_colours() {
    let folder = Folder::new();
    let exported = |cycling: &str| {
        let palette = format!(r#"{{"colors": ["red", "lime", "blue"], "cycle": 0.7 {cycling}}}"#);
        folder.write("a.json", format!(r#"{{"effect": "plasma", "palette": {palette}}}"#));
        let frames = folder.ok("render a.json --size 32x18 --seconds 1 --loop -o -");
        frames.as_chunks::<4>().0.iter().copied().collect::<HashSet<_>>().len()
    };
    assert!(exported("") > 3);
    assert_eq!(exported(r#", "cycle_steps": true"#), 3);
    assert_eq!(exported(r#", "cycle_steps": true, "cycle_bounces": true"#), 3);
}

#[test]
fn several_gradients_are_offered_and_tried_on_the_picture() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "plasma");
    window.drop_file(folder.write("site.css", SHEET));
    window.until_shown("Take .sun");
    window.settle();
    window.0.hover_at(window.rect("Take .sun").center());
    window
        .until("a preview", |window| window.frame().indexed.as_ref().unwrap().1.iter().all(|color| color.0[0] == 255));
    window.click("Cancel");
    assert!(!window.0.state().work.is_edited());

    window.send(Event::Paste(SHEET.into()));
    window.until_shown("Take .sea");
    window.click("Take .sea");
    assert_eq!(window.layer().palette.resampled(2), colors("navy aqua"));
    window.drop_file(folder.write("lospec.json", r#"{"name": "Two", "colors": ["112233", "445566"]}"#));
    window.until("Lospec's list", |window| window.layer().palette.colors() == colors("#123 #456"));
}

#[test]
fn a_dropped_photo_gives_as_many_colours_as_are_asked_for() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    window.drop_file(folder.write("photo.jpg", photo(ImageFormat::Jpeg)));
    window.until_shown("Take its palette");
    window.click("Take its palette");
    window.fill("Colours value", "5");
    window.click("Take List");
    assert!(matches!(&window.layer().palette.ramp, Ramp::Colors(colors) if colors.len() == 5));
    window.undo();
    assert_eq!(window.layer().palette, shelf::get("fire").unwrap());
}

#[test]
fn a_lists_colours_are_dragged_into_order_or_sorted() {
    let folder = Folder::new();
    let mut window = with_rainbow(&folder);
    let bar = window.rect("Gradient");
    window.drag_from(bar.left_center() + vec2(bar.width() * 0.08, 0.0), vec2(bar.width() / 2.0, 0.0));
    assert_eq!(distinct(&window), colors("yellow black lime blue white red"));
    window.undo();
    assert_eq!(distinct(&window), colors("blue yellow black lime white red"));
    window.click_at(bar.right_center() - vec2(9.0, 0.0), Modifiers::NONE);
    window.key(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(distinct(&window), colors("blue yellow black lime red white"));
    window.click("Adjust");
    window.click("Sort by hue");
    assert_eq!(distinct(&window), colors("black white red yellow lime blue"));
    window.click("Cycling");
    ["In steps", "Bounce"].into_iter().for_each(|tick| window.click(tick));
    assert!(window.layer().palette.cycling.steps && window.layer().palette.cycling.bounces);
}

#[test]
fn a_gradient_is_snapped_to_a_list_as_it_comes_in_or_later() {
    let folder = Folder::new();
    let mut window = with_rainbow(&folder);
    window.click("Snap my gradient to it");
    assert_eq!(distinct(&window), colors("black red yellow white"));
    window.undo();
    window.click("Adjust");
    window.click("Palette snapped with gas");
    assert_eq!(distinct(&window), colors("black blue white"));
}

#[test]
fn the_oklch_picker_keeps_lightness_round_the_hues_and_takes_numbers() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "smoke");
    let picked = |window: &Window| window.layer().palette.color_at(1.0).to_oklch();
    window.click("Pick a colour");
    window.click("OKLCH");
    window.click("Shade");
    window.click("Hue");
    let [lightness, chroma, hue] = picked(&window);
    assert!((lightness - 0.5).abs() < 0.01 && chroma > 0.03 && (hue - 180.0).abs() < 5.0, "{:?}", picked(&window));
    [("Lightness", "70"), ("Hue angle", "40"), ("Chroma", "0.15")]
        .into_iter()
        .for_each(|(name, text)| window.fill(name, text));
    assert!(window.layer().palette.color_at(1.0).levels_from("oklch(70% 0.15 40)".parse().unwrap()) <= 1);
}

#[test]
fn the_eyedropper_takes_the_pixel_that_is_clicked_and_does_not_stir_the_picture() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "plasma");
    window.click("Pause");
    window.until_drawn();
    let take_up = |window: &mut Window| ["Pick a colour", "Eyedropper"].into_iter().for_each(|name| window.click(name));
    take_up(&mut window);
    window.key(Modifiers::NONE, Key::Escape);
    window.settle();
    assert!(!window.shows("Take a colour here") && !window.0.state().work.is_edited());

    let wanted = Color(window.frame().image.pixels()[20 * window.frame().size.width() + 30].to_array());
    take_up(&mut window);
    window.click_at(window.rect("Picture").min + vec2(30.5, 20.5), Modifiers::NONE);
    assert!(matches!(&window.layer().palette.ramp, Ramp::Stops(stops) if stops[stops.len() / 2].color == wanted));
    assert!(!window.shows("Take a colour here"));
}
