//! A picture, a text or a shape as coverage on the canvas: what burns, smokes or stands as a title.

mod letters;
mod rim;
mod shapes;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;

use self::letters::Letters;
use self::shapes::Shape;
use crate::bitmap::Bitmap;
use crate::effect::{Input, SourceParams};
use crate::kernel::{FULL, Plane, ScratchRow, round_wrapping};
use crate::{Artwork, Cpu, Field, Need, Size, params};

params!(Placement {
    "Source" {
        shape: ["usual", "point", "line", "ring", "frame"] = 0, "Shape", "", "The source, while there is no text or picture";
        text_size: 0.1..1.0 = 0.88, "Size", "", "How much of the picture the source may fill";
        text_x: 0.0..1.0 = 0.5, "Across", "widths", "The middle of the source, from the left";
        text_y: 0.0..1.0 = 0.66, "Down", "heights", "The middle of the source, from the top";
    }
});

params!(Style {
    "Source" {
        align: ["center", "left", "right"] = 0, "Align", "", "Where the shorter lines go";
        line_spacing: 0.6..2.0 = 1.0, "Spacing", "times", "From one line to the next";
        outline: 0.0..1.0 = 0.0, "Outline", "", "How thick the line round the letters or the logo is";
    }
});

pub const STYLE_PARAMS: [SourceParams; 2] =
    [(Need::Text, Style::PARAMS.split_at(2).0), (Need::TextOrArtwork, Style::PARAMS.split_at(2).1)];
/// Those of fire and smoke.
pub const SOURCE_PARAMS: &[SourceParams] = &[
    (Need::NoTextOrArtwork, Placement::PARAMS.split_at(1).0),
    (Need::AnySource, Placement::PARAMS.split_at(1).1),
    STYLE_PARAMS[0],
    STYLE_PARAMS[1],
];
pub const PLACE: [&str; 2] = ["text_x", "text_y"];

/// The share of the height that a source of full size may take. The rest is for its flames.
const TALLEST_SOURCE: f32 = 0.66;
/// More letters than this take too long to draw on every tick, so a changing size shrinks a copy instead.
const MOST_REDRAWN: usize = 1000;
/// In pixels to an em.
const SMALLEST_READABLE: f32 = 4.0;
/// At full `outline`, in ems. A picture counts as two ems on its shorter side.
const THICKEST_OUTLINE: f32 = 0.12;

/// All that the bitmap depends on, besides the text and the picture.
#[derive(Clone, Copy, PartialEq)]
struct Cut {
    canvas: Size,
    shape: Shape,
    share: f32,
    tallest: f32,
    style: Style,
}

#[derive(Clone, Default)]
pub struct Stencil {
    letters: Letters,
    artwork: Option<Arc<Artwork>>,
    bitmap: Bitmap,
    /// The same, grown by the outline.
    rim: Bitmap,
    /// The same, blurred, once that is wanted.
    soft: Bitmap,
    /// A long text at full size, once its size has changed.
    full_size: Option<Bitmap>,
    cut: Option<Cut>,
    /// In pixels.
    em: f32,
    /// The bitmap's top left corner on the canvas.
    corner: [isize; 2],
    revision: u64,
}

impl Stencil {
    pub fn is_empty(&self) -> bool {
        self.bitmap.coverage.is_empty()
    }

    /// Whether it is a text or a picture, which is to be seen, and not a mere shape.
    pub fn is_figure(&self) -> bool {
        self.artwork.is_some() || self.letters.layout.line_count() > 0
    }

    /// Goes up whenever it changes or moves.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// For an effect whose last parameters are [`SOURCE_PARAMS`].
    pub(crate) fn follow_source(&mut self, input: &Input, canvas: Size) {
        let values = &input.values[input.values.len() - Placement::PARAMS.len() - Style::PARAMS.len()..];
        self.follow(input, canvas, Placement::read(values), TALLEST_SOURCE);
    }

