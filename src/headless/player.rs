use std::sync::Arc;

use super::{Gpu, HeadlessError, Playtime, Stage};
use crate::{InstanceId, Scene, plan::Plan, timeline::Time};

/// A stage running on the GPU.
#[derive(Debug)]
pub struct Player {
    /// Holds the stage's copies, and anything else that is added.
    pub scene: Scene,
    /// The stage's copies, in order.
    pub instances: Vec<InstanceId>,
    gpu: Gpu,
    plan: Arc<Plan>,
}

impl Player {
    /// Spawns every copy, and brings their particles into being at time 0.
    ///
    /// # Errors
    /// They do not fit the default memory budget or the device.
    pub fn new(gpu: &Gpu, stage: &Stage) -> Result<Self, HeadlessError> {
        let mut scene = Scene::new(&gpu.device)?;
        let effect = scene.load(stage.effect())?;
        let mut instances = Vec::new();
        for index in 0..stage.instances() {
            let instance = scene.spawn(effect, stage.spawn(index))?;
            if let Some(own) = stage.own_effect(index) {
                scene.edit(instance, |effect| *effect = own)?;
            }
            instances.push(instance);
        }
        gpu.submit(|encoder| scene.advance(encoder, Time::ZERO, 0.0))?;
        let plan = scene.instance(instances[0])?.playback.plan().clone();
        Ok(Self { scene, instances, gpu: gpu.clone(), plan })
    }

    /// Runs the scene for this long, and reports the share done as it goes.
    ///
    /// # Errors
    /// The device failed.
    pub fn run(
        &mut self,
        playtime: Playtime,
        mut progress: impl FnMut(f64),
    ) -> Result<(), HeadlessError> {
        for (frame, done) in playtime.frames(&self.plan, self.instances.len() as u64) {
            self.gpu.submit(|encoder| self.scene.advance(encoder, frame, 0.0))?;
            progress(done);
        }
        Ok(())
    }
}
