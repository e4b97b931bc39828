use std::ops::{Add, Sub};

use glam::Vec3;

/// A value drawn uniformly from a range, usually once for each particle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fuzzy<T = f32> {
    /// The least value.
    pub min: T,
    /// The greatest value.
    pub max: T,
}

impl Fuzzy {
    /// The middle of the range.
    pub fn mean(self) -> f32 {
        self.min.midpoint(self.max)
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Fuzzy<T> {
    /// From `mean - spread` to `mean + spread`.
    pub fn around(mean: T, spread: T) -> Self {
        Self { min: mean - spread, max: mean + spread }
    }
}

/// The same for every particle.
impl<T: Copy> From<T> for Fuzzy<T> {
    fn from(value: T) -> Self {
        Self { min: value, max: value }
    }
}

/// Linear red, green and blue, which may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub Vec3);

impl Color {
    /// No light.
    pub const BLACK: Self = Self(Vec3::ZERO);
    /// 1 in each channel.
    pub const WHITE: Self = Self(Vec3::ONE);

    /// From linear channels.
    pub const fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// From 8-bit sRGB channels, as in `#ff8800`.
    pub fn srgb(red: u8, green: u8, blue: u8) -> Self {
        Self(Vec3::from([red, green, blue].map(|byte| match f64::from(byte) / 255.0 {
            dark @ ..=0.04045 => (dark / 12.92) as f32,
            light => ((light + 0.055) / 1.055).powf(2.4) as f32,
        })))
    }

    /// To 8-bit sRGB channels, clipping at 1.
    pub fn to_srgb(self) -> [u8; 3] {
        self.0.to_array().map(|channel| {
            let encoded = match channel {
                ..=0.003_130_8 => channel * 12.92,
                _ => 1.055 * channel.powf(1.0 / 2.4) - 0.055,
            };
            (encoded * 255.0).round() as u8
        })
    }
}
