//! Turns the steps of many instances into few dispatches.

use super::{
    DepthCapture, Entries, Ledger, Pool, Readback, Run, Slots, WorkList, chunk_slots,
    pack::Packer,
    window::{StateCopy, Window},
};
use crate::{
    gpu::{
        Binding, CachedGroup, DepthRead, DeviceError, GrowingBuffer, Kernel, Layout, Pipelines,
        Read, Uploader,
    },
    plan::{EmitterPlan, Features, LayerPlan, SourceBlock},
    timeline::{EmitterTimeline, HaloStep},
};

/// A long seek is recorded in passes of about this many spans, so that the lists stay small.
const SPANS_PER_PASS: usize = 8192;

/// The kernels of a layer's step, in order.
#[derive(Clone, Copy)]
enum Stage {
    Listen,
    Allot,
    Birth,
    Advance,
}

const STAGES: [Stage; 4] = [Stage::Listen, Stage::Allot, Stage::Birth, Stage::Advance];

fn kernel_of(layer: &LayerPlan, stage: Stage) -> Option<Kernel> {
    let plan: &EmitterPlan = match (layer, stage) {
        (LayerPlan::Emitter(plan), _) => plan,
        (LayerPlan::Halo(halo), Stage::Advance) => return Some(Kernel::Tick(halo.distribution)),
        (LayerPlan::Halo(_), _) => return None,
    };
    let features = plan.features;
    match stage {
        Stage::Listen => features.contains(Features::CHILD).then_some(Kernel::Listen),
        Stage::Allot => Some(Kernel::Allot(features & Features::CHILD)),
        Stage::Birth => {
            Some(Kernel::Birth(features & (Features::STORED | Features::CHILD), plan.area.kind))
        }
        Stage::Advance => Some(Kernel::Fly(
            features - Features::CHILD,
            plan.motion.as_ref().map(|own| own.code.clone()),
        )),
    }
}

/// Every kernel that simulating a layer can need.
pub fn kernels_of(layer: &LayerPlan) -> impl Iterator<Item = Kernel> {
    let captures = [DepthRead::Single, DepthRead::Multisampled].map(Kernel::Capture);
    let feels_depth = layer.emitter().is_some_and(|plan| plan.features.contains(Features::DEPTHS));
    STAGES
        .into_iter()
        .filter_map(|stage| kernel_of(layer, stage))
        .chain(captures.into_iter().filter(move |_| feels_depth))
}

#[derive(Debug)]
pub struct Ticker {
    pub ledger: Ledger,
    pub depth: DepthCapture,
    pub readback: Readback,
    most_births: u32,
    work: WorkList,
    uploader: Uploader,
    /// The kernel of each batch in `work`, and what to copy for it first.
    batches: Vec<(Kernel, Option<Window>)>,
    state_copy: StateCopy,
    /// For each stage.
    round: [Vec<(Run, SourceBlock)>; STAGES.len()],
    parameters: Vec<u8>,
    parameter_buffer: GrowingBuffer,
    step_group: CachedGroup,
    failure: Option<DeviceError>,
}

