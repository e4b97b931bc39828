//! What counts as the same particle of a halo on the GPU and on the CPU.

use glam::Vec4;

use super::{
    Comparison, Field, FieldError, Tolerance,
    comparison::{around, look_errors},
};
use crate::{
    Particle,
    plan::{SourceBlock, largest_scale},
    reference::{LayerState, ReferenceLayer},
};

const UNITS_PER_DEGREE: f64 = (1u64 << 32) as f64 / 360.0;
/// A reported angle is an `f32` of degrees, and so within this many turn units of the true one.
const ANGLE_RESOLUTION: f64 = 768.0;
/// Turn units added to each tick's travel, so that the default drift covers its cut to a whole unit.
const LEAST_TRAVEL: f64 = 1e6;

impl Comparison {
    /// Compares particles that should have the ids from `first_id`, and returns the id after them.
    pub(super) fn add_halo(
        &mut self,
        instance: u32,
        layer: &ReferenceLayer,
        first_id: u32,
        particles: &[Particle],
    ) -> u32 {
        let Some(scales) = Scales::new(layer) else {
            return first_id;
        };
        for (found, id) in particles.iter().zip(first_id..layer.pose.count) {
            for error in self.halo_errors(found, id, layer, &scales) {
                self.note(instance, layer, id, error);
            }
            self.particles += 1;
        }
        first_id + particles.len() as u32
    }

    pub(super) fn add_halo_count(&mut self, instance: u32, layer: &ReferenceLayer, found: u32) {
        let error = FieldError {
            field: Field::Count,
            error: found.abs_diff(layer.pose.count).into(),
            allowed: 0.0,
        };
        self.note(instance, layer, found.min(layer.pose.count), error);
    }

    fn halo_errors(
        &mut self,
        found: &Particle,
        id: u32,
        layer: &ReferenceLayer,
        scales: &Scales,
    ) -> [FieldError; 9] {
        let Tolerance { relative, drift } = self.tolerance;
        let turned_by = |nudge| layer.particle(id, nudge).expect("a halo's particles never die");
        let wanted = turned_by(0);
        let radius = f64::from(wanted.radius);
        // A radius is as exact as the layer's extent allows, so 1 / radius suffers near the axis.
        let closeness = scales.extent / radius;
        let travel = scales.travel / radius * closeness + layer.time.ticks() as f64 * LEAST_TRAVEL;
        let angle_allowed = relative * 360.0 + drift * travel / UNITS_PER_DEGREE;
        let swing = angle_allowed.to_radians();
        let angle_error = around(found.angle - wanted.angle, 360.0);

        let look = |particle: &Particle| (particle.color, particle.size);
        let (color_allowed, size_allowed) = (relative * scales.color, relative * scales.size);
        let (mut color_error, mut size_error) = look_errors(look(found), [look(&wanted)]);
        if color_error > color_allowed || size_error > size_allowed {
            // The angle is judged on its own, so a track's edge must not make it count twice.
            let nudged =
                |slack: f64| look(&turned_by((angle_error * UNITS_PER_DEGREE + slack) as i32));
            (color_error, size_error) =
                look_errors(look(found), [-ANGLE_RESOLUTION, 0.0, ANGLE_RESOLUTION].map(nudged));
            self.borderline +=
                u64::from(color_error <= color_allowed && size_error <= size_allowed);
        }

        let wrong_id = found.id.abs_diff(id).max((found.layer != layer.index).into());
        let speed = f64::from(wanted.velocity.length());
        [
            (Field::Id, wrong_id.into(), 0.0),
            (
                Field::Position,
                found.position.distance(wanted.position).into(),
                relative * scales.position + swing * radius * scales.stretch,
            ),
            (
                Field::Velocity,
                found.velocity.distance(wanted.velocity).into(),
                relative * (scales.velocity + speed * closeness) + swing * speed,
            ),
            (Field::Age, (found.age - wanted.age).abs(), 0.0),
            (Field::Size, size_error, size_allowed),
            (Field::Color, color_error, color_allowed),
            (Field::Radius, (found.radius - wanted.radius).abs().into(), relative * scales.extent),
            (Field::Angle, angle_error.abs(), angle_allowed),
            (
                Field::Clock,
                around(found.clock - wanted.clock, scales.period).abs(),
                relative * scales.period,
            ),
        ]
        .map(|(field, error, allowed)| FieldError { field, error, allowed })
    }
}

/// What [`Tolerance::relative`] is a share of, in one layer.
struct Scales {
    extent: f64,
    stretch: f64,
    position: f64,
    velocity: f64,
    size: f64,
    color: f64,
    period: f64,
    travel: f64,
}

impl Scales {
    fn new(layer: &ReferenceLayer) -> Option<Self> {
        let pose = &layer.pose;
        let (LayerState::Halo(state, _), SourceBlock::Halo(block)) = (layer.state, pose.source)
        else {
            return None;
        };
        let (extent, stretch) =
            (f64::from(pose.bounds?.max.max_element()), f64::from(largest_scale(pose.transform)));
        let ends =
            pose.curves.pieces.iter().map(|piece| piece.color[0].max(piece.color.iter().sum()));
        Some(Self {
            extent,
            stretch,
            position: extent * stretch + f64::from(pose.transform.translation.length()),
            // The wander's speed is the difference of two radii a tick apart.
            velocity: f64::from(block.wander_amplitude * crate::TICKS_PER_SECOND as f32) * stretch
                / 10.0,
            size: (pose.sizes.end * pose.size_scale.element_sum()).into(),
            color: (ends.fold(Vec4::ONE, Vec4::max).max_element()
                * pose.tint.max_element().max(1.0))
            .into(),
            period: block.wander_period.into(),
            travel: state.travel,
        })
    }
}
