//! The host's geometry hides splats just as it hides quads.

use halofx::{
    Backdrop, BackdropError, Camera, DepthDirection, Drawing, Halo, Look, SceneError, Spawn,
    Target, Viewport,
    glam::{UVec2, Vec3},
    headless::{Canvas, Picture},
    wgpu::{self, TextureFormat},
};

use crate::support::*;

pub fn wall(device: &wgpu::Device, target: Target) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("wall.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: None,
        primitive: Default::default(),
        depth_stencil: target.depth.map(|depth| wgpu::DepthStencilState {
            format: depth.format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// The wall stands at y = 0, over x < 0.
fn behind_wall(host: &Host, canvas: &mut Canvas, viewport: Viewport) -> Picture {
    let target = canvas.view.target();
    let mut camera: Camera = from_above(viewport, 26.0);
    if target.depth.unwrap().direction == DepthDirection::Reversed {
        camera = camera.with_reversed_depth();
    }
    let (wall, origin, size) =
        (wall(&host.gpu.device, target), viewport.origin.as_vec2(), viewport.size.as_vec2());
    let frame = |encoder: &mut wgpu::CommandEncoder| {
        let mut pass = canvas.depth_prepass(encoder).unwrap();
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
        pass.set_pipeline(&wall);
        pass.draw(0..3, 0..1);
        drop(pass);
        canvas
            .prepare(encoder, &host.scene, &camera)
            .map(|()| canvas.draw(encoder, &host.scene, &camera))
    };
    host.gpu.submit(frame).unwrap();
    canvas.picture(&host.gpu).unwrap()
}

#[test]
fn a_wall_hides_the_same_light_both_ways() {
    let mut host = Host::new();
    // Half the particles are under the wall's level, and half of those are behind it.
    let look = Look { alpha: 0.1.into(), ..pixels_wide(2.5) };
    host.start(&ring(Halo { thickness: 10.0, ..counted(8000) }, look), Spawn::default());
    let all_light = 8000.0 * 0.1 * std::f64::consts::PI * 1.25 * 1.25;

    let whole = Viewport::new(200, 200);
    // An odd width puts the wall's edge through the middle of a column of pixels.
    let inset = Viewport { origin: UVec2::new(31, 18), size: UVec2::splat(151) };
    for (format, direction, samples, viewport) in [
        (TextureFormat::Depth32Float, DepthDirection::Standard, 1, whole),
        (TextureFormat::Depth32Float, DepthDirection::Reversed, 1, inset),
        (TextureFormat::Depth24PlusStencil8, DepthDirection::Standard, 1, inset),
        (TextureFormat::Depth16Unorm, DepthDirection::Standard, 1, whole),
        (TextureFormat::Depth32Float, DepthDirection::Reversed, 4, inset),
    ] {
        let target = hdr().with_depth(format, direction).with_samples(samples);
        let mut canvases = BOTH_WAYS.map(|drawing| host.canvas(target, 200, drawing));
        let [quads, splats] =
            canvases.each_mut().map(|canvas| behind_wall(&host, canvas, viewport));
        assert_eq!(canvases[1].view.stats().splat_particles, 8000);
        assert_near(splats.total_light().x / all_light, 0.75, 0.015);
        // A particle within one step of a 16-bit depth can pass one test and fail the other.
        let odd = quads
            .pixels()
            .iter()
            .zip(splats.pixels())
            .filter(|(a, b)| !a.abs_diff_eq(**b, 0.002 + 0.01 * b.x))
            .count();
        assert!(
            odd <= if format == TextureFormat::Depth16Unorm { 60 } else { 0 },
            "{odd} pixels differ in {target:?}"
        );
    }
}

#[test]
fn depth_that_cannot_be_read_means_quads() {
    let mut host = Host::new();
    host.start(&ring(counted(100_000), Look::default()), Spawn::default());
    let mut canvas = host.canvas(
        hdr().with_depth(TextureFormat::Depth32Float, DepthDirection::Standard),
        64,
        Drawing::Auto,
    );
    let camera = from_above(canvas.viewport(), 26.0);
    host.gpu.submit(|encoder| canvas.prepare(encoder, &host.scene, &camera)).unwrap();
    assert_eq!(canvas.view.stats().splat_particles, 100_000);
    host.gpu.submit(|encoder| host.scene.prepare(encoder, &mut canvas.view, &camera)).unwrap();
    assert_eq!(
        (canvas.view.stats().splat_particles, canvas.view.stats().quad_particles),
        (0, 100_000)
    );
}

#[test]
fn a_wrong_backdrop_is_refused_with_its_reason() {
    let host = Host::new();
    let mut view = host
        .scene
        .view(hdr().with_depth(TextureFormat::Depth32Float, DepthDirection::Standard))
        .unwrap();
    let readable = wgpu::TextureUsages::TEXTURE_BINDING;
    for (format, usage, side, wanted) in [
        (TextureFormat::Depth16Unorm, readable, 64, BackdropError::NotTheTarget),
        (
            TextureFormat::Depth32Float,
            wgpu::TextureUsages::RENDER_ATTACHMENT,
            64,
            BackdropError::NotReadable,
        ),
        (TextureFormat::Depth32Float, readable, 63, BackdropError::SmallerThanViewport),
    ] {
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let (dimension, view_formats) = (wgpu::TextureDimension::D2, &[][..]);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats,
        };
        let backdrop = Backdrop { depth: &host.gpu.device.create_texture(&descriptor) };
        let mut encoder = host.gpu.device.create_command_encoder(&Default::default());
        let refusal = host.scene.prepare_with_backdrop(
            &mut encoder,
            &mut view,
            &from_above(Viewport::new(64, 64), 1.0),
            backdrop,
        );
        assert_eq!(refusal, Err(SceneError::Backdrop(wanted)));
    }
}

#[test]
fn a_camera_whose_depth_runs_the_other_way_is_refused() {
    let host = Host::new();
    let standard = Camera::perspective(Vec3::Z, Vec3::ZERO, 45.0, Viewport::new(8, 8));
    let reversed = standard.with_reversed_depth();
    for (direction, right, wrong) in [
        (DepthDirection::Standard, standard, reversed),
        (DepthDirection::Reversed, reversed, standard),
    ] {
        let mut view =
            host.scene.view(hdr().with_depth(TextureFormat::Depth32Float, direction)).unwrap();
        let mut encoder = host.gpu.device.create_command_encoder(&Default::default());
        assert_eq!(host.scene.prepare(&mut encoder, &mut view, &right), Ok(()));
        assert_eq!(
            host.scene.prepare(&mut encoder, &mut view, &wrong),
            Err(SceneError::DepthDirection(direction))
        );
    }
}
