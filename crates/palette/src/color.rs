use std::fmt;
use std::str::FromStr;

use color::{AlphaColor, ColorSpace, Oklab, Oklch, Srgb};
use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha in sRGB, not premultiplied. As text it is any CSS colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const BLACK: Self = Self::rgb([0; 3]);
    pub const WHITE: Self = Self::rgb([255; 3]);

    pub const fn rgb([r, g, b]: [u8; 3]) -> Self {
        Self([r, g, b, 255])
    }

    /// From sRGB channels and alpha in 0..1. Values outside are clipped.
    pub fn from_unit(channels: [f32; 4]) -> Self {
        Self(channels.map(|channel| (channel * 255.0 + 0.5) as u8))
    }

    /// From lightness in 0..1, chroma, and hue in degrees. Chroma is lowered until sRGB can show the colour.
    pub fn oklch(lightness: f32, chroma: f32, hue: f32) -> Self {
        let mut paler =
            (0..=32).rev().map(|step| Oklch::convert::<Srgb>([lightness, chroma * step as f32 / 32.0, hue]));
        let [r, g, b] =
            paler.find(|rgb| rgb.iter().all(|channel| (-0.01..=1.01).contains(channel))).unwrap_or([lightness; 3]);
        Self::from_unit([r, g, b, 1.0])
    }

    pub fn to_unit(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }

    pub const fn to_rgb(self) -> [u8; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    pub const fn alpha(self) -> u8 {
        self.0[3]
    }

    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    pub const fn is_opaque(self) -> bool {
        self.alpha() == 255
    }

    /// The channels scaled by alpha, which is also how the colour looks over black.
    pub fn premultiplied(self) -> [u8; 4] {
        let [r, g, b] = self.to_rgb().map(|channel| ((u16::from(channel) * u16::from(self.alpha()) + 127) / 255) as u8);
        [r, g, b, self.alpha()]
    }

    /// `#rrggbbaa`, also when opaque.
    pub fn to_hex8(self) -> String {
        format!("#{:08x}", u32::from_be_bytes(self.0))
    }

    /// The distance in OKLab over black, or in alpha if that is larger. About 0.02 is just noticeable.
    pub fn difference(self, other: Self) -> f32 {
        let over_black = |color: Self| Self(color.premultiplied()).to_oklab();
        let squares: f32 = over_black(self).iter().zip(over_black(other)).map(|(a, b)| (a - b) * (a - b)).sum();
        squares.sqrt().max(f32::from(self.alpha().abs_diff(other.alpha())) / 255.0)
    }

    /// The largest gap in any channel.
    pub fn levels_from(self, other: Self) -> u8 {
        self.0.iter().zip(other.0).fold(0, |most, (a, b)| most.max(a.abs_diff(b)))
    }

    pub fn to_oklab(self) -> [f32; 3] {
        self.components::<Oklab>()
    }

    /// Lightness in 0..1, chroma, and hue in degrees.
    pub fn to_oklch(self) -> [f32; 3] {
        self.components::<Oklch>()
    }

    /// The most chroma that sRGB can show at a lightness and hue.
    pub fn most_chroma(lightness: f32, hue: f32) -> f32 {
        let is_shown = |chroma| {
            Oklch::convert::<Srgb>([lightness, chroma, hue]).iter().all(|channel| (-0.002..=1.002).contains(channel))
        };
        (0..12)
            .map(|halvings| 0.2 / (1 << halvings) as f32)
            .fold(0.0, |chroma, more| if is_shown(chroma + more) { chroma + more } else { chroma })
    }

    pub(crate) fn components<Space: ColorSpace>(self) -> [f32; 3] {
        let [r, g, b, _] = self.to_unit();
        Srgb::convert::<Space>([r, g, b])
    }

    pub(crate) fn from_components<Space: ColorSpace>(components: [f32; 3], alpha: f32) -> Self {
        let [r, g, b] = Space::convert::<Srgb>(components);
        Self::from_unit([r, g, b, alpha])
    }
}

/// The `color` crate lacks the spelling "grey".
pub(crate) fn parse_css(text: &str) -> Option<color::DynamicColor> {
    color::parse_color(&text.to_ascii_lowercase().replace("grey", "gray")).ok()
}

impl From<color::DynamicColor> for Color {
    fn from(color: color::DynamicColor) -> Self {
        let srgb: AlphaColor<Srgb> = color.to_alpha_color();
        Self::from_unit(srgb.components)
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        // People often leave out the # of a hex code.
        parse_css(text).or_else(|| parse_css(&format!("#{text}"))).map(Self::from).ok_or_else(|| {
            format!("\"{text:.40}\" is not a colour; write a CSS one, such as #ff8800, teal or oklch(70% 0.2 40)")
        })
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_hex8()[..if self.is_opaque() { 7 } else { 9 }])
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}
