use super::{DeviceError, catching};

/// An array that shaders read at scattered places, wrapped into the rows of a texture. A texture
/// fetch suits scattered reads on every GPU, and costs lavapipe a fifth of a buffer load.
#[derive(Debug)]
pub struct LookupTable {
    what: &'static str,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl LookupTable {
    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        format: wgpu::TextureFormat,
        width: u32,
    ) -> Result<Self, DeviceError> {
        Self::create(device, what, format, wgpu::Extent3d { width, ..Default::default() })
    }

    fn create(
        device: &wgpu::Device,
        what: &'static str,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
    ) -> Result<Self, DeviceError> {
        let no_room =
            DeviceError::OutOfMemory { what, bytes: format.theoretical_memory_footprint(size) };
        if size.height > device.limits().max_texture_dimension_2d {
            return Err(no_room);
        }
        let create = || {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(&format!("halofx {what}")),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            })
        };
        let texture =
            catching(device, wgpu::ErrorFilter::OutOfMemory, create).map_err(|_| no_room)?;
        Ok(Self { what, view: texture.create_view(&Default::default()), texture })
    }

    /// `bytes`, rounded up to whole rows.
    pub fn padded(&self, bytes: u64) -> u64 {
        bytes.next_multiple_of(self.row_bytes())
    }

    /// Replaces the first rows with `source`, growing the table if need be. The source's buffer must
    /// go on to the end of the last row.
    pub fn copy_from(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: wgpu::BufferSlice,
    ) -> Result<(), DeviceError> {
        let size = wgpu::Extent3d {
            height: source.size().div_ceil(self.row_bytes()) as u32,
            ..self.texture.size()
        };
        if size.height > self.texture.height() {
            let ample =
                (self.texture.height() * 3 / 2).min(device.limits().max_texture_dimension_2d);
            let height = size.height.max(ample);
            *self = Self::create(
                device,
                self.what,
                self.texture.format(),
                wgpu::Extent3d { height, ..size },
            )?;
        }
        let layout = wgpu::TexelCopyBufferLayout {
            offset: source.offset(),
            bytes_per_row: Some(self.row_bytes() as u32),
            rows_per_image: None,
        };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: source.buffer(), layout },
            self.texture.as_image_copy(),
            size,
        );
        Ok(())
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.texture.format().theoretical_memory_footprint(self.texture.size())
    }

    fn row_bytes(&self) -> u64 {
        self.gpu_bytes() / u64::from(self.texture.height())
    }
}
