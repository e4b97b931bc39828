use std::ops::Range;

use range_alloc::RangeAllocator;
use wgpu::BufferUsages;

use super::{DeviceError, binding_limit, create_buffer};

/// A storage buffer that keeps its contents when it grows.
#[derive(Debug)]
pub struct LastingBuffer {
    current: wgpu::Buffer,
    /// Takes over in [`Self::settle`], which has an encoder to copy the contents with.
    larger: Option<wgpu::Buffer>,
    what: &'static str,
}

impl LastingBuffer {
    pub fn new(device: &wgpu::Device, what: &'static str, bytes: u64) -> Result<Self, DeviceError> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self { current: create_buffer(device, what, bytes, usage)?, larger: None, what })
    }

    pub fn bytes(&self) -> u64 {
        self.larger.as_ref().unwrap_or(&self.current).size()
    }

    /// Sees that it holds `bytes`, growing by half at least, but to no more than `most`.
    pub fn reserve(
        &mut self,
        device: &wgpu::Device,
        bytes: u64,
        most: u64,
    ) -> Result<(), DeviceError> {
        if bytes > self.bytes() {
            let ample = (self.bytes() * 3 / 2).next_multiple_of(256).min(most);
            self.larger =
                Some(create_buffer(device, self.what, bytes.max(ample), self.current.usage())?);
        }
        Ok(())
    }

    /// Records the copy that growth left waiting, and returns whether there was one.
    pub fn settle(&mut self, encoder: &mut wgpu::CommandEncoder) -> bool {
        let Some(larger) = self.larger.take() else {
            return false;
        };
        let outgrown = std::mem::replace(&mut self.current, larger);
        encoder.copy_buffer_to_buffer(&outgrown, 0, &self.current, 0, outgrown.size());
        true
    }

    pub fn current(&self) -> &wgpu::Buffer {
        &self.current
    }
}

/// Ranges of records in one binding.
#[derive(Debug)]
pub struct Arena {
    pub buffer: LastingBuffer,
    record_bytes: u64,
    ranges: RangeAllocator<u32>,
}

impl Arena {
    /// Room for one of any record, so that an empty arena can be bound.
    const LEAST_BYTES: u64 = 256;

    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        record_bytes: u64,
    ) -> Result<Self, DeviceError> {
        let records = (binding_limit(device) / record_bytes).min(u32::MAX.into()) as u32;
        let buffer = LastingBuffer::new(device, what, Self::LEAST_BYTES)?;
        Ok(Self { buffer, record_bytes, ranges: RangeAllocator::new(0..records) })
    }

    pub fn allocate(
        &mut self,
        device: &wgpu::Device,
        records: u32,
    ) -> Result<Range<u32>, DeviceError> {
        if records == 0 {
            return Ok(0..0);
        }
        let no_room = DeviceError::OutOfMemory {
            what: self.buffer.what,
            bytes: u64::from(records) * self.record_bytes,
        };
        let range = self.ranges.allocate_range(records).map_err(|_| no_room)?;
        let reserved = self.buffer.reserve(device, self.offset(range.end), binding_limit(device));
        reserved.inspect_err(|_| self.ranges.free_range(range.clone())).map(|()| range)
    }

    pub fn free(&mut self, device: &wgpu::Device, range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        self.ranges.free_range(range);
        if self.ranges.is_empty()
            && self.buffer.bytes() > 1 << 16
            && let Ok(small) = LastingBuffer::new(device, self.buffer.what, Self::LEAST_BYTES)
        {
            self.buffer = small;
        }
    }

    pub fn offset(&self, record: u32) -> u64 {
        u64::from(record) * self.record_bytes
    }
}
