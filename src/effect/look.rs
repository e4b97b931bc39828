use super::{Color, Fuzzy, Track};

/// How a layer's particles are drawn.
///
/// A track's position is age over lifetime for an emitter, and the angle over 360 for a halo. The
/// fields from `tint` on are for emitters alone.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Look {
    /// The outline, which faces the camera. Structural.
    pub shape: Shape,
    /// Full width, drawn once for each particle.
    pub size: Fuzzy,
    /// What `size` is measured in. Structural.
    pub size_unit: SizeUnit,
    /// A factor on `size`.
    pub size_over_life: Track<f32>,
    /// Linear colour, which may exceed 1.
    pub color: Track<Color>,
    /// From 0 to 1.
    pub alpha: Track<f32>,
    /// How particles combine with what is behind them. Structural.
    pub blend: Blend,
    /// A factor on `color`, drawn for each particle from the line between two colours.
    pub tint: Fuzzy<Color>,
    /// A factor on `size`.
    pub size_over_speed: Track<f32>,
    /// A factor on `color`.
    pub color_over_speed: Track<Color>,
    /// A factor on `alpha`.
    pub alpha_over_speed: Track<f32>,
    /// Degrees anticlockwise on screen, at birth.
    pub rotation: Fuzzy,
    /// Degrees a second.
    pub spin: Fuzzy,
    /// A factor on `spin`.
    pub spin_over_life: Track<f32>,
    /// Another factor on `spin`.
    pub spin_over_speed: Track<f32>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: Shape::Disc,
            size: 0.03.into(),
            size_unit: SizeUnit::World,
            size_over_life: 1.0.into(),
            color: Color::WHITE.into(),
            alpha: 1.0.into(),
            blend: Blend::Additive,
            tint: Color::WHITE.into(),
            size_over_speed: 1.0.into(),
            color_over_speed: Color::WHITE.into(),
            alpha_over_speed: 1.0.into(),
            rotation: 0.0.into(),
            spin: 0.0.into(),
            spin_over_life: 1.0.into(),
            spin_over_speed: 1.0.into(),
        }
    }
}

/// A particle's outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Shape {
    /// A circle whose diameter is the size.
    #[default]
    Disc,
    /// A square whose side is the size.
    Square,
    /// Exactly one pixel, whatever the size and distance.
    Point,
}

/// What a particle's size is measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum SizeUnit {
    /// World units, multiplied by the instance's largest scale.
    #[default]
    World,
    /// Pixels, at any distance and scale.
    Pixels,
}

/// How a particle combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Blend {
    /// `color * alpha + behind`.
    #[default]
    Additive,
    /// `color * alpha + behind * (1 - alpha)`, in a steady order that is not by depth.
    Alpha,
}
