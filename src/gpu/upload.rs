//! Uploads are recorded in the host's encoder. `Queue::write_buffer` would land before the whole
//! submit, so two updates or two views in one submit would all see the last value.

use bytemuck::Pod;
use encase::{ShaderType, internal::WriteInto};

use super::{Binding, DeviceError, GrowingBuffer};

#[derive(Debug)]
pub struct Uploader {
    device: wgpu::Device,
    belt: wgpu::util::StagingBelt,
}

impl Uploader {
    const CHUNK_BYTES: u64 = 16 << 10;

    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            belt: wgpu::util::StagingBelt::new(device.clone(), Self::CHUNK_BYTES),
        }
    }

    /// Replaces the start of `buffer`, growing it if need be.
    pub fn write<T: Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &mut GrowingBuffer,
        items: &[T],
    ) -> Result<(), DeviceError> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else {
            return Ok(());
        };
        buffer.reserve(&self.device, size.get())?;
        // The belt keeps every chunk that it makes, so ask in few enough sizes to reuse them.
        let rounded = wgpu::BufferSize::new(size.get().next_power_of_two()).unwrap_or(size);
        let staging = self.belt.allocate(rounded, wgpu::BufferSize::MIN).slice(..size.get());
        let no_room = DeviceError::OutOfMemory { what: "uploads", bytes: size.get() };
        staging.get_mapped_range_mut().map_err(|_| no_room)?.copy_from_slice(bytes);
        encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), buffer, 0, size.get());
        Ok(())
    }

    /// Must follow the last write, before the encoder is submitted.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
    }
}

/// One uniform block for each batch, chosen by a dynamic offset.
#[derive(Debug)]
pub struct UniformList {
    bytes: Vec<u8>,
    stride: usize,
    buffer: GrowingBuffer,
}

impl UniformList {
    /// Room for the largest block.
    pub const BLOCK_BYTES: u64 = 256;

    pub fn new(device: &wgpu::Device, what: &'static str) -> Result<Self, DeviceError> {
        Ok(Self {
            bytes: Vec::new(),
            stride: Self::BLOCK_BYTES
                .max(device.limits().min_uniform_buffer_offset_alignment.into())
                as usize,
            buffer: GrowingBuffer::new(device, what, wgpu::BufferUsages::UNIFORM)?,
        })
    }

    pub fn upload<T: ShaderType + WriteInto>(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
        blocks: impl IntoIterator<Item = T>,
    ) -> Result<(), DeviceError> {
        self.bytes.clear();
        for block in blocks {
            let start = self.bytes.len();
            self.bytes.resize(start + self.stride, 0);
            encase::UniformBuffer::new(&mut self.bytes[start..])
                .write(&block)
                .expect("every block fits its stride");
        }
        uploader.write(encoder, &mut self.buffer, &self.bytes)
    }

    pub fn offset(&self, index: usize) -> u32 {
        (index * self.stride) as u32
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Block(&self.buffer)
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.buffer.size()
    }
}
