//! What all of a scene's emitters keep on the GPU beside their particles.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, Weak},
};

use wgpu::util::DeviceExt;

use crate::{
    gpu::{Arena, DeviceError},
    plan::{Account, Bulk, GROUP_SLOTS, Room},
};

#[derive(Debug)]
pub struct Ledger {
    pub accounts: Arena,
    pub tallies: Arena,
    pub events: Arena,
    pub bulk: Arena,
    device: wgpu::Device,
    /// Where each list of numbers is in `bulk`, by address, for as long as anything holds it.
    placed: HashMap<usize, (Range<u32>, Weak<[f32]>)>,
    unsent: Vec<(u32, Bulk)>,
}

/// One emitter layer of one instance's records.
#[derive(Debug, Default)]
pub struct Entries {
    pub account: Range<u32>,
    pub tallies: Range<u32>,
    pub events: Range<u32>,
    pub event_tallies: Range<u32>,
}

impl Ledger {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        Ok(Self {
            accounts: Arena::new(device, "accounts", size_of::<Account>() as u64)?,
            tallies: Arena::new(device, "tallies", Room::TALLY_BYTES)?,
            events: Arena::new(device, "sub-emitters' events", Room::EVENT_BYTES)?,
            bulk: Arena::new(device, "masks, meshes, fields and depth", 4)?,
            device: device.clone(),
            placed: HashMap::new(),
            unsent: Vec::new(),
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        [&self.accounts, &self.tallies, &self.events, &self.bulk]
            .map(|arena| arena.buffer.bytes())
            .iter()
            .sum()
    }

    /// Records for a layer whose slots make this many workgroups. They have no account yet.
    pub fn enter(&mut self, groups: u32, room: Room) -> Result<Entries, DeviceError> {
        let mut entries = Entries::default();
        let mut allocate = || {
            entries.tallies = self.tallies.allocate(&self.device, groups)?;
            entries.event_tallies =
                self.tallies.allocate(&self.device, room.parent_slots.div_ceil(GROUP_SLOTS))?;
            entries.events = self.events.allocate(&self.device, room.parent_slots)?;
            Ok(())
        };
        match allocate() {
            Ok(()) => Ok(entries),
            Err(error) => {
                self.close(entries);
                Err(error)
            }
        }
    }

    pub fn open_account(&mut self) -> Result<Range<u32>, DeviceError> {
        self.accounts.allocate(&self.device, 1)
    }

    pub fn close(&mut self, entries: Entries) {
        self.accounts.free(&self.device, entries.account);
        self.tallies.free(&self.device, entries.tallies);
        self.tallies.free(&self.device, entries.event_tallies);
        self.events.free(&self.device, entries.events);
    }

    /// Where `numbers` start in `bulk`, once [`Self::settle`] has run.
    pub fn place(&mut self, numbers: &Bulk) -> Result<u32, DeviceError> {
        let address = Arc::as_ptr(numbers).addr();
        if let Some((range, _)) = self.placed.get(&address) {
            return Ok(range.start);
        }
        let range = self.bulk.allocate(&self.device, numbers.len() as u32)?;
        self.unsent.push((range.start, numbers.clone()));
        self.placed.insert(address, (range.clone(), Arc::downgrade(numbers)));
        Ok(range.start)
    }

    /// Frees what nothing holds any more. No recorded step may be waiting.
    pub fn sweep(&mut self) {
        for (_, (range, _)) in self.placed.extract_if(|_, (_, numbers)| numbers.strong_count() == 0)
        {
            self.bulk.free(&self.device, range);
        }
    }

    /// Records the copies that growth and new numbers left waiting.
    pub fn settle(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for arena in [&mut self.accounts, &mut self.tallies, &mut self.events, &mut self.bulk] {
            arena.buffer.settle(encoder);
        }
        for (first, numbers) in self.unsent.drain(..) {
            let staged = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("halofx bulk upload"),
                contents: bytemuck::cast_slice(&numbers),
                usage: wgpu::BufferUsages::COPY_SRC,
            });
            encoder.copy_buffer_to_buffer(
                &staged,
                0,
                self.bulk.buffer.current(),
                self.bulk.offset(first),
                staged.size(),
            );
        }
    }
}
