//! Takes an effect's instances through the ticks of one update.

use super::{loaded::Instance, memory::Memory};
use crate::{
    gpu::{DeviceError, Pipelines},
    plan::{LayerPlan, Plan, Room},
    sim::{Pool, Ticker},
    timeline::World,
};

/// What an update records with.
pub struct Frame<'a> {
    pub pipelines: &'a Pipelines,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub ticker: &'a mut Ticker,
    pub world: &'a World,
    pub held: &'a mut u64,
    pub budget: u64,
}

impl Frame<'_> {
    pub fn memory(&mut self) -> Memory<'_> {
        Memory {
            layouts: &self.pipelines.layouts,
            ledger: &mut self.ticker.ledger,
            held: self.held,
            budget: self.budget,
        }
    }

    pub fn step_halos(
        &mut self,
        plan: &Plan,
        pools: &mut [Pool],
        instances: &mut [Instance],
    ) -> Result<(), DeviceError> {
        let halos =
            plan.layers.iter().enumerate().filter(|(_, layer)| matches!(layer, LayerPlan::Halo(_)));
        for (rank, (index, layer)) in halos.enumerate() {
            // Most frames take one round. Long seeks and easing across several ticks take more.
            let mut stepped = true;
            while std::mem::take(&mut stepped) {
                for instance in instances.iter_mut() {
                    if let Some(step) = instance.playback.halos[rank].next_step() {
                        self.ticker.push_halo(&pools[index], &instance.holdings[index].slots, step);
                        stepped = true;
                    }
                }
                self.ticker.end_round(self.pipelines, self.encoder, (layer, &pools[index]))?;
            }
            for instance in instances.iter_mut() {
                let (holding, slots) =
                    (&mut instance.holdings[index], instance.playback.halos[rank].live());
                if pools[index].trim(&mut holding.slots, slots) {
                    self.memory().charge(holding, Room { slots, parent_slots: 0 }.gpu_bytes(layer));
                }
            }
        }
        Ok(())
    }

    /// A round is one step of every instance that has one, layer by layer.
    pub fn step_emitters(
        &mut self,
        plan: &Plan,
        pools: &mut [Pool],
        instances: &mut [Instance],
    ) -> Result<(), DeviceError> {
        while !plan.emitters.is_empty() {
            let (mut stepped, mut grown, world) = (false, false, self.world);
            for Instance { playback, holdings, .. } in instances.iter_mut() {
                stepped |= playback.next_emitter_step(world, |rooms| {
                    let held = self.memory().hold(plan, pools, holdings, rooms).is_ok();
                    grown |= held;
                    held
                });
            }
            if grown {
                self.ticker.flush(self.pipelines, self.encoder)?;
                pools
                    .iter_mut()
                    .for_each(|pool| pool.settle(&self.pipelines.layouts, self.encoder));
            }
            if !stepped {
                break;
            }
            for (rank, &layer) in plan.emitters.iter().enumerate() {
                for Instance { playback, holdings, .. } in instances.iter() {
                    let timeline = &playback.emitters.layers[rank];
                    if timeline.stepping {
                        self.ticker.push_emitter(
                            &pools[layer],
                            &holdings[layer].slots,
                            timeline,
                            |any| &holdings[any].entries,
                        )?;
                    }
                }
                self.ticker.end_round(
                    self.pipelines,
                    self.encoder,
                    (&plan.layers[layer], &pools[layer]),
                )?;
            }
        }
        Ok(())
    }
}
