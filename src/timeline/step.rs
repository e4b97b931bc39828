//! One tick of one emitter, as both simulators carry it out. `sim/step.wgsl` explains the fields.

use std::{f64::consts::TAU, sync::Arc};

use glam::{Affine3A, DVec2, DVec3, Vec3, Vec3A};

use super::Time;
use crate::{
    effect::{Attractor, ForceKind, Keep, Trigger, Vortex},
    plan::{
        AGE_UNITS_PER_SECOND, ColliderPlan, Curves, EmitterBlock, ForcePlan, Modulation, SolidKind,
        largest_scale,
    },
};

/// Stands for no limit, and is small enough to square.
pub const FAR: f32 = 1e18;
/// The noise repeats after this many of its own units.
const NOISE_PERIOD: f64 = 768.0;

#[derive(Clone, Debug)]
pub struct EmitterStep {
    pub source: EmitterBlock,
    pub curves: Arc<Curves>,
    pub valid: u32,
    pub length: u32,
    pub limit: u32,
    pub shift: Vec3,
    pub max_speed: f32,
    pub flat: Vec3,
    pub radius: f32,
    pub time: f32,
    /// World units in one of the effect's.
    pub scale: f32,
    pub forces: Vec<PlacedForce>,
    pub colliders: Vec<PlacedCollider>,
    pub volleys: Vec<Volley>,
    pub first_id: u32,
    pub offered: u32,
    /// Whether the parent has events for it.
    pub listens: bool,
    pub restart: bool,
    pub tick: i64,
    pub run: u32,
    /// From the layer's space to the particles', at the start of the tick and at its end.
    pub birthplaces: [Affine3A; 2],
    pub from_parent: Affine3A,
}

impl EmitterStep {
    pub fn may_give_birth(&self) -> bool {
        self.offered > 0 || self.listens
    }

    /// A trail's events for each age unit, or for each unit of distance.
    pub fn density(&self, trigger: Trigger) -> f32 {
        match trigger {
            // A hair more, so that an event which falls on the moment of death is not rounded away.
            Trigger::Rate(rate) => rate / AGE_UNITS_PER_SECOND as f32 * (1.0 + 2.0 * f32::EPSILON),
            Trigger::Distance(distance) => (distance * self.scale).max(1e-9).recip(),
            Trigger::Birth | Trigger::Death | Trigger::Collision => 0.0,
        }
    }
}

/// Evenly spaced births. Times are in 2⁻³⁰ ticks.
#[derive(Clone, Copy, Debug)]
pub struct Volley {
    pub first_rank: u32,
    /// From the first birth to the end of the tick.
    pub age: u32,
    pub spacing: u32,
    /// Where the instance stood when the host asked for them. In a step, where the layer did.
    pub place: Option<Affine3A>,
}

/// The kinds in `sim/force.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForceCode {
    Wind,
    Forward,
    Attractor,
    Vortex,
    Turbulence,
}

/// `Force` in `sim/force.wgsl`.
#[derive(Clone, Debug)]
pub struct PlacedForce {
    pub kind: ForceCode,
    pub position: Vec3,
    pub strength: f32,
    pub vector: Vec3,
    pub inner_radius: f32,
    pub outer_radius: f32,
    pub falloff: f32,
    pub extra: f32,
    pub tracks: Modulation,
}

/// What a force is placed by, in the particles' space.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// From the space that the force is given in.
    pub transform: Affine3A,
    pub layer_origin: Vec3,
    pub layer_axis: Vec3,
    /// Noise stays where it is when the instance moves.
    pub noise_origin: DVec3,
    pub tick: i64,
}