    /// For an effect whose last parameters are [`STYLE_PARAMS`]. At full size it takes `tallest` of the height.
    pub(crate) fn follow(&mut self, input: &Input, canvas: Size, placement: Placement, tallest: f32) {
        let (style, artwork) =
            (Style::read(&input.values[input.values.len() - Style::PARAMS.len()..]), &input.material.artwork);
        if self.letters.follow(input.material)
            | (artwork.as_ref().map(Arc::as_ptr) != self.artwork.as_ref().map(Arc::as_ptr))
        {
            (self.artwork, self.cut) = (artwork.clone(), None);
        }
        let cut = Cut { canvas, shape: Shape::numbered(placement.shape), share: placement.text_size, tallest, style };
        let before = self.cut.replace(cut);
        if before != Some(cut) {
            self.remake(cut, before.is_some_and(|before| Cut { share: cut.share, ..before } == cut), input.cpu);
        }
        let corner = |share: f32, side: usize, length: usize| {
            let corner = (share * side as f32 - length as f32 / 2.0).round() as isize;
            // A frame is nearly as large as the picture, and is no frame with a side missing.
            let is_kept_in = cut.shape == Shape::Frame && !self.is_figure();
            if is_kept_in { corner.min(side as isize - length as isize).max(0) } else { corner }
        };
        let corner = [
            corner(placement.text_x, canvas.width(), self.bitmap.width),
            corner(placement.text_y, canvas.height(), self.bitmap.height()),
        ];
        self.revision += u64::from(std::mem::replace(&mut self.corner, corner) != corner || before != Some(cut));
    }

    fn remake(&mut self, cut: Cut, is_only_resized: bool, cpu: Cpu) {
        let full_size = self.full_size.take().filter(|_| is_only_resized);
        if let Some(artwork) = self.artwork.clone() {
            let ink = artwork.ink();
            let per_em = ink.width.min(ink.height()) as f32 / 2.0;
            self.make_room(cut, [ink.width, ink.height()].map(|side| side as f32 / per_em));
            self.bitmap.draw_scaled(ink, self.em / per_em, cpu);
        } else if !self.is_figure() {
            self.em = 0.0;
            cut.shape.draw(cut.canvas, cut.share, &mut self.bitmap);
        } else if is_only_resized && self.letters.layout.glyph_count() > MOST_REDRAWN {
            let full_size = full_size.unwrap_or_else(|| {
                self.draw_letters(Cut { share: 1.0, ..cut });
                std::mem::take(&mut self.bitmap)
            });
            self.make_room(cut, self.letters.extent(&cut.style));
            self.bitmap.draw_scaled(self.full_size.insert(full_size), cut.share, cpu);
        } else {
            self.draw_letters(cut);
        }
        self.soft.clear(0, 0);
        self.rim.clear(0, 0);
        if cut.style.outline > 0.0 && self.is_figure() {
            rim::grow(&self.bitmap, cut.style.outline * THICKEST_OUTLINE * self.em, &mut self.rim);
        }
    }

    /// Gives the bitmap the size for a figure of so many ems.
    fn make_room(&mut self, Cut { canvas, share, tallest, style, .. }: Cut, extent: [f32; 2]) {
        let [width, height] = extent.map(|ems| ems + 2.0 * style.outline * THICKEST_OUTLINE);
        self.em = share * (canvas.width() as f32 / width).min(tallest * canvas.height() as f32 / height.max(1.0));
        // Even sides keep the middle still as the size changes.
        let side = |ems: f32| ((ems * self.em / 2.0).ceil() as usize + 1) * 2;
        self.bitmap.clear(side(width + 0.3), side(height));
    }

    fn draw_letters(&mut self, cut: Cut) {
        self.make_room(cut, self.letters.extent(&cut.style));
        self.letters.draw(&cut.style, self.em, &mut self.bitmap);
    }

    /// Whether all of the text shows, large enough to read.
    pub fn is_all_in_view(&self) -> bool {
        let ink = |row: &[u8]| row.iter().filter(|&&coverage| coverage > 0).count();
        self.rows().map(|(.., row)| ink(row)).sum::<usize>() == ink(&self.bitmap.coverage)
            && self.artwork.is_none()
            && self.letters.layout.is_all_visible()
            && self.em >= SMALLEST_READABLE
    }

    /// The parts of its rows that lie on the canvas, each with its row and columns there.
    pub fn rows(&self) -> impl Iterator<Item = (usize, Range<usize>, &[u8])> {
        self.rows_of(&self.bitmap)
    }

