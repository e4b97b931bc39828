//! The twin of `sim/tick.wgsl`.

use std::thread;

use super::halo::advance;
use crate::{effect::Distribution, timeline::Step};

/// Less work than this, in particle ticks, does not pay for starting threads.
const WORTH_THREADS: u64 = 200_000;

pub fn tick(step: &Step, distribution: Distribution, state: &mut [u32]) {
    let work = |first_id: usize, state: &mut [u32]| {
        for (turned, id) in state.iter_mut().zip(first_id as u32..) {
            advance(&step.block, distribution, turned, id);
        }
    };
    if u64::from(step.count) * u64::from(step.block.ticks) < WORTH_THREADS {
        return work(0, state);
    }
    let share = state.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut shares = state.chunks_mut(share).enumerate();
    thread::scope(|scope| {
        let own = shares.next();
        for (index, state) in shares {
            scope.spawn(move || work(index * share, state));
        }
        own.into_iter().for_each(|(_, state)| work(0, state));
    });
}
