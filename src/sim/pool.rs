//! The state of every instance of one layer. Slots have addresses in one long range, which is cut
//! into chunks that each fit a binding, so that only memory limits the count.

use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::{
    gpu::{Binding, DeviceError, LastingBuffer, Layout, Layouts, binding_limit},
    plan::{GROUP_SLOTS, PAGE_SLOTS},
};

/// The most slots in a chunk, and in one dispatch. At 32 bytes each, their sprites fit one binding.
pub fn chunk_slots(device: &wgpu::Device) -> u32 {
    1 << (binding_limit(device) / 32).min(1 << 22).ilog2()
}

#[derive(Debug)]
pub struct Pool {
    pub slot_bytes: u64,
    chunk_slots: u32,
    addresses: RangeAllocator<u64>,
    chunks: Vec<Option<Chunk>>,
}

#[derive(Debug)]
struct Chunk {
    buffer: LastingBuffer,
    group: wgpu::BindGroup,
}

/// The addresses of one instance's particles, in the order of their ids.
#[derive(Debug, Default)]
pub struct Slots(Vec<Range<u64>>);

impl Slots {
    fn capacity(&self) -> u64 {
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
    /// An emitter's: one for each workgroup.
    pub tallies: Range<u32>,
}

impl Pool {
    pub fn new(device: &wgpu::Device, slot_bytes: u64) -> Self {
        Self {
            slot_bytes,
            chunk_slots: chunk_slots(device)
                .min(1 << (binding_limit(device) / slot_bytes).min(1 << 31).ilog2()),
            addresses: RangeAllocator::new(0..1 << 60),
            chunks: Vec::new(),
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.chunks.iter().flatten().map(|chunk| chunk.buffer.bytes()).sum()
    }

    /// The slots that [`Self::reserve`] would add.
    fn shortfall(slots: &Slots, count: u32) -> u64 {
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
            DeviceError::OutOfMemory { what: "particle state", bytes: added * self.slot_bytes };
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

    /// Gives back the slots beyond `count`, once they are most of them. Returns whether it did.
    pub fn trim(&mut self, slots: &mut Slots, count: u32) -> bool {
        let kept = u64::from(count).next_multiple_of(PAGE_SLOTS.into());
        if slots.capacity() <= 2 * kept {
            return false;
        }
        let mut surplus = slots.capacity() - kept;
        while let Some(last) = slots.0.pop_if(|_| surplus > 0) {
            let cut = last.end - surplus.min(last.end - last.start);
            surplus -= last.end - cut;
            slots.0.extend((cut > last.start).then_some(last.start..cut));
            self.free(cut..last.end);
        }
        true
    }

    /// Records the copies that growth left waiting.
    pub fn settle(&mut self, layouts: &Layouts, encoder: &mut wgpu::CommandEncoder) {
        for chunk in self.chunks.iter_mut().flatten() {
            if chunk.buffer.settle(encoder) {
                chunk.group = bind(layouts, &chunk.buffer);
            }
        }
    }

    /// Where these of an instance's slots are. Their tallies are numbered on from `first_tally`.
    pub fn runs(
        &self,
        slots: &Slots,
        ids: Range<u32>,
        first_tally: u32,
    ) -> impl Iterator<Item = Run> {
        let parts = slots.0.iter().flat_map(|range| self.split(range.clone()));
        let numbered = parts.scan(0, |next_id, (chunk, part)| {
            let first_id = std::mem::replace(next_id, *next_id + part.len() as u32);
            Some((chunk, part.start, first_id..*next_id))
        });
        let mut tallies = first_tally..first_tally;
        numbered.filter_map(move |(chunk, first_slot, held)| {
            let (first_id, end) = (held.start.max(ids.start), held.end.min(ids.end));
            let count = end.checked_sub(first_id).filter(|count| *count > 0)?;
            let state = self.chunks[chunk].as_ref()?.group.clone();
            tallies = tallies.end..tallies.end + count.div_ceil(GROUP_SLOTS);
            Some(Run {
                chunk,
                state,
                first_slot: first_slot + first_id - held.start,
                first_id,
                count,
                tallies: tallies.clone(),
            })
        })
    }

    /// The buffer that holds a run's state, and where in it.
    pub fn bytes_of(&self, run: &Run) -> (&wgpu::Buffer, Range<u64>) {
        let chunk = self.chunks[run.chunk].as_ref().expect("a run lies in a chunk");
        let start = u64::from(run.first_slot) * self.slot_bytes;
        (chunk.buffer.current(), start..start + u64::from(run.count) * self.slot_bytes)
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
        let [bytes, most] =
            [slots, self.chunk_slots].map(|slots| u64::from(slots) * self.slot_bytes);
        match &mut self.chunks[index] {
            Some(chunk) => chunk.buffer.reserve(&layouts.device, bytes, most)?,
            empty => {
                let buffer = LastingBuffer::new(&layouts.device, "particle state", bytes)?;
                *empty = Some(Chunk { group: bind(layouts, &buffer), buffer });
            }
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

fn bind(layouts: &Layouts, state: &LastingBuffer) -> wgpu::BindGroup {
    layouts.bind(Layout::Output, &[Binding::Buffer(state.current())])
}
