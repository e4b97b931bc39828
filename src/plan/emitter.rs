use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};

use super::{
    AGE_UNITS_PER_SECOND, AreaPlan, ColliderPlan, Curves, Ease, Features, Modulation,
    SourceVariant, Variant, capacity::Lineage, motion::MotionPlan, placing::Placing,
};
use crate::effect::{
    Effect, EffectError, Emitter, Force, ForceKind, Fuzzy, Layer, Look, Parent, Problem, Solid,
    Trigger,
    validate::{Within, is_one},
};

#[derive(Debug)]
pub struct EmitterPlan {
    /// Its index in the effect.
    pub layer: usize,
    pub emitter: Emitter,
    pub variant: Variant,
    pub features: Features,
    pub lineage: Lineage,
    /// Each sub-emitter's layer, and when it gives birth.
    pub children: Vec<(usize, Parent)>,
    pub knobs: EmitterKnobs,
    pub curves: Arc<Curves>,
    pub speed_curves: Arc<Curves>,
    pub rate: Option<Arc<Curves>>,
    pub drag: Modulation,
    pub spin: Modulation,
    pub area: AreaPlan,
    pub forces: Vec<ForcePlan>,
    pub colliders: Vec<ColliderPlan>,
    pub motion: Option<MotionPlan>,
}

#[derive(Clone, Debug)]
pub struct ForcePlan {
    pub kind: ForceKind,
    pub strength: Modulation,
}

impl ForcePlan {
    pub fn new(force: &Force) -> Self {
        Self { kind: force.kind, strength: Modulation::new(&force.over_life, &force.over_speed) }
    }
}

impl EmitterPlan {
    pub(super) fn new(
        effect: &Effect,
        index: usize,
        lineage: Lineage,
        curves: Arc<Curves>,
        earlier: Option<&Self>,
    ) -> Result<Self, EffectError> {
        let layer = &effect.layers[index];
        let (emitter, look) = (layer.emitter().expect("only emitters have a lineage"), &layer.look);
        let children = effect.layers.iter().enumerate().filter_map(|(child, other)| {
            let from = other.emitter()?.from.as_ref().filter(|from| from.layer == layer.name)?;
            Some((child, from.clone()))
        });
        let children: Vec<_> = children.collect();
        let wanted = wanted_features(emitter, look, &children);
        let features = earlier.map_or_else(
            || wanted.iter().map(|(_, features)| *features).collect(),
            |earlier| earlier.features,
        );
        if let Some((key, _)) = wanted.iter().find(|(_, wanted)| !features.contains(*wanted)) {
            return Err(EffectError::new(*key, Problem::NotLoaded));
        }

        let area = match earlier.filter(|earlier| earlier.emitter.area == emitter.area) {
            Some(earlier) => earlier.area.clone(),
            None => AreaPlan::new(&emitter.area).within("emitter")?,
        };
        let compiled = earlier.and_then(|earlier| earlier.motion.as_ref());
        let motion = emitter.motion.as_ref().map(|motion| MotionPlan::new(motion, compiled));
        Ok(Self {
            layer: index,
            variant: Variant::new(SourceVariant::Emitter(features & Features::SHOWN), look),
            features,
            lineage,
            children,
            knobs: EmitterKnobs::new(layer, emitter),
            curves,
            speed_curves: Curves::over_speed(look).shared(earlier.map(|plan| &plan.speed_curves)),
            rate: Curves::of_factor(&emitter.rate_over_time),
            drag: Modulation::new(&emitter.drag_over_life, &emitter.drag_over_speed),
            spin: Modulation::new(&look.spin_over_life, &look.spin_over_speed),
            area,
            forces: emitter.forces.iter().map(ForcePlan::new).collect(),
            colliders: emitter.colliders.iter().map(ColliderPlan::new).collect(),
            motion: motion.transpose().within("emitter")?,
            emitter: emitter.clone(),
        })
    }

    /// Whether its stated capacity can turn births away.
    pub fn may_fill(&self) -> bool {
        self.emitter.capacity.is_some_and(|stated| u64::from(stated) < self.lineage.expected)
    }

    /// Whether only gravity and steady drag move its particles.
    pub fn is_ballistic(&self) -> bool {
        !self.features.intersects(Features::STEERED | Features::COLLIDES)
    }
}

impl Emitter {
    /// A cone's axis as a unit vector, within the plane if the emitter is planar.
    pub(crate) fn launch_axis(&self, direction: Vec3) -> Vec3 {
        if self.planar { direction.with_z(0.0) } else { direction }.normalize_or(Vec3::Y)
    }
}

