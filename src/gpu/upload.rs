//! Uploads are recorded in the host's encoder. `Queue::write_buffer` would land before the whole
//! submit, so two updates or two views in one submit would all see the last value.

use bytemuck::Pod;
use encase::{ShaderType, internal::WriteInto};
use wgpu::BufferSize;

use super::{Binding, DeviceError, GrowingBuffer};

#[derive(Debug)]
pub struct Uploader {
    device: wgpu::Device,
    belt: wgpu::util::StagingBelt,
}

impl Uploader {
    const CHUNK_BYTES: u64 = 32 << 10;
    /// What the strictest back end asks of a copy into a texture.
    const ALIGNMENT: BufferSize = BufferSize::new(512).unwrap();

    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            belt: wgpu::util::StagingBelt::new(device.clone(), Self::CHUNK_BYTES),
        }
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Puts `bytes` at the start of at least `room` bytes to copy from. `None` if there are none.
    pub fn stage(
        &mut self,
        bytes: &[u8],
        room: u64,
    ) -> Result<Option<wgpu::BufferSlice<'_>>, DeviceError> {
        // The belt keeps every chunk that it makes, so ask in few enough sizes to reuse them.
        let Some(size) = BufferSize::new(room.next_power_of_two()).filter(|_| !bytes.is_empty())
        else {
            return Ok(None);
        };
        let staged = self.belt.allocate(size, Self::ALIGNMENT).slice(..bytes.len() as u64);
        let no_room = DeviceError::OutOfMemory { what: "uploads", bytes: room };
        staged.get_mapped_range_mut().map_err(|_| no_room)?.copy_from_slice(bytes);
        Ok(Some(staged))
    }

    /// Puts `bytes` at the start of `buffer`, which grows to hold them and at least `room` bytes.
    pub fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &mut GrowingBuffer,
        bytes: &[u8],
        room: u64,
    ) -> Result<(), DeviceError> {
        buffer.reserve(&self.device, room.max(bytes.len() as u64))?;
        if let Some(staged) = self.stage(bytes, bytes.len() as u64)? {
            encoder.copy_buffer_to_buffer(
                staged.buffer(),
                staged.offset(),
                buffer,
                0,
                staged.size(),
            );
        }
        Ok(())
    }

    /// Must follow the last upload, before the encoder is submitted.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
    }
}

/// Blocks of parameters, each seen through a window of one size that a dynamic offset moves.
#[derive(Debug)]
pub struct BlockList {
    window: u64,
    alignment: usize,
    bytes: Vec<u8>,
    offsets: Vec<u32>,
    buffer: GrowingBuffer,
}

impl BlockList {
    /// For single blocks, as storage. Mesa 22 recompiles a shader, or crashes, when it branches on a
    /// fixed place in a uniform buffer.
    pub fn of_blocks<T: ShaderType>(
        device: &wgpu::Device,
        what: &'static str,
    ) -> Result<Self, DeviceError> {
        Self::new(device, what, T::min_size().get(), wgpu::BufferUsages::STORAGE)
    }

    /// For uniform arrays of this length.
    pub fn of_arrays<T: Pod>(
        device: &wgpu::Device,
        what: &'static str,
        length: u32,
    ) -> Result<Self, DeviceError> {
        Self::new(
            device,
            what,
            u64::from(length) * size_of::<T>() as u64,
            wgpu::BufferUsages::UNIFORM,
        )
    }

    fn new(
        device: &wgpu::Device,
        what: &'static str,
        window: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<Self, DeviceError> {
        let limits = device.limits();
        Ok(Self {
            window,
            alignment: limits
                .min_uniform_buffer_offset_alignment
                .max(limits.min_storage_buffer_offset_alignment) as usize,
            bytes: Vec::new(),
            offsets: Vec::new(),
            buffer: GrowingBuffer::new(device, what, usage)?,
        })
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.offsets.clear();
    }

    /// Adds a parameter block.
    pub fn push<T: ShaderType + WriteInto>(&mut self, block: &T) {
        let start = self.start_block();
        self.bytes.resize(start + block.size().get() as usize, 0);
        encase::StorageBuffer::new(&mut self.bytes[start..])
            .write(block)
            .expect("the room was just made");
    }

    /// Adds the start of an array. The shader must not read past it.
    pub fn push_array<T: Pod>(&mut self, items: &[T]) {
        self.start_block();
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
    }

    fn start_block(&mut self) -> usize {
        let start = self.bytes.len().next_multiple_of(self.alignment);
        self.bytes.resize(start, 0);
        self.offsets.push(start as u32);
        start
    }

    pub fn upload(
        &mut self,
        uploader: &mut Uploader,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), DeviceError> {
        let last = self.offsets.last().copied().unwrap_or(0);
        uploader.write(encoder, &mut self.buffer, &self.bytes, u64::from(last) + self.window)
    }

    pub fn offset(&self, index: usize) -> u32 {
        self.offsets[index]
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Window(&self.buffer, self.window)
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.buffer.size()
    }
}
