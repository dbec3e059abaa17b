//! That what comes out is valid WGSL, and that any text ends in a result or an error. What it draws is tested where
//! there is a graphics driver.

use glsl::{Error, Part, translate};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const SAMPLE: &str = r"#version 330
#define TWICE( x ) ( ( x ) * 2 )
#define JOIN( a , b ) a ## b
#if defined( TWICE ) && 3 > 2
uniform sampler2D paper ; uniform float time ; out vec4 color ;
#endif
struct Hit { vec3 at ; float far [ 2 ] ; } ;
const float steps [ ] = float [ ] ( .2 , 5e-1 , 1. ) ; const int N = TWICE( 2 ) ;
float drift = sin ( time ) ; mat2 turn ( float a ) ;
void nudge ( inout vec2 p , out uint bits ) { p *= turn ( drift ) ; bits = uint ( p . x ) << 3u ^ 0xffu ; }
mat2 turn ( float a ) { return mat2 ( cos ( a + vec4 ( 0 , 33 , 11 , 0 ) ) ) ; }
vec4 look ( sampler2D s , vec2 p ) { if ( p . x < 0. ) discard ; return textureLod ( s , p , 0. ) ; }
void main ( ) {
    Hit JOIN( h , 1 ) ; uint bits ; float all [ N ] ; ivec2 cell = ivec2 ( drift ) % 7 ;
    for ( int i ; i ++ < steps . length ( ) ; ) { nudge ( h1 . at . zx , bits ) ; all [ i ] += bits > 3u ? drift -- : 1. ; }
    do { if ( cell . x > 2 || ++ cell . y == 1 ) continue ; } while ( false ) ;
    switch ( cell . y ) { case 0 : drift = 1. ; case N : break ; default : return ; }
    color = look ( paper , inverse ( turn ( all [ 1 ] ) ) [ 0 ] ) * mod ( h1 . far [ 1 ] , 2. ) ;
    color . rgb = mix ( color . bgr , vec3 ( h1 == h1 ) , lessThan ( h1 . at , vec3 ( .5 ) ) ) ;
}
";

fn translated(text: &str) -> Result<String, Error> {
    let provide = |name: &str, _| (name == "time").then(|| "vec4f(1.5)".into());
    translate(&[Part { text, start: 0 }], &["main"], &provide).map(|shader| shader.wgsl)
}

fn validate(wgsl: &str) -> Result<(), String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    info.map(drop).map_err(|error| error.emit_to_string(wgsl))
}

/// Reading recurses, and the program gives it this much stack.
fn with_usual_stack(test: fn()) {
    std::thread::Builder::new().stack_size(8 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_shader_that_uses_most_of_the_language_becomes_valid_wgsl() {
    validate(&translated(SAMPLE).unwrap()).unwrap();
    assert_eq!(translated(&SAMPLE.replace('\n', "\r\n")).map(|wgsl| validate(&wgsl)), Ok(Ok(())));
}

#[test]
fn errors_name_the_cause_and_point_at_it() {
    for (body, culprit, words) in [
        ("float length2 = 1.; x = lenght2;", "lenght2", "did you mean `length2`"),
        ("x = 1.\nx = 2.;", "1.", "`;` is missing"),
        ("x = vec2(1);", "=", "vec2"),
        ("const float k = 1.; k = 2.;", "=", "cannot"),
        ("break;", "break", "not inside a loop"),
        ("main();", "main", "calls itself"),
        ("\n#include \"/etc/passwd\"\n", "include", "cannot read other files"),
    ] {
        let text = format!("void main() {{ float x; {body} }}");
        let error = translated(&text).expect_err(body);
        assert!(&text[error.span.clone()] == culprit && error.message.contains(words), "{body}: {error:?}");
    }
}

#[test]
fn macros_and_nesting_that_would_never_end_are_refused() {
    with_usual_stack(|| {
        let doubling: String = (1..60).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
        let structs: String = (1..60).map(|n| format!("struct S{n} {{ S{0} a, b; }};\n", n - 1)).collect();
        let nested = |open: &str, close: &str| format!("{}1.{}", open.repeat(20_000), close.repeat(20_000));
        for (head, body) in [
            (format!("#define M0 ;\n{doubling}"), "M59".into()),
            (format!("#define M0\n{doubling}"), "M59".into()),
            ("#define F(x) x x\n".into(), format!("{};{}", "F(".repeat(50), ")".repeat(50))),
            ("#define F(x) x\n".into(), nested("F(", ")")),
            (format!("#if {}\n#endif\n", nested("(", ")")), String::new()),
            (format!("struct S0 {{ float a; }};\n{structs}"), "S59 s;".into()),
            (String::new(), nested("(", ")")),
            (String::new(), nested("{", "}")),
            (String::new(), nested("- ", "")),
            (String::new(), nested("if (true) ", "")),
            (String::new(), "float a[2000000000];".into()),
        ] {
            assert!(translated(&format!("{head}void main() {{ {body}; }}")).is_err(), "{head:.40} {body:.40}");
        }
    });
}

#[test]
fn damaged_code_gives_valid_wgsl_or_an_error_within_itself() {
    with_usual_stack(|| {
        let (words, mut accepted): (Vec<_>, _) = (SAMPLE.split(' ').collect(), 0);
        for seed in 0..4000 {
            let (mut rng, mut damaged) = (Xoshiro256PlusPlus::seed_from_u64(seed), words.clone());
            for _ in 0..rng.random_range(1..3) {
                damaged[rng.random_range(0..words.len())] =
                    if rng.random_bool(0.2) { "" } else { words.choose(&mut rng).unwrap() };
            }
            let text = damaged.join(" ");
            match translated(&text) {
                Ok(wgsl) => accepted += validate(&wgsl).map(|()| 1).unwrap_or_else(|error| panic!("{text}\n{error}")),
                Err(error) => assert!(text.get(error.span.clone()).is_some(), "{seed}: {error:?}"),
            }
        }
        assert!(accepted > 100, "{accepted}");
    });
}
