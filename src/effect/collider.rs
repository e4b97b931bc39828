use glam::Vec3;

use super::Grid;

/// Something that particles cannot pass through.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    /// Its shape and place.
    pub solid: Solid,
    /// Which side of its surface particles stay on.
    pub keep: Keep,
    /// What a contact does.
    pub contact: Contact,
}

/// A collider that keeps particles out, with the default bounce.
impl From<Solid> for Collider {
    fn from(solid: Solid) -> Self {
        Self { solid, keep: Keep::Out, contact: Contact::default() }
    }
}

/// A collider's shape. Rotations are in degrees, as a layer's are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Solid {
    /// Everything behind a plane.
    Plane {
        /// A point on it.
        point: Vec3,
        /// The way that it faces.
        normal: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its middle.
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Box {
        /// Its middle.
        center: Vec3,
        /// Its full size.
        size: Vec3,
        /// About its middle.
        rotation: Vec3,
    },
    /// Everything within a radius of a line.
    Capsule {
        /// One end of the line.
        start: Vec3,
        /// The other end.
        end: Vec3,
        /// The radius.
        radius: f32,
    },
    /// Everything under a landscape.
    HeightField {
        /// A row runs along +X, and the rows follow each other along +Z.
        heights: Grid,
        /// The middle of the landscape, at height 0.
        center: Vec3,
        /// Its full width, the height of the value 1, and its full depth.
        size: Vec3,
        /// About its centre.
        rotation: Vec3,
    },
    /// Everywhere that a signed distance field is negative.
    DistanceField {
        /// Distances in the units of `size`, with the first and last on the corners of the box.
        distances: Grid,
        /// The middle of the field's box.
        center: Vec3,
        /// The box's full size.
        size: Vec3,
        /// About its centre.
        rotation: Vec3,
    },
}

/// The side of a collider's surface that particles stay on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Keep {
    /// It is an obstacle.
    #[default]
    Out,
    /// It is a container.
    In,
}

/// What happens to a particle that touches a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    /// It bounces, slides and comes to rest.
    Bounce {
        /// The share of its speed into the surface that it leaves with, from 0 to 1.
        bounce: f32,
        /// Coulomb's coefficient: it rests on slopes whose tangent is less than this.
        friction: f32,
    },
    /// It stays where it struck.
    Stick,
    /// It dies there.
    Die,
}

impl Contact {
    pub(crate) const DEFAULT_BOUNCE: f32 = 0.5;
}

impl Default for Contact {
    fn default() -> Self {
        Self::Bounce { bounce: Self::DEFAULT_BOUNCE, friction: 0.0 }
    }
}
