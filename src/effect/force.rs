use glam::Vec3;

use super::Track;
#[cfg(feature = "files")]
use super::file::{vector, whole};

/// An acceleration, whose strength may follow a particle's life and speed.
#[derive(Clone, Debug, PartialEq)]
pub struct Force {
    /// Which way it pushes, and how hard.
    pub kind: ForceKind,
    /// A factor on its strength.
    pub over_life: Track<f32>,
    /// Another factor on its strength.
    pub over_speed: Track<f32>,
}

/// A force of steady strength.
impl<T: Into<ForceKind>> From<T> for Force {
    fn from(kind: T) -> Self {
        Self { kind: kind.into(), over_life: 1.0.into(), over_speed: 1.0.into() }
    }
}

/// Which way a force pushes. Strengths are in units a second, each second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ForceKind {
    /// Draws velocity towards the wind's.
    Wind(Wind),
    /// Pulls towards a point, or onto a sphere about it.
    Attractor(Attractor),
    /// Swirls about an axis.
    Vortex(Vortex),
    /// Stirs, without gathering particles or thinning them out.
    Turbulence(Turbulence),
    /// Away from the layer's origin.
    Radial(f32),
    /// Anticlockwise about the layer's +Y, or its +Z if the emitter is planar.
    Tangential(f32),
    /// Along the velocity. A negative strength brakes to a stop.
    Forward(f32),
}

macro_rules! into_force_kind {
    ($($kind:ident),+) => {$(
        impl From<$kind> for ForceKind {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        }
    )+};
}
into_force_kind!(Wind, Attractor, Vortex, Turbulence);

/// The acceleration is `strength * (wind's velocity - particle's velocity)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Wind {
    /// The air's velocity.
    #[cfg_attr(feature = "files", serde(deserialize_with = "vector"))]
    pub velocity: Vec3,
    /// How quickly particles take it up, as drag is measured.
    pub strength: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self { velocity: Vec3::X, strength: 1.0 }
    }
}

/// At distance d from `position`, the acceleration is `strength / d^falloff` towards it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Attractor {
    /// Its centre.
    #[cfg_attr(feature = "files", serde(deserialize_with = "vector"))]
    pub position: Vec3,
    /// Negative repels.
    pub strength: f32,
    /// 0 is the same everywhere, and 2 is like gravity.
    pub falloff: f32,
    /// Within this, it weakens in a straight line to nothing at the centre.
    pub inner_radius: f32,
    /// It fades out over the last quarter of this, and does nothing beyond.
    pub outer_radius: Option<f32>,
    /// Particles settle on a sphere of this radius instead of falling to the centre.
    pub shell: Option<f32>,
}

impl Default for Attractor {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            strength: 1.0,
            falloff: 0.0,
            inner_radius: 0.1,
            outer_radius: None,
            shell: None,
        }
    }
}

/// At distance d from its axis, the acceleration is `strength / d^falloff` around it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Vortex {
    /// A point on the axis.
    #[cfg_attr(feature = "files", serde(deserialize_with = "vector"))]
    pub position: Vec3,
    /// The swirl is anticlockwise, seen from where this points.
    #[cfg_attr(feature = "files", serde(deserialize_with = "vector"))]
    pub axis: Vec3,
    /// Around the axis.
    pub strength: f32,
    /// Towards the axis, with the same falloff.
    pub pull: f32,
    /// As an attractor's.
    pub falloff: f32,
    /// As an attractor's.
    pub inner_radius: f32,
    /// As an attractor's.
    pub outer_radius: Option<f32>,
}

impl Default for Vortex {
    fn default() -> Self {
        let Attractor { position, strength, falloff, inner_radius, outer_radius, .. } =
            Attractor::default();
        Self { position, axis: Vec3::Y, strength, pull: 0.0, falloff, inner_radius, outer_radius }
    }
}

/// Curl noise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Turbulence {
    /// The root mean square of the first octave's acceleration.
    pub strength: f32,
    /// The width of an eddy.
    pub size: f32,
    /// How many times a second each eddy turns round and back. 0 holds the pattern still.
    pub frequency: f32,
    /// Each further octave is half as wide and half as strong.
    #[cfg_attr(feature = "files", serde(deserialize_with = "whole"))]
    pub octaves: u32,
}

impl Default for Turbulence {
    fn default() -> Self {
        Self { strength: 1.0, size: 1.0, frequency: 0.2, octaves: 1 }
    }
}
