use wgpu::{LoadOp, StoreOp, TextureUsages};

use super::{Gpu, HeadlessError, Picture};
use crate::{Backdrop, Camera, Color, Scene, SceneError, Target, View, Viewport};

/// Offscreen attachments with a view that draws in them: the smallest possible host.
#[derive(Debug)]
pub struct Canvas {
    /// Set its `drawing` and `subset` freely.
    pub view: View,
    /// What each frame is cleared to. Black at first.
    pub background: Color,
    color: wgpu::TextureView,
    /// Where a multisampled `color` is resolved to.
    resolved: Option<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

impl Canvas {
    /// Attachments of this size, as `target` describes them.
    ///
    /// # Errors
    /// The size is 0 or too large, or the scene refuses the target.
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        target: Target,
        width: u32,
        height: u32,
    ) -> Result<Self, HeadlessError> {
        let most = gpu.device.limits().max_texture_dimension_2d;
        if width.min(height) == 0 || width.max(height) > most {
            return Err(HeadlessError::PictureSize { width, height, most });
        }
        let view = scene.view(target)?;
        let attachment = |format, sample_count, usage| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("halofx canvas"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Ok(Self {
            view,
            background: Color::BLACK,
            color: attachment(target.color, target.samples, TextureUsages::COPY_SRC),
            resolved: (target.samples > 1)
                .then(|| attachment(target.color, 1, TextureUsages::COPY_SRC)),
            depth: target.depth.map(|depth| {
                attachment(depth.format, target.samples, TextureUsages::TEXTURE_BINDING)
            }),
        })
    }

    /// The whole canvas.
    pub fn viewport(&self) -> Viewport {
        Viewport::new(self.color.texture().width(), self.color.texture().height())
    }

    /// Records [`Self::depth_prepass`], [`Self::prepare`] and [`Self::draw`].
    ///
    /// # Errors
    /// The scene could not prepare the view.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<(), SceneError> {
        self.depth_prepass(encoder);
        self.prepare(encoder, scene, camera)?;
        self.draw(encoder, scene, camera);
        Ok(())
    }

    /// Draws the scene as it stands, and reads the picture back.
    ///
    /// # Errors
    /// The scene could not prepare the view, or the device failed.
    pub fn render(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<Picture, HeadlessError> {
        gpu.submit(|encoder| self.record(encoder, scene, camera))?;
        self.picture(gpu)
    }

    /// Clears depth, and leaves that pass open for occluders. `None` if the target has no depth.
    pub fn depth_prepass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> Option<wgpu::RenderPass<'a>> {
        let far = if self.view.target().is_reversed() { 0.0 } else { 1.0 };
        Some(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("halofx canvas depth"),
            depth_stencil_attachment: Some(self.depth_attachment(LoadOp::Clear(far))?),
            ..Default::default()
        }))
    }

    /// Prepares the view, with the depth attachment as its backdrop if there is one.
    ///
    /// # Errors
    /// The scene could not prepare the view.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<(), SceneError> {
        match &self.depth {
            Some(depth) => scene.prepare_with_backdrop(
                encoder,
                &mut self.view,
                camera,
                Backdrop { depth: depth.texture() },
            ),
            None => scene.prepare(encoder, &mut self.view, camera),
        }
    }

    /// Clears colour, and draws the prepared view in the camera's viewport.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, camera: &Camera) {
        let mut pass = self.color_pass(encoder);
        let (origin, size) = (camera.viewport.origin.as_vec2(), camera.viewport.size.as_vec2());
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
        scene.draw(&self.view, &mut pass);
    }

    /// Clears colour, and leaves that pass open for any views and geometry.
    pub fn color_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let [r, g, b] = match self.view.target().attachments().encode_srgb {
            true => self.background.to_srgb().map(|level| f64::from(level) / 255.0),
            false => self.background.0.as_dvec3().to_array(),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("halofx canvas color"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: self.resolved.as_ref(),
                ops: wgpu::Operations {
                    load: LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: StoreOp::Store,
                },
            })],
            depth_stencil_attachment: self.depth_attachment(LoadOp::Load),
            ..Default::default()
        })
    }

    /// The depth attachment, for other views to prepare with.
    pub fn backdrop(&self) -> Option<Backdrop<'_>> {
        self.depth.as_ref().map(|depth| Backdrop { depth: depth.texture() })
    }

    /// Reads back what was last drawn.
    ///
    /// # Errors
    /// As [`Picture::read`].
    pub fn picture(&self, gpu: &Gpu) -> Result<Picture, HeadlessError> {
        Picture::read(gpu, self.resolved.as_ref().unwrap_or(&self.color).texture())
    }

    fn depth_attachment(
        &self,
        load: LoadOp<f32>,
    ) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
        let depth_ops = Some(wgpu::Operations { load, store: StoreOp::Store });
        self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        })
    }
}
