//! Colliders: nothing passes through, nothing gains energy, and what rests stays at rest.

use halofx::{
    Collider, Contact, Effect, Grid, Keep, Particle, Solid,
    glam::{Quat, UVec3, Vec3, Vec3Swizzles},
};

use crate::support::*;

const GRAVITY: f32 = 10.0;

fn energy(particle: &Particle) -> f32 {
    particle.velocity.length_squared() / 2.0 + GRAVITY * particle.position.y
}

fn falling(keys: &str) -> Effect {
    emitter(&format!("lifetime = 99\ngravity = [0, -10, 0]\n{keys}"))
}

fn dropped(from: &str, keys: &str) -> Effect {
    falling(&format!("bursts = [{{ count = 1 }}]\narea = {{ points = [{from}] }}\n{keys}"))
}

/// A solid, and a formula whose sign tells its inside.
type Obstacle = (Solid, fn(Vec3) -> f32);

fn obstacles() -> [Obstacle; 6] {
    let hills =
        Grid::from_fn(UVec3::new(65, 65, 1), |at| (at.x * 8.0).sin() * (at.y * 8.0).cos()).unwrap();
    let torus: fn(Vec3) -> f32 = |at| (at.xz().length() - 1.0).hypot(at.y) - 0.5;
    let distances = Grid::from_fn(UVec3::splat(64), |at| torus(at * 4.0)).unwrap();
    let (center, rotation) = (Vec3::ZERO, Vec3::ZERO);
    [
        (Solid::Plane { point: center, normal: Vec3::new(0.3, 1.0, 0.0) }, |at| {
            at.dot(Vec3::new(0.3, 1.0, 0.0))
        }),
        (Solid::Sphere { center, radius: 1.5 }, |at| at.length() - 1.5),
        (Solid::Box { center, size: Vec3::new(4.0, 1.0, 3.0), rotation: Vec3::Z * 20.0 }, |at| {
            ((Quat::from_rotation_z(-20f32.to_radians()) * at).abs() - Vec3::new(2.0, 0.5, 1.5))
                .max_element()
        }),
        (Solid::Capsule { start: Vec3::NEG_X, end: Vec3::X, radius: 1.0 }, |at| {
            at.with_x((at.x.abs() - 1.0).max(0.0)).length() - 1.0
        }),
        (
            Solid::HeightField { heights: hills, center, size: Vec3::new(8.0, 0.7, 8.0), rotation },
            |at| {
                (at.y - 0.7 * at.x.sin() * at.z.cos() + 0.003)
                    .max(at.xz().abs().max_element() - 4.0)
            },
        ),
        (Solid::DistanceField { distances, center, size: Vec3::splat(4.0), rotation }, |at| {
            (at.xz().length() - 1.0).hypot(at.y) - 0.497
        }),
    ]
}

#[test]
fn no_solid_is_entered_and_no_contact_adds_energy() {
    let mut host = Host::new();
    for (solid, inside) in obstacles() {
        for bounce in [0.0, 1.0] {
            let mut effect = falling(
                "bursts = [{ count = 150 }]\narea = { disc = 1.4 }\nvelocity = { speed = 2, angle = 180 }",
            );
            effect.layers[0].position = Vec3::Y * 3.0;
            emitter_of(&mut effect).colliders = vec![Collider {
                contact: Contact::Bounce { bounce, friction: 0.0 },
                ..solid.clone().into()
            }];
            let history = host.history(&effect, 2.0);
            for (particle, born) in history.iter().flat_map(|tick| tick.iter().zip(&history[0])) {
                assert!(inside(particle.position) >= 0.0, "{solid:?}: {particle:?}");
                assert!(
                    energy(particle) < energy(born) + 0.05,
                    "{solid:?}, {bounce}: {} from {}",
                    energy(particle),
                    energy(born)
                );
            }
            let turned = history[120]
                .iter()
                .zip(&history[0])
                .filter(|(last, born)| last.velocity.y > born.velocity.y - 19.0);
            assert!(turned.count() > 50, "{solid:?}");
        }
    }
}

