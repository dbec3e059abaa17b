//! What other programs' shaders expect to be given, by the names that they know it by.

use super::{Language, SIGNAL_NAMES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniform {
    /// Of the pass, and then 1.
    Resolution,
    Time,
    TimeStep,
    Frame,
    FrameRate,
    SampleRate,
    /// The month counts from this.
    Date(u8),
    /// In pixels: where it was last while pressed, and where that press began.
    Drag,
    PointerInPixels,
    PointerInShares,
    Phase,
    Signal(usize),
}

const SHADERTOY: [(&str, Uniform); 11] = [
    ("iResolution", Uniform::Resolution),
    ("iTime", Uniform::Time),
    ("iGlobalTime", Uniform::Time),
    ("iChannelTime", Uniform::Time),
    ("iTimeDelta", Uniform::TimeStep),
    ("iFrame", Uniform::Frame),
    ("iGlobalFrame", Uniform::Frame),
    ("iFrameRate", Uniform::FrameRate),
    ("iSampleRate", Uniform::SampleRate),
    ("iDate", Uniform::Date(0)),
    ("iMouse", Uniform::Drag),
];
const ISF: [(&str, Uniform); 5] = [
    ("RENDERSIZE", Uniform::Resolution),
    ("TIME", Uniform::Time),
    ("TIMEDELTA", Uniform::TimeStep),
    ("FRAMEINDEX", Uniform::Frame),
    ("DATE", Uniform::Date(1)),
];
/// Bonzomatic's, glslViewer's, GLSL Sandbox's and demolab's own.
const OTHERS: [(&str, Uniform); 14] = [
    ("v2Resolution", Uniform::Resolution),
    ("fGlobalTime", Uniform::Time),
    ("fFrameTime", Uniform::TimeStep),
    ("u_resolution", Uniform::Resolution),
    ("u_tex0Resolution", Uniform::Resolution),
    ("u_time", Uniform::Time),
    ("u_delta", Uniform::TimeStep),
    ("u_frame", Uniform::Frame),
    ("u_date", Uniform::Date(0)),
    ("u_mouse", Uniform::PointerInPixels),
    ("resolution", Uniform::Resolution),
    ("time", Uniform::Time),
    ("mouse", Uniform::PointerInShares),
    ("phase", Uniform::Phase),
];

fn find(table: &[(&str, Uniform)], name: &str) -> Option<Uniform> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, uniform)| uniform)
}

impl Uniform {
    /// One that any shader may declare.
    pub fn named(name: &str) -> Option<Self> {
        let signal = || SIGNAL_NAMES.iter().position(|known| *known == name).map(Self::Signal);
        [&SHADERTOY[..], &ISF, &OTHERS].into_iter().find_map(|table| find(table, name)).or_else(signal)
    }

    /// One that a language has without declaring it.
    pub(super) fn built_in(name: &str, language: Language) -> Option<Self> {
        match language {
            Language::Shadertoy => find(&SHADERTOY, name),
            Language::Isf => find(&ISF, name),
            Language::Wgsl | Language::Fragment => None,
        }
    }

    pub(super) fn keeps_time(&self) -> bool {
        matches!(self, Self::Time | Self::Frame | Self::Date(_))
    }
}

/// What a sampler reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feed {
    Nothing,
    /// What a pass drew last.
    Buffer(usize),
    /// The code's own last picture.
    Previous,
    /// The layer's effect, as a field.
    Effect,
    Below,
    /// The layer's, or else clouds.
    Picture,
    Palette,
    /// Shadertoy's: a row of spectrum, and one of a wave.
    Sound,
    Spectrum,
    /// The spectrum, added up over time.
    SpectrumSum,
    /// A wave in every row.
    Wave,
    Noise,
    Clouds,
    Checks,
    /// A cube map.
    Sky,
    /// Noise in three dimensions.
    Volume,
}

impl Feed {
    /// Those that a channel can be set to, each with its name in the code.
    pub const CHOICES: [(Self, &str); 14] = [
        (Self::Buffer(0), "A"),
        (Self::Buffer(1), "B"),
        (Self::Buffer(2), "C"),
        (Self::Buffer(3), "D"),
        (Self::Below, "below"),
        (Self::Picture, "picture"),
        (Self::Palette, "palette"),
        (Self::Sound, "sound"),
        (Self::Noise, "noise"),
        (Self::Clouds, "clouds"),
        (Self::Checks, "checks"),
        (Self::Sky, "sky"),
        (Self::Volume, "volume"),
        (Self::Nothing, "nothing"),
    ];

    /// For a sampler that a whole fragment shader declares.
    pub fn for_sampler(name: &str) -> Self {
        match name {
            "texFFT" | "texFFTSmoothed" => Self::Spectrum,
            "texFFTIntegrated" => Self::SpectrumSum,
            "texPreviousFrame" | "backbuffer" | "u_backbuffer" | "bb" => Self::Previous,
            "texChecker" => Self::Checks,
            "texNoise" => Self::Clouds,
            "below" => Self::Below,
            "palette" => Self::Palette,
            _ => Self::Picture,
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        matches!(self, Self::Sound | Self::Spectrum | Self::SpectrumSum | Self::Wave)
    }

    pub(super) fn keeps_time(&self) -> bool {
        matches!(self, Self::Buffer(_) | Self::Previous | Self::SpectrumSum)
    }
}
