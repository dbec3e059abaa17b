use crate::{hexes, names, notes, palette_in, refusal};

const EMBER: &str = "#330066 #ff9900";
pub const EMBER_AS: [&str; 30] = [
    ":root {\n  --dark: #330066; /* was #123456 */\n  --light: rgb(255 153 0);\n}\n#bad { margin: 0 10px 20px }",
    "$dark: #306;\n$light: hsl(36, 100%, 50%); // #fff",
    "const uint32_t ember[2] = {\n  0x330066u,\n  0xFF9900u,\n};",
    "#define DARK 0x00330066\n#define LIGHT 0x00ff9900",
    "static const u8 ember[2][3] = {{51, 0, 102}, {0xff, 0x99, 0}};",
    "unsigned char ember[] = { 51, 0, 102,\n 255, 153, 0 };",
    "ember = [(0.2, 0.0, 0.4), (1.0, 6e-1, 0.0)]  # 1 2 3",
    "[\n [\n  51,\n  0,\n  102\n ],\n [\n  255,\n  153,\n  0\n ]\n]",
    r#"[{"r": 51, "g": 0, "b": 102}, {"r": 255, "g": 153, "b": 0}]"#,
    "new Color(0.2f, 0f, 0.4f, 1f), new Color(1f, .6f, 0f, 1f)",
    r#"[{"b": 102, "g": 0, "r": 51}, {"b": 0, "g": 153, "r": 255}]"#,
    r#"{"colors": [{"alpha": 1, "blue": 0.4, "green": 0, "red": 0.2}, {"alpha": 1, "blue": 0, "green": 0.6, "red": 1}]}"#,
    "Color.fromARGB(255, 51, 0, 102), Color.fromARGB(255, 255, 153, 0)",
    "UWORD ember[] = {0x306, 0xF90};",
    "{{51/255, 0/255, 102/255}, {255/255, 153/255, 0/255}}",
    "Plum\nRGB 51, 0, 102\nCMYK 50, 100, 0, 60\nLab coat\nRGB 255, 153, 0",
    "51;0;102\n255;153;0",
    "id,Blue,Green,Red,name\n7,102,0,51,plum\n9,0,153,255,gold",
    "# a scientific map\n0.2 0 0.4\n1 0.6 0",
    "51 0 102 the (dark 1 2 3 one\n255 153 0",
    "rgb(51, 0, 102), RGBA(255, 153, 0, 1)",
    "https://coolors.co/palette/330066-ff9900",
    r#"{"name": "facade", "author": "123456", "colors": ["330066", "ff9900"]}"#,
    r#"{"colors": [{"color": "(1, 0.6, 0, 1)", "index": 5}, {"color": "(0.2, 0, 0.4, 1)", "index": 2}]}"#,
    "Ember, the palette of the decade\n330066 plum\ngold: FF9900 ; 112233",
    "1. plum #330066, rgb(51, 0, 102)\n2. gold #ff9900, see #123",
    "<resources><color name=\"a\">#FF330066</color><!-- #fff --><color name=\"b\">#FFFF9900</color></resources>",
    "330066ff\nff9900ff",
    "ff330066 ; night\nffff9900 ; gold",
    "GIMP Palette\nAuthor: someone\n51 0 102\n255 153 0",
];

