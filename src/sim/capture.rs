//! A copy of the host's depth, with the camera that drew it, for particles to collide with.

use std::ops::Range;

use encase::ShaderType;
use glam::{DMat4, UVec2, UVec3, Vec3};

use super::{
    Ledger,
    table::{Texel, floats, matrix_rows},
};
use crate::gpu::{
    Binding, BlockList, CachedGroup, DepthRead, DeviceError, Kernel, Layout, Pipelines, Uploader,
};

/// The side of a workgroup in `sim/capture.wgsl`.
const TILE: u32 = 8;

/// `Capture` in `sim/capture.wgsl`.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct CaptureBlock {
    pub origin: UVec2,
    pub size: UVec2,
    pub first: u32,
}

#[derive(Debug)]
pub struct DepthCapture {
    values: Range<u32>,
    size: UVec2,
    pixel_from_world: DMat4,
    nearest: f32,
    block: BlockList,
    uploader: Uploader,
    groups: [CachedGroup; 2],
}

impl DepthCapture {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            values: 0..0,
            size: UVec2::ZERO,
            pixel_from_world: DMat4::IDENTITY,
            nearest: 0.0,
            block: BlockList::of_blocks::<CaptureBlock>(device, "depth capture")?,
            uploader: Uploader::new(device),
            groups: Default::default(),
        })
    }

    /// Sets the camera. `nearest` is the depth of its near plane.
    pub fn aim(&mut self, pixel_from_world: DMat4, nearest: f32) {
        (self.pixel_from_world, self.nearest) = (pixel_from_world, nearest);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.pixel_from_world *= DMat4::from_translation(-by.as_dvec3());
    }

    pub fn release(&mut self, device: &wgpu::Device, ledger: &mut Ledger) {
        ledger.bulk.free(device, std::mem::take(&mut self.values));
        (self.size, self.groups) = Default::default();
    }

    /// Copies the rectangle at `origin` of `depth`.
    pub fn record(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        ledger: &mut Ledger,
        depth: &wgpu::Texture,
        (origin, size): (UVec2, UVec2),
    ) -> Result<(), DeviceError> {
        if size != self.size {
            self.release(pipelines.device(), ledger);
            self.values =
                ledger.bulk.allocate(pipelines.device(), size.x.saturating_mul(size.y))?;
            self.size = size;
        }
        ledger.settle(encoder);
        self.block.clear();
        self.block.push(&CaptureBlock { origin, size, first: self.values.start });
        let uploaded = self.block.upload(&mut self.uploader, encoder);
        self.uploader.finish(encoder);
        uploaded?;

        let multisampled = depth.sample_count() > 1;
        let read = if multisampled { DepthRead::Multisampled } else { DepthRead::Single };
        let bindings = [
            Binding::Buffer(ledger.bulk.buffer.current()),
            self.block.binding(),
            Binding::Depth(depth),
        ];
        let group = self.groups[usize::from(multisampled)].get(
            &pipelines.layouts,
            Layout::Capture(read),
            &bindings,
        );
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx capture"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&pipelines.kernel(&Kernel::Capture(read))?);
        pass.set_bind_group(0, group, &[0]);
        pass.dispatch_workgroups(size.x.div_ceil(TILE), size.y.div_ceil(TILE), 1);
        Ok(())
    }

    /// The sides of the copy, and where it starts.
    pub(super) fn values(&self) -> (UVec3, u32) {
        (self.size.extend(1), self.values.start)
    }

    /// As `sim/depth.wgsl` reads it.
    pub(super) fn camera(&self) -> impl Iterator<Item = Texel> + use<> {
        let inverse = self.pixel_from_world.try_inverse().unwrap_or(DMat4::ZERO);
        let matrices = [self.pixel_from_world, inverse].map(|matrix| matrix_rows(matrix.as_mat4()));
        matrices.into_iter().flatten().chain([floats([self.nearest, 0.0, 0.0, 0.0])])
    }
}
