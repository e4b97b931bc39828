use glam::{Affine3A, BVec3, Mat3A, Vec3, Vec4};

use super::{AGE_UNITS_PER_SECOND, RawParticle, SourceBlock, TICKS_PER_SECOND};

/// One live particle, as either simulator reports it and as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// The index of its layer in the effect.
    pub layer: usize,
    /// Its birth number, from 0.
    pub id: u32,
    /// In world space.
    pub position: Vec3,
    /// In world units a second. Being carried by the instance, and the easing of edits, are left out.
    pub velocity: Vec3,
    /// In seconds. A halo's particles are as old as their instance.
    pub age: f64,
    /// Full width, in the look's unit.
    pub size: f32,
    /// Linear, with straight alpha, after its tracks.
    pub color: Vec4,
    /// Degrees anticlockwise on screen: from 0 up to 360.
    pub rotation: f32,
    /// A halo's alone, and otherwise 0: distance from the layer's axis, in the layer's space.
    pub radius: f32,
    /// A halo's alone: degrees anticlockwise from the layer's +X, seen from +Y, from 0 up to 360.
    pub angle: f32,
    /// A halo's alone: the wander's clock in seconds, modulo its period.
    pub clock: f32,
}

impl Particle {
    /// `None` for a slot that is empty. `seconds` is the time on the instance's clock.
    pub(crate) fn new(
        layer: usize,
        source: &SourceBlock,
        seconds: f64,
        raw: &RawParticle,
    ) -> Option<Self> {
        let RawParticle { position, size, velocity, rotation, color, polar, id, .. } = *raw;
        let age = match source {
            SourceBlock::Halo(_) => seconds,
            SourceBlock::Emitter(block) => {
                f64::from(raw.age_units) / f64::from(AGE_UNITS_PER_SECOND)
                    + f64::from(block.ahead) / f64::from(TICKS_PER_SECOND)
            }
        };
        // Adding 0 turns -0, whose sign depends on the order of operations, into 0.
        let (position, velocity) = (position + 0.0, velocity + 0.0);
        let [radius, angle, clock] = polar.to_array();
        (raw.alive != 0).then_some(Self {
            layer,
            id,
            position,
            velocity,
            age,
            size,
            color,
            rotation,
            radius,
            angle,
            clock,
        })
    }
}

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner that is least on every axis.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Bounds {
    pub(crate) fn about(reach: Vec3) -> Self {
        Self { min: -reach, max: reach }
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::select(
                BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0),
                self.max,
                self.min,
            )
        })
    }

    pub(crate) fn with(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The bounds of every sum of a point in each.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let center = transform.transform_point3(self.min.midpoint(self.max));
        let reach = Mat3A::abs(&transform.matrix3) * ((self.max - self.min) / 2.0);
        Self { min: center - reach, max: center + reach }
    }
}
