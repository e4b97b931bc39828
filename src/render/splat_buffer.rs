//! The integer buffer that splats add their light to.

use wgpu::BufferUsages;

use super::{Backdrop, route::Splatting};
use crate::gpu::{
    Binding, CachedGroup, DepthRead, DeviceError, GrowingBuffer, Layout, Layouts, LookupTable, Read,
};

/// `ROW_WORDS` in `render/splats_texture.wgsl`.
pub const ROW_WORDS: u32 = 4096;

#[derive(Debug)]
pub struct SplatBuffer {
    words: GrowingBuffer,
    /// What the draw reads instead, for [`Read::Texture`].
    copy: Option<LookupTable>,
    with_depth: CachedGroup,
    without_depth: CachedGroup,
    for_draw: CachedGroup,
}

impl SplatBuffer {
    pub fn new(device: &wgpu::Device, read: Read) -> Result<Self, DeviceError> {
        let copy =
            || LookupTable::new(device, "splat copy", wgpu::TextureFormat::R32Uint, ROW_WORDS);
        Ok(Self {
            words: GrowingBuffer::new(
                device,
                "splats",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            )?,
            copy: (read == Read::Texture).then(copy).transpose()?,
            with_depth: CachedGroup::default(),
            without_depth: CachedGroup::default(),
            for_draw: CachedGroup::default(),
        })
    }

    /// The most that a frame may use.
    pub fn most_bytes(device: &wgpu::Device) -> u64 {
        let row_bytes = u64::from(ROW_WORDS) * 4;
        let rows = crate::gpu::binding_limit(device) / row_bytes;
        rows.min(device.limits().max_texture_dimension_2d.into()) * row_bytes
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.words.size() + self.copy.as_ref().map_or(0, LookupTable::gpu_bytes)
    }

    /// Before the kernels.
    pub fn clear(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        splatting: &Splatting,
    ) -> Result<(), DeviceError> {
        let bytes = splatting.bytes();
        self.words.reserve(device, self.copy.as_ref().map_or(bytes, |copy| copy.padded(bytes)))?;
        encoder.clear_buffer(&self.words, 0, Some(bytes));
        Ok(())
    }

    pub fn for_kernel(
        &mut self,
        layouts: &Layouts,
        read: DepthRead,
        backdrop: Option<Backdrop>,
    ) -> &wgpu::BindGroup {
        let words = Binding::Buffer(&self.words);
        match backdrop.filter(|_| read != DepthRead::None) {
            Some(Backdrop { depth }) => self.with_depth.get(
                layouts,
                Layout::Splats(read),
                &[words, Binding::Depth(depth), Binding::Nearest],
            ),
            None => self.without_depth.get(layouts, Layout::Splats(read), &[words]),
        }
    }

    /// After the kernels.
    pub fn for_draw(
        &mut self,
        layouts: &Layouts,
        encoder: &mut wgpu::CommandEncoder,
        splatting: &Splatting,
    ) -> Result<&wgpu::BindGroup, DeviceError> {
        let Some(copy) = &mut self.copy else {
            return Ok(self.for_draw.get(
                layouts,
                Layout::DrawBuffer,
                &[Binding::Buffer(&self.words)],
            ));
        };
        copy.copy_from(&layouts.device, encoder, self.words.slice(..splatting.bytes()))?;
        Ok(self.for_draw.get(layouts, Layout::Table, &[Binding::Table(copy.view())]))
    }
}
