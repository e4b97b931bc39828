//! Many instances, their handles, and the memory that they share.

use std::collections::VecDeque;

use halofx::{
    Drawing, Fuzzy, Look, Reference, Scene, SceneError, Shape, Spawn,
    glam::{Affine3A, Vec3},
    headless::Gpu,
    wgpu,
};

use crate::support::*;

#[test]
fn instances_differ_unless_they_share_a_seed() {
    let mut host = Host::new();
    let effect = host.scene.load(&ring(counted(100), Look::default())).unwrap();
    let instances = [None, None, Some(9), Some(9), Some(0)]
        .map(|seed| host.scene.spawn(effect, Spawn { seed, ..Spawn::default() }).unwrap());
    host.update(0.5);
    let [first, second, nine, nine_again, zero] =
        instances.map(|instance| host.particles(instance));
    assert!(first != second && first != nine);
    assert!(nine == nine_again && first == zero);
}

#[test]
fn churn_leaves_survivors_undisturbed_and_memory_flat() {
    let effect = ring(counted(700), Look::default());
    let mut twins = Twins::new(&effect);
    let loaded = twins.host.scene.load(&effect).unwrap();
    let mut passing = VecDeque::new();
    let mut settled_bytes = 0;
    for round in 0..2000 {
        let spawn = Spawn { seed: Some(round), ..Spawn::default() };
        passing.push_back((
            twins.host.scene.spawn(loaded, spawn).unwrap(),
            Reference::new(&effect, spawn).unwrap(),
        ));
        if passing.len() > 5 {
            twins.host.scene.despawn(passing.pop_front().unwrap().0).unwrap();
        }
        twins.update(TICK);
        passing.iter_mut().for_each(|(_, reference)| reference.update(TICK));
        if round == 20 {
            settled_bytes = twins.host.scene.gpu_bytes();
        }
    }
    assert_eq!(twins.host.scene.gpu_bytes(), settled_bytes);
    assert_eq!(twins.particles().len(), 700);
    for (instance, reference) in passing {
        twins = Twins { instance, reference, ..twins };
        assert_eq!(twins.particles().len(), 700);
    }
}

#[test]
fn a_growing_pool_keeps_its_particles_even_before_the_next_update() {
    let effect = ring(counted(500), Look::default());
    let mut host = Host::new();
    let (loaded, instance) = host.start(&effect, Spawn::default());
    let mut twins =
        Twins { host, instance, reference: Reference::new(&effect, Spawn::default()).unwrap() };
    twins.update(1.0);
    (0..40).for_each(|_| _ = twins.host.scene.spawn(loaded, Spawn::default()).unwrap());
    assert_eq!(twins.particles().len(), 500);
    twins.update(1.0);
    assert_eq!(twins.particles().len(), 500);
}

#[test]
fn a_particle_costs_four_bytes_which_despawning_gives_back() {
    let mut host = Host::new();
    host.start(&ring(counted(1), Look::default()), Spawn::default());
    let before = host.scene.gpu_bytes();
    let (effect, instance) =
        host.start(&ring(counted(1_000_000), Look::default()), Spawn::default());
    assert_near((host.scene.gpu_bytes() - before) as f64, 4e6, 50_000.0);
    host.scene.despawn(instance).unwrap();
    assert_near(host.scene.gpu_bytes() as f64, before as f64, 50_000.0);

    host.scene.settings.memory_budget = 6_000_000;
    let instance = host.scene.spawn(effect, Spawn::default()).unwrap();
    assert!(matches!(
        host.scene.spawn(effect, Spawn::default()),
        Err(SceneError::OverBudget { .. })
    ));
    assert!(matches!(
        host.scene.edit(instance, |e| halo_of(e).count = 2_000_000),
        Err(SceneError::OverBudget { .. })
    ));
    host.scene.edit(instance, |effect| halo_of(effect).count = 0).unwrap();
    host.update(1.0);
    host.scene.spawn(effect, Spawn::default()).unwrap();
}

#[test]
fn small_bindings_change_neither_state_nor_picture() {
    let look = Look { size: Fuzzy { min: 0.5, max: 4.6 }, alpha: 0.01.into(), ..pixels_wide(0.0) };
    let effect = ring(counted(50_001), look);
    let [whole, chunked] = [128 << 20, 1 << 20].map(|max_storage_buffer_binding_size| {
        let limits = wgpu::Limits { max_storage_buffer_binding_size, ..Default::default() };
        let mut twins = Twins::on(
            Host::on(Gpu::with(limits, wgpu::Features::empty()).unwrap()),
            &effect,
            Spawn::default(),
        );
        twins.edit(|effect| halo_of(effect).count = 110_003);
        twins.update(1.0);
        let mut canvas = twins.host.canvas(hdr(), 256, Drawing::Splats);
        (twins.particles(), twins.host.render(&mut canvas, 26.0), canvas.view.stats().dispatches)
    });
    assert!(whole.0 == chunked.0 && whole.1 == chunked.1);
    assert_eq!((whole.2, chunked.2), (2, 8));
}

#[test]
fn twenty_million_particles_run_on_default_limits() {
    let mut host = Host::new();
    let look = Look { shape: Shape::Point, alpha: 0.01.into(), ..Look::default() };
    host.start(&ring(counted(20_000_000), look), Spawn::default());
    host.update(TICK);
    let mut canvas = host.canvas(hdr(), 512, Drawing::Auto);
    assert_near(host.render(&mut canvas, 26.0).total_light().x / 200_000.0, 1.0, 0.002);
    assert!(host.scene.gpu_bytes() < 20_000_000 * 41 / 10 && canvas.view.gpu_bytes() < 4 << 20);
}

#[test]
fn stale_and_foreign_handles_and_broken_transforms_are_refused() {
    let mut host = Host::new();
    let effect = ring(counted(10), Look::default());
    let (loaded, instance) = host.start(&effect, Spawn::default());

    let mut other = Scene::new(&host.gpu.device).unwrap();
    let own = other.load(&effect).unwrap();
    other.spawn(own, Spawn::default()).unwrap();
    assert_eq!(other.spawn(loaded, Spawn::default()), Err(SceneError::UnknownEffect));
    assert_eq!(other.despawn(instance), Err(SceneError::UnknownInstance));
    let (mut view, mut encoder) =
        (other.view(hdr()).unwrap(), host.gpu.device.create_command_encoder(&Default::default()));
    let camera = from_above(halofx::Viewport::new(8, 8), 1.0);
    assert_eq!(host.scene.prepare(&mut encoder, &mut view, &camera), Err(SceneError::UnknownView));

    assert_eq!(host.scene.set_transform(instance, Affine3A::NAN), Err(not_finite()));
    assert_eq!(host.scene.spawn(loaded, Spawn::at(Vec3::INFINITY)), Err(not_finite()));
    host.scene.set_transform(instance, Affine3A::from_translation(Vec3::Y)).unwrap();
    assert_eq!(host.particles(instance)[0].position.y, 1.0);

    host.scene.despawn(instance).unwrap();
    let successor = host.scene.spawn(loaded, Spawn::default()).unwrap();
    assert_eq!(host.scene.seek(instance, 1.0), Err(SceneError::UnknownInstance));
    host.scene.unload(loaded).unwrap();
    assert_eq!(host.scene.time(successor), Err(SceneError::UnknownInstance));
    assert_eq!(host.scene.unload(loaded), Err(SceneError::UnknownEffect));
}

fn not_finite() -> SceneError {
    halofx::EffectError { key: "transform".into(), problem: halofx::Problem::NotFinite }.into()
}
