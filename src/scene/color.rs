//! Colours, as scenes write them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub rgb: [u8; 3],
    pub alpha: u8,
}

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        Self { rgb: [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8], alpha: 255 }
    }

    /// From `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text
            .trim()
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        u32::from_str_radix(digits, 16).ok().map(Self::hex)
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { alpha: (f64::from(self.alpha) * opacity).round() as u8, ..self }
    }

    /// This colour a share of the way to `other`.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |channel: usize| {
            (f64::from(self.rgb[channel]) * (1.0 - share) + f64::from(other.rgb[channel]) * share).round() as u8
        };
        Self { rgb: [0, 1, 2].map(mix), ..self }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.rgb[0], self.rgb[1], self.rgb[2])
    }
}
