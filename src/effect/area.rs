use glam::{Vec2, Vec3};

use super::{Grid, Mesh};

/// Where an emitter's particles are born, evenly spread about the layer's origin.
///
/// In a planar emitter, discs and rings lie in the XY plane, and solids are cut by it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// The origin.
    Point,
    /// A line of this length along X.
    Line(f32),
    /// A disc of this radius in the XZ plane.
    Disc(f32),
    /// The part of a disc between two radii.
    Ring {
        /// The hole's radius.
        inner: f32,
        /// The rim's radius.
        outer: f32,
    },
    /// A box of this full size.
    Box(Vec3),
    /// A ball of this radius.
    Sphere(f32),
    /// A cone with its tip at the origin, opening along +Y.
    Cone {
        /// The radius of its open end.
        radius: f32,
        /// From the tip to the open end.
        height: f32,
    },
    /// One of these places.
    Points(Vec<Vec3>),
    /// An upright picture in the XY plane. A pixel's share of births follows its value.
    Mask {
        /// Rows from the top.
        image: Grid,
        /// The picture's full width and height.
        size: Vec2,
    },
    /// A mesh's surface.
    Mesh(Mesh),
}

/// Which part of an area gives birth. Points, lines, masks and meshes have only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "files", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Fill {
    /// All of it.
    #[default]
    Volume,
    /// A solid's surface, a cone's side, or a flat area's outer rim.
    Shell,
}
