//! Views, and the calls that draw a scene into them.

use std::ops::Range;

use super::{BackdropError, Compiler, EffectKey, Scene, SceneError};
use crate::render::{
    Backdrop, Camera, DepthDirection, Drawing, Item, Projector, Renderer, Target, ViewStats,
};

/// What one camera needs to draw a scene into one kind of pass. Make one with [`Scene::view`].
///
/// It has no size of its own: it follows the viewport of each frame's camera.
#[derive(Debug)]
pub struct View {
    /// Splats or quads.
    pub drawing: Drawing,
    /// Which particles it draws.
    pub subset: Subset,
    compiler: Compiler,
    renderer: Renderer,
    /// Each effect's order, distance and key, in drawing order.
    effects: Vec<(i32, f32, EffectKey)>,
}

/// Part of a scene. With a view for each part, a host can draw its own things between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Subset {
    /// Instances that share a bit with this are drawn.
    pub groups: u32,
    /// Particles this far in front of the camera are drawn.
    pub distances: Range<f32>,
}

impl Default for Subset {
    /// Everything.
    fn default() -> Self {
        Self { groups: u32::MAX, distances: f32::NEG_INFINITY..f32::INFINITY }
    }
}

impl View {
    /// The pass that it was made for.
    pub fn target(&self) -> Target {
        self.renderer.target
    }

    /// Bytes of the view's own buffers: splats, sprites and lists.
    pub fn gpu_bytes(&self) -> u64 {
        self.renderer.gpu_bytes()
    }

    /// What the last `prepare` recorded.
    pub fn stats(&self) -> ViewStats {
        self.renderer.stats
    }
}

impl Scene {
    /// Makes a view, and compiles the loaded effects for its target.
    ///
    /// # Errors
    /// The device cannot blend into the target, or lacks its sample count.
    pub fn view(&self, target: Target) -> Result<View, SceneError> {
        let tuning = self.compiler.pipelines().tuning;
        self.compiler.add_target(target)?;
        let renderer = Renderer::new(self.compiler.pipelines().device(), target, tuning)?;
        Ok(View {
            drawing: Drawing::default(),
            subset: Subset::default(),
            compiler: self.compiler.clone(),
            renderer,
            effects: Vec::new(),
        })
    }

    /// Records the kernels that ready a view for [`Self::draw`]. Call it after [`Self::update`].
    ///
    /// If the target has depth, every particle is a quad. For many small particles,
    /// [`Self::prepare_with_backdrop`] is several times faster.
    ///
    /// # Errors
    /// The view is another scene's, the camera's depth runs the other way, or the view's buffers do
    /// not fit. It then draws nothing.
    pub fn prepare(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        camera: &Camera,
    ) -> Result<(), SceneError> {
        self.prepare_view(encoder, view, camera, None)
    }

    /// As [`Self::prepare`], and in its place, for a host that has already recorded the pass that
    /// fills its depth buffer. Small additive particles can then be splatted.
    ///
    /// # Errors
    /// As [`Self::prepare`], or the backdrop does not fit the view's target and the camera.
    pub fn prepare_with_backdrop(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        camera: &Camera,
        backdrop: Backdrop,
    ) -> Result<(), SceneError> {
        self.prepare_view(encoder, view, camera, Some(backdrop))
    }

    /// Draws what the view was last prepared with, after the host's opaque geometry. A view that
    /// was never prepared, or is another scene's, draws nothing.
    ///
    /// It changes the pass's pipeline and bind groups 0 and 2, and no other state.
    pub fn draw(&self, view: &View, pass: &mut wgpu::RenderPass) {
        if view.compiler.is(&self.compiler) {
            view.renderer.draw(pass);
        }
    }

    fn prepare_view(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        camera: &Camera,
        backdrop: Option<Backdrop>,
    ) -> Result<(), SceneError> {
        view.renderer.clear();
        if !view.compiler.is(&self.compiler) {
            return Err(SceneError::UnknownView);
        }
        view.target().depth.map(|depth| check_direction(camera, depth.direction)).transpose()?;
        backdrop.map(|backdrop| check_backdrop(backdrop, view.target(), camera)).transpose()?;
        let Some(projector) = Projector::new(camera, &view.subset.distances) else {
            return Ok(());
        };
        self.order_effects(view, &projector);
        self.list_items(view, &projector);
        let pipelines = self.compiler.pipelines();
        Ok(view.renderer.prepare(
            (pipelines, &self.ticker.ledger),
            encoder,
            (&projector, camera.viewport),
            view.drawing,
            backdrop,
        )?)
    }

    /// By order, then from far to near by the nearest instance.
    fn order_effects(&self, view: &mut View, projector: &Projector) {
        view.effects.clear();
        view.effects.extend(self.effects.iter().map(|(key, loaded)| {
            let drawn = loaded
                .instances
                .values()
                .filter(|instance| instance.groups & view.subset.groups != 0);
            let distances = drawn.map(|instance| {
                projector.distance(instance.playback.transform().translation.into()).abs()
            });
            (loaded.plan.effect.order, distances.fold(f32::INFINITY, f32::min), key)
        }));
        view.effects
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    }

    fn list_items(&self, view: &mut View, projector: &Projector) {
        let effects = view.effects.iter().map(|&(.., key)| &self.effects[key]);
        let layers =
            effects.flat_map(|loaded| (0..loaded.pools.len()).map(move |layer| (loaded, layer)));
        for (layer_rank, (loaded, layer)) in layers.enumerate() {
            for instance in loaded
                .instances
                .values()
                .filter(|instance| instance.groups & view.subset.groups != 0)
            {
                if instance.playback.is_idle(layer) {
                    continue;
                }
                let pose = instance.playback.pose(layer);
                let Some(footprint) = projector.footprint(&pose) else {
                    continue;
                };
                let distance = projector.distance(instance.playback.origin_of(layer));
                let runs = instance.runs(&loaded.pools, layer, 0..pose.count);
                let item = |run| Item {
                    layer_rank,
                    distance,
                    run,
                    pose: pose.clone(),
                    footprint: footprint.clone(),
                };
                view.renderer.items.extend(runs.map(item));
            }
        }
    }
}

pub(super) fn check_direction(
    camera: &Camera,
    direction: DepthDirection,
) -> Result<(), SceneError> {
    let opposed = camera.depth_direction().is_some_and(|own| own != direction);
    if opposed { Err(SceneError::DepthDirection(direction)) } else { Ok(()) }
}

fn check_backdrop(
    backdrop: Backdrop,
    target: Target,
    camera: &Camera,
) -> Result<(), BackdropError> {
    let fits = target.depth.map(|depth| depth.format) == Some(backdrop.depth.format())
        && target.samples == backdrop.depth.sample_count();
    if fits { check_readable(backdrop, camera) } else { Err(BackdropError::NotTheTarget) }
}

pub(super) fn check_readable(
    Backdrop { depth }: Backdrop,
    camera: &Camera,
) -> Result<(), BackdropError> {
    let end = camera.viewport.origin.saturating_add(camera.viewport.size);
    if !depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
        || !depth.format().has_depth_aspect()
    {
        Err(BackdropError::NotReadable)
    } else if end.x > depth.width() || end.y > depth.height() {
        Err(BackdropError::SmallerThanViewport)
    } else {
        Ok(())
    }
}
