//! Gathers runs of particles from many instances into few dispatches. See `common/work.wgsl`.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{Mat4, Vec2, Vec4};

use super::{
    Ledger, Run, chunk_slots,
    table::{ROW_TEXELS, Table},
};
use crate::{
    gpu::{Binding, BlockList, CachedGroup, DeviceError, Layout, Layouts, LookupTable, Uploader},
    plan::{EmitterBlock, GROUP_SLOTS, SourceBlock},
    timeline::Pose,
};

/// The spans of one batch fit a uniform binding.
pub const BATCH_SPANS: u32 = 512;

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Batch {
    pub spans: u32,
    pub groups: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub transform: Mat4,
    pub size_scale: Vec2,
    pub base: u32,
    pub count: u32,
    pub first_slot: u32,
    pub first_id: u32,
    pub first_group: u32,
    pub first_rank: u32,
    pub tint: Vec4,
    pub first_tally: u32,
    pub tallies: u32,
    pub padding: [u32; 2],
}

/// Where a kernel puts a span's particles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub transform: Mat4,
    pub size_scale: Vec2,
    pub base: u32,
}

#[derive(Debug)]
struct Dispatch {
    batch: Batch,
    first_span: usize,
    particles: u32,
    state: wgpu::BindGroup,
}

#[derive(Debug)]
pub struct WorkList {
    most_groups: u32,
    dispatches: Vec<Dispatch>,
    /// Whether the next run may join the last dispatch.
    open: bool,
    spans: Vec<Span>,
    /// Both kinds have one size.
    sources: Vec<EmitterBlock>,
    pub table: Table,
    batch_buffer: BlockList,
    span_buffer: BlockList,
    source_buffer: BlockList,
    lookup: LookupTable,
    group: CachedGroup,
}

impl WorkList {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            most_groups: chunk_slots(device) / GROUP_SLOTS,
            dispatches: Vec::new(),
            open: false,
            spans: Vec::new(),
            sources: Vec::new(),
            table: Table::default(),
            batch_buffer: BlockList::of_blocks::<Batch>(device, "batches")?,
            span_buffer: BlockList::of_arrays::<Span>(device, "spans", BATCH_SPANS)?,
            source_buffer: BlockList::of_arrays::<EmitterBlock>(device, "sources", BATCH_SPANS)?,
            lookup: LookupTable::new(
                device,
                "tracks and steps",
                wgpu::TextureFormat::Rgba32Uint,
                ROW_TEXELS,
            )?,
            group: CachedGroup::default(),
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        let lists = [&self.batch_buffer, &self.span_buffer, &self.source_buffer];
        lists.map(BlockList::gpu_bytes).iter().sum::<u64>() + self.lookup.gpu_bytes()
    }

    pub fn clear(&mut self) {
        self.dispatches.clear();
        self.spans.clear();
        self.sources.clear();
        self.table.clear();
    }

    pub fn spans(&self) -> usize {
        self.spans.len()
    }

    /// Keeps the runs pushed from now on out of the batches so far.
    pub fn end_batch(&mut self) {
        self.open = false;
    }

    /// Adds a run to be advanced, and returns the index of the batch that it joined.
    pub fn push_step(&mut self, run: &Run, source: SourceBlock, base: u32) -> usize {
        self.push(run, source, Placement { base, ..Placement::default() }, Vec4::ONE)
    }

    /// Adds a run to be drawn or inspected, and returns the index of the batch that it joined.
    pub fn push_pose(&mut self, run: &Run, pose: &Pose, placement: Placement) -> usize {
        let mut source = pose.source;
        let track = self.table.track(Some(&pose.curves));
        match &mut source {
            SourceBlock::Halo(block) => block.track = track,
            SourceBlock::Emitter(block) => {
                (block.life_track, block.speed_track) =
                    (track, self.table.track(pose.speed_curves.as_ref()));
            }
        }
        self.push(run, source, placement, pose.tint.extend(1.0))
    }

    fn push(&mut self, run: &Run, source: SourceBlock, placement: Placement, tint: Vec4) -> usize {
        let groups = run.count.div_ceil(GROUP_SLOTS);
        let has_room = |last: &Dispatch| {
            last.state == run.state
                && last.batch.spans < BATCH_SPANS
                && last.batch.groups + groups <= self.most_groups
        };
        if !(self.open && self.dispatches.last().is_some_and(has_room)) {
            let (batch, first_span) = (Batch::default(), self.spans.len());
            self.dispatches.push(Dispatch {
                batch,
                first_span,
                particles: 0,
                state: run.state.clone(),
            });
            self.open = true;
        }
        let index = self.dispatches.len() - 1;
        let Dispatch { batch, particles, .. } = &mut self.dispatches[index];
        self.sources.push(match source {
            SourceBlock::Halo(block) => bytemuck::cast(block),
            SourceBlock::Emitter(block) => block,
        });
        self.spans.push(Span {
            transform: placement.transform,
            size_scale: placement.size_scale,
            base: placement.base,
            count: run.count,
            first_slot: run.first_slot,
            first_id: run.first_id,
            first_group: batch.groups,
            first_rank: *particles,
            tint,
            first_tally: run.tallies.start,
            tallies: run.tallies.len() as u32,
            padding: [0; 2],
        });
        batch.spans += 1;
        batch.groups += groups;
        *particles += run.count;
        index
    }

    pub fn most_groups_in_a_batch(&self) -> u32 {
        self.dispatches.iter().map(|dispatch| dispatch.batch.groups).max().unwrap_or(0)
    }

    pub fn upload(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        let mut lists = [&mut self.batch_buffer, &mut self.span_buffer, &mut self.source_buffer];
        lists.iter_mut().for_each(|list| list.clear());
        for Dispatch { batch, first_span, .. } in &self.dispatches {
            let [batches, spans, sources] = &mut lists;
            let own = *first_span..first_span + batch.spans as usize;
            batches.push(batch);
            spans.push_array(&self.spans[own.clone()]);
            sources.push_array(&self.sources[own]);
        }
        lists.into_iter().try_for_each(|list| list.upload(uploader, encoder))?;
        let (device, texels) =
            (uploader.device().clone(), bytemuck::cast_slice(&self.table.texels));
        let staged = uploader.stage(texels, self.lookup.padded(texels.len() as u64))?;
        staged.map_or(Ok(()), |staged| self.lookup.copy_from(&device, encoder, staged))
    }

    /// Runs the pass's pipeline over one batch. It sets groups 0 and 1.
    pub fn dispatch(
        &mut self,
        layouts: &Layouts,
        ledger: &Ledger,
        pass: &mut wgpu::ComputePass,
        index: usize,
    ) {
        let lists = [&self.batch_buffer, &self.span_buffer, &self.source_buffer];
        let [batches, spans, sources] = lists.map(BlockList::binding);
        let bindings = [
            batches,
            spans,
            sources,
            Binding::Table(self.lookup.view()),
            Binding::Buffer(ledger.tallies.buffer.current()),
        ];
        let dispatch = &self.dispatches[index];
        pass.set_bind_group(0, &dispatch.state, &[]);
        pass.set_bind_group(
            1,
            self.group.get(layouts, Layout::Work, &bindings),
            &lists.map(|list| list.offset(index)),
        );
        pass.dispatch_workgroups(dispatch.batch.groups, 1, 1);
    }
}
