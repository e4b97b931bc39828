use super::{DeviceError, Uploader, catching};

/// Records of whole `vec4f`s that kernels look up at scattered places. It is a texture because a
/// texture fetch suits scattered reads on every GPU, and costs lavapipe a fifth of a buffer load.
#[derive(Debug)]
pub struct LookupTable {
    what: &'static str,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

const TEXEL_BYTES: u32 = 16;

impl LookupTable {
    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        row_bytes: u32,
    ) -> Result<Self, DeviceError> {
        Self::with_rows(device, what, row_bytes, 1)
    }

    fn with_rows(
        device: &wgpu::Device,
        what: &'static str,
        row_bytes: u32,
        rows: u32,
    ) -> Result<Self, DeviceError> {
        let no_room =
            DeviceError::OutOfMemory { what, bytes: u64::from(row_bytes) * u64::from(rows) };
        if rows > device.limits().max_texture_dimension_2d {
            return Err(no_room);
        }
        let create = || {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(&format!("halofx {what}")),
                size: wgpu::Extent3d {
                    width: row_bytes / TEXEL_BYTES,
                    height: rows,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba32Float,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            })
        };
        let texture =
            catching(device, wgpu::ErrorFilter::OutOfMemory, create).map_err(|_| no_room)?;
        Ok(Self { what, view: texture.create_view(&Default::default()), texture })
    }

    /// Replaces the first rows, growing the table if need be.
    pub fn write(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        bytes: &[u8],
    ) -> Result<(), DeviceError> {
        let row_bytes = self.texture.width() * TEXEL_BYTES;
        let rows = bytes.len().div_ceil(row_bytes as usize) as u32;
        if rows > self.texture.height() {
            *self =
                Self::with_rows(uploader.device(), self.what, row_bytes, rows.next_power_of_two())?;
        }
        if let Some(staged) = uploader.stage(bytes, u64::from(rows) * u64::from(row_bytes))? {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: staged.offset(),
                bytes_per_row: Some(row_bytes),
                rows_per_image: None,
            };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: staged.buffer(), layout },
                self.texture.as_image_copy(),
                wgpu::Extent3d { height: rows, ..self.texture.size() },
            );
        }
        Ok(())
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn gpu_bytes(&self) -> u64 {
        u64::from(self.texture.width() * TEXEL_BYTES) * u64::from(self.texture.height())
    }
}
