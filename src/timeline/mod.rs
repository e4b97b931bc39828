//! Time, as both simulators see it: whole ticks on an integer clock, and the parameters of each.

mod clock;
mod easing;
mod halo;

use std::sync::Arc;

pub use clock::{MAX_SEEK_SECONDS, TICKS_PER_SECOND, Time, TimeOutOfRange};
use glam::{Affine3A, UVec3};
pub use halo::{HaloTimeline, Pose, Step};

use crate::plan::Plan;

/// How to start an instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// From the effect's space to the world.
    pub transform: Affine3A,
    /// Instances with one seed are identical. Without one, the first instance of a loaded effect
    /// has the effect's seed, and each later one differs.
    pub seed: Option<u64>,
    /// A bit for each group that the instance is in. A view draws only the groups of its subset.
    pub groups: u32,
}

impl Default for Spawn {
    fn default() -> Self {
        Self { transform: Affine3A::IDENTITY, seed: None, groups: 1 }
    }
}

impl Spawn {
    /// At this place, with everything else at its default.
    pub fn at(position: glam::Vec3) -> Self {
        Self { transform: Affine3A::from_translation(position), ..Self::default() }
    }
}

/// The seed of the instance that follows `earlier` others, when none was given.
pub fn nth_seed(effect_seed: u64, earlier: u64) -> u64 {
    effect_seed.wrapping_add(earlier.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// One instance's passage through time. Calls are noted, and land in the next [`Self::advance`].
#[derive(Debug)]
pub struct Playback {
    plan: Arc<Plan>,
    seed: u64,
    time: Time,
    pending_seek: Option<Time>,
    /// Whether the plan has changed since tick 0, so that a replay would differ from this run.
    edited: bool,
    pub layers: Vec<HaloTimeline>,
}

impl Playback {
    pub fn new(plan: Arc<Plan>, seed: u64) -> Self {
        Self {
            layers: start(&plan, seed),
            plan,
            seed,
            time: Time::ZERO,
            pending_seek: Some(Time::ZERO),
            edited: false,
        }
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn time(&self) -> Time {
        self.time
    }

    pub fn edit(&mut self, plan: Arc<Plan>) {
        let ticks = Time::nearest_tick(plan.effect.transition.into()).ticks() as u32;
        for (timeline, layer) in self.layers.iter_mut().zip(&plan.layers) {
            timeline.retarget(layer, ticks);
        }
        self.plan = plan;
        self.edited = true;
    }

    pub fn seek(&mut self, time: Time) {
        self.pending_seek = Some(time);
    }

    /// Moves the clock. Each layer's [`HaloTimeline::next_step`] then yields the work to catch up.
    pub fn advance(&mut self, elapsed: Time) {
        if let Some(time) = self.pending_seek.take() {
            if self.edited || time.ticks() < self.time.ticks() {
                self.layers = start(&self.plan, self.seed);
                self.edited = false;
            }
            self.time = time;
        }
        self.time = self.time + elapsed;
        for layer in &mut self.layers {
            layer.run_to(self.time.ticks());
        }
    }
}

fn start(plan: &Plan, seed: u64) -> Vec<HaloTimeline> {
    let stream = |layer: u32| UVec3::new(seed as u32, (seed >> 32) as u32, layer << 8);
    plan.layers
        .iter()
        .zip(0..)
        .map(|(layer, index)| HaloTimeline::new(layer, stream(index)))
        .collect()
}
