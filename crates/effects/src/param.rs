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
    /// If there are any, the value is a place in this list, and is written as the name there.
    pub choices: &'static [&'static str],
    pub unit: &'static str,
    pub help: Cow<'static, str>,
}

impl Param {
    /// Any number from `min` to `max`, with no unit or help.
    pub const fn range(name: &'static str, min: f64, max: f64, default: f64) -> Self {
        let (name, label, help) = (Cow::Borrowed(name), Cow::Borrowed(name), Cow::Borrowed(""));
        Self { name, label, group: "", min, max, default, is_whole: false, choices: &[], unit: "", help }
    }

    pub fn is_choice(&self) -> bool {
        !self.choices.is_empty()
    }

    /// The name of a choice's value.
    pub fn choice(&self, value: f64) -> Option<&'static str> {
        self.choices.get(value as usize).copied()
    }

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
///
/// Each has a range or a list of choices. It is a whole number if its default is written as one.
#[macro_export]
macro_rules! params {
    ($settings:ident { $($group:literal {
        $($field:ident $(as $name:literal)?: $($min:literal .. $max:literal)? $([$($choice:literal),*])?
            = $default:literal, $label:literal, $unit:literal, $help:literal;)*
    })* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct $settings {
            $($(pub $field: f32,)*)*
        }

        impl $settings {
            pub const PARAMS: &[$crate::Param] = &[$($($crate::Param {
                name: std::borrow::Cow::Borrowed([$($name,)? stringify!($field)][0]),
                label: std::borrow::Cow::Borrowed($label),
                group: $group,
                min: [$($min as f64,)? 0.0][0],
                max: $($max as f64)? $([$($choice),*].len() as f64 - 1.0)?,
                default: $default as f64,
                is_whole: i64::from_str_radix(stringify!($default), 10).is_ok(),
                choices: &[$($($choice),*)?],
                unit: $unit,
                help: std::borrow::Cow::Borrowed($help),
            },)*)*];

            /// From values in the order of `PARAMS`.
            pub fn read(values: &[f32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($($field: values.next().unwrap_or($default as f32),)*)* }
            }
        }
    };
}
