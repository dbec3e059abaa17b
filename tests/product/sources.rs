//! Logos and fonts, on the command line and in the window.

use std::io::Cursor;

use egui::{Event, Key, Modifiers, vec2};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use crate::program::{Folder, Png, assert_refused, eventually, project};
use crate::window::Window;

const CLEAR: [u8; 4] = [0; 4];
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 160">"#;

/// An F, which no turn or mirror leaves as it is: 80 wide and 100 tall, off centre.
fn logo(ink: [u8; 4], paper: [u8; 4]) -> DynamicImage {
    let is_ink = |x, y| {
        (30..110).contains(&x) && (20..120).contains(&y) && (x < 55 || y < 45 || x < 90 && (60..80).contains(&y))
    };
    RgbaImage::from_fn(200, 160, |x, y| Rgba(if is_ink(x, y) { ink } else { paper })).into()
}

fn edged(picture: DynamicImage, edge: [u8; 4]) -> DynamicImage {
    let mut picture = picture.into_rgba8();
    picture
        .enumerate_pixels_mut()
        .filter(|&(x, y, _)| x % 199 == 0 || y % 159 == 0)
        .for_each(|(.., pixel)| pixel.0 = edge);
    picture.into()
}

fn saved(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let (mut file, picture) =
        (Cursor::new(Vec::new()), if format == ImageFormat::Jpeg { &picture.to_rgb8().into() } else { picture });
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Lying on its side, with the EXIF that says so, and a remark.
fn from_a_phone() -> Vec<u8> {
    let jpeg = saved(&logo([0, 0, 0, 255], [250, 245, 235, 255]).rotate270(), ImageFormat::Jpeg);
    let exif = b"\xff\xe1\0\x2aExif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0my house";
    [&jpeg[..2], exif, &jpeg[2..]].concat()
}

/// Which pixels of a 320x180 title are ink.
fn inked(folder: &Folder, arguments: &str) -> Vec<bool> {
    folder.ok(&format!("render {arguments} --set shading=0 --size 320x180 -o out.png"));
    Png::indices(&folder.read("out.png")).pixels.iter().map(|&index| index > 128).collect()
}

fn columns(ink: &[bool]) -> Vec<usize> {
    (0..320).map(|x| ink.iter().skip(x).step_by(320).filter(|&&is_ink| is_ink).count()).collect()
}

#[test]
fn a_logo_is_the_same_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("clean.png", saved(&logo([0, 0, 90, 255], CLEAR), ImageFormat::Png));
    let expected = inked(&folder, "title --image clean.png");
    assert!((98..=102).contains(&columns(&expected).iter().filter(|&&count| count > 0).count()));
    let path = r#"<path d="M30 20H110V45H55V60H90V80H55V120H30Z"/></svg>"#;
    for (name, file) in [
        ("really-a-jpeg.png", saved(&logo([200, 0, 0, 255], [255; 4]), ImageFormat::Jpeg)),
        ("on-black.WEBP", saved(&logo([255, 160, 0, 255], [0, 0, 0, 255]), ImageFormat::WebP)),
        ("pale.bmp", saved(&logo([225, 225, 225, 255], [255; 4]), ImageFormat::Bmp)),
        ("faint.png", saved(&logo([255, 255, 255, 90], CLEAR), ImageFormat::Png)),
        ("no-ending", saved(&logo([255; 4], CLEAR), ImageFormat::Gif)),
        ("card.png", saved(&edged(logo([0, 0, 0, 250], [255, 255, 255, 250]), CLEAR), ImageFormat::Png)),
        ("tight.png", saved(&logo([0, 0, 0, 255], [255; 4]).crop_imm(30, 20, 80, 100), ImageFormat::Png)),
        ("framed.png", saved(&edged(logo([0, 0, 0, 255], [255; 4]), [230, 230, 230, 255]), ImageFormat::Png)),
        ("phone.jpg", from_a_phone()),
        ("drawn.txt", format!("\u{feff}\r\n<?xml version=\"1.0\"?>\r\n{SVG}{path}").into()),
    ] {
        folder.write(name, file);
        let wrong =
            inked(&folder, &format!("title --image {name}")).iter().zip(&expected).filter(|(a, b)| a != b).count();
        assert!(wrong < 500, "{name}: {wrong} pixels");
    }
}

