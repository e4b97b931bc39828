//! The simulation on the GPU: where state lives, and the dispatches that advance it.

#[cfg(feature = "headless")]
mod inspect;
mod pool;
mod ticker;
mod work;

#[cfg(feature = "headless")]
pub use inspect::Inspector;
pub use pool::{Pool, Run, Slots, chunk_slots};
pub use ticker::Ticker;
#[cfg(test)]
pub use work::{BATCH_SPANS, Batch, ROW_PIECES, Span};
pub use work::{GROUP_SLOTS, Placement, WorkList};
