//! Views: several at once, their order of drawing, and their subsets.

use halofx::{
    Blend, Camera, Color, DeviceError, Drawing, Effect, Halo, Layer, Look, Scene, SceneError,
    Shape, Spawn, Target, Track, View, Viewport,
    glam::{Mat4, Vec3},
    wgpu::{self, TextureFormat},
};

use crate::support::*;

fn solid(color: Vec3) -> Look {
    Look {
        shape: Shape::Square,
        blend: Blend::Alpha,
        color: Color(color).into(),
        ..pixels_wide(4.0)
    }
}

#[test]
fn views_in_one_submit_each_get_their_own_camera_and_target() {
    let mut host = Host::new();
    let look = Look { alpha: Track::linear([(0.0, 0.0), (1.0, 1.0)]), ..pixels_wide(1.5) };
    host.start(&ring(counted(3000), look), Spawn::default());
    let mut canvases = [
        host.canvas(Target::new(TextureFormat::Rgba8UnormSrgb), 96, Drawing::Splats),
        host.canvas(hdr().with_samples(4), 128, Drawing::Quads),
    ];
    let cameras = [(0, 30.0), (1, -30.0)]
        .map(|(i, y)| Camera::perspective(Vec3::Y * y, Vec3::ZERO, 45.0, canvases[i].viewport()));
    let alone = [0, 1].map(|i| canvases[i].render(&host.gpu, &host.scene, &cameras[i]).unwrap());

    let together = |encoder: &mut wgpu::CommandEncoder| {
        for (canvas, camera) in canvases.iter_mut().zip(&cameras) {
            canvas.prepare(encoder, &host.scene, camera)?;
        }
        for (canvas, camera) in canvases.iter_mut().zip(&cameras) {
            canvas.draw(encoder, &host.scene, camera);
            // Preparing again must not reach back into the draw before it.
            canvas.prepare(encoder, &host.scene, &from_above(camera.viewport, 40.0))?;
        }
        Ok::<(), SceneError>(())
    };
    host.gpu.submit(together).unwrap();
    for (canvas, alone) in canvases.iter().zip(alone) {
        assert!(alone.total_light().x > 1000.0);
        assert!(canvas.picture(&host.gpu).unwrap() == alone);
    }
}

#[test]
fn covering_particles_draw_by_order_then_from_far_to_near() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 4, Drawing::Auto);
    let mut on_top = |host: &Host| host.render(&mut canvas, 4.0).pixel(2, 2).unwrap();

    let (red, _) = host.start(&ring(heap(1), solid(Vec3::X)), Spawn::at(Vec3::Y * 5.0));
    host.start(&ring(heap(1), solid(Vec3::Y)), Spawn::at(Vec3::Y));
    assert_eq!(on_top(&host), Vec3::X);

    for (height, color, wanted) in
        [(3.0, Vec3::ONE, Vec3::X), (9.0, Vec3::splat(0.5), Vec3::splat(0.5))]
    {
        let instance = host.scene.spawn(red, Spawn::at(Vec3::Y * height)).unwrap();
        host.scene.edit(instance, |effect| effect.layers[0].look = solid(color)).unwrap();
        host.update(0.0);
        assert_eq!(on_top(&host), wanted);
    }
    host.start(&Effect { order: 1, ..ring(heap(1), solid(Vec3::Z)) }, Spawn::at(Vec3::NEG_Y * 9.0));
    assert_eq!(on_top(&host), Vec3::Z);
}

#[test]
fn covering_particles_keep_their_birth_order_when_some_are_sifted_out() {
    let rainbow =
        Track::linear([(0.0, Color::linear(1.0, 0.0, 0.0)), (1.0, Color::linear(0.0, 0.0, 1.0))]);
    let look = Look { color: rainbow, size: 300.0.into(), ..solid(Vec3::ONE) };
    let mut twins = Twins::new(&ring(counted(5000), look));
    // All are opaque, so the picture has the colour of the last one that reaches it.
    let mut canvas = twins.host.canvas(hdr(), 1, Drawing::Auto);
    for (height, dispatches) in [(2000.0, 2), (0.04, 2)] {
        let picture = twins.host.render(&mut canvas, height);
        assert_eq!(canvas.view.stats().dispatches, dispatches);
        let reaches =
            |particle: &&halofx::Particle| particle.position.abs().max_element() < 150.5 * height;
        let particles = twins.particles();
        let last = particles.iter().rfind(reaches).unwrap();
        assert!(
            picture.pixels()[0].abs_diff_eq(last.color.truncate(), 0.002),
            "{:?} for {last:?}",
            picture.pixels()
        );
    }
}