#[test]
fn a_picture_travels_in_the_preset_with_nothing_that_is_unseen_and_not_in_exports() {
    let folder = Folder::new();
    folder.write("secret.jpg", from_a_phone());
    folder.write("a.json", folder.ok("show fire --image secret.jpg"));
    let render = |what: &str| folder.ok(&format!("render {what} --size 96x54 --seconds 0.1 -o -"));
    assert!(render("a.json") == render("fire --image secret.jpg") && render("a.json") != render("fire"));
    assert!(!String::from_utf8(folder.read("a.json")).unwrap().contains("secret"));
    folder.ok("render a.json -o a.png");
    assert_refused(&folder.run("show a.png"), 1, "no preset");
    folder.ok("render a.json --with-preset -o a.png");
    assert_eq!(folder.show("a.png"), folder.show("a.json"));
    assert_refused(&folder.run("render fire --image a.png -o a.png"), 2, "is an input");

    // The same pixels make the same preset, whatever else was in the file or beneath its clear parts.
    let stored = |file: Vec<u8>| {
        folder.show(&format!("image --image {}", folder.write("b", file).file_name().unwrap().display()))
    };
    let mut without_remark = from_a_phone();
    without_remark[38..46].fill(b' ');
    assert_eq!(stored(from_a_phone()), stored(without_remark));
    let [erased, blank] = [[9, 200, 9, 0], CLEAR].map(|paper| stored(saved(&logo([255; 4], paper), ImageFormat::Png)));
    assert_eq!(erased, blank);
}

#[test]
fn an_image_layer_keeps_its_colours_and_a_large_picture_is_shrunk_without_fringes() {
    let folder = Folder::new();
    let picture = logo([16, 192, 128, 255], [255, 0, 0, 0]);
    folder.write("a.png", saved(&picture, ImageFormat::Png));
    let shown = folder.ok("render image --image a.png --size 200x160 --frames 1 -o -");
    assert!(shown == logo([16, 192, 128, 255], CLEAR).into_bytes());
    folder.write(
        "wide.png",
        saved(&picture.resize_exact(5000, 400, image::imageops::FilterType::Nearest), ImageFormat::Png),
    );
    let shown = folder.ok("render image --image wide.png --set opacity=0.5 --size 333x40 --frames 1 -o -");
    assert!(shown.chunks(4).all(|pixel| pixel[3] <= 128 && (pixel[3] < 32 || pixel[0] < 30)) && shown.contains(&128));
}

