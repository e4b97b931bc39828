//! Forces and colliders that belong to no effect.

use glam::{Affine3A, DVec3, Vec3};
use slotmap::{SlotMap, new_key_type};

use crate::{
    effect::{Collider, Contact, EffectError, Force, ForceKind, Keep, MAX_ITEMS, validate},
    plan::{ColliderPlan, ForcePlan, SolidKind},
};

new_key_type! {
    /// One of a [`World`]'s forces.
    pub struct ForceId;
    /// One of a [`World`]'s colliders.
    pub struct ColliderId;
}

/// A change that a [`World`] refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The force or collider is not allowed.
    #[error(transparent)]
    Invalid(#[from] EffectError),
    /// The handle is stale.
    #[error("the force or collider was removed; add a new one")]
    Removed,
    /// There are too many.
    #[error("a world holds {MAX_ITEMS} forces and {MAX_ITEMS} colliders; remove one first")]
    Full,
}

/// Forces and colliders in world space. Each acts on the emitters whose `world_mask` shares a bit
/// with its own mask.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub(super) forces: SlotMap<ForceId, (ForcePlan, u32)>,
    pub(super) colliders: SlotMap<ColliderId, WorldCollider>,
    pub(crate) depth: Option<DepthCollider>,
    /// Where the first origin now is.
    pub(super) origin: DVec3,
    /// The share of this update's time that is not simulated.
    pub(super) dropped_share: f32,
}

#[derive(Clone, Debug)]
pub(super) struct WorldCollider {
    pub plan: ColliderPlan,
    pub mask: u32,
    /// Where it was when the last update ended.
    settled: Vec3,
    /// How far it goes in this update.
    pub movement: Vec3,
}

/// How particles collide with the host's depth buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthCollider {
    /// It acts on emitters whose `world_mask` shares a bit with this. All, by default.
    pub mask: u32,
    /// How deep every surface is taken to be. Particles pass behind that. 0.5 world units.
    pub thickness: f32,
    /// What a contact does.
    pub contact: Contact,
}

impl Default for DepthCollider {
    fn default() -> Self {
        Self { mask: u32::MAX, thickness: 0.5, contact: Contact::default() }
    }
}

impl DepthCollider {
    pub(crate) fn check(&self) -> Result<(), EffectError> {
        validate::positive("thickness", self.thickness).and(validate::contact(self.contact))
    }

    pub(super) fn plan(&self) -> ColliderPlan {
        ColliderPlan {
            kind: SolidKind::Depth,
            placing: Affine3A::IDENTITY,
            half_size: Vec3::X * self.thickness,
            rounding: 0.0,
            grid: None,
            caution: 0.0,
            least_step: self.thickness / 2.0,
            keep: Keep::Out,
            contact: self.contact,
        }
    }
}

impl World {
    /// Adds a force.
    ///
    /// # Errors
    /// The force is invalid, or the world is full.
    pub fn add_force(&mut self, force: &Force, mask: u32) -> Result<ForceId, WorldError> {
        validate::force(force)?;
        let has_room = self.forces.len() < MAX_ITEMS;
        has_room.then(|| self.forces.insert((ForcePlan::new(force), mask))).ok_or(WorldError::Full)
    }

    /// Moves or changes a force.
    ///
    /// # Errors
    /// The force is invalid, or was removed.
    pub fn set_force(&mut self, id: ForceId, force: &Force) -> Result<(), WorldError> {
        validate::force(force)?;
        self.forces.get_mut(id).ok_or(WorldError::Removed)?.0 = ForcePlan::new(force);
        Ok(())
    }

    /// Removes a force.
    ///
    /// # Errors
    /// It was already removed.
    pub fn remove_force(&mut self, id: ForceId) -> Result<(), WorldError> {
        self.forces.remove(id).map(drop).ok_or(WorldError::Removed)
    }

    /// Adds a collider.
    ///
    /// # Errors
    /// The collider is invalid, or the world is full.
    pub fn add_collider(
        &mut self,
        collider: &Collider,
        mask: u32,
    ) -> Result<ColliderId, WorldError> {
        validate::collider(collider)?;
        let plan = ColliderPlan::new(collider);
        let added = WorldCollider {
            settled: plan.placing.translation.into(),
            plan,
            mask,
            movement: Vec3::ZERO,
        };
        (self.colliders.len() < MAX_ITEMS)
            .then(|| self.colliders.insert(added))
            .ok_or(WorldError::Full)
    }

    /// Moves or changes a collider. It travels to its new place during the next update, and strikes
    /// what is in its way. To put it elsewhere at once, remove it and add it again.
    ///
    /// # Errors
    /// The collider is invalid, or was removed.
    pub fn set_collider(&mut self, id: ColliderId, collider: &Collider) -> Result<(), WorldError> {
        validate::collider(collider)?;
        self.colliders.get_mut(id).ok_or(WorldError::Removed)?.plan = ColliderPlan::new(collider);
        Ok(())
    }

    /// Removes a collider.
    ///
    /// # Errors
    /// It was already removed.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<(), WorldError> {
        self.colliders.remove(id).map(drop).ok_or(WorldError::Removed)
    }

    pub(crate) fn begin_frame(&mut self, dropped_share: f32) {
        self.dropped_share = dropped_share;
        for collider in self.colliders.values_mut() {
            let position = collider.plan.placing.translation.into();
            collider.movement = (position - std::mem::replace(&mut collider.settled, position))
                * (1.0 - dropped_share);
        }
    }

    pub(super) fn is_moving(&self, mask: u32) -> bool {
        self.colliders.values().any(|each| each.mask & mask != 0 && each.movement != Vec3::ZERO)
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.origin += by.as_dvec3();
        for collider in self.colliders.values_mut() {
            collider.plan.placing.translation += glam::Vec3A::from(by);
            collider.settled += by;
        }
        for (force, _) in self.forces.values_mut() {
            match &mut force.kind {
                ForceKind::Attractor(attractor) => attractor.position += by,
                ForceKind::Vortex(vortex) => vortex.position += by,
                _ => {}
            }
        }
    }
}
