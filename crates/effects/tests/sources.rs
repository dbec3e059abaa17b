//! Flames, bursts and light, and the text and shapes that feed them.

use std::sync::Arc;

use effects::{Animation, Effect, Face, Field, Lettering, Material, Seam, Size, ticks};

fn drawn(effect: &str, size: &str, text: &str, settings: &[(&str, f64)], seconds: f64) -> Field {
    let mut animation = Animation::new(Effect::named(effect).unwrap(), size.parse().unwrap(), 1);
    settings.iter().for_each(|&(name, value)| animation.set(name, value).unwrap());
    animation.set_text(text);
    animation.advance_to(ticks(seconds));
    animation.field().clone()
}

/// The left, top, right and bottom of what is above an index.
fn bounds(field: &Field, least: u8) -> [usize; 4] {
    let width = field.size().width();
    let places =
        field.indices().iter().enumerate().filter(|&(_, &index)| index > least).map(|(at, _)| (at % width, at / width));
    places.fold([usize::MAX, usize::MAX, 0, 0], |[l, t, r, b], (x, y)| [l.min(x), t.min(y), r.max(x), b.max(y)])
}

fn sum(indices: &[u8]) -> f64 {
    indices.iter().map(|&index| f64::from(index)).sum()
}

#[test]
fn a_burning_title_has_no_ribs_and_does_not_drip() {
    // The flames rise by 16 rows in each tick.
    let settings = [("speed", 4.0 / 3.0), ("sparks", 0.0), ("decay", 3.0)];
    let [_, top, _, bottom] = bounds(&drawn("fire", "1280x720", "TITLE", &settings, 0.0), 0);
    let fire = drawn("fire", "1280x720", "TITLE", &settings, 1.0);
    let rows: Vec<_> = fire.rows().map(sum).collect();
    let falls: Vec<_> = rows[top - 70..top - 4].windows(2).map(|pair| pair[1] - pair[0]).collect();
    let mean = falls.iter().sum::<f64>() / falls.len() as f64;
    assert!(falls.iter().all(|&fall| fall < 2.5 * mean), "{falls:?}");
    let detailed = drawn("fire", "1280x720", "TITLE", &[("detail", 1.0), ("sparks", 0.0)], 1.0);
    assert!(bounds(&detailed, 0)[3] <= bottom + 1);
}

#[test]
fn detail_adds_fine_flames_and_keeps_their_bulk() {
    let [plain, fine] =
        [0.0, 1.0].map(|detail| drawn("fire", "1280x720", "", &[("detail", detail), ("sparks", 0.0)], 3.0));
    let roughness =
        |field: &Field| field.indices().windows(2).map(|pair| f64::from(pair[0].abs_diff(pair[1]))).sum::<f64>();
    assert!(
        roughness(&fine) > 1.4 * roughness(&plain)
            && (0.9..1.1).contains(&(sum(fine.indices()) / sum(plain.indices())))
    );
}

#[test]
fn detailed_fire_from_any_source_and_bursts_truly_loop() {
    for (effect, settings) in [
        ("fire", &[("detail", 1.0), ("scale", 0.5)][..]),
        ("fire", &[("detail", 0.7), ("shape", 3.0)]),
        ("burst", &[("every", 0.45)]),
    ] {
        let effect = Effect::named(effect).unwrap();
        let mut animation = Animation::new(effect, Size::clamped(160, 200), 1);
        settings.iter().for_each(|&(name, value)| animation.set(name, value).unwrap());
        let mean = |param: &effects::Param| {
            settings.iter().find(|(name, _)| *name == param.name).map_or(param.default, |set| set.1) as f32
        };
        let Seam::RepeatsAfter(seconds) = animation.close_loop(60, effect.params().map(mean).collect()) else {
            panic!("no loop")
        };
        let [first, next] =
            [7, 67].map(|tick| (animation.advance_to(ticks(seconds) + tick), animation.field().clone()).1);
        assert!(first == next && sum(first.indices()) > 0.0, "{settings:?}");
    }
}

