use std::ops::Range;

use super::{Gpu, HeadlessError};
use crate::{
    Export, InstanceId, Particle, Reference, Scene, SceneError,
    gpu::GrowingBuffer,
    plan::{Account, RawParticle},
    reference::Mote,
    sim::chunk_slots,
};

/// Reads particles back from a scene, through the same WGSL function that drawing uses.
#[derive(Debug)]
pub struct ParticleReader {
    gpu: Gpu,
    export: Export,
    readable: GrowingBuffer,
}

impl ParticleReader {
    /// A reader for scenes on this device.
    ///
    /// # Errors
    /// The device has no memory left.
    pub fn new(gpu: &Gpu) -> Result<Self, HeadlessError> {
        Ok(Self {
            gpu: gpu.clone(),
            export: Export::new(&gpu.device)?,
            readable: GrowingBuffer::new(
                &gpu.device,
                "particle readback",
                wgpu::BufferUsages::MAP_READ,
            )?,
        })
    }

    /// An instance's live particles, by layer and then id. Submit the scene's updates first.
    ///
    /// # Errors
    /// The handle is stale, or the device failed.
    pub fn read(
        &mut self,
        scene: &Scene,
        instance: InstanceId,
    ) -> Result<Vec<Particle>, HeadlessError> {
        let mut all = Vec::new();
        for layer in 0..scene.effect(instance)?.layers.len() {
            for slice in self.slices(scene, instance, layer)? {
                all.append(&mut slice?);
            }
        }
        Ok(all)
    }

    /// One layer's live particles, by id. A halo's come a slice at a time, so that any count fits
    /// in memory, and an emitter's in one. A layer that the effect does not have is empty.
    ///
    /// # Errors
    /// The handle is stale. A slice is an error if the device failed.
    pub fn slices(
        &mut self,
        scene: &Scene,
        id: InstanceId,
        layer: usize,
    ) -> Result<impl Iterator<Item = Result<Vec<Particle>, HeadlessError>>, HeadlessError> {
        let playback = &scene.instance(id)?.playback;
        let plan = playback.plan().layers.get(layer);
        let slots = plan.map_or(0, |_| playback.pose(layer).count);
        let piece = chunk_slots(&self.gpu.device) / 32;
        let slice =
            if plan.is_some_and(|plan| plan.emitter().is_some()) { slots.max(1) } else { piece };
        Ok((0..slots).step_by(slice as usize).map(move |start| {
            let mut particles = Vec::new();
            for first in (start..slots.min(start + slice)).step_by(piece as usize) {
                self.read_slots(scene, (id, layer), first..first + piece, &mut particles)?;
            }
            particles.sort_by_cached_key(|particle| particle.id);
            Ok(particles)
        }))
    }

    /// Gives `reference` the GPU's own state for each emitter, so that the next tick is compared
    /// from the same start. Both must have had the same calls.
    ///
    /// # Errors
    /// The handle is stale, or the device failed.
    pub fn share_state(
        &mut self,
        scene: &Scene,
        id: InstanceId,
        reference: &mut Reference,
    ) -> Result<(), HeadlessError> {
        let (instance, pools) = (scene.instance(id)?, scene.pools(id));
        for (timeline, state) in
            instance.playback.emitters.layers.iter().zip(&mut reference.emitters)
        {
            let (layer, accounts) = (timeline.plan.layer, &scene.ledger().accounts);
            let entries = &instance.holdings[layer].entries;
            let bytes =
                accounts.offset(entries.account.start)..accounts.offset(entries.account.end);
            let account: Account =
                self.fetch(accounts.buffer.current(), bytes, bytemuck::pod_read_unaligned)?;
            (state.offered, state.dropped, state.staying) =
                (account.offered, account.dropped, account.live - account.expiring);
            state.shared_at = Some(instance.playback.emitters.tick());

            state.motes.clear();
            let slot_bytes = timeline.plan.variant.source.slot_bytes() as usize;
            for run in instance.runs(
                pools,
                layer,
                0..if timeline.active { timeline.room.slots } else { 0 },
            ) {
                let (buffer, bytes) = pools[layer].bytes_of(&run);
                self.fetch(buffer, bytes, |slots| {
                    state.motes.extend(
                        slots
                            .chunks_exact(slot_bytes)
                            .map(|slot| Mote::load(slot, timeline.plan.features)),
                    );
                })?;
            }
        }
        Ok(())
    }

    fn read_slots(
        &mut self,
        scene: &Scene,
        (id, layer): (InstanceId, usize),
        slots: Range<u32>,
        into: &mut Vec<Particle>,
    ) -> Result<(), HeadlessError> {
        self.gpu.submit(|encoder| scene.export(encoder, &mut self.export, (id, layer), slots))?;
        let playback = &scene.instance(id)?.playback;
        let (source, seconds) = (playback.pose(layer).source, playback.time().seconds());
        let bytes = 0..u64::from(self.export.slots()) * size_of::<RawParticle>() as u64;
        self.fetch(&self.export.binding().buffer.clone(), bytes, |bytes| {
            let raw =
                bytes.chunks_exact(size_of::<RawParticle>()).map(bytemuck::pod_read_unaligned);
            into.extend(raw.filter_map(|raw| Particle::new(layer, &source, seconds, &raw)));
        })
    }

    fn fetch<T>(
        &mut self,
        buffer: &wgpu::Buffer,
        bytes: Range<u64>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, HeadlessError> {
        let size = bytes.end - bytes.start;
        self.readable.reserve(&self.gpu.device, size)?;
        self.gpu.submit(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, bytes.start, &self.readable, 0, size);
            Ok::<(), SceneError>(())
        })?;
        self.gpu.read(self.readable.slice(..size), read)
    }
}
