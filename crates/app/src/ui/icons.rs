//! Icons drawn as lines, so that they are sharp at any scale and need no font.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

const DIAMOND: [(f32, f32); 4] = [(0.0, -4.2), (4.2, 0.0), (0.0, 4.2), (-4.2, 0.0)];

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    Reset,
    Undo,
    Redo,
    Wave,
    Down,
    Close,
    Plus,
    More,
    Expand,
    Move,
    Eye,
    ShutEye,
    Eyedropper,
    Note,
    Speaker,
    Muted,
    Key,
    FilledKey,
    Record,
    Repeat,
    Magnet,
    Minus,
    Swatches,
}

impl Icon {
    /// About 12 points across.
    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let place = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<_>>();
        let stroke =
            |width: f32, points: &[(f32, f32)]| _ = painter.add(Shape::line(place(points), Stroke::new(width, color)));
        let fill = |points: &[(f32, f32)]| _ = painter.add(Shape::convex_polygon(place(points), color, Stroke::NONE));
        let curve =
            |at: &dyn Fn(f32) -> Vec2| (0..=16).map(|i| at(i as f32 / 16.0).into()).collect::<Vec<(f32, f32)>>();
        match self {
            Self::Play => fill(&[(-3.5, -5.5), (5.5, 0.0), (-3.5, 5.5)]),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| stroke(3.0, &[(x, -5.0), (x, 5.0)])),
            Self::Step => {
                fill(&[(-5.0, -5.0), (2.5, 0.0), (-5.0, 5.0)]);
                stroke(2.0, &[(4.5, -5.0), (4.5, 5.0)]);
            }
            Self::Reset => {
                stroke(1.4, &curve(&|t| Vec2::angled(-2.5 + t * 5.0) * 4.6));
                fill(&[(-5.6, -5.4), (-1.2, -1.4), (-5.6, -0.9)]);
            }
            Self::Undo | Self::Redo => {
                let side = if matches!(self, Self::Undo) { 1.0 } else { -1.0 };
                let bend = curve(&|t| vec2(side * (2.0 + 3.6 * (PI * t).sin()), 1.6 - 3.6 * (PI * t).cos()));
                stroke(1.5, &[&[(-5.0 * side, -2.0)], &bend[..], &[(-2.0 * side, 5.2)]].concat());
                stroke(1.5, &[(-2.0 * side, -5.2), (-5.4 * side, -2.0), (-2.0 * side, 1.2)]);
            }
            Self::Wave => stroke(1.4, &curve(&|t| vec2(12.0 * t - 6.0, -3.5 * (TAU * t).sin()))),
            Self::Down => stroke(1.3, &[(-3.2, -1.4), (0.0, 1.8), (3.2, -1.4)]),
            Self::Close => [-4.0, 4.0].into_iter().for_each(|y| stroke(1.4, &[(-4.0, y), (4.0, -y)])),
            Self::Plus => [(5.0, 0.0), (0.0, 5.0)].into_iter().for_each(|(x, y)| stroke(1.5, &[(-x, -y), (x, y)])),
            Self::More => {
                [-5.0, 0.0, 5.0].into_iter().for_each(|x| _ = painter.circle_filled(centre + vec2(x, 0.0), 1.4, color))
            }
            Self::Eye | Self::ShutEye => {
                let lid = |side: f32| stroke(1.2, &curve(&|t| vec2(12.0 * t - 6.0, side * 3.6 * (PI * t).sin())));
                lid(1.0);
                if matches!(self, Self::Eye) {
                    lid(-1.0);
                    painter.circle_filled(centre, 1.8, color);
                }
            }
            Self::Eyedropper => {
                stroke(1.2, &[(0.0, -2.2), (-5.0, 2.8), (-5.6, 5.6), (-2.8, 5.0), (2.2, 0.0)]);
                stroke(1.5, &[(-1.6, -4.0), (4.0, 1.6)]);
                stroke(3.4, &[(1.2, -1.2), (5.0, -5.0)]);
            }
            Self::Note => {
                stroke(1.3, &[(-2.0, 4.0), (-2.0, -4.2), (5.0, -5.8), (5.0, 2.5)]);
                [(-3.6, 4.0), (3.4, 2.5)]
                    .into_iter()
                    .for_each(|(x, y)| _ = painter.circle_filled(centre + vec2(x, y), 2.2, color));
            }
            Self::Speaker | Self::Muted => {
                fill(&[(-7.0, -2.2), (-3.0, -2.2), (-3.0, 2.2), (-7.0, 2.2)]);
                fill(&[(-4.0, -2.2), (0.0, -5.5), (0.0, 5.5), (-4.0, 2.2)]);
                if matches!(self, Self::Muted) {
                    [-2.4, 2.4].into_iter().for_each(|y| stroke(1.3, &[(2.4, y), (7.2, -y)]));
                } else {
                    [3.6, 6.6]
                        .into_iter()
                        .for_each(|radius| stroke(1.2, &curve(&|t| Vec2::angled(1.6 * t - 0.8) * radius)));
                }
            }
            Self::Key => _ = painter.add(Shape::closed_line(place(&DIAMOND), Stroke::new(1.2, color))),
            Self::FilledKey => _ = painter.add(Shape::convex_polygon(place(&DIAMOND), color, Stroke::new(1.2, color))),
            Self::Record => _ = painter.circle_filled(centre, 4.8, color),
            Self::Repeat => {
                for side in [1.0, -1.0] {
                    let turned =
                        |points: &[(f32, f32)]| points.iter().map(|(x, y)| (side * x, side * y)).collect::<Vec<_>>();
                    stroke(1.3, &turned(&[(-6.0, 0.5), (-6.0, -1.8), (-4.3, -3.5), (3.0, -3.5)]));
                    fill(&turned(&[(2.5, -6.3), (6.5, -3.5), (2.5, -0.7)]));
                }
            }
            Self::Magnet => {
                let bend = curve(&|t| vec2(-4.0 * (PI * t).cos(), 0.8 + 4.0 * (PI * t).sin()));
                stroke(2.4, &[&[(-4.0, -2.0)], &bend[..], &[(4.0, -2.0)]].concat());
                [-4.0, 4.0].into_iter().for_each(|x| stroke(2.4, &[(x, -5.8), (x, -3.2)]));
            }
            Self::Minus => stroke(1.5, &[(-5.0, 0.0), (5.0, 0.0)]),
            Self::Swatches => [(-4.0, 1.4), (0.0, 2.2), (4.5, 3.2)]
                .into_iter()
                .for_each(|(x, width)| stroke(width, &[(x, -5.0), (x, 5.0)])),
            Self::Move => {
                for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
                    stroke(1.2, &[(0.0, 0.0), (5.0 * x, 5.0 * y)]);
                    fill(&[
                        (7.5 * x, 7.5 * y),
                        (4.0 * x - 2.6 * y, 4.0 * y + 2.6 * x),
                        (4.0 * x + 2.6 * y, 4.0 * y - 2.6 * x),
                    ]);
                }
            }
            Self::Expand => {
                for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                    stroke(1.4, &[(2.0 * x, 5.0 * y), (5.5 * x, 5.0 * y), (5.5 * x, 1.8 * y)]);
                }
            }
        }
    }
}