#[test]
fn every_shape_is_whole_within_the_picture_however_that_is_turned() {
    for (shape, size) in (1..5).flat_map(|shape| [(shape, "320x180"), (shape, "180x320")]) {
        let field = drawn("fire", size, "", &[("shape", f64::from(shape)), ("speed", 0.1)], 1.0 / 60.0);
        let ([left, top, right, bottom], size) = (bounds(&field, 100), field.size());
        assert!(
            left > 0 && top > 0 && right < size.width() - 1 && bottom < size.height() - 1 && left < right,
            "{shape} {size}"
        );
        let middle = field.indices()[(top + bottom) / 2 * size.width() + size.width() / 2];
        assert_eq!(middle == 0, shape >= 3, "{shape} {size}");
    }
}

#[test]
fn lines_are_aligned_and_spaced_and_an_outline_is_even() {
    let title = |settings: &[(&str, f64)]| {
        drawn("title", "400x300", "HHHHHH\nH", &[&[("shading", 0.0)], settings].concat(), 0.0)
    };
    let last_row = |field: &Field| {
        field.rows().nth(bounds(field, 128)[3] - 2).unwrap().iter().position(|&index| index > 128).unwrap()
    };
    let [centre, left, right] = [0.0, 1.0, 2.0].map(|align| title(&[("align", align)]));
    assert!(last_row(&left) == bounds(&left, 128)[0] && last_row(&centre) > 160 && last_row(&right) > 280);
    let height = |field: &Field| bounds(field, 128)[3] - bounds(field, 128)[1];
    assert!(height(&title(&[("line_spacing", 1.5)])) > height(&centre) + 30);
    let outlined = title(&[("outline", 1.0)]);
    let reaches = [0, 1, 2, 3].map(|side| bounds(&outlined, 48)[side].abs_diff(bounds(&outlined, 176)[side]));
    assert!(reaches.iter().all(|reach| (6..=8).contains(reach)), "{reaches:?}");
}

#[test]
fn stored_letters_draw_as_the_font_does_and_those_of_another_text_are_ignored() {
    let with_font = |spelled: &str| {
        let font = Some(Arc::new(Lettering::shape(spelled, "Any", Face::bundled(), |_| None)));
        let mut title = Animation::new(Effect::TITLE, Size::clamped(200, 100), 1);
        title.set_material(Material { text: "HELLO".into(), font, artwork: None });
        title.field().clone()
    };
    let expected = drawn("title", "200x100", "HELLO", &[], 0.0);
    assert!(with_font("OTHER") == expected && bounds(&with_font("HELLO"), 0) == bounds(&expected, 0));
}

#[test]
fn smoke_is_brighter_on_the_side_of_the_light() {
    let lead = |angle: f64| {
        let field = drawn("smoke", "320x180", "", &[("light", 1.0), ("light_angle", angle), ("shape", 1.0)], 0.5);
        field.rows().map(|row| sum(&row[..160]) - sum(&row[160..])).sum::<f64>() / sum(field.indices())
    };
    assert!(lead(-90.0) > lead(90.0) + 0.15);
}

#[test]
fn a_burst_grows_cools_and_is_gone_and_fires_once_or_again() {
    let at = |every: f64, seconds| {
        drawn("burst", "100x100", "", &[("life", 1.0), ("every", every), ("delay", 0.5), ("sparks", 0.0)], seconds)
    };
    let heats = [0.5, 0.55, 0.9, 1.3, 1.5, 2.9].map(|seconds| sum(at(0.0, seconds).indices()));
    assert!(
        heats[0] == 0.0 && heats[..3].is_sorted() && heats[3] < heats[2] / 3.0 && heats[4..] == [0.0; 2],
        "{heats:?}"
    );
    assert!(sum(at(2.0, 2.9).indices()) > heats[2] / 2.0 && at(2.0, 2.9) != at(2.0, 0.9));
}