#[test]
fn a_bad_picture_or_font_is_refused_by_name() {
    let folder = Folder::new();
    let whole = |format| saved(&logo([9, 9, 9, 255], [255; 4]), format);
    let half = |file: Vec<u8>| file[..file.len() * 2 / 3].to_vec();
    let mut huge = whole(ImageFormat::Bmp);
    huge[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    let other = folder.write("other.png", whole(ImageFormat::Png));
    let blurs = r#"<rect width="200" height="160" filter="blur(9px)"/>"#.repeat(500);
    let font = std::fs::read(project("assets/Inter-Regular.otf")).unwrap();
    for (option, file, cause) in [
        ("image", half(whole(ImageFormat::Png)), "cut off"),
        ("image", half(whole(ImageFormat::Jpeg)), "cut off"),
        ("image", saved(&logo(CLEAR, CLEAR), ImageFormat::Png), "nothing in it"),
        (
            "image",
            format!(r#"{SVG}<image href="data:image/png;base64,iVBORw0KGgo=" width="9" height="9"/></svg>"#).into(),
            "inside it",
        ),
        ("image", huge, "100 megapixels"),
        ("image", b"BM is not a picture, but a text".into(), "not a PNG"),
        ("image", format!("{SVG}<rect").into(), "damaged"),
        (
            "image",
            format!(r#"{SVG}<image href="{}" width="9" height="9"/></svg>"#, other.display()).into(),
            "no other file",
        ),
        ("image", format!("{SVG}{blurs}</svg>").into(), "too long"),
        ("font", half(font), "cut off"),
        ("font", b"wOF2....".into(), "web font"),
        ("font", whole(ImageFormat::Png), "not a TrueType"),
    ] {
        folder.write("mine.x", file);
        let output = folder.run(&format!("show title --{option} mine.x"));
        ["mine.x", cause].into_iter().for_each(|words| assert_refused(&output, 1, words));
    }
    assert_refused(&folder.run("show plasma --image other.png"), 1, "no layer takes");
    assert_refused(&folder.run("show title --font Nonesuch"), 1, "Nonesuch");
}

#[test]
fn a_font_travels_as_the_letters_of_its_text_and_no_others() {
    let folder = Folder::new();
    folder.write("a.otf", std::fs::read(project("assets/Inter-Regular.otf")).unwrap());
    let json = folder.ok("show title --set text=Hello --font a.otf");
    let font = serde_json::from_slice::<serde_json::Value>(&json).unwrap()["font"].take();
    assert_eq!(font["outlines"].as_array().unwrap().len(), 4);
    folder.write("a.json", json);
    let [own, given, bundled] =
        ["a.json", "title --set text=Hello --font a.otf", "title --set text=Hello"].map(|what| inked(&folder, what));
    assert!(own == given && own != bundled);

    folder.write(
        "b.json",
        String::from_utf8(folder.read("a.json")).unwrap().replace(font["family"].as_str().unwrap(), "Elsewhere"),
    );
    let output = folder.run("show b.json --set text=Bye");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("\"Elsewhere\" is not here")
            && !String::from_utf8_lossy(&output.stdout).contains("Hello")
    );
}

#[test]
#[ignore = "needs the DejaVu fonts"]
fn letters_come_from_installed_fonts_joined_and_in_their_own_order() {
    let folder = Folder::new();
    let title = |text: &str| columns(&inked(&folder, &format!("title --set text={text}")));
    let gaps = |columns: &[usize]| columns.windows(2).filter(|pair| pair[0] > 0 && pair[1] == 0).count();
    assert_eq!((gaps(&title("ببببب")), gaps(&title("ב\u{200c}בב"))), (1, 3));
    // The tall lamed is first, so it is on the right, whatever stands before the word.
    let tallest = |columns: &[usize]| (0..320).max_by_key(|&x| columns[x]).unwrap();
    assert!(tallest(&title("ןייי")) > 190 && tallest(&title("oןייי")) > 190 && tallest(&title("יייןo")) < 160);
    assert!(folder.run("show fire --set text=שלום").stderr.is_empty());

    assert_eq!(folder.show("title --font DejaVuSans-Bold"), folder.show("title --font dejavu_sans_bold"));

    let mut window = Window::open(&folder, "title");
    window.click("Choose a font");
    window.type_in("Search for a font", "serif deja bold");
    window.click("Font DejaVu Serif Bold");
    window.key(Modifiers::NONE, Key::Escape);
    window.type_in("Text", "שלום Hi");
    assert!(window.layer().font().is_some_and(|font| font.family == "DejaVu Serif Bold" && font.spells("שלום Hi")));
    assert_eq!(window.layer().text_warning(), None);
}

#[test]
fn a_dropped_picture_asks_what_it_is_for_and_each_answer_is_one_step() {
    let folder = Folder::new();
    let path = folder.write("logo.gif", saved(&logo([0, 0, 255, 255], [255; 4]), ImageFormat::Gif));
    let mut window = Window::open(&folder, "smoke");
    let before = window.preset().clone();
    for (answer, expected) in [
        ("Use it in the smoke layer", vec!["smoke"]),
        ("Burn it, in a new layer", vec!["fire"]),
        ("Add its shape, as a title", vec!["title"]),
        ("Add it in its own colours", vec!["image"]),
        ("Take its palette", vec![]),
    ] {
        window.drop_file(path.clone());
        window.until_shown(answer);
        window.click(answer);
        if expected.is_empty() {
            window.click("Take List");
        }
        let fed = window.preset().layers().iter().filter(|layer| layer.artwork().is_some());
        assert!(fed.map(|layer| layer.kind().name()).eq(expected) && *window.preset() != before, "{answer}");
        window.until_drawn();
        window.undo();
        assert_eq!(*window.preset(), before);
    }
    window.send(Event::PasteImage(egui::ColorImage::filled([4, 4], egui::Color32::RED).into()));
    window.until_shown("The pasted picture");
    window.click("Cancel");
    assert!(*window.preset() == before && !window.shows("The pasted picture"));
}

#[test]
fn a_drafts_picture_is_stored_once_comes_back_and_goes_with_the_trash() {
    let folder = Folder::new();
    let noise = RgbaImage::from_fn(64, 64, |x, y| {
        Rgba(((x * 64 + y).pow(2).wrapping_mul(2_654_435_761) | 0xff00_0000).to_le_bytes())
    });
    let path = folder.write("logo.png", saved(&noise.into(), ImageFormat::Png));
    let mut window = Window::open(&folder, "title");
    window.click("Choose a picture");
    window.choose_file(&path);
    window.until("the picture", |window| window.layer().artwork().is_some());
    window.click("Share");
    window.until_shown("too long for many chats");
    window.take_offered_text();
    window.fill("outline value", "0.5");
    let preset = window.preset().clone();
    drop(window);
    std::fs::remove_file(path).unwrap();
    let [picture] = &folder.names("data/demolab/pictures")[..] else { panic!("not just one picture") };
    assert!(!folder.drafts()[0].contains("base64"));
    let file = std::fs::File::options().write(true).open(folder.path("data/demolab/pictures").join(picture)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();

    let mut window = Window::open(&folder, "");
    assert_eq!(*window.preset(), preset);
    window.fill("outline value", "0.7");
    window.pick("Plasma");
    window.click("Drafts");
    crate::gallery::choose(&mut window, "Title", "Delete");
    window.click("Trash");
    window.until_shown("Restore Title");
    assert_eq!(
        folder.path("data/demolab/pictures").join(picture).metadata().unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );
    window.click("Empty");
    window.click("Delete all 1 for good");
    eventually("the picture going", || folder.names("data/demolab/pictures").is_empty());
}

#[test]
fn a_source_is_dragged_by_its_handle_and_a_title_from_anywhere() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "fire");
    assert!(!window.shows("Place the source"));
    window.click("Choose shape");
    window.click("Ring");
    let picture = window.rect("Picture");
    window.drag("Place the source", picture.size() * vec2(0.25, -0.2));
    assert_eq!([window.number("text_x"), window.number("text_y")], [0.75, 0.46]);
    window.drag_from(picture.lerp_inside([0.1, 0.1]), vec2(60.0, 60.0));
    window.undo();
    assert_eq!([window.number("text_x"), window.number("text_y"), window.number("shape")], [0.5, 0.66, 3.0]);

    let mut window = Window::open(&folder, "title");
    window.drag_from(picture.lerp_inside([0.1, 0.1]), picture.size() * vec2(0.003, 0.3));
    assert_eq!([window.number("text_x"), window.number("text_y")], [0.5, 0.8]);
}

#[test]
fn a_font_file_is_dropped_and_serves_for_further_typing() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "plasma");
    window.drop_file(project("assets/Inter-SemiBold.otf"));
    window.until("a title", |window| window.preset().layers().len() == 2);
    window.settle();
    window.type_in("Text", "More");
    assert!(
        window.preset().layers()[1].font().is_some_and(|font| font.family.contains("Inter") && font.spells("More"))
    );
}
