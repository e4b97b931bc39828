//! Where particles are born and how they set off. Each measure here is uniform if the places are.

use std::f32::consts::TAU;

use halofx::{
    Area, Mesh, Particle,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use crate::support::*;

const BURST: &str = "bursts = [{ count = 20_000 }]\n";

type Measure = fn(Vec3) -> f32;

fn round(flat: Vec2) -> f32 {
    flat.to_angle() / TAU + 0.5
}

fn born(host: &mut Host, keys: &str) -> Vec<Particle> {
    host.after(&emitter(&format!("{BURST}{keys}")), 0.0)
}

/// Each measure is uniform, and so is each within the lower half of the first, as they are independent.
#[track_caller]
fn assert_even(points: impl Iterator<Item = Vec3> + Clone, measures: &[Measure], what: &str) {
    for (index, measure) in measures.iter().enumerate() {
        assert!(
            points.clone().all(|point| (-1e-4..1.0001).contains(&measure(point))),
            "{what}: {index}"
        );
        assert!(is_uniform(points.clone().map(measure)), "{what}: measure {index}");
        assert!(
            index == 0
                || is_uniform(
                    points.clone().filter(|point| measures[0](*point) < 0.5).map(measure)
                ),
            "{what}: {index}"
        );
    }
}

#[test]
fn the_test_of_uniformity_can_fail() {
    let ball = born(&mut Host::new(), "area = { sphere = 1 }");
    assert!(!is_uniform(ball.iter().map(|particle| particle.position.length().powf(2.8))));
}

#[test]
fn volumes_and_shells_are_filled_evenly() {
    let cases: [(&str, &[Measure], Measure); 12] = [
        ("{ line = 4 }", &[|p| p.x / 4.0 + 0.5], |p| p.yz().length()),
        ("{ disc = 2 }", &[|p| p.length_squared() / 4.0, |p| round(p.xz())], |p| p.y),
        (
            "{ ring = { inner = 1, outer = 3 } }",
            &[|p| (p.length_squared() - 1.0) / 8.0, |p| round(p.xz())],
            |p| p.y,
        ),
        ("{ disc = 2 }\nfill = 'shell'", &[|p| round(p.xz())], |p| p.xz().length() - 2.0),
        (
            "{ box = [2, 4, 6] }",
            &[|p| p.x / 2.0 + 0.5, |p| p.y / 4.0 + 0.5, |p| p.z / 6.0 + 0.5],
            |_| 0.0,
        ),
        (
            "{ sphere = 2 }",
            &[|p| p.length().powi(3) / 8.0, |p| p.normalize().y / 2.0 + 0.5, |p| round(p.xz())],
            |_| 0.0,
        ),
        ("{ sphere = 2 }\nfill = 'shell'", &[|p| p.x / 4.0 + 0.5, |p| round(p.yz())], |p| {
            p.length() - 2.0
        }),
        (
            "{ cone = { radius = 1, height = 2 } }",
            &[
                |p| p.y.powi(3) / 8.0,
                |p| p.xz().length_squared() * 4.0 / (p.y * p.y),
                |p| round(p.xz()),
            ],
            |_| 0.0,
        ),
        (
            "{ cone = { radius = 1, height = 2 } }\nfill = 'shell'",
            &[|p| p.y * p.y / 4.0, |p| round(p.xz())],
            |p| p.xz().length() - p.y / 2.0,
        ),
        (
            "{ sphere = 2 }\nplanar = true",
            &[|p| p.length_squared() / 4.0, |p| round(p.xy())],
            |p| p.z,
        ),
        (
            "{ ring = { inner = 1, outer = 3 } }\nplanar = true",
            &[|p| (p.length_squared() - 1.0) / 8.0, |p| round(p.xy())],
            |p| p.z,
        ),
        (
            "{ cone = { radius = 1, height = 2 } }\nplanar = true",
            &[|p| p.y * p.y / 4.0, |p| p.x / p.y + 0.5],
            |p| p.z,
        ),
    ];
    let mut host = Host::new();
    for (area, measures, zero) in cases {
        let particles = born(&mut host, &format!("area = {area}"));
        let places = particles.iter().map(|particle| particle.position);
        assert!(places.clone().all(|place| zero(place).abs() < 1e-5), "{area}");
        assert_even(places, measures, area);
    }
}

#[test]
fn a_boxs_faces_share_by_area_and_have_their_own_normals() {
    let keys = "area = { box = [1, 2, 4] }\nfill = 'shell'\nvelocity = { speed = 1, direction = 'normal' }";
    let mut host = Host::new();
    for (planar, shares) in
        [(false, [8.0 / 28.0, 4.0 / 28.0, 2.0 / 28.0]), (true, [2.0 / 6.0, 1.0 / 6.0, 0.0])]
    {
        let particles = born(&mut host, &format!("{keys}\nplanar = {planar}"));
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let on_face = particles
                .iter()
                .filter(|particle| particle.position[axis] == side * [0.5, 1.0, 2.0][axis]);
            assert_near(on_face.clone().count() as f64 / 20_000.0, shares[axis], 0.012);
            on_face.for_each(|particle| {
                assert_close(particle.velocity, Vec3::AXES[axis] * side, 1e-5)
            });
        }
    }
}

