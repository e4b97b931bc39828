//! What a host holds: a scene of effects and their instances, and a view for each camera.

mod compiler;
mod error;
mod exchange;
mod frame;
mod loaded;
mod memory;
mod report;
mod view;

use std::sync::atomic::{AtomicU64, Ordering};

pub use compiler::Compiler;
pub use error::{BackdropError, SceneError};
use frame::Frame;
use glam::{Affine3A, Vec3};
use loaded::{Instance, InstanceKey, Loaded};
use memory::Memory;
pub use report::{LayerReport, Report};
use slotmap::{SlotMap, new_key_type};
pub use view::{Subset, View};

use crate::{
    effect::Effect,
    gpu::{Tuning, check_limits},
    plan::Plan,
    sim::{Pool, Ticker},
    timeline::{Control, Plays, Spawn, Time, World, check_offset},
};

new_key_type! { struct EffectKey; }

/// A loaded effect. After `unload`, or in another scene, it is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId {
    scene: u64,
    key: EffectKey,
}

/// A running copy of an effect. After `despawn`, or in another scene, it is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId {
    effect: EffectId,
    key: InstanceKey,
}

/// A scene's limits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The most seconds that one `update` simulates, so that a stall does not cause another. 0.25.
    pub longest_frame: f32,
    /// The most bytes of particle state that instances may hold. An emitter that would grow past
    /// it drops births instead. 2 GiB.
    pub memory_budget: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { longest_frame: 0.25, memory_budget: 2 << 30 }
    }
}

/// What an [`update`](Scene::update) did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// Seconds of `dt` beyond [`Settings::longest_frame`], which were not simulated.
    pub dropped: f32,
}

/// Effects and their instances on one device.
///
/// It records into the host's encoders and passes, and never submits, polls or blocks. Submit
/// every encoder that it has recorded into, in the order of the calls.
#[derive(Debug)]
pub struct Scene {
    /// May be changed at any time.
    pub settings: Settings,
    /// Forces and colliders that belong to no effect.
    pub world: World,
    id: u64,
    compiler: Compiler,
    ticker: Ticker,
    effects: SlotMap<EffectKey, Loaded>,
    /// What instances count for against the budget.
    held_bytes: u64,
}

impl Scene {
    /// An empty scene. `wgpu::Limits::default()` is enough, with no optional feature.
    ///
    /// # Errors
    /// The device has no compute shaders, or its limits are too low.
    pub fn new(device: &wgpu::Device) -> Result<Self, SceneError> {
        Self::tuned(device, Tuning::of(device))
    }

    pub(crate) fn tuned(device: &wgpu::Device, tuning: Tuning) -> Result<Self, SceneError> {
        static SCENES: AtomicU64 = AtomicU64::new(0);
        check_limits(&device.limits())?;
        Ok(Self {
            settings: Settings::default(),
            id: SCENES.fetch_add(1, Ordering::Relaxed),
            compiler: Compiler::new(device, tuning),
            ticker: Ticker::new(device)?,
            effects: SlotMap::default(),
            world: World::default(),
            held_bytes: 0,
        })
    }

    /// A handle with which another thread can compile effects before they are loaded.
    pub fn compiler(&self) -> Compiler {
        self.compiler.clone()
    }

    /// Validates an effect and compiles its pipelines. It takes no memory until it is spawned.
    ///
    /// # Errors
    /// The effect is invalid, or the device refused a pipeline.
    pub fn load(&mut self, effect: &Effect) -> Result<EffectId, SceneError> {
        let plan = Plan::new(effect.clone())?;
        self.compiler.add_plan(&plan)?;
        let key = self.effects.insert(Loaded::new(self.compiler.pipelines().device(), plan));
        Ok(EffectId { scene: self.id, key })
    }