impl Ticker {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            ledger: Ledger::new(device)?,
            depth: DepthCapture::new(device)?,
            readback: Readback::default(),
            most_births: chunk_slots(device),
            work: WorkList::new(device)?,
            uploader: Uploader::new(device),
            batches: Vec::new(),
            state_copy: StateCopy::new(device)?,
            round: Default::default(),
            parameters: Vec::new(),
            parameter_buffer: GrowingBuffer::storage(device, "motion parameters")?,
            step_group: CachedGroup::default(),
            failure: None,
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.work.gpu_bytes()
            + self.ledger.gpu_bytes()
            + self.readback.gpu_bytes()
            + self.parameter_buffer.size()
    }

    /// Adds one instance's step to the current round. An instance may have one step in a round.
    pub fn push_halo(&mut self, pool: &Pool, slots: &Slots, step: HaloStep) {
        let runs = pool.runs(slots, 0..step.count, 0);
        self.round[Stage::Advance as usize]
            .extend(runs.map(|run| (run, SourceBlock::Halo(step.block))));
    }

    /// As [`Self::push_halo`]. `entries` gives those of any layer of the instance.
    pub fn push_emitter<'e>(
        &mut self,
        pool: &Pool,
        slots: &Slots,
        timeline: &EmitterTimeline,
        entries: impl Fn(usize) -> &'e Entries,
    ) -> Result<(), DeviceError> {
        let (own, step) = (entries(timeline.plan.layer), &timeline.step);
        let mut packer = Packer {
            table: &mut self.work.table,
            ledger: &mut self.ledger,
            depth: &self.depth,
            parameters: &mut self.parameters,
            failure: &mut self.failure,
        };
        let source = SourceBlock::Emitter(packer.pack(timeline, entries)?);
        let births = match step.listens {
            true => timeline.room.slots,
            false => step.offered.min(timeline.room.slots),
        };
        let [listen, allot, birth, advance] = &mut self.round;
        for run in pool.runs(slots, 0..timeline.room.slots, own.tallies.start) {
            // The other stages borrow a run's bind group, and count other things than its slots.
            if run.first_id == 0 {
                allot.push((Run { count: 1, tallies: own.tallies.clone(), ..run.clone() }, source));
                if step.listens {
                    let events = Run {
                        count: own.events.len() as u32,
                        tallies: own.event_tallies.clone(),
                        ..run.clone()
                    };
                    listen.push((events, source));
                }
            }
            for first_id in (0..births).step_by(self.most_births as usize) {
                birth.push((
                    Run {
                        first_id,
                        count: (births - first_id).min(self.most_births),
                        ..run.clone()
                    },
                    source,
                ));
            }
            advance.push((run, source));
        }
        self.readback.stale = true;
        Ok(())
    }

    /// Closes a round of steps from one layer's pool. Later rounds see its results.
    pub fn end_round(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        (layer, pool): (&LayerPlan, &Pool),
    ) -> Result<(), DeviceError> {
        for (runs, stage) in self.round.iter_mut().zip(STAGES) {
            let Some(kernel) = kernel_of(layer, stage).filter(|_| !runs.is_empty()) else {
                continue;
            };
            runs.sort_unstable_by_key(|(run, _)| (run.chunk, run.first_slot));
            if matches!(kernel, Kernel::Fly(..)) && pipelines.tuning.state_read == Read::Texture {
                let pieces = runs.drain(..).flat_map(|(run, source)| {
                    Window::pieces(pool, run).map(move |run| (run, source))
                });
                Self::push_through_windows(
                    &mut self.work,
                    &mut self.batches,
                    &kernel,
                    pool,
                    pieces,
                );
            } else if let Some(last) =
                runs.drain(..).map(|(run, source)| self.work.push_step(&run, source, 0)).last()
            {
                self.batches.resize_with(last + 1, || (kernel.clone(), None));
            }
            self.work.end_batch();
        }
        if self.work.spans() < SPANS_PER_PASS { Ok(()) } else { self.flush(pipelines, encoder) }
    }

    /// Batches that follow one with a window, and have none, read the same copy.
    fn push_through_windows(
        work: &mut WorkList,
        batches: &mut Vec<(Kernel, Option<Window>)>,
        kernel: &Kernel,
        pool: &Pool,
        runs: impl Iterator<Item = (Run, SourceBlock)>,
    ) {
        let mut opener = batches.len();
        for (run, source) in runs {
            let open = batches.get_mut(opener).and_then(|(_, window)| window.as_mut());
            let base = open
                .and_then(|window| window.extend(pool, &run).then_some(window.first_slot))
                .unwrap_or_else(|| {
                    work.end_batch();
                    opener = batches.len();
                    batches.push((kernel.clone(), Some(Window::of(pool, &run))));
                    run.first_slot
                });
            batches.resize_with(work.push_step(&run, source, base) + 1, || (kernel.clone(), None));
        }
    }

    /// Records every closed round.
    pub fn flush(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        self.ledger.settle(encoder);
        if self.batches.is_empty() {
            return Ok(());
        }
        let recorded = self.record(pipelines, encoder);
        self.uploader.finish(encoder);
        self.work.clear();
        self.batches.clear();
        self.parameters.clear();
        recorded
    }

    /// Ends an update.
    pub fn finish(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        self.flush(pipelines, encoder)?;
        self.ledger.sweep();
        self.readback.record(pipelines.device(), encoder, self.ledger.accounts.buffer.current())?;
        self.failure.take().map_or(Ok(()), Err)
    }

    fn record(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        self.work.upload(&mut self.uploader, encoder)?;
        self.uploader.write(encoder, &mut self.parameter_buffer, &self.parameters, 0)?;
        let Ledger { accounts, events, bulk, .. } = &self.ledger;
        let shared = [
            accounts.buffer.current(),
            events.buffer.current(),
            bulk.buffer.current(),
            &self.parameter_buffer,
        ];
        let shared =
            self.step_group.get(&pipelines.layouts, Layout::Step, &shared.map(Binding::Buffer));

        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx update"), timestamp_writes: None };
        let mut index = 0;
        // A copy cannot be recorded within a pass.
        for batches in self.batches.chunk_by(|_, (_, window)| window.is_none()) {
            let copy = batches[0]
                .1
                .as_ref()
                .map(|window| self.state_copy.fill(&pipelines.layouts, encoder, window))
                .transpose()?;
            let mut pass = encoder.begin_compute_pass(&descriptor);
            for (kernel, _) in batches {
                pass.set_pipeline(&pipelines.kernel(kernel)?);
                if !matches!(kernel, Kernel::Tick(_)) {
                    pass.set_bind_group(2, shared, &[]);
                }
                if let (Kernel::Fly(..), Some(copy)) = (kernel, copy) {
                    pass.set_bind_group(3, copy, &[]);
                }
                self.work.dispatch(&pipelines.layouts, &self.ledger, &mut pass, index);
                index += 1;
            }
        }
        Ok(())
    }
}
