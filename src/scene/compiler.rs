use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use super::SceneError;
use crate::{
    effect::Effect,
    gpu::{DeviceError, Kernel, Pipelines},
    plan::{Plan, Variant},
    render::{Target, compile_for},
};

/// Compiles a scene's pipelines ahead of time, on any thread. Get one from
/// [`Scene::compiler`](crate::Scene::compiler).
#[derive(Clone, Debug)]
pub struct Compiler(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    pipelines: Pipelines,
    /// Every pair of these is compiled, so that no frame has to.
    known: Mutex<(HashSet<Variant>, HashSet<Target>)>,
}

impl Compiler {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        Self(Arc::new(Shared { pipelines: Pipelines::new(device), known: Mutex::default() }))
    }

    /// Compiles what the effect needs in the scene's views, so that loading it is quick.
    ///
    /// # Errors
    /// The effect is invalid, or the device refused a pipeline.
    pub fn compile(&self, effect: &Effect) -> Result<(), SceneError> {
        Ok(self.add_plan(&Plan::new(effect.clone())?)?)
    }

    /// How many pipelines the scene has compiled. Only loading and new views raise it.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines().count()
    }

    pub(crate) fn pipelines(&self) -> &Pipelines {
        &self.0.pipelines
    }

    /// Whether both belong to one scene.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn add_plan(&self, plan: &Plan) -> Result<(), DeviceError> {
        for variant in plan.layers.iter().map(|layer| layer.variant) {
            self.pipelines().kernel(Kernel::Tick(variant.distribution))?;
            let targets = self.note(|(variants, targets)| {
                variants.insert(variant);
                targets.clone()
            });
            targets
                .into_iter()
                .try_for_each(|target| compile_for(self.pipelines(), variant, target))?;
        }
        Ok(())
    }

    pub(super) fn add_target(&self, target: Target) -> Result<(), DeviceError> {
        let variants = self.note(|(variants, targets)| {
            targets.insert(target);
            variants.clone()
        });
        variants.into_iter().try_for_each(|variant| compile_for(self.pipelines(), variant, target))
    }

    fn note<T>(&self, change: impl FnOnce(&mut (HashSet<Variant>, HashSet<Target>)) -> T) -> T {
        change(&mut self.0.known.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