#[test]
fn points_and_a_masks_pixels_get_their_shares() {
    let mut host = Host::new();
    let listed = born(&mut host, "area = { points = [[1, 0, 0], [0, 2, 0], [0, 0, 3]] }");
    for point in [Vec3::X, Vec3::Y * 2.0, Vec3::Z * 3.0] {
        assert_near(
            listed.iter().filter(|particle| particle.position == point).count() as f64,
            20_000.0 / 3.0,
            250.0,
        );
    }
    let masked =
        born(&mut host, "area = { mask = { image = [[0, 0.75], [0.25, 0]], size = [4, 2] } }");
    let (top, bottom): (Vec<_>, Vec<_>) =
        masked.iter().map(|particle| particle.position).partition(|place| place.y > 0.0);
    assert_near(top.len() as f64, 15_000.0, 250.0);
    assert_even(top.into_iter(), &[|p| p.x / 2.0, |p| p.y], "top right");
    assert_even(bottom.into_iter(), &[|p| -p.x / 2.0, |p| -p.y], "bottom left");
}

#[test]
fn a_meshs_triangles_share_by_area() {
    let mut effect = emitter(&format!("{BURST}velocity = {{ speed = 2, direction = 'normal' }}"));
    let (floor, flat) = ([Vec3::ZERO, Vec3::Z * 3.0, Vec3::X], [Vec3::Y; 3]);
    let wall = [Vec3::Y, Vec3::Y + Vec3::X, Vec3::Y * 2.0];
    emitter_of(&mut effect).area = Area::Mesh(Mesh::new([floor, flat, wall, flat]).unwrap());
    let particles = Host::new().after(&effect, 0.0);
    let (low, high): (Vec<&Particle>, Vec<_>) =
        particles.iter().partition(|particle| particle.position.y == 0.0);
    assert_near(low.len() as f64, 15_000.0, 250.0);
    assert_even(
        low.iter().map(|particle| particle.position),
        &[|p| (1.0 - p.x).powi(2), |p| p.z / 3.0 / (1.0 - p.x)],
        "floor",
    );
    low.iter().for_each(|particle| assert_close(particle.velocity, [0.0, 2.0, 0.0], 1e-5));
    high.iter().for_each(|particle| assert_close(particle.velocity, [0.0, 0.0, 2.0], 1e-5));
}

#[test]
fn velocities_fill_their_box_or_their_cone() {
    let cases: [(&str, &[Measure]); 4] = [
        (
            "{ mean = [1, 2, 3], spread = [1, 2, 0.5] }",
            &[|v| v.x / 2.0, |v| v.y / 4.0, |v| v.z - 2.5],
        ),
        (
            "{ speed = { min = 2, max = 4 }, direction = [5, 0, 0], angle = 60 }",
            &[|v| v.length() / 2.0 - 1.0, |v| v.normalize().x * 2.0 - 1.0, |v| round(v.yz())],
        ),
        ("{ speed = 1, direction = [0, -1, 0], angle = 90 }", &[|v| -v.y, |v| round(v.xz())]),
        (
            "{ speed = 1, direction = [1, 0, 7], angle = 45 }\nplanar = true",
            &[|v| (v.xy().to_angle() / TAU * 4.0 + 0.5) / v.xy().length()],
        ),
    ];
    let mut host = Host::new();
    for (velocity, measures) in cases {
        assert_even(
            born(&mut host, &format!("velocity = {velocity}"))
                .iter()
                .map(|particle| particle.velocity),
            measures,
            velocity,
        );
    }
    let outward =
        born(&mut host, "area = { sphere = 3 }\nvelocity = { speed = 2, direction = 'normal' }");
    outward.iter().for_each(|particle| {
        assert_close(particle.velocity, particle.position.normalize() * 2.0, 1e-4)
    });
}

#[test]
fn a_layers_placing_and_an_instances_direction_and_scale_apply() {
    let mut effect = emitter(
        "bursts = [{ count = 1 }]\nlifetime = 2\narea = { points = [[1, 0, 0]] }\nvelocity = [0, 1, 0]\ngravity = [0, -2, 0]",
    );
    (effect.layers[0].position, effect.layers[0].rotation) = (Vec3::Y * 5.0, Vec3::Y * 90.0);
    let spawn = halofx::Spawn::at(Vec3::Z * 10.0).toward(Vec3::X).scaled(3.0);
    let mut twins = Twins::on(Host::new(), &effect, spawn);
    twins.update(1.0);
    let particle = twins.particles()[0];
    assert_close(particle.position, [18.0, -3.0, 7.0], 1e-4);
    assert_near(particle.size, 0.09, 1e-6);
}
