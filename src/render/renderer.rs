//! One view's buffers, and the commands that fill and draw them.

use glam::UVec2;

use super::{
    Backdrop, Drawing, Item, Projector, Target, Viewport,
    frame::{DRAW_BYTES, Frame, MARKS_BYTES, SPRITE_BYTES},
    route::{Route, Splatting},
    schedule::Schedule,
    splat_buffer::SplatBuffer,
};
use crate::{
    effect::Blend,
    gpu::{
        Binding, BlockList, CachedGroup, DepthRead, DeviceError, Draw, GrowingBuffer, Kernel,
        Layout, Pipeline, Pipelines, Planes, Splats, Tuning, Uploader,
    },
    plan::Variant,
    sim::{Ledger, WorkList, chunk_slots},
};

/// Everything that a view of `target` can need to draw layers of `variant`.
pub fn pipelines_for(variant: Variant, target: Target) -> impl Iterator<Item = Pipeline> {
    let ways = [Splats::Paired, Splats::OneHue]
        .into_iter()
        .filter(move |_| variant.blend == Blend::Additive);
    ways.map(move |splats| sift_kernel(variant, splats, target.depth_read()))
        .chain([
            Kernel::Gather(variant.source, variant.outline),
            sift_kernel(variant, Splats::None, DepthRead::None),
        ])
        .map(Pipeline::Kernel)
        .chain([Pipeline::Draw(Draw::Quads(variant.outline, variant.blend), target.attachments())])
}

/// What a view of `target` can need whatever it draws.
pub fn resolve_pipelines(target: Target, tuning: Tuning) -> [Pipeline; 2] {
    [Planes::One, Planes::Several].map(|planes| {
        Pipeline::Draw(Draw::Resolve(tuning.splat_read, planes), target.attachments())
    })
}

fn sift_kernel(variant: Variant, splats: Splats, read: DepthRead) -> Kernel {
    Kernel::Sift(variant.source, variant.outline, splats, read)
}

/// What a view's last `prepare` recorded. An emitter counts with all its slots, full or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewStats {
    /// Particles of layers in view that take splats alone.
    pub splat_particles: u64,
    /// Particles of layers in view that take quads alone.
    pub quad_particles: u64,
    /// Particles of layers in view where each takes one or the other by its own size.
    pub mixed_particles: u64,
    /// Compute dispatches.
    pub dispatches: u32,
    /// Draw calls.
    pub draws: u32,
}

#[derive(Debug)]
struct DrawCall {
    pipeline: wgpu::RenderPipeline,
    input: wgpu::BindGroup,
    frame: wgpu::BindGroup,
    frame_offset: u32,
    /// Where its arguments are, or `None` for the splat buffer's one rectangle.
    arguments: Option<u64>,
}

/// A buffer that a kernel fills and a draw reads.
#[derive(Debug)]
struct Sprites {
    buffer: GrowingBuffer,
    for_kernel: CachedGroup,
    for_draw: CachedGroup,
}