#[test]
fn every_solid_can_keep_particles_in() {
    let mut host = Host::new();
    for (solid, inside) in
        obstacles().into_iter().filter(|(solid, _)| !matches!(solid, Solid::HeightField { .. }))
    {
        let mut effect =
            dropped("[0.9, -0.1, 0]", "velocity = { speed = { min = 0, max = 40 }, angle = 180 }");
        emitter_of(&mut effect).bursts[0].count = 100.into();
        effect.layers[0].position.y = if matches!(solid, Solid::Plane { .. }) { -1.0 } else { 0.0 };
        emitter_of(&mut effect).colliders = vec![Collider {
            solid: solid.clone(),
            keep: Keep::In,
            contact: Contact::Bounce { bounce: 0.9, friction: 0.0 },
        }];
        let history = host.history(&effect, 2.0);
        for (particle, born) in history.iter().flat_map(|tick| tick.iter().zip(&history[0])) {
            assert!(inside(particle.position) <= 0.004, "{solid:?}: {particle:?}");
            assert!(
                energy(particle) < energy(born) * 1.001 + 0.05
                    || energy(particle) < energy(born) + 0.05,
                "{solid:?}"
            );
        }
    }
}

#[test]
fn a_bullet_does_not_tunnel_through_the_thinnest_solid() {
    let mut host = Host::new();
    for shape in [
        "plane = { normal = [-1, 0, 0] }",
        "box = { size = [0, 1, 1] }",
        "sphere = { radius = 0.01 }",
        "capsule = { start = [0, -1, 0], end = [0, 1, 0], radius = 0.001 }",
        "height_field = { heights = [[0, 0, 1, 0, 0], [0, 0, 1, 0, 0]], center = [0, -1, 0], size = [0.4, 2, 1] }",
    ] {
        let keys = "bursts = [{ count = 50 }]\narea = { points = [[-7, 0, 0]] }\nvelocity = { min = [100, 0, 0], max = [5000, 0, 0] }";
        let particles = host.after(
            &emitter(&format!("{keys}\ncolliders = [{{ {shape}, contact = 'stick' }}]")),
            0.5,
        );
        assert_eq!(particles.len(), 50);
        for particle in particles {
            assert!(
                (-0.06..0.0).contains(&particle.position.x) && particle.velocity == Vec3::ZERO,
                "{shape}: {particle:?}"
            );
        }
    }
}

#[test]
fn bounces_follow_the_closed_form_and_end_at_rest() {
    let mut host = Host::new();
    let history = host.history(
        &dropped("[0, 5, 0]", "velocity = [1, 0, 0]\ncolliders = [{ plane = {}, bounce = 0.5 }]"),
        5.0,
    );
    // It lands at 1 s, leaves at 5 units a second, and lands again at 2 s.
    for (tick, height) in [(90, 1.25), (105, 0.9375), (135, 0.3125)] {
        assert_near(history[tick][0].position.y, height, 0.001);
    }
    for (tick, particles) in history.iter().enumerate() {
        assert_near(particles[0].position.x, tick as f64 / 60.0, 1e-4);
        assert!(
            tick < 200
                || (0.0..0.001).contains(&particles[0].position.y)
                    && particles[0].velocity.y.abs() < 1e-6
        );
    }
    let elastic = host.history(
        &dropped("[0, 1.3, 0]", "radius = 0.25\ncolliders = [{ plane = {}, bounce = 1 }]"),
        20.0,
    );
    elastic.iter().for_each(|tick| assert_near(energy(&tick[0]), 13.0, 0.005));
    assert_near(elastic.iter().map(|tick| tick[0].position.y).fold(9.0, f32::min), 0.26, 0.01);
}

#[test]
fn friction_is_coulombs() {
    let mut host = Host::new();
    let slid = host.after(
        &dropped("[0, 0, 0]", "velocity = [6, 0, 0]\ncolliders = [{ plane = {}, friction = 0.3 }]"),
        3.0,
    )[0];
    assert_close(slid.position, [6.0, 0.0, 0.0], 0.01);
    assert_eq!(slid.velocity, Vec3::ZERO);
    // On a slope of 3 in 4, gravity gives 6 along it and presses with 8.
    for (friction, acceleration) in [(0.0, 6.0), (0.5, 2.0), (0.76, 0.0)] {
        let slope =
            format!("colliders = [{{ plane = {{ normal = [3, 4, 0] }}, friction = {friction} }}]");
        assert_close(
            host.after(&dropped("[0, 0, 0]", &slope), 2.0)[0].position,
            Vec3::new(0.8, -0.6, 0.0) * acceleration * 2.0,
            0.01,
        );
    }
}

