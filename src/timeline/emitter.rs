//! One emitter layer of one instance: its steps and its pose.

use std::sync::Arc;

use glam::{Affine3A, DVec3, UVec3, Vec3};

use super::{
    EmitterStep, PlacedCollider, PlacedForce, Pose, Time, World,
    easing::Easing,
    path::Path,
    reach::Reach,
    step::{FAR, Setting, inverse},
};
use crate::{
    effect::Space,
    plan::{
        AGE_UNITS_PER_TICK, EmitterBlock, EmitterKnobs, EmitterPlan, Features, Hues, Room,
        SourceBlock, TICKS_PER_SECOND, largest_scale,
    },
};

/// The clock that a user's motion sees wraps after an hour, so that `f32` can hold it.
const CLOCK_TICKS: i64 = 3600 * TICKS_PER_SECOND as i64;

#[derive(Clone, Debug)]
pub struct EmitterTimeline {
    pub plan: Arc<EmitterPlan>,
    pub room: Room,
    /// The last step. Its vectors are used again for the next.
    pub step: EmitterStep,
    /// Whether a simulator is to carry out `step`.
    pub stepping: bool,
    /// Whether any of its slots may be in use.
    pub active: bool,
    easing: Easing<EmitterKnobs>,
    reach: Reach,
}

/// What all of an instance's emitters share in a tick.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub tick: i64,
    /// The instance's, at the start of the tick and at its end.
    pub transforms: [Affine3A; 2],
    pub path: &'a Path,
    pub world: &'a World,
}

impl EmitterTimeline {
    pub(super) fn new(plan: &Arc<EmitterPlan>, stream: UVec3, room: Room, run: u32) -> Self {
        let step = EmitterStep {
            source: EmitterBlock { stream, ..EmitterBlock::default() },
            curves: plan.curves.clone(),
            valid: 0,
            length: 0,
            limit: u32::MAX,
            shift: Vec3::ZERO,
            max_speed: FAR,
            flat: Vec3::ZERO,
            radius: 0.0,
            time: 0.0,
            scale: 1.0,
            forces: Vec::new(),
            colliders: Vec::new(),
            volleys: Vec::new(),
            first_id: 0,
            offered: 0,
            listens: false,
            restart: false,
            tick: 0,
            run,
            birthplaces: [Affine3A::IDENTITY; 2],
            from_parent: Affine3A::IDENTITY,
        };
        let easing = Easing::new(plan.knobs, &plan.curves);
        Self {
            plan: plan.clone(),
            room,
            step,
            stepping: false,
            active: false,
            easing,
            reach: Reach::default(),
        }
    }

    pub(super) fn retarget(&mut self, plan: &Arc<EmitterPlan>, ticks: u32) {
        self.easing.retarget(plan.knobs, &plan.curves, ticks);
        self.reach.replan();
        self.plan = plan.clone();
    }

    /// Ticks by which its particles may outlive what the plan says, while an edit eases in.
    pub(super) fn lag(&self) -> u64 {
        let lifetimes = [&self.easing.shown, &self.easing.lead].map(|knobs| knobs.lifetime.y);
        let excess = lifetimes[0].max(lifetimes[1]) - self.plan.knobs.lifetime.y;
        (excess / f64::from(AGE_UNITS_PER_TICK)).ceil() as u64
    }

    pub(super) fn ease(&mut self, ticks: u64) {
        for _ in 0..ticks {
            if self.easing.is_settled() {
                break;
            }
            self.easing = self.easing.advanced(1.0);
        }
    }

    /// From the layer's space to the instance's.
    pub(super) fn placing(&self) -> Affine3A {
        self.easing.shown.placing.transform()
    }

    pub(super) fn is_local(&self) -> bool {
        self.plan.emitter.space == Space::Local
    }

