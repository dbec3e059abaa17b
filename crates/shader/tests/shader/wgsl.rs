use effects::{Point, Size};
use pollster::block_on;
use scene::{Picture, Renderer};
use shader::{Shader, check};

use crate::{colors, colors_after, edit, finish, load, renderer, stack};

fn pixel(body: &str) -> String {
    format!("fn pixel(p: vec2f) -> f32 {{\n{body}\n}}\n")
}

fn after(renderer: &mut Renderer<Shader>, ticks: u64) -> Vec<u8> {
    block_on(renderer.advance_to(renderer.now() + ticks));
    let Picture::Indexed { field, .. } = block_on(renderer.picture()) else { panic!("not indexed") };
    field.indices().to_vec()
}

fn drawn(code: &str, ticks: u64) -> Vec<u8> {
    let mut renderer = renderer("blank", Size::clamped(4, 2));
    load(&mut renderer, code).unwrap();
    after(&mut renderer, ticks)
}

#[test]
fn errors_are_plain_and_in_the_users_own_lines() {
    let doubling: String =
        (1..40).map(|n| format!("fn g{n}() -> f32 {{ return g{}() + g{}(); }}\n", n - 1, n - 1)).collect();
    let nesting: String =
        (1..27).map(|n| format!("const b{n} = a{};\nconst a{n} = array(b{n}, b{n});\n", n - 1)).collect();
    for (code, place, words) in [
        (pixel("/* é */ return wobble(p);"), "2:16", "`wobble` is not defined"),
        (format!("override é = 1.0; // 0..2\n{}", pixel("return 1.0")), "4:1", "`;`"),
        (pixel("let n = i32(p.x);\nreturn p.x * n;"), "3:8", "`f32` with `i32`"),
        (pixel("let far = 1.0;\nreturn fra;"), "3:8", "did you mean `far`"),
        (pixel("let v = 1.0;\nv = 2.0;\nreturn v;"), "3:1", "`let` to `var`"),
        (pixel("p *= 2.0;\nreturn 1.0;"), "2:1", "var q = p"),
        (pixel("return mod(p.x, 1.0);"), "2:8", "floor(x / y)"),
        (pixel("return iTime;"), "2:8", "`time`"),
        (pixel("return p.x > 0.0 ? 1.0 : 0.0;"), "2:18", "select"),
        (pixel("return p;"), "2:1", "must return `f32`"),
        (pixel("if p.x { return 1.0; }\nreturn 0.0;"), "2:4", "bool"),
        (pixel("return source(p.x);"), "2:", "vec2"),
        (pixel("if true {\nreturn 1.0;"), "1:27", "never closed"),
        (pixel("return (1.0;"), "2:8", "never closed"),
        (pixel("/* return 1.0;"), "2:1", "never closed"),
        (pixel("return 1.0;") + "const a = 1", "4:11", "`;`"),
        ("fn main() {}".into(), "1:1", "fn pixel"),
        ("\nfn pixel() -> f32 { return 1.0; }".into(), "2:", "fn pixel"),
        ("fn pixel(p: vec2f) -> vec4f { return p.xyxy; }".into(), "1:", "f32"),
        (format!("@group(0) @binding(9) var<uniform> a: f32;\n{}", pixel("return a;")), "1:2", "bindings"),
        (format!("override a: f32;\n{}", pixel("return a;")), "1:", "needs a value"),
        (pixel("demolab_fuel = 9;"), "2:1", "taken"),
        (pixel("var a: array<f32, 100000000>;\nreturn a[0];"), "2:", "64 KB"),
        (pixel("const a = array<f32, 400000000>();\nlet b = a + a;"), "2:11", "zeroed"),
        (format!("const a0 = array(1.0, 2.0);\n{nesting}{}", pixel("return 0.0;")), "", "constant data"),
        (pixel("var a: array<f32, 16000>;\nreturn a[u32(p.x)];"), "1:1", "shorter arrays"),
        (pixel(&format!("var v = p.x;\n{}return v;", "v = sin(v);\n".repeat(10_000))), "1:1", "too much"),
        (pixel(&format!("return 1.0{};", " + p.x".repeat(20_000))), "2:", "too long"),
        (pixel(&format!("return {}1.0{};", "(".repeat(9000), ")".repeat(9000))), "2:", "nested"),
        (pixel(&format!("return {}nope{};", "mix(".repeat(40), ", 1.0, 0.5)".repeat(40))), "2:168", "`nope`"),
        (format!("fn g0() -> f32 {{ return time; }}\n{doubling}{}", pixel("return g39();")), "", "too much"),
    ] {
        let message = check(&code).expect_err(&code).to_string();
        assert!(message.starts_with(place) && message.contains(words), "{code:.80}: {message}");
        assert!(!message.contains('[') && (words == "taken" || !message.contains("demolab_")), "{message}");
    }
}

