//! Brings the accounts back to the host, late and without waiting.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::BufferUsages;

use crate::{
    gpu::{DeviceError, GrowingBuffer},
    plan::Account,
};

/// With more copies than this on their way, an update makes none.
const MOST_IN_FLIGHT: usize = 4;

#[derive(Debug, Default)]
pub struct Readback {
    /// Oldest first, each with the flag that its callback sets.
    copies: Vec<(GrowingBuffer, Arc<AtomicBool>)>,
    spare: Vec<GrowingBuffer>,
    /// Whether the accounts have changed since the last copy.
    pub stale: bool,
}

impl Readback {
    pub fn gpu_bytes(&self) -> u64 {
        self.copies
            .iter()
            .map(|(buffer, _)| buffer)
            .chain(&self.spare)
            .map(|buffer| buffer.size())
            .sum()
    }

    /// Records a copy of the accounts, if they have changed.
    pub fn record(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        accounts: &wgpu::Buffer,
    ) -> Result<(), DeviceError> {
        // A callback that was dropped without a result belongs to an encoder that was never submitted.
        self.copies
            .retain(|(_, ready)| Arc::strong_count(ready) > 1 || ready.load(Ordering::Acquire));
        for (buffer, ready) in self.copies.drain(..self.newest().unwrap_or(0)) {
            if ready.load(Ordering::Acquire) {
                buffer.unmap();
                self.spare.push(buffer);
            }
        }
        if !self.stale || self.copies.len() > MOST_IN_FLIGHT {
            return Ok(());
        }
        let mut buffer = self
            .spare
            .pop()
            .map_or_else(|| GrowingBuffer::new(device, "reports", BufferUsages::MAP_READ), Ok)?;
        buffer.reserve(device, accounts.size())?;
        encoder.copy_buffer_to_buffer(accounts, 0, &buffer, 0, accounts.size());
        let ready = Arc::new(AtomicBool::new(false));
        let flag = ready.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |mapped| {
            flag.store(mapped.is_ok(), Ordering::Release)
        });
        self.copies.push((buffer, ready));
        self.stale = false;
        Ok(())
    }

    /// Runs `read` on the latest accounts that have arrived, which may be none.
    pub fn read<T>(&self, read: impl FnOnce(&dyn Fn(u32) -> Option<Account>) -> T) -> T {
        let view = self.newest().and_then(|index| self.copies[index].0.get_mapped_range(..).ok());
        read(&|account| {
            let mut records = view.as_deref()?.chunks_exact(size_of::<Account>());
            records.nth(account as usize).map(bytemuck::pod_read_unaligned)
        })
    }

    fn newest(&self) -> Option<usize> {
        self.copies.iter().rposition(|(_, ready)| ready.load(Ordering::Acquire))
    }
}