/// Each feature in use, with the key that asks for it.
fn wanted_features(
    emitter: &Emitter,
    look: &Look,
    children: &[(usize, Parent)],
) -> Vec<(&'static str, Features)> {
    use Features as F;
    let plain = Look::default();
    let (tracked, spin_tracked) = (F::STEERED | F::MODULATED, F::METERED | F::MODULATED | F::TURNS);
    let world = tracked
        | F::PULLED
        | F::STIRRED
        | F::COLLIDES
        | F::BOXES
        | F::HEIGHTS
        | F::DISTANCES
        | F::DEPTHS;
    let measured = children.iter().any(|(_, from)| matches!(from.on, Trigger::Distance(_)));
    let switches = [
        ("emitter.from", emitter.from.is_some(), F::CHILD),
        ("emitter.from", emitter.from.as_ref().is_some_and(|from| from.inherit_color), F::TINTED),
        ("emitter", !children.is_empty(), F::PARENT),
        ("emitter", measured, F::METERED),
        ("emitter.drag_over_life", !is_one(&emitter.drag_over_life), tracked),
        ("emitter.drag_over_speed", !is_one(&emitter.drag_over_speed), tracked),
        ("emitter.max_speed", emitter.max_speed.is_some(), F::STEERED),
        ("emitter.motion", emitter.motion.is_some(), F::STEERED),
        ("emitter.world_mask", emitter.world_mask != 0, world),
        ("look.size_over_speed", look.size_over_speed != plain.size_over_speed, F::SPEED_LOOK),
        ("look.color_over_speed", look.color_over_speed != plain.color_over_speed, F::SPEED_LOOK),
        ("look.alpha_over_speed", look.alpha_over_speed != plain.alpha_over_speed, F::SPEED_LOOK),
        ("look.rotation", look.rotation != plain.rotation, F::TURNS),
        ("look.spin", look.spin != plain.spin, F::TURNS),
        ("look.spin_over_life", !is_one(&look.spin_over_life), spin_tracked),
        ("look.spin_over_speed", !is_one(&look.spin_over_speed), spin_tracked),
    ];
    let forces = emitter.forces.iter().map(|force| {
        let steady = is_one(&force.over_life) && is_one(&force.over_speed);
        let kind = match force.kind {
            ForceKind::Wind(_) | ForceKind::Forward(_) => F::empty(),
            ForceKind::Turbulence(_) => F::STIRRED,
            _ => F::PULLED,
        };
        ("emitter.forces", kind | if steady { F::STEERED } else { tracked })
    });
    let colliders = emitter.colliders.iter().map(|collider| {
        let kind = match collider.solid {
            Solid::Plane { .. } => F::empty(),
            Solid::HeightField { .. } => F::HEIGHTS,
            Solid::DistanceField { .. } => F::DISTANCES,
            _ => F::BOXES,
        };
        ("emitter.colliders", kind | F::COLLIDES)
    });
    let switched_on = switches.into_iter().filter(|(_, on, _)| *on);
    switched_on.map(|(key, _, features)| (key, features)).chain(forces).chain(colliders).collect()
}

/// Every number of an emitter layer that eases when it is edited: those that living particles
/// draw anew from their id. Pairs are the ends of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EmitterKnobs {
    /// In age units.
    pub lifetime: DVec2,
    pub size: Vec2,
    /// In turns, and turns a second.
    pub rotation: Vec2,
    pub spin: Vec2,
    pub tint: [Vec3; 2],
    pub placing: Placing,
}

impl EmitterKnobs {
    fn new(layer: &Layer, emitter: &Emitter) -> Self {
        let ends = |Fuzzy { min, max }| Vec2::new(min, max);
        let look = &layer.look;
        Self {
            lifetime: lifetime_units(emitter),
            size: ends(look.size),
            rotation: ends(look.rotation) / 360.0,
            spin: ends(look.spin) / 360.0,
            tint: [look.tint.min.0, look.tint.max.0],
            placing: Placing::new(layer),
        }
    }
}

impl Ease for EmitterKnobs {
    fn part_way(&self, to: &Self, share: f64) -> Self {
        let pair = |from: Vec2, to: Vec2| from + (to - from) * share as f32;
        Self {
            lifetime: self.lifetime + (to.lifetime - self.lifetime) * share,
            size: pair(self.size, to.size),
            rotation: pair(self.rotation, to.rotation),
            spin: pair(self.spin, to.spin),
            tint: [0, 1].map(|end| self.tint[end] + (to.tint[end] - self.tint[end]) * share as f32),
            placing: self.placing.part_way(&to.placing, share),
        }
    }
}

/// The shortest and longest lifetimes.
pub(super) fn lifetime_units(emitter: &Emitter) -> DVec2 {
    let seconds = Vec2::new(emitter.lifetime.min, emitter.lifetime.max).as_dvec2();
    (seconds * f64::from(AGE_UNITS_PER_SECOND)).round().max(DVec2::ONE)
}
