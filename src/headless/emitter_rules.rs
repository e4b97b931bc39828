//! What counts as the same particle of an emitter on the GPU and on the CPU.

use glam::{Vec3, Vec4};

use super::{
    Comparison, Field, FieldError, Tolerance,
    comparison::{around, look_errors},
};
use crate::{
    Particle, Reference,
    plan::{AGE_UNITS_PER_SECOND, Bounds, EmitterBlock, TICKS_PER_SECOND},
    reference::{EmitterState, ReferenceLayer},
};

/// At a kink every nudge moves a result the same way, while rounding, which is about this share of
/// a nudge, may move it the other.
const ROUNDING_PER_NUDGE: f32 = 0.01;

/// A layer, as the CPU has it after the same tick from a start that was moved by a rounding error.
pub struct Nudged {
    particles: Vec<Particle>,
    offered: u32,
}

impl Nudged {
    pub fn new(reference: &Reference, layer: usize) -> Self {
        let state = &reference.emitters[reference.playback().plan().ranks[layer]];
        Self { particles: reference.layer_particles(layer).collect(), offered: state.offered }
    }

    fn find(&self, id: u32) -> Option<&Particle> {
        self.particles
            .binary_search_by_key(&id, |particle| particle.id)
            .ok()
            .map(|index| &self.particles[index])
    }
}

/// One emitter layer of a reference, ready to be compared with.
pub struct Expected<'a> {
    layer: &'a ReferenceLayer<'a>,
    offered: u32,
    /// Each with its slot, by id.
    particles: Vec<(Particle, u32)>,
    allowed: Allowed,
}

struct Allowed {
    position: f64,
    velocity: f64,
    size: f64,
    color: f64,
    rotation: f64,
}

impl<'a> Expected<'a> {
    pub fn new(
        layer: &'a ReferenceLayer<'a>,
        state: &EmitterState,
        block: &EmitterBlock,
        tolerance: Tolerance,
    ) -> Self {
        let slots = layer.slots_by_id().unwrap_or_default().into_iter();
        let particles: Vec<_> =
            slots.filter_map(|slot| Some((layer.particle(slot, 0)?, slot))).collect();
        let largest = |measure: &dyn Fn(&Particle) -> f32| {
            f64::from(particles.iter().map(|(particle, _)| measure(particle)).fold(0.0, f32::max))
        };
        let (position, speed) =
            (largest(&|each| each.position.length()), largest(&|each| each.velocity.length()));
        let spin =
            (block.min_spin.abs() + block.spin_range) * largest(&|each| each.age as f32) as f32;
        let turns = f64::from(1.0 + block.min_rotation.abs() + block.rotation_range + spin);
        // Each tick's rounding stays in a particle, for as long as it and its ancestors have flown apart.
        let share = tolerance.relative + tolerance.drift * layer.ticks_apart as f64;
        let second =
            position + speed + f64::from(block.gravity.length()) / f64::from(TICKS_PER_SECOND);
        let allowed = Allowed {
            position: share * second,
            velocity: share * second,
            size: tolerance.relative
                * f64::from(layer.pose.sizes.end * layer.pose.size_scale.element_sum()),
            color: tolerance.relative * largest(&|each| each.color.max_element()).max(1.0),
            rotation: share * turns * 360.0,
        };
        Self { layer, offered: state.offered, particles, allowed }
    }

