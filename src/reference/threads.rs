use std::{panic::resume_unwind, thread};

/// Less work than this, in a halo's particle ticks, does not pay for starting threads.
const WORTH_THREADS: u64 = 200_000;

/// Runs `work` on shares of `items`, with the index of each share's first. Returns results in order.
pub fn share_out<T: Send, R: Send>(
    items: &mut [T],
    cost: u64,
    work: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    if cost < WORTH_THREADS || items.is_empty() {
        return vec![work(0, items)];
    }
    let share = items.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let (own, rest) = items.split_at_mut(share);
    thread::scope(|scope| {
        let work = &work;
        let helpers = rest
            .chunks_mut(share)
            .zip(1..)
            .map(|(items, index)| scope.spawn(move || work(index * share, items)));
        let helpers: Vec<_> = helpers.collect();
        let others = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        std::iter::once(work(0, own)).chain(others).collect()
    })
}
