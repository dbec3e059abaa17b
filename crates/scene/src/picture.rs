use std::borrow::Cow;

use effects::kernel::each_band;
use effects::{Cpu, Field, Painter, Size};
use fearless_simd::dispatch;
use palette::Color;

use crate::image::{Image, straight};

/// A finished frame. Only blending makes true colour.
#[derive(Clone, Debug, PartialEq)]
pub enum Picture<'a> {
    /// There is a colour for every index in the field, and at most 256.
    Indexed {
        field: Cow<'a, Field>,
        colors: Vec<Color>,
    },
    Color(Cow<'a, Image>),
}

/// What becomes of transparency in RGBA pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    Straight,
    Premultiplied,
    OverBlack,
}

/// Gives a painter its 256 entries.
pub(crate) fn painter(field: &Field, colors: &[Color], cpu: Cpu, pixel: impl Fn(Color) -> [u8; 4]) -> Painter {
    Painter::new(std::array::from_fn(|index| colors.get(index).map_or([0; 4], |&color| pixel(color))), cpu)
        .for_area(field.size().area())
}

/// Turns any run of a picture's pixels into RGBA.
enum Converter<'a> {
    Indices(&'a [u8], Box<Painter>),
    Pixels(&'a [[u8; 4]], Alpha),
}

impl Converter<'_> {
    fn convert(&self, start: usize, rgba: &mut [[u8; 4]]) {
        match *self {
            Self::Indices(indices, ref painter) => painter.paint_here(&indices[start..][..rgba.len()], rgba),
            Self::Pixels(pixels, alpha) => {
                let pairs = rgba.iter_mut().zip(&pixels[start..]);
                dispatch!(Cpu::default().0, _simd => match alpha {
                    Alpha::Premultiplied => pairs.for_each(|(out, pixel)| *out = *pixel),
                    Alpha::OverBlack => pairs.for_each(|(out, &[r, g, b, _])| *out = [r, g, b, 255]),
                    Alpha::Straight => {
                        for (out, pixel) in pairs {
                            *out = straight(*pixel);
                        }
                    }
                });
            }
        }
    }
}

impl Picture<'_> {
    pub fn size(&self) -> Size {
        match self {
            Self::Indexed { field, .. } => field.size(),
            Self::Color(image) => image.size(),
        }
    }

    pub fn into_owned(self) -> Picture<'static> {
        match self {
            Self::Indexed { field, colors } => Picture::Indexed { field: Cow::Owned(field.into_owned()), colors },
            Self::Color(image) => Picture::Color(Cow::Owned(image.into_owned())),
        }
    }

    fn converter(&self, alpha: Alpha) -> Converter<'_> {
        match self {
            Self::Color(image) => {
                Converter::Pixels(image.pixels(), if image.is_opaque { Alpha::Premultiplied } else { alpha })
            }
            Self::Indexed { field, colors } => {
                let pixel = |color: Color| match alpha {
                    Alpha::Straight => color.0,
                    Alpha::Premultiplied => color.premultiplied(),
                    Alpha::OverBlack => Color(color.premultiplied()).with_alpha(255).0,
                };
                Converter::Indices(field.indices(), Box::new(painter(field, colors, Cpu::default(), pixel)))
            }
        }
    }

    /// Fills `rgba`, which has a pixel for each of the picture's.
    pub fn paint(&self, alpha: Alpha, rgba: &mut [[u8; 4]]) {
        let (converter, width) = (self.converter(alpha), self.size().width());
        each_band(rgba, width, 0.2, |top, band| converter.convert(top * width, band));
    }

    pub fn to_rgba(&self, alpha: Alpha) -> Vec<[u8; 4]> {
        let mut rgba = vec![[0; 4]; self.size().area()];
        self.paint(alpha, &mut rgba);
        rgba
    }

    /// Hands over the RGBA pixels in order, in pieces that stay in the cache until they are used.
    pub fn pour<E>(&self, alpha: Alpha, mut take: impl FnMut(&[[u8; 4]]) -> Result<(), E>) -> Result<(), E> {
        const PIECE: usize = 1 << 16;
        let (converter, area) = (self.converter(alpha), self.size().area());
        if let Converter::Pixels(pixels, Alpha::Premultiplied) = converter {
            return take(pixels);
        }
        let mut piece = vec![[0; 4]; PIECE.min(area)];
        (0..area).step_by(PIECE).try_for_each(|start| {
            let piece = &mut piece[..PIECE.min(area - start)];
            converter.convert(start, piece);
            take(piece)
        })
    }

    /// At another size, with no pixels mixed. A whole multiple makes each a sharp square.
    pub fn resampled(&self, size: Size) -> Picture<'static> {
        match self {
            Self::Indexed { field, colors } => {
                let mut new = Field::new(size);
                resample(field.indices(), field.size(), new.indices_mut(), size);
                Picture::Indexed { field: Cow::Owned(new), colors: colors.clone() }
            }
            Self::Color(image) => {
                let mut new = Image::clear(size);
                resample(image.pixels(), image.size(), &mut new.pixels, size);
                new.is_opaque = image.is_opaque;
                Picture::Color(Cow::Owned(new))
            }
        }
    }
}

pub(crate) fn resample<T: Copy>(source: &[T], from: Size, target: &mut [T], to: Size) {
    let nearest = |at: usize, to: usize, from: usize| (2 * at + 1) * from / (2 * to);
    let (width, mut last) = (to.width(), None);
    let columns: Vec<_> = (0..width).map(|x| nearest(x, width, from.width())).collect();
    for y in 0..to.height() {
        let row = nearest(y, to.height(), from.height());
        if last.replace(row) == Some(row) {
            target.copy_within((y - 1) * width..y * width, y * width);
        } else {
            let row = &source[row * from.width()..];
            target[y * width..].iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = row[x]);
        }
    }
}