#[derive(Debug)]
pub struct Renderer {
    pub target: Target,
    /// Filled by the scene before each [`Self::prepare`].
    pub items: Vec<Item>,
    pub stats: ViewStats,
    tuning: Tuning,
    schedule: Schedule,
    work: WorkList,
    uploader: Uploader,
    frames: BlockList,
    marks: GrowingBuffer,
    arguments: GrowingBuffer,
    splats: SplatBuffer,
    sprites: Vec<Sprites>,
    kernel_frame: CachedGroup,
    draw_frame: CachedGroup,
    calls: Vec<DrawCall>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, target: Target, tuning: Tuning) -> Result<Self, DeviceError> {
        Ok(Self {
            target,
            items: Vec::new(),
            stats: ViewStats::default(),
            tuning,
            schedule: Schedule::default(),
            work: WorkList::new(device)?,
            uploader: Uploader::new(device),
            frames: BlockList::of_blocks::<Frame>(device, "frames")?,
            marks: GrowingBuffer::storage(device, "marks")?,
            arguments: GrowingBuffer::new(
                device,
                "draw arguments",
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT,
            )?,
            splats: SplatBuffer::new(device, tuning.splat_read)?,
            sprites: Vec::new(),
            kernel_frame: CachedGroup::default(),
            draw_frame: CachedGroup::default(),
            calls: Vec::new(),
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.sprites.iter().map(|sprites| sprites.buffer.size()).sum::<u64>()
            + self.splats.gpu_bytes()
            + self.work.gpu_bytes()
            + self.frames.gpu_bytes()
            + self.marks.size()
            + self.arguments.size()
    }

    /// Forgets the last frame, so that nothing is drawn until the next [`Self::prepare`] succeeds.
    pub fn clear(&mut self) {
        self.items.clear();
        self.calls.clear();
        self.work.clear();
        self.stats = ViewStats::default();
    }

    pub fn prepare(
        &mut self,
        (pipelines, ledger): (&Pipelines, &Ledger),
        encoder: &mut wgpu::CommandEncoder,
        (projector, viewport): (&Projector, Viewport),
        drawing: Drawing,
        backdrop: Option<Backdrop>,
    ) -> Result<(), DeviceError> {
        let device = pipelines.device();
        // Splats must be hidden as quads are, so a depth buffer that cannot be read rules them out.
        let can_splat = self.target.depth.is_none() || backdrop.is_some();
        let splatting =
            Splatting::choose(&self.items, drawing, self.tuning, SplatBuffer::most_bytes(device))
                .filter(|_| can_splat);
        self.schedule.build(&self.items, splatting.as_ref(), chunk_slots(device), &mut self.work);
        if self.schedule.jobs.is_empty() {
            return Ok(());
        }
        self.reserve(device)?;

        let frame = self.frame(projector, viewport, splatting, backdrop);
        self.frames.clear();
        for (index, job) in self.schedule.jobs.iter().enumerate() {
            self.frames.push(&job.frame(frame, index));
        }
        let uploaded = (self.frames.upload(&mut self.uploader, encoder))
            .and_then(|()| self.work.upload(&mut self.uploader, encoder));
        self.uploader.finish(encoder);
        uploaded?;

        if let Some(splatting) = splatting {
            self.splats.clear(device, encoder, &splatting)?;
        }
        self.record_kernels((pipelines, ledger), encoder, splatting, backdrop)?;
        self.list_calls(pipelines, encoder, splatting).inspect_err(|_| self.clear())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        for call in &self.calls {
            pass.set_pipeline(&call.pipeline);
            pass.set_bind_group(0, &call.input, &[]);
            pass.set_bind_group(2, &call.frame, &[call.frame_offset]);
            match call.arguments {
                Some(offset) => pass.draw_indirect(&self.arguments, offset),
                None => pass.draw(0..6, 0..1),
            }
        }
    }

    fn reserve(&mut self, device: &wgpu::Device) -> Result<(), DeviceError> {
        self.marks.reserve(device, u64::from(self.work.most_groups_in_a_batch()) * MARKS_BYTES)?;
        self.arguments.reserve(device, self.schedule.jobs.len() as u64 * DRAW_BYTES)?;

        // One close-up of a huge layer should not hold its sprites' memory for ever.
        self.sprites.truncate(self.schedule.sprite_counts.len() + 1);
        for (index, &count) in self.schedule.sprite_counts.iter().enumerate() {
            if index == self.sprites.len() {
                let buffer = GrowingBuffer::storage(device, "sprites")?;
                self.sprites.push(Sprites {
                    buffer,
                    for_kernel: CachedGroup::default(),
                    for_draw: CachedGroup::default(),
                });
            }
            self.sprites[index].buffer.reserve(device, u64::from(count) * SPRITE_BYTES)?;
        }
        Ok(())
    }

    fn frame(
        &self,
        projector: &Projector,
        viewport: Viewport,
        splatting: Option<Splatting>,
        backdrop: Option<Backdrop>,
    ) -> Frame {
        let depth_size = backdrop
            .map_or(UVec2::ONE, |Backdrop { depth }| UVec2::new(depth.width(), depth.height()));
        let (rect, palette) =
            splatting.map(|splatting| (splatting.rect, splatting.palette)).unwrap_or_default();
        Frame {
            size: projector.size,
            origin: viewport.origin.as_ivec2(),
            splat_start: rect.start,
            splat_end: rect.end,
            hues: palette.basis,
            to_hues: palette.basis.inverse_or_zero(),
            adds: palette.adds,
            planes: palette.planes,
            depth_range: projector.depth_range,
            depth_texel: depth_size.as_vec2().recip(),
            depth_sign: if self.target.is_reversed() { -1.0 } else { 1.0 },
            ..Frame::default()
        }
    }

    fn record_kernels(
        &mut self,
        (pipelines, ledger): (&Pipelines, &Ledger),
        encoder: &mut wgpu::CommandEncoder,
        splatting: Option<Splatting>,
        backdrop: Option<Backdrop>,
    ) -> Result<(), DeviceError> {
        let layouts = &pipelines.layouts;
        let frame = [self.frames.binding(), Binding::Buffer(&self.marks)];
        let frame = self.kernel_frame.get(layouts, Layout::ViewKernel, &frame);
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some("halofx prepare"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for (index, job) in self.schedule.jobs.iter().enumerate() {
            pass.set_bind_group(2, frame, &[self.frames.offset(index)]);
            let mut run = |kernel, output: &wgpu::BindGroup| {
                pass.set_pipeline(&pipelines.kernel(&kernel)?);
                pass.set_bind_group(3, output, &[]);
                self.work.dispatch(layouts, ledger, &mut pass, index);
                self.stats.dispatches += 1;
                Ok::<(), DeviceError>(())
            };
            if job.sifts() {
                let (splats, read) = match splatting.filter(|_| job.route != Route::Quads) {
                    Some(splatting) => (splatting.palette.splats(), self.target.depth_read()),
                    None => (Splats::None, DepthRead::None),
                };
                let output = self.splats.for_kernel(layouts, read, backdrop);
                run(sift_kernel(job.variant, splats, read), output)?;
            }
            if job.has_quads() {
                let Sprites { buffer, for_kernel, .. } = &mut self.sprites[job.sprite_buffer];
                let output = [Binding::Buffer(buffer), Binding::Buffer(&self.arguments)];
                let output = for_kernel.get(layouts, Layout::Gathered, &output);
                run(Kernel::Gather(job.variant.source, job.variant.outline), output)?;
            }
        }
        Ok(())
    }

    fn list_calls(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        splatting: Option<Splatting>,
    ) -> Result<(), DeviceError> {
        let layouts = &pipelines.layouts;
        let frame = self.draw_frame.get(layouts, Layout::ViewDraw, &[self.frames.binding()]);
        for (index, job) in self.schedule.jobs.iter().enumerate() {
            *match job.route {
                Route::Quads => &mut self.stats.quad_particles,
                Route::Both => &mut self.stats.mixed_particles,
                Route::Splats => &mut self.stats.splat_particles,
            } += u64::from(job.particles);
            if job.has_quads() {
                let Sprites { buffer, for_draw, .. } = &mut self.sprites[job.sprite_buffer];
                self.calls.push(DrawCall {
                    pipeline: pipelines.draw(
                        Draw::Quads(job.variant.outline, job.variant.blend),
                        self.target.attachments(),
                    )?,
                    input: for_draw
                        .get(layouts, Layout::DrawBuffer, &[Binding::Buffer(buffer)])
                        .clone(),
                    frame: frame.clone(),
                    frame_offset: self.frames.offset(index),
                    arguments: Some(index as u64 * DRAW_BYTES),
                });
            }
        }
        if let Some(splatting) = splatting {
            let planes = if splatting.palette.planes > 1 { Planes::Several } else { Planes::One };
            self.calls.push(DrawCall {
                pipeline: pipelines.draw(
                    Draw::Resolve(self.tuning.splat_read, planes),
                    self.target.attachments(),
                )?,
                input: self.splats.for_draw(layouts, encoder, &splatting)?.clone(),
                frame: frame.clone(),
                frame_offset: 0,
                arguments: None,
            });
        }
        self.stats.draws = self.calls.len() as u32;
        Ok(())
    }
}
