//! A copy of part of an emitter's state in a texture, for a driver whose buffer loads are slow.

use std::ops::Range;

use super::{Pool, Run};
use crate::{
    gpu::{Binding, CachedGroup, DeviceError, Layout, Layouts, LookupTable, Tuning},
    plan::{GROUP_SLOTS, PAGE_SLOTS},
};

/// `STATE_ROW_TEXELS` in `sim/state_texture.wgsl`. Every page of state is whole rows.
pub const STATE_ROW_TEXELS: u32 = PAGE_SLOTS;

/// As many workgroups' slots as the copy's rows hold.
fn window_slots(pool: &Pool) -> u32 {
    let bytes = u64::from(Tuning::STATE_COPY_ROWS * STATE_ROW_TEXELS) * 16;
    (bytes / pool.slot_bytes) as u32 / GROUP_SLOTS * GROUP_SLOTS
}

/// The slots of one chunk that a batch reads.
#[derive(Debug)]
pub struct Window {
    pub first_slot: u32,
    buffer: wgpu::Buffer,
    bytes: Range<u64>,
}

impl Window {
    pub fn of(pool: &Pool, run: &Run) -> Self {
        let pages = Run { count: run.count.next_multiple_of(PAGE_SLOTS), ..run.clone() };
        let (buffer, bytes) = pool.bytes_of(&pages);
        Self { first_slot: run.first_slot, buffer: buffer.clone(), bytes }
    }

    /// Reaches on to the end of a later run, if that fits.
    pub fn extend(&mut self, pool: &Pool, run: &Run) -> bool {
        let other = Self::of(pool, run);
        let fits = other.buffer == self.buffer
            && run.first_slot + run.count <= self.first_slot + window_slots(pool);
        if fits {
            self.bytes.end = other.bytes.end;
        }
        fits
    }

    /// Cuts a run into some that each fit a window.
    pub fn pieces(pool: &Pool, run: Run) -> impl Iterator<Item = Run> {
        let slots = window_slots(pool);
        (0..run.count).step_by(slots as usize).map(move |skipped| Run {
            first_slot: run.first_slot + skipped,
            first_id: run.first_id + skipped,
            count: (run.count - skipped).min(slots),
            tallies: run.tallies.start + skipped / GROUP_SLOTS..run.tallies.end,
            ..run.clone()
        })
    }
}

#[derive(Debug)]
pub struct StateCopy {
    table: LookupTable,
    group: CachedGroup,
}

impl StateCopy {
    pub fn new(device: &wgpu::Device) -> Result<Self, DeviceError> {
        let table = LookupTable::new(
            device,
            "state copy",
            wgpu::TextureFormat::Rgba32Uint,
            STATE_ROW_TEXELS,
        )?;
        Ok(Self { table, group: CachedGroup::default() })
    }

    /// Records the copy, and returns the group that binds it.
    pub fn fill(
        &mut self,
        layouts: &Layouts,
        encoder: &mut wgpu::CommandEncoder,
        window: &Window,
    ) -> Result<&wgpu::BindGroup, DeviceError> {
        self.table.copy_from(
            &layouts.device,
            encoder,
            window.buffer.slice(window.bytes.clone()),
        )?;
        Ok(self.group.get(layouts, Layout::Table, &[Binding::Table(self.table.view())]))
    }
}
