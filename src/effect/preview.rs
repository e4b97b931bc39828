use glam::{Vec2, Vec3};

use super::Color;

/// How the tool and the `headless` module show an effect. Up is +Y.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// Where the camera stands. Without it, the camera frames the effect.
    pub eye: Option<Vec3>,
    /// What the camera looks at. Without it, the origin, or the effect's middle when framing.
    pub target: Option<Vec3>,
    /// The projection.
    pub lens: Lens,
    /// What the picture is cleared to.
    pub background: Color,
    /// The steps across and down a grid of copies. With it, the camera stays at `eye` for them.
    pub spacing: Option<Vec2>,
}

impl Default for Preview {
    fn default() -> Self {
        Self {
            eye: None,
            target: None,
            lens: Lens::Perspective { fov: 45.0 },
            background: Color::BLACK,
            spacing: None,
        }
    }
}

/// A preview's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Farther is smaller.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f32,
    },
    /// Distance does not change size.
    Orthographic {
        /// The full visible height, in world units.
        height: f32,
    },
}