#[test]
fn particles_come_to_rest_in_grooves_corners_and_bowls() {
    let mut host = Host::new();
    for colliders in [
        "{ plane = { normal = [1, 2, 0] }, friction = 0.1 }, { plane = { normal = [-1, 2, 0] }, friction = 0.1 }",
        "{ plane = { normal = [3, 1, 0] } }, { plane = { normal = [-3, 1, 0] } }",
        "{ box = { size = [4, 8, 4], rotation = [30, 0, 25] }, keep = 'in' }",
        "{ sphere = { center = [0, 2, 0], radius = 2 }, keep = 'in', friction = 0.2 }",
    ] {
        let mut effect = falling(&format!(
            "bursts = [{{ count = 40 }}]\narea = {{ sphere = 0.3 }}\ndrag = 1.5\nvelocity = {{ speed = 2, angle = 180 }}\ncolliders = [{colliders}]"
        ));
        effect.layers[0].position = Vec3::Y * 1.5;
        let history = host.history(&effect, 9.0);
        for (particle, last) in
            history[480..].iter().flat_map(|tick| tick.iter().zip(&history[540]))
        {
            assert_close(particle.position, last.position, 1e-3);
            assert_close(particle.velocity, Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn sliding_round_a_bowl_without_friction_keeps_its_energy() {
    let effect = dropped(
        "[1.2, -1.599, 0]",
        "velocity = [0, 0, 1.5]\ncolliders = [{ sphere = { radius = 2 }, keep = 'in', bounce = 0 }]",
    );
    let history = Host::new().history(&effect, 10.0);
    for tick in &history {
        assert!(
            (-0.25..0.01).contains(&(energy(&tick[0]) - energy(&history[0][0]))),
            "{}",
            energy(&tick[0]) - energy(&history[0][0])
        );
        assert_near(tick[0].position.length(), 2.0, 0.002);
    }
}

#[test]
fn a_particle_born_inside_is_put_on_the_surface_with_no_speed_gained() {
    let keys = "bursts = [{ count = 200 }]\narea = { sphere = 0.9 }\ncolliders = [{ sphere = { radius = 1 } }]";
    for particle in Host::new().after(&emitter(keys), 0.1) {
        assert_near(particle.position.length(), 1.0005, 0.0005);
        assert_eq!(particle.velocity, Vec3::ZERO);
    }
}

#[test]
fn the_order_of_colliders_does_not_matter() {
    let (floor, slab) =
        ("{ plane = {} }", "{ box = { center = [0, -0.01, 0], size = [9, 0.02, 9] } }");
    let sunken = "{ box = { center = [0, 0.8, 0], size = [2, 2, 2] } }";
    let (slope, wall) = (
        "{ plane = { normal = [1, 1, 0] }, friction = 0.3 }",
        "{ plane = { normal = [-1, 0, 0] } }",
    );
    let mut host = Host::new();
    // The slope bears 10 √2, so friction stops the second particle after 4 / (2 · 3 √2).
    for (from, velocity, pair, rest) in [
        ("[0, 0.1, 0]", "[0, 0, 0]", [floor, sunken], Vec3::ZERO),
        ("[0, 0.1, 0]", "[0, 0, 0]", [slab, sunken], Vec3::ZERO),
        ("[0, 0, 0]", "[0, 0, 2]", [slope, wall], Vec3::Z * 0.4714),
    ] {
        for [a, b] in [pair, [pair[1], pair[0]]] {
            let particle = host.after(
                &dropped(from, &format!("velocity = {velocity}\ncolliders = [{a}, {b}]")),
                2.0,
            )[0];
            assert_close(particle.position, rest, 0.005);
        }
    }
}

#[test]
fn a_planar_emitter_bounces_within_its_plane() {
    let keys =
        "planar = true\ncolliders = [{ sphere = { center = [0, 0, 3], radius = 5 }, bounce = 1 }]";
    let history = Host::new().history(&dropped("[0, 9, 0]", keys), 2.0);
    assert!(history.iter().all(|tick| tick[0].position.z == 0.0));
    // The plane cuts a circle of radius 4 from the sphere.
    assert_near(history[60][0].position.y, 4.0, 0.002);
    assert_near(history[120][0].position.y, 9.0, 0.01);
}
