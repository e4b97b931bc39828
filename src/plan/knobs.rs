use glam::{Affine3A, DVec3, EulerRot, FloatExt, Quat, Vec3};

use crate::effect::{Halo, Layer};

/// How much of the birth radius the wander can add: `WANDER_LIMIT` in `sim/halo.wgsl`.
const WANDER_LIMIT: f64 = 0.9;

/// Every number of a layer that eases when it is edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knobs {
    pub count: f64,
    pub min_radius: f64,
    pub max_radius: f64,
    pub thickness: f64,
    /// Negative when clockwise, so that a reversal slows down first.
    pub speed: f64,
    pub pingpong: f64,
    pub gradient_speed: f64,
    pub min_size: f64,
    pub max_size: f64,
    pub position: DVec3,
    pub rotation: Quat,
}

impl Knobs {
    pub fn new(layer: &Layer, halo: &Halo) -> Self {
        let turn = layer.rotation.map(f32::to_radians);
        Self {
            count: halo.count.into(),
            min_radius: halo.min_radius.into(),
            max_radius: halo.max_radius.into(),
            thickness: halo.thickness.into(),
            speed: if halo.clockwise { -halo.speed } else { halo.speed }.into(),
            pingpong: halo.pingpong.into(),
            gradient_speed: halo.gradient_speed.into(),
            min_size: layer.look.size.min.into(),
            max_size: layer.look.size.max.into(),
            position: layer.position.into(),
            rotation: Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z),
        }
    }

    /// A share of the way to `to`. Exact at both ends, and for every number that does not change.
    pub fn toward(&self, to: &Self, share: f64) -> Self {
        if share >= 1.0 {
            return *to;
        }
        let still = share <= 0.0 || self.rotation == to.rotation;
        Self {
            count: self.count.lerp(to.count, share),
            min_radius: self.min_radius.lerp(to.min_radius, share),
            max_radius: self.max_radius.lerp(to.max_radius, share),
            thickness: self.thickness.lerp(to.thickness, share),
            speed: self.speed.lerp(to.speed, share),
            pingpong: self.pingpong.lerp(to.pingpong, share),
            gradient_speed: self.gradient_speed.lerp(to.gradient_speed, share),
            min_size: self.min_size.lerp(to.min_size, share),
            max_size: self.max_size.lerp(to.max_size, share),
            position: self.position + (to.position - self.position) * share,
            rotation: if still {
                self.rotation
            } else {
                self.rotation.slerp(to.rotation, share as f32).normalize()
            },
        }
    }

    /// In seconds. 0 where there is no wander.
    pub fn wander_period(&self) -> f64 {
        2.0 * self.pingpong * self.min_radius * self.max_radius
    }

    /// The factor on s (1 - |s|), whose own range is ±1/4.
    ///
    /// It grows with the square of `pingpong`, so it is capped where the wander would span the
    /// whole ring. The cap gives way to the default `pingpong`, as far as `f32` can follow it.
    pub fn wander_amplitude(&self) -> f64 {
        let per_max_radius = |pingpong: f64| 30.0 * self.min_radius * pingpong * pingpong;
        let cap = per_max_radius(Halo::default().pingpong.into()).clamp(2.0, 16.0);
        per_max_radius(self.pingpong).min(cap) * self.max_radius
    }

    /// Every particle's centre is within this of the layer's origin, on each axis.
    pub fn extent(&self) -> Vec3 {
        let reach =
            self.max_radius + (self.wander_amplitude() / 2.0).min(WANDER_LIMIT * self.max_radius);
        DVec3::new(reach, self.thickness / 2.0, reach).as_vec3()
    }

    /// From the layer's space to the instance's.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position.as_vec3())
    }
}
