//! A loaded effect, its instances, and the memory that they share.

use std::sync::Arc;

use glam::Affine3A;
use slotmap::{DenseSlotMap, new_key_type};

use crate::{
    gpu::{DeviceError, Layouts, Pipelines},
    plan::{Plan, SLOT_BYTES},
    sim::{Pool, Slots, Ticker},
    timeline::{Playback, Pose, Spawn, Time, nth_seed},
};

new_key_type! { pub struct InstanceKey; }

#[derive(Debug)]
pub struct Loaded {
    pub plan: Arc<Plan>,
    /// One for each layer.
    pub pools: Vec<Pool>,
    pub instances: DenseSlotMap<InstanceKey, Instance>,
    /// Bytes of the slots that instances hold.
    pub held_bytes: u64,
    spawned: u64,
}

#[derive(Debug)]
pub struct Instance {
    pub playback: Playback,
    pub transform: Affine3A,
    pub groups: u32,
    /// One for each layer.
    pub slots: Vec<Slots>,
}

impl Instance {
    pub fn pose(&self, layer: usize) -> Pose {
        self.playback.layers[layer].pose(self.transform, self.playback.time().ahead())
    }

    /// The bytes that it would take on top of its own to run `plan`.
    pub fn shortfall(&self, plan: &Plan) -> u64 {
        self.slots
            .iter()
            .zip(&plan.layers)
            .map(|(slots, layer)| Pool::shortfall(slots, layer.count) * SLOT_BYTES)
            .sum()
    }

    fn held_bytes(&self) -> u64 {
        self.slots.iter().map(|slots| slots.capacity() * SLOT_BYTES).sum()
    }
}

impl Loaded {
    pub fn new(device: &wgpu::Device, plan: Plan) -> Self {
        Self {
            pools: plan.layers.iter().map(|_| Pool::new(device)).collect(),
            plan: Arc::new(plan),
            instances: DenseSlotMap::default(),
            held_bytes: 0,
            spawned: 0,
        }
    }

    pub fn spawn(&mut self, layouts: &Layouts, spawn: Spawn) -> Result<InstanceKey, DeviceError> {
        let plan = self.plan.clone();
        let seed = spawn.seed.unwrap_or(nth_seed(plan.effect.seed, self.spawned));
        let key = self.instances.insert(Instance {
            playback: Playback::new(plan.clone(), seed),
            transform: spawn.transform,
            groups: spawn.groups,
            slots: plan.layers.iter().map(|_| Slots::default()).collect(),
        });
        self.reserve(layouts, key, &plan).inspect_err(|_| self.despawn(key))?;
        self.spawned += 1;
        Ok(key)
    }

    pub fn despawn(&mut self, key: InstanceKey) {
        if let Some(mut instance) = self.instances.remove(key) {
            self.held_bytes -= instance.held_bytes();
            self.pools
                .iter_mut()
                .zip(&mut instance.slots)
                .for_each(|(pool, slots)| pool.trim(slots, 0));
        }
    }

    /// Gives an instance the slots that `plan` needs.
    pub fn reserve(
        &mut self,
        layouts: &Layouts,
        key: InstanceKey,
        plan: &Plan,
    ) -> Result<(), DeviceError> {
        let instance = &mut self.instances[key];
        let before = instance.held_bytes();
        let mut layers = self.pools.iter_mut().zip(&mut instance.slots).zip(&plan.layers);
        let reserved =
            layers.try_for_each(|((pool, slots), layer)| pool.reserve(layouts, slots, layer.count));
        self.held_bytes += instance.held_bytes() - before;
        reserved
    }

    pub fn update(
        &mut self,
        pipelines: &Pipelines,
        ticker: &mut Ticker,
        encoder: &mut wgpu::CommandEncoder,
        elapsed: Time,
    ) -> Result<(), DeviceError> {
        self.instances.values_mut().for_each(|instance| instance.playback.advance(elapsed));
        for (layer, pool) in self.pools.iter_mut().enumerate() {
            pool.settle(encoder);
            // Most frames take one round. Long seeks and easing across several ticks take more.
            let mut stepped = true;
            while std::mem::take(&mut stepped) {
                for instance in self.instances.values_mut() {
                    if let Some(step) = instance.playback.layers[layer].next_step() {
                        ticker.push(pool, &instance.slots[layer], step);
                        stepped = true;
                    }
                }
                ticker.end_round(
                    pipelines,
                    encoder,
                    self.plan.layers[layer].variant.distribution,
                )?;
            }
            for instance in self.instances.values_mut() {
                let slots = &mut instance.slots[layer];
                let before = slots.capacity();
                pool.trim(slots, instance.playback.layers[layer].live());
                self.held_bytes -= (before - slots.capacity()) * SLOT_BYTES;
            }
        }
        Ok(())
    }
}
