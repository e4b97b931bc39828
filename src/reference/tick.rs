//! The twin of `sim/tick.wgsl`.

use super::{halo::advance, threads::share_out};
use crate::{effect::Distribution, timeline::HaloStep};

pub fn tick(step: &HaloStep, distribution: Distribution, state: &mut [u32]) {
    share_out(state, u64::from(step.count) * u64::from(step.block.ticks), |first_id, state| {
        for (turned, id) in state.iter_mut().zip(first_id as u32..) {
            advance(&step.block, distribution, turned, id);
        }
    });
}
