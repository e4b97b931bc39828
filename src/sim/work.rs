//! Gathers runs of particles from many instances into few dispatches. See `common/work.wgsl`.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{Mat4, Vec2};

use super::{Run, chunk_slots};
use crate::{
    gpu::{
        Binding, CachedGroup, DeviceError, GrowingBuffer, Layout, Layouts, UniformList, Uploader,
    },
    plan::{Curves, HaloBlock, Piece},
    timeline::Pose,
};

/// Particles that one workgroup handles.
pub const GROUP_SLOTS: u32 = 1024;

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Batch {
    pub first_span: u32,
    pub spans: u32,
    pub groups: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub transform: Mat4,
    pub size_scale: Vec2,
    pub plane: u32,
    pub count: u32,
    pub first_slot: u32,
    pub first_id: u32,
    pub first_group: u32,
    pub first_rank: u32,
}

/// Where a kernel puts a span's particles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub transform: Mat4,
    pub size_scale: Vec2,
    pub plane: u32,
}

#[derive(Debug)]
struct Dispatch {
    batch: Batch,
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
    sources: Vec<HaloBlock>,
    pieces: Vec<Piece>,
    /// Where each set of curves starts in `pieces`, by address. Holding it keeps the address unique.
    listed_curves: HashMap<usize, (u32, Arc<Curves>)>,
    batch_buffer: UniformList,
    span_buffer: GrowingBuffer,
    source_buffer: GrowingBuffer,
    piece_buffer: GrowingBuffer,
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
            pieces: Vec::new(),
            listed_curves: HashMap::new(),
            batch_buffer: UniformList::new(device, "batches")?,
            span_buffer: GrowingBuffer::storage(device, "spans")?,
            source_buffer: GrowingBuffer::storage(device, "source parameters")?,
            piece_buffer: GrowingBuffer::storage(device, "tracks")?,
            group: CachedGroup::default(),
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.batch_buffer.gpu_bytes()
            + self.span_buffer.size()
            + self.source_buffer.size()
            + self.piece_buffer.size()
    }

    pub fn clear(&mut self) {
        self.dispatches.clear();
        self.spans.clear();
        self.sources.clear();
        self.pieces.clear();
        self.listed_curves.clear();
    }

    pub fn spans(&self) -> usize {
        self.spans.len()
    }

    /// Keeps the runs pushed from now on out of the batches so far.
    pub fn end_batch(&mut self) {
        self.open = false;
    }

    /// Adds a run to be advanced, and returns the index of the batch that it joined.
    pub fn push_step(&mut self, run: &Run, block: HaloBlock) -> usize {
        self.push(run, block, Placement::default())
    }

    /// Adds a run to be drawn or inspected, and returns the index of the batch that it joined.
    pub fn push_pose(&mut self, run: &Run, pose: &Pose, placement: Placement) -> usize {
        let (first_piece, _) =
            *self.listed_curves.entry(Arc::as_ptr(&pose.curves).addr()).or_insert_with(|| {
                let first = self.pieces.len() as u32;
                self.pieces.extend(&pose.curves.pieces);
                (first, pose.curves.clone())
            });
        self.push(
            run,
            HaloBlock { first_piece, pieces: pose.curves.pieces.len() as u32, ..pose.block },
            placement,
        )
    }

    fn push(&mut self, run: &Run, block: HaloBlock, placement: Placement) -> usize {
        let groups = run.count.div_ceil(GROUP_SLOTS);
        let has_room = |last: &Dispatch| {
            last.state == run.state && last.batch.groups + groups <= self.most_groups
        };
        if !(self.open && self.dispatches.last().is_some_and(has_room)) {
            let batch = Batch { first_span: self.spans.len() as u32, ..Batch::default() };
            self.dispatches.push(Dispatch { batch, particles: 0, state: run.state.clone() });
            self.open = true;
        }
        let index = self.dispatches.len() - 1;
        let Dispatch { batch, particles, .. } = &mut self.dispatches[index];
        self.sources.push(block);
        self.spans.push(Span {
            transform: placement.transform,
            size_scale: placement.size_scale,
            plane: placement.plane,
            count: run.count,
            first_slot: run.first_slot,
            first_id: run.first_id,
            first_group: batch.groups,
            first_rank: *particles,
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
        self.batch_buffer.upload(
            uploader,
            encoder,
            self.dispatches.iter().map(|dispatch| dispatch.batch),
        )?;
        uploader.write(encoder, &mut self.span_buffer, &self.spans)?;
        uploader.write(encoder, &mut self.source_buffer, &self.sources)?;
        uploader.write(encoder, &mut self.piece_buffer, &self.pieces)
    }

    /// Runs the pass's pipeline over one batch. It sets groups 0 and 1.
    pub fn dispatch(&mut self, layouts: &Layouts, pass: &mut wgpu::ComputePass, index: usize) {
        let bindings = [
            self.batch_buffer.binding(),
            Binding::Buffer(&self.span_buffer),
            Binding::Buffer(&self.source_buffer),
            Binding::Buffer(&self.piece_buffer),
        ];
        let dispatch = &self.dispatches[index];
        pass.set_bind_group(0, &dispatch.state, &[]);
        pass.set_bind_group(
            1,
            self.group.get(layouts, Layout::Work, &bindings),
            &[self.batch_buffer.offset(index)],
        );
        pass.dispatch_workgroups(dispatch.batch.groups, 1, 1);
    }
}