#[test]
fn light_under_a_covering_layer_stays_under_it() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 4, Drawing::Splats);
    let glow =
        |name, color| Layer::new(name, heap(1), Look { blend: Blend::Additive, ..solid(color) });
    let effect = Effect::new([
        glow("under", Vec3::X),
        Layer::new("cover", heap(1), solid(Vec3::Y)),
        glow("over", Vec3::Z),
    ]);
    let picture = host.portrait(&effect, Spawn::default(), &mut canvas, 4.0);
    assert!(picture.pixel(2, 2).unwrap().abs_diff_eq(Vec3::new(0.0, 1.0, 1.0), 0.001));
    assert_eq!((canvas.view.stats().quad_particles, canvas.view.stats().splat_particles), (2, 1));
}

#[test]
fn subsets_part_the_scene_by_group_and_by_distance() {
    let mut host = Host::new();
    let look = Look { shape: Shape::Point, alpha: 0.125.into(), ..Look::default() };
    let (effect, first) =
        host.start(&ring(Halo { thickness: 4.0, ..counted(1000) }, look), Spawn::default());
    host.scene.spawn(effect, Spawn { groups: 0b10, ..Spawn::default() }).unwrap();
    host.update(0.0);
    let mut canvas = host.canvas(hdr(), 64, Drawing::Splats);
    let perspective = Camera::perspective(Vec3::Y * 50.0, Vec3::ZERO, 45.0, canvas.viewport());
    let mut drawn = |host: &Host, camera: &Camera, groups, distances| {
        canvas.view.subset = halofx::Subset { groups, distances };
        canvas.render(&host.gpu, &host.scene, camera).unwrap().total_light().x * 8.0
    };
    let nearer =
        host.particles(first).iter().filter(|particle| particle.position.y > 0.5).count() as f64;
    for camera in [perspective, from_above(perspective.viewport, 30.0)] {
        assert_eq!(drawn(&host, &camera, 0b11, 0.0..f32::INFINITY), 2000.0);
        assert_eq!(drawn(&host, &camera, 0b100, 0.0..f32::INFINITY), 0.0);
        let (near, far) =
            (drawn(&host, &camera, 1, 0.0..49.5), drawn(&host, &camera, 1, 49.5..f32::INFINITY));
        assert_near(near, nearer, 3.0);
        assert_eq!(near + far, 1000.0);
    }
    host.scene.set_groups(first, 0).unwrap();
    assert_eq!(drawn(&host, &perspective, u32::MAX, 0.0..100.0), 1000.0);
}

#[test]
fn instances_out_of_view_cost_no_work_and_a_thousand_cost_little() {
    let mut host = Host::new();
    let (effect, _) = host.start(&ring(counted(100), Look::default()), Spawn::at(Vec3::X * 500.0));
    let mut canvas = host.canvas(hdr(), 64, Drawing::Quads);
    host.render(&mut canvas, 30.0);
    assert_eq!(canvas.view.stats(), Default::default());

    (0..1000).for_each(|_| _ = host.scene.spawn(effect, Spawn::default()).unwrap());
    host.update(TICK);
    host.render(&mut canvas, 30.0);
    let stats = canvas.view.stats();
    assert_eq!((stats.quad_particles, stats.dispatches, stats.draws), (100_000, 2, 2));
}

#[test]
fn few_particles_take_quads_and_many_take_splats() {
    let mut host = Host::new();
    let mut canvas = host.canvas(hdr(), 512, Drawing::Auto);
    for (count, splats) in [(100, 0), (100_000, 100_000)] {
        host.portrait(&ring(counted(count), Look::default()), Spawn::default(), &mut canvas, 26.0);
        assert_eq!(canvas.view.stats().splat_particles, splats);
    }
}

