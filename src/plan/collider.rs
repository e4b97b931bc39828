use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::placing::rotation_of;
use crate::effect::{Collider, Contact, Grid, Keep, Solid};

/// The kinds in `sim/collider.wgsl`. Spheres and capsules are boxes that are all rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolidKind {
    Plane,
    RoundedBox,
    Heights,
    Distances,
    Depth,
}

/// A collider in a space of its own. `Collider` in `sim/collider.wgsl` explains the fields.
#[derive(Clone, Debug)]
pub struct ColliderPlan {
    pub kind: SolidKind,
    /// From that space to the effect's, or the world's.
    pub placing: Affine3A,
    pub half_size: Vec3,
    pub rounding: f32,
    pub grid: Option<Grid>,
    pub caution: f32,
    pub least_step: f32,
    pub keep: Keep,
    pub contact: Contact,
}

impl ColliderPlan {
    pub fn side(&self) -> f32 {
        if self.keep == Keep::Out { 1.0 } else { -1.0 }
    }

    pub fn bounce_and_friction(&self) -> (f32, f32) {
        if let Contact::Bounce { bounce, friction } = self.contact {
            (bounce, friction)
        } else {
            (0.0, 0.0)
        }
    }

    pub fn new(collider: &Collider) -> Self {
        let placed = |kind, center, rotation, half_size, rounding| Self {
            kind,
            placing: Affine3A::from_rotation_translation(rotation, center),
            half_size,
            rounding,
            grid: None,
            caution: 1.0,
            least_step: 0.0,
            keep: collider.keep,
            contact: collider.contact,
        };
        let upward = |axis: Vec3| Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y));
        match collider.solid {
            Solid::Plane { point, normal } => {
                placed(SolidKind::Plane, point, upward(normal), Vec3::ZERO, 0.0)
            }
            Solid::Sphere { center, radius } => {
                placed(SolidKind::RoundedBox, center, Quat::IDENTITY, Vec3::ZERO, radius)
            }
            Solid::Box { center, size, rotation } => {
                placed(SolidKind::RoundedBox, center, rotation_of(rotation), size / 2.0, 0.0)
            }
            Solid::Capsule { start, end, radius } => {
                let half_size = Vec3::Y * start.distance(end) / 2.0;
                placed(
                    SolidKind::RoundedBox,
                    start.midpoint(end),
                    upward(end - start),
                    half_size,
                    radius,
                )
            }
            Solid::HeightField { ref heights, center, size, rotation } => {
                let cell = size.xz() / (heights.sides().xy() - 1).as_vec2();
                let slope = heights.steepest().xy() * size.y / cell;
                let half_size = (size / 2.0).with_y(size.y);
                Self {
                    grid: Some(heights.clone()),
                    caution: slope.extend(1.0).length_recip(),
                    least_step: cell.min_element() / 2.0,
                    ..placed(SolidKind::Heights, center, rotation_of(rotation), half_size, 0.0)
                }
            }
            Solid::DistanceField { ref distances, center, size, rotation } => {
                let cell = size / (distances.sides() - 1).as_vec3();
                Self {
                    grid: Some(distances.clone()),
                    caution: (distances.steepest() / cell).max_element().max(1.0).recip(),
                    least_step: cell.min_element() / 4.0,
                    ..placed(SolidKind::Distances, center, rotation_of(rotation), size / 2.0, 0.0)
                }
            }
        }
    }
}
