//! An effect made ready to run. Both simulators read it.

mod area;
mod blocks;
mod capacity;
mod collider;
mod curves;
mod emitter;
mod halo;
mod hues;
mod motion;
mod particle;
mod placing;
mod population;
mod variant;

use std::sync::Arc;

pub use area::{AreaKind, AreaPlan};
pub use blocks::{Account, EmitterBlock, HaloBlock, Piece, RawParticle, SourceBlock};
pub use capacity::{LayerNeeds, MAX_PARENTS, Room};
pub use collider::{ColliderPlan, SolidKind};
pub use curves::{Curves, Modulation};
pub use emitter::{EmitterKnobs, EmitterPlan, ForcePlan};
pub use halo::{HaloKnobs, HaloPlan};
pub use hues::Hues;
pub use motion::MotionCode;
pub use particle::{Bounds, Particle};
pub use placing::{Ease, largest_scale};
pub use variant::{Features, Outline, SourceVariant, Variant};

use crate::effect::{Effect, EffectError, Problem, Source, validate::Within};

/// Simulation steps in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// An emitter's particles count their age in these.
pub const AGE_UNITS_PER_TICK: u32 = 256;
pub const AGE_UNITS_PER_SECOND: u32 = AGE_UNITS_PER_TICK * TICKS_PER_SECOND;
/// The most seconds of an emitter's ticks that one seek or prewarm replays.
pub const MAX_REPLAY_SECONDS: u32 = 600;
/// Slots are handed out in whole pages, so that a workgroup's loads stay aligned.
pub const PAGE_SLOTS: u32 = 64;
/// Slots that one workgroup handles.
pub const GROUP_SLOTS: u32 = 1024;

/// Numbers that kernels read from a buffer, and that are uploaded once.
pub type Bulk = Arc<[f32]>;

/// A validated effect.
#[derive(Debug)]
pub struct Plan {
    pub effect: Effect,
    pub layers: Vec<LayerPlan>,
    /// The layers that are emitters, each after its parent.
    pub emitters: Vec<usize>,
    /// Each layer's place in that list, or among the halos.
    pub ranks: Vec<usize>,
    /// Ticks after which no emitter's particle that lives now, nor any descendant, is left.
    pub horizon: u64,
    /// The most ticks of a root's births that any layer's room depends on.
    pub longest_window: u64,
    /// Whether the emitters' state depends on nothing from before the horizon. A sub-emitter's birth
    /// numbers, and the births that a full layer drops, depend on all that went before.
    pub forgets: bool,
}

#[derive(Clone, Debug)]
pub enum LayerPlan {
    Halo(HaloPlan),
    Emitter(Arc<EmitterPlan>),
}

impl Plan {
    pub fn new(effect: Effect) -> Result<Self, EffectError> {
        Self::after(None, effect)
    }

    /// The plan after a live edit.
    pub fn edited(&self, edit: impl FnOnce(&mut Effect)) -> Result<Self, EffectError> {
        let mut effect = self.effect.clone();
        edit(&mut effect);
        match variant::structural_change(&self.effect, &effect) {
            Some(key) => Err(EffectError::new(key, Problem::Structural)),
            None => Self::after(Some(self), effect),
        }
    }

    /// With an `earlier` plan, it keeps that one's kernels and whatever else has not changed.
    fn after(earlier: Option<&Self>, effect: Effect) -> Result<Self, EffectError> {
        effect.check_parameters()?;
        let lineages = capacity::lineages(&effect, earlier.is_some())?;
        let mut emitters: Vec<usize> =
            (0..lineages.len()).filter(|&i| lineages[i].is_some()).collect();
        emitters.sort_by_key(|&index| lineages[index].as_ref().map(|lineage| lineage.generation));

        let layers =
            effect.layers.iter().zip(lineages).enumerate().map(|(index, (layer, lineage))| {
                let earlier = earlier.map(|plan| &plan.layers[index]);
                // Instances that share tracks share their upload, and tracks left alone do not ease.
                let curves = Curves::over_life(&layer.look).shared(earlier.map(LayerPlan::curves));
                match (&layer.source, lineage) {
                    (Source::Halo(halo), _) => {
                        Ok(LayerPlan::Halo(HaloPlan::new(layer, halo, curves)))
                    }
                    (Source::Emitter(_), lineage) => {
                        let lineage = lineage.expect("every emitter has a lineage");
                        let earlier = earlier.and_then(LayerPlan::emitter).map(Arc::as_ref);
                        EmitterPlan::new(&effect, index, lineage, curves, earlier)
                            .map(|plan| LayerPlan::Emitter(Arc::new(plan)))
                            .within(format_args!("layer[{index}]"))
                    }
                }
            });
        let layers: Vec<_> = layers.collect::<Result<_, _>>()?;
        let mut ranks = vec![0; layers.len()];
        let halos = (0..layers.len()).filter(|&layer| layers[layer].emitter().is_none());
        for (rank, layer) in halos.enumerate().chain(emitters.iter().copied().enumerate()) {
            ranks[layer] = rank;
        }
        let plans = || layers.iter().filter_map(LayerPlan::emitter);
        Ok(Self {
            horizon: plans().map(|plan| plan.lineage.horizon).max().unwrap_or(0),
            longest_window: plans().map(|plan| plan.lineage.window()).max().unwrap_or(0),
            forgets: plans().all(|plan| plan.lineage.parent.is_none() && !plan.may_fill()),
            effect,
            layers,
            emitters,
            ranks,
        })
    }

    pub fn emitter_plans(&self) -> impl Iterator<Item = &Arc<EmitterPlan>> + Clone {
        self.layers.iter().filter_map(LayerPlan::emitter)
    }

    /// Whether a rounding error in one tick can grow without bound in later ones.
    #[cfg(feature = "headless")]
    pub fn amplifies_rounding(&self) -> bool {
        use crate::effect::Trigger::{Birth, Death};
        let has_trail = |plan: &EmitterPlan| {
            plan.children.iter().any(|(_, from)| !matches!(from.on, Birth | Death))
        };
        self.emitter_plans().any(|plan| !plan.is_ballistic() || has_trail(plan))
    }

    /// Refuses an effect that the CPU cannot run.
    pub fn check_twins(&self) -> Result<(), EffectError> {
        let lacks_twin = |plan: &&Arc<EmitterPlan>| {
            plan.emitter.motion.as_ref().is_some_and(|motion| motion.twin.is_none())
        };
        self.emitter_plans().find(lacks_twin).map_or(Ok(()), |plan| {
            Err(EffectError::new(format!("layer[{}].emitter.motion", plan.layer), Problem::NoTwin))
        })
    }
}

impl LayerPlan {
    pub fn variant(&self) -> Variant {
        match self {
            Self::Halo(halo) => halo.variant,
            Self::Emitter(emitter) => emitter.variant,
        }
    }

    pub fn emitter(&self) -> Option<&Arc<EmitterPlan>> {
        if let Self::Emitter(emitter) = self { Some(emitter) } else { None }
    }

    fn curves(&self) -> &Arc<Curves> {
        match self {
            Self::Halo(halo) => &halo.curves,
            Self::Emitter(emitter) => &emitter.curves,
        }
    }
}

impl Effect {
    /// Checks every parameter, as loading does. Needs no adapter.
    ///
    /// # Errors
    /// The first parameter that is not allowed.
    pub fn validate(&self) -> Result<(), EffectError> {
        Plan::new(self.clone()).map(drop)
    }
}
