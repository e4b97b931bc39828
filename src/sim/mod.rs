//! The simulation on the GPU: where state lives, and the dispatches that advance it.

mod capture;
mod export;
mod ledger;
mod pack;
mod pool;
mod readback;
mod table;
mod ticker;
mod window;
mod work;

pub use capture::DepthCapture;
pub use export::Export;
pub use ledger::{Entries, Ledger};
pub use pool::{Pool, Run, Slots, chunk_slots};
pub use readback::Readback;
pub use ticker::{Ticker, kernels_of};
pub use work::{Placement, WorkList};
#[cfg(test)]
pub use {
    capture::CaptureBlock,
    table::ROW_TEXELS,
    window::STATE_ROW_TEXELS,
    work::{BATCH_SPANS, Batch, Span},
};
