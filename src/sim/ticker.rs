//! Turns the steps of many instances into dispatches of the tick kernel.

use super::{Pool, Run, Slots, WorkList};
use crate::{
    effect::Distribution,
    gpu::{DeviceError, Kernel, Pipelines, Uploader},
    plan::HaloBlock,
    timeline::Step,
};

/// A long seek is recorded in passes of about this many spans, so that the lists stay small.
const SPANS_PER_PASS: usize = 4096;

#[derive(Debug)]
pub struct Ticker {
    work: WorkList,
    uploader: Uploader,
    /// The kernel of each batch in `work`.
    kernels: Vec<Kernel>,
    round: Vec<(Run, HaloBlock)>,
}

impl Ticker {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            work: WorkList::new(device)?,
            uploader: Uploader::new(device),
            kernels: Vec::new(),
            round: Vec::new(),
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.work.gpu_bytes()
    }

    /// Adds one instance's step to the current round. An instance may have one step in a round.
    pub fn push(&mut self, pool: &Pool, slots: &Slots, step: Step) {
        self.round.extend(pool.runs(slots, 0..step.count).map(|run| (run, step.block)));
    }

    /// Closes a round of steps from one pool. Later rounds see its results.
    pub fn end_round(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        distribution: Distribution,
    ) -> Result<(), DeviceError> {
        self.round.sort_unstable_by_key(|(run, _)| (run.chunk, run.first_slot));
        for (run, block) in self.round.drain(..) {
            let batch = self.work.push_step(&run, block);
            self.kernels.resize(batch + 1, Kernel::Tick(distribution));
        }
        self.work.end_batch();
        if self.work.spans() < SPANS_PER_PASS { Ok(()) } else { self.flush(pipelines, encoder) }
    }

    /// Records every closed round.
    pub fn flush(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        if self.kernels.is_empty() {
            return Ok(());
        }
        let recorded = self.record(pipelines, encoder);
        self.uploader.finish(encoder);
        self.work.clear();
        self.kernels.clear();
        recorded
    }

    fn record(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        self.work.upload(&mut self.uploader, encoder)?;
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx update"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for (batch, &kernel) in self.kernels.iter().enumerate() {
            pass.set_pipeline(&pipelines.kernel(kernel)?);
            self.work.dispatch(&pipelines.layouts, &mut pass, batch);
        }
        Ok(())
    }
}
