//! What counts as the same particle on the GPU and on the CPU.

use std::fmt;

use glam::Vec4;

use crate::{Particle, Reference, plan::largest_scale, reference::ReferenceLayer};

const UNITS_PER_DEGREE: f64 = (1u64 << 32) as f64 / 360.0;
/// A reported angle is an `f32` of degrees, and so within this many turn units of the true one.
const ANGLE_RESOLUTION: f64 = 768.0;
/// Turn units added to each tick's travel, so that the default drift covers its cut to a whole unit.
const LEAST_TRAVEL: f64 = 1e6;

/// How far the GPU may be from the CPU. Counts and ids must agree exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The error allowed in a value, as a share of its scale: the layer's extent for lengths, the
    /// largest size, the brightest key, the wander's period, or a whole turn. 0.00001.
    pub relative: f64,
    /// Each tick's rounding stays in a particle's angle, so this share of its travel is allowed too,
    /// in its angle and in what follows from that. 0.000001.
    pub drift: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { relative: 1e-5, drift: 1e-6 }
    }
}

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each but `Count` is the field of `Particle` that it names")]
pub enum Field {
    /// How many particles a layer has.
    Count,
    Id,
    Position,
    Velocity,
    Age,
    Size,
    Color,
    Radius,
    Angle,
    Clock,
}

const FIELDS: [Field; 10] = {
    use Field::*;
    [Count, Id, Position, Velocity, Age, Size, Color, Radius, Angle, Clock]
};

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One field's error in one particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldError {
    /// The field.
    pub field: Field,
    /// The distance between the two values, in the field's unit. Infinite if either is NaN.
    pub error: f64,
    /// What the tolerance allows that particle at that time.
    pub allowed: f64,
}

/// A particle that is out of tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Whole ticks on the instance's clock.
    pub tick: u64,
    /// Which of a stage's copies.
    pub instance: u32,
    /// The index of its layer.
    pub layer: usize,
    /// Its birth number. For a wrong count, the first that one side lacks.
    pub id: u32,
    /// The first field that is wrong.
    pub error: FieldError,
}

/// The outcome of comparing particles with a [`Reference`]. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// For each field, the largest error.
    pub worst: Vec<FieldError>,
    /// The first particle that is out of tolerance, by tick, instance, layer and id.
    pub first: Option<Difference>,
    /// How many times the state was compared.
    pub checks: u64,
    /// Particles compared, over all checks.
    pub particles: u64,
    /// Particles on a steep part of a track, whose colour or size was judged at their own angle.
    pub borderline: u64,
    tolerance: Tolerance,
}

