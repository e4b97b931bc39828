use std::sync::Arc;

use glam::{DVec3, FloatExt, Vec3};

use super::{Curves, Ease, SourceVariant, Variant, placing::Placing};
use crate::effect::{Distribution, Halo, Layer};

/// How much of the birth radius the wander can add: `WANDER_LIMIT` in `sim/halo.wgsl`.
const WANDER_LIMIT: f64 = 0.9;

#[derive(Clone, Debug)]
pub struct HaloPlan {
    pub variant: Variant,
    pub distribution: Distribution,
    pub count: u32,
    pub tiers: u32,
    pub knobs: HaloKnobs,
    pub curves: Arc<Curves>,
}

impl HaloPlan {
    pub(super) fn new(layer: &Layer, halo: &Halo, curves: Arc<Curves>) -> Self {
        Self {
            variant: Variant::new(SourceVariant::Halo(halo.distribution), &layer.look),
            distribution: halo.distribution,
            count: halo.count,
            tiers: halo.tiers,
            knobs: HaloKnobs::new(layer, halo),
            curves,
        }
    }
}

/// Every number of a halo layer that eases when it is edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HaloKnobs {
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
    pub placing: Placing,
}

impl HaloKnobs {
    fn new(layer: &Layer, halo: &Halo) -> Self {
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
            placing: Placing::new(layer),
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
}

impl Ease for HaloKnobs {
    fn part_way(&self, to: &Self, share: f64) -> Self {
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
            placing: self.placing.part_way(&to.placing, share),
        }
    }
}