impl PlacedForce {
    pub fn new(force: &ForcePlan, setting: &Setting) -> Self {
        let Setting { transform, layer_origin, layer_axis, .. } = *setting;
        let scale = largest_scale(transform).max(1e-9);
        let simple = |kind, strength, vector| Self {
            kind,
            position: Vec3::ZERO,
            strength,
            vector,
            inner_radius: 1.0,
            outer_radius: FAR,
            falloff: 0.0,
            extra: 0.0,
            tracks: force.strength.clone(),
        };
        let attractor = |own: Attractor| Self {
            position: transform.transform_point3(own.position),
            inner_radius: own.inner_radius * scale,
            outer_radius: own.outer_radius.map_or(FAR, |radius| radius * scale),
            falloff: own.falloff,
            extra: own.shell.unwrap_or(0.0) * scale,
            ..simple(ForceCode::Attractor, own.strength * scale.powf(1.0 + own.falloff), Vec3::ZERO)
        };
        let vortex =
            |Vortex { position, axis, strength, pull, falloff, inner_radius, outer_radius }| Self {
                kind: ForceCode::Vortex,
                vector: transform.transform_vector3(axis).normalize_or(Vec3::Y),
                extra: pull * scale.powf(1.0 + falloff),
                ..attractor(Attractor {
                    position,
                    strength,
                    falloff,
                    inner_radius,
                    outer_radius,
                    shell: None,
                })
            };
        // Small enough that a particle born on the origin gets the whole push almost at once.
        let inner_radius = 1e-3;
        match force.kind {
            ForceKind::Wind(wind) => {
                simple(ForceCode::Wind, wind.strength, transform.transform_vector3(wind.velocity))
            }
            ForceKind::Forward(strength) => {
                simple(ForceCode::Forward, strength * scale, Vec3::ZERO)
            }
            ForceKind::Attractor(own) => attractor(own),
            ForceKind::Vortex(own) => vortex(own),
            ForceKind::Radial(strength) => Self {
                position: layer_origin,
                ..attractor(Attractor { strength: -strength, inner_radius, ..Attractor::default() })
            },
            ForceKind::Tangential(strength) => Self {
                position: layer_origin,
                vector: layer_axis,
                ..vortex(Vortex { strength, inner_radius, ..Vortex::default() })
            },
            ForceKind::Turbulence(own) => {
                let turns = Time::seconds_of_tick(setting.tick) * f64::from(own.frequency);
                let vector =
                    DVec2::from_angle(turns.fract() * TAU).as_vec2().extend(own.octaves as f32);
                Self {
                    position: (setting.noise_origin % (NOISE_PERIOD * f64::from(own.size * scale)))
                        .as_vec3(),
                    inner_radius: own.size * scale,
                    ..simple(ForceCode::Turbulence, own.strength * scale, vector)
                }
            }
        }
    }
}

/// `Collider` in `sim/collider.wgsl`.
#[derive(Clone, Debug)]
pub struct PlacedCollider {
    pub plan: ColliderPlan,
    pub to_own: Affine3A,
    pub scale: f32,
    pub velocity: Vec3,
}

impl PlacedCollider {
    /// `placings` lead from the space that it is given in to the particles', at each end of the
    /// tick. `None` if one of them is flat.
    pub fn new(plan: &ColliderPlan, placings: [Affine3A; 2]) -> Option<Self> {
        let [start, end] = placings.map(|placing| placing * plan.placing);
        let velocity =
            Vec3::from(end.translation - start.translation) * crate::plan::TICKS_PER_SECOND as f32;
        let to_own = inverse(end)?;
        Some(Self { plan: plan.clone(), to_own, scale: largest_scale(to_own).recip(), velocity })
    }

    /// Adds it to a list. A box that keeps particles in goes as its six walls, so that a particle
    /// can rest against several at once.
    pub fn add_to(self, list: &mut Vec<Self>) {
        let plan = &self.plan;
        if plan.kind != SolidKind::RoundedBox || plan.keep == Keep::Out || plan.rounding > 0.0 {
            return list.push(self);
        }
        let walls = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(|(axis, side)| {
            // A plane reads only y, which is the distance from the wall.
            let mut wall_from_box =
                Affine3A { translation: Vec3A::Y * plan.half_size[axis], ..Affine3A::ZERO };
            wall_from_box.matrix3.col_mut(axis).y = -side;
            let plan = ColliderPlan { kind: SolidKind::Plane, keep: Keep::Out, ..plan.clone() };
            Self { plan, to_own: wall_from_box * self.to_own, ..self }
        });
        list.extend(walls);
    }
}

pub fn inverse(transform: Affine3A) -> Option<Affine3A> {
    let matrix3 = transform.matrix3.try_inverse()?;
    Some(Affine3A { matrix3, translation: -(matrix3 * transform.translation) })
        .filter(Affine3A::is_finite)
}