impl Comparison {
    /// Compares one instance's particles, sorted by layer and id, with a reference at its present.
    pub fn of(particles: &[Particle], reference: &Reference, tolerance: Tolerance) -> Self {
        let mut comparison = Self { checks: 1, ..Self::new(tolerance) };
        let (mut rest, last) = (particles, reference.effect().layers.len() - 1);
        for layer in reference.layers() {
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|particle| {
                    particle.layer <= layer.index || layer.index == last
                }));
            let found = comparison.add_particles(0, &layer, 0, own);
            comparison.add_count(0, &layer, found);
        }
        comparison
    }

    /// Whether every particle was within tolerance.
    pub fn agrees(&self) -> bool {
        self.first.is_none()
    }

    pub(super) fn new(tolerance: Tolerance) -> Self {
        let worst = FIELDS.map(|field| FieldError { field, error: 0.0, allowed: 0.0 }).into();
        Self { worst, first: None, checks: 0, particles: 0, borderline: 0, tolerance }
    }

    /// Compares particles that should have the ids from `first_id`, and returns the id after them.
    pub(super) fn add_particles(
        &mut self,
        instance: u32,
        layer: &ReferenceLayer,
        first_id: u32,
        particles: &[Particle],
    ) -> u32 {
        let scales = Scales::new(layer);
        for (found, id) in particles.iter().zip(first_id..layer.pose.count) {
            for error in self.errors(found, id, layer, &scales) {
                self.note(instance, layer, id, error);
            }
            self.particles += 1;
        }
        first_id + particles.len() as u32
    }

    pub(super) fn add_count(&mut self, instance: u32, layer: &ReferenceLayer, found: u32) {
        let error = FieldError {
            field: Field::Count,
            error: found.abs_diff(layer.pose.count).into(),
            allowed: 0.0,
        };
        self.note(instance, layer, found.min(layer.pose.count), error);
    }

    fn note(&mut self, instance: u32, layer: &ReferenceLayer, id: u32, mut error: FieldError) {
        if error.error.is_nan() {
            error.error = f64::INFINITY;
        }
        let worst = &mut self.worst[error.field as usize];
        if error.error >= worst.error {
            *worst = error;
        }
        if error.error > error.allowed && self.first.is_none() {
            self.first = Some(Difference {
                tick: layer.time.ticks(),
                instance,
                layer: layer.index,
                id,
                error,
            });
        }
    }

    fn errors(
        &mut self,
        found: &Particle,
        id: u32,
        layer: &ReferenceLayer,
        scales: &Scales,
    ) -> [FieldError; 9] {
        let Tolerance { relative, drift } = self.tolerance;
        let wanted = layer.particle(id, 0);
        let radius = f64::from(wanted.radius);
        // A radius is as exact as the layer's extent allows, so 1 / radius suffers near the axis.
        let closeness = scales.extent / radius;
        let travel = layer.travel / radius * closeness + layer.time.ticks() as f64 * LEAST_TRAVEL;
        let angle_allowed = relative * 360.0 + drift * travel / UNITS_PER_DEGREE;
        let swing = angle_allowed.to_radians();
        let angle_error = around(found.angle - wanted.angle, 360.0);

        let look = |particle: &Particle| (particle.color, particle.size);
        let (color_allowed, size_allowed) = (relative * scales.color, relative * scales.size);
        let (mut color_error, mut size_error) = look_errors(look(found), &[look(&wanted)]);
        if color_error > color_allowed || size_error > size_allowed {
            // The angle is judged on its own, so a track's edge must not make it count twice.
            let nudged = |slack: f64| {
                look(&layer.particle(id, (angle_error * UNITS_PER_DEGREE + slack) as i32))
            };
            (color_error, size_error) =
                look_errors(look(found), &[-ANGLE_RESOLUTION, 0.0, ANGLE_RESOLUTION].map(nudged));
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
}

impl Scales {
    fn new(layer: &ReferenceLayer) -> Self {
        let pose = &layer.pose;
        let (extent, stretch) =
            (f64::from(pose.extent.max_element()), f64::from(largest_scale(pose.transform)));
        let ends =
            pose.curves.pieces.iter().map(|piece| piece.color[0].max(piece.color.iter().sum()));
        Self {
            extent,
            stretch,
            position: extent * stretch + f64::from(pose.transform.translation.length()),
            // The wander's speed is the difference of two radii a tick apart.
            velocity: f64::from(pose.block.wander_amplitude * crate::TICKS_PER_SECOND as f32)
                * stretch
                / 10.0,
            size: (pose.sizes().end * pose.variant.size_scale(pose.transform).element_sum()).into(),
            color: ends.fold(Vec4::ONE, Vec4::max).max_element().into(),
            period: pose.block.wander_period.into(),
        }
    }
}

/// A difference of values that wrap at `period`, the short way round.
fn around(difference: f32, period: f64) -> f64 {
    let difference = f64::from(difference);
    if period > 0.0 { difference - (difference / period).round() * period } else { difference }
}

/// How far a colour and a size lie outside the range of some others.
fn look_errors((color, size): (Vec4, f32), others: &[(Vec4, f32)]) -> (f64, f64) {
    let outside = |value: Vec4, part: &dyn Fn(&(Vec4, f32)) -> Vec4| {
        let (low, high) = others
            .iter()
            .map(part)
            .fold((Vec4::MAX, Vec4::MIN), |(low, high), each| (low.min(each), high.max(each)));
        if value.is_nan() {
            f64::INFINITY
        } else {
            (low - value).max(value - high).max_element().max(0.0).into()
        }
    };
    (outside(color, &|other| other.0), outside(Vec4::splat(size), &|other| Vec4::splat(other.1)))
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:<10}{:>13}{:>13}", "field", "worst error", "allowed")?;
        for FieldError { field, error, allowed } in &self.worst {
            writeln!(f, "{field:<10}{error:>13.2e}{allowed:>13.2e}")?;
        }
        let Self { checks, particles, borderline, .. } = self;
        writeln!(
            f,
            "{particles} particles compared in {checks} checks, {borderline} of them on a track's edge"
        )?;
        let Some(Difference { tick, instance, layer, id, error }) = self.first else {
            return f.write_str("GPU and CPU agree");
        };
        let FieldError { field, error, allowed } = error;
        write!(
            f,
            "GPU and CPU differ first at tick {tick}, in particle {id} of layer[{layer}], instance {instance}: \
             its {field} is off by {error:.2e}, and {allowed:.2e} is allowed"
        )
    }
}
