use std::borrow::Cow;

/// A number that shapes an effect. Its slider, JSON, checks and reference all come from this.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: Cow<'static, str>,
    pub label: Cow<'static, str>,
    pub group: &'static str,
    pub min: f64,
    pub max: f64,
    pub default: f64,
    pub is_whole: bool,
    pub unit: &'static str,
    pub help: Cow<'static, str>,
}

impl Param {
    pub fn allows(&self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// The nearest allowed value with about a thousandth of the range as its step, as a slider gives.
    pub fn tidy(&self, value: f64) -> f64 {
        let scale = 10_f64.powi(self.decimals() as i32);
        ((value * scale).round() / scale + 0.0).clamp(self.min, self.max)
    }

    pub fn decimals(&self) -> usize {
        if self.is_whole { 0 } else { (2.0 - (self.max - self.min).log10()).ceil().clamp(0.0, 9.0) as usize }
    }
}

/// Declares parameters: a struct with their values at one moment, and its `PARAMS`.
macro_rules! params {
    ($settings:ident { $($group:literal {
        $($name:ident: $min:literal .. $max:literal = $default:literal, $label:literal, $unit:literal, $help:literal;)*
    })* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct $settings {
            $($(pub $name: f32,)*)*
        }

        impl $settings {
            pub const PARAMS: &[crate::Param] = &[$($(crate::Param {
                name: std::borrow::Cow::Borrowed(stringify!($name)),
                label: std::borrow::Cow::Borrowed($label),
                group: $group,
                min: $min,
                max: $max,
                default: $default,
                is_whole: false,
                unit: $unit,
                help: std::borrow::Cow::Borrowed($help),
            },)*)*];

            /// From values in the order of `PARAMS`.
            pub fn read(values: &[f32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($($name: values.next().unwrap_or($default),)*)* }
            }
        }
    };
}
pub(crate) use params;
