use super::{Gpu, HeadlessError};
use crate::{InstanceId, Particle, Scene, sim::Inspector};

/// Reads particles back from a scene, through the same WGSL function that drawing uses.
#[derive(Debug)]
pub struct ParticleReader {
    gpu: Gpu,
    inspector: Inspector,
}

impl ParticleReader {
    /// A reader for scenes on this device.
    ///
    /// # Errors
    /// The device has no memory left.
    pub fn new(gpu: &Gpu) -> Result<Self, HeadlessError> {
        Ok(Self { gpu: gpu.clone(), inspector: Inspector::new(&gpu.device)? })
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

    /// One layer's live particles, a slice at a time, so that any count fits in memory. A layer
    /// that the effect does not have is empty.
    ///
    /// # Errors
    /// The handle is stale. A slice is an error if the device failed.
    pub fn slices(
        &mut self,
        scene: &Scene,
        id: InstanceId,
        layer: usize,
    ) -> Result<impl Iterator<Item = Result<Vec<Particle>, HeadlessError>>, HeadlessError> {
        let instance = scene.instance(id)?;
        let (compiler, age) = (scene.compiler(), instance.playback.time().seconds());
        let most = Inspector::most_particles(&self.gpu.device);
        let runs = scene.pools(id).get(layer).into_iter().flat_map(move |pool| {
            let live = instance.playback.layers[layer].live();
            let starts = (0..live).step_by(most as usize);
            starts.flat_map(move |start| {
                pool.runs(&instance.slots[layer], start..live.min(start + most))
            })
        });
        Ok(runs.map(move |run| {
            let pose = instance.pose(layer);
            let slice = self.gpu.submit(|encoder| {
                self.inspector.record(compiler.pipelines(), encoder, &run, &pose)
            })?;
            self.gpu.read(slice, |bytes| {
                let raw = bytes
                    .chunks_exact(size_of::<crate::plan::RawParticle>())
                    .map(bytemuck::pod_read_unaligned);
                raw.zip(run.first_id..)
                    .map(|(raw, id)| Particle::new(layer, id, age, &raw))
                    .collect()
            })
        }))
    }
}
