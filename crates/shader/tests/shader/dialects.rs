use effects::{Point, Size};
use scene::code::shadertoy;
use shader::check;

use crate::{colors, colors_after, edit, finish, load, renderer, stack};

fn toy(head: &str, body: &str) -> String {
    format!("{head}\nvoid mainImage(out vec4 o, vec2 u) {{\n{body}\n}}\n")
}

fn reds(pixels: Vec<[u8; 4]>) -> Vec<u8> {
    pixels.into_iter().map(|[red, ..]| red).collect()
}

#[test]
fn errors_are_in_the_users_own_lines_whatever_the_dialect() {
    for (code, place, words) in [
        (toy("#define A \\\n 1.", "o = vec4(iTiem);"), "4:10", "did you mean `iTime`"),
        (toy("", "") + "#pragma pass B\n" + &toy("", "o = nope;"), "8:5", "`nope`"),
        (toy("", "") + "#pragma pass E\n", "5:1", "A, B, C and D"),
        (toy("#pragma channel 0 /etc/passwd", ""), "1:1", "reads one of"),
        ("/*{\"INPUTS\": []}*/\nvoid main() { gl_FragColor = IMG_THIS_PIXEL(nope); }".into(), "2:", "`nope`"),
        ("layout(r32ui) uniform uimage2D computeTex[3];\nvoid main() { imageAtomicAdd(computeTex[0], ivec2(0), 1); }".into(), "2:", "computeTex"),
    ] {
        let message = check(&code).expect_err(&code).to_string();
        assert!(message.starts_with(place) && message.contains(words), "{code}: {message}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn glsl_means_what_it_does_in_webgl() {
    // Each must come to 102. `z` is a zero that nothing can foresee.
    for (head, body) in [
        ("", "if (z > 0 && ++n > 0 || z == 0 || ++n > 0) n += 102;"),
        ("", "z == 0 ? n += 102 : n--;"),
        ("#define ADD(a, b) n += a ## b", "ADD(, 50); ADD(5, 2);"),
        ("", "for (int i; i < 6; i++) { int fresh; n += fresh += 17; }"),
        ("", "int i = z; do { if (++i == 2) continue; n += 102; } while (i < 2);"),
        ("", "switch (z + 1) { case 0: n = 9; case 1: n += 100; default: n += 2; break; case 5: n = 0; }"),
        ("", "n = int(mod(float(z) - 26., 128.));"),
        ("", "n = int((uint(z) - 1u) * 0x99000001u >> 24);"),
        ("", "vec3 v = vec3(1, 2, 100); v.zx += v.yz; n = int(v.z);"),
        ("", "vec2 v = vec2(z + 2, 10) * mat2(1, 10, 0, 0); n = int(v.x);"),
        ("", "n = int(inverse(mat2(.5, z, 0, 1))[0].x * 51.);"),
        ("int start = int(iResolution.x) + 98;", "n = start;"),
        ("void set(out int a, inout int b) { a += 100; b += a; }", "int a = 7; n = 2; set(a, n);"),
        (
            "struct S { int a[2]; }; int f(S s) { s.a[0] = 0; return s.a[1]; }",
            "S s = S(int[](2, 100)); n = f(s) + s.a[0];",
        ),
        ("int f(float x) { return 2; } int f(int x) { return 100; } int none() {}", "n = f(1.) + f(1) + none();"),
        ("#define ADD(a) n += a\n#if HW_PERFORMANCE && !defined(X)\n#define K 102\n#endif", "ADD(K);"),
    ] {
        let code = toy(head, &format!("int n = 0, z = iFrame; {body} o = vec4(float(n) / 255.);"));
        assert_eq!(colors(&code, 0), [[102, 102, 102, 255]; 8], "{head} {body}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn every_dialect_counts_from_the_bottom_left_and_has_the_time() {
    let ramp = |at: &str, time: &str| format!("vec4((floor({at}.x) + 4. * floor({at}.y) + {time}) / 255., 0, 0, 1)");
    let whole = |head: &str, out: &str, at, time| format!("{head}\nvoid main() {{ {out} = {}; }}", ramp(at, time));
    for code in [
        toy("", &format!("o = {};", ramp("u", "iTime"))),
        whole("/*{\"INPUTS\": []}*/", "gl_FragColor", "(isf_FragNormCoord * RENDERSIZE)", "TIME"),
        whole(
            "#version 410 core\nuniform float fGlobalTime; out vec4 out_color;",
            "out_color",
            "gl_FragCoord",
            "fGlobalTime",
        ),
        whole("precision mediump float; uniform float u_time;", "gl_FragColor", "gl_FragCoord", "u_time"),
    ] {
        assert_eq!(reds(colors(&code, 120)), [6, 7, 8, 9, 2, 3, 4, 5], "{code}");
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn shadertoys_buffers_run_in_order_and_keep_floats() {
    let pass = |kind: &str, id: &str, reads: [&str; 2], value: &str| {
        let inputs =
            [0, 1].map(|channel| format!(r#"{{"channel": {channel}, "type": "buffer", "id": "{}"}}"#, reads[channel]));
        let code = toy("", &format!("o = vec4({value});"));
        format!(
            r#"{{"type": "{kind}", "code": {code:?}, "inputs": [{}], "outputs": [{{"id": "{id}"}}]}}"#,
            inputs.join(",")
        )
    };
    let passes = [
        pass("image", "i", ["b", "a"], "AT(iChannel0) / -255., AT(iChannel1) / 255., 0, 0"),
        pass("buffer", "a", ["a", "b"], "AT(iChannel0) + 10."),
        pass("buffer", "b", ["a", "b"], "AT(iChannel1) - AT(iChannel0)"),
        r##"{"type": "common", "code": "#define AT(c) texelFetch(c, ivec2(u), 0).x"}"##.into(),
    ];
    let json =
        format!(r#"{{"info": {{"name": "Sums", "username": "someone"}}, "renderpass": [{}]}}"#, passes.join(","));
    let preset = shadertoy::read(&json).unwrap();
    assert_eq!((&*preset.name, &*preset.author), ("Sums", "someone"));
    assert_eq!(colors(preset.layers()[0].code_text().unwrap(), 3), [[100, 40, 0, 255]; 8]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn an_isf_filter_has_its_inputs_as_sliders_and_replaces_what_is_beneath() {
    let code = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0, 0, 1]}],
        "PASSES": [{"TARGET": "half", "WIDTH": "$WIDTH / 2"}, {}]}*/
        void main() { gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE.x / 10.) : IMG_THIS_PIXEL(half) * IMG_THIS_PIXEL(inputImage).bgra + tint * vec4(1, 1, 1, .8); }"#;
    let red = (r#""effect": "blank", "palette": {"colors": ["red"]}"#, "");
    let filter = (r#""effect": "blank", "params": {"code.tint.r": 0.4}"#, code);
    assert_eq!(colors_after(&mut stack(&[red, filter], Size::clamped(4, 2)), 0), [[102, 0, 51, 255]; 8]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_constant_with_a_range_is_a_slider_and_a_drag_is_the_mouse() {
    let mut renderer = renderer("blank", Size::clamped(4, 2));
    load(
        &mut renderer,
        &toy("const float gain = 0.6; // 0..1\nconst float twice = gain * 2.;", "o = vec4(twice, iMouse.xy / 5., 0);"),
    )
    .unwrap();
    edit(&mut renderer, |layer| layer.set("code.gain", "0.1").unwrap());
    renderer.point(renderer.preset().layers()[0].id(), Point { x: 1.5, y: 0.0 }, true);
    assert_eq!(colors_after(&mut renderer, 0)[0], [51, 153, 102, 255]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn an_endless_loop_in_a_buffer_is_found_and_placed() {
    let mut renderer = renderer("blank", Size::clamped(320, 200));
    let buffer = toy("", "while (iFrame > 5) o = sin(o + u.x);");
    load(
        &mut renderer,
        &format!("{}#pragma pass A\n{buffer}", toy("#pragma channel 0 A", "o = texture(iChannel0, u);")),
    )
    .unwrap();
    pollster::block_on(renderer.advance_to(9));
    pollster::block_on(renderer.draw(0.0));
    assert!(finish(&mut renderer).unwrap_err().to_string().starts_with("8:1: this loop"));
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_loop_that_steps_a_vector_ends_for_each_pixel_by_itself() {
    let code = toy("", "float left = u.x * 9.; for (o = vec4(0); left > 1.; o += .2) left *= u.x / 16.;");
    assert_eq!(reds(colors(&code, 0))[..4], [51, 102, 102, 153]);
}
