//! The state of every instance of one layer. Slots have addresses in one long range, which is cut
//! into chunks that each fit a binding, so that only memory limits the count.

use std::ops::Range;

use range_alloc::RangeAllocator;
use wgpu::BufferUsages;

use crate::{
    gpu::{Binding, DeviceError, Layout, Layouts, binding_limit, create_buffer},
    plan::{PAGE_SLOTS, SLOT_BYTES},
};

/// The slots of a chunk, which is also the most that one dispatch covers. At 32 bytes each, their
/// sprites fit one binding.
pub fn chunk_slots(device: &wgpu::Device) -> u32 {
    1 << (binding_limit(device) / 32).min(1 << 22).ilog2()
}

#[derive(Debug)]
pub struct Pool {
    chunk_slots: u32,
    addresses: RangeAllocator<u64>,
    chunks: Vec<Option<Chunk>>,
}

#[derive(Debug)]
struct Chunk {
    current: Backing,
    /// Takes over in [`Pool::settle`], which has an encoder to copy the state with.
    larger: Option<Backing>,
}

#[derive(Debug)]
struct Backing {
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Chunk {
    fn bytes(&self) -> u64 {
        self.larger.as_ref().unwrap_or(&self.current).buffer.size()
    }
}

/// The addresses of one instance's particles, in the order of their ids.
#[derive(Debug, Default)]
pub struct Slots(Vec<Range<u64>>);

impl Slots {
    pub fn capacity(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }
}

/// Particles with consecutive ids in consecutive slots of one chunk.
#[derive(Clone, Debug)]
pub struct Run {
    pub chunk: usize,
    pub state: wgpu::BindGroup,
    pub first_slot: u32,
    pub first_id: u32,
    pub count: u32,
}

impl Pool {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            chunk_slots: chunk_slots(device),
            addresses: RangeAllocator::new(0..1 << 60),
            chunks: Vec::new(),
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.chunks.iter().flatten().map(Chunk::bytes).sum()
    }

    /// The slots that [`Self::reserve`] would add.
    pub fn shortfall(slots: &Slots, count: u32) -> u64 {
        let (held, count) = (slots.capacity(), u64::from(count));
        // An eighth to spare keeps a count that creeps up from gathering many small ranges.
        let wanted = if count > held { count.max(held + held / 8) } else { held };
        wanted.next_multiple_of(PAGE_SLOTS.into()) - held
    }

    /// Makes room for `count` particles, without moving those that exist.
    pub fn reserve(
        &mut self,
        layouts: &Layouts,
        slots: &mut Slots,
        count: u32,
    ) -> Result<(), DeviceError> {
        let added = Self::shortfall(slots, count);
        if added == 0 {
            return Ok(());
        }
        let no_room =
            DeviceError::OutOfMemory { what: "particle state", bytes: added * SLOT_BYTES };
        let range = self.addresses.allocate_range(added).map_err(|_| no_room)?;
        let backed = self
            .split(range.clone())
            .try_for_each(|(chunk, part)| self.back(layouts, chunk, part.end));
        match slots.0.last_mut() {
            _ if backed.is_err() => self.free(range),
            Some(last) if last.end == range.start => last.end = range.end,
            _ => slots.0.push(range),
        }
        backed
    }

    /// Gives back the slots beyond `count`, once they are most of them.
    pub fn trim(&mut self, slots: &mut Slots, count: u32) {
        let kept = u64::from(count).next_multiple_of(PAGE_SLOTS.into());
        if slots.capacity() <= 2 * kept {
            return;
        }
        let mut surplus = slots.capacity() - kept;
        while let Some(last) = slots.0.pop_if(|_| surplus > 0) {
            let cut = last.end - surplus.min(last.end - last.start);
            surplus -= last.end - cut;
            slots.0.extend((cut > last.start).then_some(last.start..cut));
            self.free(cut..last.end);
        }
    }

    /// Records the copies that growth left waiting.
    pub fn settle(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for chunk in self.chunks.iter_mut().flatten() {
            if let Some(larger) = chunk.larger.take() {
                let outgrown = std::mem::replace(&mut chunk.current, larger).buffer;
                encoder.copy_buffer_to_buffer(
                    &outgrown,
                    0,
                    &chunk.current.buffer,
                    0,
                    outgrown.size(),
                );
            }
        }
    }

    /// Where the particles with these ids are.
    pub fn runs(&self, slots: &Slots, ids: Range<u32>) -> impl Iterator<Item = Run> {
        let parts = slots.0.iter().flat_map(|range| self.split(range.clone()));
        let numbered = parts.scan(0, |next_id, (chunk, part)| {
            let first_id = std::mem::replace(next_id, *next_id + part.len() as u32);
            Some((chunk, part.start, first_id..*next_id))
        });
        numbered.filter_map(move |(chunk, first_slot, held)| {
            let (first_id, end) = (held.start.max(ids.start), held.end.min(ids.end));
            let count = end.checked_sub(first_id).filter(|count| *count > 0)?;
            let state = self.chunks[chunk].as_ref()?.current.group.clone();
            Some(Run {
                chunk,
                state,
                first_slot: first_slot + first_id - held.start,
                first_id,
                count,
            })
        })
    }

    /// Each chunk that `range` touches, with the slots of it.
    fn split(&self, range: Range<u64>) -> impl Iterator<Item = (usize, Range<u32>)> + use<> {
        let size = u64::from(self.chunk_slots);
        (range.start / size..range.end.div_ceil(size)).map(move |chunk| {
            let inside = |address: u64| address.saturating_sub(chunk * size).min(size) as u32;
            (chunk as usize, inside(range.start)..inside(range.end))
        })
    }

    /// Sees that a chunk's buffer holds `slots`.
    fn back(&mut self, layouts: &Layouts, index: usize, slots: u32) -> Result<(), DeviceError> {
        self.chunks.resize_with(self.chunks.len().max(index + 1), || None);
        let held = self.chunks[index].as_ref().map_or(0, |chunk| chunk.bytes() / SLOT_BYTES);
        if held >= slots.into() {
            return Ok(());
        }
        let bytes = (held * 3 / 2).clamp(slots.into(), self.chunk_slots.into()) * SLOT_BYTES;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let buffer = create_buffer(&layouts.device, "particle state", bytes, usage)?;
        let group = layouts.bind(Layout::Output, &[Binding::Buffer(&buffer)]);
        match &mut self.chunks[index] {
            Some(chunk) => chunk.larger = Some(Backing { buffer, group }),
            empty => *empty = Some(Chunk { current: Backing { buffer, group }, larger: None }),
        }
        Ok(())
    }

    fn free(&mut self, range: Range<u64>) {
        self.addresses.free_range(range.clone());
        let size = u64::from(self.chunk_slots);
        for (index, _) in self.split(range) {
            let start = index as u64 * size;
            let in_use = self
                .addresses
                .allocated_ranges()
                .any(|used| used.start < start + size && used.end > start);
            if let Some(chunk) = self.chunks.get_mut(index).filter(|_| !in_use) {
                *chunk = None;
            }
        }
    }
}
