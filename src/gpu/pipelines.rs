//! Compiles each specialised shader once, for all of a scene's effects and views.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{
    Attachments, DeviceError, Draw, Kernel, Layouts, Pipeline, Tuning, catching, recipes::Recipe,
    shaders::Shader,
};

/// Made on first use, outside the lock, so that a compile on one thread never stalls a frame.
#[derive(Debug)]
struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(
        &self,
        device: &wgpu::Device,
        key: &K,
        create: impl FnOnce() -> V,
    ) -> Result<V, DeviceError> {
        if let Some(found) = self.lock().get(key) {
            return Ok(found.clone());
        }
        let created = catching(device, wgpu::ErrorFilter::Validation, create)
            .map_err(|error| DeviceError::Pipeline(error.to_string()))?;
        Ok(self.lock().entry(key.clone()).or_insert(created).clone())
    }
}

#[derive(Debug)]
pub struct Pipelines {
    pub layouts: Layouts,
    pub tuning: Tuning,
    modules: Cache<Shader, wgpu::ShaderModule>,
    kernels: Cache<Kernel, wgpu::ComputePipeline>,
    draws: Cache<(Draw, Attachments), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, tuning: Tuning) -> Self {
        Self {
            tuning,
            layouts: Layouts::new(device),
            modules: Cache::new(),
            kernels: Cache::new(),
            draws: Cache::new(),
        }
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.layouts.device
    }

    /// How many pipelines have been compiled.
    pub fn count(&self) -> usize {
        self.kernels.lock().len() + self.draws.lock().len()
    }

    /// Compiles those that are missing, on every core where there are threads.
    pub fn compile(&self, wanted: impl IntoIterator<Item = Pipeline>) -> Result<(), DeviceError> {
        let mut missing = Vec::new();
        for pipeline in wanted {
            let known = match &pipeline {
                Pipeline::Kernel(kernel) => self.kernels.lock().contains_key(kernel),
                Pipeline::Draw(draw, attachments) => {
                    self.draws.lock().contains_key(&(*draw, *attachments))
                }
            };
            if !known && !missing.contains(&pipeline) {
                missing.push(pipeline);
            }
        }
        let next = AtomicUsize::new(0);
        share_work(missing.len(), || {
            std::iter::from_fn(|| missing.get(next.fetch_add(1, Ordering::Relaxed))).try_for_each(
                |pipeline| match pipeline {
                    Pipeline::Kernel(kernel) => self.kernel(kernel).map(drop),
                    Pipeline::Draw(draw, attachments) => self.draw(*draw, *attachments).map(drop),
                },
            )
        })
    }

    pub fn kernel(&self, kernel: &Kernel) -> Result<wgpu::ComputePipeline, DeviceError> {
        self.kernels.get(self.device(), kernel, || {
            let recipe = kernel.recipe(self.tuning);
            self.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&format!("halofx {kernel:?}")),
                layout: Some(&self.layout(&recipe)),
                module: &self.module(&recipe.shader),
                entry_point: None,
                compilation_options: recipe.options(),
                cache: None,
            })
        })
    }

    pub fn draw(
        &self,
        draw: Draw,
        attachments: Attachments,
    ) -> Result<wgpu::RenderPipeline, DeviceError> {
        self.draws.get(self.device(), &(draw, attachments), || {
            let recipe = draw.recipe(attachments);
            let module = self.module(&recipe.shader);
            let depth_stencil =
                attachments.depth.map(|(format, compare)| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(false),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                });
            let target = wgpu::ColorTargetState {
                format: attachments.color,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            };
            self.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&format!("halofx {draw:?}")),
                layout: Some(&self.layout(&recipe)),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: recipe.options(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: recipe.options(),
                    targets: &[Some(target)],
                }),
                primitive: Default::default(),
                depth_stencil,
                multisample: wgpu::MultisampleState {
                    count: attachments.samples,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        })
    }

    fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        let create = || {
            self.device().create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&format!("halofx {shader:?}")),
                source: wgpu::ShaderSource::Wgsl(shader.text().into()),
            })
        };
        self.modules.lock().entry(shader.clone()).or_insert_with(create).clone()
    }

    fn layout(&self, recipe: &Recipe) -> wgpu::PipelineLayout {
        let groups = recipe.groups.iter().map(|group| group.map(|layout| self.layouts.get(layout)));
        self.device().create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&format!("halofx {:?}", recipe.shader)),
            bind_group_layouts: &groups.collect::<Vec<_>>(),
            immediate_size: 0,
        })
    }
}

/// Runs `work` on up to `most` threads, of which this is one.
#[cfg(not(target_family = "wasm"))]
fn share_work(
    most: usize,
    work: impl Fn() -> Result<(), DeviceError> + Sync,
) -> Result<(), DeviceError> {
    use std::{panic::resume_unwind, thread};
    let threads =
        if most > 1 { thread::available_parallelism().map_or(1, usize::from).min(most) } else { 1 };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(&work)).collect();
        let own = work();
        helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .fold(own, Result::and)
    })
}

#[cfg(target_family = "wasm")]
fn share_work(_most: usize, work: impl Fn() -> Result<(), DeviceError>) -> Result<(), DeviceError> {
    work()
}