    /// Removes an effect with all its instances, and frees their memory.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn unload(&mut self, effect: EffectId) -> Result<(), SceneError> {
        self.loaded(effect).ok_or(SceneError::UnknownEffect)?;
        let (loaded, mut memory) = self.with_memory(effect);
        loaded.despawn_where(&mut memory, |_| true);
        self.effects.remove(effect.key);
        Ok(())
    }

    /// Starts an instance at time 0. Its particles appear in the next update.
    ///
    /// # Errors
    /// The handle is stale, `spawn` is invalid, or there is no memory for it.
    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> Result<InstanceId, SceneError> {
        self.start(effect, spawn, Plays::AsWritten, None)
    }

    /// Starts an instance that plays once, and despawns itself when its last particle has died. The
    /// handle may be ignored.
    ///
    /// With a `count`, each emitter without a parent gives just that many births, at once. Without
    /// one, it plays its schedule with no looping; what has no end stops after one lifetime.
    ///
    /// # Errors
    /// As [`Self::spawn`], or the effect has no emitter.
    pub fn fire(
        &mut self,
        effect: EffectId,
        spawn: Spawn,
        count: Option<u32>,
    ) -> Result<InstanceId, SceneError> {
        self.start(effect, spawn, Plays::Once, count)
    }

    fn start(
        &mut self,
        effect: EffectId,
        spawn: Spawn,
        plays: Plays,
        count: Option<u32>,
    ) -> Result<InstanceId, SceneError> {
        self.loaded(effect).ok_or(SceneError::UnknownEffect)?;
        let (loaded, mut memory) = self.with_memory(effect);
        Ok(InstanceId { effect, key: loaded.spawn(&mut memory, spawn, plays, count)? })
    }

    /// Removes an instance at once, and frees its memory.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn despawn(&mut self, instance: InstanceId) -> Result<(), SceneError> {
        self.instance(instance)?;
        let (loaded, mut memory) = self.with_memory(instance.effect);
        loaded.despawn(&mut memory, instance.key);
        Ok(())
    }

    /// Changes one instance's parameters while it runs. The change starts on the next tick, and
    /// eases in over [`Effect::transition`]. Before the instance's first update it lands whole.
    ///
    /// # Errors
    /// The handle is stale, the edit is invalid or structural, or there is no memory for it.
    pub fn edit(
        &mut self,
        instance: InstanceId,
        edit: impl FnOnce(&mut Effect),
    ) -> Result<(), SceneError> {
        let plan = self.instance(instance)?.playback.plan().edited(edit)?;
        let (loaded, mut memory) = self.with_memory(instance.effect);
        loaded.edit(&mut memory, instance.key, plan)
    }

    /// Moves an instance during the next update. Halos and emitters in local space go with it, and
    /// other emitters give birth along the way.
    ///
    /// # Errors
    /// The handle is stale, or the transform is not finite.
    pub fn set_transform(
        &mut self,
        instance: InstanceId,
        transform: Affine3A,
    ) -> Result<(), SceneError> {
        Ok(self.instance_mut(instance)?.playback.set_transform(transform)?)
    }

    /// Starts, stops, clears, pauses, teleports or tints an instance, or has it give a burst.
    ///
    /// # Errors
    /// The handle is stale, or the order has a value that is not allowed.
    pub fn control(&mut self, instance: InstanceId, control: Control) -> Result<(), SceneError> {
        Ok(self.instance_mut(instance)?.playback.control(control)?)
    }

    /// Moves everything so that `new_origin` becomes the origin: instances, the world's forces and
    /// colliders, and in the next update every particle. Later calls use the new coordinates.
    ///
    /// # Errors
    /// The origin is not finite.
    pub fn shift_origin(&mut self, new_origin: Vec3) -> Result<(), SceneError> {
        check_offset(new_origin)?;
        self.world.shift(-new_origin);
        self.ticker.depth.shift(-new_origin);
        let instances = self.effects.values_mut().flat_map(|loaded| loaded.instances.values_mut());
        instances.for_each(|instance| instance.playback.shift(-new_origin));
        Ok(())
    }

    /// Changes the groups that an instance is in. With 0 it runs on, hidden from every view.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_groups(&mut self, instance: InstanceId, groups: u32) -> Result<(), SceneError> {
        self.instance_mut(instance).map(|instance| instance.groups = groups)
    }

    /// Puts an instance where a fresh run with its current parameters would be at the tick nearest
    /// `seconds`. The next update replays the ticks that this takes, and then adds its own `dt`.
    ///
    /// # Errors
    /// The handle is stale, or the time is out of range or too far to replay.
    pub fn seek(&mut self, instance: InstanceId, seconds: f64) -> Result<(), SceneError> {
        Ok(self.instance_mut(instance)?.playback.seek(seconds)?)
    }

    /// Lets `dt` seconds pass, and records the kernels for the ticks that fall in them. Call it
    /// once a frame, whatever the number of views. A negative or NaN `dt` counts as 0.
    ///
    /// # Errors
    /// The device has no room for the instances' parameters, or for a field of the world's.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        dt: f32,
    ) -> Result<Update, SceneError> {
        let dt = dt.max(0.0);
        let simulated = dt.min(self.settings.longest_frame.max(0.0));
        let dropped_share = if simulated < dt { 1.0 - simulated / dt } else { 0.0 };
        self.advance(encoder, Time::from_seconds(simulated.into()), dropped_share)?;
        Ok(Update { dropped: dt - simulated })
    }

    pub(crate) fn advance(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        elapsed: Time,
        dropped_share: f32,
    ) -> Result<(), SceneError> {
        self.world.begin_frame(dropped_share);
        let pipelines = self.compiler.pipelines();
        let mut frame = Frame {
            pipelines,
            encoder,
            ticker: &mut self.ticker,
            world: &self.world,
            held: &mut self.held_bytes,
            budget: self.settings.memory_budget,
        };
        self.effects.values_mut().try_for_each(|loaded| loaded.update(&mut frame, elapsed))?;
        Ok(self.ticker.finish(pipelines, encoder)?)
    }

    /// An instance's effect, with every edit so far.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn effect(&self, instance: InstanceId) -> Result<&Effect, SceneError> {
        Ok(&self.instance(instance)?.playback.plan().effect)
    }

    /// Seconds on an instance's clock.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn time(&self, instance: InstanceId) -> Result<f64, SceneError> {
        Ok(self.instance(instance)?.playback.time().seconds())
    }

    /// Bytes of the scene's buffers, without staging. Each view's are apart, in [`View::gpu_bytes`].
    pub fn gpu_bytes(&self) -> u64 {
        let pools = self.effects.values().flat_map(|loaded| &loaded.pools);
        pools.map(Pool::gpu_bytes).sum::<u64>() + self.ticker.gpu_bytes()
    }

    fn loaded(&self, effect: EffectId) -> Option<&Loaded> {
        self.effects.get(effect.key).filter(|_| effect.scene == self.id)
    }

    pub(crate) fn instance(&self, instance: InstanceId) -> Result<&Instance, SceneError> {
        let found =
            self.loaded(instance.effect).and_then(|loaded| loaded.instances.get(instance.key));
        found.ok_or(SceneError::UnknownInstance)
    }

    /// The pools of the instance's layers. The handle must be live.
    pub(crate) fn pools(&self, instance: InstanceId) -> &[Pool] {
        &self.effects[instance.effect.key].pools
    }

    fn instance_mut(&mut self, instance: InstanceId) -> Result<&mut Instance, SceneError> {
        self.instance(instance)?;
        Ok(&mut self.effects[instance.effect.key].instances[instance.key])
    }

    #[cfg(feature = "headless")]
    pub(crate) fn ledger(&self) -> &crate::sim::Ledger {
        &self.ticker.ledger
    }

    /// The handle must be live.
    fn with_memory(&mut self, effect: EffectId) -> (&mut Loaded, Memory<'_>) {
        let memory = Memory {
            layouts: &self.compiler.pipelines().layouts,
            ledger: &mut self.ticker.ledger,
            held: &mut self.held_bytes,
            budget: self.settings.memory_budget,
        };
        (&mut self.effects[effect.key], memory)
    }
}
