//! The CPU twin of the simulation. Each file but `layer.rs` and `threads.rs` mirrors the file of
//! the same name in `wgsl/sim/`.

mod allot;
mod area;
mod birth;
mod coast;
mod collider;
mod contact;
mod emitter;
mod event;
mod fly;
mod force;
mod ground;
mod halo;
mod inspect;
mod layer;
mod mote;
mod noise;
mod random;
mod sweep;
mod threads;
mod tick;
mod track;
mod turn;
mod vector;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
pub(crate) use layer::{EmitterState, HaloState, LayerState, ReferenceLayer};
#[cfg(feature = "headless")]
pub(crate) use mote::Mote;

use crate::{
    effect::{Effect, EffectError},
    plan::{Particle, Plan},
    timeline::{
        Control, MAX_SEEK_SECONDS, Playback, Plays, SeekError, Spawn, Time, World, check_offset,
    },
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
#[derive(Clone, Debug)]
pub struct Reference {
    /// As [`Scene::world`](crate::Scene::world).
    pub world: World,
    playback: Playback,
    halos: Vec<HaloState>,
    pub(crate) emitters: Vec<EmitterState>,
}

impl Reference {
    /// Starts an instance at time 0, as [`Scene::spawn`](crate::Scene::spawn) does. Emitters
    /// begin in the first update, which may be of 0 s. Without a seed in `spawn`, it takes the effect's.
    ///
    /// # Errors
    /// The effect or `spawn` has a parameter that is not allowed, or a motion has no twin.
    pub fn new(effect: &Effect, spawn: Spawn) -> Result<Self, EffectError> {
        Self::start(effect, spawn, Plays::AsWritten, None)
    }

    /// As [`Self::new`], for an instance started by [`Scene::fire`](crate::Scene::fire).
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn fire(effect: &Effect, spawn: Spawn, count: Option<u32>) -> Result<Self, EffectError> {
        Self::start(effect, spawn, Plays::Once, count)
    }

    fn start(
        effect: &Effect,
        spawn: Spawn,
        plays: Plays,
        count: Option<u32>,
    ) -> Result<Self, EffectError> {
        let plan = Arc::new(Plan::new(effect.clone())?);
        plan.check_twins()?;
        let playback =
            Playback::new(plan, spawn.seed.unwrap_or(effect.seed), &spawn, plays, count)?;
        let mut reference = Self {
            world: World::default(),
            halos: vec![HaloState::default(); playback.halos.len()],
            emitters: vec![EmitterState::default(); playback.emitters.layers.len()],
            playback,
        };
        reference.step_halos();
        Ok(reference)
    }

    /// Lets `dt` seconds pass. Unlike a scene, it never drops part of a long frame.
    pub fn update(&mut self, dt: f32) {
        self.advance(Time::from_seconds(f64::from(dt).clamp(0.0, MAX_SEEK_SECONDS)));
    }

    pub(crate) fn advance(&mut self, elapsed: Time) {
        self.world.begin_frame(0.0);
        self.playback.advance(elapsed, &self.world);
        self.step_halos();
        while self.playback.next_emitter_step(&self.world, |_| true) {
            let ranks = &self.playback.plan().ranks;
            for (rank, timeline) in
                self.playback.emitters.layers.iter().enumerate().filter(|(_, own)| own.stepping)
            {
                let broods = self.emitters[rank].step(timeline);
                for ((child, _), events) in timeline.plan.children.iter().zip(broods) {
                    self.emitters[ranks[*child]].events = events;
                }
            }
        }
    }

    fn step_halos(&mut self) {
        for (timeline, state) in self.playback.halos.iter_mut().zip(&mut self.halos) {
            while let Some(step) = timeline.next_step() {
                state.step(&step, timeline.plan.distribution);
            }
        }
    }

    /// As [`Scene::seek`](crate::Scene::seek): it lands in the next update, which may be of 0 s.
    ///
    /// # Errors
    /// The time is out of range, or too far to replay.
    pub fn seek(&mut self, seconds: f64) -> Result<(), SeekError> {
        self.playback.seek(seconds)
    }

    /// As [`Scene::edit`](crate::Scene::edit).
    ///
    /// # Errors
    /// The edit is invalid or structural. Nothing has changed.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Effect)) -> Result<(), EffectError> {
        let plan = self.playback.plan().edited(edit)?;
        plan.check_twins()?;
        self.playback.edit(Arc::new(plan));
        Ok(())
    }

    /// As [`Scene::control`](crate::Scene::control).
    ///
    /// # Errors
    /// The order has a value that is not allowed.
    pub fn control(&mut self, control: Control) -> Result<(), EffectError> {
        self.playback.control(control)
    }

    /// As [`Scene::set_transform`](crate::Scene::set_transform).
    ///
    /// # Errors
    /// The transform is not finite.
    pub fn set_transform(&mut self, transform: Affine3A) -> Result<(), EffectError> {
        self.playback.set_transform(transform)
    }

    /// As [`Scene::shift_origin`](crate::Scene::shift_origin).
    ///
    /// # Errors
    /// The origin is not finite.
    pub fn shift_origin(&mut self, new_origin: Vec3) -> Result<(), EffectError> {
        check_offset(new_origin)?;
        self.world.shift(-new_origin);
        self.playback.shift(-new_origin);
        Ok(())
    }

    /// The effect, with every edit so far.
    pub fn effect(&self) -> &Effect {
        &self.playback.plan().effect
    }

    /// Seconds on the instance's clock.
    pub fn time(&self) -> f64 {
        self.playback.time().seconds()
    }

    /// Births that the emitters had no room for.
    pub fn dropped(&self) -> u64 {
        self.emitters.iter().map(|state| u64::from(state.dropped)).sum()
    }

    /// Every live particle, by layer and then id.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.layers().flat_map(ReferenceLayer::particles)
    }

    /// One layer's live particles, by id. A layer that the effect does not have is empty.
    pub fn layer_particles(&self, layer: usize) -> impl Iterator<Item = Particle> {
        self.layers().nth(layer).into_iter().flat_map(ReferenceLayer::particles)
    }

    #[cfg(feature = "headless")]
    pub(crate) fn playback(&self) -> &Playback {
        &self.playback
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = ReferenceLayer<'_>> {
        let plan = self.playback.plan();
        plan.layers.iter().zip(&plan.ranks).enumerate().map(move |(index, (layer, &rank))| {
            ReferenceLayer {
                index,
                pose: self.playback.pose(index),
                time: self.playback.time(),
                ticks_apart: layer.emitter().map_or(0, |own| {
                    let since_shared = self.emitters[rank]
                        .shared_at
                        .map(|tick| tick.abs_diff(self.playback.emitters.tick()));
                    let since_start = self.playback.time().ticks()
                        + Time::nearest_tick(own.lineage.prewarm.into()).ticks();
                    since_shared.unwrap_or(since_start).min(own.lineage.horizon)
                }),
                state: match layer.emitter() {
                    Some(_) => LayerState::Emitter(&self.emitters[rank]),
                    None => LayerState::Halo(
                        &self.halos[rank],
                        self.playback.halos[rank].plan.distribution,
                    ),
                },
            }
        })
    }
}
