//! The CPU twin of the simulation. Each file mirrors the file of the same name in `wgsl/sim/`.

mod halo;
mod inspect;
mod random;
mod tick;
mod track;
mod turn;

use std::sync::Arc;

use glam::Affine3A;

use crate::{
    effect::{Effect, EffectError},
    plan::{Particle, Plan},
    timeline::{MAX_SEEK_SECONDS, Playback, Pose, Spawn, Time, TimeOutOfRange},
};

/// One instance of an effect, simulated on the CPU. It needs no adapter.
///
/// Given the same calls as an instance in a [`Scene`](crate::Scene), it holds the same particles.
///
/// ```
/// use halofx::{Effect, Reference, Spawn};
///
/// let mut halo = Reference::new(&Effect::halo(), Spawn::default())?;
/// halo.update(2.0);
/// assert!(halo.particles().all(|particle| particle.radius > 0.0 && particle.age == 2.0));
/// # Ok::<(), halofx::EffectError>(())
/// ```
#[derive(Debug)]
pub struct Reference {
    playback: Playback,
    transform: Affine3A,
    layers: Vec<LayerState>,
}

#[derive(Clone, Debug, Default)]
struct LayerState {
    turned: Vec<u32>,
    /// Turn units that the fastest tier has travelled at radius 1.
    travel: f64,
}

impl Reference {
    /// Starts an instance at time 0. Without a seed in `spawn`, it takes the effect's.
    ///
    /// # Errors
    /// The effect has a parameter that is not allowed.
    pub fn new(effect: &Effect, spawn: Spawn) -> Result<Self, EffectError> {
        let mut reference = Self {
            playback: Playback::new(
                Arc::new(Plan::new(effect.clone())?),
                spawn.seed.unwrap_or(effect.seed),
            ),
            transform: spawn.transform,
            layers: vec![LayerState::default(); effect.layers.len()],
        };
        reference.catch_up();
        Ok(reference)
    }

    /// Lets `dt` seconds pass. Unlike a scene, it never drops part of a long frame.
    pub fn update(&mut self, dt: f32) {
        self.advance(Time::from_seconds(f64::from(dt).clamp(0.0, MAX_SEEK_SECONDS)));
    }

    pub(crate) fn advance(&mut self, elapsed: Time) {
        self.playback.advance(elapsed);
        self.catch_up();
    }

    /// As [`Scene::seek`](crate::Scene::seek): it lands in the next update, which may be of 0 s.
    ///
    /// # Errors
    /// The time is out of range.
    pub fn seek(&mut self, seconds: f64) -> Result<(), TimeOutOfRange> {
        Time::of_seek(seconds).map(|time| self.playback.seek(time))
    }

    /// As [`Scene::edit`](crate::Scene::edit).
    ///
    /// # Errors
    /// The edit is invalid or structural. Nothing has changed.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Effect)) -> Result<(), EffectError> {
        let plan = self.playback.plan().edited(edit)?;
        self.playback.edit(Arc::new(plan));
        Ok(())
    }

    /// As [`Scene::set_transform`](crate::Scene::set_transform).
    pub fn set_transform(&mut self, transform: Affine3A) {
        self.transform = transform;
    }

    /// The effect, with every edit so far.
    pub fn effect(&self) -> &Effect {
        &self.playback.plan().effect
    }

    /// Seconds on the instance's clock.
    pub fn time(&self) -> f64 {
        self.playback.time().seconds()
    }

    /// Every live particle, by layer and then id.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.layers().flat_map(ReferenceLayer::particles)
    }

    /// One layer's live particles, by id. A layer that the effect does not have is empty.
    pub fn layer_particles(&self, layer: usize) -> impl Iterator<Item = Particle> {
        self.layers().nth(layer).into_iter().flat_map(ReferenceLayer::particles)
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = ReferenceLayer<'_>> {
        let time = self.playback.time();
        self.playback.layers.iter().zip(&self.layers).enumerate().map(
            move |(index, (timeline, state))| {
                let pose = timeline.pose(self.transform, time.ahead());
                ReferenceLayer { index, pose, time, turned: &state.turned, travel: state.travel }
            },
        )
    }

    fn catch_up(&mut self) {
        for (timeline, state) in self.playback.layers.iter_mut().zip(&mut self.layers) {
            while let Some(step) = timeline.next_step() {
                let block = &step.block;
                let earlier = if block.born > 0 { state.travel } else { 0.0 };
                state.travel = earlier
                    + f64::from(block.speed.abs())
                        * f64::from(block.tiers)
                        * f64::from(block.ticks);
                state.turned.resize(step.count as usize, 0);
                tick::tick(&step, timeline.variant().distribution, &mut state.turned);
            }
        }
    }
}

/// One layer of a [`Reference`] at one moment.
pub(crate) struct ReferenceLayer<'a> {
    pub index: usize,
    turned: &'a [u32],
    pub pose: Pose,
    pub time: Time,
    #[cfg_attr(not(feature = "headless"), expect(dead_code, reason = "only comparisons read it"))]
    pub travel: f64,
}

impl ReferenceLayer<'_> {
    fn particles(self) -> impl Iterator<Item = Particle> {
        (0..self.pose.count).map(move |id| self.particle(id, 0))
    }

    /// The particle as it would be `nudge` turn units farther round.
    pub fn particle(&self, id: u32, nudge: i32) -> Particle {
        let raw =
            inspect::inspect(&self.pose, self.turned[id as usize].wrapping_add_signed(nudge), id);
        Particle::new(self.index, id, self.time.seconds(), &raw)
    }
}
