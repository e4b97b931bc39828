use super::{DeviceError, catching};

/// The most bytes that one storage binding can show.
pub fn binding_limit(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 256 * 256
}

pub fn create_buffer(
    device: &wgpu::Device,
    what: &'static str,
    bytes: u64,
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer, DeviceError> {
    let no_room = DeviceError::OutOfMemory { what, bytes };
    if bytes > binding_limit(device) {
        return Err(no_room);
    }
    let label = format!("halofx {what}");
    let descriptor = wgpu::BufferDescriptor {
        label: Some(&label),
        size: bytes,
        usage,
        mapped_at_creation: false,
    };
    catching(device, wgpu::ErrorFilter::OutOfMemory, || device.create_buffer(&descriptor))
        .map_err(|_| no_room)
}

/// A buffer whose contents last one frame, and which is replaced when a frame needs more.
#[derive(Debug)]
pub struct GrowingBuffer {
    what: &'static str,
    buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    /// Room for one of any record, so that a new buffer can be bound.
    const LEAST_BYTES: u64 = 256;

    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        usage: wgpu::BufferUsages,
    ) -> Result<Self, DeviceError> {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        Ok(Self { what, buffer: create_buffer(device, what, Self::LEAST_BYTES, usage)? })
    }

    pub fn storage(device: &wgpu::Device, what: &'static str) -> Result<Self, DeviceError> {
        Self::new(device, what, wgpu::BufferUsages::STORAGE)
    }

    pub fn reserve(&mut self, device: &wgpu::Device, bytes: u64) -> Result<(), DeviceError> {
        if bytes > self.buffer.size() {
            let ample = (self.buffer.size() * 3 / 2).min(binding_limit(device));
            let size = bytes.max(ample).next_multiple_of(Self::LEAST_BYTES);
            self.buffer = create_buffer(device, self.what, size, self.buffer.usage())?;
        }
        Ok(())
    }
}

impl std::ops::Deref for GrowingBuffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}
