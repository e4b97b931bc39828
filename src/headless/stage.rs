use std::time::Duration;

use super::{HeadlessError, framing::Framing};
use crate::{
    Camera, Effect, LayerNeeds, Reference, Spawn, Viewport,
    plan::{Plan, TICKS_PER_SECOND},
    timeline::nth_seed,
};

/// The most copies of an effect on a stage, times its layers.
pub const MAX_INSTANCES: u32 = 500_000;

/// Copies of an effect, placed and seeded, with the camera that its preview asks for. It needs no
/// adapter: a [`Player`](super::Player) runs it on the GPU, and [`Self::reference`] on the CPU.
#[derive(Clone, Debug)]
pub struct Stage {
    effect: Effect,
    instances: u32,
    /// This many of the first instances have one more particle than `effect`.
    larger: u32,
    framing: Framing,
}

impl Stage {
    /// One instance at the origin.
    ///
    /// # Errors
    /// The effect is invalid.
    pub fn new(effect: Effect) -> Result<Self, HeadlessError> {
        Self::grid(effect, 1, None)
    }

    /// Copies on a grid that faces the camera, each with its own seed. With `particles`, they
    /// share that many, as [`Effect::particles`] counts them.
    ///
    /// # Errors
    /// The effect is invalid, or there are no instances or too many.
    pub fn grid(
        mut effect: Effect,
        instances: u32,
        particles: Option<u32>,
    ) -> Result<Self, HeadlessError> {
        effect.validate()?;
        let most = MAX_INSTANCES / effect.layers.len() as u32;
        if !(1..=most).contains(&instances) {
            return Err(HeadlessError::Instances(instances, most));
        }
        // Only a halo's count is exact enough to share out to the last particle.
        let exact = effect.layers.iter().all(|layer| layer.emitter().is_none());
        if let Some(total) = particles {
            effect.scale_particles(if exact { total } else { total + instances / 2 } / instances);
            effect.validate()?;
        }
        let framing = Framing::new(&effect, instances)?;
        Ok(Self {
            effect,
            instances,
            larger: particles.filter(|_| exact).unwrap_or(0) % instances,
            framing,
        })
    }

    /// The effect, with the counts of one instance.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// How many copies there are.
    pub fn instances(&self) -> u32 {
        self.instances
    }

    /// Particles of all copies.
    pub fn particles(&self) -> u64 {
        self.total(Effect::particles)
    }

    /// How long until its emitters that flow without end are at full flow, up to a minute.
    pub fn steady_after(&self) -> Duration {
        let seconds = Plan::new(self.effect.clone()).map_or(0.0, |plan| {
            let waits = plan.emitter_plans().filter_map(|own| {
                let root = &plan.layers[own.lineage.root].emitter()?.emitter;
                let repeats = root
                    .bursts
                    .iter()
                    .any(|burst| burst.interval.is_some() && burst.times.is_none());
                let endless =
                    root.looping || root.duration.is_none() && (root.rate.max > 0.0 || repeats);
                endless.then(|| {
                    root.delay + own.lineage.horizon as f32 / TICKS_PER_SECOND as f32
                        - own.lineage.prewarm
                })
            });
            waits.fold(0.0, f32::max)
        });
        Duration::from_secs_f32(seconds.min(60.0))
    }

    /// Bytes of simulation state that all copies take on the GPU.
    pub fn gpu_bytes(&self) -> u64 {
        self.needs().iter().map(|(_, bytes)| bytes).sum()
    }

    /// Each layer's capacity and bytes of state, over all copies.
    pub fn needs(&self) -> Vec<(u64, u64)> {
        let needs = |effect: &Effect| effect.needs().unwrap_or_default();
        let (usual, larger) = (needs(&self.effect), self.own_effect(0).as_ref().map(needs));
        let layers = usual.iter().zip(larger.as_ref().unwrap_or(&usual));
        let total = |(usual, larger): (&LayerNeeds, &LayerNeeds)| {
            let sum = |usual: u64, larger: u64| {
                larger * u64::from(self.larger) + usual * u64::from(self.instances - self.larger)
            };
            (
                sum(usual.capacity.into(), larger.capacity.into()),
                sum(usual.gpu_bytes, larger.gpu_bytes),
            )
        };
        layers.map(total).collect()
    }

    /// The sum of a measure over every copy's effect.
    fn total(&self, measure: impl Fn(&Effect) -> u64) -> u64 {
        let larger = self.own_effect(0).map_or(0, |effect| measure(&effect));
        larger * u64::from(self.larger)
            + measure(&self.effect) * u64::from(self.instances - self.larger)
    }

    /// The preview's camera. Its depth is reversed, which matters only to a target with depth.
    pub fn camera(&self, viewport: Viewport) -> Camera {
        self.framing.camera(viewport)
    }

    /// One copy on the CPU, after an update of 0 s, as a new `Player` has it.
    ///
    /// # Errors
    /// Its share of the particles is more than a layer can hold.
    pub fn reference(&self, instance: u32) -> Result<Reference, HeadlessError> {
        let mut reference = Reference::new(
            self.own_effect(instance).as_ref().unwrap_or(&self.effect),
            self.spawn(instance),
        )?;
        reference.update(0.0);
        Ok(reference)
    }

    pub(super) fn spawn(&self, instance: u32) -> Spawn {
        let position = self.framing.cell(instance);
        Spawn { seed: Some(nth_seed(self.effect.seed, instance.into())), ..Spawn::at(position) }
    }

    /// A copy's effect, where it differs from the others'.
    pub(super) fn own_effect(&self, instance: u32) -> Option<Effect> {
        (instance < self.larger).then(|| {
            let mut effect = self.effect.clone();
            effect.scale_particles(effect.particles() as u32 + 1);
            effect
        })
    }
}
