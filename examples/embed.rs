//! A host with its own device, passes and depth-tested geometry: a planet that hides part of a halo.
//!
//! `cargo run --release --example embed -- planet.png`

use std::error::Error;

use futures_lite::future::block_on;
use halofx::{
    Backdrop, Camera, DepthDirection, Effect, Scene, Spawn, Target, Viewport,
    glam::Vec3,
    headless::{Gpu, Picture},
    wgpu::{self, LoadOp, TextureFormat, TextureUsages, util::DeviceExt},
};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SPACE: wgpu::Color = wgpu::Color { r: 0.001, g: 0.0015, b: 0.004, a: 1.0 };

fn main() -> Result<(), Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let color = attachment(&device, COLOR, TextureUsages::COPY_SRC);
    // halofx reads the depth buffer to hide its splats.
    let depth = attachment(&device, DEPTH, TextureUsages::TEXTURE_BINDING);
    let camera = Camera::perspective(
        Vec3::new(0.0, 7.5, 29.0),
        Vec3::NEG_Y * 0.6,
        28.0,
        Viewport::new(WIDTH, HEIGHT),
    );
    let planet = Planet::new(&device, &camera);

    let mut scene = Scene::new(&device)?;
    let mut view = scene.view(Target::new(COLOR).with_depth(DEPTH, DepthDirection::Standard))?;
    let halo = scene.load(&Effect::halo())?;
    let rings = scene.spawn(halo, Spawn::default())?;

    for frame in 0..20 {
        if frame == 1 {
            // As a host might when a pointer comes to hover. The rings ease to their new shape.
            scene.edit(rings, |effect| {
                effect.halos_mut().for_each(|halo| {
                    halo.max_radius = halo.max_radius * 0.8 + halo.min_radius * 0.2
                });
            })?;
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        scene.update(&mut encoder, 1.0 / 30.0)?;
        planet.draw(&mut begin_pass(
            &mut encoder,
            (&color, LoadOp::Clear(SPACE)),
            (&depth, LoadOp::Clear(1.0)),
        ));
        scene.prepare_with_backdrop(
            &mut encoder,
            &mut view,
            &camera,
            Backdrop { depth: depth.texture() },
        )?;
        scene.draw(
            &view,
            &mut begin_pass(&mut encoder, (&color, LoadOp::Load), (&depth, LoadOp::Load)),
        );
        queue.submit([encoder.finish()]);
    }

    // A window would present here.
    let path = std::env::args_os().nth(1).unwrap_or("planet.png".into());
    std::fs::write(
        &path,
        Picture::read(&Gpu::from_device(device, queue), color.texture())?.to_png()?,
    )?;
    println!("wrote {}", path.display());
    Ok(())
}

fn attachment(
    device: &wgpu::Device,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: (&wgpu::TextureView, LoadOp<wgpu::Color>),
    depth: (&wgpu::TextureView, LoadOp<f32>),
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color.0,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: color.1, ..Default::default() },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth.0,
            depth_ops: Some(wgpu::Operations { load: depth.1, ..Default::default() }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

struct Planet {
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::BindGroup,
}

impl Planet {
    /// As in `embed.wgsl`.
    const SEGMENTS: u32 = 96;

    fn new(device: &wgpu::Device, camera: &Camera) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("embed.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("planet"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(COLOR.into())],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let matrix = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("camera"),
            contents: bytemuck::bytes_of(&(camera.projection * camera.view)),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let camera = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("camera"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        Self { pipeline, camera }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.camera, &[]);
        pass.draw(0..2 * (Self::SEGMENTS + 1), 0..Self::SEGMENTS);
    }
}
