use palette::{Color, Ramp};

use crate::{names, notes, palette_in, refusal};

pub const SHEET: &str = ":root { --a: #102030; --b: color-mix(in oklch, var(--a) 20%, teal) }
/* .old { background: linear-gradient(red, blue) } */
.bar { width: 200px; background: -webkit-linear-gradient(left, red, red); background-image: linear-gradient(to right, var(--a) 10px, 30%, var(--b) calc(100% - 1em)) }
@media print { #sun:hover { background: radial-gradient(circle at 10% 20%, gold, #0000), conic-gradient(red, blue 0.5turn) } }";

pub const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
<style>.end, .other { stop-color: rgb(255, 255, 255) }</style>
<!-- <linearGradient><stop stop-color="red"/></linearGradient> -->
<linearGradient id="dawn"><stop offset="50%"/><stop offset="0.2" style="stop-color: grey"/><stop offset="1" class="end" stop-color="red"/></linearGradient>
<linearGradient id="same" xlink:href="#dawn"/>
<radialGradient id="fade"><stop stop-color="red" stop-opacity="0"/><stop offset="1" stop-color="blue"/></radialGradient>
</svg>"##;

#[test]
fn css_means_what_it_means_in_a_browser() {
    let grey = |text, at| palette_in(text).color_at(at).0[0];
    assert_eq!(grey("background: linear-gradient(to right, black, white);", 0.2), 51);
    assert_eq!(grey("linear-gradient(rgb(0 0 0), hsl(0 0% 100%))", 0.2), 51);
    assert_eq!(grey("linear-gradient(oklch(0 0 0), white)", 0.5), 99);
    assert_eq!(grey("linear-gradient(black, 20%, white)", 0.2), 128);
    assert_eq!(grey("linear-gradient(black -100%, white)", 0.0), 128);
    assert_eq!(grey("linear-gradient(red, red, black, white 90%)", 0.6), 0);
    assert_eq!([0.49, 0.51].map(|at| grey("linear-gradient(black 0 50%, white 10%)", at)), [0, 255]);
    assert!(matches!(palette_in("linear-gradient(in oklch longer hue, red, blue)").ramp, Ramp::Stops(_)));
}

#[test]
fn every_way_to_write_a_gradient_gives_the_same_one() {
    let plain = palette_in("linear-gradient(#000, #808080 25%, #fff)");
    for text in [
        "/* linear-gradient(red, blue) */ a { background: LINEAR-GRADIENT(black, /* mid */ Grey 25%, white) !important }",
        "// background: linear-gradient(red, blue);\n$mid: gray;\na { background: linear-gradient(black, $mid 25%, white) }",
        "a { background: -moz-linear-gradient(red, blue); background: linear-gradient(black, gray 25%, white) }",
        "-webkit-radial-gradient(center, ellipse cover, black 0, gray 25%, white 100%)",
        "-webkit-gradient(linear, 0 0, left bottom, from(black), color-stop(.25, gray), to(white))",
        "conic-gradient(from 1rad at 1px 2px, black, gray 90deg, white 1turn)",
        "repeating-linear-gradient(45deg, black 10px, gray 20px, white 50px)",
        "a { height: 5em; width: 9px; background: linear-gradient(black, gray 20px, white) }",
        "a { width: 80px; background: linear-gradient(-90deg, black, gray calc(2 * (25% - 10px)), white) }",
        "linear-gradient(in srgb, black, color-mix(in srgb, 50% black, white) clamp(0%, 25%, 50%), white)",
        ":root { --m: red } a { --m: 128; color: white; background: linear-gradient(var(--no, black), rgb(var(--m) calc(var(--m) * 1) 128) 25%, currentColor) }",
        "<p>It's <!-- linear-gradient(red, blue) -->\n<div style=\"background: linear-gradient(black, gray 25%, white)\"></div>",
        "{ \"background\": \"linear-gradient(black, gray 25%, white)\" }",
    ] {
        assert_eq!(palette_in(text), plain, "{text}");
    }
}

#[test]
fn stops_without_a_position_are_spread_from_a_hint() {
    let same = |a, b| assert_eq!(palette_in(a), palette_in(b));
    same("linear-gradient(red, 40%, lime, blue)", "linear-gradient(red, 40%, lime 70%, blue)");
    same("linear-gradient(red, lime, 80%, blue)", "linear-gradient(red, lime 40%, 80%, blue)");
    assert_eq!(palette_in("linear-gradient(in hsl longer hue, red, red)").colors()[85].to_string(), "#00ff00");
    assert_eq!(
        palette_in("linear-gradient(color-mix(in srgb, red 20%, red 20%))").colors()[0],
        Color([255, 0, 0, 102])
    );
}

#[test]
fn every_live_gradient_is_offered_and_what_was_assumed_is_said() {
    assert_eq!(names(SHEET), [".bar", "#sun:hover", "#sun:hover"]);
    assert_eq!(notes(SHEET), "");
    assert!(notes("linear-gradient(red, blue 80px)").contains("80px long"));
    assert!(notes("linear-gradient(blakc, red), linear-gradient(red, blue)").contains("blakc"));
}

#[test]
fn a_gradient_that_cannot_be_read_names_the_cause() {
    let doubling: String = (0..30).map(|i| format!("--v{i}: var(--v{0}) var(--v{0});", i + 1)).collect();
    for (text, expected) in [
        ("linear-gradient(blakc, red, blue)", "\"blakc\" is not a colour"),
        ("\n\nlinear-gradient(red, rgb(0 0 0)", "line 3: the gradient's closing bracket"),
        ("linear-gradient(red, var(--nope))", "--nope is not defined"),
        ("--a: var(--a); b: linear-gradient(red, var(--a))", "refer to themselves"),
        (&format!("{doubling} --v30: red; b: linear-gradient(var(--v0))"), "too large"),
        (&format!("{doubling} --v30: {}; b: linear-gradient(var(--v20))", "x".repeat(200_000)), "too large"),
        (&format!("linear-gradient({}", "(".repeat(100_000)), "nested"),
        ("linear-gradient(in okay, red, blue)", "\"okay\""),
        ("linear-gradient(red, 10%, 20%, blue)", "between two colours"),
        (&format!("<svg><stop/>{}", "<g>".repeat(100_000)), "XML"),
    ] {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}

#[test]
fn svg_gradients_are_read_as_they_are_drawn() {
    assert_eq!(names(DRAWING), ["dawn", "fade"]);
    assert_eq!([0.49, 0.5, 1.0].map(|at| palette_in(DRAWING).color_at(at).0[1]), [0, 128, 255]);
    let loose = r#"<linearGradient><stop stop-color="red" stop-opacity="0"/><stop offset="1" stop-color="blue"/></linearGradient><g/>"#;
    assert_eq!(palette_in(loose).color_at(0.2), Color([204, 0, 51, 51]));
}
