//! The outcome of comparing particles on the GPU and on the CPU.

use std::fmt;

use glam::Vec4;

use super::emitter_rules::{Expected, Nudged};
use crate::{
    Particle, Reference,
    plan::SourceBlock,
    reference::{LayerState, ReferenceLayer},
};

/// How far the GPU may be from the CPU. Counts and ids must agree exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The error allowed in a value, as a share of its scale: the layer's extent for lengths, the
    /// largest size, the brightest key, the wander's period, or a whole turn. 0.00001.
    pub relative: f64,
    /// Each tick's rounding stays in a particle, so more is allowed: this share of a halo particle's
    /// travel, and of an emitter's scale for each tick. 0.000001.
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
    Rotation,
    Radius,
    Angle,
    Clock,
}

const FIELDS: [Field; 11] = {
    use Field::*;
    [Count, Id, Position, Velocity, Age, Size, Color, Rotation, Radius, Angle, Clock]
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
    /// For each field, the largest error: of those out of tolerance, if any is.
    pub worst: Vec<FieldError>,
    /// The first particle that is out of tolerance, by tick, instance, layer and id.
    pub first: Option<Difference>,
    /// How many times the state was compared.
    pub checks: u64,
    /// Particles compared, over all checks.
    pub particles: u64,
    /// Particles on a track's edge, or whose contact hung on a rounding error. They are held to
    /// the range of what the CPU gives for a start within that error.
    pub borderline: u64,
    pub(super) tolerance: Tolerance,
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
            if !comparison.add_emitter(0, &layer, own, &[]) {
                let found = comparison.add_halo(0, &layer, 0, own);
                comparison.add_halo_count(0, &layer, found);
            }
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

    /// Compares an emitter layer's particles, sorted by id. Returns false for any other layer.
    pub(super) fn add_emitter(
        &mut self,
        instance: u32,
        layer: &ReferenceLayer,
        found: &[Particle],
        nudged: &[Nudged],
    ) -> bool {
        let (LayerState::Emitter(state), SourceBlock::Emitter(block)) =
            (layer.state, &layer.pose.source)
        else {
            return false;
        };
        Expected::new(layer, state, block, self.tolerance).judge(self, instance, found, nudged);
        true
    }

    pub(super) fn note(
        &mut self,
        instance: u32,
        layer: &ReferenceLayer,
        id: u32,
        mut error: FieldError,
    ) {
        if error.error.is_nan() {
            error.error = f64::INFINITY;
        }
        let worst = &mut self.worst[error.field as usize];
        let rank = |each: &FieldError| (each.error > each.allowed, each.error);
        if rank(&error) >= rank(worst) {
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
}

/// A difference of values that wrap at `period`, the short way round.
pub(super) fn around(difference: f32, period: f64) -> f64 {
    let difference = f64::from(difference);
    if period > 0.0 { difference - (difference / period).round() * period } else { difference }
}

/// How far a colour and a size lie outside the range of some others.
pub(super) fn look_errors(
    (color, size): (Vec4, f32),
    others: impl IntoIterator<Item = (Vec4, f32)>,
) -> (f64, f64) {
    let (mut colors, mut sizes) = ([Vec4::MAX, Vec4::MIN], [Vec4::MAX, Vec4::MIN]);
    let widen = |[low, high]: [Vec4; 2], value: Vec4| [low.min(value), high.max(value)];
    for (color, size) in others {
        (colors, sizes) = (widen(colors, color), widen(sizes, Vec4::splat(size)));
    }
    let outside = |value: Vec4, [low, high]: [Vec4; 2]| match value.is_nan() {
        true => f64::INFINITY,
        false => (low - value).max(value - high).max_element().max(0.0).into(),
    };
    (outside(color, colors), outside(Vec4::splat(size), sizes))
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
            "{particles} particles compared in {checks} checks, {borderline} of them borderline"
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
