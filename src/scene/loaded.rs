//! A loaded effect, its instances, and the memory that they share.

use std::sync::Arc;

use slotmap::{DenseSlotMap, new_key_type};

use super::{
    SceneError,
    frame::Frame,
    memory::{Holding, Memory},
};
use crate::{
    gpu::DeviceError,
    plan::Plan,
    sim::{Pool, Run},
    timeline::{Playback, Plays, Spawn, Time, nth_seed},
};

/// Instances are stepped this many at a time, so that one round's table stays small.
const WAVE: usize = 2048;

new_key_type! { pub struct InstanceKey; }

#[derive(Debug)]
pub struct Loaded {
    pub plan: Arc<Plan>,
    /// One for each layer.
    pub pools: Vec<Pool>,
    pub instances: DenseSlotMap<InstanceKey, Instance>,
    spawned: u64,
}

#[derive(Debug)]
pub struct Instance {
    pub playback: Playback,
    pub groups: u32,
    /// One for each layer.
    pub holdings: Vec<Holding>,
    /// Whether it goes when its last particle has.
    fired: bool,
}

impl Instance {
    /// Where these of a layer's slots are.
    pub fn runs<'a>(
        &'a self,
        pools: &'a [Pool],
        layer: usize,
        slots: std::ops::Range<u32>,
    ) -> impl Iterator<Item = Run> {
        let holding = &self.holdings[layer];
        pools[layer].runs(&holding.slots, slots, holding.entries.tallies.start)
    }
}

impl Loaded {
    pub fn new(device: &wgpu::Device, plan: Plan) -> Self {
        Self {
            pools: plan
                .layers
                .iter()
                .map(|layer| Pool::new(device, layer.variant().source.slot_bytes()))
                .collect(),
            plan: Arc::new(plan),
            instances: DenseSlotMap::default(),
            spawned: 0,
        }
    }

    pub fn spawn(
        &mut self,
        memory: &mut Memory,
        spawn: Spawn,
        plays: Plays,
        burst: Option<u32>,
    ) -> Result<InstanceKey, SceneError> {
        let plan = &self.plan;
        let seed = spawn.seed.unwrap_or(nth_seed(plan.effect.seed, self.spawned));
        let playback = Playback::new(plan.clone(), seed, &spawn, plays, burst)?;
        let rooms: Vec<_> =
            (0..plan.layers.len()).map(|layer| (layer, playback.room(layer))).collect();
        let mut holdings: Vec<_> = rooms.iter().map(|_| Holding::default()).collect();
        let held = memory
            .hold(plan, &mut self.pools, &mut holdings, &rooms)
            .and_then(|()| Ok(memory.place_bulk(plan)?));
        if let Err(error) = held {
            memory.release(&mut self.pools, holdings);
            return Err(error);
        }
        self.spawned += 1;
        Ok(self.instances.insert(Instance {
            playback,
            groups: spawn.groups,
            holdings,
            fired: plays == Plays::Once,
        }))
    }

    pub fn despawn(&mut self, memory: &mut Memory, key: InstanceKey) {
        if let Some(instance) = self.instances.remove(key) {
            memory.release(&mut self.pools, instance.holdings);
        }
    }

    /// Despawns the instances that `goes` picks.
    pub fn despawn_where(&mut self, memory: &mut Memory, goes: impl Fn(&Instance) -> bool) {
        let keys: Vec<_> =
            self.instances.iter().filter(|(_, each)| goes(each)).map(|(key, _)| key).collect();
        keys.into_iter().for_each(|key| self.despawn(memory, key));
    }

    /// Emitters grow when their births call for it, so only halos take room here.
    pub fn edit(
        &mut self,
        memory: &mut Memory,
        key: InstanceKey,
        plan: Plan,
    ) -> Result<(), SceneError> {
        let instance = &mut self.instances[key];
        let halos = instance
            .playback
            .halos
            .iter()
            .map(|halo| (halo.layer, plan.room(halo.layer, 1.0, None)));
        let rooms: Vec<_> = halos.collect();
        memory.place_bulk(&plan)?;
        memory.hold(&plan, &mut self.pools, &mut instance.holdings, &rooms)?;
        instance.playback.edit(Arc::new(plan));
        Ok(())
    }

    pub fn update(&mut self, frame: &mut Frame, elapsed: Time) -> Result<(), DeviceError> {
        self.instances
            .values_mut()
            .for_each(|instance| instance.playback.advance(elapsed, frame.world));
        self.pools.iter_mut().for_each(|pool| pool.settle(&frame.pipelines.layouts, frame.encoder));
        for wave in self.instances.values_as_mut_slice().chunks_mut(WAVE) {
            frame.step_halos(&self.plan, &mut self.pools, wave)?;
            frame.step_emitters(&self.plan, &mut self.pools, wave)?;
        }
        self.despawn_where(&mut frame.memory(), |each| {
            each.fired && each.playback.emitters.is_spent()
        });
        Ok(())
    }
}
