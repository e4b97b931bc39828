//! Hands out slots and ledger entries, within the scene's budget.

use super::SceneError;
use crate::{
    gpu::{DeviceError, Layouts},
    plan::{Plan, Room},
    sim::{Entries, Ledger, Pool, Slots},
};

/// What one layer of an instance has on the GPU.
#[derive(Debug, Default)]
pub struct Holding {
    pub slots: Slots,
    pub entries: Entries,
    /// What it counts for against the budget.
    bytes: u64,
}

/// What holdings are taken from, beside their pools.
pub struct Memory<'a> {
    pub layouts: &'a Layouts,
    pub ledger: &'a mut Ledger,
    pub held: &'a mut u64,
    pub budget: u64,
}

impl Memory<'_> {
    /// Gives each layer listed its room, or else leaves every ledger entry as it was.
    pub fn hold(
        &mut self,
        plan: &Plan,
        pools: &mut [Pool],
        holdings: &mut [Holding],
        rooms: &[(usize, Room)],
    ) -> Result<(), SceneError> {
        let bytes = |&(layer, room): &(usize, Room)| room.gpu_bytes(&plan.layers[layer]);
        let added: u64 =
            rooms.iter().map(|each| bytes(each).saturating_sub(holdings[each.0].bytes)).sum();
        if added > 0 && *self.held + added > self.budget {
            let largest =
                rooms.iter().max_by_key(|each| bytes(each)).map_or(0, |(layer, _)| *layer);
            let layer = plan.effect.layers[largest].name.clone();
            return Err(SceneError::OverBudget {
                needed: *self.held + added,
                budget: self.budget,
                layer,
            });
        }
        let mut entered = Vec::new();
        let reserved = rooms.iter().try_for_each(|each @ &(layer, room)| {
            let holding = &mut holdings[layer];
            pools[layer].reserve(self.layouts, &mut holding.slots, room.slots)?;
            self.charge(holding, bytes(each).max(holding.bytes));
            if plan.layers[layer].emitter().is_some() {
                if holding.entries.account.is_empty() {
                    holding.entries.account = self.ledger.open_account()?;
                }
                let last_run = pools[layer].runs(&holding.slots, 0..room.slots, 0).last();
                entered.push((
                    layer,
                    self.ledger.enter(last_run.map_or(0, |run| run.tallies.end), room)?,
                ));
            }
            Ok::<(), DeviceError>(())
        });
        for (layer, mut entries) in entered {
            if reserved.is_ok() {
                let held = &mut holdings[layer].entries;
                entries.account = std::mem::take(&mut held.account);
                std::mem::swap(held, &mut entries);
            }
            self.ledger.close(entries);
        }
        Ok(reserved?)
    }

    pub fn release(&mut self, pools: &mut [Pool], holdings: Vec<Holding>) {
        for (pool, mut holding) in pools.iter_mut().zip(holdings) {
            self.charge(&mut holding, 0);
            pool.trim(&mut holding.slots, 0);
            self.ledger.close(holding.entries);
        }
    }

    pub fn charge(&mut self, holding: &mut Holding, bytes: u64) {
        *self.held = *self.held + bytes - std::mem::replace(&mut holding.bytes, bytes);
    }

    /// Finds room for the masks, meshes and fields of a plan, so that no update can fail to.
    pub fn place_bulk(&mut self, plan: &Plan) -> Result<(), DeviceError> {
        plan.emitter_plans().try_for_each(|plan| {
            let fields =
                plan.colliders.iter().filter_map(|collider| Some(collider.grid.as_ref()?.values()));
            fields.chain(&plan.area.bulk).try_for_each(|bulk| self.ledger.place(bulk).map(drop))
        })
    }
}
