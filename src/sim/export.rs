use std::ops::Range;

use wgpu::BufferUsages;

use super::{Ledger, Placement, Run, WorkList};
use crate::{
    gpu::{
        Binding, CachedGroup, DeviceError, EXPORTED, GrowingBuffer, Kernel, Layout, Pipelines,
        Uploader,
    },
    plan::RawParticle,
    timeline::Pose,
};

const SLOT_BYTES: u64 = size_of::<RawParticle>() as u64;

/// A layer's particles in world space, as they are drawn, in a storage buffer that a host's own
/// kernels and shaders can read. [`Scene::export`](crate::Scene::export) fills it.
#[derive(Debug)]
pub struct Export {
    work: WorkList,
    uploader: Uploader,
    output: GrowingBuffer,
    group: CachedGroup,
    slots: u32,
}

impl Export {
    /// WGSL to put in a shader: `struct Particle`, `halofx_slot_count()` and `halofx_particle(slot)`.
    /// The shader declares `var<storage> halofx_slots: array<Particle>` in any group.
    pub const WGSL: &str = EXPORTED;

    /// An empty export, for scenes on this device.
    ///
    /// # Errors
    /// The device has no memory left.
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            work: WorkList::new(device)?,
            uploader: Uploader::new(device),
            output: GrowingBuffer::new(
                device,
                "exported particles",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            )?,
            group: CachedGroup::default(),
            slots: 0,
        })
    }

    /// How many slots it holds. An emitter's include empty ones.
    pub fn slots(&self) -> u32 {
        self.slots
    }

    /// What to bind as `halofx_slots`. Its buffer and size change when the number of slots does.
    pub fn binding(&self) -> wgpu::BufferBinding<'_> {
        let size = wgpu::BufferSize::new(u64::from(self.slots.max(1)) * SLOT_BYTES);
        wgpu::BufferBinding { buffer: &self.output, offset: 0, size }
    }

    /// `runs` must hold exactly `slots`.
    pub(crate) fn record(
        &mut self,
        (pipelines, ledger): (&Pipelines, &Ledger),
        encoder: &mut wgpu::CommandEncoder,
        runs: impl Iterator<Item = Run>,
        slots: Range<u32>,
        pose: &Pose,
    ) -> Result<(), DeviceError> {
        let (device, layouts) = (pipelines.device(), &pipelines.layouts);
        self.slots = 0;
        encoder.clear_buffer(&self.output, 0, Some(SLOT_BYTES));
        self.output.reserve(device, slots.len() as u64 * SLOT_BYTES)?;
        self.work.clear();
        let placement = Placement {
            transform: pose.transform.into(),
            size_scale: pose.size_scale,
            base: slots.start,
        };
        let Some(last_batch) = runs.map(|run| self.work.push_pose(&run, pose, placement)).last()
        else {
            return Ok(());
        };
        let uploaded = self.work.upload(&mut self.uploader, encoder);
        self.uploader.finish(encoder);
        uploaded?;

        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx export"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&pipelines.kernel(&Kernel::Inspect(pose.variant.source))?);
        pass.set_bind_group(
            2,
            self.group.get(layouts, Layout::Output, &[Binding::Buffer(&self.output)]),
            &[],
        );
        (0..=last_batch).for_each(|batch| self.work.dispatch(layouts, ledger, &mut pass, batch));
        self.slots = slots.len() as u32;
        Ok(())
    }
}