#[test]
fn frames_spawns_and_edits_compile_nothing() {
    let mut host = Host::new();
    let target = hdr().with_depth(TextureFormat::Depth32Float, halofx::DepthDirection::Standard);
    let mut canvas = host.canvas(target, 64, Drawing::Auto);
    let (compiler, effect) = (host.scene.compiler(), ring(counted(2000), Look::default()));
    let before = compiler.pipeline_count();
    std::thread::scope(|scope| scope.spawn(|| compiler.compile(&effect)).join()).unwrap().unwrap();
    let compiled = compiler.pipeline_count();
    assert!(compiled > before);

    let (_, instance) = host.start(&effect, Spawn::default());
    for color in [
        Track::from(Color::WHITE),
        Track::linear([(0.0, Color::WHITE), (1.0, Color::linear(1.0, 0.0, 0.0))]),
    ] {
        host.scene.edit(instance, |effect| effect.layers[0].look.color = color).unwrap();
        host.update(1.0);
        for (drawing, height) in
            BOTH_WAYS.into_iter().flat_map(|drawing| [(drawing, 30.0), (drawing, 12.0)])
        {
            canvas.view.drawing = drawing;
            assert!(host.render(&mut canvas, height).total_light().x > 0.0);
        }
    }
    assert_eq!(compiler.pipeline_count(), compiled);
}

#[test]
fn cameras_that_show_nothing_draw_nothing() {
    let mut host = Host::new();
    host.start(&ring(counted(1000), pixels_wide(2.0)), Spawn::default());
    let mut canvas = host.canvas(hdr(), 32, Drawing::Auto);
    let good = from_above(canvas.viewport(), 30.0);
    let broken = [
        Camera { viewport: Viewport::new(0, 32), ..good },
        Camera { view: Mat4::NAN, ..good },
        Camera { projection: Mat4::ZERO, ..good },
    ];
    let light_after = |canvas: &mut halofx::headless::Canvas, camera: Option<Camera>| {
        let frame = |encoder: &mut wgpu::CommandEncoder| {
            camera
                .map(|camera| canvas.prepare(encoder, &host.scene, &camera))
                .transpose()
                .map(|_| canvas.draw(encoder, &host.scene, &good))
        };
        host.gpu.submit(frame).unwrap();
        canvas.picture(&host.gpu).unwrap().total_light().x
    };
    assert_eq!(light_after(&mut canvas, None), 0.0);
    for camera in broken {
        assert!(light_after(&mut canvas, Some(good)) > 0.0);
        assert_eq!(light_after(&mut canvas, Some(camera)), 0.0);
    }
}

#[test]
fn an_unusable_target_or_device_is_an_error_and_harms_nothing() {
    let mut host = Host::new();
    host.start(&ring(counted(10), Look::default()), Spawn::default());
    let depth_as_color =
        hdr().with_depth(TextureFormat::Rgba8Unorm, halofx::DepthDirection::Standard);
    for target in [
        Target::new(TextureFormat::R32Uint),
        hdr().with_samples(3),
        hdr().with_samples(0),
        depth_as_color,
    ] {
        assert!(
            matches!(host.scene.view(target), Err(SceneError::Device(DeviceError::Pipeline(_)))),
            "{target:?}"
        );
    }
    let mut canvas = host.canvas(hdr(), 8, Drawing::Auto);
    assert!(
        host.portrait(&ring(heap(1), solid(Vec3::ONE)), Spawn::default(), &mut canvas, 8.0)
            .total_light()
            .x
            > 15.0
    );

    let webgl = halofx::headless::Gpu::with(
        wgpu::Limits::downlevel_webgl2_defaults(),
        wgpu::Features::empty(),
    )
    .unwrap();
    assert!(matches!(
        Scene::new(&webgl.device),
        Err(SceneError::Device(DeviceError::Limit { .. }))
    ));
}

const _: () = {
    const fn shared_between_threads<T: Send + Sync>() {}
    shared_between_threads::<(Scene, View, halofx::Compiler, halofx::Reference)>();
};
