use glam::{Vec3, Vec4};

use super::RawParticle;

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
    /// In world units a second. The instance's own movement and the easing of edits are left out.
    pub velocity: Vec3,
    /// In seconds. A halo's particles are as old as their instance.
    pub age: f64,
    /// Full width, in the look's unit.
    pub size: f32,
    /// Linear, with straight alpha, after its tracks.
    pub color: Vec4,
    /// Distance from the layer's axis, in the layer's space.
    pub radius: f32,
    /// Degrees anticlockwise from the layer's +X, seen from +Y: from 0 up to 360.
    pub angle: f32,
    /// The wander's clock in seconds, modulo its period.
    pub clock: f32,
}

impl Particle {
    pub(crate) fn new(layer: usize, id: u32, age: f64, raw: &RawParticle) -> Self {
        let RawParticle { position, size, velocity, color, polar, .. } = *raw;
        // Adding 0 turns -0, whose sign depends on the order of operations, into 0.
        let (position, velocity) = (position + 0.0, velocity + 0.0);
        Self {
            layer,
            id,
            position,
            velocity,
            age,
            size,
            color,
            radius: polar.x,
            angle: polar.y,
            clock: polar.z,
        }
    }
}