    /// Compares `found`, which is sorted by id. Where a particle differs from the CPU's but lies
    /// among the `nudged` ones, its fate hung on a rounding error, and it is counted as borderline.
    pub fn judge(
        &self,
        comparison: &mut Comparison,
        instance: u32,
        found: &[Particle],
        nudged: &[Nudged],
    ) {
        // If an event hung on a rounding error, so did the number of every birth after it.
        let renumbered = nudged.iter().any(|other| other.offered != self.offered);
        let (mut found, mut wanted) = (found.iter().peekable(), self.particles.iter().peekable());
        let mut unmatched = 0u32;
        while let Some(id) = found
            .peek()
            .map(|each| each.id)
            .into_iter()
            .chain(wanted.peek().map(|each| each.0.id))
            .min()
        {
            let (found, wanted) =
                (found.next_if(|each| each.id == id), wanted.next_if(|each| each.0.id == id));
            let others = || nudged.iter().map(|other| other.find(id));
            let newborn = |particle: &Particle| {
                renumbered && particle.age * f64::from(TICKS_PER_SECOND) < 1.0
            };
            comparison.particles += 1;
            let (Some(found), Some(&(ref wanted, slot))) = (found, wanted) else {
                let excused = others().any(|other| other.is_some() == found.is_some())
                    || found.or(wanted.map(|each| &each.0)).is_some_and(newborn);
                if excused {
                    comparison.borderline += 1;
                } else {
                    unmatched += 1;
                    comparison.note(
                        instance,
                        self.layer,
                        id,
                        FieldError { field: Field::Count, error: unmatched.into(), allowed: 0.0 },
                    );
                }
                continue;
            };
            let differs = |errors: &[FieldError]| {
                errors.iter().any(|each| each.error.is_nan() || each.error > each.allowed)
            };
            let mut errors = self.errors(found, &[wanted], &[]);
            if differs(&errors) {
                let among: Vec<_> = others().flatten().chain([wanted]).collect();
                errors =
                    self.errors(found, &among, &self.looks_at_its_own_stage(found, wanted, slot));
                comparison.borderline += u64::from(!differs(&errors) || newborn(found));
                if newborn(found) {
                    continue;
                }
            }
            errors.into_iter().for_each(|error| comparison.note(instance, self.layer, id, error));
        }
    }

    /// Age and speed are judged on their own, so a track's edge must not make them count twice.
    fn looks_at_its_own_stage(
        &self,
        found: &Particle,
        wanted: &Particle,
        slot: u32,
    ) -> Vec<(Vec4, f32)> {
        let older = ((found.age - wanted.age) * f64::from(AGE_UNITS_PER_SECOND)).round() as i32;
        let faster = found.velocity.length() / wanted.velocity.length().max(1e-20);
        [-1e-6, 0.0, 1e-6]
            .into_iter()
            .filter_map(|slack| self.layer.look_at_stage(slot, older, faster, slack))
            .collect()
    }

    /// How far `found` lies outside the range of some particles, with some `more_looks`.
    fn errors(
        &self,
        found: &Particle,
        among: &[&Particle],
        more_looks: &[(Vec4, f32)],
    ) -> [FieldError; 7] {
        let outside = |part: &dyn Fn(&Particle) -> Vec3| {
            let start = Bounds { min: Vec3::MAX, max: Vec3::MIN };
            let (range, value) =
                (among.iter().fold(start, |range, each| range.with(part(each))), part(found));
            let range = range.plus(Bounds::about((range.max - range.min) * ROUNDING_PER_NUDGE));
            if value.is_nan() {
                f64::INFINITY
            } else {
                value.distance(value.max(range.min).min(range.max)).into()
            }
        };
        let look = |particle: &Particle| (particle.color, particle.size);
        let looks = among.iter().map(|each| look(each)).chain(more_looks.iter().copied());
        let (color, size) = look_errors(look(found), looks);
        let allowed = &self.allowed;
        [
            (Field::Id, (found.layer != self.layer.index).into(), 0.0),
            (Field::Position, outside(&|each| each.position), allowed.position),
            (Field::Velocity, outside(&|each| each.velocity), allowed.velocity),
            (Field::Age, outside(&|each| Vec3::X * (each.age - found.age) as f32), 0.0),
            (Field::Size, size, allowed.size),
            (Field::Color, color, allowed.color),
            (
                Field::Rotation,
                outside(&|each| Vec3::X * around(each.rotation - found.rotation, 360.0) as f32),
                allowed.rotation,
            ),
        ]
        .map(|(field, error, allowed)| FieldError { field, error, allowed })
    }
}
