use glam::{Affine3A, DVec3, EulerRot, Quat, Vec3};

use crate::effect::Layer;

/// Numbers that ease when they are edited.
pub trait Ease: Copy + PartialEq {
    /// A share of the way to `to`, for a share under 1. Exact for every number that does not change.
    fn part_way(&self, to: &Self, share: f64) -> Self;

    /// As [`Self::part_way`], and exact at the far end too.
    fn toward(&self, to: &Self, share: f64) -> Self {
        if share >= 1.0 { *to } else { self.part_way(to, share) }
    }
}

/// Where a layer stands in its instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub position: DVec3,
    pub rotation: Quat,
}

impl Placing {
    pub fn new(layer: &Layer) -> Self {
        Self { position: layer.position.into(), rotation: rotation_of(layer.rotation) }
    }

    /// From the layer's space to the instance's.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position.as_vec3())
    }
}

impl Ease for Placing {
    fn part_way(&self, to: &Self, share: f64) -> Self {
        let still = share <= 0.0 || self.rotation == to.rotation;
        Self {
            position: self.position + (to.position - self.position) * share,
            rotation: if still {
                self.rotation
            } else {
                self.rotation.slerp(to.rotation, share as f32).normalize()
            },
        }
    }
}

pub fn rotation_of(degrees: Vec3) -> Quat {
    let turn = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
}

pub fn largest_scale(transform: Affine3A) -> f32 {
    let axes = transform.matrix3;
    axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
}
