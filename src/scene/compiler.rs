use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use super::SceneError;
use crate::{
    effect::Effect,
    gpu::{DeviceError, Pipeline, Pipelines, Tuning},
    plan::{Plan, Variant},
    render::{Target, pipelines_for, resolve_pipelines},
    sim::kernels_of,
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
    pub(super) fn new(device: &wgpu::Device, tuning: Tuning) -> Self {
        Self(Arc::new(Shared {
            pipelines: Pipelines::new(device, tuning),
            known: Mutex::default(),
        }))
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
        let added = plan.layers.iter().map(|layer| layer.variant());
        let targets = self.note(|(variants, targets)| {
            variants.extend(added.clone());
            targets.clone()
        });
        let draws = added.flat_map(|variant| {
            targets.iter().flat_map(move |&target| pipelines_for(variant, target))
        });
        self.pipelines()
            .compile(plan.layers.iter().flat_map(kernels_of).map(Pipeline::Kernel).chain(draws))
    }

    pub(super) fn add_target(&self, target: Target) -> Result<(), DeviceError> {
        let (is_new, variants) =
            self.note(|(variants, targets)| (targets.insert(target), variants.clone()));
        let draws = variants.into_iter().flat_map(|variant| pipelines_for(variant, target));
        let compiled = self
            .pipelines()
            .compile(draws.chain(resolve_pipelines(target, self.pipelines().tuning)));
        if compiled.is_err() && is_new {
            // A target that the device refuses must not fail every later load.
            self.note(|(_, targets)| targets.remove(&target));
        }
        compiled
    }

    fn note<T>(&self, change: impl FnOnce(&mut (HashSet<Variant>, HashSet<Target>)) -> T) -> T {
        change(&mut self.0.known.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
