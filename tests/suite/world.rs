//! Forces and colliders that belong to the scene, and the host's depth buffer as one of them.

use halofx::{
    Attractor, Camera, Collider, Contact, DepthCollider, DepthDirection, Solid, Spawn, Viewport,
    Wind, WorldError,
    glam::{Vec3, camera::rh},
    wgpu::{self, TextureFormat},
};

use crate::{occlusion::wall, support::*};

#[test]
fn a_force_acts_where_masks_meet_until_it_is_removed() {
    let still = |mask, space| {
        format!("bursts = [{{ count = 1 }}]\nlifetime = 9\nworld_mask = {mask}\nspace = '{space}'")
    };
    let effect = emitter(
        &[still(3, "world"), layer("b"), still(2, "local"), layer("c"), still(4, "world")].concat(),
    );
    let mut twins = Twins::on(Host::new(), &effect, Spawn::default().toward(Vec3::Z).scaled(5.0));
    let pull =
        |x| Attractor { position: Vec3::X * x, strength: 2.0, ..Attractor::default() }.into();
    let ids = [&mut twins.host.scene.world, &mut twins.reference.world]
        .map(|world| world.add_force(&pull(100.0), 2).unwrap());
    twins.update(1.0);
    twins.host.scene.world.set_force(ids[0], &pull(-100.0)).unwrap();
    twins.reference.world.set_force(ids[1], &pull(-100.0)).unwrap();
    twins.update(0.5);
    twins.host.scene.world.remove_force(ids[0]).unwrap();
    twins.reference.world.remove_force(ids[1]).unwrap();
    twins.update(1.0);
    for (particle, x) in twins.particles().iter().zip([2.75, 2.75, 0.0]) {
        assert_close(particle.position, Vec3::X * x, 1e-3);
    }
    assert_eq!(
        twins.host.scene.world.set_force(ids[0], &Wind::default().into()),
        Err(WorldError::Removed)
    );
    let flat = Solid::Plane { point: Vec3::ZERO, normal: Vec3::ZERO }.into();
    assert!(
        twins
            .host
            .scene
            .world
            .add_collider(&flat, 1)
            .unwrap_err()
            .to_string()
            .starts_with("plane.normal")
    );
}

#[test]
fn a_moving_collider_strikes_what_is_in_its_way() {
    // A thin bat that moves two units a tick meets a particle at rest at 0.1 s.
    for (contact, speed, fps) in [
        (Contact::Bounce { bounce: 1.0, friction: 0.0 }, 240.0, 60),
        (Contact::Bounce { bounce: 0.0, friction: 0.0 }, 120.0, 20),
        (Contact::Stick, 120.0, 180),
    ] {
        let mut twins =
            Twins::new(&emitter("bursts = [{ count = 1 }]\nlifetime = 9\nworld_mask = 1"));
        let bat = |x: f32| Collider {
            contact,
            ..Solid::Box {
                center: Vec3::X * x,
                size: Vec3::new(0.0, 1.0, 1.0),
                rotation: Vec3::ZERO,
            }
            .into()
        };
        let ids = [&mut twins.host.scene.world, &mut twins.reference.world]
            .map(|world| world.add_collider(&bat(-12.6), 1).unwrap());
        for frame in 1..=fps / 4 {
            let moved = bat(120.0 * frame as f32 / fps as f32 - 12.6);
            twins.host.scene.world.set_collider(ids[0], &moved).unwrap();
            twins.reference.world.set_collider(ids[1], &moved).unwrap();
            twins.update(1.0 / fps as f32);
        }
        let particle = twins.particles()[0];
        assert_close(particle.velocity, Vec3::X * speed, 0.01);
        assert_close(particle.position, Vec3::X * speed * (0.25 - 0.105), 0.005);
    }
}

#[test]
fn particles_land_on_the_hosts_depth_under_every_projection() {
    let viewport = Viewport::new(96, 96);
    let (eye, view) = (Vec3::Y * 50.0, from_above(viewport, 1.0).view);
    // The wall is half way along the depth range, over x < 0. Each of these puts that at y = 0.
    let perspectives = [
        rh::proj::directx::perspective(0.5, 1.0, 30.0, 150.0),
        rh::proj::directx::perspective_infinite(0.5, 1.0, eye.y / 2.0),
    ];
    let cameras = perspectives.map(|projection| Camera { view, projection, viewport });
    let effect = emitter(
        "bursts = [{ count = 300 }]\nlifetime = 9\narea = { box = [16, 1, 16] }\ngravity = [0, -30, 0]\nworld_mask = 2",
    );
    let mut host = Host::new();
    for (camera, samples) in [(cameras[0], 1), (cameras[1], 4), (from_above(viewport, 26.0), 1)] {
        for (camera, direction) in [
            (camera, DepthDirection::Standard),
            (camera.with_reversed_depth(), DepthDirection::Reversed),
        ] {
            let target =
                hdr().with_depth(TextureFormat::Depth32Float, direction).with_samples(samples);
            let (canvas, wall) =
                (host.canvas(target, 96, Default::default()), wall(&host.gpu.device, target));
            let capture = |encoder: &mut wgpu::CommandEncoder| {
                let mut pass = canvas.depth_prepass(encoder).unwrap();
                pass.set_pipeline(&wall);
                pass.draw(0..3, 0..1);
                drop(pass);
                host.scene.collide_with_depth(
                    encoder,
                    canvas.backdrop().unwrap(),
                    (&camera, direction),
                    DepthCollider::default(),
                )
            };
            host.gpu.submit(capture).unwrap();
            let (loaded, instance) = host.start(&effect, Spawn::at(Vec3::Y * 9.0));
            host.update(3.0);
            for particle in
                host.particles(instance).iter().filter(|particle| particle.position.x.abs() > 0.3)
            {
                match particle.position.x < 0.0 {
                    true => assert!(
                        particle.position.y.abs() < 0.01 && particle.velocity.length() < 0.01,
                        "{direction:?}: {particle:?}"
                    ),
                    false => assert!(particle.position.y < -100.0, "{direction:?}: {particle:?}"),
                }
            }
            host.scene.forget_depth();
            host.update(1.0);
            assert!(host.report(instance).bounds().unwrap().max.y < -10.0);
            host.scene.unload(loaded).unwrap();
        }
    }
}
