/// A value that changes along positions from 0 to 1, and is held flat past its first and last keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    /// Positions and values, in any order. Two keys at one position make a hard edge.
    pub keys: Vec<(f32, T)>,
    /// How the value gets from each key to the next.
    pub interpolation: Interpolation,
}

impl<T> Track<T> {
    /// A track through these keys.
    pub fn new(interpolation: Interpolation, keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self { keys: keys.into_iter().collect(), interpolation }
    }

    /// A track of straight lines through these keys.
    pub fn linear(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self::new(Interpolation::Linear, keys)
    }
}

/// A constant.
impl<T> From<T> for Track<T> {
    fn from(value: T) -> Self {
        Self::linear([(0.0, value)])
    }
}

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Interpolation {
    /// In a straight line.
    #[default]
    Linear,
    /// Along a cubic that is level at each key.
    Smooth,
    /// It holds each key's value until the next key.
    #[cfg_attr(feature = "files", serde(alias = "stepped"))]
    Step,
}