    /// Makes `step` one that moves every particle by `shift` and counts them. Slots from `valid` on
    /// are emptied.
    pub(super) fn recount(&mut self, tick: i64, valid: u32, shift: Vec3, restart: bool) {
        let shift = if self.is_local() { Vec3::ZERO } else { shift };
        self.reach.shift(shift);
        if valid == 0 {
            self.reach = Reach::default();
        }
        let step = &mut self.step;
        (step.length, step.valid, step.shift, step.restart) = (0, valid, shift, restart);
        (step.offered, step.listens, step.tick) = (0, false, tick);
        step.forces.clear();
        step.colliders.clear();
        self.stepping = true;
    }

    /// Makes `step` a whole tick, but for its births. `parent` is the parent's space, if it steps.
    pub(super) fn tick(&mut self, around: Surroundings, parent: Option<Space>) {
        let (plan, knobs) = (&*self.plan, &self.easing.shown);
        let (emitter, [_, instance]) = (&plan.emitter, around.transforms);
        let local = emitter.space == Space::Local;
        // From the effect's space, and from the world's, to the particles'.
        let from_effect = if local { [Affine3A::IDENTITY; 2] } else { around.transforms };
        let from_world = match local {
            true => around.transforms.map(|transform| inverse(transform).unwrap_or(Affine3A::ZERO)),
            false => [Affine3A::IDENTITY; 2],
        };
        let scale = largest_scale(from_effect[1]);

        let step = &mut self.step;
        let placing = knobs.placing.transform();
        step.birthplaces = from_effect.map(|transform| transform * placing);
        if emitter.from.is_some() {
            // Its places are added to those of events, which are already in the particles' space.
            step.birthplaces[1].translation -= from_effect[1].translation;
        }
        for place in step.volleys.iter_mut().filter_map(|volley| volley.place.as_mut()) {
            *place = if local { placing } else { *place * placing };
        }
        let axes = step.birthplaces[1].matrix3;
        step.flat = if emitter.planar {
            axes.x_axis.cross(axes.y_axis).normalize_or_zero().into()
        } else {
            Vec3::ZERO
        };
        (step.length, step.valid, step.shift, step.restart) =
            (AGE_UNITS_PER_TICK, u32::MAX, Vec3::ZERO, false);
        (step.tick, step.scale, step.listens) = (around.tick, scale, parent.is_some());
        step.limit = emitter.capacity.unwrap_or(u32::MAX);
        step.max_speed = emitter.max_speed.map_or(FAR, |limit| limit * scale);
        step.radius = emitter.radius * scale;
        step.time = Time::seconds_of_tick(around.tick.rem_euclid(CLOCK_TICKS)) as f32;
        step.from_parent = match (parent, local) {
            (Some(Space::Local), false) => instance,
            (Some(Space::World), true) => from_world[1],
            _ => Affine3A::IDENTITY,
        };
        step.curves = self.easing.curves();
        let lifetime = knobs.lifetime.round().as_uvec2();
        step.source = EmitterBlock {
            now: (around.tick as u32).wrapping_mul(AGE_UNITS_PER_TICK),
            gravity: (emitter.gravity - step.flat * step.flat.dot(emitter.gravity)) * scale,
            drag: emitter.drag,
            min_tint: knobs.tint[0],
            tint_range: knobs.tint[1] - knobs.tint[0],
            per_speed: (emitter.speed_range * scale).max(1e-12).recip(),
            min_lifetime: lifetime.x,
            lifetime_range: lifetime.y.saturating_sub(lifetime.x),
            min_size: knobs.size.x,
            size_range: knobs.size.y - knobs.size.x,
            min_rotation: knobs.rotation.x,
            rotation_range: knobs.rotation.y - knobs.rotation.x,
            min_spin: knobs.spin.x,
            spin_range: knobs.spin.y - knobs.spin.x,
            ..step.source
        };
        if plan.is_ballistic() {
            if plan.lineage.parent.is_none() {
                self.reach.note(plan, step, around.tick);
            }
        } else {
            self.place_forces(around, from_effect[1], from_world[1]);
            self.place_colliders(around, from_effect, from_world);
        }
    }

