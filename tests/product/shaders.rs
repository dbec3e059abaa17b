//! Other programs' shaders, as files and as pastes.

use egui::Event;

use crate::program::{Folder, Png, assert_refused};
use crate::window::Window;

const TOY: &str = "void mainImage(out vec4 o, vec2 u) {\n    o = texture(iChannel0, u) * iTime;\n}\n";
const FILTER: &str = r#"/*{"CREDIT": "Someone", "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "mode", "TYPE": "long", "VALUES": [0, 5], "LABELS": ["Off", "On"]}]}*/
    void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra; }"#;

#[test]
fn a_shader_is_known_by_its_content_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("clean/a.glsl", TOY);
    folder.write("odd/a.TXT", format!("\u{feff}{}", TOY.replace('\n', "\r\n")));
    assert_eq!(folder.show("clean/a.glsl"), folder.show("odd/a.TXT"));
    folder.write("mac/a.glsl", TOY.replace('\n', "\r") + "// The end");
    assert_eq!(folder.show("mac/a.glsl").layers()[0].code_text(), Some(&*format!("{TOY}// The end")));
    assert!(String::from_utf8_lossy(&folder.run("show clean/a.glsl").stderr).contains("noise stands in for iChannel0"));
    folder.write("b.frag", TOY.replace("iTime", "nope"));
    assert_refused(&folder.run("render b.frag -o b.png"), 1, "b.frag:2:33");
}

#[test]
fn an_isf_shader_gets_a_picture_from_its_own_folder_and_no_other() {
    let folder = Folder::new();
    folder.ok("render plasma --size 8x8 -o secret.png");
    folder.write("isf/own.png", folder.read("secret.png"));
    let secret = folder.path("secret.png").display().to_string();
    for (path, is_read) in [("own.png", true), ("../secret.png", false), (&secret, false)] {
        let header = format!(r#"/*{{"IMPORTED": {{"p": {{"PATH": {path:?}}}}}}}*/"#);
        folder.write("isf/a.fs", header + "void main() { gl_FragColor = IMG_THIS_PIXEL(p); }");
        assert_eq!(folder.show("isf/a.fs").layers()[0].artwork().is_some(), is_read, "{path}");
    }
}

#[test]
fn a_pasted_shader_opens_and_a_pasted_filter_goes_on_top() {
    let mut window = Window::open(&Folder::new(), "fire");
    window.send(Event::Paste(FILTER.into()));
    window.until_shown("Choose code.mode");
    assert_eq!((window.preset().layers().len(), window.layer().kind().name()), (2, "fire"));
    window.send(Event::Paste(TOY.into()));
    window.until_shown("Pass Image");
    assert_eq!(window.layer().code_text(), Some(TOY));
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_shader_is_shared_recoloured_and_looped() {
    let folder = Folder::new();
    folder.write("a.glsl", "uniform float phase;\nvoid main() { gl_FragColor = vec4(phase); }");
    let code = String::from_utf8(folder.ok("share a.glsl")).unwrap();
    let looped = folder.ok(&format!("render {code} --size 1x1 --loop --at 0 --seconds 1 --fps 5 -o -"));
    assert_eq!(looped.iter().step_by(4).collect::<Vec<_>>(), [&0, &51, &102, &153, &204]);
    folder.ok("render a.glsl --over recolor --palette gas --at 2 -o a.png");
    assert!(Png::indices(&folder.read("a.png")).pixels.iter().all(|index| index.abs_diff(128) <= 1));
}
