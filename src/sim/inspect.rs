//! Copies particles, as they are drawn, into a buffer that the host can map.

use wgpu::BufferUsages;

use super::{Placement, Run, WorkList, chunk_slots};
use crate::{
    gpu::{Binding, CachedGroup, DeviceError, GrowingBuffer, Kernel, Layout, Pipelines, Uploader},
    plan::RawParticle,
    timeline::Pose,
};

#[derive(Debug)]
pub struct Inspector {
    work: WorkList,
    uploader: Uploader,
    output: GrowingBuffer,
    group: CachedGroup,
    readable: GrowingBuffer,
}

impl Inspector {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            work: WorkList::new(device)?,
            uploader: Uploader::new(device),
            output: GrowingBuffer::new(
                device,
                "inspected particles",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            )?,
            group: CachedGroup::default(),
            readable: GrowingBuffer::new(device, "particle readback", BufferUsages::MAP_READ)?,
        })
    }

    /// The longest run that [`Self::record`] takes.
    pub fn most_particles(device: &wgpu::Device) -> u32 {
        chunk_slots(device) / 32
    }

    /// Returns the bytes that will hold a [`RawParticle`] for each particle of the run.
    pub fn record(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        run: &Run,
        pose: &Pose,
    ) -> Result<wgpu::BufferSlice<'_>, DeviceError> {
        let (device, layouts) = (pipelines.device(), &pipelines.layouts);
        let bytes = u64::from(run.count) * size_of::<RawParticle>() as u64;
        self.output.reserve(device, bytes)?;
        self.readable.reserve(device, bytes)?;

        let size_scale = pose.variant.size_scale(pose.transform);
        self.work.clear();
        let batch = self.work.push_pose(
            run,
            pose,
            Placement { transform: pose.transform.into(), size_scale, plane: 0 },
        );
        let uploaded = self.work.upload(&mut self.uploader, encoder);
        self.uploader.finish(encoder);
        uploaded?;

        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx inspect"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&pipelines.kernel(Kernel::Inspect(pose.variant.distribution))?);
        pass.set_bind_group(
            2,
            self.group.get(layouts, Layout::Output, &[Binding::Buffer(&self.output)]),
            &[],
        );
        self.work.dispatch(layouts, &mut pass, batch);
        drop(pass);
        encoder.copy_buffer_to_buffer(&self.output, 0, &self.readable, 0, bytes);
        Ok(self.readable.slice(..bytes))
    }
}