#[test]
fn mending_leaves_the_meaning_of_what_is_right() {
    for head in [
        "const k = mix(0.0, 1.0 - -1.0, 0.5);\nconst_assert k == 1.0;",
        "fn same(a: vec3f, b: vec2f) -> vec2<bool> { return a.xy == b; }",
    ] {
        assert_eq!(check(&format!("{head}\n{}", pixel("return 0.0;"))), Ok(()), "{head}");
    }
}

#[test]
fn code_cut_off_anywhere_gets_an_error_within_itself() {
    let code = format!(
        "override k = 2; // 1..4\nconst A = array(1.0, 2.0);\n{}",
        pixel("var v = A[1]; /* é */\nfor (var i = 0; i < k; i++) { v *= noise(p); }\nreturn v;")
    );
    check(&code).unwrap();
    for cut in (0..code.len() - 1).filter(|&cut| code.is_char_boundary(cut)) {
        assert!(check(&code[..cut]).unwrap_err().span.unwrap().end <= cut);
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn the_contract_holds() {
    assert_eq!(drawn(&pixel("return 0.5 + 0.4 * p.x + 0.2 * p.y;"), 0), [64, 115, 166, 217, 38, 89, 140, 191]);
    assert_eq!(drawn(&pixel("return time / 10.0 + resolution.x / 20.0;"), 120), [102; 8]);
    assert_eq!(drawn(&pixel("return p.x * 9.0;"), 0)[..4], [0, 0, 255, 255]);
    assert_eq!(drawn(&pixel("return sqrt(-1.0 - abs(p.x));"), 0), [0; 8]);
    assert_eq!(drawn(&pixel("return previous(p) + 0.001;"), 199), [51; 8]);
    assert_eq!(
        drawn(&format!("const time = 0.2;\nfn mix(n: i32) -> f32 {{ return time; }}\n{}", pixel("return mix(1);")), 9),
        [51; 8]
    );
    assert_eq!(
        drawn(&format!("override n = 3; // 0..9\noverride k = 0.2;\n{}", pixel("return f32(n) * k;")), 0),
        [153; 8]
    );
    let random = drawn(&pixel("return random(p);"), 0);
    assert!(random.iter().max().unwrap() - random.iter().min().unwrap() > 100);
    let noise = drawn(&pixel("return noise(p / 50.0);"), 0);
    assert!(noise.iter().max().unwrap() - noise.iter().min().unwrap() < 3);
}

#[test]
#[ignore = "needs a graphics driver"]
fn source_is_the_effect_tiled_and_the_pointer_is_placed_like_p() {
    let size = Size::clamped(50, 25);
    let (mut coded, mut bare) = (renderer("plasma", size), renderer("plasma", size));
    load(&mut coded, &pixel("return source(p + vec2f(4.0, -3.0));")).unwrap();
    assert_eq!(after(&mut coded, 0), after(&mut bare, 0));
    load(&mut coded, &pixel("return pointer.z * (pointer.x + pointer.y);")).unwrap();
    coded.point(coded.preset().layers()[0].id(), Point { x: 1.1, y: 0.4 }, true);
    assert_eq!(after(&mut coded, 0)[0], 51);
}

#[test]
#[ignore = "needs a graphics driver"]
fn feedback_goes_on_through_edits_redraws_and_resizes() {
    let mut renderer = renderer("blank", Size::clamped(8, 4));
    load(&mut renderer, &pixel("return previous(p) + 0.2;")).unwrap();
    assert_eq!([1, 0].map(|ticks| after(&mut renderer, ticks)[0]), [102, 102]);
    renderer.resize(Size::clamped(31, 9));
    load(&mut renderer, &pixel("return 0.2 + previous(p);")).unwrap();
    assert_eq!(after(&mut renderer, 2), [204; 31 * 9]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn bad_code_leaves_the_last_good_program_running() {
    let mut renderer = renderer("blank", Size::clamped(640, 360));
    load(&mut renderer, &pixel("return 0.2;")).unwrap();
    load(&mut renderer, "fn pix").unwrap_err();
    let endless = load(&mut renderer, &pixel("var v = p.x;\nloop { loop { v = sin(v); } }\nreturn v;")).unwrap_err();
    assert!(endless.to_string().starts_with("3:1: this loop"), "{endless}");
    load(&mut renderer, &pixel("var v = p.x;\nwhile time > 1.0 { v = sin(v); continue; }\nreturn v;")).unwrap();
    assert!(after(&mut renderer, 120).iter().all(|&index| index == 51));
    assert!(finish(&mut renderer).unwrap_err().message.contains("loop"));
}

#[test]
#[ignore = "needs a graphics driver"]
fn code_runs_again_once_the_slider_that_made_its_loop_endless_is_moved_back() {
    let mut renderer = renderer("blank", Size::clamped(8, 4));
    let code = format!(
        "override stride = 0.1; // 0..1\n{}",
        pixel("var v = 0.0;\nwhile v < 0.35 { v += stride; }\nreturn v;")
    );
    load(&mut renderer, &code).unwrap();
    for (stride, index) in [("0", 0), ("0.2", 102)] {
        edit(&mut renderer, |layer| layer.set("code.stride", stride).unwrap());
        finish(&mut renderer).unwrap();
        assert_eq!((after(&mut renderer, 1)[0], finish(&mut renderer).is_ok()), (index, index > 0));
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn slow_code_is_refused_and_a_slow_compile_holds_up_neither_the_old_picture_nor_the_next_edit() {
    let mut renderer = renderer("blank", Size::clamped(4096, 4096));
    let sines = |count: usize| "v = sin(v + p.y);\n".repeat(count);
    let slow = pixel(&format!("var v = p.x;\nfor (var i = 0; i < 49000; i++) {{\n{}}}\nreturn v;", sines(60)));
    assert!(load(&mut renderer, &slow).unwrap_err().message.contains("takes over 4 s"));

    renderer.resize(Size::clamped(8, 4));
    load(&mut renderer, &pixel("return time / 5.0;")).unwrap();
    edit(&mut renderer, |layer| {
        layer.set_code(Some(&pixel(&format!("var v = p.x;\n{}return v;", sines(300))))).unwrap()
    });
    assert!(after(&mut renderer, 60)[0] == 51 && renderer.is_loading());
    load(&mut renderer, &pixel("return 0.4;")).unwrap();
    assert_eq!(after(&mut renderer, 1)[0], 102);
}

#[test]
#[ignore = "needs a graphics driver"]
fn feedback_is_the_same_after_a_seek_from_a_checkpoint() {
    let code = pixel("return fract(previous(p + vec2f(0.3, 0.0)) * 0.9 + time * 0.07 + p.x * 0.1);");
    let mut renderer = renderer("blank", Size::clamped(4, 2));
    load(&mut renderer, &code).unwrap();
    renderer.keep_checkpoints(64 << 20, 20);
    after(&mut renderer, 50);
    for tick in [25, 20, 40, 7, 21] {
        renderer.seek(tick);
        let steps = std::iter::from_fn(|| renderer.is_behind().then(|| block_on(renderer.catch_up_exactly()))).count();
        assert!(steps <= 20 && after(&mut renderer, 0) == drawn(&code, tick), "{tick} in {steps} steps");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn what_people_reasonably_write_works() {
    for (head, body) in [
        ("override a = 0.1; // 0..1\noverride b = a * 2.0;", "return b;"),
        ("const k = smoothstep(0.0, 1.0, 0.5);", "return mix(0.0, 0.4, k);"),
        ("struct Hit { far: f32 }\nconst a = array<f32, 1>(0.2);", "return Hit().far + a[0];"),
        ("", "var v = vec3f(0.1);\u{a0}v.zx += vec2f(0.1, 0.5);\nreturn v.z;"),
    ] {
        assert_eq!(drawn(&format!("{head}\n{}", pixel(body)), 0), [51; 8], "{head} {body}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn dozens_of_loops_in_a_row_compile_and_keep_their_meaning() {
    let one =
        "for (var i = 0.0; i < 9.0 + p.x; i += 1.0) { if i == 0.0 { continue; } if i == 3.0 { break; } v += 0.005; }\n";
    assert_eq!(drawn(&pixel(&format!("var v = 0.0;\n{}return v;", one.repeat(40))), 0), [102; 8]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn colour_has_straight_alpha_and_reads_what_is_beneath() {
    let color = |body| format!("fn color(p: vec2f) -> vec4f {{ return {body}; }}");
    assert_eq!(colors(&color("vec4f(1.0, 0.0, phase, 0.2)"), 0), [[255, 0, 0, 51]; 8]);
    assert_eq!(colors(&color("vec4f(palette(1.0).a, 0.0, phase, 1.0)"), 240 + 48), [[255, 0, 51, 255]; 8]);
    let (size, plasma, mirror) = (Size::clamped(9, 1), (r#""effect": "plasma""#, ""), color("below(-p)"));
    let mut mirrored = colors_after(&mut stack(&[plasma, (r#""effect": "blank""#, &mirror)], size), 5);
    mirrored.reverse();
    assert_eq!(mirrored, colors_after(&mut stack(&[plasma], size), 5));
}

#[test]
#[ignore = "needs a graphics driver"]
fn feedback_over_other_layers_is_the_same_however_it_is_reached() {
    let trail = "fn color(p: vec2f) -> vec4f { return vec4f(mix(below(p), previous(p), 0.9).rgb, 1.0); }";
    let start = || stack(&[(r#""effect": "fire""#, ""), (r#""effect": "blank""#, trail)], Size::clamped(16, 9));
    let mut watched = start();
    let frames: Vec<_> = (0..50).map(|tick| colors_after(&mut watched, u64::from(tick > 0))).collect();
    assert!(colors_after(&mut start(), 49) == frames[49] && frames[49] != frames[40]);
    watched.keep_checkpoints(64 << 20, 10);
    for tick in [25, 10, 40, 12] {
        watched.seek(tick);
        while watched.is_behind() {
            block_on(watched.catch_up_exactly());
        }
        assert!(colors_after(&mut watched, 0) == frames[tick as usize], "{tick}");
    }
}