    #[inline(always)]
    fn rows_of<'a>(&self, bitmap: &'a Bitmap) -> impl Iterator<Item = (usize, Range<usize>, &'a [u8])> + use<'a> {
        let (canvas, [left, top]) = (self.cut.map_or_else(Size::default, |cut| cut.canvas), self.corner);
        let clip = |start: isize, length: usize, end: usize| {
            start.clamp(0, end as isize) as usize..(start + length as isize).clamp(0, end as isize) as usize
        };
        let (columns, hidden) = (clip(left, bitmap.width, canvas.width()), ((-left).max(0) as usize).min(bitmap.width));
        let row = move |y| (y, columns.clone(), &bitmap.row((y as isize - top) as usize)[hidden..][..columns.len()]);
        clip(top, bitmap.height(), canvas.height()).map(row)
    }

    /// How far down its line of text, or its picture, row `y` of the canvas is: from 0 to 1.
    pub fn depth(&self, y: usize) -> f32 {
        let (down, height) = ((y as isize - self.corner[1]) as f32 + 0.5, self.bitmap.height() as f32);
        let style = self.cut.map(|cut| cut.style).filter(|_| self.artwork.is_none());
        style.map_or(down / height, |style| self.letters.depth(&style, (down - height / 2.0) / self.em)).clamp(0.0, 1.0)
    }

    /// Raises the plane beneath it to `strength` (0..1), which is given the place across in heights.
    pub fn emit(&mut self, plane: &mut Plane, cpu: Cpu, strength: impl Fn(f32) -> f32) {
        let Some(Cut { canvas, .. }) = self.cut.filter(|_| !self.is_empty()) else { return };
        // Sharp edges, stamped anew on each tick, would leave saw teeth.
        if self.soft.coverage.is_empty() {
            self.soft.blur(&self.bitmap, (canvas.height() as f32 * 0.011).min(self.em * 0.05) as usize);
        }
        let (mut gains, pixel) = (ScratchRow::default(), 1.0 / canvas.height() as f32);
        dispatch!(cpu.0, _simd => {
            for (x, gain) in (0_i32..).zip(&mut gains[..canvas.width()]) {
                *gain = round_wrapping(strength(x as f32 * pixel).clamp(0.0, 1.0) * f32::from(FULL / 255)) as i16;
            }
            for (y, columns, coverage) in self.rows_of(&self.soft) {
                let cells = plane.cells_mut(y)[columns.clone()].iter_mut().zip(&gains[columns]);
                for ((cell, &gain), &coverage) in cells.zip(coverage) {
                    *cell = (*cell).max(i16::from(coverage).wrapping_mul(gain));
                }
            }
        });
    }

    /// Lays a figure over the picture: its outline at the index `rim`, and each row at the index that `ink` gives.
    /// `sheer` is the share of the picture that shows through.
    pub fn draw(&self, field: &mut Field, cpu: Cpu, rim: u8, ink: impl Fn(usize) -> u8, sheer: f32) {
        if self.is_figure() {
            self.lay(&self.rim, field, cpu, |_| rim, 0.0);
            self.lay(&self.bitmap, field, cpu, ink, sheer);
        }
    }

    fn lay(&self, bitmap: &Bitmap, field: &mut Field, cpu: Cpu, ink: impl Fn(usize) -> u8, sheer: f32) {
        let (width, strength) = (field.size().width(), ((1.0 - sheer) * 256.0) as u16);
        dispatch!(cpu.0, _simd => {
            for (y, columns, coverage) in self.rows_of(bitmap) {
                let ink = ink(y);
                for (index, &coverage) in field.indices_mut()[y * width..][columns].iter_mut().zip(coverage) {
                    let kept = 256_u16.wrapping_sub(u16::from(coverage).wrapping_mul(strength) >> 8);
                    let gap = (u16::from(index.abs_diff(ink)).wrapping_mul(kept) >> 8) as u8;
                    *index = if *index < ink { ink.wrapping_sub(gap) } else { ink.wrapping_add(gap) };
                }
            }
        });
    }
}