#[test]
fn colours_are_found_in_any_text() {
    for text in EMBER_AS {
        assert_eq!(hexes(text, ""), EMBER, "{text}");
    }
    assert_eq!(hexes("[\"#F80\", '0x102030', 112233-abcdef]", ""), "#ff8800 #102030 #112233 #abcdef");
    assert_eq!(hexes("black, DarkSlateGrey, #f80\nwhite", ""), "#000000 #2f4f4f #ff8800 #ffffff");
    assert_eq!(hexes("ramp('x', ['navy', '#f80', 'white'])", ""), "#000080 #ff8800 #ffffff");
    assert_eq!(hexes("[('sky', '#8cf'), ('red', '#e33')]", ""), "#88ccff #ee3333");
    assert_eq!(hexes("vec3[3](vec3(0.0), vec3(1.2, .6, 0.), vec3(1.0))", ""), "#000000 #ff9900 #ffffff");
    assert_eq!(hexes("<color name=\"a\">#8003DAC5</color>", ""), "#03dac580");
    assert_eq!(hexes("12345e-678901-000000", ""), "#12345e #678901 #000000");
    assert_eq!(hexes("GIMP Palette\nChannels: RGBA\n1 2 3 4 name", ""), "#01020304");
    assert_eq!(hexes("GIMP Palette\n1 2 3 4", ""), "#010203");
    assert_eq!(names(r##"[{"name": "A", "colors": ["#000"]}, {"name": "B", "colors": ["red"]}]"##), ["A", "B"]);
}

#[test]
fn alpha_is_the_end_that_stays_the_same() {
    assert!(notes("330066ff\nff9900ff").contains("last two digits"));
    assert_eq!(hexes("33006680\nff990080", ""), "#33006680 #ff990080");
    assert_eq!(hexes("; paint.net\n330066ff\nff9900ff", ""), "#0066ff33 #9900ff");
    assert_eq!(hexes("80330066\nffff9900", ""), "#33006680 #ff9900");
    assert!(notes("80330066\nffff9900").contains("alpha first"));
    assert_eq!(notes("ff330066\nffff9900"), "");
}

#[test]
fn a_fourth_number_is_alpha_or_a_position() {
    assert_eq!(hexes("0,0,0,255\n1,1,1,255\n2,2,2,255", ""), "#000000 #010101 #020202");
    assert_eq!(hexes("[[9, 9, 9, 0.5], [200, 0, 0, 1]]", ""), "#09090980 #c80000");
    assert_eq!(hexes("0,9,9,9\n1,8,8,8\n2,7,7,7", ""), "#090909 #080808 #070707");
    assert_eq!(palette_in("0 0 0 0\n0.2 255 0 0\n1 255 255 255").color_at(0.2).to_string(), "#ff0000");
}

#[test]
fn only_a_map_ends_after_256_rows() {
    let rows = "1 2 3\n".repeat(300);
    assert_eq!([hexes(&rows, "map"), hexes(&rows, "txt")].map(|colors| colors.split(' ').count()), [256, 300]);
    let vga = format!("char palette[] = {{{}}};", "63, ".repeat(768));
    assert!(hexes(&vga, "").starts_with("#ffffff") && notes(&vga).contains("VGA"));
}

#[test]
fn text_that_is_no_palette_or_is_unclear_names_the_cause() {
    for (text, expected) in [
        ("A decade of red tape: see #123.", "no colours"),
        ("We meet on 12 10 25 in room 101010.", "no colours"),
        ("#ff8800\n#ff880\n#112233", "line 2: \"#ff880\""),
        ("hsv(210, 100, 50)", "not red, green and blue"),
        ("C,M,Y,K\n0,100,100,0", "line 2: its numbers are not red"),
        ("L,a,b\n53,80,67", "not red, green and blue"),
        ("{'red': [(0, 0, 0), (1, 1, 1)], 'green': [(0, 0, 0), (1, .5, .5)]}", "not red, green and blue"),
        ("1,2,3\n4,5\n6,7,8", "line 2"),
        ("1,2,3,4,5\n6,7,8,9,10", "not clear"),
        ("0 1 2 3 9 4 5 6\n9 4 5 6 20 7 8 9\nB 0 0 0", "not clear"),
        ("0.5 0.5 0.5\n0.1 -0.2 0.3", "line 2: a channel"),
        (r#"{"colors": ["red", "nope"]}"#, "\"nope\""),
        ("{\"colors\": [\"red\", ", "EOF"),
    ] {
        assert!(refusal(text).contains(expected), "{text}: {}", refusal(text));
    }
    assert!(notes("ff0000\n00ff00\nnope\n0000ff").contains("line 3"));
    assert!(notes("$a: #f00;\n$b: lighten(#00f, 20%);").contains("line 2 were not applied"));
    assert_eq!(notes("<a>\n<color name=\"a\">#ff000000</color>\n<color name=\"b\">#80ffffff</color>\n</a>"), "");
}