    fn place_forces(&mut self, around: Surroundings, from_effect: Affine3A, from_world: Affine3A) {
        let (step, emitter) = (&self.step, &self.plan.emitter);
        let birthplace = from_effect * self.placing();
        let own = Setting {
            transform: from_effect,
            layer_origin: birthplace.translation.into(),
            layer_axis: if emitter.planar {
                step.flat
            } else {
                birthplace.transform_vector3(Vec3::Y).normalize_or(Vec3::Y)
            },
            noise_origin: if self.is_local() { DVec3::ZERO } else { around.world.origin },
            tick: around.tick,
        };
        let shared = Setting { transform: from_world, ..own };
        let worlds =
            around.world.forces.values().filter(|(_, mask)| mask & emitter.world_mask != 0);
        let forces = self
            .plan
            .forces
            .iter()
            .map(|force| (force, &own))
            .chain(worlds.map(|(force, _)| (force, &shared)));
        self.step.forces.clear();
        self.step.forces.extend(forces.map(|(force, setting)| PlacedForce::new(force, setting)));
    }

    fn place_colliders(
        &mut self,
        around: Surroundings,
        from_effect: [Affine3A; 2],
        from_world: [Affine3A; 2],
    ) {
        let Surroundings { tick, path, world, .. } = around;
        let mask = self.plan.emitter.world_mask;
        // A tick may be longer than the frame, and the collider's speed is then taken to have held.
        let end_share = path.share_at(tick);
        let frame_ticks =
            (path.frame.end - path.frame.start).seconds() * f64::from(TICKS_PER_SECOND);
        let tick_share =
            if end_share > 0.0 && frame_ticks > 0.0 { frame_ticks.recip() as f32 } else { 0.0 };
        let worlds = world.colliders.values().filter(|each| each.mask & mask != 0).map(|each| {
            let back = |share: f32| Affine3A::from_translation(each.movement * (share - 1.0));
            PlacedCollider::new(
                &each.plan,
                [from_world[0] * back(end_share - tick_share), from_world[1] * back(end_share)],
            )
        });
        let depth = world.depth.filter(|depth| depth.mask & mask != 0);
        let depth = depth.map(|depth| PlacedCollider::new(&depth.plan(), from_world));
        let own =
            self.plan.colliders.iter().map(|collider| PlacedCollider::new(collider, from_effect));
        self.step.colliders.clear();
        own.chain(worlds)
            .chain(depth)
            .flatten()
            .for_each(|each| each.add_to(&mut self.step.colliders));
    }

    /// The layer `ahead` ticks after its last, for an instance placed by `transform`.
    pub(super) fn pose(&self, transform: Affine3A, ahead: f64) -> Pose {
        let (plan, knobs, curves) = (&self.plan, &self.easing.shown, &self.step.curves);
        let hues = || {
            curves
                .hues?
                .times(plan.speed_curves.hues?)?
                .times(Hues::default().with_blend(knobs.tint)?)
        };
        let [life, speed] = [curves, &plan.speed_curves].map(|curves| &curves.size);
        Pose {
            variant: plan.variant,
            source: SourceBlock::Emitter(EmitterBlock { ahead: ahead as f32, ..self.step.source }),
            count: if self.active { self.room.slots } else { 0 },
            curves: curves.clone(),
            speed_curves: plan
                .features
                .contains(Features::SPEED_LOOK)
                .then(|| plan.speed_curves.clone()),
            transform: if self.is_local() { transform } else { Affine3A::IDENTITY },
            bounds: self.reach.bounds(),
            sizes: knobs.size.x * life.start * speed.start..knobs.size.y * life.end * speed.end,
            size_scale: plan.variant.size_scale(transform),
            tint: Vec3::ONE,
            hues: hues().filter(|_| !plan.features.contains(Features::TINTED)),
        }
    }
}
